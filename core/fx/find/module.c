#include "core/fx/find/module.h"

// How far back a subgraph's parent or class is looked for, which keeps the cost linear.
enum { MOST_MODULES_SEARCHED = 1024 };

bool mf_is_fx_statement(const mf_message *m) {
    if (m->kind == MF_MESSAGE_DECLARATION)
        return m->is_quoted;
    return m->kind == MF_MESSAGE_ASSIGNMENT &&
           (m->is_annotated || m->calls_aten || mf_releases_names(m->value));
}

static void link_subgraph(mf_arena *arena, mf_module *outer, mf_span attribute, mf_module *inner) {
    inner->outer = outer;
    inner->graph.parent = &outer->graph;
    const char *path = mf_arena_printf(arena, "self.%.*s", attribute.length, attribute.start);
    mf_hash_table_set(arena, &outer->graph.subgraph_indices, path, strlen(path),
                      outer->graph.subgraphs.count);
    *MF_ARENA_PUSH(arena, &outer->graph.subgraphs) = (mf_subgraph){path, &inner->graph};
    mf_hash_table_set(arena, &outer->wanted, attribute.start, (size_t)attribute.length, 0);
}

// `print_readable()` prints each subgraph after its parent, depth first, as a class that is named
// after its attribute.
mf_module *mf_module_new(mf_arena *arena, mf_module *previous, mf_span class_name, int line) {
    mf_module *module = MF_NEW(arena, mf_module), *outer = class_name.length ? previous : NULL;
    module->class_name = class_name;
    module->earlier = previous;
    module->graph.first_line = module->graph.last_line = line;
    for (int i = 0; outer && i < MOST_MODULES_SEARCHED; i++, outer = outer->outer) {
        if (mf_hash_table_find(&outer->wanted, class_name.start, (size_t)class_name.length) == 1) {
            link_subgraph(arena, outer, class_name, module);
            break;
        }
    }
    return module;
}

// A script defines its subgraphs' classes first, and then has `self.NAME = CLASS()`.
static void link_earlier_class(mf_arena *arena, mf_module *module, const char *statement) {
    mf_scanner s = {.at = statement + strlen("self.")};
    mf_span attribute = mf_scan_name(&s);
    if (!mf_scan_accept_equals(&s))
        return;
    mf_span name = mf_scan_name(&s);
    mf_module *other = name.length && mf_scan_accept_text(&s, "()") ? module->earlier : NULL;
    for (int i = 0; other && i < MOST_MODULES_SEARCHED; i++, other = other->earlier) {
        if (other->graph.is_annotated || other->graph.arguments.count > 0)
            return; // it is from before this script
        if (other->class_name.length == name.length && other->graph.line > 0 &&
            memcmp(other->class_name.start, name.start, (size_t)name.length) == 0) {
            link_subgraph(arena, module, attribute, other);
            return;
        }
    }
}

static void add_signature(mf_module *module, mf_excerpt signature) {
    mf_printed_graph *graph = &module->graph;
    graph->signature = signature;
    for (const char *at = signature.text; !graph->is_annotated && (at = strchr(at, ':'));)
        graph->is_annotated = mf_is_annotation(++at);
    module->is_fx = graph->is_annotated;
}

static void note_attribute_use(mf_arena *arena, mf_module *module, const char *value) {
    mf_scanner s = {.at = value};
    mf_span name = mf_scan_accept_text(&s, "self.") ? mf_scan_name(&s) : (mf_span){0};
    if (name.length > 0 && mf_hash_table_find(&module->wanted, name.start, (size_t)name.length) < 0)
        mf_hash_table_set(arena, &module->wanted, name.start, (size_t)name.length, 1);
}

static void add_statement(mf_arena *arena, mf_module *module, mf_excerpt statement) {
    mf_message m = mf_read_message(statement.text);
    *MF_ARENA_PUSH(arena, &module->graph.statements) = statement;
    module->graph.is_annotated |= m.is_annotated;
    module->is_fx = module->is_fx || mf_is_fx_statement(&m);
    if (m.kind != MF_MESSAGE_ASSIGNMENT)
        return;
    if (module->graph.prefix_words > 0)
        mf_hash_table_set(arena, &module->assigned, m.name.start, (size_t)m.name.length, 0);
    if (!m.is_annotated)
        note_attribute_use(arena, module, m.value);
}

// The range constraints follow the last subgraph, but belong to the whole program.
static void add_ranges(mf_module *module, mf_excerpt ranges) {
    for (int i = 0; module->outer && i < MOST_MODULES_SEARCHED; i++)
        module = module->outer;
    module->graph.ranges = ranges;
}

void mf_module_add(mf_arena *arena, mf_module *module, mf_message_kind kind, mf_excerpt statement) {
    if (kind == MF_MESSAGE_DEF) {
        add_signature(module, statement);
    } else if (kind == MF_MESSAGE_ATTRIBUTE) {
        *MF_ARENA_PUSH(arena, &module->graph.attributes) = statement;
        link_earlier_class(arena, module, statement.text);
    } else if (kind == MF_MESSAGE_ARGUMENT || kind == MF_MESSAGE_INPUTS) {
        *MF_ARENA_PUSH(arena, &module->graph.arguments) = statement;
    } else if (kind == MF_MESSAGE_RANGES) {
        add_ranges(module, statement);
    } else {
        add_statement(arena, module, statement);
    }
}

bool mf_module_assigns(const mf_module *module, mf_span name) {
    return name.length > 0 &&
           mf_hash_table_find(&module->assigned, name.start, (size_t)name.length) >= 0;
}
