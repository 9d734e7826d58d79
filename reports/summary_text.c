// The end of a run, for a terminal: the worst findings in full, the other groups a line each, then
// the counts.
#include <stdlib.h>

#include "core/memory.h"
#include "reports/answer_text.h"
#include "reports/finding_text.h"

enum { SHOWN_IN_FULL = 2, LISTED_GROUPS = 24, LISTED_NAMES = 6, EXPLAINED_OPS = 12 };

// A run of findings with one group id.
typedef struct {
    mf_finding *const *items;
    int count;
} group;

typedef struct {
    group *items;
    int count, capacity;
} group_list;

typedef enum { NEW_ERRORS, REAL_SIDE_DEATHS, NEW_NOTES, KNOWN, FIXED, SECTION_COUNT } section;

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

// PyTorch eager's own crashes say nothing about the side under test, and would bury what does.
static section section_of(const mf_summary *summary, const mf_finding *finding) {
    if (finding->status != MF_FINDING_NEW)
        return finding->status == MF_FINDING_KNOWN ? KNOWN : FIXED;
    bool real_died =
        mf_kind_is_death(finding->mismatch.kind) && finding->mismatch.side == MF_SIDE_REAL;
    if (real_died && strcmp(summary->origin->real, "torch-eager") == 0)
        return REAL_SIDE_DEATHS;
    return finding->is_error ? NEW_ERRORS : NEW_NOTES;
}

static int finding_count(const group_list *groups) {
    int count = 0;
    for (int i = 0; i < groups->count; i++)
        count += groups->items[i].count;
    return count;
}

static mf_kind kind_of(const group *g) {
    return g->items[0]->mismatch.kind;
}

static int worst_then_largest(const void *left, const void *right) {
    const group *a = left, *b = right;
    if (kind_of(a) != kind_of(b))
        return (int)kind_of(a) - (int)kind_of(b);
    return a->count != b->count ? b->count - a->count : strcmp(a->items[0]->op, b->items[0]->op);
}

static void sort_into_sections(const mf_summary *summary, group_list *sections) {
    const mf_finding_list *findings = summary->findings;
    for (int i = 0; i < findings->count; i++) {
        const mf_finding *finding = findings->items[i];
        group_list *groups = &sections[section_of(summary, finding)];
        group *last = groups->count > 0 ? &groups->items[groups->count - 1] : NULL;
        if (last && last->items + last->count == findings->items + i &&
            strcmp(last->items[0]->group, finding->group) == 0)
            last->count++;
        else
            *MF_PUSH(groups) = (group){&findings->items[i], 1};
    }
    for (int s = 0; s < SECTION_COUNT; s++) {
        if (sections[s].count > 0)
            qsort(sections[s].items, (size_t)sections[s].count, sizeof(group), worst_then_largest);
    }
}

// The member with the least to it.
static const mf_finding *example_of(const group *g) {
    const mf_finding *best = g->items[0];
    for (int i = 1; i < g->count; i++) {
        if (strlen(g->items[i]->trigger_text) < strlen(best->trigger_text))
            best = g->items[i];
    }
    return best;
}

static void add_group_line(mf_text *text, const group *g) {
    const mf_finding *example = example_of(g);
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

static void add_groups_by_kind(mf_text *text, const group_list *groups) {
    int groups_by_kind[MF_KIND_COUNT] = {0};
    for (int i = 0; i < groups->count; i++)
        groups_by_kind[kind_of(&groups->items[i])]++;
    int share = lines_per_kind(groups_by_kind);
    for (int first = 0; first < groups->count;) {
        mf_kind kind = kind_of(&groups->items[first]);
        group_list own = {groups->items + first, groups_by_kind[kind]};
        mf_text_printf(text, "%s: ", mf_kind_name(kind));
        add_count(text, finding_count(&own), "finding");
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

static void add_ops_of(mf_text *text, const char *title, const group_list *groups) {
    const char **names = mf_calloc((size_t)finding_count(groups), sizeof *names);
    int count = 0;
    for (const group *g = groups->items; g && g < groups->items + groups->count; g++) {
        for (int i = 0; i < g->count; i++)
            names[count++] = g->items[i]->op;
    }
    add_names(text, title, names, count);
    free(names);
}

static void add_note_counts(mf_text *text, const group_list *notes) {
    int by_kind[MF_KIND_COUNT] = {0};
    for (int i = 0; i < notes->count; i++)
        by_kind[kind_of(&notes->items[i])] += notes->items[i].count;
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
                                  const group_list *sections, bool colour) {
    const group_list *errors = &sections[NEW_ERRORS];
    const group_list *shown = errors->count > 0                      ? errors
                              : sections[REAL_SIDE_DEATHS].count > 0 ? &sections[REAL_SIDE_DEATHS]
                                                                     : &sections[NEW_NOTES];
    int in_full = shown->count <= 2 * SHOWN_IN_FULL ? shown->count : SHOWN_IN_FULL;
    for (int i = 0; i < in_full; i++)
        mf_finding_print(text, summary, example_of(&shown->items[i]), colour);
    if (finding_count(shown) > in_full)
        add_groups_by_kind(text, shown);
    add_ops_of(text, "Crashes and hangs of PyTorch eager itself", &sections[REAL_SIDE_DEATHS]);
    add_note_counts(text, &sections[NEW_NOTES]);
    add_ops_of(text, "Fixed", &sections[FIXED]);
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
    mf_text_printf(text, " valid (%d%%)",
                   calls > 0 ? (int)(100.0 * (double)valid / (double)calls) : 0);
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

static void add_conclusion(mf_text *text, const mf_summary *summary, const group_list *sections) {
    int errors = finding_count(&sections[NEW_ERRORS]) + finding_count(&sections[REAL_SIDE_DEATHS]);
    int notes = finding_count(&sections[NEW_NOTES]), known = finding_count(&sections[KNOWN]);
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
    if (sections[FIXED].count > 0)
        mf_text_printf(text, ", %d fixed", finding_count(&sections[FIXED]));
    if (summary->folder && errors + notes > 0) {
        mf_text_add(text, ". Each is saved under its id in ");
        mf_add_printable(text, summary->folder);
        mf_text_add(text, mf_ends_with(summary->folder, "/") ? "findings" : "/findings");
    }
    mf_text_add(text, ".\n");
}

void mf_summary_print(mf_text *text, const mf_summary *summary, bool colour) {
    group_list sections[SECTION_COUNT] = {{0}};
    sort_into_sections(summary, sections);
    if (summary->folder) {
        add_campaign_findings(text, summary, sections, colour);
    } else {
        // A replayed baseline is all known findings, and a line each is enough for many of those.
        bool is_brief = finding_count(&sections[KNOWN]) > 2 * SHOWN_IN_FULL;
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
    for (int s = 0; s < SECTION_COUNT; s++)
        free(sections[s].items);
}
