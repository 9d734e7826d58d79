// Cases are written for the CPU; --device runs them elsewhere.
#pragma once

#include "core/case/case.h"

// Finds the device that an argument names, as `device(type='cuda')` or as a string such as 'cuda'.
bool mf_argument_device(const mf_call *call, int argument, mf_device *device);
// Puts `device` in place of the CPU, in the inputs and in the arguments.
void mf_case_move_to(mf_case *c, mf_device device);
