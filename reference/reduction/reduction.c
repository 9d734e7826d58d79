// Reductions over a set of dims: sums, products, means, extremes, all and any, variances and
// logsumexp. They model ATen's ReduceOps.cpp, and max and min in its TensorCompare.cpp.
#include "reference/common/runs.h"
#include "reference/families.h"
#include "reference/reduction/reduce_all.h"
#include "reference/reduction/slices.h"

typedef struct reduction {
    const mf_tensor *self;
    mf_real_dims dims;
    bool keeps_dims;
    double correction; // of a variance
} reduction;

typedef mf_scalar reducer(const mf_tensor *slice, const reduction *r);

static mf_status reduce(mf_frame *frame, const reduction *r, reducer *function, mf_dtype dtype,
                        mf_tensor **result) {
    mf_real_slices slices = mf_real_slices_of(r->self, r->dims);
    MF_TRY(mf_real_new(frame, dtype, mf_real_shape_of(&slices.starts), result));
    MF_REAL_EACH(at, *result, &slices.starts) {
        slices.slice.offset = at->offsets[1];
        mf_real_put(at, 0, function(&slices.slice, r));
    }
    if (!r->keeps_dims)
        **result = mf_real_without_dims(*result, r->dims);
    return MF_OK;
}

static mf_status return_reduced(mf_frame *frame, const reduction *r, reducer *function,
                                mf_dtype dtype) {
    mf_tensor *result;
    MF_TRY(mf_real_check_out_dtype(frame, mf_real_destination(frame), dtype));
    MF_TRY(reduce(frame, r, function, dtype, &result));
    return mf_real_return_or_copy_out(frame, result);
}

// Reads (self), (self, dim, ..., keepdim) or (self, dim, ..., keepdim, dtype), where `dim` is one
// dim, a list or None. As in make_dim_mask, None or an empty list means all dims.
static mf_status read_reduction(mf_frame *frame, reduction *r) {
    const mf_schema *schema = &frame->op->schema;
    *r = (reduction){frame->args[0].tensor, MF_REAL_ALL_DIMS};
    if (schema->argument_count < 3 || schema->arguments[1].type.base != MF_TYPE_INT)
        return MF_OK;
    for (int i = 2; i < schema->argument_count; i++) {
        if (schema->arguments[i].type.base == MF_TYPE_BOOL)
            r->keeps_dims = frame->args[i].boolean;
    }
    const mf_value *dims = &frame->args[1];
    if (mf_value_is_none(dims) || (dims->kind == MF_VALUE_LIST && dims->count == 0))
        return MF_OK;
    return mf_real_read_dims(frame, dims, r->self->rank, &r->dims);
}

static double sum_of_floats(const mf_tensor *slice) {
    double sum = 0, doubles[MF_REAL_LONGEST_RUN];
    MF_REAL_EACH_RUN(runs, slice) {
        mf_real_load_doubles(mf_real_run_of(runs, 0), doubles);
        for (int64_t i = 0; i < runs->length; i++)
            sum += doubles[i];
    }
    return sum;
}

static mf_scalar sum_of(const mf_tensor *slice, const reduction *r) {
    (void)r;
    if (mf_real_category(slice->dtype) == MF_FLOATING)
        return mf_scalar_real(sum_of_floats(slice));
    mf_scalar sum = mf_real_constant(slice->dtype, 0);
    MF_REAL_EACH(at, slice) {
        sum = mf_real_plus(sum, mf_real_get(at, 0));
    }
    return sum;
}

static mf_scalar product_of(const mf_tensor *slice, const reduction *r) {
    (void)r;
    mf_scalar product = mf_real_constant(slice->dtype, 1);
    MF_REAL_EACH(at, slice) {
        product = mf_real_times(product, mf_real_get(at, 0));
    }
    return product;
}

static mf_scalar mean_of(const mf_tensor *slice, const reduction *r) {
    mf_scalar mean = sum_of(slice, r);
    mean.real /= (double)mf_real_numel(slice);
    if (mean.category == MF_COMPLEX)
        mean.imaginary /= (double)mf_real_numel(slice);
    return mean;
}

