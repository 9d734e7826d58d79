// Convolution, pooling and normalisation: worked examples, and arguments far out of scale.
#include <math.h>
#include <stdio.h>

#include "tests/reference/run.h"

#define HUGE_DIM "4611686018427387904"
#define WIDE "2147483647"

static void expect_values(const char *text, int count, const double *values) {
    const mf_observed *result = result_of(text);
    assert_int_equal(mf_observed_numel(result), count);
    for (int i = 0; i < count; i++) {
        if (!(fabs(mf_scalar_to_real(element(result, i)) - values[i]) < 1e-6))
            fail_msg("%s\ngives %g at %d", text, mf_scalar_to_real(element(result, i)), i);
    }
}

static void windows_skip_the_padding(void **state) {
    (void)state;
    expect_values("x: f32[1, 1, 4]\nw: f32[1, 1, 2] = [10, 1]\n"
                  "y = aten.convolution.default(x, w, None, [1], [1], [2], False, [0], 1)",
                  4, (double[]){2, 13, 24, 30});
    expect_values("x: f32[1, 1, 2]\nw: f32[1, 1, 2] = [10, 1]\n"
                  "y = aten.convolution.default(x, w, None, [2], [0], [1], True, [1], 1)",
                  5, (double[]){10, 1, 20, 2, 0});
    expect_values("x: f32[1, 4]\ny = aten.avg_pool1d.default(x, [3], [2], [1], True, False)", 3,
                  (double[]){1.5, 3, 4});
    expect_values("x: f32[1, 3]\ny = aten.reflection_pad1d.default(x, [2, -1])", 4,
                  (double[]){3, 2, 1, 2});
}

static void a_query_that_sees_no_key_gets_zeros(void **state) {
    (void)state;
    expect_values("q: f32[1, 1, 2, 1] = [0, 0]\nv: f32[1, 1, 2, 1] = [2, 4]\n"
                  "m: f32[2, 2] = [0, 0, -inf, -inf]\n"
                  "y = aten._scaled_dot_product_flash_attention_for_cpu(q, q, v, attn_mask=m)",
                  2, (double[]){3, 0});
}

static void huge_arguments_are_answered_at_once(void **state) {
    (void)state;
    static const struct {
        mf_status status;
        const char *call;
    } calls[] = {
        {MF_OK, "convolution(x, x, None, [" WIDE "], [0], [1], False, [0], 1)"},
        {MF_OK, "convolution(x, x, None, [" WIDE "], [" WIDE "], [" WIDE "], False, [0], 1)"},
        {MF_TOO_LARGE, "convolution(x, x, None, [" HUGE_DIM "], [0], [1], False, [0], 1)"},
        {MF_TOO_LARGE, "convolution(x, x, None, [1], [100000], [1], False, [0], 1)"},
        {MF_TOO_LARGE, "convolution(x, x, None, [100000], [0], [1], True, [0], 1)"},
        {MF_INVALID, "convolution(x, x, None, [1], [0], [1], True, [0], " HUGE_DIM ")"},
        {MF_TOO_LARGE, "im2col(x, [20000, 20000], [1, 1], [10000, 10000], [1, 1])"},
        {MF_OK, "max_pool2d_with_indices(x, [" WIDE "], [1], [1073741823])"},
        {MF_OK, "avg_pool2d(x, [" WIDE "], [" WIDE "], [1073741823], True)"},
        {MF_TOO_LARGE, "_adaptive_avg_pool2d(x, [" WIDE ", " WIDE "])"},
        {MF_OK, "_adaptive_avg_pool2d(x, [" WIDE ", 0])"},
        {MF_TOO_LARGE, "replication_pad2d(x, [0, 100000, 0, 100000])"},
        {MF_OK, "replication_pad2d(x, [-" WIDE ", " WIDE ", 0, 0])"},
        {MF_TOO_LARGE, "upsample_nearest2d.vec(x, None, [1e6, 1e6])"},
        {MF_INVALID, "upsample_bilinear2d.vec(x, None, False, [nan, inf])"},
        {MF_INVALID, "native_group_norm(x, None, None, " HUGE_DIM ", 4, 4, 2, 0.1)"},
    };
    for (int i = 0; i < MF_COUNT(calls); i++) {
        char text[256];
        snprintf(text, sizeof text, "x: f32[1, 1, 2, 2]\ny = aten.%s", calls[i].call);
        const mf_step *step = run(text);
        if (step->status != calls[i].status)
            fail_msg("%s\ngives status %d: %s", text, step->status, step->message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(windows_skip_the_padding),
        cmocka_unit_test(a_query_that_sees_no_key_gets_zeros),
        cmocka_unit_test(huge_arguments_are_answered_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
