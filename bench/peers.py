"""Times one of PyTorch's own checkers on saved calls, and prints calls a second.

usage: peers.py crossref|opcheck|bare|cached|compile CALLS.case SAMPLE_SIZE
"""

import contextlib
import gc
import logging
import os
import random
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from calls import Call, read_calls, split_cases
from torch._subclasses.fake_tensor import FakeTensor, FakeTensorMode
from torch._subclasses.fake_utils import CrossRefFakeMode
from torch.fx.experimental.symbolic_shapes import ShapeEnv

Timed = Callable[[], object]
CHUNK = 500  # calls that share a process, since eager dies on a few
CPU = torch.device("cpu")
# CrossRefFakeMode runs such ops without comparing anything.
UNCOMPARED = {
    torch.Tag.dynamic_output_shape,
    torch.Tag.inplace_view,
    torch.Tag.data_dependent_output,
}


def eager_accepts(call: Call) -> bool:
    try:
        args, kwargs = call.bind(*call.real_inputs())
        call.op(*args, **kwargs)
    except Exception:
        return False
    return True


def crossref(call: Call) -> Timed | None:
    if UNCOMPARED.intersection(call.op.tags) or not eager_accepts(call):
        return None
    args, kwargs = call.bind(*call.real_inputs())

    def check() -> None:
        with CrossRefFakeMode(only_check_ops_with_meta=False):
            call.op(*args, **kwargs)

    return check


def opcheck(call: Call) -> Timed | None:
    """With its default tests: `test_faketensor` alone compares nothing for an `aten` op."""
    if not eager_accepts(call):
        return None
    args, kwargs = call.bind(*call.real_inputs())
    return lambda: torch.library.opcheck(call.op, args, kwargs)


MODE = FakeTensorMode(allow_fallback_kernels=False, shape_env=ShapeEnv())


def fake_arguments(call: Call, sizes: dict[str, int]) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """Makes the inputs in the cheapest way known, in storages of these sizes."""
    storages = {name: torch.UntypedStorage(n, device="meta") for name, n in sizes.items()}
    return call.bind(*(FakeTensor(MODE, t, CPU) for t in call.lay_out(storages)))


def bare(call: Call) -> Timed | None:
    """Makes the inputs, calls the op once, and looks at nothing."""
    sizes = call.storage_sizes()

    def run() -> None:
        args, kwargs = fake_arguments(call, sizes)
        with MODE:
            call.op(*args, **kwargs)

    return run


def cached(call: Call) -> Timed | None:
    """Makes the inputs beforehand, and calls the op once on others like them to fill the cache."""

    def prepare() -> Timed:
        args, kwargs = fake_arguments(call, call.storage_sizes())
        return lambda: call.op(*args, **kwargs)

    try:
        first, second = prepare(), prepare()
        with MODE:
            first()
    except Exception:
        return None
    return second


def compiled(call: Call) -> Timed | None:
    """Compiles the call alone, as a test of one op would."""
    args, kwargs = call.bind(*call.real_inputs())

    def run() -> None:
        torch._dynamo.reset()
        torch.compile(lambda: call.op(*args, **kwargs), fullgraph=True, dynamic=False)()

    return run


def cpu_seconds() -> float:
    """Those of this process, and of the programs that it has run, such as the C++ compiler."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def time_calls(peer: Callable[[Call], Timed | None], calls: list[Call]) -> tuple[int, float]:
    """The number of calls that the peer takes, and their CPU time."""
    return time_prepared(list(filter(None, map(peer, calls))))


def time_prepared(prepared: list[Timed]) -> tuple[int, float]:
    """A call that raises has shown a mismatch, and counts."""
    gc.freeze()  # or the peer would pay for scanning our prepared calls
    start = cpu_seconds()
    for timed in prepared:
        with contextlib.suppress(Exception):
            timed()
    return len(prepared), cpu_seconds() - start


def time_in_child(peer: Callable[[Call], Timed | None], calls: list[Call]) -> tuple[int, float]:
    """Counts nothing if the child dies."""
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.write(writing, b"%d %f" % time_calls(peer, calls))
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        count, seconds = (pipe.read() or "0 0").split()
    os.waitpid(child, 0)
    return int(count), float(seconds)


def main(name: str, path: str, sample_size: str) -> None:
    warnings.simplefilter("ignore")
    logging.disable()
    torch.set_num_threads(1)
    cases = split_cases(Path(path))
    calls = list(read_calls(random.Random(0).sample(cases, min(len(cases), int(sample_size)))))
    if name == "cached":
        prepared = list(filter(None, map(cached, calls)))
        with MODE:  # entered once, as a tracer does
            count, seconds = time_prepared(prepared)
        print(count / seconds)
        return
    peer = {"crossref": crossref, "opcheck": opcheck, "bare": bare, "compile": compiled}[name]
    # The first calls import modules, which is no part of the rate.
    if name == "bare":
        time_calls(peer, calls[:CHUNK])
        FakeTensorMode.cache_clear()
        timings = [time_calls(peer, calls)]
    elif name == "compile":
        with tempfile.TemporaryDirectory() as cache:
            os.environ.update(TORCHINDUCTOR_CACHE_DIR=cache, TORCHINDUCTOR_COMPILE_THREADS="1")
            torch.compile(torch.sin)(torch.ones(32))
            timings = [time_in_child(peer, calls[i : i + 10]) for i in range(0, len(calls), 10)]
    else:
        x = torch.ones(2)
        torch.library.opcheck(torch.ops.aten.sin.default, (x,))
        timings = [time_in_child(peer, calls[i : i + CHUNK]) for i in range(0, len(calls), CHUNK)]
    print(sum(count for count, _ in timings) / sum(seconds for _, seconds in timings))


if __name__ == "__main__":
    main(*sys.argv[1:])
