// What the lines of a graph become: misfits, inlined subgraphs, wrapped ops, items and constants.
#include "tests/core/graph_text.h"

// Reads a graph with the given parameters and statements, which are on lines of their own.
static mf_case *function(const char *parameters, const char *body) {
    mf_text text = {0};
    mf_text_printf(&text, "def forward(self, %s):\n    ", parameters);
    for (const char *c = body; *c; c++)
        mf_text_printf(&text, "%c%s", *c, *c == '\n' ? "    " : "");
    return test_case(kept(&text));
}

static const mf_call *find_call(const mf_case *c, const char *op_name, int skipped) {
    for (int i = 0; i < c->call_count; i++) {
        if (strcmp(mf_call_op_name(&c->calls[i]), op_name) == 0 && skipped-- == 0)
            return &c->calls[i];
    }
    fail_msg("no call of %s in\n%s", op_name, printed_case(c));
    return NULL;
}

static void an_unreadable_line_becomes_a_misfit(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"torch.ops.aten.from_the_future.default(x)", "aten.from_the_future.default"},
        {"torch.ops.aten.add.Future(x, x)", "aten.add.Future"},
        {"torch.ops.higher_order.triton_kernel_wrapper_functional(kernel_idx = 0, kwargs = {'p': "
         "x})",
         "higher_order.triton_kernel_wrapper_functional.default"},
        {"torch.ops.higher_order.new_loop(x)", "higher_order.new_loop.default"},
        {"torch.ops.aten.sort.default(x, <object at 0x1>)", "aten.sort.default"},
        {"torch.ops.aten.sort.default(x, [1, 2", "aten.sort.default"},
        {"torch.ops.aten.sort.default(generator)", "aten.sort.default"},
        {"torch._C._nn.linear(x, x)", "python.linear.default"},
        {"x @ x", "python.expression.default"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++) {
        const mf_case *c = function("x: \"f32[2]\", generator",
                                    mf_arena_printf(test_arena(),
                                                    "y = %s;  x = None\na: \"f32[5]\" = y[1]\n"
                                                    "z: \"f32[5]\" = torch.ops.aten.neg.default(a)",
                                                    rows[i][0]));
        assert_int_equal(c->call_count, 2);
        const mf_call *misfit = &c->calls[0];
        assert_true(misfit->misfit && !misfit->op && misfit->line == 2);
        assert_string_equal(misfit->op_name, rows[i][1]);
        assert_int_equal(misfit->expectations[0].item, 1);
        assert_int_equal(misfit->expectations[0].sizes[0].value, 5);
        assert_contains(printed_case(c), "z: f32[5] = aten.neg.default(y[1])");
    }
}

static void unusual_lines(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"y: \"DTensor(f32[2], S(0))\" = torch.ops.aten.neg.default(x)", "y = aten.neg.default(x)"},
        {"y: \"f4e2m1fn_x2[2]\" = torch.ops.aten.neg.default(x)", "y = aten.neg.default(x)"},
        {"w: \"f32[3]\" = getattr(self.layers, \"0\").weight", "w: f32[3]"},
        {"m: Sym(s0) = torch.ops.aten.sym_size(x, 0)", "m = aten.sym_size.int(x, 0)"},
        {"y = torch.ops.aten.mul.Tensor(x, complex(0.0, 1.0))", "y = aten.mul.Tensor(x, (0+1j))"},
        {"y = torch.ops.higher_order.loop(x)\nk: \"Sym(u0)\" = y[0]\n"
         "z: \"f32[u0]\" = torch.ops.aten.ones.default([k])",
         "z: f32[4] = aten.ones.default([4])"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++)
        assert_has_line(function("x: \"f32[2]\"", rows[i][0]), rows[i][1]);
}

static void python_functions_of_sizes_are_computed(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"math_ceil(n / 3)", "4"},
        {"torch.sym_int(torch.sym_float(n) * 0.75)", "7"},
        {"round(n / 4, None)", "2"},
        {"_operator_abs(n - 13)", "3"},
        {"n << 2", "40"},
        {"n ** 2", "100"},
        {"torch._sym_sqrt(n - 6)", "2.0"},
        {"torch.sym_ite(torch.sym_not(flag), 1, 5)", "5"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++)
        assert_has_line(function("x: \"f32[10]\", flag: \"Sym(True)\"",
                                 mf_arena_printf(test_arena(),
                                                 "n = torch.ops.aten.sym_size.int(x, 0)\nm = %s\n"
                                                 "y = torch.ops.aten.mul.Tensor(x, m)",
                                                 rows[i][0])),
                        mf_arena_printf(test_arena(), "y = aten.mul.Tensor(x, %s)", rows[i][1]));
}

