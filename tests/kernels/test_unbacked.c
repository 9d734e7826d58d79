// Sizes that only data can tell: their bounds, their identity, and how later ops take them.
#include "tests/kernels/run.h"

#define MASK "x: f32[3, 4]\nm: b8[3]\n"
#define ROWS MASK "r = aten.index.Tensor(x, [m])\n"
#define ITEM "x: f32[3, 4]\ni: i64[]\nn = aten.item.default(i)\n"

static void assert_first_size_in(const char *text, int64_t low, int64_t high) {
    mf_range range = mf_size_range(last_output(answer_to(text))->sizes[0]);
    assert_int_equal(range.low, low);
    assert_int_equal(range.high, high);
}

static void bounds_are_tight(void **state) {
    (void)state;
    assert_first_size_in("x: f32[3, 4]\ny = aten.nonzero.default(x)", 0, 12);
    assert_first_size_in("x: f32[4]\nm: b8[3, 4]\ny = aten.masked_select.default(x, m)", 0, 12);
    assert_first_size_in(ROWS, 0, 3);
    assert_first_size_in("x: f32[3, 4]\ny = aten._unique2.default(x)", 1, 12);
    assert_first_size_in("x: b8[3, 4]\ny = aten._unique2.default(x)", 1, 2);
    assert_first_size_in("x: b8[3, 4]\ny = aten.unique_consecutive.default(x)", 1, 12);
    assert_first_size_in("x: f32[3, 4]\ny = aten.unique_dim.default(x, 0)", 1, 3);
    assert_first_size_in("x: u8[3]\ny = aten.bincount.default(x, None, 5)", 5, 256);
}

static void an_empty_input_needs_no_symbol(void **state) {
    (void)state;
    const char *const calls[] = {"nonzero.default(x)", "_unique2.default(x)", "bincount.default(x)",
                                 "repeat_interleave.Tensor(x)", "unique_dim.default(x, 0)"};
    for (int i = 0; i < MF_COUNT(calls); i++) {
        const mf_answer *answer =
            answer_to(mf_arena_printf(test_arena(), "x: i64[0]\ny = aten.%s", calls[i]));
        assert_true(mf_size_same(last_output(answer)->sizes[0], mf_int(0)));
        assert_int_equal(answer->shapes->symbol_count, 0);
    }
}

static int symbols_after(const char *between) {
    const char *text = mf_arena_printf(test_arena(),
                                       "x: i64[3]\nother: i64[3]\na = aten.nonzero.default(x)\n%s\n"
                                       "b = aten.nonzero.default(x)",
                                       between);
    return answer_to(text)->shapes->symbol_count;
}

static void a_symbol_lasts_until_a_write(void **state) {
    (void)state;
    assert_int_equal(symbols_after(""), 1);
    assert_int_equal(symbols_after("y = aten.add_.Tensor(other, x)"), 1);
    assert_int_equal(symbols_after("y = aten.zero_.default(x)"), 2);
    assert_int_equal(symbols_after("v = aten.select.int(x, 0, 1)\ny = aten.zero_.default(v)"), 2);
    assert_int_equal(symbols_after("y = aten.neg.out(other, out=x)"), 2);
    assert_int_equal(symbols_after("y = aten._foreach_zero_.default([other, x])"), 2);
}

static void a_write_against_the_schema_counts(void **state) {
    (void)state;
    const mf_answer *answer =
        answer_to("x: f32[2, 3]\nmean: f32[3]\nvar: f32[3]\na = aten.nonzero.default(mean)\n"
                  "y = aten.native_batch_norm.default(x, None, None, mean, var, True, 0.1, 1e-05)\n"
                  "b = aten.nonzero.default(mean)");
    assert_int_equal(answer->shapes->symbol_count, 2);
}

static void other_questions_get_other_symbols(void **state) {
    (void)state;
    assert_int_equal(symbols_after("y = aten._unique2.default(x)"), 2);
    assert_int_equal(symbols_after("v = aten.slice.Tensor(x, 0, 1)\ny = aten.nonzero.default(v)"),
                     2);
    assert_int_equal(answer_to(ITEM "k = aten.item.default(i)")->shapes->symbol_count, 1);
}

static void one_mask_gives_one_size(void **state) {
    (void)state;
    const mf_answer *answer =
        answer_to(ROWS "s = aten.index.Tensor(x, [m])\ny = aten.add.Tensor(r, s)");
    assert_string_equal(layout_in(answer), "[u0, 4][4, 1]");
    assert_string_equal(facts_in(answer, MF_FACT_ASSERTION), "");
}

