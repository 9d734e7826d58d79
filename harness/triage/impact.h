// Measures what a compiler does with a finding's case.
#pragma once

#include "harness/triage/finding.h"

// Gives the worse outcome of the case alone and with a consumer. If that is harmful, `*compiled`
// is a new finding that shows it; otherwise NULL. The fake side of `compiler` compiles. False means
// that a backend broke down.
bool mf_measure_impact(const mf_judge *compiler, const mf_catalogue *catalogue,
                       const mf_finding *finding, mf_impact *impact, mf_finding **compiled,
                       mf_error *error);
