// The op tables of every family.
#pragma once

#include "kernels/shared/call.h"

// Ends in NULL.
extern const mf_meta_op *const mf_meta_tables[];
