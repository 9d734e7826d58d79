// Python's operators on sizes, and the assertions on sizes, which appear in FX graphs with dynamic
// shapes.
#include "reference/families.h"

// Converts both operands to the higher of their categories, and booleans to integers.
static void read_operands(const mf_frame *frame, mf_scalar *a, mf_scalar *b) {
    const mf_value *first = &frame->args[0];
    const mf_value *last = &frame->args[frame->op->schema.argument_count - 1];
    mf_dtype dtype = mf_real_promote(mf_real_dtype_of(first), mf_real_dtype_of(last));
    *a = mf_convert(mf_real_promote(dtype, MF_I64), mf_value_to_scalar(first));
    *b = mf_convert(mf_real_promote(dtype, MF_I64), mf_value_to_scalar(last));
}

static mf_status return_scalar(mf_frame *frame, mf_scalar value, bool overflows) {
    MF_REAL_CHECK(frame, !overflows || value.category != MF_INTEGER, "the result overflows");
    frame->results[0] = mf_value_from_scalar(value);
    return MF_OK;
}

static mf_status add(mf_frame *frame) {
    mf_scalar a, b;
    int64_t sum;
    read_operands(frame, &a, &b);
    return return_scalar(frame, mf_real_plus(a, b),
                         __builtin_add_overflow(a.integer, b.integer, &sum));
}

static mf_status sub(mf_frame *frame) {
    mf_scalar a, b;
    int64_t difference;
    read_operands(frame, &a, &b);
    return return_scalar(frame, mf_real_plus(a, mf_real_negated(b)),
                         __builtin_sub_overflow(a.integer, b.integer, &difference));
}

static mf_status mul(mf_frame *frame) {
    mf_scalar a, b;
    int64_t product;
    read_operands(frame, &a, &b);
    return return_scalar(frame, mf_real_times(a, b),
                         __builtin_mul_overflow(a.integer, b.integer, &product));
}

static mf_status neg(mf_frame *frame) {
    mf_scalar a, b;
    read_operands(frame, &a, &b);
    return return_scalar(frame, mf_real_negated(a), a.integer == INT64_MIN);
}

static mf_status min_or_max(mf_frame *frame, mf_scalar (*choose)(mf_scalar, mf_scalar)) {
    mf_scalar a, b;
    read_operands(frame, &a, &b);
    MF_REAL_CHECK(frame, a.category != MF_COMPLEX, "complex numbers have no order");
    return return_scalar(frame, choose(a, b), false);
}

static mf_status min(mf_frame *frame) {
    return min_or_max(frame, mf_real_smaller);
}

static mf_status max(mf_frame *frame) {
    return min_or_max(frame, mf_real_larger);
}

// The divisor may have come from `item`, so a zero is MF_INVALID_CONTENTS.
static mf_status divide(mf_frame *frame, bool wants_remainder) {
    int64_t a = mf_real_int(&frame->args[0]), b = mf_real_int(&frame->args[1]);
    MF_REAL_CHECK_CONTENTS(frame, b != 0, "integer division by zero");
    if (a == INT64_MIN && b == -1)
        return return_scalar(frame, mf_scalar_int(0), !wants_remainder);
    bool rounds_down = a % b != 0 && (a < 0) != (b < 0);
    int64_t result = wants_remainder ? a % b + (rounds_down ? b : 0) : a / b - rounds_down;
    return return_scalar(frame, mf_scalar_int(result), false);
}

static mf_status floordiv(mf_frame *frame) {
    return divide(frame, false);
}

static mf_status mod(mf_frame *frame) {
    return divide(frame, true);
}

enum { BELOW = 1, EQUAL = 2, ABOVE = 4, UNORDERED = 8 };

// `outcomes` is the set of outcomes for which the comparison is true.
static mf_status compare(mf_frame *frame, int outcomes) {
    mf_scalar a, b;
    read_operands(frame, &a, &b);
    int outcome = mf_real_equal(a, b)  ? EQUAL
                  : mf_real_less(a, b) ? BELOW
                  : mf_real_less(b, a) ? ABOVE
                                       : UNORDERED;
    return return_scalar(frame, mf_scalar_bool(outcome & outcomes), false);
}

static mf_status eq(mf_frame *frame) {
    return compare(frame, EQUAL);
}

static mf_status ne(mf_frame *frame) {
    return compare(frame, ~EQUAL);
}

static mf_status lt(mf_frame *frame) {
    return compare(frame, BELOW);
}

static mf_status le(mf_frame *frame) {
    return compare(frame, BELOW | EQUAL);
}

static mf_status gt(mf_frame *frame) {
    return compare(frame, ABOVE);
}

static mf_status ge(mf_frame *frame) {
    return compare(frame, ABOVE | EQUAL);
}

// Graphs assert data-dependent conditions, so a failure is MF_INVALID_CONTENTS.
static mf_status assert_scalar(mf_frame *frame) {
    MF_REAL_CHECK_CONTENTS(frame, mf_scalar_to_bool(mf_value_to_scalar(&frame->args[0])),
                           "the assertion fails: %s", frame->args[1].string);
    return MF_OK;
}

static mf_status constrain(mf_frame *frame, int64_t default_min) {
    int64_t low = mf_real_int_or(&frame->args[1], default_min);
    int64_t high = mf_real_int_or(&frame->args[2], INT64_MAX);
    mf_scalar size;
    MF_REAL_CHECK(frame, low <= high, "[%" PRId64 ", %" PRId64 "] is empty", low, high);
    MF_TRY(mf_real_checked_convert(frame, mf_value_to_scalar(&frame->args[0]), MF_I64, &size));
    MF_REAL_CHECK_CONTENTS(frame, size.integer >= low && size.integer <= high,
                           "%" PRId64 " is outside [%" PRId64 ", %" PRId64 "]", size.integer, low,
                           high);
    return MF_OK;
}

static mf_status constrain_range(mf_frame *frame) {
    return constrain(frame, INT64_MIN);
}

static mf_status constrain_size(mf_frame *frame) {
    MF_REAL_CHECK(frame, mf_real_int_or(&frame->args[2], INT64_MAX) > 2, "`max` must be above 2");
    return constrain(frame, 0);
}

const mf_real_row mf_real_operator_rows[] = {
    {"operator.add", add},
    {"operator.sub", sub},
    {"operator.mul", mul},
    {"operator.neg", neg},
    {"operator.min", min},
    {"operator.max", max},
    {"operator.floordiv", floordiv},
    {"operator.mod", mod},
    {"operator.eq", eq},
    {"operator.ne", ne},
    {"operator.lt", lt},
    {"operator.le", le},
    {"operator.gt", gt},
    {"operator.ge", ge},
    {"_assert_scalar", assert_scalar},
    {"sym_constrain_range", constrain_range},
    {"sym_constrain_range_for_size", constrain_size},
    {NULL},
};
