// Generators for indexing, gathering, scattering and embedding.
#include "harness/generate/families/generators.h"

static mf_dtype pick_index_dtype(mf_builder *b) {
    return mf_break_rule(b) ? mf_draw_dtype(b->maker, MF_ANY) : mf_chance(b, 75) ? MF_I64 : MF_I32;
}

// A mask for one dim, with exactly `count` true elements.
static mf_value pick_counted_mask(mf_builder *b, int64_t size, int64_t count) {
    mf_value ref;
    mf_scalar *contents =
        mf_state_contents(b, mf_pick_input(b, MF_B8, (mf_shape){1, {size}}, &ref));
    for (int64_t i = 0; i < size; i++) {
        contents[i] = mf_scalar_bool(mf_rng_between(b->rng, 0, size - i - 1) < count);
        count -= contents[i].integer;
    }
    return ref;
}

enum { TAKES_MASKS = 1 };

// Puts indices that broadcast together, with None for some dims. Returns the shape that they
// select.
static mf_shape put_index_tensors(mf_builder *b, mf_shape self) {
    mf_value list = mf_value_list(b->maker->arena, (int)mf_rng_between(b->rng, 1, self.rank));
    mf_shape full = mf_draw_shape(b->rng, 0, 2), common = {0}, rest = {0};
    int chosen = mf_rng_below(b->rng, list.count), first = -1, last = -1, indexed = 0;
    for (int i = 0; i < self.rank; i++) {
        int64_t size = self.sizes[i];
        if (i != chosen && (i >= list.count || size == 0 || mf_chance(b, 45))) {
            rest = mf_shape_append(rest, size);
            if (i < list.count)
                list.items[i] = mf_value_none();
            continue;
        }
        mf_shape shape = mf_draw_broadcastable(b->rng, &full);
        int64_t count = full.rank > 0 ? full.sizes[full.rank - 1] : 1;
        if (b->variant == TAKES_MASKS && count <= size && mf_chance(b, 15)) {
            shape = (mf_shape){1, {count}};
            list.items[i] = pick_counted_mask(b, size, count);
        } else {
            int64_t low = mf_chance(b, 30) ? -size : 0;
            list.items[i] = mf_pick_indices(b, pick_index_dtype(b), shape, low, size - 1);
        }
        common = mf_shape_broadcast(common, shape);
        first = first < 0 ? i : first;
        last = i;
        indexed++;
    }
    mf_put(b, "indices", list);
    // Indexed dims that are not adjacent go to the front.
    int place = last - first + 1 == indexed ? first : 0;
    return mf_shape_join(mf_shape_join(mf_shape_slice(rest, 0, place), common),
                         mf_shape_slice(rest, place, rest.rank));
}

// Puts one mask over some dims. Returns the shape that it selects, with 1 for the unknown count.
static mf_shape put_index_mask(mf_builder *b, mf_shape self) {
    int first = mf_chance(b, 60) ? 0 : mf_rng_below(b->rng, self.rank);
    int end = mf_chance(b, 50) ? self.rank : (int)mf_rng_between(b->rng, first + 1, self.rank);
    mf_value list = mf_value_list(b->maker->arena, first + 1);
    for (int i = 0; i < first; i++)
        list.items[i] = mf_value_none();
    mf_dtype dtype = mf_chance(b, 92) ? MF_B8 : MF_U8;
    list.items[first] = mf_pick_tensor(b, dtype, mf_shape_slice(self, first, end), false);
    mf_put(b, "indices", list);
    return mf_shape_join(mf_shape_append(mf_shape_slice(self, 0, first), 1),
                         mf_shape_slice(self, end, self.rank));
}

static void index_by_list(mf_builder *b) {
    mf_shape self = mf_put_self(b, 1, MF_MAX_RANK);
    bool masked = mf_chance(b, b->variant == TAKES_MASKS ? 30 : 2);
    mf_shape selected = masked ? put_index_mask(b, self) : put_index_tensors(b, self);
    mf_shape values = mf_draw_broadcastable(b->rng, &selected);
    mf_put_tensor(b, "values", b->dtype, values);
    mf_put_broadcastable(b, "mask", MF_B8, values);
    mf_put_number(b, "fill", b->dtype);
    if (!mf_parameter_of(b, "values"))
        mf_state_result(b, 0, b->dtype, selected);
}

enum { ONLY_I64 = 1 };

// For `index_select`, and for the ops that write a source to the elements that it would read.
static void index_along_dim(mf_builder *b) {
    mf_shape self = mf_put_self(b, 0, MF_MAX_RANK);
    int dim = mf_put_dim(b, "dim", self.rank);
    int64_t size = mf_shape_at(self, dim), count = self.rank == 0 ? 1 : mf_pick_size(b);
    if (size == 0 && !mf_break_rule(b))
        count = 0;
    mf_shape index = {count == 1 && mf_chance(b, 30) ? 0 : 1, {count}};
    bool takes_i32 = b->variant != ONLY_I64;
    mf_put_indices(b, "index", takes_i32 ? pick_index_dtype(b) : MF_I64, index, size);
    mf_shape selected = mf_shape_with(self, dim, count);
    mf_put_tensor(b, "source", b->dtype, selected);
    mf_put_number(b, "alpha", b->dtype);
    mf_put_number(b, "value", b->dtype);
    if (!mf_parameter_of(b, "source") && !mf_parameter_of(b, "value"))
        mf_state_result(b, 0, b->dtype, selected);
}

