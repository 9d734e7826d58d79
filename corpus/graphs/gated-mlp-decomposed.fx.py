# Printed by PyTorch 2.14.1: see scripts/print-graphs.

case gated-mlp-decomposed-inference
class <lambda>(torch.nn.Module):
    def forward(self, arg0_1: "f32[16][1]cpu", arg1_1: "f32[3, 7, 16][112, 16, 1]cpu", arg2_1: "f32[48, 16][16, 1]cpu", arg3_1: "f32[16, 24][24, 1]cpu", arg4_1: "f32[12, 16][16, 1]cpu", arg5_1: "f32[12][1]cpu"):
        pow_1: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.pow.Tensor_Scalar(arg1_1, 2)
        mean: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.mean.dim(pow_1, [2], True);  pow_1 = None
        add: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.add.Scalar(mean, 1.1920928955078125e-07);  mean = None
        rsqrt: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add);  add = None
        mul: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(arg1_1, rsqrt);  rsqrt = None
        mul_1: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul, arg0_1);  mul = arg0_1 = None
        convert_element_type: "bf16[48, 16][16, 1]cpu" = torch.ops.prims.convert_element_type.default(arg2_1, torch.bfloat16);  arg2_1 = None
        convert_element_type_1: "bf16[3, 7, 16][112, 16, 1]cpu" = torch.ops.prims.convert_element_type.default(mul_1, torch.bfloat16);  mul_1 = None
        permute: "bf16[16, 48][1, 16]cpu" = torch.ops.aten.permute.default(convert_element_type, [1, 0]);  convert_element_type = None
        view: "bf16[21, 16][16, 1]cpu" = torch.ops.aten.view.default(convert_element_type_1, [21, 16]);  convert_element_type_1 = None
        mm: "bf16[21, 48][48, 1]cpu" = torch.ops.aten.mm.default(view, permute);  view = permute = None
        view_1: "bf16[3, 7, 48][336, 48, 1]cpu" = torch.ops.aten.view.default(mm, [3, 7, 48]);  mm = None
        split = torch.ops.aten.split.Tensor(view_1, 24, -1);  view_1 = None
        getitem: "bf16[3, 7, 24][336, 48, 1]cpu" = split[0]
        getitem_1: "bf16[3, 7, 24][336, 48, 1]cpu" = split[1];  split = None
        convert_element_type_4: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.prims.convert_element_type.default(getitem, torch.float32);  getitem = None
        neg: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.neg.default(convert_element_type_4)
        exp: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.exp.default(neg);  neg = None
        add_1: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.add.Tensor(exp, 1);  exp = None
        div: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.div.Tensor(convert_element_type_4, add_1);  convert_element_type_4 = add_1 = None
        convert_element_type_5: "bf16[3, 7, 24][168, 24, 1]cpu" = torch.ops.prims.convert_element_type.default(div, torch.bfloat16);  div = None
        mul_2: "bf16[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(convert_element_type_5, getitem_1);  convert_element_type_5 = getitem_1 = None
        convert_element_type_6: "bf16[16, 24][24, 1]cpu" = torch.ops.prims.convert_element_type.default(arg3_1, torch.bfloat16);  arg3_1 = None
        permute_1: "bf16[24, 16][1, 24]cpu" = torch.ops.aten.permute.default(convert_element_type_6, [1, 0]);  convert_element_type_6 = None
        view_2: "bf16[21, 24][24, 1]cpu" = torch.ops.aten.view.default(mul_2, [21, 24]);  mul_2 = None
        mm_1: "bf16[21, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_2, permute_1);  view_2 = permute_1 = None
        view_3: "bf16[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.view.default(mm_1, [3, 7, 16]);  mm_1 = None
        add_2: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(arg1_1, view_3);  arg1_1 = view_3 = None
        select: "f32[3, 16][112, 1]cpu" = torch.ops.aten.select.int(add_2, 1, -1);  add_2 = None
        permute_2: "f32[16, 12][1, 16]cpu" = torch.ops.aten.permute.default(arg4_1, [1, 0]);  arg4_1 = None
        addmm: "f32[3, 12][12, 1]cpu" = torch.ops.aten.addmm.default(arg5_1, select, permute_2);  arg5_1 = select = permute_2 = None
        glu: "f32[3, 6][6, 1]cpu" = torch.ops.aten.glu.default(addmm);  addmm = None
        return (glu,)

