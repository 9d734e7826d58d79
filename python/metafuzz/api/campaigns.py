"""Runs the metafuzz program's campaigns, with the host process of `check` as their worker."""

import dataclasses
import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from metafuzz.api.survey import Seed
from metafuzz.recorder.call import Call
from metafuzz.worker import caller, dtypes

Report = dict[str, Any]  # what --json prints

EXIT_USAGE = 2


def find_binary() -> str:
    """$METAFUZZ, else the one that was installed with this package, else the one on the path."""
    folders = [sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)]
    found = os.environ.get("METAFUZZ") or shutil.which("metafuzz", path=os.pathsep.join(folders))
    if not found:
        raise FileNotFoundError("The metafuzz program is not on the path: set $METAFUZZ to it.")
    return found


def storage_files(call: Call) -> dict[str, bytes | None]:
    """The storage of each input that owns one, by the name of its file. None if the text has it."""
    return {
        caller.contents_name(index, dtypes.NAMES[x.dtype], x.sizes, x.strides, x.offset): x.storage
        or None
        for index, x in enumerate(call.inputs)
        if x.shares is None
    }


def rounds_of(seeds: list[Seed]) -> list[list[Seed]]:
    """Groups the seeds so that no two in a group need different contents in the same file."""
    rounds: list[tuple[list[Seed], dict[str, bytes | None]]] = []
    for seed in seeds:
        own = storage_files(seed.call)
        for members, files in rounds:
            if all(files.get(name, storage) == storage for name, storage in own.items()):
                members.append(seed)
                files.update(own)
                break
        else:
            rounds.append(([seed], own))
    return [members for members, _ in rounds]


@dataclasses.dataclass
class Runner:
    """Runs commands on one host, and gives each campaign a folder of its own."""

    control: int
    folder: Path
    contents: Path
    flags: list[str]  # for every command
    like_seeds: bool
    count: int = 0

    def run(self, *words: str) -> Report:
        """Runs a command. It raises if that gave no result."""
        run = subprocess.run(
            [find_binary(), words[0], "--torch", "--json", "--jobs", "1", *self.flags, *words[1:]],
            env={**os.environ, "METAFUZZ_WORKER_FD": str(self.control)},
            pass_fds=[self.control],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        if not run.stdout:
            raise (ValueError if run.returncode == EXIT_USAGE else RuntimeError)(run.stderr.strip())
        return dict(json.loads(run.stdout))

    def write_contents(self, seeds: list[Seed]) -> None:
        """Gives the host the contents of these seeds' large tensors, in place of any others."""
        shutil.rmtree(self.contents, ignore_errors=True)
        self.contents.mkdir()
        for seed in seeds:
            for name, storage in storage_files(seed.call).items():
                if storage:
                    (self.contents / name).write_bytes(storage)

    def fuzz(self, ops: list[str], seeds: list[Seed], *flags: str) -> Report:
        """Runs a campaign. The report gains its `folder`."""
        self.count += 1
        out, file = self.folder / str(self.count), self.folder / f"{self.count}.case"
        cases = (f"case {seed.name}\n{seed.call.text()}" for seed in seeds)
        file.write_text("".join(cases), encoding="utf-8")
        seeding = ["--seeds", str(file), *["--like-seeds"] * self.like_seeds] if seeds else []
        report = self.run("fuzz", "--ops", ",".join(ops), "--out", str(out), *seeding, *flags)
        return report | {"folder": out}
