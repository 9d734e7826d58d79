// A trigger is the set of unusual traits that the blamed call needs for its mismatch to occur.
// Triggers are coarse on purpose, so that one bug reached through other sizes keeps its id.
#pragma once

#include "harness/backend/answer.h"

// Findings store these as bit positions, so their values must not change.
typedef enum mf_trait {
    MF_TRAIT_CHAINED,     // the call needs the calls before it
    MF_TRAIT_SHARED,      // two operands share storage
    MF_TRAIT_RESIZED_OUT, // an out= tensor changes shape
    MF_TRAIT_STRIDES,     // an operand does not have the default strides
    MF_TRAIT_OFFSET,
    MF_TRAIT_EMPTY,
    MF_TRAIT_ZERO_DIM,
    MF_TRAIT_BROADCAST,
    MF_TRAIT_DOUBLE, // dtypes other than f32, by class, the simplest first
    MF_TRAIT_INTEGER,
    MF_TRAIT_LOW_PRECISION,
    MF_TRAIT_BOOL,
    MF_TRAIT_COMPLEX,
} mf_trait;

enum { MF_TRAIT_COUNT = MF_TRAIT_COMPLEX + 1, MF_FIRST_DTYPE_TRAIT = MF_TRAIT_DOUBLE };

typedef struct mf_trigger {
    uint32_t traits; // a bit per mf_trait
    // A bit per argument of the schema that could be left out or None, but is given.
    uint64_t arguments;
} mf_trigger;

static inline bool mf_has_trait(mf_trigger trigger, mf_trait trait) {
    return (trigger.traits >> trait) & 1U;
}

// Whether `outer` has everything that `inner` has.
static inline bool mf_trigger_covers(mf_trigger outer, mf_trigger inner) {
    return !(inner.traits & ~outer.traits) && !(inner.arguments & ~outer.arguments);
}

// The trait that a dtype stands for; false for f32.
bool mf_dtype_trait(mf_dtype dtype, mf_trait *trait);
// Everything unusual about a call, whether or not it matters.
mf_trigger mf_traits_of(const mf_case *c, const mf_answer *real, int call);
// Formats a trigger as "unusual strides, empty, keepdim=", or as "" if it is empty.
const char *mf_trigger_string(mf_arena *arena, const mf_op *op, mf_trigger trigger);
