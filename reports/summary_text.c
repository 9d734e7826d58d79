// The end of a run, for a terminal: the worst findings in full, the other groups a line each, then
// the counts.
#include <stdlib.h>

#include "core/base/memory.h"
#include "core/base/printable.h"
#include "reports/counts_text.h"
#include "reports/finding_text.h"
#include "reports/groups.h"

enum { SHOWN_IN_FULL = 2, LISTED_GROUPS = 24 };

static void add_group_line(mf_text *text, const mf_group *g) {
    const mf_finding *example = mf_group_example(g);
    mf_text_printf(text, "  %s  ", example->id);
    mf_add_printable(text, example->op);
    if (g->count > 1)
        mf_text_printf(text, " and %d more", g->count - 1);
    if (*example->trigger_text || example->mismatch.cached) {
        mf_text_add(text, " (");
        mf_add_printable(text, example->trigger_text);
        mf_text_printf(text, "%s%s)",
                       *example->trigger_text && example->mismatch.cached ? ", " : "",
                       example->mismatch.cached ? "cached" : "");
    }
    mf_text_add(text, example->mismatch.stage ? "  stage: " : "");
    mf_add_printable(text, example->mismatch.stage ? example->mismatch.stage : "");
    mf_text_add_char(text, '\n');
}

// The most groups of one kind that can be listed while every kind gets its share of the lines.
static int lines_per_kind(const int *groups_by_kind) {
    int share = LISTED_GROUPS;
    for (; share > 1; share--) {
        int lines = 0;
        for (int kind = 0; kind < MF_KIND_COUNT; kind++)
            lines += (int)mf_min(groups_by_kind[kind], share);
        if (lines <= LISTED_GROUPS)
            break;
    }
    return share;
}

static void add_groups_by_kind(mf_text *text, const mf_group_list *groups) {
    int groups_by_kind[MF_KIND_COUNT] = {0};
    for (int i = 0; i < groups->count; i++)
        groups_by_kind[mf_group_kind(&groups->items[i])]++;
    int share = lines_per_kind(groups_by_kind);
    for (int first = 0; first < groups->count;) {
        mf_kind kind = mf_group_kind(&groups->items[first]);
        mf_group_list own = {groups->items + first, groups_by_kind[kind]};
        mf_text_printf(text, "%s: ", mf_kind_name(kind));
        mf_add_count(text, mf_findings_in(&own), "finding");
        mf_text_add(text, " in ");
        mf_add_count(text, own.count, "group");
        mf_text_add(text, own.count > share ? ", the largest first\n" : "\n");
        for (int i = 0; i < mf_min(own.count, share); i++)
            add_group_line(text, &own.items[i]);
        first += own.count;
    }
    mf_text_add_char(text, '\n');
}

static void add_ops_of(mf_text *text, const char *title, const mf_group_list *groups) {
    const char **names = mf_calloc((size_t)mf_findings_in(groups), sizeof *names);
    int count = 0;
    for (const mf_group *g = groups->items; g && g < groups->items + groups->count; g++) {
        for (int i = 0; i < g->count; i++)
            names[count++] = g->items[i]->op;
    }
    mf_add_names(text, title, names, count);
    free(names);
}

static void add_note_counts(mf_text *text, const mf_group_list *notes) {
    int by_kind[MF_KIND_COUNT] = {0};
    for (int i = 0; i < notes->count; i++)
        by_kind[mf_group_kind(&notes->items[i])] += notes->items[i].count;
    const char *lead = "Notes, which --strict makes errors: ";
    for (int kind = 0; kind < MF_KIND_COUNT; kind++) {
        if (by_kind[kind] > 0) {
            mf_text_printf(text, "%s%d %s", lead, by_kind[kind], mf_kind_name((mf_kind)kind));
            lead = ", ";
        }
    }
    mf_text_add(text, notes->count > 0 ? "\n" : "");
}

static const mf_group_list *worst_section(const mf_group_list *sections) {
    static const mf_section order[] = {MF_SECTION_REGRESSIONS, MF_SECTION_NEW_ERRORS,
                                       MF_SECTION_REAL_SIDE_DEATHS};
    for (int i = 0; i < MF_COUNT(order); i++) {
        if (sections[order[i]].count > 0)
            return &sections[order[i]];
    }
    return &sections[MF_SECTION_NEW_NOTES];
}

