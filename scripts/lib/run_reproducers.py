"""Runs reproducers, and prints each one's exit code and output as JSON.

usage: run_reproducers.py JOBS SCRIPT...

Each script runs in a fork of this process, which saves importing PyTorch again.
"""

import json
import multiprocessing
import os
import runpy
import sys
import tempfile
import traceback
from concurrent.futures import ProcessPoolExecutor

import torch._dynamo  # noqa: F401

NO_VERDICT = 99  # the exit code of a script that ends without calling `sys.exit` with a number


def exit_code_of(script: str) -> int:
    try:
        runpy.run_path(script, run_name="__main__")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else NO_VERDICT
    except Exception:
        traceback.print_exc(file=sys.stdout)
    finally:
        sys.stdout.flush()
    return NO_VERDICT


def run(script: str) -> tuple[int, str]:
    """Runs the script in an empty folder, since the ops that it imports may write files."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryDirectory() as folder:
        pid = os.fork()
        if pid == 0:
            try:
                os.chdir(folder)
                os.dup2(output.fileno(), 1)
                os._exit(exit_code_of(script))
            finally:
                os._exit(NO_VERDICT)
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        output.seek(0)
        return code, output.read()


if __name__ == "__main__":
    with ProcessPoolExecutor(int(sys.argv[1]), multiprocessing.get_context("fork")) as pool:
        print(json.dumps(list(pool.map(run, map(os.path.abspath, sys.argv[2:])))))
