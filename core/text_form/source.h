// Turns a file, however it was saved, into the plain text that the scanner reads.
#pragma once

#include "core/text.h"

// Appends UTF-8 with "\n" line ends and no colour codes. `bytes` may be UTF-8, or UTF-16 with a
// byte order mark; a byte that is not UTF-8 is read as Latin-1.
void mf_source_decode(mf_text *text, const char *bytes, size_t length);
// Writes one to four bytes, and returns their end.
char *mf_utf8_encode(char *out, uint32_t code_point);
