// Which ops are modelled on jagged tensors.
#include "core/tensor/jagged.h"

// Beside the pointwise ops and the `jagged` family.
static const char *const overloads[] = {
    "_log_softmax.default",
    "_softmax.default",
    "_softmax_backward_data.default",
    "_to_copy.default",
    "_unsafe_view.default",
    "all.default",
    "all.dim",
    "all.dims",
    "any.default",
    "any.dim",
    "any.dims",
    "bmm.default",
    "cat.default",
    "chunk.default",
    "clone.default",
    "convolution.default",
    "copy_.default",
    "detach.default",
    "embedding.default",
    "embedding_dense_backward.default",
    "empty_like.default",
    "expand.default",
    "fill.Scalar",
    "fill_.Scalar",
    "full_like.default",
    "is_same_size.default",
    "linear.default",
    "masked_select.default",
    "matmul.default",
    "mean.default",
    "mean.dim",
    "narrow.default",
    "native_dropout.default",
    "native_dropout_backward.default",
    "native_layer_norm.default",
    "native_layer_norm_backward.default",
    "ones_like.default",
    "permute.default",
    "prod.default",
    "prod.dim_int",
    "rand_like.default",
    "randint_like.default",
    "randint_like.low_dtype",
    "select.int",
    "slice.Tensor",
    "split.Tensor",
    "split_with_sizes.default",
    "squeeze.dim",
    "stack.default",
    "sum.default",
    "sum.dim_IntList",
    "sym_is_contiguous.default",
    "sym_numel.default",
    "sym_size.int",
    "sym_storage_offset.default",
    "sym_stride.int",
    "to.dtype",
    "transpose.int",
    "unbind.int",
    "unsqueeze.default",
    "view.default",
    "where.self",
    "zero_.default",
    "zeros_like.default",
};

// Eager takes any op that it tags as pointwise, with one or two tensors among its first two
// arguments.
static bool is_plain_pointwise(const mf_op *op) {
    bool plain = op->tags & MF_TAG_POINTWISE && op->form != MF_FORM_OUT &&
                 strcmp(op->family, "pointwise") == 0 && strcmp(op->base, "where") != 0;
    for (int i = 2; plain && i < op->schema.argument_count; i++)
        plain = op->schema.arguments[i].type.base != MF_TYPE_TENSOR ||
                op->schema.arguments[i].type.optional;
    return plain;
}

bool mf_op_takes_jagged(const mf_op *op) {
    if (mf_op_needs_jagged(op))
        return true;
    if (!*op->family || strcmp(op->schema.space, "aten") != 0)
        return false;
    for (int i = 0; i < MF_COUNT(overloads); i++) {
        if (strcmp(op->name + strlen("aten."), overloads[i]) == 0)
            return true;
    }
    return is_plain_pointwise(op);
}
