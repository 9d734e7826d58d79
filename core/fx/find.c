#include "core/fx/find.h"

#include "core/case/text/scanner.h"

// Where the message starts in a line of `TORCH_LOGS` output, or NULL if it is no such line:
// "I0102 03:04:05.678 910 torch/file.py:11] [0/0] [__aot_graphs] message".
static char *log_message(char *line, const char *end) {
    const char *level = line + (mf_starts_with(line, "[rank") ? strcspn(line, ":\n") : 0);
    level += *level == ':';
    if (end - level < 6 || !strchr("VDIWE", *level) || strspn(level + 1, "0123456789") != 4 ||
        mf_space_length(level + 5) == 0)
        return NULL;
    char *artifact = memmem(line, (size_t)(end - line), "[__", 3);
    char *closing = artifact ? memchr(artifact + 1, ']', (size_t)(end - artifact - 1)) : NULL;
    return closing ? closing + 1 : NULL;
}

// The logger puts one space before a message, and Python indents by four more. In text copied from
// a web page, they may be no-break spaces.
static bool is_indented(const char *message) {
    int spaces = 0;
    for (; mf_space_length(message) > 0; spaces++)
        message += mf_space_length(message);
    return spaces >= 5;
}

// In a log, the graphs are the indented messages.
void mf_keep_only_graphs(char *text) {
    for (char *line = strstr(text, "[__") ? text : NULL; line;) {
        char *end = line + strcspn(line, "\n"), *message = log_message(line, end);
        if (message)
            memset(line, ' ', (size_t)((is_indented(message) ? message : end) - line));
        line = *end ? end + 1 : NULL;
    }
}
