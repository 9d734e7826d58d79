"""Fails the Nth allocation, write or read of a command, with tests/faults/faults.c.

The command must either do just what it does without the fault, or say what went wrong and lose
nothing. A seeded sample of N is tried; METAFUZZ_FAULTS=all tries every one.
"""

import functools
import json
import os
import random
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass

import pytest
from conftest import STUCK_SECONDS, Program

SAMPLE = 12
PLANTED = ["--fake", "planted-stride"]
FUZZ = ["fuzz", *PLANTED, "--ops", "aten.add.Tensor", "--cases", "2", "--jobs", "1", "--seed", "1"]
FILES = {
    "first.case": "x: f32[2, 2][1, 2]\ny = aten.add.Tensor(x, x)\n",
    "second.case": "x: f32[2]\ny: f32[3] = aten.add.Tensor(x, x)\n",
}
COMMANDS = {
    "fuzz": [*FUZZ, "--seeds", "second.case", "--out", "stored"],
    "merge": ["merge", "other", "--out", "stored"],
    "report": ["report", "stored"],
    "baseline": ["baseline", "other", "-o", "known.txt"],
    "repro": ["repro", "stored", "known.txt", "--json"],
    "eval": ["eval", "--backend", "reference", "first.case", "--values"],
}
CAUSES = {
    "allocation": "out of memory|Cannot allocate memory",
    "write": r"cannot (write|make the folder) .*: No space left on device",
    "read": r"cannot read \S+: Input/output error",
}
# What differs between two runs of one command.
VARYING = re.compile(
    r'"(seconds|checked|started)": ?[\d.e-]+|"timeline":\[.*?\]\]|"samples":\[.*?\]\]'
    r'|"id":"\w{16}"|time="[\d.]+"|in [\d.]+ s'
)


@pytest.fixture(scope="module")
def before(binary, tmp_path_factory):
    """A folder with two campaigns, each with a finding of its own, and a baseline of the first."""
    folder = tmp_path_factory.mktemp("before")
    planted = Program(binary.parent / "tests/planted/metafuzz", folder)
    for (name, text), out in zip(FILES.items(), ["stored", "other"], strict=True):
        (folder / name).write_text(text)
        planted(*FUZZ, "--seeds", name, "--out", out, code=1)
    # Runs are summed in the order of their files, and a new one's name is random.
    (first_run,) = folder.glob("stored/runs/*")
    first_run.write_text(first_run.read_text().replace(first_run.stem, "0" * 16))
    first_run.rename(first_run.with_stem("0" * 16))
    planted("baseline", "stored", "-o", "known.txt")
    (folder / "stored/report.md").write_text("stale")
    return folder


def contents(folder):
    return {
        str(path.relative_to(folder)): VARYING.sub("", path.read_text())
        for path in folder.rglob("*")
        if path.is_file()
    }


@dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str
    files: dict[str, str]  # new runs, whose ids vary, are left out
    new_runs: list[str]
    calls: int


def run(binary, before, tmp_path, arguments, **fault):
    work, counter = tmp_path / "work", tmp_path / "count"
    shutil.rmtree(work, ignore_errors=True)
    shutil.copytree(before, work)
    counter.write_bytes(bytes(8))
    env = {f"FAULT_{name.upper()}": str(value) for name, value in fault.items()}
    env |= {"FAULT_COUNT": counter, "LD_PRELOAD": binary.parent / "tests/faults/libfaults.so"}
    result = Program(binary.parent / "tests/planted/metafuzz", work)(*arguments, code=None, env=env)
    files = contents(work)
    known = {path.name for path in before.glob("*/runs/*")}
    new = [path for path in work.glob("*/runs/*.json") if path.name not in known]
    for path in new:
        json.loads(path.read_text())
    return Outcome(
        result.code,
        VARYING.sub("", result.stdout),
        result.stderr,
        files,
        [files.pop(str(path.relative_to(work))) for path in new],
        int.from_bytes(counter.read_bytes(), sys.byteorder),
    )


def corpus_features(text):
    return {
        word for line in re.findall(r"^case \w+ (.*)", text, re.MULTILINE) for word in line.split()
    }


def check_nothing_is_lost(old, sound, faulty, stops_early):
    """Each file is as it was, or as it would have become."""
    assert old.keys() <= faulty.keys() <= sound.keys()
    for name, text in faulty.items():
        if text in (old.get(name), sound[name]):
            continue
        # A campaign that fails still saves and reports as far as it came.
        assert stops_early, name
        if name.endswith("corpus.case"):
            assert corpus_features(old[name]) <= corpus_features(text)
        else:
            assert "/report." in name
            assert text[-2:] == sound[name][-2:]


def check(faulty, sound, old, kind, command):
    assert "damaged" not in faulty.stderr
    if faulty.code in (0, 1):
        assert (faulty.code, faulty.stdout) == (sound.code, sound.stdout)
        assert faulty.files == sound.files
        assert faulty.new_runs == sound.new_runs
    else:
        assert faulty.code in (2, 3)
        assert re.search(CAUSES[kind], faulty.stderr)
        assert sound.stdout.startswith(faulty.stdout)
        check_nothing_is_lost(old, sound.files, faulty.files, command == "fuzz")


@pytest.mark.parametrize(
    ("command", "kind"),
    [(c, k) for c in COMMANDS for k in CAUSES if k != "write" or c not in ("repro", "eval")],
)
def test_a_fault_is_survived_or_named_and_loses_nothing(binary, before, tmp_path, command, kind):
    attempt = functools.partial(run, binary, before, tmp_path, COMMANDS[command], kind=kind)
    sound = attempt(at=0)
    assert sound.code in (0, 1), sound.stderr
    places = range(1, sound.calls + 1)
    if os.environ.get("METAFUZZ_FAULTS") != "all":
        places = random.Random(1).sample(places, min(SAMPLE, len(places)))
    old, codes = contents(before), []
    for at in places:
        for fault in ({}, {"lasts": True}):
            faulty = attempt(at=at, **fault)
            try:
                check(faulty, sound, old, kind, command)
            except AssertionError as error:
                raise AssertionError(f"call {at}, {fault}:\n{faulty.stderr}") from error
            codes.append(faulty.code)
            if faulty.calls <= at:  # no later call is left to fail
                break
    errors = sum(code > 1 for code in codes)
    print(f"{command}, {kind}: {sound.calls} calls, {len(codes)} runs, {errors} errors")
    assert errors > 0


@pytest.mark.parametrize("command", [name for name in COMMANDS if name != "baseline"])
def test_a_full_standard_output_is_an_error(binary, before, tmp_path, command):
    work = shutil.copytree(before, tmp_path / "work")
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [binary.parent / "tests/planted/metafuzz", *COMMANDS[command]],
            cwd=work,
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
            timeout=STUCK_SECONDS,
            check=False,
        )
    assert done.returncode == 3
    assert "cannot write to standard output" in done.stderr
