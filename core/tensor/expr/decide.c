// Settles conditions on symbolic sizes: from what is known, or else by recording a fact.
#include "core/tensor/expr/expr.h"

typedef enum truth { NEVER, ALWAYS, UNKNOWN } truth;

// A condition as `difference == 0`, `difference != 0` or `difference <= 0`.
typedef struct comparison {
    mf_relation relation;
    mf_polynomial difference;
} comparison;

// Returns the factor that every term shares and that is certainly positive.
static mf_term positive_factor(const mf_shape_env *env, const comparison *c) {
    const mf_polynomial *p = &c->difference;
    mf_term common = {0};
    for (int i = 0; i < p->count; i++)
        if (p->terms[i].degree)
            mf_term_keep_common(&common, &p->terms[i]);
    mf_term factor = mf_constant_term(mf_max(common.coefficient, 1));
    for (int i = 0; i < common.degree && mf_polynomial_constant(p) == 0; i++)
        if (env->state->atoms[common.atoms[i]].range.low > 0)
            factor.atoms[factor.degree++] = common.atoms[i];
    return factor;
}

// Gives every way of writing a condition one form, in lowest terms.
static void normalise(const mf_shape_env *env, mf_condition condition, comparison *c) {
    mf_polynomial *p = &c->difference;
    mf_expand_difference(condition.left, condition.right, p);
    c->relation = condition.relation == MF_LT ? MF_LE : condition.relation;
    if (condition.relation == MF_LT)
        mf_polynomial_add_constant(p, 1);
    if (p->overflowed || p->count == 0)
        return;
    mf_term factor = positive_factor(env, c);
    if (c->relation == MF_LE) {
        mf_polynomial_negate(p); // so that the constant rounds up
        mf_polynomial_cancel(p, &factor);
        mf_polynomial_negate(p);
    } else if (mf_polynomial_constant(p) % factor.coefficient) {
        mf_expand(mf_int(1), p); // no integers make it zero
    } else {
        mf_polynomial_cancel(p, &factor);
        if (p->terms[0].coefficient < 0)
            mf_polynomial_negate(p);
    }
}

static bool known_nonzero(const mf_shape_env *env, const mf_polynomial *p) {
    for (int i = 0; i < env->state->lemma_count; i++) {
        const mf_lemma *lemma = &env->state->lemmas[i];
        if (lemma->only_nonzero && lemma->expr->count == p->count &&
            memcmp(lemma->expr->terms, p->terms, (size_t)p->count * sizeof(mf_term)) == 0)
            return true;
    }
    return mf_prove_at_least(env, p, 1) || mf_prove_at_most(env, p, -1);
}

static truth truth_of(const mf_shape_env *env, const comparison *c) {
    const mf_polynomial *p = &c->difference;
    if (p->overflowed)
        return UNKNOWN;
    if (c->relation == MF_LE)
        return mf_prove_at_most(env, p, 0)    ? ALWAYS
               : mf_prove_at_least(env, p, 1) ? NEVER
                                              : UNKNOWN;
    if (known_nonzero(env, p))
        return c->relation == MF_NE ? ALWAYS : NEVER;
    if (mf_prove_at_least(env, p, 0) && mf_prove_at_most(env, p, 0))
        return c->relation == MF_EQ ? ALWAYS : NEVER;
    return UNKNOWN;
}

// Polynomials are unbounded, but ranges know that a size fits 64 bits. That settles `s0 <=
// INT64_MAX`, which comes up because slices use INT64_MAX for "to the end".
static truth truth_by_ranges(mf_condition condition) {
    mf_range left = mf_size_range(condition.left), right = mf_size_range(condition.right);
    if (condition.relation == MF_LE && left.high <= right.low)
        return ALWAYS;
    if (condition.relation == MF_LT && right.high <= left.low)
        return NEVER;
    return UNKNOWN;
}

