ExportedProgram:
    class GraphModule(torch.nn.Module):
        def forward(self, x: "f32[4, 6]"):
            select: "f32[6]" = torch.ops.aten.select.int(x, 0, 0)
            clone: "f32[6]" = torch.ops.aten.clone.default(select);  select = None
            body_graph_0 = self.body_graph_0
            map_impl = torch.ops.higher_order.map_impl(body_graph_0, [x], [clone]);  body_graph_0 = x = clone = None
            getitem: "f32[4, 6]" = map_impl[0];  map_impl = None
            t: "f32[6, 4]" = torch.ops.aten.t.default(getitem);  getitem = None
            return (t,)

        class body_graph_0(torch.nn.Module):
            def forward(self, x: "f32[6]", clone: "f32[6]"):
                sin: "f32[6]" = torch.ops.aten.sin.default(x);  x = None
                add: "f32[6]" = torch.ops.aten.add.Tensor(sin, clone);  sin = clone = None
                return (add,)

Graph signature:
    # inputs
    x: USER_INPUT

    # outputs
    t: USER_OUTPUT

Range constraints: {}
