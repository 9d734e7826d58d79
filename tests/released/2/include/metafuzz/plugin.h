// The interface for bringing your own kernels to metafuzz. A plugin is a shared library that
// includes this header, defines metafuzz_plugin_entry, and links to nothing of ours.
//
// Everything that metafuzz hands to a kernel or a generator lasts until that function returns.
#ifndef METAFUZZ_PLUGIN_H
#define METAFUZZ_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// metafuzz loads a plugin built with this header or an older one, and gives it only the dtypes and
// kinds of value that its header lists. So a later version may only append: to the enums, and to
// any struct but metafuzz_value, whose arrays both sides index.
#define METAFUZZ_ABI_VERSION 2
#define METAFUZZ_MAX_RANK 12

typedef enum metafuzz_dtype {
    METAFUZZ_B8,
    METAFUZZ_U8,
    METAFUZZ_I8,
    METAFUZZ_I16,
    METAFUZZ_I32,
    METAFUZZ_I64,
    METAFUZZ_F16,
    METAFUZZ_BF16,
    METAFUZZ_F32,
    METAFUZZ_F64,
    METAFUZZ_C32,
    METAFUZZ_C64,
    METAFUZZ_C128,
    METAFUZZ_U16,
    METAFUZZ_U32,
    METAFUZZ_U64,
    METAFUZZ_F8E4M3FN,
    METAFUZZ_F8E5M2,
    METAFUZZ_F8E4M3FNUZ,
    METAFUZZ_F8E5M2FNUZ,
    METAFUZZ_F8E8M0FNU,
} metafuzz_dtype;

#define METAFUZZ_DTYPE_BIT(dtype) (UINT64_C(1) << (dtype))

// A kernel may edit any field but `data`, to make a view or to change a written argument.
typedef struct metafuzz_tensor {
    metafuzz_dtype dtype;
    int32_t rank;
    int64_t sizes[METAFUZZ_MAX_RANK];
    int64_t strides[METAFUZZ_MAX_RANK], offset; // in elements
    struct metafuzz_storage *storage;           // opaque: tensors alias when theirs are equal
    void *data; // the start of the storage, so without `offset`; NULL in a fake kernel
} metafuzz_tensor;

typedef enum metafuzz_kind {
    METAFUZZ_UNSET, // a result not yet given; in a generator, an argument left to its default
    METAFUZZ_NONE,
    METAFUZZ_TENSOR,        // in `tensor`
    METAFUZZ_BOOL,          // in `integer`
    METAFUZZ_INT,           // in `integer`, and as near as can be in `real`
    METAFUZZ_FLOAT,         // in `real`
    METAFUZZ_COMPLEX,       // in `real` and `imaginary`
    METAFUZZ_STRING,        // in `string`
    METAFUZZ_DTYPE,         // in `integer`: a metafuzz_dtype
    METAFUZZ_LAYOUT,        // in `string`: "strided"
    METAFUZZ_MEMORY_FORMAT, // in `string`: "contiguous_format", "channels_last"
    METAFUZZ_DEVICE,        // in `string`: "cpu", "cuda:0"
    METAFUZZ_LIST,          // in `items` and `count`
    // Only in infer.h: a bool, float or complex that depends on data. `integer` holds that kind.
    METAFUZZ_UNKNOWN,
} metafuzz_kind;

typedef struct metafuzz_value {
    metafuzz_kind kind;
    int32_t count;
    struct metafuzz_value *items;
    metafuzz_tensor *tensor;
    int64_t integer;
    double real, imaginary;
    const char *string;
} metafuzz_value;

typedef enum metafuzz_status {
    METAFUZZ_OK,
    METAFUZZ_INVALID,          // for a reason that shows in metadata and arguments
    METAFUZZ_INVALID_CONTENTS, // for what a tensor holds, which no fake kernel can foresee
    METAFUZZ_UNSUPPORTED,      // perhaps valid, but not implemented
    METAFUZZ_DATA_DEPENDENT,   // a fake kernel cannot answer without data
    METAFUZZ_TOO_LARGE,        // past a limit, such as that on ranks; it may be valid
    METAFUZZ_OUT_OF_MEMORY,
} metafuzz_status;

// One call of a fake or a real kernel.
typedef struct metafuzz_call metafuzz_call;
struct metafuzz_call {
    const metafuzz_value *args; // one per argument of the schema, with defaults filled in
    metafuzz_value *results;    // one per return of the schema, for the kernel to set
    const void *context;        // the op's

    // Sets the message, and returns `status`.
    metafuzz_status (*refuse)(metafuzz_call *call, metafuzz_status status, const char *format, ...);
    // A tensor in a new, zeroed storage; contiguous if `strides` is NULL. When this or `resize`
    // gives NULL, the call has been refused: return any status.
    metafuzz_tensor *(*new_tensor)(metafuzz_call *call, metafuzz_dtype dtype, int32_t rank,
                                   const int64_t *sizes, const int64_t *strides);
    // Gives `tensor` this shape, and grows its storage if it must, as for an out= argument.
    metafuzz_tensor *(*resize)(metafuzz_call *call, metafuzz_tensor *tensor, int32_t rank,
                               const int64_t *sizes, const int64_t *strides);
    // A copy of `base` in the same storage, for the kernel to edit.
    metafuzz_tensor *(*new_view)(metafuzz_call *call, const metafuzz_tensor *base);
    // A list whose items are yet to be set.
    metafuzz_value (*new_list)(metafuzz_call *call, int32_t count);
    // For a fake kernel: stands for a number in [low, high] that only data can tell. Use it as it
    // is for a size, a stride or an int result; it takes no arithmetic.
    int64_t (*unknown_size)(metafuzz_call *call, int64_t low, int64_t high);
};

