// Pointwise ops that make complex numbers from two real parts, and the angle of a number.
#include "reference/families.h"
#include "reference/pointwise/map.h"

static mf_status combine(mf_frame *frame, bool is_polar) {
    const mf_tensor *parts[] = {frame->args[0].tensor, frame->args[1].tensor};
    mf_tensor *result;
    MF_TRY(mf_real_check_dtype(frame, parts[0]->dtype, MF_SET_FLOATS & ~MF_DTYPE_BIT(MF_BF16)));
    MF_TRY(mf_real_check_same_dtype(frame, parts[0], parts[1]));
    MF_TRY(mf_real_new_elementwise(frame, parts, 2, mf_real_promote(parts[0]->dtype, MF_C32),
                                   &result));
    MF_REAL_EACH(at, result, parts[0], parts[1]) {
        double a = mf_real_get(at, 1).real, b = mf_real_get(at, 2).real;
        mf_real_put(at, 0,
                    is_polar ? mf_scalar_complex(a * cos(b), a * sin(b)) : mf_scalar_complex(a, b));
    }
    return mf_real_return(frame, result);
}

static mf_status from_parts(mf_frame *frame) {
    return combine(frame, false);
}

static mf_status polar(mf_frame *frame) {
    return combine(frame, true);
}

static mf_scalar angle_of(const mf_real_element *p) {
    if (p->a.category == MF_COMPLEX)
        return mf_scalar_complex(atan2(p->a.imaginary, p->a.real), 0);
    return isnan(p->a.real) ? p->a : mf_scalar_real(p->a.real < 0 ? M_PI : 0);
}

// For a complex input, eager copies the angles into a contiguous real tensor.
static mf_status angle(mf_frame *frame) {
    static const mf_real_pointwise op = {"", 1, MF_REAL_TO_FLOAT, MF_REAL_INEXACT, angle_of};
    mf_tensor *result = NULL;
    MF_TRY(mf_real_apply_pointwise(frame, &op, frame->args, 1, &result));
    if (mf_real_is_complex(result->dtype))
        MF_TRY(mf_real_clone(frame, result, mf_dtypes[result->dtype].component,
                             MF_CONTIGUOUS_FORMAT, &result));
    return mf_real_return(frame, result);
}

const mf_real_row mf_real_complex_rows[] = {
    {"angle", angle},
    {"complex", from_parts},
    {"polar", polar},
    {NULL},
};
