// Generators for constructors: from a size, like a tensor, or from both.
#include "harness/generate/families/generators.h"

static void put_strides(mf_builder *b, mf_shape shape) {
    mf_input layout = mf_input_contiguous(b->dtype, shape.rank, shape.sizes);
    mf_draw_layout(b->rng, &layout, false);
    mf_put_ints(b, "stride", layout.strides, shape.rank);
}

static void construct(mf_builder *b) {
    bool has_self = mf_parameter_of(b, "self"), has_size = mf_parameter_of(b, "size");
    mf_shape shape = {0};
    if (has_self) {
        // With `dtype=`, the op takes a `self` of any dtype.
        if (mf_parameter_of(b, "dtype") && mf_chance(b, 15))
            b->dtype = mf_pick_dtype(b, MF_ANY);
        shape = mf_put_self(b, 0, MF_MAX_RANK);
    }
    if (has_size) {
        shape = mf_pick_shape(b, 0, MF_MAX_RANK);
        mf_put_shape(b, "size", shape);
    }
    if (mf_parameter_of(b, "stride"))
        put_strides(b, shape);
    mf_dtype usual = has_self || b->op->form == MF_FORM_OUT ? b->dtype : MF_F32;
    b->dtype = mf_put_dtype(b, "dtype", b->dtypes, usual);
    mf_put_number(b, "fill_value", b->dtype);
    mf_put_number(b, "s", b->dtype);
    mf_put_memory_format(b, shape.rank, !has_size);
    mf_state_result(b, 0, b->dtype, shape);
}

static void random_integers(mf_builder *b) {
    construct(b);
    mf_put_tensor(b, "seed", MF_I64, (mf_shape){0});
    int64_t low = 0;
    if (mf_parameter_of(b, "low"))
        low = mf_pick_between(b, mf_dtypes[b->dtype].is_signed ? -3 : 0, b->dtype == MF_B8 ? 1 : 3);
    mf_put_int(b, "low", low);
    int64_t least = low + !mf_break_rule(b);
    mf_put_int(b, "high", mf_pick_between(b, least, b->dtype == MF_B8 ? 2 : 9));
}

static void permuted(mf_builder *b) {
    construct(b);
    int64_t order[MF_MAX_RANK];
    mf_pick_order(b, b->args[0].count, order);
    mf_put_ints(b, "physical_layout", order, b->args[0].count);
}

static void eye(mf_builder *b) {
    mf_put_int(b, "n", mf_pick_size(b));
    mf_put_int(b, "m", mf_break_rule(b) ? -1 : mf_pick_size(b));
    mf_put_dtype(b, "dtype", b->dtypes, MF_F32);
}

static void linspace(mf_builder *b) {
    mf_dtype dtype = mf_put_dtype(b, "dtype", b->dtypes, MF_F32);
    mf_put_number(b, "start", dtype);
    mf_put_number(b, "end", dtype);
    mf_put_int(b, "steps", mf_pick_between(b, -mf_break_rule(b), 9));
}

static void put_bound(mf_builder *b, const char *name, int64_t value, bool fractional) {
    if (fractional && mf_chance(b, 70))
        mf_put_real(b, name, (double)value / 2);
    else
        mf_put_int(b, name, fractional ? value / 2 : value);
}

static void arange(mf_builder *b) {
    bool fractional = mf_chance(b, 35);
    int64_t start = mf_parameter_of(b, "start") ? mf_pick_between(b, -4, 6) : 0;
    int64_t step = mf_parameter_of(b, "step") ? mf_pick_between(b, 1, 3) : 1;
    int64_t length = mf_pick_between(b, 0, 9);
    int sign = mf_parameter_of(b, "step") && mf_chance(b, 30) ? -1 : 1;
    put_bound(b, "start", start, fractional);
    put_bound(b, "end", start + sign * length, fractional);
    put_bound(b, "step", sign * step * (fractional && mf_chance(b, 70) ? 2 : 1), fractional);
    mf_put_dtype(b, "dtype", b->dtypes, MF_I64);
    mf_state_result(b, 0, b->dtype, (mf_shape){1, {(length + step - 1) / step}});
}

static void iota(mf_builder *b) {
    int64_t step = mf_pick_between(b, 1, 3);
    mf_put_int(b, "length", mf_pick_size(b));
    mf_put_int(b, "start", mf_pick_between(b, -2, 4));
    mf_put_int(b, "step", mf_chance(b, 25) ? -step : step);
    mf_put(b, "dtype", mf_value_dtype(b->dtype));
    mf_put(b, "requires_grad", mf_value_bool(mf_break_rule(b)));
}

static void randperm(mf_builder *b) {
    int64_t count = mf_pick_size(b);
    mf_put_int(b, "n", count);
    mf_put_dtype(b, "dtype", b->dtypes, MF_I64);
    mf_state_result(b, 0, b->dtype, (mf_shape){1, {count}});
}

const mf_generator mf_factory_generators[] = {
    {"arange", arange, MF_REALS},
    {"empty", construct, MF_ANY},
    {"empty_like", construct, MF_ANY},
    {"empty_permuted", permuted, MF_ANY},
    {"empty_strided", construct, MF_ANY},
    {"eye", eye, MF_COMMON},
    {"full", construct, MF_ANY},
    {"full_like", construct, MF_ANY},
    {"inductor_randint", random_integers, MF_DTYPE_BIT(MF_I64)},
    {"iota", iota, MF_SET_INTS},
    {"linspace", linspace, MF_NUMBERS},
    {"new_empty", construct, MF_ANY},
    {"new_empty_strided", construct, MF_ANY},
    {"new_full", construct, MF_ANY},
    {"new_ones", construct, MF_ANY},
    {"new_zeros", construct, MF_ANY},
    {"ones", construct, MF_ANY},
    {"ones_like", construct, MF_ANY},
    {"rand", construct, MF_INEXACT | MF_SET_C32},
    {"rand_like", construct, MF_INEXACT | MF_SET_C32},
    {"randint", random_integers, MF_ORDERED},
    {"randint_like", random_integers, MF_ORDERED},
    {"randn", construct, MF_INEXACT | MF_SET_C32},
    {"randn_like", construct, MF_INEXACT | MF_SET_C32},
    {"randperm", randperm, MF_REALS},
    {"scalar_tensor", construct, MF_ANY},
    {"zeros", construct, MF_ANY},
    {"zeros_like", construct, MF_ANY},
    {0},
};
