// Reads a text statement by statement, and divides it into cases.
#include "core/case/text/parser.h"
#include "core/case/text/source.h"

enum { FORMAT = 1, LARGEST_FILE = 1 << 29 };

// `shares` must name the owner of a storage. A `rerun` line can move an owner into another storage,
// and the inputs that shared with it then follow it.
static void point_at_owners(mf_input *inputs, int count) {
    for (int i = 0; i < count; i++) {
        int other = inputs[i].shares;
        if (other != MF_OWN_STORAGE && inputs[other].shares != MF_OWN_STORAGE)
            inputs[i].shares = inputs[other].shares;
    }
}

static bool resolve_symbols(mf_parser *p) {
    const mf_pending_case *pending = &p->pending;
    if (pending->symbolic_inputs.count + pending->sizes.count == 0 && !pending->c.is_graph)
        return true;
    return p->hooks->resolve_symbols
               ? p->hooks->resolve_symbols(p)
               : mf_scan_fail(&p->scanner, p->scanner.at, "this case has symbolic sizes");
}

void mf_parser_discard_case(mf_parser *p) {
    p->pending = (mf_pending_case){0};
    mf_arena_reset(p->scanner.arena);
}

static bool check_empty_case(mf_parser *p) {
    mf_scanner *s = &p->scanner;
    const mf_pending_case *pending = &p->pending;
    if (!pending->heading && !pending->c.has_autocast)
        return true;
    if (pending->heading)
        mf_scan_open(s, pending->heading_excerpt);
    return mf_scan_fail(s, pending->heading ? pending->heading : s->at,
                        "this case has no inputs and no calls");
}

bool mf_parser_finish_case(mf_parser *p) {
    mf_pending_case *pending = &p->pending;
    if (!mf_parser_case_is_empty(p) && !resolve_symbols(p))
        return false;
    if (mf_parser_case_is_empty(p))
        return check_empty_case(p);
    if (pending->c.rerun_inputs)
        point_at_owners(pending->c.rerun_inputs, pending->c.input_count);
    if (!mf_ref_equal(pending->last, mf_value_result(pending->c.call_count - 1, MF_WHOLE).ref))
        pending->c.last_pick = &pending->last;
    mf_case *c = mf_case_clone(p->case_arena, &pending->c);
    c->file = p->case_file;
    *MF_ARENA_PUSH(p->case_arena, p->cases) = c;
    mf_parser_discard_case(p);
    return true;
}

// The name runs to the end of the line, or to a `#` after a space.
static bool read_case_line(mf_parser *p, const char *keyword) {
    mf_scanner *s = &p->scanner;
    if (!mf_parser_finish_case(p))
        return false;
    const char *start = s->at, *end = start;
    while (*s->at && *s->at != '\n' && !(*s->at == '#' && s->at > end)) {
        int space = mf_space_length(s->at);
        s->at += space ? space : 1;
        end = space ? end : s->at;
    }
    mf_pending_case *pending = &p->pending;
    *pending = (mf_pending_case){
        .heading = keyword, .heading_excerpt = s->excerpt, .c.line = mf_scan_line(s, keyword)};
    if (end > start)
        pending->c.name = mf_arena_strndup(s->arena, start, (size_t)(end - start));
    return true;
}

static bool read_end_line(mf_parser *p, const char *keyword) {
    (void)keyword;
    return mf_parser_finish_case(p);
}

