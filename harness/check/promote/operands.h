// What one call promotes: its operands, the dtype in which they meet, and where the result goes.
#pragma once

#include "harness/backend/answer.h"
#include "harness/check/promote/rules.h"

typedef struct mf_promoted_operand {
    mf_value *value;           // among the new call's arguments
    const mf_observed *tensor; // NULL for a number
    mf_dtype dtype;
    bool is_shared; // every item of a list op uses it, so it cannot be cast for one
} mf_promoted_operand;

// The promotion of one call.
typedef struct mf_promotion {
    const mf_answer *known;
    int index; // of the call
    const mf_call *original;
    const mf_promotion_rule *rule;
    mf_value *args; // a copy of the call's, with refs into the new case
    mf_promoted_operand *operands;
    int operand_count;
} mf_promotion;

// Gathers the operands that promote together: those at `item` of each list, or all for MF_WHOLE.
// Returns false if their promotion is not known here.
bool mf_gather_operands(mf_promotion *p, mf_arena *arena, int item);
// The argument of this name. NULL if it is None or omitted, or if the op has no such argument.
const mf_value *mf_given_argument(const mf_promotion *p, const char *name);
// The argument that the call writes its result to, or -1.
int mf_destination_index(const mf_op *op);
// That argument before the call; NULL if there is none.
const mf_observed *mf_seen_destination(const mf_promotion *p);

// The functions below need the operands to have been gathered.
mf_dtype mf_promoted_dtype(const mf_promotion *p);
// Whether an operand reaches the kernel without being rounded to the common dtype.
bool mf_widens(const mf_promotion *p, mf_dtype common);
// Whether an operand is a number that has to become a tensor of `dtype`.
bool mf_has_mistyped_number(const mf_promotion *p, mf_dtype dtype);
// Whether the result must be computed apart, and then copied to the call's destination.
bool mf_needs_write_back(const mf_promotion *p, mf_dtype common, mf_dtype compute);
