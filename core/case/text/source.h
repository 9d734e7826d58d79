// Turns a file, however it was saved, into the plain text that the scanner reads.
#pragma once

#include "core/base/text.h"

// Fills `text` with UTF-8 that has "\n" line ends, and no byte order marks or colour codes.
// mf_add_decoded says which encodings `bytes` may be in.
void mf_source_normalize(mf_text *text, const char *bytes, size_t length);
