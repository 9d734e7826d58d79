"""Finds the kernel by which eager itself breaks an op's schema."""

from metafuzz.diagnosis import kernels, location, tracing
from metafuzz.diagnosis.inquiry import Steps, subject_of
from metafuzz.diagnosis.location import Location
from metafuzz.worker.program import Case, Options
from metafuzz.worker.sides import EagerSide


def find(case: Case, options: Options) -> Location:
    """The user's function, or else the op: a composite's inner calls keep their own schemas."""
    root = tracing.new_root()
    last_call = Steps(EagerSide(), case, options).last_call()
    with tracing.traced(root):
        last_call()
    user = kernels.users_function(root)
    return location.of_frame(user.frame) if user else location.of_op(subject_of(case))
