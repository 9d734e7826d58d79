// The refusals and other statuses that the comparison passes over. Each test also shows a nearby
// difference that is still reported.
#include "tests/support/test.h"

#include "tests/support/answers.h"

#define NEG "x: f32[2]\ny = aten.neg.default(x)"
#define UNBACKED "x: f32[3] = [0, 1, 0]\nn = aten.nonzero.default(x)\n"
#define SPARSE "i: i64[1, 2] = [0, 1]\nv: f32[2]\ns = sparse_coo(i, v, [3])\n"

// The answers, after the real side has refused the last call.
static test_answers *refused(test_answers *t, mf_status status) {
    test_refuse(&t->real_answer, t->c->call_count - 1, status);
    return t;
}

static test_answers *exact(test_answers *t) {
    t->fake.can.refuses_exactly = t->real.can.refuses_exactly = true;
    return t;
}

static void a_status_that_is_no_answer_skips_the_call(void **state) {
    (void)state;
    static const struct {
        mf_status status;
        const char *of_fake, *of_real;
    } rows[] = {
        {MF_TOO_LARGE, "too-large", "too-large"},
        {MF_DATA_DEPENDENT, "data-dependent", "data-dependent"},
        {MF_NO_DECOMPOSITION, "no-decomposition", "no-decomposition"},
        {MF_GRAPH_BREAK, "graph-break", "graph-break"},
        {MF_OWN_FAILURE, "own-failure", "own-failure"},
        {MF_UNSUPPORTED, "unsupported", "no-real-kernel"},
        {MF_INVALID, "rejects-valid", "accepts-invalid"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++) {
        test_answers *t = test_answer(NEG);
        test_refuse(&t->fake_answer, 0, rows[i].status);
        assert_compares(t, rows[i].of_fake);
        assert_compares(refused(test_answer(NEG), rows[i].status), rows[i].of_real);
    }
}

static void an_invalid_call_needs_no_fake_kernel(void **state) {
    (void)state;
    test_answers *t = refused(test_answer(NEG), MF_INVALID);
    test_refuse(&t->fake_answer, 0, MF_UNSUPPORTED);
    assert_compares(t, "no-fake-kernel");
}

static void a_call_outside_the_users_assumptions_is_skipped(void **state) {
    (void)state;
    test_answers *t = refused(test_answer(NEG), MF_INVALID);
    t->real_answer.steps[0].is_outside_contract = true;
    assert_compares(t, "outside-contract");
}

static void a_fake_side_sees_no_contents(void **state) {
    (void)state;
    assert_compares(exact(refused(test_answer(NEG), MF_INVALID_CONTENTS)), "contents");
    assert_compares(exact(refused(test_answer("y = aten.zeros.default([2])"), MF_INVALID_CONTENTS)),
                    "accepts-invalid");
    const char *reads_a_float = "x: f32[]\nv = aten.item.default(x)\ny = aten.add.Scalar(x, v)";
    assert_compares(refused(test_answer(reads_a_float), MF_INVALID), "contents");
}

static void a_refusal_of_an_unbacked_size_counts_only_if_an_assertion_is_missing(void **state) {
    (void)state;
    const char *text = UNBACKED "y = aten.neg.default(n)";
    test_answers *t = exact(refused(test_answer(text), MF_INVALID));
    assert_compares(t, "accepts-invalid");
    t->real.can.refuses_exactly = false;
    assert_compares(t, "contents");
    exact(t)->fake.can.refuses_exactly = false;
    assert_compares(t, "contents");
    assert_compares(exact(test_answer(UNBACKED "y = aten.select.int(n, 0, 2)")), "contents");
}

static void a_trace_cannot_predict_an_overflow(void **state) {
    (void)state;
    test_answers *t = exact(refused(test_answer(UNBACKED "y = aten.neg.default(n)"), MF_INVALID));
    t->real_answer.steps[1].message = "the sizes overflow";
    assert_compares(t, "contents");
    t = exact(refused(test_answer_symbolically(NEG), MF_INVALID));
    t->real_answer.steps[0].message = "the sizes overflow";
    assert_compares(t, "accepts-invalid");
    t->verdict.backed = &(mf_binding){2, true};
    assert_compares(t, "contents");
}

static void an_exact_side_may_give_up_only_where_data_decides(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {NEG, "rejects-valid"},
        {UNBACKED "y = aten.neg.default(n)", "data-dependent"},
        {"x: f32[]\nv = aten.item.default(x)\ny = aten.add.Scalar(x, v)", "data-dependent"},
        {SPARSE "y = aten._values.default(s)", "data-dependent"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++) {
        test_answers *t = exact(test_answer(rows[i][0]));
        test_refuse(&t->fake_answer, t->c->call_count - 1, MF_DATA_DEPENDENT);
        assert_compares(t, rows[i][1]);
    }
}

static void contents_that_the_sides_do_not_share_may_be_refused(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {NEG, "accepts-invalid"},
        {"x = aten.rand.default([2])\ny = aten.neg.default(x)", "contents"},
        {"x: f32[2, 2]\ny = aten.linalg_inv_ex.default(x)", "contents"},
        {"x: f32[2, 2][1, 1]\ny = aten.neg_.default(x)", "contents"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++)
        assert_compares(refused(test_answer_with_values(rows[i][0]), MF_INVALID_CONTENTS),
                        rows[i][1]);
}

static void an_annotation_does_not_vouch_for_our_contents(void **state) {
    (void)state;
    test_answers *t =
        refused(test_answer("x: f32[2]\ny: f32[2] = aten.neg.default(x)"), MF_INVALID);
    test_refuse(&t->fake_answer, 0, MF_INVALID);
    assert_compares(t, "rejects-valid by fake");
    test_refuse(&t->fake_answer, 0, MF_INVALID_CONTENTS);
    assert_compares(t, "agree");
}

static void rewritten_code_need_not_check_its_arguments(void **state) {
    (void)state;
    test_answers *t = refused(test_answer_with_values(NEG), MF_INVALID_CONTENTS);
    t->fake.can.rewrites_calls = true;
    assert_compares(t, "contents");
    assert_compares(refused(t, MF_INVALID), "accepts-invalid");
    test_refuse(&t->fake_answer, 0, MF_CRASH);
    assert_compares(t, "crash-or-hang");
    t->fake.can.rewrites_calls = false;
    assert_compares(t, "crash by fake");
}

static void rewritten_code_need_not_converge_on_an_infinity(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"x: f32[1] = [inf]\ny = aten.neg.default(x)", "contents"}, {NEG, "rejects-valid"}};
    for (int i = 0; i < MF_COUNT(rows); i++) {
        test_answers *t = test_answer_with_values(rows[i][0]);
        t->fake.can.rewrites_calls = true;
        test_refuse(&t->fake_answer, 0, MF_INVALID_CONTENTS);
        assert_compares(t, rows[i][1]);
    }
}

