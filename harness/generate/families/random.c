// Generators for random ops.
#include "harness/generate/families/generators.h"

// Puts the parameters of every distribution. The builder skips those that the op lacks.
static void distribution(mf_builder *b) {
    mf_put_self(b, 0, MF_MAX_RANK);
    mf_put_real_between(b, "median", -2, 2);
    mf_put_real_between(b, "mean", -2, 2);
    mf_put_real_between(b, "from", -2, 0);
    mf_put_real_between(b, "to", 0, 3);
    double least = mf_break_rule(b) ? -0.25 : 0.25;
    mf_put_real_between(b, "sigma", least, 2);
    mf_put_real_between(b, "std", least, 2);
    mf_put_real_between(b, "lambd", least, 2);
    mf_put_real_between(b, "p", least, 0.75);
}

static void bernoulli(mf_builder *b) {
    if (!mf_parameter_of(b, "p")) {
        mf_shape shape = mf_pick_shape(b, 0, MF_MAX_RANK);
        b->casts_to_out = true;
        mf_put_indices(b, "self", mf_pick_dtype(b, MF_SET_FLOATS), shape, 2);
        mf_state_result(b, 0, b->dtype, shape);
        return;
    }
    mf_shape self = mf_put_self(b, 0, MF_MAX_RANK);
    mf_put_real_between(b, "p", 0, mf_break_rule(b) ? 2 : 1);
    mf_dtype dtype = mf_pick_dtype(b, MF_SET_FLOATS);
    mf_put_indices(b, "p", dtype, mf_draw_broadcastable(b->rng, &self), 2);
}

static void normal(mf_builder *b) {
    if (mf_parameter_of(b, "self")) {
        distribution(b);
        return;
    }
    mf_shape full = mf_pick_shape(b, 0, MF_MAX_RANK), mean = full, deviation = full;
    if (mf_takes_tensor(b, "mean") && mf_takes_tensor(b, "std")) {
        mf_shape *smaller = mf_chance(b, 50) ? &mean : &deviation;
        *smaller = mf_draw_broadcastable(b->rng, &full);
    }
    mf_put_real_between(b, "mean", -2, 2);
    mf_put_real_between(b, "std", 0, 2);
    mf_put_tensor(b, "mean", b->dtype, mean);
    mf_dtype dtype =
        mf_chance(b, 80) ? mf_dtypes[b->dtype].component : mf_pick_dtype(b, MF_SET_FLOATS);
    mf_put_indices(b, "std", dtype, deviation, 3);
    mf_put_shape(b, "size", full);
    mf_put_dtype(b, "dtype", b->dtypes, MF_F32);
    mf_state_result(b, 0, b->dtype, full);
}

static void dropout(mf_builder *b) {
    mf_state_result(b, 1, MF_B8, mf_put_self(b, 0, MF_MAX_RANK));
    mf_put_real_between(b, "p", 0, mf_break_rule(b) ? 1.5 : 1);
}

static void dropout_backward(mf_builder *b) {
    mf_shape shape = mf_put_self(b, 0, MF_MAX_RANK);
    mf_put_broadcastable(b, "mask", mf_pick_dtype(b, MF_SET_BOOL), shape);
    mf_put_real_between(b, "scale", 0, 2);
    mf_state_result(b, 0, mf_category_of(b->dtype) <= MF_INTEGER ? MF_F32 : b->dtype, shape);
}

static void seeds(mf_builder *b) {
    mf_put_int(b, "count", mf_pick_size(b));
}

static void look_up_seed(mf_builder *b) {
    mf_shape shape = mf_pick_nonempty(b, mf_pick_shape(b, 1, 1), 0);
    mf_put_first(b, shape);
    mf_put_int(b, "index", mf_pick_between(b, 0, shape.sizes[0] - 1));
}

static void from_seed(mf_builder *b) {
    mf_put_shape(b, "size", mf_pick_shape(b, 0, MF_MAX_RANK));
    mf_put_tensor(b, "seed", b->dtype, (mf_shape){0});
    mf_put_choice(b, "mode", (const char *const[]){"rand", "randn", NULL});
    mf_put_dtype(b, "align_dtype", MF_SET_FLOATS, MF_F32);
}

const mf_generator mf_random_generators[] = {
    {"bernoulli", bernoulli, MF_ORDERED},
    {"cauchy", distribution, MF_SET_FLOATS},
    {"exponential", distribution, MF_SET_FLOATS},
    {"geometric", distribution, MF_REALS},
    {"inductor_lookup_seed", look_up_seed, MF_DTYPE_BIT(MF_I64)},
    {"inductor_random", from_seed, MF_DTYPE_BIT(MF_I64)},
    {"inductor_seeds", seeds, MF_DTYPE_BIT(MF_I64)},
    {"log_normal", distribution, MF_SET_FLOATS},
    {"native_dropout", dropout, MF_SET_FLOATS},
    {"native_dropout_backward", dropout_backward, MF_COMMON},
    {"normal", normal, MF_INEXACT},
    {"normal_functional", distribution, MF_INEXACT},
    {"uniform", distribution, MF_INEXACT},
    {0},
};
