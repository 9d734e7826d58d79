// The differences that a side under test is allowed.
#include <math.h>

#include "harness/check/compare/comparison.h"

bool mf_is_by_convention(const mf_comparison *cmp, mf_kind kind, mf_place place) {
    const mf_capabilities *can = &cmp->pair->fake->can;
    // The user or the backend has named kinds to ignore. `gradient` covers every call of `grad`.
    if (can->conventions.ignored_kinds >> kind & 1U)
        return true;
    if (can->conventions.ignored_kinds >> MF_KIND_GRADIENT & 1U &&
        mf_is_grad(&cmp->c->calls[cmp->call]))
        return true;
    if (!can->rewrites_calls || place.side == MF_SIDE_REAL || place.expectation)
        return false;
    const mf_step *real = mf_step_of(cmp, MF_SIDE_REAL);
    // Rewritten code leaves out the checks on arguments, so an invalid call is undefined behaviour.
    if (real->status != MF_OK)
        return mf_kind_is_death(kind);
    if (kind == MF_KIND_REJECTS_VALID || kind == MF_KIND_CRASH) {
        // It may trap where the real side reads out of bounds unnoticed. Whether an algorithm
        // converges on NaN or an infinity is not defined either.
        bool is_by_contents = mf_step_of(cmp, MF_SIDE_FAKE)->status == MF_INVALID_CONTENTS;
        return mf_reads_out_of_bounds(cmp) || (is_by_contents && isinf(mf_largest_operand(cmp)));
    }
    if (place.output == MF_NONE || real->outputs[place.output].kind != MF_OBSERVED_TENSOR)
        return false;
    const mf_observed *output = &real->outputs[place.output];
    // Autograd promises nothing about a gradient's layout or storage.
    if (mf_is_grad(&cmp->c->calls[cmp->call]))
        return kind == MF_KIND_STRIDE || kind == MF_KIND_OFFSET || kind == MF_KIND_ALIAS;
    // No program can tell where in a new storage a result starts, or what an empty one shares.
    return kind == MF_KIND_OFFSET ? !mf_operand_sharing(real, output)
                                  : kind == MF_KIND_ALIAS && mf_observed_numel(output) == 0;
}
