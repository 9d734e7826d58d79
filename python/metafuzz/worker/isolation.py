"""Runs code that may crash or hang in a copy of this process."""

import faulthandler
import os
import pickle
import resource
import signal
from collections.abc import Callable
from typing import TypeVar

import torch

T = TypeVar("T")


def silence_output() -> None:
    """Discards a forked child's output, and turns off its crash traceback and core file."""
    silence = os.open(os.devnull, os.O_WRONLY)
    os.dup2(silence, 1)
    os.dup2(silence, 2)
    faulthandler.disable()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def in_child(compute: Callable[[], T], seconds: int) -> T | None:
    """The result, or None if the child raises, dies or runs out of time."""
    reading, writing = os.pipe()
    pid = os.fork()
    if pid == 0:
        try:
            silence_output()
            torch.set_num_threads(1)  # the parent's threads do not exist here
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(seconds)
            with open(writing, "wb") as pipe:
                pickle.dump(compute(), pipe)
            os._exit(0)
        finally:
            os._exit(1)
    os.close(writing)
    with open(reading, "rb") as pipe:
        result = pipe.read()
    return pickle.loads(result) if os.waitpid(pid, 0)[1] == 0 else None
