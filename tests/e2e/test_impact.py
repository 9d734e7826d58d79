"""--impact, the ranking of causes, and the files that each cause gets."""

import json
import re
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import Program
from helpers import case_file, run_scripts, wait_until

OPS = Path(__file__).with_name("blamed_ops.py")
TRANSPOSED = "x: f32[2, 2][1, 2]\n"
# The worst first.
IMPACTS = {
    "wrong-values": "x: f32[2]\ng: f32[2]\ny = aten._weight_norm_interface.default(x, g)",
    "wrong-metadata": "x: f16[1]\nb: f32[1]\n"
    "y = aten.native_layer_norm.default(x, [1], None, b, 1.0)",
    "runtime-error": TRANSPOSED + "y = blamed.restrides.default(x)",
    "compile-error": "x: f32[1]\ny = blamed.refuses.default(x)",
    "graph-break": TRANSPOSED + "out: f32[0]\ny = aten.sinh.out(x, out=out)",
    "none": "x: f32[4]+1\ns: f32[2]\ny = aten.slice_scatter.default(x, s, start=2)",
}
OTHERS = {
    "same-cause": TRANSPOSED + "y = blamed.restrides_too.default(x)",
    "unrealistic": "x: f32[1]\ny = aten.huber_loss.default(x, x, 3)",
}


def seeded_flags(python, folder, cases):
    """For a campaign that ends after its seeds."""
    (folder / "a.case").write_text(case_file(cases))
    return ["--torch", "--python", python, "--import", OPS, "--seeds", "a.case", "--cases", 1]


@pytest.fixture(scope="module")
def campaign(binary, tmp_path_factory, torch_python):
    folder = tmp_path_factory.mktemp("impact")
    flags = seeded_flags(torch_python, folder, IMPACTS | OTHERS)
    shown = Program(binary, folder)("fuzz", *flags, "--impact", "--out", "out", code=1).stdout
    report = json.loads((folder / "out/report.json").read_text())
    findings = {finding["id"]: finding for finding in report["findings"]}
    causes = [cause for cause in report["causes"] if cause["section"] == "errors"]
    return folder / "out", shown, [findings[cause["findings"][0]] for cause in causes]


def test_causes_are_ranked_by_impact_and_unrealistic_ones_last(campaign):
    _, _, examples = campaign
    assert [(f["impact"], f["realistic"]) for f in examples] == [
        *((impact, True) for impact in IMPACTS),
        ("compile-error", False),
    ]
    assert [f["compiled"] is None for f in examples] == [False] * 4 + [True] * 2 + [False]


def test_every_report_keeps_that_order(campaign):
    out, shown, examples = campaign
    texts = {path.name: path.read_text() for path in out.glob("report.*")}
    texts["terminal"] = shown.partition("The worst first")[2]
    texts["report.json"] = json.dumps(json.loads(texts["report.json"])["causes"])
    for name, text in texts.items():
        places = [text.index(finding["id"]) for finding in examples]
        assert places == sorted(places), name
    assert "of which 4 have a realistic case that harms a compiled program" in shown
    assert "impact: The compiled program gives wrong values: element" in shown


def test_sarif_points_at_the_cause(campaign):
    out, _, examples = campaign
    results = json.loads((out / "report.sarif").read_text())["runs"][0]["results"]
    by_id = {result["partialFingerprints"]["metafuzzId/v1"]: result for result in results}
    for finding in examples:
        place = by_id[finding["id"]]["locations"][0]["physicalLocation"]
        related = by_id[finding["id"]]["relatedLocations"][0]["physicalLocation"]
        assert place["artifactLocation"]["uri"] == finding["cause"]["file"]
        assert place["region"]["startLine"] == finding["cause"]["line"]
        assert related["artifactLocation"]["uri"] == "a.case"


def test_each_cause_has_a_report_and_a_test_that_fails(campaign, torch_python):
    out, _, examples = campaign
    tests = [out / f"causes/{f['group']}/test_{f['group']}.py" for f in examples]
    command = [torch_python, "-B", "-m", "unittest", *(path.stem for path in tests)]
    folders = ":".join(str(path.parent) for path in tests)
    run = subprocess.run(command, env={"PYTHONPATH": folders}, capture_output=True, text=True)
    failed = re.findall(r"^(?:FAIL|ERROR): test_", run.stderr, re.MULTILINE)
    assert len(failed) == len(examples) + 1, run.stderr  # one cause has two ops
    assert f"Ran {len(failed)} tests" in run.stderr
    assert "NameError" not in run.stderr

    report = tests[2].with_name("report.md").read_text()
    assert report.startswith("# `forgets_strides` in `blamed_ops.py`: wrong strides\n")
    assert "## In a compiled program" in report
    assert r"| blamed.restrides\_too.default | stride |" in report


