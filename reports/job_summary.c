// report.md: what a CI job shows on its page.
#include "reports/counts_text.h"
#include "reports/coverage.h"
#include "reports/finding_text.h"
#include "reports/formats.h"
#include "reports/groups.h"
#include "reports/markdown.h"

enum { SHOWN_IN_FULL = 10, MOST_ROWS = 100, LONGEST_FINDING = 8000 };

static void add_headline(mf_text *out, const mf_summary *summary, const mf_group_list *sections) {
    int errors = mf_findings_in(&sections[MF_SECTION_NEW_ERRORS]) +
                 mf_findings_in(&sections[MF_SECTION_REAL_SIDE_DEATHS]);
    const mf_origin *origin = summary->origin;
    mf_text backends = {0};
    int regressions = mf_findings_in(&sections[MF_SECTION_REGRESSIONS]);
    if (regressions > 0)
        mf_text_printf(out, "# metafuzz: %d regression%s\n\n", regressions,
                       regressions == 1 ? "" : "s");
    else if (origin->fails_on_regression && !summary->is_inconclusive)
        mf_text_add(out, "# metafuzz: no regressions\n\n");
    else if (errors > 0)
        mf_text_printf(out, "# metafuzz: %d new error%s\n\n", errors, errors == 1 ? "" : "s");
    else
        mf_text_add(out, summary->is_inconclusive ? "# metafuzz: nothing was compared\n\n"
                                                  : "# metafuzz: no new errors\n\n");
    mf_text_printf(&backends, "%s %s against %s %s", origin->fake, origin->fake_version,
                   origin->real, origin->real_version);
    if (origin->earlier)
        mf_text_printf(&backends, ". The earlier build: %s", origin->earlier);
    mf_markdown_inline(out, backends.data);
    mf_text_free(&backends);

    json_t *coverage = mf_coverage_to_json(json_object_get(summary->results, "ops"));
    const int64_t figures[] = {regressions,
                               errors,
                               mf_findings_in(&sections[MF_SECTION_NEW_NOTES]),
                               mf_findings_in(&sections[MF_SECTION_KNOWN]),
                               mf_findings_in(&sections[MF_SECTION_FIXED]),
                               mf_count_of(summary->results, "valid"),
                               mf_count_of(coverage, "covered"),
                               mf_count_of(coverage, "selected") -
                                   mf_count_of(coverage, "covered")};
    json_decref(coverage);
    mf_text_add(
        out,
        "\n\n| Regressions | New errors | New notes | Known | Fixed | Valid calls | Ops tested | "
        "Ops untested |\n|--:|--:|--:|--:|--:|--:|--:|--:|\n|");
    for (int i = 0; i < MF_COUNT(figures); i++) {
        mf_text_add_char(out, ' ');
        mf_add_grouped_digits(out, figures[i]);
        mf_text_add(out, " |");
    }
    mf_text_add(out, "\n\n");
    mf_text counts = {0};
    mf_add_counts(&counts, summary->results);
    mf_markdown_block(out, "text", counts.data);
    mf_text_free(&counts);
}

static void add_table(mf_text *out, const char *title, const mf_group_list *groups) {
    if (groups->count == 0)
        return;
    mf_text_printf(
        out,
        "## %s\n\n| Kind | Example | Trigger | Findings in group | Id |\n|---|---|---|--:|---|\n",
        title);
    for (int i = 0; i < mf_min(groups->count, MOST_ROWS); i++) {
        const mf_finding *example = mf_group_example(&groups->items[i]);
        mf_text_printf(out, "| %s%s", mf_kind_name(example->mismatch.kind),
                       example->mismatch.stage ? ", stage " : "");
        mf_markdown_inline(out, example->mismatch.stage ? example->mismatch.stage : "");
        mf_text_add(out, " | ");
        mf_markdown_inline(out, example->op);
        mf_text_add(out, " | ");
        mf_markdown_inline(out, example->trigger_text);
        mf_text_printf(out, " | %d | `%s` |\n", groups->items[i].count, example->id);
    }
    if (groups->count > MOST_ROWS)
        mf_text_printf(out, "\n`report.html` has the other %d groups.\n",
                       groups->count - MOST_ROWS);
    mf_text_add_char(out, '\n');
}

static void add_examples(mf_text *out, const mf_summary *summary, const mf_group_list *groups) {
    mf_text shown = {0};
    for (int i = 0; i < mf_min(groups->count, SHOWN_IN_FULL); i++) {
        mf_text_clear(&shown);
        mf_finding_print(&shown, summary, mf_group_example(&groups->items[i]), false);
        mf_text_set_length(&shown, (size_t)mf_min((int64_t)shown.length - 1, LONGEST_FINDING));
        mf_markdown_block(out, "text", shown.data);
    }
    mf_text_free(&shown);
}

void mf_write_markdown(mf_text *out, const mf_summary *summary) {
    mf_group_list sections[MF_SECTION_COUNT] = {{0}};
    mf_sort_into_sections(summary, sections);
    add_headline(out, summary, sections);
    add_table(out, "Regressions", &sections[MF_SECTION_REGRESSIONS]);
    add_examples(out, summary, &sections[MF_SECTION_REGRESSIONS]);
    add_table(out, "New errors", &sections[MF_SECTION_NEW_ERRORS]);
    if (!summary->origin->fails_on_regression)
        add_examples(out, summary, &sections[MF_SECTION_NEW_ERRORS]);
    add_table(out, "Crashes and hangs of PyTorch eager itself",
              &sections[MF_SECTION_REAL_SIDE_DEATHS]);
    add_table(out, "Errors that the earlier build has too", &sections[MF_SECTION_OLD_ERRORS]);
    add_table(out, "Fixed", &sections[MF_SECTION_FIXED]);
    add_table(out, "New notes", &sections[MF_SECTION_NEW_NOTES]);
    mf_sections_free(sections);
    mf_text_set_length(out, out->length - 1);
}
