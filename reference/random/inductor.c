// The random `prims` ops that Inductor's decompositions leave in a graph.
#include "reference/families.h"
#include "reference/random/draw.h"

static mf_status seeds(mf_frame *frame) {
    mf_tensor *result;
    MF_TRY(mf_real_new(frame, MF_I64, (mf_real_shape){1, {mf_real_int(&frame->args[0])}}, &result));
    MF_TRY(mf_real_draw_integers(frame, result, 0, INT64_MAX));
    return mf_real_return(frame, result);
}

static mf_status lookup_seed(mf_frame *frame) {
    mf_tensor seed, *result;
    MF_TRY(mf_real_select(frame, frame->args[0].tensor,
                          (mf_value[]){mf_value_int(0), frame->args[1]}, &seed));
    MF_TRY(mf_real_clone(frame, &seed, seed.dtype, MF_PRESERVE_FORMAT, &result));
    return mf_real_return(frame, result);
}

// Eager ignores the seed.
static mf_status draw(mf_frame *frame) {
    const char *mode = frame->args[2].string;
    bool is_normal = strcmp(mode, "randn") == 0;
    MF_REAL_CHECK(frame, is_normal || strcmp(mode, "rand") == 0,
                  "`mode` must be 'rand' or 'randn', not '%s'", mode);
    mf_real_shape shape;
    mf_tensor *result;
    MF_TRY(mf_real_read_shape(frame, &frame->args[0], &shape));
    MF_TRY(mf_real_new(frame, MF_F32, shape, &result));
    MF_TRY((is_normal ? mf_real_draw_normal : mf_real_draw_uniform)(frame, result, 0, 1));
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_inductor_rows[] = {
    {"inductor_lookup_seed", lookup_seed},
    {"inductor_random", draw},
    {"inductor_seeds", seeds},
    {NULL},
};
