# stride-exact mismatch in aten.copysign.Tensor, found by metafuzz with PyTorch 2.14.1.
#
# strides [1, 1] on torch-fake, [1, 0] on torch-eager
#
# Prints each side's answer, and exits 1 while the mismatch exists.
import multiprocessing
import signal
import sys

import torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.fx.experimental.symbolic_shapes import ShapeEnv


def inputs():
    x0 = strided(counting(0, torch.float32), size=[0, 1], stride=[1, 1])
    x1 = strided(counting(1, torch.float32), size=[], stride=[])
    return [x0, x1]


def program(x0, x1):
    y0 = torch.ops.aten.copysign.Tensor(x0, x1)
    return describe(y0)


def is_wrong(fake, real):
    return (fake["stride"], fake["offset"]) != (real["stride"], real["offset"])


def counting(length, dtype):
    return (torch.arange(length) % 5 + 1).to(dtype)


def strided(data, size, stride, offset=0, dtype=None):
    """A tensor in the storage of `data`."""
    return data.new_empty(0, dtype=dtype).set_(data.untyped_storage(), offset, size, stride)


def describe(value):
    if not isinstance(value, torch.Tensor):
        return {"dtype": type(value).__name__, "value": str(value)}
    if value.is_nested or value.layout != torch.strided:
        return {"dtype": value.dtype, "layout": str(value.layout)}
    return {
        "dtype": value.dtype,
        "shape": list(map(int, value.shape)),
        "stride": list(value.stride()),
        "offset": value.storage_offset(),
    }


def on_eager():
    torch.manual_seed(0)
    return program(*inputs())


def on_fake():
    mode = FakeTensorMode(allow_fallback_kernels=False, shape_env=ShapeEnv())
    tensors = [mode.from_tensor(tensor, static_shapes=True) for tensor in inputs()]
    with mode:
        answer = program(*tensors)
    return answer


def ask(label, side):
    """Runs one side in a child process, since it may crash or hang."""

    def report():
        signal.setitimer(signal.ITIMER_REAL, 60)
        try:
            sender.send(("returns", side()))
        except Exception as error:
            sender.send(("raises", f"{type(error).__name__}: {error}"))

    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=report)
    child.start()
    sender.close()
    try:
        outcome, answer = receiver.recv()
    except EOFError:
        child.join()
        outcome = "hangs" if child.exitcode == -signal.SIGALRM else "crashes"
        answer = f"with exit code {child.exitcode}"
    print(f"{label:13} {outcome} {answer}", flush=True)
    return outcome, answer


torch.set_num_threads(1)
real_outcome, real = ask("eager", on_eager)
fake_outcome, fake = ask("fake (cold)", on_fake)
exists = real_outcome == fake_outcome == "returns" and is_wrong(fake, real)
print("stride-exact mismatch" if exists else "no stride-exact mismatch")
sys.exit(1 if exists else 0)
