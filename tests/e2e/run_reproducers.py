"""Runs the scripts named on the command line, and prints each one's exit code and output as JSON.

Each is forked from this process, which saves importing PyTorch again.
"""

import json
import os
import runpy
import sys
import tempfile

import torch._dynamo  # noqa: F401


def run(script):
    with tempfile.TemporaryFile("w+") as output:
        pid = os.fork()
        if pid == 0:
            os.dup2(output.fileno(), 1)
            try:
                runpy.run_path(script, run_name="__main__")
            except SystemExit as stop:
                sys.stdout.flush()
                os._exit(stop.code)
            finally:
                os._exit(99)
        code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        output.seek(0)
        return code, output.read()


if __name__ == "__main__":
    print(json.dumps([run(script) for script in sys.argv[1:]]))
