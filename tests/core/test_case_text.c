// What the case parser reads, and how it refuses what it cannot.
#include "tests/core/printed.h"

#include "core/case/autograd.h"
#include "core/fx/read.h"

static mf_case_list cases;
static mf_error error;

static bool parse_bytes(const char *text, size_t length, mf_parse_options options) {
    cases = (mf_case_list){0};
    options.file = "f";
    return mf_cases_parse(test_arena(), test_catalogue(), text, length, &options, &cases, &error);
}

static bool parse(const char *text) {
    return parse_bytes(text, strlen(text), (mf_parse_options){0});
}

static void every_kind_of_statement(void **state) {
    (void)state;
    static const char text[] = "case transposed add #1\n"
                               "x: f32[3, 4][1, 3]\n"
                               "v: f32[4][3]+1 @x\n"
                               "i: i64[3]cuda:1 = [0, 2, 1]\n"
                               "y = aten.add.Tensor(x, v, alpha=2)\n"
                               "m = aten.max.dim(y, 0)\n"
                               "z: f32[4][1] = aten.mul.Tensor(m[0], 0.5)\n"
                               "rerun x: f32[5, 4][1, 5]\n";
    const mf_case *c = test_case(text);
    assert_string_equal(c->name, "transposed add");
    assert_string_equal(strchr(printed_case(c), '\n'), strchr(text, '\n'));
    assert_int_equal(c->inputs[1].shares, 0);
    assert_int_equal(c->inputs[1].offset, 1);
    assert_int_equal(c->inputs[2].contents[1].integer, 2);
    assert_int_equal(c->inputs[2].device.index, 1);
    assert_int_equal(c->calls[1].args[2].kind, MF_VALUE_OMITTED);
    assert_true(mf_ref_equal(c->calls[2].args[0].ref, mf_value_result(1, 0).ref));
    assert_int_equal(c->calls[2].expectations[0].line, 7);
    assert_false(c->calls[2].expectations[0].has_offset);
    assert_int_equal(c->rerun_inputs[0].sizes[0], 5);
    assert_true(mf_input_equal(&c->rerun_inputs[1], &c->inputs[1]));
    assert_null(c->last_pick);
}

static void gradients_and_autocast(void **state) {
    (void)state;
    static const char text[] = "autocast(torch.bfloat16)\n"
                               "x: f32[2]cuda:0 requires_grad = [1.0, 2.0]\n"
                               "t: f32[2][0] @x requires_grad\n"
                               "y = aten.neg.default(x)\n"
                               "g = grad([y], [x], [t])\n";
    const mf_case *c = test_case(text);
    assert_string_equal(printed_case(c), text);
    assert_true(c->has_autocast && c->inputs[0].requires_grad && c->inputs[1].requires_grad);
    assert_int_equal(mf_subject_of(c, 1), 0);
    // These words are not reserved, so that stored cases that use them as names still parse.
    c = test_case(
        "autocast: f32[2]\nrequires_grad = aten.neg(autocast)\ngrad = aten.neg(requires_grad)");
    assert_false(mf_uses_autograd_or_autocast(c));
    static const char *const mistakes[][2] = {
        {"x: i64[2] requires_grad", "f:1:11: only floating and complex tensors can require grad"},
        {"autocast(torch.int8)\nx: f32[2]", "f:1:1: expected `autocast(torch.bfloat16)`"},
        {"autocast\nx: f32[2]", "f:1:1: expected `autocast(torch.bfloat16)`"},
        {"x: f32[2]\naten.neg(x)\nautocast(torch.float16)",
         "f:3:1: `autocast` applies to a whole case"},
        {"autocast(torch.float16)", "this case has no inputs and no calls"},
    };
    for (int i = 0; i < MF_COUNT(mistakes); i++) {
        assert_false(parse(mistakes[i][0]));
        assert_non_null(strstr(error.message, mistakes[i][1]));
    }
}

