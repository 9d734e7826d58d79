# Printed by PyTorch 2.14.1: see scripts/print-graphs.

case convnet-dynamic-inference
class <lambda>(torch.nn.Module):
    def forward(self, arg0_1: "f32[3][1]cpu", arg1_1: "f32[3][1]cpu", arg2_1: "Sym(s73)", arg3_1: "Sym(s6)", arg4_1: "f32[3, 3, s73, s6][3*s6*s73, s6*s73, s6, 1]cpu", arg5_1: "f32[8, 3, 3, 3][27, 1, 9, 3]cpu", arg6_1: "f32[8][1]cpu", arg7_1: "f32[8, 1, 3, 3][9, 1, 3, 1]cpu", arg8_1: "f32[8][1]cpu", arg9_1: "f32[8][1]cpu", arg10_1: "f32[8][1]cpu", arg11_1: "f32[8][1]cpu", arg12_1: "f32[8][1]cpu", arg13_1: "f32[8, 8, 1, 1][8, 1, 8, 8]cpu", arg14_1: "f32[8][1]cpu", arg15_1: "f32[6, 8][8, 1]cpu", arg16_1: "f32[6][1]cpu"):
        mul_2: "Sym(s6*s73)" = arg2_1 * arg3_1;  arg2_1 = arg3_1 = None
        native_group_norm = torch.ops.aten.native_group_norm.default(arg4_1, arg0_1, arg1_1, 3, 3, mul_2, 1, 1e-05);  arg4_1 = arg0_1 = arg1_1 = mul_2 = None
        getitem: "f32[3, 3, s73, s6][3*s6*s73, s6*s73, s6, 1]cpu" = native_group_norm[0];  native_group_norm = None
        convolution: "f32[3, 8, s73, s6][8*s6*s73, 1, 8*s6, 8]cpu" = torch.ops.aten.convolution.default(getitem, arg5_1, arg6_1, [1, 1], [1, 1], [1, 1], False, [0, 0], 1);  getitem = arg5_1 = arg6_1 = None
        relu: "f32[3, 8, s73, s6][8*s6*s73, 1, 8*s6, 8]cpu" = torch.ops.aten.relu.default(convolution);  convolution = None
        max_pool2d_with_indices = torch.ops.aten.max_pool2d_with_indices.default(relu, [3, 3], [2, 2]);  relu = None
        getitem_3: "f32[3, 8, (((s73 - 3)//2)) + 1, (((s6 - 3)//2)) + 1][(8*(((s6 - 3)//2)) + 8)*((((s73 - 3)//2)) + 1), 1, 8*(((s6 - 3)//2)) + 8, 8]cpu" = max_pool2d_with_indices[0];  max_pool2d_with_indices = None
        convolution_1: "f32[3, 8, (((s73 - 3)//2)) + 1, (((s6 - 3)//2)) + 1][(8*(((s6 - 3)//2)) + 8)*((((s73 - 3)//2)) + 1), 1, 8*(((s6 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.convolution.default(getitem_3, arg7_1, arg8_1, [1, 1], [1, 1], [1, 1], False, [0, 0], 8);  arg7_1 = arg8_1 = None
        _native_batch_norm_legit_no_training = torch.ops.aten._native_batch_norm_legit_no_training.default(convolution_1, arg11_1, arg12_1, arg9_1, arg10_1, 0.1, 1e-05);  convolution_1 = arg11_1 = arg12_1 = arg9_1 = arg10_1 = None
        getitem_5: "f32[3, 8, (((s73 - 3)//2)) + 1, (((s6 - 3)//2)) + 1][8*Max(1, (((s6 - 3)//2)) + 1)*Max(1, (((s73 - 3)//2)) + 1), 1, 8*Max(1, (((s6 - 3)//2)) + 1), 8]cpu" = _native_batch_norm_legit_no_training[0];  _native_batch_norm_legit_no_training = None
        silu: "f32[3, 8, (((s73 - 3)//2)) + 1, (((s6 - 3)//2)) + 1][8*Max(1, (((s6 - 3)//2)) + 1)*Max(1, (((s73 - 3)//2)) + 1), 1, 8*Max(1, (((s6 - 3)//2)) + 1), 8]cpu" = torch.ops.aten.silu.default(getitem_5);  getitem_5 = None
        convolution_2: "f32[3, 8, (((s73 - 3)//2)) + 1, (((s6 - 3)//2)) + 1][(8*(((s6 - 3)//2)) + 8)*((((s73 - 3)//2)) + 1), 1, 8*(((s6 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.convolution.default(silu, arg13_1, arg14_1, [1, 1], [0, 0], [1, 1], False, [0, 0], 1);  silu = arg13_1 = arg14_1 = None
        add_45: "f32[3, 8, (((s73 - 3)//2)) + 1, (((s6 - 3)//2)) + 1][(8*(((s6 - 3)//2)) + 8)*((((s73 - 3)//2)) + 1), 1, 8*(((s6 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.add.Tensor(getitem_3, convolution_2);  getitem_3 = convolution_2 = None
        avg_pool2d: "f32[3, 8, ((((((s73 - 3)//2)) - 1)//2)) + 1, ((((((s6 - 3)//2)) - 1)//2)) + 1][(8*((((((s6 - 3)//2)) - 1)//2)) + 8)*(((((((s73 - 3)//2)) - 1)//2)) + 1), 1, 8*((((((s6 - 3)//2)) - 1)//2)) + 8, 8]cpu" = torch.ops.aten.avg_pool2d.default(add_45, [2, 2], [2, 2]);  add_45 = None
        mean: "f32[3, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.mean.dim(avg_pool2d, [-1, -2], True);  avg_pool2d = None
        as_strided: "f32[3, 8, 1, 1][8, 1, 8, 8]cpu" = torch.ops.aten.as_strided.default(mean, [3, 8, 1, 1], [8, 1, 8, 8]);  mean = None
        view: "f32[3, 8][8, 1]cpu" = torch.ops.aten.view.default(as_strided, [3, 8]);  as_strided = None
        t: "f32[8, 6][1, 8]cpu" = torch.ops.aten.t.default(arg15_1);  arg15_1 = None
        addmm: "f32[3, 6][6, 1]cpu" = torch.ops.aten.addmm.default(arg16_1, view, t);  arg16_1 = view = t = None
        return (addmm,)

