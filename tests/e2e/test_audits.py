"""What a custom op's real kernel is held to on its own, and which calls count as its contract."""

from pathlib import Path

import pytest
from helpers import findings_of_seeds, run_scripts

OPS = Path(__file__).with_name("audited_ops.py")
TRANSPOSED = "x: f32[2, 3][1, 2]"
LEAF = "x: f32[2, 3] requires_grad"
FAULTS = {
    "leaves_last": (TRANSPOSED, "uninitialised", "reads uninitialised memory"),
    "reads_flat": (TRANSPOSED, "layout-dependent", "element 1 of output 0"),
    "returns_self": (TRANSPOSED, "functionalization", "alias annotations"),
    "no_formula": (LEAF, "gradient", "no autograd formula"),
    "unregistered": (LEAF, "gradient", "no autograd formula"),
    "drops": (LEAF, "gradient", "the gradient of 'x' is dropped"),
    "lacks_factor": (LEAF, "gradient", "finite differences"),
    "flattens": (LEAF, "gradient", "invalid gradient"),
    "views_tangent": (LEAF, "gradient", "the incoming gradient is transposed"),
    "writes_tangent": (LEAF, "gradient", "writes to the gradient"),
}


@pytest.fixture
def flags(torch_python):
    return ["--torch", "--python", torch_python, "--import", OPS]


def kinds_of(report, level):
    return sorted(each["kind"] for each in report["findings"] if each["level"] == level)


def test_each_audit_finds_its_fault_and_a_script_shows_it(metafuzz, tmp_path, each_torch_python):
    seeds = "".join(
        f"case {op}\n{x}\ny = audited.{op}.default(x)\n" for op, (x, *_) in FAULTS.items()
    )
    flags = ["--torch", "--python", each_torch_python, "--import", OPS, "--ops", "seeds:*"]
    findings = findings_of_seeds(metafuzz, tmp_path, seeds, *flags)
    findings = [each for each in findings if each["side"] == "real"]
    assert {each["name"]: each["kind"] for each in findings} == {
        op: x[1] for op, x in FAULTS.items()
    }
    scripts = [each["folder"] / "repro.py" for each in findings]
    for finding, (code, output) in zip(
        findings, run_scripts(each_torch_python, scripts), strict=True
    ):
        words = FAULTS[finding["name"]][2]
        assert words in finding["detail"]
        assert code == 1 and words in output and output.endswith(f"\n{finding['kind']} mismatch\n")
        assert finding["cause"]["file"] == "audited_ops.py"
    replayed = metafuzz("repro", "--json", "metafuzz-out", code=1).json()["findings"]
    assert {each["id"] for each in replayed if each["status"] == "new"} >= {
        x["id"] for x in findings
    }


def test_a_script_shows_a_crash_that_only_an_audit_meets(metafuzz, tmp_path, flags, torch_python):
    seed = f"{LEAF}\ny = audited.backward_aborts.default(x)\n"
    [finding] = findings_of_seeds(metafuzz, tmp_path, seed, *flags, "--ops", "seeds:*")
    assert (finding["kind"], finding["side"]) == ("crash", "real")
    assert "when an audit ran" in finding["detail"]
    [(code, output)] = run_scripts(torch_python, [finding["folder"] / "repro.py"])
    assert code == 1 and output.endswith("\ncrash mismatch\n")


def test_kinks_rounding_and_randomness_are_no_faults(metafuzz, tmp_path, flags):
    at_kinks = "x: f32[2, 3] requires_grad = [0, 0, 1, -1, 0.5, 0.5]"
    seeds = [(op, at_kinks) for op in ("kinked", "rounds_inside", "straight_through")]
    seeds += [(op, TRANSPOSED) for op in ("seeded", "own_generator", "unseeded")]
    text = "".join(f"case {op}\n{x}\ny = audited.{op}.default(x)\n" for op, x in seeds)
    (tmp_path / "a.case").write_text(text)
    flags += ["--seeds", "a.case", "--ops", "seeds:*", "--cases", 1500, "--seed", 1, "--json"]
    report = metafuzz("fuzz", *flags).json()
    assert report["calls"] > report["cases"] + 100  # the others are calls of `grad`
    assert all(report["ops"][f"audited.{op}.default"]["valid"] > 100 for op, _ in seeds)
    assert "own-failure" not in report["not_compared"]
    unrepeatable = {each["op"] for each in report["findings"] if each["kind"] == "unrepeatable"}
    assert unrepeatable == {"audited.unseeded.default"}


