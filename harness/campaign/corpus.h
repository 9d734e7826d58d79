// The calls that the scheduler mutates and retargets, as text, by op. corpus_file.h has the corpus
// that is stored.
#pragma once

#include "harness/campaign/campaign.h"

typedef struct mf_corpus mf_corpus;

// Holds calls of `ops` alone.
mf_corpus *mf_corpus_new(const mf_catalogue *catalogue, const mf_op_list *ops);
void mf_corpus_free(mf_corpus *corpus);

// Keeps a copy, in place of a random earlier one if the op has enough.
void mf_corpus_add(mf_corpus *corpus, mf_rng *rng, const mf_op *op, const char *case_text,
                   bool is_accepted);

typedef struct mf_seed_call {
    char *text;
    int64_t elements; // of its largest operand
} mf_seed_call;

// Keeps a copy of a seed's accepted call, which no later call replaces.
void mf_corpus_add_seed(mf_corpus *corpus, const mf_op *op, const char *case_text,
                        int64_t elements);
// One of those, or NULL.
const mf_seed_call *mf_corpus_draw_seed(const mf_corpus *corpus, mf_rng *rng, const mf_op *op);

// The ops that calls of `op` can be retargeted from and to, and `op` itself.
mf_op_list mf_corpus_relatives(const mf_corpus *corpus, const mf_op *op);

bool mf_corpus_has_accepted(const mf_corpus *corpus, const mf_op *op);

// These two give NULL if there is no such call. Texts last until the next mf_corpus_add.
// A call of `op`: an accepted one if there is any.
const char *mf_corpus_draw(const mf_corpus *corpus, mf_rng *rng, const mf_op *op);
// An accepted call of a relative of `op`.
const char *mf_corpus_draw_donor(const mf_corpus *corpus, mf_rng *rng, const mf_op *op);
