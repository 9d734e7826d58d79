// A finding's two answers side by side, for a terminal.
#pragma once

#include "harness/store/origin.h"

// Whole lines, indented. The rows that show the mismatch are marked.
void mf_comparison_print(mf_text *text, const mf_origin *origin, const mf_finding *finding,
                         bool colour);
