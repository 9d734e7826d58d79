# Printed by PyTorch 2.14.1: see scripts/print-graphs.

case gated-mlp-inference
class <lambda>(torch.nn.Module):
    def forward(self, arg0_1: "f32[16][1]cpu", arg1_1: "f32[3, 7, 16][112, 16, 1]cpu", arg2_1: "f32[48, 16][16, 1]cpu", arg3_1: "f32[16, 24][24, 1]cpu", arg4_1: "f32[12, 16][16, 1]cpu", arg5_1: "f32[12][1]cpu"):
        pow_1: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.pow.Tensor_Scalar(arg1_1, 2)
        mean: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.mean.dim(pow_1, [2], True);  pow_1 = None
        add: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.add.Scalar(mean, 1.1920928955078125e-07);  mean = None
        rsqrt: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add);  add = None
        mul: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(arg1_1, rsqrt);  rsqrt = None
        mul_1: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul, arg0_1);  mul = arg0_1 = None
        _to_copy: "bf16[48, 16][16, 1]cpu" = torch.ops.aten._to_copy.default(arg2_1, dtype = torch.bfloat16);  arg2_1 = None
        _to_copy_1: "bf16[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten._to_copy.default(mul_1, dtype = torch.bfloat16);  mul_1 = None
        t: "bf16[16, 48][1, 16]cpu" = torch.ops.aten.t.default(_to_copy);  _to_copy = None
        view: "bf16[21, 16][16, 1]cpu" = torch.ops.aten.view.default(_to_copy_1, [21, 16]);  _to_copy_1 = None
        mm: "bf16[21, 48][48, 1]cpu" = torch.ops.aten.mm.default(view, t);  view = t = None
        _unsafe_view: "bf16[3, 7, 48][336, 48, 1]cpu" = torch.ops.aten._unsafe_view.default(mm, [3, 7, 48]);  mm = None
        split = torch.ops.aten.split.Tensor(_unsafe_view, 24, -1);  _unsafe_view = None
        getitem: "bf16[3, 7, 24][336, 48, 1]cpu" = split[0]
        getitem_1: "bf16[3, 7, 24][336, 48, 1]cpu" = split[1];  split = None
        silu: "bf16[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.silu.default(getitem);  getitem = None
        mul_2: "bf16[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(silu, getitem_1);  silu = getitem_1 = None
        _to_copy_2: "bf16[16, 24][24, 1]cpu" = torch.ops.aten._to_copy.default(arg3_1, dtype = torch.bfloat16);  arg3_1 = None
        t_1: "bf16[24, 16][1, 24]cpu" = torch.ops.aten.t.default(_to_copy_2);  _to_copy_2 = None
        view_1: "bf16[21, 24][24, 1]cpu" = torch.ops.aten.view.default(mul_2, [21, 24]);  mul_2 = None
        mm_1: "bf16[21, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_1, t_1);  view_1 = t_1 = None
        _unsafe_view_1: "bf16[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten._unsafe_view.default(mm_1, [3, 7, 16]);  mm_1 = None
        add_1: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(arg1_1, _unsafe_view_1);  arg1_1 = _unsafe_view_1 = None
        select: "f32[3, 16][112, 1]cpu" = torch.ops.aten.select.int(add_1, 1, -1);  add_1 = None
        t_2: "f32[16, 12][1, 16]cpu" = torch.ops.aten.t.default(arg4_1);  arg4_1 = None
        addmm: "f32[3, 12][12, 1]cpu" = torch.ops.aten.addmm.default(arg5_1, select, t_2);  arg5_1 = select = t_2 = None
        glu: "f32[3, 6][6, 1]cpu" = torch.ops.aten.glu.default(addmm);  addmm = None
        return (glu,)

