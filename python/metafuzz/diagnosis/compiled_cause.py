"""Finds the decomposition or the lowering that makes rewritten code differ from eager."""

import contextlib
import subprocess
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch._dispatch.python import enable_python_dispatcher

from metafuzz.diagnosis import fake_cause, kernels, location, tracing, wrappers
from metafuzz.diagnosis.inquiry import Inquiry, Steps, subject_of
from metafuzz.diagnosis.location import Location
from metafuzz.diagnosis.outcomes import FIELDS, LAYOUT_FIELDS, Call, copied, observe
from metafuzz.portable.decomposing import Decomposing
from metafuzz.portable.failures import chain
from metafuzz.worker import kernel_code
from metafuzz.worker.decomposed import inductor_table
from metafuzz.worker.program import Case, Options, Side
from metafuzz.worker.sides import EagerSide
from metafuzz.worker.whole_program import WholeRun

# The fields of a decomposition that can be to blame for each kind of mismatch. In compiled code a
# wrong shape or layout also ends as an exception, when the result is copied or checked.
SUSPECT_FIELDS = {
    "rejects-valid": ("error", "shape", "dtype", "stride"),
    "unsupported": ("error",),
    "value": ("value", "dtype", "shape"),
    "mutation": ("shape", "dtype", "stride", "value"),
}
COMPILER = ("torch._inductor", "torch._functorch")


class Step(NamedTuple):
    """One op that was decomposed, or that ran as it is."""

    call: Call
    function: Callable[..., Any] | None
    inner: list["Step"]


class DecompositionRecorder(Decomposing):
    """Keeps the tree of decompositions."""

    def __init__(self, table: dict[Any, Callable[..., Any]]) -> None:
        super().__init__(table)
        self.steps: list[Step] = []

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        before, outer, self.steps = copied((args, kwargs or {})), self.steps, []
        dispatch = super().__torch_dispatch__
        outcome = observe(lambda *a, **k: dispatch(op, types, a, k), args, kwargs or {})
        # Later calls may write to the results.
        outcome.results, outcome.arguments = copied((outcome.results, outcome.arguments))
        outer.append(Step(Call(op, before[0], before[1], outcome), self.table.get(op), self.steps))
        self.steps = outer
        if outcome.error:
            raise outcome.error
        return outcome.result


def record_steps(table: Any, case: Case, options: Options, is_functional: bool) -> list[Step]:
    """Runs the case through the decompositions. AOTAutograd removes writes before it does so."""
    run = WholeRun(EagerSide(), options, case)
    inputs = run.build_inputs()
    removes_writes = is_functional and "requires_grad" not in case
    program = torch.func.functionalize(run.program) if removes_writes else run.program
    mode = DecompositionRecorder(table)
    with mode, enable_python_dispatcher(), contextlib.suppress(Exception):
        program(*inputs)
    return mode.steps


def has_fixed_values(op: Any) -> bool:
    """Whether the op's results are neither random nor uninitialised."""
    return torch.Tag.nondeterministic_seeded not in op.tags and "empty" not in op.name()


def blame(step: Step, actual: Call, field: str) -> Location | None:
    """The function of a wrong decomposition, or the helper that it leaves the call to."""
    root = tracing.new_root()
    root.args, root.kwargs = copied((actual.args, actual.kwargs))
    own = kernels.undecorated(step.function)
    if (
        not own
        or not step.function
        or not kernel_code.may_hold_kernels(kernel_code.module_of_function(own))
    ):
        return location.of_op(actual.op)  # torch.export's stand-in for a composite kernel in C++
    with tracing.traced(root):
        observe(step.function, root.args, root.kwargs)
    ran = next((each for each in root.descendants() if each.code is own.__code__), None)
    if not ran:
        return location.of_function(own)
    helper = field in LAYOUT_FIELDS and (
        wrappers.helper_changing_result(root, ran, actual, field)
        or wrappers.helper_changing_operands(root, actual, step.call.outcome, field)
    )
    return location.of_frame((helper or kernels.delegate_of(ran, field)).frame)


