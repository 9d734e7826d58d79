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
    MF_TRAIT_OVERLAP,        // an operand's elements share memory, as after `expand`
    MF_TRAIT_NARROW_INTEGER, // an integer dtype other than i64
    MF_TRAIT_MIXED_DTYPES, // two operands differ in dtype within one category, such as f16 and f32
    MF_TRAIT_NEGATIVE,     // a number, other than a dim
    MF_TRAIT_EMPTY_LIST,
    MF_TRAIT_FLOAT_SCALAR, // the type of a number given for a Scalar or a Tensor, if it is no int
    MF_TRAIT_BOOL_SCALAR,
    MF_TRAIT_COMPLEX_SCALAR,
    MF_TRAIT_SIZE_ONE, // a dim has size 1
    MF_TRAIT_AUTOCAST,
    MF_TRAIT_REQUIRES_GRAD, // an operand does, in a call other than `grad`
    MF_TRAIT_GRADIENT,      // the call is `grad`. The other traits are those of its forward call
    MF_TRAIT_TANGENT,       // it is given tangents
    MF_TRAIT_SPARSE_COO,    // the layout of an operand
    MF_TRAIT_SPARSE_COMPRESSED,
    MF_TRAIT_COUNT,
} mf_trait;

#define MF_TRAIT_RANGE(first, last) ((2U << (last)) - (1U << (first)))

// Sets of traits, a bit each. Within the two sets of types, a lower bit is a plainer type.
enum {
    MF_LAYOUT_TRAITS = MF_TRAIT_RANGE(MF_TRAIT_CHAINED, MF_TRAIT_BROADCAST),
    MF_DTYPE_TRAITS = MF_TRAIT_RANGE(MF_TRAIT_DOUBLE, MF_TRAIT_COMPLEX),
    MF_DETAIL_TRAITS = MF_TRAIT_RANGE(MF_TRAIT_OVERLAP, MF_TRAIT_EMPTY_LIST) |
                       MF_TRAIT_RANGE(MF_TRAIT_AUTOCAST, MF_TRAIT_SPARSE_COMPRESSED),
    MF_SCALAR_TRAITS = MF_TRAIT_RANGE(MF_TRAIT_FLOAT_SCALAR, MF_TRAIT_COMPLEX_SCALAR),
};

typedef struct mf_trigger {
    uint32_t traits;    // a bit per mf_trait
    uint64_t arguments; // a bit per argument of the schema that does not have its plain value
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
// Reads such a string back. False if it names a trait or an argument that there is not.
bool mf_trigger_parse(const char *text, const mf_op *op, mf_trigger *trigger);

// The value that says least about a call: the default or None, or else False or 0 for a required
// flag or mode. False if the parameter has none.
bool mf_plain_value(const mf_parameter *parameter, mf_value *value);
// Whether the parameter takes numbers of any type.
static inline bool mf_takes_scalars(const mf_parameter *parameter) {
    return parameter->type.base == MF_TYPE_SCALAR || parameter->type.base == MF_TYPE_TENSOR;
}
