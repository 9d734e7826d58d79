// Reads the parameters and the statements of a graph, or of a subgraph in place of its call.
#include "core/fx/graph/reader.h"
#include "core/fx/python.h"

enum { DEEPEST_SUBGRAPH = 32 };

#define HOW_TO_GET_OPS                                                                             \
    "for a graph of ops, set `TORCH_LOGS=aot_graphs`, or use `make_fx` or `torch.export`"

typedef struct {
    mf_scanner *scanner;
    mf_graph_parameters parameters;
} signature;

static bool read_parameter(void *context) {
    signature *list = context;
    mf_scanner *s = list->scanner;
    mf_graph_parameter parameter = {mf_scan_name(s)};
    if (mf_scan_accept(s, ':') && mf_scan_at_annotation(s)) {
        mf_scanner ahead = *s;
        parameter.is_annotated = mf_scan_annotation(&ahead, &parameter.annotation);
        parameter.rest = ahead.at;
    }
    if (!mf_span_is(parameter.name, "self"))
        *MF_ARENA_PUSH(s->arena, &list->parameters) = parameter;
    return mf_scan_skip_code(s, true);
}

// If the signature is damaged, the parameters before the damage are kept.
static mf_graph_parameters read_signature(mf_scanner *s, const mf_printed_graph *graph) {
    signature list = {s};
    if (!graph->signature.text)
        return list.parameters;
    mf_scan_open(s, &graph->signature);
    s->at += strcspn(s->at, "(");
    if (*s->at)
        mf_scan_items(s, read_parameter, &list);
    return list.parameters;
}

static bool declare_parameter(mf_graph_reader *r, const mf_graph_parameter *parameter) {
    mf_scanner *s = &r->parser->scanner;
    s->at = parameter->rest;
    s->depth = 1;
    if (mf_parser_declare(r->parser, parameter->name, &parameter->annotation))
        return true;
    if (!r->warning)
        r->warning = mf_arena_printf(s->arena, "`%.*s` cannot be an input: %s",
                                     MF_QUOTED(parameter->name), s->cause);
    return false;
}

static void declare_parameters(mf_graph_reader *r, const mf_graph_parameters *parameters) {
    mf_parser *p = r->parser;
    for (int i = 0; i < parameters->count; i++) {
        const mf_graph_parameter *parameter = &parameters->items[i];
        if (!mf_check_name(&p->scanner, parameter->name))
            continue;
        bool is_declared = parameter->is_annotated ? declare_parameter(r, parameter)
                                                   : mf_parser_lookup(p, parameter->name) != NULL;
        if (!is_declared)
            mf_parser_bind(p, parameter->name, (mf_value){.kind = MF_VALUE_OMITTED});
    }
}

// Each `self.NAME` that is a subgraph evaluates to the string "self.NAME", by which a higher-order
// op then finds the subgraph.
static void read_body(mf_graph_reader *r, mf_printed_graph *graph, mf_value *returned) {
    r->graph = graph;
    mf_read_script_attributes(r->parser, graph);
    for (int i = 0; i < graph->subgraphs.count; i++) {
        const char *attribute = graph->subgraphs.items[i].attribute;
        mf_parser_bind(r->parser, (mf_span){attribute, (int)strlen(attribute)},
                       mf_value_string(attribute));
    }
    for (int i = 0; i < graph->statements.count; i++)
        mf_read_graph_line(r, &graph->statements.items[i], returned);
}

void mf_set_autocast(mf_graph_reader *r, mf_autocast_state state) {
    mf_case *c = &r->parser->pending.c;
    for (; r->settled_calls < c->call_count; r->settled_calls++) {
        c->calls[r->settled_calls].has_autocast = r->autocast.is_enabled;
        c->calls[r->settled_calls].autocast = r->autocast.dtype;
    }
    r->autocast = state;
}

// A subgraph's annotations hold only for operands like those that it was traced with.
static bool fits(const mf_parser *p, const mf_graph_parameter *parameter, const mf_value *operand) {
    const mf_expectation *wanted = &parameter->annotation.tensor;
    mf_expectation given;
    if (operand->kind == MF_VALUE_LIST)
        return false;
    if (!parameter->is_annotated || parameter->annotation.formula ||
        !mf_stated_tensor(&p->pending, operand, &given))
        return true;
    return given.dtype == wanted->dtype && given.rank == wanted->rank &&
           mf_stated_equal(given.sizes, wanted->sizes, given.rank) &&
           (!given.has_strides || !wanted->has_strides ||
            mf_stated_equal(given.strides, wanted->strides, given.rank));
}

// Subtracts the subgraph's text from the file's budget. Subgraphs that call each other twice would
// otherwise expand exponentially.
static bool spend_on_inlining(mf_graph_reader *r, const mf_printed_graph *graph) {
    if (r->depth == DEEPEST_SUBGRAPH || r->inlining_left < 0)
        return false;
    r->inlining_left -= (int64_t)graph->signature.length;
    for (int i = 0; i < graph->statements.count; i++)
        r->inlining_left -= (int64_t)graph->statements.items[i].length;
    for (int i = 0; i < graph->attributes.count; i++)
        r->inlining_left -= (int64_t)graph->attributes.items[i].length;
    return r->inlining_left >= 0;
}

