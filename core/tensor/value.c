#include "core/tensor/value.h"

#include <math.h>

const char *const mf_memory_format_names[MF_MEMORY_FORMAT_COUNT] = {
    "contiguous_format", "preserve_format", "channels_last", "channels_last_3d"};

const char *const mf_layout_names[MF_LAYOUT_COUNT] = {"strided",    "sparse_coo", "sparse_csr",
                                                      "_mkldnn",    "sparse_csc", "sparse_bsr",
                                                      "sparse_bsc", "jagged"};

const char *const mf_device_type_names[MF_DEVICE_TYPE_COUNT] = {"cpu", "cuda", "meta", "mps",
                                                                "xpu"};

mf_value mf_value_int_list(mf_arena *arena, const int64_t *values, int count) {
    mf_value list = mf_value_list(arena, count);
    for (int i = 0; i < count; i++)
        list.items[i] = mf_value_int(values[i]);
    return list;
}

mf_value mf_value_from_scalar(mf_scalar scalar) {
    if (scalar.category == MF_BOOLEAN)
        return mf_value_bool(scalar.integer != 0);
    if (scalar.category == MF_INTEGER)
        return mf_value_int(scalar.integer);
    if (scalar.category == MF_FLOATING)
        return mf_value_float(scalar.real);
    return mf_value_complex(scalar.real, scalar.imaginary);
}

mf_scalar mf_value_to_scalar(const mf_value *value) {
    if (value->kind == MF_VALUE_BOOL)
        return mf_scalar_bool(value->boolean);
    if (value->kind == MF_VALUE_INT)
        return mf_scalar_int(mf_size_is_int(value->integer) ? value->integer.value : 0);
    if (value->kind == MF_VALUE_FLOAT)
        return mf_scalar_real(value->real);
    return mf_scalar_complex(value->real, value->imaginary);
}

bool mf_value_from_torch_name(const char *name, mf_value *value) {
    mf_dtype dtype;
    if (mf_dtype_from_torch_name(name, &dtype)) {
        *value = mf_value_dtype(dtype);
        return true;
    }
    for (int i = 0; i < MF_MEMORY_FORMAT_COUNT; i++) {
        if (strcmp(name, mf_memory_format_names[i]) == 0) {
            *value = mf_value_memory_format((mf_memory_format)i);
            return true;
        }
    }
    for (int i = 0; i < MF_LAYOUT_COUNT; i++) {
        if (strcmp(name, mf_layout_names[i]) == 0) {
            *value = (mf_value){.kind = MF_VALUE_LAYOUT, .layout = (mf_layout)i};
            return true;
        }
    }
    return false;
}

mf_value mf_value_clone(mf_arena *arena, const mf_value *value) {
    mf_value copy = *value;
    if (value->kind == MF_VALUE_STRING) {
        copy.string = mf_arena_strdup(arena, value->string);
    } else if (value->kind == MF_VALUE_LIST) {
        copy.items = mf_arena_alloc(arena, sizeof *copy.items * (size_t)value->count);
        for (int i = 0; i < value->count; i++)
            copy.items[i] = mf_value_clone(arena, &value->items[i]);
    }
    return copy;
}

static bool reals_equal(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static bool lists_equal(const mf_value *a, const mf_value *b) {
    if (a->count != b->count)
        return false;
    for (int i = 0; i < a->count; i++) {
        if (!mf_value_equal(&a->items[i], &b->items[i]))
            return false;
    }
    return true;
}

bool mf_value_equal(const mf_value *a, const mf_value *b) {
    if (a->kind != b->kind || a->unknown != b->unknown)
        return false;
    switch (a->kind) {
    case MF_VALUE_OMITTED:
    case MF_VALUE_NONE:
        return true;
    case MF_VALUE_BOOL:
        return a->boolean == b->boolean;
    case MF_VALUE_INT:
        return mf_size_same(a->integer, b->integer);
    case MF_VALUE_FLOAT:
        return reals_equal(a->real, b->real);
    case MF_VALUE_COMPLEX:
        return reals_equal(a->real, b->real) && reals_equal(a->imaginary, b->imaginary);
    case MF_VALUE_STRING:
        return strcmp(a->string, b->string) == 0;
    case MF_VALUE_DTYPE:
        return a->dtype == b->dtype;
    case MF_VALUE_LAYOUT:
        return a->layout == b->layout;
    case MF_VALUE_MEMORY_FORMAT:
        return a->memory_format == b->memory_format;
    case MF_VALUE_DEVICE:
        return mf_device_same(a->device, b->device) && a->device.has_index == b->device.has_index;
    case MF_VALUE_LIST:
        return lists_equal(a, b);
    case MF_VALUE_REF:
        return mf_ref_equal(a->ref, b->ref);
    case MF_VALUE_TENSOR:
        return a->tensor == b->tensor;
    case MF_VALUE_FAKE:
        return a->fake == b->fake;
    }
    return false;
}

void mf_device_print(mf_text *text, mf_device device) {
    mf_text_add(text, mf_device_type_names[device.type]);
    if (device.has_index) {
        mf_text_add_char(text, ':');
        mf_text_add_int(text, device.index);
    }
}

static bool parse_device_index(const char *digits, mf_device *device) {
    int index = 0;
    for (const char *c = digits; *c; c++) {
        index = 10 * index + (*c - '0');
        if (*c < '0' || *c > '9' || index > INT8_MAX)
            return false;
    }
    device->has_index = true;
    device->index = (uint8_t)index;
    return *digits != '\0';
}

const char *mf_device_string(mf_arena *arena, mf_device device) {
    mf_text text = {.arena = arena};
    mf_device_print(&text, device);
    return text.data;
}

bool mf_device_parse(const char *name, mf_device *device) {
    for (int type = 0; type < MF_DEVICE_TYPE_COUNT; type++) {
        if (!mf_starts_with(name, mf_device_type_names[type]))
            continue;
        const char *rest = name + strlen(mf_device_type_names[type]);
        *device = (mf_device){.type = (uint8_t)type};
        return *rest == '\0' || (*rest == ':' && parse_device_index(rest + 1, device));
    }
    return false;
}
