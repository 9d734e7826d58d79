// Case files that are safe to show on a terminal.
#pragma once

#include "core/base/text.h"

// Appends the text of cases with no control character but newlines. It reads back as the same
// cases: in a string they become escapes, and only comments and case names lose them.
void mf_add_printable_cases(mf_text *text, const char *cases);
