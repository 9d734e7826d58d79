// Edits that several passes share.
#include "harness/triage/shrink/shrinker.h"

// Sorts the dims by stride, innermost first. Among equal strides, dims of size 1 and later dims are
// inner, as in a contiguous tensor.
static void order_dims(const mf_input *input, int *order) {
    for (int dim = input->rank - 1, count = 0; dim >= 0; dim--, count++) {
        int at = count;
        for (; at > 0; at--) {
            int other = order[at - 1];
            bool tie = input->strides[other] == input->strides[dim];
            if (tie ? input->sizes[dim] > 1 || input->sizes[other] <= 1
                    : input->strides[other] < input->strides[dim])
                break;
            order[at] = other;
        }
        order[at] = dim;
    }
}

static int64_t span(int64_t stride, int64_t size) {
    int64_t product;
    return __builtin_mul_overflow(stride, mf_max(size, 1), &product) ? INT64_MAX : product;
}

// Recomputes the strides for the new sizes. Each stays of the same kind: zero, dense, leaving a
// gap, or overlapping the dims inside it.
static void restride(const mf_input *old, mf_input *input) {
    int order[MF_MAX_RANK];
    order_dims(old, order);
    int64_t old_dense = 1, dense = 1;
    for (int i = 0; i < old->rank; i++) {
        int d = order[i];
        int64_t was = old->strides[d],
                gap = mf_min(was - old_dense, mf_min(dense, INT64_MAX - dense));
        input->strides[d] = gap >= 0 ? dense + gap : mf_min(was, mf_max(1, dense - 1));
        if (was == 0 || (old->sizes[d] <= 1 && gap != 0))
            continue;
        old_dense = span(was, old->sizes[d]);
        dense = span(input->strides[d], input->sizes[d]);
    }
}

static const mf_scalar *crop_contents(mf_arena *arena, const mf_input *old, int dim, int64_t size) {
    int64_t numel = mf_input_numel(old), old_size = old->sizes[dim], inner = 1;
    if (!old->contents || numel <= 0 || size == 0 || size > old_size)
        return NULL;
    for (int d = dim + 1; d < old->rank; d++)
        inner *= old->sizes[d];
    mf_scalar *contents =
        mf_arena_alloc(arena, sizeof *contents * (size_t)(numel / old_size * size));
    for (int64_t i = 0, kept = 0; i < numel; i++) {
        if (i / inner % old_size < size)
            contents[kept++] = old->contents[i];
    }
    return contents;
}

void mf_resize_dim(mf_arena *arena, mf_input *input, int dim, int64_t size) {
    mf_input old = *input;
    if (old.sizes[dim] == size)
        return;
    input->sizes[dim] = size;
    if (mf_input_has_default_strides(&old))
        mf_set_shape(input, input->rank, input->sizes);
    else
        restride(&old, input);
    input->contents = crop_contents(arena, &old, dim, size);
}

void mf_drop_dim(mf_arena *arena, mf_input *input, int dim) {
    mf_resize_dim(arena, input, dim, 1);
    input->rank--;
    for (int d = dim; d < input->rank; d++) {
        input->sizes[d] = input->sizes[d + 1];
        input->strides[d] = input->strides[d + 1];
    }
}

void mf_pack_strides(mf_input *input) {
    int order[MF_MAX_RANK];
    order_dims(input, order);
    int64_t dense = 1;
    for (int i = 0; i < input->rank; i++) {
        input->strides[order[i]] = dense;
        dense = span(dense, input->sizes[order[i]]);
    }
}

void mf_set_shape(mf_input *input, int rank, const int64_t *sizes) {
    mf_input plain = mf_input_contiguous(input->dtype, rank, sizes);
    input->rank = rank;
    input->contents = NULL;
    memcpy(input->sizes, plain.sizes, sizeof plain.sizes);
    memcpy(input->strides, plain.strides, sizeof plain.strides);
}

static void collect(mf_arena *arena, mf_numbers *numbers, mf_value *value, const char *argument) {
    for (int i = 0; value->kind == MF_VALUE_LIST && i < value->count; i++)
        collect(arena, numbers, &value->items[i], argument);
    if (!mf_value_is_number(value))
        return;
    numbers->items =
        mf_arena_grow(arena, numbers->items, numbers->count, &numbers->capacity, sizeof(mf_number));
    numbers->items[numbers->count++] = (mf_number){value, argument};
}

mf_numbers mf_numbers_of(mf_arena *arena, const mf_case *c) {
    mf_numbers numbers = {0};
    for (const mf_call *call = c->calls; call < c->calls + c->call_count; call++) {
        for (int a = 0; a < call->arg_count; a++)
            collect(arena, &numbers, &call->args[a],
                    call->misfit ? "" : call->op->schema.arguments[a].name);
    }
    return numbers;
}
