// Changes a refused call as its message suggests. A repair is a guess: it need only be right more
// often than a blind mutation.
#include "harness/generate/schema/error_hints.h"
#include "harness/generate/schema/site.h"

enum { MAX_TRIES = 12 };

// The place of a random bit of `set`, which is not empty.
static int draw_bit(mf_rng *rng, uint64_t set) {
    for (int skipped = mf_rng_below(rng, __builtin_popcountll(set)); skipped > 0; skipped--)
        set &= set - 1;
    return __builtin_ctzll(set);
}

// Mostly one of `preferred`, a set of the site's tensors.
static int draw_preferring(const mf_site *site, uint64_t preferred) {
    if (preferred && mf_rng_percent(site->rng, 80))
        return draw_bit(site->rng, preferred);
    return mf_rng_below(site->rng, site->tensor_count);
}

static uint64_t named_tensors(const mf_site *site, const mf_error_hints *clues) {
    uint64_t named = 0;
    for (int i = 0; site->parameters && i < site->tensor_count; i++)
        named |= (clues->arguments >> site->tensors[i].argument & 1) << i;
    return named;
}

static int draw_suspect(const mf_site *site, const mf_error_hints *clues) {
    return draw_preferring(site, named_tensors(site, clues));
}

static int64_t draw_number(const mf_site *site, const mf_error_hints *clues) {
    if (clues->number_count == 0)
        return mf_site_draw_size(site);
    return clues->numbers[mf_rng_below(site->rng, clues->number_count)];
}

// A message names the dtypes that it wants, the one that it got, or both.
static bool fix_dtype(mf_site *site, const mf_error_hints *clues) {
    uint64_t mentioned = 0;
    for (int i = 0; i < site->tensor_count; i++)
        mentioned |= (uint64_t)mf_dtype_in(mf_site_input(site, i)->dtype, clues->dtypes) << i;
    uint64_t named = named_tensors(site, clues);
    int tensor = draw_preferring(site, named & mentioned ? named & mentioned : named | mentioned);
    mf_dtype from = mf_site_input(site, tensor)->dtype;
    mf_dtype_set wanted = clues->dtypes & ~MF_DTYPE_BIT(from);
    if (!wanted || mf_rng_percent(site->rng, 10))
        wanted = (MF_DTYPE_BIT(MF_F32) | MF_DTYPE_BIT(MF_F64) | MF_DTYPE_BIT(MF_I64) |
                  MF_DTYPE_BIT(MF_I32) | MF_DTYPE_BIT(MF_C64) | MF_SET_BOOL) &
                 ~MF_DTYPE_BIT(from);
    mf_dtype to = mf_draw_dtype(site->maker, wanted);
    if (mf_rng_percent(site->rng, 50))
        return mf_site_replace_dtype(site, from, to);
    return mf_edit_dtype(site->maker, site->c, site->tensors[tensor].input, to);
}

static bool fix_rank(mf_site *site, const mf_error_hints *clues) {
    int tensor = draw_suspect(site, clues), from = mf_site_input(site, tensor)->rank;
    int64_t to = clues->ranks ? draw_bit(site->rng, clues->ranks) : draw_number(site, clues);
    if (to > 6 || mf_rng_percent(site->rng, clues->ranks ? 10 : 40))
        to = from + 1;
    if (mf_rng_percent(site->rng, 50))
        return mf_site_replace_rank(site, from, (int)to);
    return mf_site_set_rank(site, tensor, (int)to);
}

// Changes a dim of size `from` in one tensor, or every such size.
static bool swap_size(mf_site *site, const mf_error_hints *clues, int64_t from, int64_t to) {
    if (mf_rng_percent(site->rng, 30))
        return mf_site_replace_size(site, from, to);
    int tensor = draw_suspect(site, clues);
    const mf_input *input = mf_site_input(site, tensor);
    uint64_t dims = 0;
    for (int dim = 0; dim < input->rank; dim++)
        dims |= (uint64_t)(input->sizes[dim] == from) << dim;
    return dims && mf_site_set_size(site, tensor, draw_bit(site->rng, dims), to);
}

// "Expected 3, got 2".
static bool fix_size(mf_site *site, const mf_error_hints *clues) {
    int64_t from = clues->number_count > 1 ? draw_number(site, clues) : mf_site_draw_size(site);
    if (clues->number_count == 0 && !(clues->topics & (MF_TOPIC_SIZE | MF_TOPIC_SAME)))
        return false;
    return swap_size(site, clues, from, draw_number(site, clues));
}