// `mean` divides a complex sum by the count as a complex number, whose imaginary zero turns one
// part into NaN if the other is not finite. The mean of var_mean keeps its parts apart.
static mf_scalar divided_sum_of(const mf_tensor *slice, const reduction *r) {
    mf_scalar parts = mean_of(slice, r), mean = parts;
    if (parts.category == MF_COMPLEX) {
        mean.real += parts.imaginary * 0;
        mean.imaginary -= parts.real * 0;
    }
    return mean;
}

// The operand is converted to the result's dtype first.
static mf_status accumulate(mf_frame *frame, reducer *function) {
    reduction r;
    MF_TRY(read_reduction(frame, &r));
    mf_dtype dtype = mf_real_accumulated_dtype(frame);
    if (!mf_real_is_empty(r.self))
        MF_TRY(mf_real_check_dtype(frame, dtype, MF_REAL_STANDARD));
    MF_TRY(mf_real_cast(frame, &r.self, dtype));
    return return_reduced(frame, &r, function, dtype);
}

static mf_status sum(mf_frame *frame) {
    return accumulate(frame, sum_of);
}

static mf_status prod(mf_frame *frame) {
    return accumulate(frame, product_of);
}

static mf_status mean(mf_frame *frame) {
    reduction r;
    MF_TRY(read_reduction(frame, &r));
    mf_dtype source = mf_real_dtype_argument(frame, r.self->dtype);
    mf_dtype dtype = mf_real_accumulated_dtype(frame);
    MF_TRY(mf_real_check_dtype(frame, source, MF_REAL_INEXACT | MF_SET_C32));
    MF_TRY(mf_real_check_dtype(frame, dtype, MF_REAL_INEXACT));
    MF_TRY(mf_real_cast(frame, &r.self, mf_real_compute_dtype(dtype)));
    MF_TRY(return_reduced(frame, &r, divided_sum_of, dtype));
    return mf_real_check_no_internal_overlap(frame, frame->results[0].tensor);
}

mf_status mf_real_reduce_all(mf_frame *frame, const mf_tensor *self, bool averages,
                             mf_tensor **result) {
    mf_dtype dtype = mf_real_is_integral(self->dtype) ? MF_I64 : self->dtype;
    if (averages || !mf_real_is_empty(self))
        MF_TRY(
            mf_real_check_dtype(frame, self->dtype, averages ? MF_REAL_INEXACT : MF_REAL_STANDARD));
    MF_TRY(mf_real_cast(frame, &self, dtype));
    return reduce(frame, &(reduction){self, MF_REAL_ALL_DIMS}, averages ? mean_of : sum_of, dtype,
                  result);
}

static mf_status mean_dtype_out(mf_frame *frame) {
    MF_TRY(mf_real_check_castable(frame, frame->args[0].tensor->dtype, mf_real_destination(frame)));
    return mean(frame);
}

typedef struct extreme {
    mf_scalar value;
    int64_t position;
} extreme;

// Returns the first NaN if there is one, and otherwise the first of the extreme elements.
static extreme find_extreme(const mf_tensor *slice, bool wants_largest) {
    extreme best = {mf_real_load(slice, slice->offset), 0};
    MF_REAL_EACH(at, slice) {
        mf_scalar x = mf_real_get(at, 0);
        if (mf_real_is_nan(x))
            return (extreme){x, at->position};
        if (wants_largest ? mf_real_less(best.value, x) : mf_real_less(x, best.value))
            best = (extreme){x, at->position};
    }
    return best;
}

static mf_scalar largest_of(const mf_tensor *slice, const reduction *r) {
    (void)r;
    return find_extreme(slice, true).value;
}

static mf_scalar smallest_of(const mf_tensor *slice, const reduction *r) {
    (void)r;
    return find_extreme(slice, false).value;
}

