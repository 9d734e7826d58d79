// The structure-aware mutator of both engines: a case file in, a case file out.
#pragma once

#include "core/rng.h"
#include "fuzz/subject.h"

typedef struct mf_mutator {
    mf_subject subject;   // not the target's, whose next run would overwrite `known`
    uint64_t *donor_keys; // of the subject's ops
    mf_rng rng;
    // An engine often mutates one input many times, so one of its cases is kept, parsed and run.
    mf_text parent_text;
    int parent_uses;
    mf_arena parent_arena;
    const mf_case *parent; // NULL if the text is no case of the selected ops
    mf_answer known;
    mf_arena arena;
    mf_text mutant;
    mf_case_list cases; // what mf_subject_parse would make of `mutant`
} mf_mutator;

// Opens the subject that the environment names. `mutator` must be zeroed.
void mf_mutator_open(mf_mutator *mutator, uint64_t seed);
// Takes any bytes. The result lasts until the next call, and has between 1 and `max_size` bytes.
const mf_text *mf_mutate_text(mf_mutator *mutator, const uint8_t *data, size_t size,
                              size_t max_size);
