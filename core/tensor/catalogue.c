#include "core/tensor/catalogue.h"

#include <stdlib.h>

#include "core/base/hash.h"
#include "core/base/hash_table.h"
#include "core/base/memory.h"
#include "core/tensor/sparse.h"

extern const unsigned char mf_aten_ops[]; // core/tensor/aten_ops.tsv

struct mf_catalogue_state {
    mf_arena arena;
    mf_hash_table by_name;
    mf_fact_index facts;
};

static const char jagged_schema[] = "nested::jagged(Tensor(a) values, Tensor offsets, "
                                    "Tensor? lengths=None, int jagged_dim=1) -> Tensor(a)";

static const char *const sparse_schemas[] = {
    "sparse::coo(Tensor indices, Tensor values, int[] size, bool is_coalesced=False) -> Tensor",
    "sparse::csr(Tensor crow_indices, Tensor col_indices, Tensor values, int[] size) -> Tensor",
};

static const char grad_schema[] = "autograd::grad(Tensor[] outputs, Tensor[] inputs, "
                                  "Tensor[]? grad_outputs=None) -> Tensor[]";

// What graphs with dynamic shapes do to sizes. The names are those of Python's `operator` module.
static const char *const operator_schemas[] = {
    "operator::add(Scalar a, Scalar b) -> Scalar",
    "operator::sub(Scalar a, Scalar b) -> Scalar",
    "operator::mul(Scalar a, Scalar b) -> Scalar",
    "operator::floordiv(SymInt a, SymInt b) -> SymInt",
    "operator::mod(SymInt a, SymInt b) -> SymInt",
    "operator::neg(Scalar a) -> Scalar",
    "operator::min(Scalar a, Scalar b) -> Scalar",
    "operator::max(Scalar a, Scalar b) -> Scalar",
    "operator::eq(Scalar a, Scalar b) -> SymBool",
    "operator::ne(Scalar a, Scalar b) -> SymBool",
    "operator::lt(Scalar a, Scalar b) -> SymBool",
    "operator::le(Scalar a, Scalar b) -> SymBool",
    "operator::gt(Scalar a, Scalar b) -> SymBool",
    "operator::ge(Scalar a, Scalar b) -> SymBool",
};

static const struct {
    const char *name;
    mf_op_tag tag;
} tag_names[] = {
    {"composite", MF_TAG_COMPOSITE},
    {"no_autograd", MF_TAG_NO_AUTOGRAD},
    {"pointwise", MF_TAG_POINTWISE},
    {"nondeterministic_seeded", MF_TAG_RANDOM},
    {"dynamic_output_shape", MF_TAG_DYNAMIC_SHAPE},
    {"data_dependent_output", MF_TAG_DATA_DEPENDENT},
    {"inplace_view", MF_TAG_INPLACE_VIEW},
    {"maybe_aliasing_or_mutating", MF_TAG_MAYBE_ALIASING},
    {"needs_contiguous_strides", MF_TAG_NEEDS_CONTIGUOUS},
    {"needs_exact_strides", MF_TAG_NEEDS_EXACT_STRIDES},
    {"needs_fixed_stride_order", MF_TAG_NEEDS_STRIDE_ORDER},
    {"flexible_layout", MF_TAG_FLEXIBLE_LAYOUT},
};

uint32_t mf_op_tag_from_name(const char *name) {
    for (int i = 0; i < MF_COUNT(tag_names); i++) {
        if (strcmp(name, tag_names[i].name) == 0)
            return tag_names[i].tag;
    }
    return 0;
}

const char *mf_op_form_name(mf_op_form form) {
    static const char *const names[] = {"functional", "view", "in-place", "out", "impure"};
    return names[form];
}

static bool has_in_place_name(const mf_schema *schema) {
    return mf_ends_with(schema->name, "_") && !mf_ends_with(schema->name, "__");
}

static mf_op_form form_of(const mf_schema *schema) {
    bool writes = false, aliases = false;
    for (int i = 0; i < schema->argument_count; i++) {
        if (schema->arguments[i].is_out)
            return MF_FORM_OUT;
        writes |= schema->arguments[i].is_written;
    }
    if (writes)
        return schema->arguments[0].is_written && has_in_place_name(schema) ? MF_FORM_IN_PLACE
                                                                            : MF_FORM_IMPURE;
    for (int i = 0; i < schema->return_count; i++)
        aliases |= schema->returns[i].alias_sets != 0;
    return aliases ? MF_FORM_VIEW : MF_FORM_FUNCTIONAL;
}

static const char *full_name(mf_arena *arena, const mf_schema *schema) {
    char *name = mf_arena_alloc(arena, strlen(schema->space) + strlen(schema->name) +
                                           strlen(schema->overload) + sizeof "..");
    char *end = stpcpy(stpcpy(name, schema->space), ".");
    stpcpy(stpcpy(stpcpy(end, schema->name), "."), schema->overload);
    return name;
}

static const char *base_name(mf_arena *arena, const char *name, const mf_schema *schema) {
    size_t length = strlen(schema->name) - has_in_place_name(schema);
    if (strcmp(schema->space, "aten") == 0 || strcmp(schema->space, "prims") == 0)
        return mf_arena_strndup(arena, schema->name, length);
    return mf_arena_strndup(arena, name, strlen(schema->space) + 1 + length);
}

// The overloads of an op are mostly declared one after another, so the last op's stems often serve.
static mf_op_stems stems_for(const mf_catalogue *catalogue, const char *base) {
    const mf_op *last = catalogue->count > 0 ? catalogue->items[catalogue->count - 1] : NULL;
    return last && strcmp(last->base, base) == 0 ? last->stems
                                                 : mf_stems_of(&catalogue->state->arena, base);
}

