// request  {"options": {...}, "cases": [{"inputs": [input...], "calls": [call...]}...]}
//          A case that ends with an input, not a call, adds "shows_inputs": true.
// input    [dtype, device, sizes, strides, offset, owner, nbytes, filling]
// call     [op, [argument...], {keyword: argument...}]
// argument a JSON literal or list, {"torch": name}, {"device": name}, {"complex": [re, im]}, or
//          {"ref": [slot, item, subitem, is_written]}, where slots count inputs and then calls
//
// It is written by hand because Jansson has no NaN, and would allocate for every number.
#include "harness/torch/request.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"

// Unstated contents repeat with this period.
enum { DEFAULT_PERIOD = 5 };

static const char hex_digits[] = "0123456789abcdef";

static const char *json_bool(bool value) {
    return value ? "true" : "false";
}

static void add_separator(mf_text *text, int index) {
    if (index > 0)
        mf_text_add_char(text, ',');
}

static void add_string(mf_text *text, const char *string) {
    mf_text_add_char(text, '"');
    for (; *string; string++) {
        if ((unsigned char)*string < ' ' || *string == '"' || *string == '\\')
            mf_text_printf(text, "\\u%04x", (unsigned)*string);
        else
            mf_text_add_char(text, *string);
    }
    mf_text_add_char(text, '"');
}

static void add_real(mf_text *text, double value) {
    if (isnan(value))
        mf_text_add(text, "NaN");
    else if (isinf(value))
        mf_text_add(text, value < 0 ? "-Infinity" : "Infinity");
    else
        mf_text_printf(text, "%.16e", value);
}

// Each followed by a comma.
static void add_integers(mf_text *text, const int64_t *values, int count) {
    for (int i = 0; i < count; i++) {
        mf_text_add_int(text, values[i]);
        mf_text_add_char(text, ',');
    }
}

static void add_integer_list(mf_text *text, const int64_t *values, int count) {
    mf_text_add_char(text, '[');
    for (int i = 0; i < count; i++) {
        add_separator(text, i);
        mf_text_add_int(text, values[i]);
    }
    mf_text_add_char(text, ']');
}

static bool lives_in(const mf_case *c, int input, int owner) {
    return input == owner || c->inputs[input].shares == owner;
}

int64_t mf_torch_storage_size(const mf_case *c, int owner) {
    int64_t size = 0;
    for (int i = owner; i < c->input_count; i++) {
        int64_t extent = lives_in(c, i, owner) ? mf_input_extent(&c->inputs[i]) : 0;
        if (extent < 0)
            return -1;
        size = mf_max(size, extent);
    }
    return size;
}

static void store_contents(unsigned char *storage, const mf_input *input) {
    int64_t numel = mf_input_numel(input);
    for (int64_t i = 0; i < numel; i++) {
        int64_t place = input->offset, rest = i;
        for (int dim = input->rank - 1; dim >= 0; dim--) {
            place += rest % input->sizes[dim] * input->strides[dim];
            rest /= input->sizes[dim];
        }
        mf_store(input->dtype, storage + place * mf_dtypes[input->dtype].size, input->contents[i]);
    }
}

// The worker repeats it, so one period is enough when no contents are stated.
static void add_filling(mf_text *text, const mf_case *c, int owner, int64_t nbytes) {
    mf_dtype dtype = c->inputs[owner].dtype;
    int64_t item_size = mf_dtypes[dtype].size, count = DEFAULT_PERIOD;
    for (int i = owner; i < c->input_count; i++)
        if (lives_in(c, i, owner) && c->inputs[i].contents)
            count = nbytes / item_size + 1;
    unsigned char *bytes = mf_calloc((size_t)count, (size_t)item_size);
    for (int64_t i = 0; i < count; i++)
        mf_store(dtype, bytes + i * item_size, mf_scalar_int(i % DEFAULT_PERIOD + 1));
    for (int i = owner; i < c->input_count; i++)
        if (lives_in(c, i, owner) && c->inputs[i].contents)
            store_contents(bytes, &c->inputs[i]);

    size_t length = (size_t)(count * item_size);
    char *digits = mf_text_reserve(text, 2 * length);
    for (size_t i = 0; i < length; i++) {
        digits[2 * i] = hex_digits[bytes[i] >> 4];
        digits[2 * i + 1] = hex_digits[bytes[i] & 15];
    }
    mf_text_set_length(text, text->length + 2 * length);
    free(bytes);
}

static void add_input(mf_text *text, const mf_case *c, int index, bool contents) {
    const mf_input *input = &c->inputs[index];
    bool is_owner = input->shares == MF_OWN_STORAGE;
    int64_t nbytes = is_owner ? mf_torch_storage_size(c, index) : 0;
    mf_text_add_char(text, '[');
    add_string(text, mf_dtypes[input->dtype].torch_name);
    mf_text_add(text, ",\"");
    mf_device_print(text, input->device);
    mf_text_add(text, "\",");
    add_integer_list(text, input->sizes, input->rank);
    mf_text_add_char(text, ',');
    add_integer_list(text, input->strides, input->rank);
    mf_text_add_char(text, ',');
    add_integers(text, (int64_t[]){input->offset, is_owner ? index : input->shares, nbytes}, 3);
    mf_text_add_char(text, '"');
    if (contents && nbytes > 0)
        add_filling(text, c, index, nbytes);
    mf_text_add(text, "\"]");
}

