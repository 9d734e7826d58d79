// Cuts calls out of a program, putting inputs in place of what they made. `real` is a real
// backend's answer to the case; where it has elements, the new inputs state them.
#pragma once

#include "harness/backend/answer.h"

enum { MF_EVERY_CALL = -1 };

// Removes call `source`, or every call but the last. False if an input cannot stand for a result;
// the case is then spoilt.
bool mf_detach(mf_arena *arena, mf_case *c, const mf_answer *real, int source);
// One call as a case of its own, or NULL.
mf_case *mf_extract_call(mf_arena *arena, const mf_case *c, const mf_answer *real, int call);
