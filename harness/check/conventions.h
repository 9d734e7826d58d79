// Settles how the sides of a pair may differ.
#pragma once

#include "harness/backend/pair.h"

// Gives the fake side, and each stage before it, the conventions that either side states and those
// that the user has `given`. The user's tolerance comes first.
void mf_apply_conventions(const mf_pair *pair, mf_conventions given);
