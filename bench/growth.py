"""Watches the memory of a built-in campaign and a PyTorch one, run side by side."""

import collections
import contextlib
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

# A campaign's processes, by their depth below it.
BUILTIN_ROLES = ["campaign", "worker"]
WINDOWS = 20


def process_tree(pid: int, depth: int = 0) -> Iterator[tuple[int, bool, float]]:
    """Each process's depth, whether it is Python, and its resident MB."""
    with contextlib.suppress(OSError, IndexError):  # it has just ended
        status = Path(f"/proc/{pid}/status").read_text()
        kilobytes = int(status.split("VmRSS:")[1].split()[0])
        yield depth, "python" in status.splitlines()[0], kilobytes / 1024
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            yield from process_tree(int(child), depth + 1)


def role(depth: int, is_python: bool) -> str:
    if is_python:
        return "Python parent" if depth == 1 else "Python workers"
    return BUILTIN_ROLES[min(depth, 1)]


def measure(program: str, folder: Path, seconds: float) -> None:
    """Prints the peak of each sort of process in the second and the last twentieth of the time."""
    command = [program, "fuzz", "--jobs", "1", "--seed", "1", "--time", "100h"]
    runs = {
        name: subprocess.Popen(
            [*command, "--out", str(folder / f"memory{name}"), *flags],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        for name, flags in (("built-in", []), ("--torch", ["--torch"]))
    }
    peaks: dict[str, list[float]] = collections.defaultdict(lambda: [0.0] * WINDOWS)
    start = time.monotonic()
    try:
        while (window := int(WINDOWS * (time.monotonic() - start) / seconds)) < WINDOWS:
            for name, run in runs.items():
                if run.poll() is not None:
                    sys.exit(f"the {name} campaign exited early, with {run.returncode}")
                for depth, is_python, size in process_tree(run.pid):
                    sizes = peaks[f"{name} {role(depth, is_python)}"]
                    sizes[window] = max(sizes[window], size)
            time.sleep(min(1, seconds / WINDOWS / 4))
    finally:
        for run in runs.values():
            run.terminate()
            run.wait()
    for name, sizes in sorted(peaks.items()):
        print(
            f"{name:24}{sizes[1]:6.1f} MB early, {sizes[-1]:6.1f} late, {max(sizes):6.1f} at most"
        )
