#include "core/tensor/arguments.h"

#include "core/tensor/dispatch.h"

// Returns `value` with 0 in place of each symbolic int, and False in place of each unknown bool.
static mf_value with_unknowns_zeroed(mf_arena *arena, mf_value value) {
    if (value.kind == MF_VALUE_LIST) {
        mf_value list = mf_value_list(arena, value.count);
        for (int i = 0; i < value.count; i++)
            list.items[i] = with_unknowns_zeroed(arena, value.items[i]);
        return list;
    }
    if (value.kind == MF_VALUE_BOOL && value.unknown)
        return mf_value_bool(false);
    return value.kind == MF_VALUE_INT && !mf_size_is_int(value.integer) ? mf_value_int(0) : value;
}

// An argument that would have the right type if its numbers were known is data-dependent, not
// invalid.
static mf_status refuse_type(mf_frame *frame, const mf_parameter *parameter, mf_value value) {
    mf_value known = with_unknowns_zeroed(frame->arena, value);
    if (mf_value_coerce(frame->arena, &parameter->type, &known))
        return mf_refuse(frame, MF_DATA_DEPENDENT, "only data can tell the value of %s",
                         parameter->name);
    mf_text type = {.arena = frame->arena};
    mf_type_print(&type, &parameter->type);
    return mf_refuse(frame, MF_INVALID, "argument '%s' must be %s", parameter->name, type.data);
}

mf_status mf_bind_argument(mf_frame *frame, const mf_parameter *parameter, mf_value *value) {
    const mf_kernel_library *library = frame->dispatcher->library;
    if (value->kind == MF_VALUE_OMITTED)
        *value = parameter->default_value;
    if (value->kind == MF_VALUE_OMITTED)
        return mf_refuse(frame, MF_INVALID, "argument '%s' is missing", parameter->name);
    if (!mf_value_coerce(frame->arena, &parameter->type, value))
        return refuse_type(frame, parameter, *value);
    if (value->kind == MF_VALUE_DTYPE && !mf_dtype_in(value->dtype, library->dtypes))
        return mf_refuse(frame, MF_UNSUPPORTED, "%s does not take %s", library->name,
                         mf_dtypes[value->dtype].name);
    return MF_OK;
}
