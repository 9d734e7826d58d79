// What metafuzz knows about an op beyond its schema and PyTorch's tags. The facts come from a
// column of the op table, whose format catalogue.h describes.
#pragma once

#include "core/base/hash_table.h"
#include "core/tensor/schema.h"

// The table writes each in lower case and without the prefix. All but the last two hold for
// every overload of a base name.
typedef enum mf_op_fact {
    // The op leaves its result uninitialised, or draws it at random without PyTorch's tag for that.
    MF_FACT_ARBITRARY_CONTENTS = 1 << 0,
    // The op has the random tag only for an option that the CPU refuses, such as dropout.
    MF_FACT_DETERMINISTIC = 1 << 1,
    // The indices of equal elements may come in any order, unless an argument `stable` is true.
    MF_FACT_ARBITRARY_TIES = 1 << 2,
    // The values and their indices may come in any order, unless the argument `sorted` is true.
    MF_FACT_ARBITRARY_ORDER = 1 << 3,
    // By design, a result may share storage with an argument or with another result.
    MF_FACT_UNDECLARED_ALIAS = 1 << 4,
    // The op adds up many terms in an order of its own, though most ops of its family do not.
    MF_FACT_SUMS_TERMS = 1 << 5,
    // The functional form writes to a clone of `self`, with the same strides unless one is 0.
    MF_FACT_WRITES_TO_CLONE = 1 << 6,
    // The built-in sides model this overload on jagged tensors. See mf_op_takes_jagged for the
    // overloads that they model without this fact.
    MF_FACT_JAGGED = 1 << 7,
    // The built-in sides model this overload on sparse tensors too. The ops of the `sparse` family
    // do not need this fact.
    MF_FACT_SPARSE = 1 << 8,
} mf_op_fact;

typedef enum mf_argument_fact {
    // `writes=NAME`: the argument may be written, whatever the schema says. The normalisation ops
    // update their running statistics in training.
    MF_ARGUMENT_WRITTEN,
    // `states_size=NAME`: the argument gives the output's size, which then depends on no data.
    MF_ARGUMENT_STATES_SIZE,
} mf_argument_fact;

enum { MF_ARGUMENT_FACT_COUNT = MF_ARGUMENT_STATES_SIZE + 1 };

typedef struct mf_op_facts {
    uint32_t flags;                             // of mf_op_fact
    uint64_t arguments[MF_ARGUMENT_FACT_COUNT]; // for each fact, a bit per argument of the schema
} mf_op_facts;

static inline bool mf_argument_has_fact(const mf_op_facts *facts, int argument,
                                        mf_argument_fact fact) {
    return facts->arguments[fact] >> argument & 1;
}

// Reads the facts column of the op with this schema, and overwrites `column` in doing so. It fails
// on an unknown word, and on an argument that the schema lacks.
bool mf_op_facts_parse(char *column, const mf_schema *schema, mf_op_facts *facts, mf_error *error);

// The facts of the table by name, from which an op that is declared at run time takes its own. A
// zeroed index is empty.
typedef struct mf_fact_index {
    mf_hash_table by_base, by_argument; // each maps a name to a bit per fact
} mf_fact_index;

// Records the facts of one row. `base` and the schema's names must last as long as the index.
void mf_fact_index_add(mf_arena *arena, mf_fact_index *index, const char *base,
                       const mf_schema *schema, const mf_op_facts *facts);
// The facts of the base name and, in `aten`, those of the arguments' names.
mf_op_facts mf_fact_index_find(const mf_fact_index *index, const char *base,
                               const mf_schema *schema);
