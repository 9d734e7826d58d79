// Keeps one copy of each expression and each atom, so that equal sizes have equal pointers.
#include "core/tensor/expr/expr.h"

static const mf_expr invalid_expr;
const mf_expr *const mf_invalid_expr = &invalid_expr;

void mf_expand(mf_size size, mf_polynomial *p) {
    mf_polynomial_clear(p);
    if (mf_size_is_invalid(size)) {
        p->overflowed = true;
    } else if (size.expr) {
        p->count = size.expr->count;
        memcpy(p->terms, size.expr->terms, (size_t)p->count * sizeof(mf_term));
    } else {
        mf_polynomial_add_constant(p, size.value);
    }
}

void mf_expand_difference(mf_size a, mf_size b, mf_polynomial *p) {
    mf_polynomial subtracted;
    mf_expand(a, p);
    mf_expand(b, &subtracted);
    mf_polynomial_add(p, &subtracted, -1);
}

const mf_atom *mf_size_atom(mf_size size) {
    const mf_expr *expr = size.expr;
    if (!expr || expr->count != 1 || expr->terms->degree != 1 || expr->terms->coefficient != 1)
        return NULL;
    return &expr->env->state->atoms[expr->terms->atoms[0]];
}

bool mf_polynomial_hint(const mf_shape_env *env, const mf_polynomial *p, int64_t *hint) {
    *hint = 0;
    for (const mf_term *term = p->terms; term < p->terms + p->count; term++) {
        int64_t product = term->coefficient;
        for (int i = 0; i < term->degree; i++) {
            const mf_atom *atom = &env->state->atoms[term->atoms[i]];
            if (atom->has_unbacked || __builtin_mul_overflow(product, atom->hint, &product))
                return false;
        }
        if (__builtin_add_overflow(*hint, product, hint))
            return false;
    }
    return true;
}

// Fills in what follows from the terms; false if the expression is too large.
static bool compute_properties(mf_expr *expr, const mf_polynomial *p) {
    for (const mf_term *term = p->terms; term < p->terms + p->count; term++) {
        for (int i = 0; i < term->degree; i++) {
            const mf_atom *atom = &expr->env->state->atoms[term->atoms[i]];
            expr->node_count += atom->node_count;
            expr->has_unbacked |= atom->has_unbacked;
        }
    }
    return expr->node_count <= MF_MAX_NODES &&
           (expr->has_unbacked || mf_polynomial_hint(expr->env, p, &expr->hint));
}

mf_size mf_intern(mf_shape_env *env, const mf_polynomial *p) {
    if (p->overflowed)
        return mf_invalid_size();
    if (p->count == 0 || p->terms[0].degree == 0)
        return mf_int(mf_polynomial_constant(p));

    struct mf_shape_env_state *state = env->state;
    size_t bytes = (size_t)p->count * sizeof(mf_term);
    int serial = mf_hash_table_find(&state->serials, p->terms, bytes);
    if (serial >= 0)
        return (mf_size){0, state->exprs[serial]};

    mf_expr expr = {.env = env, .serial = state->expr_count, .count = p->count};
    if (!compute_properties(&expr, p))
        return mf_invalid_size();
    mf_expr *kept = mf_arena_alloc(env->arena, sizeof *kept + bytes);
    expr.terms = memcpy(kept + 1, p->terms, bytes);
    *kept = expr;
    mf_hash_table_set(env->arena, &state->serials, expr.terms, bytes, expr.serial);
    state->exprs = mf_arena_grow(env->arena, state->exprs, state->expr_count, &state->expr_capacity,
                                 sizeof *state->exprs);
    state->exprs[state->expr_count++] = kept;
    return (mf_size){0, kept};
}

static bool same_operation(const mf_atom *a, const mf_atom *b) {
    return a->symbol < 0 && a->operation == b->operation && mf_size_same(a->left, b->left) &&
           mf_size_same(a->right, b->right);
}

mf_size mf_intern_atom(mf_shape_env *env, const mf_atom *atom) {
    struct mf_shape_env_state *state = env->state;
    int index = atom->symbol < 0 ? 0 : state->atom_count;
    while (index < state->atom_count && !same_operation(&state->atoms[index], atom))
        index++;
    if (index == MF_MAX_ATOMS)
        return mf_invalid_size();
    if (index == state->atom_count) {
        state->atoms =
            mf_arena_grow(env->arena, state->atoms, index, &state->atom_capacity, sizeof *atom);
        state->atoms[state->atom_count++] = *atom;
    }
    mf_polynomial p;
    mf_term term = mf_atom_term(index);
    mf_polynomial_clear(&p);
    mf_polynomial_add_term(&p, &term);
    return mf_intern(env, &p);
}
