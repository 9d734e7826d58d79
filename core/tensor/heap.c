#include "core/tensor/heap.h"

#include <sys/mman.h>

#include "core/base/hash.h"

static const char canary[MF_ARENA_ALIGNMENT] = "metafuzz canary";

// The region has room for the canaries too. The guard is a whole page on any machine.
enum { REGION_SIZE = MF_HEAP_BUDGET + (64 << 20), GUARD_SIZE = 1 << 20 };

unsigned char *mf_heap_map_region(void) {
#ifdef MF_ASAN
    return NULL;
#else
    void *region = mmap(NULL, REGION_SIZE + GUARD_SIZE, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (region == MAP_FAILED)
        return NULL;
    if (mprotect(region, REGION_SIZE, PROT_READ | PROT_WRITE) == 0)
        return region;
    mf_heap_unmap_region(region);
    return NULL;
#endif
}

void mf_heap_unmap_region(unsigned char *region) {
    if (region)
        munmap(region, REGION_SIZE + GUARD_SIZE);
}

static unsigned char *zeroed_bytes(mf_heap *heap, size_t size) {
    if (!heap->region)
        return mf_arena_zalloc_lazily(heap->arena, size);
    size += -size % MF_ARENA_ALIGNMENT;
    if (size > REGION_SIZE - heap->region_used)
        return NULL;
    heap->region_used += size;
    return memset(heap->region + REGION_SIZE - heap->region_used, 0, size);
}

void *mf_heap_scratch(mf_heap *heap, int64_t count, int64_t item_size) {
    int64_t nbytes;
    if (__builtin_mul_overflow(count, item_size, &nbytes) || nbytes < 0 || nbytes > heap->budget)
        return NULL;
    heap->budget -= nbytes;
    return mf_arena_alloc(heap->arena, (size_t)nbytes);
}

static unsigned char *guarded_bytes(mf_heap *heap, int64_t nbytes) {
    if (nbytes < 0 || nbytes > heap->budget)
        return NULL;
    heap->budget -= nbytes;
    unsigned char *block = zeroed_bytes(heap, (size_t)nbytes + 2 * sizeof canary);
    if (!block)
        return NULL;
    unsigned char *data = block + sizeof canary;
    memcpy(block, canary, sizeof canary);
    memcpy(data + nbytes, canary, sizeof canary);
    return data;
}

mf_storage *mf_storage_new(mf_heap *heap, int64_t nbytes) {
    unsigned char *data = guarded_bytes(heap, nbytes);
    if (!data)
        return NULL;
    mf_storage *storage = mf_arena_alloc(heap->arena, sizeof *storage);
    *storage = (mf_storage){.data = data, .nbytes = nbytes, .older = heap->newest};
    heap->newest = storage;
    return storage;
}

bool mf_storage_grow(mf_heap *heap, mf_storage *storage, int64_t nbytes) {
    if (nbytes <= storage->nbytes)
        return true;
    unsigned char *data = guarded_bytes(heap, nbytes);
    if (!data)
        return false;
    storage->data = memcpy(data, storage->data, (size_t)storage->nbytes);
    storage->nbytes = nbytes;
    return true;
}

bool mf_storage_is_intact(const mf_storage *storage) {
    return memcmp(storage->data - sizeof canary, canary, sizeof canary) == 0 &&
           memcmp(storage->data + storage->nbytes, canary, sizeof canary) == 0;
}

// As in Fletcher's checksum, a sum of the running sums makes the order of the words count.
uint64_t mf_storage_checksum(const mf_storage *storage) {
    typedef uint64_t words __attribute__((vector_size(16)));
    words sums[2] = {0}, totals[2] = {0}, next[2];
    int64_t done = 0;
    for (; done + (int64_t)sizeof next <= storage->nbytes; done += sizeof next) {
        memcpy(next, storage->data + done, sizeof next);
        // Otherwise an even number of changed sign bits would cancel out.
        totals[0] += sums[0] += next[0] ^ next[0] >> 29;
        totals[1] += sums[1] += next[1] ^ next[1] >> 29;
    }
    uint64_t checksum = 0;
    for (int lane = 0; lane < 4; lane++)
        checksum = mf_hash_mix(mf_hash_mix(checksum, sums[lane / 2][lane % 2]),
                               totals[lane / 2][lane % 2]);
    for (; done < storage->nbytes; done++)
        checksum = mf_hash_mix(checksum, storage->data[done]);
    return checksum;
}
