"""The backends that follow a call through torch.compile, and gradients and autocast."""

import re
from pathlib import Path

import pytest
from helpers import findings_of_seeds, run_scripts

STAGED = ("--import", Path(__file__).with_name("compiled_ops.py"))


def against_eager(backend, python):
    return ("--fake", backend, "--real", "torch-eager", "--python", python)


@pytest.fixture
def stages(root):
    text = (root / "corpus/pytorch/stages.case").read_text()
    return {re.search("case (.*)", case)[1]: case for case in text.split("\n\n")[1:]}


@pytest.mark.parametrize(
    ("backend", "expected"),
    [
        (
            "torch-fake",
            {
                "upsample-under-dispatcher": ("stride", None),
                "pinv-under-autocast": ("dtype", None),
                "orgqr-gradient": ("stride", None),
                "mul-by-one": None,
                "lerp": None,
            },
        ),
        ("torch-decomp", {"upsample-with-scale": ("rejects-valid", None), "lerp": None}),
        ("torch-aot", {"write-then-restride": ("value", "aot"), "mul-by-one": None}),
        (
            "torch-inductor",
            {
                "mul-by-one": ("alias", "inductor"),
                "write-through-diagonal": ("alias", "inductor"),
                "lerp": ("stride", "aot"),
                "pinv-under-autocast": ("dtype", "fake"),
            },
        ),
    ],
)
def test_a_fault_gives_one_finding_with_its_first_stage_and_a_script(
    metafuzz, torch_python, tmp_path, stages, backend, expected
):
    text = "\n".join(stages[name] for name in expected)
    findings = findings_of_seeds(metafuzz, tmp_path, text, *against_eager(backend, torch_python))
    errors = [finding for finding in findings if finding["level"] == "error"]
    assert sorted((f["name"], (f["kind"], f["stage"])) for f in errors) == sorted(
        (name, result) for name, result in expected.items() if result
    )
    scripts = [finding["folder"] / "repro.py" for finding in errors]
    for finding, (code, output) in zip(errors, run_scripts(torch_python, scripts), strict=True):
        assert (code, output.splitlines()[-1]) == (1, f"{finding['kind']} mismatch"), output
        assert ("torch.compile(" in (finding["folder"] / "repro.py").read_text()) == bool(
            finding["stage"]
        )
    metafuzz("baseline", "metafuzz-out", "-o", "known.case")
    replayed = metafuzz("repro", "known.case", "--python", torch_python, "--json").json()
    assert {f["id"]: f["status"] for f in replayed["findings"]} == {
        f["id"]: "known" for f in findings
    }


def test_cases_share_a_graph_and_only_the_guilty_are_blamed(metafuzz, torch_python, tmp_path):
    flags = (*against_eager("torch-aot", torch_python), *STAGED, "--seed", 1, "--json")
    ops = "staged.right,staged.adds_one,staged.refuses,staged.aborts"
    result = metafuzz("fuzz", *flags, "--ops", ops, "--cases", 40, code=1).json()
    found = {(f["op"].split(".")[1], f["kind"], f["stage"]) for f in result["findings"]}
    assert {each for each in found if each[0] != "adds_one"} == {
        ("refuses", "rejects-valid", "aot"),
        ("aborts", "crash", "aot"),
    }
    assert ("adds_one", "value", "aot") in found
    (tmp_path / "traced").unlink()
    # The views and writes that follow a call may meet PyTorch's own faults.
    search = ("--ops", "staged.right", "--cases", 30, "--out", "right")
    result = metafuzz("fuzz", *flags, *search, code=None).json()
    assert all(f["op"].startswith("aten.") for f in result["findings"])
    graphs = [line.split()[0] for line in (tmp_path / "traced").read_text().splitlines()]
    assert result["valid"] >= 30
    assert max(map(graphs.count, graphs)) >= 20


