// Generators for Python's arithmetic on sizes, and for the assertions about them.
#include "harness/generate/families/generators.h"

static void put_operand(mf_builder *b, const char *name) {
    if (mf_chance(b, 75))
        mf_put_int(b, name, mf_pick_between(b, -3, 4));
    else
        mf_put_tensor(b, name, MF_F64, (mf_shape){0});
    if (mf_is_left_out(b, name))
        mf_put_int(b, name, mf_draw_scalar(b->rng, MF_INTEGER).integer);
}

static void arithmetic(mf_builder *b) {
    put_operand(b, "a");
    put_operand(b, "b");
}

static void assertion(mf_builder *b) {
    put_operand(b, "self");
    mf_put(b, "assert_msg", mf_value_string("it holds"));
}

static void constrain(mf_builder *b) {
    int64_t size = mf_pick_size(b);
    size -= mf_break_rule(b);
    mf_put_int(b, "size", size);
    if (mf_wants(b, "min"))
        mf_put_int(b, "min", size - mf_rng_below(b->rng, 3));
    if (mf_wants(b, "max"))
        mf_put_int(b, "max", mf_max(size, 3) + mf_rng_below(b->rng, 2));
}

const mf_generator mf_operator_generators[] = {
    {"_assert_scalar", assertion},
    {"operator.add", arithmetic},
    {"operator.eq", arithmetic},
    {"operator.floordiv", arithmetic},
    {"operator.ge", arithmetic},
    {"operator.gt", arithmetic},
    {"operator.le", arithmetic},
    {"operator.lt", arithmetic},
    {"operator.max", arithmetic},
    {"operator.min", arithmetic},
    {"operator.mod", arithmetic},
    {"operator.mul", arithmetic},
    {"operator.ne", arithmetic},
    {"operator.neg", arithmetic},
    {"operator.sub", arithmetic},
    {"sym_constrain_range", constrain},
    {"sym_constrain_range_for_size", constrain},
    {0},
};
