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
    bool target_is_full = mf_chance(b, 15), backward = mf_parameter_of(b, "grad_output");
    mf_put_tensor(b, mf_nth(b, backward), b->dtype, target_is_full ? part : full);
    mf_dtype dtype = mf_chance(b, backward ? 92 : 75) ? b->dtype : mf_pick_dtype(b, b->dtypes);
    mf_put_tensor(b, "target", dtype, target_is_full ? full : part);
    mf_put_real_between(b, "delta", mf_break_rule(b) ? 0 : 0.25, 2);
    mf_put_real_between(b, "beta", mf_break_rule(b) ? -0.5 : 0, 2);
    mf_put_real(b, "eps", 1e-8);
    mf_shape loss = put_reduction(b, full);
    mf_put_tensor(b, "grad_output", b->dtype, loss);
    mf_state_result(b, 0, b->dtype, backward ? full : loss);
}

static void put_probabilities(mf_builder *b, const char *name, mf_shape shape) {
    mf_input *input = mf_put_input(b, name, b->dtype, shape);
    mf_scalar *contents = mf_state_contents(b, input);
    for (int64_t i = 0; i < mf_shape_numel(shape); i++)
        contents[i] = mf_convert(b->dtype, mf_scalar_real(mf_rng_below(b->rng, 9) / 8.0));
}

static void binary_cross_entropy(mf_builder *b) {
    mf_shape shape = mf_pick_shape(b, 0, MF_MAX_RANK);
    if (mf_parameter_of(b, "pos_weight") || mf_break_rule(b))
        mf_put_tensor(b, "self", b->dtype, shape);
    else
        put_probabilities(b, "self", shape);
    put_probabilities(b, "target", shape);
    for (int i = 0; i < 2; i++) {
        const char *name = i ? "pos_weight" : "weight";
        if (mf_wants(b, name))
            mf_put_broadcastable(b, name, mf_chance(b, 80) ? b->dtype : mf_pick_dtype(b, MF_REALS),
                                 shape);
    }
    mf_put_tensor(b, "grad_output", b->dtype, put_reduction(b, shape));
}

enum { IS_2D = 1 };

