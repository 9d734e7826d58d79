// Finds an op's family generator and runs it.
#include "harness/generate/families/recipes.h"

static const mf_recipe *const families[] = {
    mf_view_recipes,      mf_blas_recipes,    mf_pointwise_recipes, mf_foreach_recipes,
    mf_reduction_recipes, mf_factory_recipes, mf_copy_recipes,      mf_index_recipes,
    mf_random_recipes,    mf_query_recipes,   mf_dynamic_recipes,   mf_conv_recipes,
    mf_norm_recipes,      mf_pool_recipes,    mf_loss_recipes,      mf_lapack_recipes,
    mf_fft_recipes,
};

// A hash table by base name, several times as large as the number of recipes.
static const mf_recipe *recipes[2048];

static const mf_recipe **slot_for(const char *base) {
    size_t slot = mf_hash_string(0, base) % MF_COUNT(recipes);
    while (recipes[slot] && strcmp(recipes[slot]->base, base) != 0)
        slot = (slot + 1) % MF_COUNT(recipes);
    return &recipes[slot];
}

static const mf_recipe *recipe_for(const mf_op *op) {
    static bool indexed;
    for (int i = 0; !indexed && i < MF_COUNT(families); i++) {
        for (const mf_recipe *recipe = families[i]; recipe->base; recipe++)
            *slot_for(recipe->base) = recipe;
    }
    indexed = true;
    // TorchScript's overloads on plain numbers and lists share their names with tensor ops.
    bool has_tensor = false;
    for (int i = 0; !has_tensor && i < op->schema.return_count; i++)
        has_tensor = op->schema.returns[i].type.base == MF_TYPE_TENSOR;
    if (!has_tensor && op->schema.argument_count > 0)
        has_tensor = op->schema.arguments[0].type.base == MF_TYPE_TENSOR;
    bool is_known = *op->family || strcmp(op->schema.space, "aten") == 0;
    return has_tensor && is_known ? *slot_for(op->base) : NULL;
}

bool mf_generate_family_call(const mf_maker *maker, mf_case *c, const mf_answer *known,
                             const mf_op *op) {
    const mf_recipe *recipe = recipe_for(op);
    return recipe && mf_build_call(maker, c, known, op, recipe);
}

// Whether a recipe covers this overload's arguments shows only by trying it.
bool mf_has_family_generator(const mf_op *op) {
    if (!recipe_for(op))
        return false;
    mf_arena arena = {0};
    mf_rng rng = {0};
    mf_maker maker = {&arena, &rng, MF_SET_BUILTIN};
    bool covered = mf_generate_family_call(&maker, mf_case_new(&arena), NULL, op);
    mf_arena_free(&arena);
    return covered;
}
