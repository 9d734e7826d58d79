"""Runs the calls of one case on one side, and records what each did.

docs/contributing/worker-protocol.md describes cases and answers.
"""

import abc
from collections.abc import Callable
from typing import Any, NamedTuple

import torch

from metafuzz.portable.tensors import dense, is_sparse
from metafuzz.worker import autograd, devices, dtypes, operators, progress, refusals
from metafuzz.worker.observer import Description, Observer, storage_bytes, with_elements
from metafuzz.worker.refusals import BadArgumentError, Refusal
from metafuzz.worker.time_limit import TimeLimit

WHOLE = -1
PADDING = 4096  # bytes added to each input's storage when there is a salt

Case = dict[str, Any]
Answer = dict[str, Any]
Step = dict[str, Any]
# Restarts the time and memory limits, for work on the cases with these indices in the batch.
Watch = Callable[[list[int]], None]


def device_named(name: str) -> torch.device:
    """The device, if PyTorch knows the name."""
    try:
        return torch.device(name)
    except RuntimeError as error:
        raise BadArgumentError(refusals.message(error)) from error


CONSTANTS: dict[str, Callable[[Any], Any]] = {
    "dtype": dtypes.BY_NAME.__getitem__,
    "layout": vars(torch).__getitem__,
    "memory_format": vars(torch).__getitem__,
    "device": device_named,
    "complex": lambda parts: complex(*parts),
}


class Options(NamedTuple):
    """What the client asks of a whole batch."""

    values: bool
    symbolic: bool
    max_elements: int  # of one real tensor
    memory: int  # bytes that a case may allocate; 0 for no limit
    may_probe: bool  # a refused case may be run again on other contents
    seconds: float  # of CPU time per case; 0 for no limit
    may_join: bool = False  # the cases may be compiled as one graph
    salt: int = 0  # unless 0, the byte that fills new memory, and the seed
    repeats: int = 0  # further runs of each case, so that damage to the heap shows
    audits: str = ""  # their kinds, with commas between
    tolerance: float = 1  # scales that of the audits
    device: str = "cpu"
    lines: str = ""  # "all" or "custom": the kernels whose newly reached lines are wanted


class Leaf(NamedTuple):
    """An input, or one value of a flattened result, with its description when it was made."""

    value: Any
    item: int
    subitem: int
    description: Description


class Operand(NamedTuple):
    """A leaf that is passed to the running call."""

    leaf: Leaf
    is_written: bool


class Side(abc.ABC):
    """A way to run ops: on real, fake or meta tensors."""

    is_real = False
    meta_as = "meta"  # the device to report for a tensor on the meta device
    allows_watching = True  # its lines can be watched without changing what it does
    limit: TimeLimit | None = None  # set by the session that runs it

    @abc.abstractmethod
    def build_inputs(self, inputs: list[Any]) -> list[torch.Tensor]:
        """Makes the tensors that a case declares."""

    @abc.abstractmethod
    def status(self, error: BaseException) -> str:
        """Says what an exception means."""

    def call(self, op: Callable[..., Any], args: list[Any], kwargs: dict[str, Any]) -> Any:
        """Makes one call."""
        return op(*args, **kwargs)

    def call_refusal(self, error: BaseException, op: Any, operands: list[Any]) -> Refusal:
        """The status and message for an exception that a call raised."""
        return self.status(error), refusals.message(error)

    def prepare_call(self, op: Any, args: list[Any], kwargs: Any, options: Options) -> Step:
        """The members of a step that are known before its call. A refusal prevents the call."""
        return {}

    def result_fault(self, op: Any, result: Any) -> str | None:
        """Says why a call's result is of no use, whatever its metadata."""
        return None

    def new_symbols_and_facts(self) -> dict[str, Any]:
        """The symbols and facts that have appeared since this was last asked."""
        return {}

    def warm_up(self) -> None:
        """Pays once, in the parent, for what this side sets up on first use."""
        return

    def look_ahead(self, cases: list[Case], options: Options, watch: Watch) -> None:
        """May do the work of a whole batch, before `answer` is asked about each case."""
        return

    def answer(self, case: Case, options: Options, page: memoryview) -> Answer:
        """Runs a case."""
        return self.answer_once(case, options, page)

    def answer_once(self, case: Case, options: Options, page: memoryview) -> Answer:
        """Runs a case call by call, with no second run of any sort."""
        return Run(self, options, case).answer(page)


