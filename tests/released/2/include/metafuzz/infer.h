// libmetafuzz-infer: tells the dtype, sizes, strides, offset and aliasing that PyTorch's CPU
// kernels give an op's results, from those of its arguments. It needs only libc and libm, and never
// exits, forks or prints.
//
// A context belongs to one thread at a time, and shares nothing with other contexts. It owns all
// that it returns. An op lasts as long as its context, and everything else until the next reset.
#ifndef METAFUZZ_INFER_H
#define METAFUZZ_INFER_H

#include "plugin.h"

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

// Contexts

typedef struct metafuzz_infer metafuzz_infer;

// Returns NULL if memory runs out.
metafuzz_infer *metafuzz_infer_new(void);
void metafuzz_infer_free(metafuzz_infer *infer);
// Frees the tensors, lists, formulas, symbols and conditions. Memory grows with each call until
// then.
void metafuzz_infer_reset(metafuzz_infer *infer);

// How the last function that can fail ended, and why. The message is "" after METAFUZZ_OK, and
// lasts until the next such function. After METAFUZZ_OUT_OF_MEMORY, they all fail until a reset.
metafuzz_status metafuzz_infer_status(const metafuzz_infer *infer);
const char *metafuzz_infer_message(const metafuzz_infer *infer);

// Tensors. Only those that this context returned may be passed to it, and they must not be edited.
// These functions return NULL when they fail.

// A tensor in a new storage. It is contiguous if `strides` is NULL, and on the CPU if `device` is.
metafuzz_tensor *metafuzz_infer_tensor(metafuzz_infer *infer, metafuzz_dtype dtype, int32_t rank,
                                       const int64_t *sizes, const int64_t *strides,
                                       const char *device);
// A tensor in the storage of `base`, which grows to hold it. `offset` counts from the storage's
// start.
metafuzz_tensor *metafuzz_infer_view(metafuzz_infer *infer, const metafuzz_tensor *base,
                                     metafuzz_dtype dtype, int32_t rank, const int64_t *sizes,
                                     const int64_t *strides, int64_t offset);

// What a metafuzz_tensor has no field for. For a jagged or sparse tensor, the metafuzz_tensor
// describes the dense values, and the other components are here. A later version may append
// members.
typedef struct metafuzz_details {
    int64_t storage_bytes;
    const char *device; // "cpu", "cuda:0"
    const char *layout; // "strided", "jagged", "sparse_coo", "sparse_csr", "sparse_csc"

    // Of a jagged tensor. The batch counts as dim 0, and `lengths` may be NULL.
    metafuzz_tensor *offsets, *lengths;
    int32_t ragged_dim;

    // Of a sparse tensor. `compressed_indices` is NULL in the COO layout.
    metafuzz_tensor *indices, *compressed_indices;
    int32_t rank, sparse_dims, dense_dims, is_coalesced;
    int64_t sizes[METAFUZZ_MAX_RANK];
} metafuzz_details;

const metafuzz_details *metafuzz_infer_details(metafuzz_infer *infer,
                                               const metafuzz_tensor *tensor);

// Ops

// A later version may append members.
typedef struct metafuzz_infer_op {
    const char *name;   // "aten.add.Tensor"
    const char *schema; // as PyTorch prints it
    const char *const *argument_names;
    int32_t argument_count;
} metafuzz_infer_op;

// Takes "aten.add.Tensor" or "aten::add.Tensor"; with no overload, `default` is meant. Returns
// NULL, as METAFUZZ_UNSUPPORTED, if the op has no kernel here.
const metafuzz_infer_op *metafuzz_infer_find(metafuzz_infer *infer, const char *name);

// `args` follows the schema, keyword arguments included. One that is METAFUZZ_UNSET, or beyond
// `count`, takes its default. `*result` is what Python would get: one value, a list of several, or
// None. An argument that the op writes is updated in place, and is returned as the same pointer.
metafuzz_status metafuzz_infer_call(metafuzz_infer *infer, const metafuzz_infer_op *op,
                                    const metafuzz_value *args, int32_t count,
                                    metafuzz_value *result);

// Symbolic sizes. Any size, stride, offset or METAFUZZ_INT may be a placeholder for a formula: a
// large negative number, which takes no arithmetic. The same formula always has the same
// placeholder.

// What a function that returns a size gives when it fails.
#define METAFUZZ_NO_SIZE (-INT64_C(0x7654321076543211))

// Both ends are included. INT64_MIN and INT64_MAX stand for an open end.
typedef struct metafuzz_range {
    int64_t low, high;
} metafuzz_range;

int metafuzz_is_symbolic(int64_t size);
// A size that is known only when the program runs. Where an answer depends on it, the answer for
// `hint` is given, and a guard is recorded. `name` is an identifier, or NULL for "s0", "s1" and so
// on.
int64_t metafuzz_infer_backed(metafuzz_infer *infer, const char *name, int64_t hint, int64_t low,
                              int64_t high);
// A size with no hint, as `nonzero` makes. Where an answer depends on it, the call is
// METAFUZZ_DATA_DEPENDENT. A NULL name gives "u0", "u1" and so on.
int64_t metafuzz_infer_unbacked(metafuzz_infer *infer, const char *name, int64_t low, int64_t high);
// Formulas are in Python's syntax, as in "2*batch + max(1, u0)//3".
int64_t metafuzz_infer_parse(metafuzz_infer *infer, const char *formula);
// Returns NULL when it fails.
const char *metafuzz_infer_formula(metafuzz_infer *infer, int64_t size);
// Sets a range that holds every value of the size that the conditions allow.
metafuzz_status metafuzz_infer_range(metafuzz_infer *infer, int64_t size, metafuzz_range *range);

typedef struct metafuzz_symbol {
    const char *name;
    int64_t size; // its placeholder
    int32_t is_backed;
    int64_t hint;         // if it is backed
    metafuzz_range range; // as stated when it was made
} metafuzz_symbol;

typedef enum metafuzz_condition_kind {
    METAFUZZ_GUARD,     // on backed symbols: the answers hold only for sizes that meet it
    METAFUZZ_BOUND,     // on an unbacked symbol: the op that made the symbol promises it
    METAFUZZ_ASSERTION, // on unbacked symbols: a call is valid only if the data meet it
} metafuzz_condition_kind;

typedef enum metafuzz_relation {
    METAFUZZ_EQ,
    METAFUZZ_NE,
    METAFUZZ_LT,
    METAFUZZ_LE
} metafuzz_relation;

typedef struct metafuzz_condition {
    metafuzz_condition_kind kind;
    const char *text; // "batch%2 == 0"
    int64_t left;
    metafuzz_relation relation;
    int64_t right;
} metafuzz_condition;

// Both lists are in the order of creation, and give NULL past their end. A refused call may add to
// them too.
const metafuzz_symbol *metafuzz_infer_symbol(metafuzz_infer *infer, int32_t index);
const metafuzz_condition *metafuzz_infer_condition(metafuzz_infer *infer, int32_t index);

// Gives a symbol the value that the next two functions use. Calls are not affected.
metafuzz_status metafuzz_infer_bind(metafuzz_infer *infer, int64_t symbol, int64_t value);
// METAFUZZ_INVALID if the bound values break a range or a condition, so that the answers do not
// hold for them. Conditions on a symbol that has no value are passed over.
metafuzz_status metafuzz_infer_check(metafuzz_infer *infer);
// METAFUZZ_DATA_DEPENDENT if one of the size's symbols has no value.
metafuzz_status metafuzz_infer_evaluate(metafuzz_infer *infer, int64_t size, int64_t *value);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
