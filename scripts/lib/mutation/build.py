"""Builds metafuzz with one file of kernels/ changed, in a scratch folder."""

from __future__ import annotations

import shlex
import shutil
import subprocess
from pathlib import Path

from lib.mutation.sites import Mutant

# Without these, gcc compiles most swaps of arguments that have different types.
TYPE_CHECKS = ["-Werror=incompatible-pointer-types", "-Werror=int-conversion"]


def without_options(command: list[str], with_value: set[str]) -> list[str]:
    words = zip(["", *command], command, strict=False)
    return [word for previous, word in words if not {previous, word} & with_value]


class Builder:
    """Copies the sources and a Ninja build of them, so the tree may change while mutants run."""

    def __init__(self, root: Path, build: Path, scratch: Path) -> None:
        self.scratch = scratch
        listing = subprocess.check_output(["ninja", "-C", build, "-t", "commands", "metafuzz"])
        lines = listing.decode().splitlines()
        compiling = shlex.split(
            next(line for line in lines if "-c " in line and "/kernels/" in line)
        )
        self.compiling = [
            f"-I{scratch}" if word == f"-I{root}" else word
            for word in without_options(compiling, {"-MT", "-MF", "-o", "-c"})
            if word not in ("-MD", "-Werror") and Path(word).name != "ccache"
        ]
        linking = next(part for part in lines[-1].split("&&") if "-o metafuzz" in part)
        self.linking = without_options(shlex.split(linking), {"-o"})
        for word in self.linking:
            if word.endswith((".o", ".a")) and not Path(word).is_absolute():
                (scratch / word).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(build / word, scratch / word)
        for folder in ("core", "kernels"):
            shutil.copytree(root / folder, scratch / folder)
        self.original = Path(shutil.copy(build / "metafuzz", scratch))
        self.original_objects: dict[str, bytes | None] = {}

    def source(self, path: str) -> str:
        return (self.scratch / path).read_text()

    def compile(self, source: str, target: Path) -> bytes | None:
        command = [*self.compiling, *TYPE_CHECKS, "-xc", "-c", "-", "-o", str(target)]
        done = subprocess.run(command, input=source, text=True, capture_output=True)
        return None if done.returncode else target.read_bytes()

    def build(self, mutant: Mutant, folder: Path) -> Path | None:
        """The program, unless the mutant does not compile or compiles to the original's code."""
        source, program, changed = (
            self.source(mutant.path),
            folder / "metafuzz",
            folder / "mutant.o",
        )
        code = self.compile(mutant.apply(source), changed)
        if code is None:
            return None
        if mutant.path not in self.original_objects:
            self.original_objects[mutant.path] = self.compile(source, folder / "original.o")
        if code == self.original_objects[mutant.path]:
            return None
        # The mutant's object comes before the libraries, so the linker skips the original in them.
        command = [self.linking[0], str(changed), *self.linking[1:], "-o", str(program)]
        subprocess.run(command, cwd=self.scratch, check=True)
        return program
