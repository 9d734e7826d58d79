"""Sparse tensors on the built-in sides. Only the last test needs PyTorch."""

from __future__ import annotations

import pytest

COO = "i: i64[2, 3] = [1, 0, 1, 2, 0, 2]\nv: f32[3] = [1, 2, 4]\ns = sparse_coo(i, v, [2, 3])\n"
CSR = (
    "crow: i32[3] = [0, 1, 3]\ncol: i32[3] = [0, 1, 2]\nv: f32[3] = [1, 2, 4]\n"
    "s = sparse_csr(crow, col, v, [2, 3])\n"
)
SIDES = ["meta", "reference"]


def ask(metafuzz, side, text, *flags):
    return metafuzz("eval", "--backend", side, "--json", *flags, "-", stdin=text).json()


@pytest.mark.parametrize("side", SIDES)
def test_a_transposed_csr_tensor_is_csc(metafuzz, side):
    [output] = ask(metafuzz, side, CSR + "y = aten.t.default(s)")["outputs"]
    assert output["sizes"] == [3, 2]
    assert output["sparse"] == {
        "layout": "sparse_csc",
        "sparse_dim": 2,
        "dense_dim": 0,
        "index_dtype": "i32",
        "nnz": 3,
    }


@pytest.mark.parametrize(
    ("text", "values"),
    [(COO, [2, 0, 0, 0, 0, 5]), (CSR + "y = aten.t.default(s)", [1, 0, 0, 2, 0, 4])],
    ids=["repeated indices", "csc"],
)
def test_the_values_are_those_of_the_dense_form(metafuzz, text, values):
    assert ask(metafuzz, "reference", text, "--values")["outputs"][0]["values"] == values


@pytest.mark.parametrize(
    ("call", "bounds", "stored"),
    [("coalesce.default(s)", [1, 3], 2), ("add.Tensor(s, s)", [3, 6], 3)],
)
def test_meta_bounds_the_number_of_stored_elements(metafuzz, call, bounds, stored):
    fake, real = (ask(metafuzz, side, f"{COO}y = aten.{call}") for side in SIDES)
    assert fake["symbols"][fake["outputs"][0]["sparse"]["nnz"]] == bounds
    assert real["outputs"][0]["sparse"]["nnz"] == stored


@pytest.mark.parametrize("side", SIDES)
def test_only_atens_constructors_share_their_components(metafuzz, side):
    shared = COO + "u = aten._sparse_coo_tensor_unsafe.default(i, v, [2, 3])\n"
    aliases = [
        ask(metafuzz, side, f"{shared}y = aten._values.default({name})")["outputs"][0]["alias"]
        for name in "su"
    ]
    assert aliases == [None, "v"]


@pytest.mark.parametrize(
    "text",
    [
        COO.replace("[2, 3])", "[2, 2])"),
        COO.replace("[2, 3])", "[2, 3], True)"),
        CSR.replace("[0, 1, 3]", "[0, 4, 3]"),
        CSR.replace("[0, 1, 3]", "[1, 1, 3]"),
        CSR.replace("[0, 1, 2]", "[0, 2, 1]"),
    ],
)
def test_a_declaration_refuses_bad_indices(metafuzz, text):
    refusal = ask(metafuzz, "reference", text)
    assert (refusal["status"], refusal["data"]) == ("error", True)


def test_indices_that_are_overwritten_are_not_followed(metafuzz):
    text = COO + "j = aten._indices.default(s)\nk = aten.fill_.Scalar(j, 1000000)\n"
    [output] = ask(metafuzz, "reference", text + "y = aten.clone.default(s)", "--values")["outputs"]
    assert "values" not in output
    refusal = ask(metafuzz, "reference", text + "y = aten.to_dense.default(s)")
    assert refusal["status"] == "unsupported"
    assert "out of range" in refusal["message"]


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(
    "text",
    [
        COO + "y = aten.sin.default(s)",
        COO + "y = aten.cat.default([s, s])",
        COO + "o: i64[2] = [0, 3]\nn = jagged(v, o)\ny = aten.add.Tensor(n, s)",
        "x: f32[2, 2]\ny = aten.to_sparse.default(x, layout=torch.sparse_bsr, blocksize=[1, 1])",
        "x: f32[2, 2, 2]\ny = aten.to_sparse_csr.default(x)",
        "i: i64[1, 2]\nv: f32[1, 2]\n"
        "s = aten._sparse_csr_tensor_unsafe.default(i, i, v, [1, 1, 2])\n"
        "y = aten.clone.default(s)",
    ],
    ids=["other op", "in a list", "with a jagged tensor", "blocks", "batch", "constructed batch"],
)
def test_what_is_not_modelled_is_unsupported(metafuzz, side, text):
    assert ask(metafuzz, side, text)["status"] == "unsupported"


def test_the_pattern_asks_for_sparse_operands(metafuzz):
    def declarations(pattern):
        printed = metafuzz("generate", "--ops", pattern, "--cases", 100, "--seed", 1).stdout
        return printed.count(" = sparse_")

    assert declarations("sparse:clone") > 70
    assert declarations("clone.default") == 0


@pytest.mark.parametrize("flags", [[], ["--symbolic"]], ids=["static", "symbolic"])
def test_the_built_in_pair_agrees(metafuzz, flags):
    run = metafuzz("fuzz", "--ops", "sparse:*", "--cases", 8000, "--seed", 1, "--json", *flags)
    assert run.json()["findings"] == []
    assert run.json()["valid"] > 0.8 * run.json()["calls"]


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("folder", ["seeds", "regressions"])
def test_the_stored_cases_agree_with_eager(metafuzz, root, torch_python, side, folder):
    flags = ["--fake", side, "--real", "torch-eager", "--python", torch_python, "--strict"]
    run = metafuzz("repro", *flags, "--json", root / "corpus" / folder / "sparse.case").json()
    assert run["findings"] == []
    assert run["valid"] > 0
