// Searches for small, distinct values of a graph's symbols that satisfy its constraints. This is
// coordinate descent: one symbol at a time takes its best value, until none can improve.
#include "core/fx/dynamic/dynamic.h"

enum { MOST_EVALUATIONS = 500000, LARGEST_GUESS = 1 << 20 };

typedef struct {
    mf_dynamic_graph *graph;
    int64_t evaluations_left;
    int64_t least_value, distinct_weight;
    int symbol;              // the one whose value is being chosen
    mf_constraint *relevant; // the constraints that mention it
    int relevant_count;
    int64_t best, best_cost;
} search;

static int64_t cost_of(search *s, const mf_constraint *constraint) {
    bool holds;
    s->evaluations_left--;
    bool is_met = mf_condition_evaluate(constraint->condition, s->graph->bindings, &holds) && holds;
    return is_met ? 0 : constraint->weight;
}

// Returns the part of the total cost that depends on the current symbol's value.
static int64_t cost(search *s) {
    const mf_binding *bindings = s->graph->bindings;
    int64_t total = 0;
    for (int i = 0; i < s->graph->env->symbol_count; i++) {
        if (i != s->symbol && bindings[i].value == bindings[s->symbol].value)
            total += s->distinct_weight;
    }
    s->evaluations_left--;
    for (int i = 0; i < s->relevant_count && total < s->best_cost; i++)
        total += cost_of(s, &s->relevant[i]);
    return total;
}

static void try_value(search *s, int64_t value) {
    if (s->best_cost == 0 || s->evaluations_left <= 0 || value < s->least_value)
        return;
    s->graph->bindings[s->symbol].value = value;
    int64_t total = cost(s);
    if (total < s->best_cost) {
        s->best = value;
        s->best_cost = total;
    }
}

// Even numbers come first, because a guard that the graph does not show often requires
// divisibility.
static void try_values(search *s) {
    for (int64_t value = 4; value <= 256; value += 2)
        try_value(s, value);
    for (int64_t value = 2; value < 256; value += 1 + value % 2)
        try_value(s, value);
    try_value(s, 1);
    try_value(s, 0);
    for (int i = 0; i < s->relevant_count; i++) {
        const mf_condition *condition = &s->relevant[i].condition;
        mf_size limit = mf_size_is_int(condition->left) ? condition->left : condition->right;
        if (mf_size_is_int(limit) && limit.value < INT64_MAX) {
            try_value(s, limit.value);
            try_value(s, limit.value + 1);
        }
    }
    for (int64_t value = 256; value <= LARGEST_GUESS; value += value < 4096 ? 32 : value)
        try_value(s, value);
}

// Gives the symbol its best value, and returns whether that changed it.
static bool improve_symbol(search *s, int symbol) {
    const mf_dynamic_graph *graph = s->graph;
    s->symbol = symbol;
    s->relevant_count = 0;
    for (int i = 0; i < graph->constraints.count; i++) {
        mf_condition condition = graph->constraints.items[i].condition;
        if (mf_size_mentions(condition.left, symbol) || mf_size_mentions(condition.right, symbol))
            s->relevant[s->relevant_count++] = graph->constraints.items[i];
    }
    s->evaluations_left -= graph->constraints.count;
    int64_t before = graph->bindings[symbol].value;
    s->best = before;
    s->best_cost = INT64_MAX;
    s->best_cost = cost(s);
    try_values(s);
    graph->bindings[symbol].value = s->best;
    return s->best != before;
}

static int64_t total_cost(search *s) {
    int64_t total = 0;
    for (int i = 0; i < s->graph->constraints.count; i++)
        total += cost_of(s, &s->graph->constraints.items[i]);
    return total;
}

// Swaps two symbols' values and, if that is not enough, finds a new one for `second`. All this is
// undone unless it lowers the total cost.
static bool try_swap(search *s, int first, int second, int64_t cost_before) {
    mf_binding *bindings = s->graph->bindings;
    mf_binding old_first = bindings[first], old_second = bindings[second];
    bindings[first] = old_second;
    bindings[second] = old_first;
    if (total_cost(s) < cost_before || (improve_symbol(s, second) && total_cost(s) < cost_before))
        return true;
    bindings[first] = old_first;
    bindings[second] = old_second;
    return false;
}

static bool improve(search *s, const int *symbols, int count) {
    bool changed = false;
    for (int i = 0; i < count && s->evaluations_left > 0; i++)
        changed |= improve_symbol(s, symbols[i]);
    int64_t cost_before = changed ? 0 : total_cost(s);
    for (int i = 0; i < count * count && cost_before > 0 && s->evaluations_left > 0; i++) {
        int first = symbols[i / count], second = symbols[i % count];
        if (first != second && try_swap(s, first, second, cost_before))
            return true;
    }
    return changed;
}

static bool meets_requirements(search *s) {
    for (int i = 0; i < s->graph->constraints.count; i++) {
        if (cost_of(s, &s->graph->constraints.items[i]) == MF_WEIGHT_REQUIRED)
            return false;
    }
    return true;
}

void mf_choose_symbols(mf_dynamic_graph *graph) {
    int *free_symbols = MF_NEW_ARRAY(graph->arena, int, graph->env->symbol_count), count = 0;
    for (int i = 0; i < graph->env->symbol_count; i++) {
        if (graph->bindings[i].bound)
            continue;
        graph->bindings[i] = (mf_binding){4 + 2 * (int64_t)count, true};
        free_symbols[count++] = i;
    }
    search s = {graph, MOST_EVALUATIONS, 2, MF_WEIGHT_DISTINCT,
                .relevant = MF_NEW_ARRAY(graph->arena, mf_constraint, graph->constraints.count)};
    while (improve(&s, free_symbols, count))
        continue;
    if (!graph->pending->c.is_graph || meets_requirements(&s))
        return;
    // PyTorch did run the graph, so a guard makes two symbols equal, or a SymInt is not a size.
    s = (search){graph, MOST_EVALUATIONS, 0, MF_WEIGHT_DISTINCT_IF_POSSIBLE,
                 .relevant = s.relevant};
    while (improve(&s, free_symbols, count))
        continue;
}
