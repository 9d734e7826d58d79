// Symbolic sizes: examples of what simplifies and what is decided, then seeded properties.
#include "tests/support/test.h"

#include "core/base/rng.h"
#include "core/tensor/shape_env.h"

enum { S0, S1, S2, U0, U1, SYMBOLS };

static const mf_range stated[SYMBOLS] = {
    {2, INT64_MAX}, {2, INT64_MAX}, {2, INT64_MAX}, {0, 12}, {INT64_MIN, INT64_MAX}};
static const int64_t traced[] = {3, 4, 6};

static mf_shape_env *env;

static void fresh_env(void) {
    static mf_arena arena;
    mf_arena_reset(&arena);
    env = mf_shape_env_new(&arena);
    for (int i = S0; i <= S2; i++)
        mf_new_backed(env, NULL, traced[i], stated[i]);
    for (int i = U0; i <= U1; i++)
        mf_new_unbacked(env, NULL, mf_int(stated[i].low), mf_int(stated[i].high));
}

static mf_size size_of(const char *formula) {
    mf_size size;
    if (!mf_size_parse(env, formula, &size))
        fail_msg("cannot parse %s", formula);
    return size;
}

static mf_condition condition_of(const char *formula) {
    mf_condition condition;
    if (!mf_condition_parse(env, formula, &condition))
        fail_msg("cannot parse %s", formula);
    return condition;
}

static const char *last_fact(void) {
    return mf_condition_string(env->arena, env->facts[env->fact_count - 1].condition);
}

static void simplifies(void **state) {
    (void)state;
    static const char *const examples[][2] = {
        {"s1*s0 + s0*s1", "2*s0*s1"},
        {"(s0 + 1)*(s0 - 1)", "s0**2 - 1"},
        {"3 - s0", "3 - s0"},
        {"s0*s1//s1", "s0"},
        {"(s0*s1 - s1)//(s0 - 1)", "s1"},
        {"s0*s1//(s0*s2)", "s1//s2"},
        {"(s0 - 1)//2 + 1", "(s0 + 1)//2"},
        {"s0//2//3", "s0//6"},
        {"(4*s0 + 6)%2", "0"},
        {"s0%(s0*s1)", "s0"},
        {"u0//13", "0"},
        {"max(1, s0)", "s0"},
        {"max(1, max(u0, 1))", "max(1, u0)"},
        {"min(s0*s1, s1)", "s1"},
        {"min(s0, 9223372036854775807)", "s0"},
        {"-(s0//2)", "-(s0//2)"},
        {"Max(1, u0, 0)", "max(1, u0)"},
        {"PythonMod(s0, 2) - Mod(s0, 2)", "0"},
        {"FloorDiv(s0, 2)", "s0//2"},
        {"CeilToInt(IntTrueDiv(s0, 2))", "(s0 + 1)//2"},
        {"floor(s0/2 + 1/2)", "(s0 + 1)//2"},
        {"TruncToInt(1.50000000000000*ToFloat(s0))", "(3*s0)//2"},
    };
    fresh_env();
    for (int i = 0; i < MF_COUNT(examples); i++)
        assert_string_equal(mf_size_string(env->arena, size_of(examples[i][0])), examples[i][1]);
    assert_int_equal(env->fact_count, 0);
}

static void refuses_bad_formulas(void **state) {
    (void)state;
    static const char *const bad[] = {"",         "s9",
                                      "s0 +",     "(s0",
                                      "s0 s1",    "s0/2",
                                      "s0//0",    "f(s0)",
                                      "max(s0)",  "s0**s1",
                                      "2**64",    "s0**-1",
                                      "1.5",      "floor(0.1*s0)",
                                      "s0 == s1", "99999999999999999999"};
    fresh_env();
    mf_size size;
    for (int i = 0; i < MF_COUNT(bad); i++)
        if (mf_size_parse(env, bad[i], &size))
            fail_msg("parsed %s", bad[i]);
    static char deep[100000];
    memset(deep, '(', sizeof deep - 1);
    assert_false(mf_size_parse(env, deep, &size));
    assert_false(mf_condition_parse(env, "s0", &(mf_condition){0}));
}

static void knows_without_guards(void **state) {
    (void)state;
    static const char *const truths[] = {
        "s0 != 1",           "s0*s1 > s1",        "s0*s1*s2 > s1*s2", "s0*s1 >= s0 + s1",
        "s0*u0 >= u0",       "s0*s1 != s1",       "s0//2 < s0",       "s0//2 >= 1",
        "min(s0, s1) <= s0", "max(1, u0) >= u0",  "s0%s1 < s1",       "2*s0 != 2*s1 + 1",
        "Ne(s0*s1, 0)",      "(s0 + 1)//2 <= s0", "s1*max(1, u0) > 1"};
    fresh_env();
    for (int i = 0; i < MF_COUNT(truths); i++)
        if (!mf_known(condition_of(truths[i])))
            fail_msg("does not know %s", truths[i]);
    assert_false(mf_known(condition_of("s0 < s1")));
    assert_int_equal(env->fact_count, 0);
}

