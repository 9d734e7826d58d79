"""The commands as a user meets them: usage, errors, eval, repro and shrink."""

import os
import pty
import shlex
import subprocess

import pytest

TRANSPOSED_ADD = """\
case buried
x: f32[5, 7]
w: f32[7, 5]
n = aten.neg.default(x)
t = aten.t.default(n)
y = aten.add.Tensor(t, w, alpha=2)
z = aten.relu.default(y)
"""

GRAPH = """\
class <lambda>(torch.nn.Module):
    def forward(self, arg0_1: "f32[4, 6][6, 1]cpu"):
        t: "f32[6, 4][1, 6]cpu" = torch.ops.aten.t.default(arg0_1)
        split = torch.ops.aten.split.Tensor(t, 3)
        getitem: "f32[3, 4][1, 6]cpu" = split[1]
        exp: "f32[3, 4][1, 3]cpu" = torch.ops.aten.exp.default(getitem)
        return exp
"""


# Runs two commands twice each, in the middle of a getopt scan of its own.
EMBEDDER = r"""
#include <assert.h>
#include <getopt.h>
#include <string.h>

#include <metafuzz/run.h>

int main(void) {
    char *own[] = {"embedder", "-a", "1", "path", "-b", NULL};
    char *good[] = {"metafuzz", "eval", "a.case", "--json", "--", "a.case"}, *copy[6];
    char *bad[] = {"metafuzz", "eval", "-hxyz"};
    memcpy(copy, good, sizeof good);
    assert(getopt(5, own, "a:b") == 'a');
    for (int round = 0; round < 2; round++) {
        assert(metafuzz_main(6, good) == 0);
        assert(metafuzz_main(3, bad) == 2);
    }
    assert(memcmp(copy, good, sizeof good) == 0);
    assert(optind == 3 && optarg == own[2]);
    assert(getopt(5, own, "a:b") == 'b');
    assert(getopt(5, own, "a:b") == -1 && strcmp(own[optind], "path") == 0);
}
"""


def write(folder, text, name="a.case"):
    (folder / name).write_text(text)
    return name


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("fuz", "Did you mean 'fuzz'?"),
        ("fuzz --job 2", "Did you mean '--jobs'?"),
        ("fuzz --ops aten.ad.Tensor", "Did you mean 'aten.add.Tensor'?"),
        ("fuzz --engine alf", "Did you mean 'afl'?"),
        ("fuzz --fake mtea", "Did you mean 'meta'?"),
        ("fuzz --real meta", "meta is a fake one"),
        ("fuzz --time soon", "--time needs a time"),
        ("fuzz --cases -1", "--cases needs a whole number"),
        ("fuzz --shard 4/4", "--shard needs I/N"),
        ("fuzz --seed 9223372036854775808", "from 0 to 2^63 - 1"),
        ("fuzz --seed", "--seed needs a value"),
        ("fuzz --out --json", "--out needs a value: --out DIR"),
        ("fuzz --out=", "--out needs a name, not ''"),
        ("fuzz --json=1", "--json takes no value"),
        ("fuzz -h=1", "-h takes no value"),
        ("fuzz --sym", "fuzz has no flag '--sym'. See 'metafuzz fuzz --help'."),
        ("fuzz --symboli", "no flag '--symboli'. Did you mean '--symbolic'?"),
        ("fuzz --see=1", "no flag '--see'. Did you mean '--seed'?"),
        ("fuzz -json", "no flag '-json'. Did you mean '--json'?"),
        ("fuzz -hh", "no flag '-hh'"),
        ("fuzz --values", "fuzz has no flag '--values'"),
        ("promote a.case -ob.case", "no flag '-ob.case'"),
        ("promote a.case --outp b.case", "no flag '--outp'"),
        ("promote a.case -o", "-o needs a value: -o FILE"),
        ("promote -o -- a.case", "-o needs a value: -o FILE"),
        ("repro -- --json", "cannot read --json"),
        ("record -- missing.py --help", "'missing.py' is not a script"),
        ("fuzz extra", "unexpected argument 'extra'"),
        ("repro", "repro needs an argument"),
        ("repro missing.case", "cannot read missing.case"),
        ("report .", "not a campaign folder"),
    ],
)
def test_bad_usage_exits_2_and_says_why(metafuzz, tmp_path, arguments, message):
    result = metafuzz(*arguments.split(), code=2)
    assert message in result.stderr
    assert result.stdout == ""
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("env", [{}, {"POSIXLY_CORRECT": 1}])
@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        ("-o b a.case", "b"),
        ("a.case -o=b", "b"),
        ("a.case --output b=c", "b=c"),
        ("--output=--b a.case", "--b"),
        ("a.case -o -b", "-b"),
        ("-o c -o b -- -a.case", "b"),
    ],
)
def test_each_spelling_of_a_flag_works_in_any_place(metafuzz, tmp_path, arguments, output, env):
    for name in ("a.case", "-a.case"):
        write(tmp_path, TRANSPOSED_ADD, name)
    assert metafuzz("promote", *arguments.split(), env=env).stdout == ""
    assert {path.name for path in tmp_path.iterdir()} == {"a.case", "-a.case", output}
    assert "aten.relu" in (tmp_path / output).read_text()


