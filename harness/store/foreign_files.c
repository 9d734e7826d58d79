#include "harness/store/foreign_files.h"

#include <sys/stat.h>

#include "harness/store/folder.h"

// What a campaign overwrites. That includes each engine's `work` folder, which is emptied.
static const char *const own_files[] = {
    "campaign.json", "corpus.case",  "passed.case", "lines.json",     "report.html", "report.json",
    "report.md",     "report.sarif", "report.xml",  "libfuzzer/work", "afl/work"};

// A dangling link counts, since it would be replaced.
static bool is_there(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

typedef struct {
    mf_folder folder;
    mf_path_list entries; // of findings/ and runs/
    const char *at_risk;  // the first file that a campaign would claim; or NULL
} survey;

static bool take_survey(survey *s, mf_error *error) {
    static const char *const folders[] = {"runs", "findings"};
    for (int i = 0; !s->at_risk && i < MF_COUNT(own_files); i++) {
        const char *path = mf_folder_path(&s->folder, own_files[i]);
        s->at_risk = is_there(path) ? path : NULL;
    }
    for (int i = 0; i < MF_COUNT(folders); i++) {
        const char *path = mf_folder_path(&s->folder, folders[i]);
        if (mf_is_folder(path) && !mf_folder_list(&s->folder, folders[i], &s->entries, error))
            return false;
        if (!s->at_risk && !mf_is_folder(path) && is_there(path))
            s->at_risk = path;
    }
    if (!s->at_risk && s->entries.count > 0)
        s->at_risk = s->entries.items[0];
    return true;
}

// Sets `*is_ours` if the file has a format and names two backends, as `campaign.json` and the
// record of a run do.
static bool look_for_origin(mf_arena *arena, const char *path, bool *is_ours, mf_error *error) {
    if (!mf_ends_with(path, ".json") || !mf_is_regular_file(path))
        return true;
    mf_text contents = {0};
    mf_error ignored;
    bool is_read = mf_read_file(path, &contents, error);
    json_t *object = is_read ? mf_json_parse(path, &contents, &ignored) : NULL;
    *is_ours =
        json_is_integer(json_object_get(object, "format")) &&
        mf_origin_from_json(arena, json_object_get(object, "origin"), &(mf_origin){0}, &ignored);
    json_decref(object);
    mf_text_free(&contents);
    return is_read;
}

static bool has_own_name(mf_arena *arena, const char *path) {
    char *stem = mf_arena_strdup(arena, strrchr(path, '/') + 1);
    stem[strcspn(stem, ".")] = '\0';
    return (mf_is_finding_id(stem) && strlen(stem) >= 12) || strcmp(stem, "folded") == 0;
}

// Recognises a campaign even if all its JSON is damaged. Every entry of findings/ and runs/ must be
// named as metafuzz names them, and there must be two of: campaign.json, .lock and an entry.
static bool has_own_layout(survey *s) {
    mf_folder *folder = &s->folder;
    bool matches = mf_is_folder(mf_folder_path(folder, "findings")) &&
                   mf_is_folder(mf_folder_path(folder, "runs"));
    for (int i = 0; matches && i < s->entries.count; i++)
        matches = has_own_name(&folder->arena, s->entries.items[i]);
    int marks = is_there(mf_folder_path(folder, "campaign.json")) +
                is_there(mf_folder_path(folder, ".lock")) + (s->entries.count > 0);
    return matches && marks >= 2;
}

static bool check(survey *s, mf_error *error) {
    mf_arena *arena = &s->folder.arena;
    if (!take_survey(s, error))
        return false;
    bool is_ours = !s->at_risk || has_own_layout(s);
    bool ok = is_ours ||
              look_for_origin(arena, mf_folder_path(&s->folder, "campaign.json"), &is_ours, error);
    for (int i = 0; ok && !is_ours && i < s->entries.count; i++)
        ok = !has_own_name(arena, s->entries.items[i]) ||
             look_for_origin(arena, s->entries.items[i], &is_ours, error);
    return ok && (is_ours || mf_fail(error,
                                     "%s is not a campaign folder, and metafuzz would overwrite %s "
                                     "or take it for its own. Move it, or choose another folder.",
                                     s->folder.path, s->at_risk));
}

bool mf_check_no_foreign_files(const char *path, mf_error *error) {
    survey s = {.folder = {.path = path}};
    bool is_safe = check(&s, error);
    mf_folder_close(&s.folder);
    return is_safe;
}
