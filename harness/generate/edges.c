#include "harness/generate/edges.h"

#include <ctype.h>
#include <math.h>

#include "harness/generate/schema/site.h"

// Unlike mf_draw_dtype, this does not favour f32.
static mf_dtype any_dtype(const mf_site *site) {
    return (mf_dtype)mf_rng_below(site->rng, __builtin_popcount(MF_SET_BUILTIN));
}

static bool retype_all(mf_site *site) {
    mf_dtype from = mf_site_input(site, mf_site_draw_tensor(site))->dtype;
    return mf_site_replace_dtype(site, from, any_dtype(site));
}

static bool retype_one(mf_site *site) {
    int input = site->tensors[mf_site_draw_tensor(site)].input;
    return mf_edit_dtype(site->maker, site->c, input, any_dtype(site));
}

static bool size_zero_or_one(mf_site *site) {
    int64_t from = mf_site_draw_size(site);
    return mf_site_replace_size(site, from, mf_rng_percent(site->rng, 30));
}

// The new sizes lie on either side of thresholds at which kernels change their algorithm.
static bool enlarge_size(mf_site *site) {
    static const int16_t sizes[] = {7, 8, 15, 16, 20, 25, 26, 127, 128};
    int64_t from = mf_site_draw_size(site);
    return mf_site_replace_size(site, from, MF_RNG_PICK(site->rng, sizes));
}

static bool nudge_size(mf_site *site) {
    int tensor = mf_site_draw_tensor(site);
    const mf_input *input = mf_site_input(site, tensor);
    if (input->rank == 0)
        return false;
    int dim = mf_rng_below(site->rng, input->rank);
    int64_t choices[] = {input->sizes[dim] - 1, input->sizes[dim] + 1, 0, 1};
    return mf_site_set_size(site, tensor, dim, MF_RNG_PICK(site->rng, choices));
}

// Adds dims of size 1. They keep the number of elements, so only a check of the rank can refuse
// them.
static bool add_dims(mf_site *site, int tensor, int place, int count) {
    mf_input *input = mf_site_input(site, tensor);
    mf_shape shape = mf_shape_of(input);
    while (count-- > 0)
        shape = mf_shape_insert(shape, place, 1);
    return mf_edit_shape(site->maker, input, &shape);
}

static bool nudge_rank(mf_site *site) {
    int tensor = mf_site_draw_tensor(site), rank = mf_site_input(site, tensor)->rank;
    if (mf_rng_percent(site->rng, 50))
        return add_dims(site, tensor, mf_rng_percent(site->rng, 50) ? 0 : rank, 1);
    return mf_site_set_rank(site, tensor, rank - 1);
}

static bool highest_rank(mf_site *site) {
    int from = mf_site_input(site, mf_site_draw_tensor(site))->rank;
    int added = MF_MAX_RANK - from - mf_rng_below(site->rng, 2);
    bool changed = false;
    for (int i = 0; i < site->tensor_count; i++) {
        if (mf_site_input(site, i)->rank == from)
            changed |= add_dims(site, i, 0, added);
    }
    return changed;
}

// Moves one operand into the storage of another, so that the two overlap or only just do not.
static bool overlap(mf_site *site) {
    int first = site->tensors[mf_site_draw_tensor(site)].input;
    int second = site->tensors[mf_site_draw_tensor(site)].input;
    int earlier = (int)mf_min(first, second), later = (int)mf_max(first, second);
    mf_input *owner = &site->c->inputs[earlier], *sharer = &site->c->inputs[later];
    if (earlier == later || owner->dtype != sharer->dtype ||
        !mf_device_same(owner->device, sharer->device))
        return false;
    mf_case_unshare_input(site->c, later);
    sharer->shares = owner->shares == MF_OWN_STORAGE ? earlier : owner->shares;
    // A seed's offset or number of elements may be so large that the storage's size would overflow.
    sharer->offset = owner->offset = mf_min(owner->offset, INT32_MAX);
    mf_input *moved = mf_rng_percent(site->rng, 50) ? owner : sharer;
    int64_t length = mf_min(mf_input_numel(moved == owner ? sharer : owner), INT32_MAX);
    int64_t shifts[] = {0, 0, 1, mf_max(length - 1, 0), length};
    moved->offset += MF_RNG_PICK(site->rng, shifts);
    return true;
}

static bool is_tensor(const mf_parameter *parameter, const mf_value *value) {
    bool has_items = value->kind == MF_VALUE_LIST && value->count > 0;
    return parameter->type.base == MF_TYPE_TENSOR && (value->kind == MF_VALUE_REF || has_items);
}

