"""What a child of the fork server does when it is asked about a mismatch.

docs/contributing/worker-protocol.md describes the messages.
"""

import json
import signal
import socket
from typing import Any

from metafuzz.diagnosis import (
    compiled_cause,
    constants,
    death,
    eager_cause,
    fake_cause,
    location,
    realism,
)
from metafuzz.diagnosis.inquiry import Inquiry, subject_of
from metafuzz.diagnosis.location import Location
from metafuzz.worker import decomposed, memory, progress, session
from metafuzz.worker.fake import FakeSide
from metafuzz.worker.operators import is_custom
from metafuzz.worker.program import Case, Options, Side
from metafuzz.worker.symbolic import SymbolicSide

ROLE = "diagnose "
SECONDS_FOR_HANG = 0.5  # long enough to reach the loop


def find_cause(side: Side, case: Case, options: Options, inquiry: Inquiry) -> dict[str, Any]:
    """Asks the search that suits the side, or the stage that is wrong."""
    if inquiry.stage == "fake" or isinstance(side, FakeSide):
        side = SymbolicSide() if options.symbolic else FakeSide()
    if not side.is_real:
        return fake_cause.find(side, case, options, inquiry)
    if inquiry.is_shallow:
        return {}
    if inquiry.stage:
        table = decomposed.inductor_table()
    elif isinstance(side, decomposed.DecomposedSide):
        table = side.table()
    elif inquiry.breaks_schema:
        return {"cause": eager_cause.find(case, options, inquiry.kind)}
    else:
        return {}
    return {"cause": compiled_cause.find(side, table, case, options, inquiry)}


def find_death(side: Side, case: Case, options: Options, inquiry: Inquiry) -> dict[str, Any]:
    """Where the case crashes or hangs. One of PyTorch's own real kernels gets no cause."""
    side = SymbolicSide() if options.symbolic and isinstance(side, FakeSide) else side

    def run() -> None:
        side.look_ahead([case], options, lambda _: None)
        side.answer(case, options, progress.private_page())

    is_brief = inquiry.kind == "hang" and not inquiry.stage
    reply = death.watch(run, SECONDS_FOR_HANG if is_brief else options.seconds)
    subject = subject_of(case)
    if reply.get("cause"):
        return reply | {"cause": Location(*reply["cause"])}
    has_kernel = is_custom(subject) or not side.is_real
    return reply | {"cause": location.of_op(subject) if has_kernel else None}


def answer(side: Side, case: Case, options: Options, inquiry: Inquiry) -> dict[str, Any]:
    """The reply to one inquiry."""
    if inquiry.topic == "constants":
        return {"constants": constants.find(case, options)}
    if inquiry.topic == "realism":
        return realism.find(case, options, inquiry)
    reply = (find_death if inquiry.dies else find_cause)(side, case, options, inquiry)
    return reply | {"cause": reply["cause"]._asdict() if reply.get("cause") else None}


def serve(role: str, channel: socket.socket, page: memoryview) -> None:
    """Serves the role. An exception ends this child, and the client retries with `is_shallow`."""
    if not role.startswith(ROLE):
        session.serve(role, channel, page)
        return
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    side, data = session.SIDES[role.removeprefix(ROLE)](), memory.DataLimit()
    first_size = data.size()
    for line in channel.makefile("rb"):
        page[progress.CASE] = page[progress.CALL] = 0
        request = json.loads(line.decode(errors="replace"))
        options = Options(**request["options"])
        signal.setitimer(signal.ITIMER_PROF, options.seconds)
        if options.memory:
            data.set(data.size() + options.memory)
        reply = answer(side, request["cases"][0], options, Inquiry(**request["inquiry"]))
        signal.setitimer(signal.ITIMER_PROF, 0)
        channel.sendall(f"{json.dumps(reply)}\n".encode())
        if data.size() > first_size + session.MAX_GROWTH:
            return
