#include "reports/markdown.h"

#include <string.h>

#include "core/base/printable.h"

// The fence is longer than any run of backticks inside, so that no text can end it.
static void add_fence(mf_text *out, size_t shortest, const char *inside) {
    size_t fence = shortest;
    for (const char *run = strchr(inside, '`'); run; run = strchr(run + strspn(run, "`"), '`'))
        fence = (size_t)mf_max((int64_t)fence, (int64_t)strspn(run, "`") + 1);
    for (size_t i = 0; i < fence; i++)
        mf_text_add_char(out, '`');
}

void mf_markdown_block(mf_text *out, const char *language, const char *lines) {
    add_fence(out, 3, lines);
    mf_text_printf(out, "%s\n", language);
    mf_add_printable_lines(out, lines);
    mf_text_add(out, mf_ends_with(lines, "\n") ? "" : "\n");
    add_fence(out, 3, lines);
    mf_text_add(out, "\n\n");
}

void mf_markdown_code(mf_text *out, const char *text) {
    const char *padding = strchr(text, '`') ? " " : "";
    add_fence(out, 1, text);
    mf_text_add(out, padding);
    mf_add_printable(out, text);
    mf_text_add(out, padding);
    add_fence(out, 1, text);
}

void mf_markdown_inline(mf_text *out, const char *text) {
    mf_text clean = {0};
    mf_add_printable(&clean, text);
    for (const char *at = mf_text_string(&clean); *at; at++) {
        if (strchr("<>&@", *at))
            mf_text_printf(out, "&#%d;", *at);
        else
            mf_text_printf(out, "%s%c", strchr("\\`*_[]|~#$!", *at) ? "\\" : "", *at);
    }
    mf_text_free(&clean);
}
