# Printed by PyTorch 2.14.1: see scripts/print-graphs.

case transformer-inference
class <lambda>(torch.nn.Module):
    def forward(self, arg0_1: "f32[11, 16][16, 1]cpu", arg1_1: "i64[3, 7][7, 1]cpu", arg2_1: "f32[48][1]cpu", arg3_1: "f32[48, 16][16, 1]cpu", arg4_1: "f32[16, 16][16, 1]cpu", arg5_1: "f32[16][1]cpu", arg6_1: "f32[16][1]cpu", arg7_1: "f32[16][1]cpu", arg8_1: "f32[16][1]cpu", arg9_1: "f32[16][1]cpu", arg10_1: "f32[24, 16][16, 1]cpu", arg11_1: "f32[24][1]cpu", arg12_1: "f32[16, 24][24, 1]cpu", arg13_1: "f32[16][1]cpu", arg14_1: "f32[48][1]cpu", arg15_1: "f32[48, 16][16, 1]cpu", arg16_1: "f32[16, 16][16, 1]cpu", arg17_1: "f32[16][1]cpu", arg18_1: "f32[16][1]cpu", arg19_1: "f32[16][1]cpu", arg20_1: "f32[16][1]cpu", arg21_1: "f32[16][1]cpu", arg22_1: "f32[24, 16][16, 1]cpu", arg23_1: "f32[24][1]cpu", arg24_1: "f32[16, 24][24, 1]cpu", arg25_1: "f32[16][1]cpu", arg26_1: "f32[6, 16][16, 1]cpu", arg27_1: "f32[6][1]cpu"):
        embedding: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.embedding.default(arg0_1, arg1_1);  arg0_1 = arg1_1 = None
        _transformer_encoder_layer_fwd: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten._transformer_encoder_layer_fwd.default(embedding, 16, 2, arg3_1, arg2_1, arg4_1, arg5_1, True, True, 1e-05, arg6_1, arg7_1, arg8_1, arg9_1, arg10_1, arg11_1, arg12_1, arg13_1);  embedding = arg3_1 = arg2_1 = arg4_1 = arg5_1 = arg6_1 = arg7_1 = arg8_1 = arg9_1 = arg10_1 = arg11_1 = arg12_1 = arg13_1 = None
        _transformer_encoder_layer_fwd_1: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten._transformer_encoder_layer_fwd.default(_transformer_encoder_layer_fwd, 16, 2, arg15_1, arg14_1, arg16_1, arg17_1, False, False, 1e-05, arg18_1, arg19_1, arg20_1, arg21_1, arg22_1, arg23_1, arg24_1, arg25_1);  _transformer_encoder_layer_fwd = arg15_1 = arg14_1 = arg16_1 = arg17_1 = arg18_1 = arg19_1 = arg20_1 = arg21_1 = arg22_1 = arg23_1 = arg24_1 = arg25_1 = None
        mean: "f32[3, 16][16, 1]cpu" = torch.ops.aten.mean.dim(_transformer_encoder_layer_fwd_1, [1]);  _transformer_encoder_layer_fwd_1 = None
        t: "f32[16, 6][1, 16]cpu" = torch.ops.aten.t.default(arg26_1);  arg26_1 = None
        addmm: "f32[3, 6][6, 1]cpu" = torch.ops.aten.addmm.default(arg27_1, mean, t);  arg27_1 = mean = t = None
        return (addmm,)

