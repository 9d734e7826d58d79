// The list of op tables that the dispatcher in library.c searches.
#pragma once

#include "kernels/shared/call.h"

// The list ends in NULL.
extern const mf_meta_op *const mf_meta_tables[];
