"""Findings in PyTorch: the publicly reported ones, and the files that come with each."""

import re
import subprocess
from pathlib import Path

from helpers import findings_of_seeds, run_scripts

HERE = Path(__file__).parent
UNARY_FAULTS = {
    "aborts": "crash",
    "fake_aborts": "crash",
    "fake_spins": "hang",
    "wrong_shape": "shape",
    "wrong_count": "shape",
    "wrong_dtype": "dtype",
    "wrong_device": "device",
    "wrong_stride": "stride",
    "wrong_offset": "offset",
    "wrong_bound": "bound",
    "wrong_alias": "alias",
    "aliases": "alias",
    "writes": "mutation",
    "resizes": "mutation",
    "rejects": "rejects-valid",
    "accepts": "accepts-invalid",
    "no_fake": "unsupported",
    "reads_pointer": "rejects-valid",
    "reads_list": "rejects-valid",
    "branches": "rejects-valid",
    "meta_reads_list": "rejects-valid",
    "returns_constant": "rejects-valid",
    "turns_sparse": "shape",
    "turns_quantized": "shape",
    "claims_sparse": "shape",
}


def test_reported_cases_show_their_kind(metafuzz, tmp_path, root, each_torch_python):
    def release(version):
        return version.split(".")[:2]

    ask = "from importlib.metadata import version; print(version('torch'))"
    running = release(subprocess.check_output([each_torch_python, "-c", ask], text=True))
    by_side = {}
    for case in (root / "corpus/pytorch/reported.case").read_text().split("\n\n")[1:]:
        kind, side, versions, name = re.search(
            r"# (\S+) in (.*); seen on (.*)\ncase (\S+)", case
        ).groups()
        if running in map(release, versions.split(", ")):
            by_side.setdefault(side, {})[name, kind] = case
    assert by_side
    for side, cases in by_side.items():
        (tmp_path / "reported.case").write_text("\n".join(cases.values()))
        flags = ["--fake", *side.split(), "--real", "torch-eager", "--python", each_torch_python]
        findings = metafuzz("repro", *flags, "--json", "reported.case", code=1).json()["findings"]
        assert {(each["name"], each["kind"]) for each in findings} >= cases.keys()


def test_a_reproducer_fails_until_its_bug_is_fixed(metafuzz, tmp_path, torch_python):
    module = tmp_path / "user ops" / "faulty_ops.py"
    module.parent.mkdir()
    module.write_text((HERE / "faulty_ops.py").read_text())
    seeds = "".join(
        f"case {op}\nx: f32[2, 2][1, 2]\ny = faulty.{op}.default(x)\n" for op in UNARY_FAULTS
    )
    flags = ["--torch", "--python", torch_python, "--import", module, "--timeout", "0.2"]
    ops = ",".join(f"faulty.{op}" for op in UNARY_FAULTS)
    findings = findings_of_seeds(metafuzz, tmp_path, seeds, *flags, "--ops", ops)
    found = {(each["op"].split(".")[1], each["kind"]) for each in findings}
    assert found >= UNARY_FAULTS.items()

    scripts = [each["folder"] / "repro.py" for each in findings]
    for finding, (code, output) in zip(findings, run_scripts(torch_python, scripts), strict=True):
        assert re.fullmatch(
            rf"(eager|fake \(cold\)) .*\n{finding['kind']} mismatch\n", output, re.S
        )
        assert code == 1

    module.write_text(
        "import torch\n"
        "library = torch.library.Library('faulty', 'DEF')\n"
        f"for op in {list(UNARY_FAULTS)}:\n"
        "    library.define(op + '(Tensor x) -> Tensor')\n"
        "    library.impl(op, torch.clone, 'CompositeExplicitAutograd')\n"
    )
    for code, output in run_scripts(torch_python, scripts):
        assert code == 0, output


def test_a_reproducer_insists_on_a_crash_that_is_a_matter_of_luck(metafuzz, tmp_path, torch_python):
    source = (HERE / "faulty_ops.py").read_text()
    module = tmp_path / "faulty_ops.py"
    module.write_text(source)
    flags = ["--torch", "--python", torch_python, "--import", module, "--ops", "faulty.aborts"]
    seed = "x: f32[2]\ny = faulty.aborts.default(x)\n"
    [finding] = findings_of_seeds(metafuzz, tmp_path, seed, *flags)

    seldom = "lambda x, calls=iter(range(99)): abort(x) if next(calls) == 20 else x.clone()"
    module.write_text(source.replace('"aborts", real=abort', f'"aborts", real={seldom}'))
    [(code, output)] = run_scripts(torch_python, [finding["folder"] / "repro.py"])
    assert re.fullmatch(r"eager returns\n.*again crashes .*\ncrash mismatch\n", output, re.S)
    assert code == 1


