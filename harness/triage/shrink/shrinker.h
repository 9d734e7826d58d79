// The shrinker's state, and its passes. A pass edits a draft, which is a copy of the best case so
// far, and tries it. The draft is kept if it is simpler and the predicate finds it interesting.
#pragma once

#include "core/case/autograd.h"
#include "harness/backend/backend.h"
#include "harness/triage/shrink/predicate.h"
#include "harness/triage/trigger.h"

// How far a case is from the simplest. The fields are compared in lexicographic order.
typedef struct mf_complexity {
    int64_t calls, traits, dtype_traits, detail_traits, scalar_traits, dims, sizes, details;
} mf_complexity;

enum { MF_OUT_OF_TIME = INT16_MIN }; // as `probes_left`

typedef struct mf_tried_draft {
    uint64_t hash;
    bool has_answer; // the predicate ran this very case on the real side
    bool is_refused; // the real side refused it
} mf_tried_draft;

// The caller sets `predicate`, `real_side`, `run` and `error`, and zeroes the rest. It sets
// `probes_left` before it shrinks.
typedef struct mf_shrinker {
    const mf_predicate *predicate; // may be NULL if only mf_find_trigger is called
    mf_backend *real_side;         // tells what earlier calls made, and which drafts are valid
    mf_run_options run;            // for that backend
    bool keeps_annotations;        // `best` is interesting for its annotations, which fix its sizes
    bool is_realistic;             // `best` is, and so a draft must be
    bool has_unrealistic_op;       // so no draft can be realistic
    mf_case *best;                 // its last call is the one blamed; NULL until a case is adopted
    const mf_answer *real;         // the real side's answer to `best`
    mf_trigger traits;             // of `best`
    mf_complexity complexity;
    int probes_left;
    double deadline; // on mf_now's clock, when the probes run out at the latest; 0 for none
    int malformed;   // drafts that were not well formed
    bool broken;     // a backend broke down
    mf_error *error;
    struct {
        mf_tried_draft *items; // the drafts already run
        int count, capacity;
    } tried;
    mf_arena kept, drafts, probes;
} mf_shrinker;

// Starts from `c`. False if it is not interesting, or if it is less realistic than the best so far.
bool mf_shrinker_adopt(mf_shrinker *s, const mf_case *c);
// Starts from a case that is known to be interesting.
void mf_shrinker_keep(mf_shrinker *s, const mf_probe *probe);
void mf_shrinker_free(mf_shrinker *s);
// A copy of the best case in `drafts`, valid until the next draft.
mf_case *mf_draft(mf_shrinker *s);
// Returns whether the draft became the best case.
bool mf_try_draft(mf_shrinker *s, mf_case *draft);
// Whether the real side refuses the draft. This never changes the best case.
bool mf_is_refused(mf_shrinker *s, mf_case *draft);

// Whether the real side accepts the draft, and yet it is not interesting.
bool mf_is_valid_but_uninteresting(mf_shrinker *s, mf_case *draft);

// The real side's answer, with contents if `values`. NULL if it broke down.
const mf_answer *mf_ask_real_side(mf_shrinker *s, const mf_case *c, bool values);

mf_complexity mf_complexity_of(const mf_case *c, mf_trigger traits);
bool mf_is_less_complex(mf_complexity a, mf_complexity b);

// Each runs its passes once. mf_shrink repeats them until nothing changes.
void mf_shrink_program(mf_shrinker *s);
void mf_shrink_autograd(mf_shrinker *s);
void mf_shrink_traits(mf_shrinker *s);
void mf_shrink_arguments(mf_shrinker *s);
void mf_shrink_sizes(mf_shrinker *s);
void mf_shrink_sparse_operands(mf_shrinker *s);
void mf_shrink_rows(mf_shrinker *s);
void mf_shrink_details(mf_shrinker *s);
void mf_shrink(mf_shrinker *s);
// Some kernels do not check their `indices`, which shrinking may have put out of range. A case
// would then corrupt memory, and show its mismatch in some runs only. Zeros are always in range.
void mf_zero_indices(mf_shrinker *s);
// The best case's traits, less those that the op needs in any valid call.
mf_trigger mf_find_trigger(mf_shrinker *s);

// Drafts without one trait, which both the passes and mf_find_trigger try.
// Equal dtypes change together, in arguments too.
mf_case *mf_draft_retyped(mf_shrinker *s, mf_dtype_set from, mf_dtype to);
mf_case *mf_draft_unbroadcast(mf_shrinker *s);
// The arguments in `set` of call number `call` get their plain values, where they have one.
mf_case *mf_draft_with_plain_arguments(mf_shrinker *s, int call, uint64_t set);
// The last call's Scalar arguments in `set` become `number`.
mf_case *mf_draft_with_scalars(mf_shrinker *s, uint64_t set, mf_value number);

// These two keep the input's order of strides, with its gaps and overlaps, and crop its contents.
void mf_resize_dim(mf_arena *arena, mf_input *input, int dim, int64_t size);
void mf_drop_dim(mf_arena *arena, mf_input *input, int dim);
// Makes the input non-overlapping and dense, with the same order of strides.
void mf_pack_strides(mf_input *input);
// Makes the input contiguous with these sizes, and removes its stated contents.
void mf_set_shape(mf_input *input, int rank, const int64_t *sizes);

// The numbers among a case's arguments, in lists too, for passes to edit in place.
typedef struct mf_number {
    mf_value *value;
    const char *argument; // its name
} mf_number;

typedef struct mf_numbers {
    mf_number *items;
    int count, capacity;
} mf_numbers;

mf_numbers mf_numbers_of(mf_arena *arena, const mf_case *c);
