// What a family generator is written with. A generator states the constraints of one base op: it
// picks shapes and numbers (`mf_pick_`) and puts them into arguments by name (`mf_put_`).
//
// The builder adapts that to the overload at hand. An argument that the overload lacks is skipped,
// one that it takes as a Scalar gets a number, and `out=` tensors follow from the stated results.
// It also chains calls: picks offer the dtypes and sizes of earlier values, and puts pass on an
// earlier value wherever it fits.
#pragma once

#include "harness/generate/families/shapes.h"

typedef struct mf_builder mf_builder;

// One base op. A family's table ends with a zeroed row.
typedef struct mf_generator {
    const char *base;
    void (*generate)(mf_builder *b);
    mf_dtype_set dtypes; // those that eager takes on CPU, for the main operand
    int variant;         // the generator's own
} mf_generator;

enum {
    MF_ANY = (1 << MF_DTYPE_COUNT) - 1,
    MF_BITS = MF_SET_BOOL | MF_SET_INTS,
    MF_REALS = MF_SET_INTS | MF_SET_FLOATS,
    MF_ORDERED = MF_SET_BOOL | MF_REALS,
    MF_INEXACT = MF_SET_FLOATS | MF_SET_COMPLEX,
    MF_NUMBERS = MF_REALS | MF_SET_COMPLEX,
    MF_COMMON = MF_SET_BOOL | MF_NUMBERS,
    MF_WIDE_FLOATS = MF_SET_FLOATS & ~MF_SET_HALVES,
    MF_INDICES = MF_DTYPE_BIT(MF_I32) | MF_DTYPE_BIT(MF_I64),
};

enum { MF_MAX_OFFERS = 4, MF_MAX_RESULTS = 4 };

// An earlier tensor or number that the call may use.
typedef struct mf_offer {
    mf_ref ref;
    const mf_observed *seen;
    bool taken;
} mf_offer;

struct mf_builder {
    const mf_op *op;
    mf_rng *rng;
    mf_dtype dtype; // of the main operand: one of the generator's, but for a few calls
    mf_dtype_set dtypes;
    int variant;
    bool in_place;
    bool casts_to_out; // a generator sets this if `out=` may have another dtype than the result

    // The rest is the builder's own.
    const mf_maker *maker;
    mf_case *c;
    mf_value *args;
    uint64_t settled; // a bit per argument
    int first_input;
    mf_offer jagged; // the last call's result, if that is a jagged tensor
    mf_offer tensors[MF_MAX_OFFERS], numbers[MF_MAX_OFFERS];
    int tensor_count, number_count, result_count;
    struct {
        mf_dtype dtype;
        mf_shape shape;
    } results[MF_MAX_RESULTS];
};

// Appends a call of `op`. False, with the case unchanged, if a required argument is left open.
bool mf_build_call(const mf_maker *maker, mf_case *c, const mf_answer *known, const mf_op *op,
                   const mf_generator *generator);

static inline bool mf_chance(mf_builder *b, int percent) {
    return mf_rng_percent(b->rng, percent);
}

// Whether to overstep a limit this once, so that refusals are tested right at their edge.
static inline bool mf_slip(mf_builder *b) {
    return mf_chance(b, 3);
}

static inline mf_category mf_category_of(mf_dtype dtype) {
    return mf_dtypes[dtype].category;
}

// The dtypes of the categories from `low` to `high`.
mf_dtype_set mf_categories(mf_category low, mf_category high);

// Picks. These prefer what earlier values offer.

