// Proves that a polynomial is never negative.
//
// Where intervals do not show it, the newest atom is eliminated. The polynomial is
// `atom*slope + rest`. If the slope is never negative, the worst case is the atom's lower bound,
// and if it is never positive, its upper bound. Bounds come from the atom's range, from what the
// atom means, and from facts; they hold only older atoms, so the search ends.
#include "core/tensor/expr/expr.h"

// The most steps in one proof. Giving up is always safe: it only adds a guard that was not needed.
enum { PROOF_STEPS = 160 };

typedef struct prover {
    const mf_shape_env *env;
    int steps_left;
} prover;

// The goal `atom*slope + rest >= 0`.
typedef struct goal {
    int atom;
    mf_polynomial slope, rest;
} goal;

static bool never_negative(prover *pr, const mf_polynomial *p);

// Whether the goal holds with `bound/scale` in the place of the atom.
static bool holds_at(prover *pr, const goal *g, const mf_polynomial *bound, int64_t scale) {
    mf_polynomial p;
    mf_polynomial_clear(&p);
    mf_polynomial_add_product(&p, &g->slope, bound);
    mf_polynomial_add(&p, &g->rest, scale);
    mf_polynomial_add_constant(&p, scale - 1); // an integer above -1 is not negative
    return never_negative(pr, &p);
}

static bool holds_at_size(prover *pr, const goal *g, mf_size bound, int64_t plus, int64_t scale) {
    mf_polynomial p;
    mf_expand(bound, &p);
    mf_polynomial_add_constant(&p, plus);
    return holds_at(pr, g, &p, scale);
}

static bool holds_at_range_end(prover *pr, const goal *g, bool lower) {
    mf_range range = pr->env->state->atoms[g->atom].range;
    if (lower ? range.low == INT64_MIN : range.high == INT64_MAX)
        return false;
    return holds_at_size(pr, g, mf_int(lower ? range.low : range.high), 0, 1);
}

static bool holds_at_operand(prover *pr, const goal *g, bool lower) {
    const mf_atom *atom = &pr->env->state->atoms[g->atom];
    if (atom->symbol >= 0)
        return false;
    if (atom->operation == (lower ? MF_MAX : MF_MIN))
        return holds_at_size(pr, g, atom->left, 0, 1) || holds_at_size(pr, g, atom->right, 0, 1);
    if (atom->operation == MF_MIN || atom->operation == MF_MAX)
        return holds_at_size(pr, g, atom->left, 0, 1) && holds_at_size(pr, g, atom->right, 0, 1);

    int64_t least_divisor = mf_size_range(atom->right).low;
    if (least_divisor < 1)
        return false;
    if (atom->operation == MF_MOD)
        return !lower && holds_at_size(pr, g, atom->right, -1, 1);
    if (mf_size_is_int(atom->right))
        return holds_at_size(pr, g, atom->left, lower ? 1 - least_divisor : 0, least_divisor);
    return !lower && mf_size_range(atom->left).low >= 0 &&
           holds_at_size(pr, g, atom->left, 0, least_divisor);
}

// A lemma `k*atom + rest >= 0` is a lower bound when k is positive, and else an upper one.
static bool holds_at_lemma(prover *pr, const goal *g, const mf_lemma *lemma, bool lower) {
    mf_polynomial known, slope, rest;
    mf_expand((mf_size){0, lemma->expr}, &known);
    mf_polynomial_split(&known, g->atom, &slope, &rest);
    int64_t k = mf_polynomial_constant(&slope);
    if (slope.count != 1 || (lower ? k <= 0 : k >= 0))
        return false;
    if (lower)
        mf_polynomial_negate(&rest);
    return holds_at(pr, g, &rest, lower ? k : -k);
}

static bool holds_at_some_bound(prover *pr, const goal *g, bool lower) {
    if (holds_at_range_end(pr, g, lower) || holds_at_operand(pr, g, lower))
        return true;
    const struct mf_shape_env_state *state = pr->env->state;
    for (int i = 0; i < state->lemma_count; i++) {
        const mf_lemma *lemma = &state->lemmas[i];
        if (lemma->newest_atom == g->atom && !lemma->only_nonzero &&
            holds_at_lemma(pr, g, lemma, lower))
            return true;
    }
    return false;
}

static bool exceeds_a_lemma(const mf_shape_env *env, const mf_polynomial *p, int newest_atom) {
    for (int i = 0; i < env->state->lemma_count; i++) {
        const mf_lemma *lemma = &env->state->lemmas[i];
        if (lemma->newest_atom != newest_atom || lemma->only_nonzero)
            continue;
        mf_polynomial shortfall;
        mf_expand((mf_size){0, lemma->expr}, &shortfall);
        mf_polynomial_add(&shortfall, p, -1);
        if (!shortfall.overflowed &&
            mf_terms_range(env, shortfall.terms, shortfall.count).high <= 0)
            return true;
    }
    return false;
}

static bool never_negative(prover *pr, const mf_polynomial *p) {
    if (p->overflowed || pr->steps_left-- <= 0)
        return false;
    mf_range range = mf_terms_range(pr->env, p->terms, p->count);
    if (range.low >= 0 || range.high < 0)
        return range.low >= 0;
    int64_t traced;
    if (mf_polynomial_hint(pr->env, p, &traced) && traced < 0)
        return false;

    goal g;
    g.atom = mf_polynomial_newest_atom(p);
    if (exceeds_a_lemma(pr->env, p, g.atom))
        return true;
    mf_polynomial_split(p, g.atom, &g.slope, &g.rest);
    if (never_negative(pr, &g.slope))
        return holds_at_some_bound(pr, &g, true);
    mf_polynomial falling = g.slope;
    mf_polynomial_negate(&falling);
    return never_negative(pr, &falling) && holds_at_some_bound(pr, &g, false);
}

static bool prove_signed(const mf_shape_env *env, const mf_polynomial *p, int64_t sign,
                         int64_t plus) {
    mf_polynomial margin;
    mf_polynomial_clear(&margin);
    mf_polynomial_add(&margin, p, sign);
    mf_polynomial_add_constant(&margin, plus);
    return never_negative(&(prover){env, PROOF_STEPS}, &margin);
}

bool mf_prove_at_least(const mf_shape_env *env, const mf_polynomial *p, int64_t least) {
    return prove_signed(env, p, 1, -least);
}

bool mf_prove_at_most(const mf_shape_env *env, const mf_polynomial *p, int64_t most) {
    return prove_signed(env, p, -1, most);
}

bool mf_prove_le(mf_size a, mf_size b) {
    if (mf_size_range(a).high <= mf_size_range(b).low)
        return true;
    if (!a.expr && !b.expr)
        return false;
    mf_polynomial difference;
    mf_expand_difference(a, b, &difference);
    return mf_prove_at_most(mf_env_of(a, b), &difference, 0);
}
