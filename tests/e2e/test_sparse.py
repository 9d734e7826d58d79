"""Sparse tensors on PyTorch's backends."""

import pytest
from helpers import findings_of_seeds, run_scripts

COO = "i: i64[2, 3] = [0, 1, 1, 0, 2, 1]\nv: f32[3]\ns = sparse_coo(i, v, [2, 3])\n"
CSR = "r: i32[3] = [0, 1, 2]\nc: i32[2] = [0, 0]\nv: f32[2]\ns = sparse_csr(r, c, v, [2, 1])\n"


@pytest.fixture
def flags(torch_python):
    return ["--torch", "--python", torch_python]


def test_a_sparse_result_is_described(metafuzz, torch_python):
    flags = ["--backend", "torch-eager", "--python", torch_python, "--values", "--json", "-"]
    [output] = metafuzz("eval", *flags, stdin=CSR + "y = aten.t(s)").json()["outputs"]
    stored = {"sparse_dim": 2, "dense_dim": 0, "index_dtype": "i32", "nnz": 2}
    assert output == {
        "dtype": "f32",
        "sizes": [1, 2],
        "sparse": {"layout": "sparse_csc", **stored},
        "opaque": "torch.sparse_csc tensor",
        "values": [1, 2],
    }


def test_the_number_of_stored_elements_is_not_compared(metafuzz, flags):
    calls = [COO + "y = aten._values(s)", COO + "y = aten._nnz(s)", CSR + "y = aten.col_indices(s)"]
    text = "".join(f"case {i}\n{call}\n" for i, call in enumerate(calls))
    report = metafuzz("repro", *flags, "--strict", "--json", "-", stdin=text).json()
    assert (report["valid"], report["findings"]) == (6, [])


def test_bad_indices_are_refused_for_their_contents(metafuzz, flags):
    text = COO.replace("[2, 3])", "[2, 2])")
    report = metafuzz("repro", *flags, "--json", "-", stdin=text).json()
    assert report["not_compared"] == {"contents": 1}


def test_findings_are_shrunk_and_their_scripts_show_them(metafuzz, tmp_path, flags, torch_python):
    wide = COO.replace("[2, 3])", "[7, 9])")
    seeds = (
        f"case flag\n{wide}y = aten.clone(s)\ncase select\n{CSR}y = aten.select.int(s, -1, -1)\n"
    )
    findings = findings_of_seeds(metafuzz, tmp_path, seeds, *flags, "--ops", "clone,select")
    by_name = {each["name"]: each for each in findings}
    assert by_name["flag"]["detail"] == "is_coalesced True on torch-fake, False on torch-eager"
    assert "sparse COO" in by_name["flag"]["trigger"] and ", [1])" in by_name["flag"]["case"]
    assert "Sparse CSR tensors do not have strides" in by_name["select"]["detail"]
    shown = run_scripts(torch_python, [each["folder"] / "repro.py" for each in findings])
    assert [(code, output.splitlines()[-1]) for code, output in shown] == [
        (1, f"{each['kind']} mismatch") for each in findings
    ]


def test_a_campaign_tries_sparse_operands_on_any_op(metafuzz, flags):
    limits = ["--ops", "aten.select.int", "--cases", 3000, "--seed", 1, "--json"]
    findings = metafuzz("fuzz", *flags, *limits, code=1).json()["findings"]
    assert any("Sparse CSR tensors do not have strides" in each["detail"] for each in findings)


def test_the_elements_of_a_malformed_tensor_are_not_read(metafuzz, torch_python):
    text = "i: i64[1, 1] = [1000000000]\nv: f32[1]\ny = aten._sparse_coo_tensor_unsafe(i, v, [2])"
    flags = ["--backend", "torch-eager", "--python", torch_python, "--values", "--json", "-"]
    [output] = metafuzz("eval", *flags, stdin=text).json()["outputs"]
    assert output["sizes"] == [2] and "values" not in output


@pytest.mark.parametrize(
    ("layout", "parts"), [("bsr", "c: i64[0]\nv: f32[0]"), ("csr", "c: i64[]\nv: f32[1]")]
)
def test_a_tensor_with_a_part_of_too_few_dims_is_opaque(metafuzz, torch_python, layout, parts):
    case = f"r: i64[2] = [0, 0]\n{parts}\n"
    case += f"y = aten._sparse_{layout}_tensor_unsafe(r, c, v, [2, 2])"
    flags = ["--backend", "torch-eager", "--python", torch_python, "--json", "-"]
    [output] = metafuzz("eval", *flags, stdin=case).json()["outputs"]
    assert output == {"opaque": f"torch.sparse_{layout} tensor"}
