"""--symbolic: what eval prints, and the checks on other inputs, built in and on PyTorch."""

import subprocess
from pathlib import Path

import pytest

OPS = Path(__file__).with_name("symbolic_ops.py")

HALVES = """x: f32[3, 4]
h = aten.view.default(x, [-1, 2])
n = aten.nonzero.default(h)
y = aten.select.int(n, 0, 2)
"""


@pytest.fixture
def case_file(tmp_path):
    def write(text):
        file = tmp_path / "symbolic.case"
        file.write_text(text)
        return file

    return write


def test_eval_prints_the_guard_and_the_shape_program(metafuzz, case_file):
    assert metafuzz("eval", "--symbolic", case_file(HALVES)).stdout.splitlines() == [
        "guard",
        "  x: f32[s0, s1][s1, 1]  # contiguous",
        "  s0 in [2, inf)  # traced with 3",
        "  s1 in [2, inf)  # traced with 4",
        "  (s0*s1)%2 == 0",
        "shapes",
        "  i64[2][u0]+2",
        "  u0 in [0, inf)",
        "  u0 <= 2*((s0*s1)//2)",
        "  assert u0 >= 3",
    ]


def test_json_formulas_are_python(metafuzz, case_file):
    file = case_file("x: f32[5, 4][1, 5]\ny = aten.slice.Tensor(x, 0, 1, None, 2)")
    answer = metafuzz("eval", "--symbolic", "--json", file).json()
    assert answer["inputs"]["x"]["sizes"] == ["s0", "s1"]
    assert answer["inputs"]["x"]["layout"] == ["one", "previous"]
    assert answer["traced"] == {"s0": 5, "s1": 4}
    assert answer["guards"] == []
    sizes = answer["outputs"][0]["sizes"]
    assert [eval(size, {"s0": 9, "s1": 7}) for size in sizes] == [4, 7]


@pytest.mark.parametrize(
    "text",
    [
        "x: f32[3, 4]\ny = aten.nonzero.default(x)",
        "x: f32[4]\nm: b8[3, 4]\ny = aten.masked_select.default(x, m)",
    ],
)
def test_bounds_are_tight(metafuzz, case_file, text):
    assert metafuzz("eval", "--json", case_file(text)).json()["symbols"] == {"u0": [0, 12]}
    traced = metafuzz("eval", "--symbolic", "--json", case_file(text)).json()
    assert traced["bounds"] == ["u0 <= s0*s1"]


def test_a_name_in_annotations_stands_for_one_size(metafuzz, case_file):
    text = (
        "x: f32[4] = [0, 1, 2, 3]\n"
        "a: i64[u0, 1] = aten.nonzero.default(x)\n"
        "b: i64[{}, 1] = aten.cat.default([a, a])\n"
    )
    metafuzz("repro", case_file(text.format("2*u0")))
    result = metafuzz("repro", "--json", case_file(text.format("u0 + 1")), code=1)
    assert [(each["kind"], each["line"]) for each in result.json()["findings"]] == [("shape", 3)]


def test_the_built_in_pair_is_clean(metafuzz):
    summary = metafuzz("fuzz", "--symbolic", "--cases", "10000", "--seed", "1", "--json").json()
    assert summary["findings"] == []
    assert summary["guard_hits"] > 10000 > summary["guard_misses"] > 0


def test_pytorch_faults_are_told_apart(metafuzz, case_file, each_torch_python):
    expected = {
        "sound": [],
        "float_guard": [],
        "unguarded": ["guard"],
        "pinned": ["specialized"],
        "unchecked": ["accepts-invalid"],
        "unguarded_check": ["guard"],
        "low_bound": ["bound"],
    }
    file = case_file(
        "".join(f"case {op}\nx: f32[4]\ny = traced.{op}.default(x)\n" for op in expected)
    )
    flags = ("--torch", "--python", each_torch_python, "--import", OPS, "--json")
    findings = metafuzz("repro", *flags, "--symbolic", file, code=1).json()["findings"]
    assert {op: [f["kind"] for f in findings if f["name"] == op] for op in expected} == expected
    assert all("\nrerun " in f["case"] for f in findings if f["kind"] == "guard")


def test_reproducers_fail_until_the_kernel_is_fixed(metafuzz, tmp_path, torch_python):
    flags = ("--torch", "--python", torch_python, "--import", OPS, "--symbolic", "--json")
    ops = ("--ops", "traced.unguarded,traced.pinned", "--cases", "100", "--seed", "1")
    findings = metafuzz("fuzz", *flags, *ops, "--out", "out", code=1).json()["findings"]
    for kind, op in (("guard", "unguarded"), ("specialized", "pinned")):
        finding = next(f for f in findings if f["kind"] == kind)
        script = (tmp_path / "out" / "findings" / finding["id"] / "repro.py").read_text()
        fixed = script.replace(f"torch.ops.traced.{op}", "torch.ops.traced.sound")
        for source, verdict in ((script, f"{kind} mismatch"), (fixed, f"no {kind} mismatch")):
            run = subprocess.run(
                [torch_python, "-"], input=source, capture_output=True, text=True, check=False
            )
            assert run.stdout.splitlines()[-1] == verdict, run.stderr
            assert run.returncode == (source is script)