static void literals(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"1e-05, 1E3, .5, 2., 1_000, +3", "1e-05, 1000.0, 0.5, 2.0, 1000, 3"},
        {"inf, -inf, nan, float('-inf'), -0.0", "inf, -inf, nan, -inf, -0.0"},
        {"(1+2j), -2j, 1.5 - 0j, (inf-nanj)", "(1+2j), (0-2j), (1.5-0j), (inf+nanj)"},
        {"-9223372036854775808, 5e-324, 1e22", "-9223372036854775808, 5e-324, 1e+22"},
        {"\"it's # \\u00e9\\t\"", "'it\\'s # \u00e9\\x09'"},
        {"(), (1,), (1), [[True], None,],", "[], [1], 1, [[True], None]"},
        {"torch.long, torch.channels_last, torch.strided",
         "torch.int64, torch.channels_last, torch.strided"},
        {"torch.device('cuda:2'), device(type='cpu')",
         "device(type='cuda', index=2), device(type='cpu')"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++)
        assert_prints(test_case(mf_arena_printf(test_arena(), "my::op(%s)", rows[i][0])),
                      mf_arena_printf(test_arena(), "y = my.op.default(%s)\n", rows[i][1]));
}

static void python_habits(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"y: f32[]\ny = aten.neg(y)\ny = torch.ops.aten.exp.default(y)",
         "y: f32[]\ny0 = aten.neg.default(y)\ny1 = aten.exp.default(y0)\n"},
        {"x: f32[2]; d = 0; v, i = aten::max.dim(x, dim=d); aten.neg.default(aten.t(i))",
         "x: f32[2]\ny0 = aten.max.dim(x, 0)\ny1 = aten.t.default(y0[1])\n"
         "y2 = aten.neg.default(y1)\n"},
        {"case: f32[] = 3\nformat = aten.sum.dim_IntList(case, None, dtype=torch.half)",
         "case: f32[] = [3]\nformat = aten.sum.dim_IntList(case, None, dtype=torch.float16)\n"},
        {"s = my.op()\na = operator.getitem(s, 1)\nb: 'i8[u0]' = a[2]\nc = s[0]",
         "s = my.op.default()\nb: i8[u0] = s[1][2]\n_ = s[0]\n"},
        {"n = my.size()\nm = -n + 2 * max(n, 1) >= 3",
         "n = my.size.default()\ny1 = operator.neg.default(n)\ny2 = operator.max.default(n, 1)\n"
         "y3 = operator.mul.default(2, y2)\ny4 = operator.add.default(y1, y3)\n"
         "m = operator.ge.default(y4, 3)\n"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++)
        assert_prints(test_case(rows[i][0]), rows[i][1]);
}

static void calls_that_do_not_bind(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"aten.neg.default(x, x)", "it has 1 argument, but was given 2"},
        {"aten.add.Tensor(x, x, 2)", "too many positional arguments: `alpha` needs its keyword"},
        {"aten.add.Tensor(x, x, beta=2)", "it has no argument called `beta`"},
        {"aten.add.Tensor(x, self=x)", "argument `self` is given twice"},
        {"aten.add.Tensor(x)", "argument `other` is missing"},
        {"vision.nms.default(x, k=1)", "the op is unknown"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++) {
        const char *text = mf_arena_printf(test_arena(), "x: f32[]\ny = %s\n", rows[i][0]);
        assert_string_equal(test_case(text)->calls[0].misfit, rows[i][1]);
        assert_prints(test_case(text), text);
    }
    static const char newer[] = "y = aten.from_the_future.default()";
    assert_true(parse_bytes(newer, strlen(newer), (mf_parse_options){.keep_unknown_ops = true}));
    assert_null(cases.items[0]->calls[0].op);
}

static void files_of_several_cases(void **state) {
    (void)state;
    static const char text[] = "format 1\nx: f32[1]\n\ncase a#b  # why\nx: f32[2]\ncase\nx: f32[3]";
    assert_true(parse_bytes(text, strlen(text), (mf_parse_options){.line_offset = 10}));
    assert_int_equal(cases.count, 3);
    assert_null(cases.items[0]->name);
    assert_string_equal(cases.items[1]->name, "a#b");
    assert_string_equal(cases.items[1]->file, "f");
    assert_int_equal(cases.items[1]->line, 14);
    assert_int_equal(cases.items[2]->inputs[0].sizes[0], 3);
    assert_null(mf_case_parse(test_arena(), test_catalogue(), text, strlen(text)));
    assert_true(parse("# nothing\n"));
    assert_int_equal(cases.count, 0);
}

