// Pointwise ops. Each is one row and one function of an element, which serve all its overloads.
#pragma once

#include "reference/kernel.h"

enum { MF_REAL_MAX_ARGUMENTS = 4 };

// One element's worth of a call: the operands in the common dtype, then the parameters.
typedef struct mf_real_element {
    mf_dtype dtype;
    union {
        struct {
            mf_scalar a, b, c, d;
        };
        mf_scalar values[MF_REAL_MAX_ARGUMENTS];
    };
} mf_real_element;

// What `out=` may be, given the result's dtype.
typedef enum mf_real_out_rule {
    MF_REAL_OUT_EXACT,
    MF_REAL_OUT_CASTABLE,
    MF_REAL_OUT_ANY
} mf_real_out_rule;

typedef enum mf_real_typing {
    MF_REAL_SAME,      // the result has the common dtype, and so must `out`
    MF_REAL_PROMOTE,   // the same, but `out` may be of its category or a higher one
    MF_REAL_TO_FLOAT,  // as MF_REAL_PROMOTE, with booleans and integers computed in f32
    MF_REAL_PREDICATE, // the result is b8, and so must `out` be
    MF_REAL_COMPARE,   // the result is b8, and `out` may be anything
} mf_real_typing;

typedef struct mf_real_pointwise_call mf_real_pointwise_call;

// A table of rows ends with one that has no name.
typedef struct mf_real_pointwise {
    const char *name;
    int operand_count; // the leading arguments that broadcast and promote; the rest are parameters
    mf_real_typing typing;
    mf_dtype_set dtypes; // that the common dtype may be, even when there are no elements
    mf_scalar (*function)(const mf_real_element *p);
    // The op's own checks, after promotion. It may change anything in the map.
    mf_status (*prepare)(mf_frame *frame, mf_real_pointwise_call *call);
    // In place of `function`, for one operand.
    double (*of_real)(double);
    double complex (*of_complex)(double complex);
    bool takes_numbers;   // where the schema says Tensor
    bool divides;         // an integer `b` must not be 0
    bool ignores_overlap; // of `out`, with itself or with an operand
} mf_real_pointwise;

// One call on its way through the steps: promote, prepare, check, size, compute.
struct mf_real_pointwise_call {
    mf_real_pointwise op;
    mf_value arguments[MF_REAL_MAX_ARGUMENTS]; // without `out`, and None past the last
    mf_real_element element;
    unsigned constant_mask; // a bit for each value of the point that is set once and for all
    bool is_copy; // eager calls `copy_`, which looks for overlap again once `out` is resized
    mf_dtype result;
    mf_real_out_rule out_rule;
    mf_tensor *out; // NULL until there is one
};

extern const mf_real_pointwise mf_real_arithmetic_ops[], mf_real_division_ops[],
    mf_real_comparison_ops[], mf_real_bitwise_ops[], mf_real_unary_ops[], mf_real_special_ops[],
    mf_real_activation_ops[], mf_real_activation_gradient_ops[];

// By base name; NULL if there is none.
const mf_real_pointwise *mf_real_find_pointwise(const char *name);
mf_status mf_real_run_pointwise(mf_frame *frame, const mf_real_pointwise *op);
// `*result` is the destination, or NULL for a new tensor.
mf_status mf_real_apply_pointwise(mf_frame *frame, const mf_real_pointwise *op,
                                  const mf_value *arguments, int count, mf_tensor **result);

// Ops that kernels of other families are made of. `*result` is as above.
mf_status mf_real_add(mf_frame *frame, mf_value a, mf_value b, mf_tensor **result);
mf_status mf_real_sub(mf_frame *frame, mf_value a, mf_value b, mf_tensor **result);
mf_status mf_real_mul(mf_frame *frame, mf_value a, mf_value b, mf_tensor **result);
mf_status mf_real_abs(mf_frame *frame, mf_value a, mf_tensor **result);
mf_status mf_real_exp(mf_frame *frame, mf_value a, mf_tensor **result);
mf_status mf_real_log(mf_frame *frame, mf_value a, mf_tensor **result);

// For `prepare`. Fixes a value of the point to its argument, which must fit in `dtype`.
mf_status mf_real_set_constant(mf_frame *frame, mf_real_pointwise_call *call, int i,
                               mf_dtype dtype);
// Fixes every parameter that is given, in the dtype of the arithmetic.
mf_status mf_real_set_constant_parameters(mf_frame *frame, mf_real_pointwise_call *call);
// Leaves `self` as the only operand, converted to the common dtype.
mf_status mf_real_keep_only_self(mf_frame *frame, mf_real_pointwise_call *call);
// Gives a call with no destination a result laid out like `self`.
mf_status mf_real_result_like_self(mf_frame *frame, mf_real_pointwise_call *call);
// Spares a lone second operand the rounding to a 16-bit float.
mf_status mf_real_keep_b_in_opmath(mf_frame *frame, mf_real_pointwise_call *call);
