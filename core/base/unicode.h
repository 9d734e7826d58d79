// Turns bytes into valid UTF-8. The C library's iconv does the decoding.
#pragma once

#include "core/base/text.h"

// Appends the contents of a text file, which is UTF-16 if it starts with that byte order mark and
// otherwise UTF-8. A byte that is not valid UTF-8 is read as Latin-1, and invalid or truncated
// UTF-16 becomes U+FFFD. A byte order mark is kept, as U+FEFF.
void mf_add_decoded(mf_text *out, const char *bytes, size_t length);
// Appends `text`, with U+FFFD in place of whatever is not valid UTF-8.
void mf_add_valid_utf8(mf_text *out, const char *text);
// Writes one to four bytes, and returns their end. A number that is not a character gives U+FFFD.
char *mf_utf8_encode(char *out, uint32_t code_point);
