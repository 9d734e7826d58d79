// Which of two findings should be looked at first. Each result is negative if `a` should.
#pragma once

#include "harness/triage/finding.h"

// By realism, impact, how ordinary the case is, and kind. Zero for findings that are equally bad.
int mf_compare_harm(const mf_finding *a, const mf_finding *b);
// Within one cause, where a finding that was measured speaks for those that were not. Then by the
// size of the trigger and of the case. Zero only for equal ids.
int mf_compare_as_examples(const mf_finding *a, const mf_finding *b);
// The same without the impact, which decides whose impact is measured.
int mf_compare_likely_harm(const mf_finding *a, const mf_finding *b);
