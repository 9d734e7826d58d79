// Extends a call to a short program with views and writes. A compiler must replace those with pure
// ops and keep their effects, which is what functionalization does.
#pragma once

#include "harness/generate/generate.h"

// Appends a write to an operand or to the result of the case's only call, often through a view, and
// then a read of another tensor that the write may have changed. `known` is a real backend's answer
// to the case. Some such programs are invalid.
void mf_append_views_and_writes(const mf_maker *maker, mf_case *c, const mf_answer *known);