static void sizes_flow_through_later_ops(void **state) {
    (void)state;
    assert_string_equal(
        layout_of("x: f32[3, 4]\nn = aten.nonzero.default(x)\ny = aten.mul.Tensor(n, 2)"),
        "[u0, 2][1, u0]");
    assert_string_equal(layout_of(ROWS "y = aten.view.default(r, [-1])"), "[4*u0][1]");
    assert_string_equal(layout_of(ROWS "y = aten.cat.default([r, x])"), "[u0 + 3, 4][4, 1]");
    assert_string_equal(layout_of(ROWS "y = aten.linear.default(r, x)"), "[u0, 3][3, 1]");
    assert_string_equal(layout_of(ROWS "y = aten.sum.dim_IntList(r, [1])"), "[u0][1]");
}

static void sizes_serve_as_values(void **state) {
    (void)state;
    assert_string_equal(layout_of(ITEM "y = aten.zeros.default([n, 2])"), "[u0, 2][2, 1]");
    assert_string_equal(layout_of(ITEM "y = aten.narrow.default(x, 1, 0, n)"), "[3, u0][4, 1]");
    assert_string_equal(layout_of(ITEM "y = aten.view.default(x, [n, 2])"), "[6, 2][2, 1]");
    assert_string_equal(layout_of(ITEM "y = aten.select.int(x, 0, n)"), "[4][1]");
}

static void a_slice_is_right_for_either_sign(void **state) {
    (void)state;
    mf_size length = last_output(answer_to(ITEM "y = aten.slice.Tensor(x, 1, n)"))->sizes[1];
    const int64_t expected[] = {4, 4, 3, 2, 1, 4, 3, 2, 1, 0, 0};
    for (int64_t start = -5, actual; start <= 5; start++) {
        assert_true(mf_size_evaluate(length, &(mf_binding){start, true}, &actual));
        assert_int_equal(actual, expected[start + 5]);
    }
}

static void validity_becomes_an_assertion(void **state) {
    (void)state;
    assert_string_equal(
        facts_in(answer_to(ROWS "y = aten.amax.default(r, [0])"), MF_FACT_ASSERTION), "u0 >= 1");
}

static void a_size_that_may_be_one_still_broadcasts(void **state) {
    (void)state;
    const mf_answer *answer = answer_to(
        "v: f32[3]\nm: b8[3]\nr = aten.masked_select.default(v, m)\ny = aten.add.Tensor(r, v)");
    assert_string_equal(layout_in(answer), "[3][1]");
    const mf_fact *assertion = &answer->shapes->facts[answer->shapes->fact_count - 1];
    for (int64_t count = 0; count <= 3; count++) {
        bool holds;
        assert_true(
            mf_condition_evaluate(assertion->condition, &(mf_binding){count, true}, &holds));
        assert_int_equal(holds, count == 1 || count == 3);
    }
}

static void what_depends_on_data_is_not_guessed(void **state) {
    (void)state;
    assert_int_equal(status_of(ROWS "y = aten.squeeze.default(r)"), MF_DATA_DEPENDENT);
    assert_int_equal(status_of(ROWS "y = aten.unbind.int(r)"), MF_DATA_DEPENDENT);
    assert_int_equal(status_of(ITEM "y = aten.sum.dim_IntList(x, [n])"), MF_DATA_DEPENDENT);
    // With at most one row, these would return their input.
    assert_int_equal(status_of(ROWS "t = aten.t.default(r)\ny = aten.contiguous.default(t)"),
                     MF_DATA_DEPENDENT);
    assert_int_equal(status_of(ROWS "t = aten.t.default(r)\ny = aten.reshape.default(t, [-1])"),
                     MF_DATA_DEPENDENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_are_tight),
        cmocka_unit_test(an_empty_input_needs_no_symbol),
        cmocka_unit_test(a_symbol_lasts_until_a_write),
        cmocka_unit_test(a_write_against_the_schema_counts),
        cmocka_unit_test(other_questions_get_other_symbols),
        cmocka_unit_test(one_mask_gives_one_size),
        cmocka_unit_test(sizes_flow_through_later_ops),
        cmocka_unit_test(sizes_serve_as_values),
        cmocka_unit_test(a_slice_is_right_for_either_sign),
        cmocka_unit_test(validity_becomes_an_assertion),
        cmocka_unit_test(a_size_that_may_be_one_still_broadcasts),
        cmocka_unit_test(what_depends_on_data_is_not_guessed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
