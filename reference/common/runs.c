// Cuts tensors into runs, and moves the elements of a run.
#include "reference/common/runs.h"

#include "reference/common/layout.h"

// Dims of size 1 are left out, unless there is no other.
static void list_dims(mf_real_runs *runs) {
    const mf_tensor *first = runs->tensors[0];
    runs->rank = 0;
    for (int d = first->rank - 1; d >= 0; d--) {
        if (first->sizes[d] == 1)
            continue;
        mf_real_run_dim *dim = &runs->dims[runs->rank++];
        dim->size = first->sizes[d];
        dim->index = 0;
        for (int i = 0; i < runs->count; i++)
            dim->strides[i] = mf_real_broadcast_stride(runs->tensors[i], first, d);
    }
    if (runs->rank == 0)
        runs->dims[runs->rank++] = (mf_real_run_dim){.size = 1};
}

// Whether a write to the first tensor may change another element of some tensor's run.
static bool has_aliased_runs(const mf_real_runs *runs) {
    const mf_tensor *first = runs->tensors[0];
    for (int i = 1; i < runs->count; i++) {
        const mf_tensor *other = runs->tensors[i];
        if (other->storage == first->storage &&
            (!mf_real_is_same_view(first, other) || runs->dims[0].strides[0] == 0))
            return true;
    }
    return false;
}

// Sorts the dims by the first tensor's strides if it is dense. Each of its elements is then written
// once, so the order of the writes cannot change the result.
static void follow_memory_if_dense(mf_real_runs *runs) {
    mf_real_run_dim *dims = runs->dims;
    bool is_dense = false;
    for (int next = 1; next < runs->rank; next++) {
        for (int d = next; d > 0 && dims[d].strides[0] < dims[d - 1].strides[0]; d--) {
            is_dense = is_dense || mf_real_is_dense(runs->tensors[0]);
            if (!is_dense)
                return;
            mf_real_run_dim inner = dims[d];
            dims[d] = dims[d - 1];
            dims[d - 1] = inner;
        }
    }
}

static bool continues(const mf_real_run_dim *outer, const mf_real_run_dim *inner, int count) {
    for (int i = 0; i < count; i++) {
        if (outer->strides[i] != inner->strides[i] * inner->size)
            return false;
    }
    return true;
}

// This is TensorIterator's coalesce_dimensions.
static void coalesce(mf_real_runs *runs) {
    int last = 0;
    for (int d = 1; d < runs->rank; d++) {
        if (continues(&runs->dims[d], &runs->dims[last], runs->count))
            runs->dims[last].size *= runs->dims[d].size;
        else if (++last < d)
            runs->dims[last] = runs->dims[d];
    }
    runs->rank = last + 1;
}

mf_real_runs *mf_real_runs_start(mf_real_runs *runs, const mf_tensor *const *tensors) {
    runs->length = 0;
    if (mf_real_is_empty(tensors[0]))
        return runs;
    for (runs->count = 0; tensors[runs->count]; runs->count++) {
        runs->tensors[runs->count] = tensors[runs->count];
        runs->offsets[runs->count] = tensors[runs->count]->offset;
    }
    list_dims(runs);
    runs->longest = has_aliased_runs(runs) ? 1 : MF_REAL_LONGEST_RUN;
    if (runs->longest > 1)
        follow_memory_if_dense(runs);
    coalesce(runs);
    runs->length = mf_min(runs->dims[0].size, runs->longest);
    return runs;
}

void mf_real_runs_step(mf_real_runs *runs) {
    int64_t steps = runs->length;
    int d = 0;
    for (; d < runs->rank && runs->dims[d].index + steps == runs->dims[d].size; d++)
        steps = 1;
    if (d == runs->rank) {
        runs->length = 0;
        return;
    }
    for (; d >= 0; d--) {
        mf_real_run_dim *dim = &runs->dims[d];
        dim->index += steps;
        for (int i = 0; i < runs->count; i++)
            runs->offsets[i] += steps * dim->strides[i];
        steps = d > 0 ? -dim[-1].index : 0; // the dims inside it start again
    }
    runs->length = mf_min(runs->dims[0].size - runs->dims[0].index, runs->longest);
}

// The loops for a stride of 1 stand apart so that they are vectorised.
void mf_real_load_doubles(mf_real_run run, double *doubles) {
    const float *floats = run.first;
    if (run.dtype == MF_F32 && run.stride == 1) {
        for (int64_t i = 0; i < run.length; i++)
            doubles[i] = floats[i];
    } else if (run.dtype == MF_F32) {
        for (int64_t i = 0; i < run.length; i++)
            doubles[i] = floats[i * run.stride];
    } else if (run.dtype == MF_B8) {
        for (int64_t i = 0; i < run.length; i++)
            doubles[i] = ((const unsigned char *)run.first)[i * run.stride] != 0;
    } else if (run.dtype == MF_F64) {
        mf_real_move_run((mf_real_run){MF_F64, doubles, 1, run.length}, run);
    } else {
        for (int64_t i = 0; i < run.length; i++)
            doubles[i] = mf_scalar_to_real(mf_load(run.dtype, mf_real_element_of(run, i)));
    }
}

void mf_real_store_doubles(mf_real_run run, const double *doubles) {
    float *floats = run.first;
    if (run.dtype == MF_F32 && run.stride == 1) {
        for (int64_t i = 0; i < run.length; i++)
            floats[i] = (float)doubles[i];
    } else if (run.dtype == MF_F64) {
        mf_real_move_run(run, (mf_real_run){MF_F64, (double *)doubles, 1, run.length});
    } else {
        for (int64_t i = 0; i < run.length; i++)
            mf_store(run.dtype, mf_real_element_of(run, i), mf_scalar_real(doubles[i]));
    }
}

// With a constant `size`, each element takes one move rather than a call.
static inline void move_elements(mf_real_run to, mf_real_run from, int64_t size) {
    for (int64_t i = 0; i < to.length; i++)
        memmove((unsigned char *)to.first + i * to.stride * size,
                (const unsigned char *)from.first + i * from.stride * size, (size_t)size);
}

void mf_real_move_run(mf_real_run to, mf_real_run from) {
    int size = mf_dtypes[to.dtype].size;
    if (to.stride == 1 && from.stride == 1)
        memmove(to.first, from.first, (size_t)(to.length * size));
    else if (size == 4)
        move_elements(to, from, 4);
    else if (size == 8)
        move_elements(to, from, 8);
    else
        move_elements(to, from, size);
}
