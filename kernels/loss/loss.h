// What the rows of the losses have in common.
#pragma once

#include "kernels/kernel.h"

// Every loss's row starts with these arguments. Its other ones start at FIRST_EXTRA.
enum { SELF, TARGET, REDUCTION, FIRST_EXTRA };
enum { NONE, MEAN, SUM };
