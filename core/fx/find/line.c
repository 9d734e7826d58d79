#include "core/fx/find/line.h"

#include "core/case/text/annotation.h"

bool mf_next_line(const mf_excerpt *file, mf_line *line) {
    const char *end = file->text + file->length;
    if (line->end == end)
        return false;
    line->number = line->start ? line->number + 1 : file->line;
    line->start = line->start ? line->end + 1 : file->text;
    const char *line_break = memchr(line->start, '\n', (size_t)(end - line->start));
    line->end = line_break ? line_break : end;
    return true;
}

// Returns the quote that closes the string at `at`, or the end of the line.
static const char *string_end(const char *at) {
    char quote = *at++;
    for (; *at && *at != '\n' && *at != quote; at++)
        at += at[0] == '\\' && at[1] && at[1] != '\n';
    return at;
}

const char *mf_code_end(const char *at, int *depth) {
    for (;; at++) {
        at += strcspn(at, "\n#\"'()[]{}");
        if (*at == '#')
            return at;
        if (*at == '"' || *at == '\'')
            at = string_end(at);
        if (*at == '\n' || *at == '\0')
            return at;
        if (strchr("([{", *at))
            ++*depth;
        else if (strchr(")]}", *at) && *depth > 0)
            --*depth;
    }
}

void mf_add_with_plain_spaces(mf_text *text, const char *at, const char *end) {
    for (const char *c = at; c < end; c++) {
        int space = (unsigned char)*c < 0x80 ? 0 : mf_space_length(c);
        if (space == 0)
            continue;
        mf_text_add_bytes(text, at, (size_t)(c - at));
        mf_text_add_char(text, ' ');
        at = c + space;
        c = at - 1;
    }
    mf_text_add_bytes(text, at, (size_t)(end - at));
}

bool mf_releases_names(const char *at) {
    static const char ending[] = " = None";
    int depth = 0;
    const char *end = mf_code_end(at, &depth);
    while (end > at && end[-1] == ' ')
        end--;
    size_t length = (size_t)(end - at);
    return length > strlen(ending) && mf_starts_with(end - strlen(ending), ending) &&
           memchr(at, ';', length);
}

bool mf_is_annotation(const char *at) {
    mf_scanner s = {.at = at};
    if (!mf_scan_at_annotation(&s))
        return false;
    if (!mf_scan_accept(&s, '"'))
        mf_scan_accept(&s, '\'');
    bool is_size = mf_span_is(mf_scan_name(&s), "Sym");
    return mf_scan_peek(&s) == (is_size ? '(' : '[');
}

static bool at_line_end(mf_scanner *s) {
    return mf_scan_peek(s) == '\n' || *s->at == '\0';
}

static bool has_namespace(mf_span path) {
    size_t length = (size_t)path.length;
    return memchr(path.start, '.', length) || memchr(path.start, ':', length);
}

static void read_callee(mf_scanner *s, mf_span path, mf_message *m) {
    bool is_call = path.length > 0 && mf_scan_peek(s) == '(';
    m->calls_aten =
        is_call && (mf_starts_with(path.start, "torch.ops.") ||
                    mf_starts_with(path.start, "aten.") || mf_starts_with(path.start, "aten::"));
    m->may_use_op = is_call ? m->calls_aten || mf_span_is(path, "grad") ||
                                  (has_namespace(path) && !mf_starts_with(path.start, "torch."))
                            : path.length > 0 && path.start[path.length] == '[';
}

static mf_message_kind read_value(mf_scanner *s, mf_message *m) {
    bool is_list = mf_scan_peek(s) == '[';
    m->value = s->at;
    if (m->is_annotated && (is_list || mf_scan_at_number(s)))
        return MF_MESSAGE_DECLARATION;
    if (mf_span_is(m->name, "args") && is_list)
        return MF_MESSAGE_ARGUMENT;
    if (mf_span_is(m->name, "inps") && mf_starts_with(s->at, "[("))
        return MF_MESSAGE_INPUTS;
    if (mf_starts_with(s->at, "reader.storage("))
        return MF_MESSAGE_ARGUMENT;
    if (mf_is_digit(*s->at)) {
        mf_value literal;
        s->at += strspn(s->at, "0123456789");
        bool is_constant = at_line_end(s) && s->at - m->value < 19 &&
                           !mf_named_literal(m->name, &literal) &&
                           !memchr(m->start, ',', (size_t)(m->value - m->start));
        return is_constant ? MF_MESSAGE_CONSTANT : MF_MESSAGE_ASSIGNMENT;
    }
    read_callee(s, mf_scan_path(s), m);
    return MF_MESSAGE_ASSIGNMENT;
}

