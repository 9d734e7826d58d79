// Reads a line of a graph, and recovers when the case parser refuses it: the line then becomes a
// misfit call or an input.
#include "core/fx/graph/reader.h"

mf_value mf_add_misfit(mf_parser *p, const char *op_name, const char *reason) {
    mf_value result;
    mf_parser_add_op(p, NULL, op_name, &(mf_arguments){0}, &result)->misfit = reason;
    p->pending.last = result.ref;
    return result;
}

static bool at_statement_end(mf_scanner *s) {
    return mf_scan_peek(s) == ';' || *s->at == '\0' ||
           mf_scan_expected(s, "the end of the statement");
}

// What a statement has before its value.
typedef struct {
    mf_span name; // empty if there is none
    bool is_annotated, has_unknown_annotation;
    mf_annotation annotation;
} target;

static void skip_annotation(mf_scanner *s) {
    mf_value quoted;
    if (mf_scan_peek(s) == '"')
        mf_scan_string(s, &quoted);
    s->at += strcspn(s->at, "=;");
}

// Leaves the cursor at the value, and returns whether there is one.
static bool read_target(mf_scanner *s, target *t) {
    const char *start = s->at;
    *t = (target){mf_scan_name(s)};
    if (!mf_check_name(s, t->name) || !strchr(":=", mf_scan_peek(s)) ||
        mf_starts_with(s->at, "::")) {
        t->name.length = 0;
        s->at = start;
        return true;
    }
    if (mf_scan_accept(s, ':')) {
        mf_scanner ahead = *s;
        t->is_annotated = mf_scan_annotation(&ahead, &t->annotation);
        t->has_unknown_annotation = !t->is_annotated;
        if (t->is_annotated)
            s->at = ahead.at;
        else
            skip_annotation(s);
    }
    return mf_scan_accept_equals(s);
}

// A function that is not an op is called `python.NAME.default`, so that the case can be printed.
static const char *misfit_name(mf_graph_reader *r, mf_span callee) {
    mf_parser *p = r->parser;
    const char *op_name = callee.length > 0 ? mf_parser_op_name(p, callee) : NULL;
    if (op_name)
        return op_name;
    const char *end = callee.start + callee.length, *last = end;
    while (last > callee.start && mf_is_name_part(last[-1]))
        last--;
    if (callee.length == 0)
        return "python.expression.default";
    return mf_arena_printf(p->scanner.arena, "python.%.*s.default", (int)(end - last), last);
}

static void add_line_as_misfit(mf_graph_reader *r, target *t, const char *reason) {
    mf_parser *p = r->parser;
    mf_scanner *s = &p->scanner;
    mf_span callee = mf_scan_path(s), shown = callee;
    if (mf_scan_peek(s) != '(') {
        callee.length = 0;
        shown.length = (int)strcspn(shown.start, ";");
    }
    const char *name = misfit_name(r, callee);
    bool lacks_operand = p->unknown_name.length > 0 && callee.length == 0;
    if (mf_starts_with(name, "python.") && !lacks_operand && r->python_function.length == 0)
        r->python_function = shown;
    mf_value result = mf_add_misfit(p, name, reason);
    if (t->name.length > 0)
        mf_parser_assign(p, t->name, &result, t->is_annotated ? &t->annotation : NULL);
}

// Without an annotation the name stays unknown, and the annotated lines that use it become inputs.
static void add_line_as_input(mf_parser *p, const target *t) {
    p->scanner.at = p->scanner.end;
    if (t->is_annotated)
        mf_parser_declare(p, t->name, &t->annotation);
}

// Reads the value of a statement whose annotation means nothing to a case, as `DTensor(...)`.
static bool read_without_annotation(mf_parser *p, const target *t) {
    mf_scanner ahead = p->scanner;
    mf_value value = {.kind = MF_VALUE_OMITTED};
    bool is_attribute = mf_scan_accept_text(&ahead, "self.");
    bool ok = is_attribute || (mf_parse_expression(p, &value) && at_statement_end(&p->scanner));
    if (ok && value.kind == MF_VALUE_REF)
        p->pending.last = value.ref;
    return ok && mf_parser_assign(p, t->name, &value, NULL);
}

