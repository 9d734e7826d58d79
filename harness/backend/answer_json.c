#include "harness/backend/answer_json.h"

#include <math.h>
#include <stdio.h>

#include "core/case/text.h"
#include "harness/backend/generalise.h"

// Returns the text as a JSON string, and frees it.
static json_t *take_string(mf_text *text) {
    json_t *string = mf_json_string(mf_text_string(text));
    mf_text_free(text);
    return string;
}

static json_t *size_to_json(mf_size size) {
    if (mf_size_is_int(size))
        return json_integer(size.value);
    mf_text formula = {0};
    mf_size_print(&formula, size);
    return take_string(&formula);
}

static json_t *sizes_to_json(const mf_size *sizes, int count) {
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(array, size_to_json(sizes[i]));
    return array;
}

static json_t *real_to_json(double value) {
    return isfinite(value) ? json_real(value)
                           : json_string(isnan(value) ? "nan"
                                         : value > 0  ? "inf"
                                                      : "-inf");
}

static json_t *scalar_to_json(mf_scalar scalar) {
    if (scalar.category == MF_BOOLEAN)
        return json_boolean(scalar.integer);
    if (scalar.category == MF_INTEGER)
        return json_integer(scalar.integer);
    if (scalar.category == MF_FLOATING)
        return real_to_json(scalar.real);
    return json_pack("[oo]", real_to_json(scalar.real), real_to_json(scalar.imaginary));
}

static json_t *elements_to_json(const mf_observed *tensor) {
    json_t *array = json_array();
    for (int64_t i = 0, numel = mf_observed_numel(tensor); i < numel; i++)
        json_array_append_new(array, scalar_to_json(mf_observed_element(tensor, i)));
    return array;
}

static json_t *ref_name(const mf_case *c, mf_ref ref) {
    mf_text name = {0};
    mf_ref_print(&name, c, ref);
    return take_string(&name);
}

typedef struct {
    char text[16];
} storage_key;

static storage_key key_of(const mf_observed *tensor) {
    storage_key key;
    snprintf(key.text, sizeof key.text, "%d", tensor->storage);
    return key;
}

// `first_in_storage` maps a fresh storage's label to the first output in it.
static json_t *alias_to_json(const mf_case *c, const mf_observed *tensor,
                             const json_t *first_in_storage) {
    if (tensor->storage <= c->input_count)
        return ref_name(c, mf_value_input(tensor->storage - 1).ref);
    json_t *first = json_object_get(first_in_storage, key_of(tensor).text);
    return first ? json_incref(first) : json_null();
}

// A sparse tensor has no strides. It is also marked `opaque`, for readers of the JSON that know
// only strided tensors.
static void make_sparse(json_t *object, const mf_observed *tensor) {
    const mf_sparse_format *format = &tensor->sparse;
    const char *layout = mf_layout_names[format->layout];
    json_t *sparse =
        json_pack("{ss si si ss so}", "layout", layout, "sparse_dim", format->sparse_dims,
                  "dense_dim", format->dense_dims, "index_dtype",
                  mf_dtypes[format->index_dtype].name, "nnz", size_to_json(tensor->stored));
    if (format->layout == MF_SPARSE_COO)
        json_object_set_new(sparse, "coalesced", json_boolean(format->is_coalesced));
    json_object_set_new(object, "sparse", sparse);
    json_object_set_new(object, "opaque", json_sprintf("torch.%s tensor", layout));
    json_object_del(object, "strides");
    json_object_del(object, "offset");
    json_object_del(object, "alias");
}

static json_t *tensor_to_json(const mf_observed *tensor, json_t *alias, bool values) {
    json_t *object = json_pack("{ss so so so so}", "dtype", mf_dtypes[tensor->dtype].name, "sizes",
                               sizes_to_json(tensor->sizes, tensor->rank), "strides",
                               sizes_to_json(tensor->strides, tensor->rank), "offset",
                               size_to_json(tensor->offset), "alias", alias);
    if (tensor->device.type != MF_CPU) {
        mf_text device = {0};
        mf_device_print(&device, tensor->device);
        json_object_set_new(object, "device", take_string(&device));
    }
    if (tensor->requires_grad)
        json_object_set_new(object, "requires_grad", json_true());
    if (tensor->ragged_dim > 0)
        json_object_set_new(object, "jagged",
                            json_pack("{so si}", "batch", size_to_json(tensor->batch), "ragged_dim",
                                      tensor->ragged_dim));
    if (mf_is_sparse(tensor))
        make_sparse(object, tensor);
    if (values && tensor->elements)
        json_object_set_new(object, "values", elements_to_json(tensor));
    return object;
}

