# Printed by PyTorch 2.14.1: see scripts/print-graphs.

case transformer-dynamic-decomposed-inference
class <lambda>(torch.nn.Module):
    def forward(self, arg0_1: "f32[11, 16][16, 1]cpu", arg1_1: "Sym(s52)", arg2_1: "Sym(s27)", arg3_1: "i64[s52, s27][s27, 1]cpu", arg4_1: "f32[48][1]cpu", arg5_1: "f32[48, 16][16, 1]cpu", arg6_1: "f32[16, 16][16, 1]cpu", arg7_1: "f32[16][1]cpu", arg8_1: "f32[16][1]cpu", arg9_1: "f32[16][1]cpu", arg10_1: "f32[16][1]cpu", arg11_1: "f32[16][1]cpu", arg12_1: "f32[24, 16][16, 1]cpu", arg13_1: "f32[24][1]cpu", arg14_1: "f32[16, 24][24, 1]cpu", arg15_1: "f32[16][1]cpu", arg16_1: "f32[48][1]cpu", arg17_1: "f32[48, 16][16, 1]cpu", arg18_1: "f32[16, 16][16, 1]cpu", arg19_1: "f32[16][1]cpu", arg20_1: "f32[16][1]cpu", arg21_1: "f32[16][1]cpu", arg22_1: "f32[16][1]cpu", arg23_1: "f32[16][1]cpu", arg24_1: "f32[24, 16][16, 1]cpu", arg25_1: "f32[24][1]cpu", arg26_1: "f32[16, 24][24, 1]cpu", arg27_1: "f32[16][1]cpu", arg28_1: "f32[6, 16][16, 1]cpu", arg29_1: "f32[6][1]cpu"):
        embedding: "f32[s52, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.embedding.default(arg0_1, arg3_1);  arg0_1 = arg3_1 = None
        _transformer_encoder_layer_fwd: "f32[s52, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten._transformer_encoder_layer_fwd.default(embedding, 16, 2, arg5_1, arg4_1, arg6_1, arg7_1, True, True, 1e-05, arg8_1, arg9_1, arg10_1, arg11_1, arg12_1, arg13_1, arg14_1, arg15_1);  embedding = arg5_1 = arg4_1 = arg6_1 = arg7_1 = arg8_1 = arg9_1 = arg10_1 = arg11_1 = arg12_1 = arg13_1 = arg14_1 = arg15_1 = None
        _transformer_encoder_layer_fwd_1: "f32[s52, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten._transformer_encoder_layer_fwd.default(_transformer_encoder_layer_fwd, 16, 2, arg17_1, arg16_1, arg18_1, arg19_1, False, False, 1e-05, arg20_1, arg21_1, arg22_1, arg23_1, arg24_1, arg25_1, arg26_1, arg27_1);  _transformer_encoder_layer_fwd = arg17_1 = arg16_1 = arg18_1 = arg19_1 = arg20_1 = arg21_1 = arg22_1 = arg23_1 = arg24_1 = arg25_1 = arg26_1 = arg27_1 = None
        mean: "f32[s52, 16][16, 1]cpu" = torch.ops.aten.mean.dim(_transformer_encoder_layer_fwd_1, [1]);  _transformer_encoder_layer_fwd_1 = None
        permute: "f32[16, 6][1, 16]cpu" = torch.ops.aten.permute.default(arg28_1, [1, 0]);  arg28_1 = None
        addmm: "f32[s52, 6][6, 1]cpu" = torch.ops.aten.addmm.default(arg29_1, mean, permute);  arg29_1 = mean = permute = None
        return (addmm,)

