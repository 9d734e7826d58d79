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
class Repro(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.register_buffer('_tensor_constant0', tensor([1., 2., 3., 4.]))

    def forward(self, primals_1, primals_2, primals_3, primals_4, primals_5):
        permute = torch.ops.aten.permute.default(primals_1, [1, 0])
        addmm = torch.ops.aten.addmm.default(primals_2, primals_4, permute);  primals_2 = permute = None
        relu = torch.ops.aten.relu.default(addmm);  addmm = None
        mul_6 = torch.ops.aten.mul.Tensor(relu, primals_5)
        _tensor_constant0 = self._tensor_constant0
        lift_fresh_copy = torch.ops.aten.lift_fresh_copy.default(_tensor_constant0);  _tensor_constant0 = None
        add_12 = torch.ops.aten.add.Tensor(mul_6, lift_fresh_copy);  mul_6 = lift_fresh_copy = None
        view = torch.ops.aten.view.default(add_12, [-1, 2]);  add_12 = None
        sym_size_int_1 = torch.ops.aten.sym_size.int(view, 0)
        max_1 = torch.ops.aten.max.dim(view, 0);  view = None
        getitem = max_1[0]
        getitem_1 = max_1[1];  max_1 = None
        truediv = primals_3 / 2
        mul_13 = torch.ops.aten.mul.Tensor(getitem, truediv);  getitem = truediv = None
        unsqueeze_1 = torch.ops.aten.unsqueeze.default(getitem_1, 0);  getitem_1 = None
        le = torch.ops.aten.le.Scalar(relu, 0);  relu = None
        return (mul_13, primals_1, primals_4, primals_5, unsqueeze_1, le, primals_3, sym_size_int_1)

def load_args(reader):
    buf0 = reader.storage(None, 96)
    reader.tensor(buf0, (4, 6), is_leaf=True)  # primals_1
    buf1 = reader.storage(None, 16)
    reader.tensor(buf1, (4,), is_leaf=True)  # primals_2
    reader.symint(4, expr='s77')  # primals_3
    buf2 = reader.storage(None, 24*s77)
    reader.tensor(buf2, (s77, 6), is_leaf=True)  # primals_4
    buf3 = reader.storage(None, 16)
    reader.tensor(buf3, (4,), is_leaf=True)  # primals_5
load_args._version = 0
mod = Repro()
if __name__ == '__main__':
    from torch._dynamo.repro.after_aot import run_repro
    with torch.no_grad():
        run_repro(mod, load_args, accuracy=False, command='run', save_dir=None, tracing_mode='symbolic', check_str=None)
