#include "harness/check/schema_quirks.h"

static bool is_aten(const mf_op *op) {
    return strcmp(op->schema.space, "aten") == 0;
}

bool mf_may_alias_undeclared(const mf_op *op) {
    // A composite op is traced as the ops that it calls, so its own schema promises a compiler
    // nothing.
    if (op->tags & (MF_TAG_COMPOSITE | MF_TAG_MAYBE_ALIASING))
        return true;
    // Several of the ops that ATen has for its own tests, such as `_test_optional_intlist`, return
    // their argument.
    return op->facts.flags & MF_FACT_UNDECLARED_ALIAS ||
           (is_aten(op) && mf_starts_with(op->base, "_test_"));
}

bool mf_may_write_undeclared(const mf_op *op, const char *argument) {
    if (op->tags & MF_TAG_MAYBE_ALIASING)
        return true;
    int index =
        op->facts.arguments[MF_ARGUMENT_WRITTEN] ? mf_schema_find(&op->schema, argument) : -1;
    return index >= 0 && mf_argument_has_fact(&op->facts, index, MF_ARGUMENT_WRITTEN);
}

bool mf_must_write(const mf_op *op) {
    return op->form != MF_FORM_FUNCTIONAL && op->form != MF_FORM_VIEW && !is_aten(op);
}

bool mf_states_its_size(const mf_call *call) {
    for (int i = 0; i < call->arg_count; i++) {
        if (call->args[i].kind == MF_VALUE_INT &&
            mf_argument_has_fact(&call->op->facts, i, MF_ARGUMENT_STATES_SIZE))
            return true;
    }
    return false;
}
