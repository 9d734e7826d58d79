// Cases are written for the CPU; --device runs them elsewhere.
#pragma once

#include "core/case/case.h"

// Puts `device` in place of the CPU, in the inputs and in the arguments.
void mf_case_move_to(mf_case *c, mf_device device);