def test_a_finding_says_that_only_the_cached_answer_is_wrong(metafuzz, tmp_path, torch_python):
    seed = "x: f32[4]+1\ns: f32[2]\ny = aten.slice_scatter.default(x, s, start=2)\n"
    flags = ["--torch", "--python", torch_python, "--ops", "aten.slice_scatter.default"]
    findings = findings_of_seeds(metafuzz, tmp_path, seed, *flags)
    [finding] = [each for each in findings if each["kind"] == "offset"]
    assert finding["cached"]

    script = finding["folder"] / "repro.py"
    run = subprocess.run([torch_python, script], capture_output=True, text=True, check=False)
    eager, cold, cached = re.findall(r"returns (\d+)", run.stdout)
    assert (run.returncode, cold, cached) == (1, eager, "0")
    report = (finding["folder"] / "report.md").read_text()
    assert "Only the second identical call is wrong" in report
    assert f"```python\n{script.read_text()}```" in report


def test_fake_runs_under_the_python_dispatcher(metafuzz, tmp_path, torch_python):
    cases = (
        "case upsample-under-dispatcher\n"
        "x: f32[3, 2, 6][2, 6, 1]\ny = aten.upsample_nearest1d.default(x, [2])\n"
        "case refused-without-it\n"
        "x: f32[0, 1, 1, 1]\ny = aten.upsample_nearest2d.default(x, [1, 1])\n"
    )
    flags = ["--torch", "--python", torch_python]
    findings = metafuzz("repro", *flags, "--json", "-", stdin=cases, code=1).json()["findings"]
    assert [(each["name"], each["kind"]) for each in findings] == [
        ("upsample-under-dispatcher", "stride")
    ]

    flags += ["--ops", "aten.upsample_nearest1d.default"]
    findings = findings_of_seeds(metafuzz, tmp_path, cases, *flags)
    [folder] = [each["folder"] for each in findings if each["kind"] == "stride"]
    assert "the Python dispatcher is on" in (folder / "report.md").read_text()
    [(code, output)] = run_scripts(torch_python, [folder / "repro.py"])
    assert (code, output.splitlines()[-1]) == (1, "stride mismatch")


def test_a_reproducer_on_the_meta_device(metafuzz, tmp_path, torch_python):
    seed = "x: bf16[3, 6]\ny = aten.native_layer_norm.default(x, [6], None, None, 1e-4)\n"
    flags = ["--fake", "torch-meta", "--real", "torch-eager", "--python", torch_python]
    findings = findings_of_seeds(metafuzz, tmp_path, seed, *flags, "--ops", "native_layer_norm")
    scripts = [each["folder"] / "repro.py" for each in findings if each["kind"] == "dtype"]
    for code, output in run_scripts(torch_python, scripts):
        assert code == 1
        assert "\nmeta returns torch.float32\n" in output


def test_a_broken_assertion_is_not_also_a_mutation(metafuzz, torch_python):
    case = (
        "x: f32[3]\nm: b8[3] = [0, 0, 1]\nw: f32[2]\n"
        "s = aten.masked_select.default(x, m)\ny = aten.atan2.default(s, w)\n"
    )
    flags = ("--torch", "--python", torch_python, "--json")
    findings = metafuzz("repro", *flags, "-", stdin=case, code=1).json()["findings"]
    assert [finding["kind"] for finding in findings] == ["bound"]


def test_shrinking_leaves_unchecked_indices_in_range(metafuzz, torch_python):
    case = """
x: f32[1, 3, 4, 2][24, 1, 6, 3]
g: f32[1, 3, 2, 1]
i: i64[1, 3, 2, 1] = [0, 7, 1, 6, 2, 5]
out: f32[0]
y = aten.adaptive_max_pool2d_backward.grad_input(g, x, i, grad_input=out)
"""
    shrunk = metafuzz("shrink", "--torch", "--python", torch_python, "-", stdin=case, code=None)
    assert re.search(r"i64\[[^]]*\] = \[0(, 0)*\]", shrunk.stdout)


def test_a_dtype_that_cases_cannot_name_is_a_wrong_dtype(metafuzz, torch_python):
    case = "x: bf16[1]\ny = aten.lerp.Scalar(x, x, (2+0j))\n"
    flags = ("--fake", "torch-decomp", "--real", "torch-eager", "--python", torch_python, "--json")
    [finding] = metafuzz("repro", *flags, "-", stdin=case, code=1).json()["findings"]
    assert finding["kind"] == "dtype"
    answer = metafuzz("eval", "--backend", "torch-decomp", *flags[4:], "-", stdin=case).json()
    assert answer["outputs"] == [{"opaque": "tensor of bcomplex32"}]
