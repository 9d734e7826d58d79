#include "core/base/hash_table.h"

#include "core/base/hash.h"

enum { FIRST_CAPACITY = 16 };

static mf_hash_entry *slot_for(const mf_hash_table *table, const char *name, size_t length) {
    uint64_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = hash * 131 + (unsigned char)name[i];
    for (hash = mf_hash_mix(hash, 0);; hash++) {
        mf_hash_entry *slot = &table->slots[hash & (table->capacity - 1)];
        if (!slot->name || (slot->length == length && memcmp(slot->name, name, length) == 0))
            return slot;
    }
}

int mf_hash_table_find(const mf_hash_table *table, const char *name, size_t length) {
    if (table->count == 0)
        return -1;
    const mf_hash_entry *slot = slot_for(table, name, length);
    return slot->name ? slot->index : -1;
}

static void grow(mf_arena *arena, mf_hash_table *table) {
    mf_hash_table old = *table;
    table->capacity = old.capacity ? 4 * old.capacity : FIRST_CAPACITY;
    table->slots = MF_NEW_ARRAY(arena, mf_hash_entry, table->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].name)
            *slot_for(table, old.slots[i].name, old.slots[i].length) = old.slots[i];
    }
}

void mf_hash_table_set(mf_arena *arena, mf_hash_table *table, const char *name, size_t length,
                       int index) {
    if (2 * table->count >= table->capacity)
        grow(arena, table);
    mf_hash_entry *slot = slot_for(table, name, length);
    table->count += !slot->name;
    *slot = (mf_hash_entry){name, (uint32_t)length, index};
}
