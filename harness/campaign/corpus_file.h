// The corpus as it is stored: single calls, each with a feature that no other has. The file is a
// case file. A case is named "accepted" or "refused", then its features, so that corpora merge
// without being run.
#pragma once

#include "harness/campaign/features.h"

typedef struct mf_archived {
    const mf_op *op; // NULL if this run's catalogue lacks it
    const char *text;
    bool is_accepted;
    int feature_count;
    const uint32_t *features;
} mf_archived;

// A zeroed archive is empty.
typedef struct mf_archive {
    mf_archived *items;
    int count, capacity;
    mf_feature_set features;
    mf_arena arena;
} mf_archive;

void mf_archive_free(mf_archive *archive);
// Keeps a copy of the call: whatever its features, or only if it has a new one.
void mf_archive_keep(mf_archive *archive, const mf_archived *call);
void mf_archive_offer(mf_archive *archive, const mf_archived *call);
// Drops the calls whose features all belong to shorter ones. The result does not depend on their
// order.
void mf_archive_minimise(mf_archive *archive);

// Adds the calls of a file. If it is damaged, adds none.
bool mf_archive_parse(mf_archive *archive, const mf_catalogue *catalogue, const char *path,
                      const mf_text *contents, mf_error *error);
void mf_archive_print(mf_text *text, const mf_archive *archive);
