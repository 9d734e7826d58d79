// Reads the declarations of inputs, and `rerun` lines.
#include "core/case/text/parser.h"

static int find_input(const mf_parser *p, mf_span name) {
    return mf_hash_table_find(&p->pending.input_names, name.start, (size_t)name.length);
}

static bool read_input_name(mf_parser *p, int *input) {
    mf_span name = mf_scan_name(&p->scanner);
    *input = find_input(p, name);
    return mf_check_name(&p->scanner, name) &&
           (*input >= 0 || mf_scan_fail(&p->scanner, name.start, "`%.*s` is not an earlier input",
                                        MF_QUOTED(name)));
}

// Reads the `@x` that puts input number `index` in the storage of `x`, if it comes next.
static bool read_sharing(mf_parser *p, const mf_input *inputs, int index, mf_input *input) {
    mf_scanner *s = &p->scanner;
    int other;
    if (!mf_scan_accept(s, '@'))
        return true;
    const char *where = s->at;
    if (!read_input_name(p, &other))
        return false;
    if (other >= index)
        return mf_scan_fail(s, where, "an input can only share the storage of an earlier one");
    input->shares = inputs[other].shares == MF_OWN_STORAGE ? other : inputs[other].shares;
    return true;
}

static bool set_contents(mf_scanner *s, const char *where, const mf_value *given, mf_input *input) {
    const mf_value *items = given->kind == MF_VALUE_LIST ? given->items : given;
    int count = given->kind == MF_VALUE_LIST ? given->count : 1;
    mf_scalar *contents = mf_arena_alloc(s->arena, sizeof *contents * (size_t)count);
    for (int i = 0; i < count; i++) {
        if (!mf_value_is_number(&items[i]))
            return mf_scan_fail(s, where,
                                "contents are a flat list of numbers, in row-major order");
        contents[i] = mf_value_to_scalar(&items[i]);
    }
    input->contents = contents;
    return count == mf_input_numel(input) ||
           mf_scan_fail(s, where, "expected one number for each element, so %lld, but found %d",
                        (long long)mf_input_numel(input), count);
}

static bool read_contents(mf_parser *p, const mf_annotation *annotation, mf_input *input) {
    mf_scanner *s = &p->scanner;
    if (!mf_scan_accept_equals(s))
        return true;
    mf_scan_peek(s);
    const char *where = s->at;
    mf_value contents;
    if (annotation->has_formulas)
        return mf_scan_fail(s, where, "an input with symbolic sizes cannot state its contents");
    return mf_parse_expression(p, &contents) && set_contents(s, where, &contents, input);
}

static bool make_input(mf_scanner *s, const mf_annotation *annotation, mf_input *input) {
    *input = mf_annotated_input(&annotation->tensor);
    const char *fault = mf_input_fault(input);
    return !fault || mf_scan_fail(s, annotation->where, "this tensor cannot exist: %s", fault);
}

static bool read_requires_grad(mf_scanner *s, mf_input *input) {
    mf_scan_peek(s);
    const char *where = s->at;
    input->requires_grad = mf_scan_accept_requires_grad(s);
    const char *fault = input->requires_grad ? mf_input_fault(input) : NULL;
    return !fault || mf_scan_fail(s, where, "%s", fault);
}

// Reads what may follow the annotation of an input: a shared storage, `requires_grad`, and
// contents.
static bool read_input(mf_parser *p, const mf_annotation *annotation, const mf_input *inputs,
                       int index, mf_input *input) {
    return make_input(&p->scanner, annotation, input) && read_sharing(p, inputs, index, input) &&
           read_requires_grad(&p->scanner, input) && read_contents(p, annotation, input);
}

// A `Sym(...)` input is a placeholder call with no op, until its symbols have values.
static void declare_size(mf_parser *p, mf_span name, const mf_annotation *annotation) {
    mf_case *c = &p->pending.c;
    mf_call *placeholder = mf_case_add_call(p->scanner.arena, c, NULL);
    placeholder->name = mf_span_string(p->scanner.arena, name);
    placeholder->line = mf_scan_line(&p->scanner, annotation->where);
    mf_parser_annotate_size(p, c->call_count - 1, annotation, true);
    mf_value result = mf_value_result(c->call_count - 1, MF_WHOLE);
    mf_parser_bind(p, name, result);
    p->pending.last = result.ref;
}

bool mf_parser_declare(mf_parser *p, mf_span name, const mf_annotation *annotation) {
    mf_scanner *s = &p->scanner;
    mf_pending_case *pending = &p->pending;
    if (annotation->formula) {
        declare_size(p, name, annotation);
        return true;
    }
    if (find_input(p, name) >= 0 && !p->in_graph)
        return mf_scan_fail(s, name.start,
                            "the input `%.*s` is declared twice; if a new case starts here, put a "
                            "`case` line before it",
                            MF_QUOTED(name));
    if (pending->c.rerun_inputs)
        return mf_scan_fail(s, name.start, "an input cannot be declared after a `rerun` line");
    mf_input input;
    if (!read_input(p, annotation, pending->c.inputs, pending->c.input_count, &input))
        return false;
    input.name = mf_span_string(s->arena, name);
    int index = mf_case_add_input(s->arena, &pending->c, &input);
    if (annotation->has_formulas)
        *MF_ARENA_PUSH(s->arena, &pending->symbolic_inputs) =
            (mf_symbolic_input){index, *annotation};
    mf_hash_table_set(s->arena, &pending->input_names, name.start, (size_t)name.length, index);
    mf_parser_bind(p, name, mf_value_input(index));
    pending->last = mf_value_input(index).ref;
    return true;
}

bool mf_parse_rerun(mf_parser *p) {
    mf_scanner *s = &p->scanner;
    mf_case *c = &p->pending.c;
    mf_annotation annotation;
    int index;
    if (!read_input_name(p, &index) || !(mf_scan_accept(s, ':') || mf_scan_expected(s, "`:`")) ||
        !mf_scan_annotation(s, &annotation))
        return false;
    if (annotation.formula || annotation.has_formulas || p->pending.symbolic_inputs.count > 0)
        return mf_scan_fail(s, annotation.where, "`rerun` needs inputs whose sizes are numbers");
    if (!c->rerun_inputs)
        c->rerun_inputs =
            mf_arena_copy(s->arena, c->inputs, sizeof *c->inputs * (size_t)c->input_count);
    mf_input *input = &c->rerun_inputs[index];
    if (!read_input(p, &annotation, c->rerun_inputs, index, input))
        return false;
    input->name = c->inputs[index].name;
    return true;
}
