"""Line coverage of kernels that are written in Python: recording, reports, gates and feedback."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).with_name("covered_ops.py").read_text()
CASES = re.search(r'CASES = """(.*?)"""', SOURCE, re.S)[1]
# These ops' fake kernels are in different files of PyTorch.
ATEN_CASES = """
case
x: f32[3, 4]
y = aten.triu.default(x, 1)
case
x: f32[2, 3]
y = aten._cdist_forward.default(x, x, 2.0, None)
"""
ATEN_CALLS = """
import coverage, torch
from torch._dispatch.python import enable_python_dispatcher
from torch.fx.experimental.symbolic_shapes import ShapeEnv

files = ["*/torch/_refs/__init__.py", "*/torch/_meta_registrations.py"]
watch = coverage.Coverage(data_file=None, include=files)
with torch._subclasses.FakeTensorMode(shape_env=ShapeEnv()):
    a, b = torch.empty(3, 4), torch.empty(2, 3)
    with enable_python_dispatcher():
        watch.start()
        torch.ops.aten.triu.default(a, 1)
        torch.ops.aten._cdist_forward.default(b, b, 2.0, None)
        watch.stop()
watch.json_report(outfile="coverage.json")
"""


def line_of(text):
    [number] = [n for n, line in enumerate(SOURCE.splitlines(), 1) if text in line]
    return number


@pytest.fixture
def fuzz(metafuzz, torch_python, tmp_path):
    (tmp_path / "covered_ops.py").write_text(SOURCE)

    def run(out, *flags, seeds=None):
        if seeds:
            (tmp_path / "seeds.case").write_text(seeds)
            flags += ("--seeds", "seeds.case", "--ops", "seeds:*", "--cases", seeds.count("case"))
        common = ["--torch", "--python", torch_python, "--import", "covered_ops.py", "--seed", 1]
        return metafuzz("fuzz", *common, "--out", out, "--json", *flags, code=None).json()

    return run


def read_lcov(metafuzz, tmp_path, folder):
    """For each file's path, whether each line was reached."""
    metafuzz("coverage", folder, "--lcov", "lines.info")
    records = re.findall(
        r"SF:(.*?)\n(.*?)end_of_record", (tmp_path / "lines.info").read_text(), re.S
    )
    return {
        path: {int(line): count == "1" for line, count in re.findall(r"^DA:(\d+),(\d)", text, re.M)}
        for path, text in records
    }


def read_coverage_py(tmp_path):
    """The same from coverage.py, for the lines inside functions."""
    found = {}
    for path, file in json.loads((tmp_path / "coverage.json").read_text())["files"].items():
        inside = [each for name, each in file["functions"].items() if name]
        found[str(tmp_path / path)] = {
            line: key == "executed_lines"
            for each in inside
            for key in ("executed_lines", "missing_lines")
            for line in each[key]
        }
    return found


def test_a_users_lines_are_those_of_coverage_py(metafuzz, fuzz, python, tmp_path):
    fuzz("out", seeds=CASES)
    python("-m", "coverage", "run", "--include=covered_ops.py", "covered_ops.py").check_returncode()
    python("-m", "coverage", "json").check_returncode()
    [lines] = (own := read_lcov(metafuzz, tmp_path, "out")).values()
    assert own == read_coverage_py(tmp_path)
    assert lines[line_of("2 * (x.shape[0]")] and not lines[line_of("past the largest")]


def test_pytorchs_lines_are_those_of_coverage_py(metafuzz, fuzz, python, tmp_path, require):
    fuzz("out", seeds=ATEN_CASES)
    python("-c", ATEN_CALLS).check_returncode()
    own, expected = read_lcov(metafuzz, tmp_path, "out"), read_coverage_py(tmp_path)
    assert len(expected) == 2
    for path, lines in expected.items():
        assert any(lines.values())
        # coverage.py also has rules of its own for leaving lines out, such as `pragma: no cover`.
        assert {line: own[path].get(line) for line in lines} == lines
        assert len(own[path]) - len(lines) < 20
    require(shutil.which("genhtml"), "needs lcov")
    shown = subprocess.run(
        ["genhtml", "-o", "html", "lines.info"], cwd=tmp_path, capture_output=True, text=True
    )
    total = sum(map(len, own.values()))
    assert (shown.returncode, shown.stderr) == (0, "") and f" of {total} lines" in shown.stdout


