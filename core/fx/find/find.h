// Finds printed graphs inside other text, such as a log, a bug report or a script.
//
//   line.c          tells from its first words what a line could be
//   prefix.c        compares the prefixes that loggers put before lines
//   streams.c       picks each writer's statements out of the lines
//   module.c        puts those together as graphs and subgraphs
//   node.c          rewrites the `%name = call_function[...]` form as Python
//   surroundings.c  decides which of the other lines are cases or declarations
#pragma once

#include "core/case/text/parser.h"

typedef MF_ARENA_LIST(mf_excerpt) mf_excerpts;

typedef enum mf_graph_form {
    MF_GRAPH_FUNCTION, // `def forward(...):`
    MF_GRAPH_NODES,    // `graph():`
    MF_GRAPH_FRAGMENT, // lines that were cut from a function
} mf_graph_form;

// What `self.NAME` stands for in the graph of a higher-order op.
typedef struct mf_subgraph {
    const char *attribute; // "self.true_graph_0"
    struct mf_printed_graph *graph;
} mf_subgraph;

// Each excerpt is one line of Python, without prefixes, comments or line breaks.
typedef struct mf_printed_graph {
    mf_graph_form form;
    int line;                  // of its `def`, or of whatever starts it
    int first_line, last_line; // the lines that it spans, its class and its inputs included
    int prefix_words;
    bool is_annotated;
    mf_excerpt signature; // of a function
    mf_excerpts statements;
    mf_excerpts attributes; // the statements of a script's `__init__`
    mf_excerpts arguments;  // the statements that make a script's inputs
    mf_excerpt ranges;      // the range constraints of an exported program; may have no text
    MF_ARENA_LIST(mf_subgraph) subgraphs;
    mf_hash_table subgraph_indices;  // by attribute
    struct mf_printed_graph *parent; // the graph that this is a subgraph of, or NULL
    // The reader sets these.
    bool is_inlined, is_skipped;
} mf_printed_graph;

// A graph, or text in the syntax of cases.
typedef struct mf_section {
    mf_printed_graph *graph; // NULL for text
    mf_excerpt text;
    bool ends_case; // it is not a part of the case before it
} mf_section;

typedef MF_ARENA_LIST(mf_section) mf_sections;

// Divides a file into sections, and leaves out what is neither a graph nor a case. There are no
// sections if it has no graph.
mf_sections mf_find_graphs(mf_arena *arena, const mf_excerpt *file);
// Whether the file has a declaration or a call of an `aten` op, or nothing but statements.
bool mf_looks_like_cases(const mf_excerpt *file);
