// Ops that find the bin that each value falls in: histc, searchsorted and bucketize.
#include "reference/families.h"

// Equal bounds stand for the extremes of the data, or for a range of 2 if those are equal too.
static mf_status read_range(mf_frame *frame, mf_scalar *low, mf_scalar *high) {
    MF_TRY(mf_real_checked_convert(frame, mf_value_to_scalar(&frame->args[2]), MF_F64, low));
    MF_TRY(mf_real_checked_convert(frame, mf_value_to_scalar(&frame->args[3]), MF_F64, high));
    bool is_stated = low->real != high->real;
    if (!is_stated) {
        MF_REAL_EACH(at, frame->args[0].tensor) {
            mf_scalar x = mf_real_get(at, 0);
            *low = at->position ? mf_real_smaller(*low, x) : x;
            *high = at->position ? mf_real_larger(*high, x) : x;
        }
    }
    if (low->real == high->real) {
        low->real--;
        high->real++;
    }
    if (isfinite(low->real) && isfinite(high->real) && low->real < high->real)
        return MF_OK;
    return mf_refuse(frame, is_stated ? MF_INVALID : MF_INVALID_CONTENTS,
                     "[%g, %g] is not a finite range", low->real, high->real);
}

// Eager finds a bin in the input's own dtype, from edges that it has rounded to that dtype.
static mf_status histc(mf_frame *frame) {
    const mf_tensor *self = frame->args[0].tensor;
    int64_t bins = mf_real_int(&frame->args[1]);
    mf_scalar low, high;
    mf_tensor *result;
    MF_TRY(mf_real_check_dtype(frame, self->dtype, MF_SET_FLOATS));
    MF_REAL_CHECK(frame, bins > 0, "`bins` must be positive, not %" PRId64, bins);
    MF_TRY(read_range(frame, &low, &high));
    MF_TRY(mf_real_new(frame, self->dtype, (mf_real_shape){1, {bins}}, &result));
    low = mf_convert(self->dtype, low);
    high = mf_convert(self->dtype, high);
    double width = mf_convert(self->dtype, mf_scalar_real(high.real - low.real)).real;
    MF_REAL_EACH(at, self) {
        double x = mf_real_get(at, 0).real;
        if (!(x >= low.real && x <= high.real))
            continue;
        mf_scalar place = mf_convert(self->dtype, mf_scalar_real(x - low.real));
        place = mf_convert(self->dtype, mf_real_scaled(place, (double)bins));
        place = mf_convert(self->dtype, mf_scalar_real(place.real / width));
        int64_t bin = (int64_t)fmin(place.real, (double)(bins - 1));
        mf_real_set_item(result, bin, mf_scalar_real(mf_real_item(result, bin).real + 1));
    }
    return mf_real_return(frame, result);
}

typedef struct search {
    const mf_tensor *sequences, *sorter;
    const mf_value *values;
    bool gives_i32, is_right;
} search;

// A binary search of the row that starts at `start`. Both tensors are contiguous. NaN goes last.
static int64_t find(const search *s, int64_t start, mf_scalar value) {
    int64_t low = 0, high = s->sequences->sizes[s->sequences->rank - 1];
    while (low < high) {
        int64_t middle = low + (high - low) / 2, place = middle;
        if (s->sorter)
            place = mf_real_load(s->sorter, s->sorter->offset + start + middle).integer;
        mf_scalar x = mf_real_load(s->sequences, s->sequences->offset + start + place);
        if (mf_real_less(value, x) || (!s->is_right && mf_real_equal(value, x)))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static mf_status check_sorter(mf_frame *frame, search *s) {
    mf_real_shape shape = mf_real_shape_of(s->sequences);
    MF_TRY(mf_real_check_shape(frame, "sorter", s->sorter, &shape));
    MF_REAL_CHECK(frame, s->sorter->dtype == MF_I64, "`sorter` must be i64");
    MF_REAL_EACH(at, s->sorter) {
        int64_t place = mf_real_get(at, 0).integer;
        MF_REAL_CHECK_CONTENTS(frame, place >= 0 && place < shape.sizes[shape.rank - 1],
                               "`sorter` holds %" PRId64 ", which is out of range", place);
    }
    return mf_real_make_contiguous(frame, &s->sorter);
}

static mf_status run_search(mf_frame *frame, search s) {
    mf_tensor *given, *result, sequences = *s.sequences;
    int rank = sequences.rank;
    MF_TRY(mf_real_as_tensor(frame, s.values, &given));
    const mf_tensor *values = given;
    MF_REAL_CHECK(frame,
                  rank == 1 || (rank > 1 && values->rank == rank &&
                                mf_real_same_sizes(rank - 1, values->sizes, sequences.sizes)),
                  "sequences of sizes %s do not go with values of sizes %s",
                  mf_real_show_shape(frame, &sequences), mf_real_show_shape(frame, values));
    MF_TRY(mf_real_new(frame, s.gives_i32 ? MF_I32 : MF_I64, mf_real_shape_of(values), &result));
    mf_dtype dtype = mf_real_result_dtype((mf_value[]){mf_value_tensor(&sequences), *s.values}, 2);
    if (!mf_real_is_empty(values))
        MF_TRY(mf_real_check_dtype(frame, dtype, MF_REAL_REALS));
    if (s.sorter)
        MF_TRY(check_sorter(frame, &s));
    MF_TRY(mf_real_cast(frame, &values, dtype));
    MF_TRY(mf_real_cast(frame, &s.sequences, dtype));
    MF_TRY(mf_real_make_contiguous(frame, &s.sequences));
    MF_REAL_EACH(at, result, values) {
        int64_t row = rank > 1 ? at->position / values->sizes[rank - 1] : 0;
        mf_real_put(at, 0,
                    mf_scalar_int(find(&s, row * sequences.sizes[rank - 1], mf_real_get(at, 1))));
    }
    return mf_real_return(frame, result);
}

static mf_status searchsorted(mf_frame *frame) {
    const mf_value *args = frame->args;
    const char *side = !mf_value_is_none(&args[4]) ? args[4].string
                       : args[3].boolean           ? "right"
                                                   : "left";
    bool is_right = strcmp(side, "right") == 0;
    MF_REAL_CHECK(frame, is_right || strcmp(side, "left") == 0,
                  "`side` must be 'left' or 'right', not '%s'", side);
    MF_REAL_CHECK(frame, is_right || !args[3].boolean, "`side` contradicts `right`");
    return run_search(frame, (search){args[0].tensor, mf_real_tensor_or_null(&args[5]), &args[1],
                                      args[2].boolean, is_right});
}

static mf_status bucketize(mf_frame *frame) {
    const mf_value *args = frame->args;
    MF_TRY(mf_real_check_rank(frame, "boundaries", args[1].tensor, 1));
    return run_search(frame,
                      (search){args[1].tensor, NULL, &args[0], args[2].boolean, args[3].boolean});
}

const mf_real_row mf_real_bins_rows[] = {
    {"bucketize", bucketize},
    {"histc", histc},
    {"searchsorted", searchsorted},
    {NULL},
};
