#include "harness/check/mismatch.h"

static const char *const kind_names[MF_KIND_COUNT] = {
    [MF_KIND_SHAPE] = "shape",
    [MF_KIND_DTYPE] = "dtype",
    [MF_KIND_BOUND] = "bound",
    [MF_KIND_GUARD] = "guard",
    [MF_KIND_ALIAS] = "alias",
    [MF_KIND_MUTATION] = "mutation",
    [MF_KIND_DEVICE] = "device",
    [MF_KIND_REQUIRES_GRAD] = "requires-grad",
    [MF_KIND_OFFSET] = "offset",
    [MF_KIND_STRIDE] = "stride",
    [MF_KIND_VALUE] = "value",
    [MF_KIND_UNINITIALISED] = "uninitialised",
    [MF_KIND_LAYOUT_DEPENDENT] = "layout-dependent",
    [MF_KIND_REFERENCE] = "reference",
    [MF_KIND_GRADIENT] = "gradient",
    [MF_KIND_FUNCTIONALIZATION] = "functionalization",
    [MF_KIND_CRASH] = "crash",
    [MF_KIND_HANG] = "hang",
    [MF_KIND_REJECTS_VALID] = "rejects-valid",
    [MF_KIND_ACCEPTS_INVALID] = "accepts-invalid",
    [MF_KIND_STRIDE_EXACT] = "stride-exact",
    [MF_KIND_SPECIALIZED] = "specialized",
    [MF_KIND_UNWRITTEN] = "unwritten",
    [MF_KIND_UNREPEATABLE] = "unrepeatable",
    [MF_KIND_OUTSIDE_CONTRACT] = "outside-contract",
    [MF_KIND_AUTOCAST] = "autocast",
    [MF_KIND_UNSUPPORTED] = "unsupported",
};

const char *mf_kind_name(mf_kind kind) {
    return kind_names[kind];
}

bool mf_kind_from_name(const char *name, mf_kind *kind) {
    for (int i = 0; i < MF_KIND_COUNT; i++) {
        if (strcmp(name, kind_names[i]) == 0) {
            *kind = (mf_kind)i;
            return true;
        }
    }
    return false;
}

const char *mf_side_name(mf_side side) {
    return side == MF_SIDE_FAKE ? "fake" : side == MF_SIDE_REAL ? "real" : NULL;
}

// Findings store their key and are replayed by it, so what goes into it must never change.
uint64_t mf_mismatch_key(const mf_case *c, const mf_mismatch *mismatch) {
    uint64_t key = mf_hash_string(0, mf_call_op_name(mf_blamed_call(c, mismatch)));
    key = mf_hash_string(key, kind_names[mismatch->kind]);
    if (mismatch->kind == MF_KIND_OUTSIDE_CONTRACT) // an op has one such note, whatever goes wrong
        return key;
    key = mf_hash_mix(key, (uint64_t)mismatch->slot);
    key = mf_hash_mix(key, mismatch->side);
    if (mismatch->stage)
        key = mf_hash_string(key, mismatch->stage);
    return mf_hash_mix(key, (mismatch->operand != MF_NONE) | mismatch->cached << 1 |
                                (mismatch->expectation != NULL) << 2 | mismatch->by_device << 3 |
                                mismatch->is_gradient << 4);
}
