#include "harness/store/run_record.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "harness/triage/finding.h"

static const char *const tables[] = {"ops", "hits"};
static const char *const statuses[] = {"since", "seeds_not_run", "own_failure", "left_out"};

static bool has_results(const json_t *record) {
    return json_is_object(json_object_get(record, "results"));
}

json_t *mf_run_parse(const char *path, const mf_text *contents, mf_error *why) {
    json_t *run = mf_json_parse(path, contents, why);
    if (!run || (mf_is_finding_id(mf_json_text(run, "id", "")) && has_results(run)))
        return run;
    json_decref(run);
    mf_fail(why, "%s: not the record of a run", path);
    return NULL;
}

json_t *mf_folded_parse(const char *path, const mf_text *contents, mf_error *why) {
    const char *id;
    json_t *folded = mf_json_parse(path, contents, why), *summary;
    json_t *summaries = json_object_get(folded, "runs");
    bool is_sound = json_is_object(summaries) && has_results(folded);
    json_object_foreach(summaries, id, summary) {
        is_sound = is_sound && mf_is_finding_id(id) && has_results(summary);
    }
    if (!folded || is_sound)
        return folded;
    json_decref(folded);
    mf_fail(why, "%s: not a record of folded runs", path);
    return NULL;
}

json_t *mf_folded_new(void) {
    return json_pack("{s{} s{}}", "runs", "results");
}

json_t *mf_run_summary(json_t *run) {
    json_t *counts = json_copy(json_object_get(run, "results"));
    for (int i = 0; i < MF_COUNT(tables); i++)
        json_object_del(counts, tables[i]);
    for (int i = 0; i < MF_COUNT(statuses); i++)
        json_object_del(counts, statuses[i]);
    return json_pack("{sO* sO* sO* so}", "started", json_object_get(run, "started"), "earlier_runs",
                     json_object_get(run, "earlier_runs"), "shard",
                     json_object_get(json_object_get(run, "settings"), "shard"), "results", counts);
}

static json_t *some_results(json_t *record, const char *const *names, int count) {
    json_t *results = json_object_get(record, "results"), *some = json_object();
    for (int i = 0; i < count; i++) {
        if (json_object_get(results, names[i]))
            json_object_set(some, names[i], json_object_get(results, names[i]));
    }
    return some;
}

json_t *mf_run_status(json_t *run) {
    return some_results(run, statuses, MF_COUNT(statuses));
}

static int compare_member(const json_t *a, const json_t *b, const char *name) {
    double first = json_number_value(json_object_get(a, name)),
           second = json_number_value(json_object_get(b, name));
    return (first > second) - (first < second);
}

// Cases are compared before seconds, because a run's clock starts again after its replays.
bool mf_run_is_further(const json_t *a, const json_t *b) {
    const json_t *first = json_object_get(a, "results"), *second = json_object_get(b, "results");
    int cases = compare_member(first, second, "cases");
    return (cases ? cases : compare_member(first, second, "seconds")) > 0;
}

// Several short runs may start within one second.
int mf_run_compare(json_t *summaries, const char *first_id, const char *second_id) {
    const json_t *a = json_object_get(summaries, first_id),
                 *b = json_object_get(summaries, second_id);
    int started = compare_member(a, b, "started"), place = compare_member(a, b, "earlier_runs");
    return started ? started : place ? place : strcmp(first_id, second_id);
}

static int newest_first(const void *left, const void *right, void *summaries) {
    return mf_run_compare(summaries, *(const char *const *)right, *(const char *const *)left);
}

const char **mf_runs_newest_first(json_t *summaries) {
    const char *id, **ids = mf_calloc(json_object_size(summaries) + 1, sizeof *ids);
    json_t *summary;
    size_t count = 0;
    json_object_foreach(summaries, id, summary) {
        ids[count++] = id;
    }
    qsort_r(ids, count, sizeof *ids, newest_first, summaries);
    return ids;
}

void mf_add_tables(json_t *results, json_t *record) {
    json_t *more = some_results(record, tables, MF_COUNT(tables));
    // The first tables are shared rather than copied, which halves the memory that they need.
    const char *name;
    json_t *table;
    void *next;
    json_object_foreach_safe(more, next, name, table) {
        if (json_object_get(results, name))
            continue;
        json_object_set(results, name, table);
        json_object_del(more, name);
    }
    mf_json_accumulate(results, more);
    json_decref(more);
}

void mf_raise_tables(json_t *results, json_t *other) {
    const char *key;
    json_t *value;
    json_object_foreach(other, key, value) {
        json_t *held = json_object_get(results, key);
        if (json_is_object(held))
            mf_raise_tables(held, value);
        else if (!held || json_integer_value(value) > json_integer_value(held))
            json_object_set(results, key, value);
    }
}
