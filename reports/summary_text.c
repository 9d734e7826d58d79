// The end of a run, for a terminal: the worst causes in full, the next ones a line each, then the
// counts.
#include "core/base/hash_table.h"
#include "core/base/printable.h"
#include "reports/cause_text.h"
#include "reports/counts_text.h"
#include "reports/finding_text.h"
#include "reports/groups.h"

enum { SHOWN_IN_FULL = 2, LISTED_GROUPS = 20 };

static void add_remark(mf_text *text, int *count, const char *remark) {
    if (!remark || !*remark)
        return;
    mf_text_add(text, (*count)++ ? ", " : " (");
    mf_add_printable(text, remark);
}

static void add_group_line(mf_text *text, const mf_group *g, int rank) {
    mf_arena arena = {0};
    const mf_finding *example = g->items[0];
    const char *location = example->cause.file ? mf_location_of(&arena, example) : NULL;
    mf_text_printf(text, "%3d. %s  ", rank, example->id);
    mf_add_printable(text, location ? location : "");
    mf_text_printf(text, "%s%s in ", location ? ": " : "", mf_kind_name(example->mismatch.kind));
    mf_add_printable(text, example->op);
    if (g->count > 1)
        mf_text_printf(text, " and %d more", g->count - 1);
    int remarks = 0;
    add_remark(text, &remarks, location ? NULL : example->trigger_text);
    if (mf_breaks_schema(example) && example->mismatch.side == MF_SIDE_REAL)
        add_remark(text, &remarks, "the real side breaks the schema");
    add_remark(text, &remarks, example->mismatch.cached ? "cached" : NULL);
    if (example->mismatch.stage)
        add_remark(text, &remarks, mf_arena_printf(&arena, "stage: %s", example->mismatch.stage));
    if (example->impact)
        add_remark(text, &remarks,
                   mf_arena_printf(&arena, "impact: %s", mf_impact_name(example->impact)));
    add_remark(text, &remarks, mf_is_unrealistic(example) ? "unrealistic" : NULL);
    mf_text_add(text, remarks ? ")\n" : "\n");
    mf_arena_free(&arena);
}

static void add_kind_counts(mf_text *text, const char *lead, const mf_group_list *groups) {
    int by_kind[MF_KIND_COUNT] = {0};
    for (int i = 0; i < groups->count; i++) {
        for (int k = 0; k < groups->items[i].count; k++)
            by_kind[groups->items[i].items[k]->mismatch.kind]++;
    }
    for (int kind = 0; kind < MF_KIND_COUNT; kind++) {
        if (by_kind[kind] > 0) {
            mf_text_printf(text, "%s%d %s", lead, by_kind[kind], mf_kind_name((mf_kind)kind));
            lead = ", ";
        }
    }
    mf_text_add(text, groups->count > 0 ? "\n" : "");
}

static void add_ranked_groups(mf_text *text, const mf_group_list *groups) {
    int harmful = mf_harmful_causes_in(groups);
    mf_add_count(text, mf_findings_in(groups), "finding");
    mf_text_add(text, " in ");
    mf_add_count(text, groups->count, "group");
    if (harmful > 0)
        mf_text_printf(text, ", of which %d %s a realistic case that harms a compiled program",
                       harmful, harmful == 1 ? "has" : "have");
    mf_text_add(text, ". The worst first:\n");
    for (int i = 0; i < mf_min(groups->count, LISTED_GROUPS); i++)
        add_group_line(text, &groups->items[i], i + 1);
    add_kind_counts(text, "By kind: ", groups);
    mf_text_add_char(text, '\n');
}

static void add_ops_of(mf_text *text, const char *title, const mf_group_list *groups) {
    mf_arena arena = {0};
    mf_hash_table listed = {0};
    const char **names = MF_NEW_ARRAY(&arena, const char *, mf_findings_in(groups));
    int count = 0;
    for (const mf_group *g = groups->items; g && g < groups->items + groups->count; g++) {
        for (int i = 0; i < g->count; i++) {
            const char *op = g->items[i]->op;
            if (mf_hash_table_find(&listed, op, strlen(op)) < 0)
                names[count++] = op;
            mf_hash_table_set(&arena, &listed, op, strlen(op), 0);
        }
    }
    mf_add_names(text, mf_arena_printf(&arena, "%s, in these ops", title), names, count);
    mf_arena_free(&arena);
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
        mf_group_print(text, summary, &shown->items[i], colour);
    if (mf_findings_in(shown) > in_full)
        add_ranked_groups(text, shown);
    if (shown != &sections[MF_SECTION_NEW_ERRORS])
        add_ops_of(text, "Errors with no evidence that their cases ever passed",
                   &sections[MF_SECTION_NEW_ERRORS]);
    add_ops_of(text, mf_sections[MF_SECTION_REAL_SIDE_DEATHS].title,
               &sections[MF_SECTION_REAL_SIDE_DEATHS]);
    add_kind_counts(text, "Notes, which --strict makes errors: ", &sections[MF_SECTION_NEW_NOTES]);
    add_ops_of(text, "Fixed", &sections[MF_SECTION_FIXED]);
    if (shown->count > 0 && shown->items[0].items[0]->cause.function) {
        mf_text_add(text, "Each cause has a bug report and a regression test in ");
        mf_add_printable(text, summary->folder);
        mf_text_add(text, mf_ends_with(summary->folder, "/") ? "causes.\n" : "/causes.\n");
    }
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

// A finding from the user's own case stays an error under --contract.
static void suggest_contract(mf_text *text, const mf_summary *summary) {
    int count = 0;
    for (int i = 0; i < summary->findings->count; i++) {
        const mf_finding *finding = summary->findings->items[i];
        count += finding->mismatch.is_outside_contract && !finding->file &&
                 !mf_kind_is_note(finding->mismatch.kind) && finding->status == MF_FINDING_NEW;
    }
    if (count == 0)
        return;
    mf_add_count(text, count, "error");
    mf_text_printf(
        text,
        " %s on a call that the fake kernel's own checks refuse. If those checks are the "
        "op's contract, add --contract.\n",
        count == 1 ? "is" : "are each");
}

void mf_summary_print(mf_text *text, const mf_summary *summary, bool colour) {
    mf_ranking ranking = mf_rank(summary);
    const mf_group_list *sections = ranking.sections;
    if (summary->folder) {
        add_campaign_findings(text, summary, sections, colour);
    } else {
        // A replayed baseline is all known findings, and a line each is enough for many of those.
        bool is_brief = mf_findings_in(&sections[MF_SECTION_KNOWN]) > 2 * SHOWN_IN_FULL;
        for (int i = 0; i < ranking.findings.count; i++) {
            const mf_finding *finding = ranking.findings.items[i];
            if (finding->status == MF_FINDING_FIXED ||
                (finding->status == MF_FINDING_KNOWN && is_brief))
                mf_finding_print_line(text, finding);
            else
                mf_finding_print(text, summary, finding, colour);
        }
    }
    suggest_contract(text, summary);
    mf_add_counts(text, summary->results);
    add_conclusion(text, summary, sections);
    mf_ranking_free(&ranking);
}
