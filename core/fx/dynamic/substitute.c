// Finds the symbols of a graph's inputs, and rewrites the case with the values chosen for them.
#include "core/fx/dynamic/dynamic.h"

enum { MOST_FORMULAS = 2 * MF_MAX_RANK + 1 };

mf_span mf_next_symbol(const char *at) {
    while (*at) {
        const char *start = at++;
        while (mf_is_name_part(*start) && (mf_is_name_part(*at) || *at == '.' || *at == ':'))
            at++;
        mf_span name = {start, (int)(at - start)};
        if (mf_is_name_start(*start) && *at != '(' && !mf_span_is(name, "True") &&
            !mf_span_is(name, "False"))
            return name;
    }
    return (mf_span){at, 0};
}

// Lists the numbers of an annotation that are formulas, and returns how many there are.
static int list_formulas(mf_expectation *tensor, mf_stated *formulas[static MOST_FORMULAS]) {
    int count = 0;
    for (int d = 0; d < tensor->rank; d++) {
        if (tensor->sizes[d].formula)
            formulas[count++] = &tensor->sizes[d];
        if (tensor->strides[d].formula)
            formulas[count++] = &tensor->strides[d];
    }
    if (tensor->offset.formula)
        formulas[count++] = &tensor->offset;
    return count;
}

// Returns the scanner, ready to report an error in an earlier excerpt.
static mf_scanner *scanner_in(mf_parser *p, const mf_excerpt *excerpt) {
    mf_scan_open(&p->scanner, excerpt);
    return &p->scanner;
}

// A line such as `s0 = 8` fixes a symbol's value.
static bool declare_symbols(mf_parser *p, mf_dynamic_graph *graph, const char *formula,
                            const mf_excerpt *excerpt, const char *where) {
    mf_shape_env *env = graph->env;
    for (mf_span name = mf_next_symbol(formula); name.length > 0;
         name = mf_next_symbol(name.start + name.length)) {
        if (mf_find_symbol(env, name.start, (size_t)name.length) >= 0)
            continue;
        if (env->symbol_count == MF_MOST_INPUT_SYMBOLS)
            return mf_scan_fail(scanner_in(p, excerpt), where, "inputs may use at most %d symbols",
                                MF_MOST_INPUT_SYMBOLS);
        const mf_value *fixed = mf_parser_lookup(p, name);
        if (fixed && fixed->kind == MF_VALUE_INT && fixed->integer.value >= 0)
            graph->bindings[env->symbol_count] = (mf_binding){fixed->integer.value, true};
        mf_new_backed(env, mf_span_string(graph->arena, name), 2, (mf_range){0, INT64_MAX});
    }
    return true;
}

static bool declare_input_symbols(mf_parser *p, mf_dynamic_graph *graph) {
    mf_pending_case *pending = graph->pending;
    bool ok = true;
    for (int i = 0; ok && i < pending->symbolic_inputs.count; i++) {
        mf_annotation *annotation = &pending->symbolic_inputs.items[i].annotation;
        mf_stated *formulas[MOST_FORMULAS];
        for (int j = 0, count = list_formulas(&annotation->tensor, formulas); ok && j < count; j++)
            ok = declare_symbols(p, graph, formulas[j]->formula, annotation->excerpt,
                                 annotation->where);
    }
    for (int i = 0; ok && i < pending->sizes.count; i++) {
        const mf_size_annotation *size = &pending->sizes.items[i];
        graph->formulas[size->call] = size->formula;
        ok =
            !size->is_input || declare_symbols(p, graph, size->formula, size->excerpt, size->where);
    }
    return ok;
}

