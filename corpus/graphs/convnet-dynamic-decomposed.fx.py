# Printed by PyTorch 2.14.1: see scripts/print-graphs.

case convnet-dynamic-decomposed-inference
class <lambda>(torch.nn.Module):
    def forward(self, arg0_1: "f32[3][1]cpu", arg1_1: "f32[3][1]cpu", arg2_1: "Sym(s73)", arg3_1: "Sym(s6)", arg4_1: "f32[3, 3, s73, s6][3*s6*s73, s6*s73, s6, 1]cpu", arg5_1: "f32[8, 3, 3, 3][27, 1, 9, 3]cpu", arg6_1: "f32[8][1]cpu", arg7_1: "f32[8, 1, 3, 3][9, 1, 3, 1]cpu", arg8_1: "f32[8][1]cpu", arg9_1: "f32[8][1]cpu", arg10_1: "f32[8][1]cpu", arg11_1: "f32[8][1]cpu", arg12_1: "f32[8][1]cpu", arg13_1: "f32[8, 8, 1, 1][8, 1, 8, 8]cpu", arg14_1: "f32[8][1]cpu", arg15_1: "f32[6, 8][8, 1]cpu", arg16_1: "f32[6][1]cpu"):
        mul_2: "Sym(s6*s73)" = arg2_1 * arg3_1;  arg2_1 = arg3_1 = None
        view: "f32[3, 1, 3, s6*s73][3*s6*s73, 3*s6*s73, s6*s73, 1]cpu" = torch.ops.aten.view.default(arg4_1, [3, 1, 3, mul_2]);  mul_2 = None
        var_mean = torch.ops.aten.var_mean.correction(view, [2, 3], correction = 0, keepdim = True);  view = None
        getitem: "f32[3, 1, 1, 1][1, 1, 1, 1]cpu" = var_mean[0]
        getitem_1: "f32[3, 1, 1, 1][1, 1, 1, 1]cpu" = var_mean[1];  var_mean = None
        add: "f32[3, 1, 1, 1][1, 1, 1, 1]cpu" = torch.ops.aten.add.Tensor(getitem, 1e-05);  getitem = None
        rsqrt: "f32[3, 1, 1, 1][1, 1, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add);  add = None
        view_1: "f32[1, 1, 3, 1][3, 3, 1, 1]cpu" = torch.ops.aten.view.default(arg0_1, [1, 1, 3, 1]);  arg0_1 = None
        mul_4: "f32[3, 1, 3, 1][3, 3, 1, 1]cpu" = torch.ops.aten.mul.Tensor(rsqrt, view_1);  rsqrt = view_1 = None
        neg: "f32[3, 1, 1, 1][1, 1, 1, 1]cpu" = torch.ops.aten.neg.default(getitem_1);  getitem_1 = None
        mul_5: "f32[3, 1, 3, 1][3, 3, 1, 1]cpu" = torch.ops.aten.mul.Tensor(neg, mul_4);  neg = None
        view_2: "f32[1, 1, 3, 1][3, 3, 1, 1]cpu" = torch.ops.aten.view.default(arg1_1, [1, 1, 3, 1]);  arg1_1 = None
        add_1: "f32[3, 1, 3, 1][3, 3, 1, 1]cpu" = torch.ops.aten.add.Tensor(mul_5, view_2);  mul_5 = view_2 = None
        as_strided: "f32[3, 3][3, 1]cpu" = torch.ops.aten.as_strided.default(mul_4, [3, 3], [3, 1]);  mul_4 = None
        as_strided_1: "f32[3, 3][3, 1]cpu" = torch.ops.aten.as_strided.default(add_1, [3, 3], [3, 1]);  add_1 = None
        unsqueeze: "f32[3, 3, 1][3, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(as_strided, 2);  as_strided = None
        unsqueeze_1: "f32[3, 3, 1, 1][3, 1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze, 3);  unsqueeze = None
        unsqueeze_2: "f32[3, 3, 1][3, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(as_strided_1, 2);  as_strided_1 = None
        unsqueeze_3: "f32[3, 3, 1, 1][3, 1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_2, 3);  unsqueeze_2 = None
        mul_6: "f32[3, 3, s73, s6][3*s6*s73, s6*s73, s6, 1]cpu" = torch.ops.aten.mul.Tensor(arg4_1, unsqueeze_1);  arg4_1 = unsqueeze_1 = None
        add_2: "f32[3, 3, s73, s6][3*s6*s73, s6*s73, s6, 1]cpu" = torch.ops.aten.add.Tensor(mul_6, unsqueeze_3);  mul_6 = unsqueeze_3 = None
        convolution: "f32[3, 8, s73, s6][8*s6*s73, 1, 8*s6, 8]cpu" = torch.ops.aten.convolution.default(add_2, arg5_1, arg6_1, [1, 1], [1, 1], [1, 1], False, [0, 0], 1);  add_2 = arg5_1 = arg6_1 = None
        relu: "f32[3, 8, s73, s6][8*s6*s73, 1, 8*s6, 8]cpu" = torch.ops.aten.relu.default(convolution);  convolution = None
        _low_memory_max_pool_with_offsets = torch.ops.prims._low_memory_max_pool_with_offsets.default(relu, [3, 3], [2, 2], [0, 0], [1, 1], False);  relu = None
        getitem_2: "f32[3, 8, (((s73 - 3)//2)) + 1, (((s6 - 3)//2)) + 1][(8*(((s6 - 3)//2)) + 8)*((((s73 - 3)//2)) + 1), 1, 8*(((s6 - 3)//2)) + 8, 8]cpu" = _low_memory_max_pool_with_offsets[0];  _low_memory_max_pool_with_offsets = None
        convolution_1: "f32[3, 8, (((s73 - 3)//2)) + 1, (((s6 - 3)//2)) + 1][(8*(((s6 - 3)//2)) + 8)*((((s73 - 3)//2)) + 1), 1, 8*(((s6 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.convolution.default(getitem_2, arg7_1, arg8_1, [1, 1], [1, 1], [1, 1], False, [0, 0], 8);  arg7_1 = arg8_1 = None
        add_33: "f32[8][1]cpu" = torch.ops.aten.add.Tensor(arg10_1, 1e-05);  arg10_1 = None
        rsqrt_1: "f32[8][1]cpu" = torch.ops.aten.rsqrt.default(add_33);  add_33 = None
        unsqueeze_4: "f32[8, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(arg9_1, -1);  arg9_1 = None
        unsqueeze_5: "f32[8, 1, 1][1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_4, -1);  unsqueeze_4 = None
        unsqueeze_6: "f32[8, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(rsqrt_1, -1);  rsqrt_1 = None
        unsqueeze_7: "f32[8, 1, 1][1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_6, -1);  unsqueeze_6 = None
        sub_12: "f32[3, 8, (((s73 - 3)//2)) + 1, (((s6 - 3)//2)) + 1][8*Max(1, (((s6 - 3)//2)) + 1)*Max(1, (((s73 - 3)//2)) + 1), 1, 8*Max(1, (((s6 - 3)//2)) + 1), 8]cpu" = torch.ops.aten.sub.Tensor(convolution_1, unsqueeze_5);  convolution_1 = unsqueeze_5 = None
        mul_33: "f32[3, 8, (((s73 - 3)//2)) + 1, (((s6 - 3)//2)) + 1][8*Max(1, (((s6 - 3)//2)) + 1)*Max(1, (((s73 - 3)//2)) + 1), 1, 8*Max(1, (((s6 - 3)//2)) + 1), 8]cpu" = torch.ops.aten.mul.Tensor(sub_12, unsqueeze_7);  sub_12 = unsqueeze_7 = None
        unsqueeze_8: "f32[8, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(arg11_1, -1);  arg11_1 = None
        unsqueeze_9: "f32[8, 1, 1][1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_8, -1);  unsqueeze_8 = None
        mul_34: "f32[3, 8, (((s73 - 3)//2)) + 1, (((s6 - 3)//2)) + 1][8*Max(1, (((s6 - 3)//2)) + 1)*Max(1, (((s73 - 3)//2)) + 1), 1, 8*Max(1, (((s6 - 3)//2)) + 1), 8]cpu" = torch.ops.aten.mul.Tensor(mul_33, unsqueeze_9);  mul_33 = unsqueeze_9 = None
        unsqueeze_10: "f32[8, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(arg12_1, -1);  arg12_1 = None
        unsqueeze_11: "f32[8, 1, 1][1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_10, -1);  unsqueeze_10 = None
        add_34: "f32[3, 8, (((s73 - 3)//2)) + 1, (((s6 - 3)//2)) + 1][8*Max(1, (((s6 - 3)//2)) + 1)*Max(1, (((s73 - 3)//2)) + 1), 1, 8*Max(1, (((s6 - 3)//2)) + 1), 8]cpu" = torch.ops.aten.add.Tensor(mul_34, unsqueeze_11);  mul_34 = unsqueeze_11 = None
        neg_1: "f32[3, 8, (((s73 - 3)//2)) + 1, (((s6 - 3)//2)) + 1][8*Max(1, (((s6 - 3)//2)) + 1)*Max(1, (((s73 - 3)//2)) + 1), 1, 8*Max(1, (((s6 - 3)//2)) + 1), 8]cpu" = torch.ops.aten.neg.default(add_34)
        exp: "f32[3, 8, (((s73 - 3)//2)) + 1, (((s6 - 3)//2)) + 1][8*Max(1, (((s6 - 3)//2)) + 1)*Max(1, (((s73 - 3)//2)) + 1), 1, 8*Max(1, (((s6 - 3)//2)) + 1), 8]cpu" = torch.ops.aten.exp.default(neg_1);  neg_1 = None
        add_40: "f32[3, 8, (((s73 - 3)//2)) + 1, (((s6 - 3)//2)) + 1][(8*(((s6 - 3)//2)) + 8)*((((s73 - 3)//2)) + 1), 1, 8*(((s6 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.add.Tensor(exp, 1);  exp = None
        div: "f32[3, 8, (((s73 - 3)//2)) + 1, (((s6 - 3)//2)) + 1][(8*(((s6 - 3)//2)) + 8)*((((s73 - 3)//2)) + 1), 1, 8*(((s6 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.div.Tensor(add_34, add_40);  add_34 = add_40 = None
        convolution_2: "f32[3, 8, (((s73 - 3)//2)) + 1, (((s6 - 3)//2)) + 1][(8*(((s6 - 3)//2)) + 8)*((((s73 - 3)//2)) + 1), 1, 8*(((s6 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.convolution.default(div, arg13_1, arg14_1, [1, 1], [0, 0], [1, 1], False, [0, 0], 1);  div = arg13_1 = arg14_1 = None
        add_51: "f32[3, 8, (((s73 - 3)//2)) + 1, (((s6 - 3)//2)) + 1][(8*(((s6 - 3)//2)) + 8)*((((s73 - 3)//2)) + 1), 1, 8*(((s6 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.add.Tensor(getitem_2, convolution_2);  getitem_2 = convolution_2 = None
        avg_pool2d: "f32[3, 8, ((((((s73 - 3)//2)) - 1)//2)) + 1, ((((((s6 - 3)//2)) - 1)//2)) + 1][(8*((((((s6 - 3)//2)) - 1)//2)) + 8)*(((((((s73 - 3)//2)) - 1)//2)) + 1), 1, 8*((((((s6 - 3)//2)) - 1)//2)) + 8, 8]cpu" = torch.ops.aten.avg_pool2d.default(add_51, [2, 2], [2, 2]);  add_51 = None
        mean: "f32[3, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.mean.dim(avg_pool2d, [-1, -2], True);  avg_pool2d = None
        as_strided_2: "f32[3, 8, 1, 1][8, 1, 8, 8]cpu" = torch.ops.aten.as_strided.default(mean, [3, 8, 1, 1], [8, 1, 8, 8]);  mean = None
        view_3: "f32[3, 8][8, 1]cpu" = torch.ops.aten.view.default(as_strided_2, [3, 8]);  as_strided_2 = None
        permute: "f32[8, 6][1, 8]cpu" = torch.ops.aten.permute.default(arg15_1, [1, 0]);  arg15_1 = None
        addmm: "f32[3, 6][6, 1]cpu" = torch.ops.aten.addmm.default(arg16_1, view_3, permute);  arg16_1 = view_3 = permute = None
        return (addmm,)