static void both_branches_are_inlined(void **state) {
    (void)state;
    static const char *const files[] = {"cond.fx", "script-cond.fx"};
    for (int i = 0; i < MF_COUNT(files); i++) {
        const mf_case *c = graph(files[i], "");
        int exp = (int)(find_call(c, "aten.exp.default", 0) - c->calls);
        assert_true(find_call(c, "aten.sin.default", 0)->args[0].ref.is_input);
        assert_true(find_call(c, "aten.cos.default", 0)->args[0].ref.is_input);
        assert_int_equal(c->calls[c->call_count - 1].args[0].ref.index, exp);
        assert_round_trips(c);
    }
    assert_has_line(graph("while-loop.fx", ""), "t: f32[6, 4] = aten.t.default(sin)");
}

static void autocast_holds_for_the_calls_inside_it(void **state) {
    (void)state;
    const mf_case *c = graph("autocast.fx", "");
    const mf_call *outer = find_call(c, "aten.matmul.default", 0);
    assert_true(outer->has_autocast && outer->autocast == MF_BF16);
    assert_false(find_call(c, "aten.matmul.default", 1)->has_autocast);
    assert_false(find_call(c, "aten.sin.default", 0)->has_autocast);
    c = function("x: \"f32[2]\"",
                 "e = torch.amp.autocast_mode._enter_autocast('cuda', None, True, None)\n"
                 "y = torch.ops.aten.neg.default(x)\n"
                 "_exit = torch.amp.autocast_mode._exit_autocast(e)\n"
                 "z = torch.ops.aten.neg.default(x)");
    assert_true(c->calls[0].has_autocast && c->calls[0].autocast == MF_F16);
    assert_false(c->calls[1].has_autocast);
}

#define CALLS_SUBGRAPH                                                                             \
    "class a(torch.nn.Module):\n    def forward(self, x: \"f32[2]\"):\n        a = self.a\n"       \
    "        y = torch.ops.higher_order.invoke_subgraph(a, 'a', x)\n"                              \
    "        z = torch.ops.higher_order.invoke_subgraph(a, 'a', x)\n"                              \
    "        n = torch.ops.aten.neg.default(x)\n        return (n,)\n"

static void a_subgraph_that_is_not_inlined_is_a_case(void **state) {
    (void)state;
    reading r = read_text(graph_file("map.fx"));
    assert_int_equal(r.cases.count, 2);
    assert_has_line(r.cases.items[1], "sin: f32[6] = aten.sin.default(x)");
    r = read_text(CALLS_SUBGRAPH
                  "class a(torch.nn.Module):\n    def forward(self, x: \"f32[3]\"):\n"
                  "        return (x,)\n");
    assert_int_equal(r.cases.count, 2);
    assert_string_equal(r.cases.items[0]->calls[0].misfit,
                        "its subgraph was traced with other operands");
}

static void inlining_is_bounded(void **state) {
    (void)state;
    mf_text text = {0};
    for (int depth = 0; depth < 60; depth++)
        mf_text_add(&text, CALLS_SUBGRAPH);
    reading r = read_text(kept(&text));
    assert_true(r.ok);
    assert_in_range(r.cases.items[0]->call_count, 1000, 100000);
}

static void wrapped_ops_are_called(void **state) {
    (void)state;
    const mf_case *c = graph("functionalized.fx", "");
    assert_int_equal(find_call(c, "demo.halve_into.default", 0)->expectation_count, 4);
    mf_error error;
    assert_non_null(mf_catalogue_declare(
        test_catalogue(),
        "demo::halve_into(Tensor x, Tensor(a!) out, Tensor(b!)[] more, int k) -> Tensor", 0,
        &error));
    assert_non_null(
        mf_catalogue_declare(test_catalogue(), "demo::fill(Tensor(a!) out) -> ()", 0, &error));
    c = graph("functionalized.fx", "");
    assert_has_line(c,
                    "y6 = aten.slice.Tensor(getitem_2, 0, 1, 3)\n"
                    "y7 = aten.as_strided.default(getitem_3, [2, 5], [1, 2], 0)\n"
                    "y8 = aten.alias.default(getitem_2)\n"
                    "getitem: f32[4, 6] = demo.halve_into.default(x, getitem_1, [y6, y7, y8], 2)\n"
                    "getitem_5: f32[4, 6] = aten.clone.default(getitem_2)");
    assert_prints(
        function("x: \"f32[2]\", gaps: \"f32[2][3]\"",
                 "f = torch.ops.higher_order.auto_functionalized(torch.ops.demo.halve_into."
                 "default, x = x, out = gaps, more = [x], k = 1)\nmore = f[2]\n"
                 "m: \"f32[2]\" = more[0]\nr: \"f32[2]\" = f[0]"),
        "x: f32[2]\ngaps: f32[2][3]\nm: f32[2] = aten.clone.default(x)\n"
        "r: f32[2] = demo.halve_into.default(x, gaps, [m], 1)\n");
    assert_contains(
        printed_case(graph("effects.fx", "")),
        "aten._linalg_check_errors.default(linalg_inv_ex[1], 'linalg.inv', is_matrix=True)");
}

