"""Plain functions that several test files share. The fixtures are in conftest.py."""

import json
import subprocess
import time

import pytest
from conftest import ROOT

# Both sides are the plugin that the `build` fixture compiles.
NEW = ("--fake", "./new.so", "--real", "./new.so")


def wait_until(condition):
    """Waits for another process, for long enough that the machine's speed does not matter."""
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            pytest.fail("gave up waiting")
        time.sleep(0.01)


def case_file(cases):
    """The text of a case file, from a dict of case bodies by name."""
    return "".join(f"case {name}\n{case}\n" for name, case in cases.items())


def files_in(folder):
    """The contents of every file under a folder, by relative path."""
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def both(plugin):
    """The flags that make a plugin both sides."""
    return ["--fake", plugin, "--real", plugin]


def fuzz_command(*flags, cases=3000):
    """The arguments of a seeded campaign that prints JSON."""
    return ["fuzz", "--json", "--seed", 1, "--jobs", 1, "--cases", cases, *flags]


def kinds(report):
    """The op and the kind of each finding."""
    return {(finding["op"], finding["kind"]) for finding in report["findings"]}


def findings_of_seeds(metafuzz, tmp_path, text, *flags):
    """The findings of a campaign that ends after its seeds, each with its `folder`."""
    (tmp_path / "seeds.case").write_text(text)
    result = metafuzz("fuzz", "--seeds", "seeds.case", "--cases", 1, "--json", *flags, code=1)
    folder = tmp_path / "metafuzz-out/findings"
    return [{**each, "folder": folder / each["id"]} for each in result.json()["findings"]]


def run_scripts(python, scripts):
    """The exit code and the output of each reproducer."""
    assert scripts, "there is no script to run, so the caller's checks would pass vacuously"
    command = [python, ROOT / "scripts/lib/run_reproducers.py", "1", *scripts]
    return json.loads(subprocess.check_output(command))


def build_with_cmake(source, folder, prefix, *options):
    """Builds a project against the packages under `prefix`."""
    configure = ["cmake", "-GNinja", "-S", source, "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}"]
    subprocess.run([*configure, *options], check=True)
    subprocess.run(["cmake", "--build", folder], check=True)
