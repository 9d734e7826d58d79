"""Records which Python functions a call runs, with their arguments and results."""

import contextlib
import dataclasses
import functools
import inspect
import sys
import types
from collections.abc import Iterator
from typing import Any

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


@dataclasses.dataclass(eq=False)
class Activation:
    """One call of a function."""

    frame: types.FrameType
    args: list[Any] = dataclasses.field(default_factory=list)
    kwargs: dict[str, Any] = dataclasses.field(default_factory=dict)
    children: list["Activation"] = dataclasses.field(default_factory=list)
    result: Any = None
    has_raised: bool = False

    @property
    def code(self) -> types.CodeType:
        """The function's code."""
        return self.frame.f_code

    @property
    def is_closure(self) -> bool:
        """Whether the function is defined inside another, as a decorator's wrapper is."""
        return bool(self.code.co_flags & inspect.CO_NESTED)

    def by_name(self) -> dict[str, Any]:
        """The arguments that have names."""
        names = self.code.co_varnames[: self.code.co_argcount]
        return dict(zip(names, self.args, strict=False)) | self.kwargs

    def descendants(self) -> Iterator["Activation"]:
        """The calls made under it, in the order in which they began."""
        for child in self.children:
            yield child
            yield from child.descendants()


def begin(frame: types.FrameType) -> Activation:
    """Reads the arguments, before the function can assign to its parameters."""
    names, more, keywords, values = inspect.getargvalues(frame)
    count = frame.f_code.co_argcount
    return Activation(
        frame,
        [*(values[name] for name in names[:count]), *(values[more] if more else ())],
        {name: values[name] for name in names[count:]} | (values[keywords] if keywords else {}),
    )


@contextlib.contextmanager
def traced(root: Activation | None) -> Iterator[None]:
    """Adds the calls of kernel code to `root`. With None, pauses the trace that is running."""
    stack = [root] if root else []

    def on_call(frame: types.FrameType, event: str, argument: Any) -> Any:
        if not is_kernel_code(frame) or frame.f_code.co_flags & inspect.CO_GENERATOR:
            return None
        stack[-1].children.append(begin(frame))
        stack.append(stack[-1].children[-1])
        frame.f_trace_lines = False
        return on_event

    def on_event(frame: types.FrameType, event: str, argument: Any) -> Any:
        if event == "exception":
            stack[-1].has_raised = True
        elif event == "return":
            ended = stack.pop()
            ended.result, ended.has_raised = argument, ended.has_raised and argument is None
        return on_event

    earlier = sys.gettrace()
    sys.settrace(on_call if root else None)
    try:
        yield
    finally:
        sys.settrace(earlier)


def new_root() -> Activation:
    """An activation that stands for the caller."""
    return Activation(sys._getframe(1))
