// Baselines and campaign folders, through to all that is written from them.
#include <stdio.h>

#include "fuzz/parsers/parsers.h"
#include "harness/campaign/corpus_file.h"
#include "harness/campaign/merge.h"
#include "harness/store/baseline.h"
#include "harness/targets/targets.h"
#include "reports/bug_report.h"
#include "reports/coverage.h"
#include "reports/report_files.h"

static const mf_origin builtin = {"meta", "reference", "", ""};

static bool load_baseline(mf_baseline *baseline, mf_bytes contents, mf_error *error) {
    const char *path = mf_scratch_path(&baseline->arena, "known.txt");
    mf_scratch_write(path, contents);
    bool is_baseline;
    mf_insist(mf_detect_baseline(path, &is_baseline, error), "a file can be read", path);
    bool loaded = mf_baseline_load(baseline, mf_builtin_catalogue(), path, error);
    if (!loaded)
        mf_insist_on_place(error, path);
    return loaded;
}

static bool holds_case(const mf_baseline *baseline, const mf_baseline_entry *wanted) {
    for (int i = 0; i < baseline->count; i++) {
        const mf_baseline_entry *entry = &baseline->items[i];
        if (wanted->id ? entry->id && strcmp(entry->id, wanted->id) == 0
                       : mf_case_equal(entry->c, wanted->c))
            return true;
    }
    return false;
}

// Updates a baseline as `metafuzz baseline` does. It may refuse, but must not lose an entry.
static bool update(const mf_baseline *old, const mf_finding_list *findings) {
    mf_baseline updated = {0};
    mf_text text = {0};
    mf_error error;
    int count =
        mf_baseline_print(&text, mf_builtin_catalogue(), old->origin.fake ? &old->origin : &builtin,
                          old, findings, &error);
    if (count >= 0) {
        mf_insist(load_baseline(&updated, (mf_bytes){text.data, text.length}, &error),
                  "an updated baseline loads", error.message);
        mf_insist(updated.count == count, "a baseline holds what was written to it", text.data);
        for (int i = 0; i < old->count; i++)
            mf_insist(holds_case(&updated, &old->items[i]), "an update loses nothing", text.data);
    }
    mf_baseline_free(&updated);
    mf_text_free(&text);
    return count >= 0;
}

bool mf_check_baseline(mf_bytes input) {
    mf_baseline baseline = {0};
    mf_error error;
    bool is_updated =
        load_baseline(&baseline, input, &error) && update(&baseline, &(mf_finding_list){0});
    mf_baseline_free(&baseline);
    return is_updated;
}

static void write_campaign(mf_arena *arena, const char *folder, mf_bytes input) {
    static const char *const files[][2] = {{".", "campaign.json"},
                                           {"runs", "0123456789abcdef.json"},
                                           {"findings/0123456789ab", "finding.json"},
                                           {".", "corpus.case"},
                                           {"runs", "folded.json"}};
    for (int i = 0; i < MF_COUNT(files); i++) {
        mf_error error;
        const char *parent = mf_join_path(arena, folder, files[i][0]);
        mf_insist(mf_make_folder(parent, &error), "a folder can be made", error.message);
        const char *path = mf_join_path(arena, parent, files[i][1]);
        mf_bytes part = mf_take_part(&input);
        if (part.length > 0 || !mf_ends_with(path, mf_folded_file))
            mf_scratch_write(path, part);
        else
            (void)remove(path); // a young campaign has no folded record
    }
}

static void insist_on_json(mf_folder *folder, const char *name) {
    mf_error error;
    mf_text text = {0};
    const char *path = mf_folder_path(folder, name);
    json_t *value = mf_read_file(path, &text, &error) ? mf_json_parse(path, &text, &error) : NULL;
    mf_insist(value, "a report is JSON", error.message);
    mf_text_free(&text);
    json_decref(value);
}

static void report(mf_folder *folder) {
    mf_error error;
    mf_register_targets(); // for their report hooks
    mf_insist(mf_write_reports(folder, &error), "the reports are written", error.message);
    insist_on_json(folder, "report.json");
    insist_on_json(folder, "report.sarif");
    mf_text text = {0};
    mf_summary summary = mf_folder_summary(folder);
    mf_summary_print(&text, &summary, true);
    json_t *coverage = mf_coverage_to_json(json_object_get(summary.results, "ops"));
    mf_coverage_print(&text, coverage);
    for (int i = 0; i < folder->findings.count; i++) {
        const mf_finding *finding = folder->findings.items[i];
        mf_write_bug_report(&text, mf_builtin_catalogue(), finding, &folder->origin);
        mf_finding_free(mf_finding_as_fixed(finding));
    }
    update(&(mf_baseline){.origin = folder->origin}, &folder->findings);
    json_decref(coverage);
    json_decref(summary.results);
    mf_text_free(&text);
}

static void merge(mf_folder *source, const char *path) {
    mf_error error;
    mf_folder target = {.path = path};
    bool merged = mf_folder_lock(&target, &error) && mf_folder_load(&target, &error) &&
                  mf_folder_set_origin(&target, &source->origin, &error) &&
                  mf_merge(&target, source, 1, mf_builtin_catalogue(), &error) &&
                  mf_folder_load(&target, &error);
    mf_corpus_file corpus = {0};
    mf_insist(merged && mf_load_corpus(&target, mf_builtin_catalogue(), &corpus, &error),
              "a campaign that loads can be merged", error.message);
    mf_insist(!target.damaged && target.findings.count == source->findings.count &&
                  mf_runs_count(&target.runs) == mf_runs_count(&source->runs),
              "merging loses nothing", path);
    mf_corpus_file_free(&corpus);
    mf_folder_close(&target);
    mf_scratch_remove(path);
}

bool mf_check_campaign(mf_bytes input) {
    mf_arena arena = {0};
    mf_error error;
    mf_folder folder = {.path = mf_scratch_path(&arena, "campaign")};
    write_campaign(&arena, folder.path, input);
    bool loaded = mf_folder_load(&folder, &error) && folder.origin.fake;
    if (loaded) {
        report(&folder);
        merge(&folder, mf_scratch_path(&arena, "merged"));
    }
    bool is_whole = loaded && !folder.damaged;
    mf_folder_close(&folder);
    mf_arena_free(&arena);
    return is_whole;
}
