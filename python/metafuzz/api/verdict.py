"""Says what the campaigns of one `check` have shown."""

import collections
import dataclasses
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from metafuzz.api.campaigns import Report
from metafuzz.worker import caller
from metafuzz.worker.autograd import GRAD

Finding = dict[str, Any]

MOST_SHOWN = 5
WIDEST_LINE = 200
LAYOUT_KINDS = ("stride", "offset", "alias")


@dataclasses.dataclass(frozen=True)
class Summary:
    """What a check that passed has covered."""

    valid: int  # the calls that the real kernel accepted, and that were compared
    notes: list[str] = dataclasses.field(repr=False)  # what it found that is no failure
    ops: dict[str, int]  # the valid calls of each op, with those that the examples called
    not_compared: dict[str, int]  # the other calls, by reason
    known: int  # the findings that the baseline lists
    # The lines of the fake kernels that no call ran, each as `path:line: text`.
    unreached: list[str] = dataclasses.field(default_factory=list)

    def __str__(self) -> str:
        counts = f"{self.valid:,} valid calls of {', '.join(self.ops)} were compared."
        missed = "\n    ".join(["No call reached these lines of the fake kernel:", *self.unreached])
        return "\n\n".join([counts, *[missed] * bool(self.unreached), *self.notes])


def is_pytorchs_own(finding: Finding) -> bool:
    """Whether the fault is in an op of PyTorch that the user's function or backward calls."""
    cause = finding["cause"] or {"file": "", "function": ""}
    is_in_pytorch = (cause["file"] or cause["function"]).startswith(("torch/_", "aten."))
    is_made_of_ops = finding["gradient"] or finding["op"].startswith(f"{caller.FUNCTIONS}.")
    is_own_op = finding["op"].startswith("aten.")
    affects_example = is_from_example(finding) and finding["kind"] not in LAYOUT_KINDS
    return bool(is_in_pytorch and is_made_of_ops and not is_own_op and not affects_example)


def is_from_example(finding: Finding) -> bool:
    """Whether one of the examples shows it, as it was given."""
    return bool(finding["name"]) and not finding["name"].endswith("scaled")


def is_failure(finding: Finding, is_strict: bool) -> bool:
    """Whether it fails the check."""
    is_error = finding["level"] == "error" and finding["status"] == "new"
    return is_error and (is_strict or not is_pytorchs_own(finding))


def describe(finding: Finding) -> str:
    """What is wrong, the minimal case, and where to look."""
    remarks = []
    if is_from_example(finding):
        remarks.append(f"{finding['name'].capitalize()} shows this too.")
    if finding["symbolic"]:
        remarks.append("It shows with symbolic sizes, as under torch.compile(dynamic=True).")
    if (cause := finding["cause"]) and cause["file"]:
        remarks.append(f"See {cause['function']} at {finding['cause_path']}:{cause['line']}")
    if is_pytorchs_own(finding):
        remarks.append("The fault is in PyTorch.")
    remarks += (finding.get("last_output") or "").splitlines()
    lines = [
        line if len(line) <= WIDEST_LINE else f"{line[:WIDEST_LINE]} ..."
        for line in finding["case"].splitlines()
    ]
    case = "\n".join([*lines, *(f"# {remark}" for remark in remarks)])
    return f"{finding['kind']}: {finding['detail']}\n{textwrap.indent(case, '    ')}"


def failure_text(failures: list[Finding], saved: Path | None) -> str:
    """Describes the worst findings. Each kind in each op is shown once before any is repeated."""
    seen: collections.Counter[tuple[str, str]] = collections.Counter()
    ranked: list[tuple[int, int, Finding]] = []
    for finding in failures:
        ranked.append((seen[finding["op"], finding["kind"]], len(ranked), finding))
        seen[finding["op"], finding["kind"]] += 1
    count = "1 mismatch" if len(failures) == 1 else f"{len(failures)} mismatches"
    ops = ", ".join(dict.fromkeys(op for op, _ in seen))
    parts = [f"metafuzz found {count} in {ops}."]
    parts += [describe(finding) for _, _, finding in sorted(ranked)[: max(MOST_SHOWN, len(seen))]]
    if any(each.get("outside_contract") and not each["name"] for each in failures):
        parts.append(
            "The fake kernel's own checks refuse some of these calls. If those checks are the op's "
            "contract, pass contract=True."
        )
    if saved:
        parts.append(f"These are saved in {saved}, and will be tried first next time.")
    return "\n\n".join(parts)


def summarise(reports: list[Report]) -> Summary:
    """Adds up the campaigns."""
    findings = {each["id"]: each for report in reports for each in report["findings"]}.values()
    ops: collections.Counter[str] = collections.Counter()
    skipped: collections.Counter[str] = collections.Counter()
    for report in reports:
        ops.update({op: counts["valid"] for op, counts in report["ops"].items() if op != GRAD})
        skipped.update(report["not_compared"])
    return Summary(
        valid=sum(report["valid"] for report in reports),
        notes=[describe(each) for each in findings if each["status"] == "new"],
        ops=dict(ops),
        not_compared=dict(skipped),
        known=sum(each["status"] == "known" for each in findings),
    )


def why_not_compared(op: str, reports: list[Report]) -> str:
    """The most frequent refusal of an op that had no valid call."""
    reasons = (
        report["ops"].get(op, {}).get("error") or report.get("left_out", {}).get(op)
        for report in reports
    )
    return next(filter(None, reasons), "no call of it was made in time")


def caveats(ops: list[str], reports: list[Report], fewest: int) -> Iterator[str]:
    """Warnings about what a passing check did not cover."""
    valid = summarise(reports).ops
    for op in ops:
        if any(report["ops"].get(op, {}).get("barely_tested") for report in reports):
            yield (
                f"metafuzz barely tested {op}: nearly all its valid calls had an empty tensor. "
                "Give it an example that the op accepts."
            )
        elif not valid.get(op):
            yield f"metafuzz could not compare any call of {op}: {why_not_compared(op, reports)}"
        elif valid[op] < fewest:
            yield (
                f"metafuzz compared only {valid[op]} calls of {op}. Give it more time, or more or "
                "smaller examples."
            )
    if failure := next(
        (report["own_failure"] for report in reports if "own_failure" in report), None
    ):
        yield f"metafuzz itself failed on some calls, and left them out. The first: {failure}"
