"""The sides that run on plain tensors: real ones, and ones on the meta device."""

import ctypes
from collections.abc import Callable
from typing import Any, NamedTuple

import torch

from metafuzz.worker import audits, caller, dtypes, operators, probe, refusals
from metafuzz.worker.program import Answer, Case, Options, Side, Step

CPU, META = torch.device("cpu"), torch.device("meta")


class Input(NamedTuple):
    """A declared tensor."""

    dtype: str
    device: str
    sizes: list[int]
    strides: list[int]
    offset: int
    owner: int  # the input whose storage it lives in, which may be itself
    nbytes: int  # of that storage; set on the owner
    filling: str  # hexadecimal bytes, repeated until the storage is full; set on the owner


def build(inputs: list[Any], new_tensor: Callable[[Input], torch.Tensor]) -> list[torch.Tensor]:
    """Tensors that share storages as declared, yet are not views of each other to autograd."""
    tensors: list[torch.Tensor] = []
    for index, declared in enumerate(map(Input._make, inputs)):
        if declared.owner == index:
            tensors.append(new_tensor(declared))
        else:
            tensors.append(lay_out(declared, tensors[declared.owner].untyped_storage()))
    return tensors


def lay_out(declared: Input, storage: torch.UntypedStorage) -> torch.Tensor:
    """The declared tensor, in a given storage."""
    tensor = torch.empty(0, dtype=dtypes.BY_NAME[declared.dtype], device=storage.device)
    return tensor.set_(storage, declared.offset, declared.sizes, declared.strides)


def empty_tensor(declared: Input, device: torch.device = META) -> torch.Tensor:
    """The declared tensor, in a new storage that ops may resize."""
    # Most inputs span exactly their storage, and `empty_strided` makes those more quickly.
    if declared.offset == 0:
        dtype = dtypes.BY_NAME[declared.dtype]
        tensor = torch.empty_strided(declared.sizes, declared.strides, dtype=dtype, device=device)
        if tensor.untyped_storage().nbytes() == declared.nbytes:
            return tensor
    return lay_out(declared, torch.UntypedStorage(declared.nbytes, device=device))


def filling_of(declared: Input) -> bytes:
    """The bytes that the storage repeats. A large tensor of an example has its own in a file."""
    if folder := caller.CALLER.contents:
        file = folder / caller.contents_name(declared.owner, declared.dtype, *declared[2:5])
        if file.exists():
            return file.read_bytes()
    return bytes.fromhex(declared.filling)


def filled_tensor(declared: Input) -> torch.Tensor:
    """The declared tensor, in a new storage that holds the declared contents."""
    if declared.device == "meta":
        return empty_tensor(declared)
    tensor = empty_tensor(declared, CPU)
    storage = tensor.untyped_storage()
    if declared.nbytes:
        filling = filling_of(declared)
        repeats = -(-declared.nbytes // len(filling))
        ctypes.memmove(storage.data_ptr(), filling * repeats, declared.nbytes)
    if declared.device == "cpu":
        return tensor
    moved = torch.UntypedStorage(declared.nbytes, device=declared.device).copy_(storage)
    return lay_out(declared, moved)


class EagerSide(Side):
    """Real kernels."""

    is_real = True

    def build_inputs(self, inputs: list[Any]) -> list[torch.Tensor]:
        torch.default_generator.manual_seed(0)
        return build(inputs, filled_tensor)

    def status(self, error: BaseException) -> str:
        return refusals.real_status(error)

    def prepare_call(self, op: Any, args: list[Any], kwargs: Any, options: Options) -> Step:
        if not caller.is_assumed(op, args, kwargs):
            return {"refusal": ("invalid", "the call is outside `assume`", True)}
        if not (options.audits and self.limit and audits.can_be_audited(op, args, kwargs)):
            return {}
        trial = audits.GuardedTrial(op, args, kwargs, options.tolerance, self.limit.renew)
        faults = audits.faults(trial, options.audits.split(","))
        self.limit.renew()
        torch.default_generator.manual_seed(options.salt)
        return {"faults": faults} if faults else {}

    def answer(self, case: Case, options: Options, page: memoryview) -> Answer:
        answer = self.answer_once(case, options, page)
        steps = answer.get("steps", [])
        refusal: Any = steps[-1].get("refusal", ()) if steps else ()
        if options.may_probe and len(refusal) == 2 and refusal[0] == "invalid":

            def passes(variant: Case) -> bool:
                other = self.answer_once(variant, options._replace(audits=""), page).get(
                    "steps", []
                )
                return sum("outputs" in step for step in other) >= len(steps)

            if probe.other_contents_pass(case, passes):
                steps[-1]["refusal"] = ("invalid-contents", steps[-1]["refusal"][1])
        return answer


class MetaSide(Side):
    """Meta kernels, with the meta device standing in for the CPU."""

    meta_as = "cpu"

    def build_inputs(self, inputs: list[Any]) -> list[torch.Tensor]:
        for declared in map(Input._make, inputs):
            self.stand_in(torch.device(declared.device))
        return build(inputs, empty_tensor)

    def status(self, error: BaseException) -> str:
        return refusals.fake_status(error)

    def call(self, op: Callable[..., Any], args: list[Any], kwargs: dict[str, Any]) -> Any:
        kwargs = {keyword: self.stand_in(value) for keyword, value in kwargs.items()}
        if operators.is_factory(op):
            kwargs["device"] = META
        return op(*map(self.stand_in, args), **kwargs)

    @staticmethod
    def stand_in(value: Any) -> Any:
        """Replaces the CPU with the meta device."""
        if not isinstance(value, torch.device):
            return value
        if value.type != "cpu":
            raise refusals.UnsupportedError(f"torch-meta stands in for the CPU, not for {value}")
        return META
