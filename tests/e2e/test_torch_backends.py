"""The PyTorch backends: what they answer, and how they bear crashes, hangs and signals."""

import json
import os
import re
import signal
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from helpers import case_file, wait_until

FAULTY = Path(__file__).with_name("faulty_ops.py")

CACHE_FAULTS = """
case loses-the-offset
x: f32[4]+1
s: f32[2]
y = aten.slice_scatter.default(x, s, start=2)

case leaves-out-unresized
x: f32[2]
o: f32[0]
y = aten.zeros_like.out(x, out=o)

case leaves-a-list-unresized
x: f32[2]
o: f32[0]
y = aten._foreach_neg.out([x], out=[o])
"""

CENSUS = """
import gc, torch

def count(x):
    gc.collect()
    return x.new_empty(sum(type(each).__name__ == "ShapeEnv" for each in gc.get_objects()))

torch.library.define("census::shape_envs", "(Tensor x) -> Tensor")
torch.library.register_fake("census::shape_envs", count)
"""


@pytest.fixture
def evaluate(metafuzz, tmp_path, torch_python):
    """Answers by case name. Each case is given without its `case` line."""

    def run(backend, cases, *flags, python=torch_python):
        file = tmp_path / "cases.case"
        file.write_text(case_file(cases))
        result = metafuzz("eval", "--backend", backend, "--python", python, "--json", *flags, file)
        assert result.stderr == ""
        return {answer.pop("case"): answer for answer in result.json_lines()}

    return run


def faulty(*ops):
    return "x: f32[2]\n" + "".join(f"y{i} = faulty.{op}.default(x)\n" for i, op in enumerate(ops))


def test_eager_builds_inputs_as_the_reference_does(evaluate, each_torch_python):
    cases = {
        "unstated": "x: bf16[2, 3][1, 4]+2\ny = aten.alias.default(x)",
        "overlap": "x: i8[2, 2][0, 1] = [1, 2, 3, -4]\ny = aten.clone.default(x)",
        "shared": "x: f32[4]\nv: i32[2][2]+1 @x = [0, 0]\ny = aten.neg.default(x)",
        "conjugate": "x: c64[2] = [(1+2j), -3j]\ny = aten.mul.Scalar(x, (0.5+1j))",
        "lists": "x: f64[4]\ns = aten.split.Tensor(x, 3)\ny = aten.cat.default(s)",
        "resized": "x: f32[2, 2][1, 2]\no: f32[0]\ny = aten.add.out(x, x, alpha=-inf, out=o)",
        "input": "x: u8[7]",
    }
    answers = evaluate("torch-eager", cases, "--values", python=each_torch_python)
    assert answers == evaluate("reference", cases, "--values")
    assert answers["shared"]["outputs"][0]["values"] == [-1, 0, -3, 0]


def test_eager_says_why_it_refuses(evaluate):
    answers = evaluate(
        "torch-eager",
        {
            "sizes": "a: f32[2]\nb: f32[3]\ny = aten.add.Tensor(a, b)",
            "contents": "x: f32[2]\ni: i64[1] = [5]\ny = aten.index_select.default(x, 0, i)",
            "huge": "x: f32[1000000, 1000000]\ny = aten.t.default(x)",
            "greedy": faulty("hoards"),
            "assertion": faulty("accepts"),
            "cuda-only": "x: f32[2]\ny = aten._fused_dropout.default(x, 0.5)",
            "text": "x: f32[2]\ny = aten.gelu.default(x, approximate='\"); exit(\\'é\\n')",
        },
        "--import",
        FAULTY,
    )
    assert {name for name, answer in answers.items() if answer.get("data")} == {"contents"}
    assert answers.pop("cuda-only")["status"] == "unsupported"
    assert {answer["status"] for answer in answers.values()} == {"error"}
    assert "too large" in answers["huge"]["message"]
    assert "allocate" in answers["greedy"]["message"]
    assert answers["assertion"]["message"] == "AssertionError: assert x.dim() == 7"
    assert "approximate" in answers["text"]["message"]


