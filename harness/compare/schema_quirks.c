// The `aten` ops that depart from their schemas by design, on both sides.
#include "harness/compare/comparison.h"

// Their results may share storage with an argument, or with each other.
static const char *const aliasing[] = {
    "_unsafe_view",
    "unsafe_chunk",
    "unsafe_split",
    "unsafe_split_with_sizes",
};

static const struct {
    const char *base, *argument;
} writes[] = {
    {"native_batch_norm", "running_mean"},
    {"native_batch_norm", "running_var"},
};

static bool is_aten(const mf_op *op) {
    return strcmp(op->schema.space, "aten") == 0;
}

bool mf_may_alias_undeclared(const mf_op *op) {
    // A composite op is traced as the ops that it calls, so its own schema promises a compiler
    // nothing.
    if (op->tags & (MF_TAG_COMPOSITE | MF_TAG_MAYBE_ALIASING))
        return true;
    for (int i = 0; i < MF_COUNT(aliasing); i++) {
        if (strcmp(op->base, aliasing[i]) == 0)
            return is_aten(op);
    }
    return false;
}

bool mf_may_write_undeclared(const mf_op *op, const char *argument) {
    for (int i = 0; i < MF_COUNT(writes); i++) {
        if (strcmp(op->base, writes[i].base) == 0 && strcmp(argument, writes[i].argument) == 0)
            return is_aten(op);
    }
    return (op->tags & MF_TAG_MAYBE_ALIASING) != 0;
}
