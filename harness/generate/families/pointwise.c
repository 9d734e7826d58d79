// Generators for pointwise ops: operands that broadcast, each with a dtype of its own.
#include "harness/generate/families/generators.h"

enum {
    TO_FLOAT = 1 << 0, // integers give floats
    TO_BOOL = 1 << 1,
    TO_REAL = 1 << 2,
    ONE_DTYPE = 1 << 3,     // tensor operands must share a dtype
    DIVIDES = 1 << 4,       // an integer divisor must not be zero
    WRAPS_NUMBERS = 1 << 5, // Python may pass a number for a tensor
    EXACT_OUT = 1 << 6,     // the result is not cast to `out=`
};

enum { MAX_OPERANDS = 3 };

static bool is_tensor(const mf_builder *b, int position) {
    return position < b->op->schema.argument_count &&
           b->op->schema.arguments[position].type.base == MF_TYPE_TENSOR;
}

static mf_dtype result_dtype(const mf_builder *b, mf_dtype common) {
    if (b->variant & TO_BOOL)
        return MF_B8;
    if (b->variant & TO_FLOAT && mf_category_of(common) <= MF_INTEGER)
        return MF_F32;
    return b->variant & TO_REAL ? mf_dtypes[common].component : common;
}

// An in-place op must be able to cast its result to `self`.
static void restrict_in_place_dtype(mf_builder *b) {
    mf_dtype_set castable = b->dtypes;
    if (b->variant & TO_FLOAT)
        castable &= MF_INEXACT;
    if (b->variant & TO_REAL)
        castable &= MF_REALS;
    if (b->in_place && !mf_dtype_in(b->dtype, castable) && mf_chance(b, 92))
        b->dtype = mf_pick_dtype(b, castable);
}

// The main operand has the highest category, so the op takes the promoted dtype if it takes that.
static mf_dtype pick_other_dtype(mf_builder *b) {
    if (mf_chance(b, b->variant & ONE_DTYPE ? 94 : 55))
        return b->dtype;
    mf_dtype_set lower = mf_categories(MF_BOOLEAN, mf_category_of(b->dtype));
    return mf_pick_dtype(b, lower & (mf_chance(b, 80) ? b->dtypes : MF_COMMON));
}

static void put_divisor(mf_builder *b, const char *name, mf_dtype dtype, mf_shape shape) {
    if (mf_parameter_of(b, name)->type.base == MF_TYPE_SCALAR)
        mf_put_int(b, name, mf_chance(b, 25) ? -2 : mf_pick_between(b, 1, 4));
    else if (mf_dtypes[dtype].is_signed && mf_chance(b, 25))
        mf_put(b, name, mf_pick_indices(b, dtype, shape, -3, -1));
    else
        mf_put(b, name, mf_pick_indices(b, dtype, shape, 1, 4));
}

// Returns the shape that the operand adds to the result.
static mf_shape put_other(mf_builder *b, int position, const mf_shape *full) {
    const char *name = mf_nth(b, position);
    if (!*name || (mf_parameter_of(b, name)->type.optional && !mf_wants(b, name)))
        return (mf_shape){0};
    mf_dtype dtype = pick_other_dtype(b);
    mf_shape shape = {0};
    if (is_tensor(b, position) && mf_chance(b, 88))
        shape = mf_draw_broadcastable(b->rng, full);
    bool divides = b->variant & DIVIDES && position == 1 && mf_category_of(b->dtype) <= MF_INTEGER;
    if (divides && mf_chance(b, 80)) {
        put_divisor(b, name, dtype, shape);
    } else if (position > 0 && b->variant & WRAPS_NUMBERS && mf_chance(b, 12)) {
        mf_put(b, name, mf_pick_number(b, b->dtype));
        shape.rank = 0;
    } else {
        // A number may have a higher category than the tensors, if the op takes that category too.
        bool raises_category = !is_tensor(b, position) && !b->in_place && mf_chance(b, 20);
        mf_put_tensor(b, name, raises_category ? mf_draw_dtype(b->maker, b->dtypes) : dtype, shape);
    }
    return shape;
}