case gated-mlp-forward
class GraphModule(torch.nn.Module):
    def forward(self, primals_1: "f32[16][1]cpu", primals_2: "f32[3, 7, 16][112, 16, 1]cpu", primals_3: "f32[48, 16][16, 1]cpu", primals_4: "f32[16, 24][24, 1]cpu", primals_5: "f32[12, 16][16, 1]cpu", primals_6: "f32[12][1]cpu", primals_7: "i64[3][1]cpu"):
        pow_1: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.pow.Tensor_Scalar(primals_2, 2)
        mean: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.mean.dim(pow_1, [2], True);  pow_1 = None
        add: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.add.Scalar(mean, 1.1920928955078125e-07);  mean = None
        rsqrt: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add);  add = None
        mul: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(primals_2, rsqrt);  rsqrt = None
        mul_1: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul, primals_1);  primals_1 = None
        _to_copy: "bf16[48, 16][16, 1]cpu" = torch.ops.aten._to_copy.default(primals_3, dtype = torch.bfloat16);  primals_3 = None
        _to_copy_1: "bf16[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten._to_copy.default(mul_1, dtype = torch.bfloat16);  mul_1 = None
        t: "bf16[16, 48][1, 16]cpu" = torch.ops.aten.t.default(_to_copy);  _to_copy = None
        view: "bf16[21, 16][16, 1]cpu" = torch.ops.aten.view.default(_to_copy_1, [21, 16]);  _to_copy_1 = None
        mm: "bf16[21, 48][48, 1]cpu" = torch.ops.aten.mm.default(view, t)
        _unsafe_view: "bf16[3, 7, 48][336, 48, 1]cpu" = torch.ops.aten._unsafe_view.default(mm, [3, 7, 48]);  mm = None
        split = torch.ops.aten.split.Tensor(_unsafe_view, 24, -1);  _unsafe_view = None
        getitem: "bf16[3, 7, 24][336, 48, 1]cpu" = split[0]
        getitem_1: "bf16[3, 7, 24][336, 48, 1]cpu" = split[1];  split = None
        silu: "bf16[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.silu.default(getitem)
        mul_2: "bf16[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(silu, getitem_1)
        _to_copy_2: "bf16[16, 24][24, 1]cpu" = torch.ops.aten._to_copy.default(primals_4, dtype = torch.bfloat16);  primals_4 = None
        t_1: "bf16[24, 16][1, 24]cpu" = torch.ops.aten.t.default(_to_copy_2);  _to_copy_2 = None
        view_1: "bf16[21, 24][24, 1]cpu" = torch.ops.aten.view.default(mul_2, [21, 24]);  mul_2 = None
        mm_1: "bf16[21, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_1, t_1)
        _unsafe_view_1: "bf16[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten._unsafe_view.default(mm_1, [3, 7, 16]);  mm_1 = None
        add_1: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(primals_2, _unsafe_view_1);  primals_2 = _unsafe_view_1 = None
        select: "f32[3, 16][112, 1]cpu" = torch.ops.aten.select.int(add_1, 1, -1);  add_1 = None
        t_2: "f32[16, 12][1, 16]cpu" = torch.ops.aten.t.default(primals_5);  primals_5 = None
        addmm: "f32[3, 12][12, 1]cpu" = torch.ops.aten.addmm.default(primals_6, select, t_2);  primals_6 = None
        glu: "f32[3, 6][6, 1]cpu" = torch.ops.aten.glu.default(addmm)
        _log_softmax: "f32[3, 6][6, 1]cpu" = torch.ops.aten._log_softmax.default(glu, 1, False);  glu = None
        detach: "f32[3, 6][6, 1]cpu" = torch.ops.aten.detach.default(_log_softmax)
        nll_loss_forward = torch.ops.aten.nll_loss_forward.default(_log_softmax, primals_7, None, 1, -100)
        getitem_2: "f32[][]cpu" = nll_loss_forward[0]
        getitem_3: "f32[][]cpu" = nll_loss_forward[1];  nll_loss_forward = None
        return (getitem_2, primals_7, mul, t, view, getitem, getitem_1, silu, t_1, view_1, select, t_2, addmm, _log_softmax, detach, getitem_3)

