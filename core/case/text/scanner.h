// A cursor over case text: spaces, names, brackets, literals, and errors that point at a column.
// On bad input, a function sets the error and returns false. The `accept` functions are different:
// they return false without an error when something else comes next.
#pragma once

#include "core/base/characters.h"
#include "core/case/text.h"

// A file, or a part of one that is read by itself.
typedef struct mf_excerpt {
    const char *text; // NUL-terminated
    size_t length;
    int line;   // of the file, at the start of the text
    int column; // the characters of that line that come before the text
} mf_excerpt;

typedef struct mf_scanner {
    const mf_excerpt *excerpt;
    const char *text, *end; // of the excerpt
    const char *at;
    int depth; // of brackets, inside which a line end is just a space
    const char *file;
    const char *counted; // `line` is the line of this position
    int line;
    mf_arena *arena;
    mf_error *error;   // NULL while failures are expected, and only their cause is wanted
    const char *cause; // of the last failure, without its place
} mf_scanner;

// A piece of the text.
typedef struct mf_span {
    const char *start;
    int length;
} mf_span;

// Gives the arguments for a "%.*s" in a message, cutting a long span short.
#define MF_QUOTED(span) (int)mf_min((span).length, 100), (span).start

static inline bool mf_span_is(mf_span span, const char *text) {
    return (size_t)span.length == strlen(text) && memcmp(span.start, text, strlen(text)) == 0;
}

static inline char *mf_span_string(mf_arena *arena, mf_span span) {
    return mf_arena_strndup(arena, span.start, (size_t)span.length);
}

// Puts the cursor at the start of `excerpt`, which must outlive the case being read.
void mf_scan_open(mf_scanner *s, const mf_excerpt *excerpt);

// `where` is in the excerpt that is open.
bool mf_scan_fail(mf_scanner *s, const char *where, const char *format, ...) MF_PRINTF(3);
// Fails with "expected WHAT, but found ...", at the cursor.
bool mf_scan_expected(mf_scanner *s, const char *what);
// Returns "; did you mean `NAME`?", or "" for NULL.
const char *mf_scan_did_you_mean(mf_scanner *s, const char *name);
int mf_scan_line(mf_scanner *s, const char *where);

// Returns the length in bytes of the ASCII or Unicode space at `at`, or 0 if there is none.
int mf_space_length(const char *at);
void mf_scan_skip_space(mf_scanner *s);

// Skips spaces and comments, and returns the next character.
static inline char mf_scan_peek(mf_scanner *s) {
    if (*s->at == ' ')
        s->at++;
    unsigned char c = (unsigned char)*s->at;
    if (c <= '#' || c == '\\' || c >= 0x80)
        mf_scan_skip_space(s);
    return *s->at;
}

static inline bool mf_scan_accept(mf_scanner *s, char c) {
    if (mf_scan_peek(s) != c)
        return false;
    s->at++;
    return true;
}

bool mf_scan_accept_text(mf_scanner *s, const char *text);
// Accepts `=`, but not `==`.
bool mf_scan_accept_equals(mf_scanner *s);
// Both return an empty span when no name comes next. A path is names joined by `.` or `::`.
mf_span mf_scan_name(mf_scanner *s);
mf_span mf_scan_path(mf_scanner *s);
// Reads `name =`, as before a keyword argument, and returns the name; or else an empty span.
mf_span mf_scan_keyword(mf_scanner *s);
// Skips Python code until, outside its brackets, it meets a line end, a `;`, a closing bracket or,
// if `stop_at_comma`, a `,`.
bool mf_scan_skip_code(mf_scanner *s, bool stop_at_comma);

// Returns the characters in the UTF-8 text from `start` to `end`.
int mf_count_characters(const char *start, const char *end);

// Reads comma-separated items, from the `(`, `[` or `{` at the cursor to its partner.
typedef bool mf_item_reader(void *context);
bool mf_scan_items(mf_scanner *s, mf_item_reader *read_item, void *context);

// Whether digits come next, perhaps after a point or a minus sign.
bool mf_scan_at_number(mf_scanner *s);
bool mf_scan_number(mf_scanner *s, mf_value *value);
bool mf_scan_string(mf_scanner *s, mf_value *value);
// Recognises `None`, `True`, `False`, `inf`, `nan`, `infj` and `nanj`.
bool mf_named_literal(mf_span name, mf_value *value);
