// The foreach ops. On the CPU, each applies its ordinary op to the lists' items in turn, as in
// foreach_tensor_add_list_kernel_slow.
#include "kernels/kernel.h"

// Models check_foreach_api_restrictions.
static mf_status check_lists(mf_meta_call *call) {
    int count = call->args[0].count;
    MF_TRY(mf_meta_expect_at_least(call, "the number of tensors", mf_int(count), 1));
    for (int i = 1; i < call->arg_count; i++) {
        const mf_value *arg = &call->args[i];
        if (arg->kind == MF_VALUE_LIST && arg->count != count)
            return mf_meta_invalid(call, "the lists have %d and %d items", count, arg->count);
        if (arg->kind == MF_VALUE_FAKE)
            MF_TRY(mf_meta_expect_rank(call, "a tensor that stands for a number", arg->fake, 0));
    }
    return MF_OK;
}

static mf_status run_on_item(mf_meta_call *call, const mf_meta_op *op, mf_meta_kernel *kernel,
                             int item, mf_value *result) {
    mf_meta_call item_call = *call;
    item_call.op = op;
    item_call.results = result;
    for (int i = 0; i < call->arg_count; i++)
        if (call->args[i].kind == MF_VALUE_LIST)
            item_call.args[i] = call->args[i].items[item];
    item_call.out = call->in_place ? item_call.args[0].fake : NULL;
    MF_TRY(mf_meta_infer_device(&item_call));
    mf_status status = kernel(&item_call);
    call->skip_condition = item_call.skip_condition;
    call->facts_before_skip = item_call.facts_before_skip;
    return status;
}

static mf_status run_on_each(mf_meta_call *call, const mf_meta_op *op, mf_meta_kernel *kernel) {
    MF_TRY(check_lists(call));
    mf_value results = mf_value_list(call->frame->arena, call->args[0].count);
    for (int item = 0; item < results.count; item++)
        MF_TRY(run_on_item(call, op, kernel, item, &results.items[item]));
    return call->in_place ? MF_OK : mf_meta_return_value(call, results);
}

static mf_status foreach_op(mf_meta_call *call) {
    return run_on_each(call, call->inner, call->inner->kernel);
}

// A norm of negative or infinite order has no identity, so it refuses an empty tensor.
static mf_status check_norm_order(mf_meta_call *call, const mf_value *order, mf_size numel) {
    if (order->kind != MF_VALUE_INT && order->kind != MF_VALUE_FLOAT)
        return mf_meta_invalid(call, "ord must be an integer or a float");
    if (mf_known(mf_gt(numel, mf_int(0))) || order->unknown)
        return MF_OK;
    bool needs_elements = order->kind == MF_VALUE_INT
                              ? mf_decide(mf_lt(order->integer, mf_int(0)))
                              : order->real < 0 || order->real > mf_dtypes[MF_F64].largest;
    return needs_elements ? mf_meta_expect_at_least(call, "the number of elements", numel, 1)
                          : MF_OK;
}

// Models structured_linalg_vector_norm over all dims.
static mf_status vector_norm(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, 0);
    mf_dtype dtype = mf_meta_dtype_or(call, 2, self->dtype);
    MF_TRY(mf_meta_check_norm_dtype(call, self->dtype, dtype));
    MF_TRY(check_norm_order(call, &call->args[1], mf_meta_numel(self)));
    return mf_meta_return(call, mf_meta_new_scalar(call, mf_dtypes[dtype].component));
}

static mf_status norm(mf_meta_call *call) {
    return run_on_each(call, call->op, vector_norm);
}

// Each item may be on its own device, so the dispatcher must not compare them. run_on_item does.
enum { PER_ITEM = MF_META_DEVICE_OF_SELF };

// Each row lists its parameters in the same order as the row that `inner` names.
const mf_meta_op mf_meta_foreach_ops[] = {
    {"_foreach_abs", "self", foreach_op, .flags = PER_ITEM, .inner = "abs"},
    {"_foreach_add", "self other|scalar|scalars alpha", foreach_op, .flags = PER_ITEM,
     .inner = "add"},
    {"_foreach_addcdiv", "self tensor1 tensor2 value", foreach_op, .flags = PER_ITEM,
     .inner = "addcdiv"},
    {"_foreach_addcmul", "self tensor1 tensor2 value", foreach_op, .flags = PER_ITEM,
     .inner = "addcmul"},
    {"_foreach_copy", "self src", foreach_op, .flags = PER_ITEM, .inner = "copy"},
    {"_foreach_div", "self other|scalar rounding_mode", foreach_op, .flags = PER_ITEM,
     .inner = "div"},
    {"_foreach_lerp", "self tensors1 weight", foreach_op, .flags = PER_ITEM, .inner = "lerp"},
    {"_foreach_mul", "self other|scalar", foreach_op, .flags = PER_ITEM, .inner = "mul"},
    {"_foreach_neg", "self", foreach_op, .flags = PER_ITEM, .inner = "neg"},
    {"_foreach_norm", "self ord dtype", norm, MF_META_INEXACT_AND_C32, PER_ITEM},
    {"_foreach_sqrt", "self", foreach_op, .flags = PER_ITEM, .inner = "sqrt"},
    {"_foreach_sub", "self other|scalar alpha", foreach_op, .flags = PER_ITEM, .inner = "sub"},
    {"_foreach_zero", "self value", foreach_op, .flags = PER_ITEM, .inner = "zero"},
    {0},
};
