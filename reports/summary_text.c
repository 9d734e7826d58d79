// The end of a run, for a terminal: the worst findings in full, the other groups a line each, then
// the counts.
#include <stdlib.h>

#include "core/base/memory.h"
#include "reports/answer_text.h"
#include "reports/finding_text.h"
#include "reports/groups.h"

enum { SHOWN_IN_FULL = 2, LISTED_GROUPS = 24, LISTED_NAMES = 6, EXPLAINED_OPS = 12 };

void mf_add_grouped_digits(mf_text *text, int64_t number) {
    if (number < 1000) {
        mf_text_add_int(text, number);
        return;
    }
    mf_add_grouped_digits(text, number / 1000);
    mf_text_printf(text, ",%03d", (int)(number % 1000));
}

static void add_count(mf_text *text, int64_t count, const char *noun) {
    mf_add_grouped_digits(text, count);
    mf_text_printf(text, " %s%s", noun, count == 1 ? "" : "s");
}

static void add_group_line(mf_text *text, const mf_group *g) {
    const mf_finding *example = mf_group_example(g);
    mf_text_printf(text, "  %s  ", example->id);
    mf_add_printable(text, example->op);
    if (g->count > 1)
        mf_text_printf(text, " and %d more", g->count - 1);
    if (*example->trigger_text || example->mismatch.cached)
        mf_text_printf(text, " (%s%s%s)", example->trigger_text,
                       *example->trigger_text && example->mismatch.cached ? ", " : "",
                       example->mismatch.cached ? "cached" : "");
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
        add_count(text, mf_findings_in(&own), "finding");
        mf_text_add(text, " in ");
        add_count(text, own.count, "group");
        mf_text_add(text, own.count > share ? ", the largest first\n" : "\n");
        for (int i = 0; i < mf_min(own.count, share); i++)
            add_group_line(text, &own.items[i]);
        first += own.count;
    }
    mf_text_add_char(text, '\n');
}

// "Title (3): a, b, c".
static void add_names(mf_text *text, const char *title, const char *const *names, int count) {
    if (count == 0)
        return;
    mf_text_printf(text, "%s (%d): ", title, count);
    for (int i = 0; i < mf_min(count, LISTED_NAMES); i++) {
        mf_text_add(text, i ? ", " : "");
        mf_add_printable(text, names[i]);
    }
    mf_text_add(text, count > LISTED_NAMES ? ", ...\n" : "\n");
}

