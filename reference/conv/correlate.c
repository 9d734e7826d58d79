// The arithmetic of convolutions: im2col of the whole batch, then one matrix product per group.
#include "reference/common/product.h"
#include "reference/conv/convolution.h"
#include "reference/conv/im2col.h"

// Reshapes a tensor whose groups lie along dim 0 into [groups, rows per group, row_size].
static mf_status as_matrices(mf_frame *frame, const mf_real_correlation *c, const mf_tensor *tensor,
                             int64_t row_size, mf_tensor *matrices) {
    int64_t rows = mf_real_numel(tensor) / row_size / c->groups;
    return mf_real_reshape(frame, tensor, (mf_real_shape){3, {c->groups, rows, row_size}},
                           matrices);
}

// Counts the window positions over the whole batch.
static int64_t position_count(const mf_real_correlation *c) {
    return mf_real_numel(c->feature_map) / c->feature_map->sizes[1];
}

// The matrices have one row per filter.
static mf_status weight_matrices(mf_frame *frame, const mf_real_correlation *c,
                                 mf_tensor *matrices) {
    return as_matrices(frame, c, c->weight, mf_real_numel(c->weight) / c->weight->sizes[0],
                       matrices);
}

static mf_status feature_map_matrices(mf_frame *frame, const mf_real_correlation *c,
                                      mf_tensor *matrices) {
    mf_tensor by_filter = mf_real_transposed(c->feature_map, 0, 1);
    return as_matrices(frame, c, &by_filter, position_count(c), matrices);
}

// Describes the columns with the memory order [channels, kernel..., batch, positions...], so that
// they reshape into matrices without a copy.
static mf_tensor columns_layout(const mf_real_correlation *c) {
    mf_real_shape shape = mf_real_columns_shape(c->window, c->image, &c->feature_map->sizes[2]);
    mf_tensor layout = mf_real_describe(mf_real_compute_dtype(c->image->dtype), &shape);
    int order[MF_MAX_RANK], count = 0;
    for (int d = shape.rank - 1; d > 0; d--) {
        order[count++] = d;
        if (count == c->window->rank)
            order[count++] = 0;
    }
    mf_real_lay_out_in_order(&layout, order);
    return layout;
}

// The matrices have one row per channel and kernel element.
static mf_status column_matrices(mf_frame *frame, const mf_real_correlation *c,
                                 mf_tensor *matrices) {
    mf_tensor layout = columns_layout(c), *columns;
    MF_TRY(mf_real_check_elements(frame, mf_real_count(layout.rank, layout.sizes)));
    MF_TRY(mf_real_allocate(frame, &layout, &columns));
    mf_real_unfold(c->window, c->image, columns);
    MF_TRY(mf_real_resize(frame, columns, (mf_real_shape){1, {mf_real_numel(columns)}}));
    return as_matrices(frame, c, columns, position_count(c), matrices);
}

// Adds the bias before it rounds to the dtype of `result`.
static mf_status add_bias_and_store(mf_frame *frame, const mf_tensor *result, const mf_tensor *sums,
                                    const mf_tensor *bias) {
    if (bias) {
        MF_TRY(mf_real_cast(frame, &bias, result->dtype));
        mf_tensor by_channel = mf_real_at_least_1d(bias);
        while (by_channel.rank < sums->rank - 1)
            by_channel = mf_real_unsqueezed(&by_channel, by_channel.rank);
        mf_real_add_to(sums, &by_channel);
    }
    mf_real_copy(result, sums);
    return MF_OK;
}

mf_status mf_real_compute_feature_map(mf_frame *frame, const mf_real_correlation *c,
                                      const mf_tensor *bias) {
    if (mf_real_is_empty(c->feature_map))
        return MF_OK;
    mf_tensor weights, columns, *product, by_filter = mf_real_transposed(c->feature_map, 0, 1);
    MF_TRY(weight_matrices(frame, c, &weights));
    MF_TRY(column_matrices(frame, c, &columns));
    MF_TRY(mf_real_product(frame, &weights, &columns, c->feature_map->dtype, &product));
    MF_TRY(mf_real_resize(frame, product, mf_real_shape_of(&by_filter)));
    mf_tensor sums = mf_real_transposed(product, 0, 1);
    return add_bias_and_store(frame, c->feature_map, &sums, bias);
}

mf_status mf_real_compute_image(mf_frame *frame, const mf_real_correlation *c,
                                const mf_tensor *bias) {
    mf_tensor weights, feature_map, *product, *sums, columns = columns_layout(c);
    MF_TRY(mf_real_check_elements(frame, mf_real_count(columns.rank, columns.sizes)));
    MF_TRY(weight_matrices(frame, c, &weights));
    MF_TRY(feature_map_matrices(frame, c, &feature_map));
    weights = mf_real_transposed(&weights, 1, 2);
    MF_TRY(mf_real_product(frame, &weights, &feature_map, columns.dtype, &product));
    columns.storage = product->storage;
    MF_TRY(mf_real_new_like(frame, c->image, columns.dtype, MF_CONTIGUOUS_FORMAT, &sums));
    mf_real_fold(c->window, sums, &columns);
    return add_bias_and_store(frame, c->image, sums, bias);
}

mf_status mf_real_compute_weight(mf_frame *frame, const mf_real_correlation *c) {
    mf_tensor feature_map, columns, *product;
    MF_TRY(feature_map_matrices(frame, c, &feature_map));
    MF_TRY(column_matrices(frame, c, &columns));
    columns = mf_real_transposed(&columns, 1, 2);
    MF_TRY(mf_real_product(frame, &feature_map, &columns, c->weight->dtype, &product));
    MF_TRY(mf_real_resize(frame, product, mf_real_shape_of(c->weight)));
    return add_bias_and_store(frame, c->weight, product, NULL);
}
