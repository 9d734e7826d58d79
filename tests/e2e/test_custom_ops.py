"""Custom ops: `record`, campaigns on what it saves, `metafuzz.check`, and --device."""

import math
import os
import re
import subprocess
from pathlib import Path

import pytest

SHOP = Path(__file__).with_name("custom_ops.py")
EXPECTED = {
    name: kind.strip('"')
    for kind, name in re.findall(r'^@op\((None|".*?"),.*?^def (\w+)', SHOP.read_text(), re.M | re.S)
}
NOTES = {"specialized", "unwritten", "unsupported"}

TRAINING_STEP = """
import sys
import torch

table, layer = torch.nn.Embedding(1000, 64), torch.nn.Linear(64, 100)
for _ in range(3):
    tokens = torch.randint(0, 1000, (32, 50))
    layer(table(tokens)).sum().backward()
torch.ones(5)[torch.tensor([4, 0])]
print("trained", *sys.argv[1:])
sys.exit(len(sys.argv) > 2)
"""


@pytest.fixture
def python(torch_python, root, binary, tmp_path):
    """Runs PyTorch's Python with the package importable."""

    def run(*args):
        env = {**os.environ, "PYTHONPATH": str(root / "python"), "METAFUZZ": str(binary)}
        env["PYTHONDONTWRITEBYTECODE"] = "1"
        command = [torch_python, *args]
        return subprocess.run(
            command, cwd=tmp_path, env=env, capture_output=True, text=True, check=False
        )

    return run


def test_record_saves_small_distinct_valid_calls(metafuzz, tmp_path, each_torch_python):
    (tmp_path / "train.py").write_text(TRAINING_STEP)
    python = ["--python", each_torch_python]
    result = metafuzz("record", *python, "-o", "seeds.case", "--", "train.py", "--fast")
    assert result.stdout == "trained --fast\n"

    text = (tmp_path / "seeds.case").read_text()
    bodies = [case.partition("\n")[2].strip() for case in text.split("\n\n")]
    assert len(set(bodies)) == len(bodies)
    assert text.count("= aten.embedding.default(") == 1
    assert "aten.embedding_dense_backward" in text
    assert "i64[2] = [4, 0]" in text
    for sizes in re.findall(r"^x\d+: \w+\[(.*?)\]", text, re.M):
        assert math.prod(map(int, re.findall(r"\d+", sizes))) <= 1024
    answers = metafuzz("eval", "--backend", "torch-eager", *python, "--json", "seeds.case")
    assert {answer["status"] for answer in answers.json_lines()} == {"ok"}


def test_record_keeps_the_calls_of_a_program_that_fails(metafuzz, tmp_path, torch_python):
    (tmp_path / "train.py").write_text(TRAINING_STEP)
    flags = ["--python", torch_python, "--ops", "aten::addmm"]
    result = metafuzz("record", *flags, "--", "-m", "train", "and", "fail", code=3)
    assert re.findall(r"= (aten\.\w+)", result.stdout) == ["aten.addmm"]
    assert "trained" not in result.stdout
    assert "exited with status 1" in result.stderr
    assert "not a script" in metafuzz("record", "--", "missing.py", code=2).stderr


def test_buggy_ops_are_told_from_correct_ones(metafuzz, torch_python):
    flags = ["--python", torch_python, "--ops", "shop::*"]
    metafuzz("record", *flags, "-o", "seeds.case", "--", SHOP)
    flags += ["--torch", "--import", SHOP, "--seeds", "seeds.case", "--seed", 1, "--json"]
    static = metafuzz("fuzz", *flags, "--cases", 4000, "--timeout", 0.2, code=1).json()
    flags[3] = "shop.pinned,shop.product"
    symbolic = metafuzz("fuzz", *flags, "--symbolic", "--cases", 20, "--out", "symbolic").json()

    found = {name: set() for name in EXPECTED}
    for finding in static["findings"] + symbolic["findings"]:
        if finding["level"] == "error" or finding["kind"] in NOTES:
            found[finding["op"].split(".")[1]].add(finding["kind"])
    assert len(found) == 20
    assert found == {name: {kind} - {"None"} for name, kind in EXPECTED.items()}
    assert "no fake impl" in static["ops"]["shop.lacks_fake.default"]["error"]


