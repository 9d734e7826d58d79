// How the arguments of each kind of op fit together. pattern.h explains the notation.
//
// An op needs no recipe if its tensors all have one shape, or if a repair or a relative soon leads
// to a valid call. Where several recipes match an op, each call draws one.
#include "harness/generate/schema/argument_hints.h"

const mf_recipe mf_recipes[] = {
    // Products.
    {"*mm *matmul* *gemm*", "self/input/a/x=[M,K] mat2/other/b/y=[K,N] out_dtype=f32"},
    {"*bmm *matmul", "self/a/x=[A,M,K] mat2/other/b/y=[A,K,N] out_dtype=f32"},
    {"*addmm*", "self=[M,N]|[N] mat1=[M,K] mat2=[K,N] out_dtype=f32"},
    {"*addbmm", "self=[M,N] batch1=[A,M,K] batch2=[A,K,N] out_dtype=f32"},
    {"addmv", "self=[M] mat=[M,K] vec=[K]"},
    {"mv", "self=[M,K] vec=[K]"},
    {"addr", "self=[M,N] vec1=[M] vec2=[N]"},
    {"dot vdot ger outer", "self/tensor/other=[M] vec2=[N]"},
    {"*cross", "self/other=[*B,3] dim=-1"},
    {"chain_matmul linalg_multi_dot", "matrices/tensors={[M,K];[K,N];[N,P]}|{[M,K];[K,N]}"},
    {"tensordot", "self=[M,K] other=[K,N] dims_self=[1] dims_other=[0]"},
    {"einsum", "equation=ij,jk->ik|ij,jk->ki|ij,jk|ij,kl->lji tensors={[M,K];[K,N]} path=None"},
    {"linear* *_linear", "input/self/x=[*B,I] weight=[O,I] bias=[O] grad_output=[*B,O]"},
    {"bilinear", "input1=[*B,I] input2=[*B,J] weight=[O,I,J] bias=[O]"},
    {"_trilinear", "i1=[N,I] i2=[O,I,J] i3=[N,J] expand1=[1,3] expand2=[0] expand3=[1,2] "
                   "sumdim=[2,3] unroll_dim=1"},
    {"_compute_linear_combination", "input=[K,*B] coefficients=[M,K]"},
    {"_int_mm", "self=i8[M,K] mat2=i8[K,N]"},
    {"_scaled_mm", "self=f8e4m3fn[16*M,16] mat2=f8e4m3fn[16,16] scale_a/scale_b=f32[1]:1 "
                   "bias/scale_result=None out_dtype=bf16|f32"},
    {"_scaled_mm_v2",
     "self=f8e4m3fn[16*M,16] mat2=f8e4m3fn[16,16] scale_a/scale_b={f32[1]} bias=None "
     "out_dtype=bf16|f32 recipe_a/recipe_b/swizzle_a/swizzle_b=[0] contraction_dim=[]"},
    {"_grouped_mm", "self=[G,8,8] mat2=[G,8,8] offs/bias/out_dtype=None"},
    {"_weight_int8pack_mm", "self=[M,16] mat2=i8[4*N,16] scales=[4*N]"},
    {"_convert_weight_to_int4pack*", "self=i32[16,32] innerKTiles=2"},
    {"_weight_int4pack_mm*", "self=[M,32] mat2=u8[16,16] qGroupSize=32 qScaleAndZeros=[1,16,2]"},

    // Linear algebra.
    {"linalg_* _linalg_* *cholesky* *det inverse pinverse matrix_* *solve lu_* _lu_* qr svd geqrf",
     "self/A/input/input2/LU/LU_data/LD/grad=[*B,N,N]:definite B/b/other=[*B,N,N] "
     "pivots/LU_pivots=i32[*B,N]:1..N dims=None"},
    {"linalg_qr linalg_lu* *svd* *lstsq *pinv* *norm geqrf qr linalg_matrix_rank",
     "self/A=[*B,M,N] b=[*B,M,K] mode=reduced|complete|r"},
    {"*solve*", "A/LU/LD/LU_data/input2=[*B,N,N]:definite self/B=[*B,N,K] "
                "pivots/LU_pivots=i32[*B,N]:1..N"},
    {"*householder_product orgqr ormqr", "input/self=[*B,N+K,N] tau/input2=[*B,N] "
                                         "input3=[*B,N+K,M] left=True"},
    {"linalg_tensorinv", "self=[N,N]:definite ind=1"},
    {"linalg_tensorsolve", "self=[N,N]:definite other=[N] dims=None"},
    {"*matrix_norm nuclear_norm frobenius_norm", "self=[*B,M,N] dim=[-2,-1]|[-1,-2]"},
    {"_linalg_check_errors", "info=i32[]:0"},

    // Convolutions, pooling and resampling.
    {"conv1d conv2d conv3d *convolution* *_conv1d *_conv2d *_conv3d",
     "input/self/x=[N,G*I,*S] weight=[G*O,I,*K] bias=[G*O] groups=G transposed=False dilation=1"},
    {"*conv1d* *conv2d* *conv3d* *conv_dilated* *conv_depthwise* *convolution*",
     "input/self/x=[N,I,*S] weight=[O,I,*K] bias=[O] groups=1 transposed=False dilation=1"},
    {"*conv_transpose* *convolution",
     "input/self=[N,I,*S] weight=[I,O,*K] bias=[O] groups=1 transposed=True padding=0"},
    {"_convolution_double_backward",
     "self/ggI=[N,I,H+1,W+1] weight/ggW=[O,I,2,2] ggb=[O] gO=[N,O,H,W] stride/dilation=[1,1] "
     "padding/output_padding=[0,0] groups=1 transposed=False"},
    {"conv_tbc*", "self=[T+2,N,I] weight=[1..3,I,O] bias=[O] pad=0..1"},
    {"*deform_conv2d*", "input=[N,I,H+1,W+1] weight=[O,I,2,2] offset=[N,8,H,W] mask=[N,4,H,W] "
                        "bias=[O] stride_h/stride_w/dilation_h/dilation_w/groups/offset_groups=1 "
                        "pad_h/pad_w=0 grad=[N,O,H,W]"},
    {"*pool* *_pad1d* *_pad2d* *_pad3d* im2col", "self/input/x=[N,C,*S]|[N,C,*S]|[C,*S]"},
    {"fractional_max_pool*", "self=[N,C,*S] kernel_size/output_size=1..2 "
                             "random_samples=[N,C,2]:unit|[N,C,3]:unit"},
    {"fractional_max_pool2d_backward",
     "self=[N,C,H+3,W+3] grad_output=[N,C,2,2] indices=i64[N,C,2,2]:0..3 "
     "kernel_size/output_size=2"},
    {"max_unpool*", "self=[N,C,*K] indices=i64[N,C,*K]:0..2 output_size=[*S] stride=1 padding=0"},
    {"col2im", "self=[N,C*4,H*W]|[C*4,H*W] output_size=[H+1,W+1] kernel_size=2 dilation/stride=1 "
               "padding=0"},
    {"*upsample* *interpolate*", "self/input/x=[N,C,*S] grad_output=[N,C,*O] input_size=[N,C,*S] "
                                 "output_size=[*O] scale_factors=None"},
    {"*upsample*", "self/input=[N,C,*S] output_size=None scale_factors=2|0.5|1.5"},
    {"*grid_sampler*", "input=[N,C,H,W] grid=[N,I,J,2]:unit grad_output=[N,C,I,J]"},
    {"grid_sampler grid_sampler_3d*",
     "input=[N,C,E,H,W] grid=[N,I,J,K,3]:unit interpolation_mode=0..1"},
    {"affine_grid*", "theta=[N,2,3] size=[N,C,H,W] grad=[N,H,W,2]"},
    {"affine_grid*", "theta=[N,3,4] size=[N,C,E,H,W] grad=[N,E,H,W,3]"},
    {"pixel_shuffle", "self=[*B,C*F*F,H,W] upscale_factor=F"},
    {"pixel_unshuffle", "self=[*B,C,H*F,W*F] downscale_factor=F"},
    {"*channel_shuffle", "self=[N,G*C,*S] groups=G"},
    {"*roi_*", "input=[N+1,4*C,H,W] rois=[K,5]:0..1 pooled_height/pooled_width=1..2"},
    {"*nms", "dets/boxes=[K,4] scores=[K]"},

    // Normalisation.
    {"*batch_norm* *instance_norm*",
     "input/x/grad_out/grad_output=[N+1,C,*S]|[N+1,C,*S]|[N+1,C] reserve/reservedSpace=u8[0] "
     "weight/bias/mean/var/running_mean/running_var=[C] impl_index=0"},
    {"*layer_norm* *rms_norm*", "input/x/grad_out=[*B,*Y] normalized_shape/weight/bias=[*Y]"},
    {"*group_norm*", "input/x/grad_out=[N,G*I,*S] weight/bias=[G*I] N=N C=G*I HxW=#S "
                     "group/num_groups=G mean/rstd=[N,G]"},
    {"_weight_norm*", "v/grad_w/saved_v=[N,C] g/saved_g/saved_norms=[N,1] dim=0"},
    {"prelu", "self=[N,C,*B] weight=[C]|[1]"},
    {"glu*", "self/x/dx/grad_x=[*B,2*H] grad_output/glu/grad_glu/dgrad_glu=[*B,H] dim=-1"},

    // Losses and distances.
    {"nll_loss nll_loss_* cross_entropy* multi_margin_loss*",
     "self=[N,C] target=i64[N]:0..C-1 weight=[C] p=1|2"},
    {"nll_loss2d* nll_loss_nd cross_entropy*",
     "self=[N,C,H,W] target=i64[N,H,W]:0..C-1 weight=[C]"},
    {"multilabel_margin_loss*", "self=[N,C] target=i64[N,C]:-1..C-1 is_target=[N,C]:0..1"},
    {"binary_cross_entropy*", "self/target=[*X]:unit weight/pos_weight=[*X]"},
    {"cosine_embedding_loss", "input1/input2=[N,C] target=[N]:1"},
    {"*ctc_loss*", "log_probs=[T+2,2,C+1] targets=i64[2,2]:1..C input_lengths=[T+2,T+1] "
                   "target_lengths=[2,1] blank=0"},
    {"*ctc_loss*", "log_probs=[T+2,N,C+1] targets=i64[N,2]:1..C input_lengths=i64[N]:T+2 "
                   "target_lengths=i64[N]:1..2 blank=0"},
    {"_ctc_loss_backward",
     "grad/neg_log_likelihood=[2] log_probs=[T+2,2,C+1] log_alpha=[2,T+2,5] "
     "targets=i64[2,2]:1..C input_lengths=i64[2]:T+2|[T+2,T+1] target_lengths=i64[2]:2|[2,1]"},
    {"*cdist* _euclidean_dist", "x1=[*B,M,K] x2=[*B,N,K] grad_output/cdist=[*B,M,N]"},
    {"*pdist*", "self=[N,K]"},

    // Indexing.
    {"gather* scatter* take_along_dim", "index/indices=i64[*X]:0..D-1"},
    {"index_add index_copy index_reduce index_fill index_select*", "index=i64[D]:0..D-1"},
    {"index *index_put* _unsafe_index _unsafe_masked_index*",
     "self=[N,*B] indices={i64[I]:0..N-1}|{b8[N]} values=[]|[*B] mask=b8[]|b8[1]"},
    {"cummaxmin_backward _cummax_helper _cummin_helper", "indices=i64[*X]:0..D-1 grad/values=[*X]"},
    {"put take", "index=i64[*Y]:0..#X-1 source=[*Y]"},
    {"select_scatter", "src=[*R]"},
    {"diagonal_scatter", "self=[N,N] src=[N] offset=0 dim1=0 dim2=1"},
    {"as_strided*", "self=[N*C+2] size/src=[N,C] stride=[C,1]|[1,N]|[0,1]"},
    {"*empty_strided _reshape_alias*", "self/size=[N,C] stride=[C,1]|[1,N]"},
    {"empty_permuted", "size=[N,C,H] physical_layout=[0,1,2]|[2,0,1]|[1,0,2]"},
    {"unflatten", "self=[*B,H*W] dim=-1 sizes=[H,W]|[-1,W]"},
    {"unflatten_dense_tensors", "flat=[N+M*K] tensors={[N];[M,K]}"},
    {"movedim moveaxis", "self=[N,C,*B] source=[0,1]|[-1,0] destination=[1,0]|[0,-1]"},
    {"view_as_complex*", "self=[*B,2]"},
    {"_reshape_from_tensor", "shape=i64[1]:#X"},
    {"_reshape_from_tensor", "self=[]|[1] shape=i64[0]"},
    {"tensor_split", "tensor_indices_or_sections=i64[]:1..3|i64[I]:0->D|i64[0]"},
    {"embedding embedding_renorm", "weight/self=[N,E] indices=i64[*Y]:0..N-1 padding_idx=-1"},
    {"*embedding_bag*", "weight=[N,E] indices=i64[I]:0..N-1 offsets=i64[A]:0->I grad=[A,E] "
                        "per_sample_weights=None|None|[I] offset2bag=i64[I]:0->A-1 num_weights=N "
                        "bag_size=i64[A]:1 maximum_indices=i64[A,E]:0..N-1 sparse=False"},
    {"embedding_backward embedding_dense_backward",
     "grad/grad_output=[*Y,E] indices=i64[*Y]:0..N-1 num_weights=N sparse=False"},
    {"*segment_reduce*", "data=[2*I,*B] lengths=i64[I]:2 indices/offsets=None axis=0 "
                         "grad/output=[I,*B] reduce=sum|mean|max|min|prod"},
    {"searchsorted", "sorted_sequence=[N]:0->9 sorter=None|i64[N]:0->N-1"},
    {"one_hot bincount", "self=i64[N]:0..3 num_classes=-1|4 weights=[N]"},
    {"repeat_interleave", "repeats=i64[D]:0..2|1..2 output_size=None"},
    {"_convert_indices_from_*", "self/col_indices=i64[I]:0->N-1 size=N crow_indices=i64[N+1]:0->I"},
    {"*histogramdd*", "self=[N,2] bins=[2,3]|{[3]:0->6;[2]:0->6}|2 range=None weight=[N]"},
    {"histogram", "bins=[I+1]:0->9|1..4 range=None weight=[*X]"},
    {"*jagged*", "values=[2*N,E] dense=[N,2,E] offsets={i64[N+1]:0->2*N} max_lengths=[2] "
                 "total_L=None"},

    // The parts of nested and sparse tensors.
    {"_nested_from_padded _nested_tensor_from_mask*",
     "padded/t=[N,L,E] mask=b8[N,L]:1 cpu_nested_shape_example=i64[N,2]:1 "
     "fuse_transform_0213=False"},
    {"_nested_view_from_buffer*", "self=[2*N] nested_size=i64[N,1]:2 nested_strides=i64[N,1]:1 "
                                  "offsets=i64[N]:0->2*N-2"},
    {"*sparse_coo_tensor*",
     "indices=i64[2,K]:0..N-1 values=[K] size=[N,N] sparse_dim=2 dense_dim=0 "
     "layout/is_coalesced=None"},
    {"*sparse_csr_tensor* *sparse_csc_tensor*",
     "crow_indices/ccol_indices=i64[N+1]:0->N "
     "col_indices/row_indices=i64[N]:0..N-1 values=[N] size=[N,N] layout=None"},
    {"*sparse_bsr_tensor* *sparse_bsc_tensor*",
     "crow_indices/ccol_indices=i64[N+1]:0->N "
     "col_indices/row_indices=i64[N]:0..N-1 values=[N,2,2] size=[2*N,2*N] layout=None"},
    {"*sparse_compressed_tensor*",
     "compressed_indices=i64[N+1]:0->N plain_indices=i64[N]:0..N-1 values=[N] size=[N,N] "
     "layout=sparse_csr|sparse_csc nnz=N dense_dim=0 blocksize=[] index_dtype=i32|i64"},
    {"*sparse_coo_tensor* sparse_csr_tensor sparse_csc_tensor",
     "indices=i64[2,0] crow_indices/ccol_indices=i64[N+1]:0 col_indices/row_indices=i64[0] "
     "values=f32[0] size=[N,N] dtype/layout/is_coalesced=None"},
    {"sparse_bsr_tensor sparse_bsc_tensor",
     "crow_indices/ccol_indices=i64[N+1]:0 col_indices/row_indices=i64[0] values=f32[0,2,2] "
     "size=[2*N,2*N] dtype/layout=None"},
    {"_validate_compressed*", "compressed_idx=i64[N+1]:0->N plain_idx=i64[N]:0 cdim/dim/nnz=N"},
    {"_spdiags", "diagonals=[K,N] offsets=i64[K]:0->K-1 shape=[N,N] layout=None"},

    // Signals.
    {"gradient", "self=[N+2] spacing={[N+2]:0->4*N+4}|1..2 dim=0|[0]"},
    {"_fft_c2c _fft_c2r", "self=c64[*B,H+1] dim=[0] last_dim_size=2*H"},
    {"stft", "self=[16]|[N,16] n_fft=4|8 hop_length=1..2 win_length/window=None "
             "return_complex=True|False"},
    {"istft", "self=c64[3,T+1]|c64[N,3,T+1] n_fft=4 hop_length=1..2 win_length/window/length=None "
              "return_complex=False"},

    // Sequences and attention.
    {"*attention* *attn* *sdp*",
     "query/q/grad_out/out=[N,H,L,E] key/value/k/v=[N,H,M,E] logsumexp=f32[N,H,L] "
     "attn_mask/attn_bias/mask=None|[L,M] dropout_p=0 dropout_mask=None"},
    {"*multi_head_attention _transformer_encoder* _transform_bias*",
     "query/key/value/src=[N,L,2*E] embed_dim=2*E num_head/num_heads=1..2 qkv=[N,L,6*E] "
     "qkv_weight=[6*E,2*E] qkv_bias=[6*E] proj_weight/ffn_weight_1/ffn_weight_2=[2*E,2*E] "
     "proj_bias/norm_weight_1/norm_bias_1/norm_weight_2/norm_bias_2/ffn_bias_1/ffn_bias_2=[2*E] "
     "mask/mask_type=None"},
    {"rnn_tanh* rnn_relu*", "input=[N,I] hx=[N,H] w_ih=[H,I] w_hh=[H,H] b_ih/b_hh=[H]"},
    {"gru_cell", "input=[N,I] hx=[N,H] w_ih=[3*H,I] w_hh=[3*H,H] b_ih/b_hh=[3*H]"},
    {"lstm_cell", "input=[N,I] hx={[N,H];[N,H]} w_ih=[4*H,I] w_hh=[4*H,H] b_ih/b_hh=[4*H]"},
    {"rnn_tanh rnn_relu", "input=[N,N,I] data=[2*N,I] batch_sizes=i64[2]:N hx=[1,N,H] num_layers=1 "
                          "params={[H,I];[H,H];[H];[H]} has_biases=True bidirectional=False"},
    {"gru", "input=[N,N,I] data=[2*N,I] batch_sizes=i64[2]:N hx=[1,N,H] num_layers=1 "
            "params={[3*H,I];[3*H,H];[3*H];[3*H]} has_biases=True bidirectional=False"},
    {"lstm", "input=[N,N,I] data=[2*N,I] batch_sizes=i64[2]:N hx={[1,N,H];[1,N,H]} num_layers=1 "
             "params={[4*H,I];[4*H,H];[4*H];[4*H]} has_biases=True bidirectional=False"},
    {"mkldnn_rnn_layer", "input=[T,N,I] weight0=[4*H,I] weight1=[4*H,H] weight2/weight3=[4*H] "
                         "hx_/cx_=[N,H] batch_sizes=[] mode=2 hidden_size=H num_layers=1"},
    {"mkldnn_rnn_layer_backward",
     "input=f32[T,N,I] weight1=[4*H,I] weight2=[4*H,H] weight3/weight4=[4*H] "
     "hx_/cx_tmp/hy_/cy_/grad_hy/grad_cy=[N,H] output/grad_output=[T,N,H] batch_sizes=[] mode=2 "
     "hidden_size=H num_layers=1 has_biases/train=True workspace=u8[60000]"},
    {"*gru_cell_backward", "grad_hy/hx=[N,H] input_gates/hidden_gates=[N,3*H] "
                           "input_bias/hidden_bias=[3*H]"},
    {"*lstm_cell_backward", "grad_hy/grad_cy/cx/cy=[N,H] input_gates/hidden_gates=[N,4*H] "
                            "input_bias/hidden_bias=[4*H]"},
    {"_pack_padded_sequence* _pad_packed_sequence",
     "input/input_size=[N,N,I] lengths=i64[N]:N data/grad=[N*N,I] batch_sizes=i64[N]:N "
     "total_length=N"},
    {"_pack_padded_sequence_backward", "grad=[0,I] input_size=[N,N,I] batch_sizes=i64[0]"},

    // Training and quantisation.
    {"_fused_adam* _fused_adagrad _fused_sgd",
     "state_steps=f32[]:1 grad_scale=None|f32[1]:1 amsgrad=True momentum=0.5"},
    {"_amp_*", "found_inf/inv_scale=f32[1]:1 growth_tracker=i32[1]"},
    {"_amp_update_scale", "self/found_inf=f32[1] growth_tracker=i32[1]"},
    {"_foreach_addc*", "scalars=f32[L]|1..3"},
    {"*per_channel*", "scale/scales=f32[D]:unit zero_point/zero_points=i32[D]:0|f32[D]:0"},
    {"*per_tensor* *moving_avg_obs*",
     "scale/running_min/running_max=f32[1]:unit zero_point=i32[1]:0|f32[1]:0|0 ch_axis=0 "
     "observer_on/fake_quant_on/fake_quant_enabled=i64[1]:0..1 per_row_fake_quant=False"},
    {"_dyn_quant_pack*",
     "weights=u8[N,16] scales_zeros=f32[N,1] bias=None block_size/in_features=32 out_features=N"},
    {"_dyn_quant_matmul*",
     "inp=f32[M,32] packed_weights=f32[17*N] block_size/in_features=32 out_features=N"},
    {"_rowwise_prune", "weight=[N,C] mask=b8[N] compressed_indices_dtype=i32|i64"},
    {"_rowwise_prune", "weight=[0,C] mask=b8[0] compressed_indices_dtype=i32|i64"},
    {"fbgemm_pack_quantized_matrix", "input=i8[0,N]|i8[K,N] K=0|K N=N"},
    {"_sobol_engine_*", "quasi=i64[N] self=i64[N]|i64[N,30] sobolstate=i64[N,30] dimension=N "
                        "ltm=i64[N,30,30] dtype=f32|f64"},
    {"_sobol_engine_draw _sobol_engine_ff",
     "quasi/self=i64[0] sobolstate=i64[0,30] dimension/n=0 dtype=f32|f64"},
    {"_sobol_engine_scramble", "self=i64[0,30] ltm=i64[0,30,30] dimension=0"},
    {"_philox_*", "key=u64[2]"},
};

const int mf_recipe_count = MF_COUNT(mf_recipes);
