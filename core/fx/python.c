#include "core/fx/python.h"

static bool skip_statement(mf_parser *p, const char *where) {
    (void)where;
    return mf_scan_skip_code(&p->scanner, false);
}

static bool read_def_line(mf_parser *p, const char *where) {
    return (mf_parser_case_is_empty(p) || mf_parser_finish_case(p)) && skip_statement(p, where);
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

// Reads one end of `VR[2, int_oo]`, or of `ValueRanges(lower=2, upper=oo)` from older releases. An
// end that is not an integer leaves `end` as it is.
static bool read_range_end(mf_scanner *s, int64_t *end) {
    mf_value number = mf_value_none();
    if (mf_scan_name(s).length > 0)
        mf_scan_accept_equals(s);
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
    mf_range_constraint range = {mf_span_string(s->arena, formula), INT64_MIN, INT64_MAX};
    s->at += formula.length;
    if (!mf_scan_accept(s, ':'))
        return mf_scan_expected(s, "`:`");
    mf_scanner ends = *s;
    mf_scan_name(&ends);
    if ((mf_scan_accept(&ends, '[') || mf_scan_accept(&ends, '(')) &&
        read_range_end(&ends, &range.low) && mf_scan_accept(&ends, ',') &&
        read_range_end(&ends, &range.high)) {
        mf_range_constraints *ranges = mf_range_constraints_of(p);
        *MF_ARENA_PUSH(s->arena, ranges) = range;
    }
    return mf_scan_skip_code(s, true);
}

bool mf_read_range_constraints(mf_parser *p) {
    static const char heading[] = "Range constraints:";
    mf_scanner *s = &p->scanner;
    const char *found = strstr(s->at, heading);
    s->at = found ? found + strlen(heading) : s->end;
    return mf_scan_peek(s) != '{' || mf_scan_items(s, read_range, p);
}

// Of all that follows an exported program's graph, only the range constraints are used.
static bool read_export_trailer(mf_parser *p, const char *where) {
    (void)where;
    return mf_read_range_constraints(p);
}

static bool ignore_heading(mf_parser *p, const char *where) {
    (void)p;
    (void)where;
    return true;
}

const mf_statement_form mf_export_headings[] = {
    {"ExportedProgram:", ignore_heading}, {"Graph signature:", read_export_trailer}, {NULL}};
