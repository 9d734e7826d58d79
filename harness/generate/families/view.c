// Generators for views. The same ones serve each view's copying, scattering and backward forms.
#include "harness/generate/families/generators.h"

// A backward form takes only the sizes of the tensor that was viewed.
static mf_shape put_viewed(mf_builder *b, mf_shape self) {
    if (mf_parameter_of(b, "input_sizes"))
        mf_put_shape(b, "input_sizes", self);
    else
        mf_put_first(b, self);
    mf_state_result(b, 0, b->dtype, self);
    return self;
}

// A backward or scattering form takes a tensor of the view's shape; the others return one.
static void state_view(mf_builder *b, mf_shape view) {
    if (mf_parameter_of(b, "input_sizes"))
        mf_put_tensor(b, mf_nth(b, 0), b->dtype, view);
    else if (mf_parameter_of(b, "src"))
        mf_put_tensor(b, "src", mf_chance(b, 80) ? b->dtype : mf_pick_dtype(b, MF_COMMON), view);
    else
        mf_state_result(b, 0, b->dtype, view);
}

static void whole(mf_builder *b) {
    mf_put_self(b, 0, MF_MAX_RANK);
}

static void matrix_transpose(mf_builder *b) {
    mf_put_self(b, 0, 2);
}

// Merges some neighbouring dims. Unless `freely` is set, it merges only those whose strides allow a
// view.
static mf_shape merge_dims(mf_builder *b, const mf_input *self, bool freely) {
    mf_shape merged = {0};
    int64_t outer_stride = 0;
    for (int i = 0; i < self->rank; i++) {
        if (self->sizes[i] == 1)
            continue;
        bool can_merge = freely || outer_stride == self->strides[i] * self->sizes[i];
        if (merged.rank > 0 && can_merge && mf_chance(b, 60))
            merged.sizes[merged.rank - 1] *= self->sizes[i];
        else
            merged.sizes[merged.rank++] = self->sizes[i];
        outer_stride = self->strides[i];
    }
    return merged;
}

static mf_shape split_dims(mf_builder *b, mf_shape shape) {
    mf_shape split = {0};
    for (int i = 0; i < shape.rank; i++) {
        int64_t factor = mf_chance(b, 40) ? mf_pick_divisor(b, shape.sizes[i]) : 1;
        if (factor > 1)
            split = mf_shape_append(split, factor);
        split = mf_shape_append(split, shape.sizes[i] / factor);
    }
    while (split.rank < 6 && mf_chance(b, 25))
        split = mf_shape_insert(split, mf_rng_below(b->rng, split.rank + 1), 1);
    return split;
}

enum { KEEPS_STORAGE = 1 };

static void reshape(mf_builder *b) {
    bool empty = mf_shape_numel(mf_put_self(b, 0, MF_MAX_RANK)) == 0;
    mf_input self = mf_describe_argument(b, "self");
    bool freely = b->variant != KEEPS_STORAGE || mf_chance(b, 15);
    mf_shape shape = split_dims(b, merge_dims(b, &self, freely));
    if (empty && mf_chance(b, 40)) {
        shape = mf_draw_shape(b->rng, 1, 4);
        shape.sizes[mf_rng_below(b->rng, shape.rank)] = 0;
    }
    state_view(b, shape);
    mf_put_tensor(b, "other", b->dtype, shape);
    if (shape.rank > 0 && mf_chance(b, 30)) {
        int dim = mf_rng_below(b->rng, shape.rank);
        if (mf_shape_numel(mf_shape_without(shape, dim)) > 0 || mf_break_rule(b))
            shape.sizes[dim] = -1;
    }
    mf_put_shape(b, mf_nth(b, 1), shape);
}

// Puts a tensor that can be viewed as a dtype `run` times as wide: its last dim has stride 1, and
// that dim's size, the other strides and the offset are multiples of `run`.
static void put_runs(mf_builder *b, mf_shape shape, int64_t run) {
    int last = shape.rank - 1;
    mf_input *self = mf_put_input(b, "self", b->dtype, mf_shape_slice(shape, 0, last));
    int64_t length = shape.sizes[last] * run;
    for (int i = 0; i < last; i++)
        self->strides[i] *= mf_max(length, run);
    self->offset *= run;
    self->sizes[last] = length;
    self->strides[last] = 1;
    self->rank++;
}