case gated-mlp-backward
class GraphModule(torch.nn.Module):
    def forward(self, primals_7: "i64[3][1]cpu", mul: "f32[3, 7, 16][112, 16, 1]cpu", t: "bf16[16, 48][1, 16]cpu", view: "bf16[21, 16][16, 1]cpu", getitem: "bf16[3, 7, 24][336, 48, 1]cpu", getitem_1: "bf16[3, 7, 24][336, 48, 1]cpu", silu: "bf16[3, 7, 24][168, 24, 1]cpu", t_1: "bf16[24, 16][1, 24]cpu", view_1: "bf16[21, 24][24, 1]cpu", select: "f32[3, 16][112, 1]cpu", t_2: "f32[16, 12][1, 16]cpu", addmm: "f32[3, 12][12, 1]cpu", _log_softmax: "f32[3, 6][6, 1]cpu", detach: "f32[3, 6][6, 1]cpu", getitem_3: "f32[][]cpu", tangents_1: "f32[][]cpu"):
        nll_loss_backward: "f32[3, 6][6, 1]cpu" = torch.ops.aten.nll_loss_backward.default(tangents_1, _log_softmax, primals_7, None, 1, -100, getitem_3);  tangents_1 = _log_softmax = primals_7 = getitem_3 = None
        detach_1: "f32[3, 6][6, 1]cpu" = torch.ops.aten.detach.default(detach);  detach = None
        _log_softmax_backward_data: "f32[3, 6][6, 1]cpu" = torch.ops.aten._log_softmax_backward_data.default(nll_loss_backward, detach_1, 1, torch.float32);  nll_loss_backward = detach_1 = None
        glu_backward: "f32[3, 12][12, 1]cpu" = torch.ops.aten.glu_backward.default(_log_softmax_backward_data, addmm, -1);  _log_softmax_backward_data = addmm = None
        t_3: "f32[12, 16][16, 1]cpu" = torch.ops.aten.t.default(t_2);  t_2 = None
        mm_2: "f32[3, 16][16, 1]cpu" = torch.ops.aten.mm.default(glu_backward, t_3);  t_3 = None
        t_4: "f32[12, 3][1, 12]cpu" = torch.ops.aten.t.default(glu_backward)
        mm_3: "f32[12, 16][16, 1]cpu" = torch.ops.aten.mm.default(t_4, select);  t_4 = select = None
        t_5: "f32[16, 12][1, 16]cpu" = torch.ops.aten.t.default(mm_3);  mm_3 = None
        sum_1: "f32[1, 12][12, 1]cpu" = torch.ops.aten.sum.dim_IntList(glu_backward, [0], True);  glu_backward = None
        view_2: "f32[12][1]cpu" = torch.ops.aten.view.default(sum_1, [12]);  sum_1 = None
        t_6: "f32[12, 16][16, 1]cpu" = torch.ops.aten.t.default(t_5);  t_5 = None
        select_backward: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.select_backward.default(mm_2, [3, 7, 16], 1, -1);  mm_2 = None
        _to_copy_3: "bf16[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten._to_copy.default(select_backward, dtype = torch.bfloat16);  select_backward = None
        view_3: "bf16[21, 16][16, 1]cpu" = torch.ops.aten.view.default(_to_copy_3, [21, 16]);  _to_copy_3 = None
        t_7: "bf16[16, 21][1, 16]cpu" = torch.ops.aten.t.default(view_3)
        mm_4: "bf16[16, 24][24, 1]cpu" = torch.ops.aten.mm.default(t_7, view_1);  t_7 = view_1 = None
        t_8: "bf16[24, 16][1, 24]cpu" = torch.ops.aten.t.default(mm_4);  mm_4 = None
        t_9: "bf16[16, 24][24, 1]cpu" = torch.ops.aten.t.default(t_1);  t_1 = None
        mm_5: "bf16[21, 24][24, 1]cpu" = torch.ops.aten.mm.default(view_3, t_9);  view_3 = t_9 = None
        view_4: "bf16[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.view.default(mm_5, [3, 7, 24]);  mm_5 = None
        t_10: "bf16[16, 24][24, 1]cpu" = torch.ops.aten.t.default(t_8);  t_8 = None
        _to_copy_4: "f32[16, 24][24, 1]cpu" = torch.ops.aten._to_copy.default(t_10, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'));  t_10 = None
        mul_3: "bf16[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(view_4, silu);  silu = None
        mul_4: "bf16[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(view_4, getitem_1);  view_4 = getitem_1 = None
        silu_backward: "bf16[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.silu_backward.default(mul_4, getitem);  mul_4 = getitem = None
        cat: "bf16[3, 7, 48][336, 48, 1]cpu" = torch.ops.aten.cat.default([silu_backward, mul_3], 2);  silu_backward = mul_3 = None
        view_5: "bf16[21, 48][48, 1]cpu" = torch.ops.aten.view.default(cat, [21, 48]);  cat = None
        t_11: "bf16[48, 21][1, 48]cpu" = torch.ops.aten.t.default(view_5)
        mm_6: "bf16[48, 16][16, 1]cpu" = torch.ops.aten.mm.default(t_11, view);  t_11 = view = None
        t_12: "bf16[16, 48][1, 16]cpu" = torch.ops.aten.t.default(mm_6);  mm_6 = None
        t_13: "bf16[48, 16][16, 1]cpu" = torch.ops.aten.t.default(t);  t = None
        mm_7: "bf16[21, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_5, t_13);  view_5 = t_13 = None
        view_6: "bf16[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.view.default(mm_7, [3, 7, 16]);  mm_7 = None
        t_14: "bf16[48, 16][16, 1]cpu" = torch.ops.aten.t.default(t_12);  t_12 = None
        _to_copy_5: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten._to_copy.default(view_6, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'));  view_6 = None
        _to_copy_6: "f32[48, 16][16, 1]cpu" = torch.ops.aten._to_copy.default(t_14, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'));  t_14 = None
        mul_5: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(_to_copy_5, mul);  _to_copy_5 = mul = None
        sum_2: "f32[1, 1, 16][16, 16, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_5, [0, 1], True);  mul_5 = None
        view_7: "f32[16][1]cpu" = torch.ops.aten.view.default(sum_2, [16]);  sum_2 = None
        return (view_7, None, _to_copy_6, _to_copy_4, t_6, view_2, None)
