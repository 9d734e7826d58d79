// Finds the symbols of a graph's inputs, and rewrites the case with the values chosen for them.
#include <math.h>

#include "core/fx/dynamic/dynamic.h"

enum { MOST_SYMBOLS = 256, MOST_FORMULAS = 2 * MF_MAX_RANK + 1 };

// Returns the next name in a formula that is not a function's, or an empty span at the end.
static mf_span next_symbol(const char *at) {
    while (*at) {
        const char *start = at++;
        while (mf_is_name_part(*start) && (mf_is_name_part(*at) || *at == '.' || *at == ':'))
            at++;
        if (mf_is_name_start(*start) && *at != '(')
            return (mf_span){start, (int)(at - start)};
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

// A line such as `s0 = 8` fixes a symbol's value.
static bool declare_symbols(mf_parser *p, mf_dynamic_graph *graph, const char *formula,
                            const char *where) {
    mf_shape_env *env = graph->env;
    for (mf_span name = next_symbol(formula); name.length > 0;
         name = next_symbol(name.start + name.length)) {
        if (mf_find_symbol(env, name.start, (size_t)name.length) >= 0)
            continue;
        if (env->symbol_count == MOST_SYMBOLS)
            return mf_scan_fail(&p->scanner, where, "inputs may use at most %d symbols",
                                MOST_SYMBOLS);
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
            ok = declare_symbols(p, graph, formulas[j]->formula, annotation->where);
    }
    for (int i = 0; ok && i < pending->sizes.count; i++) {
        const mf_size_annotation *size = &pending->sizes.items[i];
        graph->formulas[size->call] = size->formula;
        ok = !size->is_input || declare_symbols(p, graph, size->formula, size->where);
    }
    return ok;
}

// Returns the formula with numbers in place of the inputs' symbols.
static const char *substituted(const mf_dynamic_graph *graph, const char *formula) {
    mf_text text = {0};
    for (mf_span name; *formula; formula = name.start + name.length) {
        name = next_symbol(formula);
        int symbol = mf_find_symbol(graph->env, name.start, (size_t)name.length);
        mf_text_add_bytes(&text, formula, (size_t)(name.start - formula));
        if (symbol < 0)
            mf_text_add_bytes(&text, name.start, (size_t)name.length);
        else
            mf_text_add_int(&text, graph->bindings[symbol].value);
    }
    const char *result = mf_arena_strdup(graph->arena, mf_text_string(&text));
    mf_text_free(&text);
    return result;
}

static bool evaluate(const mf_dynamic_graph *graph, const char *formula, int64_t *value) {
    mf_size size;
    return mf_size_parse(graph->env, substituted(graph, formula), &size) &&
           mf_size_evaluate(size, graph->bindings, value);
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

static bool fail_without_value(mf_parser *p, const char *where, const char *formula) {
    return mf_scan_fail(&p->scanner, where,
                        "cannot work out a size for `%.100s`; a line such as `s0 = 8` before the "
                        "graph sets a symbol",
                        formula);
}

static bool substitute_input(mf_parser *p, const mf_dynamic_graph *graph,
                             const mf_symbolic_input *declaration) {
    mf_expectation tensor = declaration->annotation.tensor;
    const char *left = substitute_tensor(graph, &tensor), *where = declaration->annotation.where;
    if (left)
        return fail_without_value(p, where, left);
    mf_input *input = &p->pending.c.inputs[declaration->input],
             concrete = mf_annotated_input(&tensor);
    concrete.name = input->name;
    concrete.shares = input->shares;
    *input = concrete;
    const char *fault = mf_input_fault(input);
    return !fault ||
           mf_scan_fail(&p->scanner, where,
                        "with the sizes chosen for its symbols, this tensor cannot exist: "
                        "%s",
                        fault);
}

// Turns a `Sym(s0)` input into `aten.sym_size` of a tensor with that size, if there is one, so that
// the two share a symbol in a symbolic run.
static bool read_from_tensor(mf_parser *p, const mf_size_annotation *size) {
    mf_call *call = &p->pending.c.calls[size->call];
    for (int i = 0; i < p->pending.symbolic_inputs.count; i++) {
        const mf_symbolic_input *declaration = &p->pending.symbolic_inputs.items[i];
        const mf_expectation *tensor = &declaration->annotation.tensor;
        for (int d = 0; d < tensor->rank; d++) {
            if (!tensor->sizes[d].formula || strcmp(tensor->sizes[d].formula, size->formula) != 0)
                continue;
            mf_value args[] = {mf_value_input(declaration->input), mf_value_int(d)};
            call->op = mf_catalogue_find(p->catalogue, "aten.sym_size.int");
            call->args = mf_arena_copy(p->scanner.arena, args, sizeof args);
            call->arg_count = MF_COUNT(args);
            return true;
        }
    }
    return false;
}

// Python's functions on floats are not ops. The parser computes them where it knows the operands.
static bool compute_float(const mf_call *call, const mf_value *known, mf_value *result) {
    double x[2];
    bool has_float = false;
    for (int i = 0; i < call->arg_count; i++) {
        const mf_value *arg = &call->args[i];
        if (arg->kind == MF_VALUE_REF && !arg->ref.is_input)
            arg = &known[arg->ref.index];
        if (i == MF_COUNT(x) || !mf_value_is_number(arg))
            return false;
        x[i] = mf_scalar_to_real(mf_value_to_scalar(arg));
        has_float |= arg->kind == MF_VALUE_FLOAT;
    }
    if (call->arg_count == 1 && strcmp(call->op_name, "operator.float.default") == 0)
        *result = mf_value_float(x[0]);
    else if (call->arg_count == 1 && strcmp(call->op_name, "operator.sqrt.default") == 0)
        *result = mf_value_float(sqrt(x[0]));
    else if (call->arg_count == 2 && strcmp(call->op_name, "operator.truediv.default") == 0)
        *result = mf_value_float(x[0] / x[1]);
    else if (call->arg_count == 2 && strcmp(call->op_name, "operator.pow.default") == 0 &&
             has_float)
        *result = mf_value_float(pow(x[0], x[1]));
    else
        return false;
    return true;
}

// Stores the call's value in `known[index]`, if it can be computed. Returns whether that constant
// replaces the call, as it does for a placeholder and for a Python function that is not an op.
static bool becomes_constant(const mf_dynamic_graph *graph, int index, mf_value *known) {
    const mf_call *call = &graph->pending->c.calls[index];
    bool is_function = !call->op && call->op_name && mf_starts_with(call->op_name, "operator.");
    if (is_function && compute_float(call, known, &known[index]))
        return true;
    int64_t value;
    if (!graph->formulas[index] || !evaluate(graph, graph->formulas[index], &value))
        return false;
    known[index] = mf_value_int(value);
    return is_function || (!call->op && !call->op_name);
}

// `context` holds, for each call, the constant that replaces it or a ref to its new index.
static void redirect(mf_value *value, int argument, void *context) {
    (void)argument;
    if (value->ref.is_input)
        return;
    const mf_value *replacement = (const mf_value *)context + value->ref.index;
    if (replacement->kind == MF_VALUE_REF)
        value->ref.index = replacement->ref.index;
    else
        *value = *replacement;
}

static void remove_constant_calls(const mf_dynamic_graph *graph) {
    mf_pending_case *pending = graph->pending;
    mf_case *c = &pending->c;
    mf_value *known = MF_NEW_ARRAY(graph->arena, mf_value, c->call_count);
    mf_value *replacements = MF_NEW_ARRAY(graph->arena, mf_value, c->call_count);
    int kept = 0;
    for (int i = 0; i < c->call_count; i++) {
        if (becomes_constant(graph, i, known)) {
            replacements[i] = known[i];
            continue;
        }
        mf_call_visit_refs(&c->calls[i], redirect, replacements);
        replacements[i] = mf_value_result(kept, MF_WHOLE);
        c->calls[kept++] = c->calls[i];
    }
    c->call_count = kept;
    mf_value last = {.kind = MF_VALUE_REF, .ref = pending->last};
    redirect(&last, 0, replacements);
    pending->last = last.kind == MF_VALUE_REF ? last.ref : mf_case_last(c);
}

static bool substitute(mf_parser *p, const mf_dynamic_graph *graph) {
    mf_pending_case *pending = &p->pending;
    for (int i = 0; i < pending->symbolic_inputs.count; i++) {
        if (!substitute_input(p, graph, &pending->symbolic_inputs.items[i]))
            return false;
    }
    for (int i = 0; i < pending->sizes.count; i++) {
        const mf_size_annotation *size = &pending->sizes.items[i];
        int64_t value;
        if (size->is_input && !read_from_tensor(p, size) && !evaluate(graph, size->formula, &value))
            return fail_without_value(p, size->where, size->formula);
    }
    for (int i = 0; i < pending->c.call_count; i++) {
        for (int j = 0; j < pending->c.calls[i].expectation_count; j++)
            substitute_tensor(graph, &pending->c.calls[i].expectations[j]);
    }
    remove_constant_calls(graph);
    return pending->c.input_count + pending->c.call_count > 0 ||
           mf_scan_fail(&p->scanner, pending->sizes.items[0].where, "this case has no tensors");
}

bool mf_make_sizes_concrete(mf_parser *p, const mf_range_constraints *ranges) {
    mf_arena *arena = p->scanner.arena;
    mf_dynamic_graph graph = {arena,
                              &p->pending,
                              ranges,
                              mf_shape_env_new(arena),
                              MF_NEW_ARRAY(arena, mf_binding, MOST_SYMBOLS),
                              MF_NEW_ARRAY(arena, const char *, p->pending.c.call_count)};
    if (!declare_input_symbols(p, &graph))
        return false;
    mf_collect_constraints(&graph);
    mf_choose_symbols(&graph);
    return substitute(p, &graph);
}
