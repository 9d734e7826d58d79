#include "core/abi/values.h"

// Dtypes are converted by a cast and shapes by a copy, so the two layouts must match.
// tests/e2e/test_plugins.py checks every dtype.
_Static_assert((int)METAFUZZ_F8E8M0FNU == (int)MF_F8E8M0FNU, "the ABI numbers dtypes as we do");
_Static_assert(METAFUZZ_MAX_RANK == MF_MAX_RANK, "the ABI has our largest rank");

metafuzz_value mf_atom_to_abi(mf_arena *arena, const mf_value *value) {
    switch (value->kind) {
    case MF_VALUE_BOOL:
        return (metafuzz_value){METAFUZZ_BOOL, .integer = value->boolean, .real = value->boolean};
    case MF_VALUE_INT:
        return metafuzz_int_value(mf_size_to_abi(value->integer));
    case MF_VALUE_FLOAT:
        return metafuzz_float_value(value->real);
    case MF_VALUE_COMPLEX:
        return (metafuzz_value){METAFUZZ_COMPLEX, .real = value->real,
                                .imaginary = value->imaginary};
    case MF_VALUE_STRING:
        return (metafuzz_value){METAFUZZ_STRING, .string = value->string};
    case MF_VALUE_DTYPE:
        return (metafuzz_value){METAFUZZ_DTYPE, .integer = value->dtype};
    case MF_VALUE_LAYOUT:
        return (metafuzz_value){METAFUZZ_LAYOUT, .string = mf_layout_names[value->layout]};
    case MF_VALUE_MEMORY_FORMAT:
        return (metafuzz_value){METAFUZZ_MEMORY_FORMAT,
                                .string = mf_memory_format_names[value->memory_format]};
    case MF_VALUE_DEVICE:
        return (metafuzz_value){METAFUZZ_DEVICE, .string = mf_device_string(arena, value->device)};
    default:
        return (metafuzz_value){METAFUZZ_NONE};
    }
}

bool mf_atom_from_abi(mf_arena *arena, const mf_shape_env *env, const metafuzz_value *abi,
                      mf_value *value) {
    switch (abi->kind) {
    case METAFUZZ_NONE:
        *value = mf_value_none();
        return true;
    case METAFUZZ_BOOL:
        *value = mf_value_bool(abi->integer != 0);
        return true;
    case METAFUZZ_INT:
        *value = mf_value_size(mf_size_from_abi(env, abi->integer));
        return true;
    case METAFUZZ_FLOAT:
        *value = mf_value_float(abi->real);
        return true;
    case METAFUZZ_COMPLEX:
        *value = mf_value_complex(abi->real, abi->imaginary);
        return true;
    case METAFUZZ_STRING:
        *value = mf_value_string(mf_arena_strdup(arena, abi->string));
        return abi->string != NULL;
    case METAFUZZ_DTYPE:
        *value = mf_value_dtype((mf_dtype)abi->integer);
        return mf_abi_is_dtype(abi->integer);
    case METAFUZZ_LAYOUT:
    case METAFUZZ_MEMORY_FORMAT:
        return abi->string && mf_value_from_torch_name(abi->string, value);
    case METAFUZZ_DEVICE:
        *value = (mf_value){.kind = MF_VALUE_DEVICE};
        return abi->string && mf_device_parse(abi->string, &value->device);
    default:
        return false;
    }
}

metafuzz_value mf_abi_new_list(mf_arena *arena, int32_t count) {
    return (metafuzz_value){METAFUZZ_LIST, count,
                            MF_NEW_ARRAY(arena, metafuzz_value, mf_max(count, 0))};
}

bool mf_abi_is_list(const metafuzz_value *abi) {
    return abi->kind == METAFUZZ_LIST && abi->count >= 0 && (abi->items || !abi->count);
}
