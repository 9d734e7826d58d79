#include "harness/campaign/features.h"

#include <stdlib.h>

#include "core/base/memory.h"

enum { MESSAGE_PREFIX = 48 };

mf_layout_class mf_layout_class_of(const mf_observed *tensor) {
    int64_t numel = mf_observed_numel(tensor), span = 1;
    if (tensor->rank == 0 || numel == 0)
        return numel == 0 ? MF_LAYOUT_EMPTY : MF_LAYOUT_ZERO_DIM;
    bool in_order = true;
    for (int d = tensor->rank - 1; d >= 0; d--) {
        in_order &= tensor->sizes[d].value == 1 || tensor->strides[d].value == span;
        span += (tensor->sizes[d].value - 1) * tensor->strides[d].value;
    }
    if (span == numel)
        return in_order ? MF_LAYOUT_CONTIGUOUS : MF_LAYOUT_PERMUTED;
    return span > numel ? MF_LAYOUT_GAPS : MF_LAYOUT_OVERLAP;
}

// A new error message means that a call got past the earlier checks. Only its first letters are
// hashed, so that other sizes in it do not make it new.
static uint64_t refusal_hash(uint64_t hash, const char *message) {
    for (int letters = 0; message && *message && letters < MESSAGE_PREFIX; message++) {
        if (*message >= 'a' && *message <= 'z') {
            hash = hash * 31 + (unsigned char)*message;
            letters++;
        }
    }
    return mf_hash_mix(hash, 0);
}

int mf_call_features(const mf_case *c, const mf_answer *real, int index, uint32_t *features) {
    const mf_call *call = &c->calls[index];
    const mf_step *step = &real->steps[index];
    uint64_t op = mf_hash_mix(call->op->name_hash, step->status), form = op;
    int count = 0;
    if (step->status != MF_OK) {
        features[count++] = mf_feature_of(refusal_hash(op, step->message));
        return count;
    }
    for (int a = 0; a < call->arg_count; a++)
        form = form * 3 + (call->args[a].kind > MF_VALUE_NONE);
    features[count++] = mf_feature_of(
        mf_hash_mix(form, step->operand_count > 0 ? (uint64_t)step->operands[0].before->rank : 0));
    for (int k = 0; k < step->operand_count && count < MF_MAX_FEATURES; k++) {
        const mf_observed *tensor = step->operands[k].before;
        uint64_t classes = (uint64_t)step->operands[k].argument << 16 |
                           mf_dtypes[tensor->dtype].category << 8 | mf_layout_class_of(tensor);
        features[count++] = mf_feature_of(mf_hash_mix(op, classes));
    }
    return count;
}

bool mf_feature_set_add(mf_feature_set *set, uint32_t added) {
    if (!set->bits)
        set->bits = mf_calloc((size_t)1 << (MF_FEATURE_BITS - 6), sizeof *set->bits);
    uint64_t *word = &set->bits[added >> 6], bit = (uint64_t)1 << (added & 63U);
    if (*word & bit)
        return false;
    *word |= bit;
    return true;
}

void mf_feature_set_free(mf_feature_set *set) {
    free(set->bits);
    set->bits = NULL;
}
