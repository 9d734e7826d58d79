// Type promotion, the dtypes that an op takes, and the numbers that a dtype holds.
#pragma once

#include "kernels/shared/call.h"

// The sets that op tables are written in. Few kernels take c32, so only MF_META_ANY and
// MF_META_INEXACT_AND_C32 have it.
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

// Bool counts too.
static inline bool mf_meta_is_integral(mf_dtype dtype) {
    return mf_meta_category(dtype) <= MF_INTEGER;
}

static inline bool mf_meta_is_complex(mf_dtype dtype) {
    return mf_meta_category(dtype) == MF_COMPLEX;
}

// The dtype of a result that cannot be exact.
static inline mf_dtype mf_meta_to_inexact(mf_dtype dtype) {
    return mf_meta_is_integral(dtype) ? MF_F32 : dtype;
}

// Whether a result may be written to a tensor of another dtype.
static inline bool mf_meta_can_cast(mf_dtype from, mf_dtype to) {
    return mf_meta_category(from) <= mf_meta_category(to);
}

// The dtype in which half-precision arithmetic is done.
mf_dtype mf_meta_op_math(mf_dtype dtype);
// The complex dtype with these components; `component` is f16, f32 or f64.
mf_dtype mf_meta_complex_of(mf_dtype component);
// The dtype of a tensor made from a number, when none is asked for.
mf_dtype mf_meta_default_dtype(const mf_value *number);

// A tensor, or a number as a 0-dim tensor with no storage.
const mf_fake_tensor *mf_meta_operand(const mf_value *value);

// The smallest dtype that holds both.
mf_dtype mf_meta_promote_types(mf_dtype a, mf_dtype b);
// The dtype that operands promote to. False if that is complex bfloat16, which few ops take and
// which no case can name; `dtype` is then c32.
bool mf_meta_result_type(const mf_fake_tensor *const *operands, int count, mf_dtype *dtype);
// The same, for an op that refuses complex bfloat16.
mf_status mf_meta_common_dtype(mf_meta_call *call, const mf_fake_tensor *const *operands, int count,
                               mf_dtype *dtype);

// That the op's row lists `dtype`.
mf_status mf_meta_check_dtype(mf_meta_call *call, mf_dtype dtype);
// The same, for an op that looks only when it has some `work` to do.
mf_status mf_meta_check_dtype_unless_empty(mf_meta_call *call, mf_dtype dtype, mf_size work);
mf_status mf_meta_expect_dtype(mf_meta_call *call, const char *name, const mf_fake_tensor *tensor,
                               mf_dtype dtype);
mf_status mf_meta_expect_dtype_in(mf_meta_call *call, const char *name,
                                  const mf_fake_tensor *tensor, mf_dtype_set dtypes);

// Of an integer or a known bool.
static inline mf_size mf_meta_integer(const mf_value *number) {
    return number->kind == MF_VALUE_BOOL ? mf_int(number->boolean) : number->integer;
}

// Whether the number is known to be this real one.
bool mf_meta_number_is(const mf_value *number, double real);
// That a number, or None, converts to `dtype` without overflow.
mf_status mf_meta_check_fits(mf_meta_call *call, const char *name, const mf_value *number,
                             mf_dtype dtype);
// That `fill_` can write the number to `numel` elements of `dtype`.
mf_status mf_meta_check_fill(mf_meta_call *call, const mf_value *number, mf_dtype dtype,
                             mf_size numel);
// The least and greatest values of an integral dtype.
mf_range mf_meta_integer_range(mf_dtype dtype);
