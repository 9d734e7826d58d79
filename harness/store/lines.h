// `lines.json`: the statements of each file of kernels, and those that a campaign has reached.
// docs/reference/coverage.md describes it.
#pragma once

#include "harness/store/folder.h"

// Sets `*files` to a new object, with the record of each file under its name. A damaged
// `lines.json` is named and skipped.
bool mf_lines_load(mf_folder *folder, json_t **files, mf_error *error);
// Adds an array of records from the current run. If a source file has changed, its new record
// replaces the old one.
bool mf_lines_add_run(mf_folder *folder, json_t *records, mf_error *error);
// Joins the sources' lines into the target's. Of two versions of a file, the one with more lines
// reached is kept.
bool mf_lines_merge(mf_folder *target, mf_folder *sources, int count, mf_error *error);

// Whether a record's `reached` holds the line.
bool mf_line_is_reached(const json_t *record, const json_t *line);
