// Removes calls from a program, and replaces their results with new inputs. `real` is a real
// backend's answer to the case. If it holds a result's elements, they become the input's contents.
#pragma once

#include "harness/backend/answer.h"

enum { MF_EVERY_CALL = -1 };

// Removes call `source`, or with MF_EVERY_CALL every call but the last. Returns false if a result
// cannot be expressed as an input; the case is then partly edited and must be discarded.
bool mf_detach(mf_arena *arena, mf_case *c, const mf_answer *real, int source);
// One call as a case of its own, or NULL.
mf_case *mf_extract_call(mf_arena *arena, const mf_case *c, const mf_answer *real, int call);
