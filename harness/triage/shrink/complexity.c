// Defines the order of "simpler" that all passes use. Every kept draft is strictly less complex
// than the case before it, so shrinking terminates.
#include "harness/triage/shrink/shrinker.h"

enum { MAX_MAGNITUDE = 1 << 30 }; // for one number, so that sums cannot overflow

static int64_t capped(int64_t magnitude) {
    return mf_min(magnitude, MAX_MAGNITUDE);
}

// Orders integers as 0, 1, -1, 2, -2 and so on.
static int64_t integer_complexity(int64_t value) {
    return value >= 0 ? 2 * capped(value) : 2 * capped(-(value + 1)) + 3;
}

static int64_t scalar_complexity(mf_scalar scalar) {
    if (scalar.category <= MF_INTEGER)
        return integer_complexity(scalar.integer);
    int64_t whole = mf_scalar_to_int(scalar);
    int64_t complexity =
        (double)whole == scalar.real ? 1 + mf_min(integer_complexity(whole), 8) : 10;
    return complexity + (scalar.category == MF_COMPLEX ? 10 : 0);
}

static int64_t dtype_complexity(mf_dtype dtype) {
    bool is_usual = dtype == MF_F64 || dtype == MF_I64 || dtype == MF_F16 || dtype == MF_C64;
    return dtype == MF_F32 ? 0 : is_usual ? 1 : 2;
}

static int64_t value_complexity(const mf_value *value) {
    if (mf_value_is_number(value))
        return 2 + scalar_complexity(mf_value_to_scalar(value));
    if (value->kind == MF_VALUE_DTYPE)
        return 2 + dtype_complexity(value->dtype);
    int64_t complexity = value->kind == MF_VALUE_OMITTED ? 0 : value->kind == MF_VALUE_NONE ? 1 : 2;
    for (int i = 0; value->kind == MF_VALUE_LIST && i < value->count; i++)
        complexity += value_complexity(&value->items[i]);
    return complexity;
}

static void add_input(mf_complexity *complexity, const mf_input *input) {
    bool is_plain = mf_input_has_default_strides(input);
    complexity->dims += 1 + input->rank;
    complexity->details += dtype_complexity(input->dtype) + capped(input->offset) + !is_plain +
                           (input->shares != MF_OWN_STORAGE) + input->requires_grad;
    for (int d = 0; d < input->rank; d++) {
        complexity->sizes += input->sizes[d] == 0 ? 2 : capped(input->sizes[d]);
        complexity->details += is_plain ? 0 : capped(input->strides[d]);
    }
    for (int64_t i = input->contents ? mf_input_numel(input) : 0; i > 0; i--)
        complexity->details += 1 + scalar_complexity(input->contents[i - 1]);
}

mf_complexity mf_complexity_of(const mf_case *c, mf_trigger traits) {
    mf_complexity complexity = {
        .calls = c->call_count,
        .traits = __builtin_popcount(traits.traits & MF_LAYOUT_TRAITS) +
                  __builtin_popcountll(traits.arguments),
        .dtype_traits = traits.traits & MF_DTYPE_TRAITS,
        .detail_traits = __builtin_popcount(traits.traits & MF_DETAIL_TRAITS),
        .scalar_traits = traits.traits & MF_SCALAR_TRAITS,
    };
    for (int i = 0; i < c->input_count; i++)
        add_input(&complexity, &c->inputs[i]);
    for (int i = 0; i < c->call_count; i++) {
        for (int a = 0; a < c->calls[i].arg_count; a++)
            complexity.details += value_complexity(&c->calls[i].args[a]);
    }
    return complexity;
}

bool mf_is_less_complex(mf_complexity a, mf_complexity b) {
    const int64_t differences[] = {a.calls - b.calls,
                                   a.traits - b.traits,
                                   a.dtype_traits - b.dtype_traits,
                                   a.detail_traits - b.detail_traits,
                                   a.scalar_traits - b.scalar_traits,
                                   a.dims - b.dims,
                                   a.sizes - b.sizes,
                                   a.details - b.details};
    for (int i = 0; i < MF_COUNT(differences); i++) {
        if (differences[i] != 0)
            return differences[i] < 0;
    }
    return false;
}
