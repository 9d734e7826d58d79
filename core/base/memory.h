// Allocation that never returns NULL: with no memory left, the process says so and exits 3. Tensor
// contents, whose size the user decides, come from core/tensor/heap.h instead.
#pragma once

#include "core/base/base.h"

void *mf_calloc(size_t count, size_t size);
void *mf_realloc(void *memory, size_t size);
char *mf_strdup(const char *text);
_Noreturn void mf_out_of_memory(void);
// Makes mf_out_of_memory also set `*flag`. With the flag in shared memory, a parent can tell a
// child that ran out of memory from one that crashed.
void mf_flag_out_of_memory(volatile bool *flag);

// Returns `items` with room for one more item than `count`, updating `capacity`.
void *mf_grow(void *items, int count, int *capacity, size_t item_size);

// Appends an uninitialised item to a struct with `items`, `count` and `capacity`; gives its
// address.
#define MF_PUSH(list)                                                                              \
    ((list)->items =                                                                               \
         mf_grow((list)->items, (list)->count, &(list)->capacity, sizeof *(list)->items),          \
     &(list)->items[(list)->count++])