static void files_as_people_save_them(void **state) {
    (void)state;
    static const char clean[] = "case caf\u00e9\nx: f32[2, 3]\ny = aten.view.default(x, [3, 2])\n";
    static const char *const saved[] = {
        "\ufeffcase caf\u00e9\r\nx: f32[2, 3]\r\ny = aten.view.default(x, [3, 2])\r\n",
        "case caf\xe9\rx: f32[2, 3]\ry = aten.view.default(x, [3, 2])",
        "\n\tcase\tcaf\u00e9 \u00a0\n\n  x :\u00a0f32 [2,3,]\t\n  y=aten.view (x,[3,2],);\n",
        "case caf\u00e9\nx: f32[2,\n 3]\ny = \\\n aten.view.default( # a\n x, [\n3, # b\n2\n])\n",
        "case caf\u00e9\nx: \"\033[31mf32\033[0m[2, 3]\"\ny = aten.view.default(x, [3, 2])\n",
    };
    for (int i = 0; i < MF_COUNT(saved); i++)
        assert_prints(test_case(saved[i]), clean);
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        char utf16[256] = {big_endian ? '\xfe' : '\xff', big_endian ? '\xff' : '\xfe'};
        size_t length = 2;
        for (const char *c = saved[1]; *c; c++, length += 2)
            utf16[length + (size_t)big_endian] = *c;
        assert_true(parse_bytes(utf16, length, (mf_parse_options){0}));
        assert_prints(cases.items[0], clean);
    }
}

static void an_error_shows_its_place(void **state) {
    (void)state;
    assert_false(parse("x: f32[3]\r\n\ty = my.op('\u00e9', xx)  # oops\r\n"));
    assert_string_equal(error.message, "f:2:17: `xx` is not defined; did you mean `x`?\n"
                                       "     y = my.op('\u00e9', xx)  # oops\n"
                                       "                    ^");
    assert_false(parse_bytes("\x1f\x8b\0\1", 4, (mf_parse_options){0}));
    assert_non_null(strstr(error.message, "not a text file"));
}