// Puts the operands at [first, end). Returns the shape of the result.
static mf_shape put_operands(mf_builder *b, int first, int end) {
    restrict_in_place_dtype(b);
    int main =
        b->in_place || mf_chance(b, 70) ? first : (int)mf_rng_between(b->rng, first, end - 1);
    if (!is_tensor(b, main) || b->op->schema.arguments[main].type.optional || b->variant & DIVIDES)
        main = is_tensor(b, first) || first + 1 == end ? first : first + 1;
    mf_shape result = mf_pick_shape(b, 0, MF_MAX_RANK), full = result;
    mf_put_tensor(b, mf_nth(b, main), b->dtype, result);
    if (end > first + 1 && (!b->in_place || mf_break_rule(b)) && mf_chance(b, 30)) {
        // Two-way broadcasting: the others may be larger where the main operand is 1 or absent.
        for (int i = 0, grown = 0; i < full.rank && grown < 2; i++) {
            if (full.sizes[i] == 1 && mf_chance(b, 70)) {
                full.sizes[i] = mf_draw_size(b->rng);
                grown++;
            }
        }
        if (mf_chance(b, 40))
            full = mf_shape_insert(full, 0, mf_draw_size(b->rng));
    }
    for (int position = first; position < end; position++) {
        if (position != main)
            result = mf_shape_broadcast(result, put_other(b, position, &full));
    }
    mf_state_result(b, 0, result_dtype(b, b->dtype), result);
    return result;
}

// Puts the numbers that follow the operands, such as `alpha`.
static void put_coefficients(mf_builder *b, int first) {
    for (int i = first; i < b->op->schema.argument_count; i++) {
        if (b->op->schema.arguments[i].type.base == MF_TYPE_SCALAR)
            mf_put_number(b, mf_nth(b, i), b->dtype);
    }
}

static void unary(mf_builder *b) {
    b->casts_to_out = b->variant & (TO_FLOAT | TO_BOOL) && !(b->variant & EXACT_OUT);
    put_operands(b, 0, 1);
    put_coefficients(b, 1);
}

static void binary(mf_builder *b) {
    b->casts_to_out = !(b->variant & EXACT_OUT);
    put_operands(b, 0, 2);
    put_coefficients(b, 2);
}

static void ternary(mf_builder *b) {
    b->casts_to_out = true;
    put_operands(b, 0, MAX_OPERANDS);
    put_coefficients(b, MAX_OPERANDS);
}

static void divide(mf_builder *b) {
    if (mf_wants(b, "rounding_mode")) {
        mf_put(b, "rounding_mode", mf_value_string(mf_chance(b, 50) ? "floor" : "trunc"));
        b->variant = DIVIDES | WRAPS_NUMBERS;
        b->dtypes = MF_REALS;
        if (!mf_dtype_in(b->dtype, b->dtypes) && mf_chance(b, 85))
            b->dtype = mf_pick_dtype(b, b->dtypes);
    }
    binary(b);
}

static void clamp_one_side(mf_builder *b) {
    binary(b);
    b->casts_to_out = is_tensor(b, 1);
}

static void clamp(mf_builder *b) {
    b->casts_to_out = is_tensor(b, 1);
    mf_shape result = put_operands(b, 0, MAX_OPERANDS);
    // `clamp` needs at least one bound.
    if (mf_chance(b, 85) && mf_is_left_out(b, "min") && mf_is_left_out(b, "max"))
        mf_put_tensor(b, mf_chance(b, 50) ? "min" : "max", b->dtype, result);
}

static void where(mf_builder *b) {
    if (b->op->schema.argument_count == 1) {
        mf_put_self(b, 0, MF_MAX_RANK);
        return;
    }
    mf_shape values = put_operands(b, 1, MAX_OPERANDS);
    mf_shape condition = mf_draw_broadcastable(b->rng, &values);
    if (values.rank == 0 || !(is_tensor(b, 1) || is_tensor(b, 2)))
        condition = mf_pick_shape(b, 0, MF_MAX_RANK);
    mf_put_tensor(b, "condition", mf_pick_dtype(b, MF_SET_BOOL), condition);
}

