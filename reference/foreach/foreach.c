// The `_foreach_` ops: an adapter for the pointwise ones, and kernels for copy, zero and norm.
#include "reference/foreach/foreach.h"

#include "reference/families.h"
#include "reference/reduction/vector_norm.h"

// Models check_foreach_api_restrictions. A lone tensor argument must also have rank 0.
static mf_status check_lists(mf_frame *frame) {
    const mf_schema *schema = &frame->op->schema;
    int count = frame->args[0].count;
    MF_REAL_CHECK(frame, count > 0, "`self` holds no tensor");
    for (int i = 1; i < schema->argument_count; i++) {
        const mf_value *argument = &frame->args[i];
        const char *name = schema->arguments[i].name;
        if (argument->kind == MF_VALUE_LIST)
            MF_REAL_CHECK(frame, argument->count == count, "`%s` has %d items, but `self` has %d",
                          name, argument->count, count);
        if (argument->kind == MF_VALUE_TENSOR)
            MF_TRY(mf_real_check_rank(frame, name, argument->tensor, 0));
    }
    return MF_OK;
}

mf_status mf_real_run_foreach(mf_frame *frame, const mf_real_pointwise *op) {
    MF_TRY(check_lists(frame));
    const mf_value *args = frame->args;
    int count = frame->op->schema.argument_count;
    mf_value *results = NULL, arguments[MF_REAL_MAX_ARGUMENTS];
    if (frame->op->form != MF_FORM_IN_PLACE)
        MF_TRY(mf_real_return_list(frame, args[0].count, &results));
    for (int item = 0; item < args[0].count; item++) {
        for (int i = 0; i < count; i++)
            arguments[i] = args[i].kind == MF_VALUE_LIST ? args[i].items[item] : args[i];
        mf_tensor *result = results ? NULL : args[0].items[item].tensor;
        MF_TRY(mf_real_apply_pointwise(frame, op, arguments, count, &result));
        if (results)
            results[item] = mf_value_tensor(result);
    }
    return MF_OK;
}

static mf_status foreach_copy(mf_frame *frame) {
    MF_TRY(check_lists(frame));
    const mf_value *outs = frame->args[0].items, *sources = frame->args[1].items;
    for (int i = 0; i < frame->args[0].count; i++)
        MF_TRY(mf_real_checked_copy(frame, outs[i].tensor, sources[i].tensor));
    return MF_OK;
}

static mf_status foreach_zero(mf_frame *frame) {
    MF_TRY(check_lists(frame));
    for (int i = 0; i < frame->args[0].count; i++)
        mf_real_fill(frame->args[0].items[i].tensor, mf_scalar_int(0));
    return MF_OK;
}

static mf_status foreach_norm(mf_frame *frame) {
    const mf_value *args = frame->args;
    mf_value *results;
    MF_TRY(check_lists(frame));
    MF_REAL_CHECK(frame, args[1].kind == MF_VALUE_INT || args[1].kind == MF_VALUE_FLOAT,
                  "`ord` must be an int or a float");
    MF_TRY(mf_real_return_list(frame, args[0].count, &results));
    double order = mf_scalar_to_real(mf_value_to_scalar(&args[1]));
    for (int i = 0; i < args[0].count; i++) {
        const mf_tensor *self = args[0].items[i].tensor;
        mf_tensor *norm;
        MF_TRY(mf_real_linalg_vector_norm(frame, self, order, MF_REAL_ALL_DIMS,
                                          mf_real_dtype_or(&args[2], self->dtype), &norm));
        *norm = mf_real_without_dims(norm, MF_REAL_ALL_DIMS);
        results[i] = mf_value_tensor(norm);
    }
    return MF_OK;
}

const mf_real_row mf_real_foreach_rows[] = {
    {"_foreach_copy", foreach_copy},
    {"_foreach_norm", foreach_norm},
    {"_foreach_zero", foreach_zero},
    {NULL},
};
