// The campaign folder, which docs/reference/campaigns.md describes. Every file is written whole or
// not at all. A damaged file is named on standard error and skipped, and is moved aside rather than
// overwritten.
#pragma once

#include "core/base/files.h"
#include "harness/store/finding_json.h"
#include "harness/store/origin.h"
#include "harness/store/runs.h"

enum { MF_FOLDER_FORMAT = 1 };

extern const char mf_finding_file[]; // in a finding's folder

// Start from {.path = ...}.
typedef struct mf_folder {
    const char *path;
    mf_origin origin;         // its `fake` is NULL in a new folder
    mf_finding_list findings; // as loaded, with their hits summed over the runs
    mf_runs runs;
    json_t *damaged; // by path, the files that were skipped
    int lock;        // a descriptor plus one; 0 if not held
    mf_arena arena;
} mf_folder;

bool mf_is_campaign_folder(const char *path);
// Makes the folder if need be, and fails if another process is writing to it.
bool mf_folder_lock(mf_folder *folder, mf_error *error);
// Reads what is there, in place of what was read before. Fails only if it cannot be read, or is
// of a newer format.
bool mf_folder_load(mf_folder *folder, mf_error *error);
void mf_folder_close(mf_folder *folder);
// The path of `name`, which is relative to the folder. It lasts until the folder is closed.
const char *mf_folder_path(mf_folder *folder, const char *name);
// Appends the paths in the subfolder `name`, if there is one.
bool mf_folder_list(mf_folder *folder, const char *name, mf_path_list *paths, mf_error *error);

bool mf_folder_set_origin(mf_folder *folder, const mf_origin *origin, mf_error *error);
// Writes `finding.json` and `minimal.case`.
bool mf_folder_save_finding(mf_folder *folder, const mf_finding *finding, const mf_origin *origin,
                            mf_error *error);
// Changes only the impact in a saved finding.
bool mf_folder_save_impact(mf_folder *folder, const mf_finding *finding, mf_error *error);
// `name` is relative to the folder.
bool mf_folder_write(mf_folder *folder, const char *name, const mf_text *contents, mf_error *error);
// Adds the format to `object`, and writes it.
bool mf_folder_write_json(mf_folder *folder, const char *name, json_t *object, bool indented,
                          mf_error *error);
// Writes the file at `path` into the folder as `name`.
bool mf_folder_copy(mf_folder *folder, const char *path, const char *name, mf_error *error);

// False if the contents are damaged.
typedef bool mf_file_parser(void *context, const char *path, const mf_text *contents,
                            mf_error *why);
// Parses a file of the folder, if it exists. A damaged file is skipped. One that cannot be read is
// an error, since its contents may be sound.
bool mf_folder_read(mf_folder *folder, const char *path, mf_file_parser *parse, void *context,
                    mf_error *error);

const char *mf_finding_folder(mf_arena *arena, const char *folder, const mf_finding *finding);
// Reads one `finding.json`, and the origin that it records.
mf_finding *mf_finding_load(mf_arena *arena, const char *path, mf_origin *origin, mf_error *error);
