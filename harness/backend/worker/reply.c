#include "harness/backend/worker/reply.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

static const char *const refusal_names[] = {
    [MF_OK] = "",
    [MF_INVALID] = "invalid",
    [MF_INVALID_CONTENTS] = "invalid-contents",
    [MF_TOO_LARGE] = "too-large",
    [MF_UNSUPPORTED] = "unsupported",
    [MF_DATA_DEPENDENT] = "data-dependent",
    [MF_NO_DECOMPOSITION] = "no-decomposition",
    [MF_GRAPH_BREAK] = "graph-break",
    [MF_RECOMPILES] = "recompiles",
    [MF_OWN_FAILURE] = "own-failure",
};

static const char *const fact_names[] = {
    [MF_FACT_GUARD] = "guard",
    [MF_FACT_BOUND] = "bound",
    [MF_FACT_ASSERTION] = "assertion",
};

typedef struct reader {
    mf_arena *arena;
    const mf_case *c;
    mf_answer *answer;
    bool is_real, malformed;
    int64_t reply_length;
    // Set when the step being read has a value that metafuzz cannot hold.
    mf_status limit;
    const char *limit_message;
    // The call whose operands are being listed.
    mf_step *step;
    const mf_call *call;
    const json_t *changes;
    size_t next_change;
    int leaf_count, operand_capacity;
} reader;

static const char *string_at(reader *r, const json_t *array, size_t index) {
    const char *string = json_string_value(json_array_get(array, index));
    r->malformed |= !string;
    return string ? string : "";
}

static int index_at(reader *r, const json_t *array, size_t index) {
    const json_t *number = json_array_get(array, index);
    json_int_t value = json_integer_value(number);
    r->malformed |= !json_is_integer(number) || value < MF_WHOLE || value > INT32_MAX;
    return r->malformed ? 0 : (int)value;
}

static int choice_at(reader *r, const json_t *array, size_t index, const char *const *names,
                     int count) {
    const char *name = string_at(r, array, index);
    for (int i = 0; i < count; i++)
        if (*name && strcmp(name, names[i]) == 0)
            return i;
    r->malformed = true;
    return 0;
}

static mf_shape_env *shapes(reader *r) {
    r->malformed |= r->is_real;
    if (!r->answer->shapes)
        r->answer->shapes = mf_shape_env_new(r->arena);
    r->answer->shapes->call = r->answer->inputs ? r->answer->step_count : -1;
    return r->answer->shapes;
}

static mf_size read_size(reader *r, const json_t *json) {
    mf_size size = mf_int(json_integer_value(json));
    const char *formula = json_string_value(json);
    r->malformed |= !formula && !json_is_integer(json);
    if (formula && !mf_size_parse(shapes(r), formula, &size)) {
        r->limit = MF_DATA_DEPENDENT;
        r->limit_message = mf_arena_printf(r->arena, "metafuzz cannot evaluate %s", formula);
    }
    return size;
}

static int64_t range_end(const json_t *json, int64_t open) {
    return json_is_integer(json) ? json_integer_value(json) : open;
}

// Replaces a guard that does not parse with a stricter one: the backed symbols that `formula`
// names must keep their traced values.
static void add_opaque_guard(mf_shape_env *shapes, const char *formula) {
    for (int i = 0; i < shapes->symbol_count; i++) {
        mf_symbol symbol = shapes->symbols[i];
        if (!symbol.backed || !strstr(formula, symbol.name))
            continue;
        // An equality would be reported as the backend specializing on the size.
        mf_add_fact(shapes, MF_FACT_GUARD, mf_ge(symbol.size, mf_int(symbol.hint)));
        mf_add_fact(shapes, MF_FACT_GUARD, mf_le(symbol.size, mf_int(symbol.hint)));
    }
}

