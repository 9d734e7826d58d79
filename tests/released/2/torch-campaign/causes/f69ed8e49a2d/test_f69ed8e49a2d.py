# A regression test for double_fake, written by metafuzz. It fails on PyTorch 2.14.1.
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

try:
    from torch.testing._internal.common_utils import TestCase, run_tests
except ImportError:  # It needs PyTorch's test requirements.
    from unittest import TestCase, main as run_tests

sys.path.insert(0, "/project")
importlib.import_module("ops")


class TestDoubleFakeRegression(TestCase):
    def test_old_double_default_stride_6f86(self):
        def inputs():
            x0 = torch.tensor([1.0, 2.0, 3.0, 4.0]).as_strided_([2, 2], [1, 2])
            return [x0]

        def program(x0):
            y0 = torch.ops.old.double.default(x0)
            return list(y0.stride())

        self.assertEqual(on_fake(program, inputs()), program(*inputs()))


if __name__ == "__main__":
    run_tests()
