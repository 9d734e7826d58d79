// Cases, FX graphs and schemas.
#include "fuzz/parsers/parsers.h"

#include "core/fx/read.h"

// A line of a graph may name a known op and yet be unreadable. Its text reads back as a call of
// that op that lacks arguments.
static bool has_unread_call(const mf_catalogue *catalogue, const mf_case *c) {
    for (int i = 0; c->is_graph && i < c->call_count; i++) {
        if (!c->calls[i].op && mf_catalogue_find(catalogue, c->calls[i].op_name))
            return true;
    }
    return false;
}

static void insist_on_round_trip(mf_arena *arena, const mf_catalogue *catalogue, const mf_case *c) {
    mf_error error;
    mf_text printed = {0}, reprinted = {0};
    mf_insist(mf_case_validate(c, &error), "a parsed case is well formed", error.message);
    mf_case_print(&printed, c);
    const mf_case *again = mf_case_parse(arena, catalogue, printed.data, printed.length);
    mf_insist(again && (mf_case_equal(c, again) || has_unread_call(catalogue, c)),
              "a printed case reads back equal", printed.data);
    mf_case_print(&reprinted, again);
    mf_insist(strcmp(printed.data, reprinted.data) == 0, "printing is a fixed point",
              mf_arena_printf(arena, "%s\nbecame\n%s", printed.data, reprinted.data));
    mf_text_free(&printed);
    mf_text_free(&reprinted);
}

static bool read_cases(const mf_catalogue *catalogue, mf_bytes input, bool keep_unknown_ops) {
    mf_arena arena = {0};
    mf_case_list cases = {0};
    mf_error error;
    mf_parse_options options = {.file = "input", .keep_unknown_ops = keep_unknown_ops};
    bool parsed =
        mf_cases_parse(&arena, catalogue, input.data, input.length, &options, &cases, &error);
    if (!parsed)
        mf_insist_on_place(&error, options.file);
    for (int i = 0; i < cases.count; i++)
        insist_on_round_trip(&arena, catalogue, cases.items[i]);
    mf_arena_free(&arena);
    return parsed;
}

bool mf_check_cases(mf_bytes input) {
    // Refusing an unknown op means searching every op for a suggestion, which is slow.
    enum { ONE_REFUSAL_IN = 64 };
    return read_cases(mf_builtin_catalogue(), input, input.length % ONE_REFUSAL_IN != 0);
}

static void print_parameters(const mf_parameter *parameters, int count) {
    mf_text text = {0};
    for (const mf_parameter *p = parameters; p < parameters + count; p++) {
        mf_type_print(&text, &p->type);
        if (p->default_value.kind != MF_VALUE_OMITTED)
            mf_value_print(&text, &(mf_case){0}, &p->default_value);
    }
    mf_text_free(&text);
}

bool mf_check_schema(mf_bytes input) {
    mf_arena arena = {0};
    mf_error error = {""};
    mf_catalogue *catalogue = mf_scratch_catalogue();
    mf_bytes first = mf_take_part(&input);
    const char *text = mf_arena_strndup(&arena, first.data, first.length);
    const mf_op *op = mf_catalogue_declare(catalogue, text, 0, &error);
    mf_insist(op || *error.message, "a refusal has a cause", text);
    if (op) {
        mf_insist(mf_catalogue_find(catalogue, op->name) == op, "a declared op is found", text);
        if (op->schema.argument_count > 0)
            print_parameters(op->schema.arguments, op->schema.argument_count);
        if (op->schema.return_count > 0)
            print_parameters(op->schema.returns, op->schema.return_count);
    }
    mf_arena_free(&arena);
    return op && read_cases(catalogue, input, true);
}
