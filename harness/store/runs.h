// The runs of a campaign folder. The latest are kept whole, each in runs/ID.json, and the others
// are folded into runs/folded.json. Records are read one at a time, so memory does not depend on
// how many there are.
#pragma once

#include "core/base/json.h"

typedef struct mf_folder mf_folder;

typedef struct mf_runs {
    json_t *summaries; // by id, of all runs; the latest also have their "timeline"
    json_t *files;     // by id, the names in the folder of the runs that are whole
    json_t *covered;   // the names of whole records that the folded one also counts
    json_t *totals;    // the results of all runs together; NULL once dropped
} mf_runs;

extern const char mf_folded_file[]; // in a campaign folder

// Fills `folder->runs`, which must be empty. If the folder's origin is not known yet, it is taken
// from a run.
bool mf_runs_load(mf_folder *folder, mf_error *error);
void mf_runs_free(mf_runs *runs);
// Counts the folded ones too.
int mf_runs_count(const mf_runs *runs);
// Frees the totals, which are large, of a folder that will not be reported before its next load.
void mf_runs_drop_totals(mf_runs *runs);

// The rest need a folder that is locked and loaded. Load it again before writing its reports.
bool mf_runs_save(mf_folder *folder, json_t *run, mf_error *error);
// Folds all but the last few runs and the latest of each shard.
bool mf_runs_fold(mf_folder *folder, mf_error *error);
// Writes the folded record, and only then removes the whole records that it covers.
bool mf_runs_save_folded(mf_folder *folder, json_t *folded, mf_error *error);
// Reads the folded record into `*folded`, which stays NULL if there is no sound one. The folder
// need not be locked.
bool mf_runs_read_folded(mf_folder *folder, json_t **folded, mf_error *error);