static void activation_or_gradient(mf_builder *b) {
    if (mf_parameter_of(b, "grad_output"))
        binary(b);
    else
        unary(b);
}

static void gelu(mf_builder *b) {
    activation_or_gradient(b);
    mf_put_choice(b, "approximate", (const char *const[]){"none", "tanh", NULL});
}

static void logit(mf_builder *b) {
    activation_or_gradient(b);
    mf_put_real_between(b, "eps", -0.25, 0.75);
}

// A slope or a threshold, which is seldom negative.
static void put_nonnegative(mf_builder *b, const char *name) {
    if (mf_chance(b, 85))
        mf_put_real_between(b, name, 0, 2);
}

static void shrink(mf_builder *b) {
    unary(b);
    put_nonnegative(b, "lambd");
}

static void leaky_relu_gradient(mf_builder *b) {
    binary(b);
    put_nonnegative(b, "negative_slope");
}

// The second operand comes after the numbers.
static void elu_gradient(mf_builder *b) {
    mf_shape shape = put_operands(b, 0, 1);
    put_other(b, b->op->schema.argument_count - 1, &shape);
    put_coefficients(b, 1);
    put_nonnegative(b, "alpha");
}

static void nan_to_num(mf_builder *b) {
    unary(b);
    mf_put_real_between(b, "nan", -2, 2);
    mf_put_real_between(b, "posinf", 0, 4);
    mf_put_real_between(b, "neginf", -4, 0);
}

static void polygamma(mf_builder *b) {
    put_operands(b, 1, 2);
    mf_put_int(b, "n", mf_break_rule(b) ? -1 : mf_pick_between(b, 0, 3));
}

static void round_to(mf_builder *b) {
    if (mf_parameter_of(b, "decimals") && !mf_dtype_in(b->dtype, MF_SET_FLOATS) && mf_chance(b, 75))
        b->dtype = mf_pick_dtype(b, MF_SET_FLOATS);
    unary(b);
    mf_put_int(b, "decimals", mf_pick_between(b, -1, 2));
}

enum {
    SIGNED = MF_NUMBERS | MF_SET_C32, // bool has no negative
    COMPONENTS = MF_SET_FLOATS & ~MF_DTYPE_BIT(MF_BF16),
};