static void add_lemma(mf_shape_env *env, const mf_polynomial *p, bool only_nonzero) {
    struct mf_shape_env_state *state = env->state;
    mf_size size = mf_intern(env, p);
    if (!size.expr || mf_size_is_invalid(size))
        return;
    state->lemmas = mf_arena_grow(env->arena, state->lemmas, state->lemma_count,
                                  &state->lemma_capacity, sizeof *state->lemmas);
    state->lemmas[state->lemma_count++] =
        (mf_lemma){size.expr, only_nonzero, mf_polynomial_newest_atom(p)};
}

static void replace_atom(mf_shape_env *env, mf_atom *atom, mf_size value) {
    atom->replaced = env->state->has_replacements = true;
    atom->replacement = value;
}

// Learns that `sign*p + plus >= 0`.
static void learn_bound(mf_shape_env *env, const mf_polynomial *p, int64_t sign, int64_t plus) {
    mf_polynomial margin;
    mf_polynomial_clear(&margin);
    mf_polynomial_add(&margin, p, sign);
    mf_polynomial_add_constant(&margin, plus);
    if (margin.overflowed || margin.count == 0)
        return;
    int64_t constant = mf_polynomial_constant(&margin);
    const mf_term *first = &margin.terms[0];
    bool lone_atom = first->degree == 1 && margin.count == 1 + (constant != 0);
    if (!lone_atom || (first->coefficient != 1 && first->coefficient != -1)) {
        add_lemma(env, &margin, false);
        return;
    }
    mf_atom *atom = &env->state->atoms[first->atoms[0]];
    if (first->coefficient == 1)
        atom->range.low = mf_max(atom->range.low, -constant);
    else
        atom->range.high = mf_min(atom->range.high, constant);
    // Two bounds that meet say as much as an equality.
    if (atom->range.low == atom->range.high && !atom->replaced)
        replace_atom(env, atom, mf_int(atom->range.low));
}

// Solves `p == 0` for its newest atom, where that needs no division.
static void learn_replacement(mf_shape_env *env, const mf_polynomial *p) {
    int index = mf_polynomial_newest_atom(p);
    if (index < 0)
        return;
    mf_polynomial slope, rest;
    mf_polynomial_split(p, index, &slope, &rest);
    int64_t k = mf_polynomial_constant(&slope);
    if (slope.count != 1 || (k != 1 && k != -1))
        return;
    if (k == 1)
        mf_polynomial_negate(&rest);
    mf_size value = mf_intern(env, &rest);
    mf_atom *atom = &env->state->atoms[index];
    if (mf_size_is_invalid(value) || (mf_size_has_unbacked(value) && !atom->has_unbacked))
        return;
    replace_atom(env, atom, value);
    // The atom's range now limits the value.
    mf_range range = atom->range, wider = mf_size_range(value);
    if (range.low > wider.low)
        learn_bound(env, &rest, 1, -range.low);
    if (range.high < wider.high)
        learn_bound(env, &rest, -1, range.high);
}

static void learn(mf_shape_env *env, const comparison *c) {
    const mf_polynomial *p = &c->difference;
    if (p->overflowed)
        return;
    if (c->relation == MF_LE) {
        learn_bound(env, p, -1, 0);
    } else if (c->relation == MF_EQ) {
        learn_replacement(env, p);
        learn_bound(env, p, 1, 0);
        learn_bound(env, p, -1, 0);
    } else if (mf_prove_at_least(env, p, 0)) {
        learn_bound(env, p, 1, -1);
    } else if (mf_prove_at_most(env, p, 0)) {
        learn_bound(env, p, -1, -1);
    } else {
        add_lemma(env, p, true);
    }
}

// Puts the positive terms on the left and the others on the right. Returns `written` if that form
// is too large.
static mf_condition readable(mf_shape_env *env, const comparison *c, mf_condition written) {
    if (c->difference.overflowed)
        return written;
    mf_polynomial sides[2];
    mf_polynomial_clear(&sides[0]);
    mf_polynomial_clear(&sides[1]);
    for (int i = 0; i < c->difference.count; i++) {
        const mf_term *term = &c->difference.terms[i];
        mf_polynomial_add_term(&sides[term->coefficient < 0], term);
    }
    mf_polynomial_negate(&sides[1]);
    mf_relation relation = c->relation;
    if (relation == MF_LE && sides[0].count > 1 && mf_polynomial_constant(&sides[0]) == 1) {
        mf_polynomial_add_constant(&sides[0], -1);
        relation = MF_LT;
    }
    mf_size left = mf_intern(env, &sides[0]), right = mf_intern(env, &sides[1]);
    if (mf_size_is_invalid(left) || mf_size_is_invalid(right))
        return written;
    return (mf_condition){relation, left, right};
}

