// Reads a graph's calls of higher-order ops, by inlining their subgraphs. A call that fails here
// becomes a misfit, and its subgraphs become cases of their own.
#include "core/fx/graph/reader.h"

bool mf_unexpected_arguments(mf_parser *p) {
    return mf_scan_fail(&p->scanner, p->scanner.at, "its arguments are not the expected ones");
}

typedef MF_ARENA_LIST(mf_value) value_list;

// The operands of a subgraph are the positional arguments from `first` on. Some ops group them in
// tuples.
static value_list operands_from(mf_arena *arena, const mf_arguments *arguments, int first) {
    value_list operands = {0};
    for (int i = first; i < arguments->count && !arguments->keywords[i]; i++) {
        const mf_value *value = &arguments->values[i];
        bool is_list = value->kind == MF_VALUE_LIST;
        for (int j = 0; j < (is_list ? value->count : 1); j++)
            *MF_ARENA_PUSH(arena, &operands) = is_list ? value->items[j] : *value;
    }
    return operands;
}

static mf_printed_graph *find_subgraph(const mf_graph_reader *r, const mf_value *value) {
    const char *attribute = value->kind == MF_VALUE_STRING ? value->string : "";
    int index = mf_hash_table_find(&r->graph->subgraph_indices, attribute, strlen(attribute));
    return index < 0 ? NULL : r->graph->subgraphs.items[index].graph;
}

static bool inline_argument(mf_graph_reader *r, const mf_arguments *arguments, int subgraph,
                            int first_operand, mf_value *result) {
    mf_scanner *s = &r->parser->scanner;
    if (subgraph >= arguments->count)
        return mf_unexpected_arguments(r->parser);
    mf_printed_graph *graph = find_subgraph(r, &arguments->values[subgraph]);
    if (!graph)
        return mf_scan_fail(s, s->at, "its subgraph is not in the file");
    value_list operands = operands_from(s->arena, arguments, first_operand);
    return mf_inline_graph(r, graph, operands.items, operands.count, result);
}

// Both branches are checked, and the graph goes on with the results of the true one.
static bool read_cond(mf_graph_reader *r, const mf_arguments *arguments, mf_value *result) {
    mf_value other;
    return inline_argument(r, arguments, 1, 3, result) &&
           inline_argument(r, arguments, 2, 3, &other);
}

// The body must keep the metadata of the carried values, so one iteration stands for all.
static bool read_while_loop(mf_graph_reader *r, const mf_arguments *arguments, mf_value *result) {
    return inline_argument(r, arguments, 0, 2, result) &&
           inline_argument(r, arguments, 1, 2, result);
}

static bool read_wrap(mf_graph_reader *r, const mf_arguments *arguments, mf_value *result) {
    return inline_argument(r, arguments, 0, 1, result);
}

static bool read_invoke_subgraph(mf_graph_reader *r, const mf_arguments *arguments,
                                 mf_value *result) {
    return inline_argument(r, arguments, 0, 2, result);
}

static bool read_set_grad_enabled(mf_graph_reader *r, const mf_arguments *arguments,
                                  mf_value *result) {
    return inline_argument(r, arguments, 1, 2, result);
}

// Reads the arguments of `torch.autocast`: the device type, the dtype and `enabled`.
static bool read_autocast_state(mf_parser *p, const mf_arguments *arguments,
                                mf_autocast_state *state) {
    const mf_value *values = arguments->values;
    if (arguments->count < 3 || values[0].kind != MF_VALUE_STRING ||
        values[2].kind != MF_VALUE_BOOL)
        return mf_unexpected_arguments(p);
    mf_dtype usual = strcmp(values[0].string, "cpu") == 0 ? MF_BF16 : MF_F16;
    mf_dtype dtype = values[1].kind == MF_VALUE_DTYPE ? values[1].dtype : usual;
    if (values[2].boolean && mf_dtype_in(dtype, MF_SET_HALVES))
        *state = (mf_autocast_state){true, dtype};
    return true;
}

static bool read_autocast(mf_graph_reader *r, const mf_arguments *arguments, mf_value *result) {
    mf_autocast_state outer = r->autocast, inner = {0};
    if (!read_autocast_state(r->parser, arguments, &inner))
        return false;
    mf_set_autocast(r, inner);
    bool ok = inline_argument(r, arguments, 4, 5, result);
    mf_set_autocast(r, outer);
    return ok;
}

// The result, which the graph passes to `_exit_autocast`, holds the state to go back to.
static bool read_enter_autocast(mf_graph_reader *r, const mf_arguments *arguments,
                                mf_value *result) {
    mf_autocast_state inner = {0};
    *result = r->autocast.is_enabled ? mf_value_dtype(r->autocast.dtype) : mf_value_none();
    if (!read_autocast_state(r->parser, arguments, &inner))
        return false;
    mf_set_autocast(r, inner);
    return true;
}

static bool read_exit_autocast(mf_graph_reader *r, const mf_arguments *arguments,
                               mf_value *result) {
    mf_autocast_state outer = {0};
    const mf_value *saved = arguments->values;
    if (arguments->count == 1 && saved->kind == MF_VALUE_DTYPE &&
        mf_dtype_in(saved->dtype, MF_SET_HALVES))
        outer = (mf_autocast_state){true, saved->dtype};
    mf_set_autocast(r, outer);
    *result = mf_value_none();
    return true;
}

static const struct {
    const char *name;
    mf_higher_order_reader *read;
} readers[] = {
    {"auto_functionalized", mf_read_auto_functionalized},
    {"auto_functionalized_v2", mf_read_auto_functionalized_v2},
    {"with_effects", mf_read_with_effects},
    {"run_and_save_rng_state", mf_read_run_and_save_rng_state},
    {"run_with_rng_state", mf_read_run_with_rng_state},
    {"cond", read_cond},
    {"while_loop", read_while_loop},
    {"invoke_subgraph", read_invoke_subgraph},
    {"wrap", read_wrap},
    {"strict_mode", read_wrap},
    {"tag_activation_checkpoint", read_wrap},
    {"wrap_activation_checkpoint", read_wrap},
    {"wrap_with_set_grad_enabled", read_set_grad_enabled},
    {"wrap_with_autocast", read_autocast},
    {"_enter_autocast", read_enter_autocast},
    {"_exit_autocast", read_exit_autocast},
};

// Returns the rest of `path` if it starts with `module`, and otherwise an empty span.
static mf_span name_in(mf_span path, const char *module) {
    int length = (int)strlen(module);
    return path.length > length && mf_starts_with(path.start, module)
               ? (mf_span){path.start + length, path.length - length}
               : (mf_span){0};
}

bool mf_add_graph_call(mf_parser *p, mf_span path, const mf_arguments *arguments,
                       mf_value *result) {
    mf_span op = name_in(path, "torch.ops.higher_order.");
    mf_span name = op.length > 0 ? op : name_in(path, "torch.amp.autocast_mode.");
    for (int i = 0; name.length > 0 && i < MF_COUNT(readers); i++) {
        if (mf_span_is(name, readers[i].name))
            return readers[i].read(p->context, arguments, result);
    }
    if (op.length > 0)
        return mf_scan_fail(&p->scanner, path.start, "this higher-order op is not followed");
    return mf_parser_add_call(p, path, arguments, result);
}
