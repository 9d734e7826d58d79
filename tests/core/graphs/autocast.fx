ExportedProgram:
    class GraphModule(torch.nn.Module):
        def forward(self, x: "f32[4, 6]"):
            submod_3 = self.submod_1
            wrap_with_autocast = torch.ops.higher_order.wrap_with_autocast('cpu', torch.bfloat16, True, False, submod_3, x);  submod_3 = x = None
            matmul: "bf16[4, 4]" = wrap_with_autocast[0]
            matmul_1: "f32[4, 4]" = wrap_with_autocast[1];  wrap_with_autocast = None
            submod_4 = self.submod_3
            sin = torch.ops.higher_order.wrap_with_set_grad_enabled(False, submod_4, matmul);  submod_4 = None
            getitem_2: "bf16[4, 4]" = sin[0];  sin = None
            add: "bf16[4, 4]" = torch.ops.aten.add.Tensor(getitem_2, matmul);  getitem_2 = matmul = None
            return (add, matmul_1)

        class submod_1(torch.nn.Module):
            def forward(self, arg0_1: "f32[4, 6]"):
                t: "f32[6, 4]" = torch.ops.aten.t.default(arg0_1)
                matmul: "bf16[4, 4]" = torch.ops.aten.matmul.default(arg0_1, t);  t = None
                submod_2 = self.submod_1
                matmul_1 = torch.ops.higher_order.wrap_with_autocast('cpu', torch.bfloat16, False, False, submod_2, arg0_1);  submod_2 = arg0_1 = None
                getitem: "f32[4, 4]" = matmul_1[0];  matmul_1 = None
                return (matmul, getitem)

            class submod_1(torch.nn.Module):
                def forward(self, arg0_1: "f32[4, 6]"):
                    t_1: "f32[6, 4]" = torch.ops.aten.t.default(arg0_1)
                    matmul_1: "f32[4, 4]" = torch.ops.aten.matmul.default(arg0_1, t_1);  arg0_1 = t_1 = None
                    return (matmul_1,)

        class submod_3(torch.nn.Module):
            def forward(self, matmul: "bf16[4, 4]"):
                sin: "bf16[4, 4]" = torch.ops.aten.sin.default(matmul);  matmul = None
                return (sin,)

Graph signature:
    # inputs
    x: USER_INPUT

    # outputs
    add: USER_OUTPUT
    matmul_1: USER_OUTPUT

Range constraints: {}
