// Makes a caller's values into the arguments that kernels expect.
#pragma once

#include "core/tensor/kernel_library.h"

// Fills in the default if `value` is MF_VALUE_OMITTED, and coerces it to the parameter's type.
// Refuses a value that does not fit, or a dtype that the frame's library does not take.
mf_status mf_bind_argument(mf_frame *frame, const mf_parameter *parameter, mf_value *value);
