// Which differences in contents are a finding. The real kernels are held to a copy of themselves
// whose results are tampered with.
#include "tests/support/test.h"

#include <math.h>

#include "harness/check/judge.h"
#include "reference/kernel.h"
#include "reference/library.h"

// Results of `base` in the set `outputs` are multiplied by `factor`.
static struct tampering {
    const char *base;
    unsigned outputs;
    double factor;
} tampering;

static mf_status call_and_tamper(const void *kernel, mf_frame *frame) {
    MF_TRY(mf_reference_library.call(kernel, frame));
    for (int i = 0;
         strcmp(frame->op->base, tampering.base) == 0 && i < frame->op->schema.return_count; i++) {
        if (!(tampering.outputs & 1U << i))
            continue;
        MF_REAL_EACH(at, frame->results[i].tensor) {
            mf_real_put(at, 0,
                        mf_real_scaled(mf_convert(MF_C128, mf_real_get(at, 0)), tampering.factor));
        }
    }
    return MF_OK;
}

static bool is_found(const char *base, unsigned outputs, double factor, const char *text) {
    static mf_kernel_library tampered;
    static mf_judge judge;
    if (!judge.pair.real) {
        tampered = mf_reference_library;
        tampered.call = call_and_tamper;
        judge.pair.fake = mf_library_backend(&tampered);
        judge.pair.real = mf_library_backend(&mf_reference_library);
    }
    tampering = (struct tampering){base, outputs, factor};
    const mf_case *c = test_case(text);
    mf_verdict verdict;
    mf_error error;
    assert_true(mf_judge_cases(&judge, test_arena(), &c, 1, &verdict, &error));
    assert_true(mf_answer_is_ok(verdict.real, c));
    for (int i = 0; i < verdict.mismatch_count; i++)
        assert_int_equal(verdict.mismatches[i].kind, MF_KIND_VALUE);
    return verdict.mismatch_count > 0;
}

static void each_dtype_has_its_tolerance(void **state) {
    (void)state;
    static const struct {
        const char *dtype;
        double tolerance;
    } rows[] = {{"f16", 1e-2}, {"bf16", 5e-2}, {"f32", 1e-4},
                {"f64", 1e-7}, {"c64", 1e-4},  {"c128", 1e-7}};
    for (int i = 0; i < MF_COUNT(rows); i++) {
        const char *text =
            mf_arena_printf(test_arena(), "x: %s[5]\ny = aten.neg.default(x)", rows[i].dtype);
        assert_false(is_found("neg", 1, 1 + rows[i].tolerance / 2, text));
        assert_true(is_found("neg", 1, 1 + rows[i].tolerance * 2, text));
    }
    assert_true(is_found("neg", 1, 1 + 1e-6, "x: i64[1] = [2000000]\ny = aten.neg.default(x)"));
    assert_true(is_found("neg", 1, NAN, "x: f32[1]\ny = aten.neg.default(x)"));
    assert_true(is_found("neg", 1, NAN, "x: c64[1]\ny = aten.neg.default(x)"));
}

static void the_coarsest_operand_sets_the_tolerance(void **state) {
    (void)state;
    const char *text = "x: f16[5]\nout: f64[5]\ny = aten.exp.out(x, out=out)";
    assert_false(is_found("exp", 1, 1.001, text));
    assert_true(is_found("exp", 1, 1.1, text));
}

static void a_sum_may_lose_what_its_terms_drown(void **state) {
    (void)state;
    assert_false(is_found("sum", 1, 2, "x: f32[3] = [1e9, -1e9, 1]\ny = aten.sum.default(x)"));
    assert_true(is_found("sum", 1, 2, "x: f32[3] = [9, -9, 1]\ny = aten.sum.default(x)"));
}

static void a_last_bit_is_not_held_against_later_calls(void **state) {
    (void)state;
    const char *text = "x: f32[2]\ny = aten.abs.default(x)\nz = aten.floor.default(y)";
    assert_false(is_found("abs", 1, 1 - 1e-6, text));
    assert_true(is_found("floor", 1, 2, text));
}

static void arbitrary_contents_are_not_compared(void **state) {
    (void)state;
    assert_false(is_found("neg", 1, 9, "x = aten.rand.default([4])\ny = aten.neg.default(x)"));
    assert_false(
        is_found("exp", 1, 9, "x = aten.empty.memory_format([4])\ny = aten.exp.default(x)"));
    assert_false(is_found("neg", 1, 9, "x: f32[2, 2][1, 1]\ny = aten.neg_.default(x)"));
    assert_false(is_found("add", 1, 9, "x: f32[3][2]\nw: f32[3]+1 @x\ny = aten.add_.Tensor(x, w)"));
    assert_true(is_found("add", 1, 9, "x: f32[3]\ny = aten.add_.Tensor(x, x)"));
}

static void only_a_stable_sort_promises_its_indices(void **state) {
    (void)state;
    assert_false(is_found("sort", 2, 0, "x: f32[7]\ny = aten.sort.default(x)"));
    assert_true(is_found("sort", 1, 0, "x: f32[7]\ny = aten.sort.default(x)"));
    assert_true(is_found("sort", 2, 0, "x: f32[7]\ny = aten.sort.stable(x, stable=True)"));
    assert_true(is_found("topk", 1, 0, "x: f32[7]\ny = aten.topk.default(x, 2)"));
    assert_false(is_found("topk", 1, 0, "x: f32[7]\ny = aten.topk.default(x, 2, sorted=False)"));
}

static void factors_are_compared_by_their_product(void **state) {
    (void)state;
    const char *svd = "x: f32[2, 3, 2]\ny = aten._linalg_svd.default(x, True)";
    assert_false(is_found("_linalg_svd", 1 | 4, -1, svd));
    assert_true(is_found("_linalg_svd", 1, -1, svd));
    assert_true(is_found("_linalg_svd", 1 | 2, -1, svd));
    const char *qr = "x: c64[3, 2]\ny = aten.linalg_qr.default(x)";
    assert_false(is_found("linalg_qr", 1 | 2, -1, qr));
    assert_true(is_found("linalg_qr", 2, -1, qr));
    const char *eigh = "x: f64[3, 3]\ny = aten._linalg_eigh.default(x)";
    assert_false(is_found("_linalg_eigh", 2, -1, eigh));
    assert_true(is_found("_linalg_eigh", 2, 2, eigh));
    assert_true(is_found("linalg_lu_factor_ex", 1, 2,
                         "x: f32[2, 3]\ny = aten.linalg_lu_factor_ex.default(x)"));
}

static void rounding_decides_the_inverse_of_a_nearly_singular_matrix(void **state) {
    (void)state;
    assert_true(is_found("linalg_inv_ex", 1, 2, "x: f32[2, 2]\ny = aten.linalg_inv_ex.default(x)"));
    assert_false(is_found("linalg_inv_ex", 1, 2,
                          "x: f32[2, 2] = [1, 1, 1, 1.000001]\ny = aten.linalg_inv_ex.default(x)"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_dtype_has_its_tolerance),
        cmocka_unit_test(the_coarsest_operand_sets_the_tolerance),
        cmocka_unit_test(a_sum_may_lose_what_its_terms_drown),
        cmocka_unit_test(a_last_bit_is_not_held_against_later_calls),
        cmocka_unit_test(arbitrary_contents_are_not_compared),
        cmocka_unit_test(only_a_stable_sort_promises_its_indices),
        cmocka_unit_test(factors_are_compared_by_their_product),
        cmocka_unit_test(rounding_decides_the_inverse_of_a_nearly_singular_matrix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
