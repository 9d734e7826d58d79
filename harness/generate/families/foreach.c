// Generators for the `_foreach_` ops, which apply one op to the items at each position of their
// lists.
#include <math.h>

#include "harness/generate/families/generators.h"

enum { MAX_ITEMS = 4 };
enum { ONE_DTYPE = 1 };

typedef struct list_items {
    int count;
    mf_dtype dtypes[MAX_ITEMS], lowest;
    mf_shape shapes[MAX_ITEMS];
} list_items;

static list_items put_first_list(mf_builder *b) {
    static const int8_t counts[] = {1, 1, 1, 2, 2, 2, 2, 3, 3, MAX_ITEMS};
    list_items all = {.count = mf_break_rule(b) ? 0 : MF_RNG_PICK(b->rng, counts),
                      .lowest = b->dtype};
    mf_value list = mf_value_list(b->maker->arena, all.count);
    for (int i = 0; i < all.count; i++) {
        if (i > 0 && mf_chance(b, 25))
            b->dtype = mf_pick_dtype(b, b->dtypes);
        if (mf_category_of(b->dtype) < mf_category_of(all.lowest))
            all.lowest = b->dtype;
        all.dtypes[i] = b->dtype;
        all.shapes[i] = mf_pick_shape(b, 0, 4);
        list.items[i] = mf_pick_tensor(b, b->dtype, all.shapes[i], b->in_place);
    }
    mf_put(b, mf_nth(b, 0), list);
    return all;
}

static mf_value pick_item(mf_builder *b, const mf_parameter *list, mf_dtype dtype, mf_shape shape) {
    if (list->type.base == MF_TYPE_SCALAR)
        return mf_pick_number(b, dtype);
    if (list->is_out)
        return mf_pick_tensor(b, dtype, shape, true);
    if (b->variant != ONE_DTYPE && mf_chance(b, 20))
        dtype = mf_pick_dtype(b, b->dtypes & mf_categories(MF_BOOLEAN, mf_category_of(dtype)));
    return mf_pick_tensor(b, dtype, mf_draw_broadcastable(b->rng, &shape), false);
}

static void put_matching(mf_builder *b, const mf_parameter *parameter, const list_items *all) {
    mf_base_type base = parameter->type.base;
    if (base != MF_TYPE_TENSOR && base != MF_TYPE_SCALAR)
        return;
    if (parameter->type.is_list) {
        mf_value list = mf_value_list(b->maker->arena, all->count);
        for (int i = 0; i < all->count; i++)
            list.items[i] = pick_item(b, parameter, all->dtypes[i], all->shapes[i]);
        mf_put(b, parameter->name, list);
    } else if (strcmp(parameter->name, "scalars") == 0) {
        mf_put_indices(b, "scalars", all->lowest, (mf_shape){1, {all->count}}, 4);
    } else {
        mf_put_number(b, parameter->name, all->lowest);
    }
}

static void each(mf_builder *b) {
    list_items all = put_first_list(b);
    for (int i = 1; i < b->op->schema.argument_count; i++)
        put_matching(b, &b->op->schema.arguments[i], &all);
}

// For an op that turns integers into floats. Its in-place and out= forms cannot take integers.
static void each_to_float(mf_builder *b) {
    if (b->op->form != MF_FORM_FUNCTIONAL) {
        b->dtypes &= MF_INEXACT;
        b->dtype = mf_pick_dtype(b, b->dtypes);
    }
    each(b);
}

static void norm(mf_builder *b) {
    put_first_list(b);
    if (mf_wants(b, "ord"))
        mf_put_int(b, "ord", mf_pick_between(b, -1, 3));
    if (mf_chance(b, 20))
        mf_put_real(b, "ord", mf_chance(b, 60) ? (double)INFINITY : 1.5);
    if (mf_chance(b, 25))
        mf_put(b, "dtype",
               mf_value_dtype(mf_category_of(b->dtype) == MF_COMPLEX ? MF_C128 : MF_F64));
}

const mf_generator mf_foreach_generators[] = {
    {"_foreach_abs", each, MF_NUMBERS},
    {"_foreach_add", each, MF_COMMON},
    {"_foreach_addcdiv", each, MF_INEXACT},
    {"_foreach_addcmul", each, MF_NUMBERS},
    {"_foreach_copy", each, MF_SET_BUILTIN},
    {"_foreach_div", each_to_float, MF_COMMON},
    {"_foreach_lerp", each, MF_INEXACT, ONE_DTYPE},
    {"_foreach_mul", each, MF_COMMON},
    {"_foreach_neg", each, MF_NUMBERS},
    {"_foreach_norm", norm, MF_INEXACT},
    {"_foreach_sqrt", each_to_float, MF_COMMON},
    {"_foreach_sub", each, MF_NUMBERS},
    {"_foreach_zero", each, MF_SET_BUILTIN},
    {0},
};
