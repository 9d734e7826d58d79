// Allocation that never returns NULL: with no memory left, it calls mf_out_of_memory. Tensor
// contents, whose size the user decides, come from core/tensor/heap.h instead.
#pragma once

#include "core/base/fatal.h"

void *mf_calloc(size_t count, size_t size);
void *mf_realloc(void *memory, size_t size);
char *mf_strdup(const char *text);

// Returns `items` with room for one more item than `count`, updating `capacity`.
void *mf_grow(void *items, int count, int *capacity, size_t item_size);

// Appends an uninitialised item to a struct with `items`, `count` and `capacity`; gives its
// address.
#define MF_PUSH(list)                                                                              \
    ((list)->items =                                                                               \
         mf_grow((list)->items, (list)->count, &(list)->capacity, sizeof *(list)->items),          \
     &(list)->items[(list)->count++])
