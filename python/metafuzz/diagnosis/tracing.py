"""Records which Python functions a call runs, with their arguments and results."""

import contextlib
import dataclasses
import inspect
import sys
import types
from collections.abc import Iterator
from typing import Any

from metafuzz.worker.kernel_code import is_kernel_code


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

    def free_values(self) -> list[Any]:
        """The values of the variables that the function takes from its enclosing scope."""
        return [self.frame.f_locals.get(name) for name in self.code.co_freevars]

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
    code, values = frame.f_code, frame.f_locals
    names, count = code.co_varnames, code.co_argcount
    end = count + code.co_kwonlyargcount
    args = [values[name] for name in names[:count]]
    kwargs = {name: values[name] for name in names[count:end]}
    if code.co_flags & inspect.CO_VARARGS:
        args += values[names[end]]
        end += 1
    if code.co_flags & inspect.CO_VARKEYWORDS:
        kwargs |= values[names[end]]
    return Activation(frame, args, kwargs)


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
