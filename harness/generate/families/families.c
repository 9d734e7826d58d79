// Finds an op's family generator and runs it.
#include "core/tensor/jagged.h"
#include "harness/backend/pair.h"
#include "harness/generate/families/generators.h"

static const mf_generator *const families[] = {
    mf_view_generators,      mf_blas_generators,     mf_pointwise_generators, mf_foreach_generators,
    mf_reduction_generators, mf_factory_generators,  mf_copy_generators,      mf_index_generators,
    mf_random_generators,    mf_query_generators,    mf_dynamic_generators,   mf_conv_generators,
    mf_norm_generators,      mf_pool_generators,     mf_loss_generators,      mf_lapack_generators,
    mf_fft_generators,       mf_operator_generators,
};

// A hash table by base name, several times as large as the number of generators.
static const mf_generator *generators[2048];

static const mf_generator **slot_for(const char *base) {
    size_t slot = mf_hash_string(0, base) % MF_COUNT(generators);
    while (generators[slot] && strcmp(generators[slot]->base, base) != 0)
        slot = (slot + 1) % MF_COUNT(generators);
    return &generators[slot];
}

static const mf_generator *find_generator(const mf_op *op) {
    static bool indexed;
    for (int i = 0; !indexed && i < MF_COUNT(families); i++) {
        for (const mf_generator *generator = families[i]; generator->base; generator++)
            *slot_for(generator->base) = generator;
    }
    indexed = true;
    // TorchScript's overloads on plain numbers and lists share their names with tensor ops.
    bool has_tensor = strcmp(op->family, "operator") == 0;
    for (int i = 0; !has_tensor && i < op->schema.return_count; i++)
        has_tensor = op->schema.returns[i].type.base == MF_TYPE_TENSOR;
    if (!has_tensor && op->schema.argument_count > 0)
        has_tensor = op->schema.arguments[0].type.base == MF_TYPE_TENSOR;
    bool is_known = *op->family || strcmp(op->schema.space, "aten") == 0;
    return has_tensor && is_known ? *slot_for(op->base) : NULL;
}

// Every case needs these answers about its op, so they are cached.
typedef struct {
    uint64_t name_hash; // tells which op this is, since indices differ between catalogues
    const mf_generator *generator;
    bool was_tried, covers_op;
} memo;

static memo *memo_for(const mf_op *op) {
    static memo memos[4096];
    memo *known = &memos[op->index % MF_COUNT(memos)];
    if (known->name_hash != op->name_hash)
        *known = (memo){op->name_hash, find_generator(op)};
    return known;
}

// The share of `patterns` that start with `prefix`, rounded up.
static int percent_for(const char *prefix, const char *const *patterns, int pattern_count) {
    enum { DEFAULT_PERCENT = 4 };
    int matching = 0;
    for (int i = 0; i < pattern_count; i++)
        matching += mf_starts_with(patterns[i], prefix);
    return pattern_count == 0 ? DEFAULT_PERCENT
                              : (100 * matching + pattern_count - 1) / pattern_count;
}

mf_operand_percents mf_operand_percents_for(const mf_catalogue *catalogue, const mf_pair *pair,
                                            const char *const *patterns, int pattern_count) {
    mf_operand_percents percents = {0};
    if (mf_pair_supports(pair, mf_catalogue_find(catalogue, MF_JAGGED_OP)))
        percents.jagged = percent_for("jagged:", patterns, pattern_count);
    if (mf_pair_supports(pair, mf_catalogue_find(catalogue, MF_SPARSE_COO_OP)))
        percents.sparse = percent_for("sparse:", patterns, pattern_count);
    return percents;
}

static bool is_drawn(const mf_maker *maker, int percent) {
    return percent > 0 && mf_rng_percent(maker->rng, percent);
}

// The table for the kind of operands that the call is to have, or NULL for dense ones.
static const mf_generator *draw_component_table(const mf_maker *maker, const mf_op *op) {
    if (mf_op_needs_sparse(op) ||
        (mf_op_takes_sparse(op) && is_drawn(maker, maker->percents.sparse)))
        return mf_sparse_generators;
    if (mf_op_needs_jagged(op) ||
        (is_drawn(maker, maker->percents.jagged) && mf_op_takes_jagged(op)))
        return mf_jagged_generators;
    return NULL;
}

bool mf_generate_family_call(const mf_maker *maker, mf_case *c, const mf_answer *known,
                             const mf_op *op) {
    const mf_generator *dense = memo_for(op)->generator, *row = draw_component_table(maker, op);
    if (!row)
        return dense && mf_build_call(maker, c, known, op, dense);
    while (row->base && strcmp(row->base, op->base) != 0)
        row++;
    mf_generator generator = *row;
    if (!generator.dtypes)
        generator.dtypes = dense ? dense->dtypes : MF_COMMON;
    return mf_build_call(maker, c, known, op, &generator);
}

// A generator is written for a base op. Only running it shows whether it puts all the required
// arguments of this overload.
static bool try_generator(const mf_op *op) {
    mf_arena arena = {0};
    mf_rng rng = {0};
    mf_maker maker = {&arena, &rng, MF_SET_BUILTIN};
    bool covered = mf_generate_family_call(&maker, mf_case_new(&arena), NULL, op);
    mf_arena_free(&arena);
    return covered;
}

bool mf_has_family_generator(const mf_op *op) {
    memo *known = memo_for(op);
    if (!known->was_tried)
        known->covers_op =
            known->generator ? try_generator(op) : mf_op_needs_jagged(op) || mf_op_needs_sparse(op);
    known->was_tried = true;
    return known->covers_op;
}
