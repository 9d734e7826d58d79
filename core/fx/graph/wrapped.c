// Reads the higher-order ops that take one op and its arguments, as calls of that op.
#include "core/fx/graph/reader.h"

// The arguments that have been chosen for the wrapped op.
typedef struct {
    mf_parser *parser;
    const mf_arguments *given; // to the higher-order op
    const mf_op *op;           // NULL if it is not in the catalogue
    const char *op_name;
    MF_ARENA_LIST(mf_value) values;
    MF_ARENA_LIST(const char *) keywords;
} wrapped_call;

static bool find_op(mf_graph_reader *r, const mf_arguments *given, int index, wrapped_call *call) {
    mf_parser *p = r->parser;
    *call = (wrapped_call){p, given};
    if (index < given->count && given->values[index].kind == MF_VALUE_STRING) {
        mf_scanner s = {.at = given->values[index].string};
        mf_span path = mf_scan_path(&s);
        call->op_name = path.length > 0 ? mf_parser_op_name(p, path) : NULL;
    }
    if (!call->op_name)
        return mf_unexpected_arguments(p);
    call->op = mf_catalogue_find(p->catalogue, call->op_name);
    return true;
}

// Adds one misfit call for an op that is not in the catalogue. The `getitem` lines that follow then
// annotate its results.
static bool add_unknown(const wrapped_call *call, mf_value *result) {
    *result = mf_add_misfit(call->parser, call->op_name, "the op is unknown");
    return true;
}

static void pass(wrapped_call *call, const char *keyword, mf_value value) {
    mf_arena *arena = call->parser->scanner.arena;
    *MF_ARENA_PUSH(arena, &call->values) = value;
    *MF_ARENA_PUSH(arena, &call->keywords) = keyword;
}

static mf_value add_call(const wrapped_call *call) {
    mf_arguments arguments = {call->values.items, call->keywords.items, call->values.count};
    mf_value result;
    mf_parser_add_op(call->parser, call->op, call->op_name, &arguments, &result);
    call->parser->pending.last = result.ref;
    return result;
}

static mf_value add_aten_call(mf_parser *p, const char *name, const mf_value *values, int count) {
    wrapped_call call = {p, .op = mf_catalogue_find(p->catalogue, name), .op_name = name};
    for (int i = 0; i < count; i++)
        pass(&call, NULL, values[i]);
    return add_call(&call);
}

// Adds the call. Returns a list of its results, with room for other items before and after them. An
// op that returns nothing has the result None.
static mf_value add_call_between(const wrapped_call *call, int before, int after) {
    int count = call->op->schema.return_count;
    mf_value whole = add_call(call);
    mf_value list =
        mf_value_list(call->parser->scanner.arena, before + (int)mf_max(count, 1) + after);
    list.items[before] = count == 0 ? mf_value_none() : whole;
    for (int i = 0; count > 1 && i < count; i++)
        list.items[before + i] = mf_value_result(whole.ref.index, i);
    return list;
}

static void pass_from(wrapped_call *call, int first) {
    for (int i = first; i < call->given->count; i++)
        pass(call, call->given->keywords[i], call->given->values[i]);
}

// `with_effects(token, op, *args)` returns a token and then the results.
bool mf_read_with_effects(mf_graph_reader *r, const mf_arguments *arguments, mf_value *result) {
    wrapped_call call;
    if (!find_op(r, arguments, 1, &call) || arguments->values[0].kind == MF_VALUE_LIST)
        return mf_unexpected_arguments(r->parser);
    if (!call.op)
        return add_unknown(&call, result);
    pass_from(&call, 2);
    *result = add_call_between(&call, 1, 0);
    result->items[0] = arguments->values[0];
    return true;
}

// `run_with_rng_state(state, op, *args)` returns what the op does.
bool mf_read_run_with_rng_state(mf_graph_reader *r, const mf_arguments *arguments,
                                mf_value *result) {
    wrapped_call call;
    if (!find_op(r, arguments, 1, &call))
        return false;
    pass_from(&call, 2);
    *result = add_call(&call);
    return true;
}

// `run_and_save_rng_state(op, *args)` returns the generator's state, and what the op returns.
bool mf_read_run_and_save_rng_state(mf_graph_reader *r, const mf_arguments *arguments,
                                    mf_value *result) {
    wrapped_call call;
    if (!find_op(r, arguments, 0, &call))
        return false;
    pass_from(&call, 1);
    *result = mf_value_list(r->parser->scanner.arena, 2);
    result->items[0] = mf_add_misfit(r->parser, "higher_order.run_and_save_rng_state.default",
                                     "a case cannot get the state of a generator");
    result->items[1] = add_call(&call);
    return true;
}

// Whether a clone would have other strides, because the tensor overlaps itself or has gaps.
static bool is_known_not_dense(const mf_parser *p, const mf_value *value) {
    mf_expectation tensor;
    if (!mf_stated_tensor(&p->pending, value, &tensor))
        return false;
    mf_input layout = mf_annotated_input(&tensor);
    layout.offset = 0;
    for (int d = 0; d < tensor.rank; d++) {
        if (tensor.sizes[d].formula || tensor.strides[d].formula)
            return false;
    }
    return mf_input_extent(&layout) / mf_dtypes[layout.dtype].size != mf_input_numel(&layout);
}

// PyTorch copies with `clone_preserve_strides`. Where `aten.clone` would change the strides, the op
// writes to the tensor itself instead, which gives the same metadata.
static mf_value copy_of(mf_parser *p, const mf_value *value) {
    if (value->kind != MF_VALUE_REF || is_known_not_dense(p, value))
        return *value;
    return add_aten_call(p, "aten.clone.default", value, 1);
}

