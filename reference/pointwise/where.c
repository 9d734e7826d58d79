// `where`, whose condition takes no part in promotion. It models ATen's where_self_out.
#include "reference/common/runs.h"
#include "reference/families.h"

static mf_status as_operand(mf_frame *frame, mf_value *value, mf_dtype dtype) {
    if (value->kind == MF_VALUE_TENSOR) {
        if (value->tensor->dtype == dtype)
            return MF_OK;
        return mf_real_clone(frame, value->tensor, dtype, MF_PRESERVE_FORMAT, &value->tensor);
    }
    mf_scalar number = mf_value_to_scalar(value);
    *value = mf_value_tensor(NULL);
    return mf_real_new_scalar(frame, dtype, number, &value->tensor);
}

// Neighbours that come from the same operand are moved together.
static void choose(const mf_tensor *out, const mf_tensor *const *inputs) {
    MF_REAL_EACH_RUN(runs, out, inputs[0], inputs[1], inputs[2]) {
        mf_real_run condition = mf_real_run_of(runs, 1);
        const unsigned char *truths = condition.first;
        for (int64_t start = 0, end = 0; start < runs->length; start = end) {
            bool truth = truths[start * condition.stride];
            while (end < runs->length && (truths[end * condition.stride] != 0) == truth)
                end++;
            mf_real_move_run(mf_real_part_of_run(mf_real_run_of(runs, 0), start, end),
                             mf_real_part_of_run(mf_real_run_of(runs, truth ? 2 : 3), start, end));
        }
    }
}

static mf_status where(mf_frame *frame) {
    mf_value operands[] = {frame->args[0], frame->args[1], frame->args[2]};
    mf_tensor *out = mf_real_destination(frame), layout;
    mf_dtype dtype = mf_real_result_dtype(&operands[1], 2), condition = operands[0].tensor->dtype;
    MF_REAL_CHECK(frame, condition == MF_B8 || condition == MF_U8,
                  "the condition must be b8, not %s", mf_dtypes[condition].name);
    MF_TRY(mf_real_refuse_bcomplex32(frame, &operands[1], 2, MF_UNSUPPORTED));
    MF_TRY(mf_real_check_out_dtype(frame, out, dtype));

    const mf_tensor *inputs[3];
    for (int i = 0; i < 3; i++) {
        MF_TRY(as_operand(frame, &operands[i], i == 0 ? MF_B8 : dtype));
        inputs[i] = operands[i].tensor;
    }
    MF_TRY(mf_real_elementwise_layout(frame, inputs, 3, dtype, &layout));
    if (out) {
        MF_TRY(mf_real_check_elementwise_overlap(frame, out, operands, 3));
        MF_TRY(mf_real_resize_elementwise_out(frame, out, &layout, operands, 3));
    } else {
        MF_TRY(mf_real_allocate(frame, &layout, &out));
    }
    choose(out, inputs);
    return mf_real_return(frame, out);
}

const mf_real_row mf_real_where_rows[] = {
    {"where", where},
    {NULL},
};
