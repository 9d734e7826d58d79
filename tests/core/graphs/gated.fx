class <lambda>(torch.nn.Module):
    def forward(
        self,
        arg0_1: "f32[5, 3][3, 1]cpu",
    ):
        # No stacktrace found for following nodes
        _param_constant0: "f32[8, 3][3, 1]cpu" = self._param_constant0
        t: "f32[3, 8][1, 3]cpu" = torch.ops.aten.t.default(_param_constant0);  _param_constant0 = None
        _param_constant1: "f32[8][1]cpu" = self._param_constant1
        addmm: "f32[5, 8][8, 1]cpu" = torch.ops.aten.addmm.default(_param_constant1, arg0_1, t);  _param_constant1 = arg0_1 = t = None
        split = torch.ops.aten.split.Tensor(addmm, 4, 1);  addmm = None
        getitem: "f32[5, 4][8, 1]cpu" = split[0]
        getitem_1: "f32[5, 4][8, 1]cpu" = split[1];  split = None
        relu: "f32[5, 4][4, 1]cpu" = torch.ops.aten.relu.default(getitem)
        alias: "f32[5, 4][4, 1]cpu" = torch.ops.aten.alias.default(relu);  alias = None
        mul: "f32[5, 4][4, 1]cpu" = torch.ops.aten.mul.Tensor(relu, getitem_1);  relu = getitem_1 = None
        zeros_like: "f32[5, 4][4, 1]cpu" = torch.ops.aten.zeros_like.default(getitem, pin_memory = False);  getitem = None
        add: "f32[5, 4][4, 1]cpu" = torch.ops.aten.add.Tensor(mul, zeros_like);  mul = zeros_like = None
        return add
