#include "reports/line_coverage.h"

#include "core/base/printable.h"
#include "harness/store/lines.h"
#include "reports/markdown.h"
#include "reports/summary.h"

enum { MOST_NAMED_FUNCTIONS = 20 };

static json_t *missed_in(const json_t *record, const json_t *function) {
    const json_t *statements = json_object_get(function, "statements");
    json_t *missed = json_array();
    for (size_t i = 0; i < json_array_size(statements); i++) {
        if (!mf_line_is_reached(record, json_array_get(statements, i)))
            json_array_append(missed, json_array_get(statements, i));
    }
    return missed;
}

static json_t *totals_to_json(int64_t reached, int64_t lines) {
    return json_pack("{sI sI sf}", "lines", (json_int_t)lines, "reached", (json_int_t)reached,
                     "percent", lines > 0 ? 100.0 * (double)reached / (double)lines : 0);
}

static json_t *file_to_json(const json_t *record) {
    const json_t *functions = json_object_get(record, "functions");
    json_t *holes = json_array();
    int64_t lines = 0, missed_lines = 0;
    for (size_t i = 0; i < json_array_size(functions); i++) {
        const json_t *function = json_array_get(functions, i);
        json_t *missed = missed_in(record, function);
        size_t count = json_array_size(json_object_get(function, "statements"));
        lines += (int64_t)count;
        missed_lines += (int64_t)json_array_size(missed);
        if (json_array_size(missed) > 0)
            json_array_append_new(
                holes, json_pack("{sO sO sb sO}", "function", json_object_get(function, "name"),
                                 "line", json_object_get(function, "line"), "entered",
                                 json_array_size(missed) < count, "missed", missed));
        json_decref(missed);
    }
    json_t *file = totals_to_json(lines - missed_lines, lines);
    json_object_set(file, "file", json_object_get(record, "name"));
    json_object_set(file, "path", json_object_get(record, "path"));
    json_object_set_new(file, "holes", holes);
    return file;
}

json_t *mf_line_coverage_to_json(json_t *files) {
    const char *name;
    json_t *record, *list = json_array();
    int64_t reached = 0, lines = 0;
    json_object_foreach(files, name, record) {
        json_t *file = file_to_json(record);
        reached += mf_count_of(file, "reached");
        lines += mf_count_of(file, "lines");
        json_array_append_new(list, file);
    }
    json_t *coverage = totals_to_json(reached, lines);
    json_object_set_new(coverage, "files", list);
    return coverage;
}

static void add_share(mf_text *text, const json_t *totals) {
    mf_text_printf(text, "%lld of %lld lines (%.1f%%)", (long long)mf_count_of(totals, "reached"),
                   (long long)mf_count_of(totals, "lines"),
                   json_number_value(json_object_get(totals, "percent")));
}

static void add_hole(mf_text *text, const json_t *hole) {
    const json_t *missed = json_object_get(hole, "missed");
    mf_text_printf(text, "  %6lld  ", (long long)mf_count_of(hole, "line"));
    mf_add_printable(text, mf_json_text(hole, "function", ""));
    bool is_entered = json_is_true(json_object_get(hole, "entered"));
    mf_text_add(text, is_entered ? ": missed" : ": never called");
    for (size_t i = 0; is_entered && i < json_array_size(missed); i++)
        mf_text_printf(text, "%s %lld", i ? "," : "",
                       (long long)json_integer_value(json_array_get(missed, i)));
    mf_text_add_char(text, '\n');
}

void mf_line_coverage_print(mf_text *text, const json_t *coverage, bool lists_holes) {
    const json_t *files = json_object_get(coverage, "files");
    for (size_t f = 0; f < json_array_size(files); f++) {
        const json_t *file = json_array_get(files, f), *holes = json_object_get(file, "holes");
        mf_add_printable(text, mf_json_text(file, "file", ""));
        mf_text_add(text, ": ");
        add_share(text, file);
        mf_text_add_char(text, '\n');
        for (size_t i = 0; lists_holes && i < json_array_size(holes); i++)
            add_hole(text, json_array_get(holes, i));
    }
    add_share(text, coverage);
    mf_text_add(text, " in the functions of these files were reached.\n");
}

static void add_uncalled(mf_text *text, const json_t *holes) {
    int count = 0;
    for (size_t i = 0; i < json_array_size(holes); i++) {
        const json_t *hole = json_array_get(holes, i);
        if (json_is_true(json_object_get(hole, "entered")) || ++count > MOST_NAMED_FUNCTIONS)
            continue;
        mf_text_add(text, count > 1 ? ", " : "");
        mf_markdown_inline(text, mf_json_text(hole, "function", ""));
    }
    if (count > MOST_NAMED_FUNCTIONS)
        mf_text_printf(text, " and %d more", count - MOST_NAMED_FUNCTIONS);
}

void mf_line_coverage_markdown(mf_text *text, const json_t *coverage) {
    const json_t *files = json_object_get(coverage, "files");
    mf_text_add(text, "## Lines of kernels\n\n`report.html` lists every line that was not "
                      "reached.\n\n| File | Reached | Never called |\n|---|--:|---|\n");
    for (size_t f = 0; f < json_array_size(files); f++) {
        const json_t *file = json_array_get(files, f);
        mf_text_add(text, "| ");
        mf_markdown_inline(text, mf_json_text(file, "file", ""));
        mf_text_add(text, " | ");
        add_share(text, file);
        mf_text_add(text, " | ");
        add_uncalled(text, json_object_get(file, "holes"));
        mf_text_add(text, " |\n");
    }
    mf_text_add_char(text, '\n');
}

// genhtml needs a name of its own for each function, and PyTorch calls many `_`.
static void add_lcov_function(mf_text *text, const char *tag, int64_t number,
                              const json_t *function) {
    mf_text_printf(text, "%s:%lld,", tag, (long long)number);
    mf_add_printable(text, mf_json_text(function, "name", ""));
    mf_text_printf(text, "@%lld\n", (long long)mf_count_of(function, "line"));
}

static void add_lcov_record(mf_text *text, const json_t *record) {
    const json_t *functions = json_object_get(record, "functions");
    mf_text lines = {0};
    int called = 0, found = 0, hit = 0;
    mf_text_add(text, "SF:");
    mf_add_printable(text, mf_json_text(record, "path", ""));
    mf_text_add_char(text, '\n');
    for (size_t f = 0; f < json_array_size(functions); f++) {
        const json_t *function = json_array_get(functions, f),
                     *statements = json_object_get(function, "statements");
        int hit_before = hit;
        for (size_t i = 0; i < json_array_size(statements); i++, found++) {
            bool is_reached = mf_line_is_reached(record, json_array_get(statements, i));
            mf_text_printf(&lines, "DA:%lld,%d\n",
                           (long long)json_integer_value(json_array_get(statements, i)),
                           is_reached);
            hit += is_reached;
        }
        add_lcov_function(text, "FN", mf_count_of(function, "line"), function);
        add_lcov_function(text, "FNDA", hit > hit_before, function);
        called += hit > hit_before;
    }
    mf_text_printf(text, "FNF:%zu\nFNH:%d\n%sLF:%d\nLH:%d\nend_of_record\n",
                   json_array_size(functions), called, mf_text_string(&lines), found, hit);
    mf_text_free(&lines);
}

void mf_write_lcov(mf_text *text, json_t *files) {
    const char *name;
    json_t *record;
    json_object_foreach(files, name, record) {
        add_lcov_record(text, record);
    }
}
