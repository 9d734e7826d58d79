// Which ops get the next cases, and which cases are chosen.
#include "tests/support/test.h"

#include "harness/campaign/refusals.h"
#include "harness/campaign/scheduler.h"
#include "harness/generate/input_traits.h"
#include "kernels/library.h"
#include "tests/support/campaigns.h"

enum { RELU, EXP, NEG, OP_COUNT };

typedef struct {
    mf_campaign *campaign;
    const mf_op *ops[OP_COUNT];
    int64_t cases[OP_COUNT];
    int retargets;
} plan;

static plan start(const char *patterns) {
    mf_campaign_settings settings = test_settings(test_judge(&mf_meta_library), patterns, 0);
    return (plan){
        mf_campaign_new(&settings),
        {test_op("aten.relu.default"), test_op("aten.exp.default"), test_op("aten.neg.default")}};
}

// Plans jobs as if every call of the three ops were valid.
static void run(plan *p, int jobs, const char *donor_text) {
    mf_text job = {0};
    while (jobs-- > 0) {
        mf_text_clear(&job);
        mf_scheduler_plan(p->campaign->scheduler, INT64_MAX, &job);
        mf_task task;
        const char *text;
        for (size_t position = 0; mf_record_next(&job, &position, &task, sizeof task, &text);) {
            mf_op_counts *counts = &p->campaign->op_counts[task.op->index];
            counts->calls += task.cases;
            counts->accepted = counts->valid = counts->calls;
            for (int i = 0; i < OP_COUNT; i++)
                p->cases[i] += task.op == p->ops[i] ? task.cases : 0;
            if (task.kind == MF_TASK_RETARGET) {
                assert_ptr_equal(task.op, test_op("aten.exp.out"));
                assert_string_equal(text, donor_text);
                p->retargets++;
            }
        }
    }
    mf_text_free(&job);
}

static void costly_ops_get_fewer_cases(void **state) {
    (void)state;
    plan p = start("aten.relu.default,aten.exp.default,aten.neg.default");
    p.campaign->op_counts[p.ops[RELU]->index].deaths = 1000;
    p.campaign->op_counts[p.ops[EXP]->index].work = 100000;
    run(&p, 20, NULL);
    assert_in_range(p.cases[RELU], 1, p.cases[NEG] / 4);
    assert_in_range(p.cases[EXP], 1, p.cases[NEG] / 4);
    mf_campaign_free(p.campaign);
}

static void an_accepted_call_goes_to_relatives_alone(void **state) {
    (void)state;
    const char *text = "x: f32[2]\ny = aten.exp.default(x)\n";
    plan p = start("aten.exp.default,aten.exp.out,aten.neg.default");
    mf_event event = {.kind = MF_EVENT_NOVELTY, .op = p.ops[EXP]};
    event.novelty.is_accepted = true;
    event.novelty.feature_count = 1;
    mf_scheduler_add_novelty(p.campaign->scheduler, &event, text);
    run(&p, 30, text);
    assert_true(p.retargets > 0);
    mf_campaign_free(p.campaign);
}

// A survey is a campaign on a costly pair, with more ops than it has time for.
static mf_campaign *start_survey(void) {
    mf_campaign_settings settings = test_settings(test_judge(&mf_meta_library), "pointwise:*", 0);
    settings.judge.pair.real->can.microseconds_per_call = 100;
    return mf_campaign_new(&settings);
}

static void report_cause(mf_campaign *campaign, const char *group, const char *op,
                         const char *text) {
    mf_finding finding = {.mismatch.kind = MF_KIND_STRIDE, .group = group, .case_text = text};
    mf_scheduler_add_finding(campaign->scheduler, test_op(op), &finding);
}

static void report_wrong_strides(mf_campaign *campaign, const char *op, const char *text) {
    report_cause(campaign, op, op, text);
}

