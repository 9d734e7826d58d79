"""Keeps the campaign that last failed for an op, so that its findings are tried first next time."""

import json
import shutil
import warnings
from pathlib import Path

from metafuzz.api.campaigns import Report, Runner

# The scripts and reports would need ops that only the caller has.
LEFT_OUT = shutil.ignore_patterns("causes", "report.*", "*.py", "passed.case", "corpus.case")


def save(report: Report, folder: Path) -> bool:
    """Replaces what the folder holds. A failure to do so must not hide the findings."""
    try:
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(report["folder"], folder, ignore=LEFT_OUT)
    except OSError as error:
        warnings.warn(f"metafuzz could not save its findings in {folder}: {error}", stacklevel=2)
        return False
    return True


def replay(runner: Runner, folder: Path, is_strict: bool) -> Report | None:
    """What the saved findings show now, or None if there are none to use."""
    try:
        origin = json.loads((folder / "campaign.json").read_text(encoding="utf-8"))["origin"]
        # A replay is as strict as the campaign was.
        return (
            None
            if origin["strict"] > is_strict
            else runner.run("repro", "--no-trust", "--", str(folder))
        )
    except (OSError, LookupError, TypeError, ValueError):  # the search finds them again
        return None