static mf_scalar index_of_largest(const mf_tensor *slice, const reduction *r) {
    (void)r;
    return mf_scalar_int(find_extreme(slice, true).position);
}

static mf_scalar index_of_smallest(const mf_tensor *slice, const reduction *r) {
    (void)r;
    return mf_scalar_int(find_extreme(slice, false).position);
}

// Models zero_numel_check_dims.
static mf_status check_slices_not_empty(mf_frame *frame, const reduction *r) {
    for (int d = 0; d < r->self->rank; d++)
        MF_REAL_CHECK(frame, r->self->sizes[d] > 0 || !mf_real_has_dim(r->dims, d),
                      "dim %d is empty, and so has no extreme", d);
    return MF_OK;
}

static mf_status extreme_values(mf_frame *frame, reducer *function) {
    reduction r;
    MF_TRY(read_reduction(frame, &r));
    MF_TRY(check_slices_not_empty(frame, &r));
    if (!mf_real_is_empty(r.self))
        MF_TRY(mf_real_check_dtype(frame, r.self->dtype, MF_REAL_ORDERED));
    return return_reduced(frame, &r, function, r.self->dtype);
}

static mf_status amax(mf_frame *frame) {
    return extreme_values(frame, largest_of);
}

static mf_status amin(mf_frame *frame) {
    return extreme_values(frame, smallest_of);
}

static mf_status extreme_indices(mf_frame *frame, reducer *function) {
    reduction r;
    MF_TRY(read_reduction(frame, &r));
    MF_TRY(check_slices_not_empty(frame, &r));
    MF_TRY(mf_real_check_dtype(frame, r.self->dtype, MF_REAL_REALS));
    return return_reduced(frame, &r, function, MF_I64);
}

static mf_status argmax(mf_frame *frame) {
    return extreme_indices(frame, index_of_largest);
}

static mf_status argmin(mf_frame *frame) {
    return extreme_indices(frame, index_of_smallest);
}

static mf_status values_and_indices(mf_frame *frame, reducer *value, reducer *index) {
    reduction r;
    mf_tensor *values, *indices;
    MF_TRY(read_reduction(frame, &r));
    MF_TRY(check_slices_not_empty(frame, &r));
    MF_TRY(mf_real_check_dtype(frame, r.self->dtype, MF_REAL_ORDERED));
    MF_TRY(reduce(frame, &r, value, r.self->dtype, &values));
    MF_TRY(reduce(frame, &r, index, MF_I64, &indices));
    return mf_real_return_pair(frame, values, indices);
}

static mf_status max_along_dim(mf_frame *frame) {
    return values_and_indices(frame, largest_of, index_of_largest);
}

static mf_status min_along_dim(mf_frame *frame) {
    return values_and_indices(frame, smallest_of, index_of_smallest);
}

static bool contains(const mf_tensor *slice, bool truth) {
    MF_REAL_EACH(at, slice) {
        if (mf_scalar_to_bool(mf_real_get(at, 0)) == truth)
            return true;
    }
    return false;
}

static mf_scalar all_of(const mf_tensor *slice, const reduction *r) {
    (void)r;
    return mf_scalar_bool(!contains(slice, false));
}

static mf_scalar any_of(const mf_tensor *slice, const reduction *r) {
    (void)r;
    return mf_scalar_bool(contains(slice, true));
}

// Models ATen's allany_meta, in which a u8 input gives a u8 result.
static mf_status all_or_any(mf_frame *frame, reducer *function) {
    reduction r;
    MF_TRY(read_reduction(frame, &r));
    // Unlike the other reductions, all and any reduce nothing for an empty list of dims.
    const mf_value *dims = &frame->args[frame->op->schema.argument_count > 1];
    if (dims->kind == MF_VALUE_LIST && dims->count == 0)
        r.dims = 0;
    return return_reduced(frame, &r, function, r.self->dtype == MF_U8 ? MF_U8 : MF_B8);
}

static mf_status all(mf_frame *frame) {
    return all_or_any(frame, all_of);
}

