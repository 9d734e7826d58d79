# Printed by PyTorch 2.14.1: see scripts/print-graphs.

case convnet-decomposed-inference
class <lambda>(torch.nn.Module):
    def forward(self, arg0_1: "f32[3][1]cpu", arg1_1: "f32[3][1]cpu", arg2_1: "f32[3, 3, 13, 21][819, 273, 21, 1]cpu", arg3_1: "f32[8, 3, 3, 3][27, 1, 9, 3]cpu", arg4_1: "f32[8][1]cpu", arg5_1: "f32[8, 1, 3, 3][9, 1, 3, 1]cpu", arg6_1: "f32[8][1]cpu", arg7_1: "f32[8][1]cpu", arg8_1: "f32[8][1]cpu", arg9_1: "f32[8][1]cpu", arg10_1: "f32[8][1]cpu", arg11_1: "f32[8, 8, 1, 1][8, 1, 8, 8]cpu", arg12_1: "f32[8][1]cpu", arg13_1: "f32[6, 8][8, 1]cpu", arg14_1: "f32[6][1]cpu"):
        view: "f32[3, 1, 3, 273][819, 819, 273, 1]cpu" = torch.ops.aten.view.default(arg2_1, [3, 1, 3, 273])
        var_mean = torch.ops.aten.var_mean.correction(view, [2, 3], correction = 0, keepdim = True);  view = None
        getitem: "f32[3, 1, 1, 1][1, 1, 1, 1]cpu" = var_mean[0]
        getitem_1: "f32[3, 1, 1, 1][1, 1, 1, 1]cpu" = var_mean[1];  var_mean = None
        add: "f32[3, 1, 1, 1][1, 1, 1, 1]cpu" = torch.ops.aten.add.Tensor(getitem, 1e-05);  getitem = None
        rsqrt: "f32[3, 1, 1, 1][1, 1, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add);  add = None
        view_1: "f32[1, 1, 3, 1][3, 3, 1, 1]cpu" = torch.ops.aten.view.default(arg0_1, [1, 1, 3, 1]);  arg0_1 = None
        mul: "f32[3, 1, 3, 1][3, 3, 1, 1]cpu" = torch.ops.aten.mul.Tensor(rsqrt, view_1);  rsqrt = view_1 = None
        neg: "f32[3, 1, 1, 1][1, 1, 1, 1]cpu" = torch.ops.aten.neg.default(getitem_1);  getitem_1 = None
        mul_1: "f32[3, 1, 3, 1][3, 3, 1, 1]cpu" = torch.ops.aten.mul.Tensor(neg, mul);  neg = None
        view_2: "f32[1, 1, 3, 1][3, 3, 1, 1]cpu" = torch.ops.aten.view.default(arg1_1, [1, 1, 3, 1]);  arg1_1 = None
        add_1: "f32[3, 1, 3, 1][3, 3, 1, 1]cpu" = torch.ops.aten.add.Tensor(mul_1, view_2);  mul_1 = view_2 = None
        as_strided: "f32[3, 3][3, 1]cpu" = torch.ops.aten.as_strided.default(mul, [3, 3], [3, 1]);  mul = None
        as_strided_1: "f32[3, 3][3, 1]cpu" = torch.ops.aten.as_strided.default(add_1, [3, 3], [3, 1]);  add_1 = None
        unsqueeze: "f32[3, 3, 1][3, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(as_strided, 2);  as_strided = None
        unsqueeze_1: "f32[3, 3, 1, 1][3, 1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze, 3);  unsqueeze = None
        unsqueeze_2: "f32[3, 3, 1][3, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(as_strided_1, 2);  as_strided_1 = None
        unsqueeze_3: "f32[3, 3, 1, 1][3, 1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_2, 3);  unsqueeze_2 = None
        mul_2: "f32[3, 3, 13, 21][819, 273, 21, 1]cpu" = torch.ops.aten.mul.Tensor(arg2_1, unsqueeze_1);  arg2_1 = unsqueeze_1 = None
        add_2: "f32[3, 3, 13, 21][819, 273, 21, 1]cpu" = torch.ops.aten.add.Tensor(mul_2, unsqueeze_3);  mul_2 = unsqueeze_3 = None
        convolution: "f32[3, 8, 13, 21][2184, 1, 168, 8]cpu" = torch.ops.aten.convolution.default(add_2, arg3_1, arg4_1, [1, 1], [1, 1], [1, 1], False, [0, 0], 1);  add_2 = arg3_1 = arg4_1 = None
        relu: "f32[3, 8, 13, 21][2184, 1, 168, 8]cpu" = torch.ops.aten.relu.default(convolution);  convolution = None
        _low_memory_max_pool_with_offsets = torch.ops.prims._low_memory_max_pool_with_offsets.default(relu, [3, 3], [2, 2], [0, 0], [1, 1], False);  relu = None
        getitem_2: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = _low_memory_max_pool_with_offsets[0];  _low_memory_max_pool_with_offsets = None
        convolution_1: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.convolution.default(getitem_2, arg5_1, arg6_1, [1, 1], [1, 1], [1, 1], False, [0, 0], 8);  arg5_1 = arg6_1 = None
        add_3: "f32[8][1]cpu" = torch.ops.aten.add.Tensor(arg8_1, 1e-05);  arg8_1 = None
        rsqrt_1: "f32[8][1]cpu" = torch.ops.aten.rsqrt.default(add_3);  add_3 = None
        unsqueeze_4: "f32[8, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(arg7_1, -1);  arg7_1 = None
        unsqueeze_5: "f32[8, 1, 1][1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_4, -1);  unsqueeze_4 = None
        unsqueeze_6: "f32[8, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(rsqrt_1, -1);  rsqrt_1 = None
        unsqueeze_7: "f32[8, 1, 1][1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_6, -1);  unsqueeze_6 = None
        sub: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.sub.Tensor(convolution_1, unsqueeze_5);  convolution_1 = unsqueeze_5 = None
        mul_3: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.mul.Tensor(sub, unsqueeze_7);  sub = unsqueeze_7 = None
        unsqueeze_8: "f32[8, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(arg9_1, -1);  arg9_1 = None
        unsqueeze_9: "f32[8, 1, 1][1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_8, -1);  unsqueeze_8 = None
        mul_4: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.mul.Tensor(mul_3, unsqueeze_9);  mul_3 = unsqueeze_9 = None
        unsqueeze_10: "f32[8, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(arg10_1, -1);  arg10_1 = None
        unsqueeze_11: "f32[8, 1, 1][1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_10, -1);  unsqueeze_10 = None
        add_4: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.add.Tensor(mul_4, unsqueeze_11);  mul_4 = unsqueeze_11 = None
        neg_1: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.neg.default(add_4)
        exp: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.exp.default(neg_1);  neg_1 = None
        add_5: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.add.Tensor(exp, 1);  exp = None
        div: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.div.Tensor(add_4, add_5);  add_4 = add_5 = None
        convolution_2: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.convolution.default(div, arg11_1, arg12_1, [1, 1], [0, 0], [1, 1], False, [0, 0], 1);  div = arg11_1 = arg12_1 = None
        add_6: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.add.Tensor(getitem_2, convolution_2);  getitem_2 = convolution_2 = None
        avg_pool2d: "f32[3, 8, 3, 5][120, 1, 40, 8]cpu" = torch.ops.aten.avg_pool2d.default(add_6, [2, 2], [2, 2]);  add_6 = None
        mean: "f32[3, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.mean.dim(avg_pool2d, [-1, -2], True);  avg_pool2d = None
        as_strided_2: "f32[3, 8, 1, 1][8, 1, 8, 8]cpu" = torch.ops.aten.as_strided.default(mean, [3, 8, 1, 1], [8, 1, 8, 8]);  mean = None
        view_3: "f32[3, 8][8, 1]cpu" = torch.ops.aten.view.default(as_strided_2, [3, 8]);  as_strided_2 = None
        permute: "f32[8, 6][1, 8]cpu" = torch.ops.aten.permute.default(arg13_1, [1, 0]);  arg13_1 = None
        addmm: "f32[3, 6][6, 1]cpu" = torch.ops.aten.addmm.default(arg14_1, view_3, permute);  arg14_1 = view_3 = permute = None
        return (addmm,)

