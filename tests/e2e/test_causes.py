"""The function that each finding names as its cause, and where a crash was."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import case_file

OPS = Path(__file__).with_name("blamed_ops.py")
TRANSPOSED = "x: f32[2, 2][1, 2]\n"
REFS, WRAPPERS = "torch/_refs/__init__.py", "torch/_prims_common/wrappers.py"
FAKE = "torch/_subclasses/fake_tensor.py"
IN_PYTORCH = {
    "own-kernel": (
        "x: c64[2, 2][1, 2]\ny = aten.angle.default(x)",
        ("torch/_meta_registrations.py", "meta_angle"),
    ),
    "inner-call": (
        "x: f32[2, 2, 2, 2][8, 1, 4, 2]\ny = aten.fft_fftshift.default(x)",
        (REFS, "roll"),
    ),
    "helper": (
        "x: f32[3, 2, 6][2, 6, 1]\ny = aten.upsample_nearest1d.default(x, [2])",
        ("torch/_decomp/decompositions.py", "_upsample_nearest"),
    ),
    "resized-out": (
        TRANSPOSED + "out: f32[0]\ny = aten.sinh.out(x, out=out)",
        (WRAPPERS, "_maybe_resize_out"),
    ),
    "restrided-out": (
        "x: f32[3, 4, 3]\nout: f32[9, 6][1, 9]\n"
        "y = aten.im2col.out(x, [3, 1], [1, 1], [0, 0], [1, 1], out=out)",
        ("torch/_decomp/decompositions.py", "im2col"),
    ),
    "promotion": (
        "x: f16[2, 2][2, 0]\nz: f16[2, 2][1, 2]\ny = aten.mul.Tensor(x, z)",
        (WRAPPERS, "_maybe_convert_to_dtype"),
    ),
    "broadcast": (
        "x: f32[1, 1, 2][1, 1, 1]\nz: f32[2, 1]\ny = aten.ne.Tensor(x, z)",
        (REFS, "_maybe_broadcast"),
    ),
    "cached-out": (
        "x: f32[1]\nout: f32[0]\ny = aten.zeros_like.out(x, out=out)",
        (FAKE, "_make_cache_entry"),
    ),
    "gradient": (
        "x: f32[2, 2][1, 2] requires_grad\nt: f32[2, 2]\n"
        "y = aten.elu.default(x)\ng = grad([y], [x], [t])",
        ("torch/_decomp/decompositions.py", "elu_backward"),
    ),
    "real-result": (
        "r: i64[2] = [0, 0]\nc: i64[0]\nv: f32[0]\n"
        "y = aten.sparse_csr_tensor.crow_col_value(r, c, v)",
        (None, "aten.sparse_csr_tensor.crow_col_value"),
    ),
    "cpp": (
        "x: f32[1, 1, 1]\ny = aten._fused_sdp_choice.default(x, x, x)",
        (None, "aten._fused_sdp_choice.default"),
    ),
}


def replay(metafuzz, python, cases, *flags, env=None):
    text = case_file(cases)
    flags = [*(flags or ["--torch"]), "--python", python, "--json"]
    findings = metafuzz("repro", *flags, "-", stdin=text, code=1, env=env).json()["findings"]
    return {each["name"]: each for each in reversed(findings) if each["level"] == "error"}


def defining_line(folder, cause):
    return (folder / cause["file"]).read_text().splitlines()[cause["line"] - 1].strip()


def test_causes_in_pytorch(metafuzz, torch_python):
    findings = replay(metafuzz, torch_python, {name: x[0] for name, x in IN_PYTORCH.items()})
    named = {name: (f["cause"]["file"], f["cause"]["function"]) for name, f in findings.items()}
    assert named == {name: x[1] for name, x in IN_PYTORCH.items()}
    assert len({finding["group"] for finding in findings.values()}) == len(IN_PYTORCH)
    assert [findings.pop(name)["cause"]["line"] for name in ("cpp", "real-result")] == [None, None]
    for finding in findings.values():
        cause = finding["cause"]
        packages = Path(finding["cause_path"].removesuffix(cause["file"]))
        assert defining_line(packages, cause).startswith(f"def {cause['function']}(")


@pytest.mark.parametrize(
    ("flags", "case", "function"),
    [
        (
            ["--fake", "torch-meta"],
            "x: bf16[3, 6]\ny = aten.native_layer_norm.default(x, [6], None, None, 1e-4)",
            "native_layer_norm",
        ),
        (["--fake", "torch-fake", "--symbolic"], IN_PYTORCH["inner-call"][0], "roll"),
        (
            ["--fake", "torch-decomp"],
            "x: f32[1, 1, 2]\ny = aten.upsample_linear1d.vec(x, None, False, [1.4])",
            "_upsample_linear_vec",
        ),
    ],
)
def test_causes_on_other_backends(metafuzz, torch_python, flags, case, function):
    findings = replay(metafuzz, torch_python, {"a": case}, *flags, "--real", "torch-eager")
    assert findings["a"]["cause"]["function"] == function


def test_a_compiled_stage_names_its_decomposition_or_lowering(metafuzz, torch_python):
    cases = {
        "fake": IN_PYTORCH["own-kernel"][0],
        "aot": "x: f32[2]\ny = staged.adds_one.default(x)",
        "inductor": "x: f32[1, 2, 2]\n"
        "y = aten.avg_pool2d_backward.default(x, x, [1], [1], [0], False, True, None)",
    }
    flags = ["--compile", "--import", OPS.with_name("compiled_ops.py")]
    findings = replay(metafuzz, torch_python, cases, *flags)
    assert {name: (f["stage"], f["cause"]["file"]) for name, f in findings.items()} == {
        "fake": ("fake", "torch/_meta_registrations.py"),
        "aot": ("aot", "compiled_ops.py"),
        "inductor": ("inductor", "torch/_inductor/lowering.py"),
    }


def test_planted_regressions_name_the_edited_function(metafuzz, root, tmp_path, torch_python):
    def bench(*words):
        command = [sys.executable, root / "bench/regressions", *words]
        return subprocess.check_output(command, text=True)

    def score(*flags):
        flags = ["--torch", "--python", tmp_path / "copy/python", "--json", *flags]
        run = metafuzz("repro", *flags, "copy/witnesses.case", code=1)
        (tmp_path / "run.json").write_text(run.stdout)
        return bench("causes", planted, tmp_path / "run.json")

    planted = root / "bench/planted/fourth.json"
    bench("plant", planted, tmp_path / "copy", "--python", torch_python)
    # One edit changes only what a caller passes to its helper, which takes two builds to tell.
    assert score().split()[:3] == ["21", "of", "22"]
    assert score("--before-python", torch_python).split()[:3] == ["22", "of", "22"]


def test_a_custom_op_names_the_users_kernel(metafuzz, each_torch_python):
    ops = ["restrides", "restrides_too", "refuses", "writes"]
    cases = {op: f"{TRANSPOSED}y = blamed.{op}.default(x)" for op in ops}
    findings = replay(metafuzz, each_torch_python, cases, "--torch", "--import", OPS)
    functions = ["forgets_strides", "forgets_strides", "refuses", "writes_to_input"]
    for op, function in zip(ops, functions, strict=True):
        assert defining_line(OPS.parent, findings[op]["cause"]).startswith(f"def {function}(")
    assert len({finding["group"] for finding in findings.values()}) == 3


def test_reports_say_when_eager_breaks_the_schema(metafuzz, tmp_path, torch_python):
    (tmp_path / "a.case").write_text("x: f32[1]\ny = aten.dequantize.self(x)\n")
    flags = ["--python", torch_python, "--ops", "aten.dequantize.self", "--seeds", "a.case"]
    shown = metafuzz("fuzz", "--torch", *flags, "--cases", 1, code=1).stdout
    assert "cause: the eager kernel of aten.dequantize.self" in shown
    reports = (tmp_path / "metafuzz-out/causes").glob("*/report.md")
    titles = [report.read_text().splitlines()[0] for report in reports]
    assert sum("torch-eager contradicts the op's schema" in title for title in titles) == 1


@pytest.fixture(scope="module")
def failing_library(compile_plugin, tmp_path_factory):
    return compile_plugin(
        "tests/e2e/plugins/fails.c", output=tmp_path_factory.mktemp("native") / "libfails.so"
    )


def test_a_crash_names_its_library_and_shows_its_last_output(
    metafuzz, tmp_path, torch_python, failing_library
):
    (tmp_path / "a.case").write_text(
        "case python\nx: f32[1]\ny = blamed.aborts.default(x)\n"
        "case native\nx: f32[1]\ny = blamed.native.default(x)\n"
        "case eager\nx: f32[2, 2, 1]\ny = aten._remove_batch_dim.default(x, 0, 2, -4)\n"
    )
    flags = ["--python", torch_python, "--import", OPS, "--seeds", "a.case", "--cases", 3]
    flags += ["--ops", "blamed.aborts,blamed.native,_remove_batch_dim"]
    env = {"BLAMED_LIBRARY": failing_library}
    shown = metafuzz("fuzz", "--torch", *flags, code=1, env=env).stdout
    report = json.loads((tmp_path / "metafuzz-out/report.json").read_text())
    findings = {finding["name"]: finding for finding in report["findings"]}
    assert {name: finding["library"] for name, finding in findings.items()} == {
        "python": "blamed_ops.py",
        "native": "libfails.so",
        "eager": "libtorch_cpu.so",
    }
    assert findings["python"]["cause"]["function"] == "complains_and_aborts"
    assert findings["python"]["last_output"].splitlines()[:-1] == [
        f"line {n}" for n in range(9, 20)
    ]
    assert "Assertion `rows > 0' failed." in findings["native"]["last_output"]
    assert "| Assertion `rows > 0' failed ?[31m\n" in shown
    assert "PyTorch eager itself, in these ops (1): aten._remove_batch_dim.default\n" in shown


@pytest.mark.parametrize("command", ["repro", "fuzz"])
def test_a_crash_of_a_plugin_names_its_library_and_last_output(
    metafuzz, tmp_path, failing_library, command
):
    (tmp_path / "a.case").write_text("x: f32[1]\ny = fails.copy.default(x)\n")
    words = ["a.case"] if command == "repro" else ["--cases", 1, "--seeds", "a.case"]
    sides = ["--fake", failing_library, "--real", failing_library]
    [finding] = metafuzz(command, *sides, "--json", *words, code=1).json()["findings"]
    assert (finding["library"], finding["cause"]) == ("libfails.so", None)
    assert finding["last_output"].endswith("Assertion `rows > 0' failed.")
