# Printed by PyTorch 2.14.1: see scripts/print-graphs.

case transformer-decomposed-inference
class <lambda>(torch.nn.Module):
    def forward(self, arg0_1: "f32[11, 16][16, 1]cpu", arg1_1: "i64[3, 7][7, 1]cpu", arg2_1: "f32[48][1]cpu", arg3_1: "f32[48, 16][16, 1]cpu", arg4_1: "f32[16, 16][16, 1]cpu", arg5_1: "f32[16][1]cpu", arg6_1: "f32[16][1]cpu", arg7_1: "f32[16][1]cpu", arg8_1: "f32[16][1]cpu", arg9_1: "f32[16][1]cpu", arg10_1: "f32[24, 16][16, 1]cpu", arg11_1: "f32[24][1]cpu", arg12_1: "f32[16, 24][24, 1]cpu", arg13_1: "f32[16][1]cpu", arg14_1: "f32[48][1]cpu", arg15_1: "f32[48, 16][16, 1]cpu", arg16_1: "f32[16, 16][16, 1]cpu", arg17_1: "f32[16][1]cpu", arg18_1: "f32[16][1]cpu", arg19_1: "f32[16][1]cpu", arg20_1: "f32[16][1]cpu", arg21_1: "f32[16][1]cpu", arg22_1: "f32[24, 16][16, 1]cpu", arg23_1: "f32[24][1]cpu", arg24_1: "f32[16, 24][24, 1]cpu", arg25_1: "f32[16][1]cpu", arg26_1: "f32[6, 16][16, 1]cpu", arg27_1: "f32[6][1]cpu"):
        embedding: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.embedding.default(arg0_1, arg1_1);  arg0_1 = arg1_1 = None
        _transformer_encoder_layer_fwd: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten._transformer_encoder_layer_fwd.default(embedding, 16, 2, arg3_1, arg2_1, arg4_1, arg5_1, True, True, 1e-05, arg6_1, arg7_1, arg8_1, arg9_1, arg10_1, arg11_1, arg12_1, arg13_1);  embedding = arg3_1 = arg2_1 = arg4_1 = arg5_1 = arg6_1 = arg7_1 = arg8_1 = arg9_1 = arg10_1 = arg11_1 = arg12_1 = arg13_1 = None
        _transformer_encoder_layer_fwd_1: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten._transformer_encoder_layer_fwd.default(_transformer_encoder_layer_fwd, 16, 2, arg15_1, arg14_1, arg16_1, arg17_1, False, False, 1e-05, arg18_1, arg19_1, arg20_1, arg21_1, arg22_1, arg23_1, arg24_1, arg25_1);  _transformer_encoder_layer_fwd = arg15_1 = arg14_1 = arg16_1 = arg17_1 = arg18_1 = arg19_1 = arg20_1 = arg21_1 = arg22_1 = arg23_1 = arg24_1 = arg25_1 = None
        mean: "f32[3, 16][16, 1]cpu" = torch.ops.aten.mean.dim(_transformer_encoder_layer_fwd_1, [1]);  _transformer_encoder_layer_fwd_1 = None
        permute: "f32[16, 6][1, 16]cpu" = torch.ops.aten.permute.default(arg26_1, [1, 0]);  arg26_1 = None
        addmm: "f32[3, 6][6, 1]cpu" = torch.ops.aten.addmm.default(arg27_1, mean, permute);  arg27_1 = mean = permute = None
        return (addmm,)

