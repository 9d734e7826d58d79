// Pointwise ops. Each is one row of a table and one function of an element, which serve all its
// overloads.
#pragma once

#include "reference/kernel.h"

enum { MF_REAL_MAX_ARGUMENTS = 4 };

// The values from which one element of the result is computed: the operands in the common dtype,
// then the parameters.
typedef struct mf_real_element {
    mf_dtype dtype;
    union {
        struct {
            mf_scalar a, b, c, d;
        };
        mf_scalar values[MF_REAL_MAX_ARGUMENTS];
    };
} mf_real_element;

// Which dtypes `out` may have, given the result's dtype.
typedef enum mf_real_out_rule {
    MF_REAL_OUT_EXACT,
    MF_REAL_OUT_CASTABLE,
    MF_REAL_OUT_ANY
} mf_real_out_rule;

// How the result's dtype follows from the operands. In order, these correspond to TensorIterator's
// build_unary_op, build_binary_op, build_binary_float_op, build_borrowing_unary_force_boolean_op
// and build_comparison_op.
typedef enum mf_real_typing {
    MF_REAL_SAME,      // the result has the common dtype, and so must `out`
    MF_REAL_PROMOTE,   // the same, but `out` may be of its category or a higher one
    MF_REAL_TO_FLOAT,  // as MF_REAL_PROMOTE, with booleans and integers computed in f32
    MF_REAL_PREDICATE, // the result is b8, and so must `out` be
    MF_REAL_COMPARE,   // the result is b8, and `out` may be anything
} mf_real_typing;

typedef struct mf_real_pointwise_call mf_real_pointwise_call;
typedef struct mf_real_block mf_real_block;

// One row of a table of pointwise ops. A table ends with a row that has no name.
typedef struct mf_real_pointwise {
    const char *name;
    int operand_count; // the leading arguments that broadcast and promote; the rest are parameters
    mf_real_typing typing;
    mf_dtype_set dtypes; // the allowed common dtypes, checked even when there are no elements
    mf_scalar (*function)(const mf_real_element *p);
    // Runs the op's own checks, after promotion. It may change anything in `call`.
    mf_status (*prepare)(mf_frame *frame, mf_real_pointwise_call *call);
    // An op of one operand may set these instead of `function`.
    double (*of_real)(double);
    double complex (*of_complex)(double complex);
    bool takes_numbers;   // a number may be passed where the schema says Tensor
    bool divides;         // an integer `b` must not be 0
    bool ignores_overlap; // `out` is not checked for overlap with itself or with an operand
    // An optional vectorised form of `function` for floats (see mf_real_loop), for cheap ops that
    // are common in models. A `prepare` that replaces `function` must replace this too.
    void (*loop)(mf_real_block *block);
} mf_real_pointwise;

// The state of one call during the steps: promote, prepare, check, size, compute.
struct mf_real_pointwise_call {
    mf_real_pointwise op;
    mf_value arguments[MF_REAL_MAX_ARGUMENTS]; // without `out`, and None past the last
    mf_real_element element;
    unsigned constant_mask; // bit `i` is set if element.values[i] is the same for all elements
    bool is_copy;           // eager calls `copy_`, which checks overlap again after resizing `out`
    mf_dtype result;
    mf_real_out_rule out_rule;
    mf_tensor *out; // the destination, or NULL until the result is allocated
};

extern const mf_real_pointwise mf_real_arithmetic_ops[], mf_real_division_ops[],
    mf_real_comparison_ops[], mf_real_predicate_ops[], mf_real_bitwise_ops[], mf_real_unary_ops[],
    mf_real_special_ops[], mf_real_activation_ops[], mf_real_activation_gradient_ops[];

// Finds an op by its base name, or returns NULL.
const mf_real_pointwise *mf_real_find_pointwise(const char *name);
mf_status mf_real_run_pointwise(mf_frame *frame, const mf_real_pointwise *op);
// `*result` is the destination, or NULL for a new tensor.
mf_status mf_real_apply_pointwise(mf_frame *frame, const mf_real_pointwise *op,
                                  const mf_value *arguments, int count, mf_tensor **result);

// These run pointwise ops for the kernels of other families. `*result` is as above.
mf_status mf_real_add(mf_frame *frame, mf_value a, mf_value b, mf_tensor **result);
mf_status mf_real_sub(mf_frame *frame, mf_value a, mf_value b, mf_tensor **result);
mf_status mf_real_mul(mf_frame *frame, mf_value a, mf_value b, mf_tensor **result);
mf_status mf_real_abs(mf_frame *frame, mf_value a, mf_tensor **result);
mf_status mf_real_exp(mf_frame *frame, mf_value a, mf_tensor **result);
mf_status mf_real_log(mf_frame *frame, mf_value a, mf_tensor **result);

// The rest are helpers for `prepare`. This one makes argument `i`, a number that must fit in
// `dtype`, the value of element.values[i] for all elements.
mf_status mf_real_set_constant(mf_frame *frame, mf_real_pointwise_call *call, int i,
                               mf_dtype dtype);
// Does the same for every parameter that is a number, in the opmath dtype.
mf_status mf_real_set_constant_parameters(mf_frame *frame, mf_real_pointwise_call *call);
// Leaves `self` as the only operand, converted to the common dtype.
mf_status mf_real_keep_only_self(mf_frame *frame, mf_real_pointwise_call *call);
// Gives a call with no destination a result laid out like `self`.
mf_status mf_real_result_like_self(mf_frame *frame, mf_real_pointwise_call *call);
// When the common dtype is a 16-bit float, reads a second operand of one value in f32, without
// rounding it first. ATen's mul and div kernels do so through original_scalar_value.
mf_status mf_real_keep_b_in_opmath(mf_frame *frame, mf_real_pointwise_call *call);
