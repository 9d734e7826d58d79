// What the judge passes over or softens outside the comparison of two answers: in audits, in the
// use of custom ops, in a compiler's stages, and on other inputs. Each test also shows a nearby
// difference that is still reported.
#include "tests/support/test.h"

#include "harness/check/audits.h"
#include "harness/check/graph/walk.h"
#include "harness/check/intended_use.h"
#include "harness/check/like_seeds.h"
#include "harness/check/promote/promote.h"
#include "kernels/library.h"
#include "reference/library.h"
#include "tests/support/answers.h"
#include "tests/support/campaigns.h"

#define NEG "x: f32[2, 3]\ny = aten.neg.default(x)"
#define SIZE "x: f32[3]\nn = aten.sym_size.int(x, 0)\n"

// A backend whose answers pass through `edit`.
typedef void answer_edit(const mf_case *c, const mf_run_options *options, mf_answer *answer);

typedef struct {
    mf_backend backend, *inner;
    answer_edit *edit;
} edited_backend;

static bool run_and_edit(mf_backend *backend, const mf_case *const *cases, int count,
                         const mf_run_options *options, mf_answer *answers, mf_error *error) {
    edited_backend *self = (edited_backend *)backend;
    assert_true(self->inner->run(self->inner, cases, count, options, answers, error));
    for (int i = 0; i < count; i++)
        self->edit(cases[i], options, &answers[i]);
    return true;
}

static mf_backend *edited(mf_backend *inner, answer_edit *edit) {
    edited_backend *self = MF_NEW(test_arena(), edited_backend);
    *self = (edited_backend){*inner, inner, edit};
    self->backend.run = run_and_edit;
    return &self->backend;
}

static const char *judged(const mf_judge *judge, const char *text) {
    const mf_case *c = test_case(text);
    mf_verdict verdict;
    mf_error error;
    assert_true(mf_judge_cases(judge, test_arena(), &c, 1, &verdict, &error));
    return test_verdict_text(&verdict);
}

static mf_step *last_step(const mf_answer *answer) {
    return &answer->steps[answer->step_count - 1];
}

// Makes the last call guard on the value of the first input's first size.
static void pin_first_size(const mf_case *c, const mf_run_options *options, mf_answer *answer) {
    if (options->symbolic)
        mf_add_fact(answer->shapes, MF_FACT_GUARD,
                    mf_eq(answer->inputs[0].sizes[0], mf_int(c->inputs[0].sizes[0])));
}

static void a_size_may_be_pinned_only_where_it_cannot_stay_symbolic(void **state) {
    (void)state;
    static const struct {
        const char *call, *outcome, *with_bounded_formulas;
    } rows[] = {
        {"y = aten.zeros.default([n])", "specialized", "specialized"},
        {"y = aten.arange.default(n)", "specialized", "specialized"},
        {"y = aten.arange.start(0.5, n)", "specialized", "agree"},
        {"y = aten.arange.start_step(n, 0, -4611686018427387904)", "specialized", "agree"},
        {"y = aten.histc.default(x, 2, 0, n)", "specialized", "agree"},
        {"y = aten.full.default([n], 4611686018427387904)", "specialized", "agree"},
        {"y = aten.linspace.default(0, 1, n)", "agree", "agree"},
        {"w: c64[1, 1, 1, 1, 1, 1, 1, 1, 1, 1]\ny = aten._fft_c2c.default(w, [n], 0, True)",
         "agree", "agree"},
    };
    mf_judge judge = test_judge(&mf_meta_library);
    judge.pair.fake = edited(judge.pair.fake, pin_first_size);
    judge.policy.run.symbolic = true;
    for (int i = 0; i < MF_COUNT(rows); i++) {
        const char *text = mf_arena_printf(test_arena(), SIZE "%s", rows[i].call);
        for (int is_bounded = 0; is_bounded < 2; is_bounded++) {
            judge.pair.fake->can.has_bounded_formulas = is_bounded;
            judge.pair.fake->can.refuses_exactly = true; // so that two guards are varied
            const char *outcome = judged(&judge, text);
            if (strcmp(outcome, is_bounded ? rows[i].with_bounded_formulas : rows[i].outcome) != 0)
                fail_msg("%s: %s", rows[i].call, outcome);
        }
    }
}

// As a kernel with a special case for a size of 3 does.
static void branch_on_three(const mf_case *c, const mf_run_options *options, mf_answer *answer) {
    if (c->inputs[0].sizes[0] == 3)
        pin_first_size(c, options, answer);
}

