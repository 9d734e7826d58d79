// A test in the style of PyTorch's own suite, which fails while a cause's findings exist.
#pragma once

#include "harness/store/origin.h"

// Appends a file with a test method for each finding. Returns false, having added nothing, when
// PyTorch alone can show none of them.
bool mf_torch_write_test(mf_text *out, const mf_catalogue *catalogue,
                         const mf_finding_list *findings, const mf_origin *origin);
