// A case is a small program: input tensors, then calls on them and on earlier results.
// Every input exists before the first call runs. All parts live in one arena.
#pragma once

#include "core/tensor/catalogue.h"

enum { MF_OWN_STORAGE = -1 };

typedef struct mf_input {
    const char *name; // NULL in a generated case: the printer picks one
    mf_dtype dtype;
    mf_device device;
    int rank;
    int shares; // the earlier input that owns its storage, or MF_OWN_STORAGE
    int64_t offset;
    const mf_scalar
        *contents; // one per element, row-major; NULL when unstated. Never edited in place
    int64_t sizes[MF_MAX_RANK], strides[MF_MAX_RANK];
} mf_input;

// One number of an annotation.
typedef struct mf_stated {
    int64_t value;
    const char *formula; // "u0", "8*s0"; NULL for a plain integer
} mf_stated;

// An annotated result. Only what it states is checked.
typedef struct mf_expectation {
    const char *name; // of the statement, when it picks an item: `getitem = split[0]`
    int line;
    int item, subitem; // as in mf_ref
    mf_dtype dtype;
    int rank;
    bool has_strides, has_offset, has_device;
    mf_device device;
    mf_stated offset, sizes[MF_MAX_RANK], strides[MF_MAX_RANK];
} mf_expectation;

typedef struct mf_call {
    const char *name; // NULL in a generated case
    int line;         // 0 in a generated case
    const mf_op *op;  // NULL for an op that is not in the catalogue
    // One value per argument of the schema, in its order. MF_VALUE_OMITTED takes the default.
    mf_value *args;
    int arg_count;
    // A call with no op, or whose arguments do not bind to the schema, stays as it was written.
    // Backends answer `unsupported` for the first and `error` for the second.
    const char *misfit;    // why; NULL for a bound call
    const char *op_name;   // set with `misfit`
    const char **keywords; // set with `misfit`: per argument, its keyword or NULL
    mf_expectation *expectations;
    int expectation_count;
} mf_call;

typedef struct mf_case {
    const char *name; // NULL when it has none
    const char *file; // NULL when it was not read from one
    int line;
    mf_input *inputs;
    mf_call *calls;
    int input_count, call_count, input_capacity, call_capacity;
    // Other inputs on which to check the formulas of a symbolic run, one per input; or NULL.
    mf_input *rerun_inputs;
    // Set when the last statement picks an item or declares an input, rather than making a call.
    const mf_ref *last_pick;
} mf_case;

// The most calls in a generated case. A file may hold far more.
enum { MF_MAX_GENERATED_CALLS = 8 };
// The most lists inside one another in an argument.
enum { MF_MAX_NESTING = 32 };

mf_case *mf_case_new(mf_arena *arena);
// Deep: the copy shares nothing with `source` but ops.
mf_case *mf_case_clone(mf_arena *arena, const mf_case *source);
// Same program, whatever the names and lines.
bool mf_case_equal(const mf_case *a, const mf_case *b);
// Whether the case is well formed, which is to say printable and safe to run: refs point backwards,
// ranks, sizes, strides and offsets are in range, and `shares` names an earlier owner.
bool mf_case_validate(const mf_case *c, mf_error *error);
// What the last statement gives.
mf_ref mf_case_last(const mf_case *c);

// Returns the new input's index. Both may move the array that they add to.
int mf_case_add_input(mf_arena *arena, mf_case *c, const mf_input *input);
// Appends a call with every argument omitted.
mf_call *mf_case_add_call(mf_arena *arena, mf_case *c, const mf_op *op);
// Removes a call that no other call refers to, and renumbers the refs.
void mf_case_remove_call(mf_case *c, int call);
// Removes an input that no call refers to. The next input in its storage becomes the owner.
void mf_case_remove_input(mf_case *c, int input);
// Takes an input out of a shared storage, keeping the others together.
void mf_case_unshare_input(mf_case *c, int input);
void mf_case_remove_unused_inputs(mf_case *c);
bool mf_case_uses_input(const mf_case *c, int input);
bool mf_case_uses_result(const mf_case *c, int call);

// Calls `visit` on every MF_VALUE_REF among the arguments of `call`, in order, inside lists too.
typedef void mf_ref_visitor(mf_value *ref, int argument, void *context);
void mf_call_visit_refs(const mf_call *call, mf_ref_visitor *visit, void *context);

static inline const char *mf_call_op_name(const mf_call *call) {
    return call->op ? call->op->name : call->op_name;
}

// Whatever their names.
bool mf_input_equal(const mf_input *a, const mf_input *b);
// What is wrong with the input's own numbers, as in "a size is negative"; NULL when nothing is.
const char *mf_input_fault(const mf_input *input);
// A contiguous CPU tensor in its own storage. Strides that overflow are left negative.
mf_input mf_input_contiguous(mf_dtype dtype, int rank, const int64_t *sizes);
// Whether its strides are exactly those that a declaration without strides gets.
bool mf_input_has_default_strides(const mf_input *input);
// These two give -1 on overflow.
int64_t mf_input_numel(const mf_input *input);
// The bytes of storage that the input needs: 0 when it is empty.
int64_t mf_input_extent(const mf_input *input);
