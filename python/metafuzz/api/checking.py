"""`metafuzz.check`: fuzzes an op of the calling process, from a test or a notebook."""

import dataclasses
import os
import shutil
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import torch
from torch.utils._pytree import tree_leaves

from metafuzz.api import database, subject, verdict
from metafuzz.api.campaigns import Report, Runner, rounds_of
from metafuzz.api.database import folder_name
from metafuzz.api.host import Host, Plan, hosted
from metafuzz.api.subject import Example, FunctionOp
from metafuzz.api.survey import Seed, autocast_dtype
from metafuzz.api.unreached import unreached_lines
from metafuzz.api.verdict import Summary
from metafuzz.recorder.capture import Capture
from metafuzz.worker import caller, devices

SYMBOLIC_SHARE = 0.3  # of the time
CASES_PER_SYMBOLIC_CASE = 20  # a symbolic case takes about this many times as long
FEW_CALLS = 20

StrPath = str | os.PathLike[str]


@dataclasses.dataclass
class Search:
    """The campaigns of one check: saved failures, the examples, plain sizes, symbolic sizes."""

    plan: Plan
    host: Host
    runner: Runner
    seconds: float
    cases: int | None
    seed: int
    symbolic: bool
    strict: bool
    database: Path | None

    def ops(self) -> list[str]:
        """The op to check, and then the custom ops that its examples call."""
        names = [self.plan.op, *(seed.call.op for seed in self.host.seeds)]
        return list(dict.fromkeys(filter(None, names)))

    def limit(self, share: float, cases_per_case: int, seeds: int, spent: float = 0) -> list[str]:
        """The flags that end a search. The time that its seeds take is not part of its share."""
        if self.cases:
            limit = ["--cases", str(seeds + max(1, self.cases // cases_per_case))]
        else:
            limit = ["--time", f"{max(share * self.seconds + spent, 0.01):.2f}"]
        return [*limit, "--seed", str(self.seed)]

    def run_examples(self) -> Iterator[Report]:
        """Runs each example as given. The first round goes last, so the search has its contents."""
        for seeds in reversed(rounds_of(self.host.seeds)):
            self.runner.write_contents(seeds)
            yield self.runner.fuzz(self.ops(), seeds, "--cases", str(len(seeds)), "--seed", "0")

    def run_search(self, spent: float) -> Iterator[Report]:
        """Fuzzes from the examples and their scaled-down forms: on plain sizes, then symbolic."""
        given = self.host.seeds
        scaled = [Seed(f"{each.name}, scaled", each.scaled) for each in given if each.scaled]
        share = 1 - SYMBOLIC_SHARE * self.symbolic
        seeds = [*given, *scaled]
        yield self.runner.fuzz(self.ops(), seeds, *self.limit(share, 1, len(seeds), spent))
        if self.symbolic:
            seeds = [*(each for each in given if not each.scaled), *scaled]
            limit = self.limit(SYMBOLIC_SHARE, CASES_PER_SYMBOLIC_CASE, len(seeds))
            yield self.runner.fuzz(self.ops(), seeds, *limit, "--symbolic")

    def fail_on_findings(self, report: Report) -> Report:
        """Raises for the report's failures, once they are saved."""
        __tracebackhide__ = True
        failures = [each for each in report["findings"] if verdict.is_failure(each, self.strict)]
        if not failures:
            return report
        is_new = "folder" in report
        is_saved = self.database and (not is_new or database.save(report, self.database))
        raise AssertionError(verdict.failure_text(failures, self.database if is_saved else None))

    def fail_on_refusals(self) -> None:
        """Raises if the real kernel refuses an example, since the caller meant it to be valid."""
        __tracebackhide__ = True
        surveys = self.host.surveys
        for number, found in enumerate(surveys, 1):
            if found.refusal:
                what = "any call" if all(each.refusal for each in surveys) else "every example"
                raise AssertionError(
                    f"metafuzz could not compare {what} of {found.calls[0].op}: its real kernel "
                    f"refuses example {number}: {found.refusal}"
                )

    def fail_on_untested_ops(self, reports: list[Report], ignored: list[str]) -> None:
        """Raises for an op with no compared call. A function is exempt: it may break the graph."""
        __tracebackhide__ = True
        valid = verdict.summarise(reports).ops
        for index, op in enumerate(self.ops()):
            is_function = op.startswith(f"{caller.FUNCTIONS}.")
            is_ignored_inner_op = index > 0 and "unsupported" in ignored
            if not (valid.get(op) or is_function or is_ignored_inner_op):
                reason = verdict.why_not_compared(op, reports)
                raise AssertionError(f"metafuzz could not compare any call of {op}: {reason}")

    def run(self) -> list[Report]:
        """Stops at the first campaign that fails."""
        __tracebackhide__ = True
        for number, found in enumerate(self.host.surveys, 1):
            if not found.is_assumed:
                raise ValueError(f"`assume` does not hold for example {number}, or raises on it.")
        if self.database and (saved := database.replay(self.runner, self.database)):
            self.fail_on_findings(saved)
        reports = [self.fail_on_findings(report) for report in self.run_examples()]
        self.fail_on_refusals()
        spent = sum(report["seconds"] for report in reports)
        reports += [self.fail_on_findings(report) for report in self.run_search(spent)]
        if self.database:
            shutil.rmtree(self.database, ignore_errors=True)
        return reports


def device_of(examples: list[Example]) -> str:
    """The first accelerator that an example is on, or else the CPU."""
    names = (str(x.device) for x in tree_leaves(examples) if isinstance(x, torch.Tensor))
    return next(filter(devices.is_accelerator, names), "cpu")


def plan_for(op: Any, given: tuple[Any, ...], device: Any, folder: Path) -> Plan:
    """Describes the examples as they are now, under the caller's grad mode and autocast."""
    overload = subject.find_overload(op)
    examples = subject.read_examples(given, subject.parameter_names(overload or op))
    if not overload and not examples:
        raise TypeError("A function has no schema to make calls from. Give it an example.")
    place = str(torch.device(device)) if device is not None else device_of(examples)
    functions: list[FunctionOp] = []
    calls = []
    for example in examples:
        if overload:
            name, bound = str(overload), subject.bound_to_schema(overload, example)
        else:
            function, bound = subject.function_op(op, example, functions)
            name = function.full_name()
        call = Capture(name, *bound).exactly(has_gradients=torch.is_grad_enabled())
        calls.append(dataclasses.replace(call, autocast=autocast_dtype(place)))
    return Plan(str(overload) if overload else None, functions, calls, None, None, place, folder)


def check(
    op: Any,
    *examples: Any,
    seconds: float = 5,
    cases: int | None = None,
    reference: Callable[..., Any] | None = None,
    assume: Callable[..., Any] | None = None,
    ignore: Iterable[str] = (),
    baseline: StrPath | None = None,
    database: StrPath | None = ".metafuzz",
    device: "str | torch.device | None" = None,
    contract: bool = False,
    like_examples: bool = False,
    tolerance: float = 1,
    symbolic: bool = True,
    strict: bool = False,
    seed: int = 0,
) -> Summary:
    """Checks an op on its examples and on calls like them, and raises AssertionError if it fails.

    `op` is a `custom_op`, an entry of `torch.ops`, a name, an `autograd.Function` or a function.
    Each example is a tuple of arguments, which a dict of keyword arguments may end or follow.

    The fake kernel is held to the real one, and both to the schema. The results must not depend on
    the inputs' layout or on uninitialised memory, and must match those of `reference`. If an
    example requires grad, the backward is checked too. The kernels run in other processes, so they
    may crash.

    The search takes `seconds`, or else makes `cases` calls, the same on every machine. It keeps to
    calls for which `assume` is true, and with `contract` to those that the fake kernel's own checks
    allow. `ignore` lists kinds of finding to leave out, and the file `baseline` known findings.
    Failures are saved under `database`, and tried first next time.
    See docs/reference/custom-ops.md for the rest.
    """
    __tracebackhide__ = True  # pytest shows the caller's line
    if not seconds > 0 or (cases is not None and cases < 1):
        raise ValueError(f"seconds and cases must be positive, not {seconds} and {cases}.")
    ignored = ignore.split(",") if isinstance(ignore, str) else list(ignore)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        # Forking is safe here, since the children use none of this process's threads.
        warnings.filterwarnings("ignore", "This process .* is multi-threaded")
        plan = plan_for(op, examples, device, Path(folder))
        plan.assume, plan.reference = assume, reference
        has_gradients = any(x.requires_grad for call in plan.examples for x in call.inputs)
        left_out = ignored if has_gradients or not examples else [*ignored, "gradient"]
        flags = ["--device", plan.device, "--tolerance", str(tolerance)]
        flags += ["--strict"] * strict + ["--contract"] * contract
        flags += ["--ignore", ",".join(left_out)] if left_out else []
        flags += ["--baseline", os.path.abspath(baseline)] if baseline is not None else []
        name = folder_name(plan, (strict, like_examples))
        saved = Path(database, name) if database is not None else None
        with hosted(plan, str(sys._getframe(1).f_globals.get("__name__"))) as host:
            runner = Runner(host.control, plan.folder, plan.contents(), flags, like_examples)
            search = Search(plan, host, runner, seconds, cases, seed, symbolic, strict, saved)
            reports = search.run()
        unreached = unreached_lines(search.ops(), reports)
    search.fail_on_untested_ops(reports, ignored)
    unseen = [f"metafuzz did not check {op}" for found in host.surveys for op in found.left_out]
    fewest = min(FEW_CALLS, (cases or sys.maxsize) // 10)
    for caveat in dict.fromkeys([*verdict.caveats(search.ops(), reports, fewest), *unseen]):
        warnings.warn(caveat, stacklevel=2)
    return dataclasses.replace(verdict.summarise(reports), unreached=unreached)
