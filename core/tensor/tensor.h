// Tensors as kernels see them: real ones with data, fake ones with sizes that may be symbolic.
// Two tensors alias when they point to the same storage object.
#pragma once

#include "core/tensor/dtype.h"
#include "core/tensor/size.h"

typedef enum mf_device_type {
    MF_CPU,
    MF_CUDA,
    MF_META,
    MF_MPS,
    MF_XPU,
    MF_DEVICE_TYPE_COUNT
} mf_device_type;

// A zeroed device is plain "cpu".
typedef struct mf_device {
    uint8_t type; // an mf_device_type
    bool has_index;
    uint8_t index;
} mf_device;

static inline bool mf_device_same(mf_device a, mf_device b) {
    return a.type == b.type && a.index == b.index;
}

typedef struct mf_storage {
    unsigned char *data;
    int64_t nbytes;
    int id;                   // the harness's label; 0 until it has seen the storage
    uint64_t checksum;        // the harness's, of a large storage; 0 until it has taken one
    struct mf_storage *older; // the heap's list
} mf_storage;

typedef struct mf_tensor {
    mf_dtype dtype;
    mf_device device;
    int rank;
    int64_t offset; // like the strides, in elements
    mf_storage *storage;
    int64_t sizes[MF_MAX_RANK], strides[MF_MAX_RANK];
} mf_tensor;

typedef struct mf_fake_storage {
    mf_size nbytes;
    int id;     // the harness's label; 0 until it has seen the storage
    void *memo; // what fake kernels remember about the contents
} mf_fake_storage;

typedef struct mf_fake_tensor {
    mf_dtype dtype;
    mf_device device;
    int rank;
    mf_size offset;
    mf_fake_storage *storage;
    mf_size sizes[MF_MAX_RANK], strides[MF_MAX_RANK];
} mf_fake_tensor;