// Reads a subgraph in a new scope, where only its parameters are bound.
static void read_in_scope(mf_graph_reader *r, mf_printed_graph *graph,
                          const mf_graph_parameters *parameters, const mf_value *operands,
                          mf_value *result) {
    mf_parser *p = r->parser;
    mf_hash_table outer_names = p->pending.names;
    mf_printed_graph *outer = r->graph;
    p->pending.names = (mf_hash_table){0};
    for (int i = 0; i < parameters->count; i++)
        mf_parser_bind(p, parameters->items[i].name, operands[i]);
    r->depth++;
    read_body(r, graph, result);
    r->depth--;
    r->graph = outer;
    p->pending.names = outer_names;
    graph->is_inlined = true;
}

bool mf_inline_graph(mf_graph_reader *r, mf_printed_graph *graph, const mf_value *operands,
                     int count, mf_value *result) {
    mf_scanner *s = &r->parser->scanner, outer = *s;
    if (!spend_on_inlining(r, graph))
        return mf_scan_fail(s, s->at, "too many subgraphs have been inlined");
    mf_graph_parameters parameters = read_signature(s, graph);
    bool all_fit = parameters.count == count;
    for (int i = 0; all_fit && i < count; i++)
        all_fit = fits(r->parser, &parameters.items[i], &operands[i]);
    *result = (mf_value){.kind = MF_VALUE_OMITTED};
    if (all_fit)
        read_in_scope(r, graph, &parameters, operands, result);
    *s = outer;
    r->parser->unknown_name = (mf_span){0};
    if (!all_fit)
        return mf_scan_fail(s, s->at, "its subgraph was traced with other operands");
    return result->kind != MF_VALUE_OMITTED ||
           mf_scan_fail(s, s->at, "its subgraph has no results");
}

// Whether the call is of an op on tensors, rather than an assertion or arithmetic on sizes.
static bool is_tensor_op(const mf_call *call) {
    if (call->op)
        return call->op->schema.return_count > 0 && strcmp(call->op->schema.space, "operator") != 0;
    return call->arg_count > 0 && !mf_starts_with(call->op_name, "operator.");
}

static bool has_tensor_op(const mf_case *c) {
    for (int i = 0; i < c->call_count; i++) {
        if (is_tensor_op(&c->calls[i]))
            return true;
    }
    return false;
}

// Dynamo names a parameter after its source, as in `L_x_` for the local `x`.
static bool is_from_dynamo(const mf_graph_parameters *parameters) {
    for (int i = 0; i < parameters->count; i++) {
        mf_span name = parameters->items[i].name;
        if (name.length > 2 && mf_starts_with(name.start, "L_"))
            return true;
    }
    return false;
}

static const char *describe_missing_shape(const mf_graph_reader *r, const mf_printed_graph *graph) {
    const char *form = graph->form == MF_GRAPH_NODES ? "`print(gm.graph)`" : "`gm.code`";
    return mf_arena_printf(
        r->parser->scanner.arena,
        "this graph is in the form of %s, which has no shapes; declare `%.*s` and "
        "its other inputs above it, as in `%.*s: f32[2, 3]`, or save the output of "
        "`gm.print_readable()`",
        form, MF_QUOTED(r->shapeless), MF_QUOTED(r->shapeless));
}

static mf_graph_outcome outcome_of(const mf_graph_reader *r, const mf_printed_graph *graph,
                                   const mf_graph_parameters *parameters) {
    const mf_case *c = &r->parser->pending.c;
    mf_arena *arena = r->parser->scanner.arena;
    bool has_op = has_tensor_op(c);
    if (r->warning && !has_op)
        return (mf_graph_outcome){.note = r->warning};
    bool calls_python = r->python_function.length > 0;
    if (is_from_dynamo(parameters) && (calls_python || !has_op))
        return (mf_graph_outcome){
            .note = "this is Dynamo's graph, which calls Python functions; " HOW_TO_GET_OPS};
    if (calls_python && !has_op)
        return (mf_graph_outcome){
            .note = mf_arena_printf(arena,
                                    "this graph has Python such as `%.*s` in place of ops, as "
                                    "Dynamo's do; " HOW_TO_GET_OPS,
                                    MF_QUOTED(r->python_function))};
    if (r->shapeless.length > 0 && !graph->is_annotated && graph->arguments.count == 0)
        return (mf_graph_outcome){c->input_count > 0, describe_missing_shape(r, graph)};
    if (r->shapeless.length > 0 && !has_op && c->input_count == 0)
        return (mf_graph_outcome){
            .note = mf_arena_printf(
                arena, "`%.*s` has no annotation such as `f32[3, 4]` that a case can hold",
                MF_QUOTED(r->shapeless))};
    if (c->call_count == 0 && (c->input_count == 0 || graph->form == MF_GRAPH_FRAGMENT))
        return (mf_graph_outcome){
            .note = "these lines of a graph have no call whose operands are annotated; copy the "
                    "lines above them too, from the output of `print_readable()`"};
    return (mf_graph_outcome){true, r->warning};
}

mf_graph_outcome mf_read_graph(mf_graph_reader *r, mf_printed_graph *graph) {
    mf_parser *p = r->parser;
    mf_error *error = p->scanner.error;
    *r = (mf_graph_reader){p, r->inlining_left};
    p->scanner.error = NULL;
    p->in_graph = p->pending.c.is_graph = true;
    if (p->pending.c.line == 0)
        p->pending.c.line = graph->line;
    mf_graph_parameters parameters = read_signature(&p->scanner, graph);
    declare_parameters(r, &parameters);
    mf_read_script_arguments(p, graph, &parameters);
    read_body(r, graph, NULL);
    mf_set_autocast(r, r->autocast);
    if (graph->ranges.text) {
        mf_scan_open(&p->scanner, &graph->ranges);
        mf_read_range_constraints(p);
    }
    p->in_graph = false;
    p->scanner.error = error;
    return outcome_of(r, graph, &parameters);
}
