"""Follows the README and each guide as a reader would, and checks every link in the docs.

A `sh` block is run line by line. Each line must exit 0, or as its comment "# exits N" says. A
`text` block quotes what the last of those lines printed, with "..." for what varies. Any other
block is saved as, or applied to, the file that the paragraph before it names last.
"""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
GUIDES = sorted(path.name for path in (ROOT / "docs/guides").glob("*.md"))
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
EXIT = re.compile(r"\s+# exits (\d)$")


def run_line(line, folder, env):
    done = subprocess.run(
        ["bash", "-c", line],
        cwd=folder,
        env=env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    expected = int(found[1]) if (found := EXIT.search(line)) else 0
    assert done.returncode == expected, f"{line}\n{done.stdout}"
    return done.stdout


def apply_diff(path, diff):
    old, new = (
        "".join(line[1:] for line in diff.splitlines(True) if line[0] == sign) for sign in "-+"
    )
    assert path.read_text().count(old) == 1
    path.write_text(path.read_text().replace(old, new))


def follow(text, folder, env):
    """Returns, for each command, whether it was meant to fail."""
    output, codes = "", []
    for block in BLOCK.finditer(text):
        language, body = block.groups()
        if language == "sh":
            for line in body.splitlines():
                output = run_line(line, folder, env)
                codes.append(bool(EXIT.search(line)))
        elif language == "text":
            for line in body.splitlines():
                assert re.search(".*".join(map(re.escape, line.strip().split("..."))), output), (
                    f"{line}\nis not in\n{output}"
                )
        elif language != "yaml":
            path = folder / re.findall(r"`([\w.]+)`:\n\n$", text[: block.start()])[0]
            apply_diff(path, body) if language == "diff" else path.write_text(body)
    return codes


@pytest.fixture
def reader(tmp_path, prefix):
    """The environment of a reader who has done a guide's first section, which installs metafuzz."""
    (tmp_path / "third_party").mkdir()
    (tmp_path / "third_party/metafuzz").symlink_to(ROOT)
    (tmp_path / "tools").symlink_to(prefix)
    (tmp_path / "bin").mkdir()
    path = f"{tmp_path}/bin:{prefix}/bin:{os.environ['PATH']}"
    return {
        **os.environ,
        "PATH": path,
        "PYTHONPATH": str(ROOT / "python"),
        "PYTHONDONTWRITEBYTECODE": "1",
    }


def activate(python, folder):
    """Puts that Python on the path, with the pure Python packages of pytest."""
    packages = folder / "packages"
    packages.mkdir()
    site = Path(pytest.__file__).parents[1]
    for name in ("pytest", "_pytest", "pluggy*", "iniconfig", "packaging", "pygments", "py.py"):
        for path in site.glob(name):
            (packages / path.name).symlink_to(path)
    for name, command in {"python": "", "pytest": "-m pytest"}.items():
        script = f'#!/bin/sh\nPYTHONPATH="$PYTHONPATH:{packages}" exec "{python}" {command} "$@"\n'
        (folder / "bin" / name).write_text(script)
        (folder / "bin" / name).chmod(0o755)


@pytest.mark.parametrize("name", GUIDES)
def test_a_guide_goes_from_red_to_green(name, reader, tmp_path, request):
    text = (ROOT / "docs/guides" / name).read_text()
    install, steps = re.fullmatch(r".*?## Install\n(.*?)(## .*)", text, re.S).groups()
    if "pip install torch" in install:
        activate(request.getfixturevalue("torch_python"), tmp_path)
    failures = follow(steps, tmp_path, reader)
    assert any(failures)
    assert not all(failures[failures.index(True) :])


@pytest.mark.parametrize("name", GUIDES)
def test_a_guides_job_runs_commands_that_the_guide_has_shown(name):
    blocks = BLOCK.findall((ROOT / "docs/guides" / name).read_text())
    shown = "".join(body for language, body in blocks if language == "sh")
    (job,) = (body for language, body in blocks if language == "yaml")
    commands = re.findall(r"- run: (.*?)(?: #.*| && echo .*)?$", job, re.M)
    assert commands
    for command in commands:
        # A job has the compilers already, and runs for longer than a reader would wait.
        words = re.sub(r"sudo apt-get .* -y |--time \w+", "", command).split()
        assert [word for word in words if word not in shown] == []


def test_the_readme_shows_what_its_commands_print(reader, tmp_path, torch_python, binary):
    # scripts/test is what runs this test, and scripts/fuzz would build while others run.
    text = (ROOT / "README.md").read_text()
    assert re.search(r"^scripts/test\b", text, re.M)
    text = re.sub(r"^scripts/test\b.*\n", "", text, flags=re.M)
    text = re.sub(r"^scripts/fuzz\b", f"{binary} fuzz --seed 1", text, flags=re.M)
    assert follow(text, tmp_path, reader) == [False, True]


def anchors(page):
    titles = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    for target in re.findall(
        r"\]\((?!https?:)([^)]+)\)", re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text()))
    ):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def test_every_link_leads_somewhere_and_every_page_is_linked():
    found = {(page, *link) for page in PAGES for link in links(page)}
    assert [each for each in found if not each[1].exists()] == []
    assert [each for each in found if each[2] and each[2] not in anchors(each[1])] == []
    assert set(PAGES[1:]) - {target for _, target, _ in found} == set()


def test_the_code_names_only_pages_that_exist():
    folders = ("bench", "cli", "core", "fuzz", "harness", "python", "reports", "scripts")
    command = ["grep", "-rIohE", r"docs/[a-z/-]+\.md", *folders]
    named = set(subprocess.check_output(command, cwd=ROOT, text=True).split())
    assert len(named) > 5
    assert {name for name in named if not (ROOT / name).exists()} == set()
