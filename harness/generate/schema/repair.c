// Repairs a refused call, by changing it as the error hints suggest. A repair is a guess: it need
// only be right more often than a blind mutation.
#include "harness/generate/schema/error_hints.h"
#include "harness/generate/schema/site.h"

enum { MAX_TRIES = 12 };

// The position of a random set bit. `set` must not be 0.
static int draw_bit(mf_rng *rng, uint64_t set) {
    for (int skipped = mf_rng_below(rng, __builtin_popcountll(set)); skipped > 0; skipped--)
        set &= set - 1;
    return __builtin_ctzll(set);
}

// Draws a tensor of the site, mostly from `preferred`, which has a bit per tensor.
static int draw_preferring(const mf_site *site, uint64_t preferred) {
    if (preferred && mf_rng_percent(site->rng, 80))
        return draw_bit(site->rng, preferred);
    return mf_site_draw_tensor(site);
}

static uint64_t named_tensors(const mf_site *site, const mf_error_hints *hints) {
    uint64_t named = 0;
    for (int i = 0; site->parameters && i < site->tensor_count; i++)
        named |= (hints->arguments >> site->tensors[i].argument & 1) << i;
    return named;
}

static int draw_named_tensor(const mf_site *site, const mf_error_hints *hints) {
    return draw_preferring(site, named_tensors(site, hints));
}

static int64_t draw_number(const mf_site *site, const mf_error_hints *hints) {
    if (hints->number_count == 0)
        return mf_site_draw_size(site);
    return hints->numbers[mf_rng_below(site->rng, hints->number_count)];
}

// A message names the dtypes that it wants, the one that it got, or both.
static bool fix_dtype(mf_site *site, const mf_error_hints *hints) {
    uint64_t mentioned = 0;
    for (int i = 0; i < site->tensor_count; i++)
        mentioned |= (uint64_t)mf_dtype_in(mf_site_input(site, i)->dtype, hints->dtypes) << i;
    uint64_t named = named_tensors(site, hints);
    int tensor = draw_preferring(site, named & mentioned ? named & mentioned : named | mentioned);
    mf_dtype from = mf_site_input(site, tensor)->dtype;
    mf_dtype_set wanted = hints->dtypes & ~MF_DTYPE_BIT(from);
    if (!wanted || mf_rng_percent(site->rng, 10))
        wanted = (MF_DTYPE_BIT(MF_F32) | MF_DTYPE_BIT(MF_F64) | MF_DTYPE_BIT(MF_I64) |
                  MF_DTYPE_BIT(MF_I32) | MF_DTYPE_BIT(MF_C64) | MF_SET_BOOL) &
                 ~MF_DTYPE_BIT(from);
    mf_dtype to = mf_draw_dtype(site->maker, wanted);
    if (mf_rng_percent(site->rng, 50))
        return mf_site_replace_dtype(site, from, to);
    return mf_edit_dtype(site->maker, site->c, site->tensors[tensor].input, to);
}

static bool fix_rank(mf_site *site, const mf_error_hints *hints) {
    int tensor = draw_named_tensor(site, hints), from = mf_site_input(site, tensor)->rank;
    int64_t to = hints->ranks ? draw_bit(site->rng, hints->ranks) : draw_number(site, hints);
    if (to > 6 || mf_rng_percent(site->rng, hints->ranks ? 10 : 40))
        to = from + 1;
    if (mf_rng_percent(site->rng, 50))
        return mf_site_replace_rank(site, from, (int)to);
    return mf_site_set_rank(site, tensor, (int)to);
}

// Changes a dim of size `from` in one tensor, or every such size.
static bool swap_size(mf_site *site, const mf_error_hints *hints, int64_t from, int64_t to) {
    if (mf_rng_percent(site->rng, 30))
        return mf_site_replace_size(site, from, to);
    int tensor = draw_named_tensor(site, hints);
    const mf_input *input = mf_site_input(site, tensor);
    uint64_t dims = 0;
    for (int dim = 0; dim < input->rank; dim++)
        dims |= (uint64_t)(input->sizes[dim] == from) << dim;
    return dims && mf_site_set_size(site, tensor, draw_bit(site->rng, dims), to);
}

