// Generators for losses and distances.
#include <math.h>

#include "harness/generate/families/generators.h"

// Returns the shape of the loss.
static mf_shape put_reduction(mf_builder *b, mf_shape unreduced) {
    enum { NONE = 0, SUM = 2 };
    int64_t reduction = mf_rng_between(b->rng, NONE, SUM);
    mf_put_int(b, "reduction", reduction);
    return reduction == NONE ? unreduced : (mf_shape){0};
}

static void elementwise_loss(mf_builder *b) {
    mf_shape full = mf_pick_shape(b, 0, MF_MAX_RANK), part = mf_draw_broadcastable(b->rng, &full);
    bool target_is_full = mf_chance(b, 15);
    mf_put_first(b, target_is_full ? part : full);
    mf_dtype dtype = mf_chance(b, 75) ? b->dtype : mf_pick_dtype(b, b->dtypes);
    mf_put_tensor(b, "target", dtype, target_is_full ? full : part);
    mf_put_real_between(b, "delta", mf_break_rule(b) ? 0 : 0.25, 2);
    mf_put_real_between(b, "beta", mf_break_rule(b) ? -0.5 : 0, 2);
    mf_put_real(b, "eps", 1e-8);
    mf_state_result(b, 0, b->dtype, put_reduction(b, full));
}

static void nll_loss(mf_builder *b) {
    mf_shape self = mf_pick_shape(b, 1, 2), batch = mf_shape_slice(self, 0, self.rank - 1);
    int64_t classes = self.sizes[self.rank - 1] = mf_pick_nonzero(b, self.sizes[self.rank - 1]);
    mf_put_tensor(b, "self", b->dtype, self);
    mf_put_indices(b, "target", mf_chance(b, 85) ? MF_I64 : MF_U8, batch, classes);
    if (mf_wants(b, "weight"))
        mf_put_tensor(b, "weight", b->dtype, (mf_shape){1, {classes}});
    mf_put_int(b, "ignore_index", mf_chance(b, 60) ? -100 : mf_pick_between(b, 0, classes - 1));
    mf_shape loss = put_reduction(b, batch);
    mf_put_tensor(b, "grad_output", b->dtype, loss);
    mf_put_tensor(b, "total_weight", b->dtype, (mf_shape){0});
    mf_state_result(b, 0, b->dtype, mf_parameter_of(b, "grad_output") ? self : loss);
    mf_state_result(b, 1, b->dtype, (mf_shape){0});
}

static void put_order(mf_builder *b) {
    static const double orders[] = {0, 1, 1.5, 2, 2, 2, 3, INFINITY};
    mf_put_real(b, "p", mf_break_rule(b) ? -1 : MF_RNG_PICK(b->rng, orders));
}

static void cdist(mf_builder *b) {
    mf_shape left = mf_put_self(b, 2, 4), batch = mf_shape_slice(left, 0, left.rank - 2);
    mf_shape points = {2, {mf_pick_size(b), left.sizes[left.rank - 1]}};
    if (mf_chance(b, 15))
        batch = mf_shape_insert(batch, 0, mf_pick_size(b));
    mf_put_tensor(b, "x2", b->dtype, mf_shape_join(mf_draw_broadcastable(b->rng, &batch), points));
    put_order(b);
    if (mf_wants(b, "compute_mode"))
        mf_put_int(b, "compute_mode", mf_rng_below(b->rng, 3));
}

static void pdist(mf_builder *b) {
    mf_shape self = mf_pick_shape(b, 2, 2);
    // `_pdist_forward` takes only a contiguous input.
    if (b->op->base[0] == '_' && mf_chance(b, 80)) {
        mf_input *input = mf_put_input(b, "self", b->dtype, self);
        *input = mf_input_contiguous(b->dtype, self.rank, self.sizes);
    } else {
        mf_put_first(b, self);
    }
    put_order(b);
    mf_state_result(b, 0, b->dtype, (mf_shape){1, {self.sizes[0] * (self.sizes[0] - 1) / 2}});
}

const mf_generator mf_loss_generators[] = {
    {"_cdist_forward", cdist, MF_WIDE_FLOATS},
    {"huber_loss", elementwise_loss, MF_SET_FLOATS},
    {"l1_loss", elementwise_loss, MF_INEXACT},
    {"mse_loss", elementwise_loss, MF_SET_FLOATS},
    {"nll_loss", nll_loss, MF_SET_FLOATS},
    {"nll_loss_backward", nll_loss, MF_SET_FLOATS},
    {"nll_loss_forward", nll_loss, MF_SET_FLOATS},
    {"pdist", pdist, MF_WIDE_FLOATS},
    {"_pdist_forward", pdist, MF_WIDE_FLOATS},
    {"poisson_nll_loss", elementwise_loss, MF_REALS},
    {"smooth_l1_loss", elementwise_loss, MF_SET_FLOATS},
    {0},
};
