// Carries the stated contents of a case's inputs over to inputs of other sizes.
#pragma once

#include "core/case/case.h"

// Sets the contents of `resized`, which has one input per input of `c`. Each must have the same
// rank as before, and size 0 in the same dims. Masks keep their pattern, and indices stay in range.
void mf_refit_contents(mf_arena *arena, const mf_case *c, mf_input *resized);
