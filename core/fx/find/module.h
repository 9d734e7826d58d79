// Puts together the graphs of one writer from its lines, and links each to its subgraphs.
#pragma once

#include "core/fx/find/line.h"
#include "core/fx/find/streams.h"

// A class, or a function without one.
typedef struct mf_module {
    mf_printed_graph graph; // its `line` is 0 until a function starts
    mf_span class_name;
    // A function is not a graph unless one of its lines is unmistakably FX's.
    bool is_fx;
    mf_hash_table assigned;  // the names that its statements assign
    mf_hash_table wanted;    // each NAME of `x = self.NAME`: 1 until its class is found, then 0
    struct mf_module *outer; // the module that it is a subgraph of
    struct mf_module *earlier;
} mf_module;

// Starts a module after `previous`, which may be NULL. `class_name` may be empty.
mf_module *mf_module_new(mf_arena *arena, mf_module *previous, mf_span class_name, int line);
// Adds a whole statement of the given kind.
void mf_module_add(mf_arena *arena, mf_module *module, mf_message_kind kind, mf_excerpt statement);
bool mf_module_assigns(const mf_module *module, mf_span name);
// Whether the line is typical of FX: it has an annotation, calls an op, or ends in `;  x = None`.
bool mf_is_fx_statement(const mf_message *message);
