// A graph asserts things about the numbers that it reads from tensors with `item()`, and arbitrary
// contents would fail those assertions. So the items get values that pass, and tensors that hold
// them.
#include "core/fx/dynamic/dynamic.h"

enum { LONGEST_FORMULA = 1 << 12 };

static bool is_item(const mf_call *call) {
    return call->op && !call->misfit && call->args && call->args[0].kind == MF_VALUE_REF &&
           (strcmp(call->op->name, "aten._local_scalar_dense.default") == 0 ||
            strcmp(call->op->name, "aten.item.default") == 0);
}

static const char *operand_formula(const mf_dynamic_graph *graph, const mf_value *value) {
    if (value->kind == MF_VALUE_INT)
        return mf_arena_printf(graph->arena, "%lld", (long long)value->integer.value);
    bool is_result = value->kind == MF_VALUE_REF && !value->ref.is_input;
    const char *formula = is_result ? graph->formulas[value->ref.index] : NULL;
    return formula && strlen(formula) < LONGEST_FORMULA ? formula : NULL;
}

static const struct {
    const char *op, *parts[3]; // the text before, between and after the operands
} operators[] = {
    {"operator.add.default", {"", " + (", ")"}},
    {"operator.sub.default", {"", " - (", ")"}},
    {"operator.mul.default", {"(", ")*(", ")"}},
    {"operator.floordiv.default", {"(", ")//(", ")"}},
    {"operator.mod.default", {"Mod(", ", ", ")"}},
    {"operator.min.default", {"Min(", ", ", ")"}},
    {"operator.max.default", {"Max(", ", ", ")"}},
    {"operator.eq.default", {"", " == ", ""}},
    {"operator.ne.default", {"", " != ", ""}},
    {"operator.lt.default", {"", " < ", ""}},
    {"operator.le.default", {"", " <= ", ""}},
    {"operator.gt.default", {"", " > ", ""}},
    {"operator.ge.default", {"", " >= ", ""}},
};

// Works out the formula of arithmetic from those of its operands. Returns NULL if it cannot.
static const char *derived_formula(const mf_dynamic_graph *graph, const mf_call *call) {
    for (int i = 0; call->op && !call->misfit && i < MF_COUNT(operators); i++) {
        if (strcmp(call->op->name, operators[i].op) != 0)
            continue;
        const char *left = operand_formula(graph, &call->args[0]);
        const char *right = operand_formula(graph, &call->args[1]);
        const char *const *parts = operators[i].parts;
        if (left && right)
            return mf_arena_printf(graph->arena, "%s%s%s%s%s", parts[0], left, parts[1], right,
                                   parts[2]);
    }
    return NULL;
}

static mf_input *input_operand(const mf_dynamic_graph *graph, const mf_call *item) {
    mf_ref operand = item->args[0].ref;
    mf_input *input = operand.is_input ? &graph->pending->c.inputs[operand.index] : NULL;
    return input && mf_input_numel(input) == 1 ? input : NULL;
}

// An item of an input whose contents the case states is not ours to choose.
static void declare_symbols(mf_dynamic_graph *graph, int index) {
    const char *formula = graph->formulas[index];
    const mf_input *input = input_operand(graph, &graph->pending->c.calls[index]);
    mf_shape_env *env = graph->env;
    for (mf_span name = mf_next_symbol(formula); name.length > 0;
         name = mf_next_symbol(name.start + name.length)) {
        if (env->symbol_count == MF_MOST_SYMBOLS ||
            mf_find_symbol(env, name.start, (size_t)name.length) >= 0)
            continue;
        if (input && input->contents && mf_span_is(name, formula)) {
            if (mf_dtypes[input->dtype].category != MF_INTEGER)
                continue;
            graph->bindings[env->symbol_count] =
                (mf_binding){mf_scalar_to_int(*input->contents), true};
        }
        mf_new_unbacked(env, mf_span_string(graph->arena, name), mf_int(INT64_MIN),
                        mf_int(INT64_MAX));
    }
}

// A script has no annotations, and `Sym(True)` hides the comparison that PyTorch knew to hold.
static void complete_formulas(mf_dynamic_graph *graph) {
    for (int i = 0; i < graph->pending->c.call_count; i++) {
        const mf_call *call = &graph->pending->c.calls[i];
        const char **formula = &graph->formulas[i];
        if (is_item(call)) {
            *formula = *formula ? *formula : mf_arena_printf(graph->arena, "item%d", i);
            declare_symbols(graph, i);
        } else if (!*formula || strcmp(*formula, "True") == 0) {
            const char *derived = derived_formula(graph, call);
            *formula = derived ? derived : *formula;
        }
    }
}

// The operand keeps its dtype and rank. One that has no annotation is taken to be an integer.
static void read_from_new_input(mf_dynamic_graph *graph, mf_call *item, mf_scalar value) {
    mf_expectation tensor;
    if (!mf_stated_tensor(graph->pending, &item->args[0], &tensor))
        tensor = (mf_expectation){.dtype = value.category == MF_BOOLEAN ? MF_B8 : MF_I64};
    int64_t ones[MF_MAX_RANK];
    for (int d = 0; d < tensor.rank; d++)
        ones[d] = 1;
    mf_input input = mf_input_contiguous(tensor.dtype, tensor.rank, ones);
    input.name = item->name ? mf_arena_printf(graph->arena, "%s_operand", item->name) : NULL;
    input.device = tensor.device;
    input.contents = mf_arena_copy(graph->arena, &value, sizeof value);
    item->args[0] = mf_value_input(mf_case_add_input(graph->arena, &graph->pending->c, &input));
}

// Makes the item read `value`: from its own operand if that is an input without contents, and
// otherwise from a new input. `is_chosen` says, by input, whether an earlier item gave it its
// contents.
static void supply_value(mf_dynamic_graph *graph, mf_call *item, mf_scalar value, bool *is_chosen) {
    mf_input *input = input_operand(graph, item);
    int index = item->args[0].ref.index;
    if (input && !input->contents) {
        input->contents = mf_arena_copy(graph->arena, &value, sizeof value);
        is_chosen[index] = true;
    } else if (!input || (is_chosen[index] && input->contents->integer != value.integer)) {
        read_from_new_input(graph, item, value);
    }
}

static bool has_item(const mf_case *c) {
    for (int i = 0; i < c->call_count; i++) {
        if (is_item(&c->calls[i]))
            return true;
    }
    return false;
}

void mf_choose_items(mf_dynamic_graph *graph) {
    mf_case *c = &graph->pending->c;
    if (!has_item(c) || c->rerun_inputs)
        return;
    mf_binding *bindings = MF_NEW_ARRAY(graph->arena, mf_binding, MF_MOST_SYMBOLS);
    graph->bindings =
        memcpy(bindings, graph->bindings, sizeof *bindings * (size_t)graph->env->symbol_count);
    graph->is_for_items = true;
    complete_formulas(graph);
    mf_collect_constraints(graph);
    mf_solve_constraints(graph);
    bool *is_chosen = MF_NEW_ARRAY(graph->arena, bool, c->input_count);
    for (int i = 0; i < c->call_count; i++) {
        mf_value value;
        if (is_item(&c->calls[i]) && mf_evaluate_formula(graph, graph->formulas[i], &value))
            supply_value(graph, &c->calls[i], mf_value_to_scalar(&value), is_chosen);
    }
}
