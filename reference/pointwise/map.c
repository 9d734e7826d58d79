// Runs a pointwise op in TensorIterator's steps: promote the dtypes, check them, convert the
// operands, lay out the result and compute.
#include "reference/pointwise/map.h"

#include "reference/pointwise/compute.h"

static const mf_real_pointwise *const tables[] = {
    mf_real_arithmetic_ops, mf_real_division_ops,   mf_real_comparison_ops,
    mf_real_predicate_ops,  mf_real_bitwise_ops,    mf_real_unary_ops,
    mf_real_special_ops,    mf_real_activation_ops, mf_real_activation_gradient_ops,
};

const mf_real_pointwise *mf_real_find_pointwise(const char *name) {
    for (int i = 0; i < MF_COUNT(tables); i++) {
        for (const mf_real_pointwise *op = tables[i]; op->name; op++) {
            if (strcmp(op->name, name) == 0)
                return op;
        }
    }
    return NULL;
}

static void set_constant_value(mf_real_pointwise_call *call, int i, mf_scalar value) {
    call->element.values[i] = value;
    call->constant_mask |= 1U << i;
}

mf_status mf_real_set_constant(mf_frame *frame, mf_real_pointwise_call *call, int i,
                               mf_dtype dtype) {
    mf_scalar value;
    MF_TRY(mf_real_checked_convert(frame, mf_value_to_scalar(&call->arguments[i]), dtype, &value));
    set_constant_value(call, i, value);
    return MF_OK;
}

mf_status mf_real_set_constant_parameters(mf_frame *frame, mf_real_pointwise_call *call) {
    for (int i = call->op.operand_count; i < MF_REAL_MAX_ARGUMENTS; i++) {
        if (mf_value_is_number(&call->arguments[i]))
            MF_TRY(
                mf_real_set_constant(frame, call, i, mf_real_compute_dtype(call->element.dtype)));
    }
    return MF_OK;
}

mf_status mf_real_keep_only_self(mf_frame *frame, mf_real_pointwise_call *call) {
    mf_tensor **self = &call->arguments[0].tensor;
    call->op.operand_count = 1;
    if ((*self)->dtype == call->element.dtype)
        return MF_OK;
    return mf_real_clone(frame, *self, call->element.dtype, MF_PRESERVE_FORMAT, self);
}

mf_status mf_real_result_like_self(mf_frame *frame, mf_real_pointwise_call *call) {
    if (call->out)
        return MF_OK;
    return mf_real_new_like(frame, call->arguments[0].tensor, call->result, MF_PRESERVE_FORMAT,
                            &call->out);
}

// Models TensorIterator's is_scalar. Converting an expanded operand would spell out its elements.
static bool is_single_value(const mf_tensor *tensor, mf_dtype common) {
    for (int d = 0; d < tensor->rank; d++) {
        bool is_expanded = tensor->sizes[d] > 1 && tensor->strides[d] == 0;
        if (tensor->sizes[d] != 1 && !(is_expanded && tensor->dtype == common))
            return false;
    }
    return true;
}

mf_status mf_real_keep_b_in_opmath(mf_frame *frame, mf_real_pointwise_call *call) {
    (void)frame;
    const mf_value *b = &call->arguments[1];
    if (!mf_dtype_in(call->element.dtype, MF_SET_HALVES))
        return MF_OK;
    if (mf_value_is_number(b))
        set_constant_value(call, 1, mf_convert(MF_F32, mf_value_to_scalar(b)));
    else if (is_single_value(b->tensor, call->element.dtype))
        set_constant_value(call, 1, mf_convert(MF_F32, mf_real_load(b->tensor, b->tensor->offset)));
    return MF_OK;
}

// Together with check_dtypes, this models TensorIterator's compute_types.
static void promote(mf_real_pointwise_call *call) {
    mf_real_typing typing = call->op.typing;
    mf_dtype common = mf_real_result_dtype(call->arguments, call->op.operand_count);

    call->element.dtype = typing == MF_REAL_TO_FLOAT ? mf_real_int_to_float(common) : common;
    call->result =
        typing == MF_REAL_PREDICATE || typing == MF_REAL_COMPARE ? MF_B8 : call->element.dtype;
    call->out_rule = typing == MF_REAL_COMPARE                               ? MF_REAL_OUT_ANY
                     : typing == MF_REAL_SAME || typing == MF_REAL_PREDICATE ? MF_REAL_OUT_EXACT
                                                                             : MF_REAL_OUT_CASTABLE;
}

