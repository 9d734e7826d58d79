#include "core/fx/read.h"

#include "core/base/printable.h"
#include "core/case/text/source.h"
#include "core/fx/dynamic/dynamic.h"
#include "core/fx/graph/reader.h"
#include "core/fx/other_forms.h"

// A small file may inline this many bytes of subgraphs, beyond its own length.
enum { INLINING_ALLOWANCE = 4 << 20 };

typedef struct {
    mf_graph_reader reader; // first, since graph/ casts the parser's `context` to this member
    mf_error first_refusal; // empty while no graph has been skipped
} file_reader;

void mf_source_decode(mf_text *text, const char *bytes, size_t length) {
    mf_source_normalize(text, bytes, length);
}

static void add_note(mf_parser *p, int line, const char *label, const char *note) {
    mf_text *notes = p->options->notes;
    if (!notes)
        return;
    mf_add_printable(notes, mf_arena_printf(p->scanner.arena, "%s:%d: %s%s", p->scanner.file, line,
                                            label, note));
    mf_text_add_char(notes, '\n');
}

static void skip_graph(mf_parser *p, int line, const char *reason) {
    file_reader *file = p->context;
    add_note(p, line, "skipped: ", reason);
    if (!*file->first_refusal.message) {
        mf_text shown = {0};
        mf_add_printable(&shown, mf_arena_printf(p->scanner.arena, "%s:%d:1: %s", p->scanner.file,
                                                 line, reason));
        mf_fail(&file->first_refusal, "%s", shown.data);
        mf_text_free(&shown);
    }
    mf_parser_discard_case(p);
}

static bool resolve_symbols(mf_parser *p) {
    mf_scanner before = p->scanner;
    if (mf_make_sizes_concrete(p, mf_range_constraints_of(p)))
        return true;
    if (!p->pending.c.is_graph)
        return false;
    skip_graph(p, p->pending.c.line, p->scanner.cause);
    p->scanner = before;
    return true;
}

// Inputs that are declared above a graph are its own, unless it annotates its parameters.
static bool continues_case(const mf_parser *p, const mf_printed_graph *graph) {
    const mf_case *c = &p->pending.c;
    if (mf_parser_case_is_empty(p))
        return true;
    bool has_only_inputs = c->call_count == p->pending.sizes.count;
    return !c->is_graph && !c->rerun_inputs &&
           (graph->form == MF_GRAPH_FRAGMENT ||
            (has_only_inputs && (!graph->is_annotated || graph->form == MF_GRAPH_NODES)));
}

// A subgraph that its parent could not inline is a case of its own, if it has shapes.
static bool stands_alone(const mf_printed_graph *graph) {
    return !graph->parent ||
           (graph->is_annotated && !graph->is_inlined && !graph->parent->is_skipped);
}

static bool read_graph(mf_parser *p, mf_printed_graph *graph) {
    if (!stands_alone(graph)) {
        graph->is_skipped = graph->parent->is_skipped;
        return true;
    }
    if (!continues_case(p, graph) && !mf_parser_finish_case(p))
        return false;
    mf_graph_outcome outcome = mf_read_graph(p->context, graph);
    graph->is_skipped = !outcome.is_usable;
    if (graph->is_skipped)
        skip_graph(p, graph->line, outcome.note);
    else if (outcome.note)
        add_note(p, graph->line, "", outcome.note);
    return true;
}

static bool read_section(mf_parser *p, const mf_section *section) {
    if (section->graph)
        return read_graph(p, section->graph);
    if (section->ends_case && !mf_parser_case_is_empty(p) && !mf_parser_finish_case(p))
        return false;
    mf_scan_open(&p->scanner, &section->text);
    return mf_parser_read_statements(p);
}

static bool read_sections(mf_parser *p, const mf_sections *sections) {
    const file_reader *file = p->context;
    int cases_before = p->cases->count;
    for (int i = 0; i < sections->count; i++) {
        if (!read_section(p, &sections->items[i]))
            return false;
    }
    return mf_parser_finish_case(p) &&
           (p->cases->count > cases_before || !*file->first_refusal.message ||
            mf_fail(p->scanner.error, "%s", file->first_refusal.message));
}

static bool read_cases(mf_parser *p, const mf_excerpt *whole) {
    if (mf_parser_read_statements(p) && mf_parser_finish_case(p))
        return true;
    if (strlen(whole->text) < whole->length || mf_looks_like_cases(whole))
        return false;
    mf_error cause = *p->scanner.error;
    return mf_fail(p->scanner.error, "%s\n%s", cause.message, mf_describe_other_form(whole));
}

static bool read_file(mf_parser *p) {
    const mf_excerpt *whole = p->scanner.excerpt;
    file_reader file;
    file.reader =
        (mf_graph_reader){p, .inlining_left = INLINING_ALLOWANCE + (int64_t)whole->length};
    *file.first_refusal.message = '\0';
    p->context = &file;
    mf_arena arena = {0};
    mf_sections sections = mf_find_graphs(&arena, whole);
    bool ok = sections.count > 0 ? read_sections(p, &sections) : read_cases(p, whole);
    mf_arena_free(&arena);
    p->context = NULL;
    return ok;
}

bool mf_cases_parse(mf_arena *arena, const mf_catalogue *catalogue, const char *text, size_t length,
                    const mf_parse_options *options, mf_case_list *cases, mf_error *error) {
    static const mf_parser_hooks hooks = {.read_file = read_file,
                                          .headings = mf_export_headings,
                                          .keywords = mf_python_keywords,
                                          .resolve_symbols = resolve_symbols,
                                          .add_graph_call = mf_add_graph_call};
    return mf_parse_with_hooks(&hooks, arena, catalogue, text, length, options, cases, error);
}
