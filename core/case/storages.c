#include "core/case/storages.h"

int64_t *mf_storage_sizes(mf_arena *arena, const mf_case *c) {
    int64_t *nbytes = MF_NEW_ARRAY(arena, int64_t, c->input_count);
    for (int i = 0; i < c->input_count; i++) {
        int owner = mf_storage_owner(c, i);
        nbytes[owner] = mf_max(nbytes[owner], mf_input_extent(&c->inputs[i]));
    }
    return nbytes;
}

bool mf_storage_has_contents(const mf_case *c, int owner) {
    for (int i = owner; i < c->input_count; i++)
        if (c->inputs[i].contents && mf_storage_owner(c, i) == owner)
            return true;
    return false;
}

// This is a whole number of periods for every dtype, and is enough for most generated tensors.
enum { PATTERN_BYTES = 8 * MF_FILL_PERIOD * 16 };

// A large storage is filled by copying its own first bytes, few enough of them to stay in the
// cache.
enum { LONGEST_COPY = 16 * PATTERN_BYTES };

// Element i holds i % 5 + 1.
static const unsigned char *default_pattern(mf_dtype dtype) {
    static unsigned char patterns[MF_DTYPE_COUNT][PATTERN_BYTES];
    static bool is_made[MF_DTYPE_COUNT];
    int64_t size = mf_dtypes[dtype].size;
    for (int64_t i = 0; !is_made[dtype] && i < PATTERN_BYTES / size; i++)
        mf_store(dtype, patterns[dtype] + i * size, mf_scalar_int(i % MF_FILL_PERIOD + 1));
    is_made[dtype] = true;
    return patterns[dtype];
}

static void store_default(mf_dtype dtype, unsigned char *data, int64_t nbytes) {
    int64_t whole = nbytes & -(int64_t)mf_dtypes[dtype].size, filled = mf_min(whole, PATTERN_BYTES);
    if (filled > 0)
        memcpy(data, default_pattern(dtype), (size_t)filled);
    while (filled < whole) {
        int64_t length = mf_min(mf_min(filled, LONGEST_COPY), whole - filled);
        memcpy(data + filled, data, (size_t)length);
        filled += length;
    }
}

static void store_contents(const mf_input *input, unsigned char *data) {
    int64_t size = mf_dtypes[input->dtype].size, numel = mf_input_numel(input);
    int64_t position = input->offset, index[MF_MAX_RANK] = {0};
    for (int64_t i = 0; i < numel; i++) {
        mf_store(input->dtype, data + position * size, input->contents[i]);
        int dim = input->rank - 1;
        for (; dim >= 0 && ++index[dim] == input->sizes[dim]; dim--) {
            position -= input->strides[dim] * (input->sizes[dim] - 1);
            index[dim] = 0;
        }
        position += dim >= 0 ? input->strides[dim] : 0;
    }
}

void mf_storage_fill(const mf_case *c, int owner, unsigned char *data, int64_t nbytes) {
    store_default(c->inputs[owner].dtype, data, nbytes);
    for (int i = owner; i < c->input_count; i++)
        if (c->inputs[i].contents && mf_storage_owner(c, i) == owner)
            store_contents(&c->inputs[i], data);
}