def test_the_library_leaves_its_callers_arguments_and_getopt_alone(
    metafuzz, root, binary, tmp_path
):
    write(tmp_path, TRANSPOSED_ADD)
    source = write(tmp_path, EMBEDDER, "embedder.c")
    link = [f"-L{binary.parent}", "-lmetafuzz", f"-Wl,-rpath,{binary.parent}"]
    subprocess.run(
        ["cc", f"-I{root}/include", source, *link, "-o", "embedder"], cwd=tmp_path, check=True
    )
    result = metafuzz.sibling(tmp_path / "embedder")()
    assert [answer["case"] for answer in result.json_lines()] == ["buried"] * 4
    assert result.stderr.count("eval has no flag '-hxyz'") == len(result.stderr.splitlines()) == 2


def test_a_malformed_case_names_file_line_column_and_cause(metafuzz, tmp_path):
    name = write(tmp_path, "x: f32[2]\ny = aten.neg.default(z)\n")
    for command in ("eval", "repro", "shrink"):
        error = metafuzz(command, name, code=2).stderr
        assert "a.case:2:22:" in error
        assert "z" in error.splitlines()[0].split(":22:")[1]


@pytest.mark.parametrize("backend", ["meta", "reference"])
def test_eval_describes_the_last_statement(metafuzz, backend):
    text = "case a\nx: f32[3, 4][1, 3]\nv: f32[4][3]+1 @x\ny = aten.unsqueeze.default(v, 0)\n"
    output = {"dtype": "f32", "sizes": [1, 4], "strides": [12, 3], "offset": 1, "alias": "x"}
    answer = metafuzz("eval", "--backend", backend, "--json", "-", stdin=text).json()
    assert answer == {"case": "a", "status": "ok", "outputs": [output]}


def test_eval_gives_values_with_the_stated_fill_and_special_numbers(metafuzz):
    text = "x: f32[7]\nz: f32[7] = [0, 1, -2, 0.5, nan, inf, 1]\ny = aten.div.Tensor(x, z)\n"
    answer = metafuzz("eval", "--backend=reference", "--json", "--values", "-", stdin=text).json()
    assert answer["outputs"][0]["values"] == ["inf", 2, -1.5, 8, "nan", 0, 2]


def test_a_huge_case_is_refused_by_the_real_side_and_answered_by_the_fake(metafuzz):
    text = "x: f32[1000000, 1000000]\ny = aten.t.default(x)\n"
    assert metafuzz("eval", "--json", "-", stdin=text).json()["status"] == "ok"
    real = metafuzz("eval", "--json", "--backend", "reference", "-", stdin=text).json()
    assert real["status"] == "error"
    assert "too large" in real["message"]
    assert "no valid call" in metafuzz("repro", "-", stdin=text, code=3).stderr


@pytest.mark.parametrize("backend", ["meta", "reference"])
def test_sizes_that_overflow_are_an_error(metafuzz, backend):
    text = "x: f32[2]\ny = aten.repeat.default(x, [4611686018427387904, 4])\n"
    assert (
        metafuzz("eval", "--json", "--backend", backend, "-", stdin=text).json()["status"]
        == "error"
    )


def test_a_graph_replays_and_a_wrong_annotation_names_its_line(metafuzz, tmp_path):
    assert metafuzz("repro", "--json", write(tmp_path, GRAPH, "g.fx.py")).json()["valid"] == 3
    wrong = write(tmp_path, GRAPH.replace("[3, 4][1, 6]", "[3, 4][1, 3]"), "g.fx.py")
    assert "at g.fx.py:5" in metafuzz("repro", wrong, code=1).stdout
    (finding,) = metafuzz("repro", "--json", wrong, code=1).json()["findings"]
    assert (finding["kind"], finding["line"]) == ("stride", 5)