static void guards_once_and_learns(void **state) {
    (void)state;
    fresh_env();
    assert_false(mf_decide(condition_of("s0*s2 >= s1*s2")));
    assert_string_equal(last_fact(), "s0 < s1");
    assert_true(mf_decide(condition_of("s1 > s0")));
    assert_true(mf_known(condition_of("s0 != s1")));
    assert_true(mf_known(condition_of("s0*s2 < s1*s2")));
    assert_int_equal(env->fact_count, 1);

    assert_true(mf_require(condition_of("s2 == 2*s0")));
    assert_string_equal(mf_size_string(env->arena, size_of("s2*s1//s0")), "2*s1");
    int64_t value;
    assert_true(mf_size_pin(size_of("s0"), &value));
    assert_int_equal(value, 3);
    assert_true(mf_known(condition_of("s2 == 6")));
    assert_int_equal(env->fact_count, 3);
}

static void unbacked_follow_the_policy(void **state) {
    (void)state;
    fresh_env();
    assert_true(mf_decide(condition_of("u0 <= 12")));
    assert_true(mf_decide_or(condition_of("u0 == 1"), true));
    assert_false(mf_decide_or(condition_of("u0 == 1"), false));
    assert_true(mf_require(condition_of("u0 > 2")));
    assert_int_equal(env->facts[0].kind, MF_FACT_ASSERTION);
    assert_false(mf_decide(condition_of("u0 == 1")));
    assert_null(env->undecided);
    assert_false(mf_decide(condition_of("u0 == 5")));
    assert_string_equal(env->undecided, "only data can tell whether u0 == 5");
}

static void bounds_may_be_symbolic(void **state) {
    (void)state;
    fresh_env();
    assert_true(mf_size_is_int(mf_new_unbacked(env, NULL, mf_int(0), mf_int(0))));
    mf_new_unbacked(env, NULL, mf_int(0), size_of("s0*s1"));
    assert_string_equal(last_fact(), "u2 <= s0*s1");
    assert_true(mf_known(condition_of("3*u2 < 3*s0*s1 + 1")));
}

static void overflow_is_invalid(void **state) {
    (void)state;
    fresh_env();
    assert_true(mf_size_is_invalid(mf_size_mul(mf_int(INT64_MAX), mf_int(2))));
    assert_true(mf_size_is_invalid(mf_size_div(mf_int(INT64_MIN), mf_int(-1))));
    mf_size invalid = mf_size_mul(size_of("s0"), mf_int(INT64_MAX));
    assert_true(mf_size_is_invalid(mf_size_max(invalid, mf_int(1))));
    assert_false(mf_decide(mf_eq(invalid, invalid)));
    assert_false(mf_decide(mf_ne(invalid, mf_int(0))));
}

static void growth_is_bounded(void **state) {
    (void)state;
    fresh_env();
    mf_size backed = size_of("s0 + s1"), unbacked = size_of("u0 + u1");
    for (int i = 0; i < 100; i++) {
        backed = mf_size_add(mf_size_mod(mf_size_mul(backed, backed), size_of("s2 + 1")), backed);
        unbacked = mf_size_add(mf_size_div(unbacked, mf_int(3)), unbacked);
    }
    assert_false(mf_size_is_invalid(backed));
    assert_in_range(strlen(mf_size_string(env->arena, backed)), 1, 5000);
    assert_true(mf_size_is_invalid(unbacked));
    assert_non_null(env->undecided);
}

static bool meets_facts(const mf_binding *point) {
    bool holds = true;
    for (int i = 0; i < env->fact_count && holds; i++)
        if (!mf_condition_evaluate(env->facts[i].condition, point, &holds))
            return false;
    return holds;
}

static void scaling_agrees_with_floating_point(void **state) {
    (void)state;
    static const double factors[] = {1.5, 1.7, 0.29, 1.0 / 3, 0.7, 2.0 / 49, 3.14159265358979};
    for (int i = 0; i < MF_COUNT(factors); i++) {
        for (int64_t hint = 2; hint < 110; hint++) {
            fresh_env();
            mf_size scaled = mf_size_scale(mf_new_backed(env, NULL, hint, stated[S0]), factors[i]);
            assert_true(i > 0 || env->fact_count == 0);
            int passing = 0;
            for (int64_t size = 2, value; size < 400; size++) {
                mf_binding point[SYMBOLS + 1] = {[SYMBOLS] = {size, true}};
                if (!meets_facts(point))
                    continue;
                assert_true(mf_size_evaluate(scaled, point, &value));
                assert_int_equal(value, (int64_t)((double)size * factors[i]));
                passing++;
            }
            assert_true(passing > 1);
        }
    }
}

// A random expression, with the values that plain integer arithmetic gives it at some points.
enum { POINTS = 24 };
static mf_binding points[POINTS][SYMBOLS];