static void view_as_dtype(mf_builder *b) {
    mf_dtype dtype = mf_put_dtype(b, "dtype", MF_ANY, b->dtype);
    int from = mf_dtypes[b->dtype].size, to = mf_dtypes[dtype].size;
    if (from == to || mf_chance(b, 15))
        mf_put_self(b, 0, MF_MAX_RANK);
    else
        put_runs(b, mf_draw_shape(b->rng, 1, 3), to > from ? to / from : 1);
    mf_state_result(b, 0, dtype, (mf_shape){1, {0}});
}

static void view(mf_builder *b) {
    if (mf_parameter_of(b, "dtype"))
        view_as_dtype(b);
    else
        reshape(b);
}

static void view_as_complex(mf_builder *b) {
    mf_shape shape = mf_pick_shape(b, 1, MF_MAX_RANK);
    int last = shape.rank - 1;
    if (shape.sizes[last] == 2 && mf_chance(b, 60))
        mf_put_first(b, shape);
    else
        put_runs(b, mf_shape_with(shape, last, 1), 2);
}

static void as_strided(mf_builder *b) {
    mf_put_self(b, 0, MF_MAX_RANK);
    mf_input self = mf_describe_argument(b, "self");
    int64_t end = mf_input_extent(&self) / mf_dtypes[self.dtype].size, offset = self.offset;
    if (mf_wants(b, "storage_offset")) {
        offset = mf_pick_between(b, 0, (end - 1) / 2);
        mf_put_int(b, "storage_offset", offset);
    }
    int64_t room = end - offset - 1 + mf_break_rule(b);
    mf_shape shape = mf_draw_shape(b->rng, room < 0, 4);
    mf_input layout = mf_input_contiguous(self.dtype, shape.rank, shape.sizes);
    mf_draw_layout(b->rng, &layout, mf_parameter_of(b, "src"));
    for (int i = 0; i < shape.rank && room >= 0; i++) {
        if (layout.strides[i] > 0)
            shape.sizes[i] = mf_min(shape.sizes[i], room / layout.strides[i] + 1);
        room -= mf_max(shape.sizes[i] - 1, 0) * layout.strides[i];
    }
    if (room < 0)
        shape.sizes[mf_rng_below(b->rng, shape.rank)] = 0;
    mf_put_shape(b, "size", shape);
    mf_put_ints(b, "stride", layout.strides, shape.rank);
    state_view(b, shape);
}

static void expand(mf_builder *b) {
    mf_shape self = mf_put_self(b, 0, MF_MAX_RANK), shape = {0};
    while (shape.rank < 2 && mf_chance(b, 35))
        shape = mf_shape_append(shape, mf_pick_size(b));
    int added = shape.rank;
    for (int i = 0, grown = added; i < self.rank; i++) {
        bool grows = self.sizes[i] == 1 && grown < 3 && mf_chance(b, 70);
        grown += grows;
        shape = mf_shape_append(shape, grows ? mf_pick_size(b) : self.sizes[i]);
    }
    state_view(b, shape);
    mf_put_tensor(b, "other", mf_draw_dtype(b->maker, MF_ANY), shape);
    for (int i = added; i < shape.rank; i++) {
        if (mf_chance(b, 20))
            shape.sizes[i] = -1;
    }
    mf_put_shape(b, "size", shape);
}

static void diagonal(mf_builder *b) {
    mf_shape self = put_viewed(b, mf_pick_shape(b, 2, MF_MAX_RANK));
    int first = mf_put_dim(b, "dim1", self.rank);
    int second = (first + 1 + mf_rng_below(b->rng, self.rank - 1)) % self.rank;
    mf_put_dim_as(b, "dim2", second, self.rank);
    int64_t rows = self.sizes[first], columns = self.sizes[second];
    int64_t offset = mf_chance(b, 40) ? 0 : mf_pick_between(b, -rows - 1, columns + 1);
    mf_put_int(b, "offset", offset);
    int64_t length = mf_min(rows + mf_min(offset, 0), columns - mf_max(offset, 0));
    mf_shape rest = mf_shape_without(self, first > second ? first : second);
    rest = mf_shape_without(rest, first > second ? second : first);
    state_view(b, mf_shape_append(rest, mf_max(length, 0)));
}