static void a_branch_on_one_size_is_no_pin(void **state) {
    (void)state;
    mf_judge judge = test_judge(&mf_meta_library);
    judge.pair.fake = edited(judge.pair.fake, branch_on_three);
    judge.policy.run.symbolic = true;
    assert_string_equal(judged(&judge, "x: f32[3]\ny = aten.neg.default(x)"), "agree");
}

static void bake_in_unused_stride(const mf_case *c, const mf_run_options *options,
                                  mf_answer *answer) {
    (void)options;
    mf_observed *output = last_step(answer)->outputs;
    output->strides = test_with_size(output->strides, 2, 0, mf_int(c->inputs[0].sizes[1]));
}

static void a_note_on_other_inputs_counts_only_with_strict(void **state) {
    (void)state;
    mf_judge judge = test_judge(&mf_meta_library);
    judge.pair.fake = edited(judge.pair.fake, bake_in_unused_stride);
    judge.policy.run.symbolic = true;
    const char *text = "x: f32[1, 3]\ny = aten.neg.default(x)";
    assert_string_equal(judged(&judge, text), "guard");
    judge.policy.strict = false;
    assert_string_equal(judged(&judge, text), "agree");
}

static void annotations_hold_only_for_the_traced_sizes(void **state) {
    (void)state;
    mf_judge judge = test_judge(&mf_meta_library);
    judge.policy.run.symbolic = true;
    assert_string_equal(judged(&judge, "x: f32[3]\ny: f32[3] = aten.neg.default(x)"), "agree");
}

static void refuse_other_sizes(const mf_case *c, const mf_run_options *options, mf_answer *answer) {
    (void)options;
    if (c->inputs[0].sizes[0] != 3)
        test_refuse(answer, 0, MF_INVALID);
}

static void only_an_exact_side_is_traced_again_on_refused_inputs(void **state) {
    (void)state;
    mf_judge judge = test_judge(&mf_meta_library);
    judge.pair = (mf_pair){edited(judge.pair.fake, branch_on_three),
                           edited(judge.pair.real, refuse_other_sizes)};
    judge.policy.run.symbolic = true;
    const char *text = "x: f32[3]\ny = aten.neg.default(x)";
    assert_string_equal(judged(&judge, text), "agree");
    judge.pair.fake->can.refuses_exactly = true;
    assert_string_equal(judged(&judge, text), "accepts-invalid");
}

static void compiled_code_is_run_only_on_other_inputs_that_are_valid(void **state) {
    (void)state;
    mf_judge judge = test_judge(&mf_meta_library);
    judge.pair.real = edited(judge.pair.real, refuse_other_sizes);
    judge.pair.fake->can.compiles = judge.policy.run.symbolic = true;
    assert_string_equal(judged(&judge, "x: f32[3]\ny = aten.neg.default(x)"), "agree");
}

static void refuse_for_contents(const mf_case *c, const mf_run_options *options,
                                mf_answer *answer) {
    (void)c, (void)options;
    test_refuse(answer, 0, MF_INVALID_CONTENTS);
}

static void refuse(const mf_case *c, const mf_run_options *options, mf_answer *answer) {
    (void)c, (void)options;
    test_refuse(answer, 0, MF_INVALID);
}

static void a_search_asks_the_fake_side_about_few_refused_calls(void **state) {
    (void)state;
    mf_judge judge = test_judge(&mf_meta_library);
    mf_backend *real = judge.pair.real;
    judge.pair.real = edited(real, refuse);
    judge.policy.samples_refusals = true;
    int asked = 0;
    for (int size = 0; size < 160; size++) {
        const char *text =
            mf_arena_printf(test_arena(), "x: f32[%d]\ny = aten.neg.default(x)", size);
        asked += strcmp(judged(&judge, text), "accepts-invalid") == 0;
    }
    assert_in_range(asked, 1, 30);
    judge.pair.real = edited(real, refuse_for_contents);
    assert_string_equal(judged(&judge, NEG), "contents");
}

static void crash(const mf_case *c, const mf_run_options *options, mf_answer *answer) {
    (void)c, (void)options;
    test_refuse(answer, 0, MF_CRASH);
}

static int answer_count;

static void count_answers(const mf_case *c, const mf_run_options *options, mf_answer *answer) {
    (void)c, (void)options, (void)answer;
    answer_count++;
}

static int times_fake_is_asked(mf_judge judge, answer_edit *real_edit) {
    judge.pair.fake = edited(judge.pair.fake, count_answers);
    judge.pair.real = edited(judge.pair.real, real_edit);
    answer_count = 0;
    for (int size = 0; size < 160; size++)
        judged(&judge, mf_arena_printf(test_arena(), "x: f32[%d]\ny = aten.neg.default(x)", size));
    return answer_count;
}

