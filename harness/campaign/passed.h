// The part of the corpus that records which cases passed. If one of them fails later, that is a
// regression. Each op has a fixed number of slots, so the record is a sample that stops growing.
#pragma once

#include "harness/campaign/features.h"
#include "harness/store/folder.h"

typedef enum mf_passed_flag {
    MF_PASSED_SYMBOLIC = 1 << 0,
    MF_PASSED_GIVEN = 1 << 1,      // it was a seed, and ran under the limits of a user's case
    MF_PASSED_WITH_NOTES = 1 << 2, // it had notes, though no error
    MF_PASSED_REGRESSED = 1 << 3,  // it fails now, so no other case may take its slot
    // Its regression was accepted, so it is not replayed. It stays, or a merge would bring back
    // another shard's copy of it.
    MF_PASSED_ACCEPTED = 1 << 4,
} mf_passed_flag;

// The flags that say how to judge a case again.
enum { MF_PASSED_CONDITIONS = MF_PASSED_SYMBOLIC | MF_PASSED_GIVEN | MF_PASSED_WITH_NOTES };

typedef struct mf_passed_case {
    const char *op; // of its last call
    const char *text;
    uint16_t slot, flags;
} mf_passed_case;

// A zeroed record is empty.
typedef struct mf_passed {
    mf_passed_case *items;
    int count, capacity;
    mf_feature_set taken; // slots
    mf_arena arena;
} mf_passed;

// How many slots each op has in a campaign of `op_count` ops.
int mf_passed_slot_count(const mf_pair *pair, int op_count);
// The slot for a case that passed. Cases that differ in their dtypes, ranks, layouts or arguments
// mostly get different ones.
uint16_t mf_passed_slot(const mf_verdict *verdict, int slot_count);
// Names a slot of an op, for an mf_feature_set.
uint32_t mf_passed_feature(uint64_t op_name_hash, uint16_t slot, uint16_t flags);

// Keeps a copy if the slot is free.
void mf_passed_offer(mf_passed *passed, const mf_op *op, const char *text, uint16_t slot,
                     uint16_t flags);
void mf_passed_free(mf_passed *passed);

// Adds the cases of the folder's `passed.case`, without parsing them. A damaged file adds none.
bool mf_load_passed(mf_folder *folder, mf_passed *passed, mf_error *error);
// Writes one case per slot, whatever the order in which they were added.
bool mf_save_passed(mf_folder *folder, const mf_passed *passed, mf_error *error);
