// Ops on lists of tensors, which on the CPU run their namesake on one tensor after another.
#pragma once

#include "reference/pointwise/map.h"

mf_status mf_real_run_foreach(mf_frame *frame, const mf_real_pointwise *op);
