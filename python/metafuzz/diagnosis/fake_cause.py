"""Finds the function that makes a fake or a meta call differ from eager.

A kernel in Python also runs on real tensors. If it is right there, one of the calls that it makes
is wrong, and the search goes on in that call.
"""

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch._dispatch.python import enable_python_dispatcher
from torch._subclasses import fake_impls
from torch._subclasses.fake_tensor import FakeTensor, FakeTensorMode
from torch.utils._pytree import tree_map_only

from metafuzz.diagnosis import kernels, location, tracing, wrappers
from metafuzz.diagnosis.inquiry import Inquiry, Steps, subject_of
from metafuzz.diagnosis.location import Location
from metafuzz.diagnosis.outcomes import (
    LAYOUT_FIELDS,
    Call,
    Outcome,
    Recorder,
    copied,
    observe,
    returning,
    storages_in,
)
from metafuzz.diagnosis.tracing import Activation
from metafuzz.portable.failures import chain
from metafuzz.portable.fake import new_mode
from metafuzz.portable.tensors import tensors_in
from metafuzz.worker import autograd, caller, kernel_code, operators
from metafuzz.worker.devices import CPU
from metafuzz.worker.fake import FakeSide
from metafuzz.worker.operators import is_custom, require_op
from metafuzz.worker.program import Case, Options, Side
from metafuzz.worker.shapes import new_shape_env
from metafuzz.worker.sides import EagerSide, MetaSide
from metafuzz.worker.symbolic import SymbolicSide

MOST_DESCENTS = 12
# Wrong strides in an inner call can decide whether a later view is refused, or is a copy.
FOLLOWS_FROM_STRIDES = ("error", "alias", "offset")


class RecordedSide(EagerSide):
    """Runs on real tensors what a fake run does before any call reaches a fake kernel."""

    def __init__(self, dispatcher: Callable[[], Any]) -> None:
        self.dispatcher = dispatcher
        self.recorder = Recorder()
        self.root = tracing.new_root()

    def call(self, op: Callable[..., Any], args: list[Any], kwargs: dict[str, Any]) -> Any:
        if op is not autograd.grad:  # whose graph the calls before it have decided
            self.recorder.calls.clear()
            self.root.children.clear()
        with self.recorder, self.dispatcher(), tracing.traced(self.root):
            return op(*args, **kwargs)


def composite_kernel(op: Any) -> Callable[..., Any] | None:
    """The C++ kernel that answers a meta call of the op by calling other ops, if one does."""
    has_kernel = functools.partial(operators.has_kernel, op.name())
    key = next(filter(has_kernel, operators.ANY_DEVICE_KEYS), None)
    if key is None or has_kernel("Meta"):
        return None
    return functools.partial(op._op_dk, getattr(torch._C.DispatchKey, key))


def raised_in_python(error: Exception | None) -> Location | None:
    """The function that raised, unless the exception is from C++ or from PyTorch's machinery."""
    frames = kernel_code.frames_of(error) if error else []
    is_kernel = frames and kernel_code.is_kernel_code(frames[-1])
    return location.of_frame(frames[-1]) if is_kernel else None


def answering_kernel(root: Activation, op: Any, field: str) -> kernels.Kernel | None:
    """The op's Python kernel. One that only passes on the answer of another gives way to that."""
    found = kernels.kernels_in(root, [op])
    outer = found[0] if found else None
    for inner in found[1:]:
        if outer and inner.activation in outer.activation.descendants():
            a, b = outer.activation, inner.activation
            is_same = not returning(a.result, []).differs(returning(b.result, []), field)
            outer = inner if (b.has_raised if a.has_raised else is_same) else outer
    return outer


@contextlib.contextmanager
def predicting(side: Side) -> Iterator[None]:
    """The state in which the side runs a case."""
    if not isinstance(side, FakeSide):
        yield
        return
    side.clear_cache()
    side.reset_mode()
    is_symbolic = isinstance(side, SymbolicSide)
    with side.mode, enable_python_dispatcher() if is_symbolic else contextlib.nullcontext():
        yield


def last_outcome(side: Side, case: Case, options: Options, root: Activation | None) -> Outcome:
    """What the case's last call does on the fake side. With `root`, that call is traced."""
    with predicting(side):
        last_call = Steps(side, case, options).last_call()
        with tracing.traced(root):
            return last_call()