static void read_symbols_and_facts(reader *r, const json_t *object) {
    const json_t *symbols = json_object_get(object, "symbols");
    for (size_t i = 0; i < json_array_size(symbols); i++) {
        const json_t *symbol = json_array_get(symbols, i), *hint = json_array_get(symbol, 3);
        const char *name = mf_arena_strdup(r->arena, string_at(r, symbol, 0));
        mf_range range = {range_end(json_array_get(symbol, 1), INT64_MIN),
                          range_end(json_array_get(symbol, 2), INT64_MAX)};
        if (json_is_integer(hint))
            mf_new_backed(shapes(r), name, json_integer_value(hint), range);
        else
            mf_new_unbacked(shapes(r), name, mf_int(range.low), mf_int(range.high));
    }
    const json_t *facts = json_object_get(object, "facts");
    for (size_t i = 0; i < json_array_size(facts); i++) {
        const json_t *fact = json_array_get(facts, i);
        mf_fact_kind kind = choice_at(r, fact, 0, fact_names, MF_COUNT(fact_names));
        mf_condition condition;
        // A fact that does not parse, such as one about a float, goes unchecked.
        if (mf_condition_parse(shapes(r), string_at(r, fact, 1), &condition))
            mf_add_fact(shapes(r), kind, condition);
        else if (kind == MF_FACT_GUARD)
            add_opaque_guard(shapes(r), string_at(r, fact, 1));
    }
}

static int hex_value(char digit) {
    return (digit <= '9' ? digit - '0' : digit - 'a' + 10) & 15;
}

static const void *read_elements(reader *r, const json_t *json, const mf_observed *tensor) {
    const char *digits = json_string_value(json);
    if (!digits)
        return NULL;
    size_t length = json_string_length(json) / 2;
    mf_size expected = mf_int(mf_dtypes[tensor->dtype].size);
    for (int dim = 0; dim < tensor->rank; dim++)
        expected = tensor->sizes[dim].value ? mf_size_mul(expected, tensor->sizes[dim]) : mf_int(0);
    r->malformed |= !mf_size_same(expected, mf_int((int64_t)length));
    unsigned char *bytes = mf_arena_alloc(r->arena, length);
    for (size_t i = 0; i < length; i++)
        bytes[i] = (unsigned char)(hex_value(digits[2 * i]) << 4 | hex_value(digits[2 * i + 1]));
    return bytes;
}

static const mf_size *read_sizes(reader *r, const json_t *json, int rank) {
    mf_size *sizes = MF_NEW_ARRAY(r->arena, mf_size, rank);
    for (int dim = 0; dim < rank; dim++)
        sizes[dim] = read_size(r, json_array_get(json, (size_t)dim));
    return sizes;
}

static mf_observed opaque(reader *r, const char *what, const char *detail) {
    return (mf_observed){.kind = MF_OBSERVED_OPAQUE,
                         .description = mf_arena_printf(r->arena, "%s%s", what, detail)};
}

// Whether memory could hold the tensor. Later code multiplies a real tensor's sizes and strides
// without checking for overflow.
static bool can_exist(const mf_observed *tensor) {
    double numel = 1, reach = fabs((double)tensor->offset.value);
    for (int dim = 0; dim < tensor->rank; dim++) {
        double size = fabs((double)tensor->sizes[dim].value);
        numel *= size;
        reach += size > 1 ? size * fabs((double)tensor->strides[dim].value) : 0;
    }
    return numel == 0 || (numel < 0x1p58 && reach < 0x1p58);
}

static void read_rows(reader *r, const json_t *json, mf_observed *tensor) {
    tensor->batch = read_size(r, json_array_get(json, 0));
    tensor->ragged_dim = index_at(r, json, 1);
    r->malformed |= tensor->ragged_dim < 1 || tensor->ragged_dim > tensor->rank;
    tensor->has_lengths = json_is_true(json_array_get(json, 2));
}

