// Turns a file, however it was saved, into the plain text that the scanner reads.
#pragma once

#include "core/base/text.h"

// Fills `text` with UTF-8 that has "\n" line ends and no colour codes. `bytes` may be UTF-8, or
// UTF-16 with a byte order mark; any other byte is Latin-1.
void mf_source_normalize(mf_text *text, const char *bytes, size_t length);
// Writes one to four bytes, and returns their end.
char *mf_utf8_encode(char *out, uint32_t code_point);
