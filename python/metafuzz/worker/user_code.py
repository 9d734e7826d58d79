"""Loads what the user names with --import, and a backend in a file."""

import contextlib
import importlib
import importlib.util
import re
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import torch


def load_script(path: Path) -> ModuleType:
    """Imports a file as the module that its name gives, with its neighbours importable."""
    spec = importlib.util.spec_from_file_location(path.stem, path)
    if spec is None or spec.loader is None:
        raise ImportError(path)
    sys.path.append(str(path.parent))
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(path.stem, module)
    spec.loader.exec_module(module)
    return module


def load_one(name: str) -> None:
    """Loads a shared library, a script or a module."""
    if re.search(r"\.so(\.\d+)*$", name):
        torch.ops.load_library(name)
    elif name.endswith(".py"):
        load_script(Path(name).resolve())
    else:
        importlib.import_module(name)


@contextlib.contextmanager
def exit_on_failure(what: str) -> Iterator[None]:
    """Exits with the last lines of the user's own code, if that raises."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.filename != __file__ and "importlib" not in frame.filename
        ]
        lines = traceback.format_list(frames[-3:]) + traceback.format_exception_only(error)
        sys.exit(f"{what} failed:\n{''.join(lines).rstrip()}")


def load(names: list[str]) -> None:
    """Loads each in turn, and exits with the cause if one fails."""
    if not names:  # with the working folder on the path, PyTorch might import ./triton.py
        return
    # Last, so that no file in the working directory hides a module that PyTorch needs.
    sys.path.append(str(Path.cwd()))
    for name in names:
        with exit_on_failure(f"--import {name}"):
            load_one(name)


def load_backend(name: str) -> Any:
    """The function `run` of a backend's file."""
    with exit_on_failure(f"Loading {name}"):
        run = getattr(load_script(Path(name).resolve()), "run", None)
    if not callable(run):
        sys.exit(f"{name} must define a function `run(program, inputs)`.")
    return run
