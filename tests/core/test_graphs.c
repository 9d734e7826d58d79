// Graphs as PyTorch prints them. Those in graphs/ came from make_fx, torch.export and AOTAutograd.
#include "tests/core/graph_text.h"

static void a_traced_module(void **state) {
    (void)state;
    const mf_case *c = graph("gated.fx", "");
    assert_int_equal(c->input_count, 3);
    assert_has_line(c, "_param_constant0: f32[8, 3]");
    assert_has_line(c, "mul: f32[5, 4][4, 1]cpu = aten.mul.Tensor(relu, split[1])");
    const mf_call *split = &c->calls[2];
    assert_int_equal(split->expectation_count, 2);
    assert_string_equal(split->expectations[1].name, "getitem_1");
    assert_int_equal(split->expectations[1].line, 13);
    assert_null(c->last_pick);
}

static void an_unflattened_module(void **state) {
    (void)state;
    assert_prints(test_case("def forward(self, x, n: int) -> torch.Tensor:\n"
                            "    x: \"f8e4m3fn[2]cuda:0\"; \n"
                            "    x, = fx_pytree.tree_flatten_spec(([x], {}), self._in_spec)\n"
                            "    w: \"f32[2]\" = self.layers.0.w\n"
                            "    w_1: \"f32[2]\" = self.layers.0.w;  w = None\n"
                            "    _guards_fn = self._guards_fn(x);  _guards_fn = None\n"
                            "    mul = torch.ops.aten.mul.Tensor(x, w_1)\n"
                            "    return pytree.tree_unflatten((mul,\n ')'), self._out_spec)\n"),
                  "x: f8e4m3fn[2]cuda:0\nw: f32[2]\nmul = aten.mul.Tensor(x, w)\n");
}

#define LOG "I0102 03:04:05.678000 91 torch/graph.py:11] [0/0] [__aot_graphs] "

static void a_log_of_two_graphs(void **state) {
    (void)state;
    static const char text[] = LOG "TRACED GRAPH\n" LOG " ===== Forward graph 0 =====\n" LOG
                                   " /a/b.py class GraphModule(torch.nn.Module):\n" LOG
                                   "    def forward(self, x: \"f32[2]\"):\n" LOG
                                   "\u00a0 \u00a0 \u00a0 \u00a0 t = torch.ops.aten.t.default(x)\n"
                                   "[rank0]:" LOG "    def forward(self, x: \"f32[3]\"):\n";
    mf_case_list cases = {0};
    mf_error error;
    assert_true(mf_cases_parse(test_arena(), test_catalogue(), text, strlen(text),
                               &(mf_parse_options){0}, &cases, &error));
    assert_int_equal(cases.count, 2);
    assert_int_equal(cases.items[0]->calls[0].line, 5);
    assert_prints(cases.items[1], "x: f32[3]\n");
}

static void a_view_reveals_a_hidden_guard(void **state) {
    (void)state;
    const mf_case *c = graph("dynamic.fx", "");
    assert_int_equal(c->inputs[0].sizes[1], 8);
    assert_int_equal(c->inputs[1].sizes[1], 8);
    assert_int_not_equal(c->inputs[0].sizes[0], c->inputs[1].sizes[0]);
    assert_has_line(c, "arg3_1 = aten.sym_size.int(arg4_1, 0)");
    assert_has_line(c, "add_3 = operator.add.default(arg0_1, arg3_1)");
    c = graph("dynamic.fx", "s77 = 1\ns17 = 100\n");
    assert_has_line(c, "exp: f32[101, 2, 3][6, 3, 1]cpu = aten.exp.default(slice_2)");
}

static void an_exported_program(void **state) {
    (void)state;
    const mf_case *c = graph("exported.fx", "");
    assert_in_range(c->inputs[0].sizes[0], 10, 18);
    c = graph("exported.fx", "s69 = 8\n");
    assert_has_line(c, "div: f32[8, 6] = aten.div.Tensor(reshape, 4.0)");
    assert_has_line(c, "le = operator.le.default(sym_size_int_2, 54)");
    assert_has_line(c, "t: i64[2, u0] = aten.t.default(nonzero)");
}

