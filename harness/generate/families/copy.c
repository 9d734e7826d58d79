// Generators for ops that copy, cast, join, pad or resize.
#include "harness/generate/families/generators.h"

enum { KEEPS_FORMAT = 1 }; // takes torch.preserve_format

static void convert(mf_builder *b) {
    mf_shape self = mf_put_self(b, 0, MF_MAX_RANK);
    mf_put_memory_format(b, self.rank, b->variant == KEEPS_FORMAT);
    if (mf_parameter_of(b, "memory_format") && mf_chance(b, 15))
        mf_put(b, "dtype", mf_value_dtype(b->dtype));
    else
        mf_put_dtype(b, "dtype", MF_ANY, b->dtype);
    if (mf_parameter_of(b, "other"))
        mf_put_broadcastable(b, "other", mf_pick_dtype(b, MF_ANY), self);
}

static void copy(mf_builder *b) {
    mf_shape self = mf_put_self(b, 0, MF_MAX_RANK);
    mf_dtype dtype = mf_chance(b, 50) ? b->dtype : mf_pick_dtype(b, MF_ANY);
    mf_put_broadcastable(b, "src", dtype, self);
}

static void fill(mf_builder *b) {
    mf_put_self(b, 0, MF_MAX_RANK);
    mf_put_number(b, "value", mf_chance(b, 75) ? b->dtype : mf_pick_dtype(b, MF_ORDERED));
}

enum { STACKS = 1 };

static void join(mf_builder *b) {
    bool stacks = b->variant == STACKS;
    mf_shape shape = mf_pick_shape(b, !stacks, 5);
    int dim = mf_put_dim(b, "dim", shape.rank + stacks);
    mf_value list = mf_value_list(b->maker->arena, (int)mf_rng_between(b->rng, 1, 4));
    int64_t total = 0;
    for (int i = 0; i < list.count; i++) {
        mf_shape item = shape;
        if (!stacks && i > 0 && mf_chance(b, 60))
            item.sizes[dim] = mf_min(mf_pick_size(b), 3);
        if (!stacks && mf_chance(b, 6))
            item = (mf_shape){1, {0}}; // `cat` skips such a tensor, whatever the others' rank
        else
            total += stacks ? 1 : item.sizes[dim];
        mf_dtype_set lower = MF_COMMON & mf_categories(MF_BOOLEAN, mf_category_of(b->dtype));
        mf_dtype dtype = i == 0 || mf_chance(b, 80) ? b->dtype : mf_pick_dtype(b, lower);
        list.items[i] = mf_pick_tensor(b, dtype, item, false);
    }
    if (list.count > 1 && mf_chance(b, 40)) {
        mf_value first = list.items[0];
        list.items[0] = list.items[1];
        list.items[1] = first;
    }
    mf_put(b, "tensors", list);
    b->casts_to_out = true;
    mf_state_result(b, 0, b->dtype,
                    stacks ? mf_shape_insert(shape, dim, total) : mf_shape_with(shape, dim, total));
}

static void constant_pad(mf_builder *b) {
    mf_shape shape = mf_put_self(b, 0, MF_MAX_RANK);
    int64_t pad[6];
    int count =
        2 * (int)mf_rng_between(b->rng, mf_chance(b, 90) && shape.rank > 0, mf_min(shape.rank, 3));
    for (int i = 0; i < count; i++) {
        int64_t *size = &shape.sizes[shape.rank - 1 - i / 2];
        pad[i] = mf_pick_between(b, mf_chance(b, 30) ? -mf_min(*size, 2) : 0, 2);
        *size += pad[i];
    }
    mf_put_ints(b, "pad", pad, count);
    mf_put_number(b, "value", b->dtype);
    mf_state_result(b, 0, b->dtype, shape);
}

static void flip(mf_builder *b) {
    mf_put_dims(b, "dims", mf_put_self(b, 0, MF_MAX_RANK).rank);
}

// Unlike `flip`, this takes no negative dims.
static void reverse(mf_builder *b) {
    int rank = mf_put_self(b, 0, MF_MAX_RANK).rank;
    int64_t dims[MF_MAX_RANK];
    mf_pick_order(b, rank, dims);
    mf_put_ints(b, "dims", dims, mf_rng_below(b->rng, rank + 1));
}

static void repeat(mf_builder *b) {
    mf_shape shape = mf_put_self(b, 0, MF_MAX_RANK);
    while (shape.rank < 6 && mf_chance(b, 30))
        shape = mf_shape_insert(shape, 0, 1);
    mf_shape repeats = {shape.rank};
    for (int i = 0; i < shape.rank; i++) {
        bool grows = mf_shape_numel(shape) < 64 && mf_chance(b, 55);
        repeats.sizes[i] = grows ? mf_min(mf_pick_size(b), 3) : 1;
        shape.sizes[i] *= repeats.sizes[i];
    }
    mf_put_shape(b, "repeats", repeats);
    mf_state_result(b, 0, b->dtype, shape);
}

static void resize(mf_builder *b) {
    mf_shape shape = mf_put_self(b, 0, MF_MAX_RANK);
    if (mf_chance(b, 85))
        shape = mf_pick_shape(b, 0, MF_MAX_RANK);
    mf_put_shape(b, "size", shape);
    bool has_template = mf_parameter_of(b, "the_template");
    mf_put_tensor(b, "the_template", mf_chance(b, 75) ? b->dtype : mf_pick_dtype(b, MF_ANY), shape);
    mf_put_memory_format(b, shape.rank, has_template);
    mf_state_result(b, 0, b->dtype, shape);
}

static void roll(mf_builder *b) {
    int rank = mf_put_self(b, 0, MF_MAX_RANK).rank;
    int64_t dims[3], shifts[3];
    int count = rank == 0 ? 0 : (int)mf_rng_between(b->rng, 0, MF_COUNT(dims));
    for (int i = 0; i < MF_COUNT(dims); i++) {
        dims[i] = mf_draw_dim(b->rng, rank);
        shifts[i] = mf_pick_between(b, -3, 4);
    }
    mf_put_ints(b, "dims", dims, count);
    mf_put_ints(b, "shifts", shifts, count > 0 ? count : 1);
}

static void triangle(mf_builder *b) {
    mf_put_self(b, 2, MF_MAX_RANK);
    mf_put_int(b, "diagonal", mf_chance(b, 30) ? 0 : mf_pick_between(b, -4, 4));
}

const mf_generator mf_copy_generators[] = {
    {"cat", join, MF_ANY},
    {"clone", convert, MF_ANY, KEEPS_FORMAT},
    {"constant_pad_nd", constant_pad, MF_ANY},
    {"contiguous", convert, MF_ANY},
    {"convert_element_type", convert, MF_ANY},
    {"copy", copy, MF_ANY},
    {"fill", fill, MF_ANY},
    {"flip", flip, MF_COMMON},
    {"_pin_memory", convert, MF_ANY},
    {"repeat", repeat, MF_ANY},
    {"resize", resize, MF_ANY},
    {"resize_as", resize, MF_ANY},
    {"_resize_output", resize, MF_ANY},
    {"rev", reverse, MF_COMMON},
    {"roll", roll, MF_ANY},
    {"stack", join, MF_ANY, STACKS},
    {"to", convert, MF_ANY, KEEPS_FORMAT},
    {"_to_copy", convert, MF_ANY, KEEPS_FORMAT},
    {"tril", triangle, MF_SET_BUILTIN},
    {"triu", triangle, MF_SET_BUILTIN},
    {"zero", fill, MF_ANY},
    {0},
};