class Search:
    """Descends from a wrong call to the innermost one that is wrong on its own."""

    def __init__(self, side: Side, error: Exception | None) -> None:
        self.side = side
        self.descents = 0
        self.error = error  # that the case's last call raised

    def explains(self, error: Exception | None) -> bool:
        """A refused inner call is the cause only if that refusal is the one that was seen."""
        return not error or any(repr(error) == repr(each) for each in chain(self.error))

    def predict(self, call: Call, root: Activation | None = None) -> Outcome:
        """What the side answers for one recorded call."""
        args, kwargs = copied((call.args, call.kwargs), "meta")
        if not isinstance(self.side, FakeSide):
            with tracing.traced(root):
                return observe(lambda *a, **k: self.side.call(call.op, list(a), k), args, kwargs)
        FakeTensorMode.cache_clear()
        mode = new_mode(new_shape_env())
        if isinstance(self.side, SymbolicSide):
            args, kwargs = call.args, call.kwargs
            convert = functools.partial(mode.from_tensor, static_shapes=False)
        else:
            convert = functools.partial(FakeTensor, mode, device=CPU)
        args, kwargs = tree_map_only(torch.Tensor, convert, (args, kwargs))
        with mode, enable_python_dispatcher(), tracing.traced(root):
            return observe(call.op, args, kwargs)

    def among(self, calls: list[Call], field: str) -> Location | None:
        """The cause of the last call that is wrong in this field, or in one that can lead to it."""
        self.descents += 1
        fallback = None
        for call in reversed(calls) if self.descents <= MOST_DESCENTS else ():
            try:
                claimed = self.predict(call)
            except Exception:  # nested tensors, for one, cannot be made fake on their own
                continue
            if claimed.differs(call.outcome, field) and self.explains(claimed.error):
                return self.blame(call, field)
            if field in FOLLOWS_FROM_STRIDES and claimed.differs(call.outcome, "stride"):
                fallback = fallback or call
        return fallback and self.blame(fallback, "stride")

    def in_functional_form(self, call: Call, field: str) -> Location | None:
        """Searches the call without `out=`, since one C++ meta function serves both forms."""
        outs = [argument.name for argument in call.op._schema.arguments if argument.is_out]
        kwargs = {name: value for name, value in call.kwargs.items() if name not in outs}
        with Recorder() as recorder:
            if outs:
                call._replace(kwargs=kwargs).repeat(call.op.overloadpacket)
        return self.among([x for x in recorder.calls if not x.outcome.error], field)

    def in_composite(self, call: Call, field: str) -> Location | None:
        """The cause of an inner call, if the op's C++ kernel is right on real tensors."""
        if not (kernel := composite_kernel(call.op)):
            return None
        with Recorder() as recorder:
            outcome = call.repeat(kernel)
        return self.among(recorder.calls, field) if outcome.agrees(call.outcome, field) else None

    def in_other_kernel(self, own: Activation, field: str) -> Location | None:
        """Kernels also call each other as plain functions. `own` ran on real tensors."""
        made, other = kernels.source_of_answer(own) or (own, own)
        op = kernels.registered_ops().get(other.code)
        if other is own or not isinstance(op, torch._ops.OpOverload):
            return None
        with Recorder() as recorder:
            actual = observe(op.overloadpacket, *copied((made.args, made.kwargs)))
        claimed = returning(made.result, storages_in((made.args, made.kwargs)))
        if actual.error or not (made.has_raised or claimed.differs(actual, field)):
            return None
        return self.among(recorder.calls, field) or location.of_frame(other.frame)

    def in_python(self, call: Call, kernel: kernels.Kernel, wrong: Outcome, field: str) -> Any:
        """A cause other than the kernel itself, as a run on real tensors shows it; or None."""
        root = tracing.new_root()
        root.args, root.kwargs = copied((call.args, call.kwargs))
        with Recorder() as recorder, enable_python_dispatcher(), tracing.traced(root):
            outcome = observe(kernel.function, root.args, root.kwargs)
        if outcome.agrees(call.outcome, field):
            return self.among(recorder.calls, field)
        if field in LAYOUT_FIELDS and (
            helper := wrappers.helper_changing_operands(root, call, wrong, field)
        ):
            return location.of_frame(helper.frame)
        own = next((x for x in root.descendants() if x.code is kernel.activation.code), None)
        return own and self.in_other_kernel(kernels.delegate_of(own, field), field)

    def blame(self, call: Call, field: str) -> Location:
        """The cause of a call that reaches FakeTensorMode, or a meta kernel, and is wrong."""
        root = tracing.new_root()
        wrong = self.predict(call, root)
        if is_custom(call.op):
            return blame_by_trace(root, call.op, wrong)
        kernel = answering_kernel(root, call.op, field)
        if not kernel:
            inner = self.in_composite(call, field) or self.in_functional_form(call, field)
            return inner or blame_by_trace(root, call.op, wrong)
        own = kernel.activation
        if field in LAYOUT_FIELDS and (
            helper := wrappers.helper_changing_result(root, own, call, field)
        ):
            return location.of_frame(helper.frame)
        # A fake impl takes the mode as an argument, and so cannot run on real tensors.
        takes_mode = kernel_code.module_of(own.frame) == fake_impls.__name__
        inner = None if takes_mode else self.in_python(call, kernel, wrong, field)
        return inner or location.of_frame(kernels.delegate_of(own, field).frame)