static bool is_recorded(const mf_shape_env *env, mf_condition c) {
    for (int i = 0; i < env->fact_count; i++) {
        mf_condition known = env->facts[i].condition;
        if (known.relation == c.relation && mf_size_same(known.left, c.left) &&
            mf_size_same(known.right, c.right))
            return true;
    }
    return false;
}

void mf_assume(mf_shape_env *env, mf_fact_kind kind, mf_condition condition) {
    comparison c;
    normalise(env, condition, &c);
    if (kind != MF_FACT_BOUND)
        condition = readable(env, &c, condition);
    if (is_recorded(env, condition))
        return;
    mf_add_fact(env, kind, condition);
    learn(env, &c);
}

mf_condition mf_condition_negate(mf_condition c) {
    if (c.relation == MF_EQ || c.relation == MF_NE)
        return (mf_condition){c.relation == MF_EQ ? MF_NE : MF_EQ, c.left, c.right};
    return (mf_condition){c.relation == MF_LT ? MF_LE : MF_LT, c.right, c.left};
}

static void mark_data_dependent(mf_shape_env *env, const char *question, const char *subject) {
    if (!env->undecided)
        env->undecided = mf_arena_printf(env->arena, "only data can tell %s %s", question, subject);
}

static bool resolve_unbacked(mf_shape_env *env, mf_condition condition, mf_policy policy) {
    if (policy == MF_POLICY_REQUIRE)
        mf_assume(env, MF_FACT_ASSERTION, condition);
    if (policy == MF_POLICY_DECIDE)
        mark_data_dependent(env, "whether", mf_condition_string(env->arena, condition));
    return policy == MF_POLICY_REQUIRE || policy == MF_POLICY_OR_TRUE;
}

bool mf_resolve_symbolic(mf_relation relation, mf_size left, mf_size right, mf_policy policy) {
    if (mf_size_is_invalid(left) || mf_size_is_invalid(right))
        return false;
    if (mf_size_same(left, right))
        return mf_relation_holds(relation, 0, 0);
    mf_shape_env *env = mf_env_of(left, right);
    mf_condition condition = {relation, mf_substitute(left), right};
    condition.right = mf_substitute(right);

    comparison c;
    normalise(env, condition, &c);
    truth known = truth_by_ranges(condition);
    if (known == UNKNOWN)
        known = truth_of(env, &c);
    if (known != UNKNOWN || policy == MF_POLICY_KNOWN)
        return known == ALWAYS;

    condition = readable(env, &c, condition); // unbacked symbols may cancel
    if (mf_size_has_unbacked(condition.left) || mf_size_has_unbacked(condition.right))
        return resolve_unbacked(env, condition, policy);
    bool holds = mf_relation_holds(condition.relation, mf_size_hint(condition.left),
                                   mf_size_hint(condition.right));
    mf_assume(env, MF_FACT_GUARD, holds ? condition : mf_condition_negate(condition));
    return holds;
}

bool mf_size_pin(mf_size size, int64_t *value) {
    size = mf_substitute(size);
    *value = 0;
    if (mf_size_is_invalid(size))
        return false;
    if (!mf_size_has_unbacked(size)) {
        *value = mf_size_hint(size);
        mf_decide(mf_eq(size, mf_int(*value)));
        return true;
    }
    mf_range range = mf_size_range(size);
    if (range.low == range.high) {
        *value = range.low;
        return true;
    }
    mf_shape_env *env = size.expr->env;
    mark_data_dependent(env, "the value of", mf_size_string(env->arena, size));
    return false;
}
