"""Stands in for a Python with PyTorch, and misbehaves as $MOCK says: "STAGE FAULT".

It runs the real fork server. Its answer to every call is a new f32[2].
"""

import json
import os
import sys
import time
import types
from pathlib import Path

STAGE, FAULT = os.environ["MOCK"].split()
TENSOR = ["tensor", "f32", "cpu", 2, 0, [2], [1], None]
OPS = [[f"aten::{name}(Tensor self) -> Tensor", [], True] for name in ("abs", "neg")]


def encode(reply):
    return json.dumps(reply).encode() + b"\n"


def answers(request, tensor):
    step = {"outputs": [[-1, -1, tensor]]}
    return [{"steps": [step] * len(case["calls"])} for case in request["cases"]]


def misbehave(send, line):
    """Does the fault in place of sending `line`."""
    if FAULT == "exits":
        os._exit(0)
    if FAULT == "aborts":
        os.abort()
    if FAULT == "raises":
        raise MemoryError
    if FAULT == "babbles":
        send(b"\xff\x00 Segmentation fault? [{\n")
    if FAULT == "is-ill-typed":
        send(line.replace(b'"steps": [', b'"steps": 7, "": [').replace(b'"ops"', b'"spo"'))
    if FAULT == "is-older":
        send(line.replace(b'"protocol": 2, ', b""))
    if FAULT == "is-newer":
        send(line.replace(b'"protocol": 2', b'"protocol": 3'))
    if FAULT == "breaks-off":
        send(line[: len(line) // 2])
        os._exit(0)
    while FAULT == "floods":
        send(b"[" * (1 << 20))
    while FAULT in ("drips", "stalls"):
        if FAULT == "drips":
            send(b" ")
        time.sleep(0.02)


def is_due(request):
    if STAGE == "once" and not Path("happened").exists():
        Path("happened").touch()
        return True
    return STAGE == "always" or (STAGE == "abs" and "aten.abs" in str(request))


def serve(role, channel, page):
    if role.startswith("catalogue"):
        line = encode({"protocol": 2, "version": "mock", "ops": OPS})
        if STAGE == "list":
            misbehave(channel.sendall, line)
        else:
            channel.sendall(line)
    elif STAGE == "fork":
        misbehave(channel.sendall, encode([{"steps": []}]))
    else:
        answer_requests(channel, page)


def answer_requests(channel, page):
    from metafuzz.worker import progress

    for received in channel.makefile("rb"):
        request = json.loads(received)
        page[progress.CALL] = page[progress.CASE] = 0
        line = encode(answers(request, TENSOR))
        if not is_due(request):
            channel.sendall(line)
        elif FAULT == "repeats":
            channel.sendall(line + encode(answers(request, [*TENSOR[:5], [3], [1], None])))
        else:
            misbehave(channel.sendall, line)


def main():
    _, _, _, package, _, control, *_ = sys.argv
    if STAGE == "start":
        misbehave(lambda noise: os.write(1, noise), b"Loading...")
        sys.exit(1)
    sys.modules["torch"] = types.ModuleType("torch")
    sys.modules["metafuzz"] = types.ModuleType("metafuzz")
    sys.modules["metafuzz"].__path__ = [f"/proc/self/fd/{package}/metafuzz"]
    from metafuzz.worker import forkserver

    forkserver.ForkServer(int(control), serve, lambda role: None).run()


main()
