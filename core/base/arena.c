#include "core/base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "core/base/memory.h"

#ifdef MF_ASAN
#include <sanitizer/asan_interface.h>
enum { RED_ZONE = 16 }; // lets ASan see an overflow from one allocation into the next
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
enum { RED_ZONE = 0 };
#endif

enum { FIRST_BLOCK = 4 << 10, LARGEST_KEPT_BLOCK = 1 << 20 };
enum { HUGE_PAGE = 2 << 20, LARGEST_USUAL_BLOCK = 64 << 20 };

struct mf_arena_block {
    struct mf_arena_block *older;
    size_t size, total; // `total` counts the older blocks too
    unsigned char *bytes;
    alignas(MF_ARENA_ALIGNMENT) unsigned char room[];
};

// A large block starts zeroed, and a reset frees it instead of reusing it.
static bool is_large(const struct mf_arena_block *block) {
    return block->size > LARGEST_KEPT_BLOCK;
}

mf_arena mf_arena_in(void *buffer, size_t size) {
    unsigned char *start = buffer;
    return (mf_arena){
        .next = start, .end = start + size - size % MF_ARENA_ALIGNMENT, .fixed = start};
}

static void start_block(mf_arena *arena, struct mf_arena_block *block) {
    arena->blocks = block;
    arena->next = block->bytes;
    arena->end = block->bytes + block->size;
    ASAN_POISON_MEMORY_REGION(block->bytes, block->size);
}

static struct mf_arena_block *new_small_block(size_t size) {
    struct mf_arena_block *block = mf_realloc(NULL, sizeof *block + size);
    *block = (struct mf_arena_block){.size = size, .bytes = block->room};
    return block;
}

// Faulting in a model's tensors 4 KiB at a time would cost more than computing them, so a large
// block is made of whole huge pages. It works the same where the system has none to give.
static struct mf_arena_block *new_large_block(size_t size) {
    size += -size % HUGE_PAGE;
    struct mf_arena_block *block = mf_calloc(1, sizeof *block + HUGE_PAGE + size);
    block->size = size;
    block->bytes = block->room + -(uintptr_t)block->room % HUGE_PAGE;
    madvise(block->bytes, size, MADV_HUGEPAGE);
    return block;
}

// Each block is twice the size of the last. Until the arena holds two huge pages' worth, blocks
// stay small enough for a reset to keep.
static void add_block(mf_arena *arena, size_t needed) {
    if (arena->fixed)
        mf_out_of_memory();
    struct mf_arena_block *older = arena->blocks;
    size_t total = older ? older->total : 0, size = older ? 2 * older->size : FIRST_BLOCK;
    size_t limit = total < 2 * (size_t)HUGE_PAGE ? LARGEST_KEPT_BLOCK : LARGEST_USUAL_BLOCK;
    if (size > limit)
        size = limit;
    if (size < needed)
        size = needed;
    struct mf_arena_block *block =
        size > LARGEST_KEPT_BLOCK ? new_large_block(size) : new_small_block(size);
    block->older = older;
    block->total = total + block->size;
    start_block(arena, block);
}

void *mf_arena_alloc_slow(mf_arena *arena, size_t size) {
    if (size > SIZE_MAX / 2)
        mf_out_of_memory();
    size_t needed = (size + RED_ZONE + MF_ARENA_ALIGNMENT) & ~(size_t)(MF_ARENA_ALIGNMENT - 1);
    if (needed > (uintptr_t)arena->end - (uintptr_t)arena->next)
        add_block(arena, needed);
    void *memory = arena->next;
    arena->next += needed;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *mf_arena_zalloc_lazily(mf_arena *arena, size_t size) {
    void *memory = mf_arena_alloc(arena, size);
    return arena->blocks && is_large(arena->blocks) ? memory : memset(memory, 0, size);
}

bool mf_arena_holds(const mf_arena *arena, const void *memory) {
    for (const struct mf_arena_block *block = arena->blocks; block; block = block->older) {
        size_t used = block == arena->blocks ? (size_t)(arena->next - block->bytes) : block->size;
        if ((uintptr_t)memory - (uintptr_t)block->bytes < used)
            return true;
    }
    return false;
}

static void free_blocks(struct mf_arena_block *block) {
    while (block) {
        struct mf_arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void mf_arena_reset(mf_arena *arena) {
    struct mf_arena_block *newest = arena->blocks;
    if (arena->fixed) {
        arena->next = arena->fixed;
    } else if (newest && !is_large(newest)) {
        free_blocks(newest->older);
        newest->older = NULL;
        newest->total = newest->size;
        start_block(arena, newest);
    } else {
        mf_arena_free(arena);
    }
}

void mf_arena_free(mf_arena *arena) {
    free_blocks(arena->blocks);
    *arena = (mf_arena){0};
}

void *mf_arena_copy(mf_arena *arena, const void *memory, size_t size) {
    void *copy = mf_arena_alloc(arena, size);
    return size ? memcpy(copy, memory, size) : copy;
}

char *mf_arena_strndup(mf_arena *arena, const char *text, size_t length) {
    char *copy = mf_arena_alloc(arena, length + 1);
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *mf_arena_strdup(mf_arena *arena, const char *text) {
    return text ? mf_arena_strndup(arena, text, strlen(text)) : NULL;
}

char *mf_arena_vprintf(mf_arena *arena, const char *format, va_list arguments) {
    char buffer[256];
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)mf_max(0, vsnprintf(buffer, sizeof buffer, format, arguments));
    char *text = mf_arena_alloc(arena, length + 1);
    if (length < sizeof buffer)
        memcpy(text, buffer, length);
    else
        vsnprintf(text, length + 1, format, again);
    text[length] = '\0';
    va_end(again);
    return text;
}

char *mf_arena_printf(mf_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = mf_arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void *mf_arena_grow(mf_arena *arena, void *items, int count, int *capacity, size_t item_size) {
    if (count < *capacity)
        return items;
    *capacity = count < 2 ? 4 : 2 * count;
    return mf_arena_extend(arena, items, count, *capacity, item_size);
}
