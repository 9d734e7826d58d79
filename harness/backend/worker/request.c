// The JSON is written directly, because Jansson has no NaN and would allocate for every number.
#include "harness/backend/worker/request.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/memory.h"
#include "core/case/storages.h"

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

// Writes a comma after each integer, the last too.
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

// The worker repeats these bytes to fill the storage, so one period is enough for the default
// contents.
static void add_filling(mf_text *text, const mf_case *c, int owner, int64_t nbytes) {
    int64_t item_size = mf_dtypes[c->inputs[owner].dtype].size;
    // Bytes past the last whole element stay zero, which repeating would not give.
    bool repeats = !mf_storage_has_contents(c, owner) && nbytes % item_size == 0;
    size_t length = (size_t)(repeats ? MF_FILL_PERIOD * item_size : nbytes);
    unsigned char *bytes = mf_calloc(length, 1);
    mf_storage_fill(c, owner, bytes, (int64_t)length);
    char *digits = mf_text_reserve(text, 2 * length);
    for (size_t i = 0; i < length; i++) {
        digits[2 * i] = hex_digits[bytes[i] >> 4];
        digits[2 * i + 1] = hex_digits[bytes[i] & 15];
    }
    mf_text_set_length(text, text->length + 2 * length);
    free(bytes);
}

static void add_input(mf_text *text, const mf_remote_job *job, int index, bool contents) {
    const mf_case *c = job->c;
    const mf_input *input = &c->inputs[index];
    int64_t nbytes = job->storage_sizes[index];
    mf_text_add_char(text, '[');
    add_string(text, mf_dtypes[input->dtype].name);
    mf_text_add(text, ",\"");
    mf_device_print(text, input->device);
    mf_text_add(text, "\",");
    add_integer_list(text, input->sizes, input->rank);
    mf_text_add_char(text, ',');
    add_integer_list(text, input->strides, input->rank);
    mf_text_add_char(text, ',');
    add_integers(text, (int64_t[]){input->offset, mf_storage_owner(c, index), nbytes}, 3);
    mf_text_add_char(text, '"');
    if (contents && nbytes > 0)
        add_filling(text, c, index, nbytes);
    mf_text_add(text, "\"]");
}

static void add_tagged(mf_text *text, const char *tag, const char *name) {
    mf_text_printf(text, "{\"%s\":\"%s\"}", tag, name);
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
        add_tagged(text, "dtype", mf_dtypes[value->dtype].name);
        break;
    case MF_VALUE_LAYOUT:
        add_tagged(text, "layout", mf_layout_names[value->layout]);
        break;
    case MF_VALUE_MEMORY_FORMAT:
        add_tagged(text, "memory_format", mf_memory_format_names[value->memory_format]);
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

static void add_inputs(mf_text *text, const char *name, const mf_remote_job *job, bool contents) {
    mf_text_printf(text, "\"%s\":[", name);
    for (int i = 0; i < job->c->input_count; i++) {
        add_separator(text, i);
        add_input(text, job, i, contents);
    }
    mf_text_add(text, "],");
}

static void add_autograd(mf_text *text, const mf_case *c) {
    if (c->has_autocast)
        mf_text_printf(text, "\"autocast\":\"%s\",", mf_dtypes[c->autocast].name);
    int count = 0;
    for (int i = 0; i < c->input_count; i++) {
        if (c->inputs[i].requires_grad)
            mf_text_printf(text, "%s%d", count++ ? "," : "\"requires_grad\":[", i);
    }
    mf_text_add(text, count > 0 ? "]," : "");
}

static void add_job(mf_text *text, const mf_remote_job *job, bool contents) {
    const mf_ref *last = job->c->last_pick;
    mf_text_add(text, last && last->is_input ? "{\"shows_inputs\":true," : "{");
    add_inputs(text, "inputs", job, contents);
    if (job->traced)
        add_inputs(text, "traced", job->traced, contents);
    add_autograd(text, job->c);
    mf_text_add(text, "\"calls\":[");
    for (int i = 0; i < job->call_count; i++) {
        add_separator(text, i);
        add_call(text, job->c, &job->c->calls[i]);
    }
    mf_text_add(text, "]}");
}

void mf_remote_write_request(mf_text *text, const mf_remote_job *jobs, int count,
                             const mf_run_options *options, mf_remote_limits limits,
                             bool contents) {
    mf_text_clear(text);
    mf_text_printf(
        text,
        "{\"options\":{\"values\":%s,\"symbolic\":%s,\"max_elements\":%lld,"
        "\"memory\":%lld,\"seconds\":%llde-3,\"may_probe\":%s,\"may_join\":%s,\"salt\":%d,"
        "\"repeats\":%d,\"audits\":\"%s\",\"tolerance\":%g,\"device\":\"",
        json_bool(options->values), json_bool(options->symbolic), (long long)limits.max_elements,
        (long long)limits.memory, (long long)limits.cpu_ms, json_bool(limits.may_probe),
        json_bool(limits.may_join), options->salt, contents ? options->repeats : 0,
        options->audits ? options->audits : "", options->tolerance > 0 ? options->tolerance : 1);
    mf_device_print(text, limits.device);
    if (options->lines)
        mf_text_add(text, options->lines->is_for_custom_ops ? "\",\"lines\":\"custom"
                                                            : "\",\"lines\":\"all");
    mf_text_add(text, "\"},\"cases\":[");
    for (int i = 0; i < count; i++) {
        add_separator(text, i);
        add_job(text, &jobs[i], contents);
    }
    mf_text_add(text, "]}\n");
}
