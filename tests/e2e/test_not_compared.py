"""A pass says what it covers."""

import pytest
from helpers import NEW


@pytest.mark.parametrize(
    ("case", "reasons"),
    [
        ("y = aten.neg.default(x)", {}),
        ("y = aten.mm.default(x, x)\nz = aten.neg.default(y)", {"not-reached": 1}),
        ("i: i64[1] = [9]\ny = aten.index_select.default(x, 0, i)", {"contents": 1}),
        ("y = aten.trace.default(x)", {"no-real-kernel": 1}),
        ("y = aten.repeat.default(x, [100000, 100000])", {"too-large": 1}),
        ("y = aten.empty_like.default(x)\nz = aten.nonzero.default(y)", {"arbitrary-contents": 1}),
    ],
)
def test_a_call_that_was_not_compared_is_counted_with_its_reason(metafuzz, case, reasons):
    text = f"x: f32[2, 3]\n{case}\n"
    assert metafuzz("repro", "--json", "-", stdin=text, code=None).json()["not_compared"] == reasons
    assert ("Not compared: 1 " in metafuzz("repro", "-", stdin=text, code=None).stdout) == bool(
        reasons
    )


def test_ops_that_were_left_out_or_barely_tested_are_named(metafuzz, build):
    build("GIVES_UP")
    flags = ("fuzz", *NEW, "--cases", 3000, "--seed", 1)
    result = metafuzz(*flags, "--json", "--out", "first", code=1).json()
    assert list(result["left_out"]) == ["builds.only_fake.default"]
    assert [op for op, counts in result["ops"].items() if "barely_tested" in counts] == [
        "builds.only_empty.default"
    ]
    assert result["not_compared"]["data-dependent"] > 0
    text = metafuzz(*flags, "--out", "second", code=1).stdout
    assert "builds.only_fake.default was left out, since the real side has no kernel" in text
    assert "had an empty tensor (1): builds.only_empty.default" in text
    assert "where the fake side needs data" in text


def test_counting_survives_other_inputs_that_the_real_side_refuses(planted):
    flags = ("--fake", "planted-dropped-check", "--ops", "narrow,add,sum", "--symbolic")
    report = planted("fuzz", *flags, "--cases", 50_000, "--seed", 1, "--json", code=1).json()
    assert report["cases"] == 50_000


SLOW = """
import time
import torch

@torch.library.custom_op("mine::slow", mutates_args=())
def slow(x: torch.Tensor) -> torch.Tensor:
    time.sleep(600 if x.shape == (7,) else 0)
    return x.clone()

slow.register_fake(torch.empty_like)
"""


def test_time_bounds_the_seeds_and_the_rest_are_counted(metafuzz, torch_python, tmp_path):
    (tmp_path / "slow.py").write_text(SLOW)
    sizes = [1] * 10 + [7] * 5
    (tmp_path / "seeds.case").write_text(
        "".join(f"case\nx: f32[{n}]\ny = mine.slow.default(x)\n" for n in sizes)
    )
    flags = ("--torch", "--python", torch_python, "--import", "slow.py", "--ops", "mine.*")
    result = metafuzz("fuzz", *flags, "--seeds", "seeds.case", "--time", 3, "--json").json()
    assert result["seeds_not_run"] >= 5
    assert result["seeds_not_run"] + result["valid"] == len(sizes)
