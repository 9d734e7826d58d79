"""Regression runs: against an earlier build, and against an earlier campaign."""

import json
import xml.etree.ElementTree as ET

import pytest
from helpers import NEW

BEFORE = ("--before-fake", "./old.so", "--before-real", "./old.so")
SINCE = ("--since", "out")
FAULTS = {
    "ALWAYS_CONTIGUOUS": "stride",
    "LOST_KERNEL": "unsupported",
    "GIVES_UP": "unsupported",
    "CRASHES": "crash",
}
TRANSPOSED = "x: {}[4, 5][1, 4]\ny = builds.copy.default(x)\n"


def fuzz(program, *flags, code, seed=1, cases=4000, out="out"):
    common = ("--ops", "builds.copy", "--cases", cases, "--seed", seed, "--out", out, "--json")
    return program("fuzz", *NEW, *common, *flags, code=code).json()


def having(regression, result):
    return [finding for finding in result["findings"] if finding["regression"] is regression]


@pytest.mark.parametrize("seed", range(3))
def test_an_old_bug_is_neither_a_failure_nor_shrunk(metafuzz, build, tmp_path, seed):
    build("NONE", "old")
    build("NONE")
    result = fuzz(metafuzz, *BEFORE, seed=seed, code=0)
    [old] = result["findings"]
    assert (old["kind"], old["regression"], old["shrunk"]) == ("stride", False, False)
    assert ET.parse(tmp_path / "out/report.xml").find(".//failure") is None
    assert "no regressions" in (tmp_path / "out/report.md").read_text()
    [shrunk] = fuzz(metafuzz, *BEFORE, "--fail-on", "new", out="other", code=1)["findings"]
    assert (shrunk["regression"], shrunk["trigger"]) == (False, "unusual strides, f64")


@pytest.mark.parametrize("fault", FAULTS)
def test_an_earlier_build_shows_a_regression_that_no_baseline_hides(metafuzz, build, fault):
    build("NONE", "old")
    build(fault)
    [found] = having(True, fuzz(metafuzz, *BEFORE, code=1))
    assert (found["kind"], found["level"], found["evidence"]) == (FAULTS[fault], "error", "build")
    # It was shrunk only through cases that the earlier build passes.
    metafuzz("repro", "--fake", "./old.so", "--real", "./old.so", "-", stdin=found["case"])
    metafuzz("baseline", "out", "-o", "known")
    again = having(True, fuzz(metafuzz, *BEFORE, "--baseline", "known", out="other", code=1))
    assert {finding["status"] for finding in again} == {"new"}


def test_each_mismatch_of_a_case_has_its_own_history(metafuzz, build):
    build("NONE", "old")
    build("WRONG_DTYPE")
    result = metafuzz("repro", *NEW, *BEFORE, "--json", "-", stdin=TRANSPOSED.format("f64"), code=1)
    assert {f["kind"]: f["regression"] for f in result.json()["findings"]} == {
        "dtype": True,
        "stride": False,
    }


def test_a_call_that_the_earlier_build_could_not_compare_is_no_regression(metafuzz, build):
    build("LOST_KERNEL", "old")
    build("NONE")
    flags = ("repro", *NEW, *BEFORE, "--json", "-")
    [found] = metafuzz(*flags, stdin=TRANSPOSED.format("f64")).json()["findings"]
    assert found["regression"] is None
    metafuzz(*flags, "--fail-on", "new", stdin=TRANSPOSED.format("f64"), code=1)


def test_a_crash_that_comes_and_goes_is_no_regression(metafuzz, build):
    build("NONE", "old")
    build("CRASHES_AT_TIMES")
    result = fuzz(metafuzz, *BEFORE, "--jobs", 1, cases=300, code=0)
    assert result["not_compared"]["crash-or-hang"] > 0


@pytest.mark.parametrize("fault", FAULTS)
def test_a_regression_stays_red_until_it_is_fixed(metafuzz, build, fault):
    build("NONE")
    assert fuzz(metafuzz, *SINCE, code=0)["since"]["cases"] == 0
    unchanged = fuzz(metafuzz, *SINCE, code=0)
    assert unchanged["since"]["passed"] == unchanged["since"]["cases"] > 100
    assert {finding["regression"] for finding in unchanged["findings"]} == {None}

    build(fault)
    [found] = having(True, fuzz(metafuzz, *SINCE, cases=1, code=1))
    assert (found["kind"], found["evidence"], found["shrunk"]) == (FAULTS[fault], "record", False)
    for out in ("out", "elsewhere"):
        again = having(True, fuzz(metafuzz, *SINCE, out=out, code=1))
        assert [finding["id"] for finding in again] == [found["id"]]

    build("NONE")
    mended = fuzz(metafuzz, *SINCE, code=0)
    assert found["id"] in [f["id"] for f in mended["findings"] if f["status"] == "fixed"]
    build(fault)
    assert having(True, fuzz(metafuzz, *SINCE, code=1))


