V1225 15:16:14.179000 5258 site-packages/torch/_functorch/_aot_autograd/graph_capture.py:446] {"aot_inference_graph": {}, "frame_id": 2, "frame_compile_id": 0, "attempt": 0, "has_payload": "89c16e4ceb73be8760a1c7e63bfe82bc"}
	class <lambda>(torch.nn.Module):
	    def forward(
	        self,
	        arg0_1: "f32[2, 3][1, 2]cpu",  # PlainAOTInput(idx=0)
	        arg1_1: "f32[2, 3][3, 1]cpu",  # PlainAOTInput(idx=1)
	    ):
	        copysign: "f32[2, 3][3, 1]cpu" = torch.ops.aten.copysign.Tensor(arg0_1, arg1_1);  arg0_1 = arg1_1 = None
	        relu: "f32[2, 3][3, 1]cpu" = torch.ops.aten.relu.default(copysign);  copysign = None
	        return (
	            relu,  # PlainAOTOutput(idx=0)
	        )