static void read_sparse_format(reader *r, const json_t *json, mf_observed *tensor) {
    mf_dtype index_dtype = MF_I64;
    int layout = choice_at(r, json, 0, mf_layout_names, MF_LAYOUT_COUNT);
    int sparse_dims = index_at(r, json, 2), dense_dims = index_at(r, json, 3);
    r->malformed |= !mf_dtype_from_name(string_at(r, json, 1), &index_dtype) || sparse_dims < 0 ||
                    dense_dims < 0 || sparse_dims > UINT8_MAX || dense_dims > UINT8_MAX;
    tensor->sparse = (mf_sparse_format){(uint8_t)layout, (uint8_t)index_dtype, (uint8_t)sparse_dims,
                                        (uint8_t)dense_dims, json_is_true(json_array_get(json, 4))};
    tensor->stored = read_size(r, json_array_get(json, 5));
    mf_set_dense_strides(r->arena, tensor);
}

static mf_observed read_tensor(reader *r, const json_t *json) {
    mf_observed tensor = {.kind = MF_OBSERVED_TENSOR, .storage = index_at(r, json, 3)};
    // Labels index tables. They count up from the inputs', and each new one takes up some of the
    // reply.
    r->malformed |= tensor.storage < 1 || tensor.storage > r->c->input_count + r->reply_length;
    if (!mf_dtype_from_name(string_at(r, json, 1), &tensor.dtype)) {
        tensor = opaque(r, "tensor of ", string_at(r, json, 1));
        tensor.has_unknown_dtype = true;
        return tensor;
    }
    if (!mf_device_parse(string_at(r, json, 2), &tensor.device))
        return opaque(r, "tensor on ", string_at(r, json, 2));
    size_t rank = json_array_size(json_array_get(json, 5));
    r->malformed |=
        !json_is_array(json_array_get(json, 5)) || json_array_size(json_array_get(json, 6)) != rank;
    if (rank > MF_MAX_RANK) {
        r->limit = MF_TOO_LARGE;
        r->limit_message = mf_arena_printf(r->arena, "a result has %zu dims", rank);
        return (mf_observed){0};
    }
    tensor.rank = (int)rank;
    tensor.offset = read_size(r, json_array_get(json, 4));
    tensor.sizes = read_sizes(r, json_array_get(json, 5), tensor.rank);
    tensor.strides = read_sizes(r, json_array_get(json, 6), tensor.rank);
    if (r->is_real && !can_exist(&tensor)) {
        r->limit = MF_TOO_LARGE;
        r->limit_message = "a result spans more memory than there can be";
    }
    // A jagged tensor has three further fields, and a sparse one has six.
    const json_t *parts = json_array_get(json, 7);
    if (json_array_size(parts) > 3)
        read_sparse_format(r, parts, &tensor);
    else if (json_is_array(parts))
        read_rows(r, parts, &tensor);
    tensor.elements = read_elements(r, json_array_get(json, 8), &tensor);
    tensor.requires_grad = json_is_true(json_array_get(json, 9));
    return tensor;
}

static mf_value read_scalar(reader *r, const json_t *json) {
    static const char *const types[] = {"bool", "int", "float", "complex"};
    mf_value scalar = {.kind = MF_VALUE_BOOL + choice_at(r, json, 0, types, MF_COUNT(types))};
    const json_t *value = json_array_get(json, 1);
    if (scalar.kind == MF_VALUE_INT) {
        scalar.integer = read_size(r, value);
    } else if (!value) {
        scalar.unknown = true;
    } else if (scalar.kind == MF_VALUE_BOOL) {
        scalar.boolean = json_is_true(value);
    } else {
        scalar.real = strtod(string_at(r, json, 1), NULL);
        scalar.imaginary = strtod(string_at(r, json, 2), NULL);
    }
    return scalar;
}

static mf_observed read_value(reader *r, const json_t *json, int item, int subitem) {
    mf_observed value = {.kind = MF_OBSERVED_ABSENT};
    const char *type = json_is_null(json) ? NULL : string_at(r, json, 0);
    if (type && strcmp(type, "tensor") == 0)
        value = read_tensor(r, json);
    else if (type && strcmp(type, "opaque") == 0)
        value = opaque(r, "", string_at(r, json, 1));
    else if (type)
        value = (mf_observed){.kind = MF_OBSERVED_SCALAR, .scalar = read_scalar(r, json)};
    value.item = item;
    value.subitem = subitem;
    return value;
}

