// Finds the op that a call names, and binds the call's arguments to its schema.
#include "core/base/suggest.h"
#include "core/case/short_names.h"
#include "core/case/text/parser.h"

// Returns why the arguments do not bind, or NULL.
static const char *bind(mf_arena *arena, const mf_schema *schema, const mf_arguments *given,
                        mf_value *bound) {
    for (int i = 0; i < given->count; i++) {
        const char *keyword = given->keywords[i];
        int slot = keyword ? mf_schema_find(schema, keyword) : i;
        if (slot < 0)
            return mf_arena_printf(arena, "it has no argument called `%.100s`", keyword);
        if (slot >= schema->argument_count)
            return mf_arena_printf(arena, "it has %d argument%s, but was given %d", slot,
                                   slot == 1 ? "" : "s", given->count);
        const mf_parameter *parameter = &schema->arguments[slot];
        if (!keyword && parameter->is_keyword_only)
            return mf_arena_printf(arena, "too many positional arguments: `%s` needs its keyword",
                                   parameter->name);
        if (bound[slot].kind != MF_VALUE_OMITTED)
            return mf_arena_printf(arena, "argument `%s` is given twice", parameter->name);
        bound[slot] = given->values[i];
    }
    for (int i = 0; i < schema->argument_count; i++) {
        const mf_parameter *parameter = &schema->arguments[i];
        if (bound[i].kind == MF_VALUE_OMITTED && parameter->default_value.kind == MF_VALUE_OMITTED)
            return mf_arena_printf(arena, "argument `%s` is missing", parameter->name);
    }
    return NULL;
}

static mf_call *add_call(mf_parser *p, const char *where, const mf_op *op, const char *name,
                         const mf_arguments *arguments, mf_value *result) {
    mf_arena *arena = p->scanner.arena;
    *result = mf_value_result(p->pending.c.call_count, MF_WHOLE);
    mf_call *call = mf_case_add_call(arena, &p->pending.c, op);
    call->line = mf_scan_line(&p->scanner, where);
    call->misfit = op ? bind(arena, &op->schema, arguments, call->args) : "the op is unknown";
    if (call->misfit) {
        call->op_name = name;
        call->args = arguments->values;
        call->keywords = arguments->keywords;
        call->arg_count = arguments->count;
    }
    return call;
}

mf_call *mf_parser_add_op(mf_parser *p, const mf_op *op, const char *name,
                          const mf_arguments *arguments, mf_value *result) {
    return add_call(p, p->scanner.at, op, name, arguments, result);
}

static bool cannot_be_number(const mf_parser *p, const mf_value *value) {
    mf_expectation tensor;
    if (p->in_graph &&
        (value->kind == MF_VALUE_LIST || mf_stated_tensor(&p->pending, value, &tensor)))
        return true;
    if (value->kind != MF_VALUE_REF)
        return false;
    if (value->ref.is_input)
        return true;
    const mf_op *op = p->pending.c.calls[value->ref.index].op;
    return op && op->schema.return_count == 1 && op->schema.returns[0].type.base == MF_TYPE_TENSOR;
}

static const char graph_advice[] =
    "a case calls ops, such as `aten.add.Tensor`; for a graph of ops, print one from `make_fx`, "
    "`torch.export` or AOTAutograd";

bool mf_parser_add_operator(mf_parser *p, const char *where, const char *name,
                            const mf_arguments *operands, mf_value *result) {
    for (int i = 0; i < operands->count; i++) {
        if (cannot_be_number(p, &operands->values[i]))
            return mf_scan_fail(&p->scanner, where, "Python's operators work only on numbers: %s",
                                graph_advice);
    }
    const char *full_name = mf_arena_printf(p->scanner.arena, "operator.%s.default", name);
    add_call(p, where, mf_catalogue_find(p->catalogue, full_name), full_name, operands, result);
    return true;
}

