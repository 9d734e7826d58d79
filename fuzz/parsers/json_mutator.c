#include "fuzz/parsers/json_mutator.h"

#include "core/base/memory.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

enum { STRING_GROWTH = 64 };

typedef struct {
    json_t *parent, *value;
    const char *key; // NULL in an array
    size_t index;
} place;

typedef struct {
    place *items;
    int count, capacity;
} place_list;

static void collect(json_t *parent, place_list *places) {
    size_t index;
    const char *key;
    json_t *value;
    json_array_foreach(parent, index, value) {
        *MF_PUSH(places) = (place){parent, value, NULL, index};
        collect(value, places);
    }
    json_object_foreach(parent, key, value) {
        *MF_PUSH(places) = (place){parent, value, key};
        collect(value, places);
    }
}

static json_t *mutated_string(const char *string) {
    mf_text text = {0};
    mf_text_add(&text, string);
    mf_text_reserve(&text, STRING_GROWTH);
    mf_text_set_length(
        &text, LLVMFuzzerMutate((uint8_t *)text.data, text.length, text.length + STRING_GROWTH));
    json_t *mutant = mf_json_string(text.data);
    mf_text_free(&text);
    return mutant;
}

static json_t *odd_value(mf_rng *rng) {
    static const char *const values[] = {"null",
                                         "true",
                                         "false",
                                         "[]",
                                         "{}",
                                         "\"\"",
                                         "0.5",
                                         "1e308",
                                         "-1e308",
                                         "-1",
                                         "-2",
                                         "0",
                                         "1",
                                         "64",
                                         "2147483647",
                                         "-2147483648",
                                         "4294967296",
                                         "4611686018427387904",
                                         "9223372036854775807",
                                         "-9223372036854775808"};
    return json_loads(MF_RNG_PICK(rng, values), JSON_DECODE_ANY, NULL);
}

static json_t *value_like(const json_t *value, mf_rng *rng) {
    if (json_is_string(value))
        return mutated_string(json_string_value(value));
    return json_is_integer(value) ? json_integer(mf_rng_between(rng, -2, MF_MAX_RANK + 1))
                                  : odd_value(rng);
}

static void put(place at, json_t *value) {
    if (at.key)
        json_object_set_new(at.parent, at.key, value);
    else
        json_array_set_new(at.parent, at.index, value);
}

static void add_beside(place at, place other) {
    json_t *copy = json_deep_copy(other.value);
    if (at.key) {
        json_t *key = other.key ? json_string(other.key) : mutated_string(at.key);
        json_object_set_new(at.parent, json_string_value(key), copy);
        json_decref(key);
    } else {
        json_array_insert_new(at.parent, at.index, copy);
    }
}

static void edit(place at, place other, mf_rng *rng) {
    int choice = mf_rng_below(rng, 100);
    if (choice < 35)
        put(at, value_like(at.value, rng));
    else if (choice < 60)
        put(at, odd_value(rng));
    else if (choice < 75)
        put(at, json_deep_copy(other.value));
    else if (choice < 88)
        add_beside(at, choice % 2 ? other : at);
    else if (at.key)
        json_object_del(at.parent, at.key);
    else
        json_array_remove(at.parent, at.index);
}

void mf_mutate_json(json_t *root, mf_rng *rng) {
    place_list places = {0};
    collect(root, &places);
    if (places.count > 0) {
        place at = places.items[mf_rng_below(rng, places.count)];
        edit(at, places.items[mf_rng_below(rng, places.count)], rng);
    }
    free(places.items);
}