static void recover(mf_graph_reader *r) {
    mf_parser *p = r->parser;
    mf_scanner *s = &p->scanner;
    const char *reason = s->cause;
    target t;
    if (!read_target(s, &t)) {
        mf_parser_bind(p, t.name, (mf_value){.kind = MF_VALUE_OMITTED});
        return;
    }
    mf_scanner at_value = *s;
    if (t.has_unknown_annotation) {
        if (read_without_annotation(p, &t))
            return;
        reason = s->cause;
        *s = at_value;
    }
    mf_span unknown = p->unknown_name;
    bool is_shapeless = unknown.length > 0 && mf_parser_lookup(p, unknown);
    if (is_shapeless && !r->graph->is_annotated &&
        mf_scan_accept_text(&at_value, "torch.ops.higher_order."))
        reason = "its subgraph is not in the file";
    else if (is_shapeless && r->shapeless.length == 0)
        r->shapeless = unknown;
    // A module that is in a list is printed as `getattr(self.layers, "0")`.
    if (mf_scan_accept_text(&at_value, "getattr(") ||
        (unknown.length > 0 && !is_shapeless && r->graph->form == MF_GRAPH_FRAGMENT))
        add_line_as_input(p, &t);
    else
        add_line_as_misfit(r, &t, reason);
}

// No backend can compute a size that a misfit call returns, so such a size becomes an input.
static void declare_if_unknown_size(mf_graph_reader *r, const mf_scanner *start) {
    mf_parser *p = r->parser;
    mf_scanner s = *start;
    mf_span name = mf_scan_name(&s);
    const mf_value *value = mf_scan_accept(&s, ':') && mf_scan_accept_text(&s, "\"Sym(")
                                ? mf_parser_lookup(p, name)
                                : NULL;
    if (!value || value->kind != MF_VALUE_REF || value->ref.is_input)
        return;
    const mf_call *call = &p->pending.c.calls[value->ref.index];
    target t;
    s = *start;
    if (!call->op && call->op_name && call->arg_count == 0 && read_target(&s, &t) && t.is_annotated)
        mf_parser_declare(p, name, &t.annotation);
}

// FX follows the last use of `a` and `b` with `a = b = None`.
static bool at_release(const mf_scanner *s) {
    mf_scanner ahead = *s;
    for (;;) {
        mf_span name = mf_scan_name(&ahead);
        if (!mf_scan_accept_equals(&ahead))
            return mf_span_is(name, "None") && *ahead.at != ';';
    }
}

static void read_statement(mf_graph_reader *r) {
    mf_parser *p = r->parser;
    mf_scanner *s = &p->scanner, start = *s;
    p->unknown_name = (mf_span){0};
    if (!mf_parse_statement(p) || !at_statement_end(s)) {
        start.cause = s->cause;
        *s = start;
        recover(r);
        *s = start;
        if (!mf_scan_skip_code(s, false))
            s->at = s->end;
    }
    declare_if_unknown_size(r, &start);
}

static void read_return(mf_parser *p, mf_value *returned) {
    mf_value value;
    if (returned && mf_parse_expression(p, &value))
        *returned = value;
}

void mf_read_graph_line(mf_graph_reader *r, const mf_excerpt *line, mf_value *returned) {
    mf_scanner *s = &r->parser->scanner;
    mf_scan_open(s, line);
    if (mf_span_is(mf_scan_name(s), "return")) {
        read_return(r->parser, returned);
        return;
    }
    s->at = line->text;
    do
        read_statement(r);
    while (mf_scan_accept(s, ';') && mf_scan_peek(s) != '\0' && !at_release(s));
}