// Turns "torch.ops.aten.add.Tensor" or "aten::add.Tensor" into "aten.add.Tensor".
static char *plain_name(mf_arena *arena, mf_span path) {
    char *name = mf_span_string(arena, path);
    if (mf_starts_with(name, "torch.ops."))
        name += strlen("torch.ops.");
    char *colons = strstr(name, "::");
    if (colons) {
        memmove(colons, colons + 1, strlen(colons));
        *colons = '.';
    }
    return name;
}

static bool is_overload_of(const mf_op *op, const char *packet) {
    return mf_starts_with(op->name, packet) && op->name[strlen(packet)] == '.';
}

// Lists the overloads of `packet` ("aten.add"), as in "Scalar, Tensor". The list is empty if there
// is no such op.
static const char *list_overloads(mf_parser *p, const char *packet, int *count) {
    const char *list = "";
    *count = 0;
    for (int i = 0; i < p->catalogue->count; i++) {
        const mf_op *op = p->catalogue->items[i];
        if (is_overload_of(op, packet))
            list = mf_arena_printf(p->scanner.arena, "%s%s%s", list, (*count)++ ? ", " : "",
                                   op->schema.overload);
    }
    return list;
}

typedef struct {
    mf_span path;
    const char *space, *packet; // "aten", "aten.add"
    const char *full_name;      // ends in ".default" when no overload was given
    bool has_overload;
} op_name;

// Returns false unless the name is `namespace.op` or `namespace.op.overload`.
static bool split_name(mf_arena *arena, const char *name, op_name *parts) {
    const char *first = strchr(name, '.'), *second = first ? strchr(first + 1, '.') : NULL;
    if (!first || (second && strchr(second + 1, '.')) || strchr(name, ':') ||
        !mf_is_name_start(*name))
        return false;
    parts->space = mf_arena_strndup(arena, name, (size_t)(first - name));
    parts->has_overload = second != NULL;
    parts->packet = second ? mf_arena_strndup(arena, name, (size_t)(second - name)) : name;
    parts->full_name = second ? name : mf_arena_printf(arena, "%s.default", name);
    return true;
}

// Recognises calls such as `torch.relu(x)`, `x.relu()` and `self.layer(x)`, which graphs straight
// from Dynamo have.
static bool is_python_function(const mf_parser *p, const op_name *name) {
    mf_span space = {name->space, (int)strlen(name->space)};
    return mf_span_is(space, "torch") || mf_span_is(space, "self") ||
           mf_span_is(space, "fx_pytree") || (!name->has_overload && mf_parser_lookup(p, space));
}

const char *mf_parser_op_name(const mf_parser *p, mf_span path) {
    op_name name;
    mf_arena *arena = p->scanner.arena;
    return split_name(arena, plain_name(arena, path), &name) && !is_python_function(p, &name)
               ? name.full_name
               : NULL;
}

// Whether the user probably meant an `aten` op: the namespace is `aten`, or is misspelled as in
// `atne.relu`, or is left out as in `add.Tensor`.
static bool is_meant_for_aten(mf_parser *p, const op_name *name) {
    mf_arena *arena = p->scanner.arena;
    mf_suggestion space = {.typed = name->space};
    mf_suggestion_offer(&space, "aten");
    if (space.best && space.distance <= 1) {
        const char *meant = mf_arena_printf(arena, "aten%s", strchr(name->full_name, '.'));
        return strcmp(name->space, "aten") == 0 || mf_catalogue_find(p->catalogue, meant);
    }
    return !name->has_overload &&
           mf_catalogue_find(p->catalogue, mf_arena_printf(arena, "aten.%s", name->packet));
}