def flatten(result: Any) -> list[tuple[Any, int, int]]:
    """Each value of a call's result, with its item and subitem."""
    if not isinstance(result, (tuple, list)):
        return [(result, WHOLE, WHOLE)]
    values = []
    for item, value in enumerate(result):
        if isinstance(value, (tuple, list)):
            values += [(inner, item, subitem) for subitem, inner in enumerate(value)]
        else:
            values.append((value, item, WHOLE))
    return values


def constant(tagged: dict[str, Any]) -> Any:
    """Decodes an argument that JSON has no literal for, such as {"dtype": "f32"}."""
    [(tag, value)] = tagged.items()
    return CONSTANTS[tag](value)


class Run:
    """One run of a case, which holds its inputs and its results so far."""

    def __init__(self, side: Side, options: Options, case: Case) -> None:
        self.side = side
        self.options = options
        self.case = case
        self.wants_elements = options.values and side.is_real
        max_elements = options.max_elements if side.is_real else None
        self.observer = Observer(len(case["inputs"]), max_elements, side.meta_as)
        # One slot per input, then one per call: its value, and the leaves of that.
        self.slots: list[tuple[Any, list[Leaf]]] = []
        self.operands: list[Operand] = []

    def answer(self, page: memoryview) -> Answer:
        """Builds the inputs, and makes the calls up to the first that is refused.

        It raises if the inputs cannot be described.
        """
        try:
            tensors = self.build_inputs()
        except Exception as error:
            return {"refusal": self.input_refusal(error)}
        inputs = self.add_inputs(tensors)
        steps: list[Step] = []
        answer = {"steps": steps, **self.side.new_symbols_and_facts()}
        has_symbols = self.options.symbolic and not self.side.is_real
        if has_symbols or (self.wants_elements and "shows_inputs" in self.case):
            answer["inputs"] = [self.reported(leaf) for leaf in inputs]
        for index, call in enumerate(self.case["calls"]):
            page[progress.CALL] = index
            steps.append(self.step(*call))
            if "refusal" in steps[-1]:
                break
        return answer

    def build_inputs(self) -> list[torch.Tensor]:
        """Makes the case's inputs."""
        tensors = self.side.build_inputs(self.case["inputs"])
        if self.options.salt and self.side.is_real:
            torch.default_generator.manual_seed(self.options.salt)
            # A kernel that reads past the end of an input then meets the filling of new memory.
            for storage in (tensor.untyped_storage() for tensor in tensors):
                storage.resize_(storage.nbytes() + PADDING)
        autograd.require_grad(self.case, tensors)
        return tensors

    def add_inputs(self, tensors: list[torch.Tensor]) -> list[Leaf]:
        """Fills the slots of the inputs."""
        leaves = []
        for index, tensor in enumerate(tensors):
            self.observer.label(tensor, index + 1)
            leaves.append(Leaf(tensor, WHOLE, WHOLE, self.observer.describe(tensor)))
            self.slots.append((tensor, leaves[-1:]))
        return leaves

    def input_refusal(self, error: BaseException) -> Refusal:
        """The status and message for an exception in building the inputs."""
        if refusals.is_refused_input(error):
            return self.side.status(error), refusals.message(error)
        return refusals.outside_call(error)

    def step(self, name: str, args: list[Any], kwargs: dict[str, Any]) -> Step:
        """Makes one call, and says what it returned and what it did to its operands."""
        op = operators.find(name)
        if op is None:
            return {"refusal": ("unsupported", f"PyTorch {torch.__version__} has no {name}")}
        if operators.is_collective(name):
            return {"refusal": ("unsupported", f"{name} needs other processes")}
        step: Step = {}
        self.operands = []
        try:
            args, kwargs = self.resolve_arguments(args, kwargs)
            before = [self.snapshot(operand.leaf) for operand in self.operands]
            with autograd.autocast_for(self.case, op):
                prepared = self.side.prepare_call(op, args, kwargs, self.options)
            step = prepared if "refusal" in prepared else self.outcome(op, args, kwargs) | prepared
            if changes := self.changes(before):
                step["changes"] = changes
            step.update(self.side.new_symbols_and_facts())
        except Exception as error:
            refusal = refusals.outside_call(error)
            # A refused call may leave an operand too large to describe, and its refusal says more.
            # After an assertion on a device, no operand can be read.
            is_result = refusal[0] == "too-large" or devices.DEVICE_ASSERTION.search(str(error))
            return {"refusal": step.get("refusal", refusal) if is_result else refusal}
        return step

    def outcome(self, op: Callable[..., Any], args: list[Any], kwargs: dict[str, Any]) -> Step:
        """A step with the call's outputs, or its refusal."""
        try:
            result = self.call(op, args, kwargs)
            if self.side.is_real:
                devices.synchronise(self.options.device)
        except Exception as error:
            devices.crash_on_fault(error)
            operands = [operand.leaf.value for operand in self.operands]
            return {"refusal": self.side.call_refusal(error, op, operands)}
        if fault := self.side.result_fault(op, result):
            return {"refusal": ("invalid", fault)}
        return {"outputs": self.add_result(result)}

    def call(self, op: Callable[..., Any], args: list[Any], kwargs: dict[str, Any]) -> Any:
        """Makes the call. A custom op that returns nothing may lack a fake kernel."""
        try:
            if "autocast" not in self.case:
                return self.side.call(op, args, kwargs)
            with autograd.autocast_for(self.case, op):
                return self.side.call(op, args, kwargs)
        except Exception as error:
            is_missing = not self.side.is_real and self.side.status(error) == "unsupported"
            if is_missing and operators.needs_no_fake_kernel(op):
                return None
            raise

    def resolve_arguments(self, args: Any, kwargs: Any) -> tuple[list[Any], dict[str, Any]]:
        """Resolves all the arguments of a call, the positional ones first."""
        return self.resolve(args), {key: self.resolve(value) for key, value in kwargs.items()}

    def resolve(self, value: Any) -> Any:
        """Turns an argument from JSON into Python, and notes the operands in it."""
        if isinstance(value, list):
            return [self.resolve(item) for item in value]
        if not isinstance(value, dict):
            return value
        if "ref" not in value:
            return constant(value)
        slot, item, subitem, is_written = value["ref"]
        value, leaves = self.slots[slot]
        for index in (item, subitem):
            if index != WHOLE:
                if not isinstance(value, (tuple, list)):
                    raise BadArgumentError("only a tuple or a list has items")
                if index >= len(value):
                    raise BadArgumentError(f"there is no item {index} among {len(value)}")
                value = value[index]
        self.operands += [
            Operand(leaf, is_written)
            for leaf in leaves
            if item in (WHOLE, leaf.item) and subitem in (WHOLE, leaf.subitem)
        ]
        return value

    def snapshot(self, leaf: Leaf) -> tuple[Description, Any, bytes]:
        """A leaf's description, storage and bytes, before a call."""
        is_first_call = len(self.slots) == len(self.case["inputs"])
        description = leaf.description if is_first_call else self.observer.describe(leaf.value)
        if (
            self.side.is_real
            and description
            and description[0] == "tensor"
            and not is_sparse(leaf.value)
        ):
            storage = dense(leaf.value).untyped_storage()
            return description, storage, storage_bytes(storage)
        return description, None, b""

    def add_result(self, result: Any) -> list[Any]:
        """Fills the call's slot, and lists its outputs."""
        leaves = self.leaves(result)
        self.slots.append((result, leaves))
        return self.outputs(leaves)

    def leaves(self, result: Any) -> list[Leaf]:
        """Flattens a result, and describes each value as it is now."""
        # An op with no returns gives None, which the client drops because it knows the schema.
        return [Leaf(*place, self.observer.describe(place[0])) for place in flatten(result)]

    def outputs(self, leaves: list[Leaf]) -> list[Any]:
        """The leaves as a step's outputs."""
        return [(leaf.item, leaf.subitem, self.reported(leaf)) for leaf in leaves]

    def reported(self, leaf: Leaf) -> Description:
        """A leaf's description, with its elements if they are wanted."""
        if self.wants_elements:
            return with_elements(leaf.description, leaf.value)
        return leaf.description

    def changes(self, snapshots: list[tuple[Description, Any, bytes]]) -> list[Any]:
        """Lists the operands that are not as they were made, or whose elements are wanted."""
        changes = []
        for index, (leaf, is_written) in enumerate(self.operands):
            before, storage, old_bytes = snapshots[index]
            after = self.observer.describe(leaf.value)
            # A storage that only grew has not been written.
            bytes_changed = bool(old_bytes) and not storage_bytes(storage).startswith(old_bytes)
            if self.wants_elements and is_written:
                after = with_elements(after, leaf.value)
            if bytes_changed or not leaf.description == before == after:
                changes.append(
                    (
                        index,
                        None if before == leaf.description else before,
                        None if after == before else after,
                        bytes_changed,
                    )
                )
        return changes