// Plans jobs as if every call were valid. Returns how many transplants `watched` got.
static int run_survey(mf_campaign *campaign, const char *watched) {
    mf_text job = {0};
    for (int jobs = 0; jobs < 1000; jobs++) {
        size_t position = job.length;
        mf_scheduler_plan(campaign->scheduler, INT64_MAX, &job);
        mf_task task;
        for (const char *text; mf_record_next(&job, &position, &task, sizeof task, &text);) {
            mf_op_counts *counts = &campaign->op_counts[task.op->index];
            counts->accepted = counts->valid = counts->calls += task.cases;
        }
    }
    int transplants = 0;
    size_t position = 0;
    mf_task task;
    for (const char *text; mf_record_next(&job, &position, &task, sizeof task, &text);)
        transplants += task.kind == MF_TASK_TRANSPLANT && task.op == test_op(watched);
    mf_text_free(&job);
    return transplants;
}

static int64_t calls_of(const mf_campaign *campaign, const char *op) {
    return campaign->op_counts[test_op(op)->index].calls;
}

static void a_survey_spends_most_where_findings_are_likely(void **state) {
    (void)state;
    mf_campaign *campaign = start_survey();
    report_wrong_strides(campaign, "aten.exp.out", "x: f32[2]\ny = aten.exp.out(x, out=x)\n");
    assert_int_equal(run_survey(campaign, "aten.hypot.default"), 0);
    assert_true(calls_of(campaign, "aten.sin.default") >
                2 * calls_of(campaign, "aten.sin_.default"));
    assert_true(calls_of(campaign, "aten.sin.out") > 2 * calls_of(campaign, "aten.exp.out"));
    mf_campaign_free(campaign);
}

static void a_survey_records_cases_of_costly_ops_too(void **state) {
    (void)state;
    mf_campaign *campaign = start_survey();
    campaign->op_counts[test_op("aten.sin.default")->index].work = 1000000;
    campaign->op_counts[test_op("aten.sin_.default")->index].work = 1000000;
    run_survey(campaign, "aten.hypot.default");
    assert_in_range(calls_of(campaign, "aten.sin.default"), 100, 150);
    assert_in_range(calls_of(campaign, "aten.sin_.default"), 1, 20);
    mf_campaign_free(campaign);
}

static void the_operands_of_findings_reach_other_ops_once(void **state) {
    (void)state;
    mf_campaign *campaign = start_survey();
    report_wrong_strides(campaign, "aten.fmax.default",
                         "a: f16[2, 2][2, 0]\nb: f16[2]\ny = aten.fmax.default(a, b)\n");
    report_wrong_strides(campaign, "aten.fmin.default",
                         "a: f16[2, 2][2, 0]\nb: f16[2]\ny = aten.fmin.default(a, b)\n");
    report_wrong_strides(campaign, "aten.fmin.default",
                         "a: f32[2, 2][1, 2]\nb: f32[2]\ny = aten.fmin.default(a, b)\n");
    assert_int_equal(run_survey(campaign, "aten.hypot.default"), 2);
    mf_campaign_free(campaign);
}

static void a_known_cause_offers_few_operands(void **state) {
    (void)state;
    mf_campaign *campaign = start_survey();
    for (int size = 2; size < 12; size++)
        report_cause(
            campaign, "one", "aten.fmax.default",
            mf_arena_printf(test_arena(), "a: f32[%d]\ny = aten.fmax.default(a, a)\n", size));
    assert_int_equal(run_survey(campaign, "aten.hypot.default"), 2);
    mf_campaign_free(campaign);
}

static void a_cause_in_unrelated_ops_goes_to_every_op_first(void **state) {
    (void)state;
    mf_campaign *campaign = start_survey();
    report_cause(campaign, "one", "aten.fmax.default", "a: f32[2]\ny = aten.fmax.default(a, a)\n");
    report_cause(campaign, "one", "aten.atan2.default",
                 "a: f32[2]\ny = aten.atan2.default(a, a)\n");
    mf_text job = {0};
    for (int jobs = 0; jobs < 10; jobs++)
        mf_scheduler_plan(campaign->scheduler, INT64_MAX, &job);
    bool has_reached = false;
    size_t position = 0;
    mf_task task;
    for (const char *text; mf_record_next(&job, &position, &task, sizeof task, &text);)
        has_reached |= task.kind == MF_TASK_TRANSPLANT && task.op == test_op("aten.hypot.default");
    assert_true(has_reached);
    mf_text_free(&job);
    mf_campaign_free(campaign);
}

