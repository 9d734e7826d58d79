#include "harness/campaign/merge.h"

#include "harness/campaign/corpus_file.h"
#include "harness/campaign/passed.h"
#include "harness/store/lines.h"
#include "harness/store/merge_runs.h"

bool mf_check_same_backends(const mf_folder *first, const mf_folder *second, mf_error *error) {
    const mf_origin *a = &first->origin, *b = &second->origin;
    if (a->fake && b->fake && !mf_same_conventions(a, b))
        return mf_fail(error,
                       "cannot merge %s and %s: they ran with different --ignore or --tolerance",
                       first->path, second->path);
    if (!a->fake || !b->fake ||
        (mf_same_backends(a, b) && strcmp(a->fake_version, b->fake_version) == 0 &&
         strcmp(a->real_version, b->real_version) == 0))
        return true;
    return mf_fail(error,
                   "cannot merge different backends: %s ran %s %s against %s %s, and %s ran %s %s "
                   "against %s %s",
                   first->path, a->fake, a->fake_version, a->real, a->real_version, second->path,
                   b->fake, b->fake_version, b->real, b->real_version);
}

typedef struct {
    const mf_folder *folder;
    const mf_finding *finding;
} copy;

// Which copy of a finding to keep. Shards start from one earlier campaign, so most hold stale
// copies of findings that another has checked again. If two disagree on the status or on being a
// regression, the one checked last wins. Then one that still shows wins, then a regression, a
// realistic one, a measured one, and the shortest case.
static bool is_better(const mf_finding *a, const mf_finding *b) {
    const int64_t order[] = {
        a->status == b->status && mf_finding_is_regression(a) == mf_finding_is_regression(b)
            ? 0
            : b->checked - a->checked,
        (a->status == MF_FINDING_FIXED) - (b->status == MF_FINDING_FIXED),
        mf_finding_is_regression(b) - mf_finding_is_regression(a),
        mf_is_unrealistic(a) - mf_is_unrealistic(b),
        (a->impact == MF_IMPACT_UNKNOWN) - (b->impact == MF_IMPACT_UNKNOWN),
        (int64_t)strlen(a->case_text) - (int64_t)strlen(b->case_text),
        strcmp(a->case_text, b->case_text),
        b->checked - a->checked,
        (int)a->status - (int)b->status,
    };
    for (int i = 0; i < MF_COUNT(order); i++) {
        if (order[i] != 0)
            return order[i] < 0;
    }
    return false;
}

// A finding's files are copied as they are: writing them afresh would need its backends.
static bool copy_finding(mf_folder *target, copy from, mf_error *error) {
    mf_arena arena = {0};
    mf_path_list files = {0};
    const char *source = mf_finding_folder(&arena, from.folder->path, from.finding),
               *own = mf_join_path(&arena, "findings", from.finding->id);
    bool copied = mf_list_folder(&arena, source, &files, error) &&
                  mf_make_folder(mf_join_path(&arena, target->path, own), error);
    for (int last = 0; last <= 1; last++) { // finding.json goes last, as in a save
        for (int i = 0; copied && i < files.count; i++) {
            const char *name = strrchr(files.items[i], '/') + 1;
            if (mf_is_regular_file(files.items[i]) && (strcmp(name, mf_finding_file) == 0) == last)
                copied =
                    mf_folder_copy(target, files.items[i], mf_join_path(&arena, own, name), error);
        }
    }
    mf_arena_free(&arena);
    return copied;
}

static bool merge_findings(mf_folder *target, const mf_folder *sources, int count,
                           mf_error *error) {
    int most = target->findings.count, distinct = 0;
    for (int i = 0; i < count; i++)
        most += sources[i].findings.count;
    copy *best = MF_NEW_ARRAY(&target->arena, copy, most);
    json_t *places = json_object();
    for (int i = -1; i < count; i++) {
        const mf_folder *folder = i < 0 ? target : &sources[i];
        for (int k = 0; k < folder->findings.count; k++) {
            const mf_finding *finding = folder->findings.items[k];
            const json_t *place = json_object_get(places, finding->id);
            copy *held = &best[place ? json_integer_value(place) : distinct];
            if (!place)
                json_object_set_new(places, finding->id, json_integer(distinct++));
            if (!held->finding || is_better(finding, held->finding))
                *held = (copy){folder, finding};
        }
    }
    json_decref(places);
    bool merged = true;
    for (int i = 0; merged && i < distinct; i++)
        merged = best[i].folder == target || copy_finding(target, best[i], error);
    return merged;
}

static bool merge_passed(mf_folder *target, mf_folder *sources, int count, mf_error *error) {
    mf_passed passed = {0};
    bool merged = mf_load_passed(target, &passed, error);
    for (int i = 0; merged && i < count; i++)
        merged = mf_load_passed(&sources[i], &passed, error);
    merged = merged && mf_save_passed(target, &passed, error);
    mf_passed_free(&passed);
    return merged;
}

bool mf_merge(mf_folder *target, mf_folder *sources, int count, const mf_catalogue *catalogue,
              mf_error *error) {
    mf_corpus_file corpus = {0};
    bool merged = mf_load_corpus(target, catalogue, &corpus, error) &&
                  merge_findings(target, sources, count, error);
    for (int i = 0; merged && i < count; i++)
        merged = mf_load_corpus(&sources[i], catalogue, &corpus, error);
    merged = merged && mf_save_corpus(target, &corpus, error);
    mf_corpus_file_free(&corpus);
    return merged && merge_passed(target, sources, count, error) &&
           mf_lines_merge(target, sources, count, error) &&
           mf_merge_runs(target, sources, count, error);
}
