// Shrinks sparse operands, whose indices and values must change together with their sizes.
#include "harness/generate/families/shapes.h"
#include "harness/generate/sparse_operands.h"
#include "harness/triage/shrink/shrinker.h"

// The fewest elements that can be out of order or repeated.
enum { FEW_STORED = 2 };

typedef struct {
    int64_t from, to; // a size to replace everywhere; equal to change none
    int64_t most_stored;
    bool drops_dim; // the first
    bool uses_f32;
} sparse_edit;

static void edit_shape(mf_sparse_plan *plan, sparse_edit edit) {
    for (int d = 0; d < plan->shape.rank; d++)
        plan->shape.sizes[d] = plan->shape.sizes[d] == edit.from ? edit.to : plan->shape.sizes[d];
    if (edit.drops_dim && plan->layout == MF_SPARSE_COO && plan->sparse_dims > 1) {
        plan->shape = mf_shape_without(plan->shape, 0);
        plan->sparse_dims--;
    }
}

static bool try_edit(mf_shrinker *s, sparse_edit edit) {
    mf_case *draft = mf_draft(s);
    mf_sparse_plan *plans = MF_NEW_ARRAY(&s->drafts, mf_sparse_plan, draft->call_count);
    for (int i = 0; i < draft->call_count; i++) {
        if (!mf_read_sparse_plan(draft, &draft->calls[i], &plans[i]))
            plans[i].layout = MF_STRIDED;
    }
    for (mf_input *input = draft->inputs; input < draft->inputs + draft->input_count; input++) {
        for (int d = 0; d < input->rank && edit.from != edit.to; d++) {
            if (input->sizes[d] == edit.from)
                mf_resize_dim(&s->drafts, input, d, edit.to);
        }
    }
    for (int i = 0; i < draft->call_count; i++) {
        mf_sparse_plan *plan = &plans[i];
        if (plan->layout == MF_STRIDED)
            continue;
        edit_shape(plan, edit);
        plan->stored = mf_min(plan->stored, edit.most_stored);
        plan->dtype = edit.uses_f32 ? MF_F32 : plan->dtype;
        mf_fill_sparse_call(&s->drafts, NULL, draft->calls[i].op->catalogue, draft,
                            &draft->calls[i], plan);
    }
    return mf_try_draft(s, draft);
}

static bool shrink_once(mf_shrinker *s, int call) {
    mf_sparse_plan plan;
    if (!mf_read_sparse_plan(s->best, &s->best->calls[call], &plan))
        return false;
    if (try_edit(s, (sparse_edit){.most_stored = FEW_STORED, .uses_f32 = true}) ||
        try_edit(s, (sparse_edit){.most_stored = FEW_STORED, .drops_dim = true}))
        return true;
    for (int d = 0; d < plan.shape.rank; d++) {
        for (int64_t to = 1; to <= 2 && to < plan.shape.sizes[d]; to++) {
            if (try_edit(s, (sparse_edit){plan.shape.sizes[d], to, FEW_STORED}))
                return true;
        }
    }
    return try_edit(s, (sparse_edit){.most_stored = 1}) ||
           try_edit(s, (sparse_edit){.most_stored = FEW_STORED});
}

void mf_shrink_sparse_operands(mf_shrinker *s) {
    for (int call = 0; call < s->best->call_count; call++) {
        while (call < s->best->call_count && shrink_once(s, call)) {
        }
    }
}
