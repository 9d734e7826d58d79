"""Holds both built-in sides to the answers recorded from PyTorch eager. Needs no PyTorch."""

from __future__ import annotations

import hashlib
import json
import lzma
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

DENSE = [
    "blas",
    "copy",
    "dynamic",
    "factory",
    "foreach",
    "index",
    "pointwise",
    "query",
    "random",
    "reduction",
    "sparse",
    "view",
]
MODELS = ["conv", "fft", "jagged", "lapack", "loss", "norm", "pool"]
# Eager has no answers for these without an accelerator.
NOT_ON_THE_CPU = {
    "aten._pin_memory.default",
    "aten._resize_output.default",
    "aten._resize_output_.default",
}


def score(root: Path, binary: Path, *arguments: object) -> dict[str, dict[str, int]]:
    script = root / "scripts/score-answers"
    command = [sys.executable, script, *map(str, arguments), "--binary", binary, "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


@pytest.fixture(scope="module")
def scores(root: Path, binary: Path):
    return {side: score(root, binary, side) for side in ("meta", "reference")}


@pytest.mark.parametrize("side", ["meta", "reference"])
@pytest.mark.parametrize("family", DENSE + MODELS)
def test_family_agrees_with_eager(scores, side, family):
    counts = scores[side][family]
    assert counts["valid"] > 0 and counts["invalid"] > 0
    assert (counts["with_values"] > 0) == (side == "reference") or family == "random"
    assert counts["unexplained"] == 0, f"'scripts/score-answers {side} {family}' shows the cases"


@pytest.mark.parametrize("side", ["meta", "reference"])
def test_every_dtype_pair_promotes_as_in_eager(scores, side):
    counts = scores[side]["promotion"]
    hint = f"'scripts/score-answers {side} promotion' shows the cases"
    assert counts["agree"] == counts["valid"] > 0, hint
    assert counts["refused"] == counts["invalid"] > 0, hint


def recorded(root: Path, family: str) -> list:
    lines = lzma.decompress((root / f"corpus/answers/{family}.jsonl.xz").read_bytes())
    return [json.loads(line) for line in lines.splitlines()]


def test_every_overload_has_twenty_valid_calls(root, metafuzz):
    valid = Counter(
        text.splitlines()[-1].split(" = ")[1].split("(")[0]
        for family in DENSE + MODELS
        for text, answer in recorded(root, family)
        if answer["status"] == "ok"
    )
    ops = [op for op in metafuzz("ops", "--json").json_lines() if "Tensor" in op["schema"]]
    assert ops
    valid["nested.jagged.default"] = valid["jagged"]
    valid.update({f"sparse.{name}.default": valid[f"sparse_{name}"] for name in ("coo", "csr")})
    assert {op["op"] for op in ops if valid[op["op"]] < 20} == NOT_ON_THE_CPU


@pytest.mark.parametrize(
    ("field", "wrong", "column"),
    [
        ("dtype", "f64", "agree"),
        ("sizes", [3, 2], "agree"),
        ("strides", [3, 1], "agree"),
        ("offset", 1, "agree"),
        ("alias", "x", "agree"),
        ("values", [-1, -3, -5, -2, -4, -1.01], "values_agree"),
    ],
)
def test_scorer_notices_each_field(root, binary, tmp_path, field, wrong, column):
    text = "x: f32[2, 3][1, 2]\ny = aten.neg.default(x)\n"
    right = {"dtype": "f32", "sizes": [2, 3], "strides": [1, 2], "offset": 0, "alias": None}
    right["values"] = [-1.0, -3.0, -5.0, -2.0, -4.0, -1.0]
    calls = [[text, {"status": "ok", "outputs": [o]}] for o in (right, {**right, field: wrong})]
    lines = "\n".join(map(json.dumps, calls))
    (tmp_path / "pointwise.jsonl.xz").write_bytes(lzma.compress(lines.encode()))
    counts = score(root, binary, "reference", "--folder", tmp_path)["pointwise"]
    assert (counts["valid"], counts[column], counts["unexplained"]) == (2, 1, 1)


@pytest.mark.parametrize("side", ["meta", "reference"])
@pytest.mark.parametrize(
    "wrong",
    [
        {"layout": "sparse_csr"},
        {"sparse_dim": 2},
        {"dense_dim": 1},
        {"index_dtype": "i32"},
        {"nnz": 4},
        {"coalesced": False},
    ],
    ids=lambda wrong: min(wrong),
)
def test_scorer_notices_each_field_of_a_sparse_format(root, binary, tmp_path, side, wrong):
    text = "x: f32[3] = [1, 0, 2]\ny = aten.to_sparse.default(x)\n"
    right = {"layout": "sparse_coo", "sparse_dim": 1, "dense_dim": 0, "index_dtype": "i64"}
    right |= {"nnz": 2, "coalesced": True}
    outputs = [{"dtype": "f32", "sizes": [3], "sparse": each} for each in (right, right | wrong)]
    lines = "\n".join(json.dumps([text, {"status": "ok", "outputs": [o]}]) for o in outputs)
    (tmp_path / "sparse.jsonl.xz").write_bytes(lzma.compress(lines.encode()))
    counts = score(root, binary, side, "--folder", tmp_path)["sparse"]
    assert (counts["valid"], counts["agree"]) == (2, 1)


def test_an_exception_covers_one_case_needs_a_reason_and_must_still_apply(root, binary, tmp_path):
    wrong = {"status": "ok", "outputs": [{"scalar": "float"}]}
    texts = [f"x: f32[{size}]\ny = aten.neg.default(x)\n" for size in (1, 2)]
    lines = "\n".join(json.dumps([text, wrong]) for text in texts)
    (tmp_path / "pointwise.jsonl.xz").write_bytes(lzma.compress(lines.encode()))
    (tmp_path / "exceptions").mkdir()
    first, second = (hashlib.blake2b(text.encode(), digest_size=4).hexdigest() for text in texts)

    def unexplained(listing):
        (tmp_path / "exceptions/pointwise.txt").write_text(listing)
        return score(root, binary, "meta", "--folder", tmp_path)["pointwise"]["unexplained"]

    assert unexplained(f"# Why.\nmeta aten.neg.default dtype {first} {second}\n") == 0
    assert unexplained(f"# Why.\nmeta aten.neg.default dtype {first}\n") == 1
    assert unexplained(f"# Why.\nreference aten.neg.default dtype {first} {second}\n") == 2
    assert unexplained(f"# Why.\nmeta aten.neg.default dtype {first} {second} 00000000\n") == 1
    with pytest.raises(subprocess.CalledProcessError):
        unexplained(f"meta aten.neg.default dtype {first} {second}\n")
