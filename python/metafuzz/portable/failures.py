"""Runs a side that may raise, crash or hang, and prints what it did."""

import contextlib
import functools
import multiprocessing
import random
import signal
import traceback
from collections.abc import Callable, Iterator
from typing import Any

import torch

SURVIVED = 42  # an exit code that no kernel is likely to end its process with


def chain(error: BaseException | None) -> Iterator[BaseException]:
    """The exception, and those that led to it."""
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def text_of(error: BaseException) -> str:
    """What the exception says. A bare `assert` says nothing, so that gives its line of source."""
    if text := str(error).strip():
        return text
    frames = traceback.extract_tb(error.__traceback__, limit=-1)
    return "".join(frame.line or "" for frame in frames)


def raised(label: str, side: Callable[[], Any]) -> Exception | None:
    """The side's exception, if it raises one."""
    try:
        side()
    except Exception as error:
        texts = (f"{type(each).__name__}: {text_of(each)}" for each in chain(error))
        print(label, "raises", "\nfrom ".join(texts), flush=True)
        return error
    print(label, "returns", flush=True)
    return None


def death(label: str, side: Callable[[], Any], seconds: float) -> str | None:
    """Runs the side in a child process, and says if that "crashes" or "hangs"."""

    def run() -> None:
        torch.set_num_threads(1)
        signal.setitimer(signal.ITIMER_REAL, seconds)
        raised(label, side)
        raise SystemExit(SURVIVED)

    child = multiprocessing.get_context("fork").Process(target=run)
    child.start()
    child.join()
    if child.exitcode == SURVIVED:
        return None
    outcome = "hangs" if child.exitcode == -signal.SIGALRM else "crashes"
    print(label, outcome, "with exit code", child.exitcode, flush=True)
    return outcome


def on_varied_heap(side: Callable[[], Any], seed: int) -> None:
    """Going out of bounds crashes only if something harmful lies there, so this varies that."""
    draw = random.Random(seed)
    blocks = []
    for _ in range(50):
        for _ in range(40):
            size = draw.randrange(1, 2 ** draw.randrange(1, 12))
            blocks.append(torch.full((size,), draw.choice([-1, 0, 2**40, -(2**40), 2**62 - 1])))
        blocks = draw.sample(blocks, len(blocks) // 2)
        with contextlib.suppress(Exception):
            side()


def crashes(label: str, side: Callable[[], Any], seconds: float) -> bool:
    """Whether the side crashes, at once or on one of ten other heaps."""
    again = (functools.partial(on_varied_heap, side, seed) for seed in range(10))
    return death(label, side, seconds) == "crashes" or any(
        death(f"{label}, again", run, seconds) == "crashes" for run in again
    )
