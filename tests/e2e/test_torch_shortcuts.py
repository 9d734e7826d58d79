"""What keeps the fake side quick and small leaves its answers as they are."""

import re

import pytest

CACHE_FAULTS = """
case loses-the-offset
x: f32[4]+1
s: f32[2]
y = aten.slice_scatter.default(x, s, start=2)

case leaves-out-unresized
x: f32[2]
o: f32[0]
y = aten.zeros_like.out(x, out=o)

case leaves-a-list-unresized
x: f32[2]
o: f32[0]
y = aten._foreach_neg.out([x], out=[o])
"""

CENSUS = """
import gc, torch

def count(x):
    gc.collect()
    return x.new_empty(sum(type(each).__name__ == "ShapeEnv" for each in gc.get_objects()))

torch.library.define("census::shape_envs", "(Tensor x) -> Tensor")
torch.library.register_fake("census::shape_envs", count)
"""

WITNESS = """
import torch

torch.__version__ = torch.torch_version.TorchVersion({version!r})
stock = torch._check
torch.library.define("witness::is_patched", "(Tensor x) -> Tensor")
torch.library.register_fake(
    "witness::is_patched", lambda x: x.new_empty(int(torch._check is not stock))
)
"""


@pytest.mark.parametrize(("version", "is_patched"), [("2.14.1+cpu", 1), ("2.14.0a0+git1a2b3c", 0)])
def test_only_a_known_release_gets_shortcuts(metafuzz, tmp_path, torch_python, version, is_patched):
    (tmp_path / "witness.py").write_text(WITNESS.format(version=version))
    flags = ["--backend", "torch-fake", "--python", torch_python, "--import", "witness.py"]
    case = "x: f32[1]\ny = witness.is_patched.default(x)\n"
    answer = metafuzz("eval", *flags, "--json", "-", stdin=case, env={"METAFUZZ_SHORTCUTS": 1})
    assert answer.json()["outputs"][0]["sizes"] == [is_patched]


def test_generated_calls_get_the_same_answers(metafuzz, tmp_path, each_torch_python):
    cases = metafuzz("generate", "--cases", 400, "--seed", 1).stdout
    # The second copy is answered from what the first left behind.
    (tmp_path / "calls.case").write_text(
        cases + re.sub(r"(?m)^(format .*|(case .*))$", again, cases)
    )
    flags = ["--backend", "torch-fake", "--python", each_torch_python, "--json", "calls.case"]
    stock, quick = (
        metafuzz("eval", *flags, env={"METAFUZZ_SHORTCUTS": choice}).json_lines() for choice in "01"
    )
    assert sum(answer["status"] == "ok" for answer in stock) > 400
    assert quick == stock


def again(match):
    return f"{match[2]}-again" if match[2] else ""


def test_faults_of_the_cache_still_show(metafuzz, tmp_path, torch_python):
    (tmp_path / "faults.case").write_text(CACHE_FAULTS)
    flags = ["--torch", "--python", torch_python, "--json", "faults.case"]
    findings = metafuzz("repro", *flags, code=1, env={"METAFUZZ_SHORTCUTS": 1}).json()["findings"]
    assert {each["name"] for each in findings} == set(re.findall(r"case (.*)", CACHE_FAULTS))


def test_used_shape_envs_are_let_go(metafuzz, tmp_path, torch_python):
    (tmp_path / "census.py").write_text(CENSUS)
    nonzero = "".join(
        f"case n{i}\nx: f32[{i}]\ny = aten.nonzero.default(x)\n" for i in range(2, 30)
    )
    census = "case census\nx: f32[1]\ny = census.shape_envs.default(x)\n"
    (tmp_path / "calls.case").write_text(nonzero + census)
    flags = ["--backend", "torch-fake", "--python", torch_python, "--import", "census.py"]
    *_, answer = metafuzz("eval", *flags, "--json", "calls.case").json_lines()
    assert answer["outputs"][0]["sizes"][0] in range(1, 5)
