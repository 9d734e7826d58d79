// Mutations of the tensors that a call takes. The site has at least one.
#include "harness/generate/schema/site.h"

static bool redraw_layout(mf_site *site, int tensor) {
    mf_input *input = mf_site_input(site, tensor);
    mf_shape shape = mf_shape_of(input);
    if (mf_shape_volume(&shape) == INT32_MAX)
        return false;
    int64_t old_offset = input->offset, old_strides[MF_MAX_RANK];
    size_t size = sizeof(int64_t) * (size_t)input->rank;
    memcpy(old_strides, input->strides, size);
    mf_draw_layout(site->rng, input, mf_site_is_written(site, tensor));
    return input->offset != old_offset || memcmp(old_strides, input->strides, size) != 0;
}

static bool one_layout(mf_site *site) {
    return redraw_layout(site, mf_site_draw_tensor(site));
}

static bool every_layout(mf_site *site) {
    bool changed = false;
    for (int i = 0; i < site->tensor_count; i++)
        changed |= redraw_layout(site, i);
    return changed;
}

// Kernels take fast paths when all their operands are dense in the same memory format.
static bool common_layout(mf_site *site) {
    int rank = mf_site_input(site, mf_site_draw_tensor(site))->rank, order[MF_MAX_RANK];
    if (rank < 2)
        return false;
    // One dim becomes the innermost. Most often that is dim 1, which gives channels-last.
    int inner = rank > 2 && mf_rng_percent(site->rng, 60) ? 1 : mf_rng_below(site->rng, rank);
    for (int i = 0; i < rank; i++)
        order[i] = i == rank - 1 ? inner : i + (i >= inner);
    for (int i = 0; i < site->tensor_count; i++) {
        if (mf_site_input(site, i)->rank == rank)
            mf_edit_order(mf_site_input(site, i), order);
    }
    return true;
}

static bool one_dtype(mf_site *site) {
    int input = site->tensors[mf_site_draw_tensor(site)].input;
    return mf_edit_dtype(site->maker, site->c, input, mf_draw_dtype(site->maker, ~0U));
}

static bool equal_dtypes(mf_site *site) {
    mf_dtype from = mf_site_input(site, mf_site_draw_tensor(site))->dtype;
    return mf_site_replace_dtype(site, from, mf_draw_dtype(site->maker, ~0U));
}

// These sizes lie on either side of common block sizes, vector widths and thresholds.
static int64_t draw_larger_size(mf_rng *rng) {
    static const int16_t sizes[] = {7,  8,  8,  9,  12, 15, 16,  16, 17,
                                    24, 31, 32, 33, 64, 65, 129, 257};
    return MF_RNG_PICK(rng, sizes);
}

static int64_t draw_other_size(mf_site *site, int64_t size) {
    switch (mf_rng_below(site->rng, 8)) {
    case 0:
        return mf_min(size, INT32_MAX) + 1;
    case 1:
        return mf_max(size - 1, 0);
    case 2:
        return mf_min(size, INT32_MAX) * 2;
    case 3:
        return mf_site_draw_size(site);
    default:
        return mf_draw_size(site->rng);
    }
}

static bool equal_sizes(mf_site *site) {
    int64_t from = mf_site_draw_size(site);
    return mf_site_replace_size(site, from, draw_other_size(site, from));
}

static bool resize_aligned(mf_site *site, int64_t size) {
    int tensor = mf_site_draw_tensor(site), rank = mf_site_input(site, tensor)->rank;
    return rank > 0 &&
           mf_site_resize_aligned(site, tensor, rank - 1 - mf_rng_below(site->rng, rank), size);
}

static bool aligned_sizes(mf_site *site) {
    return resize_aligned(site, draw_other_size(site, mf_site_draw_size(site)));
}

static bool resize_to(mf_site *site, int64_t size) {
    if (mf_rng_percent(site->rng, 50))
        return resize_aligned(site, size);
    return mf_site_replace_size(site, mf_site_draw_size(site), size);
}

static bool larger_size(mf_site *site) {
    return resize_to(site, draw_larger_size(site->rng));
}

static bool empty(mf_site *site) {
    return resize_to(site, 0);
}

static bool unit_size(mf_site *site) {
    return resize_to(site, 1);
}

static bool one_size(mf_site *site) {
    int tensor = mf_site_draw_tensor(site);
    const mf_input *input = mf_site_input(site, tensor);
    if (input->rank == 0)
        return false;
    int dim = mf_rng_below(site->rng, input->rank);
    return mf_site_set_size(site, tensor, dim, draw_other_size(site, input->sizes[dim]));
}

static int draw_other_rank(mf_rng *rng, int rank) {
    if (mf_rng_percent(rng, 35))
        return mf_rng_below(rng, 6);
    return mf_rng_percent(rng, rank < 5 ? 50 : 15) ? rank + 1 : rank - 1;
}

static bool equal_ranks(mf_site *site) {
    int from = mf_site_input(site, mf_site_draw_tensor(site))->rank;
    return mf_site_replace_rank(site, from, draw_other_rank(site->rng, from));
}