static bool fix_multiple(mf_site *site, const mf_error_hints *clues) {
    static const int usual[] = {2, 2, 4, 8, 16, 32};
    int64_t divisor = clues->number_count ? draw_number(site, clues) : 0;
    int argument = site->arg_count ? mf_rng_below(site->rng, site->arg_count) : -1;
    if (argument >= 0 && site->args[argument].kind == MF_VALUE_INT)
        divisor = site->args[argument].integer.value;
    if (divisor < 2 || divisor > INT16_MAX)
        divisor = MF_RNG_PICK(site->rng, usual);
    int64_t from = mf_site_draw_size(site);
    return from % divisor != 0 &&
           swap_size(site, clues, from, divisor * mf_rng_between(site->rng, 1, 2));
}

static bool fix_shape(mf_site *site, const mf_error_hints *clues) {
    if (clues->shape_count == 0)
        return false;
    const mf_shape *shape = &clues->shapes[mf_rng_below(site->rng, clues->shape_count)];
    uint64_t mentioned = 0;
    for (int i = 0; i < site->tensor_count; i++) {
        mf_shape own = mf_shape_of(mf_site_input(site, i));
        for (int j = 0; j < clues->shape_count; j++)
            mentioned |= (uint64_t)mf_shape_equal(&own, &clues->shapes[j]) << i;
    }
    int tensor = draw_preferring(site, mentioned ? mentioned : named_tensors(site, clues));
    return mf_edit_shape(site->maker, mf_site_input(site, tensor), shape);
}

// Makes a tensor more like another: in some or all of its sizes, or in dtype.
static bool fix_difference(mf_site *site, const mf_error_hints *clues) {
    int tensor = draw_suspect(site, clues);
    const mf_input *model = mf_site_input(site, mf_rng_below(site->rng, site->tensor_count));
    mf_input *input = mf_site_input(site, tensor);
    mf_shape shape = mf_shape_of(model);
    if (clues->topics & MF_TOPIC_DTYPE)
        return mf_edit_dtype(site->maker, site->c, site->tensors[tensor].input, model->dtype);
    if (input->rank == 0 || model->rank == 0 || mf_rng_percent(site->rng, 55)) {
        while (shape.rank > 1 && mf_rng_percent(site->rng, 40))
            shape = mf_shape_without(shape, mf_rng_below(site->rng, shape.rank));
        return mf_edit_shape(site->maker, input, &shape);
    }
    int dim = mf_rng_below(site->rng, input->rank);
    return mf_site_set_size(site, tensor, dim, shape.sizes[mf_rng_below(site->rng, shape.rank)]);
}

static bool fix_layout(mf_site *site, const mf_error_hints *clues) {
    (void)clues;
    bool changed = false;
    for (int i = 0; i < site->tensor_count; i++) {
        mf_input *input = mf_site_input(site, i);
        changed |= !mf_input_has_default_strides(input) || input->shares != MF_OWN_STORAGE;
        mf_case_unshare_input(site->c, site->tensors[i].input);
        input->offset = 0;
        mf_edit_contiguous(input);
    }
    return changed;
}

static bool fix_empty(mf_site *site, const mf_error_hints *clues) {
    (void)clues;
    return mf_site_replace_size(site, 0, mf_rng_between(site->rng, 1, 4));
}

static bool fix_too_small(mf_site *site, const mf_error_hints *clues) {
    int64_t from = mf_site_draw_size(site);
    return from < INT16_MAX && swap_size(site, clues, from, from + mf_rng_between(site->rng, 1, 4));
}

static bool fix_square(mf_site *site, const mf_error_hints *clues) {
    int tensor = draw_suspect(site, clues);
    const mf_input *input = mf_site_input(site, tensor);
    return input->rank >= 2 &&
           mf_site_set_size(site, tensor, input->rank - 1, input->sizes[input->rank - 2]);
}

static bool fix_contents(mf_site *site, const mf_error_hints *clues) {
    uint64_t whole = 0, named = named_tensors(site, clues);
    for (int i = 0; i < site->tensor_count; i++)
        whole |= (uint64_t)(mf_dtypes[mf_site_input(site, i)->dtype].category == MF_INTEGER) << i;
    int tensor = draw_preferring(site, named ? named : whole);
    mf_fill fill = MF_FILL_BETWEEN;
    int64_t low = mf_rng_percent(site->rng, 25), high = low;
    if (!(whole >> tensor & 1)) {
        fill = mf_rng_percent(site->rng, 50) ? MF_FILL_DEFINITE : MF_FILL_UNIT;
    } else if (mf_rng_percent(site->rng, 30)) {
        fill = MF_FILL_RISING;
        high = mf_min(mf_site_draw_size(site), INT32_MAX);
    }
    mf_edit_contents(site->maker, site->c, site->tensors[tensor].input, fill, low, high);
    return true;
}

static bool is_string(const mf_parameter *parameter, const mf_value *value) {
    (void)value;
    return parameter->type.base == MF_TYPE_STRING && !parameter->type.is_list;
}

