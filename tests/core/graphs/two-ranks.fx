[rank0]:I1225 15:16:14.137000 5258 site-packages/torch/_functorch/_aot_autograd/graph_capture.py:413] [2/0] [__aot_graphs] TRACED GRAPH
[rank1]:I1225 15:16:14.137000 5259 site-packages/torch/_functorch/_aot_autograd/graph_capture.py:413] [2/0] [__aot_graphs] TRACED GRAPH
[rank0]:I1225 15:16:14.137000 5258 site-packages/torch/_functorch/_aot_autograd/graph_capture.py:413] [2/0] [__aot_graphs]  ===== Forward graph 1 =====
[rank1]:I1225 15:16:14.137000 5259 site-packages/torch/_functorch/_aot_autograd/graph_capture.py:413] [2/0] [__aot_graphs]  ===== Forward graph 1 =====
[rank0]:I1225 15:16:14.137000 5258 site-packages/torch/_functorch/_aot_autograd/graph_capture.py:413] [2/0] [__aot_graphs]  site-packages/torch/fx/_lazy_graph_module.py class <lambda>(torch.nn.Module):
[rank1]:I1225 15:16:14.137000 5259 site-packages/torch/_functorch/_aot_autograd/graph_capture.py:413] [2/0] [__aot_graphs]  site-packages/torch/fx/_lazy_graph_module.py class <lambda>(torch.nn.Module):
[rank0]:I1225 15:16:14.137000 5258 site-packages/torch/_functorch/_aot_autograd/graph_capture.py:413] [2/0] [__aot_graphs]     def forward(self, arg0_1: "f32[2, 3][3, 1]cpu", arg1_1: "f32[2, 3][3, 1]cpu"):
[rank1]:I1225 15:16:14.137000 5259 site-packages/torch/_functorch/_aot_autograd/graph_capture.py:413] [2/0] [__aot_graphs]     def forward(self, arg0_1: "f32[4, 3][3, 1]cpu", arg1_1: "f32[4, 3][3, 1]cpu"):
[rank0]:I1225 15:16:14.137000 5258 site-packages/torch/_functorch/_aot_autograd/graph_capture.py:413] [2/0] [__aot_graphs]         # File: model.py:7 in f, code: def f(a,b): return (torch.copysign(a,b).relu(),)
[rank1]:I1225 15:16:14.137000 5259 site-packages/torch/_functorch/_aot_autograd/graph_capture.py:413] [2/0] [__aot_graphs]         # File: model.py:7 in f, code: def f(a,b): return (torch.copysign(a,b).relu(),)
[rank0]:I1225 15:16:14.137000 5258 site-packages/torch/_functorch/_aot_autograd/graph_capture.py:413] [2/0] [__aot_graphs]         copysign: "f32[2, 3][3, 1]cpu" = torch.ops.aten.copysign.Tensor(arg0_1, arg1_1);  arg0_1 = arg1_1 = None
[rank1]:I1225 15:16:14.137000 5259 site-packages/torch/_functorch/_aot_autograd/graph_capture.py:413] [2/0] [__aot_graphs]         copysign: "f32[4, 3][3, 1]cpu" = torch.ops.aten.copysign.Tensor(arg0_1, arg1_1);  arg0_1 = arg1_1 = None
[rank0]:I1225 15:16:14.137000 5258 site-packages/torch/_functorch/_aot_autograd/graph_capture.py:413] [2/0] [__aot_graphs]         relu: "f32[2, 3][3, 1]cpu" = torch.ops.aten.relu.default(copysign);  copysign = None
[rank1]:I1225 15:16:14.137000 5259 site-packages/torch/_functorch/_aot_autograd/graph_capture.py:413] [2/0] [__aot_graphs]         relu: "f32[4, 3][3, 1]cpu" = torch.ops.aten.relu.default(copysign);  copysign = None
[rank0]:I1225 15:16:14.137000 5258 site-packages/torch/_functorch/_aot_autograd/graph_capture.py:413] [2/0] [__aot_graphs]         return (relu,)
[rank1]:I1225 15:16:14.137000 5259 site-packages/torch/_functorch/_aot_autograd/graph_capture.py:413] [2/0] [__aot_graphs]         return (relu,)
[rank0]:I1225 15:16:14.137000 5258 site-packages/torch/_functorch/_aot_autograd/graph_capture.py:413] [2/0] [__aot_graphs]
[rank1]:I1225 15:16:14.137000 5259 site-packages/torch/_functorch/_aot_autograd/graph_capture.py:413] [2/0] [__aot_graphs]
[rank0]:I1225 15:16:14.137000 5258 site-packages/torch/_functorch/_aot_autograd/graph_capture.py:413] [2/0] [__aot_graphs]
[rank1]:I1225 15:16:14.137000 5259 site-packages/torch/_functorch/_aot_autograd/graph_capture.py:413] [2/0] [__aot_graphs]