case convnet-dynamic-forward
class GraphModule(torch.nn.Module):
    def forward(self, primals_1: "f32[3][1]cpu", primals_2: "f32[3][1]cpu", primals_3: "Sym(s53)", primals_4: "Sym(s0)", primals_5: "f32[3, 3, s53, s0][3*s0*s53, s0*s53, s0, 1]cpu", primals_6: "f32[8, 3, 3, 3][27, 1, 9, 3]cpu", primals_7: "f32[8][1]cpu", primals_8: "f32[8, 1, 3, 3][9, 1, 3, 1]cpu", primals_9: "f32[8][1]cpu", primals_10: "i64[][]cpu", primals_11: "f32[8][1]cpu", primals_12: "f32[8][1]cpu", primals_13: "f32[8][1]cpu", primals_14: "f32[8][1]cpu", primals_15: "f32[8, 8, 1, 1][8, 1, 8, 8]cpu", primals_16: "f32[8][1]cpu", primals_17: "f32[6, 8][8, 1]cpu", primals_18: "f32[6][1]cpu", primals_19: "i64[3][1]cpu"):
        mul_2: "Sym(s0*s53)" = primals_3 * primals_4
        native_group_norm = torch.ops.aten.native_group_norm.default(primals_5, primals_1, primals_2, 3, 3, mul_2, 1, 1e-05);  primals_2 = None
        getitem: "f32[3, 3, s53, s0][3*s0*s53, s0*s53, s0, 1]cpu" = native_group_norm[0]
        getitem_1: "f32[3, 1][1, 1]cpu" = native_group_norm[1]
        getitem_2: "f32[3, 1][1, 1]cpu" = native_group_norm[2];  native_group_norm = None
        detach: "f32[3, 1][1, 1]cpu" = torch.ops.aten.detach.default(getitem_1);  getitem_1 = None
        detach_1: "f32[3, 1][1, 1]cpu" = torch.ops.aten.detach.default(getitem_2);  getitem_2 = None
        convolution: "f32[3, 8, s53, s0][8*s0*s53, 1, 8*s0, 8]cpu" = torch.ops.aten.convolution.default(getitem, primals_6, primals_7, [1, 1], [1, 1], [1, 1], False, [0, 0], 1);  primals_7 = None
        relu: "f32[3, 8, s53, s0][8*s0*s53, 1, 8*s0, 8]cpu" = torch.ops.aten.relu.default(convolution);  convolution = None
        detach_2: "f32[3, 8, s53, s0][8*s0*s53, 1, 8*s0, 8]cpu" = torch.ops.aten.detach.default(relu)
        max_pool2d_with_indices = torch.ops.aten.max_pool2d_with_indices.default(relu, [3, 3], [2, 2])
        getitem_3: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = max_pool2d_with_indices[0]
        getitem_4: "i64[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = max_pool2d_with_indices[1];  max_pool2d_with_indices = None
        convolution_1: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.convolution.default(getitem_3, primals_8, primals_9, [1, 1], [1, 1], [1, 1], False, [0, 0], 8);  primals_9 = None
        add_35: "i64[][]cpu" = torch.ops.aten.add.Tensor(primals_10, 1);  primals_10 = None
        _native_batch_norm_legit_functional = torch.ops.aten._native_batch_norm_legit_functional.default(convolution_1, primals_13, primals_14, primals_11, primals_12, True, 0.1, 1e-05);  primals_14 = primals_11 = primals_12 = None
        getitem_5: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][8*Max(1, (((s0 - 3)//2)) + 1)*Max(1, (((s53 - 3)//2)) + 1), 1, 8*Max(1, (((s0 - 3)//2)) + 1), 8]cpu" = _native_batch_norm_legit_functional[0]
        getitem_6: "f32[8][1]cpu" = _native_batch_norm_legit_functional[1]
        getitem_7: "f32[8][1]cpu" = _native_batch_norm_legit_functional[2]
        getitem_8: "f32[8][1]cpu" = _native_batch_norm_legit_functional[3]
        getitem_9: "f32[8][1]cpu" = _native_batch_norm_legit_functional[4];  _native_batch_norm_legit_functional = None
        silu: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][8*Max(1, (((s0 - 3)//2)) + 1)*Max(1, (((s53 - 3)//2)) + 1), 1, 8*Max(1, (((s0 - 3)//2)) + 1), 8]cpu" = torch.ops.aten.silu.default(getitem_5)
        convolution_2: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.convolution.default(silu, primals_15, primals_16, [1, 1], [0, 0], [1, 1], False, [0, 0], 1);  primals_16 = None
        add_51: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.add.Tensor(getitem_3, convolution_2);  convolution_2 = None
        avg_pool2d: "f32[3, 8, ((((((s53 - 3)//2)) - 1)//2)) + 1, ((((((s0 - 3)//2)) - 1)//2)) + 1][(8*((((((s0 - 3)//2)) - 1)//2)) + 8)*(((((((s53 - 3)//2)) - 1)//2)) + 1), 1, 8*((((((s0 - 3)//2)) - 1)//2)) + 8, 8]cpu" = torch.ops.aten.avg_pool2d.default(add_51, [2, 2], [2, 2])
        sym_size_int_12: "Sym(((((((s53 - 3)//2)) - 1)//2)) + 1)" = torch.ops.aten.sym_size.int(avg_pool2d, 2)
        sym_size_int_13: "Sym(((((((s0 - 3)//2)) - 1)//2)) + 1)" = torch.ops.aten.sym_size.int(avg_pool2d, 3)
        mean: "f32[3, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.mean.dim(avg_pool2d, [-1, -2], True);  avg_pool2d = None
        as_strided: "f32[3, 8, 1, 1][8, 1, 8, 8]cpu" = torch.ops.aten.as_strided.default(mean, [3, 8, 1, 1], [8, 1, 8, 8]);  mean = None
        view: "f32[3, 8][8, 1]cpu" = torch.ops.aten.view.default(as_strided, [3, 8]);  as_strided = None
        native_dropout = torch.ops.aten.native_dropout.default(view, 0.5, True);  view = None
        getitem_10: "f32[3, 8][8, 1]cpu" = native_dropout[0]
        getitem_11: "b8[3, 8][8, 1]cpu" = native_dropout[1];  native_dropout = None
        t: "f32[8, 6][1, 8]cpu" = torch.ops.aten.t.default(primals_17);  primals_17 = None
        addmm: "f32[3, 6][6, 1]cpu" = torch.ops.aten.addmm.default(primals_18, getitem_10, t);  primals_18 = None
        _log_softmax: "f32[3, 6][6, 1]cpu" = torch.ops.aten._log_softmax.default(addmm, 1, False);  addmm = None
        detach_3: "f32[3, 6][6, 1]cpu" = torch.ops.aten.detach.default(_log_softmax)
        nll_loss_forward = torch.ops.aten.nll_loss_forward.default(_log_softmax, primals_19, None, 1, -100)
        getitem_12: "f32[][]cpu" = nll_loss_forward[0]
        getitem_13: "f32[][]cpu" = nll_loss_forward[1];  nll_loss_forward = None
        return (add_35, getitem_8, getitem_9, getitem_12, primals_1, primals_5, primals_6, primals_8, primals_13, primals_15, primals_19, getitem, detach, detach_1, relu, detach_2, getitem_3, getitem_4, convolution_1, getitem_5, getitem_6, getitem_7, getitem_8, getitem_9, silu, add_51, getitem_10, getitem_11, t, _log_softmax, detach_3, getitem_13, primals_4, primals_3, mul_2, sym_size_int_12, sym_size_int_13)

case convnet-dynamic-backward
class GraphModule(torch.nn.Module):
    def forward(self, primals_4: "Sym(s0)", primals_3: "Sym(s53)", mul_2: "Sym(s0*s53)", sym_size_int_12: "Sym(((((((s53 - 3)//2)) - 1)//2)) + 1)", sym_size_int_13: "Sym(((((((s0 - 3)//2)) - 1)//2)) + 1)", primals_1: "f32[3][1]cpu", primals_5: "f32[3, 3, s53, s0][3*s0*s53, s0*s53, s0, 1]cpu", primals_6: "f32[8, 3, 3, 3][27, 1, 9, 3]cpu", primals_8: "f32[8, 1, 3, 3][9, 1, 3, 1]cpu", primals_13: "f32[8][1]cpu", primals_15: "f32[8, 8, 1, 1][8, 1, 8, 8]cpu", primals_19: "i64[3][1]cpu", getitem: "f32[3, 3, s53, s0][3*s0*s53, s0*s53, s0, 1]cpu", detach: "f32[3, 1][1, 1]cpu", detach_1: "f32[3, 1][1, 1]cpu", relu: "f32[3, 8, s53, s0][8*s0*s53, 1, 8*s0, 8]cpu", detach_2: "f32[3, 8, s53, s0][8*s0*s53, 1, 8*s0, 8]cpu", getitem_3: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu", getitem_4: "i64[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu", convolution_1: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu", getitem_5: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][8*Max(1, (((s0 - 3)//2)) + 1)*Max(1, (((s53 - 3)//2)) + 1), 1, 8*Max(1, (((s0 - 3)//2)) + 1), 8]cpu", getitem_6: "f32[8][1]cpu", getitem_7: "f32[8][1]cpu", getitem_8: "f32[8][1]cpu", getitem_9: "f32[8][1]cpu", silu: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][8*Max(1, (((s0 - 3)//2)) + 1)*Max(1, (((s53 - 3)//2)) + 1), 1, 8*Max(1, (((s0 - 3)//2)) + 1), 8]cpu", add_51: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu", getitem_10: "f32[3, 8][8, 1]cpu", getitem_11: "b8[3, 8][8, 1]cpu", t: "f32[8, 6][1, 8]cpu", _log_softmax: "f32[3, 6][6, 1]cpu", detach_3: "f32[3, 6][6, 1]cpu", getitem_13: "f32[][]cpu", tangents_1: "f32[][]cpu"):
        nll_loss_backward: "f32[3, 6][6, 1]cpu" = torch.ops.aten.nll_loss_backward.default(tangents_1, _log_softmax, primals_19, None, 1, -100, getitem_13);  tangents_1 = _log_softmax = primals_19 = getitem_13 = None
        detach_4: "f32[3, 6][6, 1]cpu" = torch.ops.aten.detach.default(detach_3);  detach_3 = None
        _log_softmax_backward_data: "f32[3, 6][6, 1]cpu" = torch.ops.aten._log_softmax_backward_data.default(nll_loss_backward, detach_4, 1, torch.float32);  nll_loss_backward = detach_4 = None
        t_1: "f32[6, 8][8, 1]cpu" = torch.ops.aten.t.default(t);  t = None
        mm: "f32[3, 8][8, 1]cpu" = torch.ops.aten.mm.default(_log_softmax_backward_data, t_1);  t_1 = None
        t_2: "f32[6, 3][1, 6]cpu" = torch.ops.aten.t.default(_log_softmax_backward_data)
        mm_1: "f32[6, 8][8, 1]cpu" = torch.ops.aten.mm.default(t_2, getitem_10);  t_2 = getitem_10 = None
        t_3: "f32[8, 6][1, 8]cpu" = torch.ops.aten.t.default(mm_1);  mm_1 = None
        sum_1: "f32[1, 6][6, 1]cpu" = torch.ops.aten.sum.dim_IntList(_log_softmax_backward_data, [0], True);  _log_softmax_backward_data = None
        view_1: "f32[6][1]cpu" = torch.ops.aten.view.default(sum_1, [6]);  sum_1 = None
        t_4: "f32[6, 8][8, 1]cpu" = torch.ops.aten.t.default(t_3);  t_3 = None
        native_dropout_backward: "f32[3, 8][8, 1]cpu" = torch.ops.aten.native_dropout_backward.default(mm, getitem_11, 2.0);  mm = getitem_11 = None
        view_2: "f32[3, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.view.default(native_dropout_backward, [3, 8, 1, 1]);  native_dropout_backward = None
        squeeze: "f32[3, 8, 1][8, 1, 1]cpu" = torch.ops.aten.squeeze.dim(view_2, 3);  view_2 = None
        squeeze_1: "f32[3, 8][8, 1]cpu" = torch.ops.aten.squeeze.dim(squeeze, 2);  squeeze = None
        new_zeros: "f32[24][1]cpu" = torch.ops.aten.new_zeros.default(squeeze_1, [24])
        as_strided_1: "f32[3, 8][8, 1]cpu" = torch.ops.aten.as_strided.default(new_zeros, [3, 8], [8, 1], 0)
        copy: "f32[3, 8][8, 1]cpu" = torch.ops.aten.copy.default(as_strided_1, squeeze_1);  as_strided_1 = squeeze_1 = None
        as_strided_scatter: "f32[24][1]cpu" = torch.ops.aten.as_strided_scatter.default(new_zeros, copy, [3, 8], [8, 1], 0);  new_zeros = copy = None
        as_strided_5: "f32[3, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.as_strided.default(as_strided_scatter, [3, 8, 1, 1], [8, 1, 1, 1], 0);  as_strided_scatter = None
        expand_1: "f32[3, 8, ((((((s53 - 3)//2)) - 1)//2)) + 1, ((((((s0 - 3)//2)) - 1)//2)) + 1][8, 1, 0, 0]cpu" = torch.ops.aten.expand.default(as_strided_5, [3, 8, sym_size_int_12, sym_size_int_13]);  as_strided_5 = None
        mul_60: "Sym((((((((s0 - 3)//2)) - 1)//2)) + 1)*(((((((s53 - 3)//2)) - 1)//2)) + 1))" = sym_size_int_13 * sym_size_int_12;  sym_size_int_13 = sym_size_int_12 = None
        div: "f32[3, 8, ((((((s53 - 3)//2)) - 1)//2)) + 1, ((((((s0 - 3)//2)) - 1)//2)) + 1][8*Max(1, ((((((s0 - 3)//2)) - 1)//2)) + 1)*Max(1, ((((((s53 - 3)//2)) - 1)//2)) + 1), Max(1, ((((((s0 - 3)//2)) - 1)//2)) + 1)*Max(1, ((((((s53 - 3)//2)) - 1)//2)) + 1), Max(1, ((((((s0 - 3)//2)) - 1)//2)) + 1), 1]cpu" = torch.ops.aten.div.Scalar(expand_1, mul_60);  expand_1 = mul_60 = None
        avg_pool2d_backward: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.avg_pool2d_backward.default(div, add_51, [2, 2], [2, 2], [0, 0], False, True, None);  div = add_51 = None
        convolution_backward = torch.ops.aten.convolution_backward.default(avg_pool2d_backward, silu, primals_15, [8], [1, 1], [0, 0], [1, 1], False, [0, 0], 1, [True, True, True]);  silu = primals_15 = None
        getitem_14: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = convolution_backward[0]
        getitem_15: "f32[8, 8, 1, 1][8, 1, 8, 8]cpu" = convolution_backward[1]
        getitem_16: "f32[8][1]cpu" = convolution_backward[2];  convolution_backward = None
        silu_backward: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.silu_backward.default(getitem_14, getitem_5);  getitem_14 = getitem_5 = None
        native_batch_norm_backward = torch.ops.aten.native_batch_norm_backward.default(silu_backward, convolution_1, primals_13, getitem_8, getitem_9, getitem_6, getitem_7, True, 1e-05, [True, True, True]);  silu_backward = convolution_1 = primals_13 = getitem_8 = getitem_9 = getitem_6 = getitem_7 = None
        getitem_17: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = native_batch_norm_backward[0]
        getitem_18: "f32[8][1]cpu" = native_batch_norm_backward[1]
        getitem_19: "f32[8][1]cpu" = native_batch_norm_backward[2];  native_batch_norm_backward = None
        convolution_backward_1 = torch.ops.aten.convolution_backward.default(getitem_17, getitem_3, primals_8, [8], [1, 1], [1, 1], [1, 1], False, [0, 0], 8, [True, True, True]);  getitem_17 = getitem_3 = primals_8 = None
        getitem_20: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = convolution_backward_1[0]
        getitem_21: "f32[8, 1, 3, 3][9, 1, 3, 1]cpu" = convolution_backward_1[1]
        getitem_22: "f32[8][1]cpu" = convolution_backward_1[2];  convolution_backward_1 = None
        add_62: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.add.Tensor(avg_pool2d_backward, getitem_20);  avg_pool2d_backward = getitem_20 = None
        max_pool2d_with_indices_backward: "f32[3, 8, s53, s0][8*s0*s53, 1, 8*s0, 8]cpu" = torch.ops.aten.max_pool2d_with_indices_backward.default(add_62, relu, [3, 3], [2, 2], [0, 0], [1, 1], False, getitem_4);  add_62 = relu = getitem_4 = None
        detach_5: "f32[3, 8, s53, s0][8*s0*s53, 1, 8*s0, 8]cpu" = torch.ops.aten.detach.default(detach_2);  detach_2 = None
        threshold_backward: "f32[3, 8, s53, s0][8*s0*s53, 1, 8*s0, 8]cpu" = torch.ops.aten.threshold_backward.default(max_pool2d_with_indices_backward, detach_5, 0);  max_pool2d_with_indices_backward = detach_5 = None
        convolution_backward_2 = torch.ops.aten.convolution_backward.default(threshold_backward, getitem, primals_6, [8], [1, 1], [1, 1], [1, 1], False, [0, 0], 1, [True, True, True]);  threshold_backward = getitem = primals_6 = None
        getitem_23: "f32[3, 3, s53, s0][3*s0*s53, 1, 3*s0, 3]cpu" = convolution_backward_2[0]
        getitem_24: "f32[8, 3, 3, 3][27, 1, 9, 3]cpu" = convolution_backward_2[1]
        getitem_25: "f32[8][1]cpu" = convolution_backward_2[2];  convolution_backward_2 = None
        detach_6: "f32[3, 1][1, 1]cpu" = torch.ops.aten.detach.default(detach);  detach = None
        detach_7: "f32[3, 1][1, 1]cpu" = torch.ops.aten.detach.default(detach_1);  detach_1 = None
        native_group_norm_backward = torch.ops.aten.native_group_norm_backward.default(getitem_23, primals_5, detach_6, detach_7, primals_1, 3, 3, mul_2, 1, [False, True, True]);  getitem_23 = primals_5 = detach_6 = detach_7 = primals_1 = mul_2 = None
        getitem_27: "f32[3][1]cpu" = native_group_norm_backward[1]
        getitem_28: "f32[3][1]cpu" = native_group_norm_backward[2];  native_group_norm_backward = None
        return (getitem_27, getitem_28, None, None, None, getitem_24, getitem_25, getitem_21, getitem_22, None, None, None, getitem_18, getitem_19, getitem_15, getitem_16, t_4, view_1, None)
