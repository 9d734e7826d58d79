// Reads tensors as lists of entries, and sorts, merges and scatters those lists.
#include <stdlib.h>

#include "reference/sparse/sparse.h"

static const char *read_coo_places(const mf_value *coo, mf_real_entries *entries) {
    const mf_tensor *indices = coo->sparse->indices.tensor;
    for (int64_t i = 0; i < entries->count; i++) {
        mf_tensor column = mf_real_selected(indices, 1, i);
        int64_t place = 0;
        for (int d = 0; d < entries->sparse_dims; d++) {
            int64_t index = mf_real_item(&column, d).integer, size = entries->shape.sizes[d];
            if (index < 0 || index >= size)
                return "an index that is out of range";
            place = place * size + index;
        }
        if (coo->sparse->format.is_coalesced && i > 0 && place <= entries->places[i - 1])
            return "coalesced indices that are out of order";
        entries->places[i] = place;
    }
    return NULL;
}

static bool components_fit(const mf_value *compressed, const mf_real_shape *shape, int64_t lines) {
    const mf_tensor *starts = compressed->sparse->compressed.tensor,
                    *indices = compressed->sparse->indices.tensor, *values = compressed->tensor;
    return mf_dtype_in(starts->dtype, MF_REAL_INDICES) && indices->dtype == starts->dtype &&
           starts->sizes[0] - 1 == lines && values->sizes[0] == indices->sizes[0] &&
           mf_real_same_sizes(values->rank - 1, values->sizes + 1, shape->sizes + 2);
}

// A line is a row of a CSR tensor, or a column of a CSC one.
static const char *read_compressed_places(const mf_value *compressed, mf_real_entries *entries) {
    const mf_tensor *starts = compressed->sparse->compressed.tensor,
                    *indices = compressed->sparse->indices.tensor;
    bool by_rows = mf_real_layout(compressed) == MF_SPARSE_CSR;
    const int64_t *sizes = entries->shape.sizes, lines = sizes[!by_rows];
    if (!components_fit(compressed, &entries->shape, lines))
        return "components that do not fit each other";
    if (mf_real_item(starts, 0).integer != 0 ||
        mf_real_item(starts, lines).integer != entries->count)
        return "compressed indices that do not run from 0 to nnz";
    for (int64_t line = 0, i = 0; line < lines; line++) {
        int64_t end = mf_real_item(starts, line + 1).integer;
        if (end < i || end > entries->count)
            return "compressed indices that are out of order";
        for (int64_t least = 0; i < end; i++) {
            int64_t index = mf_real_item(indices, i).integer;
            if (index < least || index >= sizes[by_rows])
                return "an index that is out of range or out of order";
            entries->places[i] = by_rows ? line * sizes[1] + index : index * sizes[1] + line;
            least = index + 1;
        }
    }
    return NULL;
}

static mf_status allocate_places(mf_frame *frame, mf_real_entries *entries, int64_t count) {
    entries->count = count;
    MF_TRY(mf_real_check_elements(frame, count));
    return mf_real_scratch(frame, count, sizeof *entries->places, &entries->places);
}

mf_status mf_real_try_entries(mf_frame *frame, const mf_value *sparse, mf_real_entries *entries,
                              const char **defect) {
    *entries = (mf_real_entries){mf_real_whole_shape(sparse), sparse->sparse->format.sparse_dims,
                                 .values = sparse->tensor};
    MF_TRY(allocate_places(frame, entries, mf_real_nnz(sparse)));
    if (mf_real_is_compressed(sparse))
        MF_TRY(mf_real_check_elements(frame, sparse->sparse->compressed.tensor->sizes[0]));
    *defect = (mf_real_is_coo(sparse) ? read_coo_places : read_compressed_places)(sparse, entries);
    return MF_OK;
}

mf_status mf_real_read_entries(mf_frame *frame, const mf_value *sparse, mf_real_entries *entries) {
    const char *defect;
    MF_TRY(mf_real_try_entries(frame, sparse, entries, &defect));
    MF_REAL_CHECK_DEFINED(frame, !defect, defect);
    return MF_OK;
}

mf_status mf_real_allocate_entries(mf_frame *frame, mf_real_entries *entries, mf_dtype dtype,
                                   int64_t count) {
    mf_real_shape shape = {1, {count}};
    MF_TRY(mf_real_check_rank_limit(frame, 1 + entries->shape.rank - entries->sparse_dims));
    for (int d = entries->sparse_dims; d < entries->shape.rank; d++)
        shape.sizes[shape.rank++] = entries->shape.sizes[d];
    mf_tensor *values;
    MF_TRY(mf_real_new(frame, dtype, shape, &values));
    entries->values = values;
    return allocate_places(frame, entries, count);
}

mf_status mf_real_truncate_entries(mf_frame *frame, mf_real_entries *entries, int64_t count) {
    mf_tensor *kept, first = mf_real_narrowed(entries->values, 0, 0, count);
    MF_TRY(mf_real_copy_view_to_arena(frame, &first, &kept));
    entries->values = kept;
    entries->count = count;
    return MF_OK;
}