static const char *const mistakes[][2] = {
    {"x: float32[3]", "1:4: unknown dtype `float32`; did you mean `f32`?"},
    {"x: f23[3]", "did you mean `f32`?"},
    {"x: f32", "1:7: expected sizes in square brackets"},
    {"x: f32[3 4]", "1:10: expected `,` or `]`, but found `4`"},
    {"x: f32[3x4]", "1:9: expected `,` or `]`"},
    {"x: f32[-3]", "1:8: sizes, strides and offsets cannot be negative"},
    {"x: f32[2.5]", "whole numbers"},
    {"x: f32[3, 4][1]", "1:13: expected one stride for each size, so 2, but found 1"},
    {"x: f32[1,1,1,1,1,1,1,1,1,1,1,1,1]", "at most 12 dims"},
    {"x: f32[9223372036854775808]", "1:8: this integer overflows"},
    {"x: u8[4294967296, 4294967296][0, 0]", "number of elements overflows"},
    {"x: f32[3][4611686018427387904]", "storage overflows"},
    {"x: f32[1]+9223372036854775807", "storage overflows"},
    {"x: f32[3]gpu", "1:10: `gpu` is not a device"},
    {"x: f32[3] @w", "`w` is not an earlier input"},
    {"x: f32[3] = [1, 2]", "1:13: expected one number for each element, so 3, but found 2"},
    {"x: f32[1, 1] = [[1]]", "a flat list of numbers"},
    {"x: f32[3]\nx: f32[4]", "2:1: the input `x` is declared twice"},
    {"x: f32[3]\ny: f32[3] = x", "contents or a call's result"},
    {"x: f32[3]\ny = x[0]", "2:6: only a call's tuple or list has items"},
    {"x: f32[3]\ny = x + 1", "2:7: Python's operators work only on numbers"},
    {"x: f32[3]\ny = x.relu()", "`x.relu` is not an op"},
    {"x: f32[3]\ny = aten.max(x, 0)", "`aten.max` needs an overload"},
    {"x: f32[3]\nrerun w: f32[4]", "2:7: `w` is not an earlier input"},
    {"x: f32[3]\nrerun x: f32[4]\nw: f32[1]", "after a `rerun` line"},
    {"y = aten.rleu.default(1)", "1:5: unknown op `aten.rleu.default`; did you mean `aten.relu."},
    {"y = atne.relu.default(1)", "did you mean `aten.relu.default`?"},
    {"y = relu(1)", "did you mean `aten.relu.default`?"},
    {"y = add.Tensor(1, 2)", "did you mean `aten.add.Tensor`?"},
    {"y = aten.add(1, 2)", "`aten.add` needs an overload: one of Scalar, Scalar_out, Tensor, out"},
    {"y = aten.add.default(1, 2)", "unknown overload `aten.add.default`; `aten.add` has Scalar"},
    {"y = torch.nn.functional.relu(1)", "is not an op"},
    {"y = my.op(torch.flaot32)", "did you mean `torch.float32`?"},
    {"y = my.op(true)", "did you mean `True`?"},
    {"y = my.op(k=1, 2)", "1:16: a positional argument cannot follow"},
    {"y = my.op([1, 2)", "1:16: expected `,` or `]`"},
    {"y = my.op(1\nz = my.op(2)", "1:10: this `(` is not closed"},
    {"y = my.op(1,", "1:10: this `(` is never closed"},
    {"y = my.op('a)", "1:11: this string is never closed"},
    {"y = my.op('\\x00')", "NUL"},
    {"y = my.op(\u2018a\u2019)", "expected a value, but found `\u2018`"},
    {"y = my.op() z", "expected the end of the statement"},
    {"y = my.op()\nz = y[-1]", "counted from 0"},
    {"y = __import__('os')", "unknown op"},
    {"sizes = [1, 2]", "a list cannot have a name"},
    {"inf: f32[3]", "`inf` cannot be a name"},
    {"def f(self, x):\n y = aten.t.default(x)", "1:1: this graph is in the form of `gm.code`"},
    {"w = self.weight\ny = aten.t.default(w)", "2:20: `w` has no annotation"},
    {"y = torch.ops.higher_order.cond(1)", "only a printed graph can call a higher-order op"},
    {"case a\ncase b\nx: f32[]", "1:1: this case has no inputs and no calls"},
    {"format 2\nwho knows", "1:1: this file is in format 2"},
    {"x: f32[odd(s0)]", "cannot work out a size for `odd(s0)`"},
};

static void mistakes_name_their_cause(void **state) {
    (void)state;
    for (int i = 0; i < MF_COUNT(mistakes); i++) {
        if (parse(mistakes[i][0]))
            fail_msg("accepted: %s", mistakes[i][0]);
        if (!strstr(error.message, mistakes[i][1]))
            fail_msg("%s", error.message);
    }
}

static bool parse_nested(int depth) {
    char *text = mf_arena_printf(test_arena(), "my.op(%*s)", 2 * depth, "");
    memset(text + strlen("my.op("), '[', (size_t)depth);
    memset(text + strlen("my.op(") + depth, ']', (size_t)depth);
    return parse(text);
}

static void limits(void **state) {
    (void)state;
    assert_true(parse_nested(MF_MAX_NESTING));
    assert_true(mf_case_validate(cases.items[0], &error));
    assert_false(parse_nested(1000000));
    assert_non_null(strstr(error.message, "nested more than 32 deep"));
    assert_true(strlen(error.message) < 300);
    assert_true(parse("x: f32[1000000000, 1000000000]"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_statement),
        cmocka_unit_test(gradients_and_autocast),
        cmocka_unit_test(literals),
        cmocka_unit_test(python_habits),
        cmocka_unit_test(calls_that_do_not_bind),
        cmocka_unit_test(files_of_several_cases),
        cmocka_unit_test(files_as_people_save_them),
        cmocka_unit_test(an_error_shows_its_place),
        cmocka_unit_test(mistakes_name_their_cause),
        cmocka_unit_test(limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