static void flatten(mf_builder *b) {
    int rank = mf_put_self(b, 0, MF_MAX_RANK).rank;
    int start = mf_put_dim(b, "start_dim", rank);
    mf_put_dim_as(b, "end_dim", (int)mf_rng_between(b->rng, start, rank - 1), rank);
}

static void narrow(mf_builder *b) {
    mf_shape self = mf_put_self(b, 1, MF_MAX_RANK);
    int dim = mf_put_dim(b, "dim", self.rank);
    int64_t size = self.sizes[dim], length = mf_pick_between(b, 0, size);
    int64_t start = mf_break_rule(b) ? size - length + 1 : mf_pick_between(b, 0, size - length);
    mf_put_int(b, "start", start < size && mf_chance(b, 25) ? start - size : start);
    mf_put_int(b, "length", length);
    state_view(b, mf_shape_with(self, dim, length));
}

static void select_index(mf_builder *b) {
    mf_shape self = mf_pick_shape(b, 1, MF_MAX_RANK);
    int dim = mf_put_dim(b, "dim", self.rank);
    int64_t size = self.sizes[dim] = mf_pick_nonzero(b, self.sizes[dim]);
    put_viewed(b, self);
    int64_t reach = size + mf_break_rule(b);
    mf_put_int(b, "index", mf_pick_between(b, -reach, reach - 1));
    state_view(b, mf_shape_without(self, dim));
}

// Puts one end of a slice, and returns the position that it stands for.
static int64_t put_slice_end(mf_builder *b, const char *name, int64_t size, int64_t otherwise) {
    if (!mf_wants(b, name))
        return otherwise;
    int64_t end = mf_pick_between(b, -size - 1, size + 1);
    if (mf_chance(b, 35))
        end = otherwise > 0 ? (mf_chance(b, 50) ? INT64_MAX : size) : 0;
    mf_put_int(b, name, end);
    return end < 0 ? mf_max(end + size, 0) : mf_min(end, size);
}

static void slice(mf_builder *b) {
    mf_shape self = put_viewed(b, mf_pick_shape(b, 1, MF_MAX_RANK));
    int dim = mf_put_dim(b, "dim", self.rank);
    int64_t start = put_slice_end(b, "start", self.sizes[dim], 0);
    int64_t end = put_slice_end(b, "end", self.sizes[dim], self.sizes[dim]);
    int64_t step = mf_chance(b, 55) ? 1 : mf_pick_between(b, 2, 4);
    mf_put_int(b, "step", step);
    state_view(b, mf_shape_with(self, dim, (mf_max(end - start, 0) + step - 1) / step));
}

static void permute(mf_builder *b) {
    mf_shape self = mf_put_self(b, 0, MF_MAX_RANK), view_shape = self;
    int64_t dims[MF_MAX_RANK];
    mf_pick_order(b, self.rank, dims);
    for (int i = 0; i < self.rank; i++) {
        view_shape.sizes[i] = self.sizes[dims[i]];
        dims[i] -= mf_chance(b, 20) ? self.rank : 0;
    }
    mf_put_ints(b, "dims", dims, self.rank);
    state_view(b, view_shape);
}

static void transpose(mf_builder *b) {
    int rank = mf_put_self(b, 0, MF_MAX_RANK).rank;
    mf_put_dim(b, mf_nth(b, 1), rank);
    mf_put_dim(b, mf_nth(b, 2), rank);
}

static void squeeze(mf_builder *b) {
    mf_put_dims(b, "dim", mf_put_self(b, 0, MF_MAX_RANK).rank);
}

static void unsqueeze(mf_builder *b) {
    mf_shape self = mf_put_self(b, 0, MF_MAX_RANK);
    state_view(b, mf_shape_insert(self, mf_put_dim(b, "dim", self.rank + 1), 1));
}

static void unfold(mf_builder *b) {
    mf_shape self = put_viewed(b, mf_pick_shape(b, 0, MF_MAX_RANK));
    bool backward = mf_parameter_of(b, "input_sizes");
    int dim = mf_put_dim(b, backward ? "dim" : "dimension", self.rank);
    int64_t size = mf_shape_at(self, dim), longest = size + (!backward && mf_break_rule(b));
    int64_t window = mf_pick_between(b, 0, longest), step = mf_pick_between(b, 1, 3);
    mf_put_int(b, "size", window);
    mf_put_int(b, "step", step);
    state_view(b, mf_shape_append(mf_shape_with(self, dim, (size - window) / step + 1), window));
}