def test_sides_that_both_raise_agree_unless_a_result_is_annotated(metafuzz):
    text = "a: f32[2, 3]\ny = aten.mm.default(a, a)\n"
    assert metafuzz("repro", "--json", "-", stdin=text).json()["findings"] == []
    metafuzz("repro", "-", stdin=text.replace("y =", "y: f32[2, 3] ="), code=1)


def test_shrink_prints_a_case_that_shows_the_same_finding(planted, tmp_path):
    name = write(tmp_path, TRANSPOSED_ADD)
    minimal = planted("shrink", "--fake", "planted-stride", name, code=1).stdout
    assert minimal.count("aten.") == 1
    assert "f32[2, 2][1, 2]" in minimal
    ids = [
        planted("repro", "--fake", "planted-stride", "--json", "-", stdin=text, code=1).json()[
            "findings"
        ][0]["id"]
        for text in (TRANSPOSED_ADD, minimal)
    ]
    assert ids[0] == ids[1]
    assert "Nothing to shrink" in planted("shrink", name).stderr


def test_a_finding_shows_its_case_both_answers_and_a_command_that_works(planted, tmp_path):
    out = "it's $(here)"
    shown = planted(
        "fuzz",
        "--fake=planted-stride",
        "--ops=add",
        "--cases=3000",
        "--seed=1",
        "--out",
        out,
        code=1,
    ).stdout
    assert "y = aten.add.Tensor(x0, x1)" in shown
    (marked,) = [line.split() for line in shown.splitlines() if "<--" in line]
    assert marked == ["strides", "[2,", "1]", "[1,", "2]", "<--", "differs"]
    command = shown.split("replay: ")[1].splitlines()[0]
    assert (
        subprocess.run(
            shlex.split(command), cwd=tmp_path, capture_output=True, check=False
        ).returncode
        == 1
    )


@pytest.mark.parametrize(("kind", "operand"), [("crash", "f32[0, 1, 1]"), ("hang", "i16[1, 1, 1]")])
def test_eval_answers_the_cases_after_a_death(planted, kind, operand):
    op = "bmm.default" if kind == "crash" else "mul.Tensor"
    text = "".join(
        f"case {i}\nx: {x}\ny = aten.{op}(x, x)\n" for i, x in enumerate([operand, "f32[1, 1, 1]"])
    )
    answers = planted(
        "eval", "--backend", f"planted-{kind}", "--timeout", "100ms", "--json", "-", stdin=text
    ).json_lines()
    assert [answer["status"] for answer in answers] == [kind, "ok"]


def test_ops_shows_what_each_side_supports(metafuzz):
    rows = {row["op"]: row for row in metafuzz("ops", "--json", "mm", "_sparse_sum").json_lines()}
    assert rows["aten.mm.out"]["form"] == "out"
    assert (rows["aten.mm.out"]["fake"], rows["aten.mm.out"]["real"]) == (True, True)
    assert not rows["aten._sparse_sum.default"]["fake"]
    metafuzz("fuzz", "--ops", "_sparse_sum", code=3)


def test_a_terminal_shows_live_progress_and_json_stays_clean(binary, tmp_path):
    terminal, side = pty.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    command = [binary, "fuzz", "--time", "1h", "--ops", "view", "--json"]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=side, env=environment
    ) as process:
        shown = b""
        while b"% valid" not in shown:
            shown += os.read(terminal, 4096)
        process.terminate()
        assert process.communicate()[0].startswith(b'{"cases":')
    assert b"\r" in shown.split(b"\n", 1)[1]
    os.close(terminal)
    os.close(side)


def test_saved_calls_are_the_valid_calls_of_the_run(metafuzz, tmp_path):
    saved = tmp_path / "calls.case"
    arguments = ("--ops", "add,mul,view", "--cases", "2000", "--seed", "1", "--save-calls", saved)
    run = metafuzz("fuzz", *arguments, "--json").json()
    replay = metafuzz("repro", saved, "--json").json()
    assert run["repeated"] > 0
    assert replay["cases"] == replay["valid"] == run["valid"] - run["repeated"]
