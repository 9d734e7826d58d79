// Reads one statement: a declaration, an assignment with its annotation, or a bare call.
#include "core/case/text/parser.h"

bool mf_check_name(mf_scanner *s, mf_span name) {
    mf_value literal;
    if (name.length == 0)
        return mf_scan_expected(s, "a name");
    return !mf_named_literal(name, &literal) ||
           mf_scan_fail(s, name.start, "`%.*s` cannot be a name", MF_QUOTED(name));
}

static bool annotate(mf_parser *p, mf_span name, const mf_value *value, mf_annotation *annotation) {
    bool is_result = value->kind == MF_VALUE_REF && !value->ref.is_input;
    if (annotation->formula) {
        bool is_newest = is_result && value->ref.index == p->pending.c.call_count - 1;
        if (is_newest && value->ref.item == MF_WHOLE &&
            mf_call_op_name(&p->pending.c.calls[value->ref.index]))
            mf_parser_annotate_size(p, value->ref.index, annotation, false);
        return true;
    }
    if (!is_result)
        return p->in_graph ||
               mf_scan_fail(&p->scanner, annotation->where,
                            "after an annotation, `=` takes contents or a call's result");
    mf_call *call = &p->pending.c.calls[value->ref.index];
    mf_expectation *expectation = &annotation->tensor;
    bool names_call = call->name && mf_span_is(name, call->name) && value->ref.item == MF_WHOLE;
    expectation->name = names_call ? NULL : mf_span_string(p->scanner.arena, name);
    expectation->line = mf_scan_line(&p->scanner, name.start);
    expectation->item = value->ref.item;
    expectation->subitem = value->ref.subitem;
    mf_parser_expect(p, value->ref, expectation);
    return true;
}

static bool assign(mf_parser *p, mf_span name, const mf_value *value) {
    // Named lists could be put inside one another without limit, which would get around
    // MF_MAX_NESTING. A graph names the results of its subgraphs, but can only pick from them.
    if (value->kind == MF_VALUE_LIST && !p->in_graph)
        return mf_scan_fail(&p->scanner, name.start,
                            "a list cannot have a name; write it in the call, or declare an input "
                            "as in `x: i64[2] = [0, 1]`");
    mf_parser_bind(p, name, *value);
    if (value->kind != MF_VALUE_REF || value->ref.is_input || value->ref.item != MF_WHOLE)
        return true;
    mf_call *call = &p->pending.c.calls[value->ref.index];
    if (!call->name)
        call->name = mf_span_string(p->scanner.arena, name);
    return true;
}

bool mf_parser_assign(mf_parser *p, mf_span name, const mf_value *value,
                      mf_annotation *annotation) {
    return assign(p, name, value) && (!annotation || annotate(p, name, value, annotation));
}

static bool read_right_side(mf_parser *p, mf_value *value) {
    if (!mf_parse_expression(p, value))
        return false;
    if (value->kind == MF_VALUE_REF)
        p->pending.last = value->ref;
    return true;
}

// Accepts an attribute such as `self.layer.weight`, unless it is called. Returns an empty span if
// there is none.
static mf_span accept_attribute(mf_scanner *s) {
    mf_span path = mf_scan_path(s);
    if (path.length > 4 && mf_starts_with(path.start, "self.") && mf_scan_peek(s) != '(')
        return path;
    s->at = path.start;
    return (mf_span){s->at, 0};
}

// A module's parameter or buffer becomes an input. Reading it again gives the same input.
static bool read_attribute(mf_parser *p, mf_span name, mf_span attribute,
                           const mf_annotation *annotation) {
    const mf_value *known = mf_parser_lookup(p, attribute);
    if (known) {
        mf_parser_bind(p, name, *known);
        return true;
    }
    if (!mf_parser_declare(p, name, annotation))
        return false;
    mf_parser_bind(p, attribute, *mf_parser_lookup(p, name));
    return true;
}

static bool at_contents(mf_scanner *s) {
    mf_scanner ahead = *s;
    mf_value literal;
    return *s->at == '[' || mf_scan_at_number(s) ||
           mf_named_literal(mf_scan_path(&ahead), &literal);
}