def test_reports_list_the_holes_and_a_gate_fails_on_them(metafuzz, fuzz, tmp_path):
    fuzz("out", seeds=CASES)
    shown = metafuzz("coverage", "out", "--lines").stdout
    assert (
        "never_called: never called" in shown
        and f"_: missed {line_of('past the largest')}\n" in shown
    )
    assert r"never\_called" in (tmp_path / "out/report.md").read_text()
    assert '"function":"never_called"' in (tmp_path / "out/report.html").read_text()
    gate = ["coverage", "out", "--files", "covered_*.py", "--min-lines"]
    percent = metafuzz(*gate, 1, "--json").json()["lines"]["percent"]
    metafuzz(*gate, f"{percent - 0.1:.2f}")
    assert "below --min-lines" in metafuzz(*gate, f"{percent + 0.1:.2f}", code=1).stderr
    missing = metafuzz(
        "coverage", "out", "--files", "covered_ops.py,other.py", "--min-lines", 1, code=2
    )
    assert "no line ran in any file that matches 'other.py'" in missing.stderr


def test_lines_add_up_over_shards_and_runs_until_the_file_changes(metafuzz, fuzz, tmp_path):
    def reached(folder):
        [lines] = read_lcov(metafuzz, tmp_path, folder).values()
        return {line for line in lines if lines[line]}

    vector, matrix = CASES.strip().split("\ncase matrix")
    fuzz("a", seeds=vector)
    fuzz("b", seeds=f"case matrix{matrix}")
    a, b = reached("a"), reached("b")
    assert a - b and b - a
    metafuzz("merge", "a", "b", "--out", "both")
    fuzz("a", seeds=f"case matrix{matrix}")
    assert reached("both") == reached("a") == a | b
    (tmp_path / "covered_ops.py").write_text(f"\n{SOURCE}")
    fuzz("a", seeds=vector)
    assert reached("a") == {line + 1 for line in a}

    (tmp_path / "both/lines.json").write_text('{"files": [{"name": "x"}]}')
    assert "skipping a damaged file" in metafuzz("report", "both").stderr


def test_the_built_in_pair_has_no_lines_to_gate_on(metafuzz):
    metafuzz("fuzz", "--ops", "abs", "--cases", 10, "--out", "out")
    assert "no line coverage" in metafuzz("coverage", "out", "--min-lines", 50, code=2).stderr


def test_new_lines_feed_the_corpus_and_a_seed_still_fixes_the_run(fuzz, tmp_path):
    # Eager's triu.out writes past a permuted `out`, and whether that crashes depends on the heap.
    ops = "aten.triu.default,index_select,cat,convolution"

    def search(out, *flags):
        report = fuzz(out, "--ops", ops, "--cases", 600, *flags)
        files = [(tmp_path / out / name).read_text() for name in ("corpus.case", "lines.json")]
        return report["ops"], *files

    guided = search("one", "--jobs", 1)
    assert search("three", "--jobs", 3) == guided
    assert search("blind", "--no-line-feedback")[1] != guided[1]


def test_check_names_the_lines_of_the_fake_kernel_that_it_missed(python):
    code = (
        "import torch, metafuzz, covered_ops\n"
        "options = dict(cases=200, symbolic=False, database=None)\n"
        "print(metafuzz.check(covered_ops.pad, (torch.ones(3), 1), **options))"
    )
    done = python("-c", code)
    missed = re.findall(r"covered_ops.py:(\d+): (.*)", done.stdout)
    assert missed == [
        (str(line_of("past the largest")), "return x.new_empty(0)  # past the largest rank")
    ], done
