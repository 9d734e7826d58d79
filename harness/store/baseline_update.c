// Writes a baseline from an old one and the findings of a campaign.
#include <stdlib.h>

#include "core/fx/read.h"
#include "harness/store/baseline.h"

typedef struct {
    const char *op, *kind, *id; // all "" for a case with a name of its own
    int order;                  // among equals, the first is kept
    const char *comments, *text;
    const mf_case *c; // of an old entry
    mf_listing listing;
} row;

static int compare_labels(const row *a, const row *b) {
    int by_op = strcmp(a->op, b->op), by_kind = strcmp(a->kind, b->kind);
    return by_op ? by_op : by_kind ? by_kind : strcmp(a->id, b->id);
}

static int by_label(const void *a, const void *b) {
    int labels = compare_labels(a, b);
    return labels ? labels : ((const row *)a)->order - ((const row *)b)->order;
}

// A fixed finding gives a row with no text, which sorts first and so hides the old entry.
static row row_of_finding(mf_arena *arena, const mf_finding *f) {
    row r = {f->op, mf_kind_name(f->mismatch.kind), f->id, .comments = "",
             .order = f->status == MF_FINDING_FIXED ? -1 : INT32_MAX / 2};
    if (f->status == MF_FINDING_FIXED)
        return r;
    r.text = mf_arena_printf(arena, "case %s %s %s%s\n%s", r.id, r.kind, r.op,
                             f->is_symbolic ? " symbolic" : "", f->case_text);
    // A trigger from a release that knew fewer traits is not listed, so that a replay works it out
    // again.
    if (!f->has_coarse_trigger)
        r.listing = mf_listing_of(arena, f);
    return r;
}

static row row_of_entry(const mf_baseline_entry *e, int order) {
    return e->id ? (row){e->op,     mf_kind_name(e->kind), e->id, order, e->comments, e->text, e->c,
                         e->listing}
                 : (row){"", "", "", order, e->comments, e->text, e->c};
}

// Takes the finding's answers only if it has the entry's case. With the same id it may still have
// another.
static void update_listing(mf_arena *arena, const mf_catalogue *catalogue, row *entry,
                           const row *finding) {
    const mf_case *c = entry->c && finding->text && !finding->c
                           ? mf_case_parse(arena, catalogue, finding->text, strlen(finding->text))
                           : NULL;
    if (c && mf_case_equal(c, entry->c) && mf_listing_is_whole(&finding->listing))
        entry->listing = finding->listing;
}

// Leaves out fixed findings and repeats. Returns how many rows stay.
static int sort_rows(mf_arena *arena, const mf_catalogue *catalogue, row *rows, int count) {
    qsort(rows, (size_t)count, sizeof *rows, by_label);
    row previous = {0};
    int kept = 0;
    for (int i = 0; i < count; i++) {
        bool is_repeat = i > 0 && *rows[i].id && compare_labels(&previous, &rows[i]) == 0;
        previous = rows[i];
        if (rows[i].text && !is_repeat)
            rows[kept++] = rows[i];
        else if (kept > 0 && compare_labels(&rows[kept - 1], &rows[i]) == 0)
            update_listing(arena, catalogue, &rows[kept - 1], &rows[i]);
    }
    return kept;
}

static bool is_case_of(const row *r, const mf_case *c) {
    const char *name = c->name ? c->name : "";
    if (!r->c)
        return mf_starts_with(name, r->id);
    return strcmp(name, r->c->name ? r->c->name : "") == 0 && mf_case_equal(r->c, c);
}

// Whether the text parses back into these rows. It may not, since entries are copied as lines of
// text: two cases may have shared a line, or a stored finding's case may be damaged.
static bool reads_back(const mf_text *text, const mf_catalogue *catalogue, const row *rows,
                       int count, mf_error *error) {
    mf_arena arena = {0};
    mf_case_list cases = {0};
    bool is_whole = mf_cases_parse(&arena, catalogue, text->data, text->length,
                                   &(mf_parse_options){.keep_unknown_ops = true}, &cases, error);
    int sound = 0;
    while (sound < mf_min(count, cases.count) && is_case_of(&rows[sound], cases.items[sound]))
        sound++;
    is_whole = is_whole && sound == count && cases.count == count;
    mf_arena_free(&arena);
    if (is_whole || count == 0)
        return is_whole;
    const row *first = &rows[mf_min(sound, count - 1)];
    if (!first->c)
        return mf_fail(error, "the stored case of finding %s is damaged", first->id);
    return mf_fail(error,
                   "%s:%d: this case would not survive an update. Start each case with a `case` "
                   "line of its own.",
                   first->c->file, first->c->line);
}

static void print_row(mf_text *text, const row *r) {
    size_t heading = strcspn(r->text, "\n") + (strchr(r->text, '\n') != NULL);
    mf_text_printf(text, "\n%s%.*s", r->comments, (int)heading, r->text);
    if (mf_listing_is_whole(&r->listing))
        mf_listing_print(text, &r->listing);
    mf_text_add(text, r->text + heading);
}

int mf_baseline_print(mf_text *text, const mf_catalogue *catalogue, const mf_origin *origin,
                      const mf_baseline *old, const mf_finding_list *findings, mf_error *error) {
    mf_arena arena = {0};
    row *rows = MF_NEW_ARRAY(&arena, row, old->count + findings->count);
    for (int i = 0; i < old->count; i++)
        rows[i] = row_of_entry(&old->items[i], i);
    for (int i = 0; i < findings->count; i++)
        rows[old->count + i] = row_of_finding(&arena, findings->items[i]);
    int count = sort_rows(&arena, catalogue, rows, old->count + findings->count);
    mf_baseline_print_head(text, origin, old->preamble);
    for (int i = 0; i < count; i++)
        print_row(text, &rows[i]);
    bool is_sound = reads_back(text, catalogue, rows, count, error);
    mf_arena_free(&arena);
    return is_sound ? count : -1;
}
