// The JSON of runs. A whole record describes one run. The folded record replaces those of many old
// runs: it holds a summary of each, and the sum of their tables. The tables are the counts by op
// and the hits by finding.
#pragma once

#include "core/base/json.h"

// Each returns NULL, with the reason, unless the file holds such a record.
json_t *mf_run_parse(const char *path, const mf_text *contents, mf_error *why);
json_t *mf_folded_parse(const char *path, const mf_text *contents, mf_error *why);
json_t *mf_folded_new(void);

// The run's start, its shard, and those of its counts that are not tables.
json_t *mf_run_summary(json_t *run);
// The results that describe the run's inputs, such as the ops that it left out. A later run of the
// same shard replaces them, so they are not summed over runs.
json_t *mf_run_status(json_t *run);
// Whether `a` was saved later than `b`. They are summaries of one run.
bool mf_run_is_further(const json_t *a, const json_t *b);
// The ids of `summaries`, newest first and ended by NULL. The caller frees the array.
const char **mf_runs_newest_first(json_t *summaries);
// Positive if the first run is the newer.
int mf_run_compare(json_t *summaries, const char *first_id, const char *second_id);

// Adds the tables of a record of either kind to those in `results`. The record must not be used
// afterwards, except to release it.
void mf_add_tables(json_t *results, json_t *record);
// Raises each count in `results` to the one in `other`.
void mf_raise_tables(json_t *results, json_t *other);
