// PyTorch's type promotion, stated apart from both built-in sides so that it can check them.
#pragma once

#include "core/tensor/catalogue.h"

typedef enum mf_promotion_kind {
    MF_PROMOTES_TO_COMMON,
    MF_PROMOTES_INT_TO_FLOAT,
    MF_PROMOTES_BOOL_TO_LONG,
    MF_PROMOTES_INT_TO_LONG, // sums and products
    MF_PROMOTES_TO_FIRST,    // copies: the destination decides
} mf_promotion_kind;

typedef enum mf_promotion_flag {
    MF_GIVES_BOOL = 1 << 0,
    MF_GIVES_REAL = 1 << 1,
    MF_OBEYS_DTYPE = 1 << 2,     // computes in the dtype of `dtype=`, or else of `out=`
    MF_KEEPS_NUMBERS = 1 << 3,   // a number takes another code path than a tensor of it
    MF_WIDENS_SCALAR = 1 << 4,   // in half precision, a single second operand is read as f32
    MF_SKIPS_FIRST = 1 << 5,     // the first argument is not an operand
    MF_WORKS_ON_LISTS = 1 << 6,  // the items at each position promote together
    MF_IGNORES_RANKS = 1 << 7,   // 0-dim operands count like the others
    MF_READS_REAL_PART = 1 << 8, // a complex number counts as a float
    MF_WIDENS_OPERAND = 1 << 9,  // for a result in half precision, another dtype is read as f32
} mf_promotion_flag;

typedef struct mf_promotion_rule {
    const char *bases; // the base names of the ops, separated by spaces
    int operand_count; // the leading arguments that promote together; a list counts as one
    mf_promotion_kind kind;
    unsigned flags;
} mf_promotion_rule;

extern const mf_promotion_rule mf_promotion_rules[];
extern const int mf_promotion_rule_count;

// Type promotion sorts operands into three classes. One of a lower priority affects the result only
// if its dtype is of a higher category, as a float is higher than an integer.
typedef enum mf_operand_priority {
    MF_PRIORITY_NUMBER,
    MF_PRIORITY_ZERO_DIM,
    MF_PRIORITY_TENSOR
} mf_operand_priority;

// The promoted dtype of the operands seen so far, for each priority. A zeroed tally has seen none.
typedef struct mf_dtype_tally {
    bool seen[MF_PRIORITY_TENSOR + 1];
    mf_dtype widest[MF_PRIORITY_TENSOR + 1];
} mf_dtype_tally;

// Returns NULL for an op that never promotes, or whose promotion is not known here.
const mf_promotion_rule *mf_promotion_rule_of(const mf_op *op);
// The dtype that a number stands for.
mf_dtype mf_dtype_of_number(mf_category category);
// Adds an operand to the tally. `dtype` must be one of the built-in dtypes.
void mf_tally_dtype(mf_dtype_tally *tally, mf_operand_priority priority, mf_dtype dtype);
// The dtype to which an op of this kind casts the operands.
mf_dtype mf_common_dtype(const mf_dtype_tally *tally, mf_promotion_kind kind);
mf_dtype mf_promoted_result(const mf_promotion_rule *rule, mf_dtype common);
