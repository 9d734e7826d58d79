"""Finds the small faults that can be planted in a C file."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

TOKEN = re.compile(
    r"""(?P<skipped> //.* | ^\#.* | /\*[\s\S]*?\*/ )
      | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
      | \d[\w.]* | \w+ | -> | \+\+ | -- | && | \|\| | (?:<<|>>|[-+*/%&|^<>=!])=? | \S""",
    re.MULTILINE | re.VERBOSE,
)


def exchanges(*pairs: str) -> dict[str, str]:
    """Each of the two words in a pair, to the other."""
    return {a: b for pair in pairs for a, b in (pair.split(), reversed(pair.split()))}


REPLACEMENTS = {
    "flipped comparison": exchanges(
        "== !=", "< >=", "> <=", "mf_eq mf_ne", "mf_lt mf_ge", "mf_gt mf_le"
    ),
    "off by one": exchanges("< <=", "> >=", "mf_lt mf_le", "mf_gt mf_ge"),
    "dropped check": {"MF_TRY": "(void)"},
    "wrong logic": {**exchanges("&& ||", "true false"), "!": ""},
    "wrong arithmetic": {
        **exchanges("+ -", "+= -=", "mf_size_add mf_size_sub", "mf_size_div mf_size_mod"),
        **exchanges("mf_min mf_max", "mf_size_min mf_size_max"),
        "mf_size_mul": "mf_size_add",
    },
}
# A fault in the arguments of these can change only the wording of an error.
WORDING = {"mf_meta_invalid", "mf_meta_unsupported"}
SYMMETRIC = re.compile(
    r"mf_(eq|ne|min|max|size_(add|mul|min|max|same)|device_same|meta_join)$|strcmp$"
)
KEYWORDS = {"if", "for", "while", "switch", "return"}


class Token(NamedTuple):
    text: str
    start: int
    end: int


class Edit(NamedTuple):
    kind: str
    start: int
    end: int
    text: str


class Mutant(NamedTuple):
    path: str
    line: int
    edit: Edit
    name: str  # quotes the source and no line number, so that it outlives edits elsewhere

    @property
    def id(self) -> str:
        return hashlib.sha256(self.name.encode()).hexdigest()[:8]

    def apply(self, source: str) -> str:
        return source[: self.edit.start] + self.edit.text + source[self.edit.end :]


def separators(tokens: list[Token], opening: int) -> list[int]:
    """The indices of an opening bracket, the commas directly inside it, and its partner."""
    found, depth = [opening], 0
    for i in range(opening, len(tokens)):
        depth += (tokens[i].text in "([{") - (tokens[i].text in ")]}")
        if depth == 0:
            return [*found, i]
        if depth == 1 and tokens[i].text == ",":
            found.append(i)
    raise ValueError(f"the bracket at character {tokens[opening].start} is never closed")


def swaps(source: str, tokens: list[Token], opening: int) -> Iterator[Edit]:
    marks = separators(tokens, opening)
    spans = [(tokens[a + 1].start, tokens[b - 1].end) for a, b in pairwise(marks)]
    for (start, middle), (after, end) in pairwise(spans):
        swapped = source[after:end] + source[middle:after] + source[start:middle]
        yield Edit("swapped arguments", start, end, swapped)


def edits_at(source: str, tokens: list[Token], i: int) -> Iterator[Edit]:
    text, start, end = tokens[i]
    for kind, replacements in REPLACEMENTS.items():
        if text in replacements:
            yield Edit(kind, start, end, replacements[text])
    if text.isdigit():
        yield Edit("off by one", start, end, str(int(text) + 1))
        if int(text) > 0:
            yield Edit("off by one", start, end, str(int(text) - 1))
    if not text.isidentifier() or tokens[i + 1].text != "(":
        return
    closing = separators(tokens, i + 1)[-1]
    if text == "if" and tokens[closing + 1].text in ("return", "continue", "break"):
        yield Edit("dropped check", tokens[i + 1].end, tokens[closing].start, "false")
    if text not in KEYWORDS | WORDING and not SYMMETRIC.match(text):
        yield from swaps(source, tokens, i + 1)


def edits_in_functions(source: str) -> Iterator[tuple[str, Edit]]:
    tokens = [Token(m[0], *m.span()) for m in TOKEN.finditer(source) if not m["skipped"]]
    i, function = 0, ""
    while i < len(tokens):
        if tokens[i].text not in "({":
            i += 1
            continue
        closing = separators(tokens, i)[-1]
        if tokens[i].text == "(":
            function = tokens[i - 1].text
        elif tokens[i - 1].text == ")":
            while i < closing:
                yield from ((function, edit) for edit in edits_at(source, tokens, i))
                i = separators(tokens, i + 1)[-1] if tokens[i].text in WORDING else i + 1
        i = closing + 1


def find_mutants(path: str, source: str) -> list[Mutant]:
    mutants = []
    seen: Counter[str] = Counter()
    for function, edit in edits_in_functions(source):
        head = source[source.rfind("\n", 0, edit.start) + 1 : edit.start]
        tail = source[edit.end :].partition("\n")[0]
        before, after = (
            " ".join((head + middle + tail).split())
            for middle in (source[edit.start : edit.end], edit.text)
        )
        place, change = f"{path} {function}", f"\n- {before}\n+ {after}"
        seen[place + change] += 1
        if seen[place + change] > 1:
            place += f" #{seen[place + change]}"
        mutants.append(Mutant(path, source.count("\n", 0, edit.start) + 1, edit, place + change))
    return mutants
