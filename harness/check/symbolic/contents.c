// Contents repeat along each dim. Integers that may index a dim that shrank wrap around.
#include "harness/check/symbolic/contents.h"

// The smallest new size of the dims that every element of `input` could index, or 0.
static int64_t index_limit(const mf_case *c, const mf_input *resized, const mf_input *input) {
    if (mf_dtypes[input->dtype].category != MF_INTEGER)
        return 0;
    int64_t reach = 0, limit = 0, numel = mf_input_numel(input);
    for (int64_t i = 0; i < numel; i++) {
        int64_t index = mf_scalar_to_int(input->contents[i]);
        reach = mf_max(reach, index < 0 ? -(index + 1) : index);
    }
    for (int i = 0; i < c->input_count; i++) {
        for (int dim = 0; dim < resized[i].rank; dim++) {
            int64_t size = resized[i].sizes[dim];
            if (reach < c->inputs[i].sizes[dim] && size <= reach && (!limit || size < limit))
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
