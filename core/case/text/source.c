#include "core/case/text/source.h"

#include "core/base/characters.h"
#include "core/base/unicode.h"

// Files that were joined together have these in the middle too.
static const char byte_order_mark[] = "\xef\xbb\xbf";

// The length of the byte order mark, or of a terminal's code such as "\033[1;31m", at `at`; else 0.
static size_t invisible_length(const char *at) {
    if (*at == *byte_order_mark && mf_starts_with(at, byte_order_mark))
        return strlen(byte_order_mark);
    if (at[0] != '\033' || at[1] != '[')
        return 0;
    size_t length = 2 + strspn(at + 2, "0123456789;?");
    return mf_is_name_start(at[length]) ? length + 1 : 0;
}

void mf_source_normalize(mf_text *text, const char *bytes, size_t length) {
    mf_add_decoded(text, bytes, length);
    const char *end = text->data + text->length;
    // Most texts have nothing to change, and this skips them whole.
    char *out = text->data + strcspn(text->data, "\r\033\xef");
    for (const char *at = out; at < end;) {
        size_t invisible = invisible_length(at);
        if (invisible > 0) {
            at += invisible;
        } else if (*at == '\r') {
            at += at[1] == '\n' ? 2 : 1;
            *out++ = '\n';
        } else {
            *out++ = *at++;
        }
    }
    mf_text_set_length(text, (size_t)(out - text->data));
}
