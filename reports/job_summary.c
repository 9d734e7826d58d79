// report.md: what a CI job shows on its page.
#include "reports/cause_text.h"
#include "reports/counts_text.h"
#include "reports/coverage.h"
#include "reports/finding_text.h"
#include "reports/formats.h"
#include "reports/groups.h"
#include "reports/line_coverage.h"
#include "reports/markdown.h"

enum { SHOWN_IN_FULL = 10, MOST_ROWS = 50, LONGEST_FINDING = 8000 };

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
    int harmful = mf_harmful_causes_in(&sections[MF_SECTION_REGRESSIONS]) +
                  mf_harmful_causes_in(&sections[MF_SECTION_NEW_ERRORS]);
    if (harmful > 0) {
        mf_add_count(out, harmful, "cause");
        mf_text_printf(out, " %s a realistic case that harms a compiled program.\n\n",
                       harmful == 1 ? "has" : "have");
    }
}

static void add_cell(mf_text *out, const char *text) {
    mf_text_add_char(out, ' ');
    mf_markdown_inline(out, text ? text : "");
    mf_text_add(out, " |");
}

static void add_row(mf_text *out, const mf_group *g, bool has_causes) {
    mf_arena arena = {0};
    const mf_finding *example = g->items[0];
    const char *stage = example->mismatch.stage, *impact = mf_impact_name(example->impact);
    mf_text_add_char(out, '|');
    if (has_causes) {
        add_cell(out, mf_location_of(&arena, example));
        add_cell(out, mf_is_unrealistic(example) ? "unrealistic" : impact);
    }
    add_cell(out, mf_arena_printf(&arena, "%s%s%s", mf_kind_name(example->mismatch.kind),
                                  stage ? ", stage " : "", stage ? stage : ""));
    add_cell(out, mf_arena_printf(&arena, "%s%s%s", example->op, example->library ? " in " : "",
                                  example->library ? example->library : ""));
    add_cell(out, example->trigger_text);
    mf_text_printf(out, " %d | `%s` |\n", g->count, example->id);
    mf_arena_free(&arena);
}

static void add_table(mf_text *out, const mf_ranking *ranking, mf_section section) {
    const mf_group_list *groups = &ranking->sections[section];
    if (groups->count == 0)
        return;
    bool has_causes = false;
    for (int i = 0; i < groups->count; i++)
        has_causes |= groups->items[i].items[0]->cause.function != NULL;
    mf_text_printf(out,
                   "## %s\n\n|%s Kind | Example | Trigger | Findings in group | Id "
                   "|\n|%s---|---|---|--:|---|\n",
                   mf_sections[section].title, has_causes ? " Cause | Impact |" : "",
                   has_causes ? "---|---|" : "");
    for (int i = 0; i < mf_min(groups->count, MOST_ROWS); i++)
        add_row(out, &groups->items[i], has_causes);
    if (groups->count > MOST_ROWS)
        mf_text_printf(out, "\n`report.html` has the other %d groups.\n",
                       groups->count - MOST_ROWS);
    mf_text_add_char(out, '\n');
}

static void add_examples(mf_text *out, const mf_summary *summary, const mf_group_list *groups) {
    mf_text shown = {0};
    for (int i = 0; i < mf_min(groups->count, SHOWN_IN_FULL); i++) {
        mf_text_clear(&shown);
        mf_group_print(&shown, summary, &groups->items[i], false);
        mf_text_set_length(&shown, (size_t)mf_min((int64_t)shown.length - 1, LONGEST_FINDING));
        mf_markdown_block(out, "text", shown.data);
    }
    mf_text_free(&shown);
}

// The tables above are cut short, and a group is listed under one kind only.
static void add_kinds(mf_text *out, const mf_finding_list *ranked) {
    const mf_finding *worst[MF_KIND_COUNT] = {0};
    int counts[MF_KIND_COUNT] = {0}, total = 0;
    for (int i = ranked->count - 1; i >= 0; i--) {
        if (ranked->items[i]->status != MF_FINDING_NEW)
            continue;
        worst[ranked->items[i]->mismatch.kind] = ranked->items[i];
        counts[ranked->items[i]->mismatch.kind]++;
        total++;
    }
    mf_text_add(
        out,
        total
            ? "## New findings by kind\n\n| Kind | Findings | The worst | Id |\n|---|--:|---|---|\n"
            : "");
    for (int kind = 0; kind < MF_KIND_COUNT; kind++) {
        if (!worst[kind])
            continue;
        mf_text_printf(out, "| %s | %d |", mf_kind_name((mf_kind)kind), counts[kind]);
        add_cell(out, worst[kind]->op);
        mf_text_printf(out, " `%s` |\n", worst[kind]->id);
    }
    mf_text_add(out, total ? "\n" : "");
}

void mf_write_markdown(mf_text *out, const mf_summary *summary) {
    static const mf_section later[] = {MF_SECTION_REAL_SIDE_DEATHS, MF_SECTION_OLD_ERRORS,
                                       MF_SECTION_FIXED, MF_SECTION_NEW_NOTES};
    mf_ranking ranking = mf_rank(summary);
    add_headline(out, summary, ranking.sections);
    add_table(out, &ranking, MF_SECTION_REGRESSIONS);
    add_examples(out, summary, &ranking.sections[MF_SECTION_REGRESSIONS]);
    add_table(out, &ranking, MF_SECTION_NEW_ERRORS);
    if (!summary->origin->fails_on_regression)
        add_examples(out, summary, &ranking.sections[MF_SECTION_NEW_ERRORS]);
    for (int i = 0; i < MF_COUNT(later); i++)
        add_table(out, &ranking, later[i]);
    add_kinds(out, &ranking.findings);
    mf_text counts = {0};
    mf_add_counts(&counts, summary->results);
    mf_text_add(out, "## What was compared\n\n");
    mf_markdown_block(out, "text", counts.data);
    mf_text_free(&counts);
    if (summary->lines)
        mf_line_coverage_markdown(out, summary->lines);
    mf_ranking_free(&ranking);
    mf_text_set_length(out, out->length - 1);
}
