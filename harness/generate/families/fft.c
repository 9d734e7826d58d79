// Generators for Fourier transforms.
#include "harness/generate/families/generators.h"

// The `_fft_` ops take distinct dims that are not negative. Returns the last of them.
static int put_transformed_dims(mf_builder *b, int rank) {
    int64_t dims[MF_MAX_RANK] = {0};
    for (int i = 0; i < rank; i++) {
        int other = mf_chance(b, 60) ? i : mf_rng_below(b->rng, i + 1);
        dims[i] = dims[other];
        dims[other] = i;
    }
    int count = (int)mf_rng_between(b->rng, 1, mf_min(rank, 3));
    mf_put_ints(b, "dim", dims + rank - count, count);
    return (int)dims[rank - 1];
}

static void transform(mf_builder *b) {
    mf_shape shape = mf_pick_nonempty(b, mf_pick_shape(b, 1, 4), 0);
    mf_put_first(b, shape);
    int last = put_transformed_dims(b, shape.rank);
    mf_put_int(b, "normalization", mf_rng_below(b->rng, 3));
    int64_t size = shape.sizes[last];
    mf_dtype dtype = b->dtype;
    if (mf_parameter_of(b, "last_dim_size")) {
        size = mf_max(2 * (size - 1) + mf_chance(b, 50), 1);
        mf_put_int(b, "last_dim_size", size);
        dtype = mf_dtypes[dtype].component;
    } else if (mf_parameter_of(b, "onesided")) {
        size = mf_put_flag(b, "onesided") ? size / 2 + 1 : size;
        dtype = dtype == MF_F64 ? MF_C128 : MF_C64;
    }
    mf_state_result(b, 0, dtype, mf_shape_with(shape, last, size));
}

const mf_generator mf_fft_generators[] = {
    {"_fft_c2c", transform, MF_SET_COMPLEX},
    {"_fft_c2r", transform, MF_SET_COMPLEX},
    {"_fft_r2c", transform, MF_WIDE_FLOATS},
    {0},
};
