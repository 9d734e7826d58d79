// The mutator of libFuzzer and AFL++.
#include "tests/support/test.h"

#include <stdlib.h>

#include "fuzz/mutator.h"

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

static mf_case_list parse(const char *text) {
    return mf_subject_parse(&mutator.subject, test_arena(), (const uint8_t *)text, strlen(text));
}

// Fails unless every case in the text is one that the target runs.
static mf_case_list parse_mutants(const char *text) {
    int count = 1;
    for (const char *at = text; (at = strstr(at, "\ncase\n")); at++)
        count++;
    mf_case_list cases = parse(text);
    if (cases.count != count)
        fail_msg("%d of %d cases are fit to run in\n%s", cases.count, count, text);
    return cases;
}

static const char *print(const mf_case *c) {
    mf_text text = {0};
    mf_case_print(&text, c);
    const char *printed = mf_arena_strdup(test_arena(), text.data);
    mf_text_free(&text);
    return printed;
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
        assert_int_equal(parse(inputs[i]).count, 0);
        assert_true(parse_mutants(mutate(inputs[i], MF_LONGEST_ENGINE_INPUT)).count > 1);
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
    for (int i = 0; i < 20; i++) {
        mf_case_list mutants = parse_mutants(
            mutate("x: f32[37]\nz: f32[37] = aten.neg.default(x)\n", MF_LONGEST_ENGINE_INPUT));
        for (int k = 0; k < mutants.count; k++) {
            const mf_case *c = mutants.items[k];
            assert_int_equal(c->calls[0].expectation_count, 0);
            changed += c->call_count == 1 && strstr(print(c), "37");
            extended += c->call_count == 2 && mf_case_uses_result(c, 0);
        }
    }
    assert_true(changed > 0);
    assert_true(extended > 0);
}

static void every_case_of_an_input_has_descendants(void **state) {
    (void)state;
    const char *input = "x: f32[137]\ny = aten.neg.default(x)\n\ncase\n"
                        "x: f32[141]\ny = aten.neg.default(x)\n";
    int of_first = 0, of_second = 0;
    for (int i = 0; i < 20; i++) {
        const char *text = mutate(input, MF_LONGEST_ENGINE_INPUT);
        of_first += strstr(text, "f32[137]") != NULL;
        of_second += strstr(text, "f32[141]") != NULL;
    }
    assert_true(of_first > 0 && of_second > 0);
}

static void lineages_stay_well_formed_and_short(void **state) {
    (void)state;
    int longest = 0;
    const char *text = "";
    for (int i = 0; i < 300; i++) {
        mf_case_list mutants = parse_mutants(mutate(text, MF_LONGEST_ENGINE_INPUT));
        assert_int_equal(mutator.cases.count, mutants.count);
        longest = i % 20 == 0 ? 0 : longest;
        for (int k = 0; k < mutants.count; k++) {
            const mf_case *c = mutants.items[k];
            assert_true(mf_case_equal(c, mutator.cases.items[k]));
            assert_in_range(c->call_count, 1, MF_MAX_GENERATED_CALLS);
            if (c->call_count >= longest)
                text = print(c);
            longest = (int)mf_max(longest, c->call_count);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_bytes_give_a_case_of_a_selected_op),
        cmocka_unit_test(mutants_keep_to_the_size_limit),
        cmocka_unit_test(a_seed_is_changed_and_extended_without_its_annotations),
        cmocka_unit_test(every_case_of_an_input_has_descendants),
        cmocka_unit_test(lineages_stay_well_formed_and_short),
    };
    return cmocka_run_group_tests(tests, open_mutator, NULL);
}
