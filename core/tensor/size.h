// The size type that fake kernels compute on: an integer, or an expression over symbols.
//
// Arithmetic never fails on the spot. Overflow and division by zero give the *invalid* size, which
// spreads through later arithmetic and makes every condition false; a call whose outputs hold one
// is an error. Kernels branch only through the four functions at the end, so that a symbolic run
// learns what it depended on.
#pragma once

#include "core/base/base.h"

typedef struct mf_expr mf_expr;

typedef struct mf_size {
    int64_t value;       // meaningful only when `expr` is NULL
    const mf_expr *expr; // interned and canonical: equal expressions have equal pointers
} mf_size;

extern const mf_expr *const mf_invalid_expr;

static inline mf_size mf_int(int64_t value) {
    return (mf_size){value, NULL};
}

static inline bool mf_size_is_int(mf_size size) {
    return !size.expr;
}

static inline bool mf_size_is_invalid(mf_size size) {
    return size.expr == mf_invalid_expr;
}

// Whether the two are the same integer or the same expression. Records nothing.
static inline bool mf_size_same(mf_size a, mf_size b) {
    return a.expr == b.expr && (a.expr || a.value == b.value);
}

typedef enum mf_operator {
    MF_ADD,
    MF_SUB,
    MF_MUL,
    MF_FLOOR_DIV,
    MF_MOD,
    MF_MIN,
    MF_MAX
} mf_operator;

// The slow path of the inline functions below, which handles any operands.
mf_size mf_size_apply(mf_operator operation, mf_size a, mf_size b);

static inline mf_size mf_size_add(mf_size a, mf_size b) {
    int64_t sum;
    if (a.expr || b.expr || __builtin_add_overflow(a.value, b.value, &sum))
        return mf_size_apply(MF_ADD, a, b);
    return mf_int(sum);
}

static inline mf_size mf_size_sub(mf_size a, mf_size b) {
    int64_t difference;
    if (a.expr || b.expr || __builtin_sub_overflow(a.value, b.value, &difference))
        return mf_size_apply(MF_SUB, a, b);
    return mf_int(difference);
}

static inline mf_size mf_size_mul(mf_size a, mf_size b) {
    int64_t product;
    if (a.expr || b.expr || __builtin_mul_overflow(a.value, b.value, &product))
        return mf_size_apply(MF_MUL, a, b);
    return mf_int(product);
}

// Rounds down, as Python's `//` does.
static inline mf_size mf_size_div(mf_size a, mf_size b) {
    if (a.expr || b.expr || a.value < 0 || b.value <= 0)
        return mf_size_apply(MF_FLOOR_DIV, a, b);
    return mf_int(a.value / b.value);
}

// Takes the sign of `b`, as Python's `%` does.
static inline mf_size mf_size_mod(mf_size a, mf_size b) {
    if (a.expr || b.expr || a.value < 0 || b.value <= 0)
        return mf_size_apply(MF_MOD, a, b);
    return mf_int(a.value % b.value);
}

static inline mf_size mf_size_min(mf_size a, mf_size b) {
    return a.expr || b.expr ? mf_size_apply(MF_MIN, a, b) : mf_int(mf_min(a.value, b.value));
}

static inline mf_size mf_size_max(mf_size a, mf_size b) {
    return a.expr || b.expr ? mf_size_apply(MF_MAX, a, b) : mf_int(mf_max(a.value, b.value));
}

// Computes `floor(size*factor)` in double precision. Unless the factor is a short binary fraction
// such as 0.5 or 1.25, a backed size gets guards on a range around its hint, and an unbacked size
// makes the call data-dependent.
mf_size mf_size_scale(mf_size size, double factor);

typedef enum mf_relation { MF_EQ, MF_NE, MF_LT, MF_LE } mf_relation;

typedef struct mf_condition {
    mf_relation relation;
    mf_size left, right;
} mf_condition;

static inline mf_condition mf_eq(mf_size a, mf_size b) {
    return (mf_condition){MF_EQ, a, b};
}

static inline mf_condition mf_ne(mf_size a, mf_size b) {
    return (mf_condition){MF_NE, a, b};
}

static inline mf_condition mf_lt(mf_size a, mf_size b) {
    return (mf_condition){MF_LT, a, b};
}

static inline mf_condition mf_le(mf_size a, mf_size b) {
    return (mf_condition){MF_LE, a, b};
}

static inline mf_condition mf_gt(mf_size a, mf_size b) {
    return (mf_condition){MF_LT, b, a};
}

static inline mf_condition mf_ge(mf_size a, mf_size b) {
    return (mf_condition){MF_LE, b, a};
}

static inline bool mf_relation_holds(mf_relation relation, int64_t a, int64_t b) {
    return relation == MF_EQ   ? a == b
           : relation == MF_NE ? a != b
           : relation == MF_LT ? a < b
                               : a <= b;
}

// What to do with a condition that the symbols' ranges and earlier facts do not settle.
typedef enum mf_policy {
    MF_POLICY_KNOWN,    // answer false
    MF_POLICY_DECIDE,   // backed: guard; unbacked: the call becomes data-dependent
    MF_POLICY_OR_FALSE, // backed: guard; unbacked: answer false
    MF_POLICY_OR_TRUE,  // backed: guard; unbacked: answer true
    MF_POLICY_REQUIRE,  // backed: guard; unbacked: record a runtime assertion and answer true
} mf_policy;

bool mf_resolve_symbolic(mf_relation relation, mf_size left, mf_size right, mf_policy policy);

static inline bool mf_resolve(mf_condition c, mf_policy policy) {
    if (c.left.expr || c.right.expr)
        return mf_resolve_symbolic(c.relation, c.left, c.right, policy);
    return mf_relation_holds(c.relation, c.left.value, c.right.value);
}

// True only if the condition holds for every value of the symbols. For shortcuts.
static inline bool mf_known(mf_condition condition) {
    return mf_resolve(condition, MF_POLICY_KNOWN);
}

// For a branch that the answer depends on. If only data can tell, this answers false and the whole
// call ends as data-dependent, whatever the kernel returns.
static inline bool mf_decide(mf_condition condition) {
    return mf_resolve(condition, MF_POLICY_DECIDE);
}

// For a branch whose `general` side is safe to take when only data can tell.
static inline bool mf_decide_or(mf_condition condition, bool general) {
    return mf_resolve(condition, general ? MF_POLICY_OR_TRUE : MF_POLICY_OR_FALSE);
}

// For a validity check: false means that the call is invalid.
static inline bool mf_require(mf_condition condition) {
    return mf_resolve(condition, MF_POLICY_REQUIRE);
}

// Specializes the size to a plain integer, as when it decides the number or rank of outputs. A
// backed size gets a guard on its hint. An unbacked one gives false and makes the call
// data-dependent.
bool mf_size_pin(mf_size size, int64_t *value);
