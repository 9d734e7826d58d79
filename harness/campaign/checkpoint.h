// Keeps a campaign's folder up to date: it resumes from what is there, and records the run and its
// corpus.
#pragma once

#include "harness/campaign/corpus_file.h"
#include "harness/store/folder.h"

typedef struct mf_checkpoint {
    mf_folder *folder;
    const mf_origin *origin;
    json_t *run; // the record of this run, as docs/reference/campaigns.md describes it
    double sample_gap, last_sample, last_save; // in campaign seconds
} mf_checkpoint;

// `settings` is what the user asked for, to be recorded; the checkpoint takes it.
mf_checkpoint mf_checkpoint_start(mf_folder *folder, const mf_origin *origin, json_t *settings);
// Call often. Now and then it saves, so that a killed run loses little.
void mf_checkpoint_tick(mf_checkpoint *checkpoint, mf_campaign *campaign);
bool mf_checkpoint_save(mf_checkpoint *checkpoint, mf_campaign *campaign, mf_error *error);
void mf_checkpoint_free(mf_checkpoint *checkpoint);

// Starts the campaign from the folder's corpus, and from its cases that passed.
bool mf_resume_corpus(mf_folder *folder, mf_campaign *campaign, mf_error *error);
