// Which ops get the next cases, and which cases are chosen.
#include "tests/support/test.h"

#include "harness/campaign/scheduler.h"
#include "harness/generate/oddities.h"
#include "tests/support/campaigns.h"

enum { RELU, EXP, NEG, OP_COUNT };

typedef struct {
    mf_campaign *campaign;
    const mf_op *ops[OP_COUNT];
    int64_t cases[OP_COUNT];
    int retargets;
} plan;

static plan start(const char *patterns) {
    mf_campaign_settings settings = test_settings(test_pair(&mf_meta_library), patterns, 0);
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

static uint32_t oddities(const char *text) {
    return mf_oddities_of(test_case(text), 0);
}

static void oddities_count_where_they_can_show(void **state) {
    (void)state;
    assert_int_equal(oddities("x: f32[2, 3]\ny = aten.exp.default(x)"), 0);
    assert_int_equal(oddities("x: f32[1, 3][1, 1]\ny = aten.exp.default(x)"), 0);
    assert_int_equal(oddities("x: f32[2, 3][1, 2]\no: f32[0]\ny = aten.exp.out(x, out=o)"),
                     1 << MF_ODD_FIRST_PERMUTED | 1 << MF_ODD_OUT_RESIZED);
    assert_int_equal(oddities("x: f16[3]\nw: f32[2, 3][4, 1]\ny = aten.add.Tensor(x, w)"),
                     1 << MF_ODD_LOW_PRECISION | 1 << MF_ODD_MIXED_DTYPES | 1 << MF_ODD_NOT_DENSE |
                         1 << MF_ODD_MIXED_SHAPES | 1 << MF_ODD_FIRST_SMALLER);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(costly_ops_get_fewer_cases),
        cmocka_unit_test(an_accepted_call_goes_to_relatives_alone),
        cmocka_unit_test(oddities_count_where_they_can_show),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
