// Infers constraints on a graph's symbols from its calls and the annotations of their operands.
#include "core/fx/dynamic/dynamic.h"

typedef struct {
    mf_dynamic_graph *graph;
    mf_hash_table seen;
    mf_hash_table results; // each annotated result, with its index among its call's expectations
    const mf_expectation **inputs; // NULL for an input whose sizes are numbers
} collector;

// Each size as a formula in brackets, or as a number.
typedef struct {
    int rank;
    const char *sizes[MF_MAX_RANK];
} shape;

static void add_constraint(collector *c, mf_constraint_weight weight, const char *format, ...)
    MF_PRINTF(3);

// A condition that has unbacked symbols does not constrain the inputs. It fails to parse, since
// `env` has only the inputs' symbols, and is dropped.
static void add_constraint(collector *c, mf_constraint_weight weight, const char *format, ...) {
    mf_dynamic_graph *graph = c->graph;
    va_list arguments;
    va_start(arguments, format);
    const char *text = mf_arena_vprintf(graph->arena, format, arguments);
    va_end(arguments);
    if (mf_hash_table_find(&c->seen, text, strlen(text)) >= (int)weight)
        return;
    mf_hash_table_set(graph->arena, &c->seen, text, strlen(text), (int)weight);
    mf_condition condition;
    if (mf_condition_parse(graph->env, text, &condition))
        *MF_ARENA_PUSH(graph->arena, &graph->constraints) = (mf_constraint){condition, weight};
}

static const char *stated_text(const collector *c, mf_stated stated) {
    return stated.formula ? mf_arena_printf(c->graph->arena, "(%s)", stated.formula)
                          : mf_arena_printf(c->graph->arena, "%lld", (long long)stated.value);
}

// Returns the `Sym(...)` annotation of the result that `value` refers to, or NULL.
static const char *formula_of(const collector *c, const mf_value *value) {
    bool is_result = value->kind == MF_VALUE_REF && !value->ref.is_input;
    return is_result ? c->graph->formulas[value->ref.index] : NULL;
}

// Returns "?" when the value is neither an integer nor an annotated size, so that a condition made
// from it fails to parse and is dropped.
static const char *size_text(const collector *c, const mf_value *value) {
    if (value->kind == MF_VALUE_INT)
        return stated_text(c, (mf_stated){value->integer.value});
    const char *formula = formula_of(c, value);
    return formula ? stated_text(c, (mf_stated){.formula = formula}) : "?";
}

static const char *result_key(const collector *c, int call, int item, int subitem) {
    return mf_arena_printf(c->graph->arena, "%d %d %d", call, item, subitem);
}

static const mf_expectation *annotation_of(const collector *c, mf_ref ref) {
    if (ref.is_input)
        return c->inputs[ref.index];
    const char *key = result_key(c, ref.index, ref.item, ref.subitem);
    int found = mf_hash_table_find(&c->results, key, strlen(key));
    return found < 0 ? NULL : &c->graph->pending->c.calls[ref.index].expectations[found];
}

// Finds the sizes of a tensor, or takes them from a list of sizes.
static bool shape_of(const collector *c, const mf_value *value, shape *result) {
    if (value->kind == MF_VALUE_LIST && value->count <= MF_MAX_RANK) {
        result->rank = value->count;
        for (int d = 0; d < value->count; d++)
            result->sizes[d] = size_text(c, &value->items[d]);
        return true;
    }
    if (value->kind != MF_VALUE_REF)
        return false;
    const mf_expectation *annotation = annotation_of(c, value->ref);
    if (!annotation && !value->ref.is_input)
        return false;
    const mf_input *input = annotation ? NULL : &c->graph->pending->c.inputs[value->ref.index];
    result->rank = annotation ? annotation->rank : input->rank;
    for (int d = 0; d < result->rank; d++)
        result->sizes[d] =
            stated_text(c, annotation ? annotation->sizes[d] : (mf_stated){input->sizes[d]});
    return true;
}

static const char *times(const collector *c, const char *a, const char *b) {
    return mf_arena_printf(c->graph->arena, "%s*%s", a, b);
}

static void require_same_numel(collector *c, const shape *self, const shape *view) {
    const char *before = "1", *after = "1";
    bool has_inferred_size = false;
    for (int d = 0; d < self->rank; d++)
        before = times(c, before, self->sizes[d]);
    for (int d = 0; d < view->rank; d++) {
        if (strcmp(view->sizes[d], "-1") == 0)
            has_inferred_size = true;
        else
            after = times(c, after, view->sizes[d]);
    }
    if (has_inferred_size)
        add_constraint(c, MF_WEIGHT_REQUIRED, "(%s) %% (%s) == 0", before, after);
    else
        add_constraint(c, MF_WEIGHT_REQUIRED, "%s == %s", before, after);
}

static void require_broadcastable(collector *c, const shape *a, const shape *b) {
    for (int back = 1; back <= a->rank && back <= b->rank; back++) {
        const char *left = a->sizes[a->rank - back], *right = b->sizes[b->rank - back];
        if (strcmp(left, "1") != 0 && strcmp(right, "1") != 0 && strcmp(left, right) != 0)
            add_constraint(c, MF_WEIGHT_REQUIRED, "%s == %s", left, right);
    }
}