// Reads what follows `name:`. That may also be a Python type, or an annotation that cases lack.
static mf_message_kind read_annotated(mf_scanner *s, mf_message *m) {
    m->is_annotated = mf_is_annotation(s->at);
    m->is_quoted = mf_scan_peek(s) == '"';
    if (m->is_quoted) {
        s->at = string_end(s->at);
        s->at += *s->at == '"';
    } else if (m->is_annotated) {
        s->at += strcspn(s->at, "=;#\n");
    } else {
        mf_scan_path(s);
    }
    if (mf_scan_accept_equals(s))
        return read_value(s, m);
    return m->is_annotated ? MF_MESSAGE_DECLARATION : MF_MESSAGE_OTHER;
}

static mf_message_kind read_unpacking(mf_scanner *s, mf_message *m) {
    while (mf_scan_name(s).length > 0 && mf_scan_accept(s, ','))
        continue;
    return mf_scan_accept_equals(s) ? read_value(s, m) : MF_MESSAGE_OTHER;
}

static mf_message_kind read_definition(mf_scanner *s, mf_message *m) {
    m->name = mf_scan_name(s);
    bool is_graph = mf_scan_peek(s) == '(' && !mf_span_is(m->name, "__init__") &&
                    !mf_span_is(m->name, "load_args");
    return is_graph ? MF_MESSAGE_DEF : MF_MESSAGE_OTHER;
}

static mf_message_kind read_class(mf_scanner *s, mf_message *m) {
    mf_scan_peek(s);
    m->name = (mf_span){s->at, (int)strcspn(s->at, "( \n")};
    return s->at[m->name.length] == '(' ? MF_MESSAGE_CLASS : MF_MESSAGE_OTHER;
}

static mf_message_kind read_keyword(mf_scanner *s, mf_span word, mf_message *m) {
    if (mf_span_is(word, "def"))
        return read_definition(s, m);
    if (mf_span_is(word, "class"))
        return read_class(s, m);
    if (mf_span_is(word, "return"))
        return MF_MESSAGE_RETURN;
    if (mf_span_is(word, "case"))
        return MF_MESSAGE_CASE;
    if (mf_span_is(word, "import") || mf_span_is(word, "from"))
        return MF_MESSAGE_EMPTY;
    if (mf_span_is(word, "rerun"))
        return mf_scan_name(s).length > 0 && mf_scan_accept(s, ':') && mf_is_annotation(s->at)
                   ? MF_MESSAGE_RERUN
                   : MF_MESSAGE_OTHER;
    if (!mf_span_is(word, "format") || !mf_scan_at_number(s))
        return MF_MESSAGE_OTHER;
    s->at += strspn(s->at, "0123456789");
    return at_line_end(s) ? MF_MESSAGE_DIRECTIVE : MF_MESSAGE_OTHER;
}

static const struct {
    const char *start;
    mf_message_kind kind;
} fixed_starts[] = {
    {"self.", MF_MESSAGE_ATTRIBUTE},           {"reader.", MF_MESSAGE_ARGUMENT},
    {"args.append(", MF_MESSAGE_ARGUMENT},     {"graph():", MF_MESSAGE_NODES},
    {"Range constraints:", MF_MESSAGE_RANGES}, {"ExportedProgram:", MF_MESSAGE_EMPTY},
    {"autocast(torch.", MF_MESSAGE_DIRECTIVE},
};

static mf_message_kind read_kind(mf_scanner *s, mf_message *m) {
    if (*s->at == '#' || *s->at == '\n' || *s->at == '\0')
        return MF_MESSAGE_EMPTY;
    if (mf_scan_accept(s, '%')) {
        m->name = mf_scan_name(s);
        return m->name.length > 0 && mf_scan_accept(s, ':') ? MF_MESSAGE_NODE : MF_MESSAGE_OTHER;
    }
    for (int i = 0; i < MF_COUNT(fixed_starts); i++) {
        if (*s->at == *fixed_starts[i].start && mf_starts_with(s->at, fixed_starts[i].start))
            return fixed_starts[i].kind;
    }
    mf_span path = mf_scan_path(s);
    if (path.length == 0)
        return MF_MESSAGE_OTHER;
    if (has_namespace(path)) {
        read_callee(s, path, m);
        return *s->at == '(' ? MF_MESSAGE_CALL : MF_MESSAGE_OTHER;
    }
    m->name = path;
    if (mf_scan_accept(s, ':'))
        return read_annotated(s, m);
    if (mf_scan_accept(s, ','))
        return read_unpacking(s, m);
    return mf_scan_accept_equals(s) ? read_value(s, m) : read_keyword(s, path, m);
}

mf_message mf_read_message(const char *at) {
    mf_message m = {0};
    for (int length; (length = mf_space_length(at)) > 0; at += length)
        m.indentation += *at == '\t' ? 4 : 1;
    m.start = at;
    m.kind = read_kind(&(mf_scanner){.at = at}, &m);
    return m;
}
