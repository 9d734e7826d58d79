// Finds the kernel for a call on jagged tensors, as PyTorch's lookup_jagged does. An op that is in
// no table is treated as pointwise.
#include "reference/jagged/jagged.h"

static const mf_real_row *const tables[] = {
    mf_real_jagged_nested_tensor_ops, mf_real_jagged_view_ops,  mf_real_jagged_padding_ops,
    mf_real_jagged_pointwise_ops,     mf_real_jagged_layer_ops, mf_real_jagged_reduction_ops,
    mf_real_jagged_product_ops};

mf_status mf_real_call_jagged(mf_frame *frame) {
    const mf_schema *schema = &frame->op->schema;
    const mf_real_row *row = mf_real_find_row(tables, MF_COUNT(tables), frame->op->base);
    if (!row)
        return mf_real_jagged_pointwise(frame);
    for (int i = 0; i < schema->argument_count; i++) {
        bool is_number =
            schema->arguments[i].type.base == MF_TYPE_TENSOR && mf_value_is_number(&frame->args[i]);
        MF_REAL_CHECK(frame, !is_number, "`%s` must be a tensor, not a number",
                      schema->arguments[i].name);
    }
    return row->kernel(frame);
}
