// Seeds show how an op is meant to be called. A kernel in Python takes much else by accident, since
// the ops that it is made of broadcast and promote.
#pragma once

#include "core/case/case.h"

// Says how the call departs from each of its op's seeds, or returns NULL if it is like one of them
// or the op has none. docs/reference/custom-ops.md gives the rules.
const char *mf_departure_from_seeds(mf_arena *arena, const mf_case *c, const mf_call *call);
