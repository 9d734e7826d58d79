// Keeps control characters in users' text from reaching a terminal or a report. Here those are
// the C0 and C1 codes, DEL, Unicode's line separators and its bidirectional controls.
#pragma once

#include <stdio.h>

#include "core/base/text.h"

// The length of the control character that the UTF-8 text at `at` starts with, or 0.
int mf_control_length(const char *at);
// Appends that character as `\u001b`, which JSON, Python and cases all read in a string.
void mf_add_control_escape(mf_text *text, const char *at);

// Appends `string` with a space for each tab and newline, `?` for each other control character, and
// U+FFFD for each byte that is not UTF-8. One character replaces one, so columns stay aligned.
void mf_add_printable(mf_text *text, const char *string);
// Likewise, but newlines are kept.
void mf_add_printable_lines(mf_text *text, const char *lines);
// Whether mf_add_printable would leave it as it is.
bool mf_is_printable(const char *string);
// Prints one printable line, and a newline after it.
void mf_print_line(FILE *out, const char *format, ...) MF_PRINTF(2);
