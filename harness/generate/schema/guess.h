// Likely arguments for any op, from its schema and from hints.
#pragma once

#include "harness/generate/schema/hints.h"
#include "harness/generate/schema/pattern.h"

enum { MF_MAX_GUESSED_ITEMS = 4 };

typedef struct mf_guesser {
    mf_scope scope;
    const mf_op *op;
    const mf_recipe *recipe; // may be NULL
    // Whether the tensors of a list differ in shape, as those of a `foreach` op do.
    bool ragged;
    mf_shape item_shapes[MF_MAX_GUESSED_ITEMS];
    int item_shape_count;
} mf_guesser;

// The argument that the others are fitted to: `self`, `input` or the first tensor. -1 if none.
int mf_lead_argument(const mf_schema *schema);

// Starts guessing for a bound call, to fit the arguments that it already has.
void mf_guesser_start(mf_guesser *guesser, const mf_maker *maker, mf_case *c,
                      const mf_answer *known, int call);
// A value of the parameter's type; None only if a hint says so, or if a case has no such values.
mf_value mf_guess_value(mf_guesser *guesser, const mf_parameter *parameter);
// The same, but it often leaves out an argument that may be left out.
mf_value mf_guess_argument(mf_guesser *guesser, const mf_parameter *parameter);

// Appends a call of `op` with guessed arguments.
void mf_guess_call(const mf_maker *maker, mf_case *c, const mf_answer *known, const mf_op *op);