mf_dtype mf_pick_dtype(mf_builder *b, mf_dtype_set allowed);
mf_shape mf_pick_shape(mf_builder *b, int min_rank, int max_rank);
int64_t mf_pick_size(mf_builder *b);
int64_t mf_pick_between(mf_builder *b, int64_t low, int64_t high);
// `size`, unless it is 0.
int64_t mf_pick_nonzero(mf_builder *b, int64_t size);
// `shape`, with the dims from `first` on not empty.
mf_shape mf_pick_filled(mf_builder *b, mf_shape shape, int first);
int64_t mf_pick_divisor(mf_builder *b, int64_t size);
// A number that converts to `dtype`.
mf_value mf_pick_number(mf_builder *b, mf_dtype dtype);
// An earlier tensor that fits, or a new input.
mf_value mf_pick_tensor(mf_builder *b, mf_dtype dtype, mf_shape shape, bool written);
// A new input in its own storage, which the caller may edit until it adds another.
mf_input *mf_pick_input(mf_builder *b, mf_dtype dtype, mf_shape shape, mf_value *ref);
// A new input that holds whole numbers in [low, high].
mf_value mf_pick_indices(mf_builder *b, mf_dtype dtype, mf_shape shape, int64_t low, int64_t high);
// A new vector that rises from 0 to at most `end`, and to exactly that if it is `closed`.
mf_value mf_pick_offsets(mf_builder *b, mf_dtype dtype, int64_t count, int64_t end, bool closed);
// Room for the contents of `input`, for the caller to fill.
mf_scalar *mf_state_contents(mf_builder *b, mf_input *input);
// The metadata of a tensor that has been put.
mf_input mf_describe_argument(const mf_builder *b, const char *name);

// Arguments.

// The overload's parameter of that name, or NULL.
const mf_parameter *mf_parameter_of(const mf_builder *b, const char *name);
// The name of an argument, for ops that differ only in their names; "" past the last.
const char *mf_nth(const mf_builder *b, int position);
// Whether to give this argument. Now and then, one that may be left out is settled so.
bool mf_wants(mf_builder *b, const char *name);
// Settles an argument as None or as its default.
void mf_leave_out(mf_builder *b, const char *name);
// Whether the overload has this argument, and it has no value so far.
bool mf_is_left_out(const mf_builder *b, const char *name);

void mf_put(mf_builder *b, const char *name, mf_value value);
void mf_put_tensor(mf_builder *b, const char *name, mf_dtype dtype, mf_shape shape);
// A tensor whose shape broadcasts to `shape`.
void mf_put_broadcastable(mf_builder *b, const char *name, mf_dtype dtype, mf_shape shape);
// Puts a tensor of the main dtype in the first argument, and states a result like it.
void mf_put_first(mf_builder *b, mf_shape shape);
// The same, with a picked shape.
mf_shape mf_put_self(mf_builder *b, int min_rank, int max_rank);
// As mf_pick_input.
mf_input *mf_put_input(mf_builder *b, const char *name, mf_dtype dtype, mf_shape shape);
// Whole numbers in [0, limit).
void mf_put_indices(mf_builder *b, const char *name, mf_dtype dtype, mf_shape shape, int64_t limit);
// Also serves an argument that takes a list, a Scalar or a tensor.
void mf_put_int(mf_builder *b, const char *name, int64_t value);
void mf_put_ints(mf_builder *b, const char *name, const int64_t *values, int count);
void mf_put_shape(mf_builder *b, const char *name, mf_shape shape);
void mf_put_real(mf_builder *b, const char *name, double value);
// `dim`, counted from either end.
void mf_put_dim_as(mf_builder *b, const char *name, int dim, int rank);

// These draw the value too, may leave the argument out, and return what holds.

void mf_put_number(mf_builder *b, const char *name, mf_dtype dtype);
// A multiple of a quarter in [low, high].
void mf_put_real_between(mf_builder *b, const char *name, double low, double high);
// False if the overload lacks it. Flags that no generator puts are drawn as well.
bool mf_put_flag(mf_builder *b, const char *name);
// `choices` ends with NULL.
void mf_put_choice(mf_builder *b, const char *name, const char *const *choices);
mf_dtype mf_put_dtype(mf_builder *b, const char *name, mf_dtype_set allowed, mf_dtype otherwise);
void mf_put_memory_format(mf_builder *b, int rank, bool may_preserve);
// Returns the dim counted from the front. This one is never left out, unless it is the default.
int mf_put_dim(mf_builder *b, const char *name, int rank);
// One dim or several, as the overload takes them, in any order. Returns a bit per dim.
uint32_t mf_put_dims(mf_builder *b, const char *name, int rank);

// Adds a call that is to come before the one being built. Returns its arguments, all omitted.
mf_value *mf_add_earlier_call(mf_builder *b, const char *op, mf_value *result);

// States a result, for the overload's `out=` tensor of that position.
void mf_state_result(mf_builder *b, int position, mf_dtype dtype, mf_shape shape);
