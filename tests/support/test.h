// Included first by every C test: cmocka, and helpers for writing cases as text.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/case_text.h"

// Both last until the program ends.
mf_arena *test_arena(void);
mf_catalogue *test_catalogue(void);
// Parses one case, or fails the test with the parser's message.
mf_case *test_case(const char *text);
