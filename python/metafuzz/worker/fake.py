"""The side that runs on FakeTensors, asked twice: with its cache empty, and with it filled."""

import functools
from typing import Any

import torch
from torch._subclasses.fake_tensor import FakeTensor, FakeTensorMode

from metafuzz.worker import operators, refusals, shortcuts
from metafuzz.worker.jagged import jagged
from metafuzz.worker.program import Answer, Case, Options, Run, Side
from metafuzz.worker.replayer import Replayer
from metafuzz.worker.shapes import ShapeLog, new_shape_env
from metafuzz.worker.sides import Input, build, empty_tensor


@functools.cache
def makes_symbols(name: str) -> bool:
    """Whether an op is known to return symbolic sizes, which `Replayer` leaves alone."""
    op = operators.find(name)
    return op is jagged or torch.Tag.dynamic_output_shape in getattr(op, "tags", ())


class FakeSide(Side):
    """Fake kernels on plain sizes, with no fallback to real kernels."""

    def __init__(self) -> None:
        self.replayer = Replayer()
        self.renew()

    def renew(self) -> None:
        """Starts again with no symbols."""
        self.shapes = ShapeLog(new_shape_env())
        self.mode = FakeTensorMode(allow_fallback_kernels=False, shape_env=self.shapes.env)

    @staticmethod
    def forget_calls() -> None:
        """Empties the dispatch cache, which is global."""
        FakeTensorMode.cache_clear()

    def build_inputs(self, inputs: list[Any]) -> list[torch.Tensor]:
        # Ten times as fast as `from_tensor`, which would also need the real tensors.
        with torch._C._DisableTorchDispatch():
            return [
                FakeTensor(self.mode, tensor, torch.device(Input._make(declared).device))
                for tensor, declared in zip(build(inputs, empty_tensor), inputs, strict=True)
            ]

    def status(self, error: BaseException) -> str:
        # Without the Python dispatcher, many C++ kernels cannot take a data-dependent size.
        if self.shapes.is_used() and refusals.NEEDS_PLAIN_SIZES.search(str(error)):
            return "data-dependent"
        return refusals.fake_status(error)

    def shape_news(self) -> dict[str, Any]:
        return self.shapes.news()

    def answer_once(self, case: Case, options: Options, page: memoryview) -> Answer:
        """Runs a case with the cache as it stands."""
        with self.mode:
            answer = Run(self, options, case).answer(page)
        if self.shapes.is_used():
            self.renew()
        return answer

    def answer(self, case: Case, options: Options, page: memoryview) -> Answer:
        is_hasty = options.shortcuts and shortcuts.install()
        if not is_hasty or any(makes_symbols(name) for name, _, _ in case["calls"]):
            answer = self.answer_twice(case, options, page)
            cache = FakeTensorMode.cache_info()
            answer["work"] = cache.hits + cache.misses + sum(cache.bypasses.values())
            return answer
        with self.replayer.serving(self.mode, with_cache=False):
            answer = self.answer_once(case, options, page)
        work = self.replayer.dispatches
        if self.replayer.cache_matters:
            with self.replayer.serving(self.mode, with_cache=True):
                answer, work = self.answer_twice(case, options, page), 2 * work
        answer["work"] = work
        return answer

    def answer_twice(self, case: Case, options: Options, page: memoryview) -> Answer:
        """Runs a case with the cache empty, and again if that filled it."""
        self.forget_calls()
        cold = self.answer_once(case, options, page)
        # A miss is counted when an entry is stored.
        if FakeTensorMode.cache_misses and "outputs" in cold["steps"][0]:
            cached = self.answer_once(case, options, page)
            if cached != cold:
                cold["cached"] = cached
        return cold
