#include "harness/backend/answer.h"

const char *mf_status_name(mf_status status) {
    static const char *const names[] = {
        [MF_OK] = "ok",
        [MF_INVALID] = "error",
        [MF_INVALID_CONTENTS] = "error",
        [MF_TOO_LARGE] = "error",
        [MF_UNSUPPORTED] = "unsupported",
        [MF_DATA_DEPENDENT] = "data-dependent",
        [MF_NO_DECOMPOSITION] = "no-decomposition",
        [MF_GRAPH_BREAK] = "graph-break",
        [MF_RECOMPILES] = "recompiles",
        [MF_OWN_FAILURE] = "own-failure",
        [MF_CRASH] = "crash",
        [MF_HANG] = "hang",
    };
    return names[status];
}

static const mf_observed *first_seen(const mf_answer *answer, mf_ref ref) {
    if (ref.is_input)
        return answer->inputs ? &answer->inputs[ref.index] : NULL;
    if (ref.index >= answer->step_count)
        return NULL;
    const mf_step *step = &answer->steps[ref.index];
    for (int i = 0; i < step->output_count; i++) {
        if (step->outputs[i].item == ref.item && step->outputs[i].subitem == ref.subitem)
            return &step->outputs[i];
    }
    return NULL;
}

const mf_observed *mf_answer_lookup(const mf_answer *answer, mf_ref ref, int call) {
    int made = ref.is_input ? -1 : ref.index;
    for (int i = (int)mf_min(call, answer->step_count) - 1; i > made; i--) {
        const mf_step *step = &answer->steps[i];
        for (int k = 0; k < step->operand_count; k++) {
            if (mf_ref_equal(step->operands[k].ref, ref))
                return mf_operand_now(&step->operands[k]);
        }
    }
    return first_seen(answer, ref);
}

bool mf_observed_same_metadata(const mf_observed *a, const mf_observed *b) {
    if (a->dtype != b->dtype || a->rank != b->rank || a->storage != b->storage ||
        !mf_device_same(a->device, b->device) || !mf_size_same(a->offset, b->offset))
        return false;
    for (int d = 0; d < a->rank; d++) {
        if (!mf_size_same(a->sizes[d], b->sizes[d]) || !mf_size_same(a->strides[d], b->strides[d]))
            return false;
    }
    return true;
}

bool mf_takes_components(const mf_step *step) {
    for (int k = 0; k < step->operand_count; k++) {
        if (mf_has_components(step->operands[k].before))
            return true;
    }
    return false;
}

bool mf_involves_sparse(const mf_step *step) {
    bool found = false;
    for (int k = 0; k < step->operand_count; k++)
        found |= mf_is_sparse(step->operands[k].before);
    for (int i = 0; i < step->output_count; i++)
        found |= mf_is_sparse(&step->outputs[i]);
    return found;
}

// A symbolic size counts as 1, since nothing compares these strides.
void mf_set_dense_strides(mf_arena *arena, mf_observed *sparse) {
    mf_size *strides = MF_NEW_ARRAY(arena, mf_size, sparse->rank);
    int64_t stride = 1;
    for (int d = sparse->rank - 1; d >= 0; d--) {
        strides[d] = mf_int(stride);
        int64_t size = mf_size_is_int(sparse->sizes[d]) ? mf_max(1, sparse->sizes[d].value) : 1;
        if (__builtin_mul_overflow(stride, size, &stride))
            stride = 0;
    }
    sparse->strides = strides;
    sparse->offset = mf_int(0);
}

int64_t mf_observed_numel(const mf_observed *tensor) {
    int64_t numel = 1;
    bool overflow = false;
    for (int d = 0; d < tensor->rank; d++) {
        if (tensor->sizes[d].value == 0)
            return 0;
        overflow |= __builtin_mul_overflow(numel, tensor->sizes[d].value, &numel);
    }
    return overflow ? INT64_MAX : numel;
}