static void symbols_meet_constraints(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"x: f32[s0]\ny = aten.view.default(x, [-1, 7])", "x: f32[14]"},
        {"x: f32[s0]\ny: f32[s0 - 30] = my.op(x)", "x: f32[32]"},
        {"x: f32[s0]\ny = aten.select.int(x, 0, -9)", "x: f32[10]"},
        {"x: f32[s0]\ny = aten.slice.Tensor(x, 0, 0, 5000)", "x: f32[5000]"},
        {"x: f32[s0//3]\nw: f32[5]\ny = aten.mul.Tensor(x, w)", "x: f32[5]"},
        {"n: Sym(s0)\nh = n // 5\nx: f32[s0]", "x: f32[10]"},
        {"n: Sym(s0)\nbig: Sym(s0 > 99) = n > 99\naten._assert_scalar(big, '')",
         "big = operator.gt.default(100, 99)"},
        {"w: f32[9]\nx: f32[s0]+s0 cuda @w requires_grad", "x: f32[4]+4 cuda @w requires_grad"},
        {"s0 = 3\nx: f32[s0]\ny: f32[s0*u0, s0] = my.op(x)", "y: f32[3*u0, 3] = my.op.default(x)"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++)
        assert_has_line(test_case(rows[i][0]), rows[i][1]);
}

static void equal_values_never_hide_a_wrong_annotation(void **state) {
    (void)state;
    const mf_case *c = test_case("x: f32[s0, s1]\ny: f32[s1, s0] = aten.neg.default(x)\n"
                                 "z = aten.add.Tensor(x, y)");
    assert_int_not_equal(c->inputs[0].sizes[0], c->calls[0].expectations[0].sizes[0].value);
}

static void a_graph_may_need_equal_symbols_or_zero(void **state) {
    (void)state;
    const mf_case *c =
        test_case("def forward(self, p: \"f32[s0*s1, 9]\", t: \"i64[s0*s2]\"):\n"
                  "    y = torch.ops.aten.nll_loss_forward.default(p, t, None, 1, -100)\n");
    assert_int_equal(c->inputs[0].sizes[0], c->inputs[1].sizes[0]);
    c = test_case("def forward(self, x: \"f32[s0]\", keep: \"Sym(s1)\"):\n"
                  "    neg: \"Sym(-s1)\" = -keep\n"
                  "    y: \"f32[s0 + s1]\" = torch.ops.aten.slice.Tensor(x, 0, neg)\n");
    assert_has_line(c, "neg = operator.neg.default(0)");
}

static void the_parser_of_printed_cases_refuses_graphs(void **state) {
    (void)state;
    static const char *const graphs[] = {"def forward(self, x: 'f32[2]'):", "x: f32[s0]",
                                         "n: Sym(s0)\nx: f32[2]", "ExportedProgram:\nx: f32[2]"};
    for (int i = 0; i < MF_COUNT(graphs); i++) {
        assert_null(mf_case_parse(test_arena(), test_catalogue(), graphs[i], strlen(graphs[i])));
        assert_round_trips(test_case(graphs[i]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_traced_module),
        cmocka_unit_test(an_unflattened_module),
        cmocka_unit_test(a_log_of_two_graphs),
        cmocka_unit_test(a_view_reveals_a_hidden_guard),
        cmocka_unit_test(an_exported_program),
        cmocka_unit_test(symbols_meet_constraints),
        cmocka_unit_test(equal_values_never_hide_a_wrong_annotation),
        cmocka_unit_test(a_graph_may_need_equal_symbols_or_zero),
        cmocka_unit_test(the_parser_of_printed_cases_refuses_graphs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
