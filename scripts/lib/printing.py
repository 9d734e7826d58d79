"""Prints the graphs that torch.compile hands to a compiler. It needs PyTorch."""

import functools
from typing import Any

import torch
from torch._dynamo.backends.common import aot_autograd
from torch._functorch.aot_autograd import make_boxed_func
from torch._inductor.compile_fx import compile_fx


def printed(graph: torch.fx.GraphModule) -> str:
    """The graph's text without its comments, which name files on this machine."""
    text = graph.print_readable(print_output=False, include_stride=True, include_device=True)
    return "".join(f"{line}\n" for line in text.splitlines() if line.strip()[:1] not in ("", "#"))


def printing_backend(graphs: list[str], decomposed: bool) -> Any:
    """A backend that appends each graph to `graphs`: AOTAutograd's, or the one Inductor gets."""

    def keep(graph: torch.fx.GraphModule, _inputs: object, **_options: object) -> Any:
        graphs.append(printed(graph))
        return make_boxed_func(graph.forward)

    torch._functorch.config.enable_autograd_cache = False  # a cached graph would not reach `keep`
    if decomposed:
        return functools.partial(compile_fx, inner_compile=keep)
    return aot_autograd(fw_compiler=keep)
