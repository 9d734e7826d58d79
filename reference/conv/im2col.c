// The ops im2col and col2im, and the unfold and fold steps that convolutions share with them.
#include "reference/conv/im2col.h"

#include "reference/families.h"

typedef void transfer(const mf_tensor *pixels, const mf_tensor *entries);

// Calls `move` once for each tap (element of the kernel), with the pixels that the tap covers as
// the window slides and with their entries in the columns.
static void for_each_tap(const mf_real_window *window, const mf_tensor *image,
                         const mf_tensor *columns, transfer *move) {
    if (mf_real_is_empty(columns) || mf_real_is_empty(image))
        return;
    mf_real_dims tap_dims = ((1U << window->rank) - 1) << 2;
    mf_tensor taps = mf_real_without_dims(columns, ~tap_dims);
    MF_REAL_EACH(tap, &taps) {
        mf_tensor pixels = *image, entries = mf_real_without_dims(columns, tap_dims);
        entries.offset = tap->offsets[0];
        for (int i = 0, d = 2; i < window->rank; i++, d++) {
            mf_real_window_dim dim = window->dims[i];
            int64_t start = tap->index[i] * dim.dilation - dim.padding;
            mf_real_index_range range =
                mf_real_clip(start, dim.stride, entries.sizes[d], image->sizes[d]);
            entries = mf_real_narrowed(&entries, d, range.first, range.count);
            pixels = mf_real_narrowed(&pixels, d, start + range.first * dim.stride, range.count);
            pixels.strides[d] = range.count > 1 ? pixels.strides[d] * dim.stride : 0;
        }
        if (!mf_real_is_empty(&pixels))
            move(&pixels, &entries);
    }
}

static void copy_to_entries(const mf_tensor *pixels, const mf_tensor *entries) {
    mf_real_copy(entries, pixels);
}

void mf_real_unfold(const mf_real_window *window, const mf_tensor *image,
                    const mf_tensor *columns) {
    for_each_tap(window, image, columns, copy_to_entries);
}

void mf_real_fold(const mf_real_window *window, const mf_tensor *image, const mf_tensor *columns) {
    for_each_tap(window, image, columns, mf_real_add_to);
}

mf_real_shape mf_real_columns_shape(const mf_real_window *window, const mf_tensor *image,
                                    const int64_t *positions) {
    mf_real_shape shape = {2 + 2 * window->rank, {image->sizes[0], image->sizes[1]}};
    for (int i = 0; i < window->rank; i++) {
        shape.sizes[2 + i] = window->dims[i].kernel;
        shape.sizes[2 + window->rank + i] = positions[i];
    }
    return shape;
}

// The geometry of an im2col or col2im call, whose columns are [batch, channels * taps, positions].
typedef struct patches {
    mf_real_window window;
    int64_t positions[2], tap_count, position_count;
} patches;

// `args` points to kernel_size, dilation, padding and stride. The checks are those of
// im2col_shape_check and col2im_shape_check.
static mf_status read_patches(mf_frame *frame, const mf_value *args, const int64_t *image_sizes,
                              patches *p) {
    MF_TRY(mf_real_check_dtype(frame, frame->args[0].tensor->dtype, MF_REAL_INEXACT | MF_SET_BOOL));
    for (int i = 0; i < 4; i++)
        MF_REAL_CHECK(frame, args[i].count == 2, "each list must have 2 items, not %d",
                      args[i].count);
    mf_real_window_lists lists = {&args[0], &args[3], &args[2], &args[1]};
    MF_TRY(mf_real_read_window(frame, 2, lists, &p->window));
    for (int i = 0; i < 2; i++) {
        p->positions[i] = mf_real_window_output_size(p->window.dims[i], image_sizes[i]);
        MF_REAL_CHECK(frame, p->positions[i] > 0, "the window does not fit an image of sizes %s",
                      mf_real_show_sizes(frame, 2, image_sizes));
    }
    p->tap_count = p->window.dims[0].kernel * p->window.dims[1].kernel;
    p->position_count = mf_real_count(2, p->positions);
    return MF_OK;
}

static mf_tensor batched(const mf_tensor *tensor, int rank) {
    return tensor->rank == rank ? *tensor : mf_real_unsqueezed(tensor, 0);
}

static mf_status return_with_rank(mf_frame *frame, const mf_tensor *batch, int rank) {
    mf_tensor result = batch->rank == rank ? *batch : mf_real_selected(batch, 0, 0);
    return mf_real_return_view(frame, &result);
}

static mf_status im2col(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    MF_TRY(mf_real_check_image(frame, self, 2));
    mf_tensor image = batched(self, 4), *result, columns;
    patches p;
    MF_TRY(read_patches(frame, &frame->args[1], &image.sizes[2], &p));
    mf_real_shape shape = {
        3, {image.sizes[0], mf_real_size_mul(image.sizes[1], p.tap_count), p.position_count}};
    MF_TRY(mf_real_new(frame, self->dtype, shape, &result));
    MF_TRY(mf_real_reshape(frame, result, mf_real_columns_shape(&p.window, &image, p.positions),
                           &columns));
    mf_real_unfold(&p.window, &image, &columns);
    return return_with_rank(frame, result, self->rank - 1);
}

static mf_status col2im(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    MF_TRY(mf_real_check_image(frame, self, 1));
    mf_tensor flat = batched(self, 3), *image, columns;
    mf_real_shape shape = {4, {flat.sizes[0]}};
    patches p;
    MF_TRY(mf_real_read_extents(frame, "output_size", &frame->args[1], 2, &shape.sizes[2]));
    MF_REAL_CHECK(frame, shape.sizes[2] > 0 && shape.sizes[3] > 0,
                  "`output_size` must be positive");
    MF_TRY(read_patches(frame, &frame->args[2], &shape.sizes[2], &p));
    MF_REAL_CHECK(frame, flat.sizes[1] % p.tap_count == 0 && flat.sizes[2] == p.position_count,
                  "sizes %s are not the columns of a window with %" PRId64 " taps and %" PRId64
                  " places",
                  mf_real_show_shape(frame, self), p.tap_count, p.position_count);
    shape.sizes[1] = flat.sizes[1] / p.tap_count;
    MF_TRY(mf_real_new(frame, self->dtype, shape, &image));
    MF_TRY(mf_real_reshape(frame, &flat, mf_real_columns_shape(&p.window, image, p.positions),
                           &columns));
    mf_real_fold(&p.window, image, &columns);
    return return_with_rank(frame, image, self->rank + 1);
}

const mf_real_row mf_real_im2col_rows[] = {
    {"col2im", col2im},
    {"im2col", im2col},
    {NULL},
};