// Returns the formula with numbers in place of the inputs' symbols.
static const char *substituted(const mf_dynamic_graph *graph, const char *formula) {
    mf_text text = {.arena = graph->arena};
    for (mf_span name; *formula; formula = name.start + name.length) {
        name = mf_next_symbol(formula);
        int symbol = mf_find_symbol(graph->env, name.start, (size_t)name.length);
        mf_text_add_bytes(&text, formula, (size_t)(name.start - formula));
        if (symbol < 0 || !graph->bindings[symbol].bound)
            mf_text_add_bytes(&text, name.start, (size_t)name.length);
        else
            mf_text_add_int(&text, graph->bindings[symbol].value);
    }
    return mf_text_string(&text);
}

static bool evaluate(const mf_dynamic_graph *graph, const char *formula, int64_t *value) {
    mf_size size;
    return mf_size_parse(graph->env, substituted(graph, formula), &size) &&
           mf_size_evaluate(size, graph->bindings, value);
}

bool mf_evaluate_formula(const mf_dynamic_graph *graph, const char *formula, mf_value *value) {
    int64_t integer;
    mf_condition condition;
    bool holds = strcmp(formula, "True") == 0;
    if (evaluate(graph, formula, &integer)) {
        *value = mf_value_int(integer);
        return true;
    }
    if (!holds && strcmp(formula, "False") != 0 &&
        !(mf_condition_parse(graph->env, substituted(graph, formula), &condition) &&
          mf_condition_evaluate(condition, graph->bindings, &holds)))
        return false;
    *value = mf_value_bool(holds);
    return true;
}

// After substitution, `-s0` and `s0 > u0` start with a number, and the parser would take them for
// plain numbers. Brackets prevent that.
static const char *keep_as_formula(mf_arena *arena, const char *text) {
    bool is_plain = mf_at_plain_number(&(mf_scanner){.at = text});
    return is_plain ? mf_arena_printf(arena, "(%s)", text) : text;
}

// Replaces formulas with their values. Returns one that has no value, as when it has an unbacked
// symbol, or else NULL.
static const char *substitute_tensor(const mf_dynamic_graph *graph, mf_expectation *tensor) {
    mf_stated *formulas[MOST_FORMULAS];
    const char *left = NULL;
    for (int i = 0, count = list_formulas(tensor, formulas); i < count; i++) {
        mf_stated *stated = formulas[i];
        if (evaluate(graph, stated->formula, &stated->value) && stated->value >= 0) {
            stated->formula = NULL;
        } else {
            left = stated->formula;
            *stated =
                (mf_stated){.formula = keep_as_formula(graph->arena, substituted(graph, left))};
        }
    }
    return left;
}

static bool fail_without_value(mf_scanner *s, const char *where, const char *formula) {
    return mf_scan_fail(s, where,
                        "cannot work out a size for `%.100s`; a line such as `s0 = 8` before the "
                        "graph sets a symbol",
                        formula);
}

static bool substitute_input(mf_parser *p, const mf_dynamic_graph *graph,
                             const mf_symbolic_input *declaration) {
    mf_expectation tensor = declaration->annotation.tensor;
    const char *left = substitute_tensor(graph, &tensor), *where = declaration->annotation.where;
    const mf_excerpt *excerpt = declaration->annotation.excerpt;
    if (left)
        return fail_without_value(scanner_in(p, excerpt), where, left);
    mf_input *input = &p->pending.c.inputs[declaration->input];
    mf_input concrete = mf_annotated_input(&tensor);
    memcpy(input->sizes, concrete.sizes, sizeof input->sizes);
    memcpy(input->strides, concrete.strides, sizeof input->strides);
    input->offset = concrete.offset;
    const char *fault = mf_input_fault(input);
    return !fault ||
           mf_scan_fail(scanner_in(p, excerpt), where,
                        "with the sizes chosen for its symbols, this tensor cannot exist: %s",
                        fault);
}

