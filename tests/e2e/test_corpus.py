"""The built-in pair agrees on the stored cases and on new ones, and eager keeps its faults."""

import pytest


@pytest.mark.parametrize(
    "folder", ["seeds", "regressions", "coverage.case", "baselines/eager-faults.case"]
)
def test_the_stored_cases_replay_without_a_finding(metafuzz, root, folder):
    result = metafuzz("repro", "--json", root / "corpus" / folder).json()
    assert result["findings"] == []
    assert result["valid"] > 0


def test_every_near_miss_is_compared(metafuzz, root):
    result = metafuzz("repro", "--json", root / "corpus/regressions/near-misses.case").json()
    assert result["not_compared"] == {}


def test_the_regressions_stay_fixed_with_symbolic_sizes(metafuzz, root):
    result = metafuzz("repro", "--json", "--symbolic", root / "corpus/regressions").json()
    assert result["findings"] == []
    assert result["guard_hits"] > 0


def test_a_campaign_is_clean_mostly_valid_and_reaches_every_op(metafuzz, tmp_path):
    result = metafuzz("fuzz", "--json", "--cases", 500_000, "--seed", 1).json()
    assert result["findings"] == []
    assert result["cases"] == 500_000
    assert result["valid"] >= 0.8 * result["calls"]
    assert len(result["ops"]) >= 884
    assert [op for op, counts in result["ops"].items() if counts["valid"] == 0] == []
    assert (tmp_path / "metafuzz-out/campaign.json").exists()


# Faults in values that do not depend on what lies in memory.
WRONG_VALUES = {
    "causal-attention-with-negative-scale",
    "channels-last-max-pool3d-index",
    "gelu-out-with-gaps",
    "polygamma-value",
    "sparse-mm-value",
}


def test_eager_still_has_the_faults_that_the_baseline_excuses(metafuzz, root, torch_python):
    def answers(backend):
        flags = ("--json", "--values", "--python", torch_python, "--backend", backend)
        result = metafuzz("eval", *flags, root / "corpus/baselines/eager-faults.case", code=None)
        return {answer["case"]: answer for answer in result.json_lines()}

    meta, reference, eager = map(answers, ("meta", "reference", "torch-eager"))
    # The transforms index arrays by their unchecked dims, so they may fail in any way.
    refused = [name for name in meta if meta[name]["status"] == "error" and "fft" not in name]
    assert len(refused) > 30
    assert [name for name in refused if eager[name]["status"] == "error"] == []
    for name in WRONG_VALUES:
        assert reference[name]["status"] == eager[name]["status"] == "ok"
        assert reference[name]["outputs"] != eager[name]["outputs"], name
