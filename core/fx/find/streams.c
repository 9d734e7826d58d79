// A stream is the lines of one writer, such as one logger in one rank. It starts where a line has
// a `class`, a `def` or a graph's statement after any prefix. While a stream is inside a graph, it
// takes the lines that are statements after a prefix like its own, and all others are passed over.
#include "core/fx/find/streams.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "core/fx/find/module.h"
#include "core/fx/find/node.h"
#include "core/fx/find/prefix.h"

enum {
    MOST_STREAMS = 256, // the one that has been silent for longest makes way for a new one
    // Logs quote the source of models too. Such a function is given up after this many lines.
    MOST_LINES_WITHOUT_FX = 4096,
    MOST_VARYING_WORDS = 3, // in a prefix, other than bare numbers
    PYTHON_INDENTATION = 4,
};

typedef struct {
    mf_prefix prefix;
    // A bit for each word of the prefix that has changed between lines, as a line number does.
    uint32_t varying;
    bool has_second_line; // until then, any word may turn out to vary
    mf_module *module;    // the latest
    int last_line;
    bool in_body;
    int indentation; // of the body
    // A statement whose brackets or backslash carry it on to the next line.
    mf_text statement;
    mf_message first;
    mf_excerpt place;
    int depth;
} stream;

typedef struct {
    mf_arena *arena;
    MF_ARENA_LIST(mf_module *) modules;
    stream *streams[MOST_STREAMS];
    int stream_count;
    bool in_written_case; // a declaration or a call has come since the last graph or `case` line
    mf_line line;
    mf_line_words words;
    // What the line holds after each number of words, for those that have their bit in `known`.
    mf_message messages[MF_MOST_PREFIX_WORDS + 1];
    uint64_t known;
} finder;

static const mf_message *message_after(finder *f, int words) {
    const char *at = words <= MF_MOST_PREFIX_WORDS ? mf_after_words(&f->words, words) : NULL;
    if (at && !(f->known >> words & 1)) {
        f->messages[words] = mf_read_message(at);
        f->known |= UINT64_C(1) << words;
    }
    return at ? &f->messages[words] : NULL;
}

static void end_statement(finder *f, stream *s) {
    if (s->statement.length == 0)
        return;
    s->place.text = mf_arena_strndup(f->arena, s->statement.data, s->statement.length);
    s->place.length = s->statement.length;
    mf_module_add(f->arena, s->module, s->first.kind, s->place);
    mf_text_clear(&s->statement);
    s->depth = 0;
}

static void continue_statement(finder *f, stream *s, const mf_message *m) {
    const char *end = mf_code_end(m->start, &s->depth);
    bool has_backslash = end > m->start && end[-1] == '\\';
    mf_add_with_plain_spaces(&s->statement, m->start, end - has_backslash);
    s->last_line = s->module->graph.last_line = f->line.number;
    if (s->depth > 0 || has_backslash)
        mf_text_add_char(&s->statement, ' ');
    else
        end_statement(f, s);
}

static void start_statement(finder *f, stream *s, const mf_message *m) {
    end_statement(f, s);
    s->first = *m;
    s->place = (mf_excerpt){.line = f->line.number,
                            .column = mf_count_characters(f->line.start, m->start)};
    if (m->kind != MF_MESSAGE_NODE) {
        continue_statement(f, s, m);
    } else if (mf_node_to_python(f->arena, m, &s->statement)) {
        s->last_line = s->module->graph.last_line = f->line.number;
        s->module->is_fx = true;
        end_statement(f, s);
    }
}

// Whether the line could be the middle of a list, as `3, 4],` could.
static bool starts_with_item(const mf_message *m) {
    const char *at = m->start + strspn(m->start, "([");
    if (at > m->start && !mf_is_digit(*at))
        return false;
    while (mf_is_name_part(*at) || *at == '.' || *at == '-')
        at++;
    return at > m->start ? *at && strchr(",)]", *at) : *at == ')' || *at == ']';
}

