// A hash table from keys to indices, in an arena. A key is any run of bytes: a name, a number, or a
// struct without padding. A zeroed table is empty and ready for use.
#pragma once

#include "core/base/arena.h"

typedef struct mf_hash_entry {
    const void *key; // NULL in a free slot
    uint32_t length;
    int index;
} mf_hash_entry;

typedef struct mf_hash_table {
    mf_hash_entry *slots;
    size_t count, capacity;
} mf_hash_table;

// Returns the key's index, or -1 if the key is absent.
int mf_hash_table_find(const mf_hash_table *table, const void *key, size_t length);
// Adds the key, or replaces its index. The key is not copied, so it must last as long as the table.
void mf_hash_table_set(mf_arena *arena, mf_hash_table *table, const void *key, size_t length,
                       int index);
