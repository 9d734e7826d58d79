// The built-in engine finds each planted fault, names it, and shrinks it.
#include "tests/support/test.h"

#include "harness/triage/examine.h"
#include "tests/support/campaigns.h"
#include "tests/support/planted.h"

typedef struct {
    const char *kind, *trigger;
} planted;

static void assert_minimal(const mf_finding *finding) {
    const mf_case *c = test_case(finding->case_text);
    bool is_small = c->call_count == 1;
    for (int i = 0; i < c->input_count; i++) {
        for (int d = 0; d < c->inputs[i].rank; d++)
            is_small &= c->inputs[i].sizes[d] <= 3;
    }
    if (!is_small)
        fail_msg("not minimal:\n%s", finding->case_text);
}

// The other ops make programs, so that the fault is also met on results and views.
static mf_campaign_settings settings_for(const char *kind) {
    const char *patterns =
        mf_arena_printf(test_arena(), "%s,aten.transpose.int,aten.slice.Tensor,aten.neg_.default",
                        test_planted_ops(kind));
    return test_settings(test_judge(test_planted_library(kind)), patterns,
                         strcmp(kind, "hang") == 0 ? 400 : 4000);
}

static void is_found_and_shrunk(void **state) {
    const planted *fault = *state;
    mf_campaign_settings settings = settings_for(fault->kind);
    mf_campaign *campaign = test_campaign(&settings);
    int of_that_kind = 0;
    for (int i = 0; i < campaign->findings.count; i++) {
        const mf_finding *finding = campaign->findings.items[i];
        assert_string_equal(finding->op, test_planted_ops(fault->kind));
        assert_non_null(strstr(finding->trigger_text, fault->trigger));
        assert_minimal(finding);
        of_that_kind += strcmp(mf_kind_name(finding->mismatch.kind), fault->kind) == 0;
    }
    assert_int_equal(of_that_kind, 1);
    assert_int_equal(campaign->counts.cases, settings.cases); // it went on, even past a crash
    mf_campaign_free(campaign);
}

static const char *summarise(const mf_campaign *campaign) {
    const char *text =
        mf_arena_printf(test_arena(), "%lld calls, %lld valid\n", (long long)campaign->counts.calls,
                        (long long)campaign->counts.valid);
    for (int i = 0; i < campaign->findings.count; i++) {
        const mf_finding *f = campaign->findings.items[i];
        text = mf_arena_printf(test_arena(), "%s%s %lld\n%s", text, f->id, (long long)f->hits,
                               f->case_text);
    }
    return text;
}

static void a_seed_fixes_the_run_at_any_number_of_jobs(void **state) {
    (void)state;
    mf_campaign_settings settings =
        test_settings(test_judge(test_planted_library("stride")), "add,view:*", 20000);
    const char *runs[3];
    for (int i = 0; i < MF_COUNT(runs); i++) {
        settings.jobs = i == 1 ? 5 : 1;
        settings.seed = i == 2 ? 2 : 1;
        mf_campaign *campaign = test_campaign(&settings);
        assert_true(campaign->findings.count > 0);
        runs[i] = summarise(campaign);
        mf_campaign_free(campaign);
    }
    assert_string_equal(runs[0], runs[1]);
    assert_string_not_equal(runs[0], runs[2]);
}

static mf_finding *examine(const char *kind, const char *text) {
    mf_judge judge = test_isolated_judge(test_planted_library(kind));
    mf_finding_list findings = {0};
    mf_error error;
    assert_true(mf_examine_case(&judge, test_case(text), false, &findings, &error));
    assert_int_equal(findings.count, 1);
    mf_finding *finding = findings.items[--findings.count];
    mf_finding_list_free(&findings);
    return finding;
}

static void one_bug_keeps_its_id_whatever_leads_to_it(void **state) {
    (void)state;
    mf_finding *plain =
        examine("stride", "a: f32[2, 3][1, 2]\nb: f32[2, 3]\ny = aten.add.Tensor(a, b)");
    mf_finding *buried = examine("stride", "x: i32[5, 7, 6]+3\n"
                                           "w: f64[7]\n"
                                           "unused = aten.exp.default(w)\n"
                                           "s = aten.split.Tensor(x, 4)\n"
                                           "n = aten.neg.default(s[0])\n"
                                           "t = aten.transpose.int(n, 1, 2)\n"
                                           "y = aten.add.Tensor(t, w, alpha=3)\n"
                                           "z = aten.relu.default(y)");
    assert_minimal(buried);
    assert_string_equal(buried->trigger_text, "unusual strides");
    assert_string_equal(buried->id, plain->id);
    mf_finding_free(plain);
    mf_finding_free(buried);
}

static void sizes_tied_to_arguments_shrink_together(void **state) {
    (void)state;
    mf_finding *finding =
        examine("rejects-valid", "x: f32[12, 0, 35]\ny = aten.view.default(x, [7, 0, 60])");
    assert_minimal(finding);
    mf_finding_free(finding);
    finding = examine("alias", "x: f32[14, 15][1, 14]\ny = aten.reshape.default(x, [10, 21])");
    assert_minimal(finding);
    mf_finding_free(finding);
}

#define PLANTED(kind, trigger)                                                                     \
    {                                                                                              \
        kind, is_found_and_shrunk, NULL, NULL, &(planted) {                                        \
            kind, trigger                                                                          \
        }                                                                                          \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        PLANTED("shape", "empty"),
        PLANTED("stride", "unusual strides"),
        PLANTED("dtype", "integer"),
        PLANTED("offset", "unusual strides"),
        PLANTED("alias", "unusual strides"),
        PLANTED("mutation", "unusual strides"),
        PLANTED("bound", "unusual strides"),
        PLANTED("rejects-valid", "empty"),
        PLANTED("crash", "empty"),
        PLANTED("hang", "integer"),
        cmocka_unit_test(a_seed_fixes_the_run_at_any_number_of_jobs),
        cmocka_unit_test(one_bug_keeps_its_id_whatever_leads_to_it),
        cmocka_unit_test(sizes_tied_to_arguments_shrink_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
