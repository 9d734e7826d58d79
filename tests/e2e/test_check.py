"""`metafuzz.check`, as a test suite calls it."""

import json
import re
import subprocess

import pytest

PRELUDE = """
import json, warnings, torch, metafuzz
from audited_ops import *

def ones(*sizes):
    return torch.ones(sizes)

def leaf(*sizes):
    return torch.randn(sizes, generator=torch.Generator().manual_seed(0)).requires_grad_()

def check(op, *examples, **options):
    options = {"cases": 100, "symbolic": False, "database": None} | options
    try:
        summary = metafuzz.check(op, *examples, **options)
        print(json.dumps({"valid": summary.valid, "notes": summary.notes, "ops": summary.ops}))
    except (AssertionError, TypeError, ValueError) as error:
        print(json.dumps(f"{type(error).__name__}: {error}"))
"""


@pytest.fixture
def checks(python):
    """Runs statements, and gives for each `check` its summary or its exception's text."""

    def run(statements, **options):
        done = python("-c", PRELUDE + statements, **options)
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    return run


def passed(outcome):
    return isinstance(outcome, dict) and outcome["valid"] > 0


def test_the_example_fails_only_for_its_buggy_op(python, root):
    run = python(root / "examples/custom_op/rms_norm.py")
    assert run.stdout == "rms_norm_fixed passes\n", run.stderr
    assert re.search(r"AssertionError: metafuzz found .* in example.rms_norm_buggy", run.stderr)
    assert re.search(r"\nstride: .*\n    x0: f32\[2, 2\]\[1, 2\]", run.stderr)


def test_check_survives_crashes_and_never_passes_an_untested_op(python):
    run = python(
        "-c",
        """
import os, torch, metafuzz

def define(name, real):
    torch.library.define(f"live::{name}", "(Tensor x, *, int n) -> Tensor")
    torch.library.impl(f"live::{name}", "cpu", real)
    torch.library.register_fake(f"live::{name}", lambda x, *, n: x.clone())

def never(x, *, n):
    raise ValueError("not today")

define("dies", lambda x, *, n: os.abort())
define("never", never)
torch.ones(500, 500) @ torch.ones(500, 500)
for op in (torch.ops.live.dies, "live::never", "live::missing"):
    try:
        metafuzz.check(op, (torch.ones(3), 2), cases=20)
    except (AssertionError, TypeError) as error:
        print(type(error).__name__, *str(error).split())
""",
    )
    dies, never, missing = run.stdout.splitlines()
    assert re.match(r"AssertionError .* crash: .*signal 6.* y = live.dies.default\(", dies)
    assert re.match(r"AssertionError .*could not compare any call.*not today", never)
    assert missing.startswith("TypeError")
    assert run.stderr == ""


def test_check_warns_of_what_a_pass_does_not_cover(python):
    run = python(
        "-c",
        """
import warnings, torch, metafuzz

class Indescribable(torch.Tensor):
    def stride(self):
        raise LookupError("no strides today")

def sound(x):
    return x.new_zeros(2)

def only_empty(x):
    assert x.numel() == 0
    return sound(x)

def odd(x):
    return sound(x).as_subclass(Indescribable) if x.dim() == 1 else sound(x)

for real in (sound, only_empty, odd):
    name = f"live::{real.__name__}"
    torch.library.define(name, "(Tensor x) -> Tensor")
    torch.library.impl(name, "cpu", real)
    torch.library.register_fake(name, real if real is only_empty else sound)
    with warnings.catch_warnings(record=True) as caught:
        examples = [(torch.ones(0),), (torch.ones(2, 2),)][: 1 if real is only_empty else 2]
        metafuzz.check(name, *examples, cases=300, symbolic=False)
    print([(each.filename, str(each.message)) for each in caught])
""",
    )
    assert run.returncode == 0, run.stderr
    sound, only_empty, odd = run.stdout.splitlines()
    assert sound == "[]"
    assert "('<string>', 'metafuzz barely tested live.only_empty.default" in only_empty
    assert re.search(r"metafuzz itself failed .*live.odd.*no strides today", odd)


