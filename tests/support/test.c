#include "tests/support/test.h"

#include "core/fx/read.h"
#include "core/tensor/shape_env.h"

mf_arena *test_arena(void) {
    static mf_arena arena;
    return &arena;
}

mf_catalogue *test_catalogue(void) {
    static mf_catalogue *catalogue;
    if (!catalogue)
        catalogue = mf_catalogue_new();
    return catalogue;
}

mf_case *test_case(const char *text) {
    mf_case_list cases = {0};
    mf_error error;
    mf_parse_options options = {.file = "test"};
    if (!mf_cases_parse(test_arena(), test_catalogue(), text, strlen(text), &options, &cases,
                        &error))
        fail_msg("%s", error.message);
    assert_int_equal(cases.count, 1);
    return cases.items[0];
}

const mf_op *test_op(const char *name) {
    const mf_op *op = mf_catalogue_find(test_catalogue(), name);
    assert_non_null(op);
    return op;
}

const char *test_sizes_text(const mf_size *sizes, int count) {
    const char *text = "";
    for (int i = 0; i < count; i++)
        text = mf_arena_printf(test_arena(), "%s%s%s", text, i ? ", " : "",
                               mf_size_string(test_arena(), sizes[i]));
    return text;
}

void assert_round_trips(const mf_case *c) {
    mf_error error;
    if (!mf_case_validate(c, &error))
        fail_msg("%s", error.message);
    mf_arena arena = {0};
    mf_text text = {0};
    mf_case_print(&text, c);
    const mf_case *again =
        mf_case_parse(&arena, test_catalogue(), mf_text_string(&text), text.length);
    if (!again || !mf_case_equal(c, again))
        fail_msg("does not read back:\n%s", mf_text_string(&text));
    mf_text_free(&text);
    mf_arena_free(&arena);
}
