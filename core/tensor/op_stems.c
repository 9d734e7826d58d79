#include "core/tensor/op_stems.h"

#include "core/base/text.h"

enum { BOTH = MF_GROUP_STEM | MF_DONOR_STEM };

// Each is removed at most once, in this order. The group stem goes into the `group` of stored
// findings, so a change to its affixes regroups them.
const mf_affix mf_affixes[] = {
    {"_", true, BOTH},
    {"foreach_", true, BOTH},
    {"special_", true, BOTH},
    {"linalg_", true, BOTH},
    {"native_", true, BOTH},
    {"unsafe_", true, BOTH},
    {"_", true, MF_DONOR_STEM},
    {"_copy", false, BOTH},
    {"_backward", false, BOTH},
    {"_forward", false, BOTH},
    {"_with_indices", false, BOTH},
    {"_functional", false, MF_DONOR_STEM},
    {"_helper", false, MF_DONOR_STEM},
    {"_impl", false, MF_DONOR_STEM},
    {"1d", false, MF_GROUP_STEM},
    {"2d", false, MF_GROUP_STEM},
    {"3d", false, MF_GROUP_STEM},
};

const int mf_affix_count = MF_COUNT(mf_affixes);

// The group stem loses a suffix only at its end. The donor stem is cut wherever the suffix occurs.
static const char *strip_affixes(mf_arena *arena, const char *name, unsigned which) {
    const char *stem = name;
    for (const mf_affix *affix = mf_affixes; affix < mf_affixes + mf_affix_count; affix++) {
        if (!(affix->stems & which))
            continue;
        if (affix->is_prefix) {
            if (*stem == *affix->text && mf_starts_with(stem, affix->text))
                stem += strlen(affix->text);
            continue;
        }
        const char *found = strstr(stem, affix->text);
        if (found && which == MF_DONOR_STEM)
            stem = mf_arena_strndup(arena, stem, (size_t)(found - stem));
        else if (found && mf_ends_with(stem, affix->text))
            stem = mf_arena_strndup(arena, stem, strlen(stem) - strlen(affix->text));
    }
    return stem;
}

mf_op_stems mf_stems_of(mf_arena *arena, const char *base) {
    const char *dot = strchr(base, '.');
    return (mf_op_stems){.group = strip_affixes(arena, base, MF_GROUP_STEM),
                         .donor = strip_affixes(arena, dot ? dot + 1 : base, MF_DONOR_STEM)};
}