def test_examples_run_as_they_are_given(checks, each_torch_python):
    large, plain, outlier, refused, near = checks(
        """
check(tall, (ones(4000, 8),), cases=1)
x = ones(300, 300)
check(clips_outliers, (x,), cases=1)
y = x.clone()
y[200, 100] = 12345
check(clips_outliers, (x,), (y,), cases=1)
check(tall, (ones(2, 2),), (ones(3),))
check(trims, (ones(40, 2000), 2000), cases=300)
""",
        interpreter=each_torch_python,
    )
    assert re.search(r"stride: .*\[3000, 2\].*Example 1 shows", large, re.S)
    assert passed(plain)
    assert re.search(r"shape: .*Example 2 shows", outlier, re.S)
    assert "refuses example 2" in refused
    assert re.search(r"\nshape: .*trims.default\(x0, \d+\)", near, re.S)


def test_the_backward_is_checked_when_an_example_requires_grad(checks):
    inference, without_grad, wrong, right, inner = checks("""
check(lacks_factor, (ones(4, 6),))
with torch.no_grad():
    check(lacks_factor, (leaf(4, 6),))
check(lacks_factor, (leaf(4, 6),))
check(kinked, (leaf(4, 6),), symbolic=True)
check(calls_packs, (leaf(4, 6),))
""")
    assert passed(inference) and passed(without_grad) and passed(right)
    assert re.search(r"\ngradient: .*audited_ops.py:", wrong, re.S)
    assert re.search(r"\nstride: [^#]*audited.packs.default", inner)


def test_results_and_gradients_are_held_to_a_reference(checks):
    right, wrong, tolerated, gradient = checks("""
check(shifted, (ones(4, 6),), reference=lambda x, by, *, times: (x + by) * times)
near = lambda x, by, *, times: (x + by) * times * 1.001
check(shifted, (ones(4, 6),), reference=near)
check(shifted, (ones(4, 6),), reference=near, tolerance=100)
doubled = lambda x: x.round().detach() + 2 * (x - x.detach())
check(straight_through, (leaf(4, 6),), reference=doubled)
""")
    assert passed(right) and passed(tolerated)
    assert "\nreference: element 0 of output 0" in wrong
    assert "\nreference: element 0 of the gradient of 'x'" in gradient


def test_either_element_of_a_tie_may_be_picked(checks):
    last, smallest = checks("""
first = lambda x: x.argmax(-1)
tied = torch.cat([torch.zeros(2, 300), torch.full((2, 300), torch.inf)])
check(lambda x: x.shape[-1] - 1 - x.flip(-1).argmax(-1), (tied,), reference=first)
check(lambda x: x.argmin(-1), (torch.arange(8.0),), reference=first)
""")
    assert passed(last) and "\nreference: element 0 of output 0" in smallest


def test_contracts(checks):
    found, assumed, contradicted, ignored, unknown, suggested, kept, own = checks("""
check(packs, (ones(4, 6),))
check(packs, (ones(4, 6),), assume=lambda x: x.is_contiguous() and x.shape[1] > 0)
check(packs, (ones(4, 6).t(),), assume=torch.Tensor.is_contiguous)
check(packs, (ones(4, 6),), ignore=["stride"])
check(packs, (ones(4, 6),), ignore=["strides"])
check(blocks, (ones(128), 64))
check(blocks, (ones(128), 64), contract=True)
check(blocks, (ones(128), 32), contract=True)
""")
    assert "\nstride: " in found and passed(assumed) and passed(ignored)
    assert contradicted.startswith("ValueError: `assume` does not hold for example 1")
    assert "Did you mean 'stride'?" in unknown
    assert "pass contract=True" in suggested
    assert sum(note.startswith("outside-contract") for note in kept["notes"]) == 1
    assert "\nrejects-valid: " in own and "contract=True" not in own


def test_autocast_counts_only_when_the_caller_uses_it(checks):
    plain, under = checks("""
check(squares, (ones(2, 2),), cases=600)
with torch.autocast("cpu"):
    check(squares, (ones(2, 2),))
""")
    assert any(note.startswith("autocast: ") for note in plain["notes"])
    assert re.search(r"\ndtype: .*autocast\(torch.bfloat16\)", under, re.S)


def test_failures_are_tried_first_and_can_become_a_baseline(checks, binary, tmp_path):
    first, unsaved, saved = checks("""
check(tall, (ones(4000, 2),), database="db")
check(tall, (ones(2, 2),), cases=1)
check(tall, (ones(2, 2),), cases=1, database="db")
""")
    assert "db/audited.tall.default" in first and passed(unsaved) and saved == first

    command = [binary, "baseline", "db/audited.tall.default", "-o", "known.case"]
    subprocess.run(command, cwd=tmp_path, check=True)
    [known] = checks('check(tall, (ones(4000, 2),), database="db", baseline="known.case")')
    assert passed(known) and not (tmp_path / "db/audited.tall.default").exists()