def test_the_impact_shows_under_plain_torch_compile(campaign, torch_python, tmp_path):
    out, _, examples = campaign
    scripts = [tmp_path / f"{finding['id']}.py" for finding in examples[:4]]
    for finding, script in zip(examples, scripts, strict=False):
        text = (out / "causes" / finding["group"] / "impact.py").read_text()
        script.write_text(text.replace(", fullgraph=True", ""))
    for code, output in run_scripts(torch_python, scripts):
        assert (code, "no " in output.splitlines()[-1]) == (1, False)


def test_report_writes_the_same_tests_with_no_backend_open(campaign, metafuzz):
    out, _, _ = campaign
    before = {path: path.read_text() for path in out.glob("causes/*/*")}
    for path in before:
        path.unlink()
    metafuzz("report", out)
    assert {path: path.read_text() for path in out.glob("causes/*/*")} == before


def test_a_fix_passes_the_test_and_removes_the_folder(metafuzz, tmp_path, torch_python):
    module = tmp_path / "blamed_ops.py"
    module.write_text(OPS.read_text())
    cases = {"first": IMPACTS["runtime-error"], "second": OTHERS["same-cause"]}
    flags = seeded_flags(torch_python, tmp_path, cases)
    flags[flags.index(OPS)] = module
    metafuzz("fuzz", *flags, "--ops", "blamed.restrides*", code=1)
    [test] = (tmp_path / "metafuzz-out/causes").glob("*/test_*.py")
    assert subprocess.run([torch_python, test], capture_output=True).returncode == 1
    module.write_text(OPS.read_text().replace("x.new_empty(x.shape)", "torch.empty_like(x)"))
    assert subprocess.run([torch_python, test], capture_output=True).returncode == 0
    metafuzz("fuzz", *flags, "--ops", "blamed.restrides*")
    assert not test.parent.exists()


def test_a_consumer_shows_what_the_case_alone_does_not(metafuzz, torch_python):
    case = "x: f32[2, 2, 2, 2][8, 1, 4, 2]\ny = aten.fft_fftshift.default(x)\n"
    flags = ["--python", torch_python, "--json", "-"]
    assert metafuzz("repro", "--compile", *flags, stdin=case).json()["findings"] == []
    report = metafuzz("repro", "--torch", "--impact", *flags, stdin=case, code=1).json()
    [finding] = report["findings"]
    assert finding["impact"] == "compile-error"
    assert "aten.view.default" in finding["compiled"]["case"]


def test_measuring_can_be_stopped_and_resumed(metafuzz, tmp_path, torch_python):
    metafuzz("fuzz", *seeded_flags(torch_python, tmp_path, IMPACTS), "--out", "out", code=1)

    def measured():
        paths = (tmp_path / "out/findings").glob("*/finding.json")
        return {p: p.stat().st_ino for p in paths if json.loads(p.read_text())["impact"]}

    process = metafuzz.start("report", "--impact", "--jobs", 1, "out")
    wait_until(measured)
    process.send_signal(signal.SIGINT)
    _, stderr = process.communicate()
    assert (process.returncode, "metafuzz report --impact out" in stderr) == (0, True)
    first = measured()
    metafuzz("report", "--impact", "out")
    assert first.items() < measured().items()

    # A later run keeps the measurements.
    flags = seeded_flags(torch_python, tmp_path, IMPACTS)
    report = metafuzz("fuzz", *flags, "--out", "out", "--json", code=1).json()
    assert {finding["impact"] for finding in report["findings"]} >= IMPACTS.keys()


@pytest.mark.parametrize("words", [["fuzz", "--cases", 1], ["repro", "-"]])
def test_impact_needs_pytorch(metafuzz, words):
    result = metafuzz(*words, "--impact", stdin="x: f32[1]\n", code=2)
    assert "needs torch-eager as the real side" in result.stderr
