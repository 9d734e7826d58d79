#include "core/case/text/scanner.h"

#include "core/base/printable.h"

// How much of a long line an error shows on each side of the caret, in bytes.
enum { CONTEXT = 60 };

static bool is_continuation_byte(char c) {
    return ((unsigned char)c & 0xc0) == 0x80;
}

int mf_count_characters(const char *start, const char *end) {
    int count = 0;
    for (; start < end; start++)
        count += !is_continuation_byte(*start);
    return count;
}

void mf_scan_open(mf_scanner *s, const mf_excerpt *excerpt) {
    s->excerpt = excerpt;
    s->text = s->at = s->counted = excerpt->text;
    s->end = excerpt->text + excerpt->length;
    s->line = excerpt->line;
    s->depth = 0;
}

int mf_scan_line(mf_scanner *s, const char *where) {
    for (; s->counted > where; s->counted--)
        s->line -= s->counted[-1] == '\n';
    for (const char *c = s->counted; (c = memchr(c, '\n', (size_t)(where - c))); c++)
        s->line++;
    s->counted = where;
    return s->line;
}

static void show_line(mf_text *text, const char *line, const char *where) {
    const char *start = where - mf_min(where - line, CONTEXT);
    const char *end = where + mf_min((int64_t)strcspn(where, "\n"), CONTEXT);
    while (is_continuation_byte(*start))
        start++;
    while (is_continuation_byte(*end))
        end++;
    const char *margin = start > line ? "    ..." : "    ";
    mf_text_add(text, margin);
    for (const char *c = start; c < end; c++)
        mf_text_add_bytes(text, (unsigned char)*c < ' ' ? " " : c, 1);
    mf_text_printf(text, "%s\n%*s^", *end && *end != '\n' ? "..." : "",
                   (int)strlen(margin) + mf_count_characters(start, where), "");
}

bool mf_scan_fail(mf_scanner *s, const char *where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    s->cause = mf_arena_vprintf(s->arena, format, arguments);
    va_end(arguments);
    if (!s->error)
        return false;
    const char *line = where;
    while (line > s->text && line[-1] != '\n')
        line--;
    int column = mf_count_characters(line, where) + (line == s->text ? s->excerpt->column : 0);
    mf_text shown = {0};
    mf_add_printable(&shown, mf_arena_printf(s->arena, "%s:%d:%d: %s", s->file,
                                             mf_scan_line(s, where), column + 1, s->cause));
    mf_text_add_char(&shown, '\n');
    show_line(&shown, line, where);
    mf_fail(s->error, "%s", shown.data);
    mf_text_free(&shown);
    return false;
}

bool mf_scan_expected(mf_scanner *s, const char *what) {
    char c = mf_scan_peek(s);
    mf_span found = {s->at, 1};
    if (c == '\0' || c == '\n')
        return mf_scan_fail(s, s->at, "expected %s, but the line ends here", what);
    if ((unsigned char)c < ' ')
        return mf_scan_fail(s, s->at, "expected %s, but found the control character %d", what, c);
    while (is_continuation_byte(s->at[found.length]) ||
           (mf_is_name_part(c) && mf_is_name_part(s->at[found.length])))
        found.length++;
    return mf_scan_fail(s, s->at, "expected %s, but found `%.*s`", what, MF_QUOTED(found));
}

const char *mf_scan_did_you_mean(mf_scanner *s, const char *name) {
    return name ? mf_arena_printf(s->arena, "; did you mean `%s`?", name) : "";
}

int mf_space_length(const char *at) {
    // Text copied from a web page or a document often has these.
    static const char *const spaces[] = {"\u00a0", "\u2002", "\u2003", "\u2007", "\u2009",
                                         "\u200b", "\u200e", "\u202f", "\u2060", "\u3000"};
    if ((unsigned char)*at < 0x80)
        return *at == ' ' || *at == '\t' || *at == '\f' || *at == '\v' || *at == '\x1a';
    for (int i = 0; i < MF_COUNT(spaces); i++) {
        if (mf_starts_with(at, spaces[i]))
            return (int)strlen(spaces[i]);
    }
    return 0;
}