case convnet-dynamic-decomposed-forward
class GraphModule(torch.nn.Module):
    def forward(self, primals_1: "f32[3][1]cpu", primals_2: "f32[3][1]cpu", primals_3: "Sym(s53)", primals_4: "Sym(s0)", primals_5: "f32[3, 3, s53, s0][3*s0*s53, s0*s53, s0, 1]cpu", primals_6: "f32[8, 3, 3, 3][27, 1, 9, 3]cpu", primals_7: "f32[8][1]cpu", primals_8: "f32[8, 1, 3, 3][9, 1, 3, 1]cpu", primals_9: "f32[8][1]cpu", primals_10: "i64[][]cpu", primals_11: "f32[8][1]cpu", primals_12: "f32[8][1]cpu", primals_13: "f32[8][1]cpu", primals_14: "f32[8][1]cpu", primals_15: "f32[8, 8, 1, 1][8, 1, 8, 8]cpu", primals_16: "f32[8][1]cpu", primals_17: "f32[6, 8][8, 1]cpu", primals_18: "f32[6][1]cpu", primals_19: "i64[3][1]cpu"):
        mul_2: "Sym(s0*s53)" = primals_3 * primals_4
        view: "f32[3, 1, 3, s0*s53][3*s0*s53, 3*s0*s53, s0*s53, 1]cpu" = torch.ops.aten.view.default(primals_5, [3, 1, 3, mul_2]);  mul_2 = None
        var_mean = torch.ops.aten.var_mean.correction(view, [2, 3], correction = 0, keepdim = True);  view = None
        getitem: "f32[3, 1, 1, 1][1, 1, 1, 1]cpu" = var_mean[0]
        getitem_1: "f32[3, 1, 1, 1][1, 1, 1, 1]cpu" = var_mean[1];  var_mean = None
        add: "f32[3, 1, 1, 1][1, 1, 1, 1]cpu" = torch.ops.aten.add.Tensor(getitem, 1e-05);  getitem = None
        rsqrt: "f32[3, 1, 1, 1][1, 1, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add);  add = None
        view_1: "f32[1, 1, 3, 1][3, 3, 1, 1]cpu" = torch.ops.aten.view.default(primals_1, [1, 1, 3, 1]);  primals_1 = None
        mul_4: "f32[3, 1, 3, 1][3, 3, 1, 1]cpu" = torch.ops.aten.mul.Tensor(rsqrt, view_1);  view_1 = None
        neg: "f32[3, 1, 1, 1][1, 1, 1, 1]cpu" = torch.ops.aten.neg.default(getitem_1)
        mul_5: "f32[3, 1, 3, 1][3, 3, 1, 1]cpu" = torch.ops.aten.mul.Tensor(neg, mul_4);  neg = None
        view_2: "f32[1, 1, 3, 1][3, 3, 1, 1]cpu" = torch.ops.aten.view.default(primals_2, [1, 1, 3, 1]);  primals_2 = None
        add_1: "f32[3, 1, 3, 1][3, 3, 1, 1]cpu" = torch.ops.aten.add.Tensor(mul_5, view_2);  mul_5 = view_2 = None
        as_strided: "f32[3, 3][3, 1]cpu" = torch.ops.aten.as_strided.default(mul_4, [3, 3], [3, 1]);  mul_4 = None
        as_strided_1: "f32[3, 3][3, 1]cpu" = torch.ops.aten.as_strided.default(add_1, [3, 3], [3, 1]);  add_1 = None
        unsqueeze: "f32[3, 3, 1][3, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(as_strided, 2);  as_strided = None
        unsqueeze_1: "f32[3, 3, 1, 1][3, 1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze, 3);  unsqueeze = None
        unsqueeze_2: "f32[3, 3, 1][3, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(as_strided_1, 2);  as_strided_1 = None
        unsqueeze_3: "f32[3, 3, 1, 1][3, 1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_2, 3);  unsqueeze_2 = None
        mul_6: "f32[3, 3, s53, s0][3*s0*s53, s0*s53, s0, 1]cpu" = torch.ops.aten.mul.Tensor(primals_5, unsqueeze_1);  unsqueeze_1 = None
        add_2: "f32[3, 3, s53, s0][3*s0*s53, s0*s53, s0, 1]cpu" = torch.ops.aten.add.Tensor(mul_6, unsqueeze_3);  mul_6 = unsqueeze_3 = None
        squeeze: "f32[3, 1][1, 1]cpu" = torch.ops.aten.squeeze.dims(getitem_1, [2, 3]);  getitem_1 = None
        squeeze_1: "f32[3, 1][1, 1]cpu" = torch.ops.aten.squeeze.dims(rsqrt, [2, 3]);  rsqrt = None
        convolution: "f32[3, 8, s53, s0][8*s0*s53, 1, 8*s0, 8]cpu" = torch.ops.aten.convolution.default(add_2, primals_6, primals_7, [1, 1], [1, 1], [1, 1], False, [0, 0], 1);  primals_7 = None
        relu: "f32[3, 8, s53, s0][8*s0*s53, 1, 8*s0, 8]cpu" = torch.ops.aten.relu.default(convolution);  convolution = None
        _low_memory_max_pool_with_offsets = torch.ops.prims._low_memory_max_pool_with_offsets.default(relu, [3, 3], [2, 2], [0, 0], [1, 1], False)
        getitem_2: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = _low_memory_max_pool_with_offsets[0]
        getitem_3: "i8[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = _low_memory_max_pool_with_offsets[1];  _low_memory_max_pool_with_offsets = None
        convolution_1: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.convolution.default(getitem_2, primals_8, primals_9, [1, 1], [1, 1], [1, 1], False, [0, 0], 8);  primals_9 = None
        add_38: "i64[][]cpu" = torch.ops.aten.add.Tensor(primals_10, 1)
        var_mean_1 = torch.ops.aten.var_mean.correction(convolution_1, [0, 2, 3], correction = 0, keepdim = True)
        getitem_4: "f32[1, 8, 1, 1][8, 1, 1, 1]cpu" = var_mean_1[0]
        getitem_5: "f32[1, 8, 1, 1][8, 1, 1, 1]cpu" = var_mean_1[1];  var_mean_1 = None
        add_39: "f32[1, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.add.Tensor(getitem_4, 1e-05)
        rsqrt_1: "f32[1, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add_39);  add_39 = None
        sub_14: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.sub.Tensor(convolution_1, getitem_5)
        mul_39: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.mul.Tensor(sub_14, rsqrt_1);  sub_14 = None
        squeeze_2: "f32[8][1]cpu" = torch.ops.aten.squeeze.dims(getitem_5, [0, 2, 3])
        mul_40: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(squeeze_2, 0.1);  squeeze_2 = None
        mul_41: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(primals_11, 0.9)
        add_40: "f32[8][1]cpu" = torch.ops.aten.add.Tensor(mul_40, mul_41);  mul_40 = mul_41 = None
        sym_numel_default: "Sym(((((s0 - 3)//2)) + 1)*(24*(((s53 - 3)//2)) + 24))" = torch.ops.aten.sym_numel.default(convolution_1)
        truediv: "Sym(IntTrueDiv(((((s0 - 3)//2)) + 1)*(24*(((s53 - 3)//2)) + 24), 8))" = sym_numel_default / 8;  sym_numel_default = None
        squeeze_4: "f32[8][1]cpu" = torch.ops.aten.squeeze.dims(getitem_4, [0, 2, 3]);  getitem_4 = None
        sub_15: "Sym((IntTrueDiv(((((s0 - 3)//2)) + 1)*(24*(((s53 - 3)//2)) + 24), 8)) - 1.0)" = truediv - 1.0
        truediv_1: "Sym(FloatTrueDiv(IntTrueDiv(((((s0 - 3)//2)) + 1)*(24*(((s53 - 3)//2)) + 24), 8), (IntTrueDiv(((((s0 - 3)//2)) + 1)*(24*(((s53 - 3)//2)) + 24), 8)) - 1.0))" = truediv / sub_15;  truediv = sub_15 = None
        mul_42: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(squeeze_4, truediv_1);  squeeze_4 = truediv_1 = None
        mul_43: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(mul_42, 0.1);  mul_42 = None
        mul_44: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(primals_12, 0.9)
        add_41: "f32[8][1]cpu" = torch.ops.aten.add.Tensor(mul_43, mul_44);  mul_43 = mul_44 = None
        unsqueeze_4: "f32[8, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(primals_13, -1)
        unsqueeze_5: "f32[8, 1, 1][1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_4, -1);  unsqueeze_4 = None
        mul_45: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][8*Max(1, (((s0 - 3)//2)) + 1)*Max(1, (((s53 - 3)//2)) + 1), 1, 8*Max(1, (((s0 - 3)//2)) + 1), 8]cpu" = torch.ops.aten.mul.Tensor(mul_39, unsqueeze_5);  mul_39 = unsqueeze_5 = None
        unsqueeze_6: "f32[8, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(primals_14, -1)
        unsqueeze_7: "f32[8, 1, 1][1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_6, -1);  unsqueeze_6 = None
        add_42: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][8*Max(1, (((s0 - 3)//2)) + 1)*Max(1, (((s53 - 3)//2)) + 1), 1, 8*Max(1, (((s0 - 3)//2)) + 1), 8]cpu" = torch.ops.aten.add.Tensor(mul_45, unsqueeze_7);  mul_45 = unsqueeze_7 = None
        neg_1: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][8*Max(1, (((s0 - 3)//2)) + 1)*Max(1, (((s53 - 3)//2)) + 1), 1, 8*Max(1, (((s0 - 3)//2)) + 1), 8]cpu" = torch.ops.aten.neg.default(add_42)
        exp: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][8*Max(1, (((s0 - 3)//2)) + 1)*Max(1, (((s53 - 3)//2)) + 1), 1, 8*Max(1, (((s0 - 3)//2)) + 1), 8]cpu" = torch.ops.aten.exp.default(neg_1);  neg_1 = None
        add_48: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.add.Tensor(exp, 1);  exp = None
        div: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.div.Tensor(add_42, add_48);  add_42 = add_48 = None
        convolution_2: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.convolution.default(div, primals_15, primals_16, [1, 1], [0, 0], [1, 1], False, [0, 0], 1);  primals_16 = None
        add_59: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.add.Tensor(getitem_2, convolution_2);  convolution_2 = None
        avg_pool2d: "f32[3, 8, ((((((s53 - 3)//2)) - 1)//2)) + 1, ((((((s0 - 3)//2)) - 1)//2)) + 1][(8*((((((s0 - 3)//2)) - 1)//2)) + 8)*(((((((s53 - 3)//2)) - 1)//2)) + 1), 1, 8*((((((s0 - 3)//2)) - 1)//2)) + 8, 8]cpu" = torch.ops.aten.avg_pool2d.default(add_59, [2, 2], [2, 2])
        sym_size_int_12: "Sym(((((((s53 - 3)//2)) - 1)//2)) + 1)" = torch.ops.aten.sym_size.int(avg_pool2d, 2)
        sym_size_int_13: "Sym(((((((s0 - 3)//2)) - 1)//2)) + 1)" = torch.ops.aten.sym_size.int(avg_pool2d, 3)
        mean: "f32[3, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.mean.dim(avg_pool2d, [-1, -2], True);  avg_pool2d = None
        as_strided_2: "f32[3, 8, 1, 1][8, 1, 8, 8]cpu" = torch.ops.aten.as_strided.default(mean, [3, 8, 1, 1], [8, 1, 8, 8]);  mean = None
        view_3: "f32[3, 8][8, 1]cpu" = torch.ops.aten.view.default(as_strided_2, [3, 8]);  as_strided_2 = None
        inductor_seeds_default: "i64[1][1]cpu" = torch.ops.prims.inductor_seeds.default(1, device(type='cpu'))
        inductor_lookup_seed_default: "i64[][]cpu" = torch.ops.prims.inductor_lookup_seed.default(inductor_seeds_default, 0);  inductor_seeds_default = None
        inductor_random_default: "f32[3, 8][8, 1]cpu" = torch.ops.prims.inductor_random.default([3, 8], inductor_lookup_seed_default, 'rand');  inductor_lookup_seed_default = None
        gt_5: "b8[3, 8][8, 1]cpu" = torch.ops.aten.gt.Scalar(inductor_random_default, 0.5);  inductor_random_default = None
        mul_71: "f32[3, 8][8, 1]cpu" = torch.ops.aten.mul.Tensor(gt_5, view_3);  view_3 = None
        mul_72: "f32[3, 8][8, 1]cpu" = torch.ops.aten.mul.Tensor(mul_71, 2.0);  mul_71 = None
        permute: "f32[8, 6][1, 8]cpu" = torch.ops.aten.permute.default(primals_17, [1, 0])
        addmm: "f32[3, 6][6, 1]cpu" = torch.ops.aten.addmm.default(primals_18, mul_72, permute);  primals_18 = permute = None
        amax: "f32[3, 1][1, 1]cpu" = torch.ops.aten.amax.default(addmm, [1], True)
        sub_26: "f32[3, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(addmm, amax)
        exp_1: "f32[3, 6][6, 1]cpu" = torch.ops.aten.exp.default(sub_26)
        sum_1: "f32[3, 1][1, 1]cpu" = torch.ops.aten.sum.dim_IntList(exp_1, [1], True);  exp_1 = None
        log: "f32[3, 1][1, 1]cpu" = torch.ops.aten.log.default(sum_1);  sum_1 = None
        sub_27: "f32[3, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(sub_26, log);  sub_26 = None
        ne: "b8[3][1]cpu" = torch.ops.aten.ne.Scalar(primals_19, -100)
        full_default: "i64[][]cpu" = torch.ops.aten.full.default([], 0, dtype = torch.int64, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where: "i64[3][1]cpu" = torch.ops.aten.where.self(ne, primals_19, full_default);  full_default = None
        unsqueeze_8: "i64[3, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(where, 1);  where = None
        gather: "f32[3, 1][1, 1]cpu" = torch.ops.aten.gather.default(sub_27, 1, unsqueeze_8);  sub_27 = unsqueeze_8 = None
        squeeze_5: "f32[3][1]cpu" = torch.ops.aten.squeeze.dim(gather, 1);  gather = None
        neg_2: "f32[3][1]cpu" = torch.ops.aten.neg.default(squeeze_5);  squeeze_5 = None
        full_default_1: "f32[][]cpu" = torch.ops.aten.full.default([], 0.0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where_1: "f32[3][1]cpu" = torch.ops.aten.where.self(ne, neg_2, full_default_1);  ne = neg_2 = full_default_1 = None
        ne_2: "b8[3][1]cpu" = torch.ops.aten.ne.Scalar(primals_19, -100)
        sum_2: "i64[][]cpu" = torch.ops.aten.sum.default(ne_2)
        convert_element_type: "f32[][]cpu" = torch.ops.prims.convert_element_type.default(sum_2, torch.float32);  sum_2 = None
        sum_3: "f32[][]cpu" = torch.ops.aten.sum.default(where_1);  where_1 = None
        div_1: "f32[][]cpu" = torch.ops.aten.div.Tensor(sum_3, convert_element_type);  sum_3 = convert_element_type = None
        le: "b8[3, 8, s53, s0][8*s0*s53, 1, 8*s0, 8]cpu" = torch.ops.aten.le.Scalar(relu, 0);  relu = None
        unsqueeze_22: "f32[3, 1, 1][1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(squeeze, -1);  squeeze = None
        unsqueeze_23: "f32[3, 1, 1][1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(squeeze_1, -1);  squeeze_1 = None
        copy_: "i64[][]cpu" = torch.ops.aten.copy_.default(primals_10, add_38);  primals_10 = add_38 = copy_ = None
        copy__1: "f32[8][1]cpu" = torch.ops.aten.copy_.default(primals_11, add_40);  primals_11 = add_40 = copy__1 = None
        copy__2: "f32[8][1]cpu" = torch.ops.aten.copy_.default(primals_12, add_41);  primals_12 = add_41 = copy__2 = None
        return (div_1, primals_5, primals_6, primals_8, primals_13, primals_14, primals_15, primals_17, primals_19, add_2, getitem_2, getitem_3, convolution_1, getitem_5, rsqrt_1, div, add_59, gt_5, mul_72, addmm, amax, log, ne_2, le, unsqueeze_22, unsqueeze_23, primals_3, primals_4, sym_size_int_12, sym_size_int_13)

case convnet-dynamic-decomposed-backward
class GraphModule(torch.nn.Module):
    def forward(self, primals_3: "Sym(s53)", primals_4: "Sym(s0)", sym_size_int_12: "Sym(((((((s53 - 3)//2)) - 1)//2)) + 1)", sym_size_int_13: "Sym(((((((s0 - 3)//2)) - 1)//2)) + 1)", primals_5: "f32[3, 3, s53, s0][3*s0*s53, s0*s53, s0, 1]cpu", primals_6: "f32[8, 3, 3, 3][27, 1, 9, 3]cpu", primals_8: "f32[8, 1, 3, 3][9, 1, 3, 1]cpu", primals_13: "f32[8][1]cpu", primals_14: "f32[8][1]cpu", primals_15: "f32[8, 8, 1, 1][8, 1, 8, 8]cpu", primals_17: "f32[6, 8][8, 1]cpu", primals_19: "i64[3][1]cpu", add_2: "f32[3, 3, s53, s0][3*s0*s53, s0*s53, s0, 1]cpu", getitem_2: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu", getitem_3: "i8[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu", convolution_1: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu", getitem_5: "f32[1, 8, 1, 1][8, 1, 1, 1]cpu", rsqrt_1: "f32[1, 8, 1, 1][8, 1, 1, 1]cpu", div: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu", add_59: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu", gt_5: "b8[3, 8][8, 1]cpu", mul_72: "f32[3, 8][8, 1]cpu", addmm: "f32[3, 6][6, 1]cpu", amax: "f32[3, 1][1, 1]cpu", log: "f32[3, 1][1, 1]cpu", ne_2: "b8[3][1]cpu", le: "b8[3, 8, s53, s0][8*s0*s53, 1, 8*s0, 8]cpu", unsqueeze_22: "f32[3, 1, 1][1, 1, 1]cpu", unsqueeze_23: "f32[3, 1, 1][1, 1, 1]cpu", tangents_1: "f32[][]cpu"):
        sum_2: "i64[][]cpu" = torch.ops.aten.sum.default(ne_2);  ne_2 = None
        convert_element_type: "f32[][]cpu" = torch.ops.prims.convert_element_type.default(sum_2, torch.float32);  sum_2 = None
        div_2: "f32[][]cpu" = torch.ops.aten.div.Tensor(tangents_1, convert_element_type);  tangents_1 = convert_element_type = None
        unsqueeze_9: "i64[3, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(primals_19, 1);  primals_19 = None
        ne_3: "b8[3, 1][1, 1]cpu" = torch.ops.aten.ne.Scalar(unsqueeze_9, -100)
        full_default_2: "i64[][]cpu" = torch.ops.aten.full.default([], 0, dtype = torch.int64, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where_2: "i64[3, 1][1, 1]cpu" = torch.ops.aten.where.self(ne_3, unsqueeze_9, full_default_2);  unsqueeze_9 = full_default_2 = None
        iota_default: "i64[6][1]cpu" = torch.ops.prims.iota.default(6, start = 0, step = 1, dtype = torch.int64, device = device(type='cpu'), requires_grad = False)
        view_default: "i64[1, 6][6, 1]cpu" = torch.ops.aten.view.default(iota_default, [1, 6]);  iota_default = None
        expand_default: "i64[3, 6][1, 0]cpu" = torch.ops.aten.expand.default(where_2, [3, 6]);  where_2 = None
        eq_tensor: "b8[3, 6][6, 1]cpu" = torch.ops.aten.eq.Tensor(expand_default, view_default);  expand_default = view_default = None
        scalar_tensor_default_14: "f32[][]cpu" = torch.ops.aten.scalar_tensor.default(0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'))
        scalar_tensor_default_15: "f32[][]cpu" = torch.ops.aten.scalar_tensor.default(-1.0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'))
        where_self: "f32[3, 6][6, 1]cpu" = torch.ops.aten.where.self(eq_tensor, scalar_tensor_default_15, scalar_tensor_default_14);  eq_tensor = scalar_tensor_default_15 = scalar_tensor_default_14 = None
        full_default_4: "f32[][]cpu" = torch.ops.aten.full.default([], 0.0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where_3: "f32[3, 1][1, 1]cpu" = torch.ops.aten.where.self(ne_3, div_2, full_default_4);  ne_3 = div_2 = None
        mul_73: "f32[3, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(where_self, where_3);  where_self = where_3 = None
        sub_26: "f32[3, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(addmm, amax);  addmm = amax = None
        sub_27: "f32[3, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(sub_26, log);  sub_26 = log = None
        exp_2: "f32[3, 6][6, 1]cpu" = torch.ops.aten.exp.default(sub_27);  sub_27 = None
        sum_4: "f32[3, 1][1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_73, [1], True)
        mul_74: "f32[3, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(exp_2, sum_4);  exp_2 = sum_4 = None
        sub_28: "f32[3, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(mul_73, mul_74);  mul_73 = mul_74 = None
        permute: "f32[8, 6][1, 8]cpu" = torch.ops.aten.permute.default(primals_17, [1, 0]);  primals_17 = None
        permute_1: "f32[6, 8][8, 1]cpu" = torch.ops.aten.permute.default(permute, [1, 0]);  permute = None
        mm: "f32[3, 8][8, 1]cpu" = torch.ops.aten.mm.default(sub_28, permute_1);  permute_1 = None
        permute_2: "f32[6, 3][1, 6]cpu" = torch.ops.aten.permute.default(sub_28, [1, 0])
        mm_1: "f32[6, 8][8, 1]cpu" = torch.ops.aten.mm.default(permute_2, mul_72);  permute_2 = mul_72 = None
        sum_5: "f32[1, 6][6, 1]cpu" = torch.ops.aten.sum.dim_IntList(sub_28, [0], True);  sub_28 = None
        view_4: "f32[6][1]cpu" = torch.ops.aten.view.default(sum_5, [6]);  sum_5 = None
        convert_element_type_1: "f32[3, 8][8, 1]cpu" = torch.ops.prims.convert_element_type.default(gt_5, torch.float32);  gt_5 = None
        mul_75: "f32[3, 8][8, 1]cpu" = torch.ops.aten.mul.Tensor(convert_element_type_1, 2.0);  convert_element_type_1 = None
        mul_76: "f32[3, 8][8, 1]cpu" = torch.ops.aten.mul.Tensor(mm, mul_75);  mm = mul_75 = None
        view_5: "f32[3, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.view.default(mul_76, [3, 8, 1, 1]);  mul_76 = None
        squeeze_6: "f32[3, 8, 1][8, 1, 1]cpu" = torch.ops.aten.squeeze.dim(view_5, 3);  view_5 = None
        squeeze_7: "f32[3, 8][8, 1]cpu" = torch.ops.aten.squeeze.dim(squeeze_6, 2);  squeeze_6 = None
        full_1: "f32[24][1]cpu" = torch.ops.aten.full.default([24], 0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        as_strided_scatter: "f32[24][1]cpu" = torch.ops.aten.as_strided_scatter.default(full_1, squeeze_7, [3, 8], [8, 1], 0);  full_1 = squeeze_7 = None
        as_strided_7: "f32[3, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.as_strided.default(as_strided_scatter, [3, 8, 1, 1], [8, 1, 1, 1], 0);  as_strided_scatter = None
        expand_1: "f32[3, 8, ((((((s53 - 3)//2)) - 1)//2)) + 1, ((((((s0 - 3)//2)) - 1)//2)) + 1][8, 1, 0, 0]cpu" = torch.ops.aten.expand.default(as_strided_7, [3, 8, sym_size_int_12, sym_size_int_13]);  as_strided_7 = None
        mul_77: "Sym((((((((s0 - 3)//2)) - 1)//2)) + 1)*(((((((s53 - 3)//2)) - 1)//2)) + 1))" = sym_size_int_13 * sym_size_int_12;  sym_size_int_13 = sym_size_int_12 = None
        div_3: "f32[3, 8, ((((((s53 - 3)//2)) - 1)//2)) + 1, ((((((s0 - 3)//2)) - 1)//2)) + 1][8*Max(1, ((((((s0 - 3)//2)) - 1)//2)) + 1)*Max(1, ((((((s53 - 3)//2)) - 1)//2)) + 1), Max(1, ((((((s0 - 3)//2)) - 1)//2)) + 1)*Max(1, ((((((s53 - 3)//2)) - 1)//2)) + 1), Max(1, ((((((s0 - 3)//2)) - 1)//2)) + 1), 1]cpu" = torch.ops.aten.div.Scalar(expand_1, mul_77);  expand_1 = mul_77 = None
        avg_pool2d_backward: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.avg_pool2d_backward.default(div_3, add_59, [2, 2], [2, 2], [0, 0], False, True, None);  div_3 = add_59 = None
        convolution_backward = torch.ops.aten.convolution_backward.default(avg_pool2d_backward, div, primals_15, [8], [1, 1], [0, 0], [1, 1], False, [0, 0], 1, [True, True, True]);  div = primals_15 = None
        getitem_6: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = convolution_backward[0]
        getitem_7: "f32[8, 8, 1, 1][8, 1, 8, 8]cpu" = convolution_backward[1]
        getitem_8: "f32[8][1]cpu" = convolution_backward[2];  convolution_backward = None
        sub_14: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.sub.Tensor(convolution_1, getitem_5)
        mul_39: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.mul.Tensor(sub_14, rsqrt_1);  sub_14 = None
        unsqueeze_4: "f32[8, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(primals_13, -1)
        unsqueeze_5: "f32[8, 1, 1][1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_4, -1);  unsqueeze_4 = None
        mul_45: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][8*Max(1, (((s0 - 3)//2)) + 1)*Max(1, (((s53 - 3)//2)) + 1), 1, 8*Max(1, (((s0 - 3)//2)) + 1), 8]cpu" = torch.ops.aten.mul.Tensor(mul_39, unsqueeze_5);  mul_39 = unsqueeze_5 = None
        unsqueeze_6: "f32[8, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(primals_14, -1);  primals_14 = None
        unsqueeze_7: "f32[8, 1, 1][1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_6, -1);  unsqueeze_6 = None
        add_42: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][8*Max(1, (((s0 - 3)//2)) + 1)*Max(1, (((s53 - 3)//2)) + 1), 1, 8*Max(1, (((s0 - 3)//2)) + 1), 8]cpu" = torch.ops.aten.add.Tensor(mul_45, unsqueeze_7);  mul_45 = unsqueeze_7 = None
        sigmoid: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][8*Max(1, (((s0 - 3)//2)) + 1)*Max(1, (((s53 - 3)//2)) + 1), 1, 8*Max(1, (((s0 - 3)//2)) + 1), 8]cpu" = torch.ops.aten.sigmoid.default(add_42)
        mul_78: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.mul.Tensor(getitem_6, sigmoid);  getitem_6 = None
        sub_29: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.sub.Tensor(1, sigmoid);  sigmoid = None
        mul_79: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.mul.Tensor(add_42, sub_29);  add_42 = sub_29 = None
        add_70: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.add.Tensor(mul_79, 1);  mul_79 = None
        mul_80: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.mul.Tensor(mul_78, add_70);  mul_78 = add_70 = None
        squeeze_2: "f32[8][1]cpu" = torch.ops.aten.squeeze.dims(getitem_5, [0, 2, 3]);  getitem_5 = None
        unsqueeze_10: "f32[1, 8][8, 1]cpu" = torch.ops.aten.unsqueeze.default(squeeze_2, 0);  squeeze_2 = None
        unsqueeze_11: "f32[1, 8, 1][8, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_10, 2);  unsqueeze_10 = None
        unsqueeze_12: "f32[1, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_11, 3);  unsqueeze_11 = None
        sum_6: "f32[8][1]cpu" = torch.ops.aten.sum.dim_IntList(mul_80, [0, 2, 3])
        sub_30: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.sub.Tensor(convolution_1, unsqueeze_12);  unsqueeze_12 = None
        mul_81: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.mul.Tensor(mul_80, sub_30)
        sum_7: "f32[8][1]cpu" = torch.ops.aten.sum.dim_IntList(mul_81, [0, 2, 3]);  mul_81 = None
        sym_size_int_8: "Sym((((s53 - 3)//2)) + 1)" = torch.ops.aten.sym_size.int(convolution_1, 2)
        mul_82: "Sym(24*(((s53 - 3)//2)) + 24)" = 24 * sym_size_int_8;  sym_size_int_8 = None
        sym_size_int_9: "Sym((((s0 - 3)//2)) + 1)" = torch.ops.aten.sym_size.int(convolution_1, 3);  convolution_1 = None
        mul_83: "Sym(((((s0 - 3)//2)) + 1)*(24*(((s53 - 3)//2)) + 24))" = mul_82 * sym_size_int_9;  mul_82 = sym_size_int_9 = None
        truediv_2: "Sym(IntTrueDiv(((((s0 - 3)//2)) + 1)*(24*(((s53 - 3)//2)) + 24), 8))" = mul_83 / 8;  mul_83 = None
        truediv_3: "Sym(FloatTrueDiv(1.0, IntTrueDiv(((((s0 - 3)//2)) + 1)*(24*(((s53 - 3)//2)) + 24), 8)))" = 1.0 / truediv_2;  truediv_2 = None
        mul_84: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(sum_6, truediv_3)
        unsqueeze_13: "f32[1, 8][8, 1]cpu" = torch.ops.aten.unsqueeze.default(mul_84, 0);  mul_84 = None
        unsqueeze_14: "f32[1, 8, 1][8, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_13, 2);  unsqueeze_13 = None
        unsqueeze_15: "f32[1, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_14, 3);  unsqueeze_14 = None
        mul_85: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(sum_7, truediv_3);  truediv_3 = None
        squeeze_3: "f32[8][1]cpu" = torch.ops.aten.squeeze.dims(rsqrt_1, [0, 2, 3]);  rsqrt_1 = None
        mul_86: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(squeeze_3, squeeze_3)
        mul_87: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(mul_85, mul_86);  mul_85 = mul_86 = None
        unsqueeze_16: "f32[1, 8][8, 1]cpu" = torch.ops.aten.unsqueeze.default(mul_87, 0);  mul_87 = None
        unsqueeze_17: "f32[1, 8, 1][8, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_16, 2);  unsqueeze_16 = None
        unsqueeze_18: "f32[1, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_17, 3);  unsqueeze_17 = None
        mul_88: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(squeeze_3, primals_13);  primals_13 = None
        unsqueeze_19: "f32[1, 8][8, 1]cpu" = torch.ops.aten.unsqueeze.default(mul_88, 0);  mul_88 = None
        unsqueeze_20: "f32[1, 8, 1][8, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_19, 2);  unsqueeze_19 = None
        unsqueeze_21: "f32[1, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_20, 3);  unsqueeze_20 = None
        mul_89: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.mul.Tensor(sub_30, unsqueeze_18);  sub_30 = unsqueeze_18 = None
        sub_32: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.sub.Tensor(mul_80, mul_89);  mul_80 = mul_89 = None
        sub_33: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.sub.Tensor(sub_32, unsqueeze_15);  sub_32 = unsqueeze_15 = None
        mul_90: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.mul.Tensor(sub_33, unsqueeze_21);  sub_33 = unsqueeze_21 = None
        mul_91: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(sum_7, squeeze_3);  sum_7 = squeeze_3 = None
        convolution_backward_1 = torch.ops.aten.convolution_backward.default(mul_90, getitem_2, primals_8, [8], [1, 1], [1, 1], [1, 1], False, [0, 0], 8, [True, True, True]);  mul_90 = primals_8 = None
        getitem_9: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = convolution_backward_1[0]
        getitem_10: "f32[8, 1, 3, 3][9, 1, 3, 1]cpu" = convolution_backward_1[1]
        getitem_11: "f32[8][1]cpu" = convolution_backward_1[2];  convolution_backward_1 = None
        add_71: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.aten.add.Tensor(avg_pool2d_backward, getitem_9);  avg_pool2d_backward = getitem_9 = None
        mul_2: "Sym(s0*s53)" = primals_3 * primals_4
        full_default_5: "f32[24, s0*s53][s0*s53, 1]cpu" = torch.ops.aten.full.default([24, mul_2], 0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        clone_1: "f32[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][8*Max(1, (((s0 - 3)//2)) + 1)*Max(1, (((s53 - 3)//2)) + 1), Max(1, (((s0 - 3)//2)) + 1)*Max(1, (((s53 - 3)//2)) + 1), Max(1, (((s0 - 3)//2)) + 1), 1]cpu" = torch.ops.aten.clone.default(add_71, memory_format = torch.contiguous_format);  add_71 = None
        sym_size_int_4: "Sym((((s53 - 3)//2)) + 1)" = torch.ops.aten.sym_size.int(getitem_2, 2)
        sym_size_int_5: "Sym((((s0 - 3)//2)) + 1)" = torch.ops.aten.sym_size.int(getitem_2, 3);  getitem_2 = None
        mul_93: "Sym(((((s0 - 3)//2)) + 1)*((((s53 - 3)//2)) + 1))" = sym_size_int_4 * sym_size_int_5;  sym_size_int_4 = sym_size_int_5 = None
        view_6: "f32[24, ((((s0 - 3)//2)) + 1)*((((s53 - 3)//2)) + 1)][Max(1, (((s0 - 3)//2)) + 1)*Max(1, (((s53 - 3)//2)) + 1), 1]cpu" = torch.ops.aten.view.default(clone_1, [24, mul_93]);  clone_1 = None
        _low_memory_max_pool_offsets_to_indices: "i64[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][(8*(((s0 - 3)//2)) + 8)*((((s53 - 3)//2)) + 1), 1, 8*(((s0 - 3)//2)) + 8, 8]cpu" = torch.ops.prims._low_memory_max_pool_offsets_to_indices.default(getitem_3, [3, 3], [primals_3, primals_4], [2, 2], [0, 0], [1, 1]);  getitem_3 = None
        clone_2: "i64[3, 8, (((s53 - 3)//2)) + 1, (((s0 - 3)//2)) + 1][8*Max(1, (((s0 - 3)//2)) + 1)*Max(1, (((s53 - 3)//2)) + 1), Max(1, (((s0 - 3)//2)) + 1)*Max(1, (((s53 - 3)//2)) + 1), Max(1, (((s0 - 3)//2)) + 1), 1]cpu" = torch.ops.aten.clone.default(_low_memory_max_pool_offsets_to_indices, memory_format = torch.contiguous_format);  _low_memory_max_pool_offsets_to_indices = None
        view_7: "i64[24, ((((s0 - 3)//2)) + 1)*((((s53 - 3)//2)) + 1)][Max(1, (((s0 - 3)//2)) + 1)*Max(1, (((s53 - 3)//2)) + 1), 1]cpu" = torch.ops.aten.view.default(clone_2, [24, mul_93]);  clone_2 = mul_93 = None
        scatter_add: "f32[24, s0*s53][s0*s53, 1]cpu" = torch.ops.aten.scatter_add.default(full_default_5, 1, view_7, view_6);  full_default_5 = view_7 = view_6 = None
        view_8: "f32[3, 8, s53, s0][8*s0*s53, s0*s53, s0, 1]cpu" = torch.ops.aten.view.default(scatter_add, [3, 8, primals_3, primals_4]);  scatter_add = primals_3 = primals_4 = None
        clone_3: "f32[3, 8, s53, s0][8*s0*s53, 1, 8*s0, 8]cpu" = torch.ops.aten.clone.default(view_8, memory_format = torch.channels_last);  view_8 = None
        where_4: "f32[3, 8, s53, s0][8*s0*s53, 1, 8*s0, 8]cpu" = torch.ops.aten.where.self(le, full_default_4, clone_3);  le = full_default_4 = clone_3 = None
        convolution_backward_2 = torch.ops.aten.convolution_backward.default(where_4, add_2, primals_6, [8], [1, 1], [1, 1], [1, 1], False, [0, 0], 1, [True, True, True]);  where_4 = add_2 = primals_6 = None
        getitem_12: "f32[3, 3, s53, s0][3*s0*s53, 1, 3*s0, 3]cpu" = convolution_backward_2[0]
        getitem_13: "f32[8, 3, 3, 3][27, 1, 9, 3]cpu" = convolution_backward_2[1]
        getitem_14: "f32[8][1]cpu" = convolution_backward_2[2];  convolution_backward_2 = None
        mul_95: "f32[3, 3, s53, s0][3*s0*s53, 1, 3*s0, 3]cpu" = torch.ops.aten.mul.Tensor(getitem_12, primals_5);  primals_5 = None
        view_9: "f32[3, 3, s0*s53][3*s0*s53, 1, 3]cpu" = torch.ops.aten.view.default(mul_95, [3, 3, mul_2]);  mul_95 = None
        sum_8: "f32[3, 3][3, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_9, [2]);  view_9 = None
        view_10: "f32[3, 3, s0*s53][3*s0*s53, 1, 3]cpu" = torch.ops.aten.view.default(getitem_12, [3, 3, mul_2]);  getitem_12 = mul_2 = None
        sum_9: "f32[3, 3][3, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_10, [2]);  view_10 = None
        view_11: "f32[3, 1, 3][3, 3, 1]cpu" = torch.ops.aten.view.default(sum_8, [3, 1, 3]);  sum_8 = None
        view_12: "f32[3, 1, 3][3, 3, 1]cpu" = torch.ops.aten.view.default(sum_9, [3, 1, 3])
        mul_96: "f32[3, 1, 3][3, 3, 1]cpu" = torch.ops.aten.mul.Tensor(view_12, unsqueeze_22);  view_12 = unsqueeze_22 = None
        sub_34: "f32[3, 1, 3][3, 3, 1]cpu" = torch.ops.aten.sub.Tensor(view_11, mul_96);  view_11 = mul_96 = None
        mul_97: "f32[3, 1, 3][3, 3, 1]cpu" = torch.ops.aten.mul.Tensor(sub_34, unsqueeze_23);  sub_34 = unsqueeze_23 = None
        sum_10: "f32[1, 3][3, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_97, [0]);  mul_97 = None
        view_13: "f32[3][1]cpu" = torch.ops.aten.view.default(sum_10, [3]);  sum_10 = None
        sum_11: "f32[3][1]cpu" = torch.ops.aten.sum.dim_IntList(sum_9, [0]);  sum_9 = None
        return (view_13, sum_11, None, None, None, getitem_13, getitem_14, getitem_10, getitem_11, None, None, None, mul_91, sum_6, getitem_7, getitem_8, mm_1, view_4, None)