static void a_search_skips_the_fake_side_where_its_answer_could_not_count(void **state) {
    (void)state;
    mf_judge judge = test_judge(&mf_meta_library);
    assert_int_equal(times_fake_is_asked(judge, refuse_for_contents), 160);
    assert_int_equal(times_fake_is_asked(judge, crash), 160);
    judge.policy.samples_refusals = true;
    assert_int_equal(times_fake_is_asked(judge, refuse_for_contents), 0);
    assert_int_equal(times_fake_is_asked(judge, crash), 0);
    judge.policy.applies_contract = true;
    assert_int_equal(times_fake_is_asked(judge, crash), 160);
    judge.pair.fake->can.rewrites_calls = true;
    assert_int_equal(times_fake_is_asked(judge, refuse), 0);
}

static void make_first_element_zero(const mf_case *c, const mf_run_options *options,
                                    mf_answer *answer) {
    (void)c, (void)options;
    last_step(answer)->outputs->elements = MF_NEW(test_arena(), float);
}

static void only_rewritten_code_may_fall_on_the_other_side_of_a_step(void **state) {
    (void)state;
    mf_judge judge = test_judge(&mf_reference_library);
    judge.pair.fake = edited(judge.pair.fake, make_first_element_zero);
    const char *near_step = "x: f32[1] = [1.0000001]\ny = aten.floor.default(x)";
    assert_string_equal(judged(&judge, near_step), "value");
    judge.pair.fake->can.rewrites_calls = true;
    assert_string_equal(judged(&judge, near_step), "agree");
    assert_string_equal(judged(&judge, "x: f32[1] = [1]\ny = aten.floor.default(x)"), "value");
}

static void retype(const mf_case *c, const mf_run_options *options, mf_answer *answer) {
    (void)c, (void)options;
    last_step(answer)->outputs->dtype = MF_I32;
}

static void retype_and_restride(const mf_case *c, const mf_run_options *options,
                                mf_answer *answer) {
    retype(c, options, answer);
    mf_observed *output = last_step(answer)->outputs;
    output->strides = test_with_size(output->strides, output->rank, 0, mf_int(9));
}

static void a_fault_of_an_earlier_stage_is_reported_once_and_seldom_compiled(void **state) {
    (void)state;
    mf_judge judge = test_judge(&mf_meta_library);
    mf_backend *tracer = edited(test_judge(&mf_meta_library).pair.fake, retype);
    judge.pair.fake = edited(judge.pair.fake, retype_and_restride);
    assert_string_equal(judged(&judge, NEG), "dtype, stride");
    judge.pair.fake->previous_stage = tracer;
    tracer->can.stage = "fake";
    judge.pair.fake->can.stage = "compiled";
    assert_string_equal(judged(&judge, NEG), "dtype");
    judge.policy.samples_refusals = true;
    assert_string_equal(judged(&judge, NEG), "earlier-stage");
}

static mf_status promoted_status;

// Only promoted forms call `_to_copy` here.
static bool is_promoted(const mf_case *c) {
    bool found = false;
    for (int i = 0; i < c->call_count; i++)
        found |= strcmp(c->calls[i].op->base, "_to_copy") == 0;
    return found;
}

static void fail_promoted_form(const mf_case *c, const mf_run_options *options, mf_answer *answer) {
    (void)options;
    if (is_promoted(c))
        test_refuse(answer, answer->step_count - 1, promoted_status);
}

static void a_promoted_form_may_be_too_large_or_have_other_operands(void **state) {
    (void)state;
    mf_judge judge = test_judge(&mf_meta_library);
    judge.pair.real = edited(judge.pair.real, fail_promoted_form);
    judge.policy.promoter = mf_promoter_new(test_arena(), test_catalogue());
    const char *text = "x: f16[2]\nw: f32[2]\ny = aten.add.Tensor(x, w)";
    promoted_status = MF_TOO_LARGE;
    assert_string_equal(judged(&judge, text), "agree");
    promoted_status = MF_INVALID;
    assert_string_equal(judged(&judge, text), "rejects-valid by real");
    assert_string_equal(
        judged(&judge, "x: f16[2]\nw = aten.rand.default([2])\ny = aten.add.Tensor(x, w)"),
        "agree");
    const char *resizes_out = "x: f16[2, 3][1, 2]\no: f64[0]\n"
                              "y = aten.exp.out(x, out=o)\nz = aten.neg.default(y)";
    assert_string_equal(judged(&judge, resizes_out), "agree");
}

