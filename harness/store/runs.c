#include "harness/store/runs.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/store/folder.h"
#include "harness/store/run_record.h"

enum { RUNS_KEPT_WHOLE = 8, MOST_TIMELINES = 50 };

const char mf_folded_file[] = "runs/folded.json";

void mf_runs_free(mf_runs *runs) {
    json_decref(runs->summaries);
    json_decref(runs->files);
    json_decref(runs->covered);
    json_decref(runs->totals);
    *runs = (mf_runs){0};
}

int mf_runs_count(const mf_runs *runs) {
    return (int)json_object_size(runs->summaries);
}

void mf_runs_drop_totals(mf_runs *runs) {
    json_decref(runs->totals);
    runs->totals = NULL;
}

static bool parse_folded(void *context, const char *path, const mf_text *contents, mf_error *why) {
    return (*(json_t **)context = mf_folded_parse(path, contents, why)) != NULL;
}

static bool parse_run(void *context, const char *path, const mf_text *contents, mf_error *why) {
    return (*(json_t **)context = mf_run_parse(path, contents, why)) != NULL;
}

bool mf_runs_read_folded(mf_folder *folder, json_t **folded, mf_error *error) {
    *folded = NULL;
    return mf_folder_read(folder, mf_folder_path(folder, mf_folded_file), parse_folded, folded,
                          error);
}

static bool read_run(mf_folder *folder, const char *name, json_t **run, mf_error *error) {
    *run = NULL;
    return mf_folder_read(folder, mf_folder_path(folder, name), parse_run, run, error);
}

// Item 0 is the shard's index, and item 1 the number of shards.
static long long shard_item(const mf_runs *runs, const char *id, size_t item) {
    const json_t *shard = json_object_get(json_object_get(runs->summaries, id), "shard");
    return json_integer_value(json_array_get(shard, item));
}

static const char *shard_name(mf_folder *folder, const char *id) {
    return mf_arena_printf(&folder->arena, "%lld/%lld", shard_item(&folder->runs, id, 0),
                           shard_item(&folder->runs, id, 1));
}

// The ids of each shard's latest run, as the keys of an object, newest first. After the number of
// shards has changed, the old shards will not run again, so they count only until some new shard
// has run twice.
static json_t *latest_of_each_shard(mf_folder *folder) {
    const mf_runs *runs = &folder->runs;
    const char **ids = mf_runs_newest_first(runs->summaries);
    json_t *latest = json_object(), *seen = json_object();
    bool has_repeated = false;
    for (const char **id = ids; *id; id++) {
        const char *shard = shard_name(folder, *id);
        if (json_object_get(seen, shard))
            has_repeated = true;
        else if (!has_repeated || shard_item(runs, *id, 1) == shard_item(runs, ids[0], 1))
            json_object_set_new(latest, *id, json_true());
        json_object_set_new(seen, shard, json_true());
    }
    json_decref(seen);
    free(ids);
    return latest;
}

static void keep_timeline(mf_runs *runs, const char *id, json_t *timeline) {
    json_object_set(json_object_get(runs->summaries, id), "timeline", timeline);
    const char *other, *oldest = id;
    json_t *summary;
    int count = 0;
    json_object_foreach(runs->summaries, other, summary) {
        if (!json_object_get(summary, "timeline"))
            continue;
        count++;
        oldest = mf_run_compare(runs->summaries, other, oldest) < 0 ? other : oldest;
    }
    if (count > MOST_TIMELINES)
        json_object_del(json_object_get(runs->summaries, oldest), "timeline");
}

// `statuses` holds, by shard, the id and the status of the latest run so far.
static void add_run(mf_folder *folder, const char *name, json_t *run, json_t *statuses) {
    mf_runs *runs = &folder->runs;
    const char *id = mf_json_text(run, "id", "");
    if (json_object_get(runs->summaries, id)) {
        if (!json_object_get(runs->files, id))
            json_array_append_new(runs->covered, json_string_nocheck(name));
        return;
    }
    json_object_set_new(runs->summaries, id, mf_run_summary(run));
    json_object_set_new(runs->files, id, json_string_nocheck(name));
    keep_timeline(runs, id, json_object_get(run, "timeline"));
    const char *shard = shard_name(folder, id),
               *held = mf_json_text(json_object_get(statuses, shard), "id", NULL);
    if (!held || mf_run_compare(runs->summaries, id, held) > 0)
        json_object_set_new(statuses, shard,
                            json_pack("{ss so}", "id", id, "status", mf_run_status(run)));
    mf_error ignored;
    if (!folder->origin.fake)
        (void)mf_origin_from_json(&folder->arena, json_object_get(run, "origin"), &folder->origin,
                                  &ignored);
    mf_add_tables(runs->totals, run);
}

