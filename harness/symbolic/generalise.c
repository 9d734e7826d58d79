// Chooses the symbols of a trace, and writes each input's strides in terms of them.
#include "harness/symbolic/generalise.h"

static const mf_range from_one = {1, INT64_MAX}, from_two = {2, INT64_MAX};

// Only sizes have symbols when this runs.
static mf_size size_symbol(mf_shape_env *env, int64_t size) {
    if (size < 2)
        return mf_int(size);
    for (int i = 0; i < env->symbol_count; i++)
        if (env->symbols[i].hint == size)
            return env->symbols[i].size;
    return mf_new_backed(env, NULL, size, from_two);
}

typedef struct layout {
    const mf_input *input;
    const mf_size *sizes;
    mf_size *strides;
    bool settled[MF_MAX_RANK];
} layout;

// Whether `dim` steps exactly over `inner`.
static bool follows(const mf_input *input, int dim, int inner) {
    int64_t extent;
    return !__builtin_mul_overflow(input->strides[inner], mf_max(input->sizes[inner], 1),
                                   &extent) &&
           extent == input->strides[dim];
}

static void settle(layout *l, int dim, mf_size stride) {
    l->strides[dim] = stride;
    l->settled[dim] = true;
}

static void settle_after(layout *l, int dim, int inner) {
    settle(l, dim, mf_size_mul(l->strides[inner], mf_size_max(l->sizes[inner], mf_int(1))));
}

// The dim at `place`, counting from the innermost.
static int dim_at(int place, int rank, bool channels_last) {
    if (!channels_last || place == rank - 1)
        return rank - 1 - place;
    return place == 0 ? 1 : rank - place;
}

static bool settle_dense(layout *l, bool channels_last) {
    int rank = l->input->rank, innermost = dim_at(0, rank, channels_last);
    if (l->input->strides[innermost] != 1)
        return false;
    for (int place = 1; place < rank; place++)
        if (!follows(l->input, dim_at(place, rank, channels_last),
                     dim_at(place - 1, rank, channels_last)))
            return false;
    settle(l, innermost, mf_int(1));
    for (int place = 1; place < rank; place++)
        settle_after(l, dim_at(place, rank, channels_last), dim_at(place - 1, rank, channels_last));
    return true;
}

static bool settle_after_neighbour(layout *l, int dim) {
    for (int inner = dim + 1; inner >= dim - 1; inner -= 2) {
        if (inner >= 0 && inner < l->input->rank && l->settled[inner] &&
            follows(l->input, dim, inner)) {
            settle_after(l, dim, inner);
            return true;
        }
    }
    return false;
}

// The open dim with the smallest stride, which can depend on no other open dim; or -1.
static int innermost_open_dim(const layout *l) {
    int best = -1;
    for (int dim = l->input->rank - 1; dim >= 0; dim--)
        if (!l->settled[dim] && (best < 0 || l->input->strides[dim] < l->input->strides[best]))
            best = dim;
    return best;
}

static void generalise_strides(mf_shape_env *env, layout *l) {
    int rank = l->input->rank;
    if (rank == 0 || settle_dense(l, false) || ((rank == 4 || rank == 5) && settle_dense(l, true)))
        return;
    for (int dim; (dim = innermost_open_dim(l)) >= 0;) {
        int64_t stride = l->input->strides[dim];
        if (stride < 2)
            settle(l, dim, mf_int(stride));
        else if (!settle_after_neighbour(l, dim))
            settle(l, dim, mf_new_backed(env, NULL, stride, from_two));
    }
}

mf_observed *mf_generalise_inputs(mf_shape_env *env, const mf_case *c) {
    mf_observed *inputs = MF_NEW_ARRAY(env->arena, mf_observed, c->input_count);
    for (int i = 0; i < c->input_count; i++) {
        inputs[i] = mf_observe_input(env->arena, c, i);
        mf_size *sizes = MF_NEW_ARRAY(env->arena, mf_size, inputs[i].rank);
        for (int dim = 0; dim < inputs[i].rank; dim++)
            sizes[dim] = size_symbol(env, c->inputs[i].sizes[dim]);
        inputs[i].sizes = sizes;
    }
    for (int i = 0; i < c->input_count; i++) {
        const mf_input *input = &c->inputs[i];
        layout l = {input, inputs[i].sizes, MF_NEW_ARRAY(env->arena, mf_size, input->rank)};
        generalise_strides(env, &l);
        inputs[i].strides = l.strides;
        if (input->offset > 0)
            inputs[i].offset = mf_new_backed(env, NULL, input->offset, from_one);
    }
    return inputs;
}

static mf_size extent(const mf_observed *input) {
    mf_size last = input->offset;
    for (int dim = 0; dim < input->rank; dim++) {
        if (mf_size_same(input->sizes[dim], mf_int(0)))
            return mf_int(0);
        mf_size steps = mf_size_sub(input->sizes[dim], mf_int(1));
        last = mf_size_add(last, mf_size_mul(steps, input->strides[dim]));
    }
    return mf_size_mul(mf_size_add(last, mf_int(1)), mf_int(mf_dtypes[input->dtype].size));
}

mf_size mf_generalised_nbytes(const mf_observed *inputs, int input_count, int owner) {
    mf_size nbytes = extent(&inputs[owner]);
    for (int i = owner + 1; i < input_count; i++)
        if (inputs[i].storage == inputs[owner].storage)
            nbytes = mf_size_max(nbytes, extent(&inputs[i]));
    return nbytes;
}
