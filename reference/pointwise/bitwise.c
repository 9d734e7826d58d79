// Ops on bits and on truth values.
#include "reference/pointwise/map.h"

static mf_scalar bitwise_and(const mf_real_element *p) {
    return mf_scalar_int(p->a.integer & p->b.integer);
}

static mf_scalar bitwise_or(const mf_real_element *p) {
    return mf_scalar_int(p->a.integer | p->b.integer);
}

static mf_scalar bitwise_xor(const mf_real_element *p) {
    return mf_scalar_int(p->a.integer ^ p->b.integer);
}

static mf_scalar bitwise_not(const mf_real_element *p) {
    return mf_scalar_int(p->dtype == MF_B8 ? !p->a.integer : ~p->a.integer);
}

// A negative count shifts everything out, as a large one does.
static mf_scalar shift_left(const mf_real_element *p) {
    uint64_t count = (uint64_t)p->b.integer;
    return mf_scalar_int(count < 64 ? (int64_t)((uint64_t)p->a.integer << count) : 0);
}

static mf_scalar shift_right(const mf_real_element *p) {
    uint64_t count = (uint64_t)p->b.integer;
    return mf_scalar_int(p->a.integer >> (count < 64 ? count : 63));
}

static mf_scalar logical_and(const mf_real_element *p) {
    return mf_scalar_bool(mf_scalar_to_bool(p->a) && mf_scalar_to_bool(p->b));
}

static mf_scalar logical_or(const mf_real_element *p) {
    return mf_scalar_bool(mf_scalar_to_bool(p->a) || mf_scalar_to_bool(p->b));
}

static mf_scalar logical_xor(const mf_real_element *p) {
    return mf_scalar_bool(mf_scalar_to_bool(p->a) != mf_scalar_to_bool(p->b));
}

static mf_scalar logical_not(const mf_real_element *p) {
    return mf_scalar_bool(!mf_scalar_to_bool(p->a));
}

static mf_status prepare_logical_not(mf_frame *frame, mf_real_pointwise_call *call) {
    return call->out ? mf_real_check_dtype(frame, call->out->dtype, MF_REAL_STANDARD) : MF_OK;
}

enum { BITS = MF_SET_BOOL | MF_SET_INTS };

const mf_real_pointwise mf_real_bitwise_ops[] = {
    {"bitwise_and", 2, MF_REAL_PROMOTE, BITS, bitwise_and},
    {"bitwise_or", 2, MF_REAL_PROMOTE, BITS, bitwise_or},
    {"bitwise_xor", 2, MF_REAL_PROMOTE, BITS, bitwise_xor},
    {"bitwise_not", 1, MF_REAL_SAME, BITS, bitwise_not},
    {"bitwise_left_shift", 2, MF_REAL_PROMOTE, MF_SET_INTS, shift_left},
    {"bitwise_right_shift", 2, MF_REAL_PROMOTE, MF_SET_INTS, shift_right},
    {"__lshift__", 2, MF_REAL_PROMOTE, MF_SET_INTS, shift_left},
    {"__rshift__", 2, MF_REAL_PROMOTE, MF_SET_INTS, shift_right},
    {"logical_and", 2, MF_REAL_COMPARE, MF_REAL_STANDARD, logical_and},
    {"logical_or", 2, MF_REAL_COMPARE, MF_REAL_STANDARD, logical_or},
    {"logical_xor", 2, MF_REAL_COMPARE, MF_REAL_STANDARD, logical_xor},
    {"logical_not", 1, MF_REAL_COMPARE, MF_REAL_STANDARD, logical_not, prepare_logical_not},
    {NULL},
};
