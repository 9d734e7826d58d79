"""Finds the lines of the user's fake kernels that no campaign of a check has run."""

import inspect
import json
import linecache
import os
import types
from collections.abc import Iterator
from typing import Any

from torch._library.custom_ops import OPDEFS
from torch._library.simple_registry import singleton as simple_registry

from metafuzz.api.campaigns import Report
from metafuzz.worker import operators
from metafuzz.worker.statements import lines_with_code


def fake_kernel_of(name: str) -> types.CodeType | None:
    """The code that was given to `register_fake`."""
    op: Any = operators.find(name)
    if not operators.is_custom(op):
        return None
    registered = getattr(simple_registry.find(op.name()).fake_impl.kernel, "func", None)
    function = getattr(OPDEFS.get(op.name()), "_abstract_fn", registered)
    return getattr(inspect.unwrap(function), "__code__", None) if function else None


def records_in(reports: list[Report]) -> Iterator[dict[str, Any]]:
    """What the campaigns have stored of each file. There is nothing before Python 3.12."""
    for report in reports:
        if (file := report["folder"] / "lines.json").exists():
            yield from json.loads(file.read_bytes())["files"]


def unreached_lines(ops: list[str], reports: list[Report]) -> list[str]:
    """Each is given as `path:line: text`."""
    records = list(records_in(reports))
    found = []
    for code in dict.fromkeys(filter(None, map(fake_kernel_of, ops))):
        own = [x for x in records if x["path"] == os.path.abspath(code.co_filename)]
        statements = {n for x in own for function in x["functions"] for n in function["statements"]}
        # The `def` line is left out: in a nested kernel it belongs to the enclosing function.
        starts = [function["line"] for x in own for function in x["functions"]]
        last = max(lines_with_code(code))
        def_line = min((line for line in starts if line >= code.co_firstlineno), default=last)
        missed = statements.difference(*(x["reached"] for x in own))
        for line in sorted(n for n in missed if def_line < n <= last):
            text = linecache.getline(code.co_filename, line).strip()
            found.append(f"{code.co_filename}:{line}: {text}")
    return found