// Reads what follows `name:`.
static bool read_annotated(mf_parser *p, mf_span name) {
    mf_scanner *s = &p->scanner;
    mf_annotation annotation;
    if (!mf_scan_annotation(s, &annotation))
        return false;
    const char *after_annotation = s->at;
    if (!mf_scan_accept_equals(s))
        return mf_parser_declare(p, name, &annotation);
    mf_span attribute = accept_attribute(s);
    if (attribute.length > 0)
        return read_attribute(p, name, attribute, &annotation);
    if (!annotation.formula && at_contents(s)) {
        s->at = after_annotation;
        return mf_parser_declare(p, name, &annotation);
    }
    mf_value value;
    return read_right_side(p, &value) && mf_parser_assign(p, name, &value, &annotation);
}

// Graphs flatten their arguments and check their guards with calls that do not matter to a case.
static bool at_ignored_call(mf_scanner *s) {
    mf_scan_peek(s);
    return mf_starts_with(s->at, "fx_pytree.") || mf_starts_with(s->at, "self._guards_fn(");
}

typedef MF_ARENA_LIST(mf_span) name_list;

static bool unpack(mf_parser *p, const name_list *names, const mf_value *tuple) {
    if (tuple->kind != MF_VALUE_REF || tuple->ref.is_input || tuple->ref.item != MF_WHOLE)
        return mf_scan_fail(&p->scanner, names->items[0].start,
                            "only a call's result can be unpacked");
    for (int i = 0; i < names->count; i++)
        mf_parser_bind(p, names->items[i], mf_value_result(tuple->ref.index, i));
    return true;
}

// Reads `a, b = ...`, from after the first comma.
static bool read_unpacking(mf_parser *p, name_list *names) {
    mf_scanner *s = &p->scanner;
    while (!mf_scan_accept_equals(s)) {
        mf_span name = mf_scan_name(s);
        if (!mf_check_name(s, name))
            return false;
        *MF_ARENA_PUSH(s->arena, names) = name;
        if (!mf_scan_accept(s, ',') && *s->at != '=')
            return mf_scan_expected(s, "`,` or `=`");
    }
    mf_value tuple;
    if (at_ignored_call(s))
        return mf_scan_skip_code(s, false);
    return read_right_side(p, &tuple) && unpack(p, names, &tuple);
}

// An attribute without an annotation may have been declared above its graph, under `name`.
static mf_value attribute_value(const mf_parser *p, mf_span name, mf_span attribute) {
    const mf_value *known = mf_parser_lookup(p, attribute);
    if (!known && p->in_graph)
        known = mf_parser_lookup(p, name);
    return known ? *known : (mf_value){.kind = MF_VALUE_OMITTED};
}

// Reads `a = b = ...`, from after the first `=`.
static bool read_assignment(mf_parser *p, name_list *names) {
    mf_scanner *s = &p->scanner;
    for (mf_span name; (name = mf_scan_keyword(s)).length > 0;) {
        if (!mf_check_name(s, name))
            return false;
        *MF_ARENA_PUSH(s->arena, names) = name;
    }
    mf_value value = {.kind = MF_VALUE_OMITTED};
    mf_span attribute = accept_attribute(s);
    bool ok = true;
    if (attribute.length > 0)
        value = attribute_value(p, names->items[0], attribute);
    else
        ok = at_ignored_call(s) ? mf_scan_skip_code(s, false) : read_right_side(p, &value);
    for (int i = 0; ok && i < names->count; i++)
        ok = assign(p, names->items[i], &value);
    return ok;
}

bool mf_parse_statement(mf_parser *p) {
    mf_scanner *s = &p->scanner;
    mf_span name = mf_scan_name(s);
    if (name.length == 0)
        return mf_scan_expected(
            s, "an input such as `x: f32[3]`, or a call such as `y = aten.t.default(x)`");
    if (*s->at == '.' || *s->at == '(' || mf_starts_with(s->at, "::")) {
        mf_value unnamed;
        s->at = name.start;
        return read_right_side(p, &unnamed);
    }
    name_list names = {&name, 1, 1};
    if (!mf_check_name(s, name))
        return false;
    if (mf_scan_accept(s, ':'))
        return read_annotated(p, name);
    if (mf_scan_accept(s, ','))
        return read_unpacking(p, &names);
    return mf_scan_accept_equals(s) ? read_assignment(p, &names)
                                    : mf_scan_expected(s, "`:` or `=` after a name");
}