def test_a_count_of_cases_fixes_the_run(checks):
    line = "check(kinked, (leaf(40, 600),), cases=200, symbolic=True, seed={})\n"
    first, other_seed = checks(line.format(1) + line.format(2))
    assert checks(line.format(1)) == [first] != [other_seed]


def test_examples_may_have_keywords(checks):
    *outcomes, missing = checks("""
x = ones(4, 6)
three = lambda x, by, *, times: times == 3
check(shifted, (x, 2.0, 3), (x, {"times": 3}), ((x,), {"times": 3}), assume=three, cases=1)
check(shifted, (x,), {"times": 3}, {"x": x, "times": 3}, assume=three, cases=1)
check(shifted, {"by": 2.0})
""")
    for outcome, examples in zip(outcomes, [3, 2], strict=True):
        assert outcome["valid"] >= 2 * examples
    assert missing.startswith("TypeError: Each example must have the arguments of")


def test_functions_are_checked_with_the_ops_that_they_call(checks):
    right, wrong, inner, module = checks("""
class Cube(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, factor):
        ctx.save_for_backward(x)
        ctx.factor = factor
        return x * x * x

    @staticmethod
    def backward(ctx, g):
        return g * ctx.factor * ctx.saved_tensors[0] ** 2, None

check(lambda x: Cube.apply(x, 3), (leaf(4, 6),))
check(Cube, (leaf(4, 6), 2))
check(lambda x, *, flip: packs(x.flip(0) if flip else x) + 1, (ones(4, 6), {"flip": True}))
check(torch.nn.Linear(6, 2), (leaf(4, 6),))
""")
    assert passed(right) and passed(module)
    assert re.search(r"\ngradient: the gradient of 'x'.*function.Cube.default", wrong, re.S)
    assert re.search(r"\nstride: [^#]*audited.packs.default", inner)


def test_a_function_keeps_its_name(checks):
    outcomes = checks("""
def relu6(x):
    return x.clamp(0, 6)

def lambda_loss(x):
    return x * 2

for function in (relu6, lambda_loss, lambda x: x + 1):
    check(function, (ones(2),), cases=5)
""")
    names = [op for outcome in outcomes for op in outcome["ops"] if op.startswith("function.")]
    assert [name.split(".")[1] for name in names] == ["relu6", "lambda_loss", "anonymous"]


def test_the_callers_settings_do_not_break_it(checks):
    outcomes = checks("""
torch.set_default_dtype(torch.bfloat16)
check(kinked, (leaf(4, 6),))
with torch.inference_mode():
    check(kinked, (ones(4, 6),))
x = ones(4, 6)
with torch.device("meta"):
    check(kinked, (x,))
""")
    assert list(map(passed, outcomes)) == [True] * 3


def test_the_callers_heap_is_not_copied(checks):
    [outcome] = checks("""
import os, pathlib
heap = [bytearray(b"x" * 50_000) for _ in range(8000)]

@op()
def measures(x: Tensor) -> Tensor:
    rollup = pathlib.Path(f"/proc/{os.getppid()}/smaps_rollup").read_text()
    sizes = dict(line.split()[:2] for line in rollup.splitlines())
    # The caller's pages are shared with it, unless they have been moved to huge ones.
    huge = int(sizes["AnonHugePages:"]) - BEFORE
    assert int(sizes["Private_Dirty:"]) + huge < 200_000, rollup
    return fresh(x)

own = pathlib.Path("/proc/self/smaps_rollup").read_text().split("AnonHugePages:")[1]
BEFORE = int(own.split()[0])
check(measures, (ones(2),), cases=20)
""")
    assert passed(outcome) and outcome["valid"] > 5


def test_the_benchmark_scores_both_checkers(python, root):
    names = ["row_rms", "squared_relu", "clip"]
    run = python(root / "bench/opcheck", root / "tests/op_sets/first.py", *names, "--seeds", "1")
    assert "2 of 2 mistakes caught by check" in run.stdout, run.stderr
    assert "1 caught by opcheck, of which check missed []" in run.stdout
    assert "0 false alarms in 1 correct ops" in run.stdout
