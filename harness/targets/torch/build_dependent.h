// Where PyTorch's answer depends on its build, the CPU or the number of threads. A built-in side
// models one such answer, so that field is left out when it is compared with PyTorch.
#pragma once

#include "harness/check/difference.h"

bool mf_torch_varies_by_build(const mf_difference *difference);
