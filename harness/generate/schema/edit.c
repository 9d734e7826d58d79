// Edits of a case that keep it well formed, whatever its sizes.
#include "harness/generate/schema/edit.h"

mf_shape mf_shape_of(const mf_input *input) {
    mf_shape shape = {.rank = input->rank};
    memcpy(shape.sizes, input->sizes, sizeof(int64_t) * (size_t)input->rank);
    return shape;
}

int64_t mf_shape_volume(const mf_shape *shape) {
    int64_t volume = 1;
    for (int i = 0; i < shape->rank; i++)
        volume = mf_min(volume * mf_min(mf_max(shape->sizes[i], 1), INT32_MAX), INT32_MAX);
    return volume;
}

bool mf_shape_equal(const mf_shape *a, const mf_shape *b) {
    return a->rank == b->rank && !memcmp(a->sizes, b->sizes, sizeof(int64_t) * (size_t)a->rank);
}

void mf_edit_order(mf_input *input, const int *order) {
    mf_input dense = *input;
    int64_t stride = 1;
    for (int i = input->rank - 1; i >= 0; i--) {
        dense.strides[order[i]] = stride;
        if (__builtin_mul_overflow(stride, mf_max(input->sizes[order[i]], 1), &stride))
            return;
    }
    if (mf_input_extent(&dense) >= 0)
        *input = dense;
}

void mf_edit_contiguous(mf_input *input) {
    int order[MF_MAX_RANK];
    for (int i = 0; i < input->rank; i++)
        order[i] = i;
    mf_edit_order(input, order);
}

// The dims from the largest stride to the smallest.
static void stride_order(const mf_input *input, int *order) {
    for (int dim = 0; dim < input->rank; dim++) {
        int place = dim;
        for (; place > 0 && input->strides[order[place - 1]] < input->strides[dim]; place--)
            order[place] = order[place - 1];
        order[place] = dim;
    }
}

// Gives `input` the contents of `old`, converted, and repeated as often as needed.
static void copy_contents(const mf_maker *maker, const mf_input *old, mf_input *input) {
    int64_t old_count = old->contents ? mf_input_numel(old) : 0;
    int64_t count = old_count > 0 ? mf_input_numel(input) : 0;
    mf_scalar *contents = mf_new_contents(maker, count);
    for (int64_t i = 0; contents && i < count; i++) {
        if (i >= old_count)
            contents[i] = contents[i - old_count];
        else if (input->dtype == old->dtype)
            contents[i] = old->contents[i];
        else
            contents[i] = mf_convert(input->dtype, old->contents[i]);
    }
    input->contents = contents;
}

bool mf_edit_shape(const mf_maker *maker, mf_input *input, const mf_shape *shape) {
    mf_shape old_shape = mf_shape_of(input);
    int64_t volume = mf_shape_volume(shape);
    if (mf_shape_equal(shape, &old_shape) || volume == INT32_MAX ||
        volume > mf_max(mf_shape_volume(&old_shape),
                        mf_max(maker->most_elements, MF_MAX_GROWN_ELEMENTS)))
        return false;
    mf_input old = *input;
    input->rank = shape->rank;
    memcpy(input->sizes, shape->sizes, sizeof(int64_t) * (size_t)shape->rank);
    input->offset = mf_min(input->offset, INT32_MAX);
    if (input->rank == old.rank) {
        int order[MF_MAX_RANK];
        stride_order(&old, order);
        mf_edit_order(input, order);
    } else {
        mf_edit_contiguous(input);
    }
    copy_contents(maker, &old, input);
    return true;
}

bool mf_edit_dtype(const mf_maker *maker, mf_case *c, int input, mf_dtype dtype) {
    mf_input changed = c->inputs[input];
    changed.dtype = dtype;
    if (dtype == c->inputs[input].dtype || !mf_dtype_in(dtype, maker->dtypes) ||
        mf_input_extent(&changed) < 0)
        return false;
    copy_contents(maker, &c->inputs[input], &changed);
    mf_case_unshare_input(c, input);
    c->inputs[input].dtype = dtype;
    c->inputs[input].contents = changed.contents;
    return true;
}

