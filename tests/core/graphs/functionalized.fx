ExportedProgram:
    class GraphModule(torch.nn.Module):
        def forward(self, x: "f32[4, 6]"):
            empty_permuted: "f32[4, 6]" = torch.ops.aten.empty_permuted.default([4, 6], [0, 1], dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
            full: "f32[4, 6]" = torch.ops.aten.full.default([4, 6], 0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
            full_1: "f32[5, 2]" = torch.ops.aten.full.default([5, 2], 0, dtype = torch.float32, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
            auto_functionalized_v2 = torch.ops.higher_order.auto_functionalized_v2(torch.ops.demo.halve_into.default, x = x, k = 2, _out_base_index = 0, _more_length = 3, _more_0_base_index = 1, _more_0_slice_dim = 0, _more_0_slice_start = 1, _more_0_slice_end = 3, _more_1_base_index = 2, _more_1_size = (2, 5), _more_1_stride = (1, 2), _more_1_storage_offset = 0, _more_2_base_index = 1, _more_2_alias = True, _all_bases = [empty_permuted, full, full_1]);  x = empty_permuted = full = full_1 = None
            getitem: "f32[4, 6]" = auto_functionalized_v2[0]
            getitem_1: "f32[4, 6]" = auto_functionalized_v2[1]
            getitem_2: "f32[4, 6]" = auto_functionalized_v2[2]
            getitem_3: "f32[5, 2]" = auto_functionalized_v2[3];  auto_functionalized_v2 = None
            auto_functionalized_v2_1 = torch.ops.higher_order.auto_functionalized_v2(torch.ops.demo.fill.default, _out_base_index = 0, _out_size = (4,), _out_stride = (6,), _out_storage_offset = 1, _all_bases = [getitem_2]);  getitem_2 = None
            getitem_5: "f32[4, 6]" = auto_functionalized_v2_1[1];  auto_functionalized_v2_1 = None
            sin: "f32[4, 6]" = torch.ops.aten.sin.default(getitem);  getitem = None
            add: "f32[4, 6]" = torch.ops.aten.add.Tensor(getitem_5, 1);  getitem_5 = None
            permute_2: "f32[6, 4]" = torch.ops.aten.permute.default(getitem_1, [1, 0]);  getitem_1 = None
            return (permute_2, sin, add, getitem_3)

Graph signature:
    # inputs
    x: USER_INPUT

    # outputs
    permute_2: USER_OUTPUT
    sin: USER_OUTPUT
    add: USER_OUTPUT
    getitem_3: USER_OUTPUT

Range constraints: {}