case transformer-forward
class GraphModule(torch.nn.Module):
    def forward(self, primals_1: "f32[11, 16][16, 1]cpu", primals_2: "i64[3, 7][7, 1]cpu", primals_3: "f32[16][1]cpu", primals_4: "f32[16][1]cpu", primals_5: "f32[48][1]cpu", primals_6: "f32[48, 16][16, 1]cpu", primals_7: "f32[16, 16][16, 1]cpu", primals_8: "f32[16][1]cpu", primals_9: "f32[16][1]cpu", primals_10: "f32[16][1]cpu", primals_11: "f32[24, 16][16, 1]cpu", primals_12: "f32[24][1]cpu", primals_13: "f32[16, 24][24, 1]cpu", primals_14: "f32[16][1]cpu", primals_15: "f32[48][1]cpu", primals_16: "f32[48, 16][16, 1]cpu", primals_17: "f32[16, 16][16, 1]cpu", primals_18: "f32[16][1]cpu", primals_19: "f32[16][1]cpu", primals_20: "f32[16][1]cpu", primals_21: "f32[24, 16][16, 1]cpu", primals_22: "f32[24][1]cpu", primals_23: "f32[16, 24][24, 1]cpu", primals_24: "f32[16][1]cpu", primals_25: "f32[16][1]cpu", primals_26: "f32[16][1]cpu", primals_27: "f32[6, 16][16, 1]cpu", primals_28: "f32[6][1]cpu", primals_29: "i64[3][1]cpu"):
        embedding: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.embedding.default(primals_1, primals_2);  primals_1 = None
        native_layer_norm = torch.ops.aten.native_layer_norm.default(embedding, [16], primals_3, primals_4, 1e-05)
        getitem: "f32[3, 7, 16][112, 16, 1]cpu" = native_layer_norm[0]
        getitem_1: "f32[3, 7, 1][7, 1, 1]cpu" = native_layer_norm[1]
        getitem_2: "f32[3, 7, 1][7, 1, 1]cpu" = native_layer_norm[2];  native_layer_norm = None
        transpose: "f32[7, 3, 16][16, 112, 1]cpu" = torch.ops.aten.transpose.int(getitem, 1, 0);  getitem = None
        t: "f32[16, 48][1, 16]cpu" = torch.ops.aten.t.default(primals_6);  primals_6 = None
        clone: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.clone.default(transpose, memory_format = torch.contiguous_format);  transpose = None
        _unsafe_view: "f32[21, 16][16, 1]cpu" = torch.ops.aten._unsafe_view.default(clone, [21, 16]);  clone = None
        mm: "f32[21, 48][48, 1]cpu" = torch.ops.aten.mm.default(_unsafe_view, t)
        _unsafe_view_1: "f32[7, 3, 48][144, 48, 1]cpu" = torch.ops.aten._unsafe_view.default(mm, [7, 3, 48]);  mm = None
        add: "f32[7, 3, 48][144, 48, 1]cpu" = torch.ops.aten.add.Tensor(_unsafe_view_1, primals_5);  _unsafe_view_1 = primals_5 = None
        view: "f32[7, 3, 3, 16][144, 48, 16, 1]cpu" = torch.ops.aten.view.default(add, [7, 3, 3, 16]);  add = None
        unsqueeze: "f32[1, 7, 3, 3, 16][1008, 144, 48, 16, 1]cpu" = torch.ops.aten.unsqueeze.default(view, 0);  view = None
        transpose_1: "f32[3, 7, 3, 1, 16][16, 144, 48, 1008, 1]cpu" = torch.ops.aten.transpose.int(unsqueeze, 0, -2);  unsqueeze = None
        squeeze: "f32[3, 7, 3, 16][16, 144, 48, 1]cpu" = torch.ops.aten.squeeze.dim(transpose_1, -2);  transpose_1 = None
        clone_1: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.clone.default(squeeze, memory_format = torch.contiguous_format);  squeeze = None
        select: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.select.int(clone_1, 0, 0)
        select_1: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.select.int(clone_1, 0, 1)
        select_2: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.select.int(clone_1, 0, 2);  clone_1 = None
        view_1: "f32[7, 6, 8][48, 8, 1]cpu" = torch.ops.aten.view.default(select, [7, 6, 8]);  select = None
        transpose_2: "f32[6, 7, 8][8, 48, 1]cpu" = torch.ops.aten.transpose.int(view_1, 0, 1);  view_1 = None
        view_2: "f32[7, 6, 8][48, 8, 1]cpu" = torch.ops.aten.view.default(select_1, [7, 6, 8]);  select_1 = None
        transpose_3: "f32[6, 7, 8][8, 48, 1]cpu" = torch.ops.aten.transpose.int(view_2, 0, 1);  view_2 = None
        view_3: "f32[7, 6, 8][48, 8, 1]cpu" = torch.ops.aten.view.default(select_2, [7, 6, 8]);  select_2 = None
        transpose_4: "f32[6, 7, 8][8, 48, 1]cpu" = torch.ops.aten.transpose.int(view_3, 0, 1);  view_3 = None
        view_4: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.view.default(transpose_2, [3, 2, 7, 8]);  transpose_2 = None
        view_5: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.view.default(transpose_3, [3, 2, 7, 8]);  transpose_3 = None
        view_6: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.view.default(transpose_4, [3, 2, 7, 8]);  transpose_4 = None
        _scaled_dot_product_flash_attention_for_cpu = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu.default(view_4, view_5, view_6)
        getitem_3: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = _scaled_dot_product_flash_attention_for_cpu[0]
        getitem_4: "f32[3, 2, 7][14, 1, 2]cpu" = _scaled_dot_product_flash_attention_for_cpu[1];  _scaled_dot_product_flash_attention_for_cpu = None
        detach: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.detach.default(getitem_3)
        permute: "f32[7, 3, 2, 8][48, 16, 8, 1]cpu" = torch.ops.aten.permute.default(getitem_3, [2, 0, 1, 3]);  getitem_3 = None
        view_7: "f32[21, 16][16, 1]cpu" = torch.ops.aten.view.default(permute, [21, 16]);  permute = None
        t_1: "f32[16, 16][1, 16]cpu" = torch.ops.aten.t.default(primals_7);  primals_7 = None
        addmm: "f32[21, 16][16, 1]cpu" = torch.ops.aten.addmm.default(primals_8, view_7, t_1);  primals_8 = None
        view_8: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.view.default(addmm, [7, 3, 16]);  addmm = None
        transpose_5: "f32[3, 7, 16][16, 48, 1]cpu" = torch.ops.aten.transpose.int(view_8, 1, 0);  view_8 = None
        add_1: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(embedding, transpose_5);  transpose_5 = None
        native_layer_norm_1 = torch.ops.aten.native_layer_norm.default(add_1, [16], primals_9, primals_10, 1e-05)
        getitem_5: "f32[3, 7, 16][112, 16, 1]cpu" = native_layer_norm_1[0]
        getitem_6: "f32[3, 7, 1][7, 1, 1]cpu" = native_layer_norm_1[1]
        getitem_7: "f32[3, 7, 1][7, 1, 1]cpu" = native_layer_norm_1[2];  native_layer_norm_1 = None
        view_9: "f32[21, 16][16, 1]cpu" = torch.ops.aten.view.default(getitem_5, [21, 16]);  getitem_5 = None
        t_2: "f32[16, 24][1, 16]cpu" = torch.ops.aten.t.default(primals_11);  primals_11 = None
        addmm_1: "f32[21, 24][24, 1]cpu" = torch.ops.aten.addmm.default(primals_12, view_9, t_2);  primals_12 = None
        view_10: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.view.default(addmm_1, [3, 7, 24]);  addmm_1 = None
        gelu: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.gelu.default(view_10)
        view_11: "f32[21, 24][24, 1]cpu" = torch.ops.aten.view.default(gelu, [21, 24]);  gelu = None
        t_3: "f32[24, 16][1, 24]cpu" = torch.ops.aten.t.default(primals_13);  primals_13 = None
        addmm_2: "f32[21, 16][16, 1]cpu" = torch.ops.aten.addmm.default(primals_14, view_11, t_3);  primals_14 = None
        view_12: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.view.default(addmm_2, [3, 7, 16]);  addmm_2 = None
        add_2: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(add_1, view_12);  view_12 = None
        transpose_6: "f32[7, 3, 16][16, 112, 1]cpu" = torch.ops.aten.transpose.int(add_2, 1, 0)
        t_4: "f32[16, 48][1, 16]cpu" = torch.ops.aten.t.default(primals_16);  primals_16 = None
        clone_2: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.clone.default(transpose_6, memory_format = torch.contiguous_format);  transpose_6 = None
        _unsafe_view_2: "f32[21, 16][16, 1]cpu" = torch.ops.aten._unsafe_view.default(clone_2, [21, 16]);  clone_2 = None
        mm_1: "f32[21, 48][48, 1]cpu" = torch.ops.aten.mm.default(_unsafe_view_2, t_4)
        _unsafe_view_3: "f32[7, 3, 48][144, 48, 1]cpu" = torch.ops.aten._unsafe_view.default(mm_1, [7, 3, 48]);  mm_1 = None
        add_3: "f32[7, 3, 48][144, 48, 1]cpu" = torch.ops.aten.add.Tensor(_unsafe_view_3, primals_15);  _unsafe_view_3 = primals_15 = None
        view_13: "f32[7, 3, 3, 16][144, 48, 16, 1]cpu" = torch.ops.aten.view.default(add_3, [7, 3, 3, 16]);  add_3 = None
        unsqueeze_1: "f32[1, 7, 3, 3, 16][1008, 144, 48, 16, 1]cpu" = torch.ops.aten.unsqueeze.default(view_13, 0);  view_13 = None
        transpose_7: "f32[3, 7, 3, 1, 16][16, 144, 48, 1008, 1]cpu" = torch.ops.aten.transpose.int(unsqueeze_1, 0, -2);  unsqueeze_1 = None
        squeeze_1: "f32[3, 7, 3, 16][16, 144, 48, 1]cpu" = torch.ops.aten.squeeze.dim(transpose_7, -2);  transpose_7 = None
        clone_3: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.clone.default(squeeze_1, memory_format = torch.contiguous_format);  squeeze_1 = None
        select_3: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.select.int(clone_3, 0, 0)
        select_4: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.select.int(clone_3, 0, 1)
        select_5: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.select.int(clone_3, 0, 2);  clone_3 = None
        view_14: "f32[7, 6, 8][48, 8, 1]cpu" = torch.ops.aten.view.default(select_3, [7, 6, 8]);  select_3 = None
        transpose_8: "f32[6, 7, 8][8, 48, 1]cpu" = torch.ops.aten.transpose.int(view_14, 0, 1);  view_14 = None
        view_15: "f32[7, 6, 8][48, 8, 1]cpu" = torch.ops.aten.view.default(select_4, [7, 6, 8]);  select_4 = None
        transpose_9: "f32[6, 7, 8][8, 48, 1]cpu" = torch.ops.aten.transpose.int(view_15, 0, 1);  view_15 = None
        view_16: "f32[7, 6, 8][48, 8, 1]cpu" = torch.ops.aten.view.default(select_5, [7, 6, 8]);  select_5 = None
        transpose_10: "f32[6, 7, 8][8, 48, 1]cpu" = torch.ops.aten.transpose.int(view_16, 0, 1);  view_16 = None
        view_17: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.view.default(transpose_8, [3, 2, 7, 8]);  transpose_8 = None
        view_18: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.view.default(transpose_9, [3, 2, 7, 8]);  transpose_9 = None
        view_19: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.view.default(transpose_10, [3, 2, 7, 8]);  transpose_10 = None
        mul: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.mul.Scalar(view_17, 0.5946035575013605);  view_17 = None
        transpose_11: "f32[3, 2, 8, 7][16, 8, 1, 48]cpu" = torch.ops.aten.transpose.int(view_18, -2, -1);  view_18 = None
        mul_1: "f32[3, 2, 8, 7][16, 8, 1, 48]cpu" = torch.ops.aten.mul.Scalar(transpose_11, 0.5946035575013605);  transpose_11 = None
        expand: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.expand.default(mul, [3, 2, 7, 8]);  mul = None
        view_20: "f32[6, 7, 8][8, 48, 1]cpu" = torch.ops.aten.view.default(expand, [6, 7, 8]);  expand = None
        expand_1: "f32[3, 2, 8, 7][16, 8, 1, 48]cpu" = torch.ops.aten.expand.default(mul_1, [3, 2, 8, 7]);  mul_1 = None
        view_21: "f32[6, 8, 7][8, 1, 48]cpu" = torch.ops.aten.view.default(expand_1, [6, 8, 7]);  expand_1 = None
        bmm: "f32[6, 7, 7][49, 7, 1]cpu" = torch.ops.aten.bmm.default(view_20, view_21)
        view_22: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.view.default(bmm, [3, 2, 7, 7]);  bmm = None
        _safe_softmax: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten._safe_softmax.default(view_22, -1);  view_22 = None
        detach_1: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.detach.default(_safe_softmax)
        native_dropout = torch.ops.aten.native_dropout.default(_safe_softmax, 0.1, True);  _safe_softmax = None
        getitem_8: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = native_dropout[0]
        getitem_9: "b8[3, 2, 7, 7][98, 49, 7, 1]cpu" = native_dropout[1];  native_dropout = None
        expand_2: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.expand.default(getitem_8, [3, 2, 7, 7]);  getitem_8 = None
        view_23: "f32[6, 7, 7][49, 7, 1]cpu" = torch.ops.aten.view.default(expand_2, [6, 7, 7]);  expand_2 = None
        expand_3: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.expand.default(view_19, [3, 2, 7, 8]);  view_19 = None
        view_24: "f32[6, 7, 8][8, 48, 1]cpu" = torch.ops.aten.view.default(expand_3, [6, 7, 8]);  expand_3 = None
        bmm_1: "f32[6, 7, 8][56, 8, 1]cpu" = torch.ops.aten.bmm.default(view_23, view_24)
        view_25: "f32[3, 2, 7, 8][112, 56, 8, 1]cpu" = torch.ops.aten.view.default(bmm_1, [3, 2, 7, 8]);  bmm_1 = None
        permute_1: "f32[7, 3, 2, 8][8, 112, 56, 1]cpu" = torch.ops.aten.permute.default(view_25, [2, 0, 1, 3]);  view_25 = None
        clone_4: "f32[7, 3, 2, 8][48, 16, 8, 1]cpu" = torch.ops.aten.clone.default(permute_1, memory_format = torch.contiguous_format);  permute_1 = None
        _unsafe_view_4: "f32[21, 16][16, 1]cpu" = torch.ops.aten._unsafe_view.default(clone_4, [21, 16]);  clone_4 = None
        t_5: "f32[16, 16][1, 16]cpu" = torch.ops.aten.t.default(primals_17);  primals_17 = None
        addmm_3: "f32[21, 16][16, 1]cpu" = torch.ops.aten.addmm.default(primals_18, _unsafe_view_4, t_5);  primals_18 = None
        view_26: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.view.default(addmm_3, [7, 3, 16]);  addmm_3 = None
        transpose_12: "f32[3, 7, 16][16, 48, 1]cpu" = torch.ops.aten.transpose.int(view_26, 1, 0);  view_26 = None
        native_dropout_1 = torch.ops.aten.native_dropout.default(transpose_12, 0.1, True);  transpose_12 = None
        getitem_10: "f32[3, 7, 16][16, 48, 1]cpu" = native_dropout_1[0]
        getitem_11: "b8[3, 7, 16][16, 48, 1]cpu" = native_dropout_1[1];  native_dropout_1 = None
        add_4: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(add_2, getitem_10);  add_2 = getitem_10 = None
        native_layer_norm_2 = torch.ops.aten.native_layer_norm.default(add_4, [16], primals_19, primals_20, 1e-05)
        getitem_12: "f32[3, 7, 16][112, 16, 1]cpu" = native_layer_norm_2[0]
        getitem_13: "f32[3, 7, 1][7, 1, 1]cpu" = native_layer_norm_2[1]
        getitem_14: "f32[3, 7, 1][7, 1, 1]cpu" = native_layer_norm_2[2];  native_layer_norm_2 = None
        view_27: "f32[21, 16][16, 1]cpu" = torch.ops.aten.view.default(getitem_12, [21, 16])
        t_6: "f32[16, 24][1, 16]cpu" = torch.ops.aten.t.default(primals_21);  primals_21 = None
        addmm_4: "f32[21, 24][24, 1]cpu" = torch.ops.aten.addmm.default(primals_22, view_27, t_6);  primals_22 = None
        view_28: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.view.default(addmm_4, [3, 7, 24]);  addmm_4 = None
        relu: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.relu.default(view_28);  view_28 = None
        detach_2: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.detach.default(relu)
        native_dropout_2 = torch.ops.aten.native_dropout.default(relu, 0.1, True);  relu = None
        getitem_15: "f32[3, 7, 24][168, 24, 1]cpu" = native_dropout_2[0]
        getitem_16: "b8[3, 7, 24][168, 24, 1]cpu" = native_dropout_2[1];  native_dropout_2 = None
        view_29: "f32[21, 24][24, 1]cpu" = torch.ops.aten.view.default(getitem_15, [21, 24]);  getitem_15 = None
        t_7: "f32[24, 16][1, 24]cpu" = torch.ops.aten.t.default(primals_23);  primals_23 = None
        addmm_5: "f32[21, 16][16, 1]cpu" = torch.ops.aten.addmm.default(primals_24, view_29, t_7);  primals_24 = None
        view_30: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.view.default(addmm_5, [3, 7, 16]);  addmm_5 = None
        native_dropout_3 = torch.ops.aten.native_dropout.default(view_30, 0.1, True);  view_30 = None
        getitem_17: "f32[3, 7, 16][112, 16, 1]cpu" = native_dropout_3[0]
        getitem_18: "b8[3, 7, 16][112, 16, 1]cpu" = native_dropout_3[1];  native_dropout_3 = None
        add_5: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(getitem_12, getitem_17);  getitem_12 = getitem_17 = None
        native_layer_norm_3 = torch.ops.aten.native_layer_norm.default(add_5, [16], primals_25, primals_26, 1e-05)
        getitem_19: "f32[3, 7, 16][112, 16, 1]cpu" = native_layer_norm_3[0]
        getitem_20: "f32[3, 7, 1][7, 1, 1]cpu" = native_layer_norm_3[1]
        getitem_21: "f32[3, 7, 1][7, 1, 1]cpu" = native_layer_norm_3[2];  native_layer_norm_3 = None
        mean: "f32[3, 16][16, 1]cpu" = torch.ops.aten.mean.dim(getitem_19, [1]);  getitem_19 = None
        t_8: "f32[16, 6][1, 16]cpu" = torch.ops.aten.t.default(primals_27);  primals_27 = None
        addmm_6: "f32[3, 6][6, 1]cpu" = torch.ops.aten.addmm.default(primals_28, mean, t_8);  primals_28 = None
        _log_softmax: "f32[3, 6][6, 1]cpu" = torch.ops.aten._log_softmax.default(addmm_6, 1, False);  addmm_6 = None
        detach_3: "f32[3, 6][6, 1]cpu" = torch.ops.aten.detach.default(_log_softmax)
        nll_loss_forward = torch.ops.aten.nll_loss_forward.default(_log_softmax, primals_29, None, 1, -100)
        getitem_22: "f32[][]cpu" = nll_loss_forward[0]
        getitem_23: "f32[][]cpu" = nll_loss_forward[1];  nll_loss_forward = None
        return (getitem_22, primals_2, primals_3, primals_4, primals_9, primals_10, primals_19, primals_20, primals_25, primals_26, primals_29, embedding, getitem_1, getitem_2, t, _unsafe_view, view_4, view_5, view_6, getitem_4, detach, view_7, t_1, add_1, getitem_6, getitem_7, view_9, t_2, view_10, view_11, t_3, t_4, _unsafe_view_2, view_20, view_21, detach_1, getitem_9, view_23, view_24, _unsafe_view_4, t_5, getitem_11, add_4, getitem_13, getitem_14, view_27, t_6, detach_2, getitem_16, view_29, t_7, getitem_18, add_5, getitem_20, getitem_21, mean, t_8, _log_softmax, detach_3, getitem_23)

