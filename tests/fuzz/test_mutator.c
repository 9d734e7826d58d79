// The mutator of libFuzzer and AFL++.
#include "tests/support/test.h"

#include <stdlib.h>

#include "fuzz/mutator.h"
#include "harness/engines/job.h"

static mf_mutator mutator;

static int open_mutator(void **state) {
    (void)state;
    setenv(MF_ENV_OPS, "add,mm,neg,view:*", 1);
    mf_mutator_open(&mutator, 1);
    return 0;
}

static const char *mutate(const char *text, size_t max_size) {
    const mf_text *mutant = mf_mutate_text(&mutator, (const uint8_t *)text, strlen(text), max_size);
    assert_in_range(mutant->length, 1, max_size);
    return mf_arena_strdup(test_arena(), mutant->data);
}

static const mf_case *parse(const char *text) {
    return mf_subject_parse(&mutator.subject, test_arena(), (const uint8_t *)text, strlen(text));
}

static void any_bytes_give_a_case_of_a_selected_op(void **state) {
    (void)state;
    static const char *const inputs[] = {
        "",
        "\xff\xfe((",
        "x: f32[1]\n",
        "x: f32[2]\ny = aten.exp.default(x)\n",
        "x: f32[2]\ny = aten.neg.default(x, x, x)\n",
    };
    for (int i = 0; i < MF_COUNT(inputs); i++) {
        assert_null(parse(inputs[i]));
        assert_non_null(parse(mutate(inputs[i], MF_LONGEST_ENGINE_INPUT)));
    }
}

static void mutants_keep_to_the_size_limit(void **state) {
    (void)state;
    for (size_t max_size = 1; max_size < 200; max_size++)
        mutate("x: f32[2]\ny = aten.neg.default(x)\n", max_size);
}

static void a_seed_is_changed_and_extended_without_its_annotations(void **state) {
    (void)state;
    int changed = 0, extended = 0;
    for (int i = 0; i < 300; i++) {
        const char *text =
            mutate("x: f32[37]\nz: f32[37] = aten.neg.default(x)\n", MF_LONGEST_ENGINE_INPUT);
        const mf_case *c = parse(text);
        assert_non_null(c);
        assert_int_equal(c->calls[0].expectation_count, 0);
        changed += c->call_count == 1 && strstr(text, "37");
        extended += c->call_count == 2 && mf_case_uses_result(c, 0);
    }
    assert_true(changed > 0);
    assert_true(extended > 0);
}

static void lineages_stay_well_formed_and_short(void **state) {
    (void)state;
    int longest = 0;
    const char *text = "";
    for (int i = 0; i < 3000; i++) {
        const char *mutant = mutate(text, MF_LONGEST_ENGINE_INPUT);
        const mf_case *c = parse(mutant);
        if (!c)
            fail_msg("%s became\n%s", text, mutant);
        bool starts_anew = i % 100 == 0;
        if (starts_anew || c->call_count >= longest)
            text = mutant;
        longest = starts_anew ? 0 : (int)mf_max(longest, c->call_count);
        assert_in_range(c->call_count, 1, MF_MAX_GENERATED_CALLS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_bytes_give_a_case_of_a_selected_op),
        cmocka_unit_test(mutants_keep_to_the_size_limit),
        cmocka_unit_test(a_seed_is_changed_and_extended_without_its_annotations),
        cmocka_unit_test(lineages_stay_well_formed_and_short),
    };
    return cmocka_run_group_tests(tests, open_mutator, NULL);
}
