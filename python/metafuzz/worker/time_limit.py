"""Ends this process once a case has used up its CPU time. Compiling a kernel does not count."""

import signal
import traceback
import types

from metafuzz.worker import kernel_code, progress

# Frames of these modules are on the stack while a kernel is compiled or tuned on first use.
COMPILERS = (
    "cupy.cuda.compiler",
    "numba.core.compiler",
    "torch._dynamo.convert_frame",
    "torch._inductor.compile_fx",
    "torch.utils.cpp_extension",
    "triton.compiler",
    "triton.runtime.build",
    "triton.testing",
)
TICK_SECONDS = 0.02
COMPILE_SECONDS = 600


def is_compiling(frame: types.FrameType | None) -> bool:
    """Whether a compiler is on the frame's stack."""
    modules = (kernel_code.module_of(each) for each, _ in traceback.walk_stack(frame))
    return any(module.startswith(COMPILERS) for module in modules)


class TimeLimit:
    """The limit is a timer that raises SIGPROF, since only that stops a kernel in C++."""

    def __init__(self, page: memoryview) -> None:
        self.page = page
        self.seconds = 0.0
        self.compiling_ticks = 0
        self.was_compiling = False
        signal.signal(signal.SIGPROF, signal.SIG_DFL)

    def start(self, seconds: float) -> None:
        """Gives the process this long from now, or no limit for 0."""
        self.seconds = seconds
        signal.setitimer(signal.ITIMER_PROF, seconds)

    def renew(self) -> None:
        """Starts the same limit anew, and the client's limit by the clock as well."""
        self.start(self.seconds)
        self.page[progress.HEARTBEAT] += 1

    def exempt_compilers(self, is_on: bool) -> None:
        """Starts or stops the ticks that extend the limit while a compiler is on the stack."""
        self.compiling_ticks = 0
        if is_on:
            signal.signal(signal.SIGALRM, self.on_tick)
            signal.siginterrupt(signal.SIGALRM, False)
        signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS * is_on, TICK_SECONDS)

    def on_tick(self, _: int, frame: types.FrameType | None) -> None:
        """A compiler may spend long in C++, where no tick is handled, so it gets a long limit."""
        has_time = self.compiling_ticks * TICK_SECONDS < COMPILE_SECONDS
        if self.seconds and has_time and is_compiling(frame):
            self.compiling_ticks += 1
            self.was_compiling = True
            self.page[progress.HEARTBEAT] += 1
            signal.setitimer(signal.ITIMER_PROF, COMPILE_SECONDS)
        elif self.was_compiling:
            self.was_compiling = False
            self.renew()