def test_dynamic_code_is_run_on_other_sizes(metafuzz, torch_python, tmp_path):
    text = "".join(
        f"case {op}\nx: f32[3]\ny = staged.{op}.default(x)\n" for op in ("right", "bakes_in_size")
    )
    flags = (*against_eager("torch-aot", torch_python), *STAGED, "--symbolic")
    [found] = findings_of_seeds(metafuzz, tmp_path, text, *flags)
    assert (found["name"], found["kind"], found["symptom"]) == ("bakes_in_size", "guard", "value")
    assert "rerun" in found["case"]
    [(code, output)] = run_scripts(torch_python, [found["folder"] / "repro.py"])
    assert (code, output.splitlines()[-1]) == (1, "guard mismatch"), output


def test_a_wrong_fake_kernel_is_one_finding(metafuzz, each_torch_python):
    text = "x: f32[2, 3][1, 2]\ny = staged.wrong_fake.default(x)\n"
    flags = ("--compile", "--python", each_torch_python, *STAGED, "--json")
    [found] = metafuzz("repro", "-", *flags, stdin=text, code=1).json()["findings"]
    assert found["stage"] == "fake"


@pytest.mark.parametrize(
    ("backend", "call", "reason"),
    [
        ("torch-aot", "aten.neg.out(x, out=z)", "graph-break"),
        ("torch-decomp", "aten.neg.default(x)", "no-decomposition"),
    ],
)
def test_a_call_that_ran_in_eager_is_not_compared(metafuzz, torch_python, backend, call, reason):
    text = (
        f"case a\nx: f32[3]\nz: f32[0]\ny = {call}\ncase b\nx: f32[3]\ny = aten.silu.default(x)\n"
    )
    result = metafuzz(
        "repro", "-", *against_eager(backend, torch_python), "--json", stdin=text
    ).json()
    assert (result["valid"], result["not_compared"], result["findings"]) == (1, {reason: 1}, [])


def test_a_missing_cpp_compiler_is_named(metafuzz, torch_python):
    flags = ("--compile", "--python", torch_python)
    result = metafuzz("fuzz", *flags, env={"CXX": "/nonexistent/c++"}, code=3)
    assert "torch-inductor fails on a trivial program" in result.stderr


GRADIENT = """
x: f32[2, 3] requires_grad = [1, 2, 3, 4, 5, 6]
t: f32[2, 3][1, 2] = [1, 0, 0, 0, 0, 2]
y = aten.mul.Tensor(x, x)
g = grad([y], [x], [t])
"""


@pytest.mark.parametrize("backend", ["torch-eager", "torch-aot"])
def test_a_gradient_has_its_values(metafuzz, each_torch_python, backend):
    flags = ("--backend", backend, "--python", each_torch_python, "--values", "--json")
    [output] = metafuzz("eval", "-", *flags, stdin=GRADIENT).json()["outputs"]
    assert output["values"] == [2, 0, 0, 0, 0, 24]


@pytest.mark.parametrize("backend", ["meta", "reference"])
@pytest.mark.parametrize("text", [GRADIENT, "autocast(torch.bfloat16)\nx: f32[2]\naten.neg(x)"])
def test_the_built_in_sides_have_no_autograd(metafuzz, backend, text):
    answer = metafuzz("eval", "-", "--backend", backend, "--json", stdin=text).json()
    assert answer["status"] == "unsupported"


@pytest.mark.parametrize(
    ("op", "trait"), [("orgqr.default", "gradient"), ("linalg_pinv.default", "autocast")]
)
def test_a_campaign_tries_gradients_and_autocast(metafuzz, torch_python, op, trait):
    flags = ("--torch", "--python", torch_python, "--ops", f"aten.{op}", "--seed", 1, "--json")
    findings = metafuzz("fuzz", *flags, "--cases", 600, code=1).json()["findings"]
    assert any(
        trait in f["trigger"] and f["op"] == f"aten.{op}" and f["level"] == "error"
        for f in findings
    )
