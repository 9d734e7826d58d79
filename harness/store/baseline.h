// A baseline: known findings, which do not fail a run. The file is a case file. Each case is named
// "ID KIND OP", or "ID KIND OP symbolic", and the comments above that line belong to it.
//
// The `#:` lines under it list the finding's trigger and both answers. An entry hides nothing until
// a replay has shown that its case still gives those answers.
#pragma once

#include "core/base/hash_table.h"
#include "core/case/text.h"
#include "harness/store/finding_json.h"
#include "harness/store/listing.h"
#include "harness/store/origin.h"

typedef struct mf_baseline_entry {
    const mf_case *c;
    const char *id; // NULL in a case with any other name, which stands for all of its mismatches
    mf_kind kind;   // with `id`
    const char *op; // with `id`
    const char *comments;     // those above the case, as whole lines
    const char *text;         // from the `case` line on, as it was written, but without its listing
    mf_listing listing;       // with `id`; incomplete if the entry has no `#:` lines
    const char *real_version; // the file's, or NULL
    bool is_symbolic;         // with `id`
    bool is_wanted;           // this run should replay it
    bool is_claimed;          // its replay showed its mismatch
    bool is_changed;          // its replay gave other answers than it lists
} mf_baseline_entry;

typedef struct mf_baseline {
    mf_baseline_entry *items;
    int count;
    mf_origin origin; // its `fake` is NULL if the file names no backends
    bool is_foreign;  // it is of other backends than the run's, so none of it can be called fixed
    const char *preamble; // the user's comments at the top of the file
    struct {
        struct mf_known *items;
        int count, capacity;
    } known;
    mf_hash_table by_id, by_key; // of `items` and of `known`
    mf_arena arena;
} mf_baseline;

// A zeroed baseline is empty.
bool mf_baseline_load(mf_baseline *baseline, const mf_catalogue *catalogue, const char *path,
                      mf_error *error);
// Whether the file starts as one that mf_baseline_print wrote.
bool mf_detect_baseline(const char *path, bool *is_baseline, mf_error *error);
void mf_baseline_free(mf_baseline *baseline);

// Takes a finding that the replay of an entry gave. Marks it known, so that it hides others, unless
// its answers have changed or it is a regression.
void mf_baseline_claim(mf_baseline *baseline, int index, mf_finding *finding);
// Marks a finding known if it has the key of a claimed finding and all of its trigger, or the id of
// an entry that no replay has claimed. A regression becomes known only if an entry lists it with
// these answers, and no earlier build passes its case.
void mf_baseline_classify(const mf_baseline *baseline, mf_finding *finding);

// The file for `findings`, sorted by op. Entries of `old` stay, with their comments, unless they
// are fixed, and take the answers of a finding with their id and case. Returns how many entries it
// has, or -1 if one of them would not read back.
int mf_baseline_print(mf_text *text, const mf_catalogue *catalogue, const mf_origin *origin,
                      const mf_baseline *old, const mf_finding_list *findings, mf_error *error);
// The lines of that file above its first case. `preamble` may be NULL.
void mf_baseline_print_head(mf_text *text, const mf_origin *origin, const char *preamble);
