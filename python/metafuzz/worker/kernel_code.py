"""Tells the Python code of kernels from the machinery around it."""

import functools
import inspect
import sys
import traceback
import types

# These pass calls on, or compute with symbols. No kernel is written in them.
MACHINERY = (
    "metafuzz",
    "mpmath",
    "numpy",
    "sympy",
    "typing_extensions",
    "torch._C",
    "torch._compile",
    "torch._dispatch",
    "torch._dynamo",
    "torch._export",
    "torch._guards",
    "torch._jit_internal",
    "torch._library",
    "torch._logging",
    "torch._ops",
    "torch._subclasses.fake_tensor",
    "torch._subclasses.functional_tensor",
    "torch._subclasses.meta_utils",
    "torch._tensor",
    "torch._utils",
    "torch.amp",
    "torch.autograd",
    "torch.cuda",
    "torch.fx",
    "torch.library",
    "torch.multiprocessing",
    "torch.overrides",
    "torch.storage",
    "torch.utils",
)


def module_of(frame: types.FrameType) -> str:
    """The name of the module whose code the frame runs."""
    return str(frame.f_globals.get("__name__"))


def module_of_function(function: types.FunctionType) -> str:
    """The module that holds the function's code. `functools.wraps` may change `__module__`."""
    return str(function.__globals__.get("__name__"))


def is_closure(code: types.CodeType) -> bool:
    """Whether the function is defined inside another, as a decorator's wrapper is."""
    return bool(code.co_flags & inspect.CO_NESTED)


def frames_of(error: BaseException) -> list[types.FrameType]:
    """The frames that an exception passed, outermost first, less those of `torch._check`."""
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    return [frame for frame in frames if module_of(frame) != "torch"]


@functools.cache
def is_within(module: str, *packages: str) -> bool:
    """Whether the module is one of these, or is inside one."""
    return f"{module}.".startswith(tuple(f"{package}." for package in packages))


@functools.cache
def may_hold_kernels(module: str) -> bool:
    """False for the standard library, for PyTorch's machinery, and for `torch._check`."""
    is_standard = module.partition(".")[0] in sys.stdlib_module_names
    # Code that `exec` makes, such as the constructor of a named tuple, has no module.
    is_loaded = module in sys.modules
    return is_loaded and not is_standard and module != "torch" and not is_within(module, *MACHINERY)


def is_kernel_code(frame: types.FrameType) -> bool:
    """Whether the frame could be that of a kernel, or of a kernel's helper."""
    return may_hold_kernels(module_of(frame)) and frame.f_code.co_filename != "<string>"