// Reads an operand's state before or after a call. Returns NULL if the reply gives none.
static const mf_observed *read_change(reader *r, const json_t *json, const mf_observed *leaf) {
    if (json_is_null(json))
        return NULL;
    mf_observed value = read_value(r, json, leaf->item, leaf->subitem);
    return mf_arena_copy(r->arena, &value, sizeof value);
}

static void add_operand(reader *r, int argument, mf_ref ref, const mf_observed *leaf) {
    mf_operand operand = {.argument = argument, .ref = ref, .before = leaf};
    const json_t *change = json_array_get(r->changes, r->next_change);
    if (change && index_at(r, change, 0) == r->leaf_count) {
        const mf_observed *before = read_change(r, json_array_get(change, 1), leaf);
        operand.before = before ? before : leaf;
        operand.after = read_change(r, json_array_get(change, 2), leaf);
        operand.bytes_changed = json_is_true(json_array_get(change, 3));
        r->next_change++;
    }
    r->leaf_count++;
    if (operand.before->kind != MF_OBSERVED_TENSOR)
        return;
    if (operand.after && operand.after->kind != MF_OBSERVED_TENSOR) {
        r->limit = MF_TOO_LARGE;
        r->limit_message = "an operand became something that sizes and strides cannot describe";
    }
    if (!operand.after && r->call->op->schema.arguments[argument].is_written)
        operand.after = operand.before;
    mf_step *step = r->step;
    step->operands = mf_arena_grow(r->arena, step->operands, step->operand_count,
                                   &r->operand_capacity, sizeof operand);
    step->operands[step->operand_count++] = operand;
}

static void add_operands(mf_value *value, int argument, void *context) {
    reader *r = context;
    mf_ref ref = value->ref;
    if (ref.is_input) {
        add_operand(r, argument, ref, &r->answer->inputs[ref.index]);
        return;
    }
    const mf_step *source = &r->answer->steps[ref.index];
    for (int i = 0; i < source->output_count; i++) {
        const mf_observed *leaf = &source->outputs[i];
        if ((ref.item == MF_WHOLE || ref.item == leaf->item) &&
            (ref.subitem == MF_WHOLE || ref.subitem == leaf->subitem))
            add_operand(r, argument, (mf_ref){false, ref.index, leaf->item, leaf->subitem}, leaf);
    }
}

static void read_outputs(reader *r, const json_t *json) {
    r->malformed |= !json_is_array(json);
    // A worker may list one null output for an op with no returns.
    const mf_schema *schema = &r->call->op->schema;
    bool returns = schema->return_count > 0 || schema->is_variadic;
    r->step->output_count = returns ? (int)json_array_size(json) : 0;
    r->step->outputs = MF_NEW_ARRAY(r->arena, mf_observed, r->step->output_count);
    for (int i = 0; i < r->step->output_count; i++) {
        const json_t *output = json_array_get(json, (size_t)i);
        r->step->outputs[i] = read_value(r, json_array_get(output, 2), index_at(r, output, 0),
                                         index_at(r, output, 1));
    }
}

static mf_step read_refusal(reader *r, const json_t *json) {
    return (mf_step){.status = choice_at(r, json, 0, refusal_names, MF_COUNT(refusal_names)),
                     .message = mf_arena_strdup(r->arena, string_at(r, json, 1)),
                     .is_outside_contract = json_is_true(json_array_get(json, 2))};
}

static void read_faults(reader *r, const json_t *json) {
    r->step->fault_count = (int)json_array_size(json);
    mf_fault *faults = MF_NEW_ARRAY(r->arena, mf_fault, r->step->fault_count);
    for (int i = 0; i < r->step->fault_count; i++) {
        const json_t *fault = json_array_get(json, (size_t)i);
        faults[i] = (mf_fault){mf_arena_strdup(r->arena, string_at(r, fault, 0)),
                               mf_arena_strdup(r->arena, string_at(r, fault, 1))};
    }
    r->step->faults = faults;
}