def test_a_baseline_accepts_only_the_regression_that_it_lists(metafuzz, build):
    build("NONE")
    fuzz(metafuzz, code=1)
    build("ALWAYS_CONTIGUOUS")
    # This baseline covers the fault, but was made without the evidence that it is a regression.
    fuzz(metafuzz, out="unaware", code=1)
    metafuzz("baseline", "unaware", "-o", "known")
    [found] = having(True, fuzz(metafuzz, *SINCE, "--baseline", "known", code=1))
    assert found["status"] == "new"

    metafuzz("baseline", "out", "-o", "known")
    for _ in range(2):
        accepted = fuzz(metafuzz, *SINCE, "--baseline", "known", code=0)
        assert {finding["status"] for finding in accepted["findings"]} == {"known"}
    build("CRASHES")
    assert having(True, fuzz(metafuzz, *SINCE, "--baseline", "known", code=1))


def test_a_regression_outlives_the_build_that_showed_it(metafuzz, build):
    build("NONE", "old")
    build("ALWAYS_CONTIGUOUS")
    [found] = having(True, fuzz(metafuzz, *BEFORE, code=1))
    build("ALWAYS_CONTIGUOUS", "old")
    assert [f["id"] for f in having(True, fuzz(metafuzz, *BEFORE, code=1))] == [found["id"]]


def test_a_merge_keeps_the_evidence_and_the_gate(metafuzz, build):
    build("NONE")
    for seed in (1, 2):
        fuzz(metafuzz, "--since", f"shard{seed}", seed=seed, out=f"shard{seed}", code=0)
    metafuzz("merge", "shard1", "shard2", "--out", "strict", "--fail-on", "new", code=1)
    metafuzz("merge", "shard1", "shard2", "--out", "out")
    build("ALWAYS_CONTIGUOUS")
    fuzz(metafuzz, *SINCE, out="shard3", cases=1, code=1)
    metafuzz("merge", "shard1", "shard3", "--out", "red", code=1)


def test_the_record_is_a_case_file_that_stops_growing(metafuzz, tmp_path):
    flags = ("fuzz", "--cases", 60_000, "--out", "out", "--since", "out", "--json", "--seed", 1)
    metafuzz(*flags, "--symbolic", "--cases", 500)
    runs = [metafuzz(*flags).json() for _ in range(3)]
    recorded = [run["since"]["cases"] for run in runs]
    assert all(run["since"]["passed"] == run["since"]["cases"] for run in runs)
    assert recorded[2] - recorded[1] < (recorded[1] - recorded[0]) * 0.7
    head = "\n\n".join((tmp_path / "out/passed.case").read_text().split("\n\n")[:300])
    assert metafuzz("repro", "--json", "-", stdin=head).json()["cases"] == 299


def test_a_damaged_record_is_named_and_kept(metafuzz, build, tmp_path):
    build("NONE")
    fuzz(metafuzz, *SINCE, code=0)
    (tmp_path / "out/passed.case").write_text("format 1\n\ncase passed\u0000")
    result = metafuzz("fuzz", *NEW, *SINCE, "--out", "out", "--cases", 100)
    assert "damaged file: out/passed.case" in result.stderr
    assert "--since had nothing to replay" in result.stdout
    assert (tmp_path / "out/passed.case.damaged").exists()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--since", "nowhere"], "nowhere is not a campaign folder"),
        (["--since", "other"], "holds a campaign of ./new.so"),
        (["--fail-on", "regression"], "needs something to compare with"),
        (["--fail-on", "old"], "needs new or regression"),
        (["--before-python", "python3"], "meta and reference do not"),
        (["--before-fake", "./missing.so"], "in the earlier build"),
        (["--before-real", "meta"], "--before-real needs a backend that computes"),
        (["--before-fake", "meta", "--engine", "afl"], "need the builtin engine"),
    ],
)
def test_a_gate_that_could_not_work_is_refused(metafuzz, build, flags, message):
    build("NONE")
    fuzz(metafuzz, out="other", cases=10, code=None)
    assert message in metafuzz("fuzz", *flags, code=2).stderr


CUSTOM_OP = """
import torch

@torch.library.custom_op("mine::scale", mutates_args=())
def scale(x: torch.Tensor) -> torch.Tensor:
    return x.clone()

@scale.register_fake
def _(x):
    return x.new_empty(x.shape) if {} else x.clone()
"""


def test_custom_ops_are_held_to_their_earlier_version(metafuzz, torch_python, tmp_path):
    (tmp_path / "old.py").write_text(CUSTOM_OP.format("x.dtype == torch.float64"))
    (tmp_path / "new.py").write_text(CUSTOM_OP.format("True"))
    flags = (
        "fuzz",
        "--torch",
        "--python",
        torch_python,
        "--ops",
        "mine.*",
        "--cases",
        400,
        "--seed",
        1,
        "--json",
    )
    green = metafuzz(*flags, "--import", "old.py", "--since", "out", "--out", "out").json()
    assert green["origin"]["location"].endswith("site-packages/torch")
    assert json.loads((tmp_path / "out/campaign.json").read_text())["origin"] == green["origin"]
    for evidence in (["--before-import", "old.py"], ["--since", "out", "--out", "next"]):
        red = metafuzz(*flags, "--import", "new.py", *evidence, code=1)
        is_steered = "The code of 1 overload has changed" in red.stderr
        assert is_steered == ("--before-import" in evidence)
        [found] = [finding for finding in having(True, red.json()) if finding["level"] == "error"]
        assert found["kind"] == "stride"
        assert "f64" not in found["case"]


