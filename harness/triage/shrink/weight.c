// The one order of "simpler". Every kept draft is strictly lighter, so shrinking ends.
#include "harness/triage/shrink/shrinker.h"

enum { HEAVIEST = 1 << 30 }; // for one number, so that sums cannot overflow

static int64_t capped(int64_t magnitude) {
    return mf_min(magnitude, HEAVIEST);
}

// 0, 1, -1, 2, -2 and so on.
static int64_t integer_weight(int64_t value) {
    return value >= 0 ? 2 * capped(value) : 2 * capped(-(value + 1)) + 3;
}

static int64_t scalar_weight(mf_scalar scalar) {
    if (scalar.category <= MF_INTEGER)
        return integer_weight(scalar.integer);
    int64_t whole = mf_scalar_to_int(scalar);
    int64_t weight = (double)whole == scalar.real ? 1 + mf_min(integer_weight(whole), 8) : 10;
    return weight + (scalar.category == MF_COMPLEX ? 10 : 0);
}

static int64_t dtype_weight(mf_dtype dtype) {
    bool is_usual = dtype == MF_F64 || dtype == MF_I64 || dtype == MF_F16 || dtype == MF_C64;
    return dtype == MF_F32 ? 0 : is_usual ? 1 : 2;
}

static int64_t value_weight(const mf_value *value) {
    if (mf_value_is_number(value))
        return 2 + scalar_weight(mf_value_to_scalar(value));
    if (value->kind == MF_VALUE_DTYPE)
        return 2 + dtype_weight(value->dtype);
    int64_t weight = value->kind == MF_VALUE_OMITTED ? 0 : value->kind == MF_VALUE_NONE ? 1 : 2;
    for (int i = 0; value->kind == MF_VALUE_LIST && i < value->count; i++)
        weight += value_weight(&value->items[i]);
    return weight;
}

static void add_input(mf_weight *weight, const mf_input *input) {
    bool is_plain = mf_input_has_default_strides(input);
    weight->dims += 1 + input->rank;
    weight->details += dtype_weight(input->dtype) + capped(input->offset) + !is_plain +
                       (input->shares != MF_OWN_STORAGE);
    for (int d = 0; d < input->rank; d++) {
        weight->sizes += input->sizes[d] == 0 ? 2 : capped(input->sizes[d]);
        weight->details += is_plain ? 0 : capped(input->strides[d]);
    }
    for (int64_t i = input->contents ? mf_input_numel(input) : 0; i > 0; i--)
        weight->details += 1 + scalar_weight(input->contents[i - 1]);
}

mf_weight mf_weigh(const mf_case *c, mf_trigger traits) {
    uint32_t dtype_traits = traits.traits >> MF_FIRST_DTYPE_TRAIT;
    mf_weight weight = {
        .calls = c->call_count,
        .traits = __builtin_popcount(traits.traits) - __builtin_popcount(dtype_traits) +
                  __builtin_popcountll(traits.arguments),
        .dtype_traits = dtype_traits,
    };
    for (int i = 0; i < c->input_count; i++)
        add_input(&weight, &c->inputs[i]);
    for (int i = 0; i < c->call_count; i++) {
        for (int a = 0; a < c->calls[i].arg_count; a++)
            weight.details += value_weight(&c->calls[i].args[a]);
    }
    return weight;
}

bool mf_is_lighter(mf_weight a, mf_weight b) {
    const int64_t differences[] = {
        a.calls - b.calls, a.traits - b.traits, a.dtype_traits - b.dtype_traits,
        a.dims - b.dims,   a.sizes - b.sizes,   a.details - b.details};
    for (int i = 0; i < MF_COUNT(differences); i++) {
        if (differences[i] != 0)
            return differences[i] < 0;
    }
    return false;
}
