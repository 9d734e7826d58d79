ExportedProgram:
    class GraphModule(torch.nn.Module):
        def forward(self, x: "f32[2*s69, 3]"):
            # File: model.py:17 in forward, code: return x.reshape(n//2,6)/n**0.5, x.nonzero().t()
            sym_size_int: "Sym(2*s69)" = torch.ops.aten.sym_size.int(x, 0)
            floordiv: "Sym(s69)" = sym_size_int // 2
            reshape: "f32[s69, 6]" = torch.ops.aten.reshape.default(x, [floordiv, 6]);  floordiv = None
            sym_float: "Sym(ToFloat(2*s69))" = torch.sym_float(sym_size_int);  sym_size_int = None
            pow_1: "Sym(FloatPow(ToFloat(2*s69), 0.5))" = sym_float ** 0.5;  sym_float = None
            div: "f32[s69, 6]" = torch.ops.aten.div.Tensor(reshape, pow_1);  reshape = pow_1 = None
            nonzero: "i64[u0, 2]" = torch.ops.aten.nonzero.default(x);  x = None
            sym_size_int_2: "Sym(u0)" = torch.ops.aten.sym_size.int(nonzero, 0)
            ge_1: "Sym(u0 >= 0)" = sym_size_int_2 >= 0
            _assert_scalar_default = torch.ops.aten._assert_scalar.default(ge_1, "Runtime assertion failed for expression u0 >= 0 on node 'ge_1'");  ge_1 = _assert_scalar_default = None
            le: "Sym(u0 <= 54)" = sym_size_int_2 <= 54;  sym_size_int_2 = None
            _assert_scalar_default_1 = torch.ops.aten._assert_scalar.default(le, "Runtime assertion failed for expression u0 <= 54 on node 'le'");  le = _assert_scalar_default_1 = None
            t: "i64[2, u0]" = torch.ops.aten.t.default(nonzero);  nonzero = None
            return (div, t)

Graph signature:
    # inputs
    x: USER_INPUT

    # outputs
    div: USER_OUTPUT
    t: USER_OUTPUT

Range constraints: {u0: VR[0, 54], 2*s69: VR[10, 18], s69: VR[5, 9]}
