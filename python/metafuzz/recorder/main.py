"""Runs a user's program, and writes down the op calls that it makes. See cli/record.c."""

import json
import os
import runpy
import sys
import traceback
from pathlib import Path

from metafuzz.server.main import require_torch


def run_program(words: list[str]) -> int:
    """Runs `python WORDS` in this process, and returns its exit status."""
    try:
        if words[0] == "-m":
            sys.argv = words[1:]
            sys.path.insert(0, str(Path.cwd()))
            runpy.run_module(words[1], run_name="__main__", alter_sys=True)
        else:
            sys.argv = words
            sys.path.insert(0, str(Path(words[0]).resolve().parent))
            runpy.run_path(words[0], run_name="__main__")
    except SystemExit as stop:
        if isinstance(stop.code, int) or stop.code is None:
            return stop.code or 0
        print(stop.code, file=sys.stderr)
        return 1
    except BaseException:
        traceback.print_exc()
        return 1
    return 0


def main(output: int, words: list[str]) -> None:
    """Writes a line of JSON, [schema, case], to `output` for each distinct call."""
    require_torch()
    from metafuzz.recorder.mode import Recorder

    process = os.getpid()
    with Recorder() as recorder:
        status = run_program(words)
    if os.getpid() == process:
        with open(output, "w", encoding="utf-8") as lines:
            lines.writelines(f"{json.dumps(entry)}\n" for entry in recorder.cases())
    sys.exit(status)
