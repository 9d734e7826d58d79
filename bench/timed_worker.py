"""Times parts of the PyTorch worker, when it is given to a campaign with --import.

It wraps functions of metafuzz alone. Each process appends its CPU seconds, by part, to the file
$METAFUZZ_BENCH_TIMES.
"""

import collections
import json
import os
import time
from collections.abc import Callable
from typing import Any

from metafuzz.diagnosis import service
from metafuzz.worker import program, session

__name__ = "metafuzz.bench"  # or a search for a cause would take this for a user's kernel
LOG = os.open(os.environ["METAFUZZ_BENCH_TIMES"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
seconds: dict[str, float] = collections.defaultdict(float)
inner: list[float] = []  # for each running part, the time of the parts inside it


def time_part(owner: Any, name: str, part: str, is_outermost: bool = False) -> None:
    """Counts the function's time, less that of the parts that it calls."""
    function: Callable[..., Any] = getattr(owner, name)

    def timed(*args: Any) -> Any:
        if not inner and not is_outermost:
            return function(*args)
        inner.append(0)
        start = time.thread_time()
        try:
            return function(*args)
        finally:
            spent = time.thread_time() - start
            seconds[part] += spent - inner.pop()
            if inner:
                inner[-1] += spent
            else:
                os.write(LOG, f"{json.dumps(seconds)}\n".encode())
                seconds.clear()

    setattr(owner, name, timed)


def time_inquiries() -> None:
    """An inquiry's calls run under a tracer, so none of them counts as a call under test."""
    answer = service.answer

    def timed(*args: Any) -> Any:
        start = time.thread_time()
        try:
            return answer(*args)
        finally:
            spent = {"finding causes and realism": time.thread_time() - start}
            os.write(LOG, f"{json.dumps(spent)}\n".encode())

    vars(service)["answer"] = timed


time_part(session.Session, "serve_batch", "observing and replying", is_outermost=True)
time_part(program.Run, "build_inputs", "building inputs")
time_part(program.Run, "call", "calls under test")
time_inquiries()
