#include "core/fx/python.h"

// A parameter that is annotated as a tensor or a size is an input.
static bool read_parameter(void *parser) {
    mf_parser *p = parser;
    mf_scanner *s = &p->scanner;
    mf_span name = mf_scan_name(s);
    mf_annotation annotation;
    if (!mf_check_name(s, name))
        return false;
    if (mf_scan_accept(s, ':') && mf_scan_at_annotation(s))
        return mf_scan_annotation(s, &annotation) && mf_parser_declare(p, name, &annotation);
    if (!mf_span_is(name, "self"))
        mf_parser_bind(p, name, (mf_value){.kind = MF_VALUE_OMITTED});
    return mf_scan_skip_code(s, true);
}

// Each graph in a file is a case of its own.
static bool read_def_line(mf_parser *p, const char *where) {
    mf_scanner *s = &p->scanner;
    mf_case *c = &p->pending.c;
    if (c->input_count + c->call_count > 0 && !mf_parser_finish_case(p))
        return false;
    c->is_graph = true;
    if (c->line == 0)
        c->line = mf_scan_line(s, where);
    if (mf_scan_name(s).length == 0 || mf_scan_peek(s) != '(')
        return mf_scan_expected(s, "a function's name and parameters");
    return mf_scan_items(s, read_parameter, p) && mf_scan_skip_code(s, false);
}

static bool skip_statement(mf_parser *p, const char *where) {
    (void)where;
    return mf_scan_skip_code(&p->scanner, false);
}

const mf_statement_form mf_python_keywords[] = {
    {"def", read_def_line},     {"class", skip_statement}, {"return", skip_statement},
    {"import", skip_statement}, {"from", skip_statement},  {NULL},
};

mf_range_constraints *mf_range_constraints_of(mf_parser *p) {
    if (!p->pending.hook_data)
        p->pending.hook_data = MF_NEW(p->scanner.arena, mf_range_constraints);
    return p->pending.hook_data;
}

// Reads one end of `VR[2, int_oo]`. An end that is not an integer leaves `end` as it is.
static bool read_range_end(mf_scanner *s, int64_t *end) {
    mf_value number = mf_value_none();
    if (mf_scan_at_number(s) && !mf_scan_number(s, &number))
        return false;
    if (number.kind == MF_VALUE_INT)
        *end = number.integer.value;
    return mf_scan_skip_code(s, true);
}

// Reads a constraint such as `2*s0: VR[4, int_oo]`.
static bool read_range(void *parser) {
    mf_parser *p = parser;
    mf_scanner *s = &p->scanner;
    mf_span formula = {s->at, (int)strcspn(s->at, ":}\n")};
    mf_range_constraint range = {mf_span_string(s->arena, formula), 0, INT64_MAX};
    s->at += formula.length;
    bool ok =
        (mf_scan_accept_text(s, ": VR[") || mf_scan_expected(s, "`: VR[`")) &&
        read_range_end(s, &range.low) && (mf_scan_accept(s, ',') || mf_scan_expected(s, "`,`")) &&
        read_range_end(s, &range.high) && (mf_scan_accept(s, ']') || mf_scan_expected(s, "`]`"));
    mf_range_constraints *ranges = mf_range_constraints_of(p);
    *MF_ARENA_PUSH(s->arena, ranges) = range;
    return ok;
}

// Of all that follows an exported program's graph, only the range constraints are used.
static bool read_export_trailer(mf_parser *p, const char *where) {
    (void)where;
    static const char ranges[] = "Range constraints:";
    mf_scanner *s = &p->scanner;
    const char *found = strstr(s->at, ranges);
    s->at = found ? found + strlen(ranges) : s->end;
    return mf_scan_peek(s) != '{' || mf_scan_items(s, read_range, p);
}

static bool ignore_heading(mf_parser *p, const char *where) {
    (void)p;
    (void)where;
    return true;
}

const mf_statement_form mf_export_headings[] = {
    {"ExportedProgram:", ignore_heading}, {"Graph signature:", read_export_trailer}, {NULL}};
