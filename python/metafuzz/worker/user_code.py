"""Loads what the user names with --import."""

import importlib
import importlib.util
import re
import sys
import traceback
from pathlib import Path

import torch


def load_script(path: Path) -> None:
    """Imports a file as the module that its name gives, with its neighbours importable."""
    spec = importlib.util.spec_from_file_location(path.stem, path)
    if spec is None or spec.loader is None:
        raise ImportError(path)
    sys.path.append(str(path.parent))
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(path.stem, module)
    spec.loader.exec_module(module)


def load_one(name: str) -> None:
    """Loads a shared library, a script or a module."""
    if re.search(r"\.so(\.\d+)*$", name):
        torch.ops.load_library(name)
    elif name.endswith(".py"):
        load_script(Path(name).resolve())
    else:
        importlib.import_module(name)


def load(names: list[str]) -> None:
    """Loads each in turn, and exits with the cause if one fails."""
    if not names:  # PyTorch's optional imports would run files such as ./triton.py
        return
    # Last, so that no file in the working directory hides a module that PyTorch needs.
    sys.path.append(str(Path.cwd()))
    for name in names:
        try:
            load_one(name)
        except (Exception, SystemExit) as error:
            frames = [
                frame
                for frame in traceback.extract_tb(error.__traceback__)
                if frame.filename != __file__ and "importlib" not in frame.filename
            ]
            lines = traceback.format_list(frames[-3:]) + traceback.format_exception_only(error)
            sys.exit(f"--import {name} failed:\n{''.join(lines).rstrip()}")