static void add_counts_and_statuses(mf_folder *folder, const json_t *statuses) {
    const char *id;
    json_t *value, *latest = latest_of_each_shard(folder);
    json_object_foreach(folder->runs.summaries, id, value) {
        mf_json_accumulate(folder->runs.totals, json_object_get(value, "results"));
    }
    json_object_foreach(latest, id, value) {
        const json_t *held = json_object_get(statuses, shard_name(folder, id));
        if (strcmp(mf_json_text(held, "id", ""), id) == 0)
            mf_json_accumulate(folder->runs.totals, json_object_get(held, "status"));
    }
    json_decref(latest);
}

bool mf_runs_load(mf_folder *folder, mf_error *error) {
    mf_runs *runs = &folder->runs;
    mf_path_list paths = {0};
    json_t *record = NULL, *statuses = json_object();
    *runs = (mf_runs){json_object(), json_object(), json_array(), json_object()};
    bool ok = mf_folder_list(folder, "runs", &paths, error) &&
              mf_runs_read_folded(folder, &record, error);
    if (record) {
        json_object_update(runs->summaries, json_object_get(record, "runs"));
        mf_add_tables(runs->totals, record);
        json_decref(record);
    }
    for (int i = 0; ok && i < paths.count; i++) {
        const char *name = mf_join_path(&folder->arena, "runs", strrchr(paths.items[i], '/') + 1);
        if (!mf_ends_with(name, ".json") || strcmp(name, mf_folded_file) == 0)
            continue;
        ok = read_run(folder, name, &record, error);
        if (record)
            add_run(folder, name, record, statuses);
        json_decref(record);
    }
    add_counts_and_statuses(folder, statuses);
    json_decref(statuses);
    return ok;
}

bool mf_runs_save(mf_folder *folder, json_t *run, mf_error *error) {
    const char *name = mf_arena_printf(&folder->arena, "runs/%s.json", mf_json_text(run, "id", ""));
    return mf_folder_write_json(folder, name, run, false, error);
}

static bool remove_covered(mf_folder *folder, mf_error *error) {
    json_t *covered = folder->runs.covered;
    for (size_t i = 0; i < json_array_size(covered); i++) {
        const char *path = mf_folder_path(folder, json_string_value(json_array_get(covered, i)));
        if (unlink(path) != 0 && errno != ENOENT)
            return mf_fail(error, "cannot remove %s: %s", path, strerror(errno));
    }
    json_array_clear(covered);
    return true;
}

bool mf_runs_save_folded(mf_folder *folder, json_t *folded, mf_error *error) {
    mf_runs *runs = &folder->runs;
    if (!mf_folder_write_json(folder, mf_folded_file, folded, false, error))
        return false;
    const char *id;
    json_t *summary;
    json_object_foreach(json_object_get(folded, "runs"), id, summary) {
        json_object_set(runs->summaries, id, summary);
        if (json_object_get(runs->files, id))
            json_array_append(runs->covered, json_object_get(runs->files, id));
        json_object_del(runs->files, id);
    }
    return remove_covered(folder, error);
}

// The names of the whole records to fold, oldest first.
static mf_path_list old_records(mf_folder *folder) {
    const char **ids = mf_runs_newest_first(folder->runs.summaries);
    json_t *latest = latest_of_each_shard(folder);
    mf_path_list names = {0};
    for (int i = mf_runs_count(&folder->runs) - 1; i >= RUNS_KEPT_WHOLE; i--) {
        const char *name = mf_json_copy_text(&folder->arena, folder->runs.files, ids[i], NULL);
        if (name && !json_object_get(latest, ids[i]))
            mf_path_list_add(&folder->arena, &names, name);
    }
    json_decref(latest);
    free(ids);
    return names;
}

bool mf_runs_fold(mf_folder *folder, mf_error *error) {
    mf_runs_drop_totals(&folder->runs);
    mf_path_list names = old_records(folder);
    if (names.count == 0)
        return remove_covered(folder, error);
    json_t *folded, *run;
    bool ok = mf_runs_read_folded(folder, &folded, error);
    folded = folded ? folded : mf_folded_new();
    for (int i = 0; ok && i < names.count; i++) {
        ok = read_run(folder, names.items[i], &run, error);
        if (!run)
            continue;
        json_object_set_new(json_object_get(folded, "runs"), mf_json_text(run, "id", ""),
                            mf_run_summary(run));
        mf_add_tables(json_object_get(folded, "results"), run);
        json_decref(run);
    }
    ok = ok && mf_runs_save_folded(folder, folded, error);
    json_decref(folded);
    return ok;
}