def test_fake_states_ranges_and_what_it_cannot_know(evaluate, each_torch_python):
    nonzero = "x: f32[3, 4]\nn = aten.nonzero.default(x)\n"
    answers = evaluate(
        "torch-fake",
        {
            "first": nonzero,
            "again": nonzero,
            "undecidable": nonzero + "y = aten.unbind.int(n)",
            "huge": "x: f32[1000000, 1000000]\ny = aten.t.default(x)",
            "no-kernel": faulty("no_fake"),
        },
        "--import",
        FAULTY,
        python=each_torch_python,
    )
    assert answers["first"]["outputs"][0]["sizes"] == ["u0", 2]
    assert answers["first"]["symbols"] == {"u0": [0, 12]}
    assert answers["again"] == answers["first"]
    assert answers["undecidable"]["status"] == "data-dependent"
    assert answers["huge"]["outputs"][0]["strides"] == [1, 1000000]
    assert answers["no-kernel"]["status"] == "unsupported"


def test_faults_of_the_cache_show(metafuzz, tmp_path, torch_python):
    (tmp_path / "faults.case").write_text(CACHE_FAULTS)
    flags = ["--torch", "--python", torch_python, "--json", "faults.case"]
    findings = metafuzz("repro", *flags, code=1).json()["findings"]
    assert {each["name"] for each in findings} == set(re.findall(r"case (.*)", CACHE_FAULTS))


def test_used_shape_envs_are_freed(metafuzz, tmp_path, torch_python):
    (tmp_path / "census.py").write_text(CENSUS)
    nonzero = "".join(
        f"case n{i}\nx: f32[{i}]\ny = aten.nonzero.default(x)\n" for i in range(2, 30)
    )
    census = "case census\nx: f32[1]\ny = census.shape_envs.default(x)\n"
    (tmp_path / "calls.case").write_text(nonzero + census)
    flags = ["--backend", "torch-fake", "--python", torch_python, "--import", "census.py"]
    *_, answer = metafuzz("eval", *flags, "--json", "calls.case").json_lines()
    assert answer["outputs"][0]["sizes"][0] in range(1, 5)


def test_meta_stands_in_for_the_cpu_without_allocating(evaluate):
    answers = evaluate("torch-meta", {"factory": "y = aten.ones.default([1000000, 1000000])"})
    assert answers["factory"]["outputs"] == [
        {"dtype": "f32", "sizes": [10**6] * 2, "strides": [10**6, 1], "offset": 0, "alias": None}
    ]


def test_a_malformed_jagged_result_is_opaque(evaluate):
    case = (
        "v: f32[1]\no: i64[2] = [0, 1]\np: f32[1, 1, 2]\nj = jagged(v, o)\n"
        "y = aten._nested_from_padded_tensor.default(p, o, j, 0, sum_S=1)"
    )
    [output] = evaluate("torch-eager", {"malformed": case})["malformed"]["outputs"]
    assert output == {"opaque": "jagged tensor with no ragged dim"}


def test_only_the_guilty_call_is_blamed(evaluate, tmp_path):
    cases = {
        "crash": faulty("babbles", "aborts", "babbles"),
        "noisy": faulty("babbles"),
        "damages": faulty("damages"),
        "victim": faulty("dies_if_damaged"),
        "busy": faulty("spins"),
        "asleep": faulty("sleeps"),
        "child-killed": "x: f32[2]\ny = faulty.kills.default(x, 'child')",
        "parent-killed": "x: f32[2]\ny = faulty.kills.default(x, 'parent')",
        "last": faulty("babbles"),
    }
    answers = evaluate("torch-eager", cases, "--import", FAULTY, "--timeout", "0.05")
    statuses = {name: answer["status"] for name, answer in answers.items()}
    failures = {"crash": "crash", "busy": "hang", "asleep": "hang"}
    assert statuses == dict.fromkeys(cases, "ok") | failures
    assert answers["crash"]["line"] == 4
    assert "signal 6" in answers["crash"]["message"]
    left = {path.name for path in tmp_path.iterdir()}
    assert left == {"cases.case", "killed-child", "killed-parent"}


