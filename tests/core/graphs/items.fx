ExportedProgram:
    class GraphModule(torch.nn.Module):
        def forward(self, x: "f32[4, 6]"):
            sum_1: "f32[]" = torch.ops.aten.sum.default(x)
            mul: "f32[]" = torch.ops.aten.mul.Tensor(sum_1, 0);  sum_1 = None
            add: "f32[]" = torch.ops.aten.add.Tensor(mul, 5);  mul = None
            _assert_tensor_metadata_default = torch.ops.aten._assert_tensor_metadata.default(add, dtype = torch.float32, device = device(type='cpu'), layout = torch.strided);  _assert_tensor_metadata_default = None
            to: "i64[]" = torch.ops.aten.to.dtype(add, torch.int64);  add = None
            item: "Sym(u0)" = torch.ops.aten.item.default(to);  to = None
            ge_1: "Sym(u0 >= 4)" = item >= 4
            _assert_scalar_default = torch.ops.aten._assert_scalar.default(ge_1, "Runtime assertion failed for expression u0 >= 4 on node 'ge_1'");  ge_1 = _assert_scalar_default = None
            le_1: "Sym(u0 <= 9)" = item <= 9
            _assert_scalar_default_1 = torch.ops.aten._assert_scalar.default(le_1, "Runtime assertion failed for expression u0 <= 9 on node 'le_1'");  le_1 = _assert_scalar_default_1 = None
            mean: "f32[]" = torch.ops.aten.mean.default(x)
            item_1: "Sym(zuf0)" = torch.ops.aten.item.default(mean);  mean = None
            sum_2: "f32[]" = torch.ops.aten.sum.default(x)
            gt: "b8[]" = torch.ops.aten.gt.Scalar(sum_2, 0);  sum_2 = None
            item_2: "Sym(Eq(u1, 1))" = torch.ops.aten.item.default(gt);  gt = None
            sym_ite_1: "Sym(Piecewise((1, Eq(u1, 1)), (0, True)))" = torch.sym_ite(item_2, 1, 0)
            ge_2: "Sym(True)" = sym_ite_1 >= 0
            _assert_scalar_default_2 = torch.ops.aten._assert_scalar.default(ge_2, "Runtime assertion failed for expression u1 >= 0 on node 'ge_2'");  ge_2 = _assert_scalar_default_2 = None
            le_2: "Sym(Piecewise((1, Eq(u1, 1)), (0, True)) <= 1)" = sym_ite_1 <= 1;  sym_ite_1 = None
            _assert_scalar_default_3 = torch.ops.aten._assert_scalar.default(le_2, "Runtime assertion failed for expression u1 <= 1 on node 'le_2'");  le_2 = _assert_scalar_default_3 = None
            nonzero: "i64[u2, 2]" = torch.ops.aten.nonzero.default(x)
            sym_size_int_1: "Sym(u2)" = torch.ops.aten.sym_size.int(nonzero, 0)
            ge_3: "Sym(u2 >= 0)" = sym_size_int_1 >= 0
            _assert_scalar_default_4 = torch.ops.aten._assert_scalar.default(ge_3, "Runtime assertion failed for expression u2 >= 0 on node 'ge_3'");  ge_3 = _assert_scalar_default_4 = None
            le_3: "Sym(u2 <= 24)" = sym_size_int_1 <= 24;  sym_size_int_1 = None
            _assert_scalar_default_5 = torch.ops.aten._assert_scalar.default(le_3, "Runtime assertion failed for expression u2 <= 24 on node 'le_3'");  le_3 = _assert_scalar_default_5 = None
            ones: "f32[u0]" = torch.ops.aten.ones.default([item], device = device(type='cpu'), pin_memory = False);  item = None
            mul_1: "f32[u0]" = torch.ops.aten.mul.Tensor(ones, item_1);  ones = item_1 = None
            t: "i64[2, u2]" = torch.ops.aten.t.default(nonzero);  nonzero = None
            sym_ite: "Sym(Piecewise((3, Eq(u1, 1)), (4, True)))" = torch.sym_ite(item_2, 3, 4);  item_2 = None
            add_1: "f32[4, 6]" = torch.ops.aten.add.Tensor(x, sym_ite);  x = sym_ite = None
            return (mul_1, t, add_1)

Graph signature:
    # inputs
    x: USER_INPUT

    # outputs
    mul_1: USER_OUTPUT
    t: USER_OUTPUT
    add_1: USER_OUTPUT

Range constraints: {u0: VR[4, 9], zuf0: VR[-oo, oo], u1: VR[0, 1], u2: VR[0, 24]}
