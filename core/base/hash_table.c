#include "core/base/hash_table.h"

#include "core/base/hash.h"

enum { FIRST_CAPACITY = 16, LONG_KEY = 40 };

// Symbolic runs look up a long key at every operation on sizes, so a long key is hashed eight
// bytes at a time.
static inline uint64_t hash_of(const unsigned char *key, size_t length) {
    const unsigned char *end = key + length;
    uint64_t hash = 0, word;
    for (size_t words = length < LONG_KEY ? 0 : length / sizeof word; words > 0; words--) {
        memcpy(&word, key, sizeof word);
        hash = hash * 131 + word;
        key += sizeof word;
    }
    while (key < end)
        hash = hash * 131 + *key++;
    return mf_hash_mix(hash, 0);
}

static inline mf_hash_entry *slot_for(const mf_hash_table *table, const void *key, size_t length) {
    for (uint64_t hash = hash_of(key, length);; hash++) {
        mf_hash_entry *slot = &table->slots[hash & (table->capacity - 1)];
        if (!slot->key || (slot->length == length && memcmp(slot->key, key, length) == 0))
            return slot;
    }
}

int mf_hash_table_find(const mf_hash_table *table, const void *key, size_t length) {
    if (table->count == 0)
        return -1;
    const mf_hash_entry *slot = slot_for(table, key, length);
    return slot->key ? slot->index : -1;
}

static void grow(mf_arena *arena, mf_hash_table *table) {
    mf_hash_table old = *table;
    table->capacity = old.capacity ? 4 * old.capacity : FIRST_CAPACITY;
    table->slots = MF_NEW_ARRAY(arena, mf_hash_entry, table->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].key)
            *slot_for(table, old.slots[i].key, old.slots[i].length) = old.slots[i];
    }
}

void mf_hash_table_set(mf_arena *arena, mf_hash_table *table, const void *key, size_t length,
                       int index) {
    if (2 * table->count >= table->capacity)
        grow(arena, table);
    mf_hash_entry *slot = slot_for(table, key, length);
    table->count += !slot->key;
    *slot = (mf_hash_entry){key, (uint32_t)length, index};
}
