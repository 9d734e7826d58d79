// Runs one case on a library of kernels in this process, and observes what the kernels do.
#pragma once

#include "core/tensor/dispatch.h"
#include "harness/backend/backend.h"

typedef struct mf_interpreter {
    const mf_kernel_library *library;
    mf_dispatcher *dispatcher; // of that library
    const mf_run_options *options;
    const mf_case *c;
    mf_arena *answers; // what the answer points to
    mf_arena *scratch; // the kernels' tensors
    mf_value *inputs;  // one tensor per input
    mf_value *results; // one value per call made so far
    int input_count;   // those built so far
    int storage_count; // storages labelled so far
    mf_shape_env *shapes;
    mf_heap heap;
    mf_rng rng;
} mf_interpreter;

// Runs a case on a backend made by mf_library_backend. While a kernel runs, its step has the status
// MF_CRASH, so an answer in shared memory is complete whenever the process dies.
void mf_interpret(mf_backend *backend, const mf_case *c, const mf_run_options *options,
                  mf_arena *answers, mf_answer *answer);

// Runs the next call, and adds its step to `answer`. Returns whether it was accepted.
bool mf_run_step(mf_interpreter *run, mf_answer *answer);

// Builds the inputs that `run->inputs` lacks. Any status but MF_OK sets `message`.
mf_status mf_build_inputs(mf_interpreter *run, const char **message);

// Takes a snapshot of a kernel's value, and labels its storage if that has no label yet.
void mf_observe(mf_interpreter *run, const mf_value *value, mf_observed *observed);
// Whether `tensor` still has the metadata of its snapshot.
bool mf_still_matches(const mf_value *tensor, const mf_observed *observed);
// Why a kernel's result cannot be a tensor, such as a view that leaves its storage; or NULL.
const char *mf_tensor_defect(const mf_value *tensor);
// Adds a real tensor's elements to its snapshot, unless they are too many.
void mf_capture_elements(mf_interpreter *run, const mf_tensor *tensor, mf_observed *observed);

// Walks the elements of a strided tensor in row-major order: `position` is in elements.
typedef struct mf_cursor {
    int64_t position, index[MF_MAX_RANK];
} mf_cursor;

static inline void mf_cursor_advance(mf_cursor *cursor, const mf_tensor *tensor) {
    for (int d = tensor->rank - 1; d >= 0; d--) {
        if (++cursor->index[d] < tensor->sizes[d]) {
            cursor->position += tensor->strides[d];
            return;
        }
        cursor->position -= tensor->strides[d] * (tensor->sizes[d] - 1);
        cursor->index[d] = 0;
    }
}
