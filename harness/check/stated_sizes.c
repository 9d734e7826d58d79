#include "harness/check/stated_sizes.h"

#include "core/base/characters.h"

enum { SIZE_WITHOUT_DATA = 2 };

static bool is_name(const char *formula) {
    while (mf_is_name_part(*formula))
        formula++;
    return !*formula;
}

void mf_bind_size_names(mf_arena *arena, mf_shape_env **names, const mf_expectation *expected,
                        const mf_observed *tensor) {
    for (int d = 0; d < expected->rank && (!tensor || tensor->rank == expected->rank); d++) {
        const char *name = expected->sizes[d].formula;
        if (!name || !is_name(name) || (tensor && !mf_size_is_int(tensor->sizes[d])))
            continue;
        if (!*names)
            *names = mf_shape_env_new(arena);
        int64_t value = tensor ? tensor->sizes[d].value : SIZE_WITHOUT_DATA;
        if (mf_find_symbol(*names, name, strlen(name)) < 0)
            mf_new_backed(*names, name, value, (mf_range){value, value});
    }
}

bool mf_stated_value(mf_shape_env *names, mf_stated stated, int64_t *value) {
    mf_size size = mf_int(stated.value);
    if (stated.formula && (!names || !mf_size_parse(names, stated.formula, &size)))
        return false;
    return mf_size_pin(size, value);
}

bool mf_states_a_formula(const mf_call *call) {
    for (int i = 0; i < call->expectation_count; i++) {
        for (int d = 0; d < call->expectations[i].rank; d++) {
            if (call->expectations[i].sizes[d].formula)
                return true;
        }
    }
    return false;
}