static void the_cpu_cannot_show_that_devices_may_be_mixed(void **state) {
    (void)state;
    assert_compares(test_answer("x: f32[2] cuda:0\nw: f32[2]\ny = aten.add.Tensor(x, w)"),
                    "contents");
    assert_compares(test_answer("x: f32[2] cuda:0\nw: f32[2]\ny: f32[2] = aten.add.Tensor(x, w)"),
                    "rejects-valid by fake");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_status_that_is_no_answer_skips_the_call),
        cmocka_unit_test(an_invalid_call_needs_no_fake_kernel),
        cmocka_unit_test(a_call_outside_the_users_assumptions_is_skipped),
        cmocka_unit_test(a_fake_side_sees_no_contents),
        cmocka_unit_test(a_refusal_of_an_unbacked_size_counts_only_if_an_assertion_is_missing),
        cmocka_unit_test(a_trace_cannot_predict_an_overflow),
        cmocka_unit_test(an_exact_side_may_give_up_only_where_data_decides),
        cmocka_unit_test(contents_that_the_sides_do_not_share_may_be_refused),
        cmocka_unit_test(an_annotation_does_not_vouch_for_our_contents),
        cmocka_unit_test(rewritten_code_need_not_check_its_arguments),
        cmocka_unit_test(rewritten_code_need_not_converge_on_an_infinity),
        cmocka_unit_test(the_cpu_cannot_show_that_devices_may_be_mixed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
