"""Makes the call that would have led to an internal one: its public form, or its forward call."""

import functools
import inspect
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch

from metafuzz.diagnosis.outcomes import Recorder, copied, observe
from metafuzz.worker import refusals
from metafuzz.worker.operators import base_name, has_out

Arguments = dict[str, Any]

# What PyTorch adds to a public function's name to name the op behind it.
INTERNAL_AFFIX = re.compile(
    r"^(_|native_|slow_|thnn_|mkldnn_|nnpack_spatial_|unsafe_)"
    r"|(_forward|_only|_functional|_impl|_index|_legit|_no_training|_with_update|_no_update"
    r"|_with_indices|_interface|_helper|_kernel|_copy|_for_cpu)$"
    r"|(?<=_)(flash|efficient|cudnn)_(?=attention)"
)
BACKWARD = re.compile(r"(_dense)?_backward(_data|_input|_weights)?$")
INPUT_NAMES = ("self", "input")
RESULT_NAMES = ("output", "result")
SYNONYMS = (INPUT_NAMES, ("train", "training"))
# The parts of PyTorch's Python code that users call.
PUBLIC_CODE = (
    "functional.py",
    "nn/**/*.py",
    "optim/*.py",
    "distributions/*.py",
    "amp/*.py",
    "sparse/__init__.py",
)
INPUT_SIZE_NAMES = ("input_size", "input_sizes", "self_size", "self_sizes")
# Guesses at an argument that only the other op takes. Each combination is tried.
GUESSES: dict[str, tuple[Any, ...]] = {"bool": (False, True), "float": (0.1,), "number": (0,)}
MOST_GUESSES = 8


def by_name(op: Any, args: Any, kwargs: Arguments) -> Arguments:
    """A call's arguments, with their defaults, under each of their usual names."""
    parameters = op._schema.arguments
    named = {each.name: each.default_value for each in parameters if each.has_default_value()}
    named |= dict(zip((each.name for each in parameters), args, strict=False)) | kwargs
    same = {
        other: named[name]
        for names in SYNONYMS
        for name in names
        if name in named
        for other in names
    }
    return same | named


def overloads_of(name: str) -> list[Any]:
    """The aten ops of this name that take tensors and have no `out`."""
    schemas = torch._C._jit_get_schemas_for_operator(f"aten::{name}")
    return [
        getattr(getattr(torch.ops.aten, name), schema.overload_name or "default")
        for schema in schemas
        if torch._C._dispatch_has_kernel(
            ".".join(filter(None, (schema.name, schema.overload_name)))
        )
        and not has_out(schema)
    ]


def bindings(op: Any, known: Arguments) -> Iterator[Arguments]:
    """Arguments for the op, taken by name. There are none if a tensor or a size is missing."""
    choices: dict[str, tuple[Any, ...]] = {}
    for parameter in op._schema.arguments:
        if parameter.name in known:
            choices[parameter.name] = (known[parameter.name],)
        elif isinstance(parameter.type, torch.OptionalType):
            choices[parameter.name] = (None,)
        elif not parameter.has_default_value():
            choices[parameter.name] = GUESSES.get(str(parameter.type), ())
    for values in itertools.islice(itertools.product(*choices.values()), MOST_GUESSES):
        yield copied(dict(zip(choices, values, strict=True)))


def call_by_name(op: Any, arguments: Arguments) -> Any:
    """The outcome, or None if the values are of other types than this overload takes."""
    outcome = observe(lambda: op._op(**arguments), (), {})
    return None if "Expected a value of type" in str(outcome.error) else outcome


def shorter_names(name: str) -> Iterator[str]:
    """The name, and what is left of it as the affixes of internal ops go one by one."""
    yield name
    if (rest := INTERNAL_AFFIX.sub("", name, count=1)) != name:
        yield from shorter_names(rest)


def public_name(name: str) -> str:
    """The shortest of those that is an op with no underscore in front, or else the name itself."""
    public = [each for each in shorter_names(name) if each[:1] != "_" and overloads_of(each)]
    return public[-1] if public else name


@functools.cache
def called_by_public_code() -> set[str]:
    """The private functions of `torch` that its public ones name, without their underscores."""
    package = Path(torch.__file__).parent
    texts = (path.read_bytes() for pattern in PUBLIC_CODE for path in package.glob(pattern))
    names = (name for text in texts for name in re.findall(rb"\._(\w+)", text))
    return {name.decode().rstrip("_") for name in names}


def is_reachable(op: Any) -> bool:
    """Whether a public function leads to a private op, as far as names and tags show."""
    name = BACKWARD.sub("", base_name(op)).rstrip("_")
    is_documented = torch.Tag.core in op.tags or name.startswith("_foreach_")
    is_called = not called_by_public_code().isdisjoint(shorter_names(name))
    return is_documented or is_called or not public_name(name).startswith("_")


