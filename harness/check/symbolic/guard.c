// Matches inputs against the symbolic ones of a trace, which binds its symbols.
#include "harness/check/symbolic/guard.h"

bool mf_trace_init(mf_arena *arena, const mf_case *c, const mf_answer *answer, mf_trace *trace) {
    const mf_shape_env *shapes = answer->shapes;
    if (!shapes || !answer->inputs)
        return false;
    *trace =
        (mf_trace){c, answer->inputs, shapes, MF_NEW_ARRAY(arena, mf_fact, shapes->fact_count)};
    for (int i = 0; i < shapes->fact_count; i++)
        if (shapes->facts[i].kind == MF_FACT_GUARD && shapes->facts[i].call < c->call_count)
            trace->guards[trace->guard_count++] = shapes->facts[i];
    for (int i = 0; i < shapes->symbol_count; i++)
        if (shapes->symbols[i].backed)
            return true;
    return false;
}

mf_binding *mf_trace_hints(mf_arena *arena, const mf_trace *trace) {
    const mf_shape_env *shapes = trace->shapes;
    mf_binding *bindings = MF_NEW_ARRAY(arena, mf_binding, shapes->symbol_count);
    for (int i = 0; i < shapes->symbol_count; i++)
        bindings[i] = (mf_binding){shapes->symbols[i].hint, shapes->symbols[i].backed};
    return bindings;
}

typedef bool field_visitor(mf_size formula, int64_t value, const mf_trace *trace,
                           mf_binding *bindings);

static bool bind_field(mf_size formula, int64_t value, const mf_trace *trace,
                       mf_binding *bindings) {
    int symbol = mf_size_symbol(formula);
    if (symbol < 0)
        return true;
    bindings[symbol] = (mf_binding){value, true};
    mf_range range = trace->shapes->symbols[symbol].range;
    return value >= range.low && value <= range.high;
}

static bool field_matches(mf_size formula, int64_t value, const mf_trace *trace,
                          mf_binding *bindings) {
    (void)trace;
    int64_t predicted;
    return mf_size_evaluate(formula, bindings, &predicted) && predicted == value;
}

static bool all_fields(const mf_trace *trace, const mf_input *inputs, mf_binding *bindings,
                       field_visitor *visit) {
    for (int i = 0; i < trace->c->input_count; i++) {
        const mf_observed *pattern = &trace->inputs[i];
        for (int dim = 0; dim < pattern->rank; dim++)
            if (!visit(pattern->sizes[dim], inputs[i].sizes[dim], trace, bindings) ||
                !visit(pattern->strides[dim], inputs[i].strides[dim], trace, bindings))
                return false;
        if (!visit(pattern->offset, inputs[i].offset, trace, bindings))
            return false;
    }
    return true;
}

static bool same_kind(const mf_input *a, const mf_input *b) {
    return a->dtype == b->dtype && a->rank == b->rank && a->shares == b->shares &&
           mf_device_same(a->device, b->device);
}

bool mf_guard_passes(const mf_trace *trace, const mf_input *inputs, mf_binding *bindings) {
    for (int i = 0; i < trace->c->input_count; i++)
        if (!same_kind(&trace->c->inputs[i], &inputs[i]))
            return false;
    for (int i = 0; i < trace->shapes->symbol_count; i++)
        bindings[i].bound = false;
    bool holds = all_fields(trace, inputs, bindings, bind_field) &&
                 all_fields(trace, inputs, bindings, field_matches);
    for (int i = 0; i < trace->guard_count && holds; i++)
        if (!mf_condition_evaluate(trace->guards[i].condition, bindings, &holds))
            return false;
    return holds;
}

mf_dim mf_trace_find_size(const mf_trace *trace, int symbol) {
    for (int i = 0; i < trace->c->input_count; i++)
        for (int dim = 0; dim < trace->inputs[i].rank; dim++)
            if (mf_size_symbol(trace->inputs[i].sizes[dim]) == symbol)
                return (mf_dim){i, dim};
    return (mf_dim){-1, -1};
}

int mf_guard_pinned_size(const mf_trace *trace, const mf_fact *guard) {
    mf_condition c = guard->condition;
    if (guard->call < 0 || c.relation != MF_EQ || (c.left.expr && c.right.expr))
        return -1;
    int symbol = mf_size_symbol(c.left.expr ? c.left : c.right);
    return symbol >= 0 && mf_trace_find_size(trace, symbol).input >= 0 ? symbol : -1;
}