static bool read_format_line(mf_parser *p, const char *keyword) {
    mf_scanner *s = &p->scanner;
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

static bool read_rerun_line(mf_parser *p, const char *keyword) {
    (void)keyword;
    return mf_parse_rerun(p);
}

static bool read_autocast_line(mf_parser *p, const char *keyword) {
    mf_scanner *s = &p->scanner;
    mf_case *c = &p->pending.c;
    mf_value dtype = mf_value_none();
    if (c->has_autocast || c->call_count > 0)
        return mf_scan_fail(
            s, keyword,
            "`autocast` applies to a whole case, so it comes once, before the first "
            "call; if a new case starts here, put a `case` line before it");
    if (mf_scan_peek(s) == '(' && !mf_parse_expression(p, &dtype))
        return false;
    if (dtype.kind != MF_VALUE_DTYPE || !mf_dtype_in(dtype.dtype, MF_SET_HALVES))
        return mf_scan_fail(s, keyword,
                            "expected `autocast(torch.bfloat16)` or `autocast(torch.float16)`");
    c->has_autocast = true;
    c->autocast = dtype.dtype;
    c->line = c->line ? c->line : mf_scan_line(s, keyword);
    return true;
}

static const mf_statement_form keywords[] = {
    {"case", read_case_line},   {"end", read_end_line},           {"format", read_format_line},
    {"rerun", read_rerun_line}, {"autocast", read_autocast_line}, {NULL}};

static const mf_statement_form *find_keyword(const mf_statement_form *forms, mf_span word) {
    for (const mf_statement_form *form = forms; form && form->start; form++) {
        if (*form->start == *word.start && mf_span_is(word, form->start))
            return form;
    }
    return NULL;
}

// Reads the heading or the keyword at the cursor, and returns its form. NULL if there is none.
static const mf_statement_form *accept_form(mf_parser *p) {
    mf_scanner *s = &p->scanner;
    for (const mf_statement_form *form = p->hooks->headings; form && form->start; form++) {
        if (mf_scan_accept_text(s, form->start))
            return form;
    }
    mf_span word = mf_scan_name(s);
    bool is_dotted = *s->at == '.';
    char next = mf_scan_peek(s);
    bool is_variable = is_dotted || next == '=' || next == ':' || next == ',';
    if (is_variable)
        return NULL;
    const mf_statement_form *form = find_keyword(keywords, word);
    return form ? form : find_keyword(p->hooks->keywords, word);
}

static bool read_statement(mf_parser *p) {
    mf_scanner *s = &p->scanner;
    const char *start = s->at;
    const mf_statement_form *form = accept_form(p);
    if (form)
        return form->read(p, start);
    s->at = start;
    if (p->pending.c.line == 0)
        p->pending.c.line = mf_scan_line(s, start);
    return mf_parse_statement(p);
}

bool mf_parser_read_statements(mf_parser *p) {
    mf_scanner *s = &p->scanner;
    const char *nul = s->text + strlen(s->text);
    if (nul < s->end)
        return mf_scan_fail(s, nul,
                            "found a NUL byte, so this is not a text file; unpack it if it is "
                            "compressed, or save it as UTF-8");
    for (;;) {
        while (mf_scan_accept(s, '\n') || mf_scan_accept(s, ';'))
            continue;
        if (s->at == s->end)
            return true;
        if (!read_statement(p))
            return false;
        char next = mf_scan_peek(s);
        if (next != '\n' && next != ';' && next != '\0')
            return mf_scan_expected(s, "the end of the statement");
    }
}

bool mf_parse_with_hooks(const mf_parser_hooks *hooks, mf_arena *arena,
                         const mf_catalogue *catalogue, const char *text, size_t length,
                         const mf_parse_options *options, mf_case_list *cases, mf_error *error) {
    const char *file = options->file ? options->file : "<case>";
    if (length > LARGEST_FILE)
        return mf_fail(error, "%s: a file of cases may hold at most %d MiB; split it", file,
                       LARGEST_FILE >> 20);
    mf_text source = {0};
    mf_arena scratch = {0};
    mf_source_normalize(&source, text, length);
    mf_excerpt whole = {source.data, source.length, .line = options->line_offset + 1};
    mf_parser parser = {.scanner = {.file = file, .arena = &scratch, .error = error},
                        .hooks = hooks,
                        .catalogue = catalogue,
                        .options = options,
                        .cases = cases,
                        .case_arena = arena,
                        .case_file = mf_arena_strdup(arena, options->file)};
    mf_scan_open(&parser.scanner, &whole);
    bool ok = hooks->read_file
                  ? hooks->read_file(&parser)
                  : mf_parser_read_statements(&parser) && mf_parser_finish_case(&parser);
    mf_arena_free(&scratch);
    mf_text_free(&source);
    return ok;
}

mf_case *mf_case_parse(mf_arena *arena, const mf_catalogue *catalogue, const char *text,
                       size_t length) {
    static const mf_parser_hooks hooks = {0};
    mf_parse_options options = {.keep_unknown_ops = true};
    mf_case_list cases = {0};
    mf_error error;
    bool ok = mf_parse_with_hooks(&hooks, arena, catalogue, text, length, &options, &cases, &error);
    return ok && cases.count == 1 ? cases.items[0] : NULL;
}
