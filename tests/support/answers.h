// The built-in sides' answers to one case. A test edits them to describe any pair of backends, and
// then compares them.
#pragma once

#include "harness/check/judge.h"

typedef struct test_answers {
    mf_case *c;
    mf_backend fake, real; // with no capabilities
    mf_answer fake_answer, real_answer;
    mf_verdict verdict; // a test may set its `backed` and `variations`
} test_answers;

// Answers from `meta` and `reference`. They last until the program ends.
test_answers *test_answer(const char *text);
// The same with symbolic sizes on the fake side.
test_answers *test_answer_symbolically(const char *text);
// Answers from `reference` on both sides, with values.
test_answers *test_answer_with_values(const char *text);

// The first output of a call.
mf_observed *test_fake_output(test_answers *t, int call);
mf_observed *test_real_output(test_answers *t, int call);
// Ends an answer at this call, with this status.
void test_refuse(mf_answer *answer, int call, mf_status status);
// Gives the call a copy of its op, to edit.
mf_op *test_edit_op(test_answers *t, int call);
// Gives an operand of the call a state after it, to edit.
mf_observed *test_edit_operand(mf_answer *answer, int call, int operand);
// Returns a copy of `sizes` with one item replaced.
const mf_size *test_with_size(const mf_size *sizes, int count, int dim, mf_size size);

// The mismatches, as in "stride, alias by real". If there are none, this is the name of the reason
// that a call was skipped, "stops" if later calls were left out, or else "agree".
const char *test_verdict_text(const mf_verdict *verdict);
// Compares the answers as they are now, and returns that text.
const char *test_compare(test_answers *t);

#define assert_compares(t, expected) assert_string_equal(test_compare(t), expected)
