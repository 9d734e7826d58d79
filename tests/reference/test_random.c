// Random ops draw from the distributions that they name.
#include "tests/reference/run.h"

#include <math.h>

// The share of a large sample that should lie at or below each of two points.
static const struct {
    const char *call;
    double least, most, points[2], shares[2];
} samples[] = {
    {"aten.uniform_.default(x, -1, 3)", -1, 3, {0, 2.6}, {0.25, 0.9}},
    {"aten.rand_like.default(x, dtype=torch.bfloat16)", 0, 0.999, {0.25, 0.75}, {0.25, 0.75}},
    {"aten.normal_.default(x, 1, 2)", -20, 20, {1, 3}, {0.5, 0.8413}},
    {"aten.randn_like.default(x, dtype=torch.complex64)", -9, 9, {0, M_SQRT1_2}, {0.5, 0.8413}},
    {"aten.normal.Tensor_float(x, 2)", -20, 20, {0.25, -1.75}, {0.5, 0.1587}},
    {"aten.normal.float_Tensor(1, x)", -9, 9, {1, 1.25}, {0.5, 0.8413}},
    {"aten.log_normal.default(x, 0, 1)", 0, 1e4, {1, M_E}, {0.5, 0.8413}},
    {"aten.cauchy.default(x, 2, 3)", -INFINITY, INFINITY, {2, 5}, {0.5, 0.75}},
    {"aten.exponential.default(x, 2)", 0, 50, {0.5, 1}, {0.6321, 0.8647}},
    {"aten.geometric.default(x, 0.25)", 1, 200, {1, 2}, {0.25, 0.4375}},
    {"aten.bernoulli.default(x)", 0, 1, {0, 0.99}, {0.75, 0.75}},
    {"aten.randint_like.low_dtype(x, -2, 3)", -2, 2, {-2, 1}, {0.2, 0.8}},
    {"aten.native_dropout.default(x, 0.75, True)", 0, 1, {0, 0.99}, {0.75, 0.75}},
};

static void samples_follow_their_distribution(void **state) {
    (void)state;
    for (int s = 0; s < MF_COUNT(samples); s++) {
        const mf_observed *sample = result_of(mf_arena_printf(
            test_arena(), "x = aten.full.default([40000], 0.25)\ny = %s\n", samples[s].call));
        double count = (double)mf_observed_numel(sample), below[2] = {0};
        for (int64_t i = 0; i < mf_observed_numel(sample); i++) {
            double x = element(sample, i).real;
            if (!(x >= samples[s].least && x <= samples[s].most))
                fail_msg("%s draws %g", samples[s].call, x);
            below[0] += x <= samples[s].points[0];
            below[1] += x <= samples[s].points[1];
        }
        // Four standard errors.
        for (int p = 0; p < 2; p++) {
            if (fabs(below[p] / count - samples[s].shares[p]) > 0.01)
                fail_msg("%s has a share of %g up to %g", samples[s].call, below[p] / count,
                         samples[s].points[p]);
        }
    }
}

static void randperm_shuffles(void **state) {
    (void)state;
    enum { COUNT = 2000 };
    const mf_observed *order = result_of("y = aten.randperm.default(2000)");
    bool seen[COUNT] = {false};
    int ascents = 0;
    for (int i = 0; i < COUNT; i++) {
        int64_t value = element(order, i).integer;
        assert_in_range(value, 0, COUNT - 1);
        assert_false(seen[value]);
        seen[value] = true;
        ascents += i > 0 && value > element(order, i - 1).integer;
    }
    assert_in_range(ascents, 940, 1060);
}

static void a_case_draws_the_same_numbers_each_time(void **state) {
    (void)state;
    const char *text = "y = aten.randn.default([2])";
    double first = element(result_of(text), 0).real;
    assert_true(element(result_of(text), 0).real == first);
    assert_true(element(result_of(text), 1).real != first);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_follow_their_distribution),
        cmocka_unit_test(randperm_shuffles),
        cmocka_unit_test(a_case_draws_the_same_numbers_each_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