static bool one_rank(mf_site *site) {
    int tensor = mf_site_draw_tensor(site);
    int rank = draw_other_rank(site->rng, mf_site_input(site, tensor)->rank);
    return mf_site_set_rank(site, tensor, rank);
}

static bool zero_dim(mf_site *site) {
    return mf_site_set_rank(site, mf_site_draw_tensor(site), 0);
}

// Shrinks a tensor so that it must be broadcast, or grows it so that the others must.
static bool broadcast(mf_site *site) {
    mf_input *input = mf_site_input(site, mf_site_draw_tensor(site));
    mf_shape shape = mf_shape_of(input);
    if (site->tensor_count < 2)
        return false;
    if (mf_rng_percent(site->rng, 25))
        shape = mf_shape_insert(shape, 0, mf_rng_between(site->rng, 1, 3));
    else
        shape = mf_draw_broadcastable(site->rng, &shape);
    return mf_edit_shape(site->maker, input, &shape);
}

static bool contents(mf_site *site) {
    int input = site->tensors[mf_site_draw_tensor(site)].input;
    if (mf_input_numel(&site->c->inputs[input]) == 0)
        return false;
    if (mf_rng_percent(site->rng, 55)) {
        mf_draw_contents(site->maker, &site->c->inputs[input]);
        return true;
    }
    static const mf_fill fills[] = {MF_FILL_BETWEEN, MF_FILL_BETWEEN, MF_FILL_BETWEEN,
                                    MF_FILL_RISING,  MF_FILL_UNIT,    MF_FILL_DEFINITE};
    mf_fill fill = MF_RNG_PICK(site->rng, fills);
    int64_t high = mf_min(mf_site_draw_size(site), INT32_MAX);
    high -= mf_rng_below(site->rng, 2);
    int64_t low = mf_rng_percent(site->rng, 20) ? high : 0;
    mf_edit_contents(site->maker, site->c, input, fill, low, high);
    return true;
}

static bool shared_storage(mf_site *site) {
    int first = site->tensors[mf_site_draw_tensor(site)].input;
    int second = site->tensors[mf_site_draw_tensor(site)].input;
    int earlier = (int)mf_min(first, second), later = (int)mf_max(first, second);
    mf_input *owner = &site->c->inputs[earlier], *sharer = &site->c->inputs[later];
    if (sharer->shares != MF_OWN_STORAGE) {
        mf_case_unshare_input(site->c, later);
        return true;
    }
    if (earlier == later || owner->dtype != sharer->dtype ||
        !mf_device_same(owner->device, sharer->device))
        return false;
    mf_case_unshare_input(site->c, later);
    sharer->shares = owner->shares == MF_OWN_STORAGE ? earlier : owner->shares;
    return true;
}

// False if the two tensors drawn are the same input.
static bool draw_pair(const mf_site *site, mf_value **first, mf_value **second) {
    const mf_site_tensor *a = &site->tensors[mf_site_draw_tensor(site)];
    const mf_site_tensor *b = &site->tensors[mf_site_draw_tensor(site)];
    *first = a->value;
    *second = b->value;
    return a->input != b->input;
}

static bool same_tensor_twice(mf_site *site) {
    mf_value *first, *second;
    if (!draw_pair(site, &first, &second))
        return false;
    *first = *second;
    return true;
}

static bool swapped_tensors(mf_site *site) {
    mf_value *first, *second;
    if (!draw_pair(site, &first, &second))
        return false;
    mf_value held = *first;
    *first = *second;
    *second = held;
    return true;
}

// Gives out= tensors another shape, which the op has to resize. PyTorch does that without a warning
// only if the tensor is empty.
static bool resized_out(mf_site *site) {
    bool changed = false;
    for (int i = 0; site->parameters && i < site->tensor_count; i++) {
        if (!site->parameters[site->tensors[i].argument].is_out || mf_rng_percent(site->rng, 20))
            continue;
        mf_shape shape = {.rank = 1};
        if (mf_rng_percent(site->rng, 40))
            shape = mf_draw_shape(site->rng, 0, 4);
        changed |= mf_edit_shape(site->maker, mf_site_input(site, i), &shape);
    }
    return changed;
}

const mf_pass mf_tensor_passes[] = {
    {"one layout", 16, one_layout, .is_gentle = true},
    {"every layout", 5, every_layout, .is_gentle = true},
    {"common layout", 6, common_layout, .is_gentle = true},
    {"one dtype", 8, one_dtype},
    {"equal dtypes", 12, equal_dtypes, .is_gentle = true},
    {"equal sizes", 6, equal_sizes, .is_gentle = true},
    {"aligned sizes", 6, aligned_sizes},
    {"larger size", 4, larger_size},
    {"empty", 5, empty},
    {"unit size", 4, unit_size},
    {"one size", 4, one_size},
    {"equal ranks", 8, equal_ranks},
    {"one rank", 3, one_rank},
    {"zero dim", 3, zero_dim},
    {"broadcast", 8, broadcast},
    {"contents", 5, contents, .is_gentle = true},
    {"shared storage", 2, shared_storage},
    {"same tensor twice", 2, same_tensor_twice},
    {"swapped tensors", 2, swapped_tensors},
    {"resized out", 8, resized_out},
    {0},
};