static void nll_loss(mf_builder *b) {
    bool is_2d = b->variant == IS_2D;
    mf_shape self = is_2d ? mf_pick_shape(b, 4, 4) : mf_pick_shape(b, 1, 2);
    int dim = self.rank > 1;
    mf_shape batch = mf_shape_without(self, dim);
    int64_t classes = self.sizes[dim] = mf_pick_nonzero(b, self.sizes[dim]);
    // `nll_loss2d_backward` refuses a `self` with permuted strides.
    if (is_2d && mf_parameter_of(b, "grad_output"))
        mf_put_contiguous(b, "self", b->dtype, self);
    else
        mf_put_tensor(b, "self", b->dtype, self);
    mf_put_indices(b, "target", mf_chance(b, is_2d ? 97 : 85) ? MF_I64 : MF_U8, batch, classes);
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

// A backward op takes the distances that the forward op returned, which are not negative.
static void put_distances(mf_builder *b, const char *name, mf_shape shape) {
    if (!mf_parameter_of(b, name))
        return;
    mf_put_tensor(b, "grad_output", b->dtype, shape);
    mf_draw_contents_between(b->maker, mf_put_contiguous(b, name, b->dtype, shape), 0, 3);
}

static void cdist(mf_builder *b) {
    mf_shape left = mf_pick_shape(b, 2, 4), own_batch = mf_shape_slice(left, 0, left.rank - 2);
    mf_shape points = {2, {mf_pick_size(b), left.sizes[left.rank - 1]}}, batch = own_batch;
    // Above 25 points, eager switches to a matrix product.
    if (mf_chance(b, 10))
        points.sizes[0] = mf_rng_between(b->rng, 24, 27);
    mf_put_tensor(b, "x1", b->dtype, left);
    if (mf_chance(b, 15))
        batch = mf_shape_insert(batch, 0, mf_pick_size(b));
    batch = mf_draw_broadcastable(b->rng, &batch);
    mf_put_tensor(b, "x2", b->dtype, mf_shape_join(batch, points));
    put_order(b);
    if (mf_wants(b, "compute_mode"))
        mf_put_int(b, "compute_mode", mf_rng_below(b->rng, 3));
    mf_shape pairs = {2, {left.sizes[left.rank - 2], points.sizes[0]}};
    put_distances(b, "cdist", mf_shape_join(mf_shape_broadcast(own_batch, batch), pairs));
}

static void pdist(mf_builder *b) {
    mf_shape self = mf_pick_shape(b, 2, 2), pairs = {1, {self.sizes[0] * (self.sizes[0] - 1) / 2}};
    // Only `pdist` itself takes an input that is not contiguous.
    if (b->op->base[0] == '_')
        mf_put_contiguous(b, "self", b->dtype, self);
    else
        mf_put_first(b, self);
    put_order(b);
    put_distances(b, "pdist", pairs);
    mf_state_result(b, 0, b->dtype, pairs);
}

static void put_lengths(mf_builder *b, const char *name, mf_shape lengths) {
    if (mf_takes_tensor(b, name))
        mf_put_vector(b, name, mf_pick_dtype(b, MF_INDICES), lengths.sizes, lengths.rank);
    else
        mf_put_shape(b, name, lengths);
}

// The targets are padded rows, or else one vector. A length that is too long can be refused
// from the metadata only where the forward op takes lists.
static void ctc_loss(mf_builder *b) {
    mf_shape scores = mf_pick_nonempty(b, mf_pick_shape(b, 3, 3), 0);
    int count = (int)mf_max(mf_min(scores.sizes[1], 4), 1);
    bool is_checked = !mf_parameter_of(b, "grad") && !mf_takes_tensor(b, "input_lengths");
    mf_shape steps = {count}, lengths = {count}, samples = {1, {count}};
    int64_t longest = 0, total = 0, most = scores.sizes[0] + (is_checked && mf_break_rule(b));
    scores.sizes[1] = count;
    for (int i = 0; i < count; i++) {
        steps.sizes[i] = mf_chance(b, 50) ? most : mf_rng_between(b->rng, 0, most);
        lengths.sizes[i] = mf_rng_below(b->rng, 4);
        longest = mf_max(longest, lengths.sizes[i]);
        total += lengths.sizes[i];
    }
    mf_put_tensor(b, "log_probs", b->dtype, scores);
    mf_shape targets = {2, {count, longest + mf_chance(b, 30)}};
    if (mf_chance(b, 40))
        targets = (mf_shape){1, {total}};
    // Eager ignores the stride of 1-D targets. It would read the elements in between as labels, and
    // index out of bounds with them.
    mf_dtype dtype = mf_pick_dtype(b, MF_INDICES);
    mf_input *labels =
        (targets.rank == 1 ? mf_put_contiguous : mf_put_input)(b, "targets", dtype, targets);
    mf_draw_contents_between(b->maker, labels, 0, scores.sizes[2] - 1);
    put_lengths(b, "input_lengths", steps);
    put_lengths(b, "target_lengths", lengths);
    mf_put_int(b, "blank", mf_chance(b, 70) ? 0 : scores.sizes[2] - 1);
    mf_put_tensor(b, "grad", b->dtype, samples);
    mf_put_tensor(b, "neg_log_likelihood", b->dtype, samples);
    mf_put_tensor(b, "log_alpha", b->dtype,
                  (mf_shape){3, {count, scores.sizes[0], 2 * longest + 1}});
}

const mf_generator mf_loss_generators[] = {
    {"_cdist_forward", cdist, MF_WIDE_FLOATS},
    {"binary_cross_entropy", binary_cross_entropy, MF_SET_FLOATS},
    {"binary_cross_entropy_backward", binary_cross_entropy, MF_SET_FLOATS},
    {"binary_cross_entropy_with_logits", binary_cross_entropy, MF_SET_FLOATS},
    {"_cdist_backward", cdist, MF_WIDE_FLOATS},
    {"_ctc_loss", ctc_loss, MF_WIDE_FLOATS},
    {"_ctc_loss_backward", ctc_loss, MF_WIDE_FLOATS},
    {"huber_loss", elementwise_loss, MF_SET_FLOATS},
    {"huber_loss_backward", elementwise_loss, MF_SET_FLOATS},
    {"l1_loss", elementwise_loss, MF_INEXACT},
    {"mse_loss", elementwise_loss, MF_SET_FLOATS},
    {"mse_loss_backward", elementwise_loss, MF_REALS},
    {"nll_loss", nll_loss, MF_SET_FLOATS},
    {"nll_loss2d_backward", nll_loss, MF_SET_FLOATS, IS_2D},
    {"nll_loss2d_forward", nll_loss, MF_SET_FLOATS, IS_2D},
    {"nll_loss_backward", nll_loss, MF_SET_FLOATS},
    {"nll_loss_forward", nll_loss, MF_SET_FLOATS},
    {"pdist", pdist, MF_WIDE_FLOATS},
    {"_pdist_forward", pdist, MF_WIDE_FLOATS},
    {"_pdist_backward", pdist, MF_WIDE_FLOATS},
    {"poisson_nll_loss", elementwise_loss, MF_REALS},
    {"smooth_l1_loss", elementwise_loss, MF_SET_FLOATS},
    {"smooth_l1_loss_backward", elementwise_loss, MF_REALS},
    {0},
};
