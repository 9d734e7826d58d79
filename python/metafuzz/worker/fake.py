"""The side that runs on FakeTensors: first with the dispatch cache empty, then with it filled."""

from collections.abc import Callable
from typing import Any

import torch
from torch._dispatch.python import enable_python_dispatcher
from torch._subclasses.fake_tensor import FakeTensor, FakeTensorMode

from metafuzz.portable.fake import lost_symbol_fault, new_mode, real_tensor_fault
from metafuzz.worker import autograd, caller, fake_rules, operators, refusals
from metafuzz.worker.inputs import Input, build, empty_tensor
from metafuzz.worker.program import Answer, Case, Options, Run, Side
from metafuzz.worker.shapes import ShapeLog, new_shape_env


class FakeSide(Side):
    """Fake kernels on plain sizes, under the Python dispatcher, with no fallback to real ones."""

    def __init__(self) -> None:
        self.has_custom_forward = False  # the last op that was called is a custom one
        self.reset_mode()

    def reset_mode(self) -> None:
        """Makes a new FakeTensorMode, whose ShapeEnv has no symbols."""
        self.shapes = ShapeLog(new_shape_env())
        self.mode = new_mode(self.shapes.env)

    @staticmethod
    def clear_cache() -> None:
        """Empties the dispatch cache, which is global."""
        FakeTensorMode.cache_clear()

    def build_inputs(self, inputs: list[Any]) -> list[torch.Tensor]:
        # This is ten times as fast as `from_tensor`, which would also need real tensors.
        with torch._C._DisableTorchDispatch():
            return [
                FakeTensor(self.mode, tensor, torch.device(Input._make(declared).device))
                for tensor, declared in zip(build(inputs, empty_tensor), inputs, strict=True)
            ]

    def call(self, op: Callable[..., Any], args: list[Any], kwargs: dict[str, Any]) -> Any:
        if op is not autograd.grad:
            self.has_custom_forward = operators.is_custom(op)
            # Dynamo makes inputs of the tensors that a function holds, such as a module's weights.
            self.mode.allow_non_fake_inputs = getattr(op, "namespace", "") == caller.FUNCTIONS
        if operators.has_custom_fake_kernel(op):
            self.shapes.env.pending_fresh_unbacked_symbols.clear()  # those of earlier calls
        # Dynamo also enters the dispatcher for each call. It would only slow `build_inputs`.
        with enable_python_dispatcher():
            return op(*args, **kwargs)

    def status(self, error: BaseException) -> str:
        # Many C++ kernels cannot take a data-dependent size.
        if self.shapes.is_used() and refusals.NEEDS_PLAIN_SIZES.search(str(error)):
            return "data-dependent"
        return self.status_on_known_sizes(error)

    @staticmethod
    def status_on_known_sizes(error: BaseException) -> str:
        """Says what an exception means when no size depends on data."""
        needs_data = fake_rules.meta_kernel_needs_data(error)
        return "data-dependent" if needs_data else refusals.fake_status(error)

    def call_refusal(self, error: BaseException, op: Any, operands: list[Any]) -> refusals.Refusal:
        status, message, *_ = super().call_refusal(error, op, operands)
        needs_data = status == "data-dependent" and not fake_rules.has_unbacked_symbol(operands)
        if needs_data and operators.has_custom_fake_kernel(op):
            return "invalid", fake_rules.reads_data(error)
        if needs_data and op is autograd.grad and self.has_custom_forward:
            return "invalid", f"the backward cannot be traced, since it reads data: {message}"
        if status == "invalid" and operators.is_custom(op) and fake_rules.is_own_check(error):
            return status, message, True
        return status, message

    def result_fault(self, op: Any, result: Any) -> str | None:
        fault = real_tensor_fault(result)
        if not fault and operators.has_custom_fake_kernel(op):
            return lost_symbol_fault(self.shapes.env, result)
        return fault

    def new_symbols_and_facts(self) -> dict[str, Any]:
        return self.shapes.unreported()

    def answer_once(self, case: Case, options: Options, page: memoryview) -> Answer:
        """Runs a case with the cache as it stands."""
        try:
            with self.mode:
                return Run(self, options, case).answer(page)
        finally:
            if self.shapes.is_used():
                self.reset_mode()

    def answer(self, case: Case, options: Options, page: memoryview) -> Answer:
        """Runs a case with the cache empty, and again if that filled it."""
        self.clear_cache()
        answer = self.answer_once(case, options, page)
        # A miss is counted when an entry is stored.
        if FakeTensorMode.cache_misses and "outputs" in (answer.get("steps") or [{}])[0]:
            cached = self.answer_once(case, options, page)
            if cached != answer:
                answer["cached"] = cached
        cache = FakeTensorMode.cache_info()
        answer["work"] = cache.hits + cache.misses + sum(cache.bypasses.values())
        return answer
