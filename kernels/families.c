// Lists the op tables of every family of ops (pointwise, reduction, ...), for the dispatcher.
#include "kernels/families.h"

extern const mf_meta_op mf_meta_blas_ops[], mf_meta_grouped_ops[];
extern const mf_meta_op mf_meta_column_ops[], mf_meta_convolution_ops[];
extern const mf_meta_op mf_meta_copy_ops[], mf_meta_join_ops[];
extern const mf_meta_op mf_meta_dynamic_ops[];
extern const mf_meta_op mf_meta_factory_ops[], mf_meta_range_ops[];
extern const mf_meta_op mf_meta_fft_ops[];
extern const mf_meta_op mf_meta_foreach_ops[];
extern const mf_meta_op mf_meta_advanced_index_ops[], mf_meta_along_dim_ops[],
    mf_meta_embedding_ops[], mf_meta_view_scatter_ops[];
extern const mf_meta_op mf_meta_lapack_ops[];
extern const mf_meta_op mf_meta_ctc_ops[], mf_meta_distance_ops[], mf_meta_loss_ops[],
    mf_meta_nll_ops[];
extern const mf_meta_op mf_meta_activation_ops[], mf_meta_attention_ops[],
    mf_meta_normalisation_ops[], mf_meta_weight_norm_ops[];
extern const mf_meta_op mf_meta_operator_ops[];
extern const mf_meta_op mf_meta_pointwise_ops[];
extern const mf_meta_op mf_meta_adaptive_ops[], mf_meta_padding_ops[], mf_meta_pooling_ops[],
    mf_meta_resampling_ops[];
extern const mf_meta_op mf_meta_query_ops[];
extern const mf_meta_op mf_meta_random_ops[];
extern const mf_meta_op mf_meta_reduction_ops[], mf_meta_bin_ops[];
extern const mf_meta_op mf_meta_reshape_ops[], mf_meta_retype_ops[], mf_meta_slice_ops[];

// clang-format off
const mf_meta_op *const mf_meta_tables[] = {
    mf_meta_blas_ops, mf_meta_grouped_ops,
    mf_meta_column_ops, mf_meta_convolution_ops,
    mf_meta_copy_ops, mf_meta_join_ops,
    mf_meta_dynamic_ops,
    mf_meta_factory_ops, mf_meta_range_ops,
    mf_meta_fft_ops,
    mf_meta_foreach_ops,
    mf_meta_advanced_index_ops, mf_meta_along_dim_ops, mf_meta_embedding_ops, mf_meta_view_scatter_ops,
    mf_meta_lapack_ops,
    mf_meta_ctc_ops, mf_meta_distance_ops, mf_meta_loss_ops, mf_meta_nll_ops,
    mf_meta_activation_ops, mf_meta_attention_ops, mf_meta_normalisation_ops, mf_meta_weight_norm_ops,
    mf_meta_operator_ops,
    mf_meta_pointwise_ops,
    mf_meta_adaptive_ops, mf_meta_padding_ops, mf_meta_pooling_ops, mf_meta_resampling_ops,
    mf_meta_query_ops,
    mf_meta_random_ops,
    mf_meta_reduction_ops, mf_meta_bin_ops,
    mf_meta_reshape_ops, mf_meta_retype_ops, mf_meta_slice_ops,
    NULL,
};
// clang-format on

extern const mf_meta_op mf_meta_sparse_access_ops[], mf_meta_sparse_add_ops[],
    mf_meta_sparse_construct_ops[], mf_meta_sparse_convert_ops[], mf_meta_sparse_copy_ops[],
    mf_meta_sparse_mask_ops[], mf_meta_sparse_product_ops[];

const mf_meta_op *const mf_meta_sparse_tables[] = {
    mf_meta_sparse_access_ops,    mf_meta_sparse_add_ops,
    mf_meta_sparse_construct_ops, mf_meta_sparse_convert_ops,
    mf_meta_sparse_copy_ops,      mf_meta_sparse_mask_ops,
    mf_meta_sparse_product_ops,   NULL};