// Replaces a tensor argument by any tensor of the case, jagged or not, or by a number.
static bool other_operand(mf_site *site) {
    int argument = mf_site_draw_argument(site, is_tensor);
    if (argument < 0 || site->c->input_count == 0)
        return false;
    mf_value *value = &site->args[argument];
    if (site->parameters[argument].type.is_list && value->kind != MF_VALUE_LIST)
        return false;
    bool is_item = value->kind == MF_VALUE_LIST;
    if (is_item)
        value = &value->items[mf_rng_below(site->rng, value->count)];
    if (!is_item && mf_rng_percent(site->rng, 15))
        *value = mf_value_int(2);
    else if (site->call > 0 && mf_rng_percent(site->rng, 50))
        *value = mf_value_result(mf_rng_below(site->rng, site->call), MF_WHOLE);
    else
        *value = mf_value_input(mf_rng_below(site->rng, site->c->input_count));
    return true;
}

static bool is_optional_and_given(const mf_parameter *parameter, const mf_value *value) {
    return parameter->type.optional && value->kind != MF_VALUE_NONE &&
           value->kind != MF_VALUE_OMITTED;
}

static bool leave_out_optional(mf_site *site) {
    int argument = mf_site_draw_argument(site, is_optional_and_given);
    if (argument >= 0)
        site->args[argument] = mf_value_none();
    return argument >= 0;
}

static bool is_string(const mf_parameter *parameter, const mf_value *value) {
    (void)parameter;
    return value->kind == MF_VALUE_STRING && *value->string;
}

// Keeps the length of a mode's name, so that a kernel has to look at its letters.
static bool misspell_string(mf_site *site) {
    int argument = mf_site_draw_argument(site, is_string);
    if (argument < 0)
        return false;
    char *string = mf_arena_strdup(site->maker->arena, site->args[argument].string);
    int first = (unsigned char)string[0],
        other_case = islower(first) ? toupper(first) : tolower(first);
    string[0] = (char)(mf_rng_percent(site->rng, 50) ? other_case : 'x');
    site->args[argument] = mf_value_string(string);
    return true;
}

static bool is_layout_or_device(const mf_parameter *parameter, const mf_value *value) {
    (void)value;
    return parameter->type.base == MF_TYPE_LAYOUT || parameter->type.base == MF_TYPE_DEVICE;
}

static bool other_layout_or_device(mf_site *site) {
    int argument = mf_site_draw_argument(site, is_layout_or_device);
    if (argument < 0)
        return false;
    if (site->parameters[argument].type.base == MF_TYPE_LAYOUT)
        site->args[argument] = (mf_value){.kind = MF_VALUE_LAYOUT, .layout = MF_SPARSE_COO};
    else
        site->args[argument] = (mf_value){.kind = MF_VALUE_DEVICE, .device = {MF_META}};
    return true;
}

static bool is_numeric(const mf_parameter *parameter, const mf_value *value) {
    (void)value;
    mf_base_type base = parameter->type.base;
    return base == MF_TYPE_INT || base == MF_TYPE_FLOAT || base == MF_TYPE_SCALAR;
}

// Draws a number at, or just past, the limit of some dtype's range. It is a float unless
// `may_be_any_scalar` is set.
static mf_value draw_limit(mf_rng *rng, bool may_be_any_scalar) {
    static const int64_t ends[] = {0, 1, INT8_MAX, UINT8_MAX, INT16_MAX, 65504, INT32_MAX};
    static const double reals[] = {0.5, 1e10, 1e39, INFINITY, NAN};
    int sign = mf_rng_percent(rng, 65) ? 1 : -1;
    if (mf_rng_percent(rng, 35))
        return mf_value_float(sign * MF_RNG_PICK(rng, reals));
    int64_t end = MF_RNG_PICK(rng, ends);
    end = sign * (end + mf_rng_below(rng, 3));
    if (!may_be_any_scalar || mf_rng_percent(rng, 30))
        return mf_value_float((double)end);
    if (mf_rng_percent(rng, 20))
        return mf_value_from_scalar(mf_scalar_complex((double)end, (double)mf_rng_below(rng, 2)));
    return mf_value_int(end);
}

static bool nudge_number(mf_site *site) {
    int argument = mf_site_draw_argument(site, is_numeric);
    mf_value *value = mf_site_draw_item(site, argument);
    if (!value || !mf_value_is_number(value))
        return false;
    mf_base_type base = site->parameters[argument].type.base;
    if (base != MF_TYPE_INT) {
        *value = draw_limit(site->rng, base == MF_TYPE_SCALAR);
        return true;
    }
    int64_t old = value->integer.value % INT32_MAX, limit = mf_site_draw_size(site);
    if (site->tensor_count > 0 && mf_rng_percent(site->rng, 40))
        limit = mf_site_input(site, 0)->rank;
    int64_t choices[] = {old - 1, old + 1, 0, -1, -2, limit, limit + 1, -limit, -limit - 1};
    *value = mf_value_int(MF_RNG_PICK(site->rng, choices));
    return true;
}

