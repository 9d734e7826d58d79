// Type promotion, checks of the dtypes that an op takes, and checks that a scalar fits a dtype.
#pragma once

#include "kernels/shared/call.h"

// The dtype sets of the op tables. REALS are integers and floats, INEXACT are floats and complex
// dtypes, and NUMBERS are all three. Few kernels take c32 (complex half), so only MF_META_ANY and
// MF_META_INEXACT_AND_C32 include it.
enum {
    MF_META_INTS = MF_SET_INTS,
    MF_META_FLOATS = MF_SET_FLOATS,
    MF_META_INTS_AND_BOOL = MF_SET_BOOL | MF_SET_INTS,
    MF_META_REALS = MF_SET_INTS | MF_SET_FLOATS,
    MF_META_REALS_AND_BOOL = MF_SET_BOOL | MF_META_REALS,
    MF_META_INEXACT = MF_SET_FLOATS | MF_SET_COMPLEX,
    MF_META_INEXACT_AND_C32 = MF_META_INEXACT | MF_SET_C32,
    MF_META_F32_AND_F64 = MF_SET_FLOATS & ~MF_SET_HALVES,
    MF_META_NUMBERS = MF_META_REALS | MF_SET_COMPLEX,
    MF_META_NUMBERS_AND_BOOL = MF_SET_BOOL | MF_META_NUMBERS,
    MF_META_ANY = MF_SET_BUILTIN,
    MF_META_INDICES = MF_DTYPE_BIT(MF_I32) | MF_DTYPE_BIT(MF_I64),
};

static inline mf_category mf_meta_category(mf_dtype dtype) {
    return mf_dtypes[dtype].category;
}

// Bool counts as integral.
static inline bool mf_meta_is_integral(mf_dtype dtype) {
    return mf_meta_category(dtype) <= MF_INTEGER;
}

static inline bool mf_meta_is_complex(mf_dtype dtype) {
    return mf_meta_category(dtype) == MF_COMPLEX;
}

// Promotes an integral dtype to the default float dtype, as ops such as `sin` and `div` do.
static inline mf_dtype mf_meta_to_inexact(mf_dtype dtype) {
    return mf_meta_is_integral(dtype) ? MF_F32 : dtype;
}

// Whether a result may be written to a tensor of another dtype (c10::canCast).
static inline bool mf_meta_can_cast(mf_dtype from, mf_dtype to) {
    return mf_meta_category(from) <= mf_meta_category(to);
}

// The dtype in which kernels do arithmetic on `dtype`: wider for half precision (at::toOpMathType).
mf_dtype mf_meta_op_math(mf_dtype dtype);
// The complex dtype with these components; `component` is f16, f32 or f64.
mf_dtype mf_meta_complex_of(mf_dtype component);
// The dtype of a tensor made from a number, when none is asked for.
mf_dtype mf_meta_default_dtype(const mf_value *number);

// Returns a tensor argument as it is, and a number as a "wrapped number": here a 0-dim tensor with
// no storage.
const mf_fake_tensor *mf_meta_operand(const mf_value *value);

// The smallest dtype that holds both (c10::promoteTypes).
mf_dtype mf_meta_promote_types(mf_dtype a, mf_dtype b);
// Sets the dtype that the operands promote to (at::native::result_type). Returns false if that is
// complex bfloat16, which mf_dtype lacks and few ops take; `dtype` is then c32.
bool mf_meta_result_type(const mf_fake_tensor *const *operands, int count, mf_dtype *dtype);
// As mf_meta_result_type, but refuses the call if the result is complex bfloat16.
mf_status mf_meta_common_dtype(mf_meta_call *call, const mf_fake_tensor *const *operands, int count,
                               mf_dtype *dtype);

// Checks that the op's row lists `dtype`.
mf_status mf_meta_check_dtype(mf_meta_call *call, mf_dtype dtype);
// The same check, for an op that returns before it dispatches on the dtype if `work` is 0. `work`
// is usually a number of elements.
mf_status mf_meta_check_dtype_unless_empty(mf_meta_call *call, mf_dtype dtype, mf_size work);
mf_status mf_meta_expect_dtype(mf_meta_call *call, const char *name, const mf_fake_tensor *tensor,
                               mf_dtype dtype);
mf_status mf_meta_expect_dtype_in(mf_meta_call *call, const char *name,
                                  const mf_fake_tensor *tensor, mf_dtype_set dtypes);
// Checks that `tensor` can be an operand of an in-place op on a tensor of `dtype`.
mf_status mf_meta_expect_castable(mf_meta_call *call, const char *name,
                                  const mf_fake_tensor *tensor, mf_dtype dtype);
// Checks that a norm can be taken in `dtype`, which may only widen the input's `own`
// (check_linalg_norm_dtype).
mf_status mf_meta_check_norm_dtype(mf_meta_call *call, mf_dtype own, mf_dtype dtype);

// Reads an integer or a known bool as a size.
static inline mf_size mf_meta_integer(const mf_value *number) {
    return number->kind == MF_VALUE_BOOL ? mf_int(number->boolean) : number->integer;
}

// Whether the number is known to equal `real`.
bool mf_meta_number_is(const mf_value *number, double real);
// Checks that a number converts to `dtype` without overflow (c10::checked_convert). None passes.
mf_status mf_meta_check_fits(mf_meta_call *call, const char *name, const mf_value *number,
                             mf_dtype dtype);
// Checks that `fill_` can write the number to `numel` elements of `dtype`.
mf_status mf_meta_check_fill(mf_meta_call *call, const mf_value *number, mf_dtype dtype,
                             mf_size numel);
// The least and greatest values of an integral dtype.
mf_range mf_meta_integer_range(mf_dtype dtype);
