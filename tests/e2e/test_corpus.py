"""The built-in pair agrees on the project's own cases, and on fresh ones."""

import pytest


@pytest.mark.parametrize(
    "folder", ["seeds", "regressions", "coverage.case", "baselines/eager-faults.case"]
)
def test_the_stored_cases_replay_without_a_finding(metafuzz, root, folder):
    result = metafuzz("repro", "--json", root / "corpus" / folder).json()
    assert result["findings"] == []
    assert result["valid"] > 0


def test_a_campaign_is_clean_mostly_valid_and_reaches_every_op(metafuzz, tmp_path):
    result = metafuzz("fuzz", "--json", "--cases", 500_000, "--seed", 1).json()
    assert result["findings"] == []
    assert result["cases"] == 500_000
    assert result["valid"] >= 0.8 * result["calls"]
    assert len(result["ops"]) >= 884
    assert [op for op, counts in result["ops"].items() if counts["valid"] == 0] == []
    assert (tmp_path / "metafuzz-out/campaign.json").exists()
