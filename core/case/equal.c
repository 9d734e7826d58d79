// Whether two cases are the same program.
#include "core/case/case.h"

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
           a->shares == b->shares && a->requires_grad == b->requires_grad &&
           a->offset == b->offset && memcmp(a->sizes, b->sizes, bytes) == 0 &&
           memcmp(a->strides, b->strides, bytes) == 0 && contents_equal(a, b);
}

static bool inputs_equal(const mf_input *a, const mf_input *b, int count) {
    for (int i = 0; i < count; i++) {
        if (!mf_input_equal(&a[i], &b[i]))
            return false;
    }
    return true;
}

bool mf_stated_equal(const mf_stated *a, const mf_stated *b, int count) {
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
           mf_stated_equal(a->sizes, b->sizes, a->rank) &&
           (!a->has_strides || mf_stated_equal(a->strides, b->strides, a->rank)) &&
           (!a->has_offset || mf_stated_equal(&a->offset, &b->offset, 1)) &&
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

bool mf_case_equal(const mf_case *a, const mf_case *b) {
    if (a->input_count != b->input_count || a->call_count != b->call_count ||
        a->has_autocast != b->has_autocast || (a->has_autocast && a->autocast != b->autocast) ||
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