def test_a_failure_of_the_worker_is_not_a_refusal(evaluate):
    split = "x: f32[2]\ns = aten.split.Tensor(x, 1)\n"
    cases = {
        "observer": faulty("babbles", "indescribable", "babbles"),
        "no-item": split + "y = aten.neg.default(s[2])",
        "greedy": faulty("hoards"),
        "last": faulty("babbles"),
    }
    answers = evaluate("torch-eager", cases, "--import", FAULTY)
    assert [each["status"] for each in answers.values()] == ["own-failure", "error", "error", "ok"]
    assert answers["observer"]["line"] == 4
    assert re.fullmatch(
        r"LookupError: no strides today \(at metafuzz/worker/observer.py:\d+\)",
        answers["observer"]["message"],
    )
    assert answers["no-item"]["message"] == "there is no item 2 among 2"


@pytest.mark.parametrize("backend", ["torch-eager", "torch-fake"])
def test_a_failure_in_building_inputs_is_not_a_refusal(evaluate, tmp_path, backend):
    (tmp_path / "forgetful.py").write_text(
        "from metafuzz.worker import dtypes\ndel dtypes.BY_NAME['i8']\n"
    )
    cases = {name: f"x: {name}[2]\ny = aten.neg.default(x)" for name in ("i8", "f32")}
    answers = evaluate(backend, cases, "--import", "forgetful.py")
    assert [each["status"] for each in answers.values()] == ["own-failure", "ok"]
    assert "KeyError: 'i8' (at metafuzz/worker/inputs.py:" in answers["i8"]["message"]


def test_a_case_that_damages_the_child_spoils_no_other(evaluate):
    innocent = "x: f32[2]\nn = aten.neg.default(x)\ny = aten.ones.default([2])"
    culprits = ["exhausts_memory", "sets_dtype", "sets_device", "breaks_inputs"]
    cases = {"first": innocent}
    for op in culprits:
        cases |= {op: faulty(op), f"after-{op}": innocent, f"long-after-{op}": innocent}
    cases |= {f"leak-{i}": faulty("leaks") for i in range(4)}
    answers = evaluate("torch-eager", cases, "--import", FAULTY)
    assert [name for name in cases if answers[name]["status"] != "ok"] == ["exhausts_memory"]
    assert all(answers[name] == answers["first"] for name in cases if "after" in name)


def test_a_fake_kernel_may_not_read_data(evaluate, each_torch_python):
    readers = ["reads_pointer", "reads_numpy", "reads_list", "branches", "meta_reads_list"]
    cases = {op: faulty(op) for op in [*readers, "unbacked", "selects"]}
    unbacked = "x: f32[2]\nu = faulty.unbacked.default(x)\n"
    cases["twice"] = unbacked + "y = faulty.selects.default(u)"
    cases["unknown-size"] = unbacked + "y = faulty.branches_on_size.default(u)"
    cases["known-size"] = unbacked + "y = faulty.branches.default(x)"
    cases["aten"] = "x: f32[2]\ny = aten.equal.default(x, x)"
    expected = {
        **dict.fromkeys([*readers, "known-size"], "error"),
        **dict.fromkeys(["unbacked", "selects", "twice"], "ok"),
        **dict.fromkeys(["unknown-size", "aten"], "data-dependent"),
    }
    for flags in ([], ["--symbolic"]):
        answers = evaluate(
            "torch-fake", cases, "--import", FAULTY, *flags, python=each_torch_python
        )
        assert {name: answer["status"] for name, answer in answers.items()} == expected
        assert "the fake kernel reads data" in answers["meta_reads_list"]["message"]


