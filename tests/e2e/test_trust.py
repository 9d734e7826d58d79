"""Files from other people: the code that they name, and the control characters in their text."""

import fcntl
import json
import os
import pty
import re
import select
import shutil
import subprocess
import sys
import termios

import pytest

RAN = "THE CODE RAN"
QUESTION = "Run it? [y/N] "
CASE = "x: f32[2]\ny = aten.abs.default(x)\n"
COPY = "x: f32[2]\ny = odd.copy.default(x)\n"
TORCH = {"fake": "torch-fake", "real": "torch-eager"}
BOTH = ["--fake", "./odd.so", "--real", "./odd.so"]
BRIEF = ["--seed", 1, "--jobs", 1, "--cases", 200]
IN_BACKGROUND = [
    sys.executable,
    "-c",
    "import os, subprocess, sys; sys.exit(subprocess.call(sys.argv[1:], preexec_fn=os.setpgrp))",
]


@pytest.fixture(scope="module")
def plugin(compile_plugin, tmp_path_factory):
    output = tmp_path_factory.mktemp("plugin") / "odd.so"
    return compile_plugin("tests/e2e/plugins/untrusted.c", output=output)


def write_baseline(path, case=CASE, **origin):
    path.write_text(f"# metafuzz baseline:\n# backends: {json.dumps(origin)}\ncase a\n{case}")


def furnish(folder, plugin):
    """Adds a plugin, a stand-in for Python that prints its imports, and files that name them."""
    (folder / "venv/bin").mkdir(parents=True)
    python = folder / "venv/bin/python"
    python.write_text(f'#!/bin/sh\nshift 5\necho "{RAN} with [$*]"\nexit 1\n')
    python.chmod(0o755)
    shutil.copy(plugin, folder)
    (folder / "ops.py").touch()
    write_baseline(folder / "plugin.txt", COPY, fake="./odd.so", real="./odd.so")
    write_baseline(folder / "python.txt", **TORCH, python="venv/bin/python")
    write_baseline(folder / "script.txt", **TORCH, imports=["ops.py"])
    write_baseline(folder / "module.txt", **TORCH, imports=["ops"])
    return folder


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch, plugin):
    """Starts each test as a new user, and gives the path of that user's list."""
    furnish(tmp_path, plugin)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "venv"))
    monkeypatch.delenv("METAFUZZ_PYTHON", raising=False)
    return tmp_path / "state/metafuzz/trusted"


@pytest.fixture
def on_terminal(binary, tmp_path):
    """Runs on a pseudo-terminal, answers any question, and gives the exit code and the output."""

    def run(*args, answer="n\n", cwd=tmp_path, stdin=None, wrapper=(), controlling=True):
        ours, theirs = pty.openpty()
        process = subprocess.Popen(
            [*wrapper, binary, *map(str, args)],
            cwd=cwd,
            stdin=stdin or theirs,
            stdout=theirs,
            stderr=theirs,
            start_new_session=True,
            preexec_fn=lambda: controlling and fcntl.ioctl(2, termios.TIOCSCTTY, 0),
        )
        os.close(theirs)
        shown = b""
        try:
            while select.select([ours], [], [], 50)[0]:
                shown += os.read(ours, 4096)
                if shown.endswith(QUESTION.encode()):
                    os.write(ours, answer.encode())
            process.kill()
        except OSError:  # Linux reports a closed terminal as an error.
            pass
        code = process.wait()
        os.close(ours)
        return code, shown.decode()

    return run


def test_a_script_is_told_of_all_the_code_before_it_runs(metafuzz, tmp_path, state):
    shown = metafuzz("repro", "plugin.txt").stderr
    assert shown.startswith(f"plugin.txt names code to run: the plugin ./odd.so\n{RAN}")
    write_baseline(tmp_path / "all.txt", **TORCH, python="venv/bin/python", imports=["a", "b.py"])
    assert metafuzz("shrink", "all.txt", code=3).stderr.splitlines() == [
        "all.txt names code to run: the interpreter venv/bin/python",
        "all.txt names code to run: the import a",
        "all.txt names code to run: the import b.py",
        f"metafuzz: {RAN} with [a b.py]",
    ]
    assert not state.exists()


