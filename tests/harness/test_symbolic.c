// Generalising inputs, guards, redrawn inputs, and the faults that only they can find.
#include "tests/support/test.h"

#include "harness/check/symbolic/contents.h"
#include "harness/check/symbolic/redraw.h"
#include "harness/generate/generate.h"
#include "kernels/library.h"
#include "tests/support/campaigns.h"
#include "tests/support/planted.h"

static mf_judge symbolic_judge(const mf_kernel_library *fake) {
    mf_judge judge = test_judge(fake);
    judge.policy.run.symbolic = true;
    return judge;
}

// Lasts until the next trace.
static bool trace_case(mf_arena *arena, const mf_case *c, mf_trace *trace) {
    static mf_judge judge;
    static mf_answer answer;
    if (!judge.pair.fake)
        judge = symbolic_judge(&mf_meta_library);
    mf_error error;
    assert_true(judge.pair.fake->run(judge.pair.fake, &c, 1, &judge.policy.run, &answer, &error));
    return mf_trace_init(arena, c, &answer, trace) && mf_answer_is_ok(&answer, c);
}

static mf_trace trace_of(const char *text) {
    mf_trace trace;
    assert_true(trace_case(test_arena(), test_case(text), &trace));
    return trace;
}

static void inputs_generalise(void **state) {
    (void)state;
    static const char *const examples[][3] = {
        {"x: f32[3, 1, 3, 0]", "s0, 1, s0, 0", "s0, s0, 1, 1"},
        {"x: f32[2, 3, 4]", "s0, s1, s2", "s1*s2, s2, 1"},
        {"x: f32[2, 3, 4, 5][60, 1, 15, 3]", "s0, s1, s2, s3", "s1*s2*s3, 1, s1*s3, s1"},
        {"x: f32[2, 3, 2, 2, 2][24, 1, 12, 6, 3]", "s0, s1, s0, s0, s0",
         "s0**3*s1, 1, s0**2*s1, s0*s1, s1"},
        {"x: f32[2, 3, 4][1, 2, 6]", "s0, s1, s2", "1, s0, s0*s1"},
        {"x: f32[2, 3, 4][24, 8, 2]", "s0, s1, s2", "s1*s2*s3, s2*s3, s3"},
        {"x: f32[2, 3, 4][0, 9, 1]", "s0, s1, s2", "0, s3, 1"},
    };
    for (int i = 0; i < MF_COUNT(examples); i++) {
        const mf_observed *input = trace_of(examples[i][0]).inputs;
        assert_string_equal(test_sizes_text(input->sizes, input->rank), examples[i][1]);
        assert_string_equal(test_sizes_text(input->strides, input->rank), examples[i][2]);
    }
}

static void the_guard_tells_inputs_apart(void **state) {
    (void)state;
    mf_trace trace =
        trace_of("a: f32[4, 1]\nb: f32[4, 3][1, 4]\ny = aten.view.default(a, [2, -1])");
    static const struct {
        const char *inputs;
        bool passes;
    } examples[] = {
        {"a: f32[6, 1]\nb: f32[6, 9][1, 6]", true},
        {"a: f32[6, 1]\nb: f32[6, 6][1, 6]", true},
        {"a: f32[5, 1]\nb: f32[5, 3][1, 5]", false}, // the recorded condition
        {"a: f32[6, 1]\nb: f32[4, 3][1, 4]", false},
        {"a: f32[4, 2]\nb: f32[4, 3][1, 4]", false},
        {"a: f32[4, 1]\nb: f32[4, 1][1, 4]", false},
        {"a: f32[4, 1]\nb: f32[4, 3]", false},
        {"a: f32[4, 1]+1\nb: f32[4, 3][1, 4]", false},
        {"a: f64[4, 1]\nb: f32[4, 3][1, 4]", false},
        {"a: f32[4]\nb: f32[4, 3][1, 4]", false},
        {"a: f32[4, 1]\nb: f32[4, 3][1, 4] @a", false},
    };
    mf_binding *bindings = mf_trace_hints(test_arena(), &trace);
    for (int i = 0; i < MF_COUNT(examples); i++)
        if (mf_guard_passes(&trace, test_case(examples[i].inputs)->inputs, bindings) !=
            examples[i].passes)
            fail_msg("wrong about\n%s", examples[i].inputs);
}