static json_t *number_to_json(const mf_value *number, bool values) {
    static const char *const names[] = {[MF_VALUE_BOOL] = "bool",
                                        [MF_VALUE_INT] = "int",
                                        [MF_VALUE_FLOAT] = "float",
                                        [MF_VALUE_COMPLEX] = "complex"};
    json_t *object = json_pack("{ss}", "scalar", names[number->kind]);
    if (number->kind == MF_VALUE_INT && !mf_size_is_int(number->integer))
        json_object_set_new(object, "formula", size_to_json(number->integer));
    else if (values && !number->unknown)
        json_object_set_new(object, "values",
                            json_pack("[o]", scalar_to_json(mf_value_to_scalar(number))));
    return object;
}

static json_t *outputs_to_json(const mf_case *c, const mf_observed *outputs, int count,
                               bool values) {
    json_t *array = json_array(), *first_in_storage = json_object();
    for (int i = 0; i < count; i++) {
        const mf_observed *output = &outputs[i];
        json_t *item = json_null();
        if (output->kind == MF_OBSERVED_SCALAR) {
            item = number_to_json(&output->scalar, values);
        } else if (output->kind == MF_OBSERVED_OPAQUE) {
            item = json_pack("{so}", "opaque", mf_json_string(output->description));
        } else if (output->kind == MF_OBSERVED_TENSOR) {
            json_t *alias = alias_to_json(c, output, first_in_storage);
            if (json_is_null(alias))
                json_object_set_new(first_in_storage, key_of(output).text, json_integer(i));
            item = tensor_to_json(output, alias, values);
        }
        json_array_append_new(array, item);
    }
    json_decref(first_in_storage);
    return array;
}

static json_t *range_end_to_json(int64_t end, int64_t unbounded) {
    return end == unbounded ? json_null() : json_integer(end);
}

static json_t *facts_to_json(const mf_shape_env *shapes, mf_fact_kind kind) {
    json_t *array = json_array();
    for (int i = 0; shapes && i < shapes->fact_count; i++) {
        if (shapes->facts[i].kind != kind)
            continue;
        mf_text condition = {0};
        mf_condition_print(&condition, shapes->facts[i].condition);
        json_array_append_new(array, take_string(&condition));
    }
    return array;
}

static void set_unless_empty(json_t *object, const char *key, json_t *array) {
    if (json_array_size(array) > 0)
        json_object_set(object, key, array);
    json_decref(array);
}

static void add_symbols(json_t *object, const mf_shape_env *shapes) {
    if (!shapes || shapes->symbol_count == 0)
        return;
    json_t *symbols = json_object();
    for (int i = 0; i < shapes->symbol_count; i++) {
        mf_range range = shapes->symbols[i].range;
        json_object_set_new(symbols, shapes->symbols[i].name,
                            json_pack("[oo]", range_end_to_json(range.low, INT64_MIN),
                                      range_end_to_json(range.high, INT64_MAX)));
    }
    json_object_set_new(object, "symbols", symbols);
    set_unless_empty(object, "bounds", facts_to_json(shapes, MF_FACT_BOUND));
    set_unless_empty(object, "assertions", facts_to_json(shapes, MF_FACT_ASSERTION));
}

static void add_refusal(json_t *object, mf_status status, const char *message) {
    json_object_set_new(object, "status", json_string(mf_status_name(status)));
    json_object_set_new(object, "message", mf_json_string(message));
    if (status == MF_INVALID_CONTENTS)
        json_object_set_new(object, "data", json_true());
}

static void add_outputs(json_t *object, const mf_case *c, const mf_answer *answer,
                        const mf_observed *outputs, int count, bool values) {
    json_object_set_new(object, "status", json_string(mf_status_name(MF_OK)));
    json_object_set_new(object, "outputs", outputs_to_json(c, outputs, count, values));
    add_symbols(object, answer->shapes);
}

static void add_step(json_t *object, const mf_case *c, const mf_answer *answer, int call,
                     bool values) {
    const mf_step *step = &answer->steps[call];
    if (step->status == MF_OK)
        add_outputs(object, c, answer, step->outputs, step->output_count, values);
    else
        add_refusal(object, step->status, step->message);
}

