ExportedProgram:
    class GraphModule(torch.nn.Module):
        def forward(self, token: "f32[0]", x: "f32[4, 6]"):
            with_effects = torch.ops.higher_order.with_effects(token, torch.ops.aten._print.default, 'hi');  token = None
            getitem: "f32[0]" = with_effects[0];  with_effects = None
            slice_1: "f32[4, 4]" = torch.ops.aten.slice.Tensor(x, 1, 0, 4);  x = None
            arange: "u8[4]" = torch.ops.aten.arange.start_step(0, 4, dtype = torch.uint8, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
            arange_1: "u8[4]" = torch.ops.aten.arange.start_step(0, 4, dtype = torch.uint8, layout = torch.strided, device = device(type='cpu'), pin_memory = False)
            unsqueeze: "u8[4, 1]" = torch.ops.aten.unsqueeze.default(arange, -1);  arange = None
            eq: "b8[4, 4]" = torch.ops.aten.eq.Tensor(unsqueeze, arange_1);  unsqueeze = arange_1 = None
            _to_copy: "f32[4, 4]" = torch.ops.aten._to_copy.default(eq, dtype = torch.float32);  eq = None
            mul: "f32[4, 4]" = torch.ops.aten.mul.Tensor(_to_copy, 9);  _to_copy = None
            add: "f32[4, 4]" = torch.ops.aten.add.Tensor(slice_1, mul);  slice_1 = mul = None
            linalg_inv_ex = torch.ops.aten.linalg_inv_ex.default(add);  add = None
            getitem_2: "f32[4, 4]" = linalg_inv_ex[0]
            getitem_3: "i32[]" = linalg_inv_ex[1];  linalg_inv_ex = None
            with_effects_1 = torch.ops.higher_order.with_effects(getitem, torch.ops.aten._linalg_check_errors.default, getitem_3, 'linalg.inv', is_matrix = True);  getitem = getitem_3 = None
            getitem_4: "f32[0]" = with_effects_1[0];  with_effects_1 = None
            permute: "f32[4, 4]" = torch.ops.aten.permute.default(getitem_2, [1, 0]);  getitem_2 = None
            return (getitem_4, permute)

Graph signature:
    # inputs
    token: TOKEN
    x: USER_INPUT

    # outputs
    getitem_4: TOKEN
    permute: USER_OUTPUT

Range constraints: {}
