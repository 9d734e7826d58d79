#include "core/case/text/printable.h"

#include "core/base/printable.h"
#include "core/case/text/scanner.h"
#include "core/case/text/source.h"

// A quote in a comment or a case name is mistaken for the start of a string. That is harmless: the
// control characters after it only become escapes.
void mf_add_printable_cases(mf_text *text, const char *cases) {
    mf_text source = {0};
    mf_source_normalize(&source, cases, strlen(cases));
    char quote = '\0';
    bool follows_backslash = false;
    for (const char *at = mf_text_string(&source); *at;) {
        int control = *at == '\n' ? 0 : mf_control_length(at);
        if (control && quote) {
            // A backslash before a control character is literal, so it now needs escaping.
            mf_text_add(text, follows_backslash ? "\\" : "");
            mf_add_control_escape(text, at);
        } else if (control) {
            mf_text_add_char(text, mf_space_length(at) > 0 ? ' ' : '?');
        } else {
            mf_text_add_char(text, *at);
        }
        if (*at == '\n' || (*at == quote && !follows_backslash))
            quote = '\0';
        else if (!quote && (*at == '\'' || *at == '"'))
            quote = *at;
        follows_backslash = *at == '\\' && !follows_backslash;
        at += control ? control : 1;
    }
    mf_text_free(&source);
}
