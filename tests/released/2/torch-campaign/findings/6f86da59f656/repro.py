# stride mismatch in old.double.default, found by metafuzz with PyTorch 2.14.1:
# strides [1, 2] on torch-fake, [2, 1] on torch-eager
import importlib
import sys
import torch
from torch._dispatch.python import enable_python_dispatcher
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.fx.experimental.symbolic_shapes import ShapeEnv

def on_fake(program, inputs, mode=None):
    mode = mode or FakeTensorMode(allow_fallback_kernels=False, shape_env=ShapeEnv())
    tensors = [mode.from_tensor(tensor, static_shapes=True) for tensor in inputs]
    with mode, enable_python_dispatcher():  # as torch.compile traces
        return program(*tensors)

sys.path.insert(0, "/project")
importlib.import_module("ops")

def inputs():
    x0 = torch.tensor([1.0, 2.0, 3.0, 4.0]).as_strided_([2, 2], [1, 2])
    return [x0]

def program(x0):
    y0 = torch.ops.old.double.default(x0)
    return list(y0.stride())

real, fake = program(*inputs()), on_fake(program, inputs())
print(f"eager returns {real}\nfake (cold) returns {fake}")
print("stride mismatch" if fake != real else "no stride mismatch")
raise SystemExit(fake != real)
