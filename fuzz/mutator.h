// The structure-aware mutator of both engines: a case file in, a case file out.
#pragma once

#include "core/base/rng.h"
#include "fuzz/subject.h"

typedef struct mf_mutator {
    mf_subject subject;   // not the target's, whose next run would overwrite `answers`
    uint64_t *donor_keys; // of the subject's ops
    mf_rng rng;
    // The last input, and some or all of its cases with the real side's answers.
    mf_text input;
    mf_arena parent_arena;
    mf_case_list parents;
    mf_answer *answers;
    bool has_all_parents;
    mf_arena arena;
    mf_text mutant;
    mf_case_list cases; // what mf_subject_parse would make of `mutant`
} mf_mutator;

// Opens the subject that the environment names. `mutator` must be zeroed.
void mf_mutator_open(mf_mutator *mutator, uint64_t seed);
// Takes any bytes. The result lasts until the next call, and has between 1 and `max_size` bytes.
const mf_text *mf_mutate_text(mf_mutator *mutator, const uint8_t *data, size_t size,
                              size_t max_size);
