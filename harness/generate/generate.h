// Generates and mutates cases, in two layers. Family generators (families/) build valid calls of
// the ops that they know. The schema-driven layer (schema/) guesses and mutates calls of any op.
// Results depend only on the arguments and the random number generator.
#pragma once

#include "harness/backend/answer.h"

struct mf_pair; // harness/backend/pair.h

// How often an op that can take jagged or sparse tensors is given them.
typedef struct mf_operand_percents {
    int jagged, sparse;
} mf_operand_percents;

// A maker is the context that all generating and mutating code takes: where to allocate, where to
// get random numbers, and what the campaign allows.
typedef struct mf_maker {
    mf_arena *arena; // of the case being made
    mf_rng *rng;
    mf_dtype_set dtypes; // those that both backends take
    mf_operand_percents percents;
    int64_t most_elements; // lets edits grow a tensor past MF_MAX_GROWN_ELEMENTS, up to this
} mf_maker;

// A generator that a plugin supplies for one of its ops. `append_call` returns false, and adds no
// call, if it cannot make one.
typedef struct mf_custom_generator {
    bool (*append_call)(const struct mf_custom_generator *generator, const mf_maker *maker,
                        mf_case *c, const mf_op *op);
} mf_custom_generator;

// In the functions below, `known` is a real backend's answer to the case as it stands, or NULL. It
// gives the metadata of earlier results, and the error message of a refused call.

// The maker's `percents` for these patterns of `--ops`, of which there may be none. A layout that
// a side cannot build is not drawn.
mf_operand_percents mf_operand_percents_for(const mf_catalogue *catalogue,
                                            const struct mf_pair *pair, const char *const *patterns,
                                            int pattern_count);

// Whether a case can express every required argument of `op`.
bool mf_can_generate(const mf_op *op);

// Appends a call of `op` and the inputs that it needs. With `known`, the call may take earlier
// results. If the op has a family generator, about one call in ten is then mutated, to test
// refusals. Returns true only if the earlier inputs and calls are certainly unchanged.
bool mf_generate_call(const mf_maker *maker, mf_case *c, const mf_answer *known, const mf_op *op);

// Appends a call from the op's family generator. Returns false, with the case unchanged, if no
// generator covers `op`.
bool mf_generate_family_call(const mf_maker *maker, mf_case *c, const mf_answer *known,
                             const mf_op *op);
bool mf_has_family_generator(const mf_op *op);

// Changes a case a little, mostly its last call. The result is well formed.
void mf_mutate(const mf_maker *maker, mf_case *c, const mf_answer *known);

// Mutates the last call with the gentle passes only: those that mostly keep a valid call valid.
void mf_mutate_gently(const mf_maker *maker, mf_case *c);

// Changes the last call a little, and does not scale it down. A seed's sizes then still meet the
// kernel's requirements, and still reach its code for large tensors.
void mf_mutate_nearby(const mf_maker *maker, mf_case *c);

// Takes the batch dim away from the last call's tensors, or gives them a further one.
void mf_mutate_batch_dim(const mf_maker *maker, mf_case *c);

// Makes some or all tensors of the last call empty, or 0-dim.
void mf_make_empty_or_zero_dim(const mf_maker *maker, mf_case *c);

// To retarget is to turn the last call, the donor, into a call of a relative `op`, such as its out=
// overload. The arguments that the two ops share are kept, so a valid call of one op leads to valid
// calls of the others.
void mf_retarget(const mf_maker *maker, mf_case *c, const mf_answer *known, const mf_op *op);

// Ops with the same key are relatives: they have the same namespace, and their names differ only by
// affixes (see op_stems.h). A valid call of one is a good donor for mf_retarget to another.
uint64_t mf_donor_key(const mf_op *op);