// Whether the line's prefix differs from the stream's only in words that have varied before.
static bool expects(const stream *s, mf_match match) {
    return (match.differences & ~s->varying) == 0;
}

// Whether the prefix is enough to tell that a line is the stream's.
static bool is_likely(const stream *s, mf_match match) {
    return expects(s, match) || (!s->has_second_line && match.likeness >= MF_OTHER_NUMBER);
}

static bool continues_statement(const stream *s, const mf_message *m, mf_match match) {
    if (s->statement.length == 0 ||
        !(is_likely(s, match) || (!s->has_second_line && mf_starts_with(m->start, "self,"))))
        return false;
    // A truncated line leaves a bracket open, and must not swallow the statements after it.
    bool starts_anew = m->kind == MF_MESSAGE_DEF || m->kind == MF_MESSAGE_CLASS ||
                       m->kind == MF_MESSAGE_CASE || m->kind == MF_MESSAGE_RETURN ||
                       (m->kind == MF_MESSAGE_ASSIGNMENT && m->indentation <= s->indentation &&
                        mf_is_fx_statement(m));
    return !starts_anew &&
           (m->indentation > s->first.indentation || m->is_annotated || starts_with_item(m));
}

// Whether a line that looks like FX's is from a graph whose first lines are not in the file. FX
// assigns each name once.
static bool is_from_other_graph(const stream *s, const mf_message *m, mf_match match) {
    bool is_fragment = s->module->graph.form == MF_GRAPH_FRAGMENT;
    if (is_fragment && match.likeness == MF_OTHER_LABEL && !expects(s, match))
        return true;
    return (is_fragment || !expects(s, match)) && mf_module_assigns(s->module, m->name);
}

static bool is_body_statement(const stream *s, const mf_message *m, mf_match match) {
    const mf_module *module = s->module;
    bool has_nodes = module->graph.form == MF_GRAPH_NODES,
         is_fragment = module->graph.form == MF_GRAPH_FRAGMENT;
    if (has_nodes ? m->kind == MF_MESSAGE_NODE
                  : m->kind == MF_MESSAGE_ASSIGNMENT && mf_is_fx_statement(m))
        return !is_from_other_graph(s, m, match);
    if (!is_likely(s, match) || (has_nodes && m->kind != MF_MESSAGE_RETURN))
        return false;
    bool is_in_line = m->indentation == s->indentation;
    switch (m->kind) {
    case MF_MESSAGE_ASSIGNMENT:
    case MF_MESSAGE_CONSTANT:
        return is_in_line || (m->may_use_op && module->graph.statements.count == 0);
    case MF_MESSAGE_CALL:
        return is_in_line && m->may_use_op && (m->calls_aten || !is_fragment);
    case MF_MESSAGE_DECLARATION:
        return is_in_line || m->is_quoted;
    case MF_MESSAGE_RETURN:
        return is_in_line;
    default:
        return false;
    }
}

static bool takes(const stream *s, const mf_message *m, mf_match match) {
    return continues_statement(s, m, match) || (s->in_body && is_body_statement(s, m, match));
}

static bool is_open(const finder *f, const stream *s) {
    return (s->in_body || s->statement.length > 0) &&
           (s->module->is_fx ||
            f->line.number - s->module->graph.first_line < MOST_LINES_WITHOUT_FX);
}

// Returns the closest of the streams that expect the line's prefix, or NULL.
static stream *expecting_stream(finder *f, int words) {
    stream *best = NULL;
    for (int i = 0, best_score = -1; i < f->stream_count && best_score < 100; i++) {
        stream *s = f->streams[i];
        if (s->prefix.count != words)
            continue;
        mf_match match = mf_match_prefix(&s->prefix, &f->words);
        if (match.score > best_score && expects(s, match))
            best = s, best_score = match.score;
    }
    return best;
}

