"""Evidence that a fault lies in code that PyTorch wraps around many kernels, and not in one."""

import torch
from torch.utils._pytree import tree_map_only

from metafuzz.diagnosis import kernels
from metafuzz.diagnosis.outcomes import Call, Outcome, copied, observe, returning
from metafuzz.diagnosis.tracing import Activation
from metafuzz.portable.tensors import tensors_in
from metafuzz.worker import kernel_code, operators


def is_helper(activation: Activation) -> bool:
    """Whether it is a plain function, and not a kernel or a decorator's wrapper."""
    code = activation.code
    return not kernel_code.is_closure(code) and code not in kernels.registered_ops()


def helper_changing_result(
    root: Activation, own: Activation, call: Call, field: str
) -> Activation | None:
    """The helper that gave the result a wrong layout after the kernel had returned.

    The kernel's own result must have been right, unless an `out` was resized, which ignores that
    result's layout. No helper changes the layout of an `out` that keeps its shape.
    """
    actual = call.outcome
    has_out = operators.has_out(call.op._schema)
    if has_out and not call.changes_arguments("shape"):
        return None
    if not has_out and returning(own.result, []).differs(actual, field):
        return None
    order = list(root.descendants())
    outs = [x for each in root.children for x in tensors_in(each.kwargs)]
    for later in order[order.index(own) + 1 + len(list(own.descendants())) :]:
        is_result = isinstance(later.result, torch.Tensor) and (
            not has_out or any(later.result is out for out in outs)
        )
        for fields in actual.results if is_result and is_helper(later) else ():
            claimed, real = returning(later.result, []), Outcome(results=[fields])
            if claimed.agrees(real, "shape") and claimed.differs(real, field):
                return later
    return None


def helper_changing_operands(
    root: Activation, call: Call, wrong: Outcome, field: str
) -> Activation | None:
    """The helper whose copies or views of the operands make eager give the wrong layout too.

    `root` holds a run of the kernel on real tensors, and has the arguments of that.
    """
    arguments = (root.args, root.kwargs)
    for helper in filter(is_helper, root.descendants()):
        taken, given = tensors_in((helper.args, helper.kwargs)), tensors_in(helper.result)
        operands = {id(tensor) for tensor in tensors_in(arguments)}
        if len(taken) != len(given) or any(id(tensor) not in operands for tensor in taken):
            continue
        changed = {id(old): new for old, new in zip(taken, given, strict=True) if old is not new}
        if not changed:
            continue
        arguments = tree_map_only(torch.Tensor, lambda x, by=changed: by.get(id(x), x), arguments)
        outcome, claimed = observe(call.op, *copied(arguments)), Outcome(results=wrong.results)
        if claimed.agrees(outcome, "shape") and claimed.agrees(outcome, field):
            return helper
    return None