// Returns the number that an `item()` call reads, after skipping the first `skipped` such calls.
static int64_t item_value(const mf_case *c, int skipped) {
    mf_ref operand = find_call(c, "aten.item.default", skipped)->args[0].ref;
    assert_true(operand.is_input);
    assert_non_null(c->inputs[operand.index].contents);
    return c->inputs[operand.index].contents->integer;
}

static void items_pass_their_assertions(void **state) {
    (void)state;
#define ITEM "u = torch.ops.aten.item.default(n)\n"
#define ASSERT(condition) "torch.ops.aten._assert_scalar.default(" condition ", '')\n"
    static const struct {
        const char *body;
        int64_t value;
    } rows[] = {
        {"u: \"Sym(7)\" = torch.ops.aten.item.default(n)", 7},
        {"u: \"Sym(2*s0)\" = torch.ops.aten.item.default(n)", 8},
        {ITEM ASSERT("u * 3 + 1 == 100"), 33},
        {ITEM ASSERT("u < -5"), -6},
        {ITEM ASSERT("(u > 40) & (u % 16 == 0)"), 48},
        {ITEM "torch.ops.aten.sym_constrain_range.default(u, min = 1000)", 1000},
        {ITEM "torch.ops.aten.sym_constrain_range_for_size.default(u, max = 0)", 0},
        {ITEM "s = torch.ops.aten.split_with_sizes.default(x, [u, 3])", 1},
    };
    for (int i = 0; i < MF_COUNT(rows); i++) {
        const mf_case *c = function("n: \"i64[1]\", x: \"f32[s0]\"", rows[i].body);
        assert_int_equal(c->input_count, 2);
        assert_int_equal(item_value(c, 0), rows[i].value);
    }
    assert_null(function("n: \"i64[1]\"", ITEM)->inputs[0].contents);
    assert_int_equal(
        item_value(
            test_case("n: i64[] = 9\ndef forward(self, n):\n    " ITEM "    " ASSERT("u == 1")), 0),
        9);
    const mf_case *c = graph("split-by-items.fx", "");
    assert_int_equal(item_value(c, 0) + item_value(c, 1) + item_value(c, 2), 24);
    c = graph("items.fx", "");
    assert_in_range(item_value(c, 0), 4, 9);
    assert_has_line(c, "item_1 = aten.item.default(mean)");
    assert_has_line(c, "item_2_operand: b8[] = [False]");
}

static void many_items_add_up_to_a_small_size(void **state) {
    (void)state;
    enum { EXPERTS = 64, TOKENS = 24 };
    mf_text body = {0}, sizes = {0};
    for (int i = 0; i < EXPERTS; i++) {
        mf_text_printf(&body, "e%d = torch.ops.aten.item.default(n)\n", i);
        mf_text_printf(&sizes, "e%d, ", i);
    }
    mf_text_printf(&body, "s = torch.ops.aten.split_with_sizes.default(x, [%s])", kept(&sizes));
    const mf_case *c = function("n: \"i64[]\", x: \"f32[24]\"", kept(&body));
    int64_t total = 0;
    for (int i = 0; i < EXPERTS; i++) {
        assert_in_range(item_value(c, i), 0, TOKENS);
        total += item_value(c, i);
    }
    assert_int_equal(total, TOKENS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unreadable_line_becomes_a_misfit),
        cmocka_unit_test(unusual_lines),
        cmocka_unit_test(python_functions_of_sizes_are_computed),
        cmocka_unit_test(both_branches_are_inlined),
        cmocka_unit_test(autocast_holds_for_the_calls_inside_it),
        cmocka_unit_test(a_subgraph_that_is_not_inlined_is_a_case),
        cmocka_unit_test(inlining_is_bounded),
        cmocka_unit_test(wrapped_ops_are_called),
        cmocka_unit_test(items_pass_their_assertions),
        cmocka_unit_test(many_items_add_up_to_a_small_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