case transformer-decomposed-forward
class GraphModule(torch.nn.Module):
    def forward(self, primals_1: "f32[11, 16][16, 1]cpu", primals_2: "i64[3, 7][7, 1]cpu", primals_3: "f32[16][1]cpu", primals_4: "f32[16][1]cpu", primals_5: "f32[48][1]cpu", primals_6: "f32[48, 16][16, 1]cpu", primals_7: "f32[16, 16][16, 1]cpu", primals_8: "f32[16][1]cpu", primals_9: "f32[16][1]cpu", primals_10: "f32[16][1]cpu", primals_11: "f32[24, 16][16, 1]cpu", primals_12: "f32[24][1]cpu", primals_13: "f32[16, 24][24, 1]cpu", primals_14: "f32[16][1]cpu", primals_15: "f32[48][1]cpu", primals_16: "f32[48, 16][16, 1]cpu", primals_17: "f32[16, 16][16, 1]cpu", primals_18: "f32[16][1]cpu", primals_19: "f32[16][1]cpu", primals_20: "f32[16][1]cpu", primals_21: "f32[24, 16][16, 1]cpu", primals_22: "f32[24][1]cpu", primals_23: "f32[16, 24][24, 1]cpu", primals_24: "f32[16][1]cpu", primals_25: "f32[16][1]cpu", primals_26: "f32[16][1]cpu", primals_27: "f32[6, 16][16, 1]cpu", primals_28: "f32[6][1]cpu", primals_29: "i64[3][1]cpu"):
        embedding: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.embedding.default(primals_1, primals_2);  primals_1 = None
        var_mean = torch.ops.aten.var_mean.correction(embedding, [2], correction = 0, keepdim = True)
        getitem: "f32[3, 7, 1][7, 1, 1]cpu" = var_mean[0]
        getitem_1: "f32[3, 7, 1][7, 1, 1]cpu" = var_mean[1];  var_mean = None
        add: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.add.Tensor(getitem, 1e-05);  getitem = None
        rsqrt: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add);  add = None
        sub: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.sub.Tensor(embedding, getitem_1)
        mul: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(sub, rsqrt);  sub = None
        mul_1: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul, primals_3);  mul = None
        add_1: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(mul_1, primals_4);  mul_1 = primals_4 = None
        permute: "f32[7, 3, 16][16, 112, 1]cpu" = torch.ops.aten.permute.default(add_1, [1, 0, 2]);  add_1 = None
        permute_1: "f32[16, 48][1, 16]cpu" = torch.ops.aten.permute.default(primals_6, [1, 0])
        clone: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.clone.default(permute, memory_format = torch.contiguous_format);  permute = None
        view: "f32[21, 16][16, 1]cpu" = torch.ops.aten.view.default(clone, [21, 16]);  clone = None
        mm: "f32[21, 48][48, 1]cpu" = torch.ops.aten.mm.default(view, permute_1);  permute_1 = None
        view_1: "f32[7, 3, 48][144, 48, 1]cpu" = torch.ops.aten.view.default(mm, [7, 3, 48]);  mm = None
        add_2: "f32[7, 3, 48][144, 48, 1]cpu" = torch.ops.aten.add.Tensor(view_1, primals_5);  view_1 = primals_5 = None
        view_2: "f32[7, 3, 3, 16][144, 48, 16, 1]cpu" = torch.ops.aten.view.default(add_2, [7, 3, 3, 16]);  add_2 = None
        unsqueeze: "f32[1, 7, 3, 3, 16][1008, 144, 48, 16, 1]cpu" = torch.ops.aten.unsqueeze.default(view_2, 0);  view_2 = None
        permute_2: "f32[3, 7, 3, 1, 16][16, 144, 48, 1008, 1]cpu" = torch.ops.aten.permute.default(unsqueeze, [3, 1, 2, 0, 4]);  unsqueeze = None
        squeeze: "f32[3, 7, 3, 16][16, 144, 48, 1]cpu" = torch.ops.aten.squeeze.dim(permute_2, -2);  permute_2 = None
        clone_1: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.clone.default(squeeze, memory_format = torch.contiguous_format);  squeeze = None
        select: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.select.int(clone_1, 0, 0)
        select_1: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.select.int(clone_1, 0, 1)
        select_2: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.select.int(clone_1, 0, 2);  clone_1 = None
        view_3: "f32[7, 6, 8][48, 8, 1]cpu" = torch.ops.aten.view.default(select, [7, 6, 8]);  select = None
        permute_3: "f32[6, 7, 8][8, 48, 1]cpu" = torch.ops.aten.permute.default(view_3, [1, 0, 2]);  view_3 = None
        view_4: "f32[7, 6, 8][48, 8, 1]cpu" = torch.ops.aten.view.default(select_1, [7, 6, 8]);  select_1 = None
        permute_4: "f32[6, 7, 8][8, 48, 1]cpu" = torch.ops.aten.permute.default(view_4, [1, 0, 2]);  view_4 = None
        view_5: "f32[7, 6, 8][48, 8, 1]cpu" = torch.ops.aten.view.default(select_2, [7, 6, 8]);  select_2 = None
        permute_5: "f32[6, 7, 8][8, 48, 1]cpu" = torch.ops.aten.permute.default(view_5, [1, 0, 2]);  view_5 = None
        view_6: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.view.default(permute_3, [3, 2, 7, 8]);  permute_3 = None
        view_7: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.view.default(permute_4, [3, 2, 7, 8]);  permute_4 = None
        view_8: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.view.default(permute_5, [3, 2, 7, 8]);  permute_5 = None
        _scaled_dot_product_flash_attention_for_cpu = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu.default(view_6, view_7, view_8)
        getitem_2: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = _scaled_dot_product_flash_attention_for_cpu[0]
        getitem_3: "f32[3, 2, 7][14, 1, 2]cpu" = _scaled_dot_product_flash_attention_for_cpu[1];  _scaled_dot_product_flash_attention_for_cpu = None
        permute_6: "f32[7, 3, 2, 8][48, 16, 8, 1]cpu" = torch.ops.aten.permute.default(getitem_2, [2, 0, 1, 3])
        view_9: "f32[21, 16][16, 1]cpu" = torch.ops.aten.view.default(permute_6, [21, 16]);  permute_6 = None
        permute_7: "f32[16, 16][1, 16]cpu" = torch.ops.aten.permute.default(primals_7, [1, 0])
        addmm: "f32[21, 16][16, 1]cpu" = torch.ops.aten.addmm.default(primals_8, view_9, permute_7);  primals_8 = view_9 = permute_7 = None
        view_10: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.view.default(addmm, [7, 3, 16])
        permute_8: "f32[3, 7, 16][16, 48, 1]cpu" = torch.ops.aten.permute.default(view_10, [1, 0, 2]);  view_10 = None
        add_3: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(embedding, permute_8);  permute_8 = None
        var_mean_1 = torch.ops.aten.var_mean.correction(add_3, [2], correction = 0, keepdim = True)
        getitem_4: "f32[3, 7, 1][7, 1, 1]cpu" = var_mean_1[0]
        getitem_5: "f32[3, 7, 1][7, 1, 1]cpu" = var_mean_1[1];  var_mean_1 = None
        add_4: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.add.Tensor(getitem_4, 1e-05);  getitem_4 = None
        rsqrt_1: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add_4);  add_4 = None
        sub_1: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.sub.Tensor(add_3, getitem_5)
        mul_2: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(sub_1, rsqrt_1);  sub_1 = None
        mul_3: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_2, primals_9);  mul_2 = None
        add_5: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(mul_3, primals_10);  mul_3 = primals_10 = None
        view_11: "f32[21, 16][16, 1]cpu" = torch.ops.aten.view.default(add_5, [21, 16]);  add_5 = None
        permute_9: "f32[16, 24][1, 16]cpu" = torch.ops.aten.permute.default(primals_11, [1, 0])
        addmm_1: "f32[21, 24][24, 1]cpu" = torch.ops.aten.addmm.default(primals_12, view_11, permute_9);  primals_12 = permute_9 = None
        view_12: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.view.default(addmm_1, [3, 7, 24])
        mul_4: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(view_12, 0.5)
        mul_5: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(view_12, 0.7071067811865476);  view_12 = None
        erf: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.erf.default(mul_5);  mul_5 = None
        add_6: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.add.Tensor(erf, 1);  erf = None
        mul_6: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(mul_4, add_6);  mul_4 = add_6 = None
        view_13: "f32[21, 24][24, 1]cpu" = torch.ops.aten.view.default(mul_6, [21, 24]);  mul_6 = None
        permute_10: "f32[24, 16][1, 24]cpu" = torch.ops.aten.permute.default(primals_13, [1, 0])
        addmm_2: "f32[21, 16][16, 1]cpu" = torch.ops.aten.addmm.default(primals_14, view_13, permute_10);  primals_14 = permute_10 = None
        view_14: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.view.default(addmm_2, [3, 7, 16]);  addmm_2 = None
        add_7: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(add_3, view_14);  add_3 = view_14 = None
        permute_11: "f32[7, 3, 16][16, 112, 1]cpu" = torch.ops.aten.permute.default(add_7, [1, 0, 2])
        permute_12: "f32[16, 48][1, 16]cpu" = torch.ops.aten.permute.default(primals_16, [1, 0])
        clone_2: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.clone.default(permute_11, memory_format = torch.contiguous_format);  permute_11 = None
        view_15: "f32[21, 16][16, 1]cpu" = torch.ops.aten.view.default(clone_2, [21, 16]);  clone_2 = None
        mm_1: "f32[21, 48][48, 1]cpu" = torch.ops.aten.mm.default(view_15, permute_12);  permute_12 = None
        view_16: "f32[7, 3, 48][144, 48, 1]cpu" = torch.ops.aten.view.default(mm_1, [7, 3, 48]);  mm_1 = None
        add_8: "f32[7, 3, 48][144, 48, 1]cpu" = torch.ops.aten.add.Tensor(view_16, primals_15);  view_16 = primals_15 = None
        view_17: "f32[7, 3, 3, 16][144, 48, 16, 1]cpu" = torch.ops.aten.view.default(add_8, [7, 3, 3, 16]);  add_8 = None
        unsqueeze_1: "f32[1, 7, 3, 3, 16][1008, 144, 48, 16, 1]cpu" = torch.ops.aten.unsqueeze.default(view_17, 0);  view_17 = None
        permute_13: "f32[3, 7, 3, 1, 16][16, 144, 48, 1008, 1]cpu" = torch.ops.aten.permute.default(unsqueeze_1, [3, 1, 2, 0, 4]);  unsqueeze_1 = None
        squeeze_1: "f32[3, 7, 3, 16][16, 144, 48, 1]cpu" = torch.ops.aten.squeeze.dim(permute_13, -2);  permute_13 = None
        clone_3: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.clone.default(squeeze_1, memory_format = torch.contiguous_format);  squeeze_1 = None
        select_3: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.select.int(clone_3, 0, 0)
        select_4: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.select.int(clone_3, 0, 1)
        select_5: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.select.int(clone_3, 0, 2);  clone_3 = None
        view_18: "f32[7, 6, 8][48, 8, 1]cpu" = torch.ops.aten.view.default(select_3, [7, 6, 8]);  select_3 = None
        permute_14: "f32[6, 7, 8][8, 48, 1]cpu" = torch.ops.aten.permute.default(view_18, [1, 0, 2]);  view_18 = None
        view_19: "f32[7, 6, 8][48, 8, 1]cpu" = torch.ops.aten.view.default(select_4, [7, 6, 8]);  select_4 = None
        permute_15: "f32[6, 7, 8][8, 48, 1]cpu" = torch.ops.aten.permute.default(view_19, [1, 0, 2]);  view_19 = None
        view_20: "f32[7, 6, 8][48, 8, 1]cpu" = torch.ops.aten.view.default(select_5, [7, 6, 8]);  select_5 = None
        permute_16: "f32[6, 7, 8][8, 48, 1]cpu" = torch.ops.aten.permute.default(view_20, [1, 0, 2]);  view_20 = None
        view_21: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.view.default(permute_14, [3, 2, 7, 8]);  permute_14 = None
        view_22: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.view.default(permute_15, [3, 2, 7, 8]);  permute_15 = None
        view_23: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.view.default(permute_16, [3, 2, 7, 8]);  permute_16 = None
        mul_7: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.mul.Scalar(view_21, 0.5946035575013605);  view_21 = None
        permute_17: "f32[3, 2, 8, 7][16, 8, 1, 48]cpu" = torch.ops.aten.permute.default(view_22, [0, 1, 3, 2]);  view_22 = None
        mul_8: "f32[3, 2, 8, 7][16, 8, 1, 48]cpu" = torch.ops.aten.mul.Scalar(permute_17, 0.5946035575013605);  permute_17 = None
        expand: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.expand.default(mul_7, [3, 2, 7, 8]);  mul_7 = None
        view_24: "f32[6, 7, 8][8, 48, 1]cpu" = torch.ops.aten.view.default(expand, [6, 7, 8]);  expand = None
        expand_1: "f32[3, 2, 8, 7][16, 8, 1, 48]cpu" = torch.ops.aten.expand.default(mul_8, [3, 2, 8, 7]);  mul_8 = None
        view_25: "f32[6, 8, 7][8, 1, 48]cpu" = torch.ops.aten.view.default(expand_1, [6, 8, 7]);  expand_1 = None
        bmm: "f32[6, 7, 7][49, 7, 1]cpu" = torch.ops.aten.bmm.default(view_24, view_25)
        view_26: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.view.default(bmm, [3, 2, 7, 7]);  bmm = None
        amax: "f32[3, 2, 7, 1][14, 7, 1, 1]cpu" = torch.ops.aten.amax.default(view_26, [-1], True)
        sub_2: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.sub.Tensor(view_26, amax);  amax = None
        exp: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.exp.default(sub_2);  sub_2 = None
        sum_1: "f32[3, 2, 7, 1][14, 7, 1, 1]cpu" = torch.ops.aten.sum.dim_IntList(exp, [-1], True)
        div: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.div.Tensor(exp, sum_1);  exp = sum_1 = None
        eq: "b8[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.eq.Scalar(view_26, -inf);  view_26 = None
        logical_not: "b8[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.logical_not.default(eq);  eq = None
        any_1: "b8[3, 2, 7, 1][14, 7, 1, 1]cpu" = torch.ops.aten.any.dim(logical_not, -1, True);  logical_not = None
        logical_not_1: "b8[3, 2, 7, 1][14, 7, 1, 1]cpu" = torch.ops.aten.logical_not.default(any_1);  any_1 = None
        full_default: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.full.default([3, 2, 7, 7], 0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.where.self(logical_not_1, full_default, div);  logical_not_1 = full_default = div = None
        inductor_seeds_default: "i64[4][1]cpu" = torch.ops.prims.inductor_seeds.default(4, device(type='cpu'))
        inductor_lookup_seed_default: "i64[][]cpu" = torch.ops.prims.inductor_lookup_seed.default(inductor_seeds_default, 0)
        inductor_random_default_3: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.prims.inductor_random.default([3, 2, 7, 7], inductor_lookup_seed_default, 'rand');  inductor_lookup_seed_default = None
        gt: "b8[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.gt.Scalar(inductor_random_default_3, 0.1);  inductor_random_default_3 = None
        mul_9: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.mul.Tensor(gt, where)
        mul_10: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.mul.Tensor(mul_9, 1.1111111111111112);  mul_9 = None
        expand_2: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.expand.default(mul_10, [3, 2, 7, 7]);  mul_10 = None
        view_27: "f32[6, 7, 7][49, 7, 1]cpu" = torch.ops.aten.view.default(expand_2, [6, 7, 7]);  expand_2 = None
        expand_3: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.expand.default(view_23, [3, 2, 7, 8]);  view_23 = None
        view_28: "f32[6, 7, 8][8, 48, 1]cpu" = torch.ops.aten.view.default(expand_3, [6, 7, 8]);  expand_3 = None
        bmm_1: "f32[6, 7, 8][56, 8, 1]cpu" = torch.ops.aten.bmm.default(view_27, view_28)
        view_29: "f32[3, 2, 7, 8][112, 56, 8, 1]cpu" = torch.ops.aten.view.default(bmm_1, [3, 2, 7, 8]);  bmm_1 = None
        permute_18: "f32[7, 3, 2, 8][8, 112, 56, 1]cpu" = torch.ops.aten.permute.default(view_29, [2, 0, 1, 3]);  view_29 = None
        clone_4: "f32[7, 3, 2, 8][48, 16, 8, 1]cpu" = torch.ops.aten.clone.default(permute_18, memory_format = torch.contiguous_format);  permute_18 = None
        view_30: "f32[21, 16][16, 1]cpu" = torch.ops.aten.view.default(clone_4, [21, 16]);  clone_4 = None
        permute_19: "f32[16, 16][1, 16]cpu" = torch.ops.aten.permute.default(primals_17, [1, 0])
        addmm_3: "f32[21, 16][16, 1]cpu" = torch.ops.aten.addmm.default(primals_18, view_30, permute_19);  primals_18 = permute_19 = None
        view_31: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.view.default(addmm_3, [7, 3, 16]);  addmm_3 = None
        permute_20: "f32[3, 7, 16][16, 48, 1]cpu" = torch.ops.aten.permute.default(view_31, [1, 0, 2]);  view_31 = None
        inductor_lookup_seed_default_1: "i64[][]cpu" = torch.ops.prims.inductor_lookup_seed.default(inductor_seeds_default, 1)
        inductor_random_default_2: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.prims.inductor_random.default([7, 3, 16], inductor_lookup_seed_default_1, 'rand');  inductor_lookup_seed_default_1 = None
        permute_21: "f32[3, 7, 16][16, 48, 1]cpu" = torch.ops.aten.permute.default(inductor_random_default_2, [1, 0, 2]);  inductor_random_default_2 = None
        gt_1: "b8[3, 7, 16][16, 48, 1]cpu" = torch.ops.aten.gt.Scalar(permute_21, 0.1);  permute_21 = None
        mul_11: "f32[3, 7, 16][16, 48, 1]cpu" = torch.ops.aten.mul.Tensor(gt_1, permute_20);  permute_20 = None
        mul_12: "f32[3, 7, 16][16, 48, 1]cpu" = torch.ops.aten.mul.Tensor(mul_11, 1.1111111111111112);  mul_11 = None
        add_9: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(add_7, mul_12);  add_7 = mul_12 = None
        var_mean_2 = torch.ops.aten.var_mean.correction(add_9, [2], correction = 0, keepdim = True)
        getitem_6: "f32[3, 7, 1][7, 1, 1]cpu" = var_mean_2[0]
        getitem_7: "f32[3, 7, 1][7, 1, 1]cpu" = var_mean_2[1];  var_mean_2 = None
        add_10: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.add.Tensor(getitem_6, 1e-05);  getitem_6 = None
        rsqrt_2: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add_10);  add_10 = None
        sub_3: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.sub.Tensor(add_9, getitem_7);  add_9 = getitem_7 = None
        mul_13: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(sub_3, rsqrt_2);  sub_3 = None
        mul_14: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_13, primals_19)
        add_11: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(mul_14, primals_20);  mul_14 = primals_20 = None
        view_32: "f32[21, 16][16, 1]cpu" = torch.ops.aten.view.default(add_11, [21, 16])
        permute_22: "f32[16, 24][1, 16]cpu" = torch.ops.aten.permute.default(primals_21, [1, 0])
        addmm_4: "f32[21, 24][24, 1]cpu" = torch.ops.aten.addmm.default(primals_22, view_32, permute_22);  primals_22 = permute_22 = None
        view_33: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.view.default(addmm_4, [3, 7, 24]);  addmm_4 = None
        relu: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.relu.default(view_33);  view_33 = None
        inductor_lookup_seed_default_2: "i64[][]cpu" = torch.ops.prims.inductor_lookup_seed.default(inductor_seeds_default, 2)
        inductor_random_default_1: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.prims.inductor_random.default([3, 7, 24], inductor_lookup_seed_default_2, 'rand');  inductor_lookup_seed_default_2 = None
        gt_2: "b8[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.gt.Scalar(inductor_random_default_1, 0.1);  inductor_random_default_1 = None
        mul_15: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(gt_2, relu)
        mul_16: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(mul_15, 1.1111111111111112);  mul_15 = None
        view_34: "f32[21, 24][24, 1]cpu" = torch.ops.aten.view.default(mul_16, [21, 24]);  mul_16 = None
        permute_23: "f32[24, 16][1, 24]cpu" = torch.ops.aten.permute.default(primals_23, [1, 0])
        addmm_5: "f32[21, 16][16, 1]cpu" = torch.ops.aten.addmm.default(primals_24, view_34, permute_23);  primals_24 = permute_23 = None
        view_35: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.view.default(addmm_5, [3, 7, 16]);  addmm_5 = None
        inductor_lookup_seed_default_3: "i64[][]cpu" = torch.ops.prims.inductor_lookup_seed.default(inductor_seeds_default, 3);  inductor_seeds_default = None
        inductor_random_default: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.prims.inductor_random.default([3, 7, 16], inductor_lookup_seed_default_3, 'rand');  inductor_lookup_seed_default_3 = None
        gt_3: "b8[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.gt.Scalar(inductor_random_default, 0.1);  inductor_random_default = None
        mul_17: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(gt_3, view_35);  view_35 = None
        mul_18: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_17, 1.1111111111111112);  mul_17 = None
        add_12: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(add_11, mul_18);  add_11 = mul_18 = None
        var_mean_3 = torch.ops.aten.var_mean.correction(add_12, [2], correction = 0, keepdim = True)
        getitem_8: "f32[3, 7, 1][7, 1, 1]cpu" = var_mean_3[0]
        getitem_9: "f32[3, 7, 1][7, 1, 1]cpu" = var_mean_3[1];  var_mean_3 = None
        add_13: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.add.Tensor(getitem_8, 1e-05);  getitem_8 = None
        rsqrt_3: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add_13);  add_13 = None
        sub_4: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.sub.Tensor(add_12, getitem_9);  add_12 = getitem_9 = None
        mul_19: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(sub_4, rsqrt_3);  sub_4 = None
        mul_20: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_19, primals_25)
        add_14: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(mul_20, primals_26);  mul_20 = primals_26 = None
        mean: "f32[3, 16][16, 1]cpu" = torch.ops.aten.mean.dim(add_14, [1]);  add_14 = None
        permute_24: "f32[16, 6][1, 16]cpu" = torch.ops.aten.permute.default(primals_27, [1, 0])
        addmm_6: "f32[3, 6][6, 1]cpu" = torch.ops.aten.addmm.default(primals_28, mean, permute_24);  primals_28 = permute_24 = None
        amax_1: "f32[3, 1][1, 1]cpu" = torch.ops.aten.amax.default(addmm_6, [1], True)
        sub_5: "f32[3, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(addmm_6, amax_1)
        exp_1: "f32[3, 6][6, 1]cpu" = torch.ops.aten.exp.default(sub_5)
        sum_2: "f32[3, 1][1, 1]cpu" = torch.ops.aten.sum.dim_IntList(exp_1, [1], True);  exp_1 = None
        log: "f32[3, 1][1, 1]cpu" = torch.ops.aten.log.default(sum_2);  sum_2 = None
        sub_6: "f32[3, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(sub_5, log);  sub_5 = None
        ne: "b8[3][1]cpu" = torch.ops.aten.ne.Scalar(primals_29, -100)
        full_default_1: "i64[][]cpu" = torch.ops.aten.full.default([], 0, dtype = torch.int64, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where_1: "i64[3][1]cpu" = torch.ops.aten.where.self(ne, primals_29, full_default_1);  full_default_1 = None
        unsqueeze_2: "i64[3, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(where_1, 1);  where_1 = None
        gather: "f32[3, 1][1, 1]cpu" = torch.ops.aten.gather.default(sub_6, 1, unsqueeze_2);  sub_6 = unsqueeze_2 = None
        squeeze_2: "f32[3][1]cpu" = torch.ops.aten.squeeze.dim(gather, 1);  gather = None
        neg: "f32[3][1]cpu" = torch.ops.aten.neg.default(squeeze_2);  squeeze_2 = None
        full_default_2: "f32[][]cpu" = torch.ops.aten.full.default([], 0.0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where_2: "f32[3][1]cpu" = torch.ops.aten.where.self(ne, neg, full_default_2);  ne = neg = full_default_2 = None
        ne_2: "b8[3][1]cpu" = torch.ops.aten.ne.Scalar(primals_29, -100)
        sum_3: "i64[][]cpu" = torch.ops.aten.sum.default(ne_2)
        convert_element_type: "f32[][]cpu" = torch.ops.prims.convert_element_type.default(sum_3, torch.float32);  sum_3 = None
        sum_4: "f32[][]cpu" = torch.ops.aten.sum.default(where_2);  where_2 = None
        div_1: "f32[][]cpu" = torch.ops.aten.div.Tensor(sum_4, convert_element_type);  sum_4 = convert_element_type = None
        div_4: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.div.Tensor(rsqrt_3, 16);  rsqrt_3 = None
        le: "b8[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.le.Scalar(relu, 0);  relu = None
        div_5: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.div.Tensor(rsqrt_2, 16);  rsqrt_2 = None
        permute_43: "f32[6, 7, 7][49, 1, 7]cpu" = torch.ops.aten.permute.default(view_27, [0, 2, 1]);  view_27 = None
        permute_44: "f32[6, 8, 7][8, 1, 48]cpu" = torch.ops.aten.permute.default(view_28, [0, 2, 1]);  view_28 = None
        permute_45: "f32[6, 8, 7][8, 1, 48]cpu" = torch.ops.aten.permute.default(view_24, [0, 2, 1]);  view_24 = None
        permute_46: "f32[6, 7, 8][8, 48, 1]cpu" = torch.ops.aten.permute.default(view_25, [0, 2, 1]);  view_25 = None
        return (div_1, primals_2, primals_3, primals_6, primals_7, primals_9, primals_11, primals_13, primals_16, primals_17, primals_19, primals_21, primals_23, primals_25, primals_27, primals_29, embedding, getitem_1, rsqrt, view, view_6, view_7, view_8, getitem_2, getitem_3, addmm, getitem_5, rsqrt_1, view_11, addmm_1, view_13, view_15, where, gt, view_30, gt_1, mul_13, view_32, gt_2, view_34, gt_3, mul_19, mean, addmm_6, amax_1, log, ne_2, div_4, le, div_5, permute_43, permute_44, permute_45, permute_46)

case transformer-decomposed-backward
class GraphModule(torch.nn.Module):
    def forward(self, primals_2: "i64[3, 7][7, 1]cpu", primals_3: "f32[16][1]cpu", primals_6: "f32[48, 16][16, 1]cpu", primals_7: "f32[16, 16][16, 1]cpu", primals_9: "f32[16][1]cpu", primals_11: "f32[24, 16][16, 1]cpu", primals_13: "f32[16, 24][24, 1]cpu", primals_16: "f32[48, 16][16, 1]cpu", primals_17: "f32[16, 16][16, 1]cpu", primals_19: "f32[16][1]cpu", primals_21: "f32[24, 16][16, 1]cpu", primals_23: "f32[16, 24][24, 1]cpu", primals_25: "f32[16][1]cpu", primals_27: "f32[6, 16][16, 1]cpu", primals_29: "i64[3][1]cpu", embedding: "f32[3, 7, 16][112, 16, 1]cpu", getitem_1: "f32[3, 7, 1][7, 1, 1]cpu", rsqrt: "f32[3, 7, 1][7, 1, 1]cpu", view: "f32[21, 16][16, 1]cpu", view_6: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu", view_7: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu", view_8: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu", getitem_2: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu", getitem_3: "f32[3, 2, 7][14, 1, 2]cpu", addmm: "f32[21, 16][16, 1]cpu", getitem_5: "f32[3, 7, 1][7, 1, 1]cpu", rsqrt_1: "f32[3, 7, 1][7, 1, 1]cpu", view_11: "f32[21, 16][16, 1]cpu", addmm_1: "f32[21, 24][24, 1]cpu", view_13: "f32[21, 24][24, 1]cpu", view_15: "f32[21, 16][16, 1]cpu", where: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu", gt: "b8[3, 2, 7, 7][98, 49, 7, 1]cpu", view_30: "f32[21, 16][16, 1]cpu", gt_1: "b8[3, 7, 16][16, 48, 1]cpu", mul_13: "f32[3, 7, 16][112, 16, 1]cpu", view_32: "f32[21, 16][16, 1]cpu", gt_2: "b8[3, 7, 24][168, 24, 1]cpu", view_34: "f32[21, 24][24, 1]cpu", gt_3: "b8[3, 7, 16][112, 16, 1]cpu", mul_19: "f32[3, 7, 16][112, 16, 1]cpu", mean: "f32[3, 16][16, 1]cpu", addmm_6: "f32[3, 6][6, 1]cpu", amax_1: "f32[3, 1][1, 1]cpu", log: "f32[3, 1][1, 1]cpu", ne_2: "b8[3][1]cpu", div_4: "f32[3, 7, 1][7, 1, 1]cpu", le: "b8[3, 7, 24][168, 24, 1]cpu", div_5: "f32[3, 7, 1][7, 1, 1]cpu", permute_43: "f32[6, 7, 7][49, 1, 7]cpu", permute_44: "f32[6, 8, 7][8, 1, 48]cpu", permute_45: "f32[6, 8, 7][8, 1, 48]cpu", permute_46: "f32[6, 7, 8][8, 48, 1]cpu", tangents_1: "f32[][]cpu"):
        sum_3: "i64[][]cpu" = torch.ops.aten.sum.default(ne_2);  ne_2 = None
        convert_element_type: "f32[][]cpu" = torch.ops.prims.convert_element_type.default(sum_3, torch.float32);  sum_3 = None
        div_2: "f32[][]cpu" = torch.ops.aten.div.Tensor(tangents_1, convert_element_type);  tangents_1 = convert_element_type = None
        unsqueeze_3: "i64[3, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(primals_29, 1);  primals_29 = None
        ne_3: "b8[3, 1][1, 1]cpu" = torch.ops.aten.ne.Scalar(unsqueeze_3, -100)
        full_default_3: "i64[][]cpu" = torch.ops.aten.full.default([], 0, dtype = torch.int64, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where_3: "i64[3, 1][1, 1]cpu" = torch.ops.aten.where.self(ne_3, unsqueeze_3, full_default_3);  unsqueeze_3 = full_default_3 = None
        iota_default: "i64[6][1]cpu" = torch.ops.prims.iota.default(6, start = 0, step = 1, dtype = torch.int64, device = device(type='cpu'), requires_grad = False)
        view_default: "i64[1, 6][6, 1]cpu" = torch.ops.aten.view.default(iota_default, [1, 6]);  iota_default = None
        expand_default: "i64[3, 6][1, 0]cpu" = torch.ops.aten.expand.default(where_3, [3, 6]);  where_3 = None
        eq_tensor: "b8[3, 6][6, 1]cpu" = torch.ops.aten.eq.Tensor(expand_default, view_default);  expand_default = view_default = None
        scalar_tensor_default: "f32[][]cpu" = torch.ops.aten.scalar_tensor.default(0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'))
        scalar_tensor_default_1: "f32[][]cpu" = torch.ops.aten.scalar_tensor.default(-1.0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'))
        where_self: "f32[3, 6][6, 1]cpu" = torch.ops.aten.where.self(eq_tensor, scalar_tensor_default_1, scalar_tensor_default);  eq_tensor = scalar_tensor_default_1 = scalar_tensor_default = None
        full_default_5: "f32[][]cpu" = torch.ops.aten.full.default([], 0.0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where_4: "f32[3, 1][1, 1]cpu" = torch.ops.aten.where.self(ne_3, div_2, full_default_5);  ne_3 = div_2 = None
        mul_21: "f32[3, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(where_self, where_4);  where_self = where_4 = None
        sub_5: "f32[3, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(addmm_6, amax_1);  addmm_6 = amax_1 = None
        sub_6: "f32[3, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(sub_5, log);  sub_5 = log = None
        exp_2: "f32[3, 6][6, 1]cpu" = torch.ops.aten.exp.default(sub_6);  sub_6 = None
        sum_5: "f32[3, 1][1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_21, [1], True)
        mul_22: "f32[3, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(exp_2, sum_5);  exp_2 = sum_5 = None
        sub_7: "f32[3, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(mul_21, mul_22);  mul_21 = mul_22 = None
        permute_24: "f32[16, 6][1, 16]cpu" = torch.ops.aten.permute.default(primals_27, [1, 0]);  primals_27 = None
        permute_25: "f32[6, 16][16, 1]cpu" = torch.ops.aten.permute.default(permute_24, [1, 0]);  permute_24 = None
        mm_2: "f32[3, 16][16, 1]cpu" = torch.ops.aten.mm.default(sub_7, permute_25);  permute_25 = None
        permute_26: "f32[6, 3][1, 6]cpu" = torch.ops.aten.permute.default(sub_7, [1, 0])
        mm_3: "f32[6, 16][16, 1]cpu" = torch.ops.aten.mm.default(permute_26, mean);  permute_26 = mean = None
        sum_6: "f32[1, 6][6, 1]cpu" = torch.ops.aten.sum.dim_IntList(sub_7, [0], True);  sub_7 = None
        view_36: "f32[6][1]cpu" = torch.ops.aten.view.default(sum_6, [6]);  sum_6 = None
        unsqueeze_4: "f32[3, 1, 16][16, 16, 1]cpu" = torch.ops.aten.unsqueeze.default(mm_2, 1);  mm_2 = None
        expand_4: "f32[3, 7, 16][16, 0, 1]cpu" = torch.ops.aten.expand.default(unsqueeze_4, [3, 7, 16]);  unsqueeze_4 = None
        div_3: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.div.Scalar(expand_4, 7);  expand_4 = None
        mul_24: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(div_3, primals_25);  primals_25 = None
        mul_25: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_24, 16)
        sum_7: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_24, [2], True)
        mul_26: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_24, mul_19);  mul_24 = None
        sum_8: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_26, [2], True);  mul_26 = None
        mul_27: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_19, sum_8);  sum_8 = None
        sub_9: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.sub.Tensor(mul_25, sum_7);  mul_25 = sum_7 = None
        sub_10: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.sub.Tensor(sub_9, mul_27);  sub_9 = mul_27 = None
        mul_28: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(div_4, sub_10);  div_4 = sub_10 = None
        mul_29: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(div_3, mul_19);  mul_19 = None
        sum_9: "f32[16][1]cpu" = torch.ops.aten.sum.dim_IntList(mul_29, [0, 1]);  mul_29 = None
        sum_10: "f32[16][1]cpu" = torch.ops.aten.sum.dim_IntList(div_3, [0, 1]);  div_3 = None
        convert_element_type_1: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.prims.convert_element_type.default(gt_3, torch.float32);  gt_3 = None
        mul_30: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(convert_element_type_1, 1.1111111111111112);  convert_element_type_1 = None
        mul_31: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_28, mul_30);  mul_30 = None
        view_37: "f32[21, 16][16, 1]cpu" = torch.ops.aten.view.default(mul_31, [21, 16]);  mul_31 = None
        permute_23: "f32[24, 16][1, 24]cpu" = torch.ops.aten.permute.default(primals_23, [1, 0]);  primals_23 = None
        permute_29: "f32[16, 24][24, 1]cpu" = torch.ops.aten.permute.default(permute_23, [1, 0]);  permute_23 = None
        mm_4: "f32[21, 24][24, 1]cpu" = torch.ops.aten.mm.default(view_37, permute_29);  permute_29 = None
        permute_30: "f32[16, 21][1, 16]cpu" = torch.ops.aten.permute.default(view_37, [1, 0])
        mm_5: "f32[16, 24][24, 1]cpu" = torch.ops.aten.mm.default(permute_30, view_34);  permute_30 = view_34 = None
        sum_11: "f32[1, 16][16, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_37, [0], True);  view_37 = None
        view_38: "f32[16][1]cpu" = torch.ops.aten.view.default(sum_11, [16]);  sum_11 = None
        view_39: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.view.default(mm_4, [3, 7, 24]);  mm_4 = None
        convert_element_type_2: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.prims.convert_element_type.default(gt_2, torch.float32);  gt_2 = None
        mul_32: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(convert_element_type_2, 1.1111111111111112);  convert_element_type_2 = None
        mul_33: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(view_39, mul_32);  view_39 = mul_32 = None
        where_5: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.where.self(le, full_default_5, mul_33);  le = full_default_5 = mul_33 = None
        view_40: "f32[21, 24][24, 1]cpu" = torch.ops.aten.view.default(where_5, [21, 24]);  where_5 = None
        permute_22: "f32[16, 24][1, 16]cpu" = torch.ops.aten.permute.default(primals_21, [1, 0]);  primals_21 = None
        permute_33: "f32[24, 16][16, 1]cpu" = torch.ops.aten.permute.default(permute_22, [1, 0]);  permute_22 = None
        mm_6: "f32[21, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_40, permute_33);  permute_33 = None
        permute_34: "f32[24, 21][1, 24]cpu" = torch.ops.aten.permute.default(view_40, [1, 0])
        mm_7: "f32[24, 16][16, 1]cpu" = torch.ops.aten.mm.default(permute_34, view_32);  permute_34 = view_32 = None
        sum_12: "f32[1, 24][24, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_40, [0], True);  view_40 = None
        view_41: "f32[24][1]cpu" = torch.ops.aten.view.default(sum_12, [24]);  sum_12 = None
        view_42: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.view.default(mm_6, [3, 7, 16]);  mm_6 = None
        add_15: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(mul_28, view_42);  mul_28 = view_42 = None
        mul_35: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(add_15, primals_19);  primals_19 = None
        mul_36: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_35, 16)
        sum_13: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_35, [2], True)
        mul_37: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_35, mul_13);  mul_35 = None
        sum_14: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_37, [2], True);  mul_37 = None
        mul_38: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_13, sum_14);  sum_14 = None
        sub_12: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.sub.Tensor(mul_36, sum_13);  mul_36 = sum_13 = None
        sub_13: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.sub.Tensor(sub_12, mul_38);  sub_12 = mul_38 = None
        mul_39: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(div_5, sub_13);  div_5 = sub_13 = None
        mul_40: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(add_15, mul_13);  mul_13 = None
        sum_15: "f32[16][1]cpu" = torch.ops.aten.sum.dim_IntList(mul_40, [0, 1]);  mul_40 = None
        sum_16: "f32[16][1]cpu" = torch.ops.aten.sum.dim_IntList(add_15, [0, 1]);  add_15 = None
        convert_element_type_3: "f32[3, 7, 16][16, 48, 1]cpu" = torch.ops.prims.convert_element_type.default(gt_1, torch.float32);  gt_1 = None
        mul_41: "f32[3, 7, 16][16, 48, 1]cpu" = torch.ops.aten.mul.Tensor(convert_element_type_3, 1.1111111111111112);  convert_element_type_3 = None
        mul_42: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_39, mul_41);  mul_41 = None
        permute_37: "f32[7, 3, 16][16, 112, 1]cpu" = torch.ops.aten.permute.default(mul_42, [1, 0, 2]);  mul_42 = None
        clone_9: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.clone.default(permute_37, memory_format = torch.contiguous_format);  permute_37 = None
        view_43: "f32[21, 16][16, 1]cpu" = torch.ops.aten.view.default(clone_9, [21, 16]);  clone_9 = None
        permute_19: "f32[16, 16][1, 16]cpu" = torch.ops.aten.permute.default(primals_17, [1, 0]);  primals_17 = None
        permute_38: "f32[16, 16][16, 1]cpu" = torch.ops.aten.permute.default(permute_19, [1, 0]);  permute_19 = None
        mm_8: "f32[21, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_43, permute_38);  permute_38 = None
        permute_39: "f32[16, 21][1, 16]cpu" = torch.ops.aten.permute.default(view_43, [1, 0])
        mm_9: "f32[16, 16][16, 1]cpu" = torch.ops.aten.mm.default(permute_39, view_30);  permute_39 = view_30 = None
        sum_17: "f32[1, 16][16, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_43, [0], True);  view_43 = None
        view_44: "f32[16][1]cpu" = torch.ops.aten.view.default(sum_17, [16]);  sum_17 = None
        view_45: "f32[7, 3, 2, 8][48, 16, 8, 1]cpu" = torch.ops.aten.view.default(mm_8, [7, 3, 2, 8]);  mm_8 = None
        permute_42: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.permute.default(view_45, [1, 2, 0, 3]);  view_45 = None
        view_46: "f32[6, 7, 8][8, 48, 1]cpu" = torch.ops.aten.view.default(permute_42, [6, 7, 8]);  permute_42 = None
        bmm_2: "f32[6, 7, 8][56, 8, 1]cpu" = torch.ops.aten.bmm.default(permute_43, view_46);  permute_43 = None
        bmm_3: "f32[6, 7, 7][49, 7, 1]cpu" = torch.ops.aten.bmm.default(view_46, permute_44);  view_46 = permute_44 = None
        view_48: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.view.default(bmm_3, [3, 2, 7, 7]);  bmm_3 = None
        convert_element_type_4: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.prims.convert_element_type.default(gt, torch.float32);  gt = None
        mul_43: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.mul.Tensor(convert_element_type_4, 1.1111111111111112);  convert_element_type_4 = None
        mul_44: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.mul.Tensor(view_48, mul_43);  view_48 = mul_43 = None
        mul_45: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.mul.Tensor(mul_44, where);  mul_44 = None
        sum_18: "f32[3, 2, 7, 1][14, 7, 1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_45, [-1], True)
        neg_1: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.neg.default(where);  where = None
        fma: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.prims.fma.default(neg_1, sum_18, mul_45);  neg_1 = sum_18 = mul_45 = None
        view_49: "f32[6, 7, 7][49, 7, 1]cpu" = torch.ops.aten.view.default(fma, [6, 7, 7]);  fma = None
        bmm_4: "f32[6, 8, 7][56, 7, 1]cpu" = torch.ops.aten.bmm.default(permute_45, view_49);  permute_45 = None
        bmm_5: "f32[6, 7, 8][56, 8, 1]cpu" = torch.ops.aten.bmm.default(view_49, permute_46);  view_49 = permute_46 = None
        view_50: "f32[3, 2, 8, 7][112, 56, 7, 1]cpu" = torch.ops.aten.view.default(bmm_4, [3, 2, 8, 7]);  bmm_4 = None
        view_51: "f32[3, 2, 7, 8][112, 56, 8, 1]cpu" = torch.ops.aten.view.default(bmm_5, [3, 2, 7, 8]);  bmm_5 = None
        mul_46: "f32[3, 2, 8, 7][112, 56, 7, 1]cpu" = torch.ops.aten.mul.Scalar(view_50, 0.5946035575013605);  view_50 = None
        permute_47: "f32[3, 2, 7, 8][112, 56, 1, 7]cpu" = torch.ops.aten.permute.default(mul_46, [0, 1, 3, 2]);  mul_46 = None
        mul_47: "f32[3, 2, 7, 8][112, 56, 8, 1]cpu" = torch.ops.aten.mul.Scalar(view_51, 0.5946035575013605);  view_51 = None
        view_53: "f32[6, 7, 8][56, 1, 7]cpu" = torch.ops.aten.view.default(permute_47, [6, 7, 8]);  permute_47 = None
        view_54: "f32[6, 7, 8][56, 8, 1]cpu" = torch.ops.aten.view.default(mul_47, [6, 7, 8]);  mul_47 = None
        permute_48: "f32[7, 6, 8][8, 56, 1]cpu" = torch.ops.aten.permute.default(bmm_2, [1, 0, 2]);  bmm_2 = None
        clone_11: "f32[7, 6, 8][48, 8, 1]cpu" = torch.ops.aten.clone.default(permute_48, memory_format = torch.contiguous_format);  permute_48 = None
        view_55: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.view.default(clone_11, [7, 3, 16]);  clone_11 = None
        permute_49: "f32[7, 6, 8][1, 56, 7]cpu" = torch.ops.aten.permute.default(view_53, [1, 0, 2]);  view_53 = None
        view_56: "f32[7, 3, 16][1, 112, 7]cpu" = torch.ops.aten.view.default(permute_49, [7, 3, 16]);  permute_49 = None
        permute_50: "f32[7, 6, 8][8, 56, 1]cpu" = torch.ops.aten.permute.default(view_54, [1, 0, 2]);  view_54 = None
        clone_12: "f32[7, 6, 8][48, 8, 1]cpu" = torch.ops.aten.clone.default(permute_50, memory_format = torch.contiguous_format);  permute_50 = None
        view_57: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.view.default(clone_12, [7, 3, 16]);  clone_12 = None
        full_default_7: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.full.default([3, 7, 3, 16], 0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        select_scatter: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.select_scatter.default(full_default_7, view_55, 0, 2);  view_55 = None
        select_scatter_1: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.select_scatter.default(full_default_7, view_56, 0, 1);  view_56 = None
        add_16: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.add.Tensor(select_scatter, select_scatter_1);  select_scatter = select_scatter_1 = None
        select_scatter_2: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.select_scatter.default(full_default_7, view_57, 0, 0);  view_57 = None
        add_17: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.add.Tensor(add_16, select_scatter_2);  add_16 = select_scatter_2 = None
        unsqueeze_5: "f32[3, 7, 3, 1, 16][336, 48, 16, 16, 1]cpu" = torch.ops.aten.unsqueeze.default(add_17, 3);  add_17 = None
        permute_51: "f32[1, 7, 3, 3, 16][16, 48, 16, 336, 1]cpu" = torch.ops.aten.permute.default(unsqueeze_5, [3, 1, 2, 0, 4]);  unsqueeze_5 = None
        squeeze_3: "f32[7, 3, 3, 16][48, 16, 336, 1]cpu" = torch.ops.aten.squeeze.dim(permute_51, 0);  permute_51 = None
        clone_13: "f32[7, 3, 3, 16][144, 48, 16, 1]cpu" = torch.ops.aten.clone.default(squeeze_3, memory_format = torch.contiguous_format);  squeeze_3 = None
        view_58: "f32[7, 3, 48][144, 48, 1]cpu" = torch.ops.aten.view.default(clone_13, [7, 3, 48]);  clone_13 = None
        sum_19: "f32[1, 1, 48][48, 48, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_58, [0, 1], True)
        view_59: "f32[48][1]cpu" = torch.ops.aten.view.default(sum_19, [48]);  sum_19 = None
        view_60: "f32[21, 48][48, 1]cpu" = torch.ops.aten.view.default(view_58, [21, 48]);  view_58 = None
        permute_52: "f32[48, 21][1, 48]cpu" = torch.ops.aten.permute.default(view_60, [1, 0])
        mm_10: "f32[48, 16][16, 1]cpu" = torch.ops.aten.mm.default(permute_52, view_15);  permute_52 = view_15 = None
        permute_12: "f32[16, 48][1, 16]cpu" = torch.ops.aten.permute.default(primals_16, [1, 0]);  primals_16 = None
        permute_54: "f32[48, 16][16, 1]cpu" = torch.ops.aten.permute.default(permute_12, [1, 0]);  permute_12 = None
        mm_11: "f32[21, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_60, permute_54);  view_60 = permute_54 = None
        view_61: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.view.default(mm_11, [7, 3, 16]);  mm_11 = None
        permute_56: "f32[3, 7, 16][16, 48, 1]cpu" = torch.ops.aten.permute.default(view_61, [1, 0, 2]);  view_61 = None
        add_18: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(mul_39, permute_56);  mul_39 = permute_56 = None
        view_62: "f32[21, 16][16, 1]cpu" = torch.ops.aten.view.default(add_18, [21, 16])
        permute_10: "f32[24, 16][1, 24]cpu" = torch.ops.aten.permute.default(primals_13, [1, 0]);  primals_13 = None
        permute_57: "f32[16, 24][24, 1]cpu" = torch.ops.aten.permute.default(permute_10, [1, 0]);  permute_10 = None
        mm_12: "f32[21, 24][24, 1]cpu" = torch.ops.aten.mm.default(view_62, permute_57);  permute_57 = None
        permute_58: "f32[16, 21][1, 16]cpu" = torch.ops.aten.permute.default(view_62, [1, 0])
        mm_13: "f32[16, 24][24, 1]cpu" = torch.ops.aten.mm.default(permute_58, view_13);  permute_58 = view_13 = None
        sum_20: "f32[1, 16][16, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_62, [0], True);  view_62 = None
        view_63: "f32[16][1]cpu" = torch.ops.aten.view.default(sum_20, [16]);  sum_20 = None
        view_64: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.view.default(mm_12, [3, 7, 24]);  mm_12 = None
        view_12: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.view.default(addmm_1, [3, 7, 24]);  addmm_1 = None
        mul_5: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(view_12, 0.7071067811865476)
        erf: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.erf.default(mul_5);  mul_5 = None
        add_6: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.add.Tensor(erf, 1);  erf = None
        mul_49: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(add_6, 0.5);  add_6 = None
        mul_50: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(view_12, view_12)
        mul_51: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(mul_50, -0.5);  mul_50 = None
        exp_3: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.exp.default(mul_51);  mul_51 = None
        mul_52: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(exp_3, 0.3989422804014327);  exp_3 = None
        mul_53: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(view_12, mul_52);  view_12 = mul_52 = None
        add_20: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.add.Tensor(mul_49, mul_53);  mul_49 = mul_53 = None
        mul_54: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.mul.Tensor(view_64, add_20);  view_64 = add_20 = None
        view_65: "f32[21, 24][24, 1]cpu" = torch.ops.aten.view.default(mul_54, [21, 24]);  mul_54 = None
        permute_9: "f32[16, 24][1, 16]cpu" = torch.ops.aten.permute.default(primals_11, [1, 0]);  primals_11 = None
        permute_61: "f32[24, 16][16, 1]cpu" = torch.ops.aten.permute.default(permute_9, [1, 0]);  permute_9 = None
        mm_14: "f32[21, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_65, permute_61);  permute_61 = None
        permute_62: "f32[24, 21][1, 24]cpu" = torch.ops.aten.permute.default(view_65, [1, 0])
        mm_15: "f32[24, 16][16, 1]cpu" = torch.ops.aten.mm.default(permute_62, view_11);  permute_62 = view_11 = None
        sum_21: "f32[1, 24][24, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_65, [0], True);  view_65 = None
        view_66: "f32[24][1]cpu" = torch.ops.aten.view.default(sum_21, [24]);  sum_21 = None
        view_67: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.view.default(mm_14, [3, 7, 16]);  mm_14 = None
        mul_56: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(view_67, primals_9);  primals_9 = None
        mul_57: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_56, 16)
        sum_22: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_56, [2], True)
        view_10: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.view.default(addmm, [7, 3, 16]);  addmm = None
        permute_8: "f32[3, 7, 16][16, 48, 1]cpu" = torch.ops.aten.permute.default(view_10, [1, 0, 2]);  view_10 = None
        add_3: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(embedding, permute_8);  permute_8 = None
        sub_1: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.sub.Tensor(add_3, getitem_5);  add_3 = getitem_5 = None
        mul_2: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(sub_1, rsqrt_1);  sub_1 = None
        mul_58: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_56, mul_2);  mul_56 = None
        sum_23: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_58, [2], True);  mul_58 = None
        mul_59: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_2, sum_23);  sum_23 = None
        sub_15: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.sub.Tensor(mul_57, sum_22);  mul_57 = sum_22 = None
        sub_16: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.sub.Tensor(sub_15, mul_59);  sub_15 = mul_59 = None
        div_6: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.div.Tensor(rsqrt_1, 16);  rsqrt_1 = None
        mul_60: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(div_6, sub_16);  div_6 = sub_16 = None
        mul_61: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(view_67, mul_2);  mul_2 = None
        sum_24: "f32[16][1]cpu" = torch.ops.aten.sum.dim_IntList(mul_61, [0, 1]);  mul_61 = None
        sum_25: "f32[16][1]cpu" = torch.ops.aten.sum.dim_IntList(view_67, [0, 1]);  view_67 = None
        add_21: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(add_18, mul_60);  add_18 = mul_60 = None
        permute_65: "f32[7, 3, 16][16, 112, 1]cpu" = torch.ops.aten.permute.default(add_21, [1, 0, 2])
        clone_14: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.clone.default(permute_65, memory_format = torch.contiguous_format);  permute_65 = None
        view_68: "f32[21, 16][16, 1]cpu" = torch.ops.aten.view.default(clone_14, [21, 16]);  clone_14 = None
        permute_7: "f32[16, 16][1, 16]cpu" = torch.ops.aten.permute.default(primals_7, [1, 0]);  primals_7 = None
        permute_66: "f32[16, 16][16, 1]cpu" = torch.ops.aten.permute.default(permute_7, [1, 0]);  permute_7 = None
        mm_16: "f32[21, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_68, permute_66);  permute_66 = None
        permute_67: "f32[16, 21][1, 16]cpu" = torch.ops.aten.permute.default(view_68, [1, 0])
        permute_6: "f32[7, 3, 2, 8][48, 16, 8, 1]cpu" = torch.ops.aten.permute.default(getitem_2, [2, 0, 1, 3])
        view_9: "f32[21, 16][16, 1]cpu" = torch.ops.aten.view.default(permute_6, [21, 16]);  permute_6 = None
        mm_17: "f32[16, 16][16, 1]cpu" = torch.ops.aten.mm.default(permute_67, view_9);  permute_67 = view_9 = None
        sum_26: "f32[1, 16][16, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_68, [0], True);  view_68 = None
        view_69: "f32[16][1]cpu" = torch.ops.aten.view.default(sum_26, [16]);  sum_26 = None
        view_70: "f32[7, 3, 2, 8][48, 16, 8, 1]cpu" = torch.ops.aten.view.default(mm_16, [7, 3, 2, 8]);  mm_16 = None
        permute_70: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.permute.default(view_70, [1, 2, 0, 3]);  view_70 = None
        _scaled_dot_product_flash_attention_for_cpu_backward = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu_backward.default(permute_70, view_6, view_7, view_8, getitem_2, getitem_3, 0.0, False);  permute_70 = view_6 = view_7 = view_8 = getitem_2 = getitem_3 = None
        getitem_10: "f32[3, 2, 7, 8][112, 8, 16, 1]cpu" = _scaled_dot_product_flash_attention_for_cpu_backward[0]
        getitem_11: "f32[3, 2, 7, 8][112, 8, 16, 1]cpu" = _scaled_dot_product_flash_attention_for_cpu_backward[1]
        getitem_12: "f32[3, 2, 7, 8][112, 8, 16, 1]cpu" = _scaled_dot_product_flash_attention_for_cpu_backward[2];  _scaled_dot_product_flash_attention_for_cpu_backward = None
        clone_15: "f32[3, 2, 7, 8][112, 56, 8, 1]cpu" = torch.ops.aten.clone.default(getitem_12, memory_format = torch.contiguous_format);  getitem_12 = None
        view_71: "f32[6, 7, 8][56, 8, 1]cpu" = torch.ops.aten.view.default(clone_15, [6, 7, 8]);  clone_15 = None
        clone_16: "f32[3, 2, 7, 8][112, 56, 8, 1]cpu" = torch.ops.aten.clone.default(getitem_11, memory_format = torch.contiguous_format);  getitem_11 = None
        view_72: "f32[6, 7, 8][56, 8, 1]cpu" = torch.ops.aten.view.default(clone_16, [6, 7, 8]);  clone_16 = None
        clone_17: "f32[3, 2, 7, 8][112, 56, 8, 1]cpu" = torch.ops.aten.clone.default(getitem_10, memory_format = torch.contiguous_format);  getitem_10 = None
        view_73: "f32[6, 7, 8][56, 8, 1]cpu" = torch.ops.aten.view.default(clone_17, [6, 7, 8]);  clone_17 = None
        permute_71: "f32[7, 6, 8][8, 56, 1]cpu" = torch.ops.aten.permute.default(view_71, [1, 0, 2]);  view_71 = None
        clone_18: "f32[7, 6, 8][48, 8, 1]cpu" = torch.ops.aten.clone.default(permute_71, memory_format = torch.contiguous_format);  permute_71 = None
        view_74: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.view.default(clone_18, [7, 3, 16]);  clone_18 = None
        permute_72: "f32[7, 6, 8][8, 56, 1]cpu" = torch.ops.aten.permute.default(view_72, [1, 0, 2]);  view_72 = None
        clone_19: "f32[7, 6, 8][48, 8, 1]cpu" = torch.ops.aten.clone.default(permute_72, memory_format = torch.contiguous_format);  permute_72 = None
        view_75: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.view.default(clone_19, [7, 3, 16]);  clone_19 = None
        permute_73: "f32[7, 6, 8][8, 56, 1]cpu" = torch.ops.aten.permute.default(view_73, [1, 0, 2]);  view_73 = None
        clone_20: "f32[7, 6, 8][48, 8, 1]cpu" = torch.ops.aten.clone.default(permute_73, memory_format = torch.contiguous_format);  permute_73 = None
        view_76: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.view.default(clone_20, [7, 3, 16]);  clone_20 = None
        select_scatter_3: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.select_scatter.default(full_default_7, view_74, 0, 2);  view_74 = None
        select_scatter_4: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.select_scatter.default(full_default_7, view_75, 0, 1);  view_75 = None
        add_22: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.add.Tensor(select_scatter_3, select_scatter_4);  select_scatter_3 = select_scatter_4 = None
        select_scatter_5: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.select_scatter.default(full_default_7, view_76, 0, 0);  full_default_7 = view_76 = None
        add_23: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.add.Tensor(add_22, select_scatter_5);  add_22 = select_scatter_5 = None
        unsqueeze_6: "f32[3, 7, 3, 1, 16][336, 48, 16, 16, 1]cpu" = torch.ops.aten.unsqueeze.default(add_23, 3);  add_23 = None
        permute_74: "f32[1, 7, 3, 3, 16][16, 48, 16, 336, 1]cpu" = torch.ops.aten.permute.default(unsqueeze_6, [3, 1, 2, 0, 4]);  unsqueeze_6 = None
        squeeze_4: "f32[7, 3, 3, 16][48, 16, 336, 1]cpu" = torch.ops.aten.squeeze.dim(permute_74, 0);  permute_74 = None
        clone_21: "f32[7, 3, 3, 16][144, 48, 16, 1]cpu" = torch.ops.aten.clone.default(squeeze_4, memory_format = torch.contiguous_format);  squeeze_4 = None
        view_77: "f32[7, 3, 48][144, 48, 1]cpu" = torch.ops.aten.view.default(clone_21, [7, 3, 48]);  clone_21 = None
        sum_27: "f32[1, 1, 48][48, 48, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_77, [0, 1], True)
        view_78: "f32[48][1]cpu" = torch.ops.aten.view.default(sum_27, [48]);  sum_27 = None
        view_79: "f32[21, 48][48, 1]cpu" = torch.ops.aten.view.default(view_77, [21, 48]);  view_77 = None
        permute_75: "f32[48, 21][1, 48]cpu" = torch.ops.aten.permute.default(view_79, [1, 0])
        mm_18: "f32[48, 16][16, 1]cpu" = torch.ops.aten.mm.default(permute_75, view);  permute_75 = view = None
        permute_1: "f32[16, 48][1, 16]cpu" = torch.ops.aten.permute.default(primals_6, [1, 0]);  primals_6 = None
        permute_77: "f32[48, 16][16, 1]cpu" = torch.ops.aten.permute.default(permute_1, [1, 0]);  permute_1 = None
        mm_19: "f32[21, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_79, permute_77);  view_79 = permute_77 = None
        view_80: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.view.default(mm_19, [7, 3, 16]);  mm_19 = None
        permute_79: "f32[3, 7, 16][16, 48, 1]cpu" = torch.ops.aten.permute.default(view_80, [1, 0, 2]);  view_80 = None
        mul_63: "f32[3, 7, 16][16, 48, 1]cpu" = torch.ops.aten.mul.Tensor(permute_79, primals_3);  primals_3 = None
        mul_64: "f32[3, 7, 16][16, 48, 1]cpu" = torch.ops.aten.mul.Tensor(mul_63, 16)
        sum_28: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_63, [2], True)
        sub: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.sub.Tensor(embedding, getitem_1);  embedding = getitem_1 = None
        mul: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(sub, rsqrt);  sub = None
        mul_65: "f32[3, 7, 16][16, 48, 1]cpu" = torch.ops.aten.mul.Tensor(mul_63, mul);  mul_63 = None
        sum_29: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_65, [2], True);  mul_65 = None
        mul_66: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul, sum_29);  sum_29 = None
        sub_18: "f32[3, 7, 16][16, 48, 1]cpu" = torch.ops.aten.sub.Tensor(mul_64, sum_28);  mul_64 = sum_28 = None
        sub_19: "f32[3, 7, 16][16, 48, 1]cpu" = torch.ops.aten.sub.Tensor(sub_18, mul_66);  sub_18 = mul_66 = None
        div_7: "f32[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.div.Tensor(rsqrt, 16);  rsqrt = None
        mul_67: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.mul.Tensor(div_7, sub_19);  div_7 = sub_19 = None
        mul_68: "f32[3, 7, 16][16, 48, 1]cpu" = torch.ops.aten.mul.Tensor(permute_79, mul);  mul = None
        sum_30: "f32[16][1]cpu" = torch.ops.aten.sum.dim_IntList(mul_68, [0, 1]);  mul_68 = None
        sum_31: "f32[16][1]cpu" = torch.ops.aten.sum.dim_IntList(permute_79, [0, 1]);  permute_79 = None
        add_24: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(add_21, mul_67);  add_21 = mul_67 = None
        ge: "b8[3, 7][7, 1]cpu" = torch.ops.aten.ge.Scalar(primals_2, 0)
        lt: "b8[3, 7][7, 1]cpu" = torch.ops.aten.lt.Scalar(primals_2, 11)
        bitwise_and: "b8[3, 7][7, 1]cpu" = torch.ops.aten.bitwise_and.Tensor(ge, lt);  ge = lt = None
        ne_5: "b8[3, 7][7, 1]cpu" = torch.ops.aten.ne.Scalar(primals_2, -1)
        bitwise_and_1: "b8[3, 7][7, 1]cpu" = torch.ops.aten.bitwise_and.Tensor(bitwise_and, ne_5);  bitwise_and = ne_5 = None
        unsqueeze_7: "b8[3, 7, 1][7, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(bitwise_and_1, -1);  bitwise_and_1 = None
        full_default_13: "f32[11, 16][16, 1]cpu" = torch.ops.aten.full.default([11, 16], 0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        _unsafe_masked_index_put_accumulate: "f32[11, 16][16, 1]cpu" = torch.ops.aten._unsafe_masked_index_put_accumulate.default(full_default_13, unsqueeze_7, [primals_2], add_24);  full_default_13 = unsqueeze_7 = primals_2 = add_24 = None
        return (_unsafe_masked_index_put_accumulate, None, sum_30, sum_31, view_78, mm_18, mm_17, view_69, sum_24, sum_25, mm_15, view_66, mm_13, view_63, view_59, mm_10, mm_9, view_44, sum_15, sum_16, mm_7, view_41, mm_5, view_38, sum_9, sum_10, mm_3, view_36, None)
