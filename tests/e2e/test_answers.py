"""Holds both built-in sides to the answers recorded from PyTorch eager. Needs no PyTorch."""

from __future__ import annotations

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
# The least share of valid calls that agree, and of invalid calls that each side refuses.
DENSE_SCORES = {"agree": 0.995, "exact": 0.99, "reference": 0.97, "meta": 0.90}
MODEL_SCORES = {"agree": 0.99, "exact": 0.0, "reference": 0.95, "meta": 0.85}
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
    counts, least = scores[side][family], DENSE_SCORES if family in DENSE else MODEL_SCORES
    hint = f"{counts}: 'scripts/score-answers {side} {family}' shows the cases"
    assert counts["valid"] > 0 and counts["invalid"] > 0, hint
    assert counts["agree"] >= least["agree"] * counts["valid"], hint
    assert counts["exact"] >= least["exact"] * counts["valid"], hint
    assert counts["refused"] >= least[side] * counts["invalid"], hint


@pytest.mark.parametrize("families", [DENSE, MODELS], ids=["dense", "models"])
def test_reference_computes_eagers_values(scores, families):
    counts = sum((Counter(scores["reference"][family]) for family in families), Counter())
    assert counts["values_agree"] >= 0.99 * counts["with_values"] > 0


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
    assert (counts["valid"], counts[column]) == (2, 1)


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