static void a_search_checks_promotion_on_a_sample(void **state) {
    (void)state;
    mf_judge judge = test_judge(&mf_meta_library);
    judge.pair.real = edited(judge.pair.real, fail_promoted_form);
    judge.policy.promoter = mf_promoter_new(test_arena(), test_catalogue());
    judge.policy.promotes_one_in = 16;
    promoted_status = MF_INVALID;
    int checked = 0;
    for (int size = 1; size <= 160; size++) {
        const char *text =
            mf_arena_printf(test_arena(), "x: f16[%d]\nw: f32[1]\ny = aten.add.Tensor(x, w)", size);
        checked += strcmp(judged(&judge, text), "agree") != 0;
    }
    assert_in_range(checked, 1, 30);
}

static const char *audited(test_answers *t, mf_judge_policy policy) {
    test_compare(t);
    mf_add_audit_faults(&(mf_judge){.policy = policy}, test_arena(), &t->verdict);
    return test_verdict_text(&t->verdict);
}

static void a_search_expects_a_backward_only_if_a_seed_has_one(void **state) {
    (void)state;
    test_answers *t = test_answer(NEG);
    t->real_answer.steps[0].faults = &(mf_fault){"gradient", "no autograd formula"};
    t->real_answer.steps[0].fault_count = 1;
    assert_string_equal(audited(t, (mf_judge_policy){0}), "gradient by real");
    assert_string_equal(audited(t, (mf_judge_policy){.is_generated = true}), "agree");
    test_edit_op(t, 0)->usage.differentiated = 1;
    assert_string_equal(audited(t, (mf_judge_policy){.is_generated = true}), "gradient by real");
}

static const char *demoted(test_answers *t, mf_judge_policy policy) {
    test_compare(t);
    mf_demote_unintended_use(&policy, test_arena(), &t->verdict);
    return test_verdict_text(&t->verdict);
}

static void a_check_in_the_fake_kernel_can_be_the_contract(void **state) {
    (void)state;
    test_answers *t = test_answer(NEG);
    test_refuse(&t->fake_answer, 0, MF_INVALID);
    mf_judge_policy policy = {.applies_contract = true};
    assert_string_equal(demoted(t, policy), "rejects-valid");
    t->fake_answer.steps[0].is_outside_contract = true;
    assert_string_equal(demoted(t, policy), "outside-contract");
    assert_string_equal(demoted(t, (mf_judge_policy){0}), "rejects-valid");
}

static void a_search_under_autocast_gives_a_custom_op_only_notes(void **state) {
    (void)state;
    test_answers *t = test_answer(NEG);
    test_fake_output(t, 0)->dtype = MF_F16;
    t->c->has_autocast = true;
    mf_judge_policy policy = {.is_generated = true};
    assert_string_equal(demoted(t, policy), "dtype");
    mf_op *op = test_edit_op(t, 0);
    op->schema.space = "mine";
    assert_string_equal(demoted(t, policy), "autocast");
    assert_string_equal(demoted(t, (mf_judge_policy){0}), "dtype");
    op->usage.under_autocast = true;
    assert_string_equal(demoted(t, policy), "dtype");
}

static mf_case *loss(const char *x, const char *w, const char *beta) {
    return test_case(mf_arena_printf(
        test_arena(), "x: %s\nw: %s\ny = aten.smooth_l1_loss.default(x, w, 1, %s)", x, w, beta));
}

static void a_call_departs_from_its_seeds_in_a_few_ways(void **state) {
    (void)state;
    static const char *const rows[][4] = {
        {"f64[5, 16][1, 5]", "f16[16]", "3.0", "like"},
        {"i64[2, 16]", "f32[16]", "1.0", "'self' has another sort of dtype"},
        {"f32[2, 16]", "f32[16]", "-1.0", "'beta' is negative or NaN"},
        {"f32[2, 16]", "f32[]", "1.0", "'target' has no dims"},
        {"f32[2, 16]", "f32[0]", "1.0", "'target' is empty and 'self' is not"},
        {"f32[2, 16]", "f32[1]", "1.0", "'self' and 'target' broadcast"},
        {"f32[2, 8]", "f32[8]", "1.0", "'target' has another size"},
    };
    mf_seeded_call second = {loss("f32[3, 16]", "f32[16]", "1.0")},
                   first = {loss("f32[2, 16]", "f32[16]", "1.0"), 0, &second};
    for (int i = 0; i < MF_COUNT(rows); i++) {
        mf_case *c = loss(rows[i][0], rows[i][1], rows[i][2]);
        mf_op op = *c->calls[0].op;
        op.usage.seed_calls = &first;
        c->calls[0].op = &op;
        const char *reason = mf_departure_from_seeds(test_arena(), c, c->calls);
        assert_string_equal(reason ? reason : "like", rows[i][3]);
    }
}

