#include "core/fx/dynamic/sum.h"

#include <math.h>

enum { DEEPEST_SUM = 4 };

// Returns the first of `marks` that is outside brackets, or `end`.
static const char *find_outside(const char *at, const char *end, const char *marks) {
    for (int depth = 0; at < end && (depth > 0 || !strchr(marks, *at)); at++)
        depth += (*at == '(') - (*at == ')');
    return at;
}

// Both SymPy and we put spaces around the `+` and `-` between terms.
static const char *term_end(const char *at, const char *end) {
    for (; (at = find_outside(at, end, " ")) < end; at++) {
        if (end - at > 3 && (at[1] == '+' || at[1] == '-') && at[2] == ' ')
            break;
    }
    return at;
}

static bool add_terms(mf_shape_env *env, const char *at, const char *end, int sign, int depth,
                      mf_sum_condition *condition) {
    at += strspn(at, " ");
    while (end > at && end[-1] == ' ')
        end--;
    for (int term_sign = sign;; at += strlen(" + ")) {
        const char *stop = term_end(at, end);
        mf_size size;
        if (*at == '(' && depth < DEEPEST_SUM && find_outside(at + 1, stop, ")") == stop - 1) {
            if (!add_terms(env, at + 1, stop - 1, term_sign, depth + 1, condition))
                return false;
        } else if (at < stop &&
                   mf_size_parse(env, mf_arena_strndup(env->arena, at, (size_t)(stop - at)),
                                 &size)) {
            *MF_ARENA_PUSH(env->arena, &condition->terms) = (mf_signed_term){size, term_sign};
        } else {
            return false;
        }
        if (stop == end)
            return true;
        term_sign = stop[1] == '+' ? sign : -sign;
        at = stop;
    }
}

bool mf_sum_condition_parse(mf_shape_env *env, const char *text, mf_sum_condition *condition) {
    const char *left = text, *end = text + strlen(text), *right_end = end;
    const char *left_end = find_outside(text, end, "<>=!");
    if (left_end == end) { // SymPy's `Eq(a, b)`
        left = text + strcspn(text, "(");
        if (left++ == end || end[-1] != ')')
            return false;
        right_end = end - 1;
        left_end = find_outside(left, right_end, ",");
    }
    const char *right = left_end + strspn(left_end, "<>=!,");
    // Parsing the condition with 1 and 0 in place of its sides gives its relation, and shows
    // whether the parser swaps the sides, as it does for `>`.
    mf_condition plain;
    if (!mf_condition_parse(env,
                            mf_arena_printf(env->arena, "%.*s1%.*s0%s", (int)(left - text), text,
                                            (int)(right - left_end), left_end, right_end),
                            &plain))
        return false;
    int sign = plain.left.value == 1 ? 1 : -1;
    *condition = (mf_sum_condition){.relation = plain.relation};
    return add_terms(env, left, left_end, sign, 0, condition) &&
           add_terms(env, right, right_end, -sign, 0, condition);
}

double mf_sum_value(const mf_sum_condition *condition, const mf_binding *bindings) {
    double sum = 0;
    for (int i = 0; i < condition->terms.count; i++) {
        int64_t value;
        if (!mf_size_evaluate(condition->terms.items[i].size, bindings, &value))
            return NAN;
        sum += condition->terms.items[i].sign * (double)value;
    }
    return sum;
}

bool mf_sum_holds(const mf_sum_condition *condition, double value) {
    return !isnan(value) && mf_relation_holds(condition->relation, (value > 0) - (value < 0), 0);
}
