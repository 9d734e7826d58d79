// Draws input traits, and finds those that a call has.
#include "harness/generate/input_traits.h"

#include "harness/generate/schema/edit.h"

// How often each trait is drawn. An empty or 0-dim tensor hides all bugs about strides, so those
// two are rare.
static const int percent_wanted[MF_INPUT_TRAIT_COUNT] = {
    [MF_INPUT_FIRST_PERMUTED] = 55, [MF_INPUT_OTHER_PERMUTED] = 35, [MF_INPUT_OUT_PERMUTED] = 15,
    [MF_INPUT_CHANNELS_LAST] = 20,  [MF_INPUT_NOT_DENSE] = 20,      [MF_INPUT_OUT_RESIZED] = 60,
    [MF_INPUT_OFFSET] = 15,         [MF_INPUT_EMPTY] = 10,          [MF_INPUT_ZERO_DIM] = 10,
    [MF_INPUT_MIXED_SHAPES] = 25,   [MF_INPUT_MIXED_DTYPES] = 25,   [MF_INPUT_LOW_PRECISION] = 15,
    [MF_INPUT_INTEGRAL] = 12,       [MF_INPUT_COMPLEX] = 10,        [MF_INPUT_FIRST_SMALLER] = 20,
    [MF_INPUT_UNIT_DIM_MOVED] = 25,
};

uint32_t mf_draw_input_traits(mf_rng *rng) {
    uint32_t wanted = 0;
    for (int i = 0; i < MF_INPUT_TRAIT_COUNT; i++)
        wanted |= (uint32_t)mf_rng_percent(rng, percent_wanted[i]) << i;
    return wanted;
}

static bool is_permuted(const mf_input *input) {
    int64_t outer_stride = INT64_MAX;
    for (int dim = 0; dim < input->rank; dim++) {
        if (input->sizes[dim] < 2 || input->strides[dim] == 0)
            continue;
        if (input->strides[dim] > outer_stride)
            return true;
        outer_stride = input->strides[dim];
    }
    return false;
}

// The stride of a size-1 dim addresses nothing, yet it affects rules that sort dims by stride.
static bool has_moved_unit_dim(const mf_input *input) {
    int64_t largest_later = 0;
    for (int dim = input->rank - 1; dim >= 0; dim--) {
        if (input->sizes[dim] == 1 && input->strides[dim] < largest_later)
            return true;
        largest_later = mf_max(largest_later, input->strides[dim]);
    }
    return false;
}

static bool is_dense(const mf_input *input) {
    int64_t span = mf_input_extent(input) / mf_dtypes[input->dtype].size - input->offset;
    return span == mf_input_numel(input);
}

typedef struct trait_scan {
    const mf_case *c;
    const mf_call *call;
    const mf_input *first;
    bool found[MF_INPUT_TRAIT_COUNT];
} trait_scan;

static void scan_operand(mf_value *value, int argument, void *context) {
    trait_scan *s = context;
    if (!value->ref.is_input)
        return;
    const mf_input *input = &s->c->inputs[value->ref.index];
    bool *found = s->found, empty = mf_input_numel(input) == 0;
    bool permuted = !empty && is_permuted(input);
    if (!s->call->misfit && s->call->op->schema.arguments[argument].is_out) {
        found[MF_INPUT_OUT_RESIZED] |= empty && !found[MF_INPUT_EMPTY];
        found[MF_INPUT_OUT_PERMUTED] |= permuted;
        return;
    }
    found[s->first ? MF_INPUT_OTHER_PERMUTED : MF_INPUT_FIRST_PERMUTED] |= permuted;
    found[MF_INPUT_CHANNELS_LAST] |= permuted && input->rank >= 4 && input->strides[1] == 1;
    found[MF_INPUT_NOT_DENSE] |= !empty && !is_dense(input);
    found[MF_INPUT_UNIT_DIM_MOVED] |=
        input->rank >= 3 && mf_input_numel(input) > 1 && has_moved_unit_dim(input);
    found[MF_INPUT_OFFSET] |= input->offset > 0;
    found[MF_INPUT_EMPTY] |= empty;
    found[MF_INPUT_ZERO_DIM] |= input->rank == 0;
    if (s->first) {
        mf_shape shape = mf_shape_of(input), first_shape = mf_shape_of(s->first);
        found[MF_INPUT_MIXED_SHAPES] |= !mf_shape_equal(&shape, &first_shape);
        found[MF_INPUT_FIRST_SMALLER] |= mf_input_numel(input) > mf_input_numel(s->first);
        found[MF_INPUT_MIXED_DTYPES] |= input->dtype != s->first->dtype;
        return;
    }
    s->first = input;
    found[MF_INPUT_LOW_PRECISION] = mf_dtype_in(input->dtype, MF_SET_HALVES);
    found[MF_INPUT_INTEGRAL] = mf_dtypes[input->dtype].category <= MF_INTEGER;
    found[MF_INPUT_COMPLEX] = mf_dtypes[input->dtype].category == MF_COMPLEX;
}

uint32_t mf_input_traits_of(const mf_case *c, int call) {
    trait_scan s = {.c = c, .call = &c->calls[call]};
    mf_call_visit_refs(s.call, scan_operand, &s);
    uint32_t traits = 0;
    for (int i = 0; i < MF_INPUT_TRAIT_COUNT; i++)
        traits |= (uint32_t)s.found[i] << i;
    return traits;
}