static void an_op_that_no_program_calls_gets_few_cases_once_it_is_wrong(void **state) {
    (void)state;
    mf_campaign *campaign = start_survey();
    const char *text = "x: f32[2]\ny = aten.exp_.default(x)\n";
    report_wrong_strides(campaign, "aten.sin_.default", text);
    mf_finding finding = {.mismatch.kind = MF_KIND_STRIDE,
                          .group = "other",
                          .case_text = text,
                          .realism = MF_UNREALISTIC_OP};
    mf_scheduler_add_finding(campaign->scheduler, test_op("aten.exp_.default"), &finding);
    run_survey(campaign, "aten.hypot.default");
    assert_true(calls_of(campaign, "aten.sin_.default") >
                2 * calls_of(campaign, "aten.exp_.default"));
    mf_campaign_free(campaign);
}

static void a_refusal_by_the_fake_side_outweighs_the_real_ones(void **state) {
    (void)state;
    const mf_op *op = test_op("aten.exp.default");
    mf_refusals *refusals = mf_refusals_new(test_catalogue());
    mf_refusals_add(refusals, op, "bad rank", false);
    mf_refusals_add(refusals, op, "no kernel", true);
    mf_refusals_add(refusals, op, "bad rank", false);
    mf_refusals_add(refusals, op, "bad rank", false);
    assert_string_equal(mf_most_frequent_refusal(refusals, op), "no kernel");
    mf_refusals_free(refusals);
}

static uint32_t input_traits(const char *text) {
    return mf_input_traits_of(test_case(text), 0);
}

static void input_traits_count_where_they_can_show(void **state) {
    (void)state;
    assert_int_equal(input_traits("x: f32[2, 3]\ny = aten.exp.default(x)"), 0);
    assert_int_equal(input_traits("x: f32[1, 3][1, 1]\ny = aten.exp.default(x)"), 0);
    assert_int_equal(input_traits("x: f32[1, 1, 2][1, 2, 1]\ny = aten.exp.default(x)"),
                     1 << MF_INPUT_UNIT_DIM_MOVED);
    assert_int_equal(input_traits("x: f32[2, 3][1, 2]\no: f32[0]\ny = aten.exp.out(x, out=o)"),
                     1 << MF_INPUT_FIRST_PERMUTED | 1 << MF_INPUT_OUT_RESIZED);
    assert_int_equal(input_traits("x: f16[3]\nw: f32[2, 3][4, 1]\ny = aten.add.Tensor(x, w)"),
                     1 << MF_INPUT_LOW_PRECISION | 1 << MF_INPUT_MIXED_DTYPES |
                         1 << MF_INPUT_NOT_DENSE | 1 << MF_INPUT_MIXED_SHAPES |
                         1 << MF_INPUT_FIRST_SMALLER);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(costly_ops_get_fewer_cases),
        cmocka_unit_test(an_accepted_call_goes_to_relatives_alone),
        cmocka_unit_test(a_survey_spends_most_where_findings_are_likely),
        cmocka_unit_test(a_survey_records_cases_of_costly_ops_too),
        cmocka_unit_test(the_operands_of_findings_reach_other_ops_once),
        cmocka_unit_test(a_known_cause_offers_few_operands),
        cmocka_unit_test(a_cause_in_unrelated_ops_goes_to_every_op_first),
        cmocka_unit_test(an_op_that_no_program_calls_gets_few_cases_once_it_is_wrong),
        cmocka_unit_test(a_refusal_by_the_fake_side_outweighs_the_real_ones),
        cmocka_unit_test(input_traits_count_where_they_can_show),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
