// The old contents are repeated along each dim. Integers that may be indices into a dim that shrank
// are taken modulo its new size.
#include "harness/check/symbolic/contents.h"

// Among the dims for which the elements of `input` were valid indices but are too large after
// resizing, returns the smallest new size. Returns 0 if there is no such dim.
static int64_t index_limit(const mf_case *c, const mf_input *resized, const mf_input *input) {
    if (mf_dtypes[input->dtype].category != MF_INTEGER)
        return 0;
    int64_t largest_index = 0, limit = 0, numel = mf_input_numel(input);
    for (int64_t i = 0; i < numel; i++) {
        int64_t index = mf_scalar_to_int(input->contents[i]);
        largest_index = mf_max(largest_index, index < 0 ? -(index + 1) : index);
    }
    for (int i = 0; i < c->input_count; i++) {
        for (int dim = 0; dim < resized[i].rank; dim++) {
            int64_t size = resized[i].sizes[dim];
            if (largest_index < c->inputs[i].sizes[dim] && size <= largest_index &&
                (!limit || size < limit))
                limit = size;
        }
    }
    return limit;
}

static int64_t source_element(const mf_input *from, const mf_input *to, int64_t element) {
    int64_t source = 0, step = 1;
    for (int dim = to->rank - 1; dim >= 0; dim--) {
        source += element % to->sizes[dim] % from->sizes[dim] * step;
        element /= to->sizes[dim];
        step *= from->sizes[dim];
    }
    return source;
}

void mf_refit_contents(mf_arena *arena, const mf_case *c, mf_input *resized) {
    for (int i = 0; i < c->input_count; i++) {
        const mf_input *from = &c->inputs[i];
        resized[i].contents = NULL;
        if (!from->contents || mf_input_numel(from) == 0)
            continue;
        int64_t numel = mf_input_numel(&resized[i]), limit = index_limit(c, resized, from);
        mf_scalar *contents = MF_NEW_ARRAY(arena, mf_scalar, numel);
        for (int64_t element = 0; element < numel; element++) {
            contents[element] = from->contents[source_element(from, &resized[i], element)];
            if (limit)
                contents[element] = mf_scalar_int(mf_scalar_to_int(contents[element]) % limit);
        }
        resized[i].contents = contents;
    }
}