def op_refusal(name: str, known: Arguments) -> str | None:
    """The message with which every overload that fits refuses the arguments."""
    calls = (call_by_name(op, each) for op in overloads_of(name) for each in bindings(op, known))
    errors = [outcome.error for outcome in calls if outcome]
    return refusals.message(errors[0]) if errors and all(errors) else None


def function_refusal(name: str, known: Arguments) -> str | None:
    """The functions of torch.nn.functional check more than their ops. Their enums are strings."""
    function = getattr(torch.nn.functional, name, None)
    if not inspect.isfunction(function):
        return None
    arguments = {}
    for each in inspect.signature(function).parameters.values():
        if each.name in known and not isinstance(each.default, str):
            arguments[each.name] = known[each.name]
        elif each.default is each.empty:
            return None
    error = observe(function, (), copied(arguments)).error
    is_own_check = error and not isinstance(error, TypeError)
    return refusals.message(error) if error and is_own_check else None


def public_refusal(op: Any, known: Arguments) -> str | None:
    """Says why the public function behind an op would not have made this call."""
    own = base_name(op)
    name = public_name(own)
    refusal = (name != own and op_refusal(name, known)) or function_refusal(name, known)
    return f"the public `{name}` refuses these arguments: {refusal}" if refusal else None


def gradient_of(op: Any, known: Arguments) -> Any:
    """The gradient that a backward op is given."""
    names = [each.name for each in op._schema.arguments]
    return known[next((name for name in names if name.startswith("grad")), names[0])]


def forward_arguments(op: Any, known: Arguments, gradient: torch.Tensor) -> Arguments:
    """Adds what a backward op lacks of its forward call: the input, and the size of the output."""
    sizes = next((known[name] for name in INPUT_SIZE_NAMES if name in known), None)
    like = next((known[name] for name in ("self", *RESULT_NAMES) if name in known), gradient)
    found = like if sizes is None else gradient.new_ones(sizes)
    added = dict.fromkeys(INPUT_NAMES, found)
    for parameter in op._schema.arguments:
        if parameter.name == "output_size" and parameter.N:
            added[parameter.name] = list(gradient.shape[-parameter.N :])
    return added | known


def could_be(given: Any, passed: Any) -> bool:
    """Whether autograd could pass `given`, where it was seen to pass another value."""
    if not isinstance(passed, torch.Tensor):
        return not isinstance(passed, torch.dtype) or given == passed
    if not isinstance(given, torch.Tensor):
        return given is not None or not passed.numel()
    return (given.shape, given.dtype) == (passed.shape, passed.dtype)


def forward_fault(backward: Any, known: Arguments, forward: Any, arguments: Arguments) -> Any:
    """Why this forward call does not lead to the backward one. False if it does, None if unsure."""
    gradient = gradient_of(backward, known)
    leaf = next((x for x in arguments.values() if isinstance(x, torch.Tensor)), None)
    if leaf is None or not (leaf.is_floating_point() or leaf.is_complex()):
        return "its forward call has no gradient"
    if refusal := public_refusal(forward, by_name(forward, (), arguments)):
        return f"in its forward call, {refusal}"
    leaf.requires_grad_()
    outcome = call_by_name(forward, arguments)
    if not outcome or outcome.error:
        return outcome and f"its forward call is refused: {refusals.message(outcome.error)}"
    output = outcome.results[0]["value"]
    if (output.shape, output.dtype) != (gradient.shape, gradient.dtype):
        return "its gradient does not have the shape and dtype of the forward result"
    # A composite backward op never shows among the recorded calls, so its result is checked here.
    for name in RESULT_NAMES:
        if isinstance(known.get(name), torch.Tensor) and not could_be(known[name], output):
            return f"no forward call gives this `{name}`"
    with Recorder() as recorder:
        observe(torch.autograd.grad, (output, leaf, gradient), {})
    for call in recorder.calls:
        passed = by_name(call.op, call.args, call.kwargs)
        for name, x in passed.items() if call.op.overloadpacket is backward.overloadpacket else ():
            if not could_be(known.get(name), x):
                return f"no forward call gives this `{name}`"
    return False


def backward_fault(op: Any, known: Arguments, dies: bool) -> str | None:
    """Says why no forward call could have produced a backward op's arguments."""
    name = BACKWARD.sub("", base_name(op))
    gradient = gradient_of(op, known)
    if not isinstance(gradient, torch.Tensor):
        return None
    if not (gradient.is_floating_point() or gradient.is_complex()):
        return "its gradient is not of a floating dtype"
    if not any(known.get("output_mask", [True])):
        return "it asks for no gradient"
    for candidate in (f"{name}_forward", name, f"_{name}", name.lstrip("_")):
        faults = [
            forward_fault(op, known, forward, arguments)
            for forward in overloads_of(candidate)
            for arguments in bindings(forward, forward_arguments(forward, known, gradient))
        ]
        if faults := [fault for fault in faults if fault is not None]:
            # Autograd's own call did not crash here, so the crash needs other contents.
            by_contents = (
                "it dies on contents that its forward call does not give" if dies else None
            )
            return faults[0] if all(faults) else by_contents
    return None
