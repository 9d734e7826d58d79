// The tables of family generators, each in the file of its name.
#pragma once

#include "harness/generate/families/builder.h"

extern const mf_recipe mf_view_recipes[], mf_blas_recipes[], mf_pointwise_recipes[],
    mf_foreach_recipes[], mf_reduction_recipes[], mf_factory_recipes[], mf_copy_recipes[],
    mf_index_recipes[], mf_random_recipes[], mf_query_recipes[], mf_dynamic_recipes[],
    mf_conv_recipes[], mf_norm_recipes[], mf_pool_recipes[], mf_loss_recipes[], mf_lapack_recipes[],
    mf_fft_recipes[];
