// Memory for the contents of real tensors, under a budget. Each storage lies between two canaries,
// because sanitizers do not see what OpenBLAS or a plugin writes.
#pragma once

#include "core/base/arena.h"
#include "core/tensor/tensor.h"

// The bytes that one case may allocate in all, and the most elements that one real tensor may have.
#define MF_HEAP_BUDGET ((int64_t)1 << 30)
#define MF_MAX_ELEMENTS ((int64_t)1 << 27)

typedef struct mf_heap {
    mf_arena *arena;
    int64_t budget;       // bytes left
    int64_t max_elements; // kernels refuse to fill or read a larger tensor
    mf_storage *newest;
    // If set, contents are taken from the top of this region and not from the arena.
    unsigned char *region;
    size_t region_used;
} mf_heap;

// Maps a region for the contents of kernels that may write far past a storage. It holds nothing
// else, and the page after it faults, so such a write cannot corrupt metafuzz's own data. Returns
// NULL if the arena must be used instead: under ASan, which detects overruns there, or if address
// space is short.
unsigned char *mf_heap_map_region(void);
void mf_heap_unmap_region(unsigned char *region);

// Working memory for a kernel, uninitialised; NULL when over budget or when the size overflows.
void *mf_heap_scratch(mf_heap *heap, int64_t count, int64_t item_size);
// A zeroed storage; NULL when over budget.
mf_storage *mf_storage_new(mf_heap *heap, int64_t nbytes);
// Grows a storage to at least `nbytes`, keeping its identity and contents; false when over budget.
bool mf_storage_grow(mf_heap *heap, mf_storage *storage, int64_t nbytes);
// Whether the canaries on both sides of the storage are untouched.
bool mf_storage_is_intact(const mf_storage *storage);
// A checksum of the contents, which detects a write more cheaply than comparing with a copy.
uint64_t mf_storage_checksum(const mf_storage *storage);