static void add_torch_name(mf_text *text, const char *name) {
    mf_text_add(text, "{\"torch\":");
    add_string(text, name);
    mf_text_add_char(text, '}');
}

static void add_ref(mf_text *text, const mf_case *c, mf_ref ref, bool is_written) {
    int slot = ref.is_input ? ref.index : c->input_count + ref.index;
    mf_text_add(text, "{\"ref\":[");
    add_integers(text, (int64_t[]){slot, ref.item, ref.subitem}, 3);
    mf_text_add(text, json_bool(is_written));
    mf_text_add(text, "]}");
}

static void add_argument(mf_text *text, const mf_case *c, const mf_value *value, bool is_written) {
    switch (value->kind) {
    case MF_VALUE_BOOL:
        mf_text_add(text, json_bool(value->boolean));
        break;
    case MF_VALUE_INT:
        mf_text_add_int(text, value->integer.value);
        break;
    case MF_VALUE_FLOAT:
        add_real(text, value->real);
        break;
    case MF_VALUE_COMPLEX:
        mf_text_add(text, "{\"complex\":[");
        add_real(text, value->real);
        mf_text_add_char(text, ',');
        add_real(text, value->imaginary);
        mf_text_add(text, "]}");
        break;
    case MF_VALUE_STRING:
        add_string(text, value->string);
        break;
    case MF_VALUE_DTYPE:
        add_torch_name(text, mf_dtypes[value->dtype].torch_name);
        break;
    case MF_VALUE_LAYOUT:
        add_torch_name(text, mf_layout_names[value->layout]);
        break;
    case MF_VALUE_MEMORY_FORMAT:
        add_torch_name(text, mf_memory_format_names[value->memory_format]);
        break;
    case MF_VALUE_DEVICE:
        mf_text_add(text, "{\"device\":\"");
        mf_device_print(text, value->device);
        mf_text_add(text, "\"}");
        break;
    case MF_VALUE_LIST:
        mf_text_add_char(text, '[');
        for (int i = 0; i < value->count; i++) {
            add_separator(text, i);
            add_argument(text, c, &value->items[i], is_written);
        }
        mf_text_add_char(text, ']');
        break;
    case MF_VALUE_REF:
        add_ref(text, c, value->ref, is_written);
        break;
    default:
        mf_text_add(text, "null");
    }
}

// Arguments go by position until one is omitted or keyword-only.
static void add_call(mf_text *text, const mf_case *c, const mf_call *call) {
    const mf_parameter *parameters = call->op->schema.arguments;
    mf_text_add_char(text, '[');
    add_string(text, call->op->name);
    mf_text_add(text, ",[");
    int i = 0;
    for (; i < call->arg_count; i++) {
        if (call->args[i].kind == MF_VALUE_OMITTED || parameters[i].is_keyword_only)
            break;
        add_separator(text, i);
        add_argument(text, c, &call->args[i], parameters[i].is_written);
    }
    mf_text_add(text, "],{");
    for (int keywords = 0; i < call->arg_count; i++) {
        if (call->args[i].kind == MF_VALUE_OMITTED)
            continue;
        add_separator(text, keywords++);
        add_string(text, parameters[i].name);
        mf_text_add_char(text, ':');
        add_argument(text, c, &call->args[i], parameters[i].is_written);
    }
    mf_text_add(text, "}]");
}

static void add_job(mf_text *text, const mf_torch_job *job, bool contents) {
    const mf_ref *last = job->c->last_pick;
    mf_text_add(text, last && last->is_input ? "{\"shows_inputs\":true," : "{");
    mf_text_add(text, "\"inputs\":[");
    for (int i = 0; i < job->c->input_count; i++) {
        add_separator(text, i);
        add_input(text, job->c, i, contents);
    }
    mf_text_add(text, "],\"calls\":[");
    for (int i = 0; i < job->call_count; i++) {
        add_separator(text, i);
        add_call(text, job->c, &job->c->calls[i]);
    }
    mf_text_add(text, "]}");
}

void mf_torch_write_request(mf_text *text, const mf_torch_job *jobs, int count,
                            const mf_run_options *options, mf_torch_limits limits, bool contents) {
    mf_text_clear(text);
    mf_text_printf(text,
                   "{\"options\":{\"values\":%s,\"symbolic\":%s,\"max_elements\":%lld,"
                   "\"memory\":%lld,\"seconds\":%llde-3},\"cases\":[",
                   json_bool(options->values), json_bool(options->symbolic),
                   (long long)limits.max_elements, (long long)limits.memory,
                   (long long)limits.cpu_ms);
    for (int i = 0; i < count; i++) {
        add_separator(text, i);
        add_job(text, &jobs[i], contents);
    }
    mf_text_add(text, "]}\n");
}
