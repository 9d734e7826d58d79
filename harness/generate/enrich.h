// Changes to a call that test the values of its results. They matter only if both sides have data.
#pragma once

#include "harness/generate/generate.h"

// Gives some inputs of the last call drawn contents, and now and then passes it 0 or 1, or makes a
// dim long enough for vectorized code. The call may become invalid.
void mf_enrich(const mf_maker *maker, mf_case *c);
// Only gives drawn contents to some of the inputs that have the default ones.
void mf_enrich_contents(const mf_maker *maker, mf_case *c);
