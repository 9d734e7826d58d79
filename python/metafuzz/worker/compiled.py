"""The sides that run cases through torch.compile, many to a graph where that is allowed."""

import contextlib
import dataclasses
import json
from collections.abc import Callable
from typing import Any

import torch
import torch._dynamo
import torch._functorch.config
import torch._inductor.config
from torch._inductor import metrics
from torch._subclasses.fake_tensor import FakeTensorMode

from metafuzz.worker import autograd, compile_errors, refusals
from metafuzz.worker.joining import joined_settings
from metafuzz.worker.program import Answer, Case, Options, Watch
from metafuzz.worker.sides import EagerSide
from metafuzz.worker.source import Source, forward_calls
from metafuzz.worker.whole_program import WholeRun

WORK_PER_KERNEL = 500  # a run of the C++ compiler takes about as long as so many fake calls
MOST_REMEMBERED = 256  # answers
WARM_UP_CASE: Case = {
    "inputs": [["f32", "cpu", [32], [1], 0, 0, 128, "00"]],
    "requires_grad": [0],
    "calls": [
        ["aten.sin.default", [{"ref": [0, -1, -1, False]}], {}],
        [autograd.GRAD, [[{"ref": [1, -1, -1, False]}], [{"ref": [0, -1, -1, False]}]], {}],
    ],
}


@dataclasses.dataclass
class Program:
    """Calls, the inputs to compile them for, and the cases of the batch that run them."""

    traced: Case
    cases: dict[int, Case] = dataclasses.field(default_factory=dict)

    def grads(self) -> list[Any]:
        """The calls from the first `grad` on."""
        return list(self.traced["calls"][len(forward_calls(self.traced)) :])


def run_together(function: Callable[..., Any], runs: list[WholeRun]) -> list[Answer]:
    """Calls compiled code on new inputs for every run, and then takes their gradients."""
    inputs = [run.build_inputs() for run in runs]
    for run, tensors in zip(runs, inputs, strict=True):
        run.add_inputs(tensors)
    results = function(*(tensor for tensors in inputs for tensor in tensors))
    for run, values in zip(runs, results, strict=True):
        run.slots += [(value, []) for value in values]
    while waiting := [run for run in runs if len(run.slots) < run.slot_count()]:
        take_gradients(waiting)
    return [
        run.describe(tensors, [value for value, _ in run.slots[len(tensors) :]])
        for run, tensors in zip(runs, inputs, strict=True)
    ]


def take_gradients(runs: list[WholeRun]) -> None:
    """Makes the next `grad` of each run. They share one backward graph, and so one call."""
    requests = [
        autograd.arguments(*args, **kwargs)
        for args, kwargs in (run.next_arguments() for run in runs)
    ]
    outputs, inputs, tangents = ([x for request in requests for x in request[i]] for i in range(3))
    is_last = all(len(run.slots) + 1 == run.slot_count() for run in runs)
    gradients = iter(torch.autograd.grad(outputs, inputs, tangents, retain_graph=not is_last))
    for run, (_, wanted, _) in zip(runs, requests, strict=True):
        run.slots.append(([next(gradients) for _ in wanted], []))


