// Guesses likely arguments for any op, from its schema and from argument hints.
#pragma once

#include "harness/generate/schema/argument_hints.h"
#include "harness/generate/schema/pattern.h"

enum { MF_MAX_GUESSED_ITEMS = 4 };

// The state of guessing the arguments of one call.
typedef struct mf_guesser {
    mf_scope scope;
    const mf_op *op;
    const mf_recipe *recipe; // may be NULL
    // Whether the tensors of a list differ in shape, as those of a `foreach` op do.
    bool has_mixed_shapes;
    // The shape of the lead tensor, or those of the first items of the lead list.
    mf_shape item_shapes[MF_MAX_GUESSED_ITEMS];
    int item_shape_count;
} mf_guesser;

// The lead argument is the tensor that the others are fitted to: `self` or `input`, or else the
// first required one. Returns its index, or -1 if there is none.
int mf_lead_argument(const mf_schema *schema);

// One of the words in the op's dictionary that an argument of this type can take, or NULL.
const mf_value *mf_draw_word(mf_rng *rng, const mf_op *op, mf_base_type type);

// Starts guessing for an existing call, so that guesses fit the arguments that it already has. The
// call must be bound to its schema.
void mf_guesser_start(mf_guesser *guesser, const mf_maker *maker, mf_case *c,
                      const mf_answer *known, int call);
// Guesses a value of the parameter's type. It is None only if a hint says so, or if a case cannot
// express the type.
mf_value mf_guess_value(mf_guesser *guesser, const mf_parameter *parameter);
// Like mf_guess_value, but it often leaves out an optional argument.
mf_value mf_guess_argument(mf_guesser *guesser, const mf_parameter *parameter);

// Appends a call of `op` with guessed arguments.
void mf_guess_call(const mf_maker *maker, mf_case *c, const mf_answer *known, const mf_op *op);
