// The floating formats of 8 and 16 bits, in software: C compilers lack most of them.
#pragma once

#include "core/tensor/dtype.h"

float mf_minifloat_decode(mf_dtype dtype, uint32_t bits);
// Rounds to nearest even. Overflow gives infinity. Of the formats that have no infinity, f8e4m3fn
// saturates and the others give NaN, as in PyTorch.
uint32_t mf_minifloat_encode(mf_dtype dtype, float value);
