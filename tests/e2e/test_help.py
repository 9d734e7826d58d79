"""The help, the manual page and shell completion, which all come from the same tables."""

import re
import shlex
import shutil
import subprocess

import pytest


@pytest.fixture
def helps(metafuzz):
    """The help of each command, by its name."""
    listing = metafuzz("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    names = [line.split()[0] for line in listing.splitlines()]
    assert len(names) >= 10
    return {name: metafuzz(name, "--help").stdout for name in names}


def flags_in(text):
    return re.findall(r"^  (--?[a-z][\w-]*)", text, re.M)


def test_each_command_has_an_example_whose_flags_it_takes(metafuzz, helps):
    for name, text in helps.items():
        assert f"Usage: metafuzz {name} " in text
        assert max(map(len, text.splitlines())) <= 100
        examples = re.findall(rf"^  metafuzz {name} (.*)", text, re.M)
        assert examples, name
        for example in examples:
            # The flags are parsed before the help is shown.
            metafuzz(name, "--help", *shlex.split(re.sub(r"[|>].*", "", example)))


def test_the_flags_of_fuzz_are_grouped_by_purpose(helps):
    headings = re.findall(r"^(\w.*):$", helps["fuzz"], re.M)
    assert len(headings) == len(set(headings)) > 5
    assert "--since" in flags_in(helps["fuzz"].split("What fails the run:")[1].split("\n\n")[0])


def test_the_reference_names_every_command_and_flag(root, helps):
    page = (root / "docs/reference/commands.md").read_text()
    words = {*helps, *(flag for text in helps.values() for flag in flags_in(text))}
    assert {word for word in words if not re.search(rf"`[^`]*(?<![\w-]){word}\b", page)} == set()


def test_the_manual_page_renders_with_every_flag_and_example(metafuzz, helps, require):
    require(shutil.which("groff"), "needs groff")
    command = ["groff", "-man", "-ww", "-Tutf8", "-P-cbou", "-rLL=200n"]
    page = subprocess.run(command, input=metafuzz("manual").stdout, capture_output=True, text=True)
    assert page.stderr == ""
    for text in helps.values():
        for words in [*flags_in(text), *re.findall(r"^  (metafuzz .*)", text, re.M)]:
            assert words in page.stdout


def offered_by_bash(metafuzz, line):
    """The script stands in for readline, which completes a path if it is offered nothing."""
    words = line.split(" ")
    script = f"""{metafuzz("completion", "bash").stdout}
        COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
        compopt() {{ completes_paths=; }}; completes_paths=yes
        _metafuzz; printf '%s\\n' "${{COMPREPLY[@]}}"
        if [[ $completes_paths && ! $COMPREPLY ]]; then compgen -f -- "${{COMP_WORDS[-1]}}"; fi
    """
    shown = subprocess.check_output(["bash", "-c", script], cwd=metafuzz.cwd, text=True)
    return sorted(filter(None, shown.splitlines()))


def offered_by_fish(metafuzz, line):
    script = f"{metafuzz('completion', 'fish').stdout}\ncomplete -C {shlex.quote(line)}"
    shown = subprocess.check_output(
        ["fish", "--no-config", "-c", script], cwd=metafuzz.cwd, text=True
    )
    return sorted(line.split("\t")[0] for line in shown.splitlines())


@pytest.mark.parametrize("shell", ["bash", "fish"])
def test_completion_offers_commands_flags_values_and_paths(metafuzz, tmp_path, require, shell):
    require(shutil.which(shell), f"needs {shell}")
    offered = {"bash": offered_by_bash, "fish": offered_by_fish}[shell]
    (tmp_path / "my bug.case").touch()
    for line, words in {
        "metafuzz rep": ["report", "repro"],
        "metafuzz fuzz --see": ["--seed", "--seeds"],
        "metafuzz merge --see": [],
        "metafuzz fuzz --engine li": ["libfuzzer"],
        "metafuzz fuzz --fake torch-f": ["torch-fake"],
        "metafuzz repro --kind stride-": ["stride-exact"],
        "metafuzz repro my": ["my bug.case"],
        "metafuzz fuzz --time my": [],
    }.items():
        assert offered(metafuzz, line) == words, line


def test_bash_completes_the_last_item_of_a_list(metafuzz):
    assert offered_by_bash(metafuzz, "metafuzz fuzz --ignore stride,off") == ["stride,offset"]


def test_an_unknown_shell_is_refused(metafuzz):
    assert "Choose bash, zsh or fish" in metafuzz("completion", "csh", code=2).stderr


def test_the_version_is_that_of_the_project(metafuzz, root):
    version = re.search(r"project\(metafuzz VERSION (\S+)", (root / "CMakeLists.txt").read_text())[
        1
    ]
    assert metafuzz("--version").stdout == f"metafuzz {version}\n"
