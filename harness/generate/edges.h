// Edits that take a generated call to corners of its op that valid, everyday calls never reach.
#pragma once

#include "harness/generate/generate.h"

// Applies a few edits at once, since many checks apply only to a call that is odd in two ways, such
// as an empty tensor of a dtype that the op lacks.
void mf_push_to_edges(const mf_maker *maker, mf_case *c);
// Applies one of those edits.
void mf_step_to_edge(const mf_maker *maker, mf_case *c);
