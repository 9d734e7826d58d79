// Chooses the symbols of a trace, and writes each input's strides in terms of them.
#include "harness/backend/generalise.h"

static const mf_range at_least_one = {1, INT64_MAX}, at_least_two = {2, INT64_MAX};

// Models 0/1 specialization and duck sizing. It must run before strides and offsets get symbols, or
// a size could share one of theirs.
static mf_size size_symbol(mf_shape_env *env, int64_t size) {
    if (size < 2)
        return mf_int(size);
    for (int i = 0; i < env->symbol_count; i++)
        if (env->symbols[i].hint == size)
            return env->symbols[i].size;
    return mf_new_backed(env, NULL, size, at_least_two);
}

// Whether the stride of `dim` is the size of `inner` times the stride of `inner`.
static bool follows(const mf_input *input, int dim, int inner) {
    int64_t span;
    return !__builtin_mul_overflow(input->strides[inner], mf_max(input->sizes[inner], 1), &span) &&
           span == input->strides[dim];
}

// The dim at `position` in the memory format's order, counting from the innermost.
static int dim_at(int position, int rank, bool channels_last) {
    if (!channels_last || position == rank - 1)
        return rank - 1 - position;
    return position == 0 ? 1 : rank - position;
}

static bool summarise_dense(const mf_input *input, bool channels_last, mf_stride_summary *summary) {
    for (int position = 0, inner = MF_STRIDE_FIXED; position < input->rank; position++) {
        int dim = dim_at(position, input->rank, channels_last);
        if (position == 0 ? input->strides[dim] != 1 : !follows(input, dim, inner))
            return false;
        summary->order[position] = dim;
        summary->follows[dim] = inner;
        inner = dim;
    }
    summary->dense = !channels_last     ? "contiguous"
                     : input->rank == 4 ? "channels-last"
                                        : "channels-last 3D";
    return true;
}

// Dims are classified in order of increasing stride, with later dims first among equals, as in
// ShapeEnv._compute_symbolic_stride. So a dim comes after any dim that it could follow.
static int innermost_unclassified_dim(const mf_input *input, const bool *classified) {
    int best = -1;
    for (int dim = input->rank - 1; dim >= 0; dim--)
        if (!classified[dim] && (best < 0 || input->strides[dim] < input->strides[best]))
            best = dim;
    return best;
}

// Models the choice that ShapeEnv._compute_symbolic_stride makes for one stride: a constant, a
// product or a symbol. PyTorch takes the product from any inner dim, and this only from an adjacent
// one.
static int stride_class(const mf_input *input, int dim, const bool *classified) {
    if (input->strides[dim] < 2)
        return MF_STRIDE_FIXED;
    for (int inner = dim + 1; inner >= dim - 1; inner -= 2)
        if (inner >= 0 && inner < input->rank && classified[inner] && follows(input, dim, inner))
            return inner;
    return MF_STRIDE_FREE;
}

mf_stride_summary mf_summarise_strides(const mf_input *input) {
    mf_stride_summary summary = {0};
    bool has_channels = input->rank == 4 || input->rank == 5;
    if (summarise_dense(input, false, &summary) ||
        (has_channels && summarise_dense(input, true, &summary)))
        return summary;
    bool classified[MF_MAX_RANK] = {0};
    for (int position = 0; position < input->rank; position++) {
        int dim = summary.order[position] = innermost_unclassified_dim(input, classified);
        summary.follows[dim] = stride_class(input, dim, classified);
        classified[dim] = true;
    }
    return summary;
}

static mf_size *generalise_strides(mf_shape_env *env, const mf_input *input, const mf_size *sizes) {
    mf_stride_summary summary = mf_summarise_strides(input);
    mf_size *strides = MF_NEW_ARRAY(env->arena, mf_size, input->rank);
    for (int position = 0; position < input->rank; position++) {
        int dim = summary.order[position], inner = summary.follows[dim];
        if (inner == MF_STRIDE_FIXED)
            strides[dim] = mf_int(input->strides[dim]);
        else if (inner == MF_STRIDE_FREE)
            strides[dim] = mf_new_backed(env, NULL, input->strides[dim], at_least_two);
        else
            strides[dim] = mf_size_mul(strides[inner], mf_size_max(sizes[inner], mf_int(1)));
    }
    return strides;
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
        inputs[i].strides = generalise_strides(env, input, inputs[i].sizes);
        if (input->offset > 0)
            inputs[i].offset = mf_new_backed(env, NULL, input->offset, at_least_one);
    }
    return inputs;
}

static mf_size required_nbytes(const mf_observed *input) {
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
    mf_size nbytes = required_nbytes(&inputs[owner]);
    for (int i = owner + 1; i < input_count; i++)
        if (inputs[i].storage == inputs[owner].storage)
            nbytes = mf_size_max(nbytes, required_nbytes(&inputs[i]));
    return nbytes;
}
