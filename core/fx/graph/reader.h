// Turns a printed graph into a case. No line of a graph is an error: one that cannot be used
// becomes a misfit call, which keeps the line's annotation.
//
//   graph.c      reads a whole graph or subgraph, and decides whether it is usable
//   statement.c  reads one line
//   script.c     reads the inputs and attributes that a script makes
//   calls.c      chooses how to read a call; follows the subgraphs of higher-order ops
//   wrapped.c    reads the higher-order ops that wrap one op, such as `auto_functionalized`
#pragma once

#include "core/fx/find/find.h"

typedef struct mf_autocast_state {
    bool is_enabled;
    mf_dtype dtype;
} mf_autocast_state;

typedef struct mf_graph_reader {
    mf_parser *parser;
    int64_t inlining_left;   // in bytes of subgraphs' text, for the whole file
    mf_printed_graph *graph; // whose statements are being read
    int depth;               // of subgraphs
    mf_autocast_state autocast;
    int settled_calls; // how many calls have had their `autocast` fields set
    // The first Python function that the graph calls, and the first input without a shape that it
    // uses. Each is empty if there is none.
    mf_span python_function, shapeless;
    const char *warning; // about the first parameter that could not be declared, or NULL
} mf_graph_reader;

typedef struct mf_graph_outcome {
    bool is_usable;
    const char *note; // why not; for a usable graph, a warning or NULL
} mf_graph_outcome;

// Adds the graph to the case being read.
mf_graph_outcome mf_read_graph(mf_graph_reader *r, mf_printed_graph *graph);
// Adds the calls of a subgraph on `operands`, and gives what it returns. Fails before adding any if
// the operands are not those that it was traced with, or if too much has been inlined.
bool mf_inline_graph(mf_graph_reader *r, mf_printed_graph *graph, const mf_value *operands,
                     int count, mf_value *result);
// Changes the autocast of the calls that are added from now on.
void mf_set_autocast(mf_graph_reader *r, mf_autocast_state state);

// Reads a line of statements. If it is the `return` and `returned` is not NULL, sets that.
void mf_read_graph_line(mf_graph_reader *r, const mf_excerpt *line, mf_value *returned);
// Adds a call that cannot run, without arguments.
mf_value mf_add_misfit(mf_parser *p, const char *op_name, const char *reason);

typedef struct mf_graph_parameter {
    mf_span name;
    bool is_annotated;
    mf_annotation annotation;
    const char *rest; // after the annotation, where a person may have added contents or a storage
} mf_graph_parameter;

typedef MF_ARENA_LIST(mf_graph_parameter) mf_graph_parameters;

// Binds the parameters to the inputs that the graph's script makes.
void mf_read_script_arguments(mf_parser *p, const mf_printed_graph *graph,
                              const mf_graph_parameters *parameters);
// Binds `self.NAME` for each buffer and parameter that the script makes.
void mf_read_script_attributes(mf_parser *p, const mf_printed_graph *graph);

// The parser's hook for the calls in a graph.
bool mf_add_graph_call(mf_parser *p, mf_span path, const mf_arguments *arguments, mf_value *result);

// Reads the arguments of a higher-order op, and adds the calls that it stands for.
typedef bool mf_higher_order_reader(mf_graph_reader *r, const mf_arguments *arguments,
                                    mf_value *result);
mf_higher_order_reader mf_read_auto_functionalized, mf_read_auto_functionalized_v2,
    mf_read_with_effects, mf_read_run_and_save_rng_state, mf_read_run_with_rng_state;
// Fails because a higher-order op has arguments that are not understood.
bool mf_unexpected_arguments(mf_parser *p);