// Gives special values to all Scalar and float arguments at once, since a special value of one can
// make a kernel skip its checks of another.
static bool special_numbers(mf_site *site) {
    static const double reals[] = {0, 1, -1, 0.5, 1e39, INFINITY, NAN, NAN};
    bool changed = false;
    for (int i = 0; i < site->arg_count; i++) {
        const mf_type *type = &site->parameters[i].type;
        if (type->is_list || (type->base != MF_TYPE_SCALAR && type->base != MF_TYPE_FLOAT))
            continue;
        bool is_complex = type->base == MF_TYPE_SCALAR && mf_rng_percent(site->rng, 20);
        site->args[i] = is_complex ? mf_value_from_scalar(mf_scalar_complex(1, 1))
                                   : mf_value_float(MF_RNG_PICK(site->rng, reals));
        changed = true;
    }
    return changed;
}

// Makes an integer so large that a sum, a product or a count of bytes overflows.
static bool huge_integer(mf_site *site) {
    static const int64_t huge[] = {INT32_MAX + 1LL, 1LL << 32, 1LL << 60, 1LL << 62, INT64_MAX};
    mf_value *value = mf_site_draw_item(site, mf_site_draw_argument(site, is_numeric));
    if (!value || value->kind != MF_VALUE_INT)
        return false;
    *value = mf_value_int(MF_RNG_PICK(site->rng, huge));
    return true;
}

static bool nudge_length(mf_site *site) {
    if (site->arg_count == 0)
        return false;
    mf_value *list = &site->args[mf_rng_below(site->rng, site->arg_count)];
    if (list->kind != MF_VALUE_LIST || list->count == 0)
        return false;
    bool exceeds_max_rank = list->items->kind == MF_VALUE_INT && mf_rng_percent(site->rng, 15);
    mf_value longer =
        mf_value_list(site->maker->arena, exceeds_max_rank ? MF_MAX_RANK + 2 : list->count + 1);
    for (int i = 0; i < longer.count; i++)
        longer.items[i] = list->items[mf_min(i, list->count - 1)];
    longer.count -= 2 * mf_rng_below(site->rng, 2);
    *list = longer;
    return true;
}

static bool any_pass(mf_site *site) {
    mf_break_call(site->maker, site->c, NULL, site->call);
    return true;
}

static const struct {
    bool (*apply)(mf_site *site);
    int weight;
    bool needs_tensor;
} edits[] = {
    {retype_all, 14, true},
    {retype_one, 8, true},
    {size_zero_or_one, 14, true},
    {nudge_size, 8, true},
    {nudge_rank, 8, true},
    {highest_rank, 2, true},
    {overlap, 6, true},
    {nudge_number, 18},
    {nudge_length, 7},
    {any_pass, 15},
    {other_operand, 8},
    {enlarge_size, 3, true},
    {other_layout_or_device, 1},
    {huge_integer, 3},
    {special_numbers, 6},
    {leave_out_optional, 5},
    {misspell_string, 4},
};

static bool apply_edit(mf_site *site) {
    int total = 0, index = 0;
    for (int i = 0; i < MF_COUNT(edits); i++)
        total += edits[i].weight;
    for (int drawn = mf_rng_below(site->rng, total); drawn >= edits[index].weight; index++)
        drawn -= edits[index].weight;
    return (site->tensor_count > 0 || !edits[index].needs_tensor) && edits[index].apply(site);
}

void mf_step_to_edge(const mf_maker *maker, mf_case *c) {
    mf_begin_edits(c);
    for (bool changed = false; !changed;) {
        // Earlier calls are edited too, because the tensors behind a jagged operand are their
        // inputs.
        bool is_last = mf_rng_percent(maker->rng, 60);
        mf_site site;
        mf_site_open(&site, maker, c, NULL,
                     is_last ? c->call_count - 1 : mf_rng_below(maker->rng, c->call_count));
        changed = apply_edit(&site);
    }
    mf_finish_edits(c);
}

void mf_push_to_edges(const mf_maker *maker, mf_case *c) {
    static const int8_t edit_counts[] = {1, 1, 2, 2, 2, 3};
    for (int left = (int)MF_RNG_PICK(maker->rng, edit_counts); left > 0; left--)
        mf_step_to_edge(maker, c);
}
