// Whether a case is well formed, and whether two are the same.
#include "core/case.h"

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

static bool strings_equal(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool contents_equal(const mf_input *a, const mf_input *b) {
    int64_t numel = mf_input_numel(a);
    if (!a->contents || !b->contents)
        return a->contents == b->contents || numel == 0;
    for (int64_t i = 0; i < numel; i++) {
        mf_value x = mf_value_from_scalar(a->contents[i]), y = mf_value_from_scalar(b->contents[i]);
        if (!mf_value_equal(&x, &y))
            return false;
    }
    return true;
}

bool mf_input_equal(const mf_input *a, const mf_input *b) {
    size_t bytes = sizeof(int64_t) * (size_t)a->rank;
    return a->dtype == b->dtype && mf_device_same(a->device, b->device) && a->rank == b->rank &&
           a->shares == b->shares && a->offset == b->offset &&
           memcmp(a->sizes, b->sizes, bytes) == 0 && memcmp(a->strides, b->strides, bytes) == 0 &&
           contents_equal(a, b);
}

static bool inputs_equal(const mf_input *a, const mf_input *b, int count) {
    for (int i = 0; i < count; i++) {
        if (!mf_input_equal(&a[i], &b[i]))
            return false;
    }
    return true;
}

static bool stated_equal(const mf_stated *a, const mf_stated *b, int count) {
    for (int i = 0; i < count; i++) {
        if (!strings_equal(a[i].formula, b[i].formula) ||
            (!a[i].formula && a[i].value != b[i].value))
            return false;
    }
    return true;
}

static bool expectations_equal(const mf_expectation *a, const mf_expectation *b) {
    return a->item == b->item && a->subitem == b->subitem && a->dtype == b->dtype &&
           a->rank == b->rank && a->has_strides == b->has_strides &&
           a->has_offset == b->has_offset && a->has_device == b->has_device &&
           stated_equal(a->sizes, b->sizes, a->rank) &&
           (!a->has_strides || stated_equal(a->strides, b->strides, a->rank)) &&
           (!a->has_offset || stated_equal(&a->offset, &b->offset, 1)) &&
           (!a->has_device || mf_device_same(a->device, b->device));
}

static bool calls_equal(const mf_call *a, const mf_call *b) {
    if (a->op != b->op || !a->misfit != !b->misfit || a->arg_count != b->arg_count ||
        a->expectation_count != b->expectation_count ||
        (!a->op && !strings_equal(a->op_name, b->op_name)))
        return false;
    for (int i = 0; i < a->arg_count; i++) {
        if (!mf_value_equal(&a->args[i], &b->args[i]) ||
            (a->misfit && !strings_equal(a->keywords[i], b->keywords[i])))
            return false;
    }
    for (int i = 0; i < a->expectation_count; i++) {
        if (!expectations_equal(&a->expectations[i], &b->expectations[i]))
            return false;
    }
    return true;
}

mf_ref mf_case_last(const mf_case *c) {
    if (c->last_pick)
        return *c->last_pick;
    return c->call_count ? mf_value_result(c->call_count - 1, MF_WHOLE).ref
                         : mf_value_input(c->input_count - 1).ref;
}

bool mf_case_equal(const mf_case *a, const mf_case *b) {
    if (a->input_count != b->input_count || a->call_count != b->call_count ||
        !a->rerun_inputs != !b->rerun_inputs || !mf_ref_equal(mf_case_last(a), mf_case_last(b)) ||
        !inputs_equal(a->inputs, b->inputs, a->input_count) ||
        (a->rerun_inputs && !inputs_equal(a->rerun_inputs, b->rerun_inputs, a->input_count)))
        return false;
    for (int i = 0; i < a->call_count; i++) {
        if (!calls_equal(&a->calls[i], &b->calls[i]))
            return false;
    }
    return true;
}