static void diag_embed(mf_builder *b) {
    int rank = mf_put_self(b, 1, 4).rank + 1, first = mf_put_dim(b, "dim1", rank);
    mf_put_dim_as(b, "dim2", (first + 1 + mf_rng_below(b->rng, rank - 1)) % rank, rank);
    mf_put_int(b, "offset", mf_pick_between(b, -2, 2));
}

static void put_parts(mf_builder *b, const char *name, int64_t size) {
    int64_t parts[4];
    int count = (int)mf_rng_between(b->rng, size > 0, MF_COUNT(parts));
    for (int i = 0; i < count; i++) {
        parts[i] = i + 1 == count ? size : mf_pick_between(b, 0, size);
        size -= parts[i];
    }
    mf_put_ints(b, name, parts, count);
}

// For ops that split a tensor: into one piece per index, a number of pieces, pieces of one size, or
// pieces of listed sizes.
static void split(mf_builder *b) {
    mf_shape self = mf_put_self(b, 1, MF_MAX_RANK);
    int64_t size = self.sizes[mf_put_dim(b, "dim", self.rank)];
    const mf_parameter *how = mf_parameter_of(b, mf_nth(b, 1));
    if (!how || strcmp(how->name, "dim") == 0)
        return;
    if (how->type.is_list)
        put_parts(b, how->name, size);
    else
        mf_put_int(b, how->name,
                   mf_pick_between(b, size > 0 || mf_parameter_of(b, "chunks"), size + 2));
}

const mf_generator mf_view_generators[] = {
    {"alias", whole, MF_ANY},
    {"as_strided", as_strided, MF_ANY},
    {"as_strided_copy", as_strided, MF_ANY},
    {"as_strided_scatter", as_strided, MF_ANY},
    {"chunk", split, MF_ANY},
    {"detach", whole, MF_ANY},
    {"diag_embed", diag_embed, MF_ANY},
    {"diagonal", diagonal, MF_ANY},
    {"diagonal_backward", diagonal, MF_ANY},
    {"diagonal_copy", diagonal, MF_ANY},
    {"diagonal_scatter", diagonal, MF_ANY},
    {"expand", expand, MF_ANY},
    {"expand_as", expand, MF_ANY},
    {"expand_copy", expand, MF_ANY},
    {"flatten", flatten, MF_ANY},
    {"lift_fresh", whole, MF_ANY},
    {"lift_fresh_copy", whole, MF_ANY},
    {"narrow", narrow, MF_ANY},
    {"narrow_copy", narrow, MF_ANY},
    {"permute", permute, MF_ANY},
    {"permute_copy", permute, MF_ANY},
    {"reshape", reshape, MF_ANY},
    {"reshape_as", reshape, MF_ANY},
    {"_reshape_copy", reshape, MF_ANY},
    {"select", select_index, MF_ANY},
    {"select_backward", select_index, MF_ANY},
    {"select_copy", select_index, MF_ANY},
    {"select_scatter", select_index, MF_ANY},
    {"slice", slice, MF_ANY},
    {"slice_backward", slice, MF_ANY},
    {"slice_copy", slice, MF_ANY},
    {"slice_scatter", slice, MF_ANY},
    {"split", split, MF_ANY},
    {"split_copy", split, MF_ANY},
    {"split_with_sizes", split, MF_ANY},
    {"split_with_sizes_copy", split, MF_ANY},
    {"squeeze", squeeze, MF_ANY},
    {"t", matrix_transpose, MF_ANY},
    {"transpose", transpose, MF_ANY},
    {"unbind", split, MF_ANY},
    {"unfold", unfold, MF_ANY},
    {"unfold_backward", unfold, MF_COMMON},
    {"unfold_copy", unfold, MF_ANY},
    {"_unsafe_view", reshape, MF_ANY, KEEPS_STORAGE},
    {"unsqueeze", unsqueeze, MF_ANY},
    {"view", view, MF_ANY, KEEPS_STORAGE},
    {"view_as", reshape, MF_ANY, KEEPS_STORAGE},
    {"view_as_complex", view_as_complex, MF_SET_FLOATS & ~MF_DTYPE_BIT(MF_BF16)},
    {"view_as_real", whole, MF_SET_COMPLEX | MF_SET_C32},
    {"view_copy", view, MF_ANY},
    {0},
};