static void pointwise_on_contiguous_inputs_needs_no_condition(void **state) {
    (void)state;
    mf_trace trace = trace_of("a: f32[2, 3, 4, 5]\nb: f32[3, 1, 5]\nm: b8[5]\n"
                              "y = aten.add.Tensor(a, b)\nz = aten.where.self(m, y, a)\n"
                              "w = aten.mul_.Tensor(z, z)");
    assert_int_equal(trace.guard_count, 0);
}

static void redraws_lie_on_both_sides_of_a_condition(void **state) {
    (void)state;
    mf_trace trace = trace_of("x: f32[4, 6]\ny = aten.view.default(x, [3, 8])");
    mf_redraw_list drawn = mf_redraw_inputs(test_arena(), &trace, 8, 2);
    int with_24_elements = 0;
    for (int i = 0; i < drawn.count; i++)
        with_24_elements += mf_input_numel(drawn.items[i].inputs) == 24;
    assert_in_range(with_24_elements, 2, drawn.count - 1);
}

static void indices_stay_in_range(void **state) {
    (void)state;
    mf_case *c = test_case("x: f32[7]\ni: i64[2] = [6, -7]\nm: b8[2] = [False, True]");
    mf_input *resized = test_case("x: f32[4]\ni: i64[3]\nm: b8[3]")->inputs;
    mf_refit_contents(test_arena(), c, resized);
    assert_null(resized[0].contents);
    for (int i = 0; i < 3; i++) {
        assert_in_range(resized[1].contents[i].integer + 4, 0, 7);
        assert_int_equal(resized[2].contents[i].integer, i == 1);
    }
}

static bool differs_in_a_size(const mf_case *c, const mf_input *inputs) {
    for (int i = 0; i < c->input_count; i++)
        if (memcmp(inputs[i].sizes, c->inputs[i].sizes, (size_t)inputs[i].rank * 8) != 0)
            return true;
    return false;
}

static void every_input_passes_its_own_guard_and_most_redraws_do(void **state) {
    (void)state;
    const mf_catalogue *catalogue = test_catalogue();
    mf_arena arena = {0};
    int traces = 0, redraws = 0, passing_and_resized = 0;
    for (int seed = 0; traces < 3000; seed++) {
        const mf_op *op = catalogue->items[seed % catalogue->count];
        mf_arena_reset(&arena);
        mf_rng rng = mf_rng_seeded((uint64_t)seed, 0);
        mf_case *c = mf_case_new(&arena);
        mf_trace trace;
        if (!mf_generate_family_call(&(mf_maker){&arena, &rng, MF_SET_BUILTIN}, c, NULL, op) ||
            !trace_case(&arena, c, &trace))
            continue;
        traces++;
        mf_binding *bindings = mf_trace_hints(&arena, &trace);
        assert_true(mf_guard_passes(&trace, c->inputs, bindings));
        mf_redraw_list drawn = mf_redraw_inputs(&arena, &trace, 8, 2);
        for (const mf_redraw *r = drawn.items; r && r < drawn.items + drawn.count; r++, redraws++) {
            c->rerun_inputs = r->inputs;
            mf_error error;
            assert_true(mf_case_validate(c, &error));
            passing_and_resized +=
                mf_guard_passes(&trace, r->inputs, bindings) && differs_in_a_size(c, r->inputs);
        }
    }
    assert_true(redraws > 4 * traces && 2 * passing_and_resized > redraws);
    mf_arena_free(&arena);
}

static mf_verdict verdict_on(const mf_judge *judge, const char *text) {
    const mf_case *c = test_case(text);
    mf_verdict verdict;
    mf_error error;
    assert_true(mf_judge_cases(judge, test_arena(), &c, 1, &verdict, &error));
    return verdict;
}

