// A bump allocator that is freed all at once. A zeroed mf_arena is empty and ready for use.
#pragma once

#include <stdarg.h>
#include <string.h>

#include "core/base/base.h"

#if defined(__SANITIZE_ADDRESS__)
#define MF_ASAN 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define MF_ASAN 1
#endif
#endif

typedef struct mf_arena {
    unsigned char *next, *end;
    struct mf_arena_block *blocks;
    unsigned char *fixed; // the caller's buffer, for an arena that never grows
} mf_arena;

enum { MF_ARENA_ALIGNMENT = 16 };

// Makes an arena inside `buffer`, which must be aligned. Overfilling it counts as running out of
// memory.
mf_arena mf_arena_in(void *buffer, size_t size);
void mf_arena_reset(mf_arena *arena);
void mf_arena_free(mf_arena *arena);
void *mf_arena_alloc_slow(mf_arena *arena, size_t size);

// Returns uninitialised memory, and never NULL.
static inline void *mf_arena_alloc(mf_arena *arena, size_t size) {
#ifndef MF_ASAN
    if (size < (uintptr_t)arena->end - (uintptr_t)arena->next) {
        void *memory = arena->next;
        arena->next += (size + MF_ARENA_ALIGNMENT - 1) & ~(size_t)(MF_ARENA_ALIGNMENT - 1);
        return memory;
    }
#endif
    return mf_arena_alloc_slow(arena, size);
}

static inline void *mf_arena_zalloc(mf_arena *arena, size_t size) {
    return memset(mf_arena_alloc(arena, size), 0, size);
}

// Like mf_arena_zalloc, for a size that may be large: it does not write to pages that the system
// has already zeroed.
void *mf_arena_zalloc_lazily(mf_arena *arena, size_t size);

#define MF_NEW(arena, type) ((type *)mf_arena_zalloc(arena, sizeof(type)))
#define MF_NEW_ARRAY(arena, type, count)                                                           \
    ((type *)mf_arena_zalloc(arena, sizeof(type) * (size_t)(count)))

void *mf_arena_copy(mf_arena *arena, const void *memory, size_t size);
char *mf_arena_strndup(mf_arena *arena, const char *text, size_t length);
char *mf_arena_strdup(mf_arena *arena, const char *text); // NULL gives NULL
char *mf_arena_printf(mf_arena *arena, const char *format, ...) MF_PRINTF(2);
char *mf_arena_vprintf(mf_arena *arena, const char *format, va_list arguments);

// Returns a copy of the first `count` items, with room for `capacity` items.
static inline void *mf_arena_extend(mf_arena *arena, const void *items, int count, int capacity,
                                    size_t item_size) {
    void *extended = mf_arena_alloc(arena, (size_t)capacity * item_size);
    return count ? memcpy(extended, items, (size_t)count * item_size) : extended;
}

// Whether `memory` is in what a growing arena has given out since it was last reset.
bool mf_arena_holds(const mf_arena *arena, const void *memory);

// Returns `items` with room for one more item than `count`, updating `capacity`.
void *mf_arena_grow(mf_arena *arena, void *items, int count, int *capacity, size_t item_size);

// The type of a list that grows in an arena. A zeroed list is empty.
#define MF_ARENA_LIST(type)                                                                        \
    struct {                                                                                       \
        type *items;                                                                               \
        int count, capacity;                                                                       \
    }

// Appends an uninitialised item to an MF_ARENA_LIST; gives its address.
#define MF_ARENA_PUSH(arena, list)                                                                 \
    ((list)->items = mf_arena_grow(arena, (list)->items, (list)->count, &(list)->capacity,         \
                                   sizeof *(list)->items),                                         \
     &(list)->items[(list)->count++])
