// The values of the `reduction` argument of a loss.
#pragma once

enum { NONE, MEAN, SUM };
