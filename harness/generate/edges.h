// Edits that turn a generated call into an edge case of its op, which ordinary valid calls never
// reach.
#pragma once

#include "harness/generate/generate.h"

// Applies one to three edits. Many checks in a kernel matter only for a call that is unusual in two
// ways, such as an empty tensor of a dtype that the op lacks.
void mf_push_to_edges(const mf_maker *maker, mf_case *c);
// Applies one of those edits.
void mf_step_to_edge(const mf_maker *maker, mf_case *c);
