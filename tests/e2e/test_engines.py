"""`metafuzz fuzz --engine libfuzzer|afl`, and the targets when they are run by hand."""

import os
import re
import shutil
import signal
from pathlib import Path

import pytest
from helpers import wait_until


def campaign(engine, *more, jobs=1):
    return ["fuzz", "--json", "--engine", engine, "--seed", 1, "--jobs", jobs, "--out", "o", *more]


def corpus(tmp_path, engine):
    return {file.read_text() for file in (tmp_path / "o" / engine / "corpus").iterdir()}


def processes_in(folder):
    """Every process that a test starts has the test's own folder as its working directory."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cwd").readlink() == folder:
                found.append(process)
        except OSError:
            continue
    return found


def start_endless_campaign(metafuzz, engine, tmp_path):
    process = metafuzz.start(*campaign(engine, "--ops", "mm", "--time", "1h", jobs=2))
    finds = "libfuzzer/corpus/*" if engine == "libfuzzer" else "afl/work/afl/*/queue/id*"
    wait_until(lambda: len(list((tmp_path / "o").glob(finds))) > 20)
    assert len(processes_in(tmp_path)) >= 3
    return process


def test_runs_exactly_the_cases_asked_for_and_grows_its_corpus(metafuzz, engine, tmp_path):
    ops = ["--ops", "add,mm,permute"]
    report = metafuzz(*campaign(engine, *ops, "--cases", 3001, jobs=2)).json()
    assert report["findings"] == []
    assert report["cases"] == 3001
    assert report["cases"] < report["calls"]
    assert report["calls"] / 2 < report["valid"] < report["calls"]

    first = corpus(tmp_path, engine)
    called = {op for case in first for op in re.findall(r"aten\.(\w+?)_?\.", case)}
    assert called == {"add", "mm", "permute"}
    assert any(re.search(r"[( ]y\d*[,)]", case) for case in first), "no call feeds on a result"
    assert not (tmp_path / "o" / engine / "work").exists()

    metafuzz(*campaign(engine, "--ops", "exp", "--cases", 200))
    assert corpus(tmp_path, engine) > first


def test_seeds_join_the_corpus(metafuzz, engine, tmp_path):
    seed = "x: f32[37]\ny = aten.neg.default(x)\n"
    (tmp_path / "seed.case").write_text(seed)
    metafuzz(*campaign(engine, "--seeds", "seed.case", "--cases", 20))
    assert seed in corpus(tmp_path, engine)


@pytest.mark.parametrize(
    ("kind", "op", "cases"),
    [
        ("stride", "aten.add.Tensor", 5000),
        ("crash", "aten.bmm.default", 1000),
    ],
)
def test_finds_and_shrinks_a_planted_fault_and_goes_on(planted, engine, kind, op, cases):
    flags = ["--fake", f"planted-{kind}", "--ops", f"{op},aten.neg.default", "--cases", cases]
    report = planted(*campaign(engine, *flags), code=1).json()
    assert report["cases"] == cases
    # On a dim of size 1, the planted stride shows as `stride-exact`.
    found = [finding for finding in report["findings"] if finding["kind"] != "stride-exact"]
    assert {(finding["kind"], finding["op"]) for finding in found} == {(kind, op)}
    case = min((finding["case"] for finding in found), key=len)
    assert case.count("aten.") == 1
    sizes = " ".join(re.findall(r": \w+\[(.*?)\]", case))
    assert max(map(int, re.findall(r"\d+", sizes))) <= 3


@pytest.mark.parametrize(
    ("kind", "op", "case"),
    [
        ("crash", "bmm", "a: f32[0, 2, 2]\ny = aten.bmm.default(a, a)\n"),
        ("hang", "mul", "x: i16[1]\ny = aten.mul.Tensor(x, x)\n"),
    ],
    ids=["crash", "hang"],
)
def test_gets_past_a_fatal_entry_of_its_corpus(planted, engine, tmp_path, kind, op, case):
    folder = tmp_path / "o" / engine / "corpus"
    folder.mkdir(parents=True)
    (folder / "fatal").write_text(case)
    (folder / "garbage").write_bytes(bytes(range(256)))
    flags = ["--fake", f"planted-{kind}", "--ops", f"{op},view:*", "--timeout", 0.1]
    report = planted(*campaign(engine, *flags, "--cases", 50), code=1).json()
    assert report["cases"] == 50
    assert {finding["kind"] for finding in report["findings"]} == {kind}


def test_ctrl_c_gives_a_report_and_leaves_no_process(metafuzz, engine, tmp_path):
    process = start_endless_campaign(metafuzz, engine, tmp_path)
    os.killpg(process.pid, signal.SIGINT)
    stdout, _ = process.communicate()
    assert process.returncode == 0
    assert '"findings"' in stdout
    assert processes_in(tmp_path) == []


def test_a_killed_run_leaves_no_process_and_loses_no_corpus(metafuzz, engine, tmp_path):
    process = start_endless_campaign(metafuzz, engine, tmp_path)
    process.kill()
    process.communicate()
    wait_until(lambda: not processes_in(tmp_path))
    metafuzz(*campaign(engine, "--ops", "exp", "--cases", 20))
    assert sum("aten.mm" in case for case in corpus(tmp_path, engine)) > 5


@pytest.mark.parametrize(("name", "package"), [("libfuzzer", "clang"), ("afl", "afl++")])
def test_a_missing_engine_says_how_to_install_it(metafuzz, binary, tmp_path, name, package):
    alone = metafuzz.sibling(shutil.copy(binary, tmp_path))
    for env in ({}, {"PATH": tmp_path}):
        result = alone(*campaign(name), code=3, env=env)
        assert f"apt-get install {package}" in result.stderr


def test_an_engine_that_cannot_start_shows_its_log(metafuzz, binary, tmp_path):
    alone = metafuzz.sibling(shutil.copy(binary, tmp_path))
    target = tmp_path / "metafuzz-libfuzzer"
    target.write_text("#!/bin/sh\necho out of order\nexit 5\n")
    target.chmod(0o755)
    stderr = alone(*campaign("libfuzzer"), code=3).stderr
    assert "status 5" in stderr
    assert "out of order" in stderr


def test_by_hand_a_target_aborts_on_a_mismatch(planted, engine, tmp_path):
    target = planted.sibling(f"metafuzz-{engine}")
    (tmp_path / "input").write_text("x: i16[2]\ny = aten.exp.default(x)\n")
    target("input")
    result = target("input", code=None, env={"METAFUZZ_FAKE": "planted-dtype"})
    assert result.code != 0
    assert "dtype in aten.exp.default" in result.stderr


def test_the_shipped_binary_has_no_planted_fault(metafuzz, binary):
    assert "no backend" in metafuzz("fuzz", "--fake", "planted-stride", code=2).stderr
    for program in binary.parent.glob("metafuzz*"):
        assert program.is_dir() or b"test_planted" not in program.read_bytes()