static void a_departure_from_the_seeds_is_a_note_on_request(void **state) {
    (void)state;
    test_answers *t = test_answer("x: i64[2]\ny = aten.neg.default(x)");
    test_fake_output(t, 0)->dtype = MF_F16;
    mf_op *op = test_edit_op(t, 0);
    op->usage.seed_calls = &(mf_seeded_call){test_case(NEG)};
    mf_judge_policy policy = {.keeps_to_seeds = true};
    assert_string_equal(demoted(t, (mf_judge_policy){0}), "dtype");
    assert_string_equal(demoted(t, policy), "outside-contract");
    op->usage.seed_calls = &(mf_seeded_call){t->c};
    assert_string_equal(demoted(t, policy), "dtype");
    t->verdict.mismatches->detail = "it reads past the end of 'self'";
    mf_demote_unintended_use(&policy, test_arena(), &t->verdict);
    assert_string_equal(test_verdict_text(&t->verdict), "outside-contract");
}

static const char *walked(const char *text) {
    mf_judge judge = test_judge(&mf_meta_library);
    mf_case *graph = test_case(text);
    graph->is_graph = true;
    mf_graph_walk walk;
    mf_graph_walk_start(&walk, graph);
    mf_verdict verdict = {0};
    mf_error error;
    while (!mf_graph_walk_is_over(&walk) && verdict.mismatch_count == 0)
        assert_true(mf_graph_walk_step(&walk, &judge, &verdict, &error));
    const char *outcome = test_verdict_text(&verdict);
    mf_graph_walk_free(&walk);
    return outcome;
}

static void a_graphs_annotation_holds_only_for_what_it_was_traced_with(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"x: f32[2]\ny: f32[3] = aten.neg.default(x)", "shape by real"},
        {"x: f32[2]\ny: i64[1, 1] = aten.nonzero.default(x)", "agree"},
        {"x: f32[2]\ny: f32[3] = aten.view.default(x, [3])", "rejects-valid by fake"},
        {"x: f32[2]\nn = aten.nonzero.default(x)\ny: i64[3] = aten.view.default(n, [3])",
         "refused"},
        {"x: f32[2]\ny: f32[2] = aten.as_strided.default(x, [2], [1], 9)", "refused"},
        {"x: f32[2]\ny: f32[2][2] = aten.neg.default(x)", "stride by real"},
        {"exp_default: f32[2]\ny: f32[2][2] = aten.neg.default(exp_default)", "agree"},
    };
    for (int i = 0; i < MF_COUNT(rows); i++)
        assert_string_equal(walked(rows[i][0]), rows[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_size_may_be_pinned_only_where_it_cannot_stay_symbolic),
        cmocka_unit_test(a_branch_on_one_size_is_no_pin),
        cmocka_unit_test(a_note_on_other_inputs_counts_only_with_strict),
        cmocka_unit_test(annotations_hold_only_for_the_traced_sizes),
        cmocka_unit_test(only_an_exact_side_is_traced_again_on_refused_inputs),
        cmocka_unit_test(compiled_code_is_run_only_on_other_inputs_that_are_valid),
        cmocka_unit_test(a_search_asks_the_fake_side_about_few_refused_calls),
        cmocka_unit_test(a_search_skips_the_fake_side_where_its_answer_could_not_count),
        cmocka_unit_test(only_rewritten_code_may_fall_on_the_other_side_of_a_step),
        cmocka_unit_test(a_fault_of_an_earlier_stage_is_reported_once_and_seldom_compiled),
        cmocka_unit_test(a_promoted_form_may_be_too_large_or_have_other_operands),
        cmocka_unit_test(a_search_checks_promotion_on_a_sample),
        cmocka_unit_test(a_search_expects_a_backward_only_if_a_seed_has_one),
        cmocka_unit_test(a_check_in_the_fake_kernel_can_be_the_contract),
        cmocka_unit_test(a_search_under_autocast_gives_a_custom_op_only_notes),
        cmocka_unit_test(a_call_departs_from_its_seeds_in_a_few_ways),
        cmocka_unit_test(a_departure_from_the_seeds_is_a_note_on_request),
        cmocka_unit_test(a_graphs_annotation_holds_only_for_what_it_was_traced_with),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
