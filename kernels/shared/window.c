// Windows that slide over the last dims of a tensor, as in convolution and pooling.
#include "kernels/shared/window.h"

mf_status mf_meta_read_per_dim(mf_meta_call *call, const char *name, const mf_value *list,
                               int count, int64_t least, mf_size *values) {
    if (list->count != 1 && list->count != count)
        return mf_meta_invalid(call, "%s has %d values for %d dims", name, list->count, count);
    for (int d = 0; d < count; d++) {
        values[d] = list->items[list->count == 1 ? 0 : d].integer;
        MF_TRY(mf_meta_expect_at_least(call, name, values[d], least));
    }
    return MF_OK;
}

mf_size mf_meta_window_span(const mf_meta_window *window, int dim) {
    mf_size gaps = mf_size_sub(window->kernel[dim], mf_int(1));
    return mf_size_add(mf_size_mul(gaps, window->dilation[dim]), mf_int(1));
}

mf_size mf_meta_window_positions(const mf_meta_window *window, int dim, mf_size size) {
    mf_size padded = mf_size_add(size, mf_size_mul(window->padding[dim], mf_int(2)));
    mf_size slack = mf_size_sub(padded, mf_meta_window_span(window, dim));
    return mf_size_add(mf_size_div(slack, window->stride[dim]), mf_int(1));
}

mf_status mf_meta_check_images(mf_meta_call *call, const char *name, const mf_fake_tensor *tensor,
                               int spatial) {
    MF_TRY(mf_meta_expect_either_rank(call, name, tensor, spatial + 1, spatial + 2));
    return mf_meta_expect_nonempty_from(call, name, tensor, tensor->rank - spatial - 1);
}