const mf_generator mf_pointwise_generators[] = {
    {"abs", unary, SIGNED, TO_REAL},
    {"acos", unary, MF_COMMON, TO_FLOAT},
    {"acosh", unary, MF_COMMON, TO_FLOAT},
    {"add", binary, MF_SET_BUILTIN, WRAPS_NUMBERS},
    {"addcdiv", ternary, MF_INEXACT},
    {"addcmul", ternary, SIGNED},
    {"__and__", binary, MF_BITS},
    {"angle", unary, MF_COMMON, TO_FLOAT | TO_REAL},
    {"asin", unary, MF_COMMON, TO_FLOAT},
    {"asinh", unary, MF_COMMON, TO_FLOAT},
    {"atan", unary, MF_COMMON, TO_FLOAT},
    {"atan2", binary, MF_ORDERED, TO_FLOAT},
    {"atanh", unary, MF_COMMON, TO_FLOAT},
    {"bitwise_and", binary, MF_BITS},
    {"bitwise_left_shift", binary, MF_SET_INTS},
    {"bitwise_not", unary, MF_BITS},
    {"bitwise_or", binary, MF_BITS},
    {"bitwise_right_shift", binary, MF_SET_INTS},
    {"bitwise_xor", binary, MF_BITS},
    {"ceil", unary, MF_REALS},
    {"celu", unary, MF_SET_FLOATS},
    {"clamp", clamp, MF_REALS},
    {"clamp_max", clamp_one_side, MF_ORDERED},
    {"clamp_min", clamp_one_side, MF_ORDERED},
    {"complex", binary, COMPONENTS, ONE_DTYPE},
    {"copysign", binary, MF_ORDERED, TO_FLOAT},
    {"cos", unary, MF_COMMON, TO_FLOAT},
    {"cosh", unary, MF_COMMON, TO_FLOAT},
    {"deg2rad", unary, MF_ORDERED, TO_FLOAT},
    {"digamma", unary, MF_ORDERED, TO_FLOAT},
    {"div", divide, MF_COMMON, TO_FLOAT | WRAPS_NUMBERS},
    {"elu", unary, MF_SET_FLOATS},
    {"elu_backward", elu_gradient, MF_SET_FLOATS},
    {"eq", binary, MF_SET_BUILTIN, TO_BOOL},
    {"erf", unary, MF_ORDERED, TO_FLOAT},
    {"erfc", unary, MF_ORDERED, TO_FLOAT},
    {"erfinv", unary, MF_ORDERED, TO_FLOAT},
    {"exp", unary, MF_COMMON, TO_FLOAT},
    {"exp2", unary, MF_COMMON, TO_FLOAT},
    {"expm1", unary, MF_COMMON, TO_FLOAT},
    {"floor", unary, MF_REALS},
    {"floor_divide", binary, MF_REALS, DIVIDES | WRAPS_NUMBERS},
    {"fma", ternary, MF_NUMBERS},
    {"fmax", binary, MF_ORDERED},
    {"fmin", binary, MF_ORDERED},
    {"fmod", binary, MF_REALS, DIVIDES},
    {"frac", unary, MF_SET_FLOATS},
    {"gcd", binary, MF_SET_INTS},
    {"ge", binary, MF_ORDERED, TO_BOOL},
    {"gelu", gelu, MF_SET_FLOATS},
    {"gelu_backward", gelu, MF_SET_FLOATS},
    {"gt", binary, MF_ORDERED, TO_BOOL},
    {"hardshrink", shrink, MF_SET_FLOATS},
    {"hardshrink_backward", binary, MF_SET_FLOATS},
    {"hardsigmoid", unary, MF_SET_FLOATS},
    {"hardsigmoid_backward", binary, MF_SET_FLOATS},
    {"hardswish", unary, MF_SET_FLOATS},
    {"hardswish_backward", binary, MF_SET_FLOATS},
    {"hardtanh", unary, MF_REALS},
    {"hardtanh_backward", binary, MF_SET_FLOATS},
    {"heaviside", binary, MF_ORDERED, ONE_DTYPE | EXACT_OUT},
    {"hypot", binary, MF_SET_FLOATS},
    {"i0", unary, MF_ORDERED, TO_FLOAT},
    {"igamma", binary, MF_SET_FLOATS},
    {"igammac", binary, MF_SET_FLOATS},
    {"isfinite", unary, MF_SET_BUILTIN, TO_BOOL},
    {"isinf", unary, MF_SET_BUILTIN, TO_BOOL | EXACT_OUT},
    {"isnan", unary, MF_SET_BUILTIN, TO_BOOL | EXACT_OUT},
    {"isneginf", unary, MF_ORDERED, TO_BOOL | EXACT_OUT},
    {"isposinf", unary, MF_ORDERED, TO_BOOL | EXACT_OUT},
    {"isreal", unary, MF_SET_BUILTIN, TO_BOOL},
    {"lcm", binary, MF_SET_INTS},
    {"le", binary, MF_ORDERED, TO_BOOL},
    {"leaky_relu", unary, MF_SET_FLOATS},
    {"leaky_relu_backward", leaky_relu_gradient, MF_SET_FLOATS},
    {"lerp", ternary, MF_INEXACT, ONE_DTYPE},
    {"lgamma", unary, MF_ORDERED, TO_FLOAT},
    {"log", unary, MF_COMMON, TO_FLOAT},
    {"log10", unary, MF_COMMON, TO_FLOAT},
    {"log1p", unary, MF_COMMON, TO_FLOAT},
    {"log2", unary, MF_COMMON, TO_FLOAT},
    {"log_sigmoid_backward", ternary, MF_SET_FLOATS, ONE_DTYPE},
    {"log_sigmoid_forward", unary, MF_SET_FLOATS},
    {"logaddexp", binary, MF_INEXACT},
    {"logaddexp2", binary, MF_SET_FLOATS},
    {"logical_and", binary, MF_COMMON, TO_BOOL},
    {"logical_not", unary, MF_COMMON, TO_BOOL},
    {"logical_or", binary, MF_COMMON, TO_BOOL},
    {"logical_xor", binary, MF_COMMON, TO_BOOL},
    {"logit", logit, MF_ORDERED, TO_FLOAT},
    {"__lshift__", binary, MF_SET_INTS},
    {"logit_backward", logit, MF_SET_FLOATS},
    {"lt", binary, MF_ORDERED, TO_BOOL},
    {"maximum", binary, MF_ORDERED},
    {"minimum", binary, MF_ORDERED},
    {"mish", unary, MF_SET_FLOATS},
    {"mish_backward", binary, MF_SET_FLOATS},
    {"mul", binary, MF_SET_BUILTIN, WRAPS_NUMBERS},
    {"nan_to_num", nan_to_num, MF_COMMON},
    {"ne", binary, MF_SET_BUILTIN, TO_BOOL},
    {"neg", unary, SIGNED},
    {"nextafter", binary, MF_SET_FLOATS},
    {"__or__", binary, MF_BITS},
    {"polar", binary, COMPONENTS, ONE_DTYPE},
    {"polygamma", polygamma, MF_ORDERED, TO_FLOAT},
    {"pow", binary, MF_NUMBERS},
    {"_prelu_kernel", binary, MF_SET_FLOATS, ONE_DTYPE},
    {"_prelu_kernel_backward", ternary, MF_SET_FLOATS, ONE_DTYPE},
    {"rad2deg", unary, MF_ORDERED, TO_FLOAT},
    {"reciprocal", unary, MF_COMMON, TO_FLOAT},
    {"relu", unary, MF_REALS},
    {"remainder", binary, MF_REALS, DIVIDES},
    {"round", round_to, MF_REALS},
    {"__rshift__", binary, MF_SET_INTS},
    {"rsqrt", unary, MF_COMMON, TO_FLOAT},
    {"rsub", binary, SIGNED},
    {"selu", unary, MF_SET_FLOATS},
    {"sgn", unary, MF_SET_BUILTIN},
    {"sigmoid", unary, MF_COMMON, TO_FLOAT},
    {"sigmoid_backward", binary, MF_INEXACT},
    {"sign", unary, MF_ORDERED},
    {"signbit", unary, MF_ORDERED, TO_BOOL | EXACT_OUT},
    {"silu", unary, MF_INEXACT},
    {"silu_backward", binary, MF_INEXACT},
    {"sin", unary, MF_COMMON, TO_FLOAT},
    {"sinc", unary, MF_COMMON, TO_FLOAT},
    {"sinh", unary, MF_COMMON, TO_FLOAT},
    {"softplus", unary, MF_SET_FLOATS},
    {"softplus_backward", binary, MF_SET_FLOATS},
    {"softshrink", shrink, MF_SET_FLOATS},
    {"softshrink_backward", binary, MF_SET_FLOATS},
    {"special_i1", unary, MF_ORDERED, TO_FLOAT},
    {"sqrt", unary, MF_COMMON, TO_FLOAT},
    {"square", unary, MF_COMMON},
    {"sub", binary, SIGNED, WRAPS_NUMBERS},
    {"tan", unary, MF_COMMON, TO_FLOAT},
    {"tanh", unary, MF_COMMON, TO_FLOAT},
    {"tanh_backward", binary, MF_INEXACT},
    {"threshold", unary, MF_REALS},
    {"threshold_backward", binary, MF_REALS},
    {"true_divide", binary, MF_COMMON, TO_FLOAT | WRAPS_NUMBERS},
    {"trunc", unary, MF_REALS},
    {"where", where, MF_SET_BUILTIN},
    {"xlogy", binary, MF_ORDERED, TO_FLOAT},
    {"__xor__", binary, MF_BITS},
    {0},
};