// For a message such as "Expected 3, got 2", replaces one of the sizes by the other.
static bool fix_size(mf_site *site, const mf_error_hints *hints) {
    int64_t from = hints->number_count > 1 ? draw_number(site, hints) : mf_site_draw_size(site);
    if (hints->number_count == 0 && !(hints->topics & (MF_ABOUT_SIZE | MF_ABOUT_SAME)))
        return false;
    return swap_size(site, hints, from, draw_number(site, hints));
}

static bool fix_multiple(mf_site *site, const mf_error_hints *hints) {
    static const int usual[] = {2, 2, 4, 8, 16, 32};
    int64_t divisor = hints->number_count ? draw_number(site, hints) : 0;
    int argument = site->arg_count ? mf_rng_below(site->rng, site->arg_count) : -1;
    if (argument >= 0 && site->args[argument].kind == MF_VALUE_INT)
        divisor = site->args[argument].integer.value;
    if (divisor < 2 || divisor > INT16_MAX)
        divisor = MF_RNG_PICK(site->rng, usual);
    int64_t from = mf_site_draw_size(site);
    return from % divisor != 0 &&
           swap_size(site, hints, from, divisor * mf_rng_between(site->rng, 1, 2));
}

static bool fix_shape(mf_site *site, const mf_error_hints *hints) {
    if (hints->shape_count == 0)
        return false;
    const mf_shape *shape = &hints->shapes[mf_rng_below(site->rng, hints->shape_count)];
    uint64_t mentioned = 0;
    for (int i = 0; i < site->tensor_count; i++) {
        mf_shape own = mf_shape_of(mf_site_input(site, i));
        for (int j = 0; j < hints->shape_count; j++)
            mentioned |= (uint64_t)mf_shape_equal(&own, &hints->shapes[j]) << i;
    }
    int tensor = draw_preferring(site, mentioned ? mentioned : named_tensors(site, hints));
    return mf_edit_shape(site->maker, mf_site_input(site, tensor), shape);
}

// Makes a tensor more like another: in some or all of its sizes, or in dtype.
static bool fix_difference(mf_site *site, const mf_error_hints *hints) {
    int tensor = draw_named_tensor(site, hints);
    const mf_input *model = mf_site_input(site, mf_site_draw_tensor(site));
    mf_input *input = mf_site_input(site, tensor);
    mf_shape shape = mf_shape_of(model);
    if (hints->topics & MF_ABOUT_DTYPE)
        return mf_edit_dtype(site->maker, site->c, site->tensors[tensor].input, model->dtype);
    if (input->rank == 0 || model->rank == 0 || mf_rng_percent(site->rng, 55)) {
        while (shape.rank > 1 && mf_rng_percent(site->rng, 40))
            shape = mf_shape_without(shape, mf_rng_below(site->rng, shape.rank));
        return mf_edit_shape(site->maker, input, &shape);
    }
    int dim = mf_rng_below(site->rng, input->rank);
    return mf_site_set_size(site, tensor, dim, shape.sizes[mf_rng_below(site->rng, shape.rank)]);
}

