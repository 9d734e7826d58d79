// The value of a size or a condition, given values for its symbols.
#include "core/tensor/expr/expr.h"

static bool divide_down(int64_t a, int64_t b, int64_t *quotient) {
    if (b == 0 || (a == INT64_MIN && b == -1))
        return false;
    *quotient = a / b - (a % b != 0 && (a < 0) != (b < 0));
    return true;
}

static bool modulo(int64_t a, int64_t b, int64_t *result) {
    if (b == 0)
        return false;
    int64_t remainder = b == -1 ? 0 : a % b;
    *result = remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
    return true;
}

bool mf_apply_to_integers(mf_operator operation, int64_t a, int64_t b, int64_t *result) {
    switch (operation) {
    case MF_ADD:
        return !__builtin_add_overflow(a, b, result);
    case MF_SUB:
        return !__builtin_sub_overflow(a, b, result);
    case MF_MUL:
        return !__builtin_mul_overflow(a, b, result);
    case MF_FLOOR_DIV:
        return divide_down(a, b, result);
    case MF_MOD:
        return modulo(a, b, result);
    case MF_MIN:
    case MF_MAX:
        *result = operation == MF_MIN ? mf_min(a, b) : mf_max(a, b);
        return true;
    }
    return false;
}

static bool evaluate_atom(const mf_atom *atom, const mf_binding *bindings, int64_t *value) {
    if (atom->symbol >= 0) {
        *value = bindings[atom->symbol].value;
        return bindings[atom->symbol].bound;
    }
    int64_t left, right;
    return mf_size_evaluate(atom->left, bindings, &left) &&
           mf_size_evaluate(atom->right, bindings, &right) &&
           mf_apply_to_integers(atom->operation, left, right, value);
}

bool mf_size_evaluate(mf_size size, const mf_binding *bindings, int64_t *value) {
    const mf_expr *expr = size.expr;
    *value = expr ? 0 : size.value;
    if (!expr || mf_size_is_invalid(size))
        return !expr;
    for (const mf_term *term = expr->terms; term < expr->terms + expr->count; term++) {
        int64_t product = term->coefficient, factor;
        for (int i = 0; i < term->degree; i++)
            if (!evaluate_atom(&expr->env->state->atoms[term->atoms[i]], bindings, &factor) ||
                __builtin_mul_overflow(product, factor, &product))
                return false;
        if (__builtin_add_overflow(*value, product, value))
            return false;
    }
    return true;
}

bool mf_condition_evaluate(mf_condition condition, const mf_binding *bindings, bool *holds) {
    int64_t left, right;
    if (!mf_size_evaluate(condition.left, bindings, &left) ||
        !mf_size_evaluate(condition.right, bindings, &right))
        return false;
    *holds = mf_relation_holds(condition.relation, left, right);
    return true;
}
