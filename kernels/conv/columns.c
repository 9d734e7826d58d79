// im2col, which unfolds images into one column for each position of a window, and col2im, which
// folds them back. The checks model im2col_shape_check and col2im_shape_check.
#include "kernels/kernel.h"
#include "kernels/shared/window.h"

enum { SELF, KERNEL, DILATION, PADDING, STRIDE, OUTPUT_SIZE };

static mf_status read_pair(mf_meta_call *call, const char *name, int index, int64_t least,
                           mf_size *pair) {
    if (call->args[index].count != 2)
        return mf_meta_invalid(call, "%s has %d values, not 2", name, call->args[index].count);
    return mf_meta_read_per_dim(call, name, &call->args[index], 2, least, pair);
}

// Checks the window's arguments. Sets its number of elements, and its number of positions in an
// image of the given height and width.
static mf_status read_window(mf_meta_call *call, const mf_size *image, mf_size *area,
                             mf_size *positions) {
    mf_meta_window window = {2};
    MF_TRY(mf_meta_check_dtype(call, mf_meta_tensor(call, SELF)->dtype));
    MF_TRY(read_pair(call, "kernel_size", KERNEL, 1, window.kernel));
    MF_TRY(read_pair(call, "dilation", DILATION, 1, window.dilation));
    MF_TRY(read_pair(call, "padding", PADDING, 0, window.padding));
    MF_TRY(read_pair(call, "stride", STRIDE, 1, window.stride));
    *area = mf_meta_product(window.kernel, 2);
    *positions = mf_int(1);
    for (int d = 0; d < 2; d++) {
        mf_size along = mf_meta_window_positions(&window, d, image[d]);
        MF_TRY(mf_meta_expect_at_least(call, "the number of places for the window", along, 1));
        *positions = mf_size_mul(*positions, along);
    }
    return MF_OK;
}

static mf_status im2col(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    MF_TRY(mf_meta_check_images(call, "self", self, 2));
    mf_size area, positions;
    MF_TRY(read_window(call, self->sizes + self->rank - 2, &area, &positions));
    mf_meta_shape shape = mf_meta_shape_between(self, 0, self->rank - 3);
    mf_meta_append(&shape, mf_size_mul(self->sizes[self->rank - 3], area));
    mf_meta_append(&shape, positions);
    return mf_meta_return(call, mf_meta_new(call, self->dtype, shape));
}

static mf_status col2im(mf_meta_call *call) {
    const mf_fake_tensor *self = mf_meta_tensor(call, SELF);
    MF_TRY(mf_meta_check_images(call, "self", self, 1));
    mf_size image[2], area, positions, rows = self->sizes[self->rank - 2];
    MF_TRY(read_pair(call, "output_size", OUTPUT_SIZE, 1, image));
    MF_TRY(read_window(call, image, &area, &positions));
    MF_TRY(mf_meta_expect_size(call, "self", self, self->rank - 1, positions));
    if (!mf_require(mf_eq(mf_size_mod(rows, area), mf_int(0))))
        return mf_meta_invalid(
            call, "size %s at dim %d is not a multiple of the kernel's %s elements",
            mf_meta_size_text(call, rows), self->rank - 2, mf_meta_size_text(call, area));
    mf_meta_shape shape = mf_meta_shape_between(self, 0, self->rank - 2);
    mf_meta_append(&shape, mf_size_div(rows, area));
    mf_meta_append(&shape, image[0]);
    mf_meta_append(&shape, image[1]);
    return mf_meta_return(call, mf_meta_new(call, self->dtype, shape));
}

enum { INEXACT_AND_BOOL = MF_SET_BOOL | MF_META_INEXACT };

const mf_meta_op mf_meta_column_ops[] = {
    {"col2im", "self kernel_size dilation padding stride output_size", col2im, INEXACT_AND_BOOL},
    {"im2col", "self kernel_size dilation padding stride", im2col, INEXACT_AND_BOOL},
    {0},
};
