// A local search: take a condition that fails, and move one of its symbols so that it holds.
#include "harness/check/symbolic/solve.h"

enum { MAX_REPAIRS = 6, NEARBY = 6 };

typedef struct search {
    const mf_shape_env *shapes;
    const mf_condition *conditions;
    int count;
    mf_rng *rng;
    mf_binding *bindings;
} search;

typedef struct move {
    int symbol, failures, ties;
    int64_t value;
} move;

static bool holds(const search *s, int condition) {
    bool result;
    return mf_condition_evaluate(s->conditions[condition], s->bindings, &result) && result;
}

static int first_failure(const search *s) {
    for (int i = 0; i < s->count; i++)
        if (!holds(s, i))
            return i;
    return -1;
}

// Keeps, at random, one of the moves that repair `broken` and leave the fewest others failing.
static void consider(const search *s, int broken, int symbol, int64_t value, move *best) {
    mf_range range = s->shapes->symbols[symbol].range;
    s->bindings[symbol].value = value;
    if (value < range.low || value > range.high || !holds(s, broken))
        return;
    int failures = 0;
    for (int i = 0; i < s->count && failures <= best->failures; i++)
        failures += !holds(s, i);
    if (failures < best->failures)
        *best = (move){symbol, failures, 1, value};
    else if (failures == best->failures && mf_rng_below(s->rng, ++best->ties) == 0)
        *best = (move){symbol, failures, best->ties, value};
}

static mf_size difference_at(const search *s, mf_condition condition, int symbol, int64_t value) {
    s->bindings[symbol].value = value;
    int64_t left = 0, right = 0;
    mf_size_evaluate(condition.left, s->bindings, &left);
    mf_size_evaluate(condition.right, s->bindings, &right);
    return mf_size_sub(mf_int(left), mf_int(right));
}

// Estimates the symbol's value at which the condition's left and right are equal, by one secant
// step. Returns `from` if that gives no usable size.
static int64_t estimate_root(const search *s, mf_condition condition, int symbol, int64_t from) {
    enum { STEP = 12 }; // large enough that a floor division shows a slope
    mf_size here = difference_at(s, condition, symbol, from);
    mf_size rise = mf_size_sub(difference_at(s, condition, symbol, from + STEP), here);
    mf_size root = mf_size_sub(mf_int(from), mf_size_div(mf_size_mul(here, mf_int(STEP)), rise));
    return mf_size_is_int(root) && root.value > 0 && root.value < INT32_MAX ? root.value : from;
}

static void consider_symbol(const search *s, int broken, int symbol, move *best) {
    int64_t original = s->bindings[symbol].value;
    if (original >= INT32_MAX)
        return;
    int64_t centre = estimate_root(s, s->conditions[broken], symbol, original);
    for (int64_t value = centre - 2; value <= centre + 2; value++)
        consider(s, broken, symbol, value, best);
    if (best->symbol != symbol)
        for (int64_t value = original - NEARBY; value <= original + NEARBY; value++)
            consider(s, broken, symbol, value, best);
    s->bindings[symbol].value = original;
}

static bool repair(const search *s, int broken) {
    mf_condition condition = s->conditions[broken];
    move best = {.symbol = -1, .failures = s->count};
    for (int symbol = 0; symbol < s->shapes->symbol_count; symbol++)
        if (s->bindings[symbol].bound &&
            (mf_size_mentions(condition.left, symbol) || mf_size_mentions(condition.right, symbol)))
            consider_symbol(s, broken, symbol, &best);
    if (best.symbol >= 0)
        s->bindings[best.symbol].value = best.value;
    return best.symbol >= 0;
}

bool mf_solve(const mf_shape_env *shapes, const mf_condition *conditions, int count, mf_rng *rng,
              mf_binding *bindings) {
    search s = {shapes, conditions, count, rng, bindings};
    for (int repairs = 0;; repairs++) {
        int broken = first_failure(&s);
        if (broken < 0)
            return true;
        if (repairs == MAX_REPAIRS || !repair(&s, broken))
            return false;
    }
}
