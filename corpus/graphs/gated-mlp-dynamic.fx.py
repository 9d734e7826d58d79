# Printed by PyTorch 2.14.1: see scripts/print-graphs.

case gated-mlp-dynamic-inference
class <lambda>(torch.nn.Module):
    def forward(self, arg0_1: "f32[16][1]cpu", arg1_1: "Sym(s77)", arg2_1: "Sym(s27)", arg3_1: "f32[s77, s27, 16][16*s27, 16, 1]cpu", arg4_1: "f32[48, 16][16, 1]cpu", arg5_1: "f32[16, 24][24, 1]cpu", arg6_1: "f32[12, 16][16, 1]cpu", arg7_1: "f32[12][1]cpu"):
        pow_1: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.pow.Tensor_Scalar(arg3_1, 2)
        mean: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.mean.dim(pow_1, [2], True);  pow_1 = None
        add_12: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.add.Scalar(mean, 1.1920928955078125e-07);  mean = None
        rsqrt: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add_12);  add_12 = None
        mul_11: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(arg3_1, rsqrt);  rsqrt = None
        mul_15: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_11, arg0_1);  mul_11 = arg0_1 = None
        _to_copy: "bf16[48, 16][16, 1]cpu" = torch.ops.aten._to_copy.default(arg4_1, dtype = torch.bfloat16);  arg4_1 = None
        _to_copy_1: "bf16[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten._to_copy.default(mul_15, dtype = torch.bfloat16);  mul_15 = None
        t: "bf16[16, 48][1, 16]cpu" = torch.ops.aten.t.default(_to_copy);  _to_copy = None
        mul_34: "Sym(s27*s77)" = arg1_1 * arg2_1
        view: "bf16[s27*s77, 16][16, 1]cpu" = torch.ops.aten.view.default(_to_copy_1, [mul_34, 16]);  _to_copy_1 = None
        mm: "bf16[s27*s77, 48][48, 1]cpu" = torch.ops.aten.mm.default(view, t);  view = t = None
        _unsafe_view: "bf16[s77, s27, 48][48*s27, 48, 1]cpu" = torch.ops.aten._unsafe_view.default(mm, [arg1_1, arg2_1, 48]);  mm = None
        split = torch.ops.aten.split.Tensor(_unsafe_view, 24, -1);  _unsafe_view = None
        getitem: "bf16[s77, s27, 24][48*s27, 48, 1]cpu" = split[0]
        getitem_1: "bf16[s77, s27, 24][48*s27, 48, 1]cpu" = split[1];  split = None
        silu: "bf16[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.silu.default(getitem);  getitem = None
        mul_64: "bf16[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(silu, getitem_1);  silu = getitem_1 = None
        _to_copy_2: "bf16[16, 24][24, 1]cpu" = torch.ops.aten._to_copy.default(arg5_1, dtype = torch.bfloat16);  arg5_1 = None
        t_1: "bf16[24, 16][1, 24]cpu" = torch.ops.aten.t.default(_to_copy_2);  _to_copy_2 = None
        view_1: "bf16[s27*s77, 24][24, 1]cpu" = torch.ops.aten.view.default(mul_64, [mul_34, 24]);  mul_64 = mul_34 = None
        mm_1: "bf16[s27*s77, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_1, t_1);  view_1 = t_1 = None
        _unsafe_view_1: "bf16[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten._unsafe_view.default(mm_1, [arg1_1, arg2_1, 16]);  mm_1 = arg1_1 = arg2_1 = None
        add_69: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.add.Tensor(arg3_1, _unsafe_view_1);  arg3_1 = _unsafe_view_1 = None
        slice_1: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.slice.Tensor(add_69, 0, 0, 9223372036854775807);  add_69 = None
        select: "f32[s77, 16][16*s27, 1]cpu" = torch.ops.aten.select.int(slice_1, 1, -1);  slice_1 = None
        t_2: "f32[16, 12][1, 16]cpu" = torch.ops.aten.t.default(arg6_1);  arg6_1 = None
        addmm: "f32[s77, 12][12, 1]cpu" = torch.ops.aten.addmm.default(arg7_1, select, t_2);  arg7_1 = select = t_2 = None
        glu: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.glu.default(addmm);  addmm = None
        return (glu,)

