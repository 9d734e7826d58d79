// Reads and checks the kernel size, stride, padding and dilation of a sliding window.
#include "reference/conv/window.h"

static mf_status check_extent(mf_frame *frame, int64_t extent) {
    return extent >= -INT32_MAX && extent <= INT32_MAX
               ? MF_OK
               : mf_real_too_large(frame, "elements along a dim of an image", INT32_MAX);
}

mf_status mf_real_read_repeated(mf_frame *frame, const char *name, const mf_value *list, int count,
                                int64_t *extents) {
    MF_REAL_CHECK(frame, list->count == 1 || list->count == count,
                  "`%s` must have 1 or %d items, not %d", name, count, list->count);
    for (int d = 0; d < count; d++) {
        extents[d] = mf_real_int(&list->items[d % list->count]);
        MF_TRY(check_extent(frame, extents[d]));
    }
    return MF_OK;
}

mf_status mf_real_read_extents(mf_frame *frame, const char *name, const mf_value *list, int count,
                               int64_t *extents) {
    MF_REAL_CHECK(frame, list->count == count, "`%s` must have %d items, not %d", name, count,
                  list->count);
    return mf_real_read_repeated(frame, name, list, count, extents);
}

static mf_status read_at_least(mf_frame *frame, const char *name, const mf_value *list, int count,
                               int minimum, int64_t *extents) {
    MF_TRY(mf_real_read_repeated(frame, name, list, count, extents));
    for (int d = 0; d < count; d++)
        MF_REAL_CHECK(frame, extents[d] >= minimum, "`%s` must be at least %d, not %" PRId64, name,
                      minimum, extents[d]);
    return MF_OK;
}

mf_status mf_real_read_window(mf_frame *frame, int rank, mf_real_window_lists lists,
                              mf_real_window *window) {
    int64_t kernel[MF_REAL_MAX_SPATIAL], stride[MF_REAL_MAX_SPATIAL];
    int64_t padding[MF_REAL_MAX_SPATIAL], dilation[MF_REAL_MAX_SPATIAL] = {1, 1, 1};
    MF_TRY(read_at_least(frame, "kernel_size", lists.kernel, rank, 1, kernel));
    MF_TRY(read_at_least(frame, "stride", lists.stride, rank, 1, stride));
    MF_TRY(read_at_least(frame, "padding", lists.padding, rank, 0, padding));
    if (lists.dilation)
        MF_TRY(read_at_least(frame, "dilation", lists.dilation, rank, 1, dilation));
    window->rank = rank;
    for (int d = 0; d < rank; d++)
        window->dims[d] = (mf_real_window_dim){kernel[d], stride[d], padding[d], dilation[d]};
    return MF_OK;
}

mf_status mf_real_check_extents(mf_frame *frame, const mf_tensor *tensor) {
    for (int d = 0; d < tensor->rank; d++)
        MF_TRY(check_extent(frame, tensor->sizes[d]));
    return MF_OK;
}

mf_status mf_real_check_image_rank(mf_frame *frame, const mf_tensor *image, int spatial_rank) {
    MF_REAL_CHECK(frame, image->rank == spatial_rank + 1 || image->rank == spatial_rank + 2,
                  "the input must have rank %d or %d, not %d", spatial_rank + 1, spatial_rank + 2,
                  image->rank);
    return MF_OK;
}

mf_status mf_real_check_image(mf_frame *frame, const mf_tensor *image, int spatial_rank) {
    MF_TRY(mf_real_check_image_rank(frame, image, spatial_rank));
    for (int d = image->rank - spatial_rank - 1; d < image->rank; d++)
        MF_REAL_CHECK(frame, image->sizes[d] > 0,
                      "only the batch may be empty, but the sizes are %s",
                      mf_real_show_shape(frame, image));
    return mf_real_check_extents(frame, image);
}
