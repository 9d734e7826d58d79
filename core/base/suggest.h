// Finds the name that a user probably meant.
#pragma once

#include "core/base/base.h"

// Start with {.typed = word}, offer every known name, then read `best`.
typedef struct mf_suggestion {
    const char *typed;
    const char *best; // NULL while nothing is close enough
    int distance;
} mf_suggestion;

void mf_suggestion_offer(mf_suggestion *suggestion, const char *name);
