s27 = 6
s77 = 4

import os

import torch
from torch import tensor, device
import torch.fx as fx
from torch._dynamo.testing import rand_strided
import math
from math import inf
import torch._inductor.inductor_prims

import torch._dynamo.config
import torch._inductor.config
import torch._functorch.config
import torch.fx.experimental._config

isolate_fails_code_str = None

if "__compile_source__" in globals():
    import inspect as __after_aot_inspect
    import linecache as __after_aot_linecache
    __after_aot_filename = __after_aot_inspect.currentframe().f_code.co_filename
    __after_aot_linecache.cache[__after_aot_filename] = (
        len(__compile_source__),
        None,
        __compile_source__.splitlines(True),
        __after_aot_filename,
    )

torch._higher_order_ops.triton_kernel_wrap.kernel_side_table.reset_table()

from torch.nn import *
class true_graph_0_0(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()

    def forward(self, arg0_1, arg1_1, arg2_1):
        exp = torch.ops.aten.exp.default(arg0_1)
        permute = torch.ops.aten.permute.default(arg0_1, [1, 0]);  arg0_1 = None
        mul_6 = torch.ops.aten.mul.Tensor(permute, 2);  permute = None
        return (exp, mul_6)

class true_graph_0_2(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()

    def forward(self, arg0_1, arg1_1, arg2_1):
        sin = torch.ops.aten.sin.default(arg0_1);  arg0_1 = None
        return (sin,)

class false_graph_0_3(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()

    def forward(self, arg0_1, arg1_1, arg2_1):
        cos = torch.ops.aten.cos.default(arg0_1);  arg0_1 = None
        return (cos,)

class false_graph_0_1(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.true_graph_0 = true_graph_0_2()
        self.false_graph_0 = false_graph_0_3()

    def forward(self, arg0_1, arg1_1, arg2_1):
        mean = torch.ops.aten.mean.default(arg0_1)
        gt = torch.ops.aten.gt.Scalar(mean, 0);  mean = None
        true_graph_0 = self.true_graph_0
        false_graph_0 = self.false_graph_0
        cond = torch.ops.higher_order.cond(gt, true_graph_0, false_graph_0, (arg0_1, arg1_1, arg2_1));  gt = true_graph_0 = false_graph_0 = arg1_1 = arg2_1 = None
        getitem = cond[0];  cond = None
        permute = torch.ops.aten.permute.default(arg0_1, [1, 0]);  arg0_1 = None
        add_9 = torch.ops.aten.add.Tensor(permute, 1);  permute = None
        return (getitem, add_9)

class Repro(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.true_graph_0 = true_graph_0_0()
        self.false_graph_0 = false_graph_0_1()

    def forward(self, arg0_1, arg1_1, arg2_1):
        sum_1 = torch.ops.aten.sum.default(arg2_1)
        gt = torch.ops.aten.gt.Scalar(sum_1, 0);  sum_1 = None
        true_graph_0 = self.true_graph_0
        false_graph_0 = self.false_graph_0
        cond = torch.ops.higher_order.cond(gt, true_graph_0, false_graph_0, (arg2_1, arg1_1, arg0_1));  gt = true_graph_0 = false_graph_0 = arg2_1 = arg1_1 = arg0_1 = None
        getitem = cond[0];  cond = None
        permute = torch.ops.aten.permute.default(getitem, [1, 0]);  getitem = None
        return (permute,)

def load_args(reader):
    reader.symint(4, expr='s77')  # arg0_1
    reader.symint(6, expr='s27')  # arg1_1
    buf0 = reader.storage(None, 4*s27 + 4*s27*((-1) + s77))
    reader.tensor(buf0, (s77, s27), is_leaf=True)  # arg2_1
load_args._version = 0
mod = Repro()
if __name__ == '__main__':
    from torch._dynamo.repro.after_aot import run_repro
    with torch.no_grad():
        run_repro(mod, load_args, accuracy=False, command='run', save_dir=None, tracing_mode='symbolic', check_str=None)
