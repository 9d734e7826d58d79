// What a run covered, and what it did not, in words.
#pragma once

#include "reports/summary.h"

// "1,234,567".
void mf_add_grouped_digits(mf_text *text, int64_t number);
// "1,234 calls", "1 call".
void mf_add_count(mf_text *text, int64_t count, const char *noun);
// "Title (3): a, b, c", as a line. Nothing if there are none.
void mf_add_names(mf_text *text, const char *title, const char *const *names, int count);
// Lines on the ops that were not tested, the calls that were compared, and those that were not.
void mf_add_counts(mf_text *text, const json_t *results);
