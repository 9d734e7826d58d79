#include "tests/support/test.h"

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