static void add_campaign_findings(mf_text *text, const mf_summary *summary,
                                  const mf_group_list *sections, bool colour) {
    // Only what fails the run is shown in full, so that a green run does not look red.
    const mf_group_list *shown = summary->origin->fails_on_regression
                                     ? &sections[MF_SECTION_REGRESSIONS]
                                     : worst_section(sections);
    int in_full = shown->count <= 2 * SHOWN_IN_FULL ? shown->count : SHOWN_IN_FULL;
    for (int i = 0; i < in_full; i++)
        mf_finding_print(text, summary, mf_group_example(&shown->items[i]), colour);
    if (mf_findings_in(shown) > in_full)
        add_groups_by_kind(text, shown);
    if (shown != &sections[MF_SECTION_NEW_ERRORS])
        add_ops_of(text, "Errors with no evidence that their cases ever passed",
                   &sections[MF_SECTION_NEW_ERRORS]);
    add_ops_of(text, "Crashes and hangs of PyTorch eager itself",
               &sections[MF_SECTION_REAL_SIDE_DEATHS]);
    add_note_counts(text, &sections[MF_SECTION_NEW_NOTES]);
    add_ops_of(text, "Fixed", &sections[MF_SECTION_FIXED]);
}

static void add_conclusion(mf_text *text, const mf_summary *summary,
                           const mf_group_list *sections) {
    int errors = mf_findings_in(&sections[MF_SECTION_NEW_ERRORS]) +
                 mf_findings_in(&sections[MF_SECTION_REAL_SIDE_DEATHS]);
    int notes = mf_findings_in(&sections[MF_SECTION_NEW_NOTES]),
        known = mf_findings_in(&sections[MF_SECTION_KNOWN]);
    int regressions = mf_findings_in(&sections[MF_SECTION_REGRESSIONS]),
        old = mf_findings_in(&sections[MF_SECTION_OLD_ERRORS]);
    bool speaks_of_regressions = regressions > 0 || summary->origin->fails_on_regression;
    if (regressions > 0)
        mf_add_count(text, regressions, "regression");
    else if (speaks_of_regressions)
        mf_text_add(text, "No regressions");
    else if (errors == 0)
        mf_text_add(text, summary->findings->count > 0 ? "No new errors" : "No findings");
    if (errors > 0) {
        mf_text_add(text, speaks_of_regressions ? ", " : "");
        mf_add_count(text, errors, speaks_of_regressions ? "other new error" : "new error");
    }
    if (old > 0) {
        mf_text_add(text, ", ");
        mf_add_count(text, old, "error");
        mf_text_add(text, " that the earlier build has too");
    }
    if (notes > 0) {
        mf_text_add(text, ", ");
        mf_add_count(text, notes, "note");
    }
    if (known > 0)
        mf_text_printf(text, ", %d known", known);
    if (sections[MF_SECTION_FIXED].count > 0)
        mf_text_printf(text, ", %d fixed", mf_findings_in(&sections[MF_SECTION_FIXED]));
    if (summary->folder && regressions + errors + old + notes > 0) {
        mf_text_add(text, ". Each is saved under its id in ");
        mf_add_printable(text, summary->folder);
        mf_text_add(text, mf_ends_with(summary->folder, "/") ? "findings" : "/findings");
    }
    mf_text_add(text, ".\n");
}

void mf_summary_print(mf_text *text, const mf_summary *summary, bool colour) {
    mf_group_list sections[MF_SECTION_COUNT] = {{0}};
    mf_sort_into_sections(summary, sections);
    if (summary->folder) {
        add_campaign_findings(text, summary, sections, colour);
    } else {
        // A replayed baseline is all known findings, and a line each is enough for many of those.
        bool is_brief = mf_findings_in(&sections[MF_SECTION_KNOWN]) > 2 * SHOWN_IN_FULL;
        for (int i = 0; i < summary->findings->count; i++) {
            const mf_finding *finding = summary->findings->items[i];
            if (finding->status == MF_FINDING_FIXED ||
                (finding->status == MF_FINDING_KNOWN && is_brief))
                mf_finding_print_line(text, finding);
            else
                mf_finding_print(text, summary, finding, colour);
        }
    }
    mf_add_counts(text, summary->results);
    add_conclusion(text, summary, sections);
    mf_sections_free(sections);
}