// Adds the result of a last statement that is not a call, but names an input or an item of a
// result.
static void add_pick(json_t *object, const mf_case *c, const mf_answer *answer, bool values) {
    mf_ref ref = *c->last_pick;
    const mf_observed *picked = mf_answer_lookup(answer, ref, ref.is_input ? 0 : ref.index);
    if (picked)
        add_outputs(object, c, answer, picked, 1, values);
    else if (ref.item == MF_WHOLE && !ref.is_input)
        add_step(object, c, answer, ref.index, values);
    else
        add_refusal(object, MF_INVALID,
                    "the last statement picks an item that is not there, or is a list");
}

json_t *mf_answer_to_json(const mf_case *c, const mf_answer *answer, bool values) {
    json_t *object = json_pack("{so}", "case", mf_json_string(c->name));
    int last = answer->step_count - 1;
    if (c->last_pick && mf_answer_is_ok(answer, c))
        add_pick(object, c, answer, values);
    else if (last >= 0)
        add_step(object, c, answer, last, values);
    else
        add_outputs(object, c, answer, NULL, 0, values);
    if (last >= 0 && last < c->call_count - 1)
        json_object_set_new(object, "line", json_integer(c->calls[last].line));
    return object;
}

json_t *mf_step_to_json(const mf_case *c, const mf_answer *answer, int call, bool values) {
    json_t *object = json_object(), *arguments = json_object();
    if (call < answer->step_count)
        add_step(object, c, answer, call, values);
    else
        add_refusal(object, answer->steps[answer->step_count - 1].status,
                    "stopped at an earlier call");
    for (int k = 0; call < answer->step_count && k < answer->steps[call].operand_count; k++) {
        const mf_operand *operand = &answer->steps[call].operands[k];
        if (!operand->after && !operand->bytes_changed)
            continue;
        const mf_observed *now = mf_operand_now(operand);
        json_t *name = ref_name(c, operand->ref),
               *state = tensor_to_json(now, alias_to_json(c, now, NULL), values);
        if (operand->bytes_changed)
            json_object_set_new(state, "bytes_changed", json_true());
        json_object_set_new(arguments, json_string_value(name), state);
        json_decref(name);
    }
    if (json_object_size(arguments) > 0)
        json_object_set(object, "arguments", arguments);
    json_decref(arguments);
    return object;
}

static json_t *stride_classes_to_json(const mf_input *input, const mf_observed *traced) {
    mf_stride_summary summary = mf_summarise_strides(input);
    if (summary.dense)
        return json_string(summary.dense);
    json_t *classes = json_array();
    for (int d = 0; d < input->rank; d++) {
        int inner = summary.follows[d];
        // A stride that we class as free may still be a formula in PyTorch's trace, because
        // ShapeEnv also derives strides from dims that are not adjacent.
        const char *unclassed = mf_size_symbol(traced->strides[d]) >= 0 ? "free" : "derived";
        const char *name = inner == MF_STRIDE_FIXED  ? (input->strides[d] ? "one" : "zero")
                           : inner == MF_STRIDE_FREE ? unclassed
                           : inner > d               ? "next"
                                                     : "previous";
        json_array_append_new(classes, json_string(name));
    }
    return classes;
}

void mf_add_guard_to_json(json_t *object, const mf_case *c, const mf_answer *answer) {
    json_t *inputs = json_object(), *traced = json_object();
    for (int i = 0; answer->inputs && i < c->input_count; i++) {
        const mf_observed *input = &answer->inputs[i];
        json_t *alias = input->storage == i + 1 ? json_null() : alias_to_json(c, input, NULL);
        json_t *name = ref_name(c, mf_value_input(i).ref),
               *pattern = tensor_to_json(input, alias, false);
        json_object_set_new(pattern, "layout", stride_classes_to_json(&c->inputs[i], input));
        json_object_set_new(inputs, json_string_value(name), pattern);
        json_decref(name);
    }
    for (int i = 0; answer->shapes && i < answer->shapes->symbol_count; i++) {
        const mf_symbol *symbol = &answer->shapes->symbols[i];
        if (symbol->backed)
            json_object_set_new(traced, symbol->name, json_integer(symbol->hint));
    }
    add_symbols(object, answer->shapes);
    json_object_set_new(object, "inputs", inputs);
    json_object_set_new(object, "traced", traced);
    json_object_set_new(object, "guards", facts_to_json(answer->shapes, MF_FACT_GUARD));
}
