// The last step of a pointwise op: computing the elements of its result.
#include "reference/pointwise/compute.h"

static bool is_constant(const mf_real_pointwise_call *call, int i) {
    return call->constant_mask & 1U << i;
}

// Copies member by member for speed: loading the whole struct at once would stall on the narrower
// stores that have just written it.
static void set_value(mf_scalar *to, mf_scalar value) {
    to->category = value.category;
    to->integer = value.integer;
    to->imaginary = value.imaginary;
}

static inline mf_scalar evaluate(const mf_real_pointwise *op, const mf_real_element *p) {
    if (op->function)
        return op->function(p);
    if (p->a.category == MF_COMPLEX)
        return mf_real_from_complex(op->of_complex(mf_real_to_complex(p->a)));
    return p->a.category == MF_FLOATING ? mf_scalar_real(op->of_real(p->a.real)) : p->a;
}

static mf_status compute_each_element(mf_frame *frame, mf_real_pointwise_call *call,
                                      const mf_tensor **inputs) {
    mf_real_element *p = &call->element;
    bool checks_divisor = call->op.divides && mf_real_is_integral(p->dtype);
    bool rounds_twice = call->out->dtype != call->result;
    MF_REAL_EACH(at, call->out, inputs[0], inputs[1], inputs[2]) {
        for (int i = 0; i < call->op.operand_count; i++) {
            if (!is_constant(call, i))
                set_value(&p->values[i], mf_real_get(at, i + 1));
        }
        if (checks_divisor && p->b.integer == 0) {
            bool is_number = mf_value_is_number(&call->arguments[1]);
            return mf_refuse(frame, is_number ? MF_INVALID : MF_INVALID_CONTENTS,
                             "integer division by zero");
        }
        mf_scalar value = evaluate(&call->op, p);
        mf_real_put(at, 0, rounds_twice ? mf_convert(call->result, value) : value);
    }
    return MF_OK;
}

// Stands in for the loop of an op that has none.
static void evaluate_block(mf_real_pointwise_call *call, mf_real_block *block) {
    for (int64_t k = 0; k < block->length; k++) {
        for (int i = 0; i < call->op.operand_count; i++) {
            if (!is_constant(call, i))
                set_value(&call->element.values[i], mf_scalar_real(block->values[i][k]));
        }
        block->results[k] = mf_scalar_to_real(evaluate(&call->op, &call->element));
    }
}

static void spread_constants(const mf_real_pointwise_call *call, mf_real_block *block) {
    int64_t length = mf_min(mf_real_numel(call->out), MF_REAL_LONGEST_RUN);
    for (int i = 0; i < MF_REAL_MAX_ARGUMENTS; i++) {
        for (int64_t k = 0; is_constant(call, i) && k < length; k++)
            block->values[i][k] = call->element.values[i].real;
    }
}

static void compute_each_run(mf_real_pointwise_call *call, const mf_tensor **inputs) {
    mf_real_block block;
    if (call->op.loop)
        spread_constants(call, &block);
    MF_REAL_EACH_RUN(runs, call->out, inputs[0], inputs[1], inputs[2]) {
        block.length = runs->length;
        for (int i = 0; i < call->op.operand_count; i++) {
            if (!is_constant(call, i))
                mf_real_load_doubles(mf_real_run_of(runs, i + 1), block.values[i]);
        }
        if (call->op.loop)
            call->op.loop(&block);
        else
            evaluate_block(call, &block);
        mf_real_store_doubles(mf_real_run_of(runs, 0), block.results);
    }
}

// Whether a double holds each operand and each result, which is then rounded once.
static bool fits_doubles(const mf_real_pointwise_call *call) {
    return mf_real_category(call->element.dtype) == MF_FLOATING &&
           call->out->dtype == call->result &&
           (call->result == call->element.dtype || call->result == MF_B8);
}

mf_status mf_real_compute_pointwise(mf_frame *frame, mf_real_pointwise_call *call,
                                    const mf_tensor **inputs) {
    if (!fits_doubles(call))
        return compute_each_element(frame, call, inputs);
    compute_each_run(call, inputs);
    return MF_OK;
}
