// Builds a call-by-call answer for a backend that can only run a whole program, such as a compiler,
// by running prefixes of the program. See docs/contributing/worker-protocol.md.
#pragma once

#include "harness/backend/answer.h"

// Runs the first `length` calls as one program. The answer describes the inputs and all outputs,
// with their elements, as they are at the end; or its last step says why the program failed. It
// must stay valid through later runs. False means that the backend broke down.
typedef bool mf_prefix_runner(void *context, int length, mf_answer *answer);

// Answers the first `call_count` calls of `c`, with room for one more step.
bool mf_answer_from_prefixes(mf_arena *arena, const mf_case *c, int call_count,
                             mf_prefix_runner *run, void *context, mf_answer *answer);
// Whether that needs the prefix of this length even if nothing fails.
bool mf_is_usual_prefix(const mf_case *c, int call_count, int length);
