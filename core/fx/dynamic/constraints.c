// Infers constraints on a graph's symbols from its calls and the annotations of their operands.
#include "core/fx/dynamic/dynamic.h"

enum { MOST_CONJUNCTIONS = 6 }; // inside one another, in an assertion

typedef struct {
    mf_dynamic_graph *graph;
    mf_hash_table seen;
} collector;

// Each size as a formula in brackets, or as a number.
typedef struct {
    int rank;
    const char *sizes[MF_MAX_RANK];
} shape;

static void add_constraint(collector *c, mf_constraint_weight weight, const char *format, ...)
    MF_PRINTF(3);

// A condition on a symbol that `env` lacks, such as the size of `nonzero`, fails to parse and is
// dropped.
static void add_constraint(collector *c, mf_constraint_weight weight, const char *format, ...) {
    mf_dynamic_graph *graph = c->graph;
    va_list arguments;
    va_start(arguments, format);
    const char *text = mf_arena_vprintf(graph->arena, format, arguments);
    va_end(arguments);
    if (mf_hash_table_find(&c->seen, text, strlen(text)) >= (int)weight)
        return;
    mf_hash_table_set(graph->arena, &c->seen, text, strlen(text), (int)weight);
    mf_condition condition = {0};
    if (graph->is_for_items || mf_condition_parse(graph->env, text, &condition))
        *MF_ARENA_PUSH(graph->arena, &graph->constraints) =
            (mf_constraint){condition, weight, text};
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

// Finds the sizes of a tensor, or takes them from a list of sizes.
static bool shape_of(const collector *c, const mf_value *value, shape *result) {
    if (value->kind == MF_VALUE_LIST && value->count <= MF_MAX_RANK) {
        result->rank = value->count;
        for (int d = 0; d < value->count; d++)
            result->sizes[d] = size_text(c, &value->items[d]);
        return true;
    }
    mf_expectation tensor;
    if (!mf_stated_tensor(c->graph->pending, value, &tensor))
        return false;
    result->rank = tensor.rank;
    for (int d = 0; d < result->rank; d++)
        result->sizes[d] = stated_text(c, tensor.sizes[d]);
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

enum { RESULT = -1, EVERY_DIM = MF_MAX_RANK, NO_ARGUMENT = -1 };

// One size of an argument or of the result, or each of them in turn.
typedef struct {
    int argument, dim;
} size_position;

// Guards that relate the sizes of two operands, and so perhaps two symbols.
static const struct size_rule {
    const char *op;
    size_position left;
    const char *relation;
    size_position right;
    int exempt; // the argument that names a dim to leave out
} size_rules[] = {
    {"aten.mm.default", {0, 1}, "==", {1, 0}, NO_ARGUMENT},
    {"aten.addmm.default", {1, 1}, "==", {2, 0}, NO_ARGUMENT},
    {"aten.bmm.default", {0, 0}, "==", {1, 0}, NO_ARGUMENT},
    {"aten.bmm.default", {0, 2}, "==", {1, 1}, NO_ARGUMENT},
    {"aten.nll_loss_forward.default", {0, 0}, "==", {1, 0}, NO_ARGUMENT},
    {"aten.nll_loss_backward.default", {1, 0}, "==", {2, 0}, NO_ARGUMENT},
    {"aten.gather.default", {2, EVERY_DIM}, "<=", {0, EVERY_DIM}, 1},
    {"aten.slice.Tensor", {RESULT, EVERY_DIM}, "<=", {0, EVERY_DIM}, NO_ARGUMENT},
    {"aten.slice_backward.default", {0, EVERY_DIM}, "<=", {1, EVERY_DIM}, NO_ARGUMENT},
};

static bool shape_at(const collector *c, const mf_call *call, int argument, shape *result) {
    mf_value own = mf_value_result((int)(call - c->graph->pending->c.calls), MF_WHOLE);
    return shape_of(c, argument == RESULT ? &own : &call->args[argument], result);
}

static bool names_dim(const mf_value *dim, int d, int rank) {
    return dim->kind == MF_VALUE_INT && (dim->integer.value == d || dim->integer.value == d - rank);
}

static void apply_size_rule(collector *c, const struct size_rule *r, const mf_call *call) {
    shape left, right;
    if (!shape_at(c, call, r->left.argument, &left) ||
        !shape_at(c, call, r->right.argument, &right))
        return;
    bool is_each = r->left.dim == EVERY_DIM;
    for (int d = 0; d < (is_each ? left.rank : 1); d++) {
        int i = is_each ? d : r->left.dim, j = is_each ? d : r->right.dim;
        if (i < left.rank && j < right.rank && strcmp(left.sizes[i], right.sizes[j]) != 0 &&
            (r->exempt == NO_ARGUMENT || !names_dim(&call->args[r->exempt], d, left.rank)))
            add_constraint(c, MF_WEIGHT_REQUIRED, "%s %s %s", left.sizes[i], r->relation,
                           right.sizes[j]);
    }
}

// These hold only because PyTorch ran the graph. A case that a person wrote may be invalid on
// purpose.
static void collect_for_graph(collector *c, const mf_call *call) {
    shape self, result;
    for (int i = 0; i < MF_COUNT(size_rules); i++) {
        if (strcmp(call->op->name, size_rules[i].op) == 0)
            apply_size_rule(c, &size_rules[i], call);
    }
    if (strcmp(call->op->name, "aten.expand.default") == 0 && shape_at(c, call, 0, &self) &&
        shape_at(c, call, RESULT, &result))
        require_broadcastable(c, &self, &result);
}

// Requires what `_assert_scalar` asserts. Its argument may be a SymBool or a SymInt, so a condition
// is added for each, and the one that does not fit fails to parse.
static void require_true(collector *c, const mf_value *value, int depth) {
    const char *formula = formula_of(c, value);
    if (formula)
        add_constraint(c, MF_WEIGHT_REQUIRED, "%s", formula);
    if (!c->graph->is_for_items || value->kind != MF_VALUE_REF || value->ref.is_input)
        return;
    if (formula)
        add_constraint(c, MF_WEIGHT_REQUIRED, "(%s) != 0", formula);
    const mf_call *call = &c->graph->pending->c.calls[value->ref.index];
    bool is_conjunction = call->op_name && strcmp(call->op_name, "operator.and_.default") == 0;
    for (int i = 0; is_conjunction && depth > 0 && call->arg_count == 2 && i < 2; i++)
        require_true(c, &call->args[i], depth - 1);
}

static void require_sizes(collector *c, const mf_value *sizes) {
    for (int i = 0; sizes->kind == MF_VALUE_LIST && i < sizes->count; i++) {
        if (formula_of(c, &sizes->items[i]))
            add_constraint(c, MF_WEIGHT_REQUIRED, "%s >= 0", size_text(c, &sizes->items[i]));
    }
}

static void require_split(collector *c, const mf_value *args) {
    shape self;
    require_sizes(c, &args[1]);
    int64_t d = args[2].kind == MF_VALUE_INT ? args[2].integer.value : 0;
    if (args[1].kind != MF_VALUE_LIST || !shape_of(c, &args[0], &self) || d < -self.rank ||
        d >= self.rank)
        return;
    mf_text sum = {.arena = c->graph->arena};
    for (int i = 0; i < args[1].count; i++)
        mf_text_printf(&sum, "%s + ", size_text(c, &args[1].items[i]));
    add_constraint(c, MF_WEIGHT_REQUIRED, "%s0 == %s", mf_text_string(&sum),
                   self.sizes[d < 0 ? d + self.rank : d]);
}

static void collect_for_items(collector *c, const char *name, const mf_value *args) {
    if (mf_starts_with(name, "aten.") && strstr(name, "split_with_sizes"))
        require_split(c, args);
    if (!mf_starts_with(name, "aten.") || !strstr(name, "sym_constrain_range"))
        return;
    const char *item = size_text(c, &args[0]);
    if (strstr(name, "_for_size"))
        add_constraint(c, MF_WEIGHT_REQUIRED, "%s >= 0", item);
    add_constraint(c, MF_WEIGHT_REQUIRED, "%s >= %s", item, size_text(c, &args[1]));
    add_constraint(c, MF_WEIGHT_REQUIRED, "%s <= %s", item, size_text(c, &args[2]));
}

// A Python function such as `torch.sym_ite` is computed only if its operands have values, and the
// solver binds only the symbols that a constraint mentions. So this adds a weak constraint on each,
// except on unbacked SymFloats, whose names start with `zuf`.
static void constrain_operands(collector *c, const mf_call *call) {
    for (int i = 0; i < call->arg_count; i++) {
        const char *formula = formula_of(c, &call->args[i]);
        for (mf_span name = mf_next_symbol(formula ? formula : ""); name.length > 0;
             name = mf_next_symbol(name.start + name.length)) {
            if (!mf_starts_with(name.start, "zuf"))
                add_constraint(c, MF_WEIGHT_PREFERRED, "%.*s >= 0", name.length, name.start);
        }
    }
}

static void collect_from_call(collector *c, const mf_call *call) {
    if (c->graph->is_for_items && !call->op && call->op_name &&
        mf_starts_with(call->op_name, "operator."))
        constrain_operands(c, call);
    if (call->misfit || !call->op)
        return;
    const char *name = call->op->name;
    const mf_value *args = call->args;
    if (strcmp(name, "aten._assert_scalar.default") == 0 ||
        (c->graph->is_for_items && strcmp(name, "aten._functional_assert_scalar.default") == 0))
        require_true(c, &args[0], MOST_CONJUNCTIONS);
    if (c->graph->is_for_items)
        collect_for_items(c, name, args);
    if (c->graph->pending->c.is_graph)
        collect_for_graph(c, call);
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

// PyTorch specializes backed sizes of 0 and 1, whereas an unbacked size may have those values.
static void collect_from_annotation(collector *c, const mf_expectation *tensor) {
    bool is_for_items = c->graph->is_for_items;
    for (int d = 0; d < tensor->rank; d++) {
        const char *size = tensor->sizes[d].formula;
        if (!size)
            continue;
        add_constraint(c, MF_WEIGHT_REQUIRED, "%s >= %d", size, is_for_items ? 0 : 1);
        add_constraint(c, is_for_items ? MF_WEIGHT_PREFERRED : MF_WEIGHT_ASSUMED, "%s >= 2", size);
    }
}

static void collect_from_range(collector *c, const mf_range_constraint *range) {
    if (range->low != INT64_MIN)
        add_constraint(c, MF_WEIGHT_REQUIRED, "%s >= %lld", range->formula, (long long)range->low);
    if (range->high != INT64_MAX)
        add_constraint(c, MF_WEIGHT_REQUIRED, "%s <= %lld", range->formula, (long long)range->high);
}

void mf_collect_constraints(mf_dynamic_graph *graph) {
    const mf_pending_case *pending = graph->pending;
    collector c = {graph};
    graph->constraints.count = 0;
    for (int i = 0; i < pending->symbolic_inputs.count; i++)
        collect_from_annotation(&c, &pending->symbolic_inputs.items[i].annotation.tensor);
    for (int i = 0; i < graph->ranges->count; i++)
        collect_from_range(&c, &graph->ranges->items[i]);
    for (int i = 0; i < pending->c.call_count; i++) {
        const mf_call *call = &pending->c.calls[i];
        collect_from_call(&c, call);
        for (int j = 0; j < call->expectation_count; j++)
            collect_from_annotation(&c, &call->expectations[j]);
    }
}
