"""Jagged tensors, from the case syntax to findings in PyTorch."""

from __future__ import annotations

import pytest

ROWS = "v: f32[5, 2]\noffsets: i64[4] = [0, 2, 2, 5]\nn = jagged(v, offsets)\n"
SIDES = ["meta", "reference"]


@pytest.fixture
def answer(metafuzz, tmp_path):
    def ask(backend, text, *flags):
        (tmp_path / "a.case").write_text(text)
        return metafuzz("eval", "--backend", backend, "--json", *flags, "a.case").json()

    return ask


@pytest.mark.parametrize("side", SIDES)
def test_a_result_is_described_by_its_values_and_rows(answer, side):
    assert answer(side, ROWS + "y = aten.transpose.int(n, 1, 2)")["outputs"] == [
        {
            "dtype": "f32",
            "sizes": [2, 5],
            "strides": [1, 2],
            "offset": 0,
            "alias": "v",
            "jagged": {"batch": 3, "ragged_dim": 2},
        }
    ]


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(
    "call",
    ["narrow.default(n, {}, 0, 1)", "squeeze.dim(n, {})", "cat.default([n, n], {})"],
)
@pytest.mark.parametrize("dim", [0, 1])
def test_a_refusal_names_the_dim(answer, side, call, dim):
    refusal = answer(side, f"{ROWS}y = aten.{call.format(dim)}")
    assert refusal["status"] == "error"
    assert f"dim {dim}" in refusal["message"]


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(("offsets", "status"), [("offsets", "ok"), ("equal", "error")])
def test_tensors_combine_only_if_they_share_offsets(answer, side, offsets, status):
    other = f"equal: i64[4] = [0, 2, 2, 5]\nm = jagged(v, {offsets})\n"
    assert answer(side, ROWS + other + "y = aten.add.Tensor(n, m)")["status"] == status


def test_rows_are_reduced_apart(answer):
    sums = answer("reference", ROWS + "y = aten.sum.dim_IntList(n, [1])", "--values")
    assert sums["outputs"][0]["values"] == [4, 6, 0, 0, 11, 9]


def test_the_fake_side_bounds_the_length_of_a_row(answer):
    row = answer("meta", ROWS + "y = aten.select.int(n, 0, 0)")
    assert row["symbols"][row["outputs"][0]["sizes"][0]] == [0, 5]


@pytest.mark.parametrize("offsets", ["0, 3, 2", "0, 1, 6", "1, 2, 5", "-1, 0, 5"])
def test_offsets_must_describe_rows(answer, offsets):
    refusal = answer("reference", f"v: f32[5]\no: i64[3] = [{offsets}]\nn = jagged(v, o)")
    assert (refusal["status"], refusal["data"]) == ("error", True)


@pytest.mark.parametrize("flags", [[], ["--symbolic"]], ids=["static", "symbolic"])
def test_the_built_in_pair_agrees(metafuzz, flags):
    run = metafuzz("fuzz", "--ops", "jagged:*", "--cases", 8000, "--seed", 1, "--json", *flags)
    assert run.json()["findings"] == []
    assert run.json()["valid"] > 0.8 * run.json()["calls"]


def test_the_seeds_agree_with_eager(metafuzz, root, torch_python):
    flags = ["--fake", "reference", "--real", "torch-eager", "--python", torch_python, "--json"]
    run = metafuzz("repro", *flags, root / "corpus/seeds/jagged.case").json()
    assert run["valid"] == run["calls"] > 0


@pytest.mark.parametrize("family", ["jagged", "sparse"])
def test_saved_calls_keep_their_layouts(metafuzz, tmp_path, family):
    metafuzz("fuzz", "--ops", f"{family}:*", "--cases", 2000, "--seed", 1, "--save-calls", "a.case")
    answers = metafuzz("eval", "--json", "--backend", "reference", "a.case").json_lines()
    assert sum(family in str(answer["outputs"]) for answer in answers if "outputs" in answer) > 1000
    assert [answer for answer in answers if answer["status"] != "ok" and "data" not in answer] == []