// The matrix is symmetric and diagonally dominant, and so positive definite.
static mf_scalar definite_element(const mf_input *input, int64_t place) {
    int64_t columns = input->rank > 0 ? input->sizes[input->rank - 1] : 1;
    int64_t rows = input->rank > 1 ? input->sizes[input->rank - 2] : 1;
    int64_t row = place / columns % rows, column = place % columns;
    return mf_scalar_int(row == column ? columns + row + 1 : (row + column) % 2);
}

static mf_scalar rising_element(int64_t place, int64_t count, int64_t low, int64_t high) {
    return mf_scalar_int(place == 0 ? low : low + (high - low) * place / (count - 1));
}

void mf_edit_contents(const mf_maker *maker, mf_case *c, int input, mf_fill fill, int64_t low,
                      int64_t high) {
    mf_case_unshare_input(c, input);
    mf_input *tensor = &c->inputs[input];
    if (fill == MF_FILL_BETWEEN) {
        mf_draw_contents_between(maker, tensor, low, high);
        return;
    }
    int64_t count = mf_input_numel(tensor);
    mf_scalar *contents = mf_new_contents(maker, count);
    for (int64_t i = 0; contents && i < count; i++) {
        mf_scalar element = fill == MF_FILL_DEFINITE ? definite_element(tensor, i)
                            : fill == MF_FILL_RISING ? rising_element(i, count, low, high)
                                                     : mf_scalar_real((double)(i * 3 % 7 + 1) / 8);
        contents[i] = mf_convert(tensor->dtype, element);
    }
    tensor->contents = contents;
}

mf_value mf_add_tensor(const mf_maker *maker, mf_case *c, mf_dtype dtype, const mf_shape *shape,
                       bool written) {
    mf_shape usable = mf_shape_volume(shape) < INT32_MAX ? *shape : mf_draw_shape(maker->rng, 0, 4);
    if (!mf_dtype_in(dtype, maker->dtypes))
        dtype = mf_draw_dtype(maker, maker->dtypes);
    return mf_value_input(mf_draw_input(maker, c, dtype, &usable, written));
}

bool mf_can_be_input(const mf_maker *maker, const mf_observed *observed) {
    if (!observed || observed->kind != MF_OBSERVED_TENSOR || observed->rank > MF_MAX_RANK ||
        !mf_dtype_in(observed->dtype, maker->dtypes))
        return false;
    for (int i = 0; i < observed->rank; i++) {
        if (observed->sizes[i].value < 0 || observed->strides[i].value < 0)
            return false;
    }
    mf_input tensor = mf_observed_to_input(observed);
    return tensor.offset >= 0 && mf_input_numel(&tensor) >= 0 && mf_input_extent(&tensor) >= 0;
}

bool mf_describe_ref(const mf_maker *maker, const mf_case *c, const mf_answer *known, mf_ref ref,
                     int call, mf_input *tensor) {
    if (ref.is_input) {
        *tensor = c->inputs[ref.index];
        return true;
    }
    if (!known || call > known->step_count)
        return false;
    const mf_observed *observed = mf_answer_lookup(known, ref, call);
    if (!mf_can_be_input(maker, observed))
        return false;
    *tensor = mf_observed_to_input(observed);
    return true;
}

void mf_begin_edits(mf_case *c) {
    c->name = NULL;
    c->rerun_inputs = NULL;
    c->last_pick = NULL;
    for (int i = 0; i < c->call_count; i++)
        c->calls[i].expectation_count = 0;
}

static void make_operand_contiguous(mf_value *value, int argument, void *context) {
    (void)argument;
    mf_case *c = context;
    if (value->ref.is_input)
        mf_edit_contiguous(&c->inputs[value->ref.index]);
}

void mf_finish_edits(mf_case *c) {
    if (c->call_count > 0)
        mf_case_remove_unused_inputs(c);
    for (int i = 0; i < c->call_count; i++) {
        if (c->calls[i].op && c->calls[i].op->tags & MF_TAG_NEEDS_CONTIGUOUS)
            mf_call_visit_refs(&c->calls[i], make_operand_contiguous, c);
    }
}
