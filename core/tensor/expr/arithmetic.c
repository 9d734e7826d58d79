// Arithmetic on sizes, which keeps expressions simplified and in their canonical form.
// Within this file, the invalid size also stands for a result that is too large to keep.
#include "core/tensor/expr/expr.h"

static mf_size apply(mf_operator operation, mf_size a, mf_size b);

static int node_count_of(mf_size size) {
    return size.expr ? size.expr->node_count : 0;
}

static mf_size new_operation(mf_shape_env *env, mf_operator operation, mf_size a, mf_size b) {
    mf_atom atom = {.symbol = -1,
                    .operation = operation,
                    .left = a,
                    .right = b,
                    .node_count = 1 + node_count_of(a) + node_count_of(b),
                    .has_unbacked = mf_size_has_unbacked(a) || mf_size_has_unbacked(b),
                    .range = mf_operation_range(operation, mf_size_range(a), mf_size_range(b))};
    if (atom.range.low == atom.range.high)
        return mf_int(atom.range.low);
    if (!atom.has_unbacked &&
        !mf_apply_to_integers(operation, mf_size_hint(a), mf_size_hint(b), &atom.hint))
        return mf_invalid_size();
    return mf_intern_atom(env, &atom);
}

static mf_size ring_operation(mf_shape_env *env, mf_operator operation, mf_size a, mf_size b) {
    mf_polynomial left, right, product;
    mf_expand(a, &left);
    mf_expand(b, &right);
    if (operation != MF_MUL) {
        mf_polynomial_add(&left, &right, operation == MF_ADD ? 1 : -1);
        return mf_intern(env, &left);
    }
    mf_polynomial_clear(&product);
    mf_polynomial_add_product(&product, &left, &right);
    return mf_intern(env, &product);
}

static mf_size extremum(mf_shape_env *env, mf_operator operation, mf_size a, mf_size b) {
    if (mf_prove_le(a, b))
        return operation == MF_MIN ? a : b;
    if (mf_prove_le(b, a))
        return operation == MF_MIN ? b : a;
    bool in_order = !a.expr || (b.expr && a.expr->serial < b.expr->serial);
    return new_operation(env, operation, in_order ? a : b, in_order ? b : a);
}

// A division written as `whole + (factor*numerator)/(factor*denominator)`.
typedef struct division {
    mf_polynomial whole, numerator, denominator, factor;
} division;

// With a constant divisor, moves whole multiples of it from the numerator's constant term to
// `whole`, which leaves that term in [0, divisor).
static void carry_constant(division *d) {
    int64_t constant = mf_polynomial_constant(&d->numerator), carried, kept;
    int64_t divisor = mf_polynomial_constant(&d->denominator);
    mf_apply_to_integers(MF_FLOOR_DIV, constant, divisor, &carried);
    mf_apply_to_integers(MF_MOD, constant, divisor, &kept);
    mf_polynomial_add_constant(&d->whole, carried);
    mf_polynomial_add_constant(&d->numerator, -constant);
    mf_polynomial_add_constant(&d->numerator, kept);
}

static void take_out_whole_part(division *d) {
    mf_polynomial remainder;
    mf_polynomial_divide(&d->numerator, &d->denominator, &d->whole, &remainder);
    // An inexact division by a sum leaves a remainder that is no simpler.
    if (remainder.overflowed || (remainder.count && d->denominator.count > 1)) {
        mf_polynomial_clear(&d->whole);
        return;
    }
    d->numerator = remainder;
    if (d->denominator.terms[0].degree == 0)
        carry_constant(d);
}

static void take_out_common_factor(division *d) {
    mf_term factor = {0};
    for (int i = 0; i < d->numerator.count; i++)
        mf_term_keep_common(&factor, &d->numerator.terms[i]);
    for (int i = 0; i < d->denominator.count; i++)
        mf_term_keep_common(&factor, &d->denominator.terms[i]);
    mf_polynomial_cancel(&d->numerator, &factor);
    mf_polynomial_cancel(&d->denominator, &factor);
    if (d->denominator.terms[0].coefficient < 0) {
        mf_polynomial_negate(&d->numerator);
        mf_polynomial_negate(&d->denominator);
        factor.coefficient = -factor.coefficient;
    }
    mf_polynomial_clear(&d->factor);
    mf_polynomial_add_term(&d->factor, &factor);
}

// Divides operands whose whole part and common factor have been taken out.
static mf_size divide_reduced(mf_shape_env *env, mf_operator operation, mf_size a, mf_size b) {
    if (mf_size_is_invalid(a) || mf_size_is_invalid(b) || (!a.expr && !b.expr))
        return apply(operation, a, b);
    if (mf_size_same(a, mf_int(0)) || (mf_prove_le(mf_int(0), a) && mf_known(mf_lt(a, b))))
        return operation == MF_MOD ? a : mf_int(0);
    const mf_atom *inner = mf_size_atom(a);
    int64_t both;
    if (operation == MF_FLOOR_DIV && inner && inner->symbol < 0 &&
        inner->operation == MF_FLOOR_DIV && !inner->right.expr && !b.expr &&
        !__builtin_mul_overflow(inner->right.value, b.value, &both))
        return apply(MF_FLOOR_DIV, inner->left, mf_int(both));
    return new_operation(env, operation, a, b);
}

