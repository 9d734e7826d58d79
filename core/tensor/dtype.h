// Element types: their traits, and how a number is read from and written to memory.
// Type promotion is not here: it decides an output's dtype, so the fake and the real kernels each
// have their own.
#pragma once

#include "core/base/base.h"

typedef enum mf_dtype {
    MF_B8,
    MF_U8,
    MF_I8,
    MF_I16,
    MF_I32,
    MF_I64,
    MF_F16,
    MF_BF16,
    MF_F32,
    MF_F64,
    MF_C32,
    MF_C64,
    MF_C128,
    // Only PyTorch and plugins take the rest; the built-in sides never receive them.
    MF_U16,
    MF_U32,
    MF_U64,
    MF_F8E4M3FN,
    MF_F8E5M2,
    MF_F8E4M3FNUZ,
    MF_F8E5M2FNUZ,
    MF_F8E8M0FNU,
} mf_dtype;

enum { MF_BUILTIN_DTYPE_COUNT = MF_C128 + 1, MF_DTYPE_COUNT = MF_F8E8M0FNU + 1 };

typedef enum mf_category { MF_BOOLEAN, MF_INTEGER, MF_FLOATING, MF_COMPLEX } mf_category;

typedef struct mf_dtype_traits {
    const char *name;       // "f32"
    const char *torch_name; // "float32"
    int size;               // in bytes
    mf_category category;
    bool is_signed;
    mf_dtype component; // of a complex dtype; otherwise the dtype itself
    double epsilon;     // the gap between 1 and the next value; 0 for exact dtypes
    double largest;     // the largest finite value of one component
} mf_dtype_traits;

extern const mf_dtype_traits mf_dtypes[MF_DTYPE_COUNT];

// A set of dtypes, one bit each.
typedef uint32_t mf_dtype_set;
#define MF_DTYPE_BIT(dtype) (1U << (dtype))
enum {
    MF_SET_BOOL = MF_DTYPE_BIT(MF_B8),
    MF_SET_INTS = MF_DTYPE_BIT(MF_U8) | MF_DTYPE_BIT(MF_I8) | MF_DTYPE_BIT(MF_I16) |
                  MF_DTYPE_BIT(MF_I32) | MF_DTYPE_BIT(MF_I64),
    MF_SET_HALVES = MF_DTYPE_BIT(MF_F16) | MF_DTYPE_BIT(MF_BF16),
    MF_SET_FLOATS = MF_SET_HALVES | MF_DTYPE_BIT(MF_F32) | MF_DTYPE_BIT(MF_F64),
    MF_SET_C32 = MF_DTYPE_BIT(MF_C32),
    MF_SET_COMPLEX = MF_DTYPE_BIT(MF_C64) | MF_DTYPE_BIT(MF_C128), // few kernels take c32
    MF_SET_BUILTIN = (1 << MF_BUILTIN_DTYPE_COUNT) - 1,
};

static inline bool mf_dtype_in(mf_dtype dtype, mf_dtype_set set) {
    return (set >> dtype) & 1U;
}

bool mf_dtype_from_name(const char *name, mf_dtype *dtype);       // "f32"
bool mf_dtype_from_torch_name(const char *name, mf_dtype *dtype); // "float32", or "float"

// One number. Booleans and integers use `integer`; the others use `real` and `imaginary`.
typedef struct mf_scalar {
    mf_category category;
    union {
        int64_t integer;
        double real;
    };
    double imaginary; // 0 unless complex
} mf_scalar;

static inline mf_scalar mf_scalar_bool(bool value) {
    return (mf_scalar){.category = MF_BOOLEAN, .integer = value};
}

static inline mf_scalar mf_scalar_int(int64_t value) {
    return (mf_scalar){.category = MF_INTEGER, .integer = value};
}

static inline mf_scalar mf_scalar_real(double value) {
    return (mf_scalar){.category = MF_FLOATING, .real = value};
}

static inline mf_scalar mf_scalar_complex(double real, double imaginary) {
    return (mf_scalar){.category = MF_COMPLEX, .real = real, .imaginary = imaginary};
}

// The real part.
static inline double mf_scalar_to_real(mf_scalar value) {
    return value.category <= MF_INTEGER ? (double)value.integer : value.real;
}

static inline bool mf_scalar_to_bool(mf_scalar value) {
    return value.category <= MF_INTEGER ? value.integer != 0
                                        : value.real != 0 || value.imaginary != 0;
}

// Truncates the real part. NaN and values out of range give INT64_MIN, as x86 does.
static inline int64_t mf_scalar_to_int(mf_scalar value) {
    if (value.category <= MF_INTEGER)
        return value.integer;
    return value.real >= -0x1p63 && value.real < 0x1p63 ? (int64_t)value.real : INT64_MIN;
}

// These are helpers of mf_load, mf_store and mf_convert. Those three are inline so that an
// mf_scalar stays in registers: passed through memory, it stalls the processor on every element.
int64_t mf_load_integer(mf_dtype dtype, const void *element);
double mf_load_real(mf_dtype dtype, const void *element);
void mf_store_integer(mf_dtype dtype, void *element, int64_t value);
void mf_store_real(mf_dtype dtype, void *element, double value);
int64_t mf_truncate(mf_dtype dtype, double value);

// Reads one element, which need not be aligned. The result has the dtype's category.
static inline mf_scalar mf_load(mf_dtype dtype, const void *element) {
    const mf_dtype_traits *traits = &mf_dtypes[dtype];
    const unsigned char *bytes = element;
    if (traits->category == MF_BOOLEAN)
        return mf_scalar_bool(*bytes != 0);
    if (traits->category == MF_INTEGER)
        return mf_scalar_int(mf_load_integer(dtype, bytes));
    mf_scalar value = {.category = traits->category,
                       .real = mf_load_real(traits->component, bytes)};
    if (traits->category == MF_COMPLEX)
        value.imaginary = mf_load_real(traits->component, bytes + traits->size / 2);
    return value;
}

// Converts `value` and writes it: floats round to nearest even, integers wrap.
static inline void mf_store(mf_dtype dtype, void *element, mf_scalar value) {
    const mf_dtype_traits *traits = &mf_dtypes[dtype];
    unsigned char *bytes = element;
    if (traits->category == MF_BOOLEAN)
        *bytes = mf_scalar_to_bool(value);
    else if (traits->category == MF_INTEGER)
        mf_store_integer(dtype, bytes,
                         value.category <= MF_INTEGER ? value.integer
                                                      : mf_truncate(dtype, value.real));
    else
        mf_store_real(traits->component, bytes, mf_scalar_to_real(value));
    if (traits->category == MF_COMPLEX)
        mf_store_real(traits->component, bytes + traits->size / 2, value.imaginary);
}

// Returns `value` as it would read back from an element of `dtype`.
static inline mf_scalar mf_convert(mf_dtype dtype, mf_scalar value) {
    unsigned char element[16];
    mf_store(dtype, element, value);
    return mf_load(dtype, element);
}
