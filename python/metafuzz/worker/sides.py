"""The sides that run on plain tensors: real ones, and ones on the meta device."""

from collections.abc import Callable
from typing import Any

import torch

from metafuzz.worker import audits, caller, operators, probe, refusals
from metafuzz.worker.devices import META
from metafuzz.worker.inputs import Input, build, empty_tensor, filled_tensor
from metafuzz.worker.program import Answer, Case, Options, Side, Step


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
                other = self.answer_once(variant, options._replace(audits=""), page)
                return sum("outputs" in step for step in other.get("steps", [])) >= len(steps)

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