static mf_status any(mf_frame *frame) {
    return all_or_any(frame, any_of);
}

static mf_scalar variance_of(const mf_tensor *slice, const reduction *r) {
    if (mf_real_is_empty(slice))
        return mf_scalar_real(NAN);
    mf_scalar centre = mean_of(slice, r);
    double real = 0, imaginary = 0,
           degrees_of_freedom = fmax(0, (double)mf_real_numel(slice) - r->correction);
    MF_REAL_EACH(at, slice) {
        mf_scalar difference = mf_real_plus(mf_real_get(at, 0), mf_real_negated(centre));
        real += difference.real * difference.real;
        imaginary += difference.imaginary * difference.imaginary;
    }
    return mf_scalar_real(real / degrees_of_freedom +
                          (centre.category == MF_COMPLEX ? imaginary / degrees_of_freedom : 0));
}

static mf_scalar deviation_of(const mf_tensor *slice, const reduction *r) {
    return mf_scalar_real(sqrt(variance_of(slice, r).real));
}

// var_mean and std_mean also return the mean, as their second result.
static mf_status std_or_var(mf_frame *frame, reducer *function) {
    reduction r;
    mf_tensor *result, *means;
    MF_TRY(read_reduction(frame, &r));
    mf_dtype dtype = r.self->dtype;
    MF_TRY(mf_real_check_dtype(frame, dtype, MF_REAL_INEXACT | MF_SET_C32));
    mf_scalar correction = mf_scalar_real(1);
    if (!mf_value_is_none(&frame->args[2]))
        MF_TRY(mf_real_checked_convert(frame, mf_value_to_scalar(&frame->args[2]), MF_F64,
                                       &correction));
    r.correction = correction.real;
    MF_TRY(reduce(frame, &r, function, mf_dtypes[dtype].component, &result));
    if (frame->op->schema.return_count == 1)
        return mf_real_return(frame, result);
    MF_TRY(reduce(frame, &r, mean_of, dtype, &means));
    return mf_real_return_pair(frame, result, means);
}

static mf_status var(mf_frame *frame) {
    return std_or_var(frame, variance_of);
}

static mf_status std(mf_frame *frame) {
    return std_or_var(frame, deviation_of);
}

static mf_scalar log_sum_exp_of(const mf_tensor *slice, const reduction *r) {
    (void)r;
    double largest = mf_real_is_empty(slice) ? 0 : find_extreme(slice, true).value.real;
    if (isinf(largest))
        largest = 0;
    double complex sum = 0;
    MF_REAL_EACH(at, slice) {
        sum += cexp(mf_real_to_complex(mf_real_get(at, 0)) - largest);
    }
    return mf_real_from_complex(clog(sum) + largest);
}

static mf_status logsumexp(mf_frame *frame) {
    reduction r;
    MF_TRY(read_reduction(frame, &r));
    mf_dtype dtype = mf_real_int_to_float(r.self->dtype);
    MF_TRY(mf_real_check_dtype(frame, dtype, MF_REAL_INEXACT));
    MF_REAL_CHECK(frame,
                  frame->args[1].count > 0 || r.keeps_dims || r.self->rank == 0 ||
                      mf_real_is_empty(r.self),
                  "an empty list of dims needs `keepdim`");
    MF_TRY(mf_real_cast(frame, &r.self, dtype));
    return return_reduced(frame, &r, log_sum_exp_of, dtype);
}

const mf_real_row mf_real_reduction_rows[] = {
    {"all", all},
    {"amax", amax},
    {"amin", amin},
    {"any", any},
    {"argmax", argmax},
    {"argmin", argmin},
    {"logsumexp", logsumexp},
    {"max", amax},
    {"max.dim", max_along_dim},
    {"mean", mean},
    {"mean.dtype_out", mean_dtype_out},
    {"min", amin},
    {"min.dim", min_along_dim},
    {"prod", prod},
    {"std", std},
    {"std_mean", std},
    {"sum", sum},
    {"var", var},
    {"var_mean", var},
    {NULL},
};