case gated-mlp-dynamic-forward
class GraphModule(torch.nn.Module):
    def forward(self, primals_1: "f32[16][1]cpu", primals_2: "Sym(s77)", primals_3: "Sym(s27)", primals_4: "f32[s77, s27, 16][16*s27, 16, 1]cpu", primals_5: "f32[48, 16][16, 1]cpu", primals_6: "f32[16, 24][24, 1]cpu", primals_7: "f32[12, 16][16, 1]cpu", primals_8: "f32[12][1]cpu", primals_9: "i64[s77][1]cpu"):
        pow_1: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.pow.Tensor_Scalar(primals_4, 2)
        mean: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.mean.dim(pow_1, [2], True);  pow_1 = None
        add_12: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.add.Scalar(mean, 1.1920928955078125e-07);  mean = None
        rsqrt: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add_12);  add_12 = None
        mul_11: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(primals_4, rsqrt);  rsqrt = None
        mul_15: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_11, primals_1);  primals_1 = None
        _to_copy: "bf16[48, 16][16, 1]cpu" = torch.ops.aten._to_copy.default(primals_5, dtype = torch.bfloat16);  primals_5 = None
        _to_copy_1: "bf16[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten._to_copy.default(mul_15, dtype = torch.bfloat16);  mul_15 = None
        t: "bf16[16, 48][1, 16]cpu" = torch.ops.aten.t.default(_to_copy);  _to_copy = None
        mul_31: "Sym(s27*s77)" = primals_2 * primals_3
        view: "bf16[s27*s77, 16][16, 1]cpu" = torch.ops.aten.view.default(_to_copy_1, [mul_31, 16]);  _to_copy_1 = None
        mm: "bf16[s27*s77, 48][48, 1]cpu" = torch.ops.aten.mm.default(view, t)
        _unsafe_view: "bf16[s77, s27, 48][48*s27, 48, 1]cpu" = torch.ops.aten._unsafe_view.default(mm, [primals_2, primals_3, 48]);  mm = None
        split = torch.ops.aten.split.Tensor(_unsafe_view, 24, -1);  _unsafe_view = None
        getitem: "bf16[s77, s27, 24][48*s27, 48, 1]cpu" = split[0]
        getitem_1: "bf16[s77, s27, 24][48*s27, 48, 1]cpu" = split[1];  split = None
        silu: "bf16[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.silu.default(getitem)
        mul_61: "bf16[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(silu, getitem_1)
        _to_copy_2: "bf16[16, 24][24, 1]cpu" = torch.ops.aten._to_copy.default(primals_6, dtype = torch.bfloat16);  primals_6 = None
        t_1: "bf16[24, 16][1, 24]cpu" = torch.ops.aten.t.default(_to_copy_2);  _to_copy_2 = None
        view_1: "bf16[s27*s77, 24][24, 1]cpu" = torch.ops.aten.view.default(mul_61, [mul_31, 24]);  mul_61 = None
        mm_1: "bf16[s27*s77, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_1, t_1)
        _unsafe_view_1: "bf16[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten._unsafe_view.default(mm_1, [primals_2, primals_3, 16]);  mm_1 = None
        add_69: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.add.Tensor(primals_4, _unsafe_view_1);  primals_4 = _unsafe_view_1 = None
        slice_1: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.slice.Tensor(add_69, 0, 0, 9223372036854775807);  add_69 = None
        select: "f32[s77, 16][16*s27, 1]cpu" = torch.ops.aten.select.int(slice_1, 1, -1);  slice_1 = None
        t_2: "f32[16, 12][1, 16]cpu" = torch.ops.aten.t.default(primals_7);  primals_7 = None
        addmm: "f32[s77, 12][12, 1]cpu" = torch.ops.aten.addmm.default(primals_8, select, t_2);  primals_8 = None
        glu: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.glu.default(addmm)
        _log_softmax: "f32[s77, 6][6, 1]cpu" = torch.ops.aten._log_softmax.default(glu, 1, False);  glu = None
        detach: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.detach.default(_log_softmax)
        nll_loss_forward = torch.ops.aten.nll_loss_forward.default(_log_softmax, primals_9, None, 1, -100)
        getitem_2: "f32[][]cpu" = nll_loss_forward[0]
        getitem_3: "f32[][]cpu" = nll_loss_forward[1];  nll_loss_forward = None
        return (getitem_2, primals_9, mul_11, t, view, getitem, getitem_1, silu, t_1, view_1, select, t_2, addmm, _log_softmax, detach, getitem_3, primals_2, primals_3, mul_31)

