// Lets a test state what it expects of a case as text.
#pragma once

#include "tests/support/test.h"

static inline const char *printed_case(const mf_case *c) {
    mf_text text = {.arena = test_arena()};
    mf_case_print(&text, c);
    return mf_text_string(&text);
}

// Also checks that the case is well formed, and that the text reads back as the same case.
static inline void assert_prints(const mf_case *c, const char *expected) {
    mf_error error;
    if (!mf_case_validate(c, &error))
        fail_msg("%s", error.message);
    assert_string_equal(printed_case(c), expected);
    assert_true(mf_case_equal(c, test_case(expected)));
}