def test_a_call_that_returns_a_real_tensor_is_blamed_itself(evaluate, each_torch_python):
    alone = faulty("returns_constant")
    cases = {"followed": alone + "z = aten.neg.default(y0)", "alone": alone}
    answers = evaluate("torch-fake", cases, "--import", FAULTY, python=each_torch_python)
    assert answers["followed"]["line"] == 3
    for answer in answers.values():
        assert answer["status"] == "error"
        assert "returns a real tensor" in answer["message"]


def test_a_crash_in_a_symbolic_run_is_not_blamed_on_the_worker(evaluate):
    cases = {"crash": faulty("fake_aborts")}
    answers = evaluate("torch-fake", cases, "--import", FAULTY, "--symbolic")
    assert answers["crash"]["status"] == "crash"


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.mark.parametrize(
    ("command", "signum"),
    [
        (["fuzz", "--torch", "--ops", "faulty.announces", "--time", "1h"], signal.SIGINT),
        (["eval", "--backend", "torch-eager", "--timeout", "1h", "spin.case"], signal.SIGKILL),
    ],
    ids=["ctrl-c", "kill"],
)
def test_no_process_outlives_metafuzz(metafuzz, tmp_path, torch_python, command, signum):
    (tmp_path / "spin.case").write_text(faulty("announces"))
    process = metafuzz.start(*command, "--python", torch_python, "--import", FAULTY)
    try:
        wait_until((tmp_path / "pids").exists)
        os.killpg(process.pid, signum)
        process.communicate(timeout=120)
    finally:
        process.kill()
    pids = (tmp_path / "pids").read_text().split()
    wait_until(lambda: not any(map(is_running, pids)))


def test_without_pytorch_it_says_how_to_get_it(metafuzz, tmp_path):
    venv.create(tmp_path / "bare", symlinks=True)
    active = {"METAFUZZ_PYTHON": "", "VIRTUAL_ENV": tmp_path / "bare", "PYTHONPATH": ""}
    result = metafuzz("fuzz", "--torch", code=3, env=active)
    assert f"PyTorch is not installed for {tmp_path}/bare/bin/python" in result.stderr
    assert "scripts/fuzz --torch" in result.stderr

    result = metafuzz("ops", "--torch", code=3, env={**active, "METAFUZZ_PYTHON": "/no/python"})
    assert "Cannot run /no/python" in result.stderr
    result = metafuzz(
        "ops", "--torch", "--python", "/no/other", code=3, env={"METAFUZZ_PYTHON": sys.executable}
    )
    assert "Cannot run /no/other" in result.stderr


def test_the_op_list_gives_the_folder_of_torch_or_refuses_an_older_client(root, torch_python):
    script = (
        "import json; from metafuzz.worker.session import op_list;"
        "print(json.dumps([op_list('cpu', '2'), op_list('cpu')]))"
    )
    output = subprocess.check_output([torch_python, "-B", "-c", script], cwd=root / "python")
    current, older = json.loads(output)
    assert current["version"] in Path(current["location"], "version.py").read_text()
    assert "ops" not in older
    assert "this program speaks version 1" in older["error"]


def test_a_failed_import_shows_its_cause(metafuzz, tmp_path, torch_python):
    (tmp_path / "broken.py").write_text("print('loading')\nraise ValueError('no such luck')\n")
    result = metafuzz("ops", "--torch", "--python", torch_python, "--import", "broken", code=3)
    assert "--import broken failed" in result.stderr
    assert 'broken.py", line 2' in result.stderr
    assert "ValueError: no such luck" in result.stderr


def test_an_item_beyond_63_bits_is_an_answer(metafuzz, torch_python):
    flags = ["--json", "--values", "--backend", "torch-eager", "--python", torch_python, "-"]
    answer = metafuzz("eval", *flags, stdin="x: u64[1] = [-1]\ny = aten.item.default(x)\n").json()
    assert answer["outputs"] == [{"opaque": f"the integer {2**64 - 1}"}]
