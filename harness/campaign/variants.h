// Turns valid calls into the variants that a task asks for.
#pragma once

#include "harness/campaign/worker.h"

// Edits the cases in place, each in its slot's arena, and leaves alone those that the real side
// refuses. False means that a backend broke down.
bool mf_make_variants(mf_worker *worker, mf_variant variant, mf_rng *rng, mf_case **cases,
                      int count);
