// Making cases. Family generators build valid calls of the ops that they know; the schema-driven
// layer builds and mutates calls of any op. Results depend on the arguments and the rng alone.
#pragma once

#include "harness/backend/answer.h"

typedef struct mf_maker {
    mf_arena *arena; // of the case being made
    mf_rng *rng;
    mf_dtype_set dtypes; // those that both backends take
    int jagged_percent;  // of the calls of an op that takes jagged tensors, those that get them
} mf_maker;

// A generator that comes with an op. It gives false, and adds no call, if it cannot make one.
typedef struct mf_custom_generator {
    bool (*append_call)(const struct mf_custom_generator *generator, const mf_maker *maker,
                        mf_case *c, const mf_op *op);
} mf_custom_generator;

// In each of these, `known` is a real backend's answer to the case as it stands, or NULL. It gives
// the metadata of earlier results and the message of a refusal.

// The jagged_percent for these patterns of `--ops`, which may be none.
int mf_jagged_percent(const char *const *patterns, int pattern_count);

// Whether a case can express every required argument of `op`.
bool mf_can_generate(const mf_op *op);

// Appends a call of `op` and the inputs that it needs. With `known`, it feeds on earlier tensors.
// It uses the op's family generator if it has one, and then breaks about one call in ten.
// Returns whether all that the case had before is sure to be as it was.
bool mf_generate_call(const mf_maker *maker, mf_case *c, const mf_answer *known, const mf_op *op);

// The family layer alone: false, with the case unchanged, if no generator knows `op`.
bool mf_generate_family_call(const mf_maker *maker, mf_case *c, const mf_answer *known,
                             const mf_op *op);
bool mf_has_family_generator(const mf_op *op);

// Changes a case a little, mostly its last call. The result is well formed.
void mf_mutate(const mf_maker *maker, mf_case *c, const mf_answer *known);

// The same, in ways that mostly keep a valid call valid.
void mf_mutate_gently(const mf_maker *maker, mf_case *c);

// Makes some or all tensors of the last call empty, or 0-dim.
void mf_mutate_to_edge(const mf_maker *maker, mf_case *c);

// Turns the last call into a call of a related `op`, such as its out= overload, keeping the
// arguments that the two share. This carries what was learned about one overload to the next.
void mf_retarget(const mf_maker *maker, mf_case *c, const mf_answer *known, const mf_op *op);

// Ops with the same key are related: a valid call of one is a good start for mf_retarget to
// another.
uint64_t mf_donor_key(const mf_op *op);
