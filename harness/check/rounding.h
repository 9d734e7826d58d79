// Tells wrong values from unsettled ones: those that change on the real side itself with rounding
// or with what lies in memory. docs/reference/values.md describes the method.
#pragma once

#include "harness/check/judge.h"

// The variations of a case, in the order of a verdict's `variations`. Each of the two nudges comes
// as a pair with opposite directions.
enum {
    MF_VARY_MEMORY,    // other bytes in new memory and after each input, and another seed
    MF_VARY_INTEGERS,  // every integer input is f64
    MF_VARY_PRECISION, // every floating dtype is f64
    MF_NUDGE_INEXACT,  // the numbers whose arithmetic rounds move by a few units in the last place
    MF_NUDGE_ALL = MF_NUDGE_INEXACT + 2,
    MF_VARIATION_COUNT = MF_NUDGE_ALL + 2,
};

// If a side that rewrites calls has a wrong value or refuses a call, this runs the variations on
// the real side, and compares the answers again with them in mind.
bool mf_discount_rounding(const mf_judge *judge, mf_arena *arena, mf_verdict *verdict,
                          mf_error *error);