static mf_status check_dtypes(mf_frame *frame, const mf_real_pointwise_call *call) {
    if (call->out_rule == MF_REAL_OUT_EXACT)
        MF_TRY(mf_real_check_out_dtype(frame, call->out, call->result));
    if (call->out_rule == MF_REAL_OUT_CASTABLE)
        MF_TRY(mf_real_check_castable(frame, call->result, call->out));
    bool tests_equality = call->op.typing == MF_REAL_COMPARE && call->op.dtypes == MF_SET_BUILTIN;
    if (call->element.dtype == MF_C64 && !tests_equality)
        MF_TRY(
            mf_real_refuse_bcomplex32(frame, call->arguments, call->op.operand_count, MF_INVALID));
    return mf_real_check_dtype(frame, call->element.dtype, call->op.dtypes);
}

// A number takes part in the layout as a tensor of rank 0. Its value is set once, as a constant.
static mf_status convert_operands(mf_frame *frame, mf_real_pointwise_call *call,
                                  const mf_tensor **inputs) {
    for (int i = 0; i < call->op.operand_count; i++) {
        const mf_value *operand = &call->arguments[i];
        inputs[i] = operand->kind == MF_VALUE_TENSOR ? operand->tensor : &mf_real_wrapped_number;
        if (inputs[i] != &mf_real_wrapped_number)
            MF_TRY(mf_real_cast(frame, &inputs[i], call->element.dtype));
        else if (!(call->constant_mask & 1U << i))
            set_constant_value(call, i,
                               mf_convert(call->element.dtype, mf_value_to_scalar(operand)));
    }
    return MF_OK;
}

static mf_status size_result(mf_frame *frame, mf_real_pointwise_call *call,
                             const mf_tensor **inputs) {
    int count = call->op.operand_count;
    if (!call->out)
        return mf_real_new_elementwise(frame, inputs, count, call->result, &call->out);
    mf_tensor layout;
    MF_TRY(mf_real_elementwise_layout(frame, inputs, count, call->result, &layout));
    if (!call->op.ignores_overlap)
        MF_TRY(mf_real_check_elementwise_overlap(frame, call->out, call->arguments, count));
    MF_TRY(mf_real_resize_elementwise_out(frame, call->out, &layout, call->arguments, count));
    return call->is_copy ? mf_real_check_copy(frame, call->out, inputs[0]) : MF_OK;
}

mf_status mf_real_apply_pointwise(mf_frame *frame, const mf_real_pointwise *op,
                                  const mf_value *arguments, int count, mf_tensor **result) {
    mf_real_pointwise_call call;
    call.op = *op;
    call.constant_mask = 0;
    call.is_copy = false;
    call.out = *result;
    for (int i = 0; i < MF_REAL_MAX_ARGUMENTS; i++)
        call.arguments[i] = i < count ? arguments[i] : mf_value_none();

    const mf_tensor *inputs[MF_REAL_MAX_ARGUMENTS] = {NULL};
    promote(&call);
    if (op->prepare)
        MF_TRY(op->prepare(frame, &call));
    MF_TRY(check_dtypes(frame, &call));
    MF_TRY(convert_operands(frame, &call, inputs));
    MF_TRY(size_result(frame, &call, inputs));
    *result = call.out;
    return mf_real_compute_pointwise(frame, &call, inputs);
}

mf_status mf_real_run_pointwise(mf_frame *frame, const mf_real_pointwise *op) {
    const mf_schema *schema = &frame->op->schema;
    int count = schema->argument_count - schema->arguments[schema->argument_count - 1].is_out;
    mf_tensor *result = mf_real_destination(frame);
    MF_TRY(mf_real_apply_pointwise(frame, op, frame->args, count, &result));
    return mf_real_return(frame, result);
}
