// The corpus as it is stored: single calls, each with a feature that no other has. The file is a
// case file. A case is named "accepted" or "refused", then its features, so that corpora merge
// without being run.
#pragma once

#include "harness/campaign/features.h"

typedef struct mf_corpus_entry {
    const mf_op *op; // NULL if this run's catalogue lacks it
    const char *text;
    bool is_accepted;
    int feature_count;
    const uint32_t *features;
} mf_corpus_entry;

// A zeroed one is empty.
typedef struct mf_corpus_file {
    mf_corpus_entry *items;
    int count, capacity;
    mf_feature_set features;
    mf_arena arena;
} mf_corpus_file;

void mf_corpus_file_free(mf_corpus_file *corpus);
// Keeps a copy of the call: whatever its features, or only if it has a new one.
void mf_corpus_file_keep(mf_corpus_file *corpus, const mf_corpus_entry *call);
void mf_corpus_file_offer(mf_corpus_file *corpus, const mf_corpus_entry *call);
// Drops the calls whose features all belong to shorter ones. The result does not depend on their
// order.
void mf_corpus_file_minimise(mf_corpus_file *corpus);

// Adds the calls of a file. If it is damaged, adds none.
bool mf_corpus_file_parse(mf_corpus_file *corpus, const mf_catalogue *catalogue, const char *path,
                          const mf_text *contents, mf_error *error);
void mf_corpus_file_print(mf_text *text, const mf_corpus_file *corpus);
