[2023-01-02 03:04:05,678] torch._functorch.aot_autograd.__aot_graphs: [INFO] TRACED GRAPH
 ===== Forward graph 1 =====
 site-packages/torch/fx/_lazy_graph_module.py class <lambda>(torch.nn.Module):
    def forward(self, arg0_1: f32[2, 3], arg1_1: f32[2, 3]):
        copysign: f32[2, 3] = torch.ops.aten.copysign.Tensor(arg0_1, arg1_1);  arg0_1 = arg1_1 = None
        relu: f32[2, 3] = torch.ops.aten.relu.default(copysign);  copysign = None
        return (relu,)
