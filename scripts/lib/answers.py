"""The answers recorded from PyTorch eager in corpus/answers: their files, and asking a backend."""

from __future__ import annotations

import json
import lzma
import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "corpus" / "answers"
DEFAULT_BINARY = ROOT / "build" / "release" / "metafuzz"
DTYPES = ("b8", "u8", "i8", "i16", "i32", "i64", "f16", "bf16", "f32", "f64", "c32", "c64", "c128")
NUMBERS = ("True", "2", "2.5", "(1+2j)")
# In the promotion table, a dtype is the digit at its place in DTYPES.
DIGITS = "0123456789abc"
REFUSED, FAILED = ".", "!"

# The ops that a case calls by a short name, with their families and full names.
SHORT_NAMES = {
    "jagged": ("jagged", "nested.jagged.default"),
    "sparse_coo": ("sparse", "sparse.coo.default"),
    "sparse_csr": ("sparse", "sparse.csr.default"),
}

Answer = dict[str, Any]  # one line of `metafuzz eval --json`


class Op(NamedTuple):
    """A row of core/tensor/aten_ops.tsv."""

    name: str
    family: str
    tags: str
    facts: str
    schema: str


class Call(NamedTuple):
    """A case, and what eager answered to its last call."""

    text: str
    answer: Answer

    @property
    def ops(self) -> list[str]:
        return re.findall(rf"= (\w+\.\w+\.\w+|{'|'.join(SHORT_NAMES)})\(", self.text)


class Pairing(NamedTuple):
    """A binary op, with an operand category on each side: "tensor", "0-dim" or "number"."""

    op: str
    keywords: str
    left: str
    right: str

    def cases(self) -> list[str]:
        """One for each pair of dtypes, the left one changing slowest."""
        keywords = f", {self.keywords}" if self.keywords else ""
        return [
            f"{left_input}{right_input}y = {self.op}({left}, {right}{keywords})\n"
            for left_input, left in operands("a", self.left)
            for right_input, right in operands("b", self.right)
        ]


def operands(name: str, category: str) -> list[tuple[str, str]]:
    """For each dtype in a category: the line that declares an operand, and how to pass it."""
    if category == "number":
        return [("", number) for number in NUMBERS]
    sizes = "2" if category == "tensor" else ""
    return [(f"{name}: {dtype}[{sizes}]\n", name) for dtype in DTYPES]


def outcome_digit(answer: Answer) -> str:
    if answer["status"] == "ok":
        return DIGITS[DTYPES.index(answer["outputs"][0]["dtype"])]
    return REFUSED if answer["status"] == "error" else FAILED


def family_ops() -> dict[str, Op]:
    """The tensor ops of the built-in families, by name."""
    lines = (ROOT / "core" / "tensor" / "aten_ops.tsv").read_text().splitlines()[1:]
    ops = (Op(*line.split("\t")) for line in lines)
    named = {op.name: op for op in ops if op.family and "Tensor" in op.schema}
    return named | {name: Op(name, family, "", "", "") for name, (family, _) in SHORT_NAMES.items()}


def run(binary: Path, *arguments: object, env: Mapping[str, str] | None = None) -> str:
    """Standard output of a metafuzz command. Exits if it fails; it has said why."""
    command = [str(binary.resolve()), *map(str, arguments)]
    try:
        done = subprocess.run(
            command, stdout=subprocess.PIPE, text=True, env={**os.environ, **(env or {})}
        )
    except OSError as error:
        raise SystemExit(f"cannot run {binary}: {error.strerror}") from error
    if done.returncode != 0:
        raise SystemExit(done.returncode)
    return done.stdout


def evaluate(
    binary: Path, backend: str, cases: Sequence[str], env: Mapping[str, str] | None = None
) -> list[Answer]:
    if not cases:
        return []
    with tempfile.NamedTemporaryFile("w", suffix=".case") as file:
        file.writelines(f"case c{i}\n{text}\n" for i, text in enumerate(cases))
        file.flush()
        output = run(binary, "eval", "--backend", backend, "--json", "--values", file.name, env=env)
    return [json.loads(line) for line in output.splitlines()]


def write_calls(folder: Path, family: str, calls: Iterable[Call]) -> None:
    lines = "".join(json.dumps(call, separators=(",", ":")) + "\n" for call in calls)
    (folder / f"{family}.jsonl.xz").write_bytes(lzma.compress(lines.encode()))


def read_calls(folder: Path, family: str) -> list[Call]:
    lines = lzma.decompress((folder / f"{family}.jsonl.xz").read_bytes()).splitlines()
    return [Call(*json.loads(line)) for line in lines]


def write_promotions(folder: Path, table: Mapping[Pairing, str]) -> None:
    lines = ["\t".join([*Pairing._fields, "results"])]
    for pairing, digits in table.items():
        width = len(operands("b", pairing.right))
        rows = (digits[i : i + width] for i in range(0, len(digits), width))
        lines.append("\t".join([*pairing, " ".join(rows)]))
    (folder / "promotion.tsv").write_text("\n".join(lines) + "\n")


def read_promotions(folder: Path) -> dict[Pairing, str]:
    rows = (line.split("\t") for line in (folder / "promotion.tsv").read_text().splitlines()[1:])
    return {Pairing(*fields): digits.replace(" ", "") for *fields, digits in rows}
