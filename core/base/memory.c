#include "core/base/memory.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *memory) {
    if (!memory)
        mf_out_of_memory();
    return memory;
}

void *mf_calloc(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *mf_realloc(void *memory, size_t size) {
    return checked(realloc(memory, size ? size : 1));
}

char *mf_strdup(const char *text) {
    return checked(strdup(text));
}

void *mf_grow(void *items, int count, int *capacity, size_t item_size) {
    if (count < *capacity)
        return items;
    if (count > INT_MAX / 2)
        mf_out_of_memory();
    int grown = count < 4 ? 8 : 2 * count;
    items = mf_realloc(items, (size_t)grown * item_size);
    *capacity = grown;
    return items;
}