// Maps each formula among the inputs' sizes to the first dim that has it, as
// `input * MF_MAX_RANK + dim`.
static mf_hash_table index_dims(const mf_dynamic_graph *graph) {
    mf_hash_table dims = {0};
    for (int i = graph->pending->symbolic_inputs.count - 1; i >= 0; i--) {
        const mf_symbolic_input *declaration = &graph->pending->symbolic_inputs.items[i];
        for (int d = declaration->annotation.tensor.rank - 1; d >= 0; d--) {
            const char *formula = declaration->annotation.tensor.sizes[d].formula;
            if (formula)
                mf_hash_table_set(graph->arena, &dims, formula, strlen(formula),
                                  declaration->input * MF_MAX_RANK + d);
        }
    }
    return dims;
}

// Turns a `Sym(s0)` input into `aten.sym_size` of a tensor with that size, if there is one, so that
// the two share a symbol in a symbolic run.
static bool read_from_tensor(mf_parser *p, const mf_size_annotation *size,
                             const mf_hash_table *dims) {
    int found = mf_hash_table_find(dims, size->formula, strlen(size->formula));
    if (found < 0)
        return false;
    mf_call *call = &p->pending.c.calls[size->call];
    mf_value args[] = {mf_value_input(found / MF_MAX_RANK), mf_value_int(found % MF_MAX_RANK)};
    call->op = mf_catalogue_find(p->catalogue, "aten.sym_size.int");
    call->args = mf_arena_copy(p->scanner.arena, args, sizeof args);
    call->arg_count = MF_COUNT(args);
    return true;
}

// In a graph, a number that has no value stays as a call that cannot run.
static bool substitute_size(mf_parser *p, const mf_dynamic_graph *graph,
                            const mf_size_annotation *size, const mf_hash_table *dims) {
    mf_value value;
    if (read_from_tensor(p, size, dims) || mf_evaluate_formula(graph, size->formula, &value))
        return true;
    if (!p->pending.c.is_graph)
        return fail_without_value(scanner_in(p, size->excerpt), size->where, size->formula);
    mf_call *call = &p->pending.c.calls[size->call];
    call->op_name = "python.expression.default";
    call->misfit = "the value of this number is unknown";
    return true;
}

static bool substitute(mf_parser *p, mf_dynamic_graph *graph) {
    mf_pending_case *pending = &p->pending;
    mf_hash_table dims = index_dims(graph);
    for (int i = 0; i < pending->symbolic_inputs.count; i++) {
        if (!substitute_input(p, graph, &pending->symbolic_inputs.items[i]))
            return false;
    }
    for (int i = 0; i < pending->sizes.count; i++) {
        if (pending->sizes.items[i].is_input &&
            !substitute_size(p, graph, &pending->sizes.items[i], &dims))
            return false;
    }
    for (int i = 0; i < pending->c.call_count; i++) {
        for (int j = 0; j < pending->c.calls[i].expectation_count; j++)
            substitute_tensor(graph, &pending->c.calls[i].expectations[j]);
    }
    if (pending->c.is_graph)
        mf_choose_items(graph);
    mf_remove_constant_calls(graph);
    const mf_size_annotation *first = pending->sizes.items;
    return !mf_parser_case_is_empty(p) ||
           mf_scan_fail(first ? scanner_in(p, first->excerpt) : &p->scanner,
                        first ? first->where : p->scanner.at, "this case has no tensors");
}

bool mf_make_sizes_concrete(mf_parser *p, const mf_range_constraints *ranges) {
    mf_arena *arena = p->scanner.arena;
    mf_dynamic_graph graph = {arena,
                              &p->pending,
                              ranges,
                              mf_shape_env_new(arena),
                              MF_NEW_ARRAY(arena, mf_binding, MF_MOST_INPUT_SYMBOLS),
                              MF_NEW_ARRAY(arena, const char *, p->pending.c.call_count)};
    if (!declare_input_symbols(p, &graph))
        return false;
    if (graph.env->symbol_count > 0) {
        mf_collect_constraints(&graph);
        mf_choose_symbols(&graph);
    }
    return substitute(p, &graph);
}
