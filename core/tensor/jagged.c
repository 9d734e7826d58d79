// Which ops are modelled on jagged tensors.
#include "core/tensor/jagged.h"

// Eager runs an op that is tagged as pointwise on jagged tensors, provided that it requires no
// tensor after its first two arguments.
static bool is_plain_pointwise(const mf_op *op) {
    bool plain = op->tags & MF_TAG_POINTWISE && op->form != MF_FORM_OUT &&
                 strcmp(op->family, "pointwise") == 0;
    for (int i = 2; plain && i < op->schema.argument_count; i++)
        plain = op->schema.arguments[i].type.base != MF_TYPE_TENSOR ||
                op->schema.arguments[i].type.optional;
    return plain;
}

bool mf_op_takes_jagged(const mf_op *op) {
    return mf_op_needs_jagged(op) || op->facts.flags & MF_FACT_JAGGED ||
           (strcmp(op->schema.space, "aten") == 0 && is_plain_pointwise(op));
}