// The index may be no larger than `self` in the dims other than `dim`, and no larger than the
// source in any dim.
static void gather_or_scatter(mf_builder *b) {
    mf_shape self = mf_put_self(b, 0, MF_MAX_RANK), index = self, source = self;
    int dim = mf_put_dim(b, "dim", self.rank);
    for (int i = 0; i < self.rank; i++) {
        if (i == dim && self.sizes[i] > 0)
            index.sizes[i] = mf_min(mf_pick_size(b), 4);
        else if (mf_chance(b, 25))
            index.sizes[i] = mf_rng_between(b->rng, self.sizes[i] > 0, self.sizes[i]);
        source.sizes[i] = index.sizes[i] + mf_chance(b, 20);
    }
    if (self.rank == 0 && mf_chance(b, 30))
        index = source = (mf_shape){1, {1}};
    mf_put_indices(b, "index", pick_index_dtype(b), index, mf_shape_at(self, dim));
    mf_put_tensor(b, "src", b->dtype, source);
    mf_put_number(b, "value", b->dtype);
    if (strcmp(b->op->base, "gather") == 0)
        mf_state_result(b, 0, b->dtype, index);
    mf_put_choice(b, "reduce",
                  strcmp(b->op->base, "scatter") == 0
                      ? (const char *const[]){"add", "multiply", NULL}
                      : (const char *const[]){"sum", "prod", "mean", "amax", "amin", NULL});
}

static void masked_write(mf_builder *b) {
    mf_shape self = mf_pick_shape(b, 0, MF_MAX_RANK), mask = mf_draw_broadcastable(b->rng, &self);
    bool widens = !b->in_place && mf_chance(b, 15);
    mf_put_first(b, widens ? mask : self);
    mf_put_tensor(b, "mask", mf_pick_dtype(b, MF_SET_BOOL), widens ? self : mask);
    mf_put_number(b, "value", b->dtype);
    mf_shape source = {1, {mf_shape_numel(self) + mf_chance(b, 30)}};
    if (mf_chance(b, 50))
        source = self;
    mf_put_tensor(b, "source", b->dtype, source);
    mf_put_shape(b, "sizes", source);
}

static void put_padding_index(mf_builder *b, int64_t rows) {
    mf_put_int(b, "padding_idx", mf_chance(b, 50) ? -1 : mf_pick_between(b, 0, rows - 1));
}

static void embedding(mf_builder *b) {
    mf_shape weight = mf_pick_shape(b, 2, 2), indices = mf_draw_shape(b->rng, 0, 3);
    int64_t rows = weight.sizes[0] = mf_pick_nonzero(b, weight.sizes[0]);
    mf_put_first(b, weight);
    mf_put_indices(b, "indices", pick_index_dtype(b), indices, rows);
    put_padding_index(b, rows);
    mf_state_result(b, 0, b->dtype, mf_shape_append(indices, weight.sizes[1]));
}

static void embedding_backward(mf_builder *b) {
    mf_shape gradient = mf_put_self(b, 1, 4);
    int64_t rows = mf_pick_nonzero(b, mf_pick_size(b));
    mf_put_indices(b, "indices", pick_index_dtype(b),
                   mf_shape_slice(gradient, 0, gradient.rank - 1), rows);
    mf_put_int(b, "num_weights", rows);
    put_padding_index(b, rows);
    mf_state_result(b, 0, b->dtype, (mf_shape){2, {rows, gradient.sizes[gradient.rank - 1]}});
}

static void embedding_bag(mf_builder *b) {
    enum { SUM = 0, MAX = 2 };
    mf_shape weight = mf_pick_shape(b, 2, 2), indices = {1, {mf_pick_size(b)}};
    int64_t rows = weight.sizes[0] = mf_pick_nonzero(b, weight.sizes[0]);
    mf_put_first(b, weight);
    mf_dtype index_dtype = pick_index_dtype(b);
    mf_put_indices(b, "indices", index_dtype, indices, rows);
    bool closed = mf_put_flag(b, "include_last_offset");
    int64_t bags = mf_pick_between(b, 1, 3) + closed;
    if (mf_chance(b, 15))
        index_dtype = pick_index_dtype(b);
    mf_put(b, "offsets", mf_pick_offsets(b, index_dtype, bags, indices.sizes[0], closed));
    int64_t mode = mf_rng_between(b->rng, SUM, MAX);
    mf_put_int(b, "mode", mode);
    if (mode == SUM && mf_wants(b, "per_sample_weights"))
        mf_put_tensor(b, "per_sample_weights", b->dtype, indices);
    put_padding_index(b, rows);
    for (int i = 1; i < MF_MAX_RESULTS; i++)
        mf_state_result(b, i, index_dtype, (mf_shape){1, {0}});
}

