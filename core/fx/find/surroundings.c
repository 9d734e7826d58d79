// The lines outside graphs fall into stretches, which end at a graph or before a `case` line. A
// stretch that a person wrote is kept whole, so that its mistakes are reported. Of any other, only
// the lines that declare something for the graph below are kept.
#include "core/fx/find/prefix.h"
#include "core/fx/find/streams.h"

typedef struct {
    mf_excerpt lines;        // not NUL-terminated
    mf_printed_graph *graph; // the one that ends it, or NULL
    bool has_heading, has_declaration, has_call, has_aten_call, has_rerun, has_other_text;
    int depth; // of brackets, after its last line
} stretch;

typedef MF_ARENA_LIST(stretch) stretches;

// Whether a statement has a call or a list that no case has, as `x = torch.randn(2)` does. An
// indented call is the line of source that a warning quotes.
static bool is_python(const mf_message *statement) {
    if (statement->kind == MF_MESSAGE_CALL)
        return !statement->calls_aten && (!statement->may_use_op || statement->indentation > 0);
    char mark = statement->value[strcspn(statement->value, "([#\n")];
    return !statement->may_use_op && (mark == '(' || mark == '[');
}

static void add_line(stretch *s, const mf_line *line, const mf_message *m) {
    if (!s->lines.text)
        s->lines = (mf_excerpt){line->start, .line = line->number};
    s->lines.length = (size_t)(line->end - s->lines.text);
    bool is_statement = m->kind == MF_MESSAGE_ASSIGNMENT || m->kind == MF_MESSAGE_CALL;
    bool is_other =
        m->kind == MF_MESSAGE_OTHER || m->kind > MF_MESSAGE_CLASS || (is_statement && is_python(m));
    s->has_heading |= m->kind == MF_MESSAGE_CASE;
    s->has_declaration |= m->kind == MF_MESSAGE_DECLARATION && !m->is_quoted;
    s->has_call |= is_statement && m->may_use_op && (s->has_declaration || s->has_heading);
    s->has_aten_call |= is_statement && m->calls_aten;
    s->has_rerun |= m->kind == MF_MESSAGE_RERUN;
    s->has_other_text |= s->depth == 0 && is_other;
    if (s->depth > 0 || !is_other)
        mf_code_end(m->start, &s->depth);
}

static stretches divide(mf_arena *arena, const mf_excerpt *file, const mf_printed_graphs *graphs) {
    stretches all = {0};
    stretch current = {0};
    int next = 0, covered = 0; // the next graph, and the last line that the earlier ones span
    for (mf_line line = {0}; mf_next_line(file, &line);) {
        for (; next < graphs->count && graphs->items[next]->first_line <= line.number; next++) {
            current.graph = graphs->items[next];
            covered = (int)mf_max(covered, current.graph->last_line);
            *MF_ARENA_PUSH(arena, &all) = current;
            current = (stretch){0};
        }
        if (line.number <= covered)
            continue;
        mf_message m = mf_read_message(line.start);
        if (m.kind == MF_MESSAGE_CASE && current.lines.text) {
            *MF_ARENA_PUSH(arena, &all) = current;
            current = (stretch){0};
        }
        add_line(&current, &line, &m);
    }
    *MF_ARENA_PUSH(arena, &all) = current;
    return all;
}

static bool is_written_case(const stretch *s) {
    return s->has_rerun || (s->has_declaration && (s->has_call || !s->graph)) ||
           (s->has_heading && s->has_aten_call && s->has_call);
}

static void add_text(mf_arena *arena, mf_sections *sections, mf_excerpt text, bool ends_case) {
    text.text = mf_arena_strndup(arena, text.text, text.length);
    *MF_ARENA_PUSH(arena, sections) = (mf_section){.text = text, .ends_case = ends_case};
}