static mf_value copies_of(mf_parser *p, const mf_value *value) {
    if (value->kind != MF_VALUE_LIST)
        return copy_of(p, value);
    mf_value copies = mf_value_list(p->scanner.arena, value->count);
    for (int i = 0; i < value->count; i++)
        copies.items[i] = copy_of(p, &value->items[i]);
    return copies;
}

// The keywords of a higher-order op, by name.
typedef struct {
    mf_parser *parser;
    const mf_arguments *given;
    mf_hash_table indices;
} keyword_table;

static keyword_table index_keywords(mf_parser *p, const mf_arguments *given) {
    keyword_table table = {p, given};
    for (int i = 0; i < given->count; i++) {
        if (given->keywords[i])
            mf_hash_table_set(p->scanner.arena, &table.indices, given->keywords[i],
                              strlen(given->keywords[i]), i);
    }
    return table;
}

// Returns the argument whose keyword is `prefix` and then `suffix`, or NULL.
static const mf_value *keyword(const keyword_table *table, const char *prefix, const char *suffix) {
    const char *name = mf_arena_printf(table->parser->scanner.arena, "%s%s", prefix, suffix);
    int index = mf_hash_table_find(&table->indices, name, strlen(name));
    return index < 0 ? NULL : &table->given->values[index];
}

// `auto_functionalized(op, **kwargs)` returns the results, and then a written copy of each argument
// that the op writes.
bool mf_read_auto_functionalized(mf_graph_reader *r, const mf_arguments *arguments,
                                 mf_value *result) {
    wrapped_call call;
    if (!find_op(r, arguments, 0, &call))
        return false;
    if (!call.op)
        return add_unknown(&call, result);
    keyword_table table = index_keywords(r->parser, arguments);
    mf_value written[MF_MAX_ARGUMENTS];
    int count = 0;
    for (int i = 0; i < call.op->schema.argument_count; i++) {
        const mf_parameter *parameter = &call.op->schema.arguments[i];
        const mf_value *value = keyword(&table, parameter->name, "");
        if (parameter->is_written) {
            written[count] = value ? copies_of(r->parser, value) : mf_value_none();
            pass(&call, parameter->name, written[count++]);
        } else if (value) {
            pass(&call, parameter->name, *value);
        }
    }
    *result = add_call_between(&call, 0, count);
    memcpy(result->items + result->count - count, written, sizeof *written * (size_t)count);
    return true;
}

static const struct {
    const char *op, *suffixes[3];
} views[] = {
    {"aten.as_strided.default", {"_size", "_stride", "_storage_offset"}},
    {"aten.slice.Tensor", {"_slice_dim", "_slice_start", "_slice_end"}},
};

// Makes the tensor that the keywords starting with `prefix` describe as a view of a base.
static mf_value view_of_base(const keyword_table *table, const mf_value *bases,
                             const char *prefix) {
    const mf_value *index = keyword(table, prefix, "_base_index");
    if (!index || index->kind != MF_VALUE_INT || index->integer.value < 0 ||
        index->integer.value >= bases->count ||
        bases->items[index->integer.value].kind != MF_VALUE_REF)
        return mf_value_none();
    mf_value operands[4] = {bases->items[index->integer.value]};
    if (keyword(table, prefix, "_alias"))
        return add_aten_call(table->parser, "aten.alias.default", operands, 1);
    for (int i = 0; i < MF_COUNT(views); i++) {
        int count = 1;
        for (const mf_value *value; count < MF_COUNT(operands) &&
                                    (value = keyword(table, prefix, views[i].suffixes[count - 1]));)
            operands[count++] = *value;
        if (count == MF_COUNT(operands))
            return add_aten_call(table->parser, views[i].op, operands, count);
    }
    return operands[0];
}

static mf_value written_argument(const keyword_table *table, const mf_value *bases,
                                 const mf_parameter *parameter) {
    mf_arena *arena = table->parser->scanner.arena;
    const char *prefix = mf_arena_printf(arena, "_%s", parameter->name);
    if (!parameter->type.is_list)
        return view_of_base(table, bases, prefix);
    const mf_value *length = keyword(table, prefix, "_length");
    if (!length || length->kind != MF_VALUE_INT || length->integer.value < 0 ||
        length->integer.value > table->given->count)
        return mf_value_none();
    mf_value list = mf_value_list(arena, (int)length->integer.value);
    for (int i = 0; i < list.count; i++)
        list.items[i] = view_of_base(table, bases, mf_arena_printf(arena, "%s_%d", prefix, i));
    return list;
}

// `auto_functionalized_v2(op, **kwargs)` writes to views of copies of `_all_bases`, and returns the
// results and then those copies.
bool mf_read_auto_functionalized_v2(mf_graph_reader *r, const mf_arguments *arguments,
                                    mf_value *result) {
    wrapped_call call;
    if (!find_op(r, arguments, 0, &call))
        return false;
    if (!call.op)
        return add_unknown(&call, result);
    keyword_table table = index_keywords(r->parser, arguments);
    const mf_value *originals = keyword(&table, "_all_bases", "");
    if (!originals || originals->kind != MF_VALUE_LIST)
        return mf_unexpected_arguments(r->parser);
    mf_value bases = copies_of(r->parser, originals);
    for (int i = 0; i < call.op->schema.argument_count; i++) {
        const mf_parameter *parameter = &call.op->schema.arguments[i];
        const mf_value *value = keyword(&table, parameter->name, "");
        if (value || parameter->is_written)
            pass(&call, parameter->name,
                 value ? *value : written_argument(&table, &bases, parameter));
    }
    *result = add_call_between(&call, 0, bases.count);
    for (int i = 0; i < bases.count; i++)
        result->items[result->count - bases.count + i] = bases.items[i];
    return true;
}
