// The lists of op tables that the dispatcher in library.c searches. Each ends in NULL.
#pragma once

#include "kernels/shared/call.h"

extern const mf_meta_op *const mf_meta_tables[];
// For calls that have a sparse operand or are of the `sparse` family.
extern const mf_meta_op *const mf_meta_sparse_tables[];
