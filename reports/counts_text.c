#include "reports/counts_text.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "core/base/printable.h"

enum { LISTED_NAMES = 6, EXPLAINED_OPS = 12 };

void mf_add_grouped_digits(mf_text *text, int64_t number) {
    if (number < 1000) {
        mf_text_add_int(text, number);
        return;
    }
    mf_add_grouped_digits(text, number / 1000);
    mf_text_printf(text, ",%03d", (int)(number % 1000));
}

void mf_add_count(mf_text *text, int64_t count, const char *noun) {
    mf_add_grouped_digits(text, count);
    mf_text_printf(text, " %s%s", noun, count == 1 ? "" : "s");
}

void mf_add_names(mf_text *text, const char *title, const char *const *names, int count) {
    if (count == 0)
        return;
    mf_text_printf(text, "%s (%d): ", title, count);
    for (int i = 0; i < mf_min(count, LISTED_NAMES); i++) {
        mf_text_add(text, i ? ", " : "");
        mf_add_printable(text, names[i]);
    }
    mf_text_add(text, count > LISTED_NAMES ? ", ...\n" : "\n");
}

static void add_left_out_ops(mf_text *text, json_t *left_out, const json_t *tested) {
    const char *name, **names = mf_calloc(json_object_size(left_out), sizeof *names);
    json_t *reason;
    int count = 0;
    json_object_foreach(left_out, name, reason) {
        if (!json_object_get(tested, name)) // another run of the campaign may have had it
            names[count++] = name;
    }
    if (count > EXPLAINED_OPS)
        mf_add_names(text, "Left out, since a side lacks them or a case cannot call them", names,
                     count);
    for (int i = 0; count <= EXPLAINED_OPS && i < count; i++) {
        mf_text_add(text, "Untested: ");
        mf_add_printable(text, names[i]);
        mf_text_add(text, " was left out, since ");
        mf_add_printable(text, mf_json_text(left_out, names[i], ""));
        mf_text_add(text, ".\n");
    }
    free(names);
}

static void add_barely_tested_ops(mf_text *text, json_t *ops) {
    const char *name, **names = mf_calloc(json_object_size(ops), sizeof *names);
    json_t *counts;
    int count = 0;
    json_object_foreach(ops, name, counts) {
        if (mf_is_barely_tested(counts))
            names[count++] = name;
    }
    mf_add_names(text, "Barely tested, since nearly all their valid calls had an empty tensor",
                 names, count);
    free(names);
}

static void add_not_compared(mf_text *text, const char *lead, const json_t *results) {
    const json_t *counts = json_object_get(results, "not_compared");
    const char *separator = lead;
    for (int reason = MF_SKIP_NONE + 1; reason < MF_SKIP_COUNT; reason++) {
        int64_t count = mf_count_of(counts, mf_skips[reason].name);
        if (count <= 0)
            continue;
        mf_text_add(text, separator);
        mf_add_grouped_digits(text, count);
        mf_text_printf(text, " %s", mf_skips[reason].phrase);
        separator = "; ";
    }
    mf_text_add(text, separator == lead ? "" : ".\n");
}

static void add_since(mf_text *text, const json_t *since) {
    if (mf_count_of(since, "cases") == 0) {
        mf_text_add(
            text,
            "No earlier run recorded a case that passed, so --since had nothing to replay.\n");
        return;
    }
    mf_text_add(text, "Replayed ");
    mf_add_count(text, mf_count_of(since, "cases"), "case");
    mf_text_add(text, " that passed before: ");
    mf_add_grouped_digits(text, mf_count_of(since, "passed"));
    mf_text_add(text, " passed again.\n");
    add_not_compared(text, "Not compared in those cases: ", since);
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
        mf_add_names(text, "Untested, since they had no valid compared call", names, count);
    for (int i = 0; count <= EXPLAINED_OPS && i < count; i++) {
        counts = json_object_get(ops, names[i]);
        const char *error = mf_json_text(counts, "error", NULL);
        bool was_called = error || mf_count_of(counts, "calls") > 0;
        mf_text_add(text, "Untested: ");
        mf_add_printable(text, names[i]);
        mf_text_add(text, was_called ? " had no valid compared call." : " was not reached.");
        mf_text_add(text, error ? " Most often: " : "");
        mf_add_printable(text, error ? error : "");
        mf_text_add_char(text, '\n');
    }
    free(names);
    return (int)json_object_size(ops) - count;
}

void mf_add_counts(mf_text *text, const json_t *results) {
    json_t *ops = json_object_get(results, "ops");
    add_left_out_ops(text, json_object_get(results, "left_out"), ops);
    int tested = add_untested_ops(text, ops);
    add_barely_tested_ops(text, ops);
    if (json_object_get(results, "since"))
        add_since(text, json_object_get(results, "since"));
    int64_t calls = mf_count_of(results, "calls"), valid = mf_count_of(results, "valid");
    int64_t hits = mf_count_of(results, "guard_hits"),
            misses = mf_count_of(results, "guard_misses");
    mf_add_count(text, mf_count_of(results, "cases"), "case");
    mf_text_printf(text, " in %.1f s: ", json_number_value(json_object_get(results, "seconds")));
    mf_add_count(text, calls, "call");
    mf_text_add(text, ", ");
    mf_add_grouped_digits(text, valid);
    mf_text_printf(
        text, " valid (%d%%)",
        calls > 0 ? (int)(100.0 * (double)mf_max(0, mf_min(valid, calls)) / (double)calls) : 0);
    if (ops) {
        mf_text_add(text, ", in ");
        mf_add_count(text, tested, "overload");
    }
    mf_text_add(text, ".\n");
    add_not_compared(text, "Not compared: ", results);
    if (mf_json_text(results, "own_failure", NULL)) {
        mf_text_add(text, "The first failure of metafuzz itself was in ");
        mf_add_printable(text, mf_json_text(results, "own_failure", ""));
        mf_text_add_char(text, '\n');
    }
    if (mf_count_of(results, "seeds_not_run") > 0) {
        mf_text_add(text, "The run ended before it reached ");
        mf_add_count(text, mf_count_of(results, "seeds_not_run"), "seed");
        mf_text_add(text, ".\n");
    }
    if (hits > 0 || misses > 0) {
        mf_text_add(text, "Redrawn inputs: ");
        mf_add_grouped_digits(text, hits);
        mf_text_add(text, " passed the guard of a symbolic run, and ");
        mf_add_grouped_digits(text, misses);
        mf_text_add(text, " failed it.\n");
    }
    if (mf_count_of(results, "unconfirmed") > 0)
        mf_text_printf(
            text,
            "Mismatches that did not show again in a fresh process, and were dropped: %lld.\n",
            (long long)mf_count_of(results, "unconfirmed"));
}
