# Printed by PyTorch 2.14.1: see scripts/print-graphs.

case gated-mlp-dynamic-decomposed-inference
class <lambda>(torch.nn.Module):
    def forward(self, arg0_1: "f32[16][1]cpu", arg1_1: "Sym(s77)", arg2_1: "Sym(s27)", arg3_1: "f32[s77, s27, 16][16*s27, 16, 1]cpu", arg4_1: "f32[48, 16][16, 1]cpu", arg5_1: "f32[16, 24][24, 1]cpu", arg6_1: "f32[12, 16][16, 1]cpu", arg7_1: "f32[12][1]cpu"):
        pow_1: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.pow.Tensor_Scalar(arg3_1, 2)
        mean: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.mean.dim(pow_1, [2], True);  pow_1 = None
        add_12: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.add.Scalar(mean, 1.1920928955078125e-07);  mean = None
        rsqrt: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add_12);  add_12 = None
        mul_11: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(arg3_1, rsqrt);  rsqrt = None
        mul_15: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_11, arg0_1);  mul_11 = arg0_1 = None
        convert_element_type: "bf16[48, 16][16, 1]cpu" = torch.ops.prims.convert_element_type.default(arg4_1, torch.bfloat16);  arg4_1 = None
        convert_element_type_1: "bf16[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.prims.convert_element_type.default(mul_15, torch.bfloat16);  mul_15 = None
        permute: "bf16[16, 48][1, 16]cpu" = torch.ops.aten.permute.default(convert_element_type, [1, 0]);  convert_element_type = None
        mul_34: "Sym(s27*s77)" = arg1_1 * arg2_1
        view: "bf16[s27*s77, 16][16, 1]cpu" = torch.ops.aten.view.default(convert_element_type_1, [mul_34, 16]);  convert_element_type_1 = None
        mm: "bf16[s27*s77, 48][48, 1]cpu" = torch.ops.aten.mm.default(view, permute);  view = permute = None
        view_1: "bf16[s77, s27, 48][48*s27, 48, 1]cpu" = torch.ops.aten.view.default(mm, [arg1_1, arg2_1, 48]);  mm = None
        split = torch.ops.aten.split.Tensor(view_1, 24, -1);  view_1 = None
        getitem: "bf16[s77, s27, 24][48*s27, 48, 1]cpu" = split[0]
        getitem_1: "bf16[s77, s27, 24][48*s27, 48, 1]cpu" = split[1];  split = None
        convert_element_type_4: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.prims.convert_element_type.default(getitem, torch.float32);  getitem = None
        neg: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.neg.default(convert_element_type_4)
        exp: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.exp.default(neg);  neg = None
        add_51: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.add.Tensor(exp, 1);  exp = None
        div: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.div.Tensor(convert_element_type_4, add_51);  convert_element_type_4 = add_51 = None
        convert_element_type_5: "bf16[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.prims.convert_element_type.default(div, torch.bfloat16);  div = None
        mul_64: "bf16[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(convert_element_type_5, getitem_1);  convert_element_type_5 = getitem_1 = None
        convert_element_type_6: "bf16[16, 24][24, 1]cpu" = torch.ops.prims.convert_element_type.default(arg5_1, torch.bfloat16);  arg5_1 = None
        permute_1: "bf16[24, 16][1, 24]cpu" = torch.ops.aten.permute.default(convert_element_type_6, [1, 0]);  convert_element_type_6 = None
        view_2: "bf16[s27*s77, 24][24, 1]cpu" = torch.ops.aten.view.default(mul_64, [mul_34, 24]);  mul_64 = mul_34 = None
        mm_1: "bf16[s27*s77, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_2, permute_1);  view_2 = permute_1 = None
        view_3: "bf16[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.view.default(mm_1, [arg1_1, arg2_1, 16]);  mm_1 = arg1_1 = arg2_1 = None
        add_70: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.add.Tensor(arg3_1, view_3);  arg3_1 = view_3 = None
        select: "f32[s77, 16][16*s27, 1]cpu" = torch.ops.aten.select.int(add_70, 1, -1);  add_70 = None
        permute_2: "f32[16, 12][1, 16]cpu" = torch.ops.aten.permute.default(arg6_1, [1, 0]);  arg6_1 = None
        addmm: "f32[s77, 12][12, 1]cpu" = torch.ops.aten.addmm.default(arg7_1, select, permute_2);  arg7_1 = select = permute_2 = None
        glu: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.glu.default(addmm);  addmm = None
        return (glu,)