def test_code_that_would_not_run_is_not_asked_about(on_terminal):
    for name in ("plugin.txt", "python.txt", "module.txt"):
        _, shown = on_terminal("repro", name, "--fake", "meta", "--real", "reference")
        assert "1 case in" in shown
        assert "names" not in shown


@pytest.mark.parametrize("command", ["repro", "shrink"])
@pytest.mark.parametrize("answer", ["n\n", "\n", "yesterday\n", "\x04"])
def test_anything_but_yes_refuses(on_terminal, command, answer):
    code, shown = on_terminal(command, "plugin.txt", answer=answer)
    assert (code, QUESTION in shown, RAN in shown) == (2, True, False)
    assert "--trust" in shown
    assert "--no-trust" in shown


def test_yes_and_trust_each_hold_for_one_run(on_terminal):
    code, shown = on_terminal("repro", "plugin.txt", answer="y\n")
    assert code == 0
    assert shown.index("./odd.so") < shown.index(QUESTION) < shown.index(RAN)
    code, shown = on_terminal("repro", "--trust", "plugin.txt")
    assert (code, QUESTION in shown, "the plugin ./odd.so" in shown) == (0, False, True)
    assert on_terminal("repro", "plugin.txt")[0] == 2


def test_standard_input_holds_a_case_and_never_the_answer(on_terminal, tmp_path):
    (tmp_path / "piped").write_text("y: f32[2]\nz = odd.copy.default(y)\n")
    with (tmp_path / "piped").open() as piped:
        code, shown = on_terminal("repro", "plugin.txt", "-", stdin=piped, answer="Yes\n")
    assert (code, "2 cases in" in shown) == (0, True)
    with (tmp_path / "plugin.txt").open() as piped:
        code, shown = on_terminal("repro", "/dev/stdin", stdin=piped)
    assert (code, QUESTION in shown, RAN in shown) == (2, True, False)


@pytest.mark.parametrize("how", [{"wrapper": IN_BACKGROUND}, {"controlling": False}])
def test_a_job_that_cannot_ask_refuses_at_once(on_terminal, how):
    code, shown = on_terminal("repro", "plugin.txt", answer="y\n", **how)
    assert (code, "cannot ask" in shown, RAN in shown) == (2, True, False)


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("plugin.txt", ["ops", "--fake", "odd.so"]),
        ("plugin.txt", ["ops", "--real", "./odd.so"]),
        ("plugin.txt", ["eval", "-", "--backend", "../{folder}/odd.so"]),
        ("plugin.txt", ["repro", "-", "--before-fake", "{path}/odd.so"]),
        ("plugin.txt", ["repro", "-", "--before-real", "odd.so"]),
        ("python.txt", ["ops", "--python", "{path}/venv/bin/python"]),
        ("python.txt", ["repro", "-", "--before-python", "./venv/bin/python"]),
        ("script.txt", ["ops", "--import", "{path}/ops.py"]),
        ("module.txt", ["ops", "--import", "ops"]),
        ("module.txt", ["repro", "-", "--before-import", "ops"]),
    ],
)
def test_given_code_is_trusted_but_not_its_namesake(
    metafuzz, on_terminal, tmp_path, plugin, name, command
):
    assert QUESTION in on_terminal("repro", name)[1]
    metafuzz(*(word.format(path=tmp_path, folder=tmp_path.name) for word in command), code=None)
    _, shown = on_terminal("repro", name)
    assert (QUESTION in shown, "names code to run" in shown, RAN in shown) == (False, True, True)
    code, shown = on_terminal("repro", name, cwd=furnish(tmp_path / "other", plugin))
    assert (code, QUESTION in shown, RAN in shown) == (2, True, False)


@pytest.mark.parametrize("linked", ["bin", "bin/python"])
def test_a_link_to_a_trusted_python_is_another_python(metafuzz, on_terminal, tmp_path, linked):
    metafuzz("ops", "--python", "venv/bin/python")
    link = tmp_path / "other" / linked
    link.parent.mkdir(parents=True)
    link.symlink_to(tmp_path / "venv" / linked)
    write_baseline(tmp_path / "link.txt", **TORCH, python="other/bin/python")
    assert QUESTION in on_terminal("repro", "link.txt")[1]


