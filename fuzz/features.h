// Feedback beyond edge coverage. Table-driven kernels run the same code for many ops, so a case
// also counts as new when it is the first with some op, dtype class, layout and outcome.
#pragma once

#include "harness/backends/answer.h"

enum { MF_FEATURE_COUNT = 1 << 15 };

// Tells an engine that the running case has a feature, which is below MF_FEATURE_COUNT.
typedef void mf_feature_sink(uint32_t feature);

void mf_report_features(const mf_case *c, const mf_answer *real, mf_feature_sink *sink);
