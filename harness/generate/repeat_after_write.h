// Extends a program to test that a fake backend forgets a memoised data-dependent result, such as
// FakeTensor's `nonzero_memo`, when the tensor is written.
#pragma once

#include "core/base/rng.h"
#include "harness/backend/pair.h"

// If the last call's result depends on the data of its first argument, this appends a write
// to that tensor, mostly through an alias, and then the same call again. Random programs almost
// never have this form. False, with the case unchanged, if it does not apply or a backend lacks the
// ops.
bool mf_repeat_after_write(const mf_pair *pair, const mf_catalogue *catalogue, mf_arena *arena,
                           mf_rng *rng, mf_case *c);