// "Expected 'sum' or 'mean'".
static bool fix_choice(mf_site *site, const mf_error_hints *clues) {
    int argument = mf_site_draw_argument(site, is_string);
    bool quoted = clues->quote_count > 0 && mf_rng_percent(site->rng, 70);
    int count = quoted ? clues->quote_count : clues->listed_count;
    if (argument < 0 || count == 0)
        return false;
    mf_value choice =
        mf_value_string((quoted ? clues->quotes : clues->listed)[mf_rng_below(site->rng, count)]);
    bool changed = !mf_value_equal(&choice, &site->args[argument]);
    site->args[argument] = choice;
    return changed;
}

static bool is_given_setting(const mf_parameter *parameter, const mf_value *value) {
    return parameter->type.base != MF_TYPE_TENSOR && value->kind > MF_VALUE_NONE;
}

static int draw_suspect_argument(const mf_site *site, const mf_error_hints *clues) {
    if (clues->arguments && mf_rng_percent(site->rng, 75))
        return draw_bit(site->rng, clues->arguments);
    return mf_site_draw_argument(site, is_given_setting);
}

// Leaves the argument out, or guesses it again.
static bool fix_argument(mf_site *site, const mf_error_hints *clues) {
    int argument = draw_suspect_argument(site, clues);
    if (argument < 0)
        return false;
    mf_value absent;
    if (site->args[argument].kind > MF_VALUE_NONE &&
        mf_absent_value(&site->parameters[argument], &absent) && mf_rng_percent(site->rng, 50)) {
        site->args[argument] = absent;
        return true;
    }
    return mf_site_reguess(site, argument);
}

// Sets an integer to 0, 1 or a number from the message; for a list, that may be its length.
static bool fix_integer(mf_site *site, const mf_error_hints *clues) {
    int argument = draw_suspect_argument(site, clues);
    if (argument < 0 || site->parameters[argument].type.base != MF_TYPE_INT)
        return false;
    mf_value *value = &site->args[argument];
    int64_t number = draw_number(site, clues), small = mf_rng_below(site->rng, 2);
    if (!site->parameters[argument].type.is_list) {
        *value = mf_value_int(mf_rng_percent(site->rng, 50) ? number : small);
        return true;
    }
    bool keeps_length = value->kind == MF_VALUE_LIST && mf_rng_percent(site->rng, 50);
    int count = keeps_length ? value->count : (int)mf_min(number, MF_MAX_RANK);
    *value = mf_value_list(site->maker->arena, count);
    for (int i = 0; i < count; i++)
        value->items[i] = mf_value_int(mf_names_dims(&site->parameters[argument]) ? i : small);
    return true;
}

static const struct repair {
    uint32_t topics; // those that call for it; 0 for any
    int weight;
    bool needs_tensor;
    bool (*apply)(mf_site *site, const mf_error_hints *clues);
} repairs[] = {
    {MF_TOPIC_DTYPE, 16, true, fix_dtype},
    {MF_TOPIC_RANK, 10, true, fix_rank},
    {0, 8, true, fix_size},
    {MF_TOPIC_DIVISIBLE, 12, true, fix_multiple},
    {0, 8, true, fix_shape},
    {MF_TOPIC_SAME | MF_TOPIC_SIZE, 6, true, fix_difference},
    {MF_TOPIC_LAYOUT, 20, true, fix_layout},
    {MF_TOPIC_EMPTY | MF_TOPIC_RANGE, 12, true, fix_empty},
    {MF_TOPIC_RANGE, 3, true, fix_too_small},
    {MF_TOPIC_SQUARE, 20, true, fix_square},
    {MF_TOPIC_CONTENTS | MF_TOPIC_RANGE, 5, true, fix_contents},
    {0, 16, false, fix_choice},
    {0, 5, false, fix_argument},
    {0, 6, false, fix_integer},
};

static int weight_of(const struct repair *repair, const mf_site *site,
                     const mf_error_hints *clues) {
    bool called_for = !repair->topics || repair->topics & clues->topics;
    return called_for && (site->tensor_count > 0 || !repair->needs_tensor) ? repair->weight : 0;
}

bool mf_repair(mf_site *site, const char *message) {
    mf_error_hints clues;
    mf_read_error_hints(site->maker->arena, message, site->parameters, site->arg_count, &clues);
    if (!clues.topics && !clues.arguments && !clues.quote_count && !clues.listed_count &&
        !clues.number_count)
        return false;
    int total = 0;
    for (int i = 0; i < MF_COUNT(repairs); i++)
        total += weight_of(&repairs[i], site, &clues);
    for (int tries = 0; tries < MAX_TRIES; tries++) {
        const struct repair *repair = repairs;
        for (int drawn = mf_rng_below(site->rng, total);
             (drawn -= weight_of(repair, site, &clues)) >= 0;)
            repair++;
        if (repair->apply(site, &clues))
            return true;
    }
    return false;
}
