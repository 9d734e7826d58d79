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
    bool requires_grad;
    int64_t offset;
    // One value per element, in row-major order, or NULL for the default contents. Copies of an
    // input share the array, so it is never edited in place.
    const mf_scalar *contents;
    int64_t sizes[MF_MAX_RANK], strides[MF_MAX_RANK];
} mf_input;

// A size, stride or offset as an annotation states it.
typedef struct mf_stated {
    int64_t value;
    const char *formula; // "u0", "8*s0"; NULL for a plain integer
} mf_stated;

// Compares `count` numbers. Formulas are equal only if their text is.
bool mf_stated_equal(const mf_stated *a, const mf_stated *b, int count);

// The annotation of a result, as in `y: f32[4] = ...`. Only the parts that it states are checked.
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
    // A call with no op, or whose arguments do not bind to the schema, keeps its arguments as they
    // were written. Backends answer `unsupported` for the first and `error` for the second.
    const char *misfit;    // the reason that it does not bind; NULL if it does
    const char *op_name;   // set with `misfit`
    const char **keywords; // set with `misfit`: per argument, its keyword or NULL
    mf_expectation *expectations;
    int expectation_count;
    // In a graph, autocast may hold for some calls alone. A replay runs those apart from the rest.
    bool has_autocast;
    mf_dtype autocast;
} mf_call;

typedef struct mf_case {
    const char *name; // NULL when it has none
    const char *file; // NULL when it was not read from one
    int line;
    mf_input *inputs;
    mf_call *calls;
    int input_count, call_count, input_capacity, call_capacity;
    // The inputs of a second run, which checks the formulas of a symbolic run on other sizes. There
    // is one per input, or this is NULL.
    mf_input *rerun_inputs;
    // The case's result when its last statement is not a call, as in `v = m[0]`; otherwise NULL.
    const mf_ref *last_pick;
    bool has_autocast; // its op calls run under autocast for their device
    mf_dtype autocast; // with `has_autocast`
    // PyTorch printed it. So its annotations are PyTorch's predictions, the contents that it does
    // not state are ours to choose, and a replay goes on after a call that fails.
    bool is_graph;
} mf_case;

// The most calls in a generated case. A file may hold far more.
enum { MF_MAX_GENERATED_CALLS = 8 };
// The most lists inside one another in an argument.
enum { MF_MAX_NESTING = 32 };

mf_case *mf_case_new(mf_arena *arena);
// Makes a deep copy, which shares nothing with `source` but ops.
mf_case *mf_case_clone(mf_arena *arena, const mf_case *source);
// Whether the two are the same program, ignoring names and line numbers.
bool mf_case_equal(const mf_case *a, const mf_case *b);
// Whether the case is safe to print and to run: refs point backwards; ranks, sizes, strides and
// offsets are in range; and `shares` names an earlier input that owns its storage.
bool mf_case_validate(const mf_case *c, mf_error *error);
// Returns the value of the last statement, which is the case's result.
mf_ref mf_case_last(const mf_case *c);

// Returns the new input's index. This and mf_case_add_call may move the array that they add to.
int mf_case_add_input(mf_arena *arena, mf_case *c, const mf_input *input);
// Appends a call with every argument omitted.
mf_call *mf_case_add_call(mf_arena *arena, mf_case *c, const mf_op *op);
// Removes a call that no other call refers to, and renumbers the refs.
void mf_case_remove_call(mf_case *c, int call);
// Removes an input that no call refers to. The next input in its storage becomes the owner.
void mf_case_remove_input(mf_case *c, int input);
// Gives an input a storage of its own. The other inputs in its old storage go on sharing that.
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

// Ignores the inputs' names.
bool mf_input_equal(const mf_input *a, const mf_input *b);
// Returns why no such tensor can exist, as in "a size is negative", or NULL if it can.
const char *mf_input_fault(const mf_input *input);
// Returns a contiguous CPU tensor in its own storage. A stride that overflows is set to -1.
mf_input mf_input_contiguous(mf_dtype dtype, int rank, const int64_t *sizes);
// Whether its strides are exactly those that a declaration without strides gets.
bool mf_input_has_default_strides(const mf_input *input);
// Returns -1 on overflow.
int64_t mf_input_numel(const mf_input *input);
// Returns the bytes of storage that the input needs: 0 when it is empty, and -1 on overflow.
int64_t mf_input_extent(const mf_input *input);
