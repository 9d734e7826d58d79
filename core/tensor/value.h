// The arguments and results of calls: as written in a case, and as passed to kernels.
#pragma once

#include "core/base/arena.h"
#include "core/base/text.h"
#include "core/tensor/tensor.h"

typedef enum mf_value_kind {
    MF_VALUE_OMITTED, // in a case only: the schema's default applies
    MF_VALUE_NONE,
    MF_VALUE_BOOL,
    MF_VALUE_INT,
    MF_VALUE_FLOAT,
    MF_VALUE_COMPLEX,
    MF_VALUE_STRING,
    MF_VALUE_DTYPE,
    MF_VALUE_LAYOUT,
    MF_VALUE_MEMORY_FORMAT,
    MF_VALUE_DEVICE,
    MF_VALUE_LIST,
    MF_VALUE_REF,    // in a case only: an input or an earlier result
    MF_VALUE_TENSOR, // in a real kernel only
    MF_VALUE_FAKE,   // in a fake kernel only
} mf_value_kind;

// Both are numbered as PyTorch numbers them.
typedef enum mf_memory_format {
    MF_CONTIGUOUS_FORMAT,
    MF_PRESERVE_FORMAT,
    MF_CHANNELS_LAST,
    MF_CHANNELS_LAST_3D,
    MF_MEMORY_FORMAT_COUNT
} mf_memory_format;
typedef enum mf_layout {
    MF_STRIDED,
    MF_SPARSE_COO,
    MF_SPARSE_CSR,
    MF_MKLDNN,
    MF_SPARSE_CSC,
    MF_SPARSE_BSR,
    MF_SPARSE_BSC,
    MF_JAGGED,
    MF_LAYOUT_COUNT
} mf_layout;

// The names that follow "torch.", and those in a device string such as "cuda:0".
extern const char *const mf_memory_format_names[MF_MEMORY_FORMAT_COUNT];
extern const char *const mf_layout_names[MF_LAYOUT_COUNT];
extern const char *const mf_device_type_names[MF_DEVICE_TYPE_COUNT];

enum { MF_WHOLE = -1 };

// A reference to an input or a result: `x`, `y`, `y[item]` or `y[item][subitem]`. As in Python, a
// call with several returns gives a tuple, and a call with one gives that value.
typedef struct mf_ref {
    bool is_input;
    int index;         // into the case's inputs or calls
    int item, subitem; // MF_WHOLE when absent
} mf_ref;

static inline bool mf_ref_equal(mf_ref a, mf_ref b) {
    return a.is_input == b.is_input && a.index == b.index && a.item == b.item &&
           a.subitem == b.subitem;
}

typedef struct mf_value {
    mf_value_kind kind;
    bool unknown;   // a fake kernel's bool, float or complex that only data can tell
    bool is_jagged; // a kernel's tensor holds only the values, and `ragged` the rest
    bool is_sparse; // likewise, with the rest in `sparse`
    union {
        bool boolean;
        mf_size integer; // a plain integer everywhere but in a fake kernel
        struct {
            double real, imaginary;
        };
        const char *string;
        mf_dtype dtype;
        mf_layout layout;
        mf_memory_format memory_format;
        mf_device device;
        struct {
            struct mf_value *items;
            int count;
        };
        mf_ref ref;
        struct {
            union {
                mf_tensor *tensor;
                mf_fake_tensor *fake;
            };
            union {
                struct mf_ragged *ragged;
                struct mf_sparse *sparse;
            };
        };
    };
} mf_value;

static inline mf_value mf_value_none(void) {
    return (mf_value){.kind = MF_VALUE_NONE};
}

static inline mf_value mf_value_bool(bool value) {
    return (mf_value){.kind = MF_VALUE_BOOL, .boolean = value};
}

static inline mf_value mf_value_size(mf_size value) {
    return (mf_value){.kind = MF_VALUE_INT, .integer = value};
}

static inline mf_value mf_value_int(int64_t value) {
    return mf_value_size(mf_int(value));
}

static inline mf_value mf_value_float(double value) {
    return (mf_value){.kind = MF_VALUE_FLOAT, .real = value};
}

static inline mf_value mf_value_complex(double real, double imaginary) {
    return (mf_value){.kind = MF_VALUE_COMPLEX, .real = real, .imaginary = imaginary};
}

static inline mf_value mf_value_string(const char *value) {
    return (mf_value){.kind = MF_VALUE_STRING, .string = value};
}

static inline mf_value mf_value_dtype(mf_dtype value) {
    return (mf_value){.kind = MF_VALUE_DTYPE, .dtype = value};
}

static inline mf_value mf_value_memory_format(mf_memory_format value) {
    return (mf_value){.kind = MF_VALUE_MEMORY_FORMAT, .memory_format = value};
}

static inline mf_value mf_value_tensor(mf_tensor *value) {
    return (mf_value){.kind = MF_VALUE_TENSOR, .tensor = value};
}

static inline mf_value mf_value_fake(mf_fake_tensor *value) {
    return (mf_value){.kind = MF_VALUE_FAKE, .fake = value};
}

static inline mf_value mf_value_input(int index) {
    return (mf_value){.kind = MF_VALUE_REF, .ref = {true, index, MF_WHOLE, MF_WHOLE}};
}

static inline mf_value mf_value_result(int call, int item) {
    return (mf_value){.kind = MF_VALUE_REF, .ref = {false, call, item, MF_WHOLE}};
}

// Returns a list whose items are yet to be set.
static inline mf_value mf_value_list(mf_arena *arena, int count) {
    return (mf_value){
        .kind = MF_VALUE_LIST, .items = MF_NEW_ARRAY(arena, mf_value, count), .count = count};
}

static inline bool mf_value_is_none(const mf_value *value) {
    return value->kind == MF_VALUE_NONE;
}

static inline bool mf_value_is_number(const mf_value *value) {
    return value->kind >= MF_VALUE_BOOL && value->kind <= MF_VALUE_COMPLEX;
}

// Whether it is a jagged or a sparse tensor, which is made of several dense ones.
static inline bool mf_value_has_components(const mf_value *value) {
    return value->is_jagged || value->is_sparse;
}

// The values of a jagged or a sparse tensor; anything else as it is.
static inline mf_value mf_value_dense(mf_value value) {
    value.is_jagged = value.is_sparse = false;
    return value;
}

mf_value mf_value_int_list(mf_arena *arena, const int64_t *values, int count);
mf_value mf_value_from_scalar(mf_scalar scalar);
// `value` must be a number. A symbolic integer reads as 0.
mf_scalar mf_value_to_scalar(const mf_value *value);
// Finds the dtype, layout or memory format that `torch.NAME` is.
bool mf_value_from_torch_name(const char *name, mf_value *value);
// Copies lists and strings too.
mf_value mf_value_clone(mf_arena *arena, const mf_value *value);
// Compares lists item by item, and floats exactly: NaN equals NaN, and 0.0 differs from -0.0.
bool mf_value_equal(const mf_value *a, const mf_value *b);

// These use PyTorch's device strings, such as "cpu" and "cuda:0".
void mf_device_print(mf_text *text, mf_device device);
const char *mf_device_string(mf_arena *arena, mf_device device);
bool mf_device_parse(const char *name, mf_device *device);