mf_input mf_observed_to_input(const mf_observed *tensor) {
    mf_input input = {.dtype = tensor->dtype,
                      .device = tensor->device,
                      .rank = tensor->rank,
                      .shares = MF_OWN_STORAGE,
                      .requires_grad = tensor->requires_grad,
                      .offset = tensor->offset.value};
    for (int d = 0; d < tensor->rank; d++) {
        input.sizes[d] = tensor->sizes[d].value;
        input.strides[d] = tensor->strides[d].value;
    }
    return input;
}

bool mf_observed_broadcast(const mf_observed *a, const mf_observed *b) {
    bool expands = false;
    for (int back = 1; back <= a->rank || back <= b->rank; back++) {
        int64_t x = back <= a->rank ? a->sizes[a->rank - back].value : 1;
        int64_t y = back <= b->rank ? b->sizes[b->rank - back].value : 1;
        if (x != y && x != 1 && y != 1)
            return false;
        expands |= x != y;
    }
    return expands && a->rank > 0 && b->rank > 0;
}

mf_observed mf_observe_input(mf_arena *arena, const mf_case *c, int index) {
    const mf_input *input = &c->inputs[index];
    mf_size *dims = mf_arena_alloc(arena, 2 * sizeof *dims * (size_t)input->rank);
    for (int d = 0; d < input->rank; d++) {
        dims[d] = mf_int(input->sizes[d]);
        dims[input->rank + d] = mf_int(input->strides[d]);
    }
    return (mf_observed){.kind = MF_OBSERVED_TENSOR,
                         .item = MF_WHOLE,
                         .subitem = MF_WHOLE,
                         .dtype = input->dtype,
                         .device = input->device,
                         .requires_grad = input->requires_grad,
                         .rank = input->rank,
                         .storage = 1 + (input->shares == MF_OWN_STORAGE ? index : input->shares),
                         .sizes = dims,
                         .strides = dims + input->rank,
                         .offset = mf_int(input->offset)};
}

static mf_observed *clone_observed(mf_arena *arena, const mf_observed *source, int count) {
    if (!source)
        return NULL;
    mf_observed *copies = mf_arena_copy(arena, source, sizeof *source * (size_t)count);
    for (mf_observed *copy = copies; copy < copies + count; copy++) {
        copy->description = mf_arena_strdup(arena, copy->description);
        if (copy->kind != MF_OBSERVED_TENSOR)
            continue;
        copy->sizes = mf_arena_copy(arena, copy->sizes, sizeof(mf_size) * (size_t)copy->rank);
        copy->strides = mf_arena_copy(arena, copy->strides, sizeof(mf_size) * (size_t)copy->rank);
        if (copy->elements)
            copy->elements =
                mf_arena_copy(arena, copy->elements,
                              (size_t)(mf_observed_numel(copy) * mf_dtypes[copy->dtype].size));
    }
    return copies;
}

mf_answer *mf_answer_clone(mf_arena *arena, const mf_case *c, const mf_answer *answer) {
    mf_answer *copy = MF_NEW(arena, mf_answer);
    copy->inputs = clone_observed(arena, answer->inputs, c->input_count);
    copy->step_count = answer->step_count;
    copy->steps = mf_arena_copy(arena, answer->steps, sizeof(mf_step) * (size_t)answer->step_count);
    for (mf_step *step = copy->steps; step < copy->steps + copy->step_count; step++) {
        step->message = mf_arena_strdup(arena, step->message);
        step->faults = NULL;
        step->fault_count = 0;
        step->outputs = clone_observed(arena, step->outputs, step->output_count);
        step->operands =
            mf_arena_copy(arena, step->operands, sizeof(mf_operand) * (size_t)step->operand_count);
        for (int k = 0; k < step->operand_count; k++) {
            step->operands[k].before = clone_observed(arena, step->operands[k].before, 1);
            step->operands[k].after = clone_observed(arena, step->operands[k].after, 1);
        }
    }
    return copy;
}
