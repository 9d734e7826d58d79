// Mutations of the arguments of a call, other than its tensors' metadata.
#include "harness/generate/schema/site.h"

#include <math.h>

enum { MAX_GROWN_LIST = 8 };

static bool is_given(const mf_value *value) {
    return value->kind != MF_VALUE_OMITTED && value->kind != MF_VALUE_NONE;
}

// For the other types a case has only one usual value: the CPU, the strided layout, no generator.
static bool has_choices(const mf_parameter *parameter) {
    return parameter->type.base <= MF_TYPE_DTYPE || parameter->type.base == MF_TYPE_MEMORY_FORMAT;
}

static bool is_optional(const mf_parameter *parameter, const mf_value *value) {
    mf_value absent;
    return (has_choices(parameter) || is_given(value)) && mf_absent_value(parameter, &absent);
}

static bool optional(mf_site *site) {
    int argument = mf_site_draw_argument(site, is_optional);
    if (argument < 0)
        return false;
    if (!is_given(&site->args[argument]))
        return mf_site_reguess(site, argument);
    return mf_absent_value(&site->parameters[argument], &site->args[argument]);
}

static bool is_non_tensor(const mf_parameter *parameter, const mf_value *value) {
    (void)value;
    return has_choices(parameter) && parameter->type.base != MF_TYPE_TENSOR;
}

static bool new_non_tensor(mf_site *site) {
    int argument = mf_site_draw_argument(site, is_non_tensor);
    return argument >= 0 && mf_site_reguess(site, argument);
}

static bool is_tensor(const mf_parameter *parameter, const mf_value *value) {
    (void)value;
    return parameter->type.base == MF_TYPE_TENSOR;
}

static bool new_tensor(mf_site *site) {
    int argument = mf_site_draw_argument(site, is_tensor);
    return argument >= 0 && mf_site_reguess(site, argument);
}

static bool is_flag(const mf_parameter *parameter, const mf_value *value) {
    (void)value;
    return parameter->type.base == MF_TYPE_BOOL;
}

static bool flag(mf_site *site) {
    mf_value *value = mf_site_draw_item(site, mf_site_draw_argument(site, is_flag));
    if (!value)
        return false;
    *value = mf_value_bool(value->kind != MF_VALUE_BOOL || !value->boolean);
    return true;
}

static bool is_integer(const mf_parameter *parameter, const mf_value *value) {
    (void)value;
    return parameter->type.base == MF_TYPE_INT && !mf_names_dims(parameter);
}

static bool integer(mf_site *site) {
    mf_value *value = mf_site_draw_item(site, mf_site_draw_argument(site, is_integer));
    if (!value)
        return false;
    int64_t old = value->kind == MF_VALUE_INT ? value->integer.value % INT32_MAX : 1;
    int64_t size = mf_site_draw_size(site), small = mf_draw_size(site->rng);
    int64_t choices[] = {old + 1, old + 1, old - 1, old * 2, -old,  0,
                         1,       -1,      size,    small,   small, 17};
    *value = mf_value_int(MF_RNG_PICK(site->rng, choices));
    return value->integer.value != old;
}

static bool is_scalar(const mf_parameter *parameter, const mf_value *value) {
    return parameter->type.base == MF_TYPE_SCALAR || parameter->type.base == MF_TYPE_FLOAT ||
           (parameter->type.base == MF_TYPE_TENSOR && mf_value_is_number(value));
}

static mf_category draw_category(const mf_site *site, int argument) {
    if (site->parameters[argument].type.base == MF_TYPE_FLOAT)
        return MF_FLOATING;
    return (mf_category)mf_rng_below(site->rng, MF_COMPLEX + 1);
}

static bool scalar(mf_site *site) {
    int argument = mf_site_draw_argument(site, is_scalar);
    mf_value *value = mf_site_draw_item(site, argument);
    if (!value)
        return false;
    *value = mf_value_from_scalar(mf_draw_scalar(site->rng, draw_category(site, argument)));
    return true;
}

// Kernels have fast paths for scalars such as 0 and 1.
static bool special_scalar(mf_site *site) {
    static const double specials[] = {0, 0, 0, 1, 1, -1, 2, INFINITY, -INFINITY};
    int argument = mf_site_draw_argument(site, is_scalar);
    mf_value *value = mf_site_draw_item(site, argument);
    if (!value)
        return false;
    double special = MF_RNG_PICK(site->rng, specials);
    bool is_whole = isfinite(special) && draw_category(site, argument) <= MF_INTEGER;
    *value = is_whole ? mf_value_int((int64_t)special) : mf_value_float(special);
    return true;
}

