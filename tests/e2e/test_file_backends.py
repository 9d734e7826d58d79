"""A backend in one Python file, and the conventions that such a runtime may have."""

import subprocess

import pytest
from helpers import case_file, findings_of_seeds, run_scripts

RUNTIME = """
import os
import torch

aten = torch.ops.aten
FAULTY = {faulty}
KERNELS = {{
    aten.neg.default: lambda x: (-x).contiguous(),
    aten.exp.default: lambda x: x.exp() * 1.001,
    # These two are right, but for rounding and for what eager leaves undefined.
    aten.floor_divide.default: lambda x, y: (x / y).floor(),
    aten._to_copy.default: lambda x, dtype: x.nan_to_num(0).clamp(-100, 100).to(dtype),
}}
if FAULTY:
    KERNELS |= {{
        aten.abs.default: lambda x: x.abs().double() if x.dim() > 1 else x.abs(),
        aten.sin.default: lambda x: os.abort(),
        aten.cos.default: lambda x: x[9],
        aten.hardtanh_backward.default: lambda g, x, low, high: g * ((x >= low) & (x <= high)),
    }}


class Runtime(torch.fx.Interpreter):
    def call_function(self, op, args, kwargs):
        if op is aten.tan.default:
            raise NotImplementedError("no tan")
        return KERNELS.get(op, op)(*args, **kwargs)


def run(program, inputs):
    return tuple(x.numpy() if x.dtype == torch.int64 else x for x in Runtime(program).run(*inputs))
"""
CASES = {
    "layout": "x: f32[2, 3][1, 2]\ny = aten.neg.default(x)",
    "inexact": "x: f32[2]\ny = aten.exp.default(x)",
    "dtype": "x: f32[4, 3]\ny = aten.abs.default(x)",
    "dies": "x: f32[2]\ny = aten.sin.default(x)",
    "raises": "x: f32[2]\ny = aten.cos.default(x)",
    "lacks": "x: f32[2]\ny = aten.tan.default(x)",
    "boundary": "g: f32[1]\nx: f32[1]\ny = aten.hardtanh_backward.default(g, x, -1, 1)",
    "tuple": "x: f32[2, 3]\nm = aten.max.dim(x, 0)\ny = aten.add.Tensor(m[0], m[1])",
    "rounding": "x: f32[1]\ny: f32[1] = [0.1]\nz = aten.floor_divide.default(x, y)",
    "overflow": "x: f32[2] = [nan, 1e20]\ny = aten._to_copy.default(x, dtype=torch.int32)",
}


def cases(*names):
    return case_file({name: CASES[name] for name in names})


@pytest.fixture
def flags(tmp_path, torch_python):
    (tmp_path / "old.py").write_text(RUNTIME.format(faulty=False))
    (tmp_path / "new.py").write_text(RUNTIME.format(faulty=True))
    return ("--fake", "new.py", "--real", "torch-eager", "--python", torch_python)


def test_each_fault_is_shrunk_and_has_a_script(metafuzz, tmp_path, flags, torch_python):
    findings = findings_of_seeds(metafuzz, tmp_path, cases(*CASES), *flags, "--ops", "aten.*")
    by_name = {finding["name"]: finding for finding in findings if finding["name"]}
    assert {name: finding["kind"] for name, finding in by_name.items()} == {
        "layout": "stride",
        "inexact": "value",
        "dtype": "dtype",
        "dies": "crash",
        "raises": "rejects-valid",
        "lacks": "unsupported",
        "boundary": "value",
    }
    assert "f32[1, 1]" in by_name["dtype"]["case"]
    scripts = [finding["folder"] / "repro.py" for finding in by_name.values()]
    assert [code for code, _ in run_scripts(torch_python, scripts)] == [1] * len(scripts)
    (tmp_path / "new.py").write_text("def run(program, inputs):\n    return program(*inputs)\n")
    assert [code for code, _ in run_scripts(torch_python, scripts)] == [0] * len(scripts)


def test_conventions_leave_out_findings_and_stay_with_the_campaign(metafuzz, tmp_path, flags):
    loose = ("--ignore", "stride,offset", "--tolerance", 20)
    text = cases("layout", "inexact", "dtype")
    [found] = findings_of_seeds(metafuzz, tmp_path, text, *flags, *loose)
    assert found["kind"] == "dtype"
    origin = metafuzz("repro", found["folder"], "--json", code=1).json()["origin"]
    assert (origin["ignore"], origin["tolerance"]) == ("offset,stride", 20)
    refused = metafuzz("fuzz", *flags, "--since", "metafuzz-out", "--out", "next", code=2)
    assert "another --ignore or --tolerance" in refused.stderr


def test_an_ignored_kind_is_never_called_fixed(metafuzz, build):
    build("ALWAYS_CONTIGUOUS")
    metafuzz("fuzz", "--fake", "./new.so", "--real", "./new.so", "--cases", 2000, code=1)
    result = metafuzz(
        "repro", "metafuzz-out", "--ignore", "stride", "--kind", "stride", "--json", code=None
    )
    assert result.json()["findings"] == []
    assert {each["reason"] for each in result.json()["undecided"]} == {"its kind is ignored"}


def test_an_earlier_file_tells_regressions_from_old_bugs(metafuzz, flags):
    text = cases("layout", "dtype")
    result = metafuzz("repro", "-", *flags, "--before-fake", "old.py", "--json", stdin=text, code=1)
    history = {finding["name"]: finding["regression"] for finding in result.json()["findings"]}
    assert history == {"layout": False, "dtype": True}


@pytest.mark.parametrize(
    ("source", "more", "code", "message"),
    [
        ("def go(): pass", [], 3, "new.py must define a function `run(program, inputs)`"),
        ("\nimport no_such_runtime", [], 3, 'new.py", line 2'),
        ("def run(program, inputs): return inputs[0]", [], 1, "must return a tuple of 1 results"),
        ("", ["--ignore", "strides"], 2, "Did you mean 'stride'?"),
        ("", ["--tolerance", "0"], 2, "--tolerance needs a number above 0"),
    ],
)
def test_mistakes_are_explained(metafuzz, tmp_path, flags, source, more, code, message):
    (tmp_path / "new.py").write_text(source)
    result = metafuzz("repro", "-", *flags, *more, stdin=cases("inexact"), code=code)
    assert message in result.stdout + result.stderr


def test_the_onnx_example_finds_a_wrong_dtype(metafuzz, root, torch_python, require):
    has_onnx = (
        subprocess.run([torch_python, "-c", "import onnxruntime, onnxscript"]).returncode == 0
    )
    require(has_onnx, "needs onnxruntime and onnxscript: run scripts/test --torch")
    flags = (
        "--fake",
        root / "examples/onnx_export.py",
        "--real",
        "torch-eager",
        "--python",
        torch_python,
    )
    search = ("--ops", "amax,pow,bitwise_*_shift", "--seed", 1, "--cases", 60)
    result = metafuzz("fuzz", *flags, "--ignore", "stride,offset,alias", *search, "--json", code=1)
    assert "dtype" in {finding["kind"] for finding in result.json()["findings"]}
