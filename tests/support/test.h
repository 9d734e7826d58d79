// Included first by every C test: cmocka, and helpers for writing cases as text.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/case/text.h"

// Both last until the program ends.
mf_arena *test_arena(void);
mf_catalogue *test_catalogue(void);
// Parses one case, or fails the test with the parser's message.
mf_case *test_case(const char *text);
// Fails the test if there is no such op.
const mf_op *test_op(const char *name);
// "s0, 2"
const char *test_sizes_text(const mf_size *sizes, int count);
// Checks that a case is well formed, and that its text reads back as the same case.
void assert_round_trips(const mf_case *c);