typedef struct sample {
    mf_size size, at[POINTS];
} sample;

static void draw_points(mf_rng *rng) {
    for (int p = 0; p < POINTS; p++) {
        for (int i = 0; i < SYMBOLS; i++) {
            int64_t value = mf_rng_between(rng, mf_max(stated[i].low, -5), 8);
            points[p][i] = (mf_binding){p < 4 && i <= S2 ? traced[i] : value, true};
        }
    }
}

static sample draw(mf_rng *rng, int depth) {
    sample s;
    if (depth == 0 || mf_rng_percent(rng, 20)) {
        int symbol = mf_rng_percent(rng, 70) ? mf_rng_below(rng, SYMBOLS) : -1;
        s.size = symbol >= 0 ? env->symbols[symbol].size : mf_int(mf_rng_between(rng, -3, 6));
        for (int p = 0; p < POINTS; p++)
            s.at[p] = symbol >= 0 ? mf_int(points[p][symbol].value) : s.size;
        return s;
    }
    mf_operator operation = (mf_operator)mf_rng_below(rng, MF_MAX + 1);
    sample a = draw(rng, depth - 1), b = draw(rng, depth - 1);
    s.size = mf_size_apply(operation, a.size, b.size);
    for (int p = 0; p < POINTS; p++)
        s.at[p] = mf_size_apply(operation, a.at[p], b.at[p]);
    return s;
}

static int check_values(const sample *s) {
    int checked = 0;
    mf_range range = mf_size_range(s->size);
    for (int p = 0; p < POINTS && !mf_size_is_invalid(s->size); p++) {
        if (mf_size_is_invalid(s->at[p]) || !meets_facts(points[p]))
            continue;
        int64_t value;
        if (!mf_size_evaluate(s->size, points[p], &value) || value != s->at[p].value ||
            value < range.low || value > range.high)
            fail_msg("%s is wrong at point %d", mf_size_string(env->arena, s->size), p);
        checked++;
    }
    return checked;
}

static void simplifying_keeps_value_within_range(void **state) {
    (void)state;
    int checked = 0;
    for (uint64_t seed = 0; seed < 10000; seed++) {
        mf_rng rng = mf_rng_seeded(seed, 0);
        fresh_env();
        draw_points(&rng);
        sample s = draw(&rng, 4);
        checked += check_values(&s);
    }
    assert_true(checked > 100000);
}

static void print_then_parse_keeps_value(void **state) {
    (void)state;
    int same = 0, count = 5000;
    for (int seed = 0; seed < count; seed++) {
        mf_rng rng = mf_rng_seeded((uint64_t)seed, 1);
        fresh_env();
        draw_points(&rng);
        sample s = draw(&rng, 3);
        mf_size printed = s.size;
        if (!mf_size_is_invalid(printed))
            s.size = size_of(mf_size_string(env->arena, printed));
        check_values(&s);
        same += mf_size_same(s.size, printed);
    }
    assert_true(same > count * 99 / 100);
}

// Whatever a decision answers is true at every point that meets the facts recorded so far.
static void decisions_agree_with_evaluation(void **state) {
    (void)state;
    int checked = 0;
    for (uint64_t seed = 0; seed < 4000; seed++) {
        mf_rng rng = mf_rng_seeded(seed, 2);
        fresh_env();
        draw_points(&rng);
        for (int round = 0; round < 6; round++) {
            sample a = draw(&rng, 2), b = draw(&rng, 1);
            check_values(&a);
            mf_relation relation = (mf_relation)mf_rng_below(&rng, 4);
            mf_policy policy = mf_rng_percent(&rng, 30) ? MF_POLICY_KNOWN : MF_POLICY_REQUIRE;
            bool answer = mf_resolve((mf_condition){relation, a.size, b.size}, policy);
            if ((policy == MF_POLICY_KNOWN && !answer) || mf_size_is_invalid(a.size) ||
                mf_size_is_invalid(b.size))
                continue;
            for (int p = 0; p < POINTS; p++) {
                if (a.at[p].expr || b.at[p].expr || !meets_facts(points[p]))
                    continue;
                if (answer != mf_relation_holds(relation, a.at[p].value, b.at[p].value))
                    fail_msg("seed %d, round %d, point %d", (int)seed, round, p);
                checked++;
            }
        }
    }
    assert_true(checked > 50000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(simplifies),
        cmocka_unit_test(refuses_bad_formulas),
        cmocka_unit_test(knows_without_guards),
        cmocka_unit_test(guards_once_and_learns),
        cmocka_unit_test(unbacked_follow_the_policy),
        cmocka_unit_test(bounds_may_be_symbolic),
        cmocka_unit_test(overflow_is_invalid),
        cmocka_unit_test(scaling_agrees_with_floating_point),
        cmocka_unit_test(growth_is_bounded),
        cmocka_unit_test(simplifying_keeps_value_within_range),
        cmocka_unit_test(print_then_parse_keeps_value),
        cmocka_unit_test(decisions_agree_with_evaluation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
