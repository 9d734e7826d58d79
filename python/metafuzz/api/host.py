"""The process that has the caller's ops: it surveys the examples, and then serves campaigns."""

import concurrent.futures
import contextlib
import dataclasses
import functools
import gc
import os
import pickle
import signal
import socket
import subprocess
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import torch
from torch.utils._pytree import tree_leaves

import metafuzz.diagnosis.service  # noqa: F401 (or each check would import it again, in its fork)
from metafuzz.api.subject import FunctionOp
from metafuzz.api.survey import Seed, Survey, seeds_of, survey
from metafuzz.recorder.call import Call, Ref
from metafuzz.server.main import serve
from metafuzz.worker import caller, isolation, operators

# Otherwise `torch.cuda.is_available()` starts the driver, and no child could use it.
ENVIRONMENT = {"PYTORCH_NVML_BASED_CUDA_CHECK": "1"}
PROBE_SECONDS = 120
LOG_TAIL = 1500
SPAWNED_MAIN = """
import pickle, sys
with open(sys.argv[1], "rb") as file:
    sys.path[:] = pickle.load(file)
    from metafuzz.api import host, shipping
    plan = shipping.load(file)
host.run(plan, int(sys.argv[2]), is_fork=False)
"""


@dataclasses.dataclass
class Plan:
    """All that the host needs of one `check`."""

    op: str | None  # None for a function
    functions: list[FunctionOp]
    examples: list[Call]
    assume: Callable[..., Any] | None
    reference: Callable[..., Any] | None
    device: str
    folder: Path

    def contents(self) -> Path:
        """The folder from which real inputs take the contents of large tensors."""
        return self.folder / "contents"


class Host(NamedTuple):
    """A running host."""

    control: int  # the socket of its fork server
    surveys: list[Survey]
    seeds: list[Seed]


def note_categories(call: Call) -> None:
    """Tells the worker the dtype category of each tensor in an example."""
    op: Any = operators.require_op(call.op)
    count = len(call.arguments) - len(call.keywords)
    positional = [each.name for each in op._schema.arguments[:count]]
    for name, value in zip([*positional, *call.keywords], call.arguments, strict=True):
        for ref in (leaf for leaf in tree_leaves(value) if isinstance(leaf, Ref)):
            known = caller.CALLER.categories.setdefault((op, name), set())
            known.add(caller.category_of(call.inputs[ref.index].dtype))


def install(plan: Plan) -> None:
    """Defines the ops for functions, and tells the worker what the caller has given."""
    for function in plan.functions:
        function.define()
    operators.find.cache_clear()
    caller.CALLER.contents = plan.contents()
    if plan.op and not operators.find(plan.op):
        sys.exit(f"A new Python has no {plan.op}. Define it in a module that can be imported.")
    for call in plan.examples:
        note_categories(call)
    op = operators.find(plan.op) if plan.op else None
    if op and plan.assume:
        caller.CALLER.assumptions[op] = caller.with_defaults(plan.assume, op)
    if op and plan.reference:
        caller.CALLER.references[op] = caller.with_defaults(plan.reference, op)
    for function in plan.functions:
        op = operators.find(function.full_name())
        if plan.assume:
            caller.CALLER.assumptions[op] = function.adapt(plan.assume)
        if plan.reference:
            caller.CALLER.references[op] = function.kernel(plan.reference)


def run(plan: Plan, control: int, is_fork: bool) -> None:
    """Saves what the examples show, says so on the socket, and serves until that closes."""
    install(plan)
    torch.set_num_threads(1)
    surveys = [survey(call, plan.device) for call in plan.examples]
    (plan.folder / "surveys").write_bytes(pickle.dumps((surveys, seeds_of(surveys, plan.device))))
    os.write(control, b".")
    serve(control, is_fork)


def become_host(plan: Plan, ours: socket.socket, theirs: socket.socket, log: int) -> NoReturn:
    """Runs in the fork, and never returns to the caller's code."""
    try:
        gc.freeze()  # or the collector would write to, and so copy, the caller's objects
        ours.close()
        os.setsid()
        os.environ.update(ENVIRONMENT)
        isolation.silence_output()
        os.dup2(log, 2)
        run(plan, theirs.detach(), is_fork=True)
    except BaseException:
        os.write(2, traceback.format_exc().encode(errors="replace"))
    finally:
        os._exit(1)


def fork_works(device: str) -> bool:
    """False once this process has used an accelerator, or started autograd's threads for one."""

    def probe() -> bool:
        torch.ones(1, device=device, requires_grad=True).sum().backward()
        return True

    return bool(isolation.in_child(probe, PROBE_SECONDS))


def fork(plan: Plan, ours: socket.socket, theirs: socket.socket, log: int) -> int | None:
    """The id of a host that is a copy of this process, unless that could not run the kernels."""
    if not fork_works(plan.device):
        return None
    return os.fork() or become_host(plan, ours, theirs, log)


def spawn(plan: Plan, theirs: socket.socket, log: int, module: str) -> "subprocess.Popen[bytes]":
    """A host in a new Python, which imports the modules that define the ops."""
    from metafuzz.api import shipping  # imported late, since only it needs cloudpickle

    with open(plan.folder / "plan", "wb") as file:
        pickle.dump(sys.path, file)
        shipping.dump(plan, file, module)
    return subprocess.Popen(
        [sys.executable, "-c", SPAWNED_MAIN, file.name, str(theirs.fileno())],
        env={**os.environ, **ENVIRONMENT},
        stdin=subprocess.DEVNULL,
        stdout=log,
        stderr=log,
        pass_fds=[theirs.fileno()],
        start_new_session=True,
    )


@contextlib.contextmanager
def hosted(plan: Plan, module: str) -> Iterator[Host]:
    """Starts a host, and ends it with all its children. `module` is the one that called `check`."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with ours, theirs, open(plan.folder / "log", "w+b") as log:
        # A new thread has none of the caller's modes, such as `no_grad` and autocast.
        with concurrent.futures.ThreadPoolExecutor(1) as thread:
            pid = thread.submit(fork, plan, ours, theirs, log.fileno()).result()
        wait: Callable[[], Any]
        if pid is None:
            process = spawn(plan, theirs, log.fileno(), module)
            pid, wait = process.pid, process.wait
        else:
            wait = functools.partial(os.waitpid, pid, 0)
        theirs.close()
        try:
            if not ours.recv(1):
                log.seek(0)
                tail = log.read()[-LOG_TAIL:].decode(errors="replace")
                raise RuntimeError(f"The process that runs the kernels did not start:\n{tail}")
            yield Host(ours.fileno(), *pickle.loads((plan.folder / "surveys").read_bytes()))
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
            wait()
