// Visits the elements of several tensors a run at a time, like the inner loop of TensorIterator. A
// run is a sequence of elements that are evenly spaced in every tensor, so it can be handled by a
// typed loop that the compiler vectorises.
//
//     MF_REAL_EACH_RUN(runs, out, input) {
//         double doubles[MF_REAL_LONGEST_RUN];
//         mf_real_load_doubles(mf_real_run_of(runs, 1), doubles);
//         mf_real_store_doubles(mf_real_run_of(runs, 0), doubles);
//     }
//
// A loop that reads a run and then writes the first tensor's has the same effect as MF_REAL_EACH.
// Where overlap could make it differ, the runs are single elements in row-major order.
#pragma once

#include "reference/common/iterator.h"

// A few arrays of this many doubles stay in the first-level cache.
enum { MF_REAL_LONGEST_RUN = 256 };

// Evenly spaced elements of one tensor.
typedef struct mf_real_run {
    mf_dtype dtype;
    void *first;
    int64_t stride, length; // in elements
} mf_real_run;

typedef struct mf_real_run_dim {
    int64_t size, index, strides[MF_REAL_MAX_ITERATED];
} mf_real_run_dim;

typedef struct mf_real_runs {
    int64_t length; // of the current run; 0 after the last
    int64_t longest;
    int64_t offsets[MF_REAL_MAX_ITERATED]; // of the run's first element, in each tensor's storage
    const mf_tensor *tensors[MF_REAL_MAX_ITERATED];
    int count, rank;
    mf_real_run_dim dims[MF_MAX_RANK]; // innermost first, and merged where the strides allow
} mf_real_runs;

// The first tensor gives the shape, and the others must broadcast to it. The list ends at a NULL.
mf_real_runs *mf_real_runs_start(mf_real_runs *runs, const mf_tensor *const *tensors);
void mf_real_runs_step(mf_real_runs *runs);

#define MF_REAL_EACH_RUN(runs, ...)                                                                \
    for (mf_real_runs runs##_state,                                                                \
         *(runs) = mf_real_runs_start(&runs##_state, (const mf_tensor *[]){__VA_ARGS__, NULL});    \
         (runs)->length > 0; mf_real_runs_step(runs))

// The current run of tensor number `i`.
static inline mf_real_run mf_real_run_of(const mf_real_runs *runs, int i) {
    const mf_tensor *tensor = runs->tensors[i];
    return (mf_real_run){tensor->dtype, mf_real_address(tensor, runs->offsets[i]),
                         runs->dims[0].strides[i], runs->length};
}

static inline void *mf_real_element_of(mf_real_run run, int64_t i) {
    return (unsigned char *)run.first + i * run.stride * mf_dtypes[run.dtype].size;
}

static inline mf_real_run mf_real_part_of_run(mf_real_run run, int64_t start, int64_t end) {
    return (mf_real_run){run.dtype, mf_real_element_of(run, start), run.stride, end - start};
}

// These two convert as mf_load and mf_store do. A complex element gives its real part.
void mf_real_load_doubles(mf_real_run run, double *doubles);
void mf_real_store_doubles(mf_real_run run, const double *doubles);
// Copies the bytes of a run to one of the same dtype and length.
void mf_real_move_run(mf_real_run to, mf_real_run from);
