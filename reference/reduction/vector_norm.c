// linalg_vector_norm, of any order and over any dims.
#include "reference/reduction/vector_norm.h"

#include "reference/families.h"
#include "reference/reduction/slices.h"

static double norm_of(const mf_tensor *slice, double order) {
    mf_real_vector_norm norm = mf_real_vector_norm_start(order);
    MF_REAL_EACH(at, slice) {
        mf_scalar x = mf_real_get(at, 0);
        mf_real_vector_norm_add(&norm,
                                x.imaginary == 0 ? fabs(x.real) : hypot(x.real, x.imaginary));
    }
    return mf_real_vector_norm_value(norm);
}

mf_status mf_real_linalg_vector_norm(mf_frame *frame, const mf_tensor *self, double order,
                                     mf_real_dims dims, mf_dtype dtype, mf_tensor **result) {
    MF_TRY(mf_real_check_dtype(frame, self->dtype, MF_REAL_INEXACT | MF_SET_C32));
    MF_REAL_CHECK(frame,
                  mf_real_category(dtype) == mf_real_category(self->dtype) &&
                      mf_real_promote(dtype, self->dtype) == dtype,
                  "`dtype` must be %s or a wider form of it, not %s", mf_dtypes[self->dtype].name,
                  mf_dtypes[dtype].name);
    mf_real_slices slices = mf_real_slices_of(self, dims);
    MF_REAL_CHECK(frame, !mf_real_is_empty(&slices.slice) || !(order < 0 || isinf(order)),
                  "an empty vector has no norm of order %g", order);
    MF_TRY(
        mf_real_new(frame, mf_dtypes[dtype].component, mf_real_shape_of(&slices.starts), result));
    MF_REAL_EACH(at, *result, &slices.starts) {
        slices.slice.offset = at->offsets[1];
        mf_real_put(at, 0, mf_scalar_real(norm_of(&slices.slice, order)));
    }
    return MF_OK;
}

static mf_status vector_norm(mf_frame *frame) {
    const mf_value *args = frame->args;
    const mf_tensor *self = args[0].tensor;
    MF_REAL_CHECK(frame, args[1].kind != MF_VALUE_COMPLEX, "`ord` must be real");
    double order = mf_scalar_to_real(mf_value_to_scalar(&args[1]));
    mf_real_dims dims = MF_REAL_ALL_DIMS;
    if (!mf_value_is_none(&args[2]) && args[2].count > 0)
        MF_TRY(mf_real_read_dims(frame, &args[2], self->rank, &dims));
    mf_tensor *result;
    MF_TRY(mf_real_linalg_vector_norm(frame, self, order, dims,
                                      mf_real_dtype_or(&args[4], self->dtype), &result));
    if (!args[3].boolean)
        *result = mf_real_without_dims(result, dims);
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_vector_norm_rows[] = {
    {"linalg_vector_norm", vector_norm},
    {NULL},
};
