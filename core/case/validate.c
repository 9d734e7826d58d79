// Whether a case is well formed.
#include "core/case/case.h"

const char *mf_input_fault(const mf_input *input) {
    if ((unsigned)input->dtype >= MF_DTYPE_COUNT || input->device.type >= MF_DEVICE_TYPE_COUNT)
        return "its dtype or device is unknown";
    if (input->rank < 0 || input->rank > MF_MAX_RANK)
        return "its rank is out of range";
    for (int d = 0; d < input->rank; d++) {
        if (input->sizes[d] < 0)
            return "a size is negative";
    }
    if (mf_input_numel(input) < 0)
        return "its number of elements overflows 64 bits";
    for (int d = 0; d < input->rank; d++) {
        if (input->strides[d] < 0)
            return "a stride is negative, or overflows 64 bits";
    }
    if (input->requires_grad && mf_dtypes[input->dtype].category < MF_FLOATING)
        return "only floating and complex tensors can require grad";
    if (input->offset < 0)
        return "its offset is negative";
    return mf_input_extent(input) < 0 ? "the size of its storage overflows 64 bits" : NULL;
}

static bool validate_inputs(const mf_input *inputs, int count, mf_error *error) {
    for (int i = 0; i < count; i++) {
        const char *fault = mf_input_fault(&inputs[i]);
        int owner = inputs[i].shares;
        if (fault)
            return mf_fail(error, "input %d: %s", i, fault);
        if (owner == MF_OWN_STORAGE)
            continue;
        if (owner < 0 || owner >= i || inputs[owner].shares != MF_OWN_STORAGE)
            return mf_fail(error, "input %d: input %d is not an earlier owner", i, owner);
    }
    return true;
}

static bool ref_is_valid(const mf_case *c, int call, mf_ref ref) {
    if (ref.index < 0 || ref.index >= (ref.is_input ? c->input_count : call))
        return false;
    if (ref.item == MF_WHOLE)
        return ref.subitem == MF_WHOLE;
    return !ref.is_input && ref.item >= 0 && ref.subitem >= MF_WHOLE;
}

static const char *value_fault(const mf_case *c, int call, const mf_value *value, int depth) {
    if (value->kind == MF_VALUE_TENSOR || value->kind == MF_VALUE_FAKE || value->unknown ||
        (value->kind == MF_VALUE_INT && !mf_size_is_int(value->integer)))
        return "holds what only a kernel may hold";
    if (value->kind == MF_VALUE_REF && !ref_is_valid(c, call, value->ref))
        return "refers to nothing that comes before it";
    if (value->kind == MF_VALUE_OMITTED && depth > 0)
        return "has an omitted item";
    if (value->kind != MF_VALUE_LIST)
        return NULL;
    if (depth == MF_MAX_NESTING)
        return "is nested too deeply";
    const char *fault = NULL;
    for (int i = 0; i < value->count && !fault; i++)
        fault = value_fault(c, call, &value->items[i], depth + 1);
    return fault;
}

static bool validate_call(const mf_case *c, int index, mf_error *error) {
    const mf_call *call = &c->calls[index];
    if (call->misfit ? !call->op_name || (call->arg_count && !call->keywords) : !call->op)
        return mf_fail(error, "call %d has no op", index);
    if (!call->misfit && call->arg_count != call->op->schema.argument_count)
        return mf_fail(error, "call %d has the wrong number of arguments", index);
    for (int i = 0; i < call->arg_count; i++) {
        const char *fault = value_fault(c, index, &call->args[i], 0);
        if (call->args[i].kind == MF_VALUE_OMITTED &&
            (call->misfit || call->op->schema.arguments[i].default_value.kind == MF_VALUE_OMITTED))
            fault = "is omitted, but has no default";
        if (fault)
            return mf_fail(error, "call %d (%s): argument %d %s", index, mf_call_op_name(call), i,
                           fault);
    }
    return true;
}

bool mf_case_validate(const mf_case *c, mf_error *error) {
    if (c->input_count + c->call_count == 0)
        return mf_fail(error, "the case is empty");
    if (!validate_inputs(c->inputs, c->input_count, error) ||
        (c->rerun_inputs && !validate_inputs(c->rerun_inputs, c->input_count, error)))
        return false;
    for (int i = 0; i < c->call_count; i++) {
        if (!validate_call(c, i, error))
            return false;
    }
    return !c->last_pick || ref_is_valid(c, c->call_count, *c->last_pick) ||
           mf_fail(error, "the last statement refers to nothing");
}