static void put_contiguous_vector(mf_builder *b, const char *name, mf_dtype dtype,
                                  mf_shape values) {
    if (!mf_parameter_of(b, name))
        return;
    mf_input *input = mf_put_vector(b, name, dtype, values.sizes, values.rank);
    input->strides[0] = 1;
    input->offset = 0;
}

// The backward kernels do not check the bags' offsets, sizes and members, so these must be as the
// forward op would give them.
static void embedding_bag_backward(mf_builder *b) {
    enum { SUM = 0, MAX = 2 };
    mf_shape grad = mf_pick_nonempty(b, mf_pick_shape(b, 2, 2), 0);
    grad.sizes[0] = mf_min(grad.sizes[0], 4);
    // These shapes serve as short lists of integers.
    mf_shape offsets = {0}, sizes = {0}, bags = {0}, indices = {0};
    int64_t rows = mf_pick_between(b, 1, 5);
    for (int bag = 0; bag < grad.sizes[0]; bag++) {
        offsets = mf_shape_append(offsets, bags.rank);
        sizes = mf_shape_append(sizes, mf_rng_below(b->rng, 4));
        for (int i = 0; i < sizes.sizes[bag]; i++) {
            bags = mf_shape_append(bags, bag);
            indices = mf_shape_append(indices, mf_rng_below(b->rng, (int)rows));
        }
    }
    mf_dtype dtype = mf_pick_dtype(b, MF_INDICES);
    bool has_weight = mf_parameter_of(b, "weight");
    int64_t mode = has_weight && !mf_break_rule(b) ? SUM : mf_rng_between(b->rng, SUM, MAX);
    mf_put_first(b, grad);
    mf_put_tensor(b, "weight", b->dtype, mf_shape_with(grad, 0, rows));
    put_contiguous_vector(b, "indices", dtype, indices);
    put_contiguous_vector(b, "offsets", dtype, offsets);
    put_contiguous_vector(b, "offset2bag", dtype,
                          mode == SUM && mf_chance(b, 40) ? (mf_shape){0} : bags);
    put_contiguous_vector(b, "bag_size", dtype, sizes);
    mf_put_indices(b, "maximum_indices", dtype, mode == MAX ? grad : mf_shape_slice(grad, 0, 1),
                   rows);
    mf_put_int(b, "num_weights", rows);
    mf_put_int(b, "mode", mode);
    mf_put(b, "sparse", mf_value_bool(false)); // sparse gradients are not modelled
    if (mode == SUM && mf_wants(b, "per_sample_weights"))
        mf_put_tensor(b, "per_sample_weights", b->dtype, (mf_shape){1, {indices.rank}});
    put_padding_index(b, rows);
}

const mf_generator mf_index_generators[] = {
    {"embedding", embedding, MF_COMMON},
    {"_embedding_bag", embedding_bag, MF_SET_FLOATS},
    {"_embedding_bag_backward", embedding_bag_backward, MF_SET_FLOATS},
    {"_embedding_bag_per_sample_weights_backward", embedding_bag_backward, MF_SET_FLOATS},
    {"_embedding_bag_forward_only", embedding_bag, MF_SET_FLOATS},
    {"embedding_dense_backward", embedding_backward, MF_SET_FLOATS},
    {"gather", gather_or_scatter, MF_COMMON},
    {"index", index_by_list, MF_SET_BUILTIN, TAKES_MASKS},
    {"index_add", index_along_dim, MF_COMMON},
    {"index_copy", index_along_dim, MF_SET_BUILTIN, ONLY_I64},
    {"index_fill", index_along_dim, MF_SET_BUILTIN, ONLY_I64},
    {"index_put", index_by_list, MF_SET_BUILTIN, TAKES_MASKS},
    {"index_select", index_along_dim, MF_SET_BUILTIN},
    {"masked_fill", masked_write, MF_SET_BUILTIN},
    {"masked_scatter", masked_write, MF_COMMON},
    {"masked_scatter_backward", masked_write, MF_SET_BUILTIN},
    {"scatter", gather_or_scatter, MF_COMMON},
    {"scatter_add", gather_or_scatter, MF_COMMON},
    {"scatter_reduce", gather_or_scatter, MF_ORDERED},
    {"_unsafe_index", index_by_list, MF_SET_BUILTIN},
    {"_unsafe_index_put", index_by_list, MF_SET_BUILTIN, TAKES_MASKS},
    {"_unsafe_masked_index", index_by_list, MF_SET_BUILTIN},
    {"_unsafe_masked_index_put_accumulate", index_by_list, MF_COMMON},
    {0},
};
