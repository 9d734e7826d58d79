"""A baseline hides only what it lists, and calls an entry fixed only on firm evidence."""

import re

import pytest
from helpers import NEW


def fuzz(program, out, *flags, code):
    common = ("--ops", "builds.copy", "--cases", 4000, "--seed", 1, "--out", out, "--json")
    return program("fuzz", *NEW, *common, *flags, code=code).json()["findings"]


def outline(findings):
    return sorted((f["status"], f["kind"], f["trigger"]) for f in findings)


@pytest.fixture(params=["listed", "unlisted"])
def known(request, metafuzz, build, tmp_path):
    """A baseline of the old bug. Earlier releases wrote it without the lines of its listing."""
    build("NONE")
    fuzz(metafuzz, "first", code=1)
    metafuzz("baseline", "first", "-o", "known")
    path = tmp_path / "known"
    assert "#: trigger unusual strides, f64\n#: fake ok f64[2, 2][2, 1]\n" in path.read_text()
    if request.param == "unlisted":
        path.write_text(re.sub(r"#:.*\n", "", path.read_text()))
    return path


def test_a_replay_on_a_broken_backend_does_not_widen_a_trigger(metafuzz, build, known):
    assert outline(fuzz(metafuzz, "same", "--baseline", known, code=0)) == [
        ("known", "stride", "unusual strides, f64")
    ]
    build("ALWAYS_CONTIGUOUS")
    assert outline(fuzz(metafuzz, "broken", "--baseline", known, code=1)) == [
        ("known", "stride", "unusual strides, f64"),
        ("new", "stride", "unusual strides"),
    ]


def test_an_entry_whose_answers_changed_is_new_until_it_is_updated(metafuzz, build, known):
    known.write_text(known.read_text().replace("\ncase ", "\n# Reported.\ncase "))
    fuzz(metafuzz, "same", "--baseline", known, code=0)
    metafuzz("baseline", "same", "-o", known)
    build("OTHER_STRIDES")
    [changed] = fuzz(metafuzz, "changed", "--baseline", known, code=1)
    assert changed["status"] == "new"
    assert "since the baseline, which lists ok f64[2, 2][2, 1]" in changed["detail"]
    metafuzz("repro", known, code=1)
    metafuzz("baseline", "changed", "-o", known)
    assert "# Reported.\n" in known.read_text()
    assert known.read_text().count("#: fake") == 1
    metafuzz("repro", known)


def test_a_baseline_of_other_backends_is_named_and_never_fixed(metafuzz, build, known):
    build("NO_OLD_BUG")
    build("NO_OLD_BUG", "other")
    assert outline(metafuzz("repro", "--json", known).json()["findings"]) == [
        ("fixed", "stride", "")
    ]
    other = ("--fake", "./other.so", "--real", "./other.so", "--json")
    for command in (["repro", known], ["fuzz", "--cases", 100, "--baseline", known]):
        result = metafuzz(*command, *other)
        assert "is a baseline of other backends: ./new.so against ./new.so" in result.stderr
        assert result.json()["findings"] == []


def test_a_crash_is_not_fixed_by_a_quiet_run(metafuzz, build):
    build("CRASHES")
    fuzz(metafuzz, "out", code=1)
    metafuzz("baseline", "out", "-o", "known")
    for fault, status in [("CRASHES_AT_TIMES", "known"), ("NONE", "fixed")]:
        build(fault)
        result = metafuzz("repro", "--json", "--kind", "crash", "known").json()
        assert [finding["status"] for finding in result["findings"]] == [status]


def test_repro_selects_by_op_and_kind(metafuzz, build):
    build("CRASHES")
    fuzz(metafuzz, "out", code=1)
    metafuzz("baseline", "out", "-o", "known")
    for path in ("out", "known"):
        result = metafuzz(
            "repro", "--json", "--ops", "builds.c*", "--kind", "stride", path, code=None
        ).json()
        assert (result["cases"], [f["kind"] for f in result["findings"]]) == (1, ["stride"])
        assert "select nothing" in metafuzz("repro", "--ops", "neg", path, code=2).stderr
    assert "Did you mean 'stride'?" in metafuzz("repro", "--kind", "strides", "out", code=2).stderr


SPINS = """
import torch

@torch.library.custom_op("mine::spin", mutates_args=())
def spin(x: torch.Tensor) -> torch.Tensor:
    with open("calls", "a") as calls:
        calls.write(".")
    while True:
        pass

spin.register_fake(torch.empty_like)
"""


def test_replaying_a_hang_costs_one_timeout(metafuzz, torch_python, tmp_path):
    (tmp_path / "spins.py").write_text(SPINS)
    flags = ("--torch", "--python", torch_python, "--import", "spins.py", "--timeout", 0.3)
    metafuzz("fuzz", *flags, "--ops", "mine.spin", "--cases", 1, "--out", "out", code=1)
    metafuzz("baseline", "out", "-o", "known")
    (tmp_path / "calls").unlink()
    assert "known" in metafuzz("repro", *flags, "known").stdout
    # The second call is stopped after half a second, to see where it is.
    assert (tmp_path / "calls").read_text() == ".."


# Each of the four ops has an entry of the same kind in the shipped baseline.
BROKEN_FAKE = """
import torch
from torch._subclasses.fake_tensor import FakeTensorMode

aten = torch.ops.aten
original = FakeTensorMode._dispatch_impl

def planted(self, func, types, args, kwargs):
    out = original(self, func, types, args, kwargs)
    with self:
        if func in (aten.pow.Tensor_Scalar, aten.clamp.default):
            return torch.empty_strided(out.shape, out.stride(), dtype=torch.complex128)
        if func in (aten.add.Tensor, aten.mul.Tensor):
            return torch.empty(out.shape, dtype=out.dtype)
    return out

FakeTensorMode._dispatch_impl = planted
"""


def test_the_shipped_baseline_hides_no_new_bug_of_a_listed_kind(
    metafuzz, root, torch_python, tmp_path
):
    (tmp_path / "broken.py").write_text(BROKEN_FAKE)
    kinds = {
        "aten.pow.Tensor_Scalar": "dtype",
        "aten.clamp.default": "dtype",
        "aten.add.Tensor": "stride",
        "aten.mul.Tensor": "stride",
    }
    result = metafuzz(
        *("fuzz", "--torch", "--python", torch_python, "--import", "broken.py", "--json"),
        *("--ops", ",".join(kinds), "--cases", 800, "--seed", 1),
        *("--baseline", root / "corpus/baselines/pytorch-2.14.1.case"),
        code=1,
    )
    new = {(f["op"], f["kind"]) for f in result.json()["findings"] if f["status"] == "new"}
    assert new >= set(kinds.items())


def test_the_shipped_baseline_lists_the_answers_of_its_pytorch(
    metafuzz, root, torch_python, tmp_path
):
    entries = (root / "corpus/baselines/pytorch-2.14.1.case").read_text().split("\ncase ")
    # Crashes and hangs take most of the time, and their entries list little.
    kept = [each for each in entries if each.split()[1] not in ("crash", "hang")]
    (tmp_path / "known").write_text("\ncase ".join(kept))
    report = metafuzz("repro", "--python", torch_python, "--json", "known", code=None).json()
    assert [f["op"] for f in report["findings"] if "since the baseline" in f["detail"]] == []
    # Some of eager's kernels are missing on other processors, so not every entry must show.
    assert sum(f["status"] == "known" for f in report["findings"]) > 0.95 * len(kept)
