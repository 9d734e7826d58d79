"""What a child of the fork server does: it describes the ops, or answers batches of cases.

docs/contributing/worker-protocol.md describes the messages.
"""

import functools
import gc
import itertools
import json
import pkgutil
import re
import socket
from typing import Any

import torch
import torch._subclasses.schema_check_mode  # or each child would import it on first use
from torch._dispatch.python import enable_python_dispatcher

from metafuzz.portable.trial import fill_new_memory
from metafuzz.worker import (
    autograd,
    devices,
    fingerprints,
    health,
    memory,
    operators,
    progress,
    refusals,
    statements,
)
from metafuzz.worker.fake import FakeSide
from metafuzz.worker.line_watch import LineWatch
from metafuzz.worker.program import Answer, Case, Options, Side
from metafuzz.worker.sides import EagerSide, MetaSide
from metafuzz.worker.symbolic import SymbolicSide
from metafuzz.worker.time_limit import TimeLimit
from metafuzz.worker.user_backend import UserSide

PROTOCOL = 2  # MF_REMOTE_PROTOCOL of the client
SIDES: dict[str, type[Side]] = {
    "torch-eager": EagerSide,
    "torch-fake": FakeSide,
    "torch-meta": MetaSide,
    "file": UserSide,
}
# These take seconds to load, so a worker does so only when it is asked for one.
SLOW_SIDES = {
    "torch-decomp": "metafuzz.worker.decomposed:DecomposedSide",
    "screen": "metafuzz.worker.decomposed:ScreenSide",
    "torch-aot": "metafuzz.worker.compiled:AotSide",
    "torch-inductor": "metafuzz.worker.compiled:InductorSide",
}
WARM_UP = "warm-up "
FAILURES: dict[str, str] = {}  # why a side could not warm up
MAX_GROWTH = 128 << 20  # bytes; a child that has grown by more exits after its reply
MAX_GROWTH_IN_BATCH = 1 << 30
GC_THRESHOLD = 10_000  # allocations between collections
NUMBERS = re.compile(r"[-\d, ]+")

encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def send(channel: socket.socket, message: Any) -> None:
    """Sends one line of JSON."""
    channel.sendall(f"{encode(message)}\n".encode())