static void add_to_stream(finder *f, stream *s, mf_match match) {
    const mf_message *m = message_after(f, s->prefix.count);
    s->varying |= match.differences;
    s->has_second_line = true;
    if (continues_statement(s, m, match)) {
        continue_statement(f, s, m);
        return;
    }
    s->in_body = m->kind != MF_MESSAGE_RETURN;
    s->indentation = m->indentation;
    start_statement(f, s, m);
}

static bool has_closer_stream(finder *f, int words, mf_match match) {
    for (int i = 0; i < f->stream_count; i++) {
        const mf_prefix *prefix = &f->streams[i]->prefix;
        if (prefix->count == words && mf_match_prefix(prefix, &f->words).score > match.score)
            return true;
    }
    return false;
}

// Gives the line to the open stream that it fits best. Returns whether there was one.
static bool offer_line(finder *f) {
    stream *best = NULL;
    mf_match best_match = {.score = -1};
    for (int i = 0; i < f->stream_count && best_match.score < 100; i++) {
        stream *s = f->streams[i];
        const mf_message *m = is_open(f, s) ? message_after(f, s->prefix.count) : NULL;
        if (!m || (m->kind == MF_MESSAGE_OTHER && s->statement.length == 0))
            continue;
        mf_match match = mf_match_prefix(&s->prefix, &f->words);
        if (match.score > best_match.score && takes(s, m, match))
            best = s, best_match = match;
    }
    if (!best ||
        (!expects(best, best_match) && has_closer_stream(f, best->prefix.count, best_match)))
        return false;
    add_to_stream(f, best, best_match);
    return true;
}

static bool awaits_function(const stream *s) {
    return s->module && s->module->graph.line == 0;
}

// Finds the stream of a line that is outside any function's body. A stream that has had only a
// `class` line does not know yet how its prefix varies.
static stream *find_stream(finder *f, int words, const mf_message *m) {
    stream *best = expecting_stream(f, words);
    if (best || m->kind == MF_MESSAGE_CLASS)
        return best;
    for (int i = 0, best_score = -1; i < f->stream_count; i++) {
        stream *s = f->streams[i];
        if (s->prefix.count != words || s->has_second_line || !awaits_function(s))
            continue;
        mf_match match = mf_match_prefix(&s->prefix, &f->words);
        bool is_near = match.likeness >= MF_OTHER_NUMBER ||
                       __builtin_popcount(match.differences) <= MOST_VARYING_WORDS;
        if (is_near && match.score > best_score)
            best = s, best_score = match.score;
    }
    return best;
}

static stream *new_stream(finder *f, int words) {
    stream *s = f->stream_count < MOST_STREAMS ? NULL : f->streams[0];
    for (int i = 1; s && i < f->stream_count; i++)
        s = f->streams[i]->last_line < s->last_line ? f->streams[i] : s;
    if (!s)
        s = f->streams[f->stream_count++] = mf_calloc(1, sizeof *s);
    end_statement(f, s);
    *s = (stream){.prefix = mf_take_prefix(&f->words, words), .statement = s->statement};
    return s;
}

static stream *start_module(finder *f, int words, const mf_message *m) {
    stream *s = find_stream(f, words, m);
    s = s ? s : new_stream(f, words);
    end_statement(f, s);
    s->prefix = mf_take_prefix(&f->words, words);
    s->last_line = f->line.number;
    s->in_body = false;
    if (m->kind != MF_MESSAGE_DEF || !awaits_function(s))
        s->module =
            mf_module_new(f->arena, s->module, m->kind == MF_MESSAGE_CLASS ? m->name : (mf_span){0},
                          f->line.number);
    s->module->graph.prefix_words = words;
    return s;
}

static void start_graph(finder *f, int words, const mf_message *m, mf_graph_form form) {
    stream *s = start_module(f, words, m);
    s->module->graph.form = form;
    s->module->graph.line = f->line.number;
    s->in_body = true;
    s->indentation = m->indentation + (form == MF_GRAPH_FRAGMENT ? 0 : PYTHON_INDENTATION);
    f->in_written_case = false;
    *MF_ARENA_PUSH(f->arena, &f->modules) = s->module;
    if (form != MF_GRAPH_NODES)
        start_statement(f, s, m);
}

