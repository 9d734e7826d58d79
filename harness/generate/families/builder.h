// The interface that family generators are written with. A generator states the constraints of one
// base op: it picks shapes and numbers (`mf_pick_`) and puts them into arguments by name
// (`mf_put_`).
//
// The builder adapts that to the overload being built. It skips an argument that the overload
// lacks, passes a number where it takes a Scalar, and makes `out=` tensors like the stated results.
// It also chains calls: picks prefer the dtypes and sizes of earlier values, and puts pass an
// earlier value wherever it fits.
#pragma once

#include "harness/generate/families/shapes.h"

typedef struct mf_builder mf_builder;

// The generator of one base op. A family's table ends with a zeroed row.
typedef struct mf_generator {
    const char *base;
    void (*generate)(mf_builder *b);
    mf_dtype_set dtypes; // those that eager takes on CPU, for the main operand
    int variant;         // a number or flags that only `generate` interprets
} mf_generator;

// Sets of dtypes, for the tables of generators.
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

enum { MF_MAX_EARLIER_VALUES = 4, MF_MAX_RESULTS = 4 };

// An earlier tensor or number that the call may use.
typedef struct mf_earlier_value {
    mf_ref ref;
    const mf_observed *seen; // as the real side gave it
    bool taken;              // whether the call already uses it
} mf_earlier_value;

struct mf_builder {
    const mf_op *op;
    mf_rng *rng;
    mf_dtype dtype; // of the main operand; in a few calls it is not among `dtypes`
    mf_dtype_set dtypes;
    int variant;
    bool in_place;
    bool casts_to_out; // a generator sets this if `out=` may have another dtype than the result

    // Generators seldom need the rest.
    const mf_maker *maker;
    mf_case *c;
    mf_value *args;
    uint64_t assigned; // a bit per argument that has been put or left out
    int first_input;
    mf_earlier_value jagged, sparse; // the last call's result, if that is such a tensor
    mf_earlier_value tensors[MF_MAX_EARLIER_VALUES], numbers[MF_MAX_EARLIER_VALUES];
    int tensor_count, number_count, result_count;
    struct {
        mf_dtype dtype;
        mf_shape shape;
    } results[MF_MAX_RESULTS];
};

// Appends a call of `op`. Returns false, with the case unchanged, if the generator gives no value
// to a required argument.
bool mf_build_call(const mf_maker *maker, mf_case *c, const mf_answer *known, const mf_op *op,
                   const mf_generator *generator);

static inline bool mf_chance(mf_builder *b, int percent) {
    return mf_rng_percent(b->rng, percent);
}

// True now and then. A generator then breaks one rule of its op, often by adding this to a limit,
// so that refusals are tested right at the boundary.
static inline bool mf_break_rule(mf_builder *b) {
    return mf_chance(b, 3);
}

static inline mf_category mf_category_of(mf_dtype dtype) {
    return mf_dtypes[dtype].category;
}

// The dtypes of the categories from `low` to `high`.
mf_dtype_set mf_categories(mf_category low, mf_category high);

// Picks. These prefer the dtypes, shapes and integers of earlier values.

mf_dtype mf_pick_dtype(mf_builder *b, mf_dtype_set allowed);
mf_shape mf_pick_shape(mf_builder *b, int min_rank, int max_rank);
int64_t mf_pick_size(mf_builder *b);
int64_t mf_pick_between(mf_builder *b, int64_t low, int64_t high);
// Returns `size`, but mostly 1 or 2 in place of 0.
int64_t mf_pick_nonzero(mf_builder *b, int64_t size);
// Applies mf_pick_nonzero to the dims of `shape` from `first` on.
mf_shape mf_pick_nonempty(mf_builder *b, mf_shape shape, int first);
int64_t mf_pick_divisor(mf_builder *b, int64_t size);
// Fills `order` with a permutation of the dims of that rank.
void mf_pick_order(mf_builder *b, int rank, int64_t *order);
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
// Allocates the contents of `input`, for the caller to fill.
mf_scalar *mf_state_contents(mf_builder *b, mf_input *input);
// The metadata of a tensor that has been put.
mf_input mf_describe_argument(const mf_builder *b, const char *name);

