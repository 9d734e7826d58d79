// Reads a file of cases line by line, with the Python that surrounds a printed graph.
#include "core/case/text/parser.h"
#include "core/case/text/source.h"

enum { FORMAT = 1, LARGEST_FILE = 1 << 29 };

typedef struct {
    mf_parser parser;
    mf_arena *arena; // the caller's
    const char *file;
    mf_case_list *cases;
} file_reader;

static bool has_statements(const mf_draft *draft) {
    return draft->c.input_count + draft->c.call_count > 0;
}

// Restating one input can leave another in the storage of one that no longer owns it.
static void point_at_owners(mf_input *inputs, int count) {
    for (int i = 0; i < count; i++) {
        int other = inputs[i].shares;
        if (other != MF_OWN_STORAGE && inputs[other].shares != MF_OWN_STORAGE)
            inputs[i].shares = inputs[other].shares;
    }
}

static bool finish_case(file_reader *r) {
    mf_scanner *s = &r->parser.scanner;
    mf_draft *draft = &r->parser.draft;
    if (!has_statements(draft))
        return !draft->heading ||
               mf_scan_fail(s, draft->heading, "this case has no inputs and no calls");
    if (!mf_parser_resolve_symbols(&r->parser))
        return false;
    if (draft->c.rerun_inputs)
        point_at_owners(draft->c.rerun_inputs, draft->c.input_count);
    if (!mf_ref_equal(draft->last, mf_value_result(draft->c.call_count - 1, MF_WHOLE).ref))
        draft->c.last_pick = &draft->last;
    mf_case *c = mf_case_clone(r->arena, &draft->c);
    c->file = r->file;
    *MF_ARENA_PUSH(r->arena, r->cases) = c;
    *draft = (mf_draft){0};
    mf_arena_reset(s->arena);
    return true;
}

// The name runs to the end of the line, or to a `#` after a space.
static bool read_case_line(file_reader *r, const char *keyword) {
    mf_scanner *s = &r->parser.scanner;
    if (!finish_case(r))
        return false;
    const char *start = s->at, *end = start;
    while (*s->at && *s->at != '\n' && !(*s->at == '#' && s->at > end)) {
        int space = mf_space_length(s->at);
        s->at += space ? space : 1;
        end = space ? end : s->at;
    }
    mf_draft *draft = &r->parser.draft;
    *draft = (mf_draft){.heading = keyword, .c.line = mf_scan_line(s, keyword)};
    if (end > start)
        draft->c.name = mf_arena_strndup(s->arena, start, (size_t)(end - start));
    return true;
}

static bool read_format_line(file_reader *r, const char *keyword) {
    mf_scanner *s = &r->parser.scanner;
    mf_value number = mf_value_none();
    if (mf_scan_at_number(s) && !mf_scan_number(s, &number))
        return false;
    if (number.kind != MF_VALUE_INT || number.integer.value < 1)
        return mf_scan_fail(s, keyword, "expected a version line such as `format %d`", FORMAT);
    return number.integer.value <= FORMAT ||
           mf_scan_fail(s, keyword,
                        "this file is in format %lld, and this metafuzz reads only format %d; "
                        "use a newer metafuzz",
                        (long long)number.integer.value, FORMAT);
}

static bool read_rerun_line(file_reader *r, const char *keyword) {
    (void)keyword;
    return mf_parse_rerun(&r->parser);
}

static bool read_parameter(void *parser) {
    return mf_parse_parameter(parser);
}

// Each graph in a file is a case of its own.
static bool read_def_line(file_reader *r, const char *keyword) {
    mf_scanner *s = &r->parser.scanner;
    if (has_statements(&r->parser.draft) && !finish_case(r))
        return false;
    if (r->parser.draft.c.line == 0)
        r->parser.draft.c.line = mf_scan_line(s, keyword);
    if (mf_scan_name(s).length == 0 || mf_scan_peek(s) != '(')
        return mf_scan_expected(s, "a function's name and parameters");
    return mf_scan_items(s, read_parameter, &r->parser) && mf_scan_skip_code(s, false);
}

static bool skip_python(file_reader *r, const char *keyword) {
    (void)keyword;
    return mf_scan_skip_code(&r->parser.scanner, false);
}

static const struct {
    const char *word;
    bool (*read)(file_reader *r, const char *keyword);
} keywords[] = {
    {"case", read_case_line}, {"format", read_format_line}, {"rerun", read_rerun_line},
    {"def", read_def_line},   {"class", skip_python},       {"return", skip_python},
    {"import", skip_python},  {"from", skip_python},
};

