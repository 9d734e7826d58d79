// Values at the edges of integer arithmetic, and special functions at points where they are known.
#include "tests/reference/run.h"

#include <math.h>

static mf_scalar apply(const char *dtype, const char *a, const char *b, const char *call) {
    return element(
        result_of(mf_arena_printf(test_arena(), "a: %s[1] = [%s]\nb: %s[1] = [%s]\ny = aten.%s\n",
                                  dtype, a, dtype, b, call)),
        0);
}

static void integers_wrap(void **state) {
    (void)state;
    const char *least = "-9223372036854775808", *most = "9223372036854775807";
    assert_true(apply("i64", least, "-1", "floor_divide.default(a, b)").integer == INT64_MIN);
    assert_true(apply("i64", least, "-1", "remainder.Tensor(a, b)").integer == 0);
    assert_true(apply("i64", least, "0", "abs.default(a)").integer == INT64_MIN);
    assert_true(apply("i64", most, "1", "add.Tensor(a, b)").integer == INT64_MIN);
    assert_true(apply("i64", most, most, "mul.Tensor(a, b)").integer == 1);
    assert_true(apply("i64", "1", "64", "bitwise_left_shift.Tensor(a, b)").integer == 0);
    assert_true(apply("i8", "-4", "-1", "bitwise_right_shift.Tensor(a, b)").integer == -1);
    assert_true(apply("i8", "-7", "2", "floor_divide.default(a, b)").integer == -4);
    assert_true(apply("i8", "-7", "2", "fmod.Tensor(a, b)").integer == -1);
    assert_true(apply("i8", "-1", "-3", "pow.Tensor_Tensor(a, b)").integer == -1);
    assert_true(apply("u8", "3", "6", "pow.Tensor_Tensor(a, b)").integer == 729 % 256);
}

static double truncated(const char *dividend, const char *divisor) {
    const char *text = mf_arena_printf(test_arena(),
                                       "a: bf16[2] = [%s, 0]\nb: %s\n"
                                       "y = aten.div.Tensor_mode(a, b, rounding_mode='trunc')\n",
                                       dividend, divisor);
    return element(result_of(text), 0).real;
}

static void only_a_single_divisor_keeps_a_half_quotient_in_f32(void **state) {
    (void)state;
    assert_true(apply("f16", "0.2", "0", "div.Scalar_mode(a, 0.1, rounding_mode='trunc')").real ==
                1);
    assert_true(truncated("0.7", "bf16[1] = [0.1]") == 6);
    assert_true(truncated("0.7", "bf16[2][0] = [0.1, 0.1]") == 6);
    assert_true(truncated("0.7", "bf16[2] = [0.1, 0.1]") == 7);
    assert_true(truncated("768", "i64[1] = [257]") == 2);
    assert_true(truncated("768", "i64[2][0] = [257, 257]") == 3);
}

static void expect_near(double expected, const char *a, const char *b, const char *call) {
    double actual = apply("f64", a, b, call).real;
    if (!(fabs(actual - expected) <= 1e-12 * fabs(expected)))
        fail_msg("%s of %s and %s is %.17g, not %.17g", call, a, b, actual, expected);
}

static void special_functions_meet_their_identities(void **state) {
    (void)state;
    const double euler = 0.57721566490153286;
    expect_near(-euler, "1", "0", "digamma.default(a)");
    expect_near(2 - euler - 2 * M_LN2, "-0.5", "0", "digamma.default(a)");
    expect_near(1.2660658777520083, "-1", "0", "i0.default(a)");
    expect_near(1 - exp(-0.5), "1", "0.5", "igamma.default(a, b)");
    expect_near(exp(-30) * 31, "2", "30", "igammac.default(a, b)");
    expect_near(erfc(sqrt(2)), "0.5", "2", "igammac.default(a, b)");
    for (int tenths = -25; tenths < 25; tenths += 4) {
        const char *y = mf_arena_printf(test_arena(), "%.17g", erf(tenths / 10.0));
        expect_near(tenths / 10.0, y, "0", "erfinv.default(a)");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_wrap),
        cmocka_unit_test(only_a_single_divisor_keeps_a_half_quotient_in_f32),
        cmocka_unit_test(special_functions_meet_their_identities),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