static mf_op *declare(mf_catalogue *catalogue, const char *text, const char *family, uint32_t tags,
                      mf_error *error) {
    mf_arena *arena = &catalogue->state->arena;
    mf_schema schema;
    if (!mf_schema_parse(arena, text, &schema, error))
        return NULL;
    const char *name = full_name(arena, &schema);
    int index = mf_hash_table_find(&catalogue->state->by_name, name, strlen(name));
    if (index < 0) {
        index = catalogue->count;
        mf_op *op = MF_NEW(arena, mf_op);
        *op = (mf_op){index, name, base_name(arena, name, &schema), mf_arena_strdup(arena, family)};
        op->name_hash = mf_hash_string(0, name);
        op->stems = stems_for(catalogue, op->base);
        *MF_PUSH(catalogue) = op;
        mf_hash_table_set(arena, &catalogue->state->by_name, name, strlen(name), index);
    }
    mf_op *op = catalogue->items[index];
    op->schema = schema;
    op->form = form_of(&schema);
    op->tags = tags;
    op->catalogue = catalogue;
    return op;
}

const mf_op *mf_catalogue_declare(mf_catalogue *catalogue, const char *schema, uint32_t tags,
                                  mf_error *error) {
    int known_count = catalogue->count;
    mf_op *op = declare(catalogue, schema, "", tags, error);
    if (!op)
        return NULL;
    // A new schema may have moved the arguments, so their facts are looked up again. A known op
    // gains none, since its row may leave one out on purpose.
    mf_op_facts kept = op->facts;
    op->facts = mf_fact_index_find(&catalogue->state->facts, op->base, &op->schema);
    op->facts.flags |= kept.flags;
    for (int fact = 0; op->index < known_count && fact < MF_ARGUMENT_FACT_COUNT; fact++) {
        if (!kept.arguments[fact])
            op->facts.arguments[fact] = 0;
    }
    return op;
}

static bool declare_row(mf_catalogue *catalogue, char *row, mf_error *error) {
    strsep(&row, "\t"); // the schema gives the overload's name too
    const char *family = strsep(&row, "\t");
    uint32_t tags = 0;
    for (char *names = strsep(&row, "\t"); names && *names;)
        tags |= mf_op_tag_from_name(strsep(&names, ","));
    char *facts = strsep(&row, "\t");
    if (!row)
        return mf_fail(error, "The row has fewer than five columns.");
    mf_op *op = declare(catalogue, row, family, tags, error);
    if (!op || !mf_op_facts_parse(facts, &op->schema, &op->facts, error))
        return false;
    struct mf_catalogue_state *state = catalogue->state;
    mf_fact_index_add(&state->arena, &state->facts, op->base, &op->schema, &op->facts);
    return true;
}

// The table is compiled in, so a bad row is a broken build that no caller could recover from.
static void declare_table(mf_catalogue *catalogue) {
    mf_text row = {.arena = &catalogue->state->arena};
    mf_error error;
    const char *end = strchr((const char *)mf_aten_ops, '\n'); // of the heading
    int line = 2;
    for (const char *start = end + 1; (end = strchr(start, '\n')); start = end + 1, line++) {
        mf_text_clear(&row);
        mf_text_add_bytes(&row, start, (size_t)(end - start));
        if (!declare_row(catalogue, row.data, &error))
            mf_broken_build(
                mf_arena_printf(row.arena, "core/tensor/aten_ops.tsv:%d: %s", line, error.message));
    }
}

void mf_catalogue_init(mf_catalogue *catalogue) {
    catalogue->state = mf_calloc(1, sizeof *catalogue->state);
    declare_table(catalogue);
    mf_error error;
    for (int i = 0; i < MF_COUNT(operator_schemas); i++)
        declare(catalogue, operator_schemas[i], "operator", 0, &error);
    declare(catalogue, jagged_schema, "jagged", 0, &error);
    for (int i = 0; i < MF_COUNT(sparse_schemas); i++)
        declare(catalogue, sparse_schemas[i], "sparse", 0, &error);
    // `grad` may return one of its `grad_outputs`, or a view of one.
    mf_op *grad = declare(catalogue, grad_schema, "", 0, &error);
    if (grad)
        grad->facts.flags = MF_FACT_UNDECLARED_ALIAS | MF_FACT_SUMS_TERMS;
}

void mf_catalogue_clear(mf_catalogue *catalogue) {
    if (catalogue->state)
        mf_arena_free(&catalogue->state->arena);
    free(catalogue->state);
    free(catalogue->items);
}

mf_catalogue *mf_catalogue_new(void) {
    mf_catalogue *catalogue = mf_calloc(1, sizeof *catalogue);
    mf_catalogue_init(catalogue);
    return catalogue;
}

void mf_catalogue_free(mf_catalogue *catalogue) {
    if (catalogue)
        mf_catalogue_clear(catalogue);
    free(catalogue);
}

const mf_op *mf_catalogue_find(const mf_catalogue *catalogue, const char *name) {
    int index = mf_hash_table_find(&catalogue->state->by_name, name, strlen(name));
    return index < 0 ? NULL : catalogue->items[index];
}

bool mf_op_is_custom(const mf_op *op) {
    static const char *const own[] = {"aten", "prims", "prim", "operator", "autograd", "nested"};
    for (int i = 0; i < MF_COUNT(own); i++) {
        if (strcmp(op->schema.space, own[i]) == 0)
            return false;
    }
    return !mf_op_declares_sparse(op);
}