class Session:
    """Answers one client's batches, until a case damages this process."""

    def __init__(self, side: Side, channel: socket.socket, page: memoryview) -> None:
        self.side = side
        self.channel = channel
        self.page = page
        self.data = memory.DataLimit()
        self.first_size = self.size = self.data.size()
        self.first_state = health.global_state()
        self.is_new = True
        self.limit = side.limit = TimeLimit(page)
        self.lines = LineWatch()
        self.checked_refusals: set[str] = set()  # their messages, without the numbers

    def watch(self, options: Options, indices: list[int]) -> None:
        """Starts work on some cases. Using up the CPU time ends the process with SIGPROF."""
        # If the process dies on several cases, naming the middle one makes the client bisect.
        self.page[progress.CALL] = 0 if len(indices) == 1 else progress.UNSET
        self.page[progress.CASE] = sorted(indices)[len(indices) // 2]
        self.limit.start(options.seconds)
        # The limit moves with the process's size, so that a leak takes nothing from the next case.
        if options.memory:
            self.data.set(self.size + options.memory)

    def answer(self, side: Side, index: int, case: Case, options: Options) -> Answer:
        """Answers one case."""
        self.watch(options, [index])
        # Only a custom op's kernel may compile itself, and only eager runs that directly.
        may_compile = type(side) is EagerSide and any(
            operators.is_custom(operators.find(name)) for name, _, _ in case["calls"]
        )
        if may_compile:
            self.limit.exempt_compilers(True)
        self.lines.begin_case(options.lines if side.allows_watching else "")
        try:
            answer = side.answer(case, options, self.page)
        except Exception as error:
            answer = {"refusal": refusals.outside_call(error)}
        if may_compile:
            self.limit.exempt_compilers(False)
        lines = self.lines.end_case()
        return answer | {"lines": lines} if lines else answer

    def is_healthy(self, answer: Answer, options: Options, is_last: bool) -> bool:
        """Whether the case left this process as it was, and able to make calls."""
        self.page[progress.CALL] = progress.UNSET  # a death in here is not the fault of a call
        self.size = self.data.size()
        if (
            self.size > self.first_size + MAX_GROWTH_IN_BATCH
            or health.global_state() != self.first_state
            or health.has_lost_device(answer, options.device if self.side.is_real else "cpu")
        ):
            return False
        refusal = health.last_refusal(answer)
        if not refusal:
            return True
        # Ordinary refusals are too common to check after each. Lasting damage would also refuse
        # the last case of the batch, with a message that this process has not given while healthy.
        if refusal[0] not in ("too-large", "own-failure"):
            wording = NUMBERS.sub(" ", refusal[1])
            if not is_last or wording in self.checked_refusals:
                return True
            self.checked_refusals.add(wording)
        return health.answers_trivial_case(self.side, options)

    def serve_batch(self, cases: list[Case], options: Options) -> bool:
        """Returns whether to go on. With no reply, the client runs the cases in new children."""
        is_symbolic = options.symbolic and isinstance(self.side, FakeSide)
        side = SymbolicSide() if is_symbolic else self.side
        is_alone, self.is_new = self.is_new and len(cases) == 1, False
        answers: list[Answer] = []
        devices.start(options.device)
        fill_new_memory(options.salt)
        side.look_ahead(cases, options, functools.partial(self.watch, options))
        for index, case in enumerate(cases):
            for _ in range(options.repeats):
                self.answer(side, index, case, options)
                self.limit.renew()
            answers.append(self.answer(side, index, case, options))
            if not is_alone and not self.is_healthy(answers[-1], options, index == len(cases) - 1):
                self.page[progress.CASE] = first_suspect_case(answers)
                return False
        self.limit.start(0)
        send(self.channel, answers)
        if self.size > self.first_size + MAX_GROWTH:
            return False
        if not is_alone:
            return True
        # No earlier case can have affected that answer, so it was sent before this check.
        self.limit.start(options.seconds)
        is_healthy = self.is_healthy(answers[0], options, is_last=True)
        self.limit.start(0)
        return is_healthy


def first_suspect_case(answers: list[Answer]) -> int:
    """The first case that the damage may have reached: it refuses every case from there on."""
    refused = itertools.takewhile(health.last_refusal, reversed(answers))
    return len(answers) - max(1, len(list(refused)))


def op_list(device: str, client_protocol: str = "1") -> dict[str, Any]:
    """The first message. A client of version 1 checks no version, but does show an error."""
    if client_protocol == str(PROTOCOL):
        return {"protocol": PROTOCOL, **operators.catalogue(device)}
    return {
        "protocol": PROTOCOL,
        "error": f"The PyTorch worker speaks version {PROTOCOL} of the worker protocol, and this "
        f"program speaks version {client_protocol}. Install both from the same release of "
        "metafuzz.",
    }


def serve(role: str, channel: socket.socket, page: memoryview) -> None:
    """Sends one reply, or answers batches until the client leaves or this process is damaged."""
    if role.startswith("catalogue "):
        send(channel, op_list(*role.split()[1:]))
    elif role.startswith(WARM_UP):
        send(channel, {"error": FAILURES.get(role.removeprefix(WARM_UP))})
    elif role == "fingerprints":
        send(channel, fingerprints.by_op())
    elif role == "statements":
        send(channel, statements.describe_all(json.loads(channel.makefile("rb").readline())))
    else:
        gc.set_threshold(GC_THRESHOLD)
        session = Session(SIDES[role](), channel, page)
        for line in channel.makefile("rb"):
            request = json.loads(line.decode(errors="replace"))
            if not session.serve_batch(request["cases"], Options(**request["options"])):
                return


def prepare(role: str) -> None:
    """Loads and warms up a slow side in the parent, before the first child that needs it."""
    name = role.removeprefix(WARM_UP)
    if name not in SLOW_SIDES or name in SIDES:
        return
    try:
        SIDES[name] = pkgutil.resolve_name(SLOW_SIDES[name])
        SIDES[name]().warm_up()
    except Exception as error:
        cause = refusals.message(getattr(error, "inner_exception", error))
        FAILURES[name] = f"{name} fails on a trivial program: {cause}"
    memory.prepare_to_fork()


def warm_up() -> None:
    """Pays once, in the parent, for what PyTorch sets up on first use."""
    torch.set_num_threads(1)
    # Some BLAS builds abort if they cannot allocate their large work buffer.
    identity = torch.eye(128, dtype=torch.float32)
    torch.linalg.inv(identity @ identity)
    with FakeSide().mode, enable_python_dispatcher():
        mask = torch.empty(2, 3).add(1).sum(0).gt(0)
        mask.nonzero().add(1)
        # With an accelerator, a backward starts its driver and threads, which no fork can use.
        if torch.accelerator.current_accelerator() is None:
            leaf = torch.empty(2, requires_grad=True)
            autograd.grad([leaf.sin()], [leaf])
    FakeSide.clear_cache()
