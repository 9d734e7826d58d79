// Properties of the shrinker, on generated programs of every op.
#include "tests/support/test.h"

#include "core/tensor/sparse.h"
#include "harness/generate/generate.h"
#include "harness/triage/same_mismatch.h"
#include "harness/triage/shrink/shrinker.h"
#include "kernels/library.h"
#include "tests/support/campaigns.h"

enum { PROGRAMS = 400, PROBES = 120 };

static const mf_op *refused_op;
static mf_backend *watched_real;

static mf_status refuse_one_op(const void *kernel, mf_frame *frame) {
    return frame->op == refused_op ? mf_refuse(frame, MF_INVALID, "refused")
                                   : mf_meta_library.call(kernel, frame);
}

// Every draft that is run must also survive being printed and read back.
static bool check_and_run(mf_backend *backend, const mf_case *const *cases, int count,
                          const mf_run_options *options, mf_answer *answers, mf_error *error) {
    (void)backend;
    assert_round_trips(cases[0]);
    return watched_real->run(watched_real, cases, count, options, answers, error);
}

// Up to `calls` calls that the real side accepts; fewer if it refuses one.
static mf_case *generate_program(const mf_maker *maker, const mf_campaign_settings *settings,
                                 int calls) {
    mf_case *c = mf_case_new(maker->arena);
    mf_answer answer;
    mf_error error;
    do {
        mf_generate_call(maker, c, c->call_count ? &answer : NULL,
                         settings->ops.items[mf_rng_below(maker->rng, settings->ops.count)]);
        assert_true(watched_real->run(watched_real, &(const mf_case *){c}, 1,
                                      &settings->judge.policy.run, &answer, &error));
    } while (c->call_count < calls && mf_answer_is_ok(&answer, c));
    return c;
}

static void every_step_is_well_formed_and_the_result_is_no_heavier(void **state) {
    (void)state;
    mf_kernel_library library = mf_meta_library;
    library.call = refuse_one_op;
    mf_campaign_settings settings = test_settings(test_judge(&library), "aten.*", 0);
    watched_real = settings.judge.pair.real;
    mf_backend checking = *watched_real;
    checking.run = check_and_run;
    settings.judge.pair.real = &checking;

    int shrunk = 0, left_with_one_call = 0;
    for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
        mf_arena arena = {0};
        mf_error error;
        mf_rng rng = mf_rng_seeded(seed, 0);
        mf_case *c = generate_program(&(mf_maker){&arena, &rng, MF_SET_BUILTIN}, &settings,
                                      1 + (int)(seed % 4));
        refused_op = mf_last_subject(c)->op;
        mf_mismatch wanted = {.kind = MF_KIND_REJECTS_VALID,
                              .call = c->call_count - 1,
                              .operand = MF_NONE,
                              .slot = MF_NONE};
        mf_same_mismatch same = mf_same_mismatch_as(&settings.judge, mf_mismatch_key(c, &wanted));
        mf_shrinker s = {&same.predicate, settings.judge.pair.real, settings.judge.policy.run,
                         .error = &error};
        if (mf_shrinker_adopt(&s, c)) {
            mf_complexity before = s.complexity;
            s.probes_left = PROBES;
            mf_shrink(&s);
            assert_int_equal(s.malformed, 0);
            assert_false(mf_is_less_complex(before, s.complexity));
            assert_true(mf_trigger_covers(s.traits, mf_find_trigger(&s)));
            assert_true(mf_shrinker_adopt(&s, s.best));
            shrunk++;
            int calls = 1;
            for (int i = 0; i < s.best->call_count - 1; i++)
                calls += !mf_op_declares_sparse(s.best->calls[i].op);
            left_with_one_call += calls == 1;
        }
        mf_shrinker_free(&s);
        mf_arena_free(&arena);
    }
    assert_true(shrunk > PROGRAMS / 2);
    assert_true(left_with_one_call >= shrunk * 98 / 100);
}

static void assert_resized(const char *before, int dim, int64_t size, const char *after) {
    mf_input input = test_case(before)->inputs[0];
    mf_resize_dim(test_arena(), &input, dim, size);
    assert_true(mf_input_equal(&input, &test_case(after)->inputs[0]));
}

static void resizing_keeps_the_character_of_a_layout(void **state) {
    (void)state;
    assert_resized("x: f32[4, 5]", 1, 2, "x: f32[4, 2]");
    assert_resized("x: f32[4, 5][1, 4]", 0, 2, "x: f32[2, 5][1, 2]");
    assert_resized("x: f32[4, 5][0, 1]", 1, 2, "x: f32[4, 2][0, 1]");
    assert_resized("x: f32[4, 5][6, 1]", 1, 2, "x: f32[4, 2][3, 1]");
    assert_resized("x: f32[4, 5][2, 1]", 1, 2, "x: f32[4, 2][1, 1]");
    assert_resized("x: i64[2, 3] = [1, 2, 3, 4, 5, 6]", 1, 2, "x: i64[2, 2] = [1, 2, 4, 5]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_step_is_well_formed_and_the_result_is_no_heavier),
        cmocka_unit_test(resizing_keeps_the_character_of_a_layout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
