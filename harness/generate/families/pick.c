// Picks dtypes, sizes and operands, preferring those of earlier calls.
#include "harness/generate/families/builder.h"

mf_dtype_set mf_categories(mf_category low, mf_category high) {
    static const mf_dtype_set sets[] = {MF_SET_BOOL, MF_SET_INTS, MF_SET_FLOATS,
                                        MF_SET_COMPLEX | MF_SET_C32};
    mf_dtype_set set = 0;
    for (int category = (int)low; category <= (int)high; category++)
        set |= sets[category];
    return set;
}

mf_dtype mf_pick_dtype(mf_builder *b, mf_dtype_set allowed) {
    for (int i = 0; i < b->tensor_count; i++) {
        if (!b->tensors[i].taken && mf_dtype_in(b->tensors[i].seen->dtype, allowed))
            return b->tensors[i].seen->dtype;
    }
    return mf_draw_dtype(b->maker, mf_break_rule(b) ? MF_ANY : allowed);
}

static bool reuse_integer(mf_builder *b, int64_t low, int64_t high, int64_t *value) {
    if (b->number_count == 0 || mf_chance(b, 30))
        return false;
    const mf_value *number = &b->numbers[mf_rng_below(b->rng, b->number_count)].seen->scalar;
    if (number->kind != MF_VALUE_INT || number->integer.value < low || number->integer.value > high)
        return false;
    *value = number->integer.value;
    return true;
}

enum { LARGEST_REUSED_SIZE = 12 };

mf_shape mf_pick_shape(mf_builder *b, int min_rank, int max_rank) {
    for (int i = 0; i < b->tensor_count; i++) {
        const mf_observed *seen = b->tensors[i].seen;
        if (!b->tensors[i].taken && seen->rank >= min_rank && seen->rank <= max_rank &&
            seen->dtype == b->dtype)
            return mf_observed_shape(seen);
    }
    mf_shape shape = mf_draw_shape(b->rng, min_rank, max_rank);
    int64_t size;
    if (shape.rank > 0 && reuse_integer(b, 0, LARGEST_REUSED_SIZE, &size))
        shape.sizes[mf_rng_below(b->rng, shape.rank)] = size;
    return shape;
}

int64_t mf_pick_size(mf_builder *b) {
    int64_t size;
    return reuse_integer(b, 0, LARGEST_REUSED_SIZE, &size) ? size : mf_draw_size(b->rng);
}

int64_t mf_pick_between(mf_builder *b, int64_t low, int64_t high) {
    int64_t value;
    return reuse_integer(b, low, high, &value) ? value : mf_rng_between(b->rng, low, high);
}

int64_t mf_pick_nonzero(mf_builder *b, int64_t size) {
    return size > 0 || mf_chance(b, 10) ? size : mf_rng_between(b->rng, 1, 2);
}

mf_shape mf_pick_nonempty(mf_builder *b, mf_shape shape, int first) {
    for (int i = first; i < shape.rank; i++)
        shape.sizes[i] = mf_pick_nonzero(b, shape.sizes[i]);
    return shape;
}

int64_t mf_pick_divisor(mf_builder *b, int64_t size) {
    int64_t divisor = mf_pick_between(b, 1, size);
    while (size % divisor != 0)
        divisor--;
    return divisor;
}

static mf_value ref_to(const mf_earlier_value *earlier) {
    return (mf_value){.kind = MF_VALUE_REF, .ref = earlier->ref};
}

mf_value mf_pick_number(mf_builder *b, mf_dtype dtype) {
    mf_category category = mf_category_of(dtype);
    if (b->number_count > 0 && mf_chance(b, 50) &&
        mf_value_to_scalar(&b->numbers[0].seen->scalar).category <= category)
        return ref_to(&b->numbers[0]);
    if (mf_chance(b, 5))
        category = (mf_category)mf_rng_between(b->rng, MF_BOOLEAN, MF_COMPLEX);
    else if (mf_chance(b, 35))
        category = (mf_category)mf_rng_between(b->rng, MF_INTEGER, category);
    return mf_value_from_scalar(mf_draw_scalar(b->rng, category));
}

static bool has_dtype_and_shape(const mf_observed *seen, mf_dtype dtype, const mf_shape *shape) {
    bool fits = seen->dtype == dtype && seen->rank == shape->rank;
    for (int i = 0; fits && i < shape->rank; i++)
        fits = seen->sizes[i].value == shape->sizes[i];
    return fits;
}

