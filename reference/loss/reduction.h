// The values of the `reduction` argument of a loss, as in at::Reduction.
#pragma once

enum { NONE, MEAN, SUM };
