// A hash table from names to indices, in an arena. A zeroed table is empty and ready for use.
#pragma once

#include "core/base/arena.h"

typedef struct mf_name_entry {
    const char *name; // NULL in a free slot; not copied, and not NUL-terminated
    uint32_t length;
    int index;
} mf_name_entry;

typedef struct mf_name_table {
    mf_name_entry *slots;
    size_t count, capacity;
} mf_name_table;

// -1 when the name is absent.
int mf_name_table_find(const mf_name_table *table, const char *name, size_t length);
// Replaces the index of a name that is already there.
void mf_name_table_set(mf_arena *arena, mf_name_table *table, const char *name, size_t length,
                       int index);
