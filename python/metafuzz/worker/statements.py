"""Lists the statements in the functions of a source file, and which of them have run.

As in coverage.py, a statement goes by its first line, and counts only if it compiles to code.
"""

import ast
import hashlib
import linecache
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Function = ast.FunctionDef | ast.AsyncFunctionDef
BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


def lines_with_code(code: types.CodeType) -> set[int]:
    """Those of the code, and of all that it defines."""
    inner = (lines_with_code(x) for x in code.co_consts if isinstance(x, types.CodeType))
    return {line for _, _, line in code.co_lines() if line}.union(*inner)


def children_of(node: Any) -> Iterator[Any]:
    """The statements and clauses directly inside a node, less its docstring."""
    has_docstring = (
        isinstance(node, Function | ast.ClassDef) and ast.get_docstring(node) is not None
    )
    yield from [child for name in BLOCKS for child in getattr(node, name, ())][has_docstring:]


def first_line(node: Any) -> int:
    """That of its first decorator, if it has one."""
    return int(
        getattr(node, "pattern", (getattr(node, "decorator_list", None) or [node])[0]).lineno
    )


def spans_of(node: Any) -> list[range]:
    """The lines of a simple statement, or of each decorator and the heading of a compound one."""
    spans = [range(x.lineno, x.end_lineno + 1) for x in getattr(node, "decorator_list", ())]
    start = getattr(node, "pattern", node).lineno
    body = getattr(node, "body", None) or getattr(node, "cases", None)
    end = max(start + 1, first_line(body[0])) if body else node.end_lineno + 1
    return [*spans, range(start, end)]


def functions_in(
    node: Any, prefix: str = "", own: list[range] | None = None
) -> Iterator[tuple[str, int, list[range]]]:
    """The name, the line and the statements of each function. `own` gets those outside them."""
    for child in children_of(node):
        if own is not None:
            own += spans_of(child)
        if isinstance(child, Function):
            spans: list[range] = []
            inner = list(functions_in(child, f"{prefix}{child.name}.", spans))
            yield from [(prefix + child.name, child.lineno, spans), *inner]
        else:
            name = f"{child.name}." if isinstance(child, ast.ClassDef) else ""
            yield from functions_in(child, prefix + name, own)


def name_of(path: Path) -> str:
    """The path from the folder that holds the file's package."""
    top = path.parent
    while top != top.parent and (top / "__init__.py").exists():
        top = top.parent
    return path.relative_to(top).as_posix()


def describe(path: str, ran: list[int]) -> dict[str, Any] | None:
    """The file's record, as in docs/reference/coverage.md; or None if it has no source."""
    source = "".join(linecache.getlines(path))
    try:
        tree = ast.parse(source)
        with_code = lines_with_code(compile(tree, path, "exec", dont_inherit=True))
    except (SyntaxError, ValueError):
        return None
    functions, reached, has_run = [], set(), set(ran)
    for name, line, spans in functions_in(tree):
        if statements := sorted({x.start for x in spans if not with_code.isdisjoint(x)}):
            functions.append({"name": name, "line": line, "statements": statements})
            reached |= {x.start for x in spans if not has_run.isdisjoint(x)}.intersection(
                statements
            )
    if not reached:
        return None
    return {
        "name": name_of(Path(path).absolute()),
        "path": str(Path(path).absolute()),
        "hash": hashlib.blake2b(source.encode(errors="replace"), digest_size=8).hexdigest(),
        "functions": functions,
        "reached": sorted(reached),
    }


def describe_all(ran: dict[str, list[int]]) -> list[dict[str, Any]]:
    """The record of each file in whose functions a line has run."""
    records = list(filter(None, (describe(path, lines) for path, lines in ran.items())))
    names = [record["name"] for record in records]
    # Files outside any package may share a name.
    return [x | {"name": x["path"]} if names.count(x["name"]) > 1 else x for x in records]