static bool is_expanded(const mf_observed *seen) {
    for (int i = 0; i < seen->rank; i++) {
        if (seen->sizes[i].value > 1 && seen->strides[i].value == 0)
            return true;
    }
    return false;
}

// Draws an input that the call already has, to pass it twice. Returns -1 if it does not fit.
static int repeated_input(mf_builder *b, mf_dtype dtype, const mf_shape *shape) {
    int index = b->first_input + mf_rng_below(b->rng, b->c->input_count - b->first_input);
    const mf_input *input = &b->c->inputs[index];
    bool fits = input->dtype == dtype && input->rank == shape->rank &&
                memcmp(input->sizes, shape->sizes, sizeof(int64_t) * (size_t)shape->rank) == 0;
    return fits ? index : -1;
}

mf_value mf_pick_tensor(mf_builder *b, mf_dtype dtype, mf_shape shape, bool written) {
    for (int i = 0; i < b->tensor_count; i++) {
        mf_earlier_value *earlier = &b->tensors[i];
        if (!has_dtype_and_shape(earlier->seen, dtype, &shape))
            continue;
        bool unlikely = earlier->taken || (written && is_expanded(earlier->seen));
        if (mf_chance(b, unlikely ? 8 : i == 0 ? 100 : 60)) {
            earlier->taken = true;
            return ref_to(earlier);
        }
    }
    int index = -1;
    if (b->c->input_count > b->first_input && mf_chance(b, 6))
        index = repeated_input(b, dtype, &shape);
    if (index < 0)
        index = mf_draw_input(b->maker, b->c, dtype, &shape, written);
    return mf_value_input(index);
}

mf_input *mf_pick_input(mf_builder *b, mf_dtype dtype, mf_shape shape, mf_value *ref) {
    mf_input input = mf_input_contiguous(dtype, shape.rank, shape.sizes);
    // The layout is a writable one, as overlap would overwrite the contents that callers go on to
    // state.
    if (mf_chance(b, 65))
        mf_draw_layout(b->rng, &input, true);
    int index = mf_case_add_input(b->maker->arena, b->c, &input);
    *ref = mf_value_input(index);
    return &b->c->inputs[index];
}

mf_value mf_pick_indices(mf_builder *b, mf_dtype dtype, mf_shape shape, int64_t low, int64_t high) {
    mf_value ref;
    mf_input *input = mf_pick_input(b, dtype, shape, &ref);
    if (mf_chance(b, 15))
        mf_draw_layout(b->rng, input, false);
    mf_draw_contents_between(b->maker, input, low, high);
    return ref;
}

mf_value mf_pick_offsets(mf_builder *b, mf_dtype dtype, int64_t count, int64_t end, bool closed) {
    mf_value ref;
    mf_scalar *contents =
        mf_state_contents(b, mf_pick_input(b, dtype, (mf_shape){1, {count}}, &ref));
    int64_t offset = 0;
    for (int64_t i = 0; i < count; i++) {
        contents[i] = mf_convert(dtype, mf_scalar_int(closed && i + 1 == count ? end : offset));
        offset = mf_rng_between(b->rng, offset, mf_min(offset + 3, end));
    }
    return ref;
}

mf_scalar *mf_state_contents(mf_builder *b, mf_input *input) {
    int64_t count = mf_input_numel(input);
    mf_scalar *contents = MF_NEW_ARRAY(b->maker->arena, mf_scalar, count + 1);
    input->contents = count > 0 ? contents : NULL;
    return contents;
}

mf_input mf_describe_argument(const mf_builder *b, const char *name) {
    mf_ref ref = b->args[mf_parameter_of(b, name) - b->op->schema.arguments].ref;
    for (int i = 0; i < b->tensor_count; i++) {
        if (mf_ref_equal(b->tensors[i].ref, ref))
            return mf_observed_to_input(b->tensors[i].seen);
    }
    return b->c->inputs[ref.index];
}

void mf_pick_order(mf_builder *b, int rank, int64_t *order) {
    for (int i = 0; i < rank; i++) {
        int other = mf_rng_below(b->rng, i + 1);
        order[i] = other == i ? i : order[other];
        order[other] = i;
    }
}