def test_ops_shows_form_and_layout(metafuzz, torch_python):
    flags = ["--torch", "--python", torch_python, "--import", SHOP, "--json"]
    ops = {row["op"]: row for row in metafuzz("ops", *flags, "shop.*").json_lines()}
    assert ops["shop.wants_contiguous.default"]["layout"] == "contiguous"
    assert ops["shop.rectify_.default"]["form"] == "in-place"
    assert ops["shop.forgets_to_log.default"]["form"] == "impure"


def test_the_example_fails_only_for_its_buggy_op(python, root):
    run = python(root / "examples/custom_op/rms_norm.py")
    assert run.stdout == "rms_norm_fixed passes\n", run.stderr
    assert re.search(r"AssertionError: metafuzz found .* in example.rms_norm_buggy", run.stderr)
    assert re.search(r"\nstride: .*\n    x0: f32\[2, 2\]\[1, 2\]", run.stderr)


def test_check_survives_crashes_and_never_passes_an_untested_op(python):
    run = python(
        "-c",
        """
import os, torch, metafuzz

def define(name, real):
    torch.library.define(f"live::{name}", "(Tensor x, *, int n) -> Tensor")
    torch.library.impl(f"live::{name}", "cpu", real)
    torch.library.register_fake(f"live::{name}", lambda x, *, n: x.clone())

def never(x, *, n):
    raise ValueError("not today")

define("dies", lambda x, *, n: os.abort())
define("never", never)
torch.ones(500, 500) @ torch.ones(500, 500)
for op in (torch.ops.live.dies, "live::never", "live::missing"):
    try:
        metafuzz.check(op, (torch.ones(3), 2), seconds=0.3)
    except (AssertionError, TypeError) as error:
        print(type(error).__name__, *str(error).split())
""",
    )
    dies, never, missing = run.stdout.splitlines()
    assert re.match(r"AssertionError .* crash: .*signal 6.* y = live.dies.default\(", dies)
    assert re.match(r"AssertionError .*could not compare any call.*not today", never)
    assert missing.startswith("TypeError")
    assert run.stderr == ""


def test_check_warns_of_what_a_pass_does_not_cover(python):
    run = python(
        "-c",
        """
import warnings, torch, metafuzz

class Indescribable(torch.Tensor):
    def stride(self):
        raise LookupError("no strides today")

def sound(x):
    return x.new_zeros(2)

def only_empty(x):
    assert x.numel() == 0
    return sound(x)

def odd(x):
    return sound(x).as_subclass(Indescribable) if x.dim() == 1 else sound(x)

for real in (sound, only_empty, odd):
    name = f"live::{real.__name__}"
    torch.library.define(name, "(Tensor x) -> Tensor")
    torch.library.impl(name, "cpu", real)
    torch.library.register_fake(name, real if real is only_empty else sound)
    with warnings.catch_warnings(record=True) as caught:
        examples = (torch.ones(0),), (torch.ones(2, 2),)
        metafuzz.check(name, *examples, seconds=0.5, symbolic=False)
    print([(each.filename, str(each.message)) for each in caught])
""",
    )
    assert run.returncode == 0, run.stderr
    sound, only_empty, odd = run.stdout.splitlines()
    assert sound == "[]"
    assert "('<string>', 'metafuzz barely tested live.only_empty.default" in only_empty
    assert re.search(r"metafuzz itself failed .*live.odd.*no strides today", odd)


def test_device_moves_the_inputs_or_says_why_not(metafuzz, tmp_path, torch_python):
    (tmp_path / "a.case").write_text("x: f8e4m3fn[2]\ny = aten.clone.default(x)\n")
    command = ["eval", "--backend", "torch-eager", "--python", torch_python, "a.case", "--device"]
    assert metafuzz(*command, "meta").stdout == "f8e4m3fn[2][1] meta\n"
    assert "cannot use cuda:99" in metafuzz(*command, "cuda:99", code=3).stderr
    assert "only on the CPU" in metafuzz("fuzz", "--device", "cuda", code=2).stderr
