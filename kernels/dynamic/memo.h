// Symbols for what only a tensor's contents can tell. The same question about the same unchanged
// elements gets the same symbol.
#pragma once

#include "kernels/kernel.h"

typedef enum mf_meta_memo_kind {
    MF_META_NONZERO_COUNT,
    MF_META_UNIQUE_COUNT,
    MF_META_UNIQUE_CONSECUTIVE_COUNT,
    MF_META_FIRST_ELEMENT,
} mf_meta_memo_kind;

typedef struct mf_meta_symbol_spec {
    mf_meta_memo_kind kind;
    int dim; // for a question about the slices along a dim; else -1
    mf_size low, high;
} mf_meta_symbol_spec;

mf_size mf_meta_memoized_symbol(mf_meta_call *call, const mf_fake_tensor *tensor,
                                mf_meta_symbol_spec spec);
mf_size mf_meta_count_nonzero(mf_meta_call *call, const mf_fake_tensor *tensor);
