// The differences in values that the comparison passes over, beyond the tolerances and the taint of
// test_values.c. Each test also shows a nearby difference that is still reported.
#include "tests/support/test.h"

#include <math.h>

#include "harness/check/rounding.h"
#include "tests/support/answers.h"

#define NEG "x: f32[1] = [-1]\ny = aten.neg.default(x)"

static void set_first_element(mf_observed *tensor, double value) {
    size_t bytes = (size_t)(mf_observed_numel(tensor) * mf_dtypes[tensor->dtype].size);
    void *elements = mf_arena_copy(test_arena(), tensor->elements, bytes);
    mf_store(tensor->dtype, elements, mf_scalar_real(value));
    tensor->elements = elements;
}

// The answers, with this first element in the fake side's last result.
static test_answers *giving(const char *text, double value) {
    test_answers *t = test_answer_with_values(text);
    set_first_element(test_fake_output(t, t->c->call_count - 1), value);
    return t;
}

// Gives the verdict variations, which all equal the real side's answer until they are edited.
static mf_answer *vary(test_answers *t) {
    mf_answer *variations = MF_NEW_ARRAY(test_arena(), mf_answer, MF_VARIATION_COUNT);
    for (int i = 0; i < MF_VARIATION_COUNT; i++)
        variations[i] = *mf_answer_clone(test_arena(), t->c, &t->real_answer);
    t->verdict.variations = variations;
    return variations;
}

static void the_user_and_autocast_widen_the_tolerance(void **state) {
    (void)state;
    test_answers *t = giving(NEG, 1.005);
    assert_compares(t, "value");
    t->fake.can.conventions.tolerance = 100;
    assert_compares(t, "agree");
    t = giving(NEG, 1.005);
    t->c->has_autocast = true;
    t->c->autocast = MF_F16;
    assert_compares(t, "agree");
}

static void a_write_to_a_clone_that_overlaps_itself_is_not_compared(void **state) {
    (void)state;
    const char *format = "x: f32[2, 2]%s\nsrc: f32[2, 2]\ny = aten.copy.default(x, src)";
    assert_compares(giving(mf_arena_printf(test_arena(), format, "[1, 1]"), 9), "agree");
    assert_compares(giving(mf_arena_printf(test_arena(), format, "[1, 0]"), 9), "value");
    assert_compares(giving(mf_arena_printf(test_arena(), format, "[1, 2]"), 9), "value");
}

static void a_small_value_has_the_tolerance_of_one(void **state) {
    (void)state;
    const char *text = "x: f32[1] = [-1e-9]\ny = aten.neg.default(x)";
    assert_compares(giving(text, 5e-5), "agree");
    assert_compares(giving(text, 5e-4), "value");
}

static void integers_are_computed_in_f32(void **state) {
    (void)state;
    const char *text = "x: i64[1] = [1]\no: f64[1]\ny = aten.sqrt.out(x, out=o)";
    assert_compares(giving(text, 1 + 1e-5), "agree");
    assert_compares(giving(text, 1 + 1e-3), "value");
}

static void a_gradient_is_as_coarse_as_any_earlier_call(void **state) {
    (void)state;
    test_answers *t = giving(
        "x: f16[1]\ny = aten._to_copy.default(x, dtype=torch.float32)\ng = aten.cat.default([y])",
        1.005);
    assert_compares(t, "value");
    test_edit_op(t, 1)->name = MF_GRAD_OP;
    assert_compares(t, "agree");
}

static void a_gradient_depends_on_every_output_of_its_forward_call(void **state) {
    (void)state;
    test_answers *t =
        giving("x: f32[2]\ny = aten.sort.default(x)\ng = aten.cat.default([y[0]])", 9);
    assert_compares(t, "value");
    test_edit_op(t, 1)->name = MF_GRAD_OP;
    assert_compares(t, "agree");
    t = giving(NEG "\ng = aten.cat.default([y])", 9);
    set_first_element(test_fake_output(t, 0), 1 + 1e-6);
    assert_compares(t, "agree");
    test_edit_op(t, 1)->name = MF_GRAD_OP;
    assert_compares(t, "value");
}

