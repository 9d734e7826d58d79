"""What the client asks about one case, whose last call is the one in question."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

from metafuzz.diagnosis.outcomes import FIELDS, Outcome, observe
from metafuzz.worker.operators import require_op
from metafuzz.worker.program import Case, Options, Run, Side


class Inquiry(NamedTuple):
    """docs/contributing/worker-protocol.md describes the members."""

    topic: str
    kind: str
    stage: str | None
    is_cached: bool
    breaks_schema: bool
    dies: bool
    is_shallow: bool
    lists_functions: bool

    def field(self, claimed: Outcome, actual: Outcome) -> str:
        """The field in which the mismatch shows."""
        if self.kind in FIELDS and claimed.differs(actual, self.kind):
            return self.kind
        has_data = self.kind in ("value", "mutation") and self.stage != "fake"
        fields = (field for field in FIELDS if has_data or field != "value")
        return next((field for field in fields if claimed.differs(actual, field)), self.kind)


class Steps:
    """Runs a case up to a call, and gives that call's arguments."""

    def __init__(self, side: Side, case: Case, options: Options) -> None:
        self.run = Run(side, options, case)
        self.run.add_inputs(self.run.build_inputs())
        self.made = 0

    def arguments(self, index: int) -> tuple[Any, list[Any], dict[str, Any]]:
        """The op and the arguments of a call, once those before it are made."""
        calls = self.run.case["calls"]
        for call in calls[self.made : index]:
            self.run.step(*call)
        self.made = index % len(calls)
        name, args, kwargs = calls[index]
        return require_op(name), *self.run.resolve_arguments(args, kwargs)

    def last_call(self) -> Callable[[], Outcome]:
        """Makes all the other calls, and gives a function that makes the last."""
        op, args, kwargs = self.arguments(-1)
        return functools.partial(
            observe, lambda *args, **kwargs: self.run.call(op, list(args), kwargs), args, kwargs
        )


def subject_of(case: Case) -> Any:
    """The op that a mismatch in the last call is filed under. For `grad` it is the one before."""
    ops = [require_op(name) for name, _, _ in case["calls"]]
    return next((op for op in reversed(ops) if hasattr(op, "_schema")), ops[-1])
