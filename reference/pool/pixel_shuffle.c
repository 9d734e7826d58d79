// pixel_shuffle and pixel_unshuffle, which trade channels for square blocks of pixels.
#include "reference/families.h"

static mf_status read_factor(mf_frame *frame, int64_t *factor) {
    *factor = mf_real_int(&frame->args[1]);
    MF_REAL_CHECK(frame, frame->args[0].tensor->rank >= 3, "`self` must have rank 3 at least");
    MF_REAL_CHECK(frame, *factor > 0, "the factor must be positive, not %" PRId64, *factor);
    return MF_OK;
}

// Returns the channels that hold one pixel of every block, and that pixel of every block.
static void views_of_pixel(const mf_tensor *deep, const mf_tensor *wide, int64_t factor,
                           int64_t pixel, mf_tensor *channels, mf_tensor *pixels) {
    int first = deep->rank - 3;
    *channels = *deep;
    *pixels = *wide;
    channels->sizes[first] = wide->sizes[first];
    channels->offset += pixel * deep->strides[first];
    channels->strides[first] = mf_real_wrapping_mul(deep->strides[first], factor * factor);
    for (int d = first + 1; d < deep->rank; d++) {
        pixels->sizes[d] = deep->sizes[d];
        pixels->offset += (d == first + 1 ? pixel / factor : pixel % factor) * wide->strides[d];
        pixels->strides[d] = mf_real_wrapping_mul(wide->strides[d], factor);
    }
}

static mf_status shuffle(mf_frame *frame, mf_real_shape shape, int64_t factor, bool widens) {
    const mf_tensor *self = frame->args[0].tensor;
    mf_memory_format format = mf_real_suggested_format(self);
    mf_tensor *result, channels, pixels;
    MF_TRY(mf_real_new_in_format(frame, self->dtype, shape, format, &result));
    if (mf_real_is_empty(result))
        return mf_real_return(frame, result);
    MF_TRY(mf_real_check_dtype(frame, self->dtype, MF_REAL_STANDARD));
    MF_REAL_CHECK(frame, format != MF_CHANNELS_LAST_3D, "`self` must not be channels-last in 3D");
    for (int64_t pixel = 0; pixel < factor * factor; pixel++) {
        views_of_pixel(widens ? self : result, widens ? result : self, factor, pixel, &channels,
                       &pixels);
        mf_real_copy(widens ? &pixels : &channels, widens ? &channels : &pixels);
    }
    return mf_real_return(frame, result);
}

static mf_status pixel_shuffle(mf_frame *frame) {
    int64_t factor;
    MF_TRY(read_factor(frame, &factor));
    mf_real_shape shape = mf_real_shape_of(frame->args[0].tensor);
    int64_t *image = &shape.sizes[shape.rank - 3];
    MF_REAL_CHECK(frame, mf_real_size_mul(factor, factor) > 0 && image[0] % (factor * factor) == 0,
                  "%" PRId64 " channels do not fill blocks of side %" PRId64, image[0], factor);
    image[0] /= factor * factor;
    image[1] = mf_real_size_mul(image[1], factor);
    image[2] = mf_real_size_mul(image[2], factor);
    return shuffle(frame, shape, factor, true);
}

// An empty input is only cloned, so the result has its shape.
static mf_status pixel_unshuffle(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    int64_t factor;
    MF_TRY(read_factor(frame, &factor));
    mf_real_shape shape = mf_real_shape_of(self);
    int64_t *image = &shape.sizes[shape.rank - 3];
    MF_REAL_CHECK(frame, image[1] % factor == 0 && image[2] % factor == 0,
                  "blocks of side %" PRId64 " do not tile sizes %s", factor,
                  mf_real_show_shape(frame, self));
    if (mf_real_is_empty(self))
        return mf_redispatch(frame, "aten.clone.default", frame->args, 1, frame->results);
    image[0] *= factor * factor;
    image[1] /= factor;
    image[2] /= factor;
    return shuffle(frame, shape, factor, false);
}

const mf_real_row mf_real_pixel_shuffle_rows[] = {
    {"pixel_shuffle", pixel_shuffle},
    {"pixel_unshuffle", pixel_unshuffle},
    {NULL},
};