static bool unknown_op(mf_parser *p, mf_span path, const char *name) {
    // Finding a suggestion takes milliseconds, which is too slow for the stored cases that fuzzing
    // engines parse, and nobody would read it there.
    bool is_unread = p->options->keep_unknown_ops || p->in_graph;
    const char *meant = is_unread ? NULL : mf_catalogue_suggest(p->catalogue, name);
    return mf_scan_fail(&p->scanner, path.start, "unknown op `%.*s`%s", MF_QUOTED(path),
                        mf_scan_did_you_mean(&p->scanner, meant));
}

static bool not_an_op(mf_parser *p, mf_span path) {
    return mf_scan_fail(&p->scanner, path.start, "`%.*s` is not an op: %s", MF_QUOTED(path),
                        graph_advice);
}

static bool needs_overload(mf_parser *p, const op_name *name, const char *overloads) {
    return mf_scan_fail(&p->scanner, name->path.start, "`%s` needs an overload: one of %s",
                        name->packet, overloads);
}

// Fails if the name of an op that is not in the catalogue looks like a mistake.
static bool check_unknown(mf_parser *p, const op_name *name, const char *typed) {
    if (is_python_function(p, name))
        return not_an_op(p, name->path);
    if (p->in_graph || (p->options->keep_unknown_ops && name->has_overload) ||
        !is_meant_for_aten(p, name))
        return true;
    int count;
    const char *overloads = list_overloads(p, name->packet, &count);
    if (count == 0)
        return unknown_op(p, name->path, typed);
    if (!name->has_overload)
        return needs_overload(p, name, overloads);
    return mf_scan_fail(&p->scanner, name->path.start, "unknown overload `%.*s`; `%s` has %s",
                        MF_QUOTED(name->path), name->packet, overloads);
}

static bool binds(mf_arena *arena, const mf_op *op, const mf_arguments *arguments) {
    return !bind(arena, &op->schema, arguments,
                 MF_NEW_ARRAY(arena, mf_value, op->schema.argument_count));
}

// Graphs of older releases leave out some overloads, as in `aten.sym_size(x, 0)`. Returns the only
// one that takes the arguments, or NULL.
static const mf_op *only_overload(mf_parser *p, const char *packet, const mf_arguments *arguments) {
    const mf_op *found = NULL;
    for (int i = 0; i < p->catalogue->count; i++) {
        const mf_op *op = p->catalogue->items[i];
        if (!is_overload_of(op, packet) || !binds(p->scanner.arena, op, arguments))
            continue;
        if (found)
            return NULL;
        found = op;
    }
    return found;
}

// Adds a call whose name is not in the catalogue as written: it lacks its overload, or is a custom
// op, or is a mistake.
static bool add_inexact_call(mf_parser *p, mf_span path, const char *typed,
                             const mf_arguments *arguments, mf_value *result) {
    op_name name = {.path = path};
    if (!split_name(p->scanner.arena, typed, &name))
        return mf_starts_with(typed, "torch.") ? not_an_op(p, path) : unknown_op(p, path, typed);
    const mf_op *op = mf_catalogue_find(p->catalogue, name.full_name);
    if (!op && !check_unknown(p, &name, typed))
        return false;
    bool fits = op && binds(p->scanner.arena, op, arguments);
    const mf_op *only = p->in_graph && !fits && !name.has_overload
                            ? only_overload(p, name.packet, arguments)
                            : NULL;
    int count = 1;
    const char *overloads = op && !fits && !only ? list_overloads(p, name.packet, &count) : "";
    if (count > 1)
        return needs_overload(p, &name, overloads);
    add_call(p, path.start, only ? only : op, only ? only->name : name.full_name, arguments,
             result);
    return true;
}

bool mf_parser_add_call(mf_parser *p, mf_span path, const mf_arguments *arguments,
                        mf_value *result) {
    const char *name = mf_full_op_name(plain_name(p->scanner.arena, path));
    const mf_op *op = mf_catalogue_find(p->catalogue, name);
    if (!op)
        return add_inexact_call(p, path, name, arguments, result);
    add_call(p, path.start, op, name, arguments, result);
    return true;
}
