// Counts why calls were not compared, so that an untested op can be named with its most frequent
// error.
#pragma once

#include "core/tensor/catalogue.h"

typedef struct mf_refusals mf_refusals;

mf_refusals *mf_refusals_new(const mf_catalogue *catalogue);
void mf_refusals_free(mf_refusals *refusals);
// Messages that differ only in their numbers count as one. Once the fake side has refused a call
// that the real side accepted, only the fake side's messages count, since they say why the op is
// untested.
void mf_refusals_add(mf_refusals *refusals, const mf_op *op, const char *message, bool is_fake);
// NULL if the op has none.
const char *mf_most_frequent_refusal(const mf_refusals *refusals, const mf_op *op);