void mf_scan_skip_space(mf_scanner *s) {
    for (;;) {
        int length = mf_space_length(s->at);
        if (length > 0)
            s->at += length;
        else if (*s->at == '#')
            s->at += strcspn(s->at, "\n");
        else if (*s->at == '\n' && s->depth > 0)
            s->at++;
        else if (s->at[0] == '\\' && s->at[1] == '\n')
            s->at += 2;
        else
            return;
    }
}

bool mf_scan_accept_text(mf_scanner *s, const char *text) {
    if (mf_scan_peek(s) != text[0] || !mf_starts_with(s->at, text))
        return false;
    s->at += strlen(text);
    return true;
}

bool mf_scan_accept_equals(mf_scanner *s) {
    return mf_scan_peek(s) == '=' && s->at[1] != '=' && mf_scan_accept(s, '=');
}

static void skip_name_parts(mf_scanner *s) {
    while (mf_is_name_part(*s->at))
        s->at++;
}

mf_span mf_scan_name(mf_scanner *s) {
    bool found = mf_is_name_start(mf_scan_peek(s));
    const char *start = s->at;
    if (found)
        skip_name_parts(s);
    return (mf_span){start, (int)(s->at - start)};
}

mf_span mf_scan_path(mf_scanner *s) {
    mf_span path = mf_scan_name(s);
    while (path.length > 0) {
        int separator = *s->at == '.' ? 1 : s->at[0] == ':' && s->at[1] == ':' ? 2 : 0;
        if (separator == 0 || !mf_is_name_part(s->at[separator]))
            break;
        s->at += separator;
        skip_name_parts(s);
        path.length = (int)(s->at - path.start);
    }
    return path;
}

mf_span mf_scan_keyword(mf_scanner *s) {
    mf_span name = mf_scan_name(s);
    if (name.length > 0 && mf_scan_accept_equals(s))
        return name;
    s->at = name.start;
    return (mf_span){s->at, 0};
}

static bool never_closed(mf_scanner *s, const char *opening) {
    return mf_scan_fail(s, opening, "this `%c` is never closed", *opening);
}

bool mf_scan_skip_code(mf_scanner *s, bool stop_at_comma) {
    const char *opening = NULL;
    for (int outside = s->depth;;) {
        char c = mf_scan_peek(s);
        mf_value string;
        if (s->depth == outside && (strchr("\n;)]}", c) || (c == ',' && stop_at_comma)))
            return true;
        if (c == '\0')
            return never_closed(s, opening);
        if (c == '"' || c == '\'') {
            if (!mf_scan_string(s, &string))
                return false;
            continue;
        }
        if (s->depth == outside)
            opening = s->at;
        s->depth += (strchr("([{", c) != NULL) - (strchr(")]}", c) != NULL);
        s->at++;
    }
}

static bool starts_line(const mf_scanner *s) {
    const char *c = s->at;
    while (c > s->text && (c[-1] == ' ' || c[-1] == '\t'))
        c--;
    return c > s->text && c[-1] == '\n';
}

bool mf_scan_items(mf_scanner *s, mf_item_reader *read_item, void *context) {
    const char *opening = s->at++;
    const char *closing = *opening == '(' ? ")" : *opening == '[' ? "]" : "}";
    // The limit is one more than MF_MAX_NESTING, to allow for the brackets of the call around a
    // list.
    if (s->depth++ > MF_MAX_NESTING)
        return mf_scan_fail(s, opening, "brackets are nested more than %d deep", MF_MAX_NESTING);
    while (!mf_scan_accept(s, *closing)) {
        if (*s->at == '\0')
            return never_closed(s, opening);
        if (!read_item(context))
            return false;
        if (mf_scan_accept(s, ',') || *s->at == *closing || *s->at == '\0')
            continue;
        if (starts_line(s))
            return mf_scan_fail(s, opening,
                                "this `%c` is not closed, or line %d needs a `,` before it",
                                *opening, mf_scan_line(s, s->at));
        return mf_scan_expected(s, mf_arena_printf(s->arena, "`,` or `%s`", closing));
    }
    s->depth--;
    return true;
}