static void an_op_with_the_fact_sums_terms_has_the_tolerance_of_its_terms(void **state) {
    (void)state;
    test_answers *t = giving("x: f32[2] = [1, 1e9]\ny = aten.abs.default(x)", 2);
    assert_compares(t, "value");
    test_edit_op(t, 0)->facts.flags |= MF_FACT_SUMS_TERMS;
    assert_compares(t, "agree");
}

static void huge_operands_may_overflow_on_the_way(void **state) {
    (void)state;
    assert_compares(giving("x: f32[2] = [1e30, 1]\ny = aten.sum.default(x)", NAN), "agree");
    assert_compares(giving("x: f32[2] = [1e10, 1]\ny = aten.sum.default(x)", NAN), "value");
    assert_compares(giving("x: c64[1] = [1e30]\ny = aten.neg.default(x)", NAN), "agree");
    assert_compares(giving("x: f32[1] = [1e30]\ny = aten.neg.default(x)", NAN), "value");
    test_answers *t = giving("x: f32[1] = [1e30]\ny = aten.sum.default(x)", 1);
    assert_compares(t, "value");
    test_edit_op(t, 0)->family = "lapack";
    assert_compares(t, "agree");
}

static void complex_values_that_are_not_finite_are_alike(void **state) {
    (void)state;
    assert_compares(giving("x: c64[1] = [0]\ny = aten.log.default(x)", NAN), "agree");
    assert_compares(giving("x: f32[1] = [0]\ny = aten.log.default(x)", NAN), "value");
    assert_compares(giving("x: f32[2] = [-1, 2]\ny = aten.log.default(x)", -NAN), "agree");
    assert_compares(giving("x: f32[2] = [1, -1]\ny = aten.log.default(x)", 1e-6), "agree");
}

static void a_number_that_is_only_close_ends_the_comparison(void **state) {
    (void)state;
    test_answers *t =
        test_answer_with_values("x: f64[]\nv = aten.item.default(x)\ny = aten.neg.default(x)");
    test_fake_output(t, 0)->scalar.real += 1e-9;
    assert_compares(t, "stops");
    test_fake_output(t, 0)->scalar.real += 1;
    assert_compares(t, "value");
}

static void values_of_another_dtype_count_only_if_dtypes_are_ignored(void **state) {
    (void)state;
    test_answers *t = giving(NEG, 9);
    test_fake_output(t, 0)->dtype = MF_I32;
    assert_compares(t, "dtype");
    t->fake.can.conventions.ignored_kinds = 1U << MF_KIND_DTYPE;
    assert_compares(t, "value");
}

static void what_follows_uncaptured_values_is_not_compared(void **state) {
    (void)state;
    test_answers *t = giving(NEG "\nz = aten.neg.default(y)", 9);
    assert_compares(t, "value");
    test_fake_output(t, 0)->elements = NULL;
    assert_compares(t, "agree");
}

static void rounding_decides_the_results_of_a_small_pivot(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"x: f32[2, 2] = [2, 1, 1, 2]\ny = aten._linalg_det.default(x)", "value"},
        {"x: f32[2, 2] = [1, 1, 1, 1.0001]\ny = aten._linalg_det.default(x)", "agree"},
        {"x: f32[2, 2] = [2, 1, 1, 2]\ny = aten.linalg_cholesky_ex.default(x)", "value"},
        {"x: f32[2, 2] = [1, 1, 1, 1.0001]\ny = aten.linalg_cholesky_ex.default(x)", "agree"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++)
        assert_compares(giving(rows[i][0], 9), rows[i][1]);
}

