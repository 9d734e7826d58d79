// Memoized unbacked symbols. Each storage keeps a list of them until it is written to.
#include "kernels/dynamic/memo.h"

typedef struct memo {
    const mf_fake_tensor *view; // a copy, since in-place views change the original
    mf_meta_memo_kind kind;
    int dim;
    mf_size symbol;
    const struct memo *older;
} memo;

static bool is_same_view(const mf_fake_tensor *a, const mf_fake_tensor *b) {
    bool same = a->dtype == b->dtype && a->rank == b->rank && mf_size_same(a->offset, b->offset);
    for (int d = 0; same && d < a->rank; d++)
        same = mf_size_same(a->sizes[d], b->sizes[d]) && mf_size_same(a->strides[d], b->strides[d]);
    return same;
}

mf_size mf_meta_memoized_symbol(mf_meta_call *call, const mf_fake_tensor *tensor,
                                mf_meta_symbol_spec spec) {
    for (const memo *m = tensor->storage->memo; m; m = m->older)
        if (m->kind == spec.kind && m->dim == spec.dim && is_same_view(m->view, tensor))
            return m->symbol;
    memo *newest = MF_NEW(call->frame->arena, memo);
    *newest = (memo){mf_meta_alias(call, tensor), spec.kind, spec.dim,
                     mf_new_unbacked(call->frame->shapes, NULL, spec.low, spec.high),
                     tensor->storage->memo};
    tensor->storage->memo = newest;
    return newest->symbol;
}

mf_size mf_meta_count_nonzero(mf_meta_call *call, const mf_fake_tensor *tensor) {
    mf_meta_symbol_spec spec = {MF_META_NONZERO_COUNT, -1, mf_int(0), mf_meta_numel(tensor)};
    return mf_meta_memoized_symbol(call, tensor, spec);
}