case gated-mlp-dynamic-backward
class GraphModule(torch.nn.Module):
    def forward(self, primals_2: "Sym(s77)", primals_3: "Sym(s27)", mul_31: "Sym(s27*s77)", primals_9: "i64[s77][1]cpu", mul_11: "f32[s77, s27, 16][16*s27, 16, 1]cpu", t: "bf16[16, 48][1, 16]cpu", view: "bf16[s27*s77, 16][16, 1]cpu", getitem: "bf16[s77, s27, 24][48*s27, 48, 1]cpu", getitem_1: "bf16[s77, s27, 24][48*s27, 48, 1]cpu", silu: "bf16[s77, s27, 24][24*s27, 24, 1]cpu", t_1: "bf16[24, 16][1, 24]cpu", view_1: "bf16[s27*s77, 24][24, 1]cpu", select: "f32[s77, 16][16*s27, 1]cpu", t_2: "f32[16, 12][1, 16]cpu", addmm: "f32[s77, 12][12, 1]cpu", _log_softmax: "f32[s77, 6][6, 1]cpu", detach: "f32[s77, 6][6, 1]cpu", getitem_3: "f32[][]cpu", tangents_1: "f32[][]cpu"):
        nll_loss_backward: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.nll_loss_backward.default(tangents_1, _log_softmax, primals_9, None, 1, -100, getitem_3);  tangents_1 = _log_softmax = primals_9 = getitem_3 = None
        detach_1: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.detach.default(detach);  detach = None
        _log_softmax_backward_data: "f32[s77, 6][6, 1]cpu" = torch.ops.aten._log_softmax_backward_data.default(nll_loss_backward, detach_1, 1, torch.float32);  nll_loss_backward = detach_1 = None
        glu_backward: "f32[s77, 12][12, 1]cpu" = torch.ops.aten.glu_backward.default(_log_softmax_backward_data, addmm, -1);  _log_softmax_backward_data = addmm = None
        t_3: "f32[12, 16][16, 1]cpu" = torch.ops.aten.t.default(t_2);  t_2 = None
        mm_2: "f32[s77, 16][16, 1]cpu" = torch.ops.aten.mm.default(glu_backward, t_3);  t_3 = None
        t_4: "f32[12, s77][1, 12]cpu" = torch.ops.aten.t.default(glu_backward)
        mm_3: "f32[12, 16][16, 1]cpu" = torch.ops.aten.mm.default(t_4, select);  t_4 = select = None
        t_5: "f32[16, 12][1, 16]cpu" = torch.ops.aten.t.default(mm_3);  mm_3 = None
        sum_1: "f32[1, 12][12, 1]cpu" = torch.ops.aten.sum.dim_IntList(glu_backward, [0], True);  glu_backward = None
        view_2: "f32[12][1]cpu" = torch.ops.aten.view.default(sum_1, [12]);  sum_1 = None
        t_6: "f32[12, 16][16, 1]cpu" = torch.ops.aten.t.default(t_5);  t_5 = None
        select_backward: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.select_backward.default(mm_2, [primals_2, primals_3, 16], 1, -1);  mm_2 = None
        slice_backward: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.slice_backward.default(select_backward, [primals_2, primals_3, 16], 0, 0, 9223372036854775807, 1);  select_backward = None
        _to_copy_3: "bf16[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten._to_copy.default(slice_backward, dtype = torch.bfloat16);  slice_backward = None
        view_3: "bf16[s27*s77, 16][16, 1]cpu" = torch.ops.aten.view.default(_to_copy_3, [mul_31, 16]);  _to_copy_3 = None
        t_7: "bf16[16, s27*s77][1, 16]cpu" = torch.ops.aten.t.default(view_3)
        mm_4: "bf16[16, 24][24, 1]cpu" = torch.ops.aten.mm.default(t_7, view_1);  t_7 = view_1 = None
        t_8: "bf16[24, 16][1, 24]cpu" = torch.ops.aten.t.default(mm_4);  mm_4 = None
        t_9: "bf16[16, 24][24, 1]cpu" = torch.ops.aten.t.default(t_1);  t_1 = None
        mm_5: "bf16[s27*s77, 24][24, 1]cpu" = torch.ops.aten.mm.default(view_3, t_9);  view_3 = t_9 = None
        view_4: "bf16[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.view.default(mm_5, [primals_2, primals_3, 24]);  mm_5 = None
        t_10: "bf16[16, 24][24, 1]cpu" = torch.ops.aten.t.default(t_8);  t_8 = None
        _to_copy_4: "f32[16, 24][24, 1]cpu" = torch.ops.aten._to_copy.default(t_10, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'));  t_10 = None
        mul_102: "bf16[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(view_4, silu);  silu = None
        mul_103: "bf16[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(view_4, getitem_1);  view_4 = getitem_1 = None
        silu_backward: "bf16[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.silu_backward.default(mul_103, getitem);  mul_103 = getitem = None
        cat: "bf16[s77, s27, 48][48*s27, 48, 1]cpu" = torch.ops.aten.cat.default([silu_backward, mul_102], 2);  silu_backward = mul_102 = None
        view_5: "bf16[s27*s77, 48][48, 1]cpu" = torch.ops.aten.view.default(cat, [mul_31, 48]);  cat = mul_31 = None
        t_11: "bf16[48, s27*s77][1, 48]cpu" = torch.ops.aten.t.default(view_5)
        mm_6: "bf16[48, 16][16, 1]cpu" = torch.ops.aten.mm.default(t_11, view);  t_11 = view = None
        t_12: "bf16[16, 48][1, 16]cpu" = torch.ops.aten.t.default(mm_6);  mm_6 = None
        t_13: "bf16[48, 16][16, 1]cpu" = torch.ops.aten.t.default(t);  t = None
        mm_7: "bf16[s27*s77, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_5, t_13);  view_5 = t_13 = None
        view_6: "bf16[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.view.default(mm_7, [primals_2, primals_3, 16]);  mm_7 = primals_2 = primals_3 = None
        t_14: "bf16[48, 16][16, 1]cpu" = torch.ops.aten.t.default(t_12);  t_12 = None
        _to_copy_5: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten._to_copy.default(view_6, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'));  view_6 = None
        _to_copy_6: "f32[48, 16][16, 1]cpu" = torch.ops.aten._to_copy.default(t_14, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'));  t_14 = None
        mul_104: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(_to_copy_5, mul_11);  _to_copy_5 = mul_11 = None
        sum_2: "f32[1, 1, 16][16, 16, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_104, [0, 1], True);  mul_104 = None
        view_7: "f32[16][1]cpu" = torch.ops.aten.view.default(sum_2, [16]);  sum_2 = None
        return (view_7, None, None, None, _to_copy_6, _to_copy_4, t_6, view_2, None)
