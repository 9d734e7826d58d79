// The stems of an op's name: what is left without affixes such as `_foreach_` and `_backward`. Ops
// that share a stem are related.
#pragma once

#include "core/base/arena.h"

typedef struct mf_op_stems {
    // Findings with the same kind and trigger form one group if their ops share this stem. It keeps
    // a custom op's namespace. `max_pool2d_with_indices` and `max_pool3d` both give "max_pool".
    const char *group;
    // The generator borrows valid calls between ops that share this stem, so it keeps the "2d"
    // that fixes a rank. `_log_softmax` and `_log_softmax_backward_data` both give "log_softmax".
    const char *donor;
} mf_op_stems;

enum { MF_GROUP_STEM = 1 << 0, MF_DONOR_STEM = 1 << 1 };

typedef struct mf_affix {
    const char *text;
    bool is_prefix;
    unsigned stems; // the stems that it is removed from
} mf_affix;

extern const mf_affix mf_affixes[];
extern const int mf_affix_count;

// `base` is an op's base name, and must last as long as the stems.
mf_op_stems mf_stems_of(mf_arena *arena, const char *base);
