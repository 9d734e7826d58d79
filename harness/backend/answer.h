// What a backend was seen to do with a case. Every backend is described in these terms, so the rest
// of the harness does not know where a case ran.
#pragma once

#include "core/case/case.h"
#include "core/tensor/kernel_library.h"
#include "core/tensor/sparse.h"

typedef enum mf_observed_kind {
    MF_OBSERVED_ABSENT, // None, or an undefined tensor
    MF_OBSERVED_TENSOR,
    MF_OBSERVED_SCALAR,
    MF_OBSERVED_OPAQUE, // anything else: a quantized tensor, a string, a dtype
} mf_observed_kind;

// A snapshot of one value.
typedef struct mf_observed {
    mf_observed_kind kind;
    int item, subitem; // where an output stands in its call's result, as in mf_ref
    mf_dtype dtype;
    mf_device device;
    bool requires_grad;
    int rank;
    // A label that identifies the storage. The one owned by input `i` is `i + 1`. Newly allocated
    // storages have higher labels, in the order in which they first appear. So the two sides agree
    // on aliasing when these are equal.
    int storage;
    const mf_size *sizes, *strides;
    mf_size offset;
    const void *elements; // packed, row-major; NULL unless a real backend was asked for values
    // For a jagged tensor, the fields above describe its values tensor, and these three describe
    // its rows. `ragged_dim` is 0 for a dense tensor.
    int ragged_dim;
    bool has_lengths;
    // A sparse tensor is described as its dense form would be, with a label of its own for a
    // storage.
    mf_sparse_format sparse;
    union {
        mf_size batch;
        mf_size stored; // the nnz of a sparse tensor
    };
    mf_value scalar;         // of MF_OBSERVED_SCALAR
    const char *description; // of MF_OBSERVED_OPAQUE
    bool has_unknown_dtype;  // it is opaque because it is a tensor of a dtype that we lack
} mf_observed;

// A tensor passed to a call, and what the call did to it.
typedef struct mf_operand {
    int argument; // its index in the schema
    mf_ref ref;   // how the case names it
    const mf_observed *before;
    // Set if the call changed its metadata or storage, or if the schema says that it is written.
    const mf_observed *after;
    bool bytes_changed; // anywhere in its storage; only real backends can tell
} mf_operand;

// The operand's state after the call.
static inline const mf_observed *mf_operand_now(const mf_operand *operand) {
    return operand->after ? operand->after : operand->before;
}

// What an audit found wrong with a call on a real backend.
typedef struct mf_fault {
    const char *kind, *detail;
} mf_fault;

// One call.
typedef struct mf_step {
    mf_status status;
    const char *message;  // unless MF_OK
    mf_observed *outputs; // tuples and lists flattened; none unless MF_OK
    mf_operand *operands; // in the order of the arguments; none after a crash or a hang
    int output_count, operand_count;
    // The refusal comes from a precondition that the op's author wrote: a check in the fake kernel,
    // or on the real side an assumption that the user gave.
    bool is_outside_contract;
    const mf_fault *faults; // if the run asked for audits; not kept by mf_answer_clone
    int fault_count;
} mf_step;

typedef struct mf_answer {
    // One per call, up to and including the first that is not MF_OK. Inputs that cannot be built
    // count against the first call.
    mf_step *steps;
    int step_count;
    const mf_observed *inputs; // as the backend built them; NULL if it could not
    mf_shape_env *shapes;      // the symbols that its sizes use; may be NULL if there are none
    // How many inner calls the case took, if the backend counts them. Unlike elapsed time, this
    // cost is the same in every run.
    int work;
    // What the backend answered when asked again, if it has a cache and that answer differs.
    const struct mf_answer *cached;
} mf_answer;

// Rules cases out by a real backend's answer to them. A zeroed filter rules none out.
typedef struct mf_case_filter {
    bool (*passes)(const void *context, const mf_case *c, const mf_answer *real);
    const void *context;
} mf_case_filter;

// Whether every call of the case ran and was accepted.
static inline bool mf_answer_is_ok(const mf_answer *answer, const mf_case *c) {
    int count = answer->step_count;
    return count == c->call_count && (count == 0 || answer->steps[count - 1].status == MF_OK);
}

// The name in JSON, such as "ok", "error", "unsupported" or "crash".
const char *mf_status_name(mf_status status);
// The value that `ref` names, as last seen before call `call`; NULL for a list or an unknown value.
const mf_observed *mf_answer_lookup(const mf_answer *answer, mf_ref ref, int call);
static inline bool mf_is_sparse(const mf_observed *value) {
    return value->sparse.layout != MF_STRIDED;
}
// Whether it is a jagged or a sparse tensor, which no single input can stand for.
static inline bool mf_has_components(const mf_observed *value) {
    return value->ragged_dim > 0 || mf_is_sparse(value);
}
// Whether an operand is jagged or sparse.
bool mf_takes_components(const mf_step *step);
// Whether an operand or an output is sparse.
bool mf_involves_sparse(const mf_step *step);
// Gives a sparse tensor the strides of its dense form.
void mf_set_dense_strides(mf_arena *arena, mf_observed *sparse);
// Whether two tensors have the same dtype, device, sizes, strides, offset and storage.
bool mf_observed_same_metadata(const mf_observed *a, const mf_observed *b);
// Whether a real backend's call changed the operand's bytes or metadata.
static inline bool mf_operand_changed(const mf_operand *operand) {
    return operand->bytes_changed ||
           (operand->after && !mf_observed_same_metadata(operand->before, operand->after));
}

// These two need a tensor whose sizes are not symbolic. They give its number of elements, and an
// input declaration with its dtype, device and layout.
int64_t mf_observed_numel(const mf_observed *tensor);
mf_input mf_observed_to_input(const mf_observed *tensor);
// Element `index`, in row-major order, of a tensor whose elements were captured.
static inline mf_scalar mf_observed_element(const mf_observed *tensor, int64_t index) {
    return mf_load(tensor->dtype,
                   (const char *)tensor->elements + index * mf_dtypes[tensor->dtype].size);
}

// Whether two tensors of rank 1 or more are broadcastable, and broadcasting expands at least one of
// them.
bool mf_observed_broadcast(const mf_observed *a, const mf_observed *b);
// Describes a declared input as a backend would see it without symbolic sizes.
mf_observed mf_observe_input(mf_arena *arena, const mf_case *c, int index);
// A deep copy of a real backend's answer, to keep past that backend's next run.
mf_answer *mf_answer_clone(mf_arena *arena, const mf_case *c, const mf_answer *answer);
