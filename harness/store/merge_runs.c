#include "harness/store/merge_runs.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "harness/store/run_record.h"

// The folded record of one folder.
typedef struct {
    mf_folder *folder;
    json_t *summaries; // by id
    uint64_t hash;     // of the record, to order those of one size
    bool is_done;      // it has been added, or adds nothing
} part;

static bool read_part(mf_folder *folder, part *p, mf_error *error) {
    json_t *folded;
    bool is_read = mf_runs_read_folded(folder, &folded, error);
    mf_text text = {0};
    if (folded)
        mf_json_dump(&text, folded, false);
    *p = (part){folder, json_incref(json_object_get(folded, "runs")),
                mf_hash_string(0, mf_text_string(&text)), .is_done = !folded};
    mf_text_free(&text);
    json_decref(folded);
    return is_read;
}

static int largest_first(const void *left, const void *right) {
    const part *a = left, *b = right;
    size_t first = json_object_size(a->summaries), second = json_object_size(b->summaries);
    return first != second ? (first > second ? -1 : 1) : (a->hash > b->hash) - (a->hash < b->hash);
}

static size_t count_shared(json_t *a, const json_t *b) {
    const char *id;
    json_t *summary;
    size_t shared = 0;
    json_object_foreach(a, id, summary) {
        shared += json_object_get(b, id) != NULL;
    }
    return shared;
}

static bool is_within(const part *inner, const part *outer) {
    size_t size = json_object_size(inner->summaries);
    return inner->hash == outer->hash || (size < json_object_size(outer->summaries) &&
                                          count_shared(inner->summaries, outer->summaries) == size);
}

// Of two copies of a run, one may have been saved before the run ended.
static void keep_further(json_t *summaries, const char *id, json_t *summary) {
    const json_t *held = json_object_get(summaries, id);
    if (held && !mf_run_is_further(summary, held))
        return;
    json_t *copy = json_copy(summary);
    json_object_del(copy, "timeline");
    json_object_set_new(summaries, id, copy);
}

// Sums the tables of as many remaining parts as share no run. Each count in `joined` becomes at
// least that sum.
static bool add_disjoint_parts(json_t *joined, part *parts, int count, mf_error *error) {
    json_t *taken = json_object(), *sum = json_object(), *folded;
    bool ok = true;
    for (part *p = parts; ok && p < parts + count; p++) {
        if (p->is_done || count_shared(p->summaries, taken) > 0)
            continue;
        p->is_done = true;
        ok = mf_runs_read_folded(p->folder, &folded, error);
        const char *id;
        json_t *summary;
        json_object_foreach(json_object_get(folded, "runs"), id, summary) {
            json_object_set(taken, id, summary);
            keep_further(json_object_get(joined, "runs"), id, summary);
        }
        mf_add_tables(sum, folded);
        json_decref(folded);
    }
    mf_raise_tables(json_object_get(joined, "results"), sum);
    json_decref(taken);
    json_decref(sum);
    return ok;
}

// A folded record's tables cannot be split by run, so summing two that share a run would count it
// twice. This takes their maximum, which is exact for an op that only one of them has run since, as
// with shards.
static bool join_folded(json_t *joined, mf_folder **folders, int count, mf_error *error) {
    part *parts = mf_calloc((size_t)count, sizeof *parts);
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        ok = read_part(folders[i], &parts[i], error);
    qsort(parts, (size_t)count, sizeof *parts, largest_first);
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < i && !parts[i].is_done; k++)
            parts[i].is_done = is_within(&parts[i], &parts[k]);
    }
    for (int i = 0; ok && i < count; i++)
        ok = parts[i].is_done || add_disjoint_parts(joined, parts, count, error);
    for (int i = 0; i < count; i++)
        json_decref(parts[i].summaries);
    free(parts);
    return ok;
}

static bool merge_folded(mf_folder *target, mf_folder *sources, int count, mf_error *error) {
    mf_folder **folders = MF_NEW_ARRAY(&target->arena, mf_folder *, count + 1);
    for (int i = 0; i <= count; i++)
        folders[i] = i < count ? &sources[i] : target;
    json_t *joined = mf_folded_new(), *summaries = json_object_get(joined, "runs");
    bool ok = join_folded(joined, folders, count + 1, error);
    for (int i = 0; i <= count; i++) {
        const char *id;
        json_t *summary;
        json_object_foreach(folders[i]->runs.summaries, id, summary) {
            if (json_object_get(summaries, id))
                keep_further(summaries, id, summary);
        }
    }
    ok = ok && (json_object_size(summaries) == 0 || mf_runs_save_folded(target, joined, error));
    json_decref(joined);
    return ok;
}

static bool copy_whole_runs(mf_folder *target, mf_folder *source, mf_error *error) {
    mf_runs *runs = &target->runs;
    const char *id;
    json_t *file;
    json_object_foreach(source->runs.files, id, file) {
        json_t *summary = json_object_get(source->runs.summaries, id);
        const json_t *held = json_object_get(runs->summaries, id);
        const char *name = mf_json_copy_text(&target->arena, runs->files, id, NULL);
        if (held && (!name || !mf_run_is_further(summary, held)))
            continue;
        name = name ? name : mf_arena_printf(&target->arena, "runs/%s.json", id);
        if (!mf_folder_copy(target, mf_folder_path(source, json_string_value(file)), name, error))
            return false;
        keep_further(runs->summaries, id, summary);
        json_object_set_new(runs->files, id, json_string_nocheck(name));
    }
    return true;
}

bool mf_merge_runs(mf_folder *target, mf_folder *sources, int count, mf_error *error) {
    mf_runs_drop_totals(&target->runs);
    bool merged = merge_folded(target, sources, count, error);
    for (int i = 0; merged && i < count; i++)
        merged = copy_whole_runs(target, &sources[i], error);
    return merged && mf_runs_fold(target, error);
}