case gated-mlp-decomposed-forward
class GraphModule(torch.nn.Module):
    def forward(self, primals_1: "f32[16][1]cpu", primals_2: "f32[3, 7, 16][112, 16, 1]cpu", primals_3: "f32[48, 16][16, 1]cpu", primals_4: "f32[16, 24][24, 1]cpu", primals_5: "f32[12, 16][16, 1]cpu", primals_6: "f32[12][1]cpu", primals_7: "i64[3][1]cpu"):
        pow_1: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.pow.Tensor_Scalar(primals_2, 2)
        mean: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.mean.dim(pow_1, [2], True);  pow_1 = None
        add: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.add.Scalar(mean, 1.1920928955078125e-07);  mean = None
        rsqrt: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add);  add = None
        mul: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(primals_2, rsqrt)
        mul_1: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul, primals_1);  mul = primals_1 = None
        convert_element_type: "bf16[48, 16][16, 1]cpu" = torch.ops.prims.convert_element_type.default(primals_3, torch.bfloat16);  primals_3 = None
        convert_element_type_1: "bf16[3, 7, 16][112, 16, 1]cpu" = torch.ops.prims.convert_element_type.default(mul_1, torch.bfloat16);  mul_1 = None
        permute: "bf16[16, 48][1, 16]cpu" = torch.ops.aten.permute.default(convert_element_type, [1, 0]);  convert_element_type = None
        view: "bf16[21, 16][16, 1]cpu" = torch.ops.aten.view.default(convert_element_type_1, [21, 16]);  convert_element_type_1 = None
        mm: "bf16[21, 48][48, 1]cpu" = torch.ops.aten.mm.default(view, permute)
        view_1: "bf16[3, 7, 48][336, 48, 1]cpu" = torch.ops.aten.view.default(mm, [3, 7, 48])
        split = torch.ops.aten.split.Tensor(view_1, 24, -1);  view_1 = None
        getitem: "bf16[3, 7, 24][336, 48, 1]cpu" = split[0]
        getitem_1: "bf16[3, 7, 24][336, 48, 1]cpu" = split[1];  split = None
        convert_element_type_4: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.prims.convert_element_type.default(getitem, torch.float32);  getitem = None
        neg: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.neg.default(convert_element_type_4)
        exp: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.exp.default(neg);  neg = None
        add_1: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.add.Tensor(exp, 1);  exp = None
        div: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.div.Tensor(convert_element_type_4, add_1);  convert_element_type_4 = add_1 = None
        convert_element_type_5: "bf16[3, 7, 24][168, 24, 1]cpu" = torch.ops.prims.convert_element_type.default(div, torch.bfloat16);  div = None
        mul_2: "bf16[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(convert_element_type_5, getitem_1);  convert_element_type_5 = getitem_1 = None
        convert_element_type_6: "bf16[16, 24][24, 1]cpu" = torch.ops.prims.convert_element_type.default(primals_4, torch.bfloat16);  primals_4 = None
        permute_1: "bf16[24, 16][1, 24]cpu" = torch.ops.aten.permute.default(convert_element_type_6, [1, 0]);  convert_element_type_6 = None
        view_2: "bf16[21, 24][24, 1]cpu" = torch.ops.aten.view.default(mul_2, [21, 24]);  mul_2 = None
        mm_1: "bf16[21, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_2, permute_1)
        view_3: "bf16[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.view.default(mm_1, [3, 7, 16]);  mm_1 = None
        add_2: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(primals_2, view_3);  view_3 = None
        select: "f32[3, 16][112, 1]cpu" = torch.ops.aten.select.int(add_2, 1, -1);  add_2 = None
        permute_2: "f32[16, 12][1, 16]cpu" = torch.ops.aten.permute.default(primals_5, [1, 0])
        addmm: "f32[3, 12][12, 1]cpu" = torch.ops.aten.addmm.default(primals_6, select, permute_2);  primals_6 = permute_2 = None
        glu: "f32[3, 6][6, 1]cpu" = torch.ops.aten.glu.default(addmm)
        amax: "f32[3, 1][1, 1]cpu" = torch.ops.aten.amax.default(glu, [1], True)
        sub: "f32[3, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(glu, amax)
        exp_1: "f32[3, 6][6, 1]cpu" = torch.ops.aten.exp.default(sub)
        sum_1: "f32[3, 1][1, 1]cpu" = torch.ops.aten.sum.dim_IntList(exp_1, [1], True);  exp_1 = None
        log: "f32[3, 1][1, 1]cpu" = torch.ops.aten.log.default(sum_1);  sum_1 = None
        sub_1: "f32[3, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(sub, log);  sub = None
        ne: "b8[3][1]cpu" = torch.ops.aten.ne.Scalar(primals_7, -100)
        full_default: "i64[][]cpu" = torch.ops.aten.full.default([], 0, dtype = torch.int64, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where: "i64[3][1]cpu" = torch.ops.aten.where.self(ne, primals_7, full_default);  full_default = None
        unsqueeze: "i64[3, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(where, 1);  where = None
        gather: "f32[3, 1][1, 1]cpu" = torch.ops.aten.gather.default(sub_1, 1, unsqueeze);  sub_1 = unsqueeze = None
        squeeze: "f32[3][1]cpu" = torch.ops.aten.squeeze.dim(gather, 1);  gather = None
        neg_1: "f32[3][1]cpu" = torch.ops.aten.neg.default(squeeze);  squeeze = None
        full_default_1: "f32[][]cpu" = torch.ops.aten.full.default([], 0.0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where_1: "f32[3][1]cpu" = torch.ops.aten.where.self(ne, neg_1, full_default_1);  ne = neg_1 = full_default_1 = None
        ne_2: "b8[3][1]cpu" = torch.ops.aten.ne.Scalar(primals_7, -100)
        sum_2: "i64[][]cpu" = torch.ops.aten.sum.default(ne_2)
        convert_element_type_9: "f32[][]cpu" = torch.ops.prims.convert_element_type.default(sum_2, torch.float32);  sum_2 = None
        sum_3: "f32[][]cpu" = torch.ops.aten.sum.default(where_1);  where_1 = None
        div_1: "f32[][]cpu" = torch.ops.aten.div.Tensor(sum_3, convert_element_type_9);  sum_3 = convert_element_type_9 = None
        permute_9: "bf16[16, 24][24, 1]cpu" = torch.ops.aten.permute.default(permute_1, [1, 0]);  permute_1 = None
        permute_13: "bf16[48, 16][16, 1]cpu" = torch.ops.aten.permute.default(permute, [1, 0]);  permute = None
        return (div_1, primals_2, primals_5, primals_7, rsqrt, view, mm, view_2, select, addmm, glu, amax, log, ne_2, permute_9, permute_13)

case gated-mlp-decomposed-backward
class GraphModule(torch.nn.Module):
    def forward(self, primals_2: "f32[3, 7, 16][112, 16, 1]cpu", primals_5: "f32[12, 16][16, 1]cpu", primals_7: "i64[3][1]cpu", rsqrt: "f32[3, 7, 1][7, 1, 1]cpu", view: "bf16[21, 16][16, 1]cpu", mm: "bf16[21, 48][48, 1]cpu", view_2: "bf16[21, 24][24, 1]cpu", select: "f32[3, 16][112, 1]cpu", addmm: "f32[3, 12][12, 1]cpu", glu: "f32[3, 6][6, 1]cpu", amax: "f32[3, 1][1, 1]cpu", log: "f32[3, 1][1, 1]cpu", ne_2: "b8[3][1]cpu", permute_9: "bf16[16, 24][24, 1]cpu", permute_13: "bf16[48, 16][16, 1]cpu", tangents_1: "f32[][]cpu"):
        sum_2: "i64[][]cpu" = torch.ops.aten.sum.default(ne_2);  ne_2 = None
        convert_element_type_9: "f32[][]cpu" = torch.ops.prims.convert_element_type.default(sum_2, torch.float32);  sum_2 = None
        div_2: "f32[][]cpu" = torch.ops.aten.div.Tensor(tangents_1, convert_element_type_9);  tangents_1 = convert_element_type_9 = None
        unsqueeze_1: "i64[3, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(primals_7, 1);  primals_7 = None
        ne_3: "b8[3, 1][1, 1]cpu" = torch.ops.aten.ne.Scalar(unsqueeze_1, -100)
        full_default_2: "i64[][]cpu" = torch.ops.aten.full.default([], 0, dtype = torch.int64, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where_2: "i64[3, 1][1, 1]cpu" = torch.ops.aten.where.self(ne_3, unsqueeze_1, full_default_2);  unsqueeze_1 = full_default_2 = None
        iota_default: "i64[6][1]cpu" = torch.ops.prims.iota.default(6, start = 0, step = 1, dtype = torch.int64, device = device(type='cpu'), requires_grad = False)
        view_default: "i64[1, 6][6, 1]cpu" = torch.ops.aten.view.default(iota_default, [1, 6]);  iota_default = None
        expand_default: "i64[3, 6][1, 0]cpu" = torch.ops.aten.expand.default(where_2, [3, 6]);  where_2 = None
        eq_tensor: "b8[3, 6][6, 1]cpu" = torch.ops.aten.eq.Tensor(expand_default, view_default);  expand_default = view_default = None
        scalar_tensor_default: "f32[][]cpu" = torch.ops.aten.scalar_tensor.default(0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'))
        scalar_tensor_default_1: "f32[][]cpu" = torch.ops.aten.scalar_tensor.default(-1.0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'))
        where_self: "f32[3, 6][6, 1]cpu" = torch.ops.aten.where.self(eq_tensor, scalar_tensor_default_1, scalar_tensor_default);  eq_tensor = scalar_tensor_default_1 = scalar_tensor_default = None
        full_default_4: "f32[][]cpu" = torch.ops.aten.full.default([], 0.0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where_3: "f32[3, 1][1, 1]cpu" = torch.ops.aten.where.self(ne_3, div_2, full_default_4);  ne_3 = div_2 = full_default_4 = None
        mul_3: "f32[3, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(where_self, where_3);  where_self = where_3 = None
        sub: "f32[3, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(glu, amax);  glu = amax = None
        sub_1: "f32[3, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(sub, log);  sub = log = None
        exp_2: "f32[3, 6][6, 1]cpu" = torch.ops.aten.exp.default(sub_1);  sub_1 = None
        sum_4: "f32[3, 1][1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_3, [1], True)
        mul_4: "f32[3, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(exp_2, sum_4);  exp_2 = sum_4 = None
        sub_2: "f32[3, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(mul_3, mul_4);  mul_3 = mul_4 = None
        slice_1: "f32[3, 6][12, 1]cpu" = torch.ops.aten.slice.Tensor(addmm, 1, 0, 6)
        slice_2: "f32[3, 6][12, 1]cpu" = torch.ops.aten.slice.Tensor(addmm, 1, 6, 12);  addmm = None
        sigmoid: "f32[3, 6][6, 1]cpu" = torch.ops.aten.sigmoid.default(slice_2);  slice_2 = None
        sub_3: "f32[3, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(1.0, sigmoid)
        mul_5: "f32[3, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(sub_3, sigmoid);  sub_3 = None
        mul_6: "f32[3, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(mul_5, slice_1);  mul_5 = slice_1 = None
        mul_7: "f32[3, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(mul_6, sub_2);  mul_6 = None
        mul_8: "f32[3, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(sigmoid, sub_2);  sigmoid = sub_2 = None
        cat: "f32[3, 12][12, 1]cpu" = torch.ops.aten.cat.default([mul_8, mul_7], 1);  mul_8 = mul_7 = None
        permute_2: "f32[16, 12][1, 16]cpu" = torch.ops.aten.permute.default(primals_5, [1, 0]);  primals_5 = None
        permute_3: "f32[12, 16][16, 1]cpu" = torch.ops.aten.permute.default(permute_2, [1, 0]);  permute_2 = None
        mm_2: "f32[3, 16][16, 1]cpu" = torch.ops.aten.mm.default(cat, permute_3);  permute_3 = None
        permute_4: "f32[12, 3][1, 12]cpu" = torch.ops.aten.permute.default(cat, [1, 0])
        mm_3: "f32[12, 16][16, 1]cpu" = torch.ops.aten.mm.default(permute_4, select);  permute_4 = select = None
        sum_5: "f32[1, 12][12, 1]cpu" = torch.ops.aten.sum.dim_IntList(cat, [0], True);  cat = None
        view_4: "f32[12][1]cpu" = torch.ops.aten.view.default(sum_5, [12]);  sum_5 = None
        full_default_5: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.full.default([3, 7, 16], 0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        select_scatter: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.select_scatter.default(full_default_5, mm_2, 1, -1);  full_default_5 = mm_2 = None
        convert_element_type_10: "bf16[3, 7, 16][112, 16, 1]cpu" = torch.ops.prims.convert_element_type.default(select_scatter, torch.bfloat16);  select_scatter = None
        view_5: "bf16[21, 16][16, 1]cpu" = torch.ops.aten.view.default(convert_element_type_10, [21, 16]);  convert_element_type_10 = None
        permute_7: "bf16[16, 21][1, 16]cpu" = torch.ops.aten.permute.default(view_5, [1, 0])
        mm_4: "bf16[16, 24][24, 1]cpu" = torch.ops.aten.mm.default(permute_7, view_2);  permute_7 = view_2 = None
        mm_5: "bf16[21, 24][24, 1]cpu" = torch.ops.aten.mm.default(view_5, permute_9);  view_5 = permute_9 = None
        view_6: "bf16[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.view.default(mm_5, [3, 7, 24]);  mm_5 = None
        convert_element_type_15: "f32[16, 24][24, 1]cpu" = torch.ops.prims.convert_element_type.default(mm_4, torch.float32);  mm_4 = None
        view_1: "bf16[3, 7, 48][336, 48, 1]cpu" = torch.ops.aten.view.default(mm, [3, 7, 48]);  mm = None
        split = torch.ops.aten.split.Tensor(view_1, 24, -1);  view_1 = None
        getitem: "bf16[3, 7, 24][336, 48, 1]cpu" = split[0]
        getitem_1: "bf16[3, 7, 24][336, 48, 1]cpu" = split[1];  split = None
        convert_element_type_4: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.prims.convert_element_type.default(getitem, torch.float32);  getitem = None
        neg: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.neg.default(convert_element_type_4)
        exp: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.exp.default(neg);  neg = None
        add_1: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.add.Tensor(exp, 1);  exp = None
        div: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.div.Tensor(convert_element_type_4, add_1);  add_1 = None
        convert_element_type_5: "bf16[3, 7, 24][168, 24, 1]cpu" = torch.ops.prims.convert_element_type.default(div, torch.bfloat16);  div = None
        mul_9: "bf16[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(view_6, convert_element_type_5);  convert_element_type_5 = None
        mul_10: "bf16[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(view_6, getitem_1);  view_6 = getitem_1 = None
        convert_element_type_16: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.prims.convert_element_type.default(mul_10, torch.float32);  mul_10 = None
        sigmoid_1: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.sigmoid.default(convert_element_type_4)
        mul_11: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(convert_element_type_16, sigmoid_1);  convert_element_type_16 = None
        sub_4: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.sub.Tensor(1, sigmoid_1);  sigmoid_1 = None
        mul_12: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(convert_element_type_4, sub_4);  convert_element_type_4 = sub_4 = None
        add_3: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.add.Tensor(mul_12, 1);  mul_12 = None
        mul_13: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(mul_11, add_3);  mul_11 = add_3 = None
        convert_element_type_18: "bf16[3, 7, 24][168, 24, 1]cpu" = torch.ops.prims.convert_element_type.default(mul_13, torch.bfloat16);  mul_13 = None
        cat_1: "bf16[3, 7, 48][336, 48, 1]cpu" = torch.ops.aten.cat.default([convert_element_type_18, mul_9], 2);  convert_element_type_18 = mul_9 = None
        view_7: "bf16[21, 48][48, 1]cpu" = torch.ops.aten.view.default(cat_1, [21, 48]);  cat_1 = None
        permute_11: "bf16[48, 21][1, 48]cpu" = torch.ops.aten.permute.default(view_7, [1, 0])
        mm_6: "bf16[48, 16][16, 1]cpu" = torch.ops.aten.mm.default(permute_11, view);  permute_11 = view = None
        mm_7: "bf16[21, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_7, permute_13);  view_7 = permute_13 = None
        view_8: "bf16[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.view.default(mm_7, [3, 7, 16]);  mm_7 = None
        convert_element_type_23: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.prims.convert_element_type.default(view_8, torch.float32);  view_8 = None
        convert_element_type_24: "f32[48, 16][16, 1]cpu" = torch.ops.prims.convert_element_type.default(mm_6, torch.float32);  mm_6 = None
        mul: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(primals_2, rsqrt);  primals_2 = rsqrt = None
        mul_14: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(convert_element_type_23, mul);  convert_element_type_23 = mul = None
        sum_6: "f32[1, 1, 16][16, 16, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_14, [0, 1], True);  mul_14 = None
        view_9: "f32[16][1]cpu" = torch.ops.aten.view.default(sum_6, [16]);  sum_6 = None
        return (view_9, None, convert_element_type_24, convert_element_type_15, mm_3, view_4, None)
