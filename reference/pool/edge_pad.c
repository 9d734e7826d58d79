// Reflection and replication padding, and their gradients.
#include "reference/families.h"
#include "reference/pool/regions.h"

static mf_real_interval pixel(int64_t position) {
    return (mf_real_interval){position, 1, 1};
}

// `padding` lists the last dim first, and each dim's start before its end.
static const int64_t *padding_of(const mf_real_regions *regions, int i) {
    return (const int64_t *)regions->context + (ptrdiff_t)2 * (regions->rank - 1 - i);
}

static mf_real_interval reflected(const mf_real_regions *regions, int i, int64_t output_index) {
    int64_t position = output_index - padding_of(regions, i)[0],
            last = mf_real_image_size(regions, i) - 1;
    return pixel(position < 0 ? -position : position > last ? 2 * last - position : position);
}

static mf_real_interval replicated(const mf_real_regions *regions, int i, int64_t output_index) {
    int64_t position = output_index - padding_of(regions, i)[0];
    return pixel(mf_max(0, mf_min(position, mf_real_image_size(regions, i) - 1)));
}

typedef struct padding {
    mf_real_regions regions;
    int64_t amounts[2 * MF_REAL_MAX_SPATIAL];
    bool reflects, is_too_wide; // the second is set if a dim is too short to reflect
} padding;

// `args` points to self and padding. A negative amount crops.
static mf_status read_padding(mf_frame *frame, const mf_value *args, padding *p) {
    const mf_tensor *image = args[0].tensor;
    int rank = mf_real_spatial_rank(frame);
    *p = (padding){mf_real_regions_of(image, rank), .reflects = strstr(frame->op->base, "reflect")};
    p->regions.interval = p->reflects ? reflected : replicated;
    p->regions.context = p->amounts;
    MF_TRY(mf_real_read_extents(frame, "padding", &args[1], 2 * rank, p->amounts));
    MF_TRY(mf_real_check_image_rank(frame, image, rank));
    MF_TRY(mf_real_check_extents(frame, image));
    for (int i = 0; i < rank; i++) {
        const int64_t *ends = padding_of(&p->regions, i);
        int64_t *size = &mf_real_output_sizes(&p->regions)[i];
        p->is_too_wide |= p->reflects && mf_max(ends[0], ends[1]) >= *size;
        *size += ends[0] + ends[1];
    }
    return MF_OK;
}

static mf_status check_reflection(mf_frame *frame, const padding *p) {
    MF_REAL_CHECK(frame, !p->is_too_wide, "an image of sizes %s is too small to reflect that much",
                  mf_real_show_shape(frame, p->regions.image));
    return MF_OK;
}

// Reflection padding may crop some dims to size 0, but not all of them.
static mf_status pad(mf_frame *frame) {
    const mf_tensor *image = frame->args[0].tensor;
    padding p;
    mf_tensor *result;
    MF_TRY(mf_real_check_dtype(frame, image->dtype, MF_REAL_NUMBERS));
    MF_TRY(read_padding(frame, frame->args, &p));
    MF_TRY(mf_real_check_image(frame, image, p.regions.rank));
    MF_TRY(check_reflection(frame, &p));
    int nonempty_dims = 0;
    for (int i = 0; i < p.regions.rank; i++)
        nonempty_dims += mf_real_output_size(&p.regions, i) > 0;
    MF_REAL_CHECK(frame, nonempty_dims >= (p.reflects ? 1 : p.regions.rank),
                  "the padding leaves no output");
    MF_TRY(mf_real_new_in_format(frame, image->dtype, p.regions.output,
                                 mf_real_suggested_format(image), &result));
    MF_REAL_EACH(at, result) {
        mf_real_region region = mf_real_region_at(&p.regions, image, at->index);
        mf_real_put(at, 0, mf_real_load(image, region.box.offset));
    }
    return mf_real_return(frame, result);
}

// Eager checks the padded dims of the gradient, and for a replication its channels. The gradients
// of 1D and 2D reflections ignore surplus amounts.
static mf_status pad_backward(mf_frame *frame) {
    const mf_tensor *grad = frame->args[0].tensor, *image = frame->args[1].tensor;
    padding p;
    mf_tensor *result;
    int rank = mf_real_spatial_rank(frame);
    mf_value args[] = {frame->args[1], frame->args[2]};
    if (rank < 3 && args[1].count > 2 * rank && strstr(frame->op->base, "reflect"))
        args[1].count = 2 * rank;
    MF_TRY(read_padding(frame, args, &p));
    int checked = rank + !p.reflects, first = image->rank - checked;
    if (rank == 3 && !p.reflects)
        MF_TRY(mf_real_check_image(frame, image, rank));
    if (rank == 1)
        MF_TRY(check_reflection(frame, &p));
    MF_REAL_CHECK(frame,
                  grad->rank >= image->rank && mf_real_same_sizes(checked, &grad->sizes[first],
                                                                  &p.regions.output.sizes[first]),
                  "`grad_output` of sizes %s does not match the padded image",
                  mf_real_show_shape(frame, grad));
    MF_TRY(mf_real_new_like(frame, image, image->dtype, mf_real_suggested_format(image), &result));
    if (p.reflects ? rank != 2 && mf_real_is_empty(grad) : mf_real_is_empty(image))
        return mf_real_return(frame, result);
    MF_TRY(mf_real_check_dtype(frame, grad->dtype, MF_REAL_INEXACT));
    MF_TRY(mf_real_check_same_dtype(frame, grad, image));
    MF_REAL_CHECK_DEFINED(frame,
                          mf_real_is_empty(grad) || (mf_real_has_shape(grad, &p.regions.output) &&
                                                     !p.is_too_wide && !mf_real_is_empty(image)),
                          "a gradient of padding that the image does not allow");
    MF_REAL_EACH(at, grad) {
        int64_t offset = mf_real_region_at(&p.regions, result, at->index).box.offset;
        mf_real_add_at(result, offset, mf_real_get(at, 0));
    }
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_edge_pad_rows[] = {
    {"reflection_pad1d", pad},
    {"reflection_pad1d_backward", pad_backward},
    {"reflection_pad2d", pad},
    {"reflection_pad2d_backward", pad_backward},
    {"reflection_pad3d", pad},
    {"reflection_pad3d_backward", pad_backward},
    {"replication_pad1d", pad},
    {"replication_pad1d_backward", pad_backward},
    {"replication_pad2d", pad},
    {"replication_pad2d_backward", pad_backward},
    {"replication_pad3d", pad},
    {"replication_pad3d_backward", pad_backward},
    {NULL},
};
