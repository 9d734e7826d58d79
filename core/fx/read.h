// Reads a user's file, in which any case may be a graph that PyTorch printed. See
// docs/reference/graphs.md.
#pragma once

#include "core/case/text.h"

// Appends the cases in `text` to `cases`. Errors read "FILE:LINE:COLUMN: cause". A graph that
// cannot be used is an error only in a text that has no other case.
bool mf_cases_parse(mf_arena *arena, const mf_catalogue *catalogue, const char *text, size_t length,
                    const mf_parse_options *options, mf_case_list *cases, mf_error *error);
// Fills `text` with what mf_cases_parse sees of a file's bytes, line for line: UTF-8 with "\n" line
// ends, and without colour codes.
void mf_source_decode(mf_text *text, const char *bytes, size_t length);
