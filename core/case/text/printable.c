#include "core/case/text/printable.h"

#include "core/base/printable.h"
#include "core/case/text/scanner.h"
#include "core/case/text/source.h"

// A quote in a comment or a case name is taken for a string's too, which does no harm there.
void mf_add_printable_cases(mf_text *text, const char *cases) {
    mf_text source = {0};
    mf_source_normalize(&source, cases, strlen(cases));
    char quote = '\0';
    bool follows_backslash = false;
    for (const char *at = mf_text_string(&source); *at;) {
        int control = *at == '\n' ? 0 : mf_control_length(at);
        if (control && quote) {
            mf_text_add(text, follows_backslash ? "\\" : ""); // that one stood for itself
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
