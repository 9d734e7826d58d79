"""Notes the lines of kernels that run. Each is noted once in a process, and is free after that."""

import sys
import traceback
import types
from typing import Any

from metafuzz.worker import kernel_code

# The modules of PyTorch that hold the kernels of its own ops, and those that hold custom ops.
OF_PYTORCH = (
    "torch._decomp",
    "torch._inductor.decomposition",
    "torch._meta_registrations",
    "torch._prims",
    "torch._prims_common",
    "torch._refs",
    "torch._subclasses.fake_impls",
    "torch.nested._internal",
)
WITH_CUSTOM_OPS = "torch.ao"
# No standard tool has these ids, so a debugger or coverage.py can run beside this.
FREE_TOOLS = (3, 4)

monitoring: Any = getattr(sys, "monitoring", None)  # since Python 3.12


def is_importing(frame: types.FrameType) -> bool:
    """Import hooks and decorators run when a kernel imports a module, and are no part of it."""
    modules = (kernel_code.module_of(each) for each, _ in traceback.walk_stack(frame))
    return any(module.startswith(("importlib", "_frozen_importlib")) for module in modules)


class LineWatch:
    """Once started, it stays on for the life of the process."""

    def __init__(self) -> None:
        self.tool: int | None = None
        self.scope = ""
        self.is_noting = False
        self.lines: dict[str, list[int]] = {}

    def start(self) -> None:
        """Does nothing if Python cannot watch lines, or has no tool id to spare."""
        free = [tool for tool in FREE_TOOLS if monitoring and not monitoring.get_tool(tool)]
        if free:
            self.tool = free[0]
            monitoring.use_tool_id(self.tool, "metafuzz")
            monitoring.register_callback(self.tool, monitoring.events.PY_START, self.on_start)
            monitoring.register_callback(self.tool, monitoring.events.LINE, self.on_line)
            monitoring.set_events(self.tool, monitoring.events.PY_START)

    def is_watched(self, frame: types.FrameType) -> bool:
        """Whether the frame's lines count. The scope "custom" leaves out PyTorch's own kernels."""
        module = kernel_code.module_of(frame)
        if kernel_code.is_within(module, *OF_PYTORCH):
            return self.scope == "all"
        is_pytorchs = kernel_code.is_within(module, "torch")
        may_be_custom = not is_pytorchs or kernel_code.is_within(module, WITH_CUSTOM_OPS)
        return may_be_custom and kernel_code.is_kernel_code(frame)

    def on_start(self, code: types.CodeType, _: int) -> Any:
        """Runs once for each function, unless that is called in the course of an import."""
        frame = sys._getframe(1)
        if self.is_watched(frame):
            if is_importing(frame):
                return None
            monitoring.set_local_events(self.tool, code, monitoring.events.LINE)
        return monitoring.DISABLE

    def on_line(self, code: types.CodeType, line: int) -> Any:
        """Notes the line once. While lines are not wanted, as in shrinking, it stays watched."""
        if not self.is_noting:
            return None
        self.lines.setdefault(code.co_filename, []).append(line)
        return monitoring.DISABLE

    def begin_case(self, scope: str) -> None:
        """Notes lines until the end of the case, unless `scope` is empty."""
        if scope and not self.scope:
            self.scope = scope
            self.start()
        self.is_noting = bool(scope)

    def end_case(self) -> dict[str, list[int]]:
        """The lines that the case was the first to run, by path."""
        lines, self.lines, self.is_noting = self.lines, {}, False
        return lines
