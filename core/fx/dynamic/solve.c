// Searches for values of a graph's items. Unlike the sizes of inputs, they may be equal, 0 or
// negative, and hundreds may have to add up to one size. So the cost of a constraint grows with how
// far it is from holding, and each symbol in turn moves towards where its constraints hold.
#include <math.h>

#include "core/fx/dynamic/dynamic.h"
#include "core/fx/dynamic/sum.h"

enum {
    FIRST_VALUE = 2,
    MOST_PASSES = 32,
    MOST_WORK = 1 << 26, // in terms that are evaluated
    MOST_STEPS = 64,     // upwards, in search of a multiple
    // A constraint on a single symbol states its range. It weighs this much more, so that the
    // search never leaves the range to satisfy a sum.
    RANGE_FACTOR = 1 << 20,
};

typedef struct {
    mf_sum_condition condition;
    double weight;
} goal;

typedef MF_ARENA_LIST(const goal *) goal_list;

typedef struct {
    mf_binding *bindings;
    int64_t work_left;
    // The symbol that is being moved.
    mf_binding *symbol;
    const goal_list *goals;
    int64_t best;
    double best_cost;
} solver;

static double gap(solver *s, const goal *g) {
    s->work_left -= g->condition.terms.count;
    return mf_sum_value(&g->condition, s->bindings);
}

static double cost(solver *s) {
    double total = 0;
    for (int i = 0; i < s->goals->count; i++) {
        const goal *g = s->goals->items[i];
        double distance = gap(s, g);
        if (!mf_sum_holds(&g->condition, distance))
            total += g->weight * (1 + (isnan(distance) ? 0x1p64 : distance * distance));
    }
    return total;
}

static void try_value(solver *s, double value) {
    if (s->best_cost == 0 || s->work_left < 0 || !(fabs(value) < 0x1p53))
        return;
    s->symbol->value = (int64_t)value;
    double total = cost(s);
    if (total < s->best_cost) {
        s->best = s->symbol->value;
        s->best_cost = total;
    }
}

// Tries where the goal's sides would meet if they were linear in the symbol, and half way there.
static void try_root(solver *s, const goal *g, int64_t start) {
    s->symbol->value = start;
    double here = gap(s, g);
    s->symbol->value = start + 1;
    double slope = gap(s, g) - here;
    if (slope == 0)
        return;
    double root = floor((double)start - here / slope);
    try_value(s, root);
    try_value(s, root + 1);
    try_value(s, root - 1);
    try_value(s, floor(((double)start + root) / 2));
}

static bool improve(solver *s) {
    int64_t start = s->best = s->symbol->value;
    s->best_cost = cost(s);
    for (int i = 0; i < s->goals->count && s->best_cost > 0 && s->work_left > 0; i++)
        try_root(s, s->goals->items[i], start);
    for (int step = 1; s->best == start && step <= MOST_STEPS; step++)
        try_value(s, (double)(start + step));
    s->symbol->value = s->best;
    return s->best != start;
}

// Returns, for each symbol that has no value yet, the constraints that mention it.
static goal_list *goals_by_symbol(const mf_dynamic_graph *graph) {
    goal_list *lists = MF_NEW_ARRAY(graph->arena, goal_list, graph->env->symbol_count);
    for (int i = 0; i < graph->constraints.count; i++) {
        const mf_constraint *constraint = &graph->constraints.items[i];
        goal *g = MF_NEW(graph->arena, goal);
        if (!mf_sum_condition_parse(graph->env, constraint->text, &g->condition))
            continue;
        g->weight = constraint->weight;
        int count = 0;
        for (mf_span name = mf_next_symbol(constraint->text); name.length > 0;
             name = mf_next_symbol(name.start + name.length)) {
            int symbol = mf_find_symbol(graph->env, name.start, (size_t)name.length);
            goal_list *list = symbol < 0 || graph->bindings[symbol].bound ? NULL : &lists[symbol];
            if (list && (list->count == 0 || list->items[list->count - 1] != g)) {
                *MF_ARENA_PUSH(graph->arena, list) = g;
                count++;
            }
        }
        if (count == 1 && constraint->weight == MF_WEIGHT_REQUIRED)
            g->weight *= RANGE_FACTOR;
    }
    return lists;
}

void mf_solve_constraints(mf_dynamic_graph *graph) {
    const goal_list *lists = goals_by_symbol(graph);
    int count = graph->env->symbol_count;
    for (int i = 0; i < count; i++) {
        if (lists[i].count > 0)
            graph->bindings[i] = (mf_binding){FIRST_VALUE, true};
    }
    solver s = {graph->bindings, MOST_WORK};
    bool changed = true;
    for (int pass = 0; changed && pass < MOST_PASSES; pass++) {
        changed = false;
        for (int i = 0; i < count && s.work_left > 0; i++) {
            s.symbol = &graph->bindings[i];
            s.goals = &lists[i];
            changed |= improve(&s);
        }
    }
}