class Batch:
    """Compiles and runs the cases of one request."""

    def __init__(self, side: "CompiledSide", options: Options, watch: Watch) -> None:
        self.side = side
        self.options = options
        self.watch = watch
        self.answers: dict[int, Answer] = {}

    def answer_all(self, cases: dict[int, Case]) -> None:
        """Fills `answers`, but for the cases with no call. The keys are places in the request."""
        programs: dict[str, Program] = {}
        for index, case in cases.items():
            traced = {**case, "inputs": case.get("traced", case["inputs"]), "traced": None}
            # Equal cases stay apart unless they are reruns, since each run may write its inputs.
            key = json.dumps(traced) if "traced" in case else str(index)
            if case["calls"]:
                programs.setdefault(key, Program(traced)).cases[index] = case
        graphs: dict[Any, list[Program]] = {}
        for key, program in programs.items():
            if any(op != autograd.GRAD for op, _, _ in program.grads()):
                self.refuse(program, ("graph-break", "a call after `grad` is not in the graph"))
            else:
                # PyTorch compiles a graph for training as a whole if any input requires grad.
                sort = ("requires_grad" in program.traced, len(program.grads()))
                graphs.setdefault(sort if self.options.may_join else key, []).append(program)
        for members in graphs.values():
            self.answer_or_split(members)

    def refuse(self, program: Program, refusal: refusals.Refusal) -> None:
        """Gives every case of the program this refusal."""
        for index in program.cases:
            self.answers.setdefault(index, {"refusal": refusal})

    def answer_or_split(self, programs: list[Program]) -> None:
        """Compiles the programs as one graph. A refusal counts only for a program on its own."""
        self.watch([index for program in programs for index in program.cases])
        cases = [program.traced for program in programs]
        code = None
        kernels = metrics.generated_kernel_count
        try:
            code = Source(cases)
            with joined_settings() if len(programs) > 1 else contextlib.nullcontext():
                self.answer(programs, self.side.compile(code.function(), self.options.symbolic))
        except Exception as error:
            if len(programs) == 1:
                self.refuse(programs[0], compile_errors.refusal(error))
                return
            suspects = compile_errors.suspects(error, code, cases) if code else set()
        else:
            if len(programs) == 1 and metrics.generated_kernel_count > kernels:
                for index in programs[0].cases:
                    self.answers[index]["work"] = WORK_PER_KERNEL
            return
        if not 0 < len(suspects) < len(programs):
            suspects = set(range(len(programs) // 2))
        for is_suspect in (True, False):
            self.answer_or_split(
                [p for i, p in enumerate(programs) if (i in suspects) == is_suspect]
            )

    def answer(self, programs: list[Program], function: Callable[..., Any]) -> None:
        """The first call compiles. Each rerun then replaces the inputs of one program."""
        cases = [program.traced for program in programs]
        answers = run_together(function, [self.new_run(case) for case in cases])
        for number, program in enumerate(programs):
            for index, case in program.cases.items():
                others = [*cases[:number], case, *cases[number + 1 :]]
                self.answers[index] = (
                    self.rerun(function, others, number, index)
                    if "traced" in case
                    else answers[number]
                )

    def rerun(
        self, function: Callable[..., Any], cases: list[Case], number: int, index: int
    ) -> Answer:
        """The answer to case `number`, from code that was compiled for other inputs."""
        self.watch([index])
        try:
            with torch.compiler.set_stance("fail_on_recompile"):
                return run_together(function, list(map(self.new_run, cases)))[number]
        except Exception as error:
            if "fail_on_recompile" in str(error):
                return {"refusal": ("recompiles", "the guard fails")}
            return {"refusal": compile_errors.refusal(error)}

    def new_run(self, case: Case) -> WholeRun:
        """A run that has not made its inputs yet."""
        return WholeRun(self.side, self.options, case)


class CompiledSide(EagerSide):
    """A backend of torch.compile. The whole program must be one graph."""

    allows_watching = False  # Dynamo would trace the line callbacks
    backend: str

    def __init__(self) -> None:
        self.answers: dict[int, Answer] = {}  # by the identity of the case
        self.recent: dict[str, Answer] = {}  # by the case and the options, the oldest first

    def compile(self, function: Callable[..., Any], is_dynamic: bool) -> Any:
        """Compiles as a new process would, with nothing remembered of earlier graphs."""
        torch._dynamo.reset()
        FakeTensorMode.cache_clear()
        return torch.compile(function, backend=self.backend, fullgraph=True, dynamic=is_dynamic)

    def warm_up(self) -> None:
        # The worker forks, so it cannot have a compile pool. Cached graphs would skip the compiler.
        torch._inductor.config.compile_threads = 1
        torch._inductor.config.fx_graph_cache = False
        torch._functorch.config.enable_autograd_cache = False
        options = Options(
            values=True, symbolic=False, max_elements=1 << 16, memory=0, may_probe=False, seconds=0
        )
        function = self.compile(Source([WARM_UP_CASE]).function(), is_dynamic=False)
        run_together(function, [WholeRun(self, options, WARM_UP_CASE)])
        torch._dynamo.reset()

    def error_of(self, case: Case, options: Options) -> Exception | None:
        """The exception that compiling and running one case raises, if any."""
        try:
            function = self.compile(Source([case]).function(), options.symbolic)
            run_together(function, [WholeRun(self, options, case)])
        except Exception as error:
            return error
        return None

    def look_ahead(self, cases: list[Case], options: Options, watch: Watch) -> None:
        # Naming a stage and shrinking ask about one case several times, so answers are remembered.
        # The child that confirms findings, the only one with `may_probe`, must compile each time.
        remembers = not options.may_join and not options.may_probe
        keys = [json.dumps([case, options]) if remembers else "" for case in cases]
        known = {index: self.recent[key] for index, key in enumerate(keys) if key in self.recent}
        batch = Batch(self, options, watch)
        batch.answer_all({index: case for index, case in enumerate(cases) if index not in known})
        answers = known | batch.answers
        self.answers = {id(cases[index]): answer for index, answer in answers.items()}
        if remembers:
            self.recent |= {keys[index]: answer for index, answer in answers.items()}
            self.recent = dict(list(self.recent.items())[-MOST_REMEMBERED:])

    def answer(self, case: Case, options: Options, page: memoryview) -> Answer:
        return (
            self.answers[id(case)] if case["calls"] else WholeRun(self, options, case).answer(page)
        )


class AotSide(CompiledSide):
    """Dynamo and AOTAutograd with Inductor's decompositions, and then eager kernels."""

    backend = "aot_eager_decomp_partition"


class InductorSide(CompiledSide):
    """The default backend."""

    backend = "inductor"