// `select` needs its index to be in bounds. `slice` clamps its ends instead, but a graph's
// annotations assume that they are in bounds too.
static void require_in_bounds(collector *c, const shape *self, const mf_value *dim,
                              const mf_value *index, const char *relation) {
    enum { FARTHEST_END = 1 << 20 }; // graphs write "to the end" as a huge number
    int64_t d = dim->kind == MF_VALUE_INT ? dim->integer.value : 0;
    if (d < -self->rank || d >= self->rank ||
        (index->kind == MF_VALUE_INT && index->integer.value > FARTHEST_END))
        return;
    const char *size = self->sizes[d < 0 ? d + self->rank : d];
    add_constraint(c, MF_WEIGHT_REQUIRED, "%s %s %s", size_text(c, index), relation, size);
    add_constraint(c, MF_WEIGHT_REQUIRED, "-%s <= %s", size_text(c, index), size);
}

typedef enum { RESHAPE, SELECT, SLICE } rule;

static const struct {
    const char *op;
    rule rule;
    int shape_argument; // the rule's other arguments follow it
} rules[] = {
    {"aten.view.default", RESHAPE, 0},           {"aten.reshape.default", RESHAPE, 0},
    {"aten._unsafe_view.default", RESHAPE, 0},   {"aten.select.int", SELECT, 0},
    {"aten.select_backward.default", SELECT, 1}, {"aten.slice.Tensor", SLICE, 0},
    {"aten.slice_backward.default", SLICE, 1},
};

static void apply_rule(collector *c, rule kind, const mf_value *args) {
    shape self, view;
    if (!shape_of(c, &args[0], &self))
        return;
    if (kind == RESHAPE && shape_of(c, &args[1], &view))
        require_same_numel(c, &self, &view);
    if (kind == SELECT)
        require_in_bounds(c, &self, &args[1], &args[2], "<");
    for (int end = 2; kind == SLICE && end <= 3; end++)
        require_in_bounds(c, &self, &args[1], &args[end], "<=");
}

static void collect_from_call(collector *c, const mf_call *call) {
    if (call->misfit || !call->op)
        return;
    const char *name = call->op->name;
    const mf_value *args = call->args;
    if (strcmp(name, "aten._assert_scalar.default") == 0 && formula_of(c, &args[0]))
        add_constraint(c, MF_WEIGHT_REQUIRED, "%s", formula_of(c, &args[0]));
    if (strcmp(name, "operator.floordiv.default") == 0)
        add_constraint(c, MF_WEIGHT_PREFERRED, "%s %% %s == 0", size_text(c, &args[0]),
                       size_text(c, &args[1]));
    for (int i = 0; i < MF_COUNT(rules); i++) {
        if (strcmp(name, rules[i].op) == 0)
            apply_rule(c, rules[i].rule, &args[rules[i].shape_argument]);
    }
    for (int i = 1; (call->op->tags & MF_TAG_POINTWISE) && i < call->arg_count; i++) {
        shape self, other;
        if (shape_of(c, &args[0], &self) && shape_of(c, &args[i], &other))
            require_broadcastable(c, &self, &other);
    }
}

static void collect_from_annotation(collector *c, const mf_expectation *tensor) {
    for (int d = 0; d < tensor->rank; d++) {
        if (!tensor->sizes[d].formula)
            continue;
        add_constraint(c, MF_WEIGHT_REQUIRED, "%s >= 1", tensor->sizes[d].formula);
        add_constraint(c, MF_WEIGHT_ASSUMED, "%s >= 2", tensor->sizes[d].formula);
    }
}

void mf_collect_constraints(mf_dynamic_graph *graph) {
    const mf_pending_case *pending = graph->pending;
    collector c = {graph, .inputs = MF_NEW_ARRAY(graph->arena, const mf_expectation *,
                                                 pending->c.input_count)};
    for (int i = 0; i < pending->symbolic_inputs.count; i++) {
        const mf_symbolic_input *declaration = &pending->symbolic_inputs.items[i];
        c.inputs[declaration->input] = &declaration->annotation.tensor;
        collect_from_annotation(&c, &declaration->annotation.tensor);
    }
    for (int i = 0; i < graph->ranges->count; i++) {
        const mf_range_constraint *range = &graph->ranges->items[i];
        add_constraint(&c, MF_WEIGHT_REQUIRED, "%s >= %lld", range->formula, (long long)range->low);
        add_constraint(&c, MF_WEIGHT_REQUIRED, "%s <= %lld", range->formula,
                       (long long)range->high);
    }
    for (int i = 0; i < pending->c.call_count; i++) {
        const mf_call *call = &pending->c.calls[i];
        collect_from_call(&c, call);
        for (int j = 0; j < call->expectation_count; j++) {
            const mf_expectation *result = &call->expectations[j];
            const char *key = result_key(&c, i, result->item, result->subitem);
            mf_hash_table_set(graph->arena, &c.results, key, strlen(key), j);
            collect_from_annotation(&c, result);
        }
    }
}
