// The corpus as it is stored: single calls, each with a feature that no other has. The file is a
// case file. A case is named "accepted" or "refused", then its features, so that corpora merge
// without being run.
#pragma once

#include "harness/campaign/features.h"
#include "harness/store/folder.h"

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
// Keeps a copy of the call, whatever its features.
void mf_corpus_file_keep(mf_corpus_file *corpus, const mf_corpus_entry *call);
// Sorts the calls, and drops those whose features all belong to shorter ones.
void mf_corpus_file_minimise(mf_corpus_file *corpus);
// Keeps a copy only if the call has a new feature.
void mf_corpus_file_offer(mf_corpus_file *corpus, const mf_corpus_entry *call);

// Adds the calls of the folder's `corpus.case`. A damaged file adds none.
bool mf_load_corpus(mf_folder *folder, const mf_catalogue *catalogue, mf_corpus_file *corpus,
                    mf_error *error);
// Minimises the corpus, and writes it. The file does not depend on the order of the calls.
bool mf_save_corpus(mf_folder *folder, mf_corpus_file *corpus, mf_error *error);