def test_a_backward_that_reads_data_cannot_be_traced(metafuzz, flags):
    case = f"{LEAF}\ny = audited.branches.default(x)\ng = grad([y], [x])"
    [finding] = metafuzz("repro", *flags, "--json", "-", stdin=case, code=1).json()["findings"]
    assert finding["gradient"] and "the backward cannot be traced" in finding["detail"]
    metafuzz("repro", *flags, "--ignore", "gradient", "-", stdin=case)


def test_no_backward_is_asked_of_an_op_that_no_seed_differentiates(metafuzz, flags):
    ops = "audited.no_formula,audited.unregistered,audited.drops"
    report = metafuzz("fuzz", *flags, "--ops", ops, "--cases", 600, "--seed", 1, "--json").json()
    assert report["valid"] > 200


def test_words_of_a_kernel_join_the_search(metafuzz, flags):
    flags += ["--ops", "audited.with_mode,audited.tall", "--cases", 1500, "--seed", 1, "--json"]
    findings = metafuzz("fuzz", *flags, code=1).json()["findings"]
    cases = {each["kind"]: each["case"] for each in findings}
    assert "'halve'" in cases["shape"] and "[3000, 2]" in cases["stride"]


def test_calls_outside_the_contract_are_one_note(metafuzz, tmp_path, flags):
    seed = "x: f32[128]\ny = audited.blocks.default(x, 64)\n"
    (tmp_path / "a.case").write_text(seed)
    search = [*flags, "--ops", "seeds:*", "--seeds", "a.case", "--cases", 400, "--seed", 1]
    assert "add --contract" in metafuzz("fuzz", *search, code=1).stdout
    assert {"crash", "rejects-valid"} <= set(
        kinds_of(metafuzz("report", "--json", "metafuzz-out").json(), "error")
    )

    report = metafuzz("fuzz", *search, "--contract", "--out", "kept", "--json").json()
    assert kinds_of(report, "note").count("outside-contract") == 1
    assert report["not_compared"]["outside-contract"] > 0 and report["valid"] > 50
    assert "outside-contract" in kinds_of(metafuzz("repro", "--json", "kept").json(), "note")

    (tmp_path / "a.case").write_text(seed.replace("64", "32"))
    report = metafuzz("fuzz", *search, "--contract", "--out", "own", "--json", code=1).json()
    assert kinds_of(report, "error") == ["rejects-valid"]
    metafuzz("repro", *flags, "--contract", "a.case", code=1)


def test_an_error_inside_the_fake_kernel_is_no_part_of_a_contract(metafuzz, torch_python):
    flags = ["--torch", "--python", torch_python, "--import", OPS.with_name("custom_ops.py")]
    flags += ["--ops", "shop.flattened", "--contract", "--cases", 200, "--seed", 1, "--json"]
    assert "rejects-valid" in kinds_of(metafuzz("fuzz", *flags, code=1).json(), "error")


def test_calls_unlike_the_seeds_can_be_notes(metafuzz, tmp_path, flags):
    seeds = "case a\nx: f32[4, 6]\nw: f32[4, 6]\ny = audited.scales.default(x, w)\n"
    (tmp_path / "a.case").write_text(seeds + "case b\nx: f32[4, 6]\ny = audited.packs.default(x)\n")
    flags += ["--ops", "seeds:*", "--seeds", "a.case", "--cases", 600, "--seed", 1, "--json"]

    def errors(*more):
        findings = metafuzz("fuzz", *flags, "--contract", *more, code=1).json()["findings"]
        return {(x["op"].split(".")[1], x["kind"]) for x in findings if x["level"] == "error"}

    assert errors() >= {("scales", "shape"), ("packs", "stride")}
    assert errors("--like-seeds", "--out", "alike") == {("packs", "stride")}
    notes = kinds_of(metafuzz("report", "--json", "alike").json(), "note")
    assert notes.count("outside-contract") == 1


def test_autocast_gives_a_note_unless_a_seed_uses_it(metafuzz, tmp_path, flags):
    seed = "x: f32[2, 2]\ny = audited.squares.default(x)\n"
    (tmp_path / "a.case").write_text(seed)
    flags += ["--ops", "seeds:*", "--seeds", "a.case", "--cases", 600, "--seed", 1, "--json"]
    assert "autocast" in kinds_of(metafuzz("fuzz", *flags).json(), "note")
    assert "autocast" in kinds_of(metafuzz("repro", "--json", "metafuzz-out").json(), "note")
    (tmp_path / "a.case").write_text(f"autocast(torch.bfloat16)\n{seed}")
    assert "dtype" in kinds_of(metafuzz("fuzz", *flags, "--out", "own", code=1).json(), "error")