DYING_KERNEL = """
import os
import torch

library = torch.library.Library("aten", "IMPL")
library.impl("flip", lambda x, dims: os.abort() if x.shape == (77,) else x.clone(), "CPU")
"""


@pytest.mark.parametrize(
    ("dying", "passing", "flag", "is_regression"),
    [(2, 0, "", None), (3, 10, "", None), (3, 9, "", True), (1, 9, " given", True)],
)
def test_eager_must_die_on_many_recorded_cases_or_on_a_seed(
    metafuzz, torch_python, tmp_path, dying, passing, flag, is_regression
):
    run = ("fuzz", "--torch", "--python", torch_python, "--ops", "aten.flip.default", "--json")
    run += ("--cases", 6, "--seed", 1, "--since", "out", "--out", "out", "--import", "dying.py")
    (tmp_path / "dying.py").write_text(DYING_KERNEL)
    metafuzz(*run)
    cases = (
        f"\ncase passed aten.flip.default {slot}{flag}\nx: f32[{size}]\n"
        "y = aten.flip.default(x, [0])\n"
        for slot, size in enumerate([77] * dying + [2] * passing)
    )
    (tmp_path / "out/passed.case").write_text("format 1\n" + "".join(cases))
    for _ in range(2 if is_regression else 1):
        result = metafuzz(*run, code=int(bool(is_regression))).json()
        assert "crash" in [found["kind"] for found in having(is_regression, result)]

    # A kernel that may go out of bounds proves nothing by living, unless its death was convincing.
    (tmp_path / "dying.py").write_text(DYING_KERNEL.replace("os.abort()", "x.clone()"))
    statuses = [f["status"] for f in metafuzz(*run).json()["findings"] if f["kind"] == "crash"]
    assert ("fixed" in statuses) == bool(is_regression)


@pytest.mark.parametrize(("fatal_run", "is_regression"), [(20, False), (0, True)])
def test_an_earlier_build_that_dies_only_after_many_runs_had_the_crash_too(
    metafuzz, torch_python, tmp_path, fatal_run, is_regression
):
    (tmp_path / "dying.py").write_text(DYING_KERNEL)
    slow = DYING_KERNEL.replace("x.shape == (77,)", f"next(runs) == {fatal_run}")
    (tmp_path / "old.py").write_text(slow + "runs = iter(range(1, 10**9))\n")
    builds = ("--python", torch_python, "--import", "dying.py", "--before-import", "old.py")
    case = "x: f32[77]\ny = aten.flip.default(x, [0])\n"
    result = metafuzz("repro", "--torch", *builds, "--json", "-", stdin=case, code=is_regression)
    [found] = result.json()["findings"]
    assert (found["kind"], found["regression"]) == ("crash", is_regression)


@pytest.mark.parametrize("is_other_version", [False, True])
def test_only_another_version_of_eager_ends_a_crash_by_refusing(
    metafuzz, torch_python, tmp_path, is_other_version
):
    (tmp_path / "dying.py").write_text(DYING_KERNEL)
    (tmp_path / "seed.case").write_text("x: f32[77]\ny = aten.flip.default(x, [0])\n")
    flags = ("--python", torch_python, "--import", "dying.py")
    seeds = ("--ops", "aten.flip.default", "--seeds", "seed.case", "--cases", 6, "--seed", 1)
    metafuzz("fuzz", "--torch", *flags, *seeds, "--out", "out", code=1)
    metafuzz("baseline", "out", "-o", "known.txt")
    refusing = DYING_KERNEL.replace("os.abort()", "x.view(5)")
    (tmp_path / "dying.py").write_text(refusing + 'torch.__version__ += "a"\n' * is_other_version)
    for stored in ("out", "known.txt"):
        result = metafuzz("repro", stored, *flags, "--kind", "crash", "--json", code=None).json()
        assert [f["status"] for f in result["findings"]] == ["fixed"] * is_other_version
        assert ("has the same version" in str(result.get("undecided"))) != is_other_version


def test_a_replay_outlasts_a_kernel_that_writes_past_its_input(metafuzz, torch_python, tmp_path):
    kernel = DYING_KERNEL.replace("x.shape == (77,) else x.clone()", "{} else x.double()")
    (tmp_path / "dying.py").write_text(kernel.format("False"))
    flags = ("--python", torch_python, "--import", "dying.py")
    search = ("--ops", "aten.flip.default", "--cases", 6, "--seed", 1, "--out", "out")
    metafuzz("fuzz", "--torch", *flags, *search, code=1)
    (tmp_path / "dying.py").write_text(kernel.format("x.untyped_storage().nbytes() < 4096"))
    result = metafuzz("repro", "out", *flags, "--kind", "dtype", "--json", code=1).json()
    assert "undecided" not in result
