// Compares sparse tensors, and what calls read from them. How many elements one stores depends on
// data, and FakeTensor says 0 whatever it is.
#include "harness/check/compare/comparison.h"

static const char *describe(mf_arena *arena, const mf_observed *tensor) {
    const mf_sparse_format *format = &tensor->sparse;
    if (!mf_is_sparse(tensor))
        return "strided";
    return mf_arena_printf(arena, "%s with %d sparse and %d dense dims",
                           mf_layout_names[format->layout], format->sparse_dims,
                           format->dense_dims);
}

static void compare_coalesced(mf_comparison *cmp, mf_place place, const mf_observed *fake,
                              const mf_observed *real) {
    if (fake->sparse.is_coalesced == real->sparse.is_coalesced)
        return;
    // Eager marks a tensor that stores fewer than two elements as coalesced, and only data can tell
    // that number.
    if (real->stored.value < 2 && !mf_size_same(fake->stored, real->stored))
        cmp->stop_after_call = true;
    else
        mf_report_difference(cmp, MF_KIND_SHAPE, place, "is_coalesced",
                             fake->sparse.is_coalesced ? "True" : "False",
                             real->sparse.is_coalesced ? "True" : "False");
}

// Whether the fake side says 0 for every number of stored elements.
static bool is_stored_unknown(const mf_comparison *cmp, const mf_observed *fake) {
    return !cmp->pair->fake->is_real && !cmp->pair->fake->can.refuses_exactly &&
           mf_size_same(fake->stored, mf_int(0));
}

bool mf_compare_sparse_formats(mf_comparison *cmp, mf_place place, const mf_observed *fake,
                               const mf_observed *real) {
    const mf_sparse_format *a = &fake->sparse, *b = &real->sparse;
    if (a->layout != b->layout || a->sparse_dims != b->sparse_dims ||
        a->dense_dims != b->dense_dims) {
        mf_report_difference(cmp, MF_KIND_SHAPE, place, "layout", describe(cmp->arena, fake),
                             describe(cmp->arena, real));
        return false;
    }
    if (a->index_dtype != b->index_dtype)
        mf_report_difference(cmp, MF_KIND_DTYPE, place, "index dtype",
                             mf_dtypes[a->index_dtype].name, mf_dtypes[b->index_dtype].name);
    // Two real sides may differ in which zeros they store.
    int64_t stored;
    if (cmp->pair->fake->is_real)
        cmp->stop_after_call |= fake->stored.value != real->stored.value;
    else if (!is_stored_unknown(cmp, fake) && mf_concrete_size(cmp, fake->stored, &stored) &&
             stored != real->stored.value)
        mf_report_difference(cmp, MF_KIND_SHAPE, place, "stored elements",
                             mf_size_string(cmp->arena, fake->stored),
                             mf_size_string(cmp->arena, real->stored));
    compare_coalesced(cmp, place, fake, real);
    return true;
}

bool mf_counts_unknown_elements(const mf_comparison *cmp, mf_size predicted, mf_size real) {
    const mf_step *fake = mf_step_of(cmp, MF_SIDE_FAKE), *own = mf_step_of(cmp, MF_SIDE_REAL);
    if (!mf_size_same(predicted, mf_int(0)) || fake->operand_count != own->operand_count)
        return false;
    for (int k = 0; k < own->operand_count; k++) {
        const mf_observed *operand = own->operands[k].before;
        if (mf_is_sparse(operand) && is_stored_unknown(cmp, fake->operands[k].before) &&
            operand->stored.value == real.value)
            return true;
    }
    return false;
}