static bool fix_layout(mf_site *site, const mf_error_hints *hints) {
    (void)hints;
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

static bool fix_empty(mf_site *site, const mf_error_hints *hints) {
    (void)hints;
    return mf_site_replace_size(site, 0, mf_rng_between(site->rng, 1, 4));
}

static bool fix_too_small(mf_site *site, const mf_error_hints *hints) {
    int64_t from = mf_site_draw_size(site);
    return from < INT16_MAX && swap_size(site, hints, from, from + mf_rng_between(site->rng, 1, 4));
}

static bool fix_square(mf_site *site, const mf_error_hints *hints) {
    int tensor = draw_named_tensor(site, hints);
    const mf_input *input = mf_site_input(site, tensor);
    return input->rank >= 2 &&
           mf_site_set_size(site, tensor, input->rank - 1, input->sizes[input->rank - 2]);
}

static bool fix_contents(mf_site *site, const mf_error_hints *hints) {
    uint64_t integers = 0, named = named_tensors(site, hints);
    for (int i = 0; i < site->tensor_count; i++)
        integers |= (uint64_t)(mf_dtypes[mf_site_input(site, i)->dtype].category == MF_INTEGER)
                    << i;
    int tensor = draw_preferring(site, named ? named : integers);
    mf_fill fill = MF_FILL_BETWEEN;
    int64_t low = mf_rng_percent(site->rng, 25), high = low;
    if (!(integers >> tensor & 1)) {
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

// For a message such as "Expected 'sum' or 'mean'", passes one of the choices.
static bool fix_choice(mf_site *site, const mf_error_hints *hints) {
    int argument = mf_site_draw_argument(site, is_string);
    bool quoted = hints->quote_count > 0 && mf_rng_percent(site->rng, 70);
    int count = quoted ? hints->quote_count : hints->listed_count;
    if (argument < 0 || count == 0)
        return false;
    mf_value choice =
        mf_value_string((quoted ? hints->quotes : hints->listed)[mf_rng_below(site->rng, count)]);
    bool changed = !mf_value_equal(&choice, &site->args[argument]);
    site->args[argument] = choice;
    return changed;
}

static bool is_given_non_tensor(const mf_parameter *parameter, const mf_value *value) {
    return parameter->type.base != MF_TYPE_TENSOR && value->kind > MF_VALUE_NONE;
}

static int draw_named_argument(const mf_site *site, const mf_error_hints *hints) {
    if (hints->arguments && mf_rng_percent(site->rng, 75))
        return draw_bit(site->rng, hints->arguments);
    return mf_site_draw_argument(site, is_given_non_tensor);
}

// Leaves the argument out, or guesses it again.
static bool fix_argument(mf_site *site, const mf_error_hints *hints) {
    int argument = draw_named_argument(site, hints);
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

// Sets an integer to 0, 1 or a number from the message. For a list, the number may set its length.
static bool fix_integer(mf_site *site, const mf_error_hints *hints) {
    int argument = draw_named_argument(site, hints);
    if (argument < 0 || site->parameters[argument].type.base != MF_TYPE_INT)
        return false;
    mf_value *value = &site->args[argument];
    int64_t number = draw_number(site, hints), small = mf_rng_below(site->rng, 2);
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
    uint32_t topics; // it applies if the message has one of these, or always if this is 0
    int weight;
    bool needs_tensor;
    bool (*apply)(mf_site *site, const mf_error_hints *hints);
} repairs[] = {
    {MF_ABOUT_DTYPE, 16, true, fix_dtype},
    {MF_ABOUT_RANK, 10, true, fix_rank},
    {0, 8, true, fix_size},
    {MF_ABOUT_DIVISIBLE, 12, true, fix_multiple},
    {0, 8, true, fix_shape},
    {MF_ABOUT_SAME | MF_ABOUT_SIZE, 6, true, fix_difference},
    {MF_ABOUT_LAYOUT, 20, true, fix_layout},
    {MF_ABOUT_EMPTY | MF_ABOUT_RANGE, 12, true, fix_empty},
    {MF_ABOUT_RANGE, 3, true, fix_too_small},
    {MF_ABOUT_SQUARE, 20, true, fix_square},
    {MF_ABOUT_CONTENTS | MF_ABOUT_RANGE, 5, true, fix_contents},
    {0, 16, false, fix_choice},
    {0, 5, false, fix_argument},
    {0, 6, false, fix_integer},
};

static int weight_of(const struct repair *repair, const mf_site *site,
                     const mf_error_hints *hints) {
    bool called_for = !repair->topics || repair->topics & hints->topics;
    return called_for && (site->tensor_count > 0 || !repair->needs_tensor) ? repair->weight : 0;
}

bool mf_repair(mf_site *site, const char *message) {
    mf_error_hints hints;
    mf_read_error_hints(site->maker->arena, message, site->parameters, site->arg_count, &hints);
    if (!hints.topics && !hints.arguments && !hints.quote_count && !hints.listed_count &&
        !hints.number_count)
        return false;
    int total = 0;
    for (int i = 0; i < MF_COUNT(repairs); i++)
        total += weight_of(&repairs[i], site, &hints);
    for (int tries = 0; tries < MAX_TRIES; tries++) {
        const struct repair *repair = repairs;
        for (int drawn = mf_rng_below(site->rng, total);
             (drawn -= weight_of(repair, site, &hints)) >= 0;)
            repair++;
        if (repair->apply(site, &hints))
            return true;
    }
    return false;
}
