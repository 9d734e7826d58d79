#include "reports/markdown.h"

#include <string.h>

#include "core/base/unicode.h"

// The fence is longer than any run of backticks inside, so that no text can end it.
void mf_markdown_block(mf_text *out, const char *language, const char *lines) {
    size_t fence = 3;
    for (const char *run = strchr(lines, '`'); run; run = strchr(run + strspn(run, "`"), '`'))
        fence = (size_t)mf_max((int64_t)fence, (int64_t)strspn(run, "`") + 1);
    for (size_t i = 0; i < fence; i++)
        mf_text_add_char(out, '`');
    mf_text_printf(out, "%s\n", language);
    mf_add_valid_utf8(out, lines);
    mf_text_add(out, mf_ends_with(lines, "\n") ? "" : "\n");
    for (size_t i = 0; i < fence; i++)
        mf_text_add_char(out, '`');
    mf_text_add(out, "\n\n");
}

void mf_markdown_inline(mf_text *out, const char *text) {
    mf_text clean = {0};
    mf_add_valid_utf8(&clean, text);
    for (const char *at = mf_text_string(&clean); *at; at++) {
        if ((unsigned char)*at < ' ')
            mf_text_add_char(out, ' ');
        else if (strchr("<>&@", *at))
            mf_text_printf(out, "&#%d;", *at);
        else
            mf_text_printf(out, "%s%c", strchr("\\`*_[]|~#$!", *at) ? "\\" : "", *at);
    }
    mf_text_free(&clean);
}