def blame_by_trace(root: Activation, op: Any, wrong: Outcome) -> Location:
    """The function that answered a call, with no second run to check it."""
    if user := kernels.users_function(root):
        return location.of_frame(user.frame)
    if found := kernels.kernels_in(root, [op]):
        return location.of_frame(kernels.delegate_of(found[0].activation).frame)
    # If a decorator's checks refused the call, the kernel under it never ran and has no frame.
    for wrapper in (each for each in root.children if each.has_raised):
        for function in kernels.by_own_code(wrapper.free_values()).values():
            own = kernels.undecorated(function)
            if own and own.__code__ in kernels.registered_ops():
                return location.of_function(own)
    return raised_in_python(wrong.error) or location.of_op(op)


def cache_cause(case: Case, options: Options) -> Location:
    """A cache entry cannot change an argument's metadata, so such a call must not get one."""
    op, args, kwargs = Steps(EagerSide(), case, options).arguments(-1)
    before = copied((args, kwargs))
    call = Call(op, before[0], before[1], observe(op, args, kwargs))
    changes_argument = call.changes_arguments("shape") or call.changes_arguments("stride")
    return location.of_function(
        FakeTensorMode._make_cache_entry
        if changes_argument
        else FakeTensorMode._get_output_tensor_from_cache_entry
    )


def functions_in(root: Activation) -> dict[str, Any]:
    """Each function that ran, with a hash of its text."""
    frames = {each.code: each.frame for each in root.descendants()}
    return {
        f"{found.file} {found.function} {code.co_name}": {
            **found._asdict(),
            "hash": location.source_hash(code),
        }
        for code, frame in frames.items()
        for found in [location.of_frame(frame)]
    }


def searched_cause(side: Side, case: Case, options: Options, inquiry: Inquiry) -> Location:
    """Runs the case on real tensors, and searches the calls that reach a kernel."""
    wrong = last_outcome(side, case, options, None)
    actual = Steps(EagerSide(), case, options).last_call()()
    field = inquiry._replace(stage="fake").field(wrong, actual)
    is_meta = isinstance(side, MetaSide)
    recorded = RecordedSide(contextlib.nullcontext if is_meta else enable_python_dispatcher)
    # A user's Python function does not depend on the dispatcher, so one of its ops is to blame.
    is_function = getattr(subject_of(case), "namespace", "") == caller.FUNCTIONS
    if not Steps(recorded, case, options).last_call()().agrees(actual, field):
        if is_function and recorded.recorder.calls:
            return location.of_op(recorded.recorder.calls[-1].op)
        return composite_cause(recorded.root, case)
    if cause := Search(side, wrong.error).among(recorded.recorder.calls, field):
        return cause
    calls = recorded.recorder.calls
    if is_function and calls and field != "error" and not any(is_custom(x.op) for x in calls):
        return location.of_op(calls[-1].op)
    # A call may be wrong only after the earlier ones, or only for other sizes. If the op passes its
    # tensors to just one other, that one has answered.
    ops = {call.op for call in calls if tensors_in(call.args)}
    return traced_cause(side, case, options, ops.pop() if len(ops) == 1 else subject_of(case))


def traced_cause(side: Side, case: Case, options: Options, op: Any) -> Location:
    """The function that answers for `op` in the case's last call."""
    root = tracing.new_root()
    return blame_by_trace(root, op, last_outcome(side, case, options, root))


def find(side: Side, case: Case, options: Options, inquiry: Inquiry) -> dict[str, Any]:
    """The cause. With `lists_functions`, also what a comparison with another build needs."""
    reply: dict[str, Any] = {}
    if inquiry.lists_functions:
        root = tracing.new_root()
        wrong = last_outcome(side, case, options, root)
        reply = {"functions": functions_in(root), "answer": wrong.metadata()}
    if inquiry.is_shallow or inquiry.breaks_schema:
        cause = traced_cause(side, case, options, subject_of(case))
    elif inquiry.is_cached:
        cause = cache_cause(case, options)
    else:
        cause = searched_cause(side, case, options, inquiry)
    return reply | {"cause": cause}


def composite_cause(root: Activation, case: Case) -> Location:
    """The case is wrong even on real tensors: an op takes another path while it is traced."""
    found = kernels.kernels_in(root, (require_op(name) for name, _, _ in case["calls"]))
    ran = [kernel.activation for kernel in found]
    ran += [each for each in root.descendants() if each.code in kernels.registered_ops()]
    if own := kernels.users_function(root) or (ran and kernels.delegate_of(ran[0])):
        return location.of_frame(own.frame)
    return location.of_op(subject_of(case))
