// The tables of family generators, each in the file of its name.
#pragma once

#include "harness/generate/families/builder.h"

extern const mf_generator mf_view_generators[], mf_blas_generators[], mf_pointwise_generators[],
    mf_foreach_generators[], mf_reduction_generators[], mf_factory_generators[],
    mf_copy_generators[], mf_index_generators[], mf_random_generators[], mf_query_generators[],
    mf_dynamic_generators[], mf_conv_generators[], mf_norm_generators[], mf_pool_generators[],
    mf_loss_generators[], mf_lapack_generators[], mf_fft_generators[], mf_operator_generators[];
// For calls on jagged tensors. The last row, which has no name, serves the pointwise ops.
extern const mf_generator mf_jagged_generators[];
// For calls on sparse tensors. The last row serves the ops that take any one such tensor.
extern const mf_generator mf_sparse_generators[];
