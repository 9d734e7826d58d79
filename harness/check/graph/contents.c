#include "harness/check/graph/contents.h"

enum { MOST_ELEMENTS = 1 << 21 };

typedef enum { KEPT, ZEROS, ONES, HALVES, COUNTING } filling;

static const struct {
    filling bools, integers, floats;
} choices[MF_CONTENTS_CHOICES] = {
    {KEPT, ZEROS, KEPT},       // indices and targets
    {KEPT, ONES, HALVES},      // divisors, lengths and probabilities
    {ZEROS, COUNTING, HALVES}, // offsets, and a mask that selects nothing
};

static filling filling_for(mf_dtype dtype, int choice) {
    return dtype == MF_B8                            ? choices[choice].bools
           : mf_dtypes[dtype].category < MF_FLOATING ? choices[choice].integers
                                                     : choices[choice].floats;
}

bool mf_choose_contents(mf_arena *arena, mf_case *c, int choice) {
    bool has_changed = false;
    for (int k = 0; k < c->input_count; k++) {
        mf_input *input = &c->inputs[k];
        filling way = filling_for(input->dtype, choice);
        int64_t numel = mf_input_numel(input);
        if (way == KEPT || input->contents || numel <= 0 || numel > MOST_ELEMENTS)
            continue;
        mf_scalar *contents = MF_NEW_ARRAY(arena, mf_scalar, numel);
        for (int64_t i = 0; i < numel; i++)
            contents[i] = way == HALVES ? mf_scalar_real(0.5)
                                        : mf_scalar_int(way == COUNTING ? i : way == ONES);
        input->contents = contents;
        has_changed = true;
    }
    return has_changed;
}
