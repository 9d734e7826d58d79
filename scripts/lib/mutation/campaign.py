"""Fuzzes one build until its first error, or until its time is up."""

from __future__ import annotations

import os
import re
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lib.answers import ROOT

ANNOUNCEMENT = re.compile(r"^found (\w+): (.*)\n", re.MULTILINE)
TABLE_ROW = re.compile(r'^    \{"(\w+)", "', re.MULTILINE)
CATALOGUE = ROOT / "core/tensor/aten_ops.tsv"
FAMILIES = sorted({file.parent.name for file in ROOT.glob("kernels/*/*.c")} - {"shared"})
POLL_SECONDS = 0.02
OVERTIME_SECONDS = 20  # a campaign that runs so much longer than its --time is stuck
# With the default timeout, detecting and shrinking one hang would outlast the campaign.
TIMEOUT = ("--timeout", "200ms")
RECORD_SHARE = 0.2  # of a mutant's time, for each family
REPLAY_SHARE = 0.001  # replaying comes before --time starts
ENVIRONMENT = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}


class Run(NamedTuple):
    flags: tuple[str, ...]
    share: float  # of the time
    since: Path | None = None  # an earlier campaign


class Outcome(NamedTuple):
    error: str | None
    seconds: float
    shows_on_original: bool = False  # the error shows without the fault too
    is_replayed: bool = False  # it took the cases of an earlier campaign


def families_in(path: str) -> list[str]:
    """The family that a file's folder is named for, and those of the ops in its table."""
    rows = (line.split("\t") for line in CATALOGUE.read_text().splitlines() if "\t" in line)
    named = set(TABLE_ROW.findall((ROOT / path).read_text()))
    own = {
        family
        for op, family, *_ in rows
        if family and op.removeprefix("aten.").split(".")[0] in named
    }
    return sorted(own | {Path(path).parent.name})


def families_using(path: str) -> list[str]:
    """The families whose ops a change to this file can affect."""
    return families_in(path) if Path(path).parent.name in FAMILIES else FAMILIES


def runs_for(path: str) -> list[Run]:
    """What a user would run after changing this file."""
    if Path(path).parent.name in FAMILIES:
        own = ("--ops", ",".join(f"{family}:*" for family in families_in(path)))
        return [Run(own, 0.75), Run((*own, "--symbolic"), 0.15), Run((), 0.1)]
    each = [Run(("--ops", f"{family}:*"), 0.7 / len(FAMILIES)) for family in FAMILIES]
    return [Run((), 0.15), *each, Run(("--symbolic",), 0.15)]


def record_folder(original: Path, family: str) -> Path:
    return original.with_name(f"record-{family}")


def record(original: Path, family: str, seed: int, limit: float) -> Outcome:
    """Runs the unchanged build on a family, and keeps the campaign beside it."""
    folder = record_folder(original, family)
    folder.mkdir()
    command = [str(original), "fuzz", "--ops", f"{family}:*", "--seed", str(seed)]
    return run_once(command, original, folder, RECORD_SHARE * limit)


def replays_for(original: Path, path: str) -> list[Run]:
    """What a nightly job adds: the cases that passed before. One that now needs data fails."""
    return [
        Run(("--ops", f"{family}:*"), REPLAY_SHARE, record_folder(original, family) / "out")
        for family in families_using(path)
    ]


def shows_on(original: Path, finding: Path) -> bool:
    command = [str(original), "repro", *TIMEOUT, str(finding)]
    return subprocess.run(command, env=ENVIRONMENT, capture_output=True).returncode == 1


def run_once(command: list[str], original: Path, folder: Path, limit: float) -> Outcome:
    log, out, start = folder / "log", folder / "out", time.monotonic()
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command, *TIMEOUT, "--jobs", "1", "--time", f"{limit:.3f}", "--out", out],
            stdout=output,
            stderr=output,
            env=ENVIRONMENT,
            start_new_session=True,
        )
    try:
        while True:
            time.sleep(POLL_SECONDS)
            code, seconds = process.poll(), time.monotonic() - start
            if announced := ANNOUNCEMENT.search(log.read_text(errors="replace")):
                break
            if code is not None:
                return Outcome(f"exit code {code}" if code else None, seconds)
            if seconds > limit + OVERTIME_SECONDS:
                return Outcome("the campaign never ends", seconds)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    return Outcome(announced[2], seconds, shows_on(original, out / "findings" / announced[1]))


def fuzz(program: Path, original: Path, runs: list[Run], seed: int, limit: float) -> Outcome:
    spent = 0.0
    for flags, share, since in runs:
        with tempfile.TemporaryDirectory(dir=program.parent) as folder:
            command = [str(program), "fuzz", *flags, "--seed", str(seed)]
            command += ["--since", str(since)] if since else []
            outcome = run_once(command, original, Path(folder), share * limit)
        spent += outcome.seconds
        if outcome.error:
            error = " ".join([outcome.error, *flags]) + (" --since" if since else "")
            return Outcome(error, spent, outcome.shows_on_original, since is not None)
    return Outcome(None, spent)
