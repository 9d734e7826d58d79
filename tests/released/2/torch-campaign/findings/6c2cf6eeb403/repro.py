# accepts-invalid mismatch in old.double.default, found by metafuzz with PyTorch 2.14.1:
# only torch-eager raises: RuntimeError: Expected cond to be True, but got False. (Could this error message be improved? If so, please report an enhancement request to PyTorch.)
import importlib
import sys
import traceback
import torch
from torch._dispatch.python import enable_python_dispatcher
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.fx.experimental.symbolic_shapes import ShapeEnv

def chain(error):
    """The exception, and those that led to it."""
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__

def text_of(error):
    """What the exception says. A bare `assert` says nothing, so that gives its line of source."""
    if text := str(error).strip():
        return text
    frames = traceback.extract_tb(error.__traceback__, limit=-1)
    return "".join(frame.line or "" for frame in frames)

def raised(label, side):
    """The side's exception, if it raises one."""
    try:
        side()
    except Exception as error:
        texts = (f"{type(each).__name__}: {text_of(each)}" for each in chain(error))
        print(label, "raises", "\nfrom ".join(texts), flush=True)
        return error
    print(label, "returns", flush=True)
    return None

def on_fake(program, inputs, mode=None):
    mode = mode or FakeTensorMode(allow_fallback_kernels=False, shape_env=ShapeEnv())
    tensors = [mode.from_tensor(tensor, static_shapes=True) for tensor in inputs]
    with mode, enable_python_dispatcher():  # as torch.compile traces
        return program(*tensors)

sys.path.insert(0, "/project")
importlib.import_module("ops")

def inputs():
    x0 = torch.tensor([1.0])
    return [x0]

def program(x0):
    y0 = torch.ops.old.double.default(x0)
    return y0

real = raised("eager", lambda: program(*inputs()))
fake = raised("fake (cold)", lambda: on_fake(program, inputs()))
exists = bool(real) and not fake
print("accepts-invalid mismatch" if exists else "no accepts-invalid mismatch")
raise SystemExit(exists)