static mf_size divide(mf_shape_env *env, mf_operator operation, mf_size a, mf_size b) {
    division d;
    mf_expand(a, &d.numerator);
    mf_expand(b, &d.denominator);
    if (d.numerator.overflowed || d.denominator.count == 0)
        return mf_invalid_size();
    take_out_whole_part(&d);
    take_out_common_factor(&d);
    mf_size part = divide_reduced(env, operation, mf_intern(env, &d.numerator),
                                  mf_intern(env, &d.denominator));
    if (operation == MF_MOD)
        return apply(MF_MUL, mf_intern(env, &d.factor), part);
    return apply(MF_ADD, mf_intern(env, &d.whole), part);
}

static mf_size apply(mf_operator operation, mf_size a, mf_size b) {
    if (mf_size_is_invalid(a) || mf_size_is_invalid(b))
        return mf_invalid_size();
    if (!a.expr && !b.expr) {
        int64_t result;
        return mf_apply_to_integers(operation, a.value, b.value, &result) ? mf_int(result)
                                                                          : mf_invalid_size();
    }
    mf_shape_env *env = mf_env_of(a, b);
    if (operation == MF_MIN || operation == MF_MAX)
        return extremum(env, operation, a, b);
    if (operation == MF_FLOOR_DIV || operation == MF_MOD)
        return divide(env, operation, a, b);
    return ring_operation(env, operation, a, b);
}

static bool mentions_replaced(mf_size size) {
    const mf_expr *expr = size.expr;
    for (int t = 0; expr && t < expr->count; t++) {
        for (int i = 0; i < expr->terms[t].degree; i++) {
            const mf_atom *atom = &expr->env->state->atoms[expr->terms[t].atoms[i]];
            if (atom->replaced || mentions_replaced(atom->left) || mentions_replaced(atom->right))
                return true;
        }
    }
    return false;
}

static mf_size substitute_atom(mf_shape_env *env, int index) {
    mf_atom atom = env->state->atoms[index];
    if (atom.replaced)
        return atom.replacement;
    if (atom.symbol >= 0)
        return env->symbols[atom.symbol].size;
    mf_size left = mf_substitute(atom.left);
    return apply(atom.operation, left, mf_substitute(atom.right));
}

static mf_size substitute_once(const mf_expr *expr) {
    mf_size sum = mf_int(0);
    for (const mf_term *term = expr->terms; term < expr->terms + expr->count; term++) {
        mf_size product = mf_int(term->coefficient);
        for (int i = 0; i < term->degree; i++)
            product = apply(MF_MUL, product, substitute_atom(expr->env, term->atoms[i]));
        sum = apply(MF_ADD, sum, product);
    }
    return sum;
}

mf_size mf_substitute(mf_size size) {
    enum { ROUNDS = 4 }; // a replacement may itself have been replaced since
    if (!size.expr || mf_size_is_invalid(size) || !size.expr->env->state->has_replacements)
        return size;
    for (int round = 0; round < ROUNDS && mentions_replaced(size); round++) {
        mf_size rewritten = substitute_once(size.expr);
        if (mf_size_is_invalid(rewritten))
            break;
        size = rewritten;
    }
    return size;
}

mf_size mf_size_apply(mf_operator operation, mf_size a, mf_size b) {
    if (operation != MF_ADD && operation != MF_SUB && operation != MF_MUL) {
        a = mf_substitute(a);
        b = mf_substitute(b);
    }
    bool divides = operation == MF_FLOOR_DIV || operation == MF_MOD;
    if (divides && !mf_size_has_unbacked(b) && mf_size_hint(b) == 0) {
        mf_decide(mf_eq(b, mf_int(0)));
        return mf_invalid_size();
    }
    mf_size result = apply(operation, a, b);
    if (!mf_size_is_invalid(result) || mf_size_is_invalid(a) || mf_size_is_invalid(b))
        return result;
    // Simplifying a division negates its operands, which overflows for INT64_MIN. Any other result
    // may be short enough once the symbols whose values are known are replaced.
    if (divides && (a.expr || b.expr))
        result = new_operation(mf_env_of(a, b), operation, a, b);
    else
        result = apply(operation, mf_substitute(a), mf_substitute(b));
    if (!mf_size_is_invalid(result))
        return result;
    // The result is too large to keep as an expression, so specialize the operands to integers.
    int64_t left, right;
    if (!mf_size_pin(a, &left) || !mf_size_pin(b, &right))
        return mf_invalid_size();
    return apply(operation, mf_int(left), mf_int(right));
}
