// Symbols for what only a tensor's contents can tell. The same question about the same unchanged
// elements gets the same symbol.
#pragma once

#include "kernels/kernel.h"

typedef enum mf_meta_topic {
    MF_META_NONZERO_COUNT,
    MF_META_DISTINCT_COUNT,
    MF_META_RUN_COUNT,
    MF_META_FIRST_ELEMENT,
} mf_meta_topic;

typedef struct mf_meta_question {
    mf_meta_topic topic;
    int dim; // for a question about the slices along a dim; else -1
    mf_size low, high;
} mf_meta_question;

mf_size mf_meta_ask(mf_meta_call *call, const mf_fake_tensor *tensor, mf_meta_question question);
mf_size mf_meta_count_nonzero(mf_meta_call *call, const mf_fake_tensor *tensor);