// One end of `VR[2, int_oo]`. An end that is no integer stays open.
static bool read_range_end(mf_scanner *s, int64_t *end) {
    mf_value number = mf_value_none();
    if (mf_scan_at_number(s) && !mf_scan_number(s, &number))
        return false;
    if (number.kind == MF_VALUE_INT)
        *end = number.integer.value;
    return mf_scan_skip_code(s, true);
}

// `2*s0: VR[4, int_oo]`.
static bool read_range(void *parser) {
    mf_parser *p = parser;
    mf_scanner *s = &p->scanner;
    mf_span formula = {s->at, (int)strcspn(s->at, ":}\n")};
    mf_range_note range = {mf_span_string(s->arena, formula), 0, INT64_MAX};
    s->at += formula.length;
    bool ok =
        (mf_scan_accept_text(s, ": VR[") || mf_scan_expected(s, "`: VR[`")) &&
        read_range_end(s, &range.low) && (mf_scan_accept(s, ',') || mf_scan_expected(s, "`,`")) &&
        read_range_end(s, &range.high) && (mf_scan_accept(s, ']') || mf_scan_expected(s, "`]`"));
    *MF_ARENA_PUSH(s->arena, &p->draft.ranges) = range;
    return ok;
}

// What `print(exported_program)` adds after the graph.
static bool read_export_trailer(mf_parser *p) {
    static const char ranges[] = "Range constraints:";
    mf_scanner *s = &p->scanner;
    const char *found = strstr(s->at, ranges);
    s->at = found ? found + strlen(ranges) : s->end;
    return mf_scan_peek(s) != '{' || mf_scan_items(s, read_range, p);
}

static bool read_statement(file_reader *r) {
    mf_scanner *s = &r->parser.scanner;
    const char *start = s->at;
    if (mf_scan_accept_text(s, "ExportedProgram:"))
        return true;
    if (mf_scan_accept_text(s, "Graph signature:"))
        return read_export_trailer(&r->parser);
    mf_span word = mf_scan_name(s);
    bool is_dotted = *s->at == '.';
    char next = mf_scan_peek(s);
    bool is_variable = is_dotted || next == '=' || next == ':' || next == ',';
    for (int i = 0; !is_variable && i < MF_COUNT(keywords); i++) {
        if (mf_span_is(word, keywords[i].word))
            return keywords[i].read(r, start);
    }
    s->at = start;
    if (r->parser.draft.c.line == 0)
        r->parser.draft.c.line = mf_scan_line(s, start);
    return mf_parse_statement(&r->parser);
}

static bool read_file(file_reader *r) {
    mf_scanner *s = &r->parser.scanner;
    const char *nul = s->text + strlen(s->text);
    if (nul < s->end)
        return mf_scan_fail(s, nul,
                            "found a NUL byte, so this is not a text file; unpack it if it is "
                            "compressed, or save it as UTF-8");
    for (;;) {
        while (mf_scan_accept(s, '\n') || mf_scan_accept(s, ';'))
            continue;
        if (s->at == s->end)
            return finish_case(r);
        if (!read_statement(r))
            return false;
        char next = mf_scan_peek(s);
        if (next != '\n' && next != ';' && next != '\0')
            return mf_scan_expected(s, "the end of the statement");
    }
}

bool mf_cases_parse(mf_arena *arena, const mf_catalogue *catalogue, const char *text, size_t length,
                    const mf_parse_options *options, mf_case_list *cases, mf_error *error) {
    const char *file = options->file ? options->file : "<case>";
    if (length > LARGEST_FILE)
        return mf_fail(error, "%s: a file of cases may hold at most %d MiB; split it", file,
                       LARGEST_FILE >> 20);
    mf_text source = {0};
    mf_arena scratch = {0};
    mf_source_decode(&source, text, length);
    mf_scanner scanner = {.text = source.data,
                          .end = source.data + source.length,
                          .at = source.data,
                          .file = file,
                          .counted = source.data,
                          .line = options->line_offset + 1,
                          .arena = &scratch,
                          .error = error};
    file_reader reader = {{scanner, catalogue, options->keep_unknown_ops},
                          arena,
                          mf_arena_strdup(arena, options->file),
                          cases};
    bool ok = read_file(&reader);
    mf_arena_free(&scratch);
    mf_text_free(&source);
    return ok;
}

mf_case *mf_case_parse(mf_arena *arena, const mf_catalogue *catalogue, const char *text,
                       size_t length) {
    mf_parse_options options = {.keep_unknown_ops = true};
    mf_case_list cases = {0};
    mf_error error;
    bool ok = mf_cases_parse(arena, catalogue, text, length, &options, &cases, &error);
    return ok && cases.count == 1 ? cases.items[0] : NULL;
}
