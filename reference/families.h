// Declares every table of kernels. The table mf_real_NAME_rows is defined in NAME.c, with its
// kernels.
#pragma once

#include "reference/kernel.h"

// clang-format off
#define MF_REAL_TABLES(X) \
    X(view) X(split) X(reinterpret) \
    X(blas) X(matmul) X(grouped) \
    X(where) X(fma) X(complex) X(polygamma) X(activation_kernels) \
    X(convolution) X(im2col) \
    X(average) X(max_pool) X(max_offsets) X(adaptive_max) \
    X(edge_pad) X(upsample) X(grid_sampler) X(pixel_shuffle) \
    X(softmax) X(batch_norm) X(layer_norm) X(weight_norm) X(attention) X(glu) X(encoder) \
    X(reduction) X(scan) X(sort) X(vector_norm) X(bins) \
    X(factory) X(ranges) X(random) X(inductor) \
    X(copy) X(cat) X(rearrange) X(wrappers) \
    X(foreach) \
    X(query) X(operator) \
    X(indexing) X(gather) X(masked) X(view_scatter) X(embedding) X(embedding_bag) X(bag_gradients) \
    X(dynamic) X(unique) X(sequence) \
    X(loss) X(binary) X(nll) X(nll2d) X(ctc) X(distance) \
    X(solve) X(decompose) X(fft)
// clang-format on

#define MF_REAL_DECLARE_TABLE(name) extern const mf_real_row mf_real_##name##_rows[];
MF_REAL_TABLES(MF_REAL_DECLARE_TABLE)
