"""Fuzzes one build until its first error, or until its CPU time is spent."""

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
POLL_SECONDS = 0.05
BACKSTOP = "1h"  # ends a campaign that outlives this script
# At the default, telling a hang and shrinking it would take more than all of the time.
TIMEOUT = ("--timeout", "200ms")
ENVIRONMENT = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}


class Run(NamedTuple):
    flags: tuple[str, ...]
    share: float  # of the time


class Outcome(NamedTuple):
    error: str | None
    seconds: float
    is_innocent: bool = False  # the error shows without the fault too


def runs_for(path: str) -> list[Run]:
    """What a user would run after changing this file. A family has a folder of its name."""
    families = sorted({file.parent.name for file in ROOT.glob("kernels/*/*.c")} - {"shared"})
    if Path(path).parent.name in families:
        own = ("--ops", f"{Path(path).parent.name}:*")
        return [Run(own, 0.75), Run((*own, "--symbolic"), 0.15), Run((), 0.1)]
    each = [Run(("--ops", f"{family}:*"), 0.7 / len(families)) for family in families]
    return [Run((), 0.15), *each, Run(("--symbolic",), 0.15)]


def cpu_seconds(pid: int) -> float:
    """Of a process and its descendants, living or not."""
    try:
        ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    own = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    return own + sum(cpu_seconds(int(child)) for child in children)


def shows_on(original: Path, finding: Path) -> bool:
    command = [str(original), "repro", *TIMEOUT, str(finding)]
    return subprocess.run(command, env=ENVIRONMENT, capture_output=True).returncode == 1


def run_once(command: list[str], original: Path, folder: Path, limit: float) -> Outcome:
    log, out = folder / "log", folder / "out"
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command, *TIMEOUT, "--jobs", "1", "--time", BACKSTOP, "--out", out],
            stdout=output,
            stderr=output,
            env=ENVIRONMENT,
            start_new_session=True,
        )
    try:
        while True:
            time.sleep(POLL_SECONDS)
            announced = ANNOUNCEMENT.search(log.read_text(errors="replace"))
            seconds = cpu_seconds(process.pid)
            if seconds > limit:
                return Outcome(None, seconds)
            if announced:
                break
            if (code := process.poll()) is not None:
                return Outcome(f"exit code {code}" if code else None, seconds)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    return Outcome(announced[2], seconds, shows_on(original, out / "findings" / announced[1]))


def fuzz(program: Path, original: Path, runs: list[Run], seed: int, limit: float) -> Outcome:
    spent = allowed = 0.0
    for flags, share in runs:
        allowed += share * limit
        with tempfile.TemporaryDirectory(dir=program.parent) as folder:
            command = [str(program), "fuzz", *flags, "--seed", str(seed)]
            outcome = run_once(command, original, Path(folder), allowed - spent)
        spent += outcome.seconds
        if outcome.error:
            return Outcome(" ".join([outcome.error, *flags]), spent, outcome.is_innocent)
    return Outcome(None, spent)
