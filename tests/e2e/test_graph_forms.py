"""Graphs are read in the forms that the supported releases of PyTorch print."""

import pytest

OPS = """
import torch

@torch.library.custom_op("forms::halve_into", mutates_args=("out",))
def halve_into(x: torch.Tensor, out: torch.Tensor) -> None:
    out.copy_(x / 2)
"""

# Saves each form in a file of its own. The log is what it writes to standard error.
PRINTER = """
import io
from pathlib import Path

import torch
from torch._dynamo.repro.after_aot import save_graph_repro
from torch.fx.experimental.proxy_tensor import make_fx

from forms_ops import halve_into

def plain(x):
    return torch.div(x.t(), 3, rounding_mode="floor").max(0)[0]

class Wrappers(torch.nn.Module):
    def forward(self, x, counts):
        out = torch.zeros(5, 6)
        halve_into(x, out[1:])
        branch = torch.cond(x.sum() > 0, torch.exp, torch.tanh, (out,))
        return [part.sum() for part in branch.split(counts.tolist())]

x = torch.ones(4, 6)
traced = make_fx(plain)(x)
script = io.StringIO()
save_graph_repro(script, traced, [x], "inductor")
Path("script.py").write_text(script.getvalue())
Path("nodes.txt").write_text(f"x_1: f32[4, 6]\\n{traced.graph}")
Path("code.txt").write_text(f"x_1: f32[4, 6]\\n{traced.code}")
exported = torch.export.export(Wrappers(), (x, torch.tensor([1, 4])))
Path("exported.txt").write_text(str(exported.run_decompositions({})))

torch._logging.set_logs(aot_graphs=True, graph_code=True, dynamo=10)
torch.compile(plain, backend="aot_eager", dynamic=True)(x)
"""

DYNAMO = """\
def forward(self, L_x_: "f32[2]"):
    sin: "f32[2]" = L_x_.sin();  L_x_ = None
"""
ATEN = """\
def forward(self, x: "f32[2]"):
    sin: "f32[2]" = torch.ops.aten.sin.default(x);  x = None
"""


def test_every_form_that_pytorch_prints_replays(metafuzz, python, each_torch_python, tmp_path):
    (tmp_path / "forms_ops.py").write_text(OPS)
    (tmp_path / "printer.py").write_text(PRINTER)
    printed = python("printer.py", interpreter=each_torch_python)
    assert printed.returncode == 0, printed.stderr[-2000:]
    (tmp_path / "run.log").write_text(printed.stderr)

    # The log's graph is dynamic, so it also reads its input's two sizes.
    for name, calls in {"script.py": 3, "nodes.txt": 3, "code.txt": 3, "run.log": 5}.items():
        assert f"{calls} calls, {calls} valid" in metafuzz("repro", name).stdout, name
    pair = ("--torch", "--python", each_torch_python, "--import", "forms_ops.py")
    report = metafuzz("repro", *pair, "exported.txt").stdout
    assert "valid (100%)" in report
    assert "No findings" in report


@pytest.mark.parametrize("command", ["repro", "promote"])
def test_a_skipped_graph_is_named(metafuzz, command):
    result = metafuzz(command, "-", stdin=DYNAMO + ATEN)
    assert "<stdin>:1: skipped: this is Dynamo's graph" in result.stderr


def test_a_file_with_no_usable_graph_is_an_error(metafuzz):
    result = metafuzz("repro", "-", stdin=DYNAMO, code=2)
    assert "<stdin>:1:1: this is Dynamo's graph" in result.stderr
    assert "TORCH_LOGS=aot_graphs" in result.stderr
