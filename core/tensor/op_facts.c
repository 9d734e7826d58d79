#include "core/tensor/op_facts.h"

static const struct {
    const char *word;
    mf_op_fact fact;
} op_words[] = {
    {"arbitrary_contents", MF_FACT_ARBITRARY_CONTENTS},
    {"deterministic", MF_FACT_DETERMINISTIC},
    {"arbitrary_ties", MF_FACT_ARBITRARY_TIES},
    {"arbitrary_order", MF_FACT_ARBITRARY_ORDER},
    {"undeclared_alias", MF_FACT_UNDECLARED_ALIAS},
    {"sums_terms", MF_FACT_SUMS_TERMS},
    {"writes_to_clone", MF_FACT_WRITES_TO_CLONE},
    {"jagged", MF_FACT_JAGGED},
    {"sparse", MF_FACT_SPARSE},
};

static const char *const argument_words[MF_ARGUMENT_FACT_COUNT] = {
    [MF_ARGUMENT_WRITTEN] = "writes",
    [MF_ARGUMENT_STATES_SIZE] = "states_size",
};

static bool add_op_fact(const char *word, mf_op_facts *facts, mf_error *error) {
    for (int i = 0; i < MF_COUNT(op_words); i++) {
        if (strcmp(word, op_words[i].word) == 0) {
            facts->flags |= op_words[i].fact;
            return true;
        }
    }
    return mf_fail(error, "'%s' is not a fact about an op.", word);
}

static bool add_argument_fact(const char *word, const char *name, const mf_schema *schema,
                              mf_op_facts *facts, mf_error *error) {
    int argument = mf_schema_find(schema, name);
    if (argument < 0)
        return mf_fail(error, "The schema has no argument '%s'.", name);
    for (int fact = 0; fact < MF_ARGUMENT_FACT_COUNT; fact++) {
        if (strcmp(word, argument_words[fact]) == 0) {
            facts->arguments[fact] |= UINT64_C(1) << argument;
            return true;
        }
    }
    return mf_fail(error, "'%s' is not a fact about an argument.", word);
}

bool mf_op_facts_parse(char *column, const mf_schema *schema, mf_op_facts *facts, mf_error *error) {
    *facts = (mf_op_facts){0};
    while (column && *column) {
        char *argument = strsep(&column, ",");
        const char *word = strsep(&argument, "=");
        if (argument ? !add_argument_fact(word, argument, schema, facts, error)
                     : !add_op_fact(word, facts, error))
            return false;
    }
    return true;
}

static uint32_t bits_of(const mf_hash_table *table, const char *name) {
    return (uint32_t)mf_max(mf_hash_table_find(table, name, strlen(name)), 0);
}

static void add_bits(mf_arena *arena, mf_hash_table *table, const char *name, uint32_t bits) {
    mf_hash_table_set(arena, table, name, strlen(name), (int)(bits_of(table, name) | bits));
}

void mf_fact_index_add(mf_arena *arena, mf_fact_index *index, const char *base,
                       const mf_schema *schema, const mf_op_facts *facts) {
    uint32_t shared = facts->flags & ~(uint32_t)(MF_FACT_JAGGED | MF_FACT_SPARSE);
    if (shared)
        add_bits(arena, &index->by_base, base, shared);
    for (int fact = 0; fact < MF_ARGUMENT_FACT_COUNT; fact++) {
        for (uint64_t left = facts->arguments[fact]; left; left &= left - 1)
            add_bits(arena, &index->by_argument, schema->arguments[__builtin_ctzll(left)].name,
                     1U << fact);
    }
}

mf_op_facts mf_fact_index_find(const mf_fact_index *index, const char *base,
                               const mf_schema *schema) {
    mf_op_facts facts = {.flags = bits_of(&index->by_base, base)};
    // Only within `aten` does an argument's name mean the same in every op.
    if (strcmp(schema->space, "aten") != 0)
        return facts;
    for (int i = 0; i < schema->argument_count; i++) {
        uint32_t bits = bits_of(&index->by_argument, schema->arguments[i].name);
        for (int fact = 0; fact < MF_ARGUMENT_FACT_COUNT; fact++)
            facts.arguments[fact] |= (uint64_t)(bits >> fact & 1) << i;
    }
    return facts;
}
