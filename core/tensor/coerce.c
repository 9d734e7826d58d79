// Fits a value to a schema's argument, with the conversions that PyTorch makes for a Python caller.
#include "core/tensor/schema.h"

// The numbers that PyTorch gives its dtypes. Schemas state defaults with them.
static const int dtype_numbers[MF_DTYPE_COUNT] = {
    [MF_U8] = 0,          [MF_I8] = 1,      [MF_I16] = 2,       [MF_I32] = 3,
    [MF_I64] = 4,         [MF_F16] = 5,     [MF_F32] = 6,       [MF_F64] = 7,
    [MF_C32] = 8,         [MF_C64] = 9,     [MF_C128] = 10,     [MF_B8] = 11,
    [MF_BF16] = 15,       [MF_F8E5M2] = 23, [MF_F8E4M3FN] = 24, [MF_F8E5M2FNUZ] = 25,
    [MF_F8E4M3FNUZ] = 26, [MF_U16] = 27,    [MF_U32] = 28,      [MF_U64] = 29,
    [MF_F8E8M0FNU] = 44,
};

// The kind of value that needs no conversion.
static const mf_value_kind exact_kinds[MF_TYPE_OTHER + 1] = {
    [MF_TYPE_TENSOR] = MF_VALUE_TENSOR,   [MF_TYPE_INT] = MF_VALUE_INT,
    [MF_TYPE_FLOAT] = MF_VALUE_FLOAT,     [MF_TYPE_BOOL] = MF_VALUE_BOOL,
    [MF_TYPE_COMPLEX] = MF_VALUE_COMPLEX, [MF_TYPE_SCALAR] = MF_VALUE_INT,
    [MF_TYPE_STRING] = MF_VALUE_STRING,   [MF_TYPE_DTYPE] = MF_VALUE_DTYPE,
    [MF_TYPE_LAYOUT] = MF_VALUE_LAYOUT,   [MF_TYPE_MEMORY_FORMAT] = MF_VALUE_MEMORY_FORMAT,
    [MF_TYPE_DEVICE] = MF_VALUE_DEVICE,   [MF_TYPE_GENERATOR] = MF_VALUE_NONE,
    [MF_TYPE_OTHER] = MF_VALUE_REF,
};

static bool fits_as_it_is(mf_base_type base, bool optional, const mf_value *value) {
    if (value->kind == MF_VALUE_NONE)
        return optional;
    if (value->kind == exact_kinds[base] || value->kind == MF_VALUE_REF)
        return true;
    if (value->kind == MF_VALUE_FAKE)
        return base == MF_TYPE_TENSOR;
    return mf_value_is_number(value) && (base == MF_TYPE_TENSOR || base == MF_TYPE_SCALAR);
}

static bool convert_enumerator(mf_base_type base, int64_t number, mf_value *value) {
    if (base == MF_TYPE_LAYOUT && number >= 0 && number < MF_LAYOUT_COUNT) {
        *value = (mf_value){.kind = MF_VALUE_LAYOUT, .layout = (mf_layout)number};
        return true;
    }
    if (base == MF_TYPE_MEMORY_FORMAT && number >= 0 && number < MF_MEMORY_FORMAT_COUNT) {
        *value = mf_value_memory_format((mf_memory_format)number);
        return true;
    }
    for (int i = 0; base == MF_TYPE_DTYPE && i < MF_DTYPE_COUNT; i++) {
        if (dtype_numbers[i] == number) {
            *value = mf_value_dtype((mf_dtype)i);
            return true;
        }
    }
    return false;
}

static bool convert_number(mf_base_type base, mf_value *value) {
    bool is_int = value->kind == MF_VALUE_INT;
    bool unknown = value->unknown || (is_int && !mf_size_is_int(value->integer));
    mf_scalar scalar = mf_value_to_scalar(value);
    if (base == MF_TYPE_INT && value->kind == MF_VALUE_BOOL && !unknown)
        *value = mf_value_int(scalar.integer);
    else if (base == MF_TYPE_BOOL && is_int)
        *value = mf_value_bool(scalar.integer != 0);
    else if (base == MF_TYPE_FLOAT && value->kind != MF_VALUE_COMPLEX)
        *value = mf_value_float(mf_scalar_to_real(scalar));
    else if (base == MF_TYPE_COMPLEX)
        *value = mf_value_complex(mf_scalar_to_real(scalar), 0);
    else
        return is_int && !unknown && convert_enumerator(base, scalar.integer, value);
    value->unknown = unknown;
    return true;
}

static bool coerce_item(mf_base_type base, bool optional, mf_value *value) {
    if (fits_as_it_is(base, optional, value))
        return true;
    if (mf_value_is_number(value))
        return convert_number(base, value);
    mf_device device;
    if (base != MF_TYPE_DEVICE || value->kind != MF_VALUE_STRING ||
        !mf_device_parse(value->string, &device))
        return false;
    *value = (mf_value){.kind = MF_VALUE_DEVICE, .device = device};
    return true;
}

static bool coerce_items(mf_arena *arena, const mf_type *type, mf_value *list) {
    int i = 0;
    while (i < list->count && fits_as_it_is(type->base, type->optional_items, &list->items[i]))
        i++;
    if (i == list->count)
        return true;
    mf_value *items = mf_arena_copy(arena, list->items, sizeof *items * (size_t)list->count);
    for (; i < list->count; i++) {
        if (!coerce_item(type->base, type->optional_items, &items[i]))
            return false;
    }
    list->items = items;
    return true;
}

static bool repeat_item(mf_arena *arena, const mf_type *type, mf_value *value) {
    mf_value item = *value;
    bool may_repeat = type->base == MF_TYPE_INT || type->base == MF_TYPE_FLOAT;
    if (!may_repeat || type->fixed_length == 0 || !coerce_item(type->base, false, &item))
        return false;
    *value = mf_value_list(arena, type->fixed_length);
    for (int i = 0; i < type->fixed_length; i++)
        value->items[i] = item;
    return true;
}

bool mf_value_coerce(mf_arena *arena, const mf_type *type, mf_value *value) {
    if (!type->is_list)
        return coerce_item(type->base, type->optional, value);
    if (value->kind == MF_VALUE_LIST)
        return coerce_items(arena, type, value);
    if (value->kind == MF_VALUE_NONE)
        return type->optional;
    return value->kind == MF_VALUE_REF || repeat_item(arena, type, value);
}

bool mf_absent_value(const mf_parameter *parameter, mf_value *value) {
    bool has_default = parameter->default_value.kind != MF_VALUE_OMITTED;
    *value = (mf_value){.kind = has_default ? MF_VALUE_OMITTED : MF_VALUE_NONE};
    return has_default || parameter->type.optional;
}
