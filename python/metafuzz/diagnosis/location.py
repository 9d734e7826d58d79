"""Names the function that a fault lies in."""

import functools
import hashlib
import inspect
import linecache
import re
import types
from pathlib import PurePath
from typing import Any, NamedTuple

from metafuzz.worker import kernel_code

DEF = re.compile(r"( *)(?:async )?(def|class) (\w+)")


class Location(NamedTuple):
    """A Python function, or an op whose kernel is in C++."""

    function: str
    file: str | None = None  # relative to the folder that holds its package
    line: int | None = None
    path: str | None = None


def of_op(op: Any) -> Location:
    """The C++ kernel of an op."""
    return Location(str(op))


def relative_file(path: PurePath, module: str) -> str:
    """The end of the path that the module's name accounts for."""
    depth = 1 + module.count(".") + (path.name == "__init__.py")
    return "/".join(path.parts[-depth:])


@functools.cache
def definition(code: types.CodeType, is_outermost: bool) -> tuple[str, int]:
    """The name and the `def` line of a function, or of the outermost one around it."""
    lines = linecache.getlines(code.co_filename)
    name, line, indent = code.co_name, code.co_firstlineno, 0
    # The first line of a function's code is that of its first decorator.
    for number in range(line, len(lines) + 1) if name.isidentifier() else ():
        if (found := DEF.match(lines[number - 1])) and found[3] == name:
            line, indent = number, len(found[1])
            break
    for number in range(min(line - 1, len(lines)), 0, -1) if is_outermost else ():
        if (found := DEF.match(lines[number - 1])) and len(found[1]) < indent:
            indent = len(found[1])
            name, line = (found[3], number) if found[2] == "def" else (name, line)
    return name, line


def of_code(code: types.CodeType, module: str) -> Location:
    """PyTorch's closures have names such as `_fn`, so they go by the function that makes them."""
    is_torch_closure = kernel_code.is_closure(code) and kernel_code.is_within(module, "torch")
    name, line = definition(code, is_torch_closure)
    return Location(name, relative_file(PurePath(code.co_filename), module), line, code.co_filename)


def of_frame(frame: types.FrameType) -> Location:
    """The function that a frame runs."""
    return of_code(frame.f_code, kernel_code.module_of(frame))


def of_function(function: types.FunctionType) -> Location:
    """A function that has no decorators left on it."""
    return of_code(function.__code__, kernel_code.module_of_function(function))


def source_hash(code: types.CodeType) -> str:
    """A hash of a function's text with its decorators, wherever it stands in its file."""
    text = inspect.getblock(linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :])
    return hashlib.blake2b("".join(text).encode(errors="replace"), digest_size=8).hexdigest()