static mf_tensor slice_at(const mf_tensor *dense, int sparse_dims, int64_t place) {
    mf_tensor slice = *dense;
    for (int d = sparse_dims - 1; d >= 0; place /= dense->sizes[d--])
        slice = mf_real_selected(&slice, d, place % dense->sizes[d]);
    return slice;
}

static bool has_nonzero(const mf_tensor *slice) {
    MF_REAL_EACH(at, slice) {
        if (mf_scalar_to_bool(mf_real_get(at, 0)))
            return true;
    }
    return false;
}

mf_status mf_real_dense_entries(mf_frame *frame, const mf_tensor *dense, int sparse_dims,
                                bool keeps_zeros, mf_real_entries *entries) {
    int64_t room = mf_real_is_empty(dense) ? 0 : mf_real_count(sparse_dims, dense->sizes), kept = 0;
    *entries = (mf_real_entries){mf_real_shape_of(dense), sparse_dims};
    MF_TRY(mf_real_allocate_entries(frame, entries, dense->dtype, room));
    for (int64_t place = 0; place < room; place++) {
        mf_tensor slice = slice_at(dense, sparse_dims, place);
        if (!keeps_zeros && !has_nonzero(&slice))
            continue;
        mf_tensor stored = mf_real_selected(entries->values, 0, kept);
        mf_real_copy(&stored, &slice);
        entries->places[kept++] = place;
    }
    return mf_real_truncate_entries(frame, entries, kept);
}

// A factor of 1 is not applied, since a complex product would turn an infinity into NaN.
static void add_scaled(const mf_tensor *out, const mf_tensor *source, mf_scalar factor) {
    MF_REAL_EACH(at, out, source) {
        mf_scalar term = mf_convert(out->dtype, mf_real_get(at, 1));
        if (!mf_real_is(factor, 1))
            term = mf_real_times(factor, term);
        mf_real_put(at, 0, mf_real_plus(mf_real_get(at, 0), term));
    }
}

void mf_real_accumulate(mf_real_entries *entries, int64_t to, const mf_real_entries *source,
                        int64_t from, mf_scalar factor) {
    mf_tensor out = mf_real_selected(entries->values, 0, to),
              term = mf_real_selected(source->values, 0, from);
    add_scaled(&out, &term, factor);
    entries->places[to] = source->places[from];
}

void mf_real_scatter_entries(const mf_tensor *dense, const mf_real_entries *entries,
                             mf_scalar factor) {
    for (int64_t i = 0; i < entries->count; i++) {
        mf_tensor out = slice_at(dense, entries->sparse_dims, entries->places[i]),
                  term = mf_real_selected(entries->values, 0, i);
        add_scaled(&out, &term, factor);
    }
}

typedef struct {
    int64_t place, entry;
} sort_key;

static int compare_keys(const void *left, const void *right) {
    const sort_key *a = left, *b = right;
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    return (a->entry > b->entry) - (a->entry < b->entry);
}

mf_status mf_real_sum_duplicates(mf_frame *frame, mf_real_entries *entries) {
    const mf_real_entries given = *entries;
    sort_key *keys;
    MF_TRY(mf_real_scratch(frame, given.count, sizeof *keys, &keys));
    for (int64_t i = 0; i < given.count; i++)
        keys[i] = (sort_key){given.places[i], i};
    qsort(keys, (size_t)given.count, sizeof *keys, compare_keys);
    MF_TRY(mf_real_allocate_entries(frame, entries, given.values->dtype, given.count));
    int64_t distinct = 0;
    for (int64_t i = 0; i < given.count; i++) {
        distinct += i == 0 || keys[i].place != keys[i - 1].place;
        mf_real_accumulate(entries, distinct - 1, &given, keys[i].entry, mf_scalar_int(1));
    }
    return mf_real_truncate_entries(frame, entries, distinct);
}

mf_status mf_real_merge(mf_frame *frame, const mf_real_entries *a, const mf_real_entries *b,
                        mf_dtype dtype, mf_scalar factor, mf_real_entries *sum) {
    *sum = *a;
    MF_TRY(mf_real_allocate_entries(frame, sum, dtype, a->count + b->count));
    int64_t count = 0;
    for (int64_t i = 0, j = 0; i < a->count || j < b->count; count++) {
        int64_t in_a = i < a->count ? a->places[i] : INT64_MAX,
                in_b = j < b->count ? b->places[j] : INT64_MAX;
        if (in_a <= in_b)
            mf_real_accumulate(sum, count, a, i++, mf_scalar_int(1));
        if (in_b <= in_a)
            mf_real_accumulate(sum, count, b, j++, factor);
    }
    return mf_real_truncate_entries(frame, sum, count);
}

void mf_real_transpose_entries(mf_real_entries *entries) {
    int64_t rows = entries->shape.sizes[0], columns = entries->shape.sizes[1];
    for (int64_t i = 0; i < entries->count; i++)
        entries->places[i] = entries->places[i] % columns * rows + entries->places[i] / columns;
    entries->shape.sizes[0] = columns;
    entries->shape.sizes[1] = rows;
}
