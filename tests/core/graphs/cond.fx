ExportedProgram:
    class GraphModule(torch.nn.Module):
        def forward(self, x: "f32[4, 6]"):
            sum_1: "f32[]" = torch.ops.aten.sum.default(x)
            gt: "b8[]" = torch.ops.aten.gt.Scalar(sum_1, 0);  sum_1 = None
            true_graph_0 = self.true_graph_0
            false_graph_0 = self.false_graph_0
            cond = torch.ops.higher_order.cond(gt, true_graph_0, false_graph_0, (x,));  gt = true_graph_0 = false_graph_0 = x = None
            getitem: "f32[4, 6]" = cond[0]
            getitem_1: "f32[6, 4]" = cond[1];  cond = getitem_1 = None
            t: "f32[6, 4]" = torch.ops.aten.t.default(getitem);  getitem = None
            return (t,)

        class true_graph_0(torch.nn.Module):
            def forward(self, x: "f32[4, 6]"):
                exp: "f32[4, 6]" = torch.ops.aten.exp.default(x)
                t: "f32[6, 4]" = torch.ops.aten.t.default(x);  x = None
                mul: "f32[6, 4]" = torch.ops.aten.mul.Tensor(t, 2);  t = None
                return (exp, mul)

        class false_graph_0(torch.nn.Module):
            def forward(self, x: "f32[4, 6]"):
                mean: "f32[]" = torch.ops.aten.mean.default(x)
                gt: "b8[]" = torch.ops.aten.gt.Scalar(mean, 0);  mean = None
                true_graph_0 = self.true_graph_0
                false_graph_0 = self.false_graph_0
                cond = torch.ops.higher_order.cond(gt, true_graph_0, false_graph_0, (x,));  gt = true_graph_0 = false_graph_0 = None
                getitem: "f32[4, 6]" = cond[0];  cond = None
                t: "f32[6, 4]" = torch.ops.aten.t.default(x);  x = None
                add: "f32[6, 4]" = torch.ops.aten.add.Tensor(t, 1);  t = None
                return (getitem, add)

            class true_graph_0(torch.nn.Module):
                def forward(self, x: "f32[4, 6]"):
                    sin: "f32[4, 6]" = torch.ops.aten.sin.default(x);  x = None
                    return (sin,)

            class false_graph_0(torch.nn.Module):
                def forward(self, x: "f32[4, 6]"):
                    cos: "f32[4, 6]" = torch.ops.aten.cos.default(x);  x = None
                    return (cos,)

Graph signature:
    # inputs
    x: USER_INPUT

    # outputs
    t: USER_OUTPUT

Range constraints: {}
