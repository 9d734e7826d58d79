"""Runs calls through the function `run` of a user's file."""

import runpy
from collections.abc import Callable
from typing import Any

import torch
import torch.fx


def refilled(like: Any, values: list[Any]) -> Any:
    """A result of the same form as `like`, which takes its values from the front of `values`."""
    if isinstance(like, (tuple, list)):
        return [refilled(item, values) for item in like]
    if like is None:
        return None
    value = values.pop(0)
    # A runtime may well return NumPy arrays.
    is_array = isinstance(like, torch.Tensor) and hasattr(value, "__array__")
    return torch.as_tensor(value) if is_array else value


def output_nodes(proxy: Any, like: Any) -> list[Any]:
    """A node for each value of a result but None. Only eager's result tells how many there are."""
    if isinstance(like, (tuple, list)):
        return [node for i, item in enumerate(like) for node in output_nodes(proxy[i], item)]
    return [] if like is None else [proxy.node]


def graph_module(calls: Callable[..., Any], input_count: int, expected: Any) -> Any:
    """A module that makes the calls. They take their inputs, and a function `call(op, ...)`."""
    graph = torch.fx.Graph()
    tracer = torch.fx.proxy.GraphAppendingTracer(graph)
    inputs = [torch.fx.Proxy(graph.placeholder(f"x{i}"), tracer) for i in range(input_count)]

    def call(op: Any, /, *args: Any, **kwargs: Any) -> Any:
        return tracer.create_proxy("call_function", op, args, kwargs)

    graph.output(tuple(output_nodes(calls(*inputs, call=call), expected)))
    return torch.fx.GraphModule(torch.nn.Module(), graph)


def directly(op: Any, /, *args: Any, **kwargs: Any) -> Any:
    return op(*args, **kwargs)


def through_file(path: str, calls: Callable[..., Any], examples: list[Any]) -> Any:
    """A function that has the file's `run` make the calls."""
    expected = calls(*examples)
    module, run = graph_module(calls, len(examples), expected), runpy.run_path(path)["run"]
    return lambda *tensors: refilled(expected, list(run(module, tensors)))
