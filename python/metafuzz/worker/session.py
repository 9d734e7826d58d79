"""What a child of the fork server does: it lists the ops, or answers batches of cases.

docs/worker-protocol.md describes the messages.
"""

import gc
import json
import signal
import socket
from typing import Any

import torch
import torch._subclasses.schema_check_mode  # or each child would import it on first use
from torch._dispatch.python import enable_python_dispatcher

from metafuzz.worker import memory, operators, progress
from metafuzz.worker.fake import FakeSide
from metafuzz.worker.program import Case, Options, Side
from metafuzz.worker.sides import EagerSide, MetaSide
from metafuzz.worker.symbolic import SymbolicSide

PROTOCOL = 2  # MF_REMOTE_PROTOCOL of the client
SIDES: dict[str, type[Side]] = {
    "torch-eager": EagerSide,
    "torch-fake": FakeSide,
    "torch-meta": MetaSide,
}
MAX_GROWTH = 128 << 20  # bytes; a child that has grown by more exits, and the client gets a new one
GC_THRESHOLD = 10_000  # allocations between collections

encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def answer_batch(side: Side, cases: list[Case], options: Options, page: memoryview) -> list[Any]:
    """Answers each case. One that uses up its CPU time ends the process with SIGPROF."""
    answers = []
    for index, case in enumerate(cases):
        page[progress.CALL] = 0
        page[progress.CASE] = index
        signal.setitimer(signal.ITIMER_PROF, options.seconds)
        answers.append(side.answer(case, options, page))
    signal.setitimer(signal.ITIMER_PROF, 0)
    return answers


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
    """Answers batches until the client leaves, or this process has grown too much."""
    if role.startswith("catalogue "):
        channel.sendall(f"{encode(op_list(*role.split()[1:]))}\n".encode())
        return
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    gc.set_threshold(GC_THRESHOLD)
    side = SIDES[role]()
    data = memory.DataLimit()
    size = first_size = data.size()
    for line in channel.makefile("rb"):
        request = json.loads(line.decode(errors="replace"))
        options = Options(**request["options"])
        if options.memory:
            data.set(size + options.memory)
        chosen = SymbolicSide() if options.symbolic and isinstance(side, FakeSide) else side
        answers = answer_batch(chosen, request["cases"], options, page)
        channel.sendall(f"{encode(answers)}\n".encode())
        size = data.size()
        if size > first_size + MAX_GROWTH:
            return


def warm_up() -> None:
    """Pays once, in the parent, for what PyTorch sets up on first use."""
    torch.set_num_threads(1)
    # Some BLAS builds abort if they cannot allocate their large work buffer.
    torch.linalg.inv(torch.eye(128) @ torch.eye(128))
    with FakeSide().mode, enable_python_dispatcher():
        mask = torch.empty(2, 3).add(1).sum(0).gt(0)
        mask.nonzero().add(1)
    FakeSide.clear_cache()
