// Rewrites a case so that no call promotes implicitly. docs/reference/promotion.md describes the
// result.
#pragma once

#include "harness/backend/answer.h"

typedef struct mf_promoter mf_promoter;

// A promoter holds the rules by op. It lasts as long as `arena` and `catalogue`.
const mf_promoter *mf_promoter_new(mf_arena *arena, const mf_catalogue *catalogue);

typedef struct mf_promoted {
    mf_case *c;       // shares its inputs and strings with the original
    const int *calls; // for each original call, the new call that gives its result
    bool changed;
} mf_promoted;

// `known` is any backend's answer to `c`; it tells the dtypes and ranks of the operands. Calls that
// it did not accept stay as they are.
mf_promoted mf_promote(const mf_promoter *promoter, mf_arena *arena, const mf_case *c,
                       const mf_answer *known);
