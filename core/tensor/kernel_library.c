#include "core/tensor/kernel_library.h"

#include "core/tensor/dispatch.h"

mf_status mf_refuse(mf_frame *frame, mf_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    frame->message = mf_arena_vprintf(frame->arena, format, arguments);
    va_end(arguments);
    return status;
}

mf_status mf_redispatch(mf_frame *frame, const char *op, const mf_value *args, int count,
                        mf_value *results) {
    mf_frame inner = *frame;
    if (op)
        inner.op = mf_catalogue_find(frame->op->catalogue, op);
    const mf_schema *schema = &inner.op->schema;
    mf_value *all = MF_NEW_ARRAY(frame->arena, mf_value, schema->argument_count);
    for (int i = 0; i < schema->argument_count; i++)
        all[i] = i < count ? args[i] : schema->arguments[i].default_value;
    for (int i = 0; i < schema->return_count; i++)
        results[i] = mf_value_none();
    inner.args = all;
    inner.results = results;
    mf_status status = mf_dispatch(&inner);
    frame->message = inner.message;
    return status;
}
