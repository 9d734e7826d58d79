// The elements of a real sparse tensor's dense form, by which its values are compared.
#pragma once

#include "harness/backend/answer.h"

// Returns them packed and row-major, or NULL if the components do not describe a tensor. `observed`
// is the tensor's snapshot.
const void *mf_densify(mf_arena *arena, const mf_value *sparse, const mf_observed *observed);
