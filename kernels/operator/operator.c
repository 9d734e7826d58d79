// Python's `operator` functions on sizes and numbers, and the runtime assertions about them, as
// they appear in a traced graph. The range checks model Constraints.cpp.
#include "kernels/kernel.h"

static bool is_integral(const mf_value *number) {
    return number->kind <= MF_VALUE_INT && !number->unknown;
}

static mf_status return_unknown(mf_meta_call *call, mf_value_kind kind) {
    return mf_meta_return_value(call, (mf_value){.kind = kind, .unknown = true});
}

// Only integers can become sizes, so a float or complex result is left unknown.
static mf_status arithmetic(mf_meta_call *call, mf_operator operation) {
    const mf_value *a = &call->args[0], *b = &call->args[1];
    if ((operation == MF_MIN || operation == MF_MAX) &&
        (a->kind == MF_VALUE_COMPLEX || b->kind == MF_VALUE_COMPLEX))
        return mf_meta_invalid(call, "complex numbers have no order");
    if (a->kind > MF_VALUE_INT || b->kind > MF_VALUE_INT)
        return return_unknown(call, a->kind > b->kind ? a->kind : b->kind);
    if (a->unknown || b->unknown)
        return mf_refuse(call->frame, MF_DATA_DEPENDENT, "only data can tell an operand");
    if ((operation == MF_FLOOR_DIV || operation == MF_MOD) &&
        !mf_require(mf_ne(mf_meta_integer(b), mf_int(0))))
        return mf_meta_invalid(call, "the divisor is 0");
    return mf_meta_return_value(
        call, mf_value_size(mf_size_apply(operation, mf_meta_integer(a), mf_meta_integer(b))));
}

static mf_status add(mf_meta_call *call) {
    return arithmetic(call, MF_ADD);
}

static mf_status subtract(mf_meta_call *call) {
    return arithmetic(call, MF_SUB);
}

static mf_status multiply(mf_meta_call *call) {
    return arithmetic(call, MF_MUL);
}

static mf_status floor_divide(mf_meta_call *call) {
    return arithmetic(call, MF_FLOOR_DIV);
}

static mf_status modulo(mf_meta_call *call) {
    return arithmetic(call, MF_MOD);
}

static mf_status minimum(mf_meta_call *call) {
    return arithmetic(call, MF_MIN);
}

static mf_status maximum(mf_meta_call *call) {
    return arithmetic(call, MF_MAX);
}

static mf_status negate(mf_meta_call *call) {
    call->args[1] = mf_value_int(-1);
    return arithmetic(call, MF_MUL);
}

// A comparison that only data can settle gives an unknown bool.
static mf_status compare(mf_meta_call *call, mf_condition (*relate)(mf_size, mf_size)) {
    if (!is_integral(&call->args[0]) || !is_integral(&call->args[1]))
        return return_unknown(call, MF_VALUE_BOOL);
    mf_condition condition =
        relate(mf_meta_integer(&call->args[0]), mf_meta_integer(&call->args[1]));
    bool holds = mf_decide_or(condition, true);
    if (holds != mf_decide_or(condition, false))
        return return_unknown(call, MF_VALUE_BOOL);
    return mf_meta_return_value(call, mf_value_bool(holds));
}

static mf_status equal(mf_meta_call *call) {
    return compare(call, mf_eq);
}

static mf_status not_equal(mf_meta_call *call) {
    return compare(call, mf_ne);
}

static mf_status less(mf_meta_call *call) {
    return compare(call, mf_lt);
}

static mf_status less_or_equal(mf_meta_call *call) {
    return compare(call, mf_le);
}

static mf_status greater(mf_meta_call *call) {
    return compare(call, mf_gt);
}

static mf_status greater_or_equal(mf_meta_call *call) {
    return compare(call, mf_ge);
}

static mf_status assert_scalar(mf_meta_call *call) {
    const mf_value *claim = &call->args[0];
    bool holds = claim->kind == MF_VALUE_INT
                     ? mf_require(mf_ne(claim->integer, mf_int(0)))
                     : claim->unknown || mf_scalar_to_bool(mf_value_to_scalar(claim));
    return holds ? MF_OK : mf_meta_invalid(call, "the assertion fails: %s", call->args[1].string);
}

static mf_status constrain(mf_meta_call *call, int64_t default_low) {
    const mf_value *number = &call->args[0];
    if (number->unknown)
        return mf_refuse(call->frame, MF_DATA_DEPENDENT, "only data can tell the size");
    MF_TRY(mf_meta_check_fits(call, "size", number, MF_I64));
    mf_size size = number->kind == MF_VALUE_INT
                       ? number->integer
                       : mf_int(mf_scalar_to_int(mf_value_to_scalar(number)));
    mf_size low = mf_meta_size_or(call, 1, mf_int(default_low));
    mf_size high = mf_meta_size_or(call, 2, mf_int(INT64_MAX));
    if (!mf_require(mf_le(low, size)) || !mf_require(mf_le(size, high)))
        return mf_meta_invalid(call, "%s is outside [%s, %s]", mf_meta_size_text(call, size),
                               mf_meta_size_text(call, low), mf_meta_size_text(call, high));
    return MF_OK;
}

static mf_status constrain_range(mf_meta_call *call) {
    return constrain(call, INT64_MIN);
}

static mf_status constrain_range_for_size(mf_meta_call *call) {
    if (mf_meta_given(call, 2))
        MF_TRY(mf_meta_expect_at_least(call, "max", mf_meta_size(call, 2), 3));
    return constrain(call, 0);
}

const mf_meta_op mf_meta_operator_ops[] = {
    {"_assert_scalar", "self assert_msg", assert_scalar},
    {"operator.add", "a b", add},
    {"operator.eq", "a b", equal},
    {"operator.floordiv", "a b", floor_divide},
    {"operator.ge", "a b", greater_or_equal},
    {"operator.gt", "a b", greater},
    {"operator.le", "a b", less_or_equal},
    {"operator.lt", "a b", less},
    {"operator.max", "a b", maximum},
    {"operator.min", "a b", minimum},
    {"operator.mod", "a b", modulo},
    {"operator.mul", "a b", multiply},
    {"operator.ne", "a b", not_equal},
    {"operator.neg", "a", negate},
    {"operator.sub", "a b", subtract},
    {"sym_constrain_range", "size min max", constrain_range},
    {"sym_constrain_range_for_size", "size min max", constrain_range_for_size},
    {0},
};