// Adds what a script or an exported program has before or after a function.
static bool add_to_module(finder *f, int words, const mf_message *m) {
    stream *s = find_stream(f, words, m);
    if (!s || !s->module || awaits_function(s) != (m->kind == MF_MESSAGE_ATTRIBUTE))
        return false;
    s->in_body = false;
    start_statement(f, s, m);
    return true;
}

static bool starts_fragment(const finder *f, const mf_message *m) {
    return m->kind == MF_MESSAGE_ASSIGNMENT && (m->is_annotated || m->calls_aten) &&
           (mf_releases_names(m->value) ||
            (m->is_quoted && !f->in_written_case && !mf_starts_with(m->value, "aten")));
}

// Logs quote lines of source such as `def f(x): return x`, whereas a graph's body has its own
// lines.
static bool is_signature(const mf_message *def) {
    int depth = 0;
    const char *end = mf_code_end(def->start, &depth);
    while (end[-1] == ' ')
        end--;
    return depth > 0 || end[-1] == ':';
}

// Takes the line if, after a prefix of so many words, it starts a graph or surrounds one.
static bool take_with_prefix(finder *f, int words, const mf_message *m) {
    if (m->kind == MF_MESSAGE_ATTRIBUTE || m->kind == MF_MESSAGE_ARGUMENT ||
        m->kind == MF_MESSAGE_RANGES)
        return add_to_module(f, words, m);
    if (m->kind == MF_MESSAGE_DEF && words > 0 && !is_signature(m))
        return false;
    if (m->kind == MF_MESSAGE_CLASS)
        start_module(f, words, m);
    else if (m->kind == MF_MESSAGE_INPUTS)
        start_statement(f, start_module(f, words, m), m);
    else if (m->kind == MF_MESSAGE_DEF || m->kind == MF_MESSAGE_NODES)
        start_graph(f, words, m, m->kind == MF_MESSAGE_DEF ? MF_GRAPH_FUNCTION : MF_GRAPH_NODES);
    else if (starts_fragment(f, m))
        start_graph(f, words, m, MF_GRAPH_FRAGMENT);
    else
        return false;
    return true;
}

static void end_unprefixed_stream(finder *f) {
    stream *s = expecting_stream(f, 0);
    if (!s)
        return;
    end_statement(f, s);
    s->in_body = false;
    s->module = NULL;
}

// Returns whether the line is one that a person wrote in a case file.
static bool note_written_line(finder *f, const mf_message *m) {
    if (m->kind == MF_MESSAGE_CASE || m->kind == MF_MESSAGE_RERUN)
        end_unprefixed_stream(f);
    else if (m->kind != MF_MESSAGE_DECLARATION &&
             !(m->may_use_op && m->kind != MF_MESSAGE_OTHER && (m->calls_aten || m->value)))
        return false;
    f->in_written_case = m->kind != MF_MESSAGE_CASE;
    return true;
}

static void read_line(finder *f) {
    mf_start_words(&f->words, f->line.start);
    f->known = 0;
    const mf_message *m = message_after(f, 0);
    if (offer_line(f) || take_with_prefix(f, 0, m) || note_written_line(f, m))
        return;
    for (int words = 1; (m = message_after(f, words)) && !take_with_prefix(f, words, m);)
        words++;
}

mf_printed_graphs mf_collect_graphs(mf_arena *arena, const mf_excerpt *file) {
    finder f = {.arena = arena};
    while (mf_next_line(file, &f.line))
        read_line(&f);
    for (int i = 0; i < f.stream_count; i++) {
        end_statement(&f, f.streams[i]);
        mf_text_free(&f.streams[i]->statement);
        free(f.streams[i]);
    }
    mf_printed_graphs graphs = {0};
    for (int i = 0; i < f.modules.count; i++) {
        if (f.modules.items[i]->is_fx)
            *MF_ARENA_PUSH(arena, &graphs) = &f.modules.items[i]->graph;
    }
    return graphs;
}