// Makes the arguments of one valid call. metafuzz goes on to mutate them.
typedef struct metafuzz_generator metafuzz_generator;
struct metafuzz_generator {
    metafuzz_value *args; // one per argument of the schema, for the generator to set
    const void *context;  // the op's

    // A number in [low, high]. Use no other source of randomness, so that a seed fixes a run.
    int64_t (*random)(metafuzz_generator *generator, int64_t low, int64_t high);
    // An input, whose strides, offset and contents metafuzz chooses.
    metafuzz_value (*tensor)(metafuzz_generator *generator, metafuzz_dtype dtype, int32_t rank,
                             const int64_t *sizes);
    // The same, holding whole numbers in [low, high].
    metafuzz_value (*indices)(metafuzz_generator *generator, metafuzz_dtype dtype, int32_t rank,
                              const int64_t *sizes, int64_t low, int64_t high);
    metafuzz_value (*list)(metafuzz_generator *generator, int32_t count);
};

typedef metafuzz_status metafuzz_kernel(metafuzz_call *call);

// All but `schema` may be NULL, though an op needs at least one kernel.
typedef struct metafuzz_op {
    // "demo::scale(Tensor x, float by=2.0) -> Tensor"; for an `aten` op, "aten.relu.default" will
    // do.
    const char *schema;
    metafuzz_kernel *fake, *real;
    void (*generate)(metafuzz_generator *generator);
    // PyTorch's tags, such as "needs_contiguous_strides,nondeterministic_seeded"; and
    // "takes_numbers", if the kernels accept a number for a Tensor argument.
    const char *tags;
    const void *context;
} metafuzz_op;

typedef struct metafuzz_plugin {
    uint32_t abi_version; // METAFUZZ_ABI_VERSION
    const char *version;  // your own, recorded with findings; may be NULL
    uint64_t dtypes;      // a METAFUZZ_DTYPE_BIT for each that the kernels may be given; 0 for all
    const metafuzz_op *ops;
    size_t op_count;
    // The runtime's conventions, which hold whichever side it is on. They mean what `--ignore` and
    // `--tolerance` do: kinds of finding such as "stride,offset", and a scale. 0 leaves one unset.
    const char *ignore;
    double tolerance;
    // If not 0, a kernel that calls abort() or fails an assert has refused the call, and has not
    // crashed. The status and message are those of its last `refuse`; without one, METAFUZZ_INVALID
    // and what it wrote to stderr. Nothing that it holds is released.
    int32_t aborts_refuse;
} metafuzz_plugin;

// The plugin defines this. What it returns must last as long as the process.
__attribute__((visibility("default"))) const metafuzz_plugin *metafuzz_plugin_entry(void);

static inline int64_t metafuzz_dtype_size(metafuzz_dtype dtype) {
    static const int8_t sizes[] = {1, 1, 1, 2, 4, 8, 2, 2, 4, 8, 4, 8, 16, 2, 4, 8, 1, 1, 1, 1, 1};
    return sizes[dtype];
}

// The number of elements. It always fits for a real tensor, but may wrap around for a fake one.
static inline int64_t metafuzz_numel(const metafuzz_tensor *tensor) {
    uint64_t numel = 1;
    for (int32_t dim = 0; dim < tensor->rank; dim++)
        numel *= (uint64_t)tensor->sizes[dim];
    return (int64_t)numel;
}

// The address of a real tensor's element, counting in row-major order whatever its strides.
static inline void *metafuzz_element(const metafuzz_tensor *tensor, int64_t index) {
    int64_t position = tensor->offset;
    for (int32_t dim = tensor->rank - 1; dim >= 0; dim--) {
        position += index % tensor->sizes[dim] * tensor->strides[dim];
        index /= tensor->sizes[dim];
    }
    return (char *)tensor->data + position * metafuzz_dtype_size(tensor->dtype);
}

static inline metafuzz_value metafuzz_tensor_value(metafuzz_tensor *tensor) {
    metafuzz_value value = {METAFUZZ_TENSOR, 0, NULL, tensor, 0, 0, 0, NULL};
    return value;
}

static inline metafuzz_value metafuzz_int_value(int64_t integer) {
    metafuzz_value value = {METAFUZZ_INT, 0, NULL, NULL, integer, (double)integer, 0, NULL};
    return value;
}

static inline metafuzz_value metafuzz_bool_value(int truth) {
    metafuzz_value value = {METAFUZZ_BOOL, 0, NULL, NULL, truth ? 1 : 0, truth ? 1.0 : 0, 0, NULL};
    return value;
}

static inline metafuzz_value metafuzz_dtype_value(metafuzz_dtype dtype) {
    metafuzz_value value = {METAFUZZ_DTYPE, 0, NULL, NULL, dtype, 0, 0, NULL};
    return value;
}

// `kind` is METAFUZZ_STRING, or another that is held in `string`.
static inline metafuzz_value metafuzz_string_value(metafuzz_kind kind, const char *string) {
    metafuzz_value value = {kind, 0, NULL, NULL, 0, 0, 0, string};
    return value;
}

static inline metafuzz_value metafuzz_list_value(metafuzz_value *items, int32_t count) {
    metafuzz_value value = {METAFUZZ_LIST, count, items, NULL, 0, 0, 0, NULL};
    return value;
}

static inline metafuzz_value metafuzz_none_value(void) {
    metafuzz_value value = {METAFUZZ_NONE, 0, NULL, NULL, 0, 0, 0, NULL};
    return value;
}

static inline metafuzz_value metafuzz_float_value(double real) {
    metafuzz_value value = {METAFUZZ_FLOAT, 0, NULL, NULL, 0, real, 0, NULL};
    return value;
}

#ifdef __cplusplus
}
#endif

#endif
