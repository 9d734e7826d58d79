#include "harness/check/schema_quirks.h"

// Their results may share storage with an argument, or with each other.
static const char *const aliasing[] = {
    "_nested_get_lengths",
    "_nested_get_offsets", // parts of their argument
    "_foobar",
    "_unsafe_view",
    "native_dropout", // returns an empty input as it is
    "lift",
    "set",
    "unsafe_chunk",
    "unsafe_split",
    "unsafe_split_with_sizes",
};

// The normalisation ops update these in training.
static const char *const statistics[] = {"running_mean", "running_var"};

static const char *const size_arguments[] = {"output_size", "total_L"};

static bool is_aten(const mf_op *op) {
    return strcmp(op->schema.space, "aten") == 0;
}

static bool is_among(const char *name, const char *const *names, int count) {
    for (int i = 0; i < count; i++) {
        if (strcmp(name, names[i]) == 0)
            return true;
    }
    return false;
}

bool mf_may_alias_undeclared(const mf_op *op) {
    // A composite op is traced as the ops that it calls, so its own schema promises a compiler
    // nothing.
    if (op->tags & (MF_TAG_COMPOSITE | MF_TAG_MAYBE_ALIASING))
        return true;
    // PyTorch's own test ops hand back their argument.
    return is_aten(op) &&
           (is_among(op->base, aliasing, MF_COUNT(aliasing)) || mf_starts_with(op->base, "_test_"));
}

bool mf_may_write_undeclared(const mf_op *op, const char *argument) {
    return (op->tags & MF_TAG_MAYBE_ALIASING) ||
           (is_aten(op) && is_among(argument, statistics, MF_COUNT(statistics)));
}

bool mf_must_write(const mf_op *op) {
    return op->form != MF_FORM_FUNCTIONAL && op->form != MF_FORM_VIEW && !is_aten(op);
}

bool mf_states_its_size(const mf_call *call) {
    for (int i = 0; is_aten(call->op) && i < call->arg_count; i++) {
        if (call->args[i].kind == MF_VALUE_INT &&
            is_among(call->op->schema.arguments[i].name, size_arguments, MF_COUNT(size_arguments)))
            return true;
    }
    return false;
}
