#include "harness/triage/rank.h"

// A finding that was not measured may be harmful, so it goes before those that are not.
static int place_of_impact(mf_impact impact) {
    return impact == MF_IMPACT_UNKNOWN ? 2 * MF_IMPACT_COMPILE_ERROR + 1 : 2 * (int)impact;
}

// How seldom a compiled model would make the call, from 0 to 2. Models seldom have the `rare`
// traits, and a compiler leaves a resized `out` to eager. This applies only to PyTorch, which tells
// the realism.
static int rarity_of(const mf_finding *finding) {
    static const uint32_t rare = 1U << MF_TRAIT_EMPTY | 1U << MF_TRAIT_COMPLEX |
                                 1U << MF_TRAIT_OVERLAP | 1U << MF_TRAIT_EMPTY_LIST |
                                 1U << MF_TRAIT_SHARED | 1U << MF_TRAIT_BOOL_SCALAR |
                                 1U << MF_TRAIT_COMPLEX_SCALAR;
    if (finding->realism == MF_REALISM_UNKNOWN)
        return 0;
    if (mf_has_trait(finding->trigger, MF_TRAIT_RESIZED_OUT) || finding->mismatch.cached)
        return 2;
    return (finding->trigger.traits & rare) != 0;
}

static int trait_count(const mf_finding *finding) {
    return __builtin_popcount(finding->trigger.traits) +
           __builtin_popcountll(finding->trigger.arguments);
}

// An op without a leading underscore makes a better example, because users know it.
static bool is_private(const mf_finding *finding) {
    return strstr(finding->op, "._") != NULL;
}

static int compare_size(const mf_finding *a, const mf_finding *b) {
    size_t first = strlen(a->case_text), second = strlen(b->case_text);
    if (is_private(a) != is_private(b))
        return is_private(a) - is_private(b);
    if (trait_count(a) != trait_count(b))
        return trait_count(a) - trait_count(b);
    return first != second ? (first < second ? -1 : 1) : strcmp(a->id, b->id);
}

static int compare(const mf_finding *a, const mf_finding *b, int by_impact) {
    const int order[] = {mf_is_unrealistic(a) - mf_is_unrealistic(b), by_impact,
                         rarity_of(a) - rarity_of(b),
                         (int)a->mismatch.kind - (int)b->mismatch.kind};
    for (int i = 0; i < MF_COUNT(order); i++) {
        if (order[i] != 0)
            return order[i];
    }
    return 0;
}

int mf_compare_harm(const mf_finding *a, const mf_finding *b) {
    return compare(a, b, place_of_impact(a->impact) - place_of_impact(b->impact));
}

int mf_compare_as_examples(const mf_finding *a, const mf_finding *b) {
    int by_measurement = (a->impact == MF_IMPACT_UNKNOWN) - (b->impact == MF_IMPACT_UNKNOWN);
    int order = compare(a, b, by_measurement ? by_measurement : (int)a->impact - (int)b->impact);
    return order ? order : compare_size(a, b);
}

int mf_compare_likely_harm(const mf_finding *a, const mf_finding *b) {
    int order = compare(a, b, 0);
    return order ? order : compare_size(a, b);
}
