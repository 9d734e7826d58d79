"""Runs all the audits that need no reference, for a crash or a hang in one of them."""

from metafuzz.portable.gradient_audit import gradient_fault
from metafuzz.portable.trial import Trial
from metafuzz.portable.value_audits import (
    functionalization_fault,
    layout_fault,
    uninitialised_fault,
)


def first_fault(trial: Trial) -> str | None:
    """What the first audit that fails has to say. All of them run."""
    audits = (uninitialised_fault, layout_fault, gradient_fault, functionalization_fault)
    faults = [find_fault(trial) for find_fault in audits]
    return next(filter(None, faults), None)