case transformer-backward
class GraphModule(torch.nn.Module):
    def forward(self, primals_2: "i64[3, 7][7, 1]cpu", primals_3: "f32[16][1]cpu", primals_4: "f32[16][1]cpu", primals_9: "f32[16][1]cpu", primals_10: "f32[16][1]cpu", primals_19: "f32[16][1]cpu", primals_20: "f32[16][1]cpu", primals_25: "f32[16][1]cpu", primals_26: "f32[16][1]cpu", primals_29: "i64[3][1]cpu", embedding: "f32[3, 7, 16][112, 16, 1]cpu", getitem_1: "f32[3, 7, 1][7, 1, 1]cpu", getitem_2: "f32[3, 7, 1][7, 1, 1]cpu", t: "f32[16, 48][1, 16]cpu", _unsafe_view: "f32[21, 16][16, 1]cpu", view_4: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu", view_5: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu", view_6: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu", getitem_4: "f32[3, 2, 7][14, 1, 2]cpu", detach: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu", view_7: "f32[21, 16][16, 1]cpu", t_1: "f32[16, 16][1, 16]cpu", add_1: "f32[3, 7, 16][112, 16, 1]cpu", getitem_6: "f32[3, 7, 1][7, 1, 1]cpu", getitem_7: "f32[3, 7, 1][7, 1, 1]cpu", view_9: "f32[21, 16][16, 1]cpu", t_2: "f32[16, 24][1, 16]cpu", view_10: "f32[3, 7, 24][168, 24, 1]cpu", view_11: "f32[21, 24][24, 1]cpu", t_3: "f32[24, 16][1, 24]cpu", t_4: "f32[16, 48][1, 16]cpu", _unsafe_view_2: "f32[21, 16][16, 1]cpu", view_20: "f32[6, 7, 8][8, 48, 1]cpu", view_21: "f32[6, 8, 7][8, 1, 48]cpu", detach_1: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu", getitem_9: "b8[3, 2, 7, 7][98, 49, 7, 1]cpu", view_23: "f32[6, 7, 7][49, 7, 1]cpu", view_24: "f32[6, 7, 8][8, 48, 1]cpu", _unsafe_view_4: "f32[21, 16][16, 1]cpu", t_5: "f32[16, 16][1, 16]cpu", getitem_11: "b8[3, 7, 16][16, 48, 1]cpu", add_4: "f32[3, 7, 16][112, 16, 1]cpu", getitem_13: "f32[3, 7, 1][7, 1, 1]cpu", getitem_14: "f32[3, 7, 1][7, 1, 1]cpu", view_27: "f32[21, 16][16, 1]cpu", t_6: "f32[16, 24][1, 16]cpu", detach_2: "f32[3, 7, 24][168, 24, 1]cpu", getitem_16: "b8[3, 7, 24][168, 24, 1]cpu", view_29: "f32[21, 24][24, 1]cpu", t_7: "f32[24, 16][1, 24]cpu", getitem_18: "b8[3, 7, 16][112, 16, 1]cpu", add_5: "f32[3, 7, 16][112, 16, 1]cpu", getitem_20: "f32[3, 7, 1][7, 1, 1]cpu", getitem_21: "f32[3, 7, 1][7, 1, 1]cpu", mean: "f32[3, 16][16, 1]cpu", t_8: "f32[16, 6][1, 16]cpu", _log_softmax: "f32[3, 6][6, 1]cpu", detach_3: "f32[3, 6][6, 1]cpu", getitem_23: "f32[][]cpu", tangents_1: "f32[][]cpu"):
        nll_loss_backward: "f32[3, 6][6, 1]cpu" = torch.ops.aten.nll_loss_backward.default(tangents_1, _log_softmax, primals_29, None, 1, -100, getitem_23);  tangents_1 = _log_softmax = primals_29 = getitem_23 = None
        detach_4: "f32[3, 6][6, 1]cpu" = torch.ops.aten.detach.default(detach_3);  detach_3 = None
        _log_softmax_backward_data: "f32[3, 6][6, 1]cpu" = torch.ops.aten._log_softmax_backward_data.default(nll_loss_backward, detach_4, 1, torch.float32);  nll_loss_backward = detach_4 = None
        t_9: "f32[6, 16][16, 1]cpu" = torch.ops.aten.t.default(t_8);  t_8 = None
        mm_2: "f32[3, 16][16, 1]cpu" = torch.ops.aten.mm.default(_log_softmax_backward_data, t_9);  t_9 = None
        t_10: "f32[6, 3][1, 6]cpu" = torch.ops.aten.t.default(_log_softmax_backward_data)
        mm_3: "f32[6, 16][16, 1]cpu" = torch.ops.aten.mm.default(t_10, mean);  t_10 = mean = None
        t_11: "f32[16, 6][1, 16]cpu" = torch.ops.aten.t.default(mm_3);  mm_3 = None
        sum_1: "f32[1, 6][6, 1]cpu" = torch.ops.aten.sum.dim_IntList(_log_softmax_backward_data, [0], True);  _log_softmax_backward_data = None
        view_31: "f32[6][1]cpu" = torch.ops.aten.view.default(sum_1, [6]);  sum_1 = None
        t_12: "f32[6, 16][16, 1]cpu" = torch.ops.aten.t.default(t_11);  t_11 = None
        unsqueeze_2: "f32[3, 1, 16][16, 16, 1]cpu" = torch.ops.aten.unsqueeze.default(mm_2, 1);  mm_2 = None
        expand_4: "f32[3, 7, 16][16, 0, 1]cpu" = torch.ops.aten.expand.default(unsqueeze_2, [3, 7, 16]);  unsqueeze_2 = None
        div: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.div.Scalar(expand_4, 7);  expand_4 = None
        native_layer_norm_backward = torch.ops.aten.native_layer_norm_backward.default(div, add_5, [16], getitem_20, getitem_21, primals_25, primals_26, [True, True, True]);  div = add_5 = getitem_20 = getitem_21 = primals_25 = primals_26 = None
        getitem_24: "f32[3, 7, 16][112, 16, 1]cpu" = native_layer_norm_backward[0]
        getitem_25: "f32[16][1]cpu" = native_layer_norm_backward[1]
        getitem_26: "f32[16][1]cpu" = native_layer_norm_backward[2];  native_layer_norm_backward = None
        native_dropout_backward: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.native_dropout_backward.default(getitem_24, getitem_18, 1.1111111111111112);  getitem_18 = None
        view_32: "f32[21, 16][16, 1]cpu" = torch.ops.aten.view.default(native_dropout_backward, [21, 16]);  native_dropout_backward = None
        t_13: "f32[16, 24][24, 1]cpu" = torch.ops.aten.t.default(t_7);  t_7 = None
        mm_4: "f32[21, 24][24, 1]cpu" = torch.ops.aten.mm.default(view_32, t_13);  t_13 = None
        t_14: "f32[16, 21][1, 16]cpu" = torch.ops.aten.t.default(view_32)
        mm_5: "f32[16, 24][24, 1]cpu" = torch.ops.aten.mm.default(t_14, view_29);  t_14 = view_29 = None
        t_15: "f32[24, 16][1, 24]cpu" = torch.ops.aten.t.default(mm_5);  mm_5 = None
        sum_2: "f32[1, 16][16, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_32, [0], True);  view_32 = None
        view_33: "f32[16][1]cpu" = torch.ops.aten.view.default(sum_2, [16]);  sum_2 = None
        t_16: "f32[16, 24][24, 1]cpu" = torch.ops.aten.t.default(t_15);  t_15 = None
        view_34: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.view.default(mm_4, [3, 7, 24]);  mm_4 = None
        native_dropout_backward_1: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.native_dropout_backward.default(view_34, getitem_16, 1.1111111111111112);  view_34 = getitem_16 = None
        detach_5: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.detach.default(detach_2);  detach_2 = None
        threshold_backward: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.threshold_backward.default(native_dropout_backward_1, detach_5, 0);  native_dropout_backward_1 = detach_5 = None
        view_35: "f32[21, 24][24, 1]cpu" = torch.ops.aten.view.default(threshold_backward, [21, 24]);  threshold_backward = None
        t_17: "f32[24, 16][16, 1]cpu" = torch.ops.aten.t.default(t_6);  t_6 = None
        mm_6: "f32[21, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_35, t_17);  t_17 = None
        t_18: "f32[24, 21][1, 24]cpu" = torch.ops.aten.t.default(view_35)
        mm_7: "f32[24, 16][16, 1]cpu" = torch.ops.aten.mm.default(t_18, view_27);  t_18 = view_27 = None
        t_19: "f32[16, 24][1, 16]cpu" = torch.ops.aten.t.default(mm_7);  mm_7 = None
        sum_3: "f32[1, 24][24, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_35, [0], True);  view_35 = None
        view_36: "f32[24][1]cpu" = torch.ops.aten.view.default(sum_3, [24]);  sum_3 = None
        t_20: "f32[24, 16][16, 1]cpu" = torch.ops.aten.t.default(t_19);  t_19 = None
        view_37: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.view.default(mm_6, [3, 7, 16]);  mm_6 = None
        add_6: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(getitem_24, view_37);  getitem_24 = view_37 = None
        native_layer_norm_backward_1 = torch.ops.aten.native_layer_norm_backward.default(add_6, add_4, [16], getitem_13, getitem_14, primals_19, primals_20, [True, True, True]);  add_6 = add_4 = getitem_13 = getitem_14 = primals_19 = primals_20 = None
        getitem_27: "f32[3, 7, 16][112, 16, 1]cpu" = native_layer_norm_backward_1[0]
        getitem_28: "f32[16][1]cpu" = native_layer_norm_backward_1[1]
        getitem_29: "f32[16][1]cpu" = native_layer_norm_backward_1[2];  native_layer_norm_backward_1 = None
        native_dropout_backward_2: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.native_dropout_backward.default(getitem_27, getitem_11, 1.1111111111111112);  getitem_11 = None
        transpose_13: "f32[7, 3, 16][16, 112, 1]cpu" = torch.ops.aten.transpose.int(native_dropout_backward_2, 1, 0);  native_dropout_backward_2 = None
        clone_5: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.clone.default(transpose_13, memory_format = torch.contiguous_format);  transpose_13 = None
        _unsafe_view_5: "f32[21, 16][16, 1]cpu" = torch.ops.aten._unsafe_view.default(clone_5, [21, 16]);  clone_5 = None
        t_21: "f32[16, 16][16, 1]cpu" = torch.ops.aten.t.default(t_5);  t_5 = None
        mm_8: "f32[21, 16][16, 1]cpu" = torch.ops.aten.mm.default(_unsafe_view_5, t_21);  t_21 = None
        t_22: "f32[16, 21][1, 16]cpu" = torch.ops.aten.t.default(_unsafe_view_5)
        mm_9: "f32[16, 16][16, 1]cpu" = torch.ops.aten.mm.default(t_22, _unsafe_view_4);  t_22 = _unsafe_view_4 = None
        t_23: "f32[16, 16][1, 16]cpu" = torch.ops.aten.t.default(mm_9);  mm_9 = None
        sum_4: "f32[1, 16][16, 1]cpu" = torch.ops.aten.sum.dim_IntList(_unsafe_view_5, [0], True);  _unsafe_view_5 = None
        view_38: "f32[16][1]cpu" = torch.ops.aten.view.default(sum_4, [16]);  sum_4 = None
        t_24: "f32[16, 16][16, 1]cpu" = torch.ops.aten.t.default(t_23);  t_23 = None
        view_39: "f32[7, 3, 2, 8][48, 16, 8, 1]cpu" = torch.ops.aten.view.default(mm_8, [7, 3, 2, 8]);  mm_8 = None
        permute_2: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.permute.default(view_39, [1, 2, 0, 3]);  view_39 = None
        view_40: "f32[6, 7, 8][8, 48, 1]cpu" = torch.ops.aten.view.default(permute_2, [6, 7, 8]);  permute_2 = None
        transpose_14: "f32[6, 7, 7][49, 1, 7]cpu" = torch.ops.aten.transpose.int(view_23, 1, 2);  view_23 = None
        bmm_2: "f32[6, 7, 8][56, 8, 1]cpu" = torch.ops.aten.bmm.default(transpose_14, view_40);  transpose_14 = None
        transpose_15: "f32[6, 8, 7][8, 1, 48]cpu" = torch.ops.aten.transpose.int(view_24, 1, 2);  view_24 = None
        bmm_3: "f32[6, 7, 7][49, 7, 1]cpu" = torch.ops.aten.bmm.default(view_40, transpose_15);  view_40 = transpose_15 = None
        view_41: "f32[3, 2, 7, 8][112, 56, 8, 1]cpu" = torch.ops.aten.view.default(bmm_2, [3, 2, 7, 8]);  bmm_2 = None
        view_42: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.view.default(bmm_3, [3, 2, 7, 7]);  bmm_3 = None
        native_dropout_backward_3: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.native_dropout_backward.default(view_42, getitem_9, 1.1111111111111112);  view_42 = getitem_9 = None
        detach_6: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten.detach.default(detach_1);  detach_1 = None
        _softmax_backward_data: "f32[3, 2, 7, 7][98, 49, 7, 1]cpu" = torch.ops.aten._softmax_backward_data.default(native_dropout_backward_3, detach_6, -1, torch.float32);  native_dropout_backward_3 = detach_6 = None
        view_43: "f32[6, 7, 7][49, 7, 1]cpu" = torch.ops.aten.view.default(_softmax_backward_data, [6, 7, 7]);  _softmax_backward_data = None
        transpose_16: "f32[6, 8, 7][8, 1, 48]cpu" = torch.ops.aten.transpose.int(view_20, 1, 2);  view_20 = None
        bmm_4: "f32[6, 8, 7][56, 7, 1]cpu" = torch.ops.aten.bmm.default(transpose_16, view_43);  transpose_16 = None
        transpose_17: "f32[6, 7, 8][8, 48, 1]cpu" = torch.ops.aten.transpose.int(view_21, 1, 2);  view_21 = None
        bmm_5: "f32[6, 7, 8][56, 8, 1]cpu" = torch.ops.aten.bmm.default(view_43, transpose_17);  view_43 = transpose_17 = None
        view_44: "f32[3, 2, 8, 7][112, 56, 7, 1]cpu" = torch.ops.aten.view.default(bmm_4, [3, 2, 8, 7]);  bmm_4 = None
        view_45: "f32[3, 2, 7, 8][112, 56, 8, 1]cpu" = torch.ops.aten.view.default(bmm_5, [3, 2, 7, 8]);  bmm_5 = None
        mul_2: "f32[3, 2, 8, 7][112, 56, 7, 1]cpu" = torch.ops.aten.mul.Scalar(view_44, 0.5946035575013605);  view_44 = None
        transpose_18: "f32[3, 2, 7, 8][112, 56, 1, 7]cpu" = torch.ops.aten.transpose.int(mul_2, -2, -1);  mul_2 = None
        mul_3: "f32[3, 2, 7, 8][112, 56, 8, 1]cpu" = torch.ops.aten.mul.Scalar(view_45, 0.5946035575013605);  view_45 = None
        view_46: "f32[6, 7, 8][56, 8, 1]cpu" = torch.ops.aten.view.default(view_41, [6, 7, 8]);  view_41 = None
        view_47: "f32[6, 7, 8][56, 1, 7]cpu" = torch.ops.aten.view.default(transpose_18, [6, 7, 8]);  transpose_18 = None
        view_48: "f32[6, 7, 8][56, 8, 1]cpu" = torch.ops.aten.view.default(mul_3, [6, 7, 8]);  mul_3 = None
        transpose_19: "f32[7, 6, 8][8, 56, 1]cpu" = torch.ops.aten.transpose.int(view_46, 0, 1);  view_46 = None
        clone_6: "f32[7, 6, 8][48, 8, 1]cpu" = torch.ops.aten.clone.default(transpose_19, memory_format = torch.contiguous_format);  transpose_19 = None
        _unsafe_view_6: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten._unsafe_view.default(clone_6, [7, 3, 16]);  clone_6 = None
        transpose_20: "f32[7, 6, 8][1, 56, 7]cpu" = torch.ops.aten.transpose.int(view_47, 0, 1);  view_47 = None
        view_49: "f32[7, 3, 16][1, 112, 7]cpu" = torch.ops.aten.view.default(transpose_20, [7, 3, 16]);  transpose_20 = None
        transpose_21: "f32[7, 6, 8][8, 56, 1]cpu" = torch.ops.aten.transpose.int(view_48, 0, 1);  view_48 = None
        clone_7: "f32[7, 6, 8][48, 8, 1]cpu" = torch.ops.aten.clone.default(transpose_21, memory_format = torch.contiguous_format);  transpose_21 = None
        _unsafe_view_7: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten._unsafe_view.default(clone_7, [7, 3, 16]);  clone_7 = None
        select_backward: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.select_backward.default(_unsafe_view_6, [3, 7, 3, 16], 0, 2);  _unsafe_view_6 = None
        select_backward_1: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.select_backward.default(view_49, [3, 7, 3, 16], 0, 1);  view_49 = None
        add_7: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.add.Tensor(select_backward, select_backward_1);  select_backward = select_backward_1 = None
        select_backward_2: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.select_backward.default(_unsafe_view_7, [3, 7, 3, 16], 0, 0);  _unsafe_view_7 = None
        add_8: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.add.Tensor(add_7, select_backward_2);  add_7 = select_backward_2 = None
        unsqueeze_3: "f32[3, 7, 3, 1, 16][336, 48, 16, 16, 1]cpu" = torch.ops.aten.unsqueeze.default(add_8, 3);  add_8 = None
        transpose_22: "f32[1, 7, 3, 3, 16][16, 48, 16, 336, 1]cpu" = torch.ops.aten.transpose.int(unsqueeze_3, 0, -2);  unsqueeze_3 = None
        squeeze_2: "f32[7, 3, 3, 16][48, 16, 336, 1]cpu" = torch.ops.aten.squeeze.dim(transpose_22, 0);  transpose_22 = None
        clone_8: "f32[7, 3, 3, 16][144, 48, 16, 1]cpu" = torch.ops.aten.clone.default(squeeze_2, memory_format = torch.contiguous_format);  squeeze_2 = None
        _unsafe_view_8: "f32[7, 3, 48][144, 48, 1]cpu" = torch.ops.aten._unsafe_view.default(clone_8, [7, 3, 48]);  clone_8 = None
        sum_5: "f32[1, 1, 48][48, 48, 1]cpu" = torch.ops.aten.sum.dim_IntList(_unsafe_view_8, [0, 1], True)
        view_50: "f32[48][1]cpu" = torch.ops.aten.view.default(sum_5, [48]);  sum_5 = None
        view_51: "f32[21, 48][48, 1]cpu" = torch.ops.aten.view.default(_unsafe_view_8, [21, 48]);  _unsafe_view_8 = None
        t_25: "f32[48, 21][1, 48]cpu" = torch.ops.aten.t.default(view_51)
        mm_10: "f32[48, 16][16, 1]cpu" = torch.ops.aten.mm.default(t_25, _unsafe_view_2);  t_25 = _unsafe_view_2 = None
        t_26: "f32[16, 48][1, 16]cpu" = torch.ops.aten.t.default(mm_10);  mm_10 = None
        t_27: "f32[48, 16][16, 1]cpu" = torch.ops.aten.t.default(t_4);  t_4 = None
        mm_11: "f32[21, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_51, t_27);  view_51 = t_27 = None
        view_52: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.view.default(mm_11, [7, 3, 16]);  mm_11 = None
        t_28: "f32[48, 16][16, 1]cpu" = torch.ops.aten.t.default(t_26);  t_26 = None
        transpose_23: "f32[3, 7, 16][16, 48, 1]cpu" = torch.ops.aten.transpose.int(view_52, 1, 0);  view_52 = None
        add_9: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(getitem_27, transpose_23);  getitem_27 = transpose_23 = None
        view_53: "f32[21, 16][16, 1]cpu" = torch.ops.aten.view.default(add_9, [21, 16])
        t_29: "f32[16, 24][24, 1]cpu" = torch.ops.aten.t.default(t_3);  t_3 = None
        mm_12: "f32[21, 24][24, 1]cpu" = torch.ops.aten.mm.default(view_53, t_29);  t_29 = None
        t_30: "f32[16, 21][1, 16]cpu" = torch.ops.aten.t.default(view_53)
        mm_13: "f32[16, 24][24, 1]cpu" = torch.ops.aten.mm.default(t_30, view_11);  t_30 = view_11 = None
        t_31: "f32[24, 16][1, 24]cpu" = torch.ops.aten.t.default(mm_13);  mm_13 = None
        sum_6: "f32[1, 16][16, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_53, [0], True);  view_53 = None
        view_54: "f32[16][1]cpu" = torch.ops.aten.view.default(sum_6, [16]);  sum_6 = None
        t_32: "f32[16, 24][24, 1]cpu" = torch.ops.aten.t.default(t_31);  t_31 = None
        view_55: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.view.default(mm_12, [3, 7, 24]);  mm_12 = None
        gelu_backward: "f32[3, 7, 24][168, 24, 1]cpu" = torch.ops.aten.gelu_backward.default(view_55, view_10);  view_55 = view_10 = None
        view_56: "f32[21, 24][24, 1]cpu" = torch.ops.aten.view.default(gelu_backward, [21, 24]);  gelu_backward = None
        t_33: "f32[24, 16][16, 1]cpu" = torch.ops.aten.t.default(t_2);  t_2 = None
        mm_14: "f32[21, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_56, t_33);  t_33 = None
        t_34: "f32[24, 21][1, 24]cpu" = torch.ops.aten.t.default(view_56)
        mm_15: "f32[24, 16][16, 1]cpu" = torch.ops.aten.mm.default(t_34, view_9);  t_34 = view_9 = None
        t_35: "f32[16, 24][1, 16]cpu" = torch.ops.aten.t.default(mm_15);  mm_15 = None
        sum_7: "f32[1, 24][24, 1]cpu" = torch.ops.aten.sum.dim_IntList(view_56, [0], True);  view_56 = None
        view_57: "f32[24][1]cpu" = torch.ops.aten.view.default(sum_7, [24]);  sum_7 = None
        t_36: "f32[24, 16][16, 1]cpu" = torch.ops.aten.t.default(t_35);  t_35 = None
        view_58: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.view.default(mm_14, [3, 7, 16]);  mm_14 = None
        native_layer_norm_backward_2 = torch.ops.aten.native_layer_norm_backward.default(view_58, add_1, [16], getitem_6, getitem_7, primals_9, primals_10, [True, True, True]);  view_58 = add_1 = getitem_6 = getitem_7 = primals_9 = primals_10 = None
        getitem_30: "f32[3, 7, 16][112, 16, 1]cpu" = native_layer_norm_backward_2[0]
        getitem_31: "f32[16][1]cpu" = native_layer_norm_backward_2[1]
        getitem_32: "f32[16][1]cpu" = native_layer_norm_backward_2[2];  native_layer_norm_backward_2 = None
        add_10: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(add_9, getitem_30);  add_9 = getitem_30 = None
        transpose_24: "f32[7, 3, 16][16, 112, 1]cpu" = torch.ops.aten.transpose.int(add_10, 1, 0)
        clone_9: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.clone.default(transpose_24, memory_format = torch.contiguous_format);  transpose_24 = None
        _unsafe_view_9: "f32[21, 16][16, 1]cpu" = torch.ops.aten._unsafe_view.default(clone_9, [21, 16]);  clone_9 = None
        t_37: "f32[16, 16][16, 1]cpu" = torch.ops.aten.t.default(t_1);  t_1 = None
        mm_16: "f32[21, 16][16, 1]cpu" = torch.ops.aten.mm.default(_unsafe_view_9, t_37);  t_37 = None
        t_38: "f32[16, 21][1, 16]cpu" = torch.ops.aten.t.default(_unsafe_view_9)
        mm_17: "f32[16, 16][16, 1]cpu" = torch.ops.aten.mm.default(t_38, view_7);  t_38 = view_7 = None
        t_39: "f32[16, 16][1, 16]cpu" = torch.ops.aten.t.default(mm_17);  mm_17 = None
        sum_8: "f32[1, 16][16, 1]cpu" = torch.ops.aten.sum.dim_IntList(_unsafe_view_9, [0], True);  _unsafe_view_9 = None
        view_59: "f32[16][1]cpu" = torch.ops.aten.view.default(sum_8, [16]);  sum_8 = None
        t_40: "f32[16, 16][16, 1]cpu" = torch.ops.aten.t.default(t_39);  t_39 = None
        view_60: "f32[7, 3, 2, 8][48, 16, 8, 1]cpu" = torch.ops.aten.view.default(mm_16, [7, 3, 2, 8]);  mm_16 = None
        permute_3: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.permute.default(view_60, [1, 2, 0, 3]);  view_60 = None
        detach_7: "f32[3, 2, 7, 8][16, 8, 48, 1]cpu" = torch.ops.aten.detach.default(detach);  detach = None
        _scaled_dot_product_flash_attention_for_cpu_backward = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu_backward.default(permute_3, view_4, view_5, view_6, detach_7, getitem_4, 0.0, False);  permute_3 = view_4 = view_5 = view_6 = detach_7 = getitem_4 = None
        getitem_33: "f32[3, 2, 7, 8][112, 8, 16, 1]cpu" = _scaled_dot_product_flash_attention_for_cpu_backward[0]
        getitem_34: "f32[3, 2, 7, 8][112, 8, 16, 1]cpu" = _scaled_dot_product_flash_attention_for_cpu_backward[1]
        getitem_35: "f32[3, 2, 7, 8][112, 8, 16, 1]cpu" = _scaled_dot_product_flash_attention_for_cpu_backward[2];  _scaled_dot_product_flash_attention_for_cpu_backward = None
        clone_10: "f32[3, 2, 7, 8][112, 56, 8, 1]cpu" = torch.ops.aten.clone.default(getitem_35, memory_format = torch.contiguous_format);  getitem_35 = None
        _unsafe_view_10: "f32[6, 7, 8][56, 8, 1]cpu" = torch.ops.aten._unsafe_view.default(clone_10, [6, 7, 8]);  clone_10 = None
        clone_11: "f32[3, 2, 7, 8][112, 56, 8, 1]cpu" = torch.ops.aten.clone.default(getitem_34, memory_format = torch.contiguous_format);  getitem_34 = None
        _unsafe_view_11: "f32[6, 7, 8][56, 8, 1]cpu" = torch.ops.aten._unsafe_view.default(clone_11, [6, 7, 8]);  clone_11 = None
        clone_12: "f32[3, 2, 7, 8][112, 56, 8, 1]cpu" = torch.ops.aten.clone.default(getitem_33, memory_format = torch.contiguous_format);  getitem_33 = None
        _unsafe_view_12: "f32[6, 7, 8][56, 8, 1]cpu" = torch.ops.aten._unsafe_view.default(clone_12, [6, 7, 8]);  clone_12 = None
        transpose_25: "f32[7, 6, 8][8, 56, 1]cpu" = torch.ops.aten.transpose.int(_unsafe_view_10, 0, 1);  _unsafe_view_10 = None
        clone_13: "f32[7, 6, 8][48, 8, 1]cpu" = torch.ops.aten.clone.default(transpose_25, memory_format = torch.contiguous_format);  transpose_25 = None
        _unsafe_view_13: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten._unsafe_view.default(clone_13, [7, 3, 16]);  clone_13 = None
        transpose_26: "f32[7, 6, 8][8, 56, 1]cpu" = torch.ops.aten.transpose.int(_unsafe_view_11, 0, 1);  _unsafe_view_11 = None
        clone_14: "f32[7, 6, 8][48, 8, 1]cpu" = torch.ops.aten.clone.default(transpose_26, memory_format = torch.contiguous_format);  transpose_26 = None
        _unsafe_view_14: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten._unsafe_view.default(clone_14, [7, 3, 16]);  clone_14 = None
        transpose_27: "f32[7, 6, 8][8, 56, 1]cpu" = torch.ops.aten.transpose.int(_unsafe_view_12, 0, 1);  _unsafe_view_12 = None
        clone_15: "f32[7, 6, 8][48, 8, 1]cpu" = torch.ops.aten.clone.default(transpose_27, memory_format = torch.contiguous_format);  transpose_27 = None
        _unsafe_view_15: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten._unsafe_view.default(clone_15, [7, 3, 16]);  clone_15 = None
        select_backward_3: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.select_backward.default(_unsafe_view_13, [3, 7, 3, 16], 0, 2);  _unsafe_view_13 = None
        select_backward_4: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.select_backward.default(_unsafe_view_14, [3, 7, 3, 16], 0, 1);  _unsafe_view_14 = None
        add_11: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.add.Tensor(select_backward_3, select_backward_4);  select_backward_3 = select_backward_4 = None
        select_backward_5: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.select_backward.default(_unsafe_view_15, [3, 7, 3, 16], 0, 0);  _unsafe_view_15 = None
        add_12: "f32[3, 7, 3, 16][336, 48, 16, 1]cpu" = torch.ops.aten.add.Tensor(add_11, select_backward_5);  add_11 = select_backward_5 = None
        unsqueeze_4: "f32[3, 7, 3, 1, 16][336, 48, 16, 16, 1]cpu" = torch.ops.aten.unsqueeze.default(add_12, 3);  add_12 = None
        transpose_28: "f32[1, 7, 3, 3, 16][16, 48, 16, 336, 1]cpu" = torch.ops.aten.transpose.int(unsqueeze_4, 0, -2);  unsqueeze_4 = None
        squeeze_3: "f32[7, 3, 3, 16][48, 16, 336, 1]cpu" = torch.ops.aten.squeeze.dim(transpose_28, 0);  transpose_28 = None
        clone_16: "f32[7, 3, 3, 16][144, 48, 16, 1]cpu" = torch.ops.aten.clone.default(squeeze_3, memory_format = torch.contiguous_format);  squeeze_3 = None
        _unsafe_view_16: "f32[7, 3, 48][144, 48, 1]cpu" = torch.ops.aten._unsafe_view.default(clone_16, [7, 3, 48]);  clone_16 = None
        sum_9: "f32[1, 1, 48][48, 48, 1]cpu" = torch.ops.aten.sum.dim_IntList(_unsafe_view_16, [0, 1], True)
        view_61: "f32[48][1]cpu" = torch.ops.aten.view.default(sum_9, [48]);  sum_9 = None
        view_62: "f32[21, 48][48, 1]cpu" = torch.ops.aten.view.default(_unsafe_view_16, [21, 48]);  _unsafe_view_16 = None
        t_41: "f32[48, 21][1, 48]cpu" = torch.ops.aten.t.default(view_62)
        mm_18: "f32[48, 16][16, 1]cpu" = torch.ops.aten.mm.default(t_41, _unsafe_view);  t_41 = _unsafe_view = None
        t_42: "f32[16, 48][1, 16]cpu" = torch.ops.aten.t.default(mm_18);  mm_18 = None
        t_43: "f32[48, 16][16, 1]cpu" = torch.ops.aten.t.default(t);  t = None
        mm_19: "f32[21, 16][16, 1]cpu" = torch.ops.aten.mm.default(view_62, t_43);  view_62 = t_43 = None
        view_63: "f32[7, 3, 16][48, 16, 1]cpu" = torch.ops.aten.view.default(mm_19, [7, 3, 16]);  mm_19 = None
        t_44: "f32[48, 16][16, 1]cpu" = torch.ops.aten.t.default(t_42);  t_42 = None
        transpose_29: "f32[3, 7, 16][16, 48, 1]cpu" = torch.ops.aten.transpose.int(view_63, 1, 0);  view_63 = None
        native_layer_norm_backward_3 = torch.ops.aten.native_layer_norm_backward.default(transpose_29, embedding, [16], getitem_1, getitem_2, primals_3, primals_4, [True, True, True]);  transpose_29 = embedding = getitem_1 = getitem_2 = primals_3 = primals_4 = None
        getitem_36: "f32[3, 7, 16][112, 16, 1]cpu" = native_layer_norm_backward_3[0]
        getitem_37: "f32[16][1]cpu" = native_layer_norm_backward_3[1]
        getitem_38: "f32[16][1]cpu" = native_layer_norm_backward_3[2];  native_layer_norm_backward_3 = None
        add_13: "f32[3, 7, 16][112, 16, 1]cpu" = torch.ops.aten.add.Tensor(add_10, getitem_36);  add_10 = getitem_36 = None
        embedding_dense_backward: "f32[11, 16][16, 1]cpu" = torch.ops.aten.embedding_dense_backward.default(add_13, primals_2, 11, -1, False);  add_13 = primals_2 = None
        return (embedding_dense_backward, None, getitem_37, getitem_38, view_61, t_44, t_40, view_59, getitem_31, getitem_32, t_36, view_57, t_32, view_54, view_50, t_28, t_24, view_38, getitem_28, getitem_29, t_20, view_36, t_16, view_33, getitem_25, getitem_26, t_12, view_31, None)