def wrong_decomposition(steps: list[Step], field: str) -> Location | None:
    """The innermost decomposition that differs from its op's eager kernel in this field."""
    for step in reversed(steps):
        if not step.function or (field == "value" and not has_fixed_values(step.call.op)):
            continue
        actual = step.call._replace(outcome=step.call.repeat(step.call.op))
        if actual.outcome.error or not step.call.outcome.differs(actual.outcome, field):
            continue
        is_right_alone = step.call.repeat(step.function).agrees(actual.outcome, field)
        inner = wrong_decomposition(step.inner, field) if is_right_alone else None
        return inner or blame(step, actual, field)
    return None


def raising_function(side: Any, case: Case, options: Options) -> Location | None:
    """The decomposition or lowering that compiling fails in, or else the compiler's function."""
    from torch._inductor.lowering import lowerings

    error = side.error_of(case, options)
    if not isinstance(error, torch._dynamo.exc.TorchDynamoException):
        return None
    *_, first = chain(getattr(error, "inner_exception", error))
    frames = kernel_code.frames_of(first)
    codes = kernels.by_own_code([*lowerings.values(), *inductor_table().values()])
    own = [f for f in frames if kernel_code.is_within(kernel_code.module_of(f), *COMPILER)]
    # One closure lowers many ops, so naming it would group unrelated faults.
    registered = [f for f in own if f.f_code in codes and not kernel_code.is_closure(f.f_code)]
    # The compiler is blamed only if it raised itself: a kernel or g++ may be right to refuse.
    has_raised = frames[-1:] == own[-1:] and not isinstance(first, subprocess.SubprocessError)
    found = registered or (own if has_raised else [])
    return location.of_frame(found[-1]) if found else None


def undecomposed(steps: list[Step]) -> set[Any]:
    """The ops that are left after decomposing, other than views."""
    return {
        op
        for step in steps
        for op in (undecomposed(step.inner) if step.inner else [step.call.op])
        if not op.is_view
    }


def only_lowering(steps: list[Step]) -> Location | None:
    """The lowering of the one op that Inductor was left with, if it is that op's own."""
    from torch._inductor.lowering import lowerings

    ops = undecomposed(steps)
    own = kernels.undecorated(lowerings.get(ops.pop())) if len(ops) == 1 else None
    return location.of_function(own) if own and not kernel_code.is_closure(own.__code__) else None


def python_composite(case: Case, options: Options, inquiry: Inquiry) -> Location | None:
    """The cause, if it is a decomposition that the Python dispatcher applies before any table."""
    recorded = fake_cause.RecordedSide(enable_python_dispatcher)
    claimed, actual = (Steps(side, case, options).last_call()() for side in (recorded, EagerSide()))
    is_fixed = not hasattr(subject_of(case), "tags") or has_fixed_values(subject_of(case))
    fields = SUSPECT_FIELDS.get(inquiry.kind, (inquiry.kind,))
    is_wrong = any(claimed.differs(actual, f) for f in fields if is_fixed or f != "value")
    return fake_cause.composite_cause(recorded.root, case) if is_wrong else None


def find(side: Side, table: Any, case: Case, options: Options, inquiry: Inquiry) -> Location | None:
    """The cause. A whole-graph pass, such as functionalization, is found only if it raises."""
    compiles = inquiry.stage is not None
    steps = record_steps(table, case, options, is_functional=compiles)
    for field in SUSPECT_FIELDS.get(inquiry.kind, (inquiry.kind,)):
        may_differ = field in LAYOUT_FIELDS and not compiles
        if field in FIELDS and not may_differ and (cause := wrong_decomposition(steps, field)):
            return cause
    if cause := python_composite(case, options, inquiry):
        return cause
    if compiles and inquiry.kind == "rejects-valid":
        return raising_function(side, case, options)
    is_computed = inquiry.stage == "inductor" and inquiry.kind in ("value", "dtype", "shape")
    return only_lowering(steps) if is_computed else None
