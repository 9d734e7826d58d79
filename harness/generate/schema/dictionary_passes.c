// Mutations that put a word of the op's dictionary into a call. A kernel's source names the modes,
// dtypes and thresholds that it branches on.
#include "harness/generate/schema/site.h"

static const mf_op *op_of(const mf_site *site) {
    return site->c->calls[site->call].op;
}

// A threshold matters on both of its sides, and a block size in its multiples.
static int64_t draw_near(mf_rng *rng, int64_t word) {
    int64_t choices[] = {word, word, word + 1, word + 1, word - 1, 2 * word};
    return MF_RNG_PICK(rng, choices);
}

static bool takes_word(const mf_parameter *parameter, const mf_value *value) {
    mf_base_type type = parameter->type.base;
    return (type == MF_TYPE_STRING || type == MF_TYPE_DTYPE || type == MF_TYPE_INT) &&
           (!parameter->type.is_list || (value->kind == MF_VALUE_LIST && value->count > 0));
}

static bool argument_word(mf_site *site) {
    int argument = mf_site_draw_argument(site, takes_word);
    const mf_value *word =
        argument < 0 ? NULL
                     : mf_draw_word(site->rng, op_of(site), site->parameters[argument].type.base);
    if (!word)
        return false;
    mf_value *value = &site->args[argument];
    if (value->kind == MF_VALUE_LIST)
        value = &value->items[mf_rng_below(site->rng, value->count)];
    bool is_near = word->kind == MF_VALUE_INT && mf_rng_percent(site->rng, 50);
    *value = is_near ? mf_value_int(draw_near(site->rng, word->integer.value))
                     : mf_value_clone(site->maker->arena, word);
    return true;
}

static bool dtype_word(mf_site *site) {
    const mf_value *word = mf_draw_word(site->rng, op_of(site), MF_TYPE_DTYPE);
    if (!word || site->tensor_count == 0)
        return false;
    int tensor = mf_site_draw_tensor(site);
    if (mf_rng_percent(site->rng, 30))
        return mf_edit_dtype(site->maker, site->c, site->tensors[tensor].input, word->dtype);
    return mf_site_replace_dtype(site, mf_site_input(site, tensor)->dtype, word->dtype);
}

// Gives a dim the word as its size, or the size that brings the tensor's elements up to the word.
static bool size_word(mf_site *site) {
    const mf_value *word = mf_draw_word(site->rng, op_of(site), MF_TYPE_INT);
    if (!word || word->integer.value < 2 || site->tensor_count == 0)
        return false;
    int tensor = mf_site_draw_tensor(site);
    mf_shape shape = mf_shape_of(mf_site_input(site, tensor));
    if (shape.rank == 0)
        return false;
    int dim = mf_rng_below(site->rng, shape.rank);
    mf_shape others = mf_shape_without(shape, dim);
    int64_t size = draw_near(site->rng, word->integer.value), rest = mf_shape_volume(&others);
    if (size > rest && mf_rng_percent(site->rng, 30))
        size = (size + rest - 1) / rest;
    if (mf_rng_percent(site->rng, 50))
        return mf_site_resize_aligned(site, tensor, dim, size);
    return mf_site_replace_size(site, shape.sizes[dim], size);
}

const mf_pass mf_dictionary_passes[] = {
    {"argument word", 24, argument_word, .is_gentle = true},
    {"dtype word", 8, dtype_word, .is_gentle = true},
    {"size word", 16, size_word, .is_gentle = true},
    {0},
};
