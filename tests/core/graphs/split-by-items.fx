ExportedProgram:
    class GraphModule(torch.nn.Module):
        def forward(self, x: "f32[4, 6]"):
            select: "f32[6]" = torch.ops.aten.select.int(x, 0, 0)
            slice_1: "f32[3]" = torch.ops.aten.slice.Tensor(select, 0, 0, 3);  select = None
            _assert_tensor_metadata_default = torch.ops.aten._assert_tensor_metadata.default(slice_1, dtype = torch.float32, device = device(type='cpu'), layout = torch.strided);  _assert_tensor_metadata_default = None
            to: "i64[3]" = torch.ops.aten.to.dtype(slice_1, torch.int64);  slice_1 = None
            mul: "i64[3]" = torch.ops.aten.mul.Tensor(to, 0);  to = None
            add: "i64[3]" = torch.ops.aten.add.Tensor(mul, 8);  mul = None
            unbind = torch.ops.aten.unbind.int(add);  add = None
            getitem: "i64[]" = unbind[0]
            getitem_1: "i64[]" = unbind[1]
            getitem_2: "i64[]" = unbind[2];  unbind = None
            item: "Sym(u0)" = torch.ops.aten.item.default(getitem);  getitem = None
            ge_3: "Sym(u0 >= 0)" = item >= 0
            _assert_scalar_default = torch.ops.aten._assert_scalar.default(ge_3, "Runtime assertion failed for expression u0 >= 0 on node 'ge_3'");  ge_3 = _assert_scalar_default = None
            le: "Sym(u0 <= 24)" = item <= 24
            _assert_scalar_default_1 = torch.ops.aten._assert_scalar.default(le, "Runtime assertion failed for expression u0 <= 24 on node 'le'");  le = _assert_scalar_default_1 = None
            item_1: "Sym(u1)" = torch.ops.aten.item.default(getitem_1);  getitem_1 = None
            ge_4: "Sym(u1 >= 0)" = item_1 >= 0
            _assert_scalar_default_2 = torch.ops.aten._assert_scalar.default(ge_4, "Runtime assertion failed for expression u1 >= 0 on node 'ge_4'");  ge_4 = _assert_scalar_default_2 = None
            le_1: "Sym(u1 <= 24)" = item_1 <= 24
            _assert_scalar_default_3 = torch.ops.aten._assert_scalar.default(le_1, "Runtime assertion failed for expression u1 <= 24 on node 'le_1'");  le_1 = _assert_scalar_default_3 = None
            item_2: "Sym(u2)" = torch.ops.aten.item.default(getitem_2);  getitem_2 = None
            ge_5: "Sym(u2 >= 0)" = item_2 >= 0
            _assert_scalar_default_4 = torch.ops.aten._assert_scalar.default(ge_5, "Runtime assertion failed for expression u2 >= 0 on node 'ge_5'");  ge_5 = _assert_scalar_default_4 = None
            le_2: "Sym(u2 <= 24)" = item_2 <= 24
            _assert_scalar_default_5 = torch.ops.aten._assert_scalar.default(le_2, "Runtime assertion failed for expression u2 <= 24 on node 'le_2'");  le_2 = _assert_scalar_default_5 = None
            add_1: "Sym(u0 + u1)" = item + item_1
            add_2: "Sym(u0 + u1 + u2)" = add_1 + item_2;  add_1 = None
            eq: "Sym(Eq(u0 + u1 + u2, 24))" = add_2 == 24;  add_2 = None
            _assert_scalar_default_6 = torch.ops.aten._assert_scalar.default(eq, "Runtime assertion failed for expression Eq(u0 + u1 + u2, 24) on node 'eq'");  eq = _assert_scalar_default_6 = None
            flatten: "f32[24]" = torch.ops.aten.flatten.using_ints(x);  x = None
            split_with_sizes = torch.ops.aten.split_with_sizes.default(flatten, [item, item_1, item_2]);  flatten = item = item_1 = item_2 = None
            getitem_3: "f32[u0]" = split_with_sizes[0]
            getitem_4: "f32[u1]" = split_with_sizes[1]
            getitem_5: "f32[u2]" = split_with_sizes[2];  split_with_sizes = None
            sum_1: "f32[]" = torch.ops.aten.sum.default(getitem_3);  getitem_3 = None
            sum_2: "f32[]" = torch.ops.aten.sum.default(getitem_4);  getitem_4 = None
            sum_3: "f32[]" = torch.ops.aten.sum.default(getitem_5);  getitem_5 = None
            return (sum_1, sum_2, sum_3)

Graph signature:
    # inputs
    x: USER_INPUT

    # outputs
    sum_1: USER_OUTPUT
    sum_2: USER_OUTPUT
    sum_3: USER_OUTPUT

Range constraints: {u0: VR[0, 24], u1: VR[0, 24], u2: VR[0, 24]}
