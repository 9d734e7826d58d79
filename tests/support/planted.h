// The built-in fake side with one fault planted in it, for tests that the engines must pass.
#pragma once

#include "core/tensor/kernel_library.h"

// `kind` is the kind of finding that the fault should give, or the name of a fault in symbolic
// sizes. NULL if there is no such fault.
const mf_kernel_library *test_planted_library(const char *kind);
// The overload that has the fault.
const char *test_planted_ops(const char *kind);