static mf_status read_step(reader *r, const json_t *json) {
    r->step = &r->answer->steps[r->answer->step_count];
    r->call = &r->c->calls[r->answer->step_count];
    read_symbols_and_facts(r, json);
    const json_t *refusal = json_object_get(json, "refusal");
    if (refusal)
        *r->step = read_refusal(r, refusal);
    else
        read_outputs(r, json_object_get(json, "outputs"));
    read_faults(r, json_object_get(json, "faults"));
    if (r->malformed)
        return MF_INVALID;
    r->changes = json_object_get(json, "changes");
    r->next_change = 0;
    r->leaf_count = r->operand_capacity = 0;
    mf_call_visit_refs(r->call, add_operands, r);
    if (r->limit != MF_OK)
        *r->step = (mf_step){.status = r->limit, .message = r->limit_message};
    r->answer->step_count++;
    return r->step->status;
}

static void read_inputs(reader *r, const json_t *json) {
    mf_observed *inputs = MF_NEW_ARRAY(r->arena, mf_observed, r->c->input_count);
    for (int i = 0; i < r->c->input_count; i++)
        inputs[i] = json ? read_value(r, json_array_get(json, (size_t)i), MF_WHOLE, MF_WHOLE)
                         : mf_observe_input(r->arena, r->c, i);
    // Guards match a fake side's inputs against the case's, dim by dim. A real side that runs whole
    // programs describes its inputs afterwards, when a call may have changed their rank.
    for (int i = 0; i < r->c->input_count; i++)
        r->malformed |= inputs[i].kind != MF_OBSERVED_TENSOR ||
                        (!r->is_real && inputs[i].rank != r->c->inputs[i].rank);
    r->malformed |= r->is_real && r->limit != MF_OK;
    r->answer->inputs = inputs;
}

// `shared` holds what is the same for every answer in the reply.
static bool read_answer(const reader *shared, const json_t *json, mf_remote_job job) {
    reader r = *shared;
    r.c = job.c;
    r.answer = job.answer;
    *job.answer = (mf_answer){.steps = MF_NEW_ARRAY(r.arena, mf_step, job.call_count + 1)};
    const json_t *refusal = json_object_get(json, "refusal");
    if (refusal) {
        job.answer->steps[0] = read_refusal(&r, refusal);
        job.answer->step_count = 1;
        return !r.malformed;
    }
    read_symbols_and_facts(&r, json);
    read_inputs(&r, json_object_get(json, "inputs"));
    const json_t *steps = json_object_get(json, "steps");
    r.malformed |= !json_is_array(steps);
    for (int i = 0; i < job.call_count && !r.malformed; i++)
        if (read_step(&r, json_array_get(steps, (size_t)i)) != MF_OK)
            break;

    r.answer->work =
        (int)mf_max(0, mf_min(json_integer_value(json_object_get(json, "work")), INT32_MAX));
    const json_t *cached = json_object_get(json, "cached");
    r.malformed |= cached && (r.is_real || json_object_get(cached, "cached"));
    if (cached && !r.malformed) {
        job.answer = MF_NEW(r.arena, mf_answer);
        r.answer->cached = job.answer;
        return read_answer(shared, cached, job);
    }
    return !r.malformed;
}

bool mf_remote_read_reply(mf_arena *arena, const mf_text *line, const mf_remote_job *jobs,
                          int count, bool is_real, mf_line_sink *sink) {
    json_t *reply = json_loadb(mf_text_string(line), line->length, 0, NULL);
    bool read = json_is_array(reply) && json_array_size(reply) == (size_t)count;
    reader shared = {.arena = arena, .is_real = is_real, .reply_length = (int64_t)line->length};
    for (int i = 0; read && i < count; i++)
        read = read_answer(&shared, json_array_get(reply, (size_t)i), jobs[i]);
    for (int i = 0; read && sink && i < count; i++) {
        json_t *lines = json_object_get(json_array_get(reply, (size_t)i), "lines");
        if (json_is_object(lines))
            sink->add(sink, jobs[i].given, lines);
    }
    json_decref(reply);
    return read;
}
