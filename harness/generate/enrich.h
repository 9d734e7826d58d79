// Changes that matter only to a side that computes values.
#pragma once

#include "harness/generate/generate.h"

// Gives some inputs of the last call drawn contents, and now and then passes it 0 or 1, or makes a
// dim long enough for vectorized code. The call may become invalid.
void mf_enrich(const mf_maker *maker, mf_case *c);
// The part of that which gives contents to inputs that state none.
void mf_enrich_contents(const mf_maker *maker, mf_case *c);
