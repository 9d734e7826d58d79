// Memoized unbacked symbols, like FakeTensor's nonzero_memo and item_memo. Two calls that measure
// the same property of the same unchanged view get the same symbol.
#pragma once

#include "kernels/kernel.h"

// The property of a tensor's contents that a symbol stands for.
typedef enum mf_meta_memo_kind {
    MF_META_NONZERO_COUNT,
    MF_META_UNIQUE_COUNT,
    MF_META_UNIQUE_CONSECUTIVE_COUNT,
    MF_META_FIRST_ELEMENT,
} mf_meta_memo_kind;

typedef struct mf_meta_symbol_spec {
    mf_meta_memo_kind kind;
    int dim;           // the dim whose slices are counted, or -1
    mf_size low, high; // the inclusive bounds of a new symbol
} mf_meta_symbol_spec;

// Returns the tensor's symbol of this kind and dim, and creates it on first use.
mf_size mf_meta_memoized_symbol(mf_meta_call *call, const mf_fake_tensor *tensor,
                                mf_meta_symbol_spec spec);
mf_size mf_meta_count_nonzero(mf_meta_call *call, const mf_fake_tensor *tensor);
