"""A backend in one file: it exports each case with torch.onnx.export, and runs it on ONNX Runtime.

    pip install onnx onnxscript onnxruntime
    metafuzz fuzz --fake examples/onnx_export.py --real torch-eager --ignore stride,offset,alias \\
        --ops 'amax,pow,bitwise_*_shift' --time 2m

ONNX has no strides and no views, which is why those kinds of finding are ignored.
"""

from typing import Any

import onnxruntime
import torch
from onnxruntime.capi import onnxruntime_pybind11_state as runtime_errors


def new_session(model: bytes) -> Any:
    """Uses one thread, since metafuzz runs one worker on each core."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def export(program: torch.nn.Module, inputs: tuple[torch.Tensor, ...]) -> Any:
    """An op that the exporter cannot translate is no finding."""
    try:
        return torch.onnx.export(program.eval(), inputs, dynamo=True, verbose=False)
    except torch.onnx.OnnxExporterError as error:
        raise NotImplementedError("torch.onnx.export refuses the program") from error


def run(program: torch.fx.GraphModule, inputs: tuple[torch.Tensor, ...]) -> tuple[Any, ...]:
    """Returns the program's results. Any exception but NotImplementedError is a finding."""
    ops = [node.target for node in program.graph.nodes if hasattr(node.target, "_schema")]
    if any(op._schema.is_mutable for op in ops):
        raise NotImplementedError("an ONNX model cannot write to its inputs")
    values = [*inputs, *program(*inputs)]
    if not all(isinstance(value, torch.Tensor) and not value.is_complex() for value in values):
        raise NotImplementedError("an ONNX model takes and gives only real tensors")
    exported = export(program, inputs)
    try:
        exported.initialize_inference_session(new_session)
    except runtime_errors.NotImplemented as error:
        raise NotImplementedError("ONNX Runtime has no kernel for this dtype") from error
    return tuple(exported(*(tensor.contiguous() for tensor in inputs)))


# The first export loads much. metafuzz loads this file once and then forks, so do that now.
export(torch.nn.ReLU(), (torch.ones(2),))
