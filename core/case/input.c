// The geometry of an input: its default strides, its elements and the storage that it needs.
#include "core/case/case.h"

// A product that stays at -1 once it has overflowed.
static int64_t times(int64_t a, int64_t b) {
    int64_t product;
    return a < 0 || b < 0 || __builtin_mul_overflow(a, b, &product) ? -1 : product;
}

static int64_t plus(int64_t a, int64_t b) {
    int64_t sum;
    return a < 0 || b < 0 || __builtin_add_overflow(a, b, &sum) ? -1 : sum;
}

mf_input mf_input_contiguous(mf_dtype dtype, int rank, const int64_t *sizes) {
    mf_input input = {.dtype = dtype, .rank = rank, .shares = MF_OWN_STORAGE};
    int64_t stride = 1;
    for (int d = rank - 1; d >= 0; d--) {
        input.sizes[d] = sizes[d];
        input.strides[d] = stride;
        stride = times(stride, mf_max(sizes[d], 1));
    }
    return input;
}

bool mf_input_has_default_strides(const mf_input *input) {
    int64_t stride = 1;
    for (int d = input->rank - 1; d >= 0; d--) {
        if (input->strides[d] != stride)
            return false;
        stride = times(stride, mf_max(input->sizes[d], 1));
    }
    return true;
}

int64_t mf_input_numel(const mf_input *input) {
    int64_t numel = 1;
    for (int d = 0; d < input->rank; d++) {
        if (input->sizes[d] == 0)
            return 0;
        numel = times(numel, input->sizes[d]);
    }
    return numel;
}

int64_t mf_input_extent(const mf_input *input) {
    if (mf_input_numel(input) == 0)
        return 0;
    int64_t elements = plus(input->offset, 1);
    for (int d = 0; d < input->rank; d++)
        elements = plus(elements, times(mf_max(input->sizes[d], 0) - 1, input->strides[d]));
    return times(elements, mf_dtypes[input->dtype].size);
}
