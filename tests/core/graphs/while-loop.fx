ExportedProgram:
    class GraphModule(torch.nn.Module):
        def forward(self, c_lifted_tensor_0: "i64[]", x: "f32[4, 6]"):
            lift_fresh_copy: "i64[]" = torch.ops.aten.lift_fresh_copy.default(c_lifted_tensor_0);  c_lifted_tensor_0 = None
            detach_: "i64[]" = torch.ops.aten.detach_.default(lift_fresh_copy);  lift_fresh_copy = None
            while_loop_cond_graph_0 = self.while_loop_cond_graph_0
            while_loop_body_graph_0 = self.while_loop_body_graph_0
            while_loop = torch.ops.higher_order.while_loop(while_loop_cond_graph_0, while_loop_body_graph_0, (detach_, x), ());  while_loop_cond_graph_0 = while_loop_body_graph_0 = detach_ = x = None
            getitem: "i64[]" = while_loop[0];  getitem = None
            getitem_1: "f32[4, 6]" = while_loop[1];  while_loop = None
            t: "f32[6, 4]" = torch.ops.aten.t.default(getitem_1);  getitem_1 = None
            return (t,)

        class while_loop_cond_graph_0(torch.nn.Module):
            def forward(self, arg0_1: "i64[]", arg1_1: "f32[4, 6]"):
                lt: "b8[]" = torch.ops.aten.lt.Scalar(arg0_1, 3);  arg0_1 = None
                return lt

        class while_loop_body_graph_0(torch.nn.Module):
            def forward(self, arg0_1: "i64[]", arg1_1: "f32[4, 6]"):
                add: "i64[]" = torch.ops.aten.add.Tensor(arg0_1, 1);  arg0_1 = None
                sin: "f32[4, 6]" = torch.ops.aten.sin.default(arg1_1);  arg1_1 = None
                return (add, sin)

Graph signature:
    # inputs
    c_lifted_tensor_0: CONSTANT_TENSOR target='lifted_tensor_0'
    x: USER_INPUT

    # outputs
    t: USER_OUTPUT

Range constraints: {}
