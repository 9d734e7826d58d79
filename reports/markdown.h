// Puts a user's text into Markdown so that it stays text.
#pragma once

#include "core/base/text.h"

// A fenced block, and a blank line after it.
void mf_markdown_block(mf_text *out, const char *language, const char *lines);
// A code span within a line.
void mf_markdown_code(mf_text *out, const char *text);
// Text within a line or a table cell.
void mf_markdown_inline(mf_text *out, const char *text);