static void a_value_that_a_variation_moves_is_unsettled(void **state) {
    (void)state;
    // The real side gives 1, and the fake side 2.
    static const struct {
        int first, count;
        double value;
        const char *outcome;
    } rows[] = {
        {MF_VARY_MEMORY, 1, 1.001, "agree"},  {MF_VARY_PRECISION, 1, 1.3, "agree"},
        {MF_VARY_PRECISION, 1, 1.2, "value"}, {MF_NUDGE_INEXACT, 1, 1.3, "agree"},
        {MF_NUDGE_ALL, 1, 1.3, "value"},      {MF_NUDGE_ALL, 2, 1.3, "agree"},
        {MF_VARY_INTEGERS, 1, 1.3, "value"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++) {
        test_answers *t = giving(NEG, 2);
        mf_answer *variations = vary(t);
        for (int k = 0; k < rows[i].count; k++)
            set_first_element(variations[rows[i].first + k].steps[0].outputs, rows[i].value);
        assert_compares(t, rows[i].outcome);
    }
}

static void a_call_that_depends_on_memory_settles_nothing(void **state) {
    (void)state;
    test_answers *t = giving(NEG, 2);
    t->fake.can.rewrites_calls = true;
    test_refuse(&vary(t)[MF_VARY_MEMORY], 0, MF_CRASH);
    assert_compares(t, "agree");
    test_refuse(&t->fake_answer, 0, MF_CRASH);
    assert_compares(t, "crash-or-hang");
    mf_answer *variations = vary(t);
    assert_compares(t, "crash by fake");
    set_first_element(variations[MF_VARY_MEMORY].steps[0].outputs, 7);
    assert_compares(t, "crash-or-hang");
    test_edit_op(t, 0)->tags |= MF_TAG_RANDOM;
    assert_compares(t, "crash by fake");
}

static void converting_a_float_that_does_not_fit_is_undefined(void **state) {
    (void)state;
    static const char *const rows[][3] = {{"300", "int8", "agree"},
                                          {"-1", "uint8", "agree"},
                                          {"3", "int8", "value"},
                                          {"3", "uint8", "value"}};
    for (int i = 0; i < MF_COUNT(rows); i++) {
        const char *text = mf_arena_printf(
            test_arena(), "x: f32[1] = [%s]\ny = aten._to_copy.default(x, dtype=torch.%s)",
            rows[i][0], rows[i][1]);
        test_answers *t = giving(text, 9);
        set_first_element(test_real_output(t, 0), i == 1 ? 255 : 3);
        vary(t);
        assert_compares(t, rows[i][2]);
    }
}

static void a_fraction_of_integers_may_round_either_way(void **state) {
    (void)state;
    test_answers *t = giving("x: i64[1] = [-1]\ny = aten.neg.default(x)", 2);
    mf_observed *exact = vary(t)[MF_VARY_INTEGERS].steps[0].outputs;
    exact->dtype = MF_F64;
    set_first_element(exact, 1);
    assert_compares(t, "value");
    set_first_element(exact, 1.5);
    assert_compares(t, "agree");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_user_and_autocast_widen_the_tolerance),
        cmocka_unit_test(a_write_to_a_clone_that_overlaps_itself_is_not_compared),
        cmocka_unit_test(a_small_value_has_the_tolerance_of_one),
        cmocka_unit_test(integers_are_computed_in_f32),
        cmocka_unit_test(a_gradient_is_as_coarse_as_any_earlier_call),
        cmocka_unit_test(a_gradient_depends_on_every_output_of_its_forward_call),
        cmocka_unit_test(an_op_with_the_fact_sums_terms_has_the_tolerance_of_its_terms),
        cmocka_unit_test(huge_operands_may_overflow_on_the_way),
        cmocka_unit_test(complex_values_that_are_not_finite_are_alike),
        cmocka_unit_test(a_number_that_is_only_close_ends_the_comparison),
        cmocka_unit_test(values_of_another_dtype_count_only_if_dtypes_are_ignored),
        cmocka_unit_test(what_follows_uncaptured_values_is_not_compared),
        cmocka_unit_test(rounding_decides_the_results_of_a_small_pivot),
        cmocka_unit_test(a_value_that_a_variation_moves_is_unsettled),
        cmocka_unit_test(a_call_that_depends_on_memory_settles_nothing),
        cmocka_unit_test(converting_a_float_that_does_not_fit_is_undefined),
        cmocka_unit_test(a_fraction_of_integers_may_round_either_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
