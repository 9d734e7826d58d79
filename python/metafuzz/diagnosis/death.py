"""Runs a case that crashes or hangs once more, to see where it does and what it writes."""

import ctypes
import itertools
import json
import os
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from metafuzz.diagnosis import kernels, location
from metafuzz.portable.trial import fill_new_memory
from metafuzz.worker import kernel_code

SIGNALS = (signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGSEGV)
MOST_FRAMES = 64
LONGEST_OUTPUT = 1500  # bytes
HEAP_FILLINGS = (0, 0x55, 0x80)  # whether a stray read crashes depends on what it finds
# A crash inside one of these libraries is its caller's fault.
RUNTIMES = (
    "libc.",
    "libc-",
    "libc10.",
    "libm.",
    "libgcc",
    "libstdc++",
    "libc++",
    "libffi",
    "_ctypes",
)
LIBC = ctypes.CDLL(None)
Handler = ctypes.CFUNCTYPE(None, ctypes.c_int)


class SymbolInfo(ctypes.Structure):
    """The `Dl_info` of dladdr."""

    _fields_ = (("file", ctypes.c_char_p), *((name, ctypes.c_void_p) for name in "abc"))


def library_at(address: int | None) -> str:
    """The name of the file that the code at an address was loaded from, or "" for none."""
    info = SymbolInfo()
    LIBC.dladdr(ctypes.c_void_p(address), ctypes.byref(info))
    return Path(os.fsdecode(info.file or b"")).name


def library_at_fault() -> str | None:
    """The innermost library under the signal's handler. None if that is the interpreter."""
    addresses = (ctypes.c_void_p * MOST_FRAMES)()
    names = list(map(library_at, addresses[: LIBC.backtrace(addresses, MOST_FRAMES)]))
    interpreter = library_at(ctypes.cast(ctypes.pythonapi.Py_IsInitialized, ctypes.c_void_p).value)
    # The handler's own frames end with the C library's, which delivered the signal.
    start = next((i for i, name in enumerate(names) if name.startswith(("libc.", "libc-"))), 0)
    found = next((name for name in names[start:] if name and not name.startswith(RUNTIMES)), None)
    return None if found == interpreter else found


def report_and_exit(descriptor: int) -> NoReturn:
    """Writes where this process is. A user's function is to blame before any that it called."""
    try:
        stack = (frame for frame, _ in traceback.walk_stack(None))
        inner = itertools.takewhile(lambda frame: frame.f_code is not run_watched.__code__, stack)
        frames = list(filter(kernel_code.is_kernel_code, inner))
        users = [f for f in frames if not kernel_code.is_within(kernel_code.module_of(f), "torch")]
        registered = [f for f in frames if f.f_code in kernels.registered_ops()]
        found = users[-1:] or registered[:1]
        cause = location.of_frame(found[0]) if found else None
        library = library_at_fault() or (cause and cause.file)
        os.write(descriptor, json.dumps({"library": library, "cause": cause}).encode())
        LIBC.fflush(None)
    finally:
        os._exit(1)


def run_watched(run: Callable[[], Any], seconds: float, output: int, report: int) -> NoReturn:
    """Runs the case under C signal handlers, since Python's would wait for the kernel to return."""
    try:
        os.dup2(output, 1)
        os.dup2(output, 2)
        sys.stdout = sys.stderr = open(output, "w", buffering=1, errors="replace")  # noqa: SIM115
        library_at_fault()  # loads the unwinder, which cannot be done on a damaged heap
        handler = Handler(lambda _: report_and_exit(report))
        for number in (*SIGNALS, signal.SIGPROF):
            LIBC.signal(number, handler)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        signal.setitimer(signal.ITIMER_REAL, 2 * seconds + 1)
        run()
        os.write(report, b"null")
    finally:
        os._exit(0)


def watch(run: Callable[[], Any], seconds: float) -> dict[str, Any]:
    """The library, the function and the last output; or nothing if the case does not die again."""
    for filling in HEAP_FILLINGS:
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as report:
            if (child := os.fork()) == 0:
                fill_new_memory(filling)
                run_watched(run, seconds, output.fileno(), report.fileno())
            os.waitpid(child, 0)
            found = json.loads(os.pread(report.fileno(), 1 << 16, 0) or "{}")
            if found is not None:
                output.seek(max(0, os.fstat(output.fileno()).st_size - LONGEST_OUTPUT))
                return {**found, "output": output.read().decode(errors="replace").replace("\0", "")}
    return {}