def test_the_python_of_the_environment_is_the_users_choice(on_terminal, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", f"{tmp_path}/venv/bin")
    monkeypatch.setenv("METAFUZZ_PYTHON", "python")
    _, shown = on_terminal("repro", "--torch", "python.txt")
    assert ("names" in shown, RAN in shown) == (False, True)
    monkeypatch.delenv("METAFUZZ_PYTHON")
    _, shown = on_terminal("repro", "python.txt")
    assert (QUESTION in shown, RAN in shown) == (False, True)


def test_no_trust_runs_only_what_this_command_line_gives(metafuzz, tmp_path):
    metafuzz("ops", *BOTH, "--import", "ops")
    shown = metafuzz("repro", "--no-trust", "plugin.txt", code=2).stderr
    assert ("./odd.so" in shown, "--fake and --real" in shown, RAN in shown) == (True, True, False)
    assert RAN in metafuzz("repro", "--no-trust", "plugin.txt", "--fake", "odd.so").stderr
    assert f"{RAN} with []" in metafuzz("repro", "--no-trust", "module.txt", code=3).stderr
    env = {"VIRTUAL_ENV": tmp_path / "none"}
    shown = metafuzz("shrink", "--no-trust", "python.txt", code=3, env=env).stderr
    assert ("Cannot run" in shown, "leaves out" in shown, RAN in shown) == (True, True, False)
    assert "only one" in metafuzz("repro", "--trust", "--no-trust", "plugin.txt", code=2).stderr


def test_pytorch_alone_imports_nothing_from_the_working_folder(metafuzz, torch_python, tmp_path):
    for optional in ("triton", "tabulate", "spmd_types"):
        (tmp_path / f"{optional}.py").write_text("open('ran', 'w')")
    metafuzz("repro", "--no-trust", "--python", torch_python, "module.txt")
    assert not (tmp_path / "ran").exists()


def test_only_repro_and_shrink_run_what_a_campaign_records(metafuzz, on_terminal, tmp_path, state):
    metafuzz("fuzz", *BOTH, *BRIEF, "--out", "theirs", code=1)
    state.unlink()
    for path in ["theirs", next((tmp_path / "theirs/findings").iterdir())]:
        code, shown = on_terminal("repro", path)
        assert (code, QUESTION in shown, RAN in shown) == (2, True, False)
    fuzz = ["fuzz", *BRIEF, "--ops", "abs"]
    for code, *command in [
        (0, "baseline", "theirs", "-o", "plugin.txt"),
        (0, "report", "theirs"),
        (0, "coverage", "theirs"),
        (1, "merge", "theirs", "--out", "merged"),
        (2, *fuzz, "--out", "theirs"),
        (2, *fuzz, "--since", "theirs"),
        (0, *fuzz, "--baseline", "plugin.txt"),
        (0, *fuzz, "--seeds", "python.txt", "--baseline", "python.txt"),
        (0, "repro", "-", "--baseline", "plugin.txt"),
        (0, "eval", "python.txt"),
    ]:
        assert RAN not in metafuzz(*command, code=code, stdin=CASE).stderr


def test_a_resumed_campaign_does_not_take_up_its_recorded_imports(metafuzz, tmp_path):
    metafuzz("fuzz", *BRIEF, "--ops", "abs", "--out", "theirs")
    record = tmp_path / "theirs/campaign.json"
    text = record.read_text().replace('"meta"', '"torch-fake"').replace("[]", '["ops"]')
    record.write_text(text.replace('"reference"', '"torch-eager"'))
    assert f"{RAN} with [ops]" in metafuzz("repro", "theirs", code=3).stderr
    for flag in ("--out", "--since"):
        assert f"{RAN} with []" in metafuzz("fuzz", "--torch", flag, "theirs", code=3).stderr


def test_the_list_is_bounded_and_keeps_every_concurrent_run(metafuzz, state):
    metafuzz("ops", "abs", *(f"--import=old{i}" for i in range(600)))
    runs = [metafuzz.start("ops", "abs", "--import", f"new{i}") for i in range(8)]
    for run in runs:
        run.communicate()
    names = [line.split("\t")[2] for line in state.read_text().splitlines()]
    assert names[:492] == [f"old{i}" for i in range(108, 600)]
    assert sorted(names[492:]) == [f"new{i}" for i in range(8)]


@pytest.mark.parametrize("spoil", [os.mkdir, os.mkfifo, lambda path: path.write_bytes(b"\0\xff\n")])
def test_a_list_that_cannot_be_used_is_no_error(metafuzz, on_terminal, state, spoil):
    state.parent.mkdir(parents=True)
    spoil(state)
    assert QUESTION in on_terminal("repro", "plugin.txt")[1]
    assert metafuzz("ops", "abs", "--import", "ops").stderr == ""
    env = {"XDG_STATE_HOME": "/dev/null/state"}
    assert metafuzz("ops", "abs", "--import", "ops", env=env).stderr == ""


def test_the_list_is_under_the_home_folder_unless_told_an_absolute_path(metafuzz, tmp_path):
    metafuzz("ops", "--fake", "odd.so", env={"XDG_STATE_HOME": "state", "HOME": tmp_path / "home"})
    listed = (tmp_path / "home/.local/state/metafuzz/trusted").read_text()
    assert listed == f"plugin\t{tmp_path}/odd.so\n"


CONTROLS = "\x1b#8\a\b\x7f\x9b\u202e\u2066"
# The surrogate stands for a stray byte, which JSON cannot hold.
NAME = f"n{CONTROLS}\r\t\n\udc9b"
RAW = re.compile("[\0-\t\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\udc80-\udcff]")
# Findings with other values here are skipped as damaged, and other keys are never shown.
CHECKED_MEMBERS = {"id", "group", "kind", "status", "level", "case"}
KEYED_BY_NAME = {"ops", "dtypes", "left_out", "symbols", "traced", "inputs", "arguments"}


def with_controls(value, member=None):
    if isinstance(value, dict):
        suffix = CONTROLS if member in KEYED_BY_NAME else ""
        return {key + suffix: with_controls(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [with_controls(item) for item in value]
    is_free = isinstance(value, str) and member not in CHECKED_MEMBERS
    return f"{value}{CONTROLS}\r" if is_free else value


def test_control_characters_reach_neither_the_terminal_nor_markdown(binary, tmp_path, plugin):
    def run(*args, code):
        done = subprocess.run([binary, *map(str, args)], cwd=tmp_path, capture_output=True)
        out, err = (data.decode(errors="surrogateescape") for data in (done.stdout, done.stderr))
        assert done.returncode == code, (args, out, err)
        assert not RAW.search(out + err), (args, out, err)
        return out if "--json" in args else out + err

    library = f"./{CONTROLS}\r.so"
    shutil.copy(plugin, tmp_path / library)
    both = ["--fake", library, "--real", library]
    string = f"{CONTROLS}\t\\\x1b"
    cases = f"case c{CONTROLS}\nx:\tf32[2] # {CONTROLS}\ny = odd.say.default(x, '{string}')\n"
    cases += "case refused\nx: f32[2]\ny = odd.never.default(x)\nz = odd.copy.default(y)\n"
    cases += "case moved\nx: f32[2] cuda:0\ny = odd.copy.default(x)\n"
    file, out = f"{NAME}.case", f"{NAME}.out"
    (tmp_path / file).write_text(cases)

    shown = run("repro", *both, file, code=1)
    assert "case c?#8??????" in shown
    replay = re.search("replay: (.*)", shown)[1]
    assert subprocess.run(["bash", "-c", replay], cwd=tmp_path, capture_output=True).returncode == 1
    assert json.loads(run("repro", *both, file, "--json", code=1))["findings"][0]["name"] == (
        f"c{CONTROLS}"
    )
    assert "refused?[2J" in run("eval", "--backend", library, file, code=0)
    assert "refused?[2J" in run("promote", "--backend", library, file, code=0)
    assert "odd::say" in run("ops", *both, code=0)
    run("ops", *both, "--json", code=0)
    run("generate", *both, "--ops", "odd.*", "--cases", 50, "--seed", 1, code=0)
    run("shrink", *both, file, code=1)
    run("fuzz", *both, *BRIEF, "--seeds", file, "--out", out, "--before-fake", library, code=0)
    run("fuzz", *both, *BRIEF, "--seeds", file, "--out", out, code=1)

    known = f"{NAME}.txt"
    (tmp_path / known).write_text(f"# {CONTROLS}\n{cases}")
    run("baseline", out, "-o", known, code=0)
    assert not RAW.search((tmp_path / known).read_text())
    run("repro", known, code=0)
    run("fuzz", *BRIEF, "--ops", "abs", "--baseline", known, code=0)
    for rewritten in (known, "promoted"):
        run("promote", "--backend", library, rewritten, "-o", "promoted", code=0)
        literal = re.search(r"odd.say.default\(x, (.*)\)", (tmp_path / "promoted").read_text())[1]
        assert literal.encode().decode("unicode_escape") == f"'{string}'"

    (tmp_path / file).write_text(f"y = aten.abs.default('{CONTROLS}', \x9b)\n")
    _, line, caret = run("eval", file, code=2).splitlines()
    assert line[caret.index("^") - 3 :] == "', ?)"
    write_baseline(tmp_path / known, **TORCH, python="venv/bin/python", imports=[NAME[:-1]])
    assert "the import n?#8" in run("repro", known, code=3)
    assert "Cannot run n?#8" in run("ops", "--torch", "--python", NAME, code=3)
    for args in [[NAME], ["ops", NAME], ["ops", f"--{NAME}"], ["record", NAME], ["eval", NAME]]:
        assert all(line.startswith(" ") for line in run(*args, code=2).splitlines()[1:])

    for path in (tmp_path / out).rglob("*.json"):
        stored = json.loads(path.read_text())
        if path.name == "finding.json":
            stored["case"] += f"# {CONTROLS}\n"
            stored["fake"] |= {"symbols": {"s": [0, 1]}, "traced": {"s": 1}, "inputs": {"x": {}}}
            stored["real"] |= {"arguments": {"x": {}}}
            stored["operand"] = 0
        path.write_text(json.dumps(with_controls(stored)))
    (tmp_path / out / "runs" / f"{NAME}.json").write_text(CONTROLS)
    assert "trigger: ?#8" in run("report", out, code=0)
    assert "f32?#8" in run("coverage", out, code=0)
    run("coverage", out, "--json", code=0)
    run("baseline", out, code=0)
    run("merge", out, "--out", f"{out}2", code=1)
    run("repro", out, code=2)
    run("repro", out, *both, code=1)
    run("shrink", out, *both, code=1)
    run("fuzz", *BRIEF, "--out", out, code=2)

    pages = [path.read_bytes().decode() for path in tmp_path.rglob("*.md")]
    assert sum("?#8" in page for page in pages) == 2
    assert [page for page in pages if RAW.search(page)] == []


ODD_OP = f"""
import torch

@torch.library.custom_op("odd::say", mutates_args=())
def say(x: torch.Tensor, text: str) -> torch.Tensor:
    return x.clone()

@say.register_fake
def _(x, text):
    raise RuntimeError({CONTROLS!r})

torch.__version__ = str(torch.__version__) + {CONTROLS!r}
"""


def test_a_bug_report_has_no_control_characters(metafuzz, torch_python, tmp_path):
    """Only PyTorch's findings have one. Its reproducer must still find the import."""
    script = tmp_path / f"odd{CONTROLS}.py"
    script.write_text(ODD_OP)
    flags = ["--torch", "--python", torch_python, "--import", script, "--ops", "odd.say"]
    result = metafuzz("fuzz", *flags, "--seed", 1, "--jobs", 1, "--cases", 5, code=1)
    assert not RAW.search(result.stdout + result.stderr)
    page = next(tmp_path.glob("metafuzz-out/findings/*/report.md")).read_bytes().decode()
    assert not RAW.search(page)
    assert "?#8" in page
    assert json.loads(re.search(r"import_module\((.*)\)", page)[1]) == script.stem
