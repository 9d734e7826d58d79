#include "reports/finding_text.h"

#include "core/base/printable.h"
#include "core/case/text/printable.h"
#include "reports/answer_text.h"
#include "reports/cause_text.h"
#include "reports/command_text.h"
#include "reports/comparison_text.h"
#include "reports/terminal.h"

enum { LONGEST_DETAIL = 300, LISTED_OPS = 4 };

static void add_title(mf_text *text, const mf_finding *finding, bool colour) {
    mf_text_printf(text, "%s%s%s: %s in ", colour ? MF_BOLD : "",
                   finding->status == MF_FINDING_KNOWN ? "known "
                   : mf_finding_is_regression(finding) ? "regression, "
                                                       : "",
                   finding->is_error ? "error" : "note", mf_kind_name(finding->mismatch.kind));
    mf_add_printable(text, finding->op);
    mf_text_printf(text, "%s  [%s]", colour ? MF_PLAIN : "", finding->id);
    mf_text_add(text, finding->mismatch.stage ? "  stage: " : "");
    mf_add_printable(text, finding->mismatch.stage ? finding->mismatch.stage : "");
    mf_text_add(text, *finding->trigger_text ? "  trigger: " : "");
    mf_add_printable(text, finding->trigger_text);
    mf_text_add_char(text, '\n');
    static const char *const histories[] = {
        [MF_HISTORY_UNKNOWN] = "",
        [MF_HISTORY_FAILED] = "  the earlier build fails this case too\n",
        [MF_HISTORY_RECORDED] = "  this case passed in an earlier run\n",
        [MF_HISTORY_PASSED] = "  the earlier build passes this case\n",
    };
    mf_text_add(text, histories[finding->mismatch.history]);
    if (finding->file) {
        mf_text_add(text, "  at ");
        mf_add_printable(text, finding->file);
        mf_text_printf(text, ":%d%s", finding->line, finding->name ? ", case " : "");
        mf_add_printable(text, finding->name ? finding->name : "");
        mf_text_add_char(text, '\n');
    }
}

static void add_indented(mf_text *text, const char *indent, const char *raw,
                         void (*add_printable)(mf_text *, const char *)) {
    mf_text lines = {0};
    add_printable(&lines, raw);
    for (const char *line = mf_text_string(&lines); *line;) {
        size_t length = strcspn(line, "\n");
        mf_text_printf(text, "%s%.*s\n", indent, (int)length, line);
        line += length + (line[length] == '\n');
    }
    mf_text_free(&lines);
}

static void add_line(mf_text *text, const char *label, const char *words) {
    if (!words)
        return;
    size_t start = text->length;
    mf_text_printf(text, "  %s", label);
    mf_add_printable(text, words);
    mf_shorten(text, start, LONGEST_DETAIL);
    mf_text_add_char(text, '\n');
}

static void add_diagnosis(mf_text *text, const mf_origin *origin, const mf_group *g) {
    mf_arena arena = {0};
    const mf_finding *finding = g->items[0];
    add_line(text, "", finding->mismatch.detail);
    add_line(text, "cause: ", mf_location_of(&arena, finding));
    add_line(text, "library: ", finding->library);
    add_line(text, "impact: ", mf_consequence_of(&arena, origin, finding));
    add_line(text, "unrealistic: ", finding->unrealistic);
    add_line(text, "also in: ", mf_other_ops_of(&arena, g, LISTED_OPS));
    if (finding->last_output) {
        mf_text_add(text, "  the last lines that the process wrote:\n");
        add_indented(text, "    | ", finding->last_output, mf_add_printable_lines);
    }
    mf_arena_free(&arena);
}

void mf_finding_print_line(mf_text *text, const mf_finding *finding) {
    mf_text_printf(text, "%s: %s in ", mf_finding_status_name(finding->status),
                   mf_kind_name(finding->mismatch.kind));
    mf_add_printable(text, finding->op);
    mf_text_printf(text, "  [%s]\n", finding->id);
}

void mf_finding_print(mf_text *text, const mf_summary *summary, const mf_finding *finding,
                      bool colour) {
    mf_finding *const alone[] = {(mf_finding *)finding};
    mf_group_print(text, summary, &(mf_group){alone, 1}, colour);
}

void mf_group_print(mf_text *text, const mf_summary *summary, const mf_group *g, bool colour) {
    const mf_finding *finding = g->items[0];
    add_title(text, finding, colour);
    add_diagnosis(text, summary->origin, g);
    mf_text_add_char(text, '\n');
    add_indented(text, "    ", finding->case_text, mf_add_printable_cases);
    mf_text_add_char(text, '\n');
    if (json_object_size(json_object_get(finding->fake, "traced")) > 0) {
        mf_text_add(text, "    guard\n");
        mf_guard_print(text, "      ", finding->fake);
        mf_text_add_char(text, '\n');
    }
    if (!mf_kind_is_audit(mf_symptom_of(&finding->mismatch))) // audits run on the real side alone
        mf_comparison_print(text, summary->origin, finding, colour);
    if (summary->folder || (finding->file && strcmp(finding->file, "<stdin>") != 0)) {
        mf_text_add(text, "  replay: ");
        mf_finding_command_print(text, summary, finding);
        mf_text_add_char(text, '\n');
    }
    mf_text_add_char(text, '\n');
}
