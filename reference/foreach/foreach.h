// The `_foreach_` ops. On the CPU, `_foreach_add` just runs `add` on each tensor of its lists in
// turn, and so do the others.
#pragma once

#include "reference/pointwise/map.h"

mf_status mf_real_run_foreach(mf_frame *frame, const mf_real_pointwise *op);
