"""A backend that runs only whole programs gets the same verdicts as one that runs call by call."""

import random
from pathlib import Path

import pytest

SIDE = Path(__file__).with_name("whole_eager.py")

# Every tensor is an f32[2, 2], so that any of them fits any argument. `o` is a new, empty input.
CALLS = [
    "neg.default({a})",
    "add.Tensor({a}, {b})",
    "empty_like.default({a})",
    "t.default({a})",
    "alias.default({a})",
    "neg_.default({a})",
    "add_.Scalar({a}, 3)",
    "t_.default({a})",
    "fill_.Scalar({a}, 7)",
    "set_.source_Tensor({a}, {b})",
    "neg.out({a}, out={b})",
    "add.out({a}, {b}, out={o})",
]

MIDDLE = """x: f32[2] = [-1, 2]
a = aten.{first}
b = aten.abs.default({operand})
c = aten.add.Tensor(x, b)
"""


@pytest.fixture
def run(planted, torch_python):
    def command(name, *flags, fault="", **options):
        common = ["--python", torch_python, "--import", SIDE, "--json"]
        return planted(name, *common, *flags, env={"WHOLE_FAULT": fault}, **options)

    return command


@pytest.fixture
def repro(run):
    def command(cases, *flags, **options):
        sides = ["--fake", "whole-eager", "--real", "torch-eager", "--strict"]
        return run("repro", *sides, *flags, "-", stdin=cases, **options)

    return command


def random_program(draw, name):
    inputs = ["x: f32[2, 2]", "v: f32[2, 2][1, 2]+4 @x", "z: f32[2, 2] = [-1, 0.5, 4, -8]"]
    names, calls = ["x", "v", "z"], []
    for i in range(draw.randint(2, 8)):
        call = draw.choice(CALLS)
        inputs += [f"o{i}: f32[0]"] * ("{o}" in call)
        a, b = draw.choices(names, k=2)
        calls.append(f"y{i} = aten.{call.format(a=a, b=b, o=f'o{i}')}")
        names.append(f"y{i}")
    return "\n".join([f"case {name}", *inputs, *calls, ""])


def test_programs_with_views_and_writes_give_no_finding(repro):
    draw = random.Random(1)
    result = repro("".join(random_program(draw, f"p{i}") for i in range(1000)))
    assert result.json()["findings"] == []
    assert result.json()["valid"] > 4000
    assert "did not show again" not in result.stderr


def test_generated_programs_give_no_finding(repro, metafuzz):
    ops = "view:*,pointwise:*,copy:*,reduction:*,foreach:*"
    cases = metafuzz("generate", "--ops", ops, "--cases", 2000, "--seed", 1).stdout
    # PyTorch has no CPU kernel for this op, and `--strict` fails a case that nobody can run.
    result = repro("\n\n".join(c for c in cases.split("\n\n") if "._resize_output_." not in c))
    assert result.json()["findings"] == []
    assert result.json()["valid"] > 2500


@pytest.mark.parametrize(
    ("fault", "first", "operand", "kind"),
    [
        ("miscomputes", "neg.default(x)", "a", "value"),
        ("miscomputes", "neg_.default(x)", "a", "value"),
        ("writes", "neg.default(x)", "x", "mutation"),
        ("writes", "alias.default(x)", "a", "mutation"),
        ("overruns", "slice.Tensor(x, 0, 0, 1)", "a", "mutation"),
        ("reshapes", "neg.default(x)", "x", "mutation"),
        ("refuses", "neg.default(x)", "a", "rejects-valid"),
        ("crashes", "neg.default(x)", "a", "crash"),
        ("hangs", "neg.default(x)", "a", "hang"),
    ],
)
def test_a_fault_in_the_middle_call_is_blamed_on_it(repro, fault, first, operand, kind):
    case = MIDDLE.format(first=first, operand=operand)
    [finding] = repro(case, "--timeout", "0.2", fault=fault, code=1).json()["findings"]
    assert (finding["op"], finding["kind"], finding["line"]) == ("aten.abs.default", kind, 3)


def test_a_value_comes_from_the_longest_run_that_leaves_it_alone(run):
    case = "x: f32[2] = [-1, 2]\nb = aten.abs.default(x)\nc = aten.neg_.default(x)\nd = b\n"
    flags = ["--backend", "whole-eager", "--values", "-"]
    answer = run("eval", *flags, stdin=case, fault="miscomputes-unless-last").json()
    assert answer["outputs"][0]["values"] == [2, 3]


def test_a_prefix_that_fails_is_blamed_though_the_whole_program_passes(run):
    case = "x: f32[2]\na = aten.neg.default(x)\nb = aten.abs.default(a)\nc = aten.neg_.default(b)\n"
    flags = ["--backend", "whole-eager", "-"]
    answer = run("eval", *flags, stdin=case, fault="refuses-if-last").json()
    assert (answer["message"], answer["line"]) == ("RuntimeError: planted", 3)


def test_only_a_write_costs_another_run(run, tmp_path):
    pure = "case pure\n" + MIDDLE.format(first="neg.default(x)", operand="a")
    writing = "case writing\n" + MIDDLE.format(first="neg.default(x)", operand="a").replace(
        "add", "add_"
    )
    run("eval", "--backend", "whole-eager", "-", stdin=pure + writing)
    assert (tmp_path / "runs").read_text().split() == ["3", "3", "2"]
