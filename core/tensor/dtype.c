#include "core/tensor/dtype.h"

#include <float.h>
#include <string.h>

#include "core/tensor/minifloat.h"

const mf_dtype_traits mf_dtypes[MF_DTYPE_COUNT] = {
    [MF_B8] = {"b8", "bool", 1, MF_BOOLEAN, false, MF_B8, 0, 1},
    [MF_U8] = {"u8", "uint8", 1, MF_INTEGER, false, MF_U8, 0, UINT8_MAX},
    [MF_I8] = {"i8", "int8", 1, MF_INTEGER, true, MF_I8, 0, INT8_MAX},
    [MF_I16] = {"i16", "int16", 2, MF_INTEGER, true, MF_I16, 0, INT16_MAX},
    [MF_I32] = {"i32", "int32", 4, MF_INTEGER, true, MF_I32, 0, INT32_MAX},
    [MF_I64] = {"i64", "int64", 8, MF_INTEGER, true, MF_I64, 0, 0x1p63},
    [MF_F16] = {"f16", "float16", 2, MF_FLOATING, true, MF_F16, 0x1p-10, 65504},
    [MF_BF16] = {"bf16", "bfloat16", 2, MF_FLOATING, true, MF_BF16, 0x1p-7, 0x1.fep127},
    [MF_F32] = {"f32", "float32", 4, MF_FLOATING, true, MF_F32, FLT_EPSILON, FLT_MAX},
    [MF_F64] = {"f64", "float64", 8, MF_FLOATING, true, MF_F64, DBL_EPSILON, DBL_MAX},
    [MF_C32] = {"c32", "complex32", 4, MF_COMPLEX, true, MF_F16, 0x1p-10, 65504},
    [MF_C64] = {"c64", "complex64", 8, MF_COMPLEX, true, MF_F32, FLT_EPSILON, FLT_MAX},
    [MF_C128] = {"c128", "complex128", 16, MF_COMPLEX, true, MF_F64, DBL_EPSILON, DBL_MAX},
    [MF_U16] = {"u16", "uint16", 2, MF_INTEGER, false, MF_U16, 0, UINT16_MAX},
    [MF_U32] = {"u32", "uint32", 4, MF_INTEGER, false, MF_U32, 0, UINT32_MAX},
    [MF_U64] = {"u64", "uint64", 8, MF_INTEGER, false, MF_U64, 0, 0x1p64},
    [MF_F8E4M3FN] = {"f8e4m3fn", "float8_e4m3fn", 1, MF_FLOATING, true, MF_F8E4M3FN, 0x1p-3, 448},
    [MF_F8E5M2] = {"f8e5m2", "float8_e5m2", 1, MF_FLOATING, true, MF_F8E5M2, 0x1p-2, 57344},
    [MF_F8E4M3FNUZ] = {"f8e4m3fnuz", "float8_e4m3fnuz", 1, MF_FLOATING, true, MF_F8E4M3FNUZ, 0x1p-3,
                       240},
    [MF_F8E5M2FNUZ] = {"f8e5m2fnuz", "float8_e5m2fnuz", 1, MF_FLOATING, true, MF_F8E5M2FNUZ, 0x1p-2,
                       57344},
    [MF_F8E8M0FNU] = {"f8e8m0fnu", "float8_e8m0fnu", 1, MF_FLOATING, false, MF_F8E8M0FNU, 1,
                      0x1p127},
};

static const char *const torch_aliases[MF_DTYPE_COUNT] = {
    [MF_I16] = "short", [MF_I32] = "int",    [MF_I64] = "long",
    [MF_F16] = "half",  [MF_F32] = "float",  [MF_F64] = "double",
    [MF_C32] = "chalf", [MF_C64] = "cfloat", [MF_C128] = "cdouble",
};

bool mf_dtype_from_name(const char *name, mf_dtype *dtype) {
    for (int i = 0; i < MF_DTYPE_COUNT; i++) {
        if (strcmp(name, mf_dtypes[i].name) == 0) {
            *dtype = (mf_dtype)i;
            return true;
        }
    }
    return false;
}

bool mf_dtype_from_torch_name(const char *name, mf_dtype *dtype) {
    for (int i = 0; i < MF_DTYPE_COUNT; i++) {
        if (strcmp(name, mf_dtypes[i].torch_name) == 0 ||
            (torch_aliases[i] && strcmp(name, torch_aliases[i]) == 0)) {
            *dtype = (mf_dtype)i;
            return true;
        }
    }
    return false;
}

typedef union {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
} word;

// Copies of a constant length compile to one move; a variable length calls the library.
static inline void copy_word(void *to, const void *from, int size) {
    if (size == 4)
        memcpy(to, from, 4);
    else if (size == 8)
        memcpy(to, from, 8);
    else if (size == 2)
        memcpy(to, from, 2);
    else
        memcpy(to, from, 1);
}

int64_t mf_load_integer(mf_dtype dtype, const void *element) {
    const mf_dtype_traits *traits = &mf_dtypes[dtype];
    word w = {.u64 = 0};
    copy_word(&w, element, traits->size);
    uint64_t bits = traits->size == 8   ? w.u64
                    : traits->size == 4 ? w.u32
                    : traits->size == 2 ? w.u16
                                        : w.u8;
    uint64_t sign = traits->is_signed ? (uint64_t)1 << (8 * traits->size - 1) : 0;
    return (int64_t)((bits ^ sign) - sign);
}

static inline void store_bits(int size, void *element, uint64_t bits) {
    word w = size == 8   ? (word){.u64 = bits}
             : size == 4 ? (word){.u32 = (uint32_t)bits}
             : size == 2 ? (word){.u16 = (uint16_t)bits}
                         : (word){.u8 = (uint8_t)bits};
    copy_word(element, &w, size);
}

void mf_store_integer(mf_dtype dtype, void *element, int64_t value) {
    store_bits(mf_dtypes[dtype].size, element, (uint64_t)value);
}

// Converting an out-of-range float to an integer is undefined in C. This gives what PyTorch gives
// on x86.
int64_t mf_truncate(mf_dtype dtype, double value) {
    if (dtype == MF_U64 && value >= 0x1p63 && value < 0x1p64)
        return (int64_t)(uint64_t)value;
    int64_t whole = mf_scalar_to_int(mf_scalar_real(value));
    bool goes_through_i32 = dtype == MF_I8 || dtype == MF_I16 || dtype == MF_I32;
    return goes_through_i32 && (whole < INT32_MIN || whole > INT32_MAX) ? INT32_MIN : whole;
}

double mf_load_real(mf_dtype dtype, const void *element) {
    word w = {.u64 = 0};
    copy_word(&w, element, mf_dtypes[dtype].size);
    if (dtype == MF_F32)
        return w.f32;
    if (dtype == MF_F64)
        return w.f64;
    return mf_minifloat_decode(dtype, mf_dtypes[dtype].size == 2 ? w.u16 : w.u8);
}

void mf_store_real(mf_dtype dtype, void *element, double value) {
    if (dtype == MF_F32)
        copy_word(element, &(float){(float)value}, 4);
    else if (dtype == MF_F64)
        copy_word(element, &value, 8);
    else // PyTorch narrows to f32 first, and so rounds twice
        store_bits(mf_dtypes[dtype].size, element, mf_minifloat_encode(dtype, (float)value));
}
