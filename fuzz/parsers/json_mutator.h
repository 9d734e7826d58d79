// Edits JSON as a tree. Jansson carries no coverage, so edits of bytes would rarely get past it.
#pragma once

#include "core/base/json.h"
#include "core/base/rng.h"

// Replaces, removes or copies one value somewhere inside an array or an object.
void mf_mutate_json(json_t *root, mf_rng *rng);
