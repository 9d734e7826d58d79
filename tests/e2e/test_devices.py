"""--device, and what an accelerator asks of the worker. No GPU is needed: see mock_cuda.py."""

import re
import subprocess
from pathlib import Path

import pytest

MOCK = Path(__file__).with_name("mock_cuda.py")


@pytest.fixture
def flags(torch_python):
    return ["--python", torch_python, "--import", MOCK, "--json"]


def statuses(metafuzz, flags, ops, env=None):
    text = "".join(f"case {op}\nx: f32[2]\ny = {op}.default(x)\n" for op in ops)
    result = metafuzz("eval", "--backend", "torch-eager", *flags, "-", stdin=text, env=env)
    return [(each["status"], each.get("message", "")) for each in result.json_lines()]


def test_device_moves_the_inputs_or_says_why_not(metafuzz, tmp_path, torch_python):
    (tmp_path / "a.case").write_text("x: f8e4m3fn[2]\ny = aten.clone.default(x)\n")
    command = ["eval", "--backend", "torch-eager", "--python", torch_python, "a.case", "--device"]
    assert metafuzz(*command, "meta").stdout == "f8e4m3fn[2][1] meta\n"
    assert "cannot use cuda:99" in metafuzz(*command, "cuda:99", code=3).stderr
    assert "only on the CPU" in metafuzz("fuzz", "--device", "cuda", code=2).stderr


def test_errors_of_a_device_are_blamed_on_the_call_that_made_them(metafuzz, flags):
    ops = ["gpu.asserts", "aten.neg", "gpu.overruns", "aten.neg", "gpu.exhausts", "aten.neg"]
    asserts, *others = statuses(metafuzz, [*flags, "--device", "cuda"], ops)
    assert asserts == ("error", "RuntimeError: CUDA error: device-side assert triggered")
    assert [status for status, _ in others] == ["ok", "crash", "ok", "error", "ok"]


def test_running_out_of_device_memory_is_no_refusal(metafuzz, flags):
    case = "x: f32[2]\ny = gpu.exhausts.default(x)\n"
    report = metafuzz("repro", "--torch", *flags, "-", stdin=case, code=3).json()
    assert report["not_compared"] == {"too-large": 1}


def test_a_worker_is_replaced_after_an_assertion(metafuzz, flags):
    flags += ["--ops", "gpu.checks_rank", "--cases", 300, "--seed", 1, "--jobs", 1]
    report = metafuzz("fuzz", "--torch", *flags).json()
    assert report["not_compared"]["contents"] > 5 and report["valid"] > 0.6 * report["calls"]


def test_a_context_and_a_compiler_take_no_part_of_the_timeout(metafuzz, flags):
    flags += ["--timeout", 0.3]
    outcomes = statuses(metafuzz, flags, ["gpu.compiles", "gpu.is_slow"])
    assert [status for status, _ in outcomes] == ["ok", "hang"]
    env = {"MOCK_CONTEXT_SECONDS": 1}
    assert statuses(metafuzz, [*flags, "--device", "cuda"], ["aten.neg"], env) == [("ok", "")]


def test_an_import_that_starts_the_driver_is_named(metafuzz, tmp_path, flags):
    (tmp_path / "eager_start.py").write_text("import torch\ntorch.empty(1, device='cuda')\n")
    result = metafuzz(
        "ops", "--torch", *flags, "--import", "eager_start.py", "--device", "cuda", code=3
    )
    assert "An import has started the device's driver" in result.stderr


def test_check_starts_a_new_python_where_a_fork_cannot_run(python, torch_python, require):
    has_cloudpickle = subprocess.run([torch_python, "-c", "import cloudpickle"]).returncode == 0
    require(has_cloudpickle, "needs cloudpickle: run scripts/test --torch")
    run = python(
        "-c",
        """
import os, torch, metafuzz
from audited_ops import Tensor, fresh, kinked, op, packs

def refuse(*args, **kwargs):
    raise RuntimeError("Cannot re-initialize CUDA in forked subprocess.")

os.register_at_fork(after_in_child=lambda: setattr(torch.autograd, "backward", refuse))
os.register_at_fork(after_in_child=lambda: setattr(torch.autograd, "grad", refuse))

@op(backward=lambda g, x: twice(g) + g)
def twice(x: Tensor) -> Tensor:
    return fresh(x) * 2

torch.library.define("local::op", "(Tensor x) -> Tensor")
x, rank = torch.ones(3, 4, requires_grad=True), 2
for subject, options in [
    (kinked, {"reference": lambda x: x.relu(), "assume": lambda x: x.dim() == rank}),
    (twice, {}),
    (lambda x: kinked(x) + packs(torch.ones_like(x)), {}),
    ("local::op", {}),
]:
    try:
        print(metafuzz.check(subject, (x,), cases=60, symbolic=False, database=None, **options).ops)
    except (AssertionError, RuntimeError) as error:
        print(*str(error).split())
""",
    )
    assert run.returncode == 0, run.stderr
    imported, in_script, function, lost = run.stdout.splitlines()
    assert imported.startswith("{'audited.kinked.default': ")
    assert re.search(r"gradient: .*finite differences.*audited.twice", in_script)
    assert re.search(r"stride: .*audited.packs", function)
    assert "Define it in a module that can be imported" in lost
