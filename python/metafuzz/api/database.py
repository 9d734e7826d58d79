"""Keeps the campaign that last failed for an op, so that its findings are tried first next time."""

import hashlib
import shutil
import warnings
from pathlib import Path

from metafuzz.api.campaigns import Report, Runner
from metafuzz.api.host import Plan

# The scripts and reports would need ops that only the caller has.
LEFT_OUT = shutil.ignore_patterns("causes", "report.*", "*.py", "passed.case", "corpus.case")


def folder_name(plan: Plan, flags: tuple[bool, ...]) -> str:
    """Checks of one op under other conditions, such as autocast, must not share their failures."""
    conditions = (
        sorted({str(call.autocast) for call in plan.examples if call.autocast}),
        sorted({i for call in plan.examples for i, x in enumerate(call.inputs) if x.requires_grad}),
        [each.origin for each in plan.functions],
        flags if any(flags) else (),
    )
    suffix = hashlib.blake2b(repr(conditions).encode(), digest_size=3).hexdigest()
    name = plan.op or plan.functions[0].full_name()
    return f"{name}-{suffix}" if any(conditions) else name


def save(report: Report, folder: Path) -> bool:
    """Replaces what the folder holds. A failure to do so must not hide the findings."""
    try:
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(report["folder"], folder, ignore=LEFT_OUT)
    except OSError as error:
        warnings.warn(f"metafuzz could not save its findings in {folder}: {error}", stacklevel=2)
        return False
    return True


def replay(runner: Runner, folder: Path) -> Report | None:
    """What the saved findings show now, or None if there are none to use."""
    try:
        return runner.run("repro", "--no-trust", "--", str(folder)) if folder.exists() else None
    except ValueError:  # the folder is damaged, and the search finds them again
        return None
