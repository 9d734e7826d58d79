// A hash table from names to indices, in an arena. A zeroed table is empty and ready for use.
#pragma once

#include "core/base/arena.h"

typedef struct mf_hash_entry {
    const char *name; // NULL in a free slot; not copied, and not NUL-terminated
    uint32_t length;
    int index;
} mf_hash_entry;

typedef struct mf_hash_table {
    mf_hash_entry *slots;
    size_t count, capacity;
} mf_hash_table;

// -1 when the name is absent.
int mf_hash_table_find(const mf_hash_table *table, const char *name, size_t length);
// Replaces the index of a name that is already there.
void mf_hash_table_set(mf_arena *arena, mf_hash_table *table, const char *name, size_t length,
                       int index);