case convnet-decomposed-forward
class GraphModule(torch.nn.Module):
    def forward(self, primals_1: "f32[3][1]cpu", primals_2: "f32[3][1]cpu", primals_3: "f32[3, 3, 13, 21][819, 273, 21, 1]cpu", primals_4: "f32[8, 3, 3, 3][27, 1, 9, 3]cpu", primals_5: "f32[8][1]cpu", primals_6: "f32[8, 1, 3, 3][9, 1, 3, 1]cpu", primals_7: "f32[8][1]cpu", primals_8: "i64[][]cpu", primals_9: "f32[8][1]cpu", primals_10: "f32[8][1]cpu", primals_11: "f32[8][1]cpu", primals_12: "f32[8][1]cpu", primals_13: "f32[8, 8, 1, 1][8, 1, 8, 8]cpu", primals_14: "f32[8][1]cpu", primals_15: "f32[6, 8][8, 1]cpu", primals_16: "f32[6][1]cpu", primals_17: "i64[3][1]cpu"):
        view: "f32[3, 1, 3, 273][819, 819, 273, 1]cpu" = torch.ops.aten.view.default(primals_3, [3, 1, 3, 273])
        var_mean = torch.ops.aten.var_mean.correction(view, [2, 3], correction = 0, keepdim = True);  view = None
        getitem: "f32[3, 1, 1, 1][1, 1, 1, 1]cpu" = var_mean[0]
        getitem_1: "f32[3, 1, 1, 1][1, 1, 1, 1]cpu" = var_mean[1];  var_mean = None
        add: "f32[3, 1, 1, 1][1, 1, 1, 1]cpu" = torch.ops.aten.add.Tensor(getitem, 1e-05);  getitem = None
        rsqrt: "f32[3, 1, 1, 1][1, 1, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add);  add = None
        view_1: "f32[1, 1, 3, 1][3, 3, 1, 1]cpu" = torch.ops.aten.view.default(primals_1, [1, 1, 3, 1]);  primals_1 = None
        mul: "f32[3, 1, 3, 1][3, 3, 1, 1]cpu" = torch.ops.aten.mul.Tensor(rsqrt, view_1);  view_1 = None
        neg: "f32[3, 1, 1, 1][1, 1, 1, 1]cpu" = torch.ops.aten.neg.default(getitem_1)
        mul_1: "f32[3, 1, 3, 1][3, 3, 1, 1]cpu" = torch.ops.aten.mul.Tensor(neg, mul);  neg = None
        view_2: "f32[1, 1, 3, 1][3, 3, 1, 1]cpu" = torch.ops.aten.view.default(primals_2, [1, 1, 3, 1]);  primals_2 = None
        add_1: "f32[3, 1, 3, 1][3, 3, 1, 1]cpu" = torch.ops.aten.add.Tensor(mul_1, view_2);  mul_1 = view_2 = None
        as_strided: "f32[3, 3][3, 1]cpu" = torch.ops.aten.as_strided.default(mul, [3, 3], [3, 1]);  mul = None
        as_strided_1: "f32[3, 3][3, 1]cpu" = torch.ops.aten.as_strided.default(add_1, [3, 3], [3, 1]);  add_1 = None
        unsqueeze: "f32[3, 3, 1][3, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(as_strided, 2);  as_strided = None
        unsqueeze_1: "f32[3, 3, 1, 1][3, 1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze, 3);  unsqueeze = None
        unsqueeze_2: "f32[3, 3, 1][3, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(as_strided_1, 2);  as_strided_1 = None
        unsqueeze_3: "f32[3, 3, 1, 1][3, 1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_2, 3);  unsqueeze_2 = None
        mul_2: "f32[3, 3, 13, 21][819, 273, 21, 1]cpu" = torch.ops.aten.mul.Tensor(primals_3, unsqueeze_1);  unsqueeze_1 = None
        add_2: "f32[3, 3, 13, 21][819, 273, 21, 1]cpu" = torch.ops.aten.add.Tensor(mul_2, unsqueeze_3);  mul_2 = unsqueeze_3 = None
        squeeze: "f32[3, 1][1, 1]cpu" = torch.ops.aten.squeeze.dims(getitem_1, [2, 3]);  getitem_1 = None
        squeeze_1: "f32[3, 1][1, 1]cpu" = torch.ops.aten.squeeze.dims(rsqrt, [2, 3]);  rsqrt = None
        convolution: "f32[3, 8, 13, 21][2184, 1, 168, 8]cpu" = torch.ops.aten.convolution.default(add_2, primals_4, primals_5, [1, 1], [1, 1], [1, 1], False, [0, 0], 1);  primals_5 = None
        relu: "f32[3, 8, 13, 21][2184, 1, 168, 8]cpu" = torch.ops.aten.relu.default(convolution);  convolution = None
        _low_memory_max_pool_with_offsets = torch.ops.prims._low_memory_max_pool_with_offsets.default(relu, [3, 3], [2, 2], [0, 0], [1, 1], False)
        getitem_2: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = _low_memory_max_pool_with_offsets[0]
        getitem_3: "i8[3, 8, 6, 10][480, 1, 80, 8]cpu" = _low_memory_max_pool_with_offsets[1];  _low_memory_max_pool_with_offsets = None
        convolution_1: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.convolution.default(getitem_2, primals_6, primals_7, [1, 1], [1, 1], [1, 1], False, [0, 0], 8);  primals_7 = None
        add_3: "i64[][]cpu" = torch.ops.aten.add.Tensor(primals_8, 1)
        var_mean_1 = torch.ops.aten.var_mean.correction(convolution_1, [0, 2, 3], correction = 0, keepdim = True)
        getitem_4: "f32[1, 8, 1, 1][8, 1, 1, 1]cpu" = var_mean_1[0]
        getitem_5: "f32[1, 8, 1, 1][8, 1, 1, 1]cpu" = var_mean_1[1];  var_mean_1 = None
        add_4: "f32[1, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.add.Tensor(getitem_4, 1e-05)
        rsqrt_1: "f32[1, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add_4);  add_4 = None
        sub: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.sub.Tensor(convolution_1, getitem_5)
        mul_3: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.mul.Tensor(sub, rsqrt_1);  sub = None
        squeeze_2: "f32[8][1]cpu" = torch.ops.aten.squeeze.dims(getitem_5, [0, 2, 3])
        mul_4: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(squeeze_2, 0.1);  squeeze_2 = None
        mul_5: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(primals_9, 0.9)
        add_5: "f32[8][1]cpu" = torch.ops.aten.add.Tensor(mul_4, mul_5);  mul_4 = mul_5 = None
        squeeze_4: "f32[8][1]cpu" = torch.ops.aten.squeeze.dims(getitem_4, [0, 2, 3]);  getitem_4 = None
        mul_6: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(squeeze_4, 1.005586592178771);  squeeze_4 = None
        mul_7: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(mul_6, 0.1);  mul_6 = None
        mul_8: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(primals_10, 0.9)
        add_6: "f32[8][1]cpu" = torch.ops.aten.add.Tensor(mul_7, mul_8);  mul_7 = mul_8 = None
        unsqueeze_4: "f32[8, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(primals_11, -1)
        unsqueeze_5: "f32[8, 1, 1][1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_4, -1);  unsqueeze_4 = None
        mul_9: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.mul.Tensor(mul_3, unsqueeze_5);  mul_3 = unsqueeze_5 = None
        unsqueeze_6: "f32[8, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(primals_12, -1)
        unsqueeze_7: "f32[8, 1, 1][1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_6, -1);  unsqueeze_6 = None
        add_7: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.add.Tensor(mul_9, unsqueeze_7);  mul_9 = unsqueeze_7 = None
        neg_1: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.neg.default(add_7)
        exp: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.exp.default(neg_1);  neg_1 = None
        add_8: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.add.Tensor(exp, 1);  exp = None
        div: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.div.Tensor(add_7, add_8);  add_7 = add_8 = None
        convolution_2: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.convolution.default(div, primals_13, primals_14, [1, 1], [0, 0], [1, 1], False, [0, 0], 1);  primals_14 = None
        add_9: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.add.Tensor(getitem_2, convolution_2);  convolution_2 = None
        avg_pool2d: "f32[3, 8, 3, 5][120, 1, 40, 8]cpu" = torch.ops.aten.avg_pool2d.default(add_9, [2, 2], [2, 2])
        mean: "f32[3, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.mean.dim(avg_pool2d, [-1, -2], True);  avg_pool2d = None
        as_strided_2: "f32[3, 8, 1, 1][8, 1, 8, 8]cpu" = torch.ops.aten.as_strided.default(mean, [3, 8, 1, 1], [8, 1, 8, 8]);  mean = None
        view_3: "f32[3, 8][8, 1]cpu" = torch.ops.aten.view.default(as_strided_2, [3, 8]);  as_strided_2 = None
        inductor_seeds_default: "i64[1][1]cpu" = torch.ops.prims.inductor_seeds.default(1, device(type='cpu'))
        inductor_lookup_seed_default: "i64[][]cpu" = torch.ops.prims.inductor_lookup_seed.default(inductor_seeds_default, 0);  inductor_seeds_default = None
        inductor_random_default: "f32[3, 8][8, 1]cpu" = torch.ops.prims.inductor_random.default([3, 8], inductor_lookup_seed_default, 'rand');  inductor_lookup_seed_default = None
        gt: "b8[3, 8][8, 1]cpu" = torch.ops.aten.gt.Scalar(inductor_random_default, 0.5);  inductor_random_default = None
        mul_10: "f32[3, 8][8, 1]cpu" = torch.ops.aten.mul.Tensor(gt, view_3);  view_3 = None
        mul_11: "f32[3, 8][8, 1]cpu" = torch.ops.aten.mul.Tensor(mul_10, 2.0);  mul_10 = None
        permute: "f32[8, 6][1, 8]cpu" = torch.ops.aten.permute.default(primals_15, [1, 0])
        addmm: "f32[3, 6][6, 1]cpu" = torch.ops.aten.addmm.default(primals_16, mul_11, permute);  primals_16 = permute = None
        amax: "f32[3, 1][1, 1]cpu" = torch.ops.aten.amax.default(addmm, [1], True)
        sub_1: "f32[3, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(addmm, amax)
        exp_1: "f32[3, 6][6, 1]cpu" = torch.ops.aten.exp.default(sub_1)
        sum_1: "f32[3, 1][1, 1]cpu" = torch.ops.aten.sum.dim_IntList(exp_1, [1], True);  exp_1 = None
        log: "f32[3, 1][1, 1]cpu" = torch.ops.aten.log.default(sum_1);  sum_1 = None
        sub_2: "f32[3, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(sub_1, log);  sub_1 = None
        ne: "b8[3][1]cpu" = torch.ops.aten.ne.Scalar(primals_17, -100)
        full_default: "i64[][]cpu" = torch.ops.aten.full.default([], 0, dtype = torch.int64, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where: "i64[3][1]cpu" = torch.ops.aten.where.self(ne, primals_17, full_default);  full_default = None
        unsqueeze_8: "i64[3, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(where, 1);  where = None
        gather: "f32[3, 1][1, 1]cpu" = torch.ops.aten.gather.default(sub_2, 1, unsqueeze_8);  sub_2 = unsqueeze_8 = None
        squeeze_5: "f32[3][1]cpu" = torch.ops.aten.squeeze.dim(gather, 1);  gather = None
        neg_2: "f32[3][1]cpu" = torch.ops.aten.neg.default(squeeze_5);  squeeze_5 = None
        full_default_1: "f32[][]cpu" = torch.ops.aten.full.default([], 0.0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where_1: "f32[3][1]cpu" = torch.ops.aten.where.self(ne, neg_2, full_default_1);  ne = neg_2 = full_default_1 = None
        ne_2: "b8[3][1]cpu" = torch.ops.aten.ne.Scalar(primals_17, -100)
        sum_2: "i64[][]cpu" = torch.ops.aten.sum.default(ne_2)
        convert_element_type: "f32[][]cpu" = torch.ops.prims.convert_element_type.default(sum_2, torch.float32);  sum_2 = None
        sum_3: "f32[][]cpu" = torch.ops.aten.sum.default(where_1);  where_1 = None
        div_1: "f32[][]cpu" = torch.ops.aten.div.Tensor(sum_3, convert_element_type);  sum_3 = convert_element_type = None
        le: "b8[3, 8, 13, 21][2184, 1, 168, 8]cpu" = torch.ops.aten.le.Scalar(relu, 0);  relu = None
        unsqueeze_22: "f32[3, 1, 1][1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(squeeze, -1);  squeeze = None
        unsqueeze_23: "f32[3, 1, 1][1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(squeeze_1, -1);  squeeze_1 = None
        copy_: "i64[][]cpu" = torch.ops.aten.copy_.default(primals_8, add_3);  primals_8 = add_3 = copy_ = None
        copy__1: "f32[8][1]cpu" = torch.ops.aten.copy_.default(primals_9, add_5);  primals_9 = add_5 = copy__1 = None
        copy__2: "f32[8][1]cpu" = torch.ops.aten.copy_.default(primals_10, add_6);  primals_10 = add_6 = copy__2 = None
        return (div_1, primals_3, primals_4, primals_6, primals_11, primals_12, primals_13, primals_15, primals_17, add_2, getitem_2, getitem_3, convolution_1, getitem_5, rsqrt_1, div, add_9, gt, mul_11, addmm, amax, log, ne_2, le, unsqueeze_22, unsqueeze_23)

case convnet-decomposed-backward
class GraphModule(torch.nn.Module):
    def forward(self, primals_3: "f32[3, 3, 13, 21][819, 273, 21, 1]cpu", primals_4: "f32[8, 3, 3, 3][27, 1, 9, 3]cpu", primals_6: "f32[8, 1, 3, 3][9, 1, 3, 1]cpu", primals_11: "f32[8][1]cpu", primals_12: "f32[8][1]cpu", primals_13: "f32[8, 8, 1, 1][8, 1, 8, 8]cpu", primals_15: "f32[6, 8][8, 1]cpu", primals_17: "i64[3][1]cpu", add_2: "f32[3, 3, 13, 21][819, 273, 21, 1]cpu", getitem_2: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu", getitem_3: "i8[3, 8, 6, 10][480, 1, 80, 8]cpu", convolution_1: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu", getitem_5: "f32[1, 8, 1, 1][8, 1, 1, 1]cpu", rsqrt_1: "f32[1, 8, 1, 1][8, 1, 1, 1]cpu", div: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu", add_9: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu", gt: "b8[3, 8][8, 1]cpu", mul_11: "f32[3, 8][8, 1]cpu", addmm: "f32[3, 6][6, 1]cpu", amax: "f32[3, 1][1, 1]cpu", log: "f32[3, 1][1, 1]cpu", ne_2: "b8[3][1]cpu", le: "b8[3, 8, 13, 21][2184, 1, 168, 8]cpu", unsqueeze_22: "f32[3, 1, 1][1, 1, 1]cpu", unsqueeze_23: "f32[3, 1, 1][1, 1, 1]cpu", tangents_1: "f32[][]cpu"):
        sum_2: "i64[][]cpu" = torch.ops.aten.sum.default(ne_2);  ne_2 = None
        convert_element_type: "f32[][]cpu" = torch.ops.prims.convert_element_type.default(sum_2, torch.float32);  sum_2 = None
        div_2: "f32[][]cpu" = torch.ops.aten.div.Tensor(tangents_1, convert_element_type);  tangents_1 = convert_element_type = None
        unsqueeze_9: "i64[3, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(primals_17, 1);  primals_17 = None
        ne_3: "b8[3, 1][1, 1]cpu" = torch.ops.aten.ne.Scalar(unsqueeze_9, -100)
        full_default_2: "i64[][]cpu" = torch.ops.aten.full.default([], 0, dtype = torch.int64, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where_2: "i64[3, 1][1, 1]cpu" = torch.ops.aten.where.self(ne_3, unsqueeze_9, full_default_2);  unsqueeze_9 = full_default_2 = None
        iota_default: "i64[6][1]cpu" = torch.ops.prims.iota.default(6, start = 0, step = 1, dtype = torch.int64, device = device(type='cpu'), requires_grad = False)
        view_default: "i64[1, 6][6, 1]cpu" = torch.ops.aten.view.default(iota_default, [1, 6]);  iota_default = None
        expand_default: "i64[3, 6][1, 0]cpu" = torch.ops.aten.expand.default(where_2, [3, 6]);  where_2 = None
        eq_tensor: "b8[3, 6][6, 1]cpu" = torch.ops.aten.eq.Tensor(expand_default, view_default);  expand_default = view_default = None
        scalar_tensor_default: "f32[][]cpu" = torch.ops.aten.scalar_tensor.default(0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'))
        scalar_tensor_default_1: "f32[][]cpu" = torch.ops.aten.scalar_tensor.default(-1.0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'))
        where_self: "f32[3, 6][6, 1]cpu" = torch.ops.aten.where.self(eq_tensor, scalar_tensor_default_1, scalar_tensor_default);  eq_tensor = scalar_tensor_default_1 = scalar_tensor_default = None
        full_default_4: "f32[][]cpu" = torch.ops.aten.full.default([], 0.0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where_3: "f32[3, 1][1, 1]cpu" = torch.ops.aten.where.self(ne_3, div_2, full_default_4);  ne_3 = div_2 = None
        mul_12: "f32[3, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(where_self, where_3);  where_self = where_3 = None
        sub_1: "f32[3, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(addmm, amax);  addmm = amax = None
        sub_2: "f32[3, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(sub_1, log);  sub_1 = log = None
        exp_2: "f32[3, 6][6, 1]cpu" = torch.ops.aten.exp.default(sub_2);  sub_2 = None
        sum_4: "f32[3, 1][1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_12, [1], True)
        mul_13: "f32[3, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(exp_2, sum_4);  exp_2 = sum_4 = None
        sub_3: "f32[3, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(mul_12, mul_13);  mul_12 = mul_13 = None
        permute: "f32[8, 6][1, 8]cpu" = torch.ops.aten.permute.default(primals_15, [1, 0]);  primals_15 = None
        permute_1: "f32[6, 8][8, 1]cpu" = torch.ops.aten.permute.default(permute, [1, 0]);  permute = None
        mm: "f32[3, 8][8, 1]cpu" = torch.ops.aten.mm.default(sub_3, permute_1);  permute_1 = None
        permute_2: "f32[6, 3][1, 6]cpu" = torch.ops.aten.permute.default(sub_3, [1, 0])
        mm_1: "f32[6, 8][8, 1]cpu" = torch.ops.aten.mm.default(permute_2, mul_11);  permute_2 = mul_11 = None
        sum_5: "f32[1, 6][6, 1]cpu" = torch.ops.aten.sum.dim_IntList(sub_3, [0], True);  sub_3 = None
        view_4: "f32[6][1]cpu" = torch.ops.aten.view.default(sum_5, [6]);  sum_5 = None
        convert_element_type_1: "f32[3, 8][8, 1]cpu" = torch.ops.prims.convert_element_type.default(gt, torch.float32);  gt = None
        mul_14: "f32[3, 8][8, 1]cpu" = torch.ops.aten.mul.Tensor(convert_element_type_1, 2.0);  convert_element_type_1 = None
        mul_15: "f32[3, 8][8, 1]cpu" = torch.ops.aten.mul.Tensor(mm, mul_14);  mm = mul_14 = None
        view_5: "f32[3, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.view.default(mul_15, [3, 8, 1, 1]);  mul_15 = None
        squeeze_6: "f32[3, 8, 1][8, 1, 1]cpu" = torch.ops.aten.squeeze.dim(view_5, 3);  view_5 = None
        squeeze_7: "f32[3, 8][8, 1]cpu" = torch.ops.aten.squeeze.dim(squeeze_6, 2);  squeeze_6 = None
        full_1: "f32[24][1]cpu" = torch.ops.aten.full.default([24], 0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        as_strided_scatter: "f32[24][1]cpu" = torch.ops.aten.as_strided_scatter.default(full_1, squeeze_7, [3, 8], [8, 1], 0);  full_1 = squeeze_7 = None
        as_strided_7: "f32[3, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.as_strided.default(as_strided_scatter, [3, 8, 1, 1], [8, 1, 1, 1], 0);  as_strided_scatter = None
        expand_1: "f32[3, 8, 3, 5][8, 1, 0, 0]cpu" = torch.ops.aten.expand.default(as_strided_7, [3, 8, 3, 5]);  as_strided_7 = None
        div_3: "f32[3, 8, 3, 5][120, 15, 5, 1]cpu" = torch.ops.aten.div.Scalar(expand_1, 15);  expand_1 = None
        avg_pool2d_backward: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.avg_pool2d_backward.default(div_3, add_9, [2, 2], [2, 2], [0, 0], False, True, None);  div_3 = add_9 = None
        convolution_backward = torch.ops.aten.convolution_backward.default(avg_pool2d_backward, div, primals_13, [8], [1, 1], [0, 0], [1, 1], False, [0, 0], 1, [True, True, True]);  div = primals_13 = None
        getitem_6: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = convolution_backward[0]
        getitem_7: "f32[8, 8, 1, 1][8, 1, 8, 8]cpu" = convolution_backward[1]
        getitem_8: "f32[8][1]cpu" = convolution_backward[2];  convolution_backward = None
        sub: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.sub.Tensor(convolution_1, getitem_5)
        mul_3: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.mul.Tensor(sub, rsqrt_1);  sub = None
        unsqueeze_4: "f32[8, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(primals_11, -1)
        unsqueeze_5: "f32[8, 1, 1][1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_4, -1);  unsqueeze_4 = None
        mul_9: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.mul.Tensor(mul_3, unsqueeze_5);  mul_3 = unsqueeze_5 = None
        unsqueeze_6: "f32[8, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(primals_12, -1);  primals_12 = None
        unsqueeze_7: "f32[8, 1, 1][1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_6, -1);  unsqueeze_6 = None
        add_7: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.add.Tensor(mul_9, unsqueeze_7);  mul_9 = unsqueeze_7 = None
        sigmoid: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.sigmoid.default(add_7)
        mul_16: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.mul.Tensor(getitem_6, sigmoid);  getitem_6 = None
        sub_4: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.sub.Tensor(1, sigmoid);  sigmoid = None
        mul_17: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.mul.Tensor(add_7, sub_4);  add_7 = sub_4 = None
        add_10: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.add.Tensor(mul_17, 1);  mul_17 = None
        mul_18: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.mul.Tensor(mul_16, add_10);  mul_16 = add_10 = None
        squeeze_2: "f32[8][1]cpu" = torch.ops.aten.squeeze.dims(getitem_5, [0, 2, 3]);  getitem_5 = None
        unsqueeze_10: "f32[1, 8][8, 1]cpu" = torch.ops.aten.unsqueeze.default(squeeze_2, 0);  squeeze_2 = None
        unsqueeze_11: "f32[1, 8, 1][8, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_10, 2);  unsqueeze_10 = None
        unsqueeze_12: "f32[1, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_11, 3);  unsqueeze_11 = None
        sum_6: "f32[8][1]cpu" = torch.ops.aten.sum.dim_IntList(mul_18, [0, 2, 3])
        sub_5: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.sub.Tensor(convolution_1, unsqueeze_12);  convolution_1 = unsqueeze_12 = None
        mul_19: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.mul.Tensor(mul_18, sub_5)
        sum_7: "f32[8][1]cpu" = torch.ops.aten.sum.dim_IntList(mul_19, [0, 2, 3]);  mul_19 = None
        mul_20: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(sum_6, 0.005555555555555556)
        unsqueeze_13: "f32[1, 8][8, 1]cpu" = torch.ops.aten.unsqueeze.default(mul_20, 0);  mul_20 = None
        unsqueeze_14: "f32[1, 8, 1][8, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_13, 2);  unsqueeze_13 = None
        unsqueeze_15: "f32[1, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_14, 3);  unsqueeze_14 = None
        mul_21: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(sum_7, 0.005555555555555556)
        squeeze_3: "f32[8][1]cpu" = torch.ops.aten.squeeze.dims(rsqrt_1, [0, 2, 3]);  rsqrt_1 = None
        mul_22: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(squeeze_3, squeeze_3)
        mul_23: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(mul_21, mul_22);  mul_21 = mul_22 = None
        unsqueeze_16: "f32[1, 8][8, 1]cpu" = torch.ops.aten.unsqueeze.default(mul_23, 0);  mul_23 = None
        unsqueeze_17: "f32[1, 8, 1][8, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_16, 2);  unsqueeze_16 = None
        unsqueeze_18: "f32[1, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_17, 3);  unsqueeze_17 = None
        mul_24: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(squeeze_3, primals_11);  primals_11 = None
        unsqueeze_19: "f32[1, 8][8, 1]cpu" = torch.ops.aten.unsqueeze.default(mul_24, 0);  mul_24 = None
        unsqueeze_20: "f32[1, 8, 1][8, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_19, 2);  unsqueeze_19 = None
        unsqueeze_21: "f32[1, 8, 1, 1][8, 1, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(unsqueeze_20, 3);  unsqueeze_20 = None
        mul_25: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.mul.Tensor(sub_5, unsqueeze_18);  sub_5 = unsqueeze_18 = None
        sub_7: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.sub.Tensor(mul_18, mul_25);  mul_18 = mul_25 = None
        sub_8: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.sub.Tensor(sub_7, unsqueeze_15);  sub_7 = unsqueeze_15 = None
        mul_26: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.mul.Tensor(sub_8, unsqueeze_21);  sub_8 = unsqueeze_21 = None
        mul_27: "f32[8][1]cpu" = torch.ops.aten.mul.Tensor(sum_7, squeeze_3);  sum_7 = squeeze_3 = None
        convolution_backward_1 = torch.ops.aten.convolution_backward.default(mul_26, getitem_2, primals_6, [8], [1, 1], [1, 1], [1, 1], False, [0, 0], 8, [True, True, True]);  mul_26 = getitem_2 = primals_6 = None
        getitem_9: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = convolution_backward_1[0]
        getitem_10: "f32[8, 1, 3, 3][9, 1, 3, 1]cpu" = convolution_backward_1[1]
        getitem_11: "f32[8][1]cpu" = convolution_backward_1[2];  convolution_backward_1 = None
        add_11: "f32[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.aten.add.Tensor(avg_pool2d_backward, getitem_9);  avg_pool2d_backward = getitem_9 = None
        full_default_5: "f32[24, 273][273, 1]cpu" = torch.ops.aten.full.default([24, 273], 0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        clone_1: "f32[3, 8, 6, 10][480, 60, 10, 1]cpu" = torch.ops.aten.clone.default(add_11, memory_format = torch.contiguous_format);  add_11 = None
        view_6: "f32[24, 60][60, 1]cpu" = torch.ops.aten.view.default(clone_1, [24, 60]);  clone_1 = None
        _low_memory_max_pool_offsets_to_indices: "i64[3, 8, 6, 10][480, 1, 80, 8]cpu" = torch.ops.prims._low_memory_max_pool_offsets_to_indices.default(getitem_3, [3, 3], [13, 21], [2, 2], [0, 0], [1, 1]);  getitem_3 = None
        clone_2: "i64[3, 8, 6, 10][480, 60, 10, 1]cpu" = torch.ops.aten.clone.default(_low_memory_max_pool_offsets_to_indices, memory_format = torch.contiguous_format);  _low_memory_max_pool_offsets_to_indices = None
        view_7: "i64[24, 60][60, 1]cpu" = torch.ops.aten.view.default(clone_2, [24, 60]);  clone_2 = None
        scatter_add: "f32[24, 273][273, 1]cpu" = torch.ops.aten.scatter_add.default(full_default_5, 1, view_7, view_6);  full_default_5 = view_7 = view_6 = None
        view_8: "f32[3, 8, 13, 21][2184, 273, 21, 1]cpu" = torch.ops.aten.view.default(scatter_add, [3, 8, 13, 21]);  scatter_add = None
        clone_3: "f32[3, 8, 13, 21][2184, 1, 168, 8]cpu" = torch.ops.aten.clone.default(view_8, memory_format = torch.channels_last);  view_8 = None
        where_4: "f32[3, 8, 13, 21][2184, 1, 168, 8]cpu" = torch.ops.aten.where.self(le, full_default_4, clone_3);  le = full_default_4 = clone_3 = None
        convolution_backward_2 = torch.ops.aten.convolution_backward.default(where_4, add_2, primals_4, [8], [1, 1], [1, 1], [1, 1], False, [0, 0], 1, [True, True, True]);  where_4 = add_2 = primals_4 = None
        getitem_12: "f32[3, 3, 13, 21][819, 1, 63, 3]cpu" = convolution_backward_2[0]
        getitem_13: "f32[8, 3, 3, 3][27, 1, 9, 3]cpu" = convolution_backward_2[1]
        getitem_14: "f32[8][1]cpu" = convolution_backward_2[2];  convolution_backward_2 = None
        mul_28: "f32[3, 3, 13, 21][819, 1, 63, 3]cpu" = torch.ops.aten.mul.Tensor(getitem_12, primals_3);  primals_3 = None
        view_9: "f32[3, 3, 273][819, 1, 3]cpu" = torch.ops.aten.view.default(mul_28, [3, 3, 273]);  mul_28 = None
        sum_8: "f32[3, 3][3, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_9, [2]);  view_9 = None
        view_10: "f32[3, 3, 273][819, 1, 3]cpu" = torch.ops.aten.view.default(getitem_12, [3, 3, 273]);  getitem_12 = None
        sum_9: "f32[3, 3][3, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_10, [2]);  view_10 = None
        view_11: "f32[3, 1, 3][3, 3, 1]cpu" = torch.ops.aten.view.default(sum_8, [3, 1, 3]);  sum_8 = None
        view_12: "f32[3, 1, 3][3, 3, 1]cpu" = torch.ops.aten.view.default(sum_9, [3, 1, 3])
        mul_29: "f32[3, 1, 3][3, 3, 1]cpu" = torch.ops.aten.mul.Tensor(view_12, unsqueeze_22);  view_12 = unsqueeze_22 = None
        sub_9: "f32[3, 1, 3][3, 3, 1]cpu" = torch.ops.aten.sub.Tensor(view_11, mul_29);  view_11 = mul_29 = None
        mul_30: "f32[3, 1, 3][3, 3, 1]cpu" = torch.ops.aten.mul.Tensor(sub_9, unsqueeze_23);  sub_9 = unsqueeze_23 = None
        sum_10: "f32[1, 3][3, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_30, [0]);  mul_30 = None
        view_13: "f32[3][1]cpu" = torch.ops.aten.view.default(sum_10, [3]);  sum_10 = None
        sum_11: "f32[3][1]cpu" = torch.ops.aten.sum.dim_IntList(sum_9, [0]);  sum_9 = None
        return (view_13, sum_11, None, getitem_13, getitem_14, getitem_10, getitem_11, None, None, None, mul_27, sum_6, getitem_7, getitem_8, mm_1, view_4, None)
