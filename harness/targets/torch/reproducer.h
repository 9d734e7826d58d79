// A standalone Python script that shows one finding in PyTorch.
#pragma once

#include "harness/store/origin.h"
#include "harness/triage/finding.h"

// Appends the script. Returns false, having added nothing, when PyTorch alone cannot show the
// mismatch: it takes a side that is not PyTorch's, or an annotation.
bool mf_torch_write_reproducer(mf_text *out, const mf_catalogue *catalogue,
                               const mf_finding *finding, const mf_origin *origin);