static void a_branch_or_a_count_of_outputs_is_no_pin(void **state) {
    (void)state;
    mf_judge judge = symbolic_judge(&mf_meta_library);
    static const char *const cases[] = {
        "x: f32[3, 4]\ny = aten.unbind.int(x)",
        "x: f32[3, 4]\ny = aten.view.default(x, [3, 4])",
        "x: f32[3]\no: f32[4]\ny = aten.new_zeros.out(x, [4], out=o)",
        "x: f32[3]\nw: f32[40]\nn = aten.sym_size.int(x, 0)\ny = aten.unfold.default(w, 0, n, 1)",
    };
    for (int i = 0; i < MF_COUNT(cases); i++) {
        mf_verdict verdict = verdict_on(&judge, cases[i]);
        assert_int_equal(verdict.mismatch_count, 0);
        assert_true(verdict.guard_misses > 0);
    }
}

typedef struct planted {
    const char *name, *other_ops;
    mf_kind kind;
    int calls; // of the minimal case
} planted;

static void assert_small(const mf_case *c, const mf_input *inputs, int64_t largest) {
    for (int i = 0; i < c->input_count; i++)
        for (int d = 0; d < inputs[i].rank; d++)
            assert_in_range(inputs[i].sizes[d], 0, largest);
}

static void assert_replays_alone(const planted *fault, const mf_finding *finding) {
    const mf_case *c = test_case(finding->case_text);
    assert_in_range(c->call_count, 1, fault->calls);
    assert_small(c, c->inputs, 3);
    mf_judge faulty = test_isolated_judge(test_planted_library(fault->name));
    mf_judge sound = test_isolated_judge(&mf_meta_library);
    if (fault->kind != MF_KIND_BOUND) {
        assert_non_null(c->rerun_inputs);
        assert_small(c, c->rerun_inputs, 6);
    }
    mf_verdict verdict = verdict_on(&faulty, finding->case_text);
    assert_non_null(mf_verdict_find(&verdict, finding->key));
    assert_int_equal(verdict_on(&sound, finding->case_text).mismatch_count, 0);
}

static void is_found_and_shrunk(void **state) {
    const planted *fault = *state;
    const char *ops =
        mf_arena_printf(test_arena(), "%s,%s", test_planted_ops(fault->name), fault->other_ops);
    mf_campaign_settings settings =
        test_settings(symbolic_judge(test_planted_library(fault->name)), ops, 1500);
    mf_campaign *campaign = test_campaign(&settings);
    assert_true(campaign->findings.count > 0);
    for (int i = 0; i < campaign->findings.count; i++) {
        const mf_finding *finding = campaign->findings.items[i];
        assert_int_equal(finding->mismatch.kind, fault->kind);
        assert_replays_alone(fault, finding);
    }
    mf_campaign_free(campaign);
}

int main(void) {
    static planted faults[] = {
        {"wrong-formula", "aten.t.default", MF_KIND_GUARD, 1},
        {"dropped-guard", "aten.t.default", MF_KIND_GUARD, 1},
        {"dropped-check", "aten.t.default", MF_KIND_GUARD, 1},
        {"specialized", "aten.t.default", MF_KIND_SPECIALIZED, 1},
        {"bound", "aten.t.default", MF_KIND_BOUND, 1},
        {"stale-symbol", "aten.nonzero.default", MF_KIND_BOUND, 4},
    };
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inputs_generalise),
        cmocka_unit_test(the_guard_tells_inputs_apart),
        cmocka_unit_test(pointwise_on_contiguous_inputs_needs_no_condition),
        cmocka_unit_test(redraws_lie_on_both_sides_of_a_condition),
        cmocka_unit_test(indices_stay_in_range),
        cmocka_unit_test(every_input_passes_its_own_guard_and_most_redraws_do),
        cmocka_unit_test(a_branch_or_a_count_of_outputs_is_no_pin),
        cmocka_unit_test_prestate(is_found_and_shrunk, &faults[0]),
        cmocka_unit_test_prestate(is_found_and_shrunk, &faults[1]),
        cmocka_unit_test_prestate(is_found_and_shrunk, &faults[2]),
        cmocka_unit_test_prestate(is_found_and_shrunk, &faults[3]),
        cmocka_unit_test_prestate(is_found_and_shrunk, &faults[4]),
        cmocka_unit_test_prestate(is_found_and_shrunk, &faults[5]),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
