// Which operands of which ops promote, and to what.
#include "harness/check/promote/rules.h"

const mf_promotion_rule mf_promotion_rules[] = {
    {"acos acosh asin asinh atan atanh cos cosh deg2rad digamma erf erfc erfinv exp exp2 expm1 i0 "
     "lgamma log log10 log1p log2 logit logsumexp rad2deg reciprocal rsqrt sigmoid sin sinc sinh "
     "special_i1 sqrt tan tanh",
     1, MF_PROMOTES_INT_TO_FLOAT},
    {"abs", 1, MF_PROMOTES_TO_COMMON, MF_GIVES_REAL},
    {"logical_not", 1, MF_PROMOTES_TO_COMMON, MF_GIVES_BOOL},
    {"square", 1, MF_PROMOTES_BOOL_TO_LONG},
    {"cat stack", 1, MF_PROMOTES_TO_COMMON},
    {"cumprod cumsum prod sum", 1, MF_PROMOTES_INT_TO_LONG, MF_OBEYS_DTYPE},
    {"mean", 1, MF_PROMOTES_TO_COMMON, MF_OBEYS_DTYPE | MF_WIDENS_OPERAND},

    {"add bitwise_and bitwise_left_shift bitwise_or bitwise_right_shift bitwise_xor clamp_max "
     "clamp_min fmax fmin fmod gcd hypot igamma igammac lcm logaddexp logaddexp2 "
     "maximum minimum mse_loss nextafter outer remainder rsub smooth_l1_loss sub __lshift__ "
     "__rshift__ hardsigmoid_backward hardswish_backward sigmoid_backward tanh_backward",
     2, MF_PROMOTES_TO_COMMON},
    {"floor_divide mul", 2, MF_PROMOTES_TO_COMMON, MF_WIDENS_SCALAR},
    {"div true_divide", 2, MF_PROMOTES_INT_TO_FLOAT, MF_WIDENS_SCALAR},
    {"atan2 copysign xlogy", 2, MF_PROMOTES_INT_TO_FLOAT},
    {"pow", 2, MF_PROMOTES_TO_COMMON, MF_KEEPS_NUMBERS},
    {"eq ge gt le logical_and logical_or logical_xor lt ne", 2, MF_PROMOTES_TO_COMMON,
     MF_GIVES_BOOL},
    {"l1_loss", 2, MF_PROMOTES_TO_COMMON, MF_GIVES_REAL},
    {"copy", 2, MF_PROMOTES_TO_FIRST},
    {"where", 2, MF_PROMOTES_TO_COMMON, MF_SKIPS_FIRST},

    {"addcdiv addcmul", 3, MF_PROMOTES_TO_COMMON},
    {"addr", 3, MF_PROMOTES_TO_COMMON, MF_IGNORES_RANKS},
    {"clamp", 3, MF_PROMOTES_TO_COMMON, MF_READS_REAL_PART},

    {"_foreach_sqrt", 1, MF_PROMOTES_INT_TO_FLOAT, MF_WORKS_ON_LISTS},
    {"_foreach_add _foreach_sub", 2, MF_PROMOTES_TO_COMMON, MF_WORKS_ON_LISTS},
    {"_foreach_mul", 2, MF_PROMOTES_TO_COMMON, MF_WORKS_ON_LISTS | MF_WIDENS_SCALAR},
    {"_foreach_div", 2, MF_PROMOTES_INT_TO_FLOAT, MF_WORKS_ON_LISTS | MF_WIDENS_SCALAR},
    {"_foreach_copy", 2, MF_PROMOTES_TO_FIRST, MF_WORKS_ON_LISTS},
    {"_foreach_addcdiv _foreach_addcmul", 3, MF_PROMOTES_TO_COMMON, MF_WORKS_ON_LISTS},
};

const int mf_promotion_rule_count = MF_COUNT(mf_promotion_rules);

static bool has_word(const char *words, const char *word) {
    size_t length = strlen(word);
    for (const char *at = words; (at = strstr(at, word)); at += length) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    }
    return false;
}

const mf_promotion_rule *mf_promotion_rule_of(const mf_op *op) {
    for (int i = 0; *op->family && i < mf_promotion_rule_count; i++) {
        if (has_word(mf_promotion_rules[i].bases, op->base))
            return &mf_promotion_rules[i];
    }
    return NULL;
}

mf_dtype mf_dtype_of_number(mf_category category) {
    static const mf_dtype dtypes[] = {MF_B8, MF_I64, MF_F32, MF_C64};
    return dtypes[category];
}

static mf_dtype complex_of(mf_dtype real) {
    return real == MF_F16 ? MF_C32 : real == MF_F64 ? MF_C128 : MF_C64;
}

// The dtype that two dtypes promote to, as `torch.promote_types` gives it.
static mf_dtype promote_types(mf_dtype a, mf_dtype b) {
    const mf_dtype_traits *x = &mf_dtypes[a], *y = &mf_dtypes[b];
    if (a == b)
        return a;
    if (x->category < y->category)
        return promote_types(b, a);
    if (x->category == MF_COMPLEX)
        return complex_of(promote_types(x->component, y->component));
    if (x->category > y->category)
        return a;
    if (x->size != y->size)
        return x->size > y->size ? a : b;
    // What is left is u8 with i8, or f16 with bf16, where neither holds the other.
    return x->category == MF_INTEGER ? MF_I16 : MF_F32;
}

void mf_tally_dtype(mf_dtype_tally *tally, mf_operand_priority priority, mf_dtype dtype) {
    tally->widest[priority] =
        tally->seen[priority] ? promote_types(tally->widest[priority], dtype) : dtype;
    tally->seen[priority] = true;
}

mf_dtype mf_common_dtype(const mf_dtype_tally *tally, mf_promotion_kind kind) {
    mf_dtype common = MF_B8;
    for (int priority = MF_PRIORITY_NUMBER; priority <= MF_PRIORITY_TENSOR; priority++) {
        mf_dtype own = tally->widest[priority];
        if (!tally->seen[priority])
            continue;
        if (mf_dtypes[own].category >= mf_dtypes[common].category)
            common = own;
        else if (mf_dtypes[own].category == MF_FLOATING)
            common = complex_of(own);
    }
    bool is_integral = mf_dtypes[common].category <= MF_INTEGER;
    if (is_integral && kind == MF_PROMOTES_INT_TO_FLOAT)
        return MF_F32;
    if ((is_integral && kind == MF_PROMOTES_INT_TO_LONG) ||
        (common == MF_B8 && kind == MF_PROMOTES_BOOL_TO_LONG))
        return MF_I64;
    return common;
}

mf_dtype mf_promoted_result(const mf_promotion_rule *rule, mf_dtype common) {
    if (rule->flags & MF_GIVES_BOOL)
        return MF_B8;
    return rule->flags & MF_GIVES_REAL ? mf_dtypes[common].component : common;
}
