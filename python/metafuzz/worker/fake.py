"""The side that runs on FakeTensors: first with the dispatch cache empty, then with it filled."""

from collections.abc import Callable
from typing import Any

import torch
from torch._dispatch.python import enable_python_dispatcher
from torch._subclasses.fake_tensor import FakeTensor, FakeTensorMode

from metafuzz.worker import refusals
from metafuzz.worker.program import Answer, Case, Options, Run, Side
from metafuzz.worker.shapes import ShapeLog, new_shape_env
from metafuzz.worker.sides import Input, build, empty_tensor


class FakeSide(Side):
    """Fake kernels on plain sizes, under the Python dispatcher, with no fallback to real kernels."""

    def __init__(self) -> None:
        self.reset_mode()

    def reset_mode(self) -> None:
        """Makes a new FakeTensorMode, whose ShapeEnv has no symbols."""
        self.shapes = ShapeLog(new_shape_env())
        self.mode = FakeTensorMode(allow_fallback_kernels=False, shape_env=self.shapes.env)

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
        # Dynamo also enters it for each call. It would only slow the building of inputs.
        with enable_python_dispatcher():
            return op(*args, **kwargs)

    def status(self, error: BaseException) -> str:
        # Many C++ kernels cannot take a data-dependent size.
        if self.shapes.is_used() and refusals.NEEDS_PLAIN_SIZES.search(str(error)):
            return "data-dependent"
        return refusals.fake_status(error)

    def new_symbols_and_facts(self) -> dict[str, Any]:
        return self.shapes.unreported()

    def answer_once(self, case: Case, options: Options, page: memoryview) -> Answer:
        """Runs a case with the cache as it stands."""
        with self.mode:
            answer = Run(self, options, case).answer(page)
        if self.shapes.is_used():
            self.reset_mode()
        return answer

    def answer(self, case: Case, options: Options, page: memoryview) -> Answer:
        """Runs a case with the cache empty, and again if that filled it."""
        self.clear_cache()
        answer = self.answer_once(case, options, page)
        # A miss is counted when an entry is stored.
        if FakeTensorMode.cache_misses and "outputs" in answer["steps"][0]:
            cached = self.answer_once(case, options, page)
            if cached != answer:
                answer["cached"] = cached
        cache = FakeTensorMode.cache_info()
        answer["work"] = cache.hits + cache.misses + sum(cache.bypasses.values())
        return answer