static bool declares(const mf_message *m, const stretch *s) {
    if (m->kind == MF_MESSAGE_DIRECTIVE && mf_starts_with(m->start, "format"))
        return true;
    // A quoted one may be a parameter of a graph whose first lines are lost.
    return s->graph &&
           (m->kind == MF_MESSAGE_CASE || m->kind == MF_MESSAGE_DIRECTIVE ||
            m->kind == MF_MESSAGE_CONSTANT ||
            (m->kind == MF_MESSAGE_DECLARATION && (!m->is_quoted || !s->graph->is_annotated)));
}

// A declaration may have the prefix of its graph, or none.
static mf_message read_declaration(const mf_line *line, const stretch *s) {
    mf_message m = mf_read_message(line->start);
    if (declares(&m, s) || !s->graph)
        return m;
    mf_line_words words;
    mf_start_words(&words, line->start);
    const char *after = mf_after_words(&words, s->graph->prefix_words);
    mf_message prefixed = after ? mf_read_message(after) : m;
    return prefixed.kind == MF_MESSAGE_CASE ? m : prefixed;
}

static void add_declarations(mf_arena *arena, mf_sections *sections, const stretch *s) {
    bool is_first = true;
    for (mf_line line = {0}; mf_next_line(&s->lines, &line);) {
        mf_message m = read_declaration(&line, s);
        if (!declares(&m, s))
            continue;
        mf_excerpt text = {m.start, 0, line.number, mf_count_characters(line.start, m.start)};
        int depth = 0;
        if (m.kind == MF_MESSAGE_DECLARATION)
            mf_code_end(m.start, &depth);
        while (depth > 0 && mf_next_line(&s->lines, &line))
            mf_code_end(line.start, &depth);
        text.length = (size_t)(line.end - m.start);
        add_text(arena, sections, text, is_first);
        is_first = false;
    }
}

static bool has_only_statements(const stretches *all) {
    for (int i = 0; i < all->count; i++) {
        const stretch *s = &all->items[i];
        if (s->has_other_text || s->depth > 0 ||
            (s->graph && (s->graph->prefix_words || s->graph->arguments.count)))
            return false;
    }
    return true;
}

// Engines parse a case for every run, so files that cannot hold a graph are not searched.
static bool may_have_graph(const mf_excerpt *file) {
    static const char *const marks[] = {"def ", "graph():", " = None", "\""};
    for (int i = 0; i < MF_COUNT(marks); i++) {
        if (memmem(file->text, file->length, marks[i], strlen(marks[i])))
            return true;
    }
    return false;
}

mf_sections mf_find_graphs(mf_arena *arena, const mf_excerpt *file) {
    mf_sections sections = {0};
    mf_printed_graphs graphs =
        may_have_graph(file) ? mf_collect_graphs(arena, file) : (mf_printed_graphs){0};
    if (graphs.count == 0)
        return sections;
    stretches all = divide(arena, file, &graphs);
    bool is_case_file = has_only_statements(&all);
    for (const stretch *s = all.items; s < all.items + all.count; s++) {
        // Without calls, the lines above a graph are its declarations, and not the last graph's.
        bool is_preface = s->graph && !s->has_aten_call && !s->has_call && !s->has_rerun;
        if (s->lines.text && (is_case_file || is_written_case(s)))
            add_text(arena, &sections, s->lines, is_preface || (!is_case_file && !s->has_rerun));
        else if (s->lines.text)
            add_declarations(arena, &sections, s);
        if (s->graph)
            *MF_ARENA_PUSH(arena, &sections) = (mf_section){s->graph};
    }
    return sections;
}

bool mf_looks_like_cases(const mf_excerpt *file) {
    bool has_other_text = false;
    for (mf_line line = {0}; mf_next_line(file, &line);) {
        mf_message m = mf_read_message(line.start);
        if (m.kind == MF_MESSAGE_DECLARATION || mf_starts_with(m.value ? m.value : m.start, "aten"))
            return true;
        has_other_text |= m.kind == MF_MESSAGE_OTHER;
    }
    return !has_other_text;
}