case transformer-dynamic-decomposed-forward
class GraphModule(torch.nn.Module):
    def forward(self, primals_1: "f32[11, 16][16, 1]cpu", primals_2: "Sym(s77)", primals_3: "Sym(s27)", primals_4: "i64[s77, s27][s27, 1]cpu", primals_5: "f32[16][1]cpu", primals_6: "f32[16][1]cpu", primals_7: "f32[48][1]cpu", primals_8: "f32[48, 16][16, 1]cpu", primals_9: "f32[16, 16][16, 1]cpu", primals_10: "f32[16][1]cpu", primals_11: "f32[16][1]cpu", primals_12: "f32[16][1]cpu", primals_13: "f32[24, 16][16, 1]cpu", primals_14: "f32[24][1]cpu", primals_15: "f32[16, 24][24, 1]cpu", primals_16: "f32[16][1]cpu", primals_17: "f32[48][1]cpu", primals_18: "f32[48, 16][16, 1]cpu", primals_19: "f32[16, 16][16, 1]cpu", primals_20: "f32[16][1]cpu", primals_21: "f32[16][1]cpu", primals_22: "f32[16][1]cpu", primals_23: "f32[24, 16][16, 1]cpu", primals_24: "f32[24][1]cpu", primals_25: "f32[16, 24][24, 1]cpu", primals_26: "f32[16][1]cpu", primals_27: "f32[16][1]cpu", primals_28: "f32[16][1]cpu", primals_29: "f32[6, 16][16, 1]cpu", primals_30: "f32[6][1]cpu", primals_31: "i64[s77][1]cpu"):
        embedding: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.embedding.default(primals_1, primals_4);  primals_1 = None
        var_mean = torch.ops.aten.var_mean.correction(embedding, [2], correction = 0, keepdim = True)
        getitem: "f32[s77, s27, 1][s27, 1, 1]cpu" = var_mean[0]
        getitem_1: "f32[s77, s27, 1][s27, 1, 1]cpu" = var_mean[1];  var_mean = None
        add_4: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.add.Tensor(getitem, 1e-05);  getitem = None
        rsqrt: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add_4);  add_4 = None
        sub_2: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.sub.Tensor(embedding, getitem_1)
        mul_7: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(sub_2, rsqrt);  sub_2 = None
        mul_8: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_7, primals_5);  mul_7 = None
        add_5: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.add.Tensor(mul_8, primals_6);  mul_8 = primals_6 = None
        permute: "f32[s27, s77, 16][16, 16*s27, 1]cpu" = torch.ops.aten.permute.default(add_5, [1, 0, 2]);  add_5 = None
        permute_1: "f32[16, 48][1, 16]cpu" = torch.ops.aten.permute.default(primals_8, [1, 0])
        mul_23: "Sym(s27*s77)" = primals_3 * primals_2
        clone: "f32[s27, s77, 16][16*s77, 16, 1]cpu" = torch.ops.aten.clone.default(permute, memory_format = torch.contiguous_format);  permute = None
        view: "f32[s27*s77, 16][16, 1]cpu" = torch.ops.aten.view.default(clone, [mul_23, 16]);  clone = None
        mm: "f32[s27*s77, 48][48, 1]cpu" = torch.ops.aten.mm.default(view, permute_1);  permute_1 = None
        view_1: "f32[s27, s77, 48][48*s77, 48, 1]cpu" = torch.ops.aten.view.default(mm, [primals_3, primals_2, 48]);  mm = None
        add_36: "f32[s27, s77, 48][48*s77, 48, 1]cpu" = torch.ops.aten.add.Tensor(view_1, primals_7);  view_1 = primals_7 = None
        view_2: "f32[s27, s77, 3, 16][48*s77, 48, 16, 1]cpu" = torch.ops.aten.view.default(add_36, [primals_3, primals_2, 3, 16]);  add_36 = None
        unsqueeze: "f32[1, s27, s77, 3, 16][48*s27*s77, 48*s77, 48, 16, 1]cpu" = torch.ops.aten.unsqueeze.default(view_2, 0);  view_2 = None
        permute_2: "f32[3, s27, s77, 1, 16][16, 48*s77, 48, 48*s27*s77, 1]cpu" = torch.ops.aten.permute.default(unsqueeze, [3, 1, 2, 0, 4]);  unsqueeze = None
        squeeze: "f32[3, s27, s77, 16][16, 48*s77, 48, 1]cpu" = torch.ops.aten.squeeze.dim(permute_2, -2);  permute_2 = None
        clone_1: "f32[3, s27, s77, 16][16*s27*s77, 16*s77, 16, 1]cpu" = torch.ops.aten.clone.default(squeeze, memory_format = torch.contiguous_format);  squeeze = None
        select: "f32[s27, s77, 16][16*s77, 16, 1]cpu" = torch.ops.aten.select.int(clone_1, 0, 0)
        select_1: "f32[s27, s77, 16][16*s77, 16, 1]cpu" = torch.ops.aten.select.int(clone_1, 0, 1)
        select_2: "f32[s27, s77, 16][16*s77, 16, 1]cpu" = torch.ops.aten.select.int(clone_1, 0, 2);  clone_1 = None
        mul_89: "Sym(2*s77)" = primals_2 * 2
        view_3: "f32[s27, 2*s77, 8][16*s77, 8, 1]cpu" = torch.ops.aten.view.default(select, [primals_3, mul_89, 8]);  select = None
        permute_3: "f32[2*s77, s27, 8][8, 16*s77, 1]cpu" = torch.ops.aten.permute.default(view_3, [1, 0, 2]);  view_3 = None
        view_4: "f32[s27, 2*s77, 8][16*s77, 8, 1]cpu" = torch.ops.aten.view.default(select_1, [primals_3, mul_89, 8]);  select_1 = None
        permute_4: "f32[2*s77, s27, 8][8, 16*s77, 1]cpu" = torch.ops.aten.permute.default(view_4, [1, 0, 2]);  view_4 = None
        view_5: "f32[s27, 2*s77, 8][16*s77, 8, 1]cpu" = torch.ops.aten.view.default(select_2, [primals_3, mul_89, 8]);  select_2 = None
        permute_5: "f32[2*s77, s27, 8][8, 16*s77, 1]cpu" = torch.ops.aten.permute.default(view_5, [1, 0, 2]);  view_5 = None
        view_6: "f32[s77, 2, s27, 8][16, 8, 16*s77, 1]cpu" = torch.ops.aten.view.default(permute_3, [primals_2, 2, primals_3, 8]);  permute_3 = None
        view_7: "f32[s77, 2, s27, 8][16, 8, 16*s77, 1]cpu" = torch.ops.aten.view.default(permute_4, [primals_2, 2, primals_3, 8]);  permute_4 = None
        view_8: "f32[s77, 2, s27, 8][16, 8, 16*s77, 1]cpu" = torch.ops.aten.view.default(permute_5, [primals_2, 2, primals_3, 8]);  permute_5 = None
        _scaled_dot_product_flash_attention_for_cpu = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu.default(view_6, view_7, view_8)
        getitem_2: "f32[s77, 2, s27, 8][16, 8, 16*s77, 1]cpu" = _scaled_dot_product_flash_attention_for_cpu[0]
        getitem_3: "f32[s77, 2, s27][2*s27, 1, 2]cpu" = _scaled_dot_product_flash_attention_for_cpu[1];  _scaled_dot_product_flash_attention_for_cpu = None
        permute_6: "f32[s27, s77, 2, 8][16*s77, 16, 8, 1]cpu" = torch.ops.aten.permute.default(getitem_2, [2, 0, 1, 3])
        view_9: "f32[s27*s77, 16][16, 1]cpu" = torch.ops.aten.view.default(permute_6, [mul_23, 16]);  permute_6 = None
        permute_7: "f32[16, 16][1, 16]cpu" = torch.ops.aten.permute.default(primals_9, [1, 0])
        addmm: "f32[s27*s77, 16][16, 1]cpu" = torch.ops.aten.addmm.default(primals_10, view_9, permute_7);  primals_10 = view_9 = permute_7 = None
        view_10: "f32[s27, s77, 16][16*s77, 16, 1]cpu" = torch.ops.aten.view.default(addmm, [primals_3, primals_2, 16])
        permute_8: "f32[s77, s27, 16][16, 16*s77, 1]cpu" = torch.ops.aten.permute.default(view_10, [1, 0, 2]);  view_10 = None
        add_149: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.add.Tensor(embedding, permute_8);  permute_8 = None
        var_mean_1 = torch.ops.aten.var_mean.correction(add_149, [2], correction = 0, keepdim = True)
        getitem_4: "f32[s77, s27, 1][s27, 1, 1]cpu" = var_mean_1[0]
        getitem_5: "f32[s77, s27, 1][s27, 1, 1]cpu" = var_mean_1[1];  var_mean_1 = None
        add_154: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.add.Tensor(getitem_4, 1e-05);  getitem_4 = None
        rsqrt_1: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add_154);  add_154 = None
        sub_69: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.sub.Tensor(add_149, getitem_5)
        mul_159: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(sub_69, rsqrt_1);  sub_69 = None
        mul_160: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_159, primals_11);  mul_159 = None
        add_155: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.add.Tensor(mul_160, primals_12);  mul_160 = primals_12 = None
        view_11: "f32[s27*s77, 16][16, 1]cpu" = torch.ops.aten.view.default(add_155, [mul_23, 16]);  add_155 = None
        permute_9: "f32[16, 24][1, 16]cpu" = torch.ops.aten.permute.default(primals_13, [1, 0])
        addmm_1: "f32[s27*s77, 24][24, 1]cpu" = torch.ops.aten.addmm.default(primals_14, view_11, permute_9);  primals_14 = permute_9 = None
        view_12: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.view.default(addmm_1, [primals_2, primals_3, 24])
        mul_182: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(view_12, 0.5)
        mul_183: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(view_12, 0.7071067811865476);  view_12 = None
        erf: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.erf.default(mul_183);  mul_183 = None
        add_178: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.add.Tensor(erf, 1);  erf = None
        mul_184: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(mul_182, add_178);  mul_182 = add_178 = None
        view_13: "f32[s27*s77, 24][24, 1]cpu" = torch.ops.aten.view.default(mul_184, [mul_23, 24]);  mul_184 = None
        permute_10: "f32[24, 16][1, 24]cpu" = torch.ops.aten.permute.default(primals_15, [1, 0])
        addmm_2: "f32[s27*s77, 16][16, 1]cpu" = torch.ops.aten.addmm.default(primals_16, view_13, permute_10);  primals_16 = permute_10 = None
        view_14: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.view.default(addmm_2, [primals_2, primals_3, 16]);  addmm_2 = None
        add_193: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.add.Tensor(add_149, view_14);  add_149 = view_14 = None
        permute_11: "f32[s27, s77, 16][16, 16*s27, 1]cpu" = torch.ops.aten.permute.default(add_193, [1, 0, 2])
        permute_12: "f32[16, 48][1, 16]cpu" = torch.ops.aten.permute.default(primals_18, [1, 0])
        clone_2: "f32[s27, s77, 16][16*s77, 16, 1]cpu" = torch.ops.aten.clone.default(permute_11, memory_format = torch.contiguous_format);  permute_11 = None
        view_15: "f32[s27*s77, 16][16, 1]cpu" = torch.ops.aten.view.default(clone_2, [mul_23, 16]);  clone_2 = None
        mm_1: "f32[s27*s77, 48][48, 1]cpu" = torch.ops.aten.mm.default(view_15, permute_12);  permute_12 = None
        view_16: "f32[s27, s77, 48][48*s77, 48, 1]cpu" = torch.ops.aten.view.default(mm_1, [primals_3, primals_2, 48]);  mm_1 = None
        add_216: "f32[s27, s77, 48][48*s77, 48, 1]cpu" = torch.ops.aten.add.Tensor(view_16, primals_17);  view_16 = primals_17 = None
        view_17: "f32[s27, s77, 3, 16][48*s77, 48, 16, 1]cpu" = torch.ops.aten.view.default(add_216, [primals_3, primals_2, 3, 16]);  add_216 = None
        unsqueeze_1: "f32[1, s27, s77, 3, 16][48*s27*s77, 48*s77, 48, 16, 1]cpu" = torch.ops.aten.unsqueeze.default(view_17, 0);  view_17 = None
        permute_13: "f32[3, s27, s77, 1, 16][16, 48*s77, 48, 48*s27*s77, 1]cpu" = torch.ops.aten.permute.default(unsqueeze_1, [3, 1, 2, 0, 4]);  unsqueeze_1 = None
        squeeze_1: "f32[3, s27, s77, 16][16, 48*s77, 48, 1]cpu" = torch.ops.aten.squeeze.dim(permute_13, -2);  permute_13 = None
        clone_3: "f32[3, s27, s77, 16][16*s27*s77, 16*s77, 16, 1]cpu" = torch.ops.aten.clone.default(squeeze_1, memory_format = torch.contiguous_format);  squeeze_1 = None
        select_3: "f32[s27, s77, 16][16*s77, 16, 1]cpu" = torch.ops.aten.select.int(clone_3, 0, 0)
        select_4: "f32[s27, s77, 16][16*s77, 16, 1]cpu" = torch.ops.aten.select.int(clone_3, 0, 1)
        select_5: "f32[s27, s77, 16][16*s77, 16, 1]cpu" = torch.ops.aten.select.int(clone_3, 0, 2);  clone_3 = None
        view_18: "f32[s27, 2*s77, 8][16*s77, 8, 1]cpu" = torch.ops.aten.view.default(select_3, [primals_3, mul_89, 8]);  select_3 = None
        permute_14: "f32[2*s77, s27, 8][8, 16*s77, 1]cpu" = torch.ops.aten.permute.default(view_18, [1, 0, 2]);  view_18 = None
        view_19: "f32[s27, 2*s77, 8][16*s77, 8, 1]cpu" = torch.ops.aten.view.default(select_4, [primals_3, mul_89, 8]);  select_4 = None
        permute_15: "f32[2*s77, s27, 8][8, 16*s77, 1]cpu" = torch.ops.aten.permute.default(view_19, [1, 0, 2]);  view_19 = None
        view_20: "f32[s27, 2*s77, 8][16*s77, 8, 1]cpu" = torch.ops.aten.view.default(select_5, [primals_3, mul_89, 8]);  select_5 = None
        permute_16: "f32[2*s77, s27, 8][8, 16*s77, 1]cpu" = torch.ops.aten.permute.default(view_20, [1, 0, 2]);  view_20 = None
        view_21: "f32[s77, 2, s27, 8][16, 8, 16*s77, 1]cpu" = torch.ops.aten.view.default(permute_14, [primals_2, 2, primals_3, 8]);  permute_14 = None
        view_22: "f32[s77, 2, s27, 8][16, 8, 16*s77, 1]cpu" = torch.ops.aten.view.default(permute_15, [primals_2, 2, primals_3, 8]);  permute_15 = None
        view_23: "f32[s77, 2, s27, 8][16, 8, 16*s77, 1]cpu" = torch.ops.aten.view.default(permute_16, [primals_2, 2, primals_3, 8]);  permute_16 = None
        mul_311: "f32[s77, 2, s27, 8][16, 8, 16*s77, 1]cpu" = torch.ops.aten.mul.Scalar(view_21, 0.5946035575013605);  view_21 = None
        permute_17: "f32[s77, 2, 8, s27][16, 8, 1, 16*s77]cpu" = torch.ops.aten.permute.default(view_22, [0, 1, 3, 2]);  view_22 = None
        mul_318: "f32[s77, 2, 8, s27][16, 8, 1, 16*s77]cpu" = torch.ops.aten.mul.Scalar(permute_17, 0.5946035575013605);  permute_17 = None
        expand: "f32[s77, 2, s27, 8][16, 8, 16*s77, 1]cpu" = torch.ops.aten.expand.default(mul_311, [primals_2, 2, primals_3, 8]);  mul_311 = None
        view_24: "f32[2*s77, s27, 8][8, 16*s77, 1]cpu" = torch.ops.aten.view.default(expand, [mul_89, primals_3, 8]);  expand = None
        expand_1: "f32[s77, 2, 8, s27][16, 8, 1, 16*s77]cpu" = torch.ops.aten.expand.default(mul_318, [primals_2, 2, 8, primals_3]);  mul_318 = None
        view_25: "f32[2*s77, 8, s27][8, 1, 16*s77]cpu" = torch.ops.aten.view.default(expand_1, [mul_89, 8, primals_3]);  expand_1 = None
        bmm: "f32[2*s77, s27, s27][s27**2, s27, 1]cpu" = torch.ops.aten.bmm.default(view_24, view_25)
        view_26: "f32[s77, 2, s27, s27][2*s27**2, s27**2, s27, 1]cpu" = torch.ops.aten.view.default(bmm, [primals_2, 2, primals_3, primals_3]);  bmm = None
        amax: "f32[s77, 2, s27, 1][2*s27, s27, 1, 1]cpu" = torch.ops.aten.amax.default(view_26, [-1], True)
        sub_152: "f32[s77, 2, s27, s27][2*s27**2, s27**2, s27, 1]cpu" = torch.ops.aten.sub.Tensor(view_26, amax);  amax = None
        exp: "f32[s77, 2, s27, s27][2*s27**2, s27**2, s27, 1]cpu" = torch.ops.aten.exp.default(sub_152);  sub_152 = None
        sum_1: "f32[s77, 2, s27, 1][2*s27, s27, 1, 1]cpu" = torch.ops.aten.sum.dim_IntList(exp, [-1], True)
        div: "f32[s77, 2, s27, s27][2*s27**2, s27**2, s27, 1]cpu" = torch.ops.aten.div.Tensor(exp, sum_1);  exp = sum_1 = None
        eq_281: "b8[s77, 2, s27, s27][2*s27**2, s27**2, s27, 1]cpu" = torch.ops.aten.eq.Scalar(view_26, -inf);  view_26 = None
        logical_not: "b8[s77, 2, s27, s27][2*s27**2, s27**2, s27, 1]cpu" = torch.ops.aten.logical_not.default(eq_281);  eq_281 = None
        any_1: "b8[s77, 2, s27, 1][2*s27, s27, 1, 1]cpu" = torch.ops.aten.any.dim(logical_not, -1, True);  logical_not = None
        logical_not_1: "b8[s77, 2, s27, 1][2*s27, s27, 1, 1]cpu" = torch.ops.aten.logical_not.default(any_1);  any_1 = None
        full_default: "f32[s77, 2, s27, s27][2*s27**2, s27**2, s27, 1]cpu" = torch.ops.aten.full.default([primals_2, 2, primals_3, primals_3], 0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where: "f32[s77, 2, s27, s27][2*s27**2, s27**2, s27, 1]cpu" = torch.ops.aten.where.self(logical_not_1, full_default, div);  logical_not_1 = full_default = div = None
        inductor_seeds_default: "i64[4][1]cpu" = torch.ops.prims.inductor_seeds.default(4, device(type='cpu'))
        inductor_lookup_seed_default: "i64[][]cpu" = torch.ops.prims.inductor_lookup_seed.default(inductor_seeds_default, 0)
        inductor_random_default_3: "f32[s77, 2, s27, s27][2*s27**2, s27**2, s27, 1]cpu" = torch.ops.prims.inductor_random.default([primals_2, 2, primals_3, primals_3], inductor_lookup_seed_default, 'rand');  inductor_lookup_seed_default = None
        gt_13: "b8[s77, 2, s27, s27][2*s27**2, s27**2, s27, 1]cpu" = torch.ops.aten.gt.Scalar(inductor_random_default_3, 0.1);  inductor_random_default_3 = None
        mul_392: "f32[s77, 2, s27, s27][2*s27**2, s27**2, s27, 1]cpu" = torch.ops.aten.mul.Tensor(gt_13, where)
        mul_393: "f32[s77, 2, s27, s27][2*s27**2, s27**2, s27, 1]cpu" = torch.ops.aten.mul.Tensor(mul_392, 1.1111111111111112);  mul_392 = None
        expand_2: "f32[s77, 2, s27, s27][2*s27**2, s27**2, s27, 1]cpu" = torch.ops.aten.expand.default(mul_393, [primals_2, 2, primals_3, primals_3]);  mul_393 = None
        view_27: "f32[2*s77, s27, s27][s27**2, s27, 1]cpu" = torch.ops.aten.view.default(expand_2, [mul_89, primals_3, primals_3]);  expand_2 = None
        expand_3: "f32[s77, 2, s27, 8][16, 8, 16*s77, 1]cpu" = torch.ops.aten.expand.default(view_23, [primals_2, 2, primals_3, 8]);  view_23 = None
        view_28: "f32[2*s77, s27, 8][8, 16*s77, 1]cpu" = torch.ops.aten.view.default(expand_3, [mul_89, primals_3, 8]);  expand_3 = None
        bmm_1: "f32[2*s77, s27, 8][8*s27, 8, 1]cpu" = torch.ops.aten.bmm.default(view_27, view_28)
        view_29: "f32[s77, 2, s27, 8][16*s27, 8*s27, 8, 1]cpu" = torch.ops.aten.view.default(bmm_1, [primals_2, 2, primals_3, 8]);  bmm_1 = None
        permute_18: "f32[s27, s77, 2, 8][8, 16*s27, 8*s27, 1]cpu" = torch.ops.aten.permute.default(view_29, [2, 0, 1, 3]);  view_29 = None
        clone_4: "f32[s27, s77, 2, 8][16*s77, 16, 8, 1]cpu" = torch.ops.aten.clone.default(permute_18, memory_format = torch.contiguous_format);  permute_18 = None
        view_30: "f32[s27*s77, 16][16, 1]cpu" = torch.ops.aten.view.default(clone_4, [mul_23, 16]);  clone_4 = None
        permute_19: "f32[16, 16][1, 16]cpu" = torch.ops.aten.permute.default(primals_19, [1, 0])
        addmm_3: "f32[s27*s77, 16][16, 1]cpu" = torch.ops.aten.addmm.default(primals_20, view_30, permute_19);  primals_20 = permute_19 = None
        view_31: "f32[s27, s77, 16][16*s77, 16, 1]cpu" = torch.ops.aten.view.default(addmm_3, [primals_3, primals_2, 16]);  addmm_3 = None
        permute_20: "f32[s77, s27, 16][16, 16*s77, 1]cpu" = torch.ops.aten.permute.default(view_31, [1, 0, 2]);  view_31 = None
        inductor_lookup_seed_default_1: "i64[][]cpu" = torch.ops.prims.inductor_lookup_seed.default(inductor_seeds_default, 1)
        inductor_random_default_2: "f32[s27, s77, 16][16*s77, 16, 1]cpu" = torch.ops.prims.inductor_random.default([primals_3, primals_2, 16], inductor_lookup_seed_default_1, 'rand');  inductor_lookup_seed_default_1 = None
        permute_21: "f32[s77, s27, 16][16, 16*s77, 1]cpu" = torch.ops.aten.permute.default(inductor_random_default_2, [1, 0, 2]);  inductor_random_default_2 = None
        gt_18: "b8[s77, s27, 16][16, 16*s77, 1]cpu" = torch.ops.aten.gt.Scalar(permute_21, 0.1);  permute_21 = None
        mul_476: "f32[s77, s27, 16][16, 16*s77, 1]cpu" = torch.ops.aten.mul.Tensor(gt_18, permute_20);  permute_20 = None
        mul_477: "f32[s77, s27, 16][16, 16*s77, 1]cpu" = torch.ops.aten.mul.Tensor(mul_476, 1.1111111111111112);  mul_476 = None
        add_417: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.add.Tensor(add_193, mul_477);  add_193 = mul_477 = None
        var_mean_2 = torch.ops.aten.var_mean.correction(add_417, [2], correction = 0, keepdim = True)
        getitem_6: "f32[s77, s27, 1][s27, 1, 1]cpu" = var_mean_2[0]
        getitem_7: "f32[s77, s27, 1][s27, 1, 1]cpu" = var_mean_2[1];  var_mean_2 = None
        add_422: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.add.Tensor(getitem_6, 1e-05);  getitem_6 = None
        rsqrt_2: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add_422);  add_422 = None
        sub_195: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.sub.Tensor(add_417, getitem_7);  add_417 = getitem_7 = None
        mul_490: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(sub_195, rsqrt_2);  sub_195 = None
        mul_491: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_490, primals_21)
        add_423: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.add.Tensor(mul_491, primals_22);  mul_491 = primals_22 = None
        view_32: "f32[s27*s77, 16][16, 1]cpu" = torch.ops.aten.view.default(add_423, [mul_23, 16])
        permute_22: "f32[16, 24][1, 16]cpu" = torch.ops.aten.permute.default(primals_23, [1, 0])
        addmm_4: "f32[s27*s77, 24][24, 1]cpu" = torch.ops.aten.addmm.default(primals_24, view_32, permute_22);  primals_24 = permute_22 = None
        view_33: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.view.default(addmm_4, [primals_2, primals_3, 24]);  addmm_4 = None
        relu: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.relu.default(view_33);  view_33 = None
        inductor_lookup_seed_default_2: "i64[][]cpu" = torch.ops.prims.inductor_lookup_seed.default(inductor_seeds_default, 2)
        inductor_random_default_1: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.prims.inductor_random.default([primals_2, primals_3, 24], inductor_lookup_seed_default_2, 'rand');  inductor_lookup_seed_default_2 = None
        gt_19: "b8[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.gt.Scalar(inductor_random_default_1, 0.1);  inductor_random_default_1 = None
        mul_523: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(gt_19, relu)
        mul_524: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(mul_523, 1.1111111111111112);  mul_523 = None
        view_34: "f32[s27*s77, 24][24, 1]cpu" = torch.ops.aten.view.default(mul_524, [mul_23, 24]);  mul_524 = None
        permute_23: "f32[24, 16][1, 24]cpu" = torch.ops.aten.permute.default(primals_25, [1, 0])
        addmm_5: "f32[s27*s77, 16][16, 1]cpu" = torch.ops.aten.addmm.default(primals_26, view_34, permute_23);  primals_26 = permute_23 = None
        view_35: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.view.default(addmm_5, [primals_2, primals_3, 16]);  addmm_5 = None
        inductor_lookup_seed_default_3: "i64[][]cpu" = torch.ops.prims.inductor_lookup_seed.default(inductor_seeds_default, 3);  inductor_seeds_default = None
        inductor_random_default: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.prims.inductor_random.default([primals_2, primals_3, 16], inductor_lookup_seed_default_3, 'rand');  inductor_lookup_seed_default_3 = None
        gt_20: "b8[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.gt.Scalar(inductor_random_default, 0.1);  inductor_random_default = None
        mul_548: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(gt_20, view_35);  view_35 = None
        mul_549: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_548, 1.1111111111111112);  mul_548 = None
        add_480: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.add.Tensor(add_423, mul_549);  add_423 = mul_549 = None
        var_mean_3 = torch.ops.aten.var_mean.correction(add_480, [2], correction = 0, keepdim = True)
        getitem_8: "f32[s77, s27, 1][s27, 1, 1]cpu" = var_mean_3[0]
        getitem_9: "f32[s77, s27, 1][s27, 1, 1]cpu" = var_mean_3[1];  var_mean_3 = None
        add_485: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.add.Tensor(getitem_8, 1e-05);  getitem_8 = None
        rsqrt_3: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.rsqrt.default(add_485);  add_485 = None
        sub_224: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.sub.Tensor(add_480, getitem_9);  add_480 = getitem_9 = None
        mul_562: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(sub_224, rsqrt_3);  sub_224 = None
        mul_563: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_562, primals_27)
        add_486: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.add.Tensor(mul_563, primals_28);  mul_563 = primals_28 = None
        mean: "f32[s77, 16][16, 1]cpu" = torch.ops.aten.mean.dim(add_486, [1]);  add_486 = None
        permute_24: "f32[16, 6][1, 16]cpu" = torch.ops.aten.permute.default(primals_29, [1, 0])
        addmm_6: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.addmm.default(primals_30, mean, permute_24);  primals_30 = permute_24 = None
        amax_1: "f32[s77, 1][1, 1]cpu" = torch.ops.aten.amax.default(addmm_6, [1], True)
        sub_233: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(addmm_6, amax_1)
        exp_1: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.exp.default(sub_233)
        sum_2: "f32[s77, 1][1, 1]cpu" = torch.ops.aten.sum.dim_IntList(exp_1, [1], True);  exp_1 = None
        log: "f32[s77, 1][1, 1]cpu" = torch.ops.aten.log.default(sum_2);  sum_2 = None
        sub_234: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(sub_233, log);  sub_233 = None
        ne_88: "b8[s77][1]cpu" = torch.ops.aten.ne.Scalar(primals_31, -100)
        full_default_1: "i64[][]cpu" = torch.ops.aten.full.default([], 0, dtype = torch.int64, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where_1: "i64[s77][1]cpu" = torch.ops.aten.where.self(ne_88, primals_31, full_default_1);  full_default_1 = None
        unsqueeze_2: "i64[s77, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(where_1, 1);  where_1 = None
        gather: "f32[s77, 1][1, 1]cpu" = torch.ops.aten.gather.default(sub_234, 1, unsqueeze_2);  sub_234 = unsqueeze_2 = None
        squeeze_2: "f32[s77][1]cpu" = torch.ops.aten.squeeze.dim(gather, 1);  gather = None
        neg: "f32[s77][1]cpu" = torch.ops.aten.neg.default(squeeze_2);  squeeze_2 = None
        full_default_2: "f32[][]cpu" = torch.ops.aten.full.default([], 0.0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where_2: "f32[s77][1]cpu" = torch.ops.aten.where.self(ne_88, neg, full_default_2);  ne_88 = neg = full_default_2 = None
        ne_90: "b8[s77][1]cpu" = torch.ops.aten.ne.Scalar(primals_31, -100)
        sum_3: "i64[][]cpu" = torch.ops.aten.sum.default(ne_90)
        convert_element_type: "f32[][]cpu" = torch.ops.prims.convert_element_type.default(sum_3, torch.float32);  sum_3 = None
        sum_4: "f32[][]cpu" = torch.ops.aten.sum.default(where_2);  where_2 = None
        div_1: "f32[][]cpu" = torch.ops.aten.div.Tensor(sum_4, convert_element_type);  sum_4 = convert_element_type = None
        div_4: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.div.Tensor(rsqrt_3, 16);  rsqrt_3 = None
        le_1: "b8[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.le.Scalar(relu, 0);  relu = None
        div_5: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.div.Tensor(rsqrt_2, 16);  rsqrt_2 = None
        permute_43: "f32[2*s77, s27, s27][s27**2, 1, s27]cpu" = torch.ops.aten.permute.default(view_27, [0, 2, 1]);  view_27 = None
        permute_44: "f32[2*s77, 8, s27][8, 1, 16*s77]cpu" = torch.ops.aten.permute.default(view_28, [0, 2, 1]);  view_28 = None
        permute_45: "f32[2*s77, 8, s27][8, 1, 16*s77]cpu" = torch.ops.aten.permute.default(view_24, [0, 2, 1]);  view_24 = None
        permute_46: "f32[2*s77, s27, 8][8, 16*s77, 1]cpu" = torch.ops.aten.permute.default(view_25, [0, 2, 1]);  view_25 = None
        return (div_1, primals_4, primals_5, primals_8, primals_9, primals_11, primals_13, primals_15, primals_18, primals_19, primals_21, primals_23, primals_25, primals_27, primals_29, primals_31, embedding, getitem_1, rsqrt, view, view_6, view_7, view_8, getitem_2, getitem_3, addmm, getitem_5, rsqrt_1, view_11, addmm_1, view_13, view_15, where, gt_13, view_30, gt_18, mul_490, view_32, gt_19, view_34, gt_20, mul_562, mean, addmm_6, amax_1, log, ne_90, div_4, le_1, div_5, permute_43, permute_44, permute_45, permute_46, primals_2, primals_3, mul_23, mul_89)

case transformer-dynamic-decomposed-backward
class GraphModule(torch.nn.Module):
    def forward(self, primals_2: "Sym(s77)", primals_3: "Sym(s27)", mul_23: "Sym(s27*s77)", mul_89: "Sym(2*s77)", primals_4: "i64[s77, s27][s27, 1]cpu", primals_5: "f32[16][1]cpu", primals_8: "f32[48, 16][16, 1]cpu", primals_9: "f32[16, 16][16, 1]cpu", primals_11: "f32[16][1]cpu", primals_13: "f32[24, 16][16, 1]cpu", primals_15: "f32[16, 24][24, 1]cpu", primals_18: "f32[48, 16][16, 1]cpu", primals_19: "f32[16, 16][16, 1]cpu", primals_21: "f32[16][1]cpu", primals_23: "f32[24, 16][16, 1]cpu", primals_25: "f32[16, 24][24, 1]cpu", primals_27: "f32[16][1]cpu", primals_29: "f32[6, 16][16, 1]cpu", primals_31: "i64[s77][1]cpu", embedding: "f32[s77, s27, 16][16*s27, 16, 1]cpu", getitem_1: "f32[s77, s27, 1][s27, 1, 1]cpu", rsqrt: "f32[s77, s27, 1][s27, 1, 1]cpu", view: "f32[s27*s77, 16][16, 1]cpu", view_6: "f32[s77, 2, s27, 8][16, 8, 16*s77, 1]cpu", view_7: "f32[s77, 2, s27, 8][16, 8, 16*s77, 1]cpu", view_8: "f32[s77, 2, s27, 8][16, 8, 16*s77, 1]cpu", getitem_2: "f32[s77, 2, s27, 8][16, 8, 16*s77, 1]cpu", getitem_3: "f32[s77, 2, s27][2*s27, 1, 2]cpu", addmm: "f32[s27*s77, 16][16, 1]cpu", getitem_5: "f32[s77, s27, 1][s27, 1, 1]cpu", rsqrt_1: "f32[s77, s27, 1][s27, 1, 1]cpu", view_11: "f32[s27*s77, 16][16, 1]cpu", addmm_1: "f32[s27*s77, 24][24, 1]cpu", view_13: "f32[s27*s77, 24][24, 1]cpu", view_15: "f32[s27*s77, 16][16, 1]cpu", where: "f32[s77, 2, s27, s27][2*s27**2, s27**2, s27, 1]cpu", gt_13: "b8[s77, 2, s27, s27][2*s27**2, s27**2, s27, 1]cpu", view_30: "f32[s27*s77, 16][16, 1]cpu", gt_18: "b8[s77, s27, 16][16, 16*s77, 1]cpu", mul_490: "f32[s77, s27, 16][16*s27, 16, 1]cpu", view_32: "f32[s27*s77, 16][16, 1]cpu", gt_19: "b8[s77, s27, 24][24*s27, 24, 1]cpu", view_34: "f32[s27*s77, 24][24, 1]cpu", gt_20: "b8[s77, s27, 16][16*s27, 16, 1]cpu", mul_562: "f32[s77, s27, 16][16*s27, 16, 1]cpu", mean: "f32[s77, 16][16, 1]cpu", addmm_6: "f32[s77, 6][6, 1]cpu", amax_1: "f32[s77, 1][1, 1]cpu", log: "f32[s77, 1][1, 1]cpu", ne_90: "b8[s77][1]cpu", div_4: "f32[s77, s27, 1][s27, 1, 1]cpu", le_1: "b8[s77, s27, 24][24*s27, 24, 1]cpu", div_5: "f32[s77, s27, 1][s27, 1, 1]cpu", permute_43: "f32[2*s77, s27, s27][s27**2, 1, s27]cpu", permute_44: "f32[2*s77, 8, s27][8, 1, 16*s77]cpu", permute_45: "f32[2*s77, 8, s27][8, 1, 16*s77]cpu", permute_46: "f32[2*s77, s27, 8][8, 16*s77, 1]cpu", tangents_1: "f32[][]cpu"):
        sum_3: "i64[][]cpu" = torch.ops.aten.sum.default(ne_90);  ne_90 = None
        convert_element_type: "f32[][]cpu" = torch.ops.prims.convert_element_type.default(sum_3, torch.float32);  sum_3 = None
        div_2: "f32[][]cpu" = torch.ops.aten.div.Tensor(tangents_1, convert_element_type);  tangents_1 = convert_element_type = None
        unsqueeze_3: "i64[s77, 1][1, 1]cpu" = torch.ops.aten.unsqueeze.default(primals_31, 1);  primals_31 = None
        ne_91: "b8[s77, 1][1, 1]cpu" = torch.ops.aten.ne.Scalar(unsqueeze_3, -100)
        full_default_3: "i64[][]cpu" = torch.ops.aten.full.default([], 0, dtype = torch.int64, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where_3: "i64[s77, 1][1, 1]cpu" = torch.ops.aten.where.self(ne_91, unsqueeze_3, full_default_3);  unsqueeze_3 = full_default_3 = None
        iota_default: "i64[6][1]cpu" = torch.ops.prims.iota.default(6, start = 0, step = 1, dtype = torch.int64, device = device(type='cpu'), requires_grad = False)
        view_default: "i64[1, 6][6, 1]cpu" = torch.ops.aten.view.default(iota_default, [1, 6]);  iota_default = None
        expand_default: "i64[s77, 6][1, 0]cpu" = torch.ops.aten.expand.default(where_3, [primals_2, 6]);  where_3 = None
        eq_tensor: "b8[s77, 6][6, 1]cpu" = torch.ops.aten.eq.Tensor(expand_default, view_default);  expand_default = view_default = None
        scalar_tensor_default: "f32[][]cpu" = torch.ops.aten.scalar_tensor.default(0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'))
        scalar_tensor_default_1: "f32[][]cpu" = torch.ops.aten.scalar_tensor.default(-1.0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'))
        where_self: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.where.self(eq_tensor, scalar_tensor_default_1, scalar_tensor_default);  eq_tensor = scalar_tensor_default_1 = scalar_tensor_default = None
        full_default_5: "f32[][]cpu" = torch.ops.aten.full.default([], 0.0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        where_4: "f32[s77, 1][1, 1]cpu" = torch.ops.aten.where.self(ne_91, div_2, full_default_5);  ne_91 = div_2 = None
        mul_583: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(where_self, where_4);  where_self = where_4 = None
        sub_233: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(addmm_6, amax_1);  addmm_6 = amax_1 = None
        sub_234: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(sub_233, log);  sub_233 = log = None
        exp_2: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.exp.default(sub_234);  sub_234 = None
        sum_5: "f32[s77, 1][1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_583, [1], True)
        mul_584: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.mul.Tensor(exp_2, sum_5);  exp_2 = sum_5 = None
        sub_237: "f32[s77, 6][6, 1]cpu" = torch.ops.aten.sub.Tensor(mul_583, mul_584);  mul_583 = mul_584 = None
        permute_24: "f32[16, 6][1, 16]cpu" = torch.ops.aten.permute.default(primals_29, [1, 0]);  primals_29 = None
        permute_25: "f32[6, 16][16, 1]cpu" = torch.ops.aten.permute.default(permute_24, [1, 0]);  permute_24 = None
        mm_2: "f32[s77, 16][16, 1]cpu" = torch.ops.aten.mm.default(sub_237, permute_25);  permute_25 = None
        permute_26: "f32[6, s77][1, 6]cpu" = torch.ops.aten.permute.default(sub_237, [1, 0])
        mm_3: "f32[6, 16][16, 1]cpu" = torch.ops.aten.mm.default(permute_26, mean);  permute_26 = mean = None
        sum_6: "f32[1, 6][6, 1]cpu" = torch.ops.aten.sum.dim_IntList(sub_237, [0], True);  sub_237 = None
        view_36: "f32[6][1]cpu" = torch.ops.aten.view.default(sum_6, [6]);  sum_6 = None
        unsqueeze_4: "f32[s77, 1, 16][16, 16, 1]cpu" = torch.ops.aten.unsqueeze.default(mm_2, 1);  mm_2 = None
        expand_4: "f32[s77, s27, 16][16, 0, 1]cpu" = torch.ops.aten.expand.default(unsqueeze_4, [primals_2, primals_3, 16]);  unsqueeze_4 = None
        div_3: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.div.Scalar(expand_4, primals_3);  expand_4 = None
        mul_586: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(div_3, primals_27);  primals_27 = None
        mul_587: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_586, 16)
        sum_7: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_586, [2], True)
        mul_588: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_586, mul_562);  mul_586 = None
        sum_8: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_588, [2], True);  mul_588 = None
        mul_589: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_562, sum_8);  sum_8 = None
        sub_239: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.sub.Tensor(mul_587, sum_7);  mul_587 = sum_7 = None
        sub_240: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.sub.Tensor(sub_239, mul_589);  sub_239 = mul_589 = None
        mul_590: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(div_4, sub_240);  div_4 = sub_240 = None
        mul_591: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(div_3, mul_562);  mul_562 = None
        sum_9: "f32[16][1]cpu" = torch.ops.aten.sum.dim_IntList(mul_591, [0, 1]);  mul_591 = None
        sum_10: "f32[16][1]cpu" = torch.ops.aten.sum.dim_IntList(div_3, [0, 1]);  div_3 = None
        convert_element_type_1: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.prims.convert_element_type.default(gt_20, torch.float32);  gt_20 = None
        mul_592: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(convert_element_type_1, 1.1111111111111112);  convert_element_type_1 = None
        mul_593: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_590, mul_592);  mul_592 = None
        view_37: "f32[s27*s77, 16][16, 1]cpu" = torch.ops.aten.view.default(mul_593, [mul_23, 16]);  mul_593 = None
        permute_23: "f32[24, 16][1, 24]cpu" = torch.ops.aten.permute.default(primals_25, [1, 0]);  primals_25 = None
        permute_29: "f32[16, 24][24, 1]cpu" = torch.ops.aten.permute.default(permute_23, [1, 0]);  permute_23 = None
        mm_4: "f32[s27*s77, 24][24, 1]cpu" = torch.ops.aten.mm.default(view_37, permute_29);  permute_29 = None
        permute_30: "f32[16, s27*s77][1, 16]cpu" = torch.ops.aten.permute.default(view_37, [1, 0])
        mm_5: "f32[16, 24][24, 1]cpu" = torch.ops.aten.mm.default(permute_30, view_34);  permute_30 = view_34 = None
        sum_11: "f32[1, 16][16, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_37, [0], True);  view_37 = None
        view_38: "f32[16][1]cpu" = torch.ops.aten.view.default(sum_11, [16]);  sum_11 = None
        view_39: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.view.default(mm_4, [primals_2, primals_3, 24]);  mm_4 = None
        convert_element_type_2: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.prims.convert_element_type.default(gt_19, torch.float32);  gt_19 = None
        mul_594: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(convert_element_type_2, 1.1111111111111112);  convert_element_type_2 = None
        mul_595: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(view_39, mul_594);  view_39 = mul_594 = None
        where_5: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.where.self(le_1, full_default_5, mul_595);  le_1 = full_default_5 = mul_595 = None
        view_40: "f32[s27*s77, 24][24, 1]cpu" = torch.ops.aten.view.default(where_5, [mul_23, 24]);  where_5 = None
        permute_22: "f32[16, 24][1, 16]cpu" = torch.ops.aten.permute.default(primals_23, [1, 0]);  primals_23 = None
        permute_33: "f32[24, 16][16, 1]cpu" = torch.ops.aten.permute.default(permute_22, [1, 0]);  permute_22 = None
        mm_6: "f32[s27*s77, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_40, permute_33);  permute_33 = None
        permute_34: "f32[24, s27*s77][1, 24]cpu" = torch.ops.aten.permute.default(view_40, [1, 0])
        mm_7: "f32[24, 16][16, 1]cpu" = torch.ops.aten.mm.default(permute_34, view_32);  permute_34 = view_32 = None
        sum_12: "f32[1, 24][24, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_40, [0], True);  view_40 = None
        view_41: "f32[24][1]cpu" = torch.ops.aten.view.default(sum_12, [24]);  sum_12 = None
        view_42: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.view.default(mm_6, [primals_2, primals_3, 16]);  mm_6 = None
        add_511: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.add.Tensor(mul_590, view_42);  mul_590 = view_42 = None
        mul_597: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(add_511, primals_21);  primals_21 = None
        mul_598: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_597, 16)
        sum_13: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_597, [2], True)
        mul_599: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_597, mul_490);  mul_597 = None
        sum_14: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_599, [2], True);  mul_599 = None
        mul_600: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_490, sum_14);  sum_14 = None
        sub_242: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.sub.Tensor(mul_598, sum_13);  mul_598 = sum_13 = None
        sub_243: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.sub.Tensor(sub_242, mul_600);  sub_242 = mul_600 = None
        mul_601: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(div_5, sub_243);  div_5 = sub_243 = None
        mul_602: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(add_511, mul_490);  mul_490 = None
        sum_15: "f32[16][1]cpu" = torch.ops.aten.sum.dim_IntList(mul_602, [0, 1]);  mul_602 = None
        sum_16: "f32[16][1]cpu" = torch.ops.aten.sum.dim_IntList(add_511, [0, 1]);  add_511 = None
        convert_element_type_3: "f32[s77, s27, 16][16, 16*s77, 1]cpu" = torch.ops.prims.convert_element_type.default(gt_18, torch.float32);  gt_18 = None
        mul_603: "f32[s77, s27, 16][16, 16*s77, 1]cpu" = torch.ops.aten.mul.Tensor(convert_element_type_3, 1.1111111111111112);  convert_element_type_3 = None
        mul_604: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_601, mul_603);  mul_603 = None
        permute_37: "f32[s27, s77, 16][16, 16*s27, 1]cpu" = torch.ops.aten.permute.default(mul_604, [1, 0, 2]);  mul_604 = None
        clone_9: "f32[s27, s77, 16][16*s77, 16, 1]cpu" = torch.ops.aten.clone.default(permute_37, memory_format = torch.contiguous_format);  permute_37 = None
        view_43: "f32[s27*s77, 16][16, 1]cpu" = torch.ops.aten.view.default(clone_9, [mul_23, 16]);  clone_9 = None
        permute_19: "f32[16, 16][1, 16]cpu" = torch.ops.aten.permute.default(primals_19, [1, 0]);  primals_19 = None
        permute_38: "f32[16, 16][16, 1]cpu" = torch.ops.aten.permute.default(permute_19, [1, 0]);  permute_19 = None
        mm_8: "f32[s27*s77, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_43, permute_38);  permute_38 = None
        permute_39: "f32[16, s27*s77][1, 16]cpu" = torch.ops.aten.permute.default(view_43, [1, 0])
        mm_9: "f32[16, 16][16, 1]cpu" = torch.ops.aten.mm.default(permute_39, view_30);  permute_39 = view_30 = None
        sum_17: "f32[1, 16][16, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_43, [0], True);  view_43 = None
        view_44: "f32[16][1]cpu" = torch.ops.aten.view.default(sum_17, [16]);  sum_17 = None
        view_45: "f32[s27, s77, 2, 8][16*s77, 16, 8, 1]cpu" = torch.ops.aten.view.default(mm_8, [primals_3, primals_2, 2, 8]);  mm_8 = None
        permute_42: "f32[s77, 2, s27, 8][16, 8, 16*s77, 1]cpu" = torch.ops.aten.permute.default(view_45, [1, 2, 0, 3]);  view_45 = None
        view_46: "f32[2*s77, s27, 8][8, 16*s77, 1]cpu" = torch.ops.aten.view.default(permute_42, [mul_89, primals_3, 8]);  permute_42 = None
        bmm_2: "f32[2*s77, s27, 8][8*s27, 8, 1]cpu" = torch.ops.aten.bmm.default(permute_43, view_46);  permute_43 = None
        bmm_3: "f32[2*s77, s27, s27][s27**2, s27, 1]cpu" = torch.ops.aten.bmm.default(view_46, permute_44);  view_46 = permute_44 = None
        view_48: "f32[s77, 2, s27, s27][2*s27**2, s27**2, s27, 1]cpu" = torch.ops.aten.view.default(bmm_3, [primals_2, 2, primals_3, primals_3]);  bmm_3 = None
        convert_element_type_4: "f32[s77, 2, s27, s27][2*s27**2, s27**2, s27, 1]cpu" = torch.ops.prims.convert_element_type.default(gt_13, torch.float32);  gt_13 = None
        mul_605: "f32[s77, 2, s27, s27][2*s27**2, s27**2, s27, 1]cpu" = torch.ops.aten.mul.Tensor(convert_element_type_4, 1.1111111111111112);  convert_element_type_4 = None
        mul_606: "f32[s77, 2, s27, s27][2*s27**2, s27**2, s27, 1]cpu" = torch.ops.aten.mul.Tensor(view_48, mul_605);  view_48 = mul_605 = None
        mul_607: "f32[s77, 2, s27, s27][2*s27**2, s27**2, s27, 1]cpu" = torch.ops.aten.mul.Tensor(mul_606, where);  mul_606 = None
        sum_18: "f32[s77, 2, s27, 1][2*s27, s27, 1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_607, [-1], True)
        neg_1: "f32[s77, 2, s27, s27][2*s27**2, s27**2, s27, 1]cpu" = torch.ops.aten.neg.default(where);  where = None
        fma: "f32[s77, 2, s27, s27][2*s27**2, s27**2, s27, 1]cpu" = torch.ops.prims.fma.default(neg_1, sum_18, mul_607);  neg_1 = sum_18 = mul_607 = None
        view_49: "f32[2*s77, s27, s27][s27**2, s27, 1]cpu" = torch.ops.aten.view.default(fma, [mul_89, primals_3, primals_3]);  fma = None
        bmm_4: "f32[2*s77, 8, s27][8*s27, s27, 1]cpu" = torch.ops.aten.bmm.default(permute_45, view_49);  permute_45 = None
        bmm_5: "f32[2*s77, s27, 8][8*s27, 8, 1]cpu" = torch.ops.aten.bmm.default(view_49, permute_46);  view_49 = permute_46 = None
        view_50: "f32[s77, 2, 8, s27][16*s27, 8*s27, s27, 1]cpu" = torch.ops.aten.view.default(bmm_4, [primals_2, 2, 8, primals_3]);  bmm_4 = None
        view_51: "f32[s77, 2, s27, 8][16*s27, 8*s27, 8, 1]cpu" = torch.ops.aten.view.default(bmm_5, [primals_2, 2, primals_3, 8]);  bmm_5 = None
        mul_608: "f32[s77, 2, 8, s27][16*s27, 8*s27, s27, 1]cpu" = torch.ops.aten.mul.Scalar(view_50, 0.5946035575013605);  view_50 = None
        permute_47: "f32[s77, 2, s27, 8][16*s27, 8*s27, 1, s27]cpu" = torch.ops.aten.permute.default(mul_608, [0, 1, 3, 2]);  mul_608 = None
        mul_609: "f32[s77, 2, s27, 8][16*s27, 8*s27, 8, 1]cpu" = torch.ops.aten.mul.Scalar(view_51, 0.5946035575013605);  view_51 = None
        view_53: "f32[2*s77, s27, 8][8*s27, 1, s27]cpu" = torch.ops.aten.view.default(permute_47, [mul_89, primals_3, 8]);  permute_47 = None
        view_54: "f32[2*s77, s27, 8][8*s27, 8, 1]cpu" = torch.ops.aten.view.default(mul_609, [mul_89, primals_3, 8]);  mul_609 = None
        permute_48: "f32[s27, 2*s77, 8][8, 8*s27, 1]cpu" = torch.ops.aten.permute.default(bmm_2, [1, 0, 2]);  bmm_2 = None
        clone_11: "f32[s27, 2*s77, 8][16*s77, 8, 1]cpu" = torch.ops.aten.clone.default(permute_48, memory_format = torch.contiguous_format);  permute_48 = None
        view_55: "f32[s27, s77, 16][16*s77, 16, 1]cpu" = torch.ops.aten.view.default(clone_11, [primals_3, primals_2, 16]);  clone_11 = None
        permute_49: "f32[s27, 2*s77, 8][1, 8*s27, s27]cpu" = torch.ops.aten.permute.default(view_53, [1, 0, 2]);  view_53 = None
        view_56: "f32[s27, s77, 16][1, 16*s27, s27]cpu" = torch.ops.aten.view.default(permute_49, [primals_3, primals_2, 16]);  permute_49 = None
        permute_50: "f32[s27, 2*s77, 8][8, 8*s27, 1]cpu" = torch.ops.aten.permute.default(view_54, [1, 0, 2]);  view_54 = None
        clone_12: "f32[s27, 2*s77, 8][16*s77, 8, 1]cpu" = torch.ops.aten.clone.default(permute_50, memory_format = torch.contiguous_format);  permute_50 = None
        view_57: "f32[s27, s77, 16][16*s77, 16, 1]cpu" = torch.ops.aten.view.default(clone_12, [primals_3, primals_2, 16]);  clone_12 = None
        full_default_7: "f32[3, s27, s77, 16][16*s27*s77, 16*s77, 16, 1]cpu" = torch.ops.aten.full.default([3, primals_3, primals_2, 16], 0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        select_scatter: "f32[3, s27, s77, 16][16*s27*s77, 16*s77, 16, 1]cpu" = torch.ops.aten.select_scatter.default(full_default_7, view_55, 0, 2);  view_55 = None
        select_scatter_1: "f32[3, s27, s77, 16][16*s27*s77, 16*s77, 16, 1]cpu" = torch.ops.aten.select_scatter.default(full_default_7, view_56, 0, 1);  view_56 = None
        add_512: "f32[3, s27, s77, 16][16*s27*s77, 16*s77, 16, 1]cpu" = torch.ops.aten.add.Tensor(select_scatter, select_scatter_1);  select_scatter = select_scatter_1 = None
        select_scatter_2: "f32[3, s27, s77, 16][16*s27*s77, 16*s77, 16, 1]cpu" = torch.ops.aten.select_scatter.default(full_default_7, view_57, 0, 0);  view_57 = None
        add_513: "f32[3, s27, s77, 16][16*s27*s77, 16*s77, 16, 1]cpu" = torch.ops.aten.add.Tensor(add_512, select_scatter_2);  add_512 = select_scatter_2 = None
        unsqueeze_5: "f32[3, s27, s77, 1, 16][16*s27*s77, 16*s77, 16, 16, 1]cpu" = torch.ops.aten.unsqueeze.default(add_513, 3);  add_513 = None
        permute_51: "f32[1, s27, s77, 3, 16][16, 16*s77, 16, 16*s27*s77, 1]cpu" = torch.ops.aten.permute.default(unsqueeze_5, [3, 1, 2, 0, 4]);  unsqueeze_5 = None
        squeeze_3: "f32[s27, s77, 3, 16][16*s77, 16, 16*s27*s77, 1]cpu" = torch.ops.aten.squeeze.dim(permute_51, 0);  permute_51 = None
        clone_13: "f32[s27, s77, 3, 16][48*s77, 48, 16, 1]cpu" = torch.ops.aten.clone.default(squeeze_3, memory_format = torch.contiguous_format);  squeeze_3 = None
        view_58: "f32[s27, s77, 48][48*s77, 48, 1]cpu" = torch.ops.aten.view.default(clone_13, [primals_3, primals_2, 48]);  clone_13 = None
        sum_19: "f32[1, 1, 48][48, 48, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_58, [0, 1], True)
        view_59: "f32[48][1]cpu" = torch.ops.aten.view.default(sum_19, [48]);  sum_19 = None
        view_60: "f32[s27*s77, 48][48, 1]cpu" = torch.ops.aten.view.default(view_58, [mul_23, 48]);  view_58 = None
        permute_52: "f32[48, s27*s77][1, 48]cpu" = torch.ops.aten.permute.default(view_60, [1, 0])
        mm_10: "f32[48, 16][16, 1]cpu" = torch.ops.aten.mm.default(permute_52, view_15);  permute_52 = view_15 = None
        permute_12: "f32[16, 48][1, 16]cpu" = torch.ops.aten.permute.default(primals_18, [1, 0]);  primals_18 = None
        permute_54: "f32[48, 16][16, 1]cpu" = torch.ops.aten.permute.default(permute_12, [1, 0]);  permute_12 = None
        mm_11: "f32[s27*s77, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_60, permute_54);  view_60 = permute_54 = None
        view_61: "f32[s27, s77, 16][16*s77, 16, 1]cpu" = torch.ops.aten.view.default(mm_11, [primals_3, primals_2, 16]);  mm_11 = None
        permute_56: "f32[s77, s27, 16][16, 16*s77, 1]cpu" = torch.ops.aten.permute.default(view_61, [1, 0, 2]);  view_61 = None
        add_514: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.add.Tensor(mul_601, permute_56);  mul_601 = permute_56 = None
        view_62: "f32[s27*s77, 16][16, 1]cpu" = torch.ops.aten.view.default(add_514, [mul_23, 16])
        permute_10: "f32[24, 16][1, 24]cpu" = torch.ops.aten.permute.default(primals_15, [1, 0]);  primals_15 = None
        permute_57: "f32[16, 24][24, 1]cpu" = torch.ops.aten.permute.default(permute_10, [1, 0]);  permute_10 = None
        mm_12: "f32[s27*s77, 24][24, 1]cpu" = torch.ops.aten.mm.default(view_62, permute_57);  permute_57 = None
        permute_58: "f32[16, s27*s77][1, 16]cpu" = torch.ops.aten.permute.default(view_62, [1, 0])
        mm_13: "f32[16, 24][24, 1]cpu" = torch.ops.aten.mm.default(permute_58, view_13);  permute_58 = view_13 = None
        sum_20: "f32[1, 16][16, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_62, [0], True);  view_62 = None
        view_63: "f32[16][1]cpu" = torch.ops.aten.view.default(sum_20, [16]);  sum_20 = None
        view_64: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.view.default(mm_12, [primals_2, primals_3, 24]);  mm_12 = None
        view_12: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.view.default(addmm_1, [primals_2, primals_3, 24]);  addmm_1 = None
        mul_183: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(view_12, 0.7071067811865476)
        erf: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.erf.default(mul_183);  mul_183 = None
        add_178: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.add.Tensor(erf, 1);  erf = None
        mul_611: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(add_178, 0.5);  add_178 = None
        mul_612: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(view_12, view_12)
        mul_613: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(mul_612, -0.5);  mul_612 = None
        exp_3: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.exp.default(mul_613);  mul_613 = None
        mul_614: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(exp_3, 0.3989422804014327);  exp_3 = None
        mul_615: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(view_12, mul_614);  view_12 = mul_614 = None
        add_516: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.add.Tensor(mul_611, mul_615);  mul_611 = mul_615 = None
        mul_616: "f32[s77, s27, 24][24*s27, 24, 1]cpu" = torch.ops.aten.mul.Tensor(view_64, add_516);  view_64 = add_516 = None
        view_65: "f32[s27*s77, 24][24, 1]cpu" = torch.ops.aten.view.default(mul_616, [mul_23, 24]);  mul_616 = None
        permute_9: "f32[16, 24][1, 16]cpu" = torch.ops.aten.permute.default(primals_13, [1, 0]);  primals_13 = None
        permute_61: "f32[24, 16][16, 1]cpu" = torch.ops.aten.permute.default(permute_9, [1, 0]);  permute_9 = None
        mm_14: "f32[s27*s77, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_65, permute_61);  permute_61 = None
        permute_62: "f32[24, s27*s77][1, 24]cpu" = torch.ops.aten.permute.default(view_65, [1, 0])
        mm_15: "f32[24, 16][16, 1]cpu" = torch.ops.aten.mm.default(permute_62, view_11);  permute_62 = view_11 = None
        sum_21: "f32[1, 24][24, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_65, [0], True);  view_65 = None
        view_66: "f32[24][1]cpu" = torch.ops.aten.view.default(sum_21, [24]);  sum_21 = None
        view_67: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.view.default(mm_14, [primals_2, primals_3, 16]);  mm_14 = None
        mul_618: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(view_67, primals_11);  primals_11 = None
        mul_619: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_618, 16)
        sum_22: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_618, [2], True)
        view_10: "f32[s27, s77, 16][16*s77, 16, 1]cpu" = torch.ops.aten.view.default(addmm, [primals_3, primals_2, 16]);  addmm = None
        permute_8: "f32[s77, s27, 16][16, 16*s77, 1]cpu" = torch.ops.aten.permute.default(view_10, [1, 0, 2]);  view_10 = None
        add_149: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.add.Tensor(embedding, permute_8);  permute_8 = None
        sub_69: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.sub.Tensor(add_149, getitem_5);  add_149 = getitem_5 = None
        mul_159: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(sub_69, rsqrt_1);  sub_69 = None
        mul_620: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_618, mul_159);  mul_618 = None
        sum_23: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_620, [2], True);  mul_620 = None
        mul_621: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_159, sum_23);  sum_23 = None
        sub_245: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.sub.Tensor(mul_619, sum_22);  mul_619 = sum_22 = None
        sub_246: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.sub.Tensor(sub_245, mul_621);  sub_245 = mul_621 = None
        div_6: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.div.Tensor(rsqrt_1, 16);  rsqrt_1 = None
        mul_622: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(div_6, sub_246);  div_6 = sub_246 = None
        mul_623: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(view_67, mul_159);  mul_159 = None
        sum_24: "f32[16][1]cpu" = torch.ops.aten.sum.dim_IntList(mul_623, [0, 1]);  mul_623 = None
        sum_25: "f32[16][1]cpu" = torch.ops.aten.sum.dim_IntList(view_67, [0, 1]);  view_67 = None
        add_517: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.add.Tensor(add_514, mul_622);  add_514 = mul_622 = None
        permute_65: "f32[s27, s77, 16][16, 16*s27, 1]cpu" = torch.ops.aten.permute.default(add_517, [1, 0, 2])
        clone_14: "f32[s27, s77, 16][16*s77, 16, 1]cpu" = torch.ops.aten.clone.default(permute_65, memory_format = torch.contiguous_format);  permute_65 = None
        view_68: "f32[s27*s77, 16][16, 1]cpu" = torch.ops.aten.view.default(clone_14, [mul_23, 16]);  clone_14 = None
        permute_7: "f32[16, 16][1, 16]cpu" = torch.ops.aten.permute.default(primals_9, [1, 0]);  primals_9 = None
        permute_66: "f32[16, 16][16, 1]cpu" = torch.ops.aten.permute.default(permute_7, [1, 0]);  permute_7 = None
        mm_16: "f32[s27*s77, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_68, permute_66);  permute_66 = None
        permute_67: "f32[16, s27*s77][1, 16]cpu" = torch.ops.aten.permute.default(view_68, [1, 0])
        permute_6: "f32[s27, s77, 2, 8][16*s77, 16, 8, 1]cpu" = torch.ops.aten.permute.default(getitem_2, [2, 0, 1, 3])
        view_9: "f32[s27*s77, 16][16, 1]cpu" = torch.ops.aten.view.default(permute_6, [mul_23, 16]);  permute_6 = None
        mm_17: "f32[16, 16][16, 1]cpu" = torch.ops.aten.mm.default(permute_67, view_9);  permute_67 = view_9 = None
        sum_26: "f32[1, 16][16, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_68, [0], True);  view_68 = None
        view_69: "f32[16][1]cpu" = torch.ops.aten.view.default(sum_26, [16]);  sum_26 = None
        view_70: "f32[s27, s77, 2, 8][16*s77, 16, 8, 1]cpu" = torch.ops.aten.view.default(mm_16, [primals_3, primals_2, 2, 8]);  mm_16 = None
        permute_70: "f32[s77, 2, s27, 8][16, 8, 16*s77, 1]cpu" = torch.ops.aten.permute.default(view_70, [1, 2, 0, 3]);  view_70 = None
        _scaled_dot_product_flash_attention_for_cpu_backward = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu_backward.default(permute_70, view_6, view_7, view_8, getitem_2, getitem_3, 0.0, False);  permute_70 = view_6 = view_7 = view_8 = getitem_2 = getitem_3 = None
        getitem_10: "f32[s77, 2, s27, 8][16*s27, 8, 16, 1]cpu" = _scaled_dot_product_flash_attention_for_cpu_backward[0]
        getitem_11: "f32[s77, 2, s27, 8][16*s27, 8, 16, 1]cpu" = _scaled_dot_product_flash_attention_for_cpu_backward[1]
        getitem_12: "f32[s77, 2, s27, 8][16*s27, 8, 16, 1]cpu" = _scaled_dot_product_flash_attention_for_cpu_backward[2];  _scaled_dot_product_flash_attention_for_cpu_backward = None
        clone_15: "f32[s77, 2, s27, 8][16*s27, 8*s27, 8, 1]cpu" = torch.ops.aten.clone.default(getitem_12, memory_format = torch.contiguous_format);  getitem_12 = None
        view_71: "f32[2*s77, s27, 8][8*s27, 8, 1]cpu" = torch.ops.aten.view.default(clone_15, [mul_89, primals_3, 8]);  clone_15 = None
        clone_16: "f32[s77, 2, s27, 8][16*s27, 8*s27, 8, 1]cpu" = torch.ops.aten.clone.default(getitem_11, memory_format = torch.contiguous_format);  getitem_11 = None
        view_72: "f32[2*s77, s27, 8][8*s27, 8, 1]cpu" = torch.ops.aten.view.default(clone_16, [mul_89, primals_3, 8]);  clone_16 = None
        clone_17: "f32[s77, 2, s27, 8][16*s27, 8*s27, 8, 1]cpu" = torch.ops.aten.clone.default(getitem_10, memory_format = torch.contiguous_format);  getitem_10 = None
        view_73: "f32[2*s77, s27, 8][8*s27, 8, 1]cpu" = torch.ops.aten.view.default(clone_17, [mul_89, primals_3, 8]);  clone_17 = mul_89 = None
        permute_71: "f32[s27, 2*s77, 8][8, 8*s27, 1]cpu" = torch.ops.aten.permute.default(view_71, [1, 0, 2]);  view_71 = None
        clone_18: "f32[s27, 2*s77, 8][16*s77, 8, 1]cpu" = torch.ops.aten.clone.default(permute_71, memory_format = torch.contiguous_format);  permute_71 = None
        view_74: "f32[s27, s77, 16][16*s77, 16, 1]cpu" = torch.ops.aten.view.default(clone_18, [primals_3, primals_2, 16]);  clone_18 = None
        permute_72: "f32[s27, 2*s77, 8][8, 8*s27, 1]cpu" = torch.ops.aten.permute.default(view_72, [1, 0, 2]);  view_72 = None
        clone_19: "f32[s27, 2*s77, 8][16*s77, 8, 1]cpu" = torch.ops.aten.clone.default(permute_72, memory_format = torch.contiguous_format);  permute_72 = None
        view_75: "f32[s27, s77, 16][16*s77, 16, 1]cpu" = torch.ops.aten.view.default(clone_19, [primals_3, primals_2, 16]);  clone_19 = None
        permute_73: "f32[s27, 2*s77, 8][8, 8*s27, 1]cpu" = torch.ops.aten.permute.default(view_73, [1, 0, 2]);  view_73 = None
        clone_20: "f32[s27, 2*s77, 8][16*s77, 8, 1]cpu" = torch.ops.aten.clone.default(permute_73, memory_format = torch.contiguous_format);  permute_73 = None
        view_76: "f32[s27, s77, 16][16*s77, 16, 1]cpu" = torch.ops.aten.view.default(clone_20, [primals_3, primals_2, 16]);  clone_20 = None
        select_scatter_3: "f32[3, s27, s77, 16][16*s27*s77, 16*s77, 16, 1]cpu" = torch.ops.aten.select_scatter.default(full_default_7, view_74, 0, 2);  view_74 = None
        select_scatter_4: "f32[3, s27, s77, 16][16*s27*s77, 16*s77, 16, 1]cpu" = torch.ops.aten.select_scatter.default(full_default_7, view_75, 0, 1);  view_75 = None
        add_518: "f32[3, s27, s77, 16][16*s27*s77, 16*s77, 16, 1]cpu" = torch.ops.aten.add.Tensor(select_scatter_3, select_scatter_4);  select_scatter_3 = select_scatter_4 = None
        select_scatter_5: "f32[3, s27, s77, 16][16*s27*s77, 16*s77, 16, 1]cpu" = torch.ops.aten.select_scatter.default(full_default_7, view_76, 0, 0);  full_default_7 = view_76 = None
        add_519: "f32[3, s27, s77, 16][16*s27*s77, 16*s77, 16, 1]cpu" = torch.ops.aten.add.Tensor(add_518, select_scatter_5);  add_518 = select_scatter_5 = None
        unsqueeze_6: "f32[3, s27, s77, 1, 16][16*s27*s77, 16*s77, 16, 16, 1]cpu" = torch.ops.aten.unsqueeze.default(add_519, 3);  add_519 = None
        permute_74: "f32[1, s27, s77, 3, 16][16, 16*s77, 16, 16*s27*s77, 1]cpu" = torch.ops.aten.permute.default(unsqueeze_6, [3, 1, 2, 0, 4]);  unsqueeze_6 = None
        squeeze_4: "f32[s27, s77, 3, 16][16*s77, 16, 16*s27*s77, 1]cpu" = torch.ops.aten.squeeze.dim(permute_74, 0);  permute_74 = None
        clone_21: "f32[s27, s77, 3, 16][48*s77, 48, 16, 1]cpu" = torch.ops.aten.clone.default(squeeze_4, memory_format = torch.contiguous_format);  squeeze_4 = None
        view_77: "f32[s27, s77, 48][48*s77, 48, 1]cpu" = torch.ops.aten.view.default(clone_21, [primals_3, primals_2, 48]);  clone_21 = None
        sum_27: "f32[1, 1, 48][48, 48, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_77, [0, 1], True)
        view_78: "f32[48][1]cpu" = torch.ops.aten.view.default(sum_27, [48]);  sum_27 = None
        view_79: "f32[s27*s77, 48][48, 1]cpu" = torch.ops.aten.view.default(view_77, [mul_23, 48]);  view_77 = mul_23 = None
        permute_75: "f32[48, s27*s77][1, 48]cpu" = torch.ops.aten.permute.default(view_79, [1, 0])
        mm_18: "f32[48, 16][16, 1]cpu" = torch.ops.aten.mm.default(permute_75, view);  permute_75 = view = None
        permute_1: "f32[16, 48][1, 16]cpu" = torch.ops.aten.permute.default(primals_8, [1, 0]);  primals_8 = None
        permute_77: "f32[48, 16][16, 1]cpu" = torch.ops.aten.permute.default(permute_1, [1, 0]);  permute_1 = None
        mm_19: "f32[s27*s77, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_79, permute_77);  view_79 = permute_77 = None
        view_80: "f32[s27, s77, 16][16*s77, 16, 1]cpu" = torch.ops.aten.view.default(mm_19, [primals_3, primals_2, 16]);  mm_19 = primals_3 = primals_2 = None
        permute_79: "f32[s77, s27, 16][16, 16*s77, 1]cpu" = torch.ops.aten.permute.default(view_80, [1, 0, 2]);  view_80 = None
        mul_625: "f32[s77, s27, 16][16, 16*s77, 1]cpu" = torch.ops.aten.mul.Tensor(permute_79, primals_5);  primals_5 = None
        mul_626: "f32[s77, s27, 16][16, 16*s77, 1]cpu" = torch.ops.aten.mul.Tensor(mul_625, 16)
        sum_28: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_625, [2], True)
        sub_2: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.sub.Tensor(embedding, getitem_1);  embedding = getitem_1 = None
        mul_7: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(sub_2, rsqrt);  sub_2 = None
        mul_627: "f32[s77, s27, 16][16, 16*s77, 1]cpu" = torch.ops.aten.mul.Tensor(mul_625, mul_7);  mul_625 = None
        sum_29: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.sum.dim_IntList(mul_627, [2], True);  mul_627 = None
        mul_628: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(mul_7, sum_29);  sum_29 = None
        sub_248: "f32[s77, s27, 16][16, 16*s77, 1]cpu" = torch.ops.aten.sub.Tensor(mul_626, sum_28);  mul_626 = sum_28 = None
        sub_249: "f32[s77, s27, 16][16, 16*s77, 1]cpu" = torch.ops.aten.sub.Tensor(sub_248, mul_628);  sub_248 = mul_628 = None
        div_7: "f32[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.div.Tensor(rsqrt, 16);  rsqrt = None
        mul_629: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.mul.Tensor(div_7, sub_249);  div_7 = sub_249 = None
        mul_630: "f32[s77, s27, 16][16, 16*s77, 1]cpu" = torch.ops.aten.mul.Tensor(permute_79, mul_7);  mul_7 = None
        sum_30: "f32[16][1]cpu" = torch.ops.aten.sum.dim_IntList(mul_630, [0, 1]);  mul_630 = None
        sum_31: "f32[16][1]cpu" = torch.ops.aten.sum.dim_IntList(permute_79, [0, 1]);  permute_79 = None
        add_520: "f32[s77, s27, 16][16*s27, 16, 1]cpu" = torch.ops.aten.add.Tensor(add_517, mul_629);  add_517 = mul_629 = None
        ge_21: "b8[s77, s27][s27, 1]cpu" = torch.ops.aten.ge.Scalar(primals_4, 0)
        lt_35: "b8[s77, s27][s27, 1]cpu" = torch.ops.aten.lt.Scalar(primals_4, 11)
        bitwise_and: "b8[s77, s27][s27, 1]cpu" = torch.ops.aten.bitwise_and.Tensor(ge_21, lt_35);  ge_21 = lt_35 = None
        ne_93: "b8[s77, s27][s27, 1]cpu" = torch.ops.aten.ne.Scalar(primals_4, -1)
        bitwise_and_1: "b8[s77, s27][s27, 1]cpu" = torch.ops.aten.bitwise_and.Tensor(bitwise_and, ne_93);  bitwise_and = ne_93 = None
        unsqueeze_7: "b8[s77, s27, 1][s27, 1, 1]cpu" = torch.ops.aten.unsqueeze.default(bitwise_and_1, -1);  bitwise_and_1 = None
        full_default_13: "f32[11, 16][16, 1]cpu" = torch.ops.aten.full.default([11, 16], 0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
        _unsafe_masked_index_put_accumulate: "f32[11, 16][16, 1]cpu" = torch.ops.aten._unsafe_masked_index_put_accumulate.default(full_default_13, unsqueeze_7, [primals_4], add_520);  full_default_13 = unsqueeze_7 = primals_4 = add_520 = None
        return (_unsafe_masked_index_put_accumulate, None, None, None, sum_30, sum_31, view_78, mm_18, mm_17, view_69, sum_24, sum_25, mm_15, view_66, mm_13, view_63, view_59, mm_10, mm_9, view_44, sum_15, sum_16, mm_7, view_41, mm_5, view_38, sum_9, sum_10, mm_3, view_36, None)