// Arguments.

// The overload's parameter of that name, or NULL.
const mf_parameter *mf_parameter_of(const mf_builder *b, const char *name);
// Whether the overload has this argument, and it is a single tensor.
bool mf_takes_tensor(const mf_builder *b, const char *name);
// The name of the argument at `position`, or "" past the last. It lets one generator serve ops that
// name their arguments differently.
const char *mf_nth(const mf_builder *b, int position);
// Decides whether the generator should put this argument. An optional one is sometimes left out,
// and then this returns false, as it does if the overload lacks the argument.
bool mf_wants(mf_builder *b, const char *name);
// Gives an optional argument None or its default.
void mf_leave_out(mf_builder *b, const char *name);
// Whether the overload has this argument, and it has no value so far.
bool mf_is_left_out(const mf_builder *b, const char *name);

void mf_put(mf_builder *b, const char *name, mf_value value);
void mf_put_tensor(mf_builder *b, const char *name, mf_dtype dtype, mf_shape shape);
// Puts a tensor whose shape broadcasts to `shape`.
void mf_put_broadcastable(mf_builder *b, const char *name, mf_dtype dtype, mf_shape shape);
// Puts a tensor of the main dtype in the first argument, and states a result like it.
void mf_put_first(mf_builder *b, mf_shape shape);
// Like mf_put_first, with a picked shape, which it returns.
mf_shape mf_put_self(mf_builder *b, int min_rank, int max_rank);
// Puts a new input from mf_pick_input, and returns it.
mf_input *mf_put_input(mf_builder *b, const char *name, mf_dtype dtype, mf_shape shape);
// The same for an op that needs a contiguous tensor. A few are not, to test the refusal.
mf_input *mf_put_contiguous(mf_builder *b, const char *name, mf_dtype dtype, mf_shape shape);
// Puts a new vector that holds `values`, and returns it.
mf_input *mf_put_vector(mf_builder *b, const char *name, mf_dtype dtype, const int64_t *values,
                        int count);
// Puts a tensor of whole numbers in [0, limit).
void mf_put_indices(mf_builder *b, const char *name, mf_dtype dtype, mf_shape shape, int64_t limit);
// Puts an integer, also where the overload takes a list, a Scalar or a tensor.
void mf_put_int(mf_builder *b, const char *name, int64_t value);
void mf_put_ints(mf_builder *b, const char *name, const int64_t *values, int count);
void mf_put_shape(mf_builder *b, const char *name, mf_shape shape);
void mf_put_real(mf_builder *b, const char *name, double value);
// Puts `dim`, sometimes as its negative equivalent.
void mf_put_dim_as(mf_builder *b, const char *name, int dim, int rank);

// The functions below also draw the value, and may leave the argument out. Those with a result
// return the value that the op will use.

void mf_put_number(mf_builder *b, const char *name, mf_dtype dtype);
// Puts a multiple of a quarter in [low, high].
void mf_put_real_between(mf_builder *b, const char *name, double low, double high);
// Returns false if the overload lacks the flag. The builder draws every flag that no generator
// puts.
bool mf_put_flag(mf_builder *b, const char *name);
// `choices` ends with NULL.
void mf_put_choice(mf_builder *b, const char *name, const char *const *choices);
mf_dtype mf_put_dtype(mf_builder *b, const char *name, mf_dtype_set allowed, mf_dtype otherwise);
void mf_put_memory_format(mf_builder *b, int rank, bool may_preserve);
// Returns the dim counted from the front. The argument is left out only if it equals the default.
int mf_put_dim(mf_builder *b, const char *name, int rank);
// Puts one dim or several, as the overload takes them, in any order. Returns a bit per dim.
uint32_t mf_put_dims(mf_builder *b, const char *name, int rank);

// Adds a call that is to come before the one being built. Returns its arguments, all omitted.
mf_value *mf_add_earlier_call(mf_builder *b, const char *op, mf_value *result);

// States the dtype and shape of a result, from which the builder makes the `out=` tensor at that
// position.
void mf_state_result(mf_builder *b, int position, mf_dtype dtype, mf_shape shape);