static bool is_dim(const mf_parameter *parameter, const mf_value *value) {
    (void)value;
    return mf_names_dims(parameter);
}

static bool dim(mf_site *site) {
    int argument = mf_site_draw_argument(site, is_dim);
    if (argument < 0)
        return false;
    if (site->parameters[argument].type.is_list && !is_given(&site->args[argument]))
        return mf_site_reguess(site, argument);
    mf_value *value = mf_site_draw_item(site, argument);
    if (!value)
        return false;
    int rank = site->tensor_count ? mf_site_input(site, 0)->rank : 2;
    rank += mf_rng_percent(site->rng, 15);
    *value = mf_value_int(mf_draw_dim(site->rng, rank));
    return true;
}

static bool is_list(const mf_parameter *parameter, const mf_value *value) {
    return value->kind == MF_VALUE_LIST && value->count > 0 && parameter->type.base != MF_TYPE_BOOL;
}

// Copies a list item. A tensor becomes a new input with the same metadata.
static mf_value duplicate(mf_site *site, const mf_value *item) {
    if (item->kind != MF_VALUE_REF || !item->ref.is_input)
        return mf_value_clone(site->maker->arena, item);
    mf_input copy = site->c->inputs[item->ref.index];
    copy.name = NULL;
    copy.shares = MF_OWN_STORAGE;
    return mf_value_input(mf_case_add_input(site->maker->arena, site->c, &copy));
}

// Repeats the item at `place`, or removes it.
static void resize_list(mf_site *site, mf_value *list, int place, bool grow) {
    mf_value resized = mf_value_list(site->maker->arena, list->count + 1);
    resized.count = 0;
    for (int i = 0; i < list->count; i++) {
        if (i != place || grow)
            resized.items[resized.count++] = list->items[i];
        if (i == place && grow)
            resized.items[resized.count++] = duplicate(site, &list->items[i]);
    }
    *list = resized;
}

// Adds or removes an item, mostly in all lists of the same length, which often have to match.
static bool list_length(mf_site *site) {
    int argument = mf_site_draw_argument(site, is_list);
    if (argument < 0)
        return false;
    int count = site->args[argument].count, place = mf_rng_below(site->rng, count);
    bool grow = count < MAX_GROWN_LIST && mf_rng_percent(site->rng, 50);
    bool together = mf_rng_percent(site->rng, 70);
    for (int i = 0; i < site->arg_count; i++) {
        mf_value *list = &site->args[i];
        if (is_list(&site->parameters[i], list) && list->count == count &&
            (together || i == argument))
            resize_list(site, list, place, grow);
    }
    return true;
}

static bool empty_list(mf_site *site) {
    int argument = mf_site_draw_argument(site, is_list);
    if (argument >= 0)
        site->args[argument].count = 0;
    return argument >= 0;
}

static bool list_order(mf_site *site) {
    int argument = mf_site_draw_argument(site, is_list);
    mf_value *first = mf_site_draw_item(site, argument),
             *second = mf_site_draw_item(site, argument);
    if (first == second)
        return false;
    mf_value held = *first;
    *first = *second;
    *second = held;
    return true;
}

static bool has_optional_items(const mf_parameter *parameter, const mf_value *value) {
    return parameter->type.optional_items && is_list(parameter, value);
}

// Puts None before an index, which moves it to the next dim.
static bool list_gap(mf_site *site) {
    int argument = mf_site_draw_argument(site, has_optional_items);
    if (argument < 0 || site->args[argument].count >= MAX_GROWN_LIST)
        return false;
    int place = mf_rng_below(site->rng, site->args[argument].count);
    resize_list(site, &site->args[argument], place, true);
    site->args[argument].items[place] = mf_value_none();
    return true;
}

const mf_pass mf_argument_passes[] = {
    {"optional", 14, optional},
    {"new non-tensor", 10, new_non_tensor},
    {"new tensor", 3, new_tensor},
    {"flag", 10, flag, .is_gentle = true},
    {"integer", 10, integer},
    {"scalar", 7, scalar, .is_gentle = true},
    {"special scalar", 4, special_scalar},
    {"dim", 8, dim},
    {"list length", 5, list_length},
    {"empty list", 1, empty_list},
    {"list order", 2, list_order},
    {"list gap", 4, list_gap},
    {0},
};
