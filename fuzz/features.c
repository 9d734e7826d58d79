// Sorts the operands of each call into coarse classes, and hashes them into an engine's counters.
#include "fuzz/features.h"

#include "core/hash.h"

typedef enum layout { NO_DIMS, EMPTY, ROW_MAJOR, PERMUTED, GAPS, OVERLAP } layout;

// A real backend has built the tensor, so nothing here overflows.
static layout layout_of(const mf_observed *observed) {
    mf_input tensor = mf_observed_to_input(observed);
    int64_t numel = mf_input_numel(&tensor);
    if (tensor.rank == 0)
        return NO_DIMS;
    if (numel == 0)
        return EMPTY;
    int64_t span = 1;
    bool in_order = true;
    for (int dim = tensor.rank - 1; dim >= 0; dim--) {
        in_order &= tensor.sizes[dim] == 1 || tensor.strides[dim] == span;
        span += (tensor.sizes[dim] - 1) * tensor.strides[dim];
    }
    if (span == numel)
        return in_order ? ROW_MAJOR : PERMUTED;
    return span > numel ? GAPS : OVERLAP;
}

void mf_report_features(const mf_case *c, const mf_answer *real, mf_feature_sink *sink) {
    for (int i = 0; i < real->step_count; i++) {
        const mf_step *step = &real->steps[i];
        uint64_t outcome = mf_hash_mix((uint64_t)c->calls[i].op->index, step->status);
        sink(outcome % MF_FEATURE_COUNT);
        for (int j = 0; j < step->operand_count; j++) {
            const mf_observed *operand = step->operands[j].before;
            if (operand->kind != MF_OBSERVED_TENSOR)
                continue;
            uint64_t typed = mf_hash_mix(outcome, mf_dtypes[operand->dtype].category);
            sink(mf_hash_mix(typed, layout_of(operand)) % MF_FEATURE_COUNT);
        }
    }
}
