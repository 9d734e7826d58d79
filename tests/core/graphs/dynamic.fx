class <lambda>(torch.nn.Module):
    def forward(self, arg0_1: "Sym(s77)", arg1_1: "Sym(s27)", arg2_1: "f32[s77, s27][s27, 1]cpu", arg3_1: "Sym(s17)", arg4_1: "f32[s17, s27][s27, 1]cpu"):
        # File: model.py:20 in heads, code: return torch.cat([x,y]).view(x.shape[0]+y.shape[0],2,4)[:,:,1:].exp()
        cat: "f32[s17 + s77, s27][s27, 1]cpu" = torch.ops.aten.cat.default([arg2_1, arg4_1]);  arg2_1 = arg4_1 = None
        add_3: "Sym(s17 + s77)" = arg0_1 + arg3_1;  arg0_1 = arg3_1 = None
        view: "f32[s17 + s77, 2, (s27//2)][s27, (s27//2), 1]cpu" = torch.ops.aten.view.default(cat, [add_3, 2, 4]);  cat = add_3 = None
        slice_1: "f32[s17 + s77, 2, (s27//2)][s27, (s27//2), 1]cpu" = torch.ops.aten.slice.Tensor(view, 0, 0, 9223372036854775807);  view = None
        slice_2: "f32[s17 + s77, 2, ((s27//2)) - 1][s27, (s27//2), 1]cpu" = torch.ops.aten.slice.Tensor(slice_1, 2, 1, 9223372036854775807);  slice_1 = None
        exp: "f32[s17 + s77, 2, ((s27//2)) - 1][2*Max(1, ((s27//2)) - 1), Max(1, ((s27//2)) - 1), 1]cpu" = torch.ops.aten.exp.default(slice_2);  slice_2 = None
        return (exp,)
