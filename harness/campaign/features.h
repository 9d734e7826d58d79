// The feedback that guides a search. A feature is a hash of a call's op with its outcome, its given
// arguments, or one operand's dtype category and layout. A call with a new feature joins the
// corpus.
#pragma once

#include "harness/campaign/messages.h"

enum { MF_FEATURE_BITS = 23 };

typedef enum mf_layout_class {
    MF_LAYOUT_ZERO_DIM,
    MF_LAYOUT_EMPTY,
    MF_LAYOUT_CONTIGUOUS,
    MF_LAYOUT_PERMUTED,
    MF_LAYOUT_GAPS,
    MF_LAYOUT_OVERLAP,
} mf_layout_class;

// The tensor's sizes must not be symbolic.
mf_layout_class mf_layout_class_of(const mf_observed *tensor);

static inline uint32_t mf_feature_of(uint64_t hash) {
    return (uint32_t)(hash >> (64 - MF_FEATURE_BITS));
}

// Writes up to MF_MAX_FEATURES hashes of MF_FEATURE_BITS bits, and returns how many.
int mf_call_features(const mf_case *c, const mf_answer *real, int index, uint32_t *features);

// A zeroed set is empty.
typedef struct mf_feature_set {
    uint64_t *bits;
} mf_feature_set;

// Returns whether the feature is new.
bool mf_feature_set_add(mf_feature_set *set, uint32_t feature);
void mf_feature_set_free(mf_feature_set *set);