case gated-mlp-dynamic-decomposed-forward
class GraphModule(torch.nn.Module):
    def forward(self, primals_1: "f32[16][1]cpu", primals_2: "Sym(s77)", primals_3: "Sym(s27)", primals_4: "f32[s77, s27, 16][16*s27, 16, 1]cpu", primals_5: "f32[48, 16][16, 1]cpu", primals_6: "f32[16, 24][24, 1]cpu", primals_7: "f32[12, 16][16, 1]cpu", primals_8: "f32[12][1]cpu", primals_9: "i64[s77][1]cpu"):
        pow_1: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.pow.Tensor_Scalar(primals_4, 2)
        mean: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.mean.dim(pow_1, [2], True);  pow_1 = None
        add_12: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.add.Scalar(mean, 1.1920928955078125e-07);  mean = None
        rsqrt: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add_12);  add_12 = None
        mul_11: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(primals_4, rsqrt)
        mul_15: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_11, primals_1);  mul_11 = primals_1 = None
        convert_element_type: "bf16[48, 16][16, 1]cpu" = torch.ops.prims.convert_element_type.default(primals_5, torch.bfloat16);  primals_5 = None
        convert_element_type_1: "bf16[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.prims.convert_element_type.default(mul_15, torch.bfloat16);  mul_15 = None
        permute: "bf16[16, 48][1, 16]cpu" = torch.ops.aten.permute.default(convert_element_type, [1, 0]);  convert_element_type = None
        mul_31: "Sym(s27*s77)" = primals_2 * primals_3
        view: "bf16[s27*s77, 16][16, 1]cpu" = torch.ops.aten.view.default(convert_element_type_1, [mul_31, 16]);  convert_element_type_1 = None
        mm: "bf16[s27*s77, 48][48, 1]cpu" = torch.ops.aten.mm.default(view, permute)
        view_1: "bf16[s77, s27, 48][48*s27, 48, 1]cpu" = torch.ops.aten.view.default(mm, [primals_2, primals_3, 48])
        split = torch.ops.aten.split.Tensor(view_1, 24, -1);  view_1 = None
        getitem: "bf16[s77, s27, 24][48*s27, 48, 1]cpu" = split[0]
        getitem_1: "bf16[s77, s27, 24][48*s27, 48, 1]cpu" = split[1];  split = None
        convert_element_type_4: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.prims.convert_element_type.default(getitem, torch.float32);  getitem = None
        neg: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.neg.default(convert_element_type_4)
        exp: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.exp.default(neg);  neg = None
        add_51: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.add.Tensor(exp, 1);  exp = None
        div: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.div.Tensor(convert_element_type_4, add_51);  convert_element_type_4 = add_51 = None
        convert_element_type_5: "bf16[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.prims.convert_element_type.default(div, torch.bfloat16);  div = None
        mul_61: "bf16[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(convert_element_type_5, getitem_1);  convert_element_type_5 = getitem_1 = None
        convert_element_type_6: "bf16[16, 24][24, 1]cpu" = torch.ops.prims.convert_element_type.default(primals_6, torch.bfloat16);  primals_6 = None
        permute_1: "bf16[24, 16][1, 24]cpu" = torch.ops.aten.permute.default(convert_element_type_6, [1, 0]);  convert_element_type_6 = None
        view_2: "bf16[s27*s77, 24][24, 1]cpu" = torch.ops.aten.view.default(mul_61, [mul_31, 24]);  mul_61 = None
        mm_1: "bf16[s27*s77, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_2, permute_1)
        view_3: "bf16[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.view.default(mm_1, [primals_2, primals_3, 16]);  mm_1 = None
        add_70: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.add.Tensor(primals_4, view_3);  view_3 = None
        select: "f32[s77, 16][16*s27, 1]cpu" = torch.ops.aten.select.int(add_70, 1, -1);  add_70 = None
        permute_2: "f32[16, 12][1, 16]cpu" = torch.ops.aten.permute.default(primals_7, [1, 0])
        addmm: "f32[s77, 12][12, 1]cpu" = torch.ops.aten.addmm.default(primals_8, select, permute_2);  primals_8 = permute_2 = None
        glu: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.glu.default(addmm)
        amax: "f32[s77, 1][1, 1]cpu" = torch.ops.aten.amax.default(glu, [1], True)
        sub_39: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(glu, amax)
        exp_1: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.exp.default(sub_39)
        sum_1: "f32[s77, 1][1, 1]cpu" = torch.ops.aten.sum.dim_IntList(exp_1, [1], True);  exp_1 = None
        log: "f32[s77, 1][1, 1]cpu" = torch.ops.aten.log.default(sum_1);  sum_1 = None
        sub_40: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(sub_39, log);  sub_39 = None
        ne_8: "b8[s77][1]cpu" = torch.ops.aten.ne.Scalar(primals_9, -100)
        full_default: "i64[][]cpu" = torch.ops.aten.full.default([], 0, dtype = torch.int64, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where: "i64[s77][1]cpu" = torch.ops.aten.where.self(ne_8, primals_9, full_default);  full_default = None
        unsqueeze: "i64[s77, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(where, 1);  where = None
        gather: "f32[s77, 1][1, 1]cpu" = torch.ops.aten.gather.default(sub_40, 1, unsqueeze);  sub_40 = unsqueeze = None
        squeeze: "f32[s77][1]cpu" = torch.ops.aten.squeeze.dim(gather, 1);  gather = None
        neg_1: "f32[s77][1]cpu" = torch.ops.aten.neg.default(squeeze);  squeeze = None
        full_default_1: "f32[][]cpu" = torch.ops.aten.full.default([], 0.0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where_1: "f32[s77][1]cpu" = torch.ops.aten.where.self(ne_8, neg_1, full_default_1);  ne_8 = neg_1 = full_default_1 = None
        ne_10: "b8[s77][1]cpu" = torch.ops.aten.ne.Scalar(primals_9, -100)
        sum_2: "i64[][]cpu" = torch.ops.aten.sum.default(ne_10)
        convert_element_type_9: "f32[][]cpu" = torch.ops.prims.convert_element_type.default(sum_2, torch.float32);  sum_2 = None
        sum_3: "f32[][]cpu" = torch.ops.aten.sum.default(where_1);  where_1 = None
        div_1: "f32[][]cpu" = torch.ops.aten.div.Tensor(sum_3, convert_element_type_9);  sum_3 = convert_element_type_9 = None
        permute_9: "bf16[16, 24][24, 1]cpu" = torch.ops.aten.permute.default(permute_1, [1, 0]);  permute_1 = None
        permute_13: "bf16[48, 16][16, 1]cpu" = torch.ops.aten.permute.default(permute, [1, 0]);  permute = None
        return (div_1, primals_4, primals_7, primals_9, rsqrt, view, mm, view_2, select, addmm, glu, amax, log, ne_10, permute_9, permute_13, primals_2, primals_3, mul_31)

case gated-mlp-dynamic-decomposed-backward
class GraphModule(torch.nn.Module):
    def forward(self, primals_2: "Sym(s77)", primals_3: "Sym(s27)", mul_31: "Sym(s27*s77)", primals_4: "f32[s77, s27, 16][16*s27, 16, 1]cpu", primals_7: "f32[12, 16][16, 1]cpu", primals_9: "i64[s77][1]cpu", rsqrt: "f32[s77, s27, 1][s27, 1, 1]cpu", view: "bf16[s27*s77, 16][16, 1]cpu", mm: "bf16[s27*s77, 48][48, 1]cpu", view_2: "bf16[s27*s77, 24][24, 1]cpu", select: "f32[s77, 16][16*s27, 1]cpu", addmm: "f32[s77, 12][12, 1]cpu", glu: "f32[s77, 6][6, 1]cpu", amax: "f32[s77, 1][1, 1]cpu", log: "f32[s77, 1][1, 1]cpu", ne_10: "b8[s77][1]cpu", permute_9: "bf16[16, 24][24, 1]cpu", permute_13: "bf16[48, 16][16, 1]cpu", tangents_1: "f32[][]cpu"):
        sum_2: "i64[][]cpu" = torch.ops.aten.sum.default(ne_10);  ne_10 = None
        convert_element_type_9: "f32[][]cpu" = torch.ops.prims.convert_element_type.default(sum_2, torch.float32);  sum_2 = None
        div_2: "f32[][]cpu" = torch.ops.aten.div.Tensor(tangents_1, convert_element_type_9);  tangents_1 = convert_element_type_9 = None
        unsqueeze_1: "i64[s77, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(primals_9, 1);  primals_9 = None
        ne_11: "b8[s77, 1][1, 1]cpu" = torch.ops.aten.ne.Scalar(unsqueeze_1, -100)
        full_default_2: "i64[][]cpu" = torch.ops.aten.full.default([], 0, dtype = torch.int64, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where_2: "i64[s77, 1][1, 1]cpu" = torch.ops.aten.where.self(ne_11, unsqueeze_1, full_default_2);  unsqueeze_1 = full_default_2 = None
        iota_default: "i64[6][1]cpu" = torch.ops.prims.iota.default(6, start = 0, step = 1, dtype = torch.int64, device = device(type='cpu'), requires_grad = False)
        view_default: "i64[1, 6][6, 1]cpu" = torch.ops.aten.view.default(iota_default, [1, 6]);  iota_default = None
        expand_default: "i64[s77, 6][1, 0]cpu" = torch.ops.aten.expand.default(where_2, [primals_2, 6]);  where_2 = None
        eq_tensor: "b8[s77, 6][6, 1]cpu" = torch.ops.aten.eq.Tensor(expand_default, view_default);  expand_default = view_default = None
        scalar_tensor_default: "f32[][]cpu" = torch.ops.aten.scalar_tensor.default(0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'))
        scalar_tensor_default_1: "f32[][]cpu" = torch.ops.aten.scalar_tensor.default(-1.0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'))
        where_self: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.where.self(eq_tensor, scalar_tensor_default_1, scalar_tensor_default);  eq_tensor = scalar_tensor_default_1 = scalar_tensor_default = None
        full_default_4: "f32[][]cpu" = torch.ops.aten.full.default([], 0.0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where_3: "f32[s77, 1][1, 1]cpu" = torch.ops.aten.where.self(ne_11, div_2, full_default_4);  ne_11 = div_2 = full_default_4 = None
        mul_104: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(where_self, where_3);  where_self = where_3 = None
        sub_39: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(glu, amax);  glu = amax = None
        sub_40: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(sub_39, log);  sub_39 = log = None
        exp_2: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.exp.default(sub_40);  sub_40 = None
        sum_4: "f32[s77, 1][1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_104, [1], True)
        mul_105: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(exp_2, sum_4);  exp_2 = sum_4 = None
        sub_43: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(mul_104, mul_105);  mul_104 = mul_105 = None
        slice_2: "f32[s77, 6][12, 1]cpu" = torch.ops.aten.slice.Tensor(addmm, 1, 0, 6)
        slice_3: "f32[s77, 6][12, 1]cpu" = torch.ops.aten.slice.Tensor(addmm, 1, 6, 12);  addmm = None
        sigmoid: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.sigmoid.default(slice_3);  slice_3 = None
        sub_44: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(1.0, sigmoid)
        mul_106: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(sub_44, sigmoid);  sub_44 = None
        mul_107: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(mul_106, slice_2);  mul_106 = slice_2 = None
        mul_108: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(mul_107, sub_43);  mul_107 = None
        mul_109: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(sigmoid, sub_43);  sigmoid = sub_43 = None
        cat: "f32[s77, 12][12, 1]cpu" = torch.ops.aten.cat.default([mul_109, mul_108], 1);  mul_109 = mul_108 = None
        permute_2: "f32[16, 12][1, 16]cpu" = torch.ops.aten.permute.default(primals_7, [1, 0]);  primals_7 = None
        permute_3: "f32[12, 16][16, 1]cpu" = torch.ops.aten.permute.default(permute_2, [1, 0]);  permute_2 = None
        mm_2: "f32[s77, 16][16, 1]cpu" = torch.ops.aten.mm.default(cat, permute_3);  permute_3 = None
        permute_4: "f32[12, s77][1, 12]cpu" = torch.ops.aten.permute.default(cat, [1, 0])
        mm_3: "f32[12, 16][16, 1]cpu" = torch.ops.aten.mm.default(permute_4, select);  permute_4 = select = None
        sum_5: "f32[1, 12][12, 1]cpu" = torch.ops.aten.sum.dim_IntList(cat, [0], True);  cat = None
        view_4: "f32[12][1]cpu" = torch.ops.aten.view.default(sum_5, [12]);  sum_5 = None
        full_default_5: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.full.default([primals_2, primals_3, 16], 0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        select_scatter: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.select_scatter.default(full_default_5, mm_2, 1, -1);  full_default_5 = mm_2 = None
        convert_element_type_10: "bf16[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.prims.convert_element_type.default(select_scatter, torch.bfloat16);  select_scatter = None
        view_5: "bf16[s27*s77, 16][16, 1]cpu" = torch.ops.aten.view.default(convert_element_type_10, [mul_31, 16]);  convert_element_type_10 = None
        permute_7: "bf16[16, s27*s77][1, 16]cpu" = torch.ops.aten.permute.default(view_5, [1, 0])
        mm_4: "bf16[16, 24][24, 1]cpu" = torch.ops.aten.mm.default(permute_7, view_2);  permute_7 = view_2 = None
        mm_5: "bf16[s27*s77, 24][24, 1]cpu" = torch.ops.aten.mm.default(view_5, permute_9);  view_5 = permute_9 = None
        view_6: "bf16[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.view.default(mm_5, [primals_2, primals_3, 24]);  mm_5 = None
        convert_element_type_15: "f32[16, 24][24, 1]cpu" = torch.ops.prims.convert_element_type.default(mm_4, torch.float32);  mm_4 = None
        view_1: "bf16[s77, s27, 48][48*s27, 48, 1]cpu" = torch.ops.aten.view.default(mm, [primals_2, primals_3, 48]);  mm = None
        split = torch.ops.aten.split.Tensor(view_1, 24, -1);  view_1 = None
        getitem: "bf16[s77, s27, 24][48*s27, 48, 1]cpu" = split[0]
        getitem_1: "bf16[s77, s27, 24][48*s27, 48, 1]cpu" = split[1];  split = None
        convert_element_type_4: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.prims.convert_element_type.default(getitem, torch.float32);  getitem = None
        neg: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.neg.default(convert_element_type_4)
        exp: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.exp.default(neg);  neg = None
        add_51: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.add.Tensor(exp, 1);  exp = None
        div: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.div.Tensor(convert_element_type_4, add_51);  add_51 = None
        convert_element_type_5: "bf16[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.prims.convert_element_type.default(div, torch.bfloat16);  div = None
        mul_110: "bf16[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(view_6, convert_element_type_5);  convert_element_type_5 = None
        mul_111: "bf16[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(view_6, getitem_1);  view_6 = getitem_1 = None
        convert_element_type_16: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.prims.convert_element_type.default(mul_111, torch.float32);  mul_111 = None
        sigmoid_1: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.sigmoid.default(convert_element_type_4)
        mul_112: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(convert_element_type_16, sigmoid_1);  convert_element_type_16 = None
        sub_45: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.sub.Tensor(1, sigmoid_1);  sigmoid_1 = None
        mul_113: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(convert_element_type_4, sub_45);  convert_element_type_4 = sub_45 = None
        add_94: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.add.Tensor(mul_113, 1);  mul_113 = None
        mul_114: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(mul_112, add_94);  mul_112 = add_94 = None
        convert_element_type_18: "bf16[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.prims.convert_element_type.default(mul_114, torch.bfloat16);  mul_114 = None
        cat_1: "bf16[s77, s27, 48][48*s27, 48, 1]cpu" = torch.ops.aten.cat.default([convert_element_type_18, mul_110], 2);  convert_element_type_18 = mul_110 = None
        view_7: "bf16[s27*s77, 48][48, 1]cpu" = torch.ops.aten.view.default(cat_1, [mul_31, 48]);  cat_1 = mul_31 = None
        permute_11: "bf16[48, s27*s77][1, 48]cpu" = torch.ops.aten.permute.default(view_7, [1, 0])
        mm_6: "bf16[48, 16][16, 1]cpu" = torch.ops.aten.mm.default(permute_11, view);  permute_11 = view = None
        mm_7: "bf16[s27*s77, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_7, permute_13);  view_7 = permute_13 = None
        view_8: "bf16[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.view.default(mm_7, [primals_2, primals_3, 16]);  mm_7 = primals_2 = primals_3 = None
        convert_element_type_23: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.prims.convert_element_type.default(view_8, torch.float32);  view_8 = None
        convert_element_type_24: "f32[48, 16][16, 1]cpu" = torch.ops.prims.convert_element_type.default(mm_6, torch.float32);  mm_6 = None
        mul_11: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(primals_4, rsqrt);  primals_4 = rsqrt = None
        mul_115: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(convert_element_type_23, mul_11);  convert_element_type_23 = mul_11 = None
        sum_6: "f32[1, 1, 16][16, 16, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_115, [0, 1], True);  mul_115 = None
        view_9: "f32[16][1]cpu" = torch.ops.aten.view.default(sum_6, [16]);  sum_6 = None
        return (view_9, None, None, None, convert_element_type_24, convert_element_type_15, mm_3, view_4, None)