static void add_ops_of(mf_text *text, const char *title, const mf_group_list *groups) {
    const char **names = mf_calloc((size_t)mf_findings_in(groups), sizeof *names);
    int count = 0;
    for (const mf_group *g = groups->items; g && g < groups->items + groups->count; g++) {
        for (int i = 0; i < g->count; i++)
            names[count++] = g->items[i]->op;
    }
    add_names(text, title, names, count);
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

static void add_campaign_findings(mf_text *text, const mf_summary *summary,
                                  const mf_group_list *sections, bool colour) {
    const mf_group_list *errors = &sections[MF_SECTION_NEW_ERRORS];
    const mf_group_list *shown = errors->count > 0 ? errors
                                 : sections[MF_SECTION_REAL_SIDE_DEATHS].count > 0
                                     ? &sections[MF_SECTION_REAL_SIDE_DEATHS]
                                     : &sections[MF_SECTION_NEW_NOTES];
    int in_full = shown->count <= 2 * SHOWN_IN_FULL ? shown->count : SHOWN_IN_FULL;
    for (int i = 0; i < in_full; i++)
        mf_finding_print(text, summary, mf_group_example(&shown->items[i]), colour);
    if (mf_findings_in(shown) > in_full)
        add_groups_by_kind(text, shown);
    add_ops_of(text, "Crashes and hangs of PyTorch eager itself",
               &sections[MF_SECTION_REAL_SIDE_DEATHS]);
    add_note_counts(text, &sections[MF_SECTION_NEW_NOTES]);
    add_ops_of(text, "Fixed", &sections[MF_SECTION_FIXED]);
}

// Returns how many selected ops had a valid compared call. A few untested ones are each shown with
// their error.
static int add_untested_ops(mf_text *text, json_t *ops) {
    const char *name, **names = mf_calloc(json_object_size(ops), sizeof *names);
    json_t *counts;
    int count = 0;
    json_object_foreach(ops, name, counts) {
        if (mf_count_of(counts, "valid") == 0)
            names[count++] = name;
    }
    if (count > EXPLAINED_OPS)
        add_names(text, "Untested, for want of a valid compared call", names, count);
    for (int i = 0; count <= EXPLAINED_OPS && i < count; i++) {
        const char *error = mf_json_text(json_object_get(ops, names[i]), "error", NULL);
        mf_text_add(text, "Untested: ");
        mf_add_printable(text, names[i]);
        mf_text_add(text,
                    error ? " had no valid compared call. Most often: " : " was not reached.");
        mf_add_printable(text, error ? error : "");
        mf_text_add_char(text, '\n');
    }
    free(names);
    return (int)json_object_size(ops) - count;
}

static void add_counts(mf_text *text, const json_t *results) {
    json_t *ops = json_object_get(results, "ops");
    int tested = add_untested_ops(text, ops);
    int64_t calls = mf_count_of(results, "calls"), valid = mf_count_of(results, "valid");
    int64_t hits = mf_count_of(results, "guard_hits"),
            misses = mf_count_of(results, "guard_misses");
    add_count(text, mf_count_of(results, "cases"), "case");
    mf_text_printf(text, " in %.1f s: ", json_number_value(json_object_get(results, "seconds")));
    add_count(text, calls, "call");
    mf_text_add(text, ", ");
    mf_add_grouped_digits(text, valid);
    mf_text_printf(
        text, " valid (%d%%)",
        calls > 0 ? (int)(100.0 * (double)mf_max(0, mf_min(valid, calls)) / (double)calls) : 0);
    if (ops) {
        mf_text_add(text, ", in ");
        add_count(text, tested, "overload");
    }
    mf_text_add(text, ".\n");
    if (hits > 0 || misses > 0) {
        mf_text_add(text, "Redrawn inputs: ");
        add_count(text, hits, "guard hit");
        mf_text_add(text, ", ");
        mf_add_grouped_digits(text, misses);
        mf_text_add(text, misses == 1 ? " miss.\n" : " misses.\n");
    }
    if (mf_count_of(results, "unconfirmed") > 0)
        mf_text_printf(
            text,
            "Mismatches that did not show again in a fresh process, and were dropped: %lld.\n",
            (long long)mf_count_of(results, "unconfirmed"));
}

static void add_conclusion(mf_text *text, const mf_summary *summary,
                           const mf_group_list *sections) {
    int errors = mf_findings_in(&sections[MF_SECTION_NEW_ERRORS]) +
                 mf_findings_in(&sections[MF_SECTION_REAL_SIDE_DEATHS]);
    int notes = mf_findings_in(&sections[MF_SECTION_NEW_NOTES]),
        known = mf_findings_in(&sections[MF_SECTION_KNOWN]);
    if (errors > 0)
        add_count(text, errors, "new error");
    else
        mf_text_add(text, summary->findings->count > 0 ? "No new errors" : "No findings");
    if (notes > 0) {
        mf_text_add(text, ", ");
        add_count(text, notes, "note");
    }
    if (known > 0)
        mf_text_printf(text, ", %d known", known);
    if (sections[MF_SECTION_FIXED].count > 0)
        mf_text_printf(text, ", %d fixed", mf_findings_in(&sections[MF_SECTION_FIXED]));
    if (summary->folder && errors + notes > 0) {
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
    add_counts(text, summary->results);
    add_conclusion(text, summary, sections);
    mf_sections_free(sections);
}
