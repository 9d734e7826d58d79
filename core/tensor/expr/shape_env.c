// Makes symbols, and keeps the list of facts about them.
#include "core/tensor/expr/expr.h"

mf_shape_env *mf_shape_env_new(mf_arena *arena) {
    mf_shape_env *env = mf_arena_alloc(arena, sizeof *env);
    *env = (mf_shape_env){.arena = arena, .call = -1};
    return env;
}

static struct mf_shape_env_state *state_of(mf_shape_env *env) {
    if (!env->state)
        env->state = MF_NEW(env->arena, struct mf_shape_env_state);
    return env->state;
}

int mf_find_symbol(const mf_shape_env *env, const char *name, size_t length) {
    for (int i = 0; i < env->symbol_count; i++)
        if (strncmp(env->symbols[i].name, name, length) == 0 && !env->symbols[i].name[length])
            return i;
    return -1;
}

// Every size of every input needs a name, and printf would take a tenth of a symbolic run.
static const char *next_free_name(mf_shape_env *env, bool backed) {
    char buffer[16]; // holds a letter and any int, so `name` never reallocates
    for (;;) {
        mf_text name = {buffer, 0, sizeof buffer};
        mf_text_add_char(&name, backed ? 's' : 'u');
        mf_text_add_int(&name, env->state->names_taken[backed]++);
        if (mf_find_symbol(env, name.data, name.length) < 0)
            return mf_arena_strndup(env->arena, name.data, name.length);
    }
}

static mf_size new_symbol(mf_shape_env *env, mf_symbol symbol) {
    struct mf_shape_env_state *state = state_of(env);
    symbol.size = mf_intern_atom(env, &(mf_atom){.symbol = env->symbol_count,
                                                 .node_count = 1,
                                                 .has_unbacked = !symbol.backed,
                                                 .hint = symbol.hint,
                                                 .range = symbol.range});
    if (mf_size_is_invalid(symbol.size))
        return symbol.size;
    symbol.name =
        symbol.name ? mf_arena_strdup(env->arena, symbol.name) : next_free_name(env, symbol.backed);
    symbol.call = env->call;
    env->symbols = mf_arena_grow(env->arena, env->symbols, env->symbol_count,
                                 &state->symbol_capacity, sizeof symbol);
    env->symbols[env->symbol_count++] = symbol;
    return symbol.size;
}

mf_size mf_new_backed(mf_shape_env *env, const char *name, int64_t hint, mf_range range) {
    return new_symbol(env, (mf_symbol){.name = name, .backed = true, .hint = hint, .range = range});
}

mf_size mf_new_unbacked(mf_shape_env *env, const char *name, mf_size low, mf_size high) {
    if (mf_size_is_invalid(low) || mf_size_is_invalid(high))
        return mf_invalid_size();
    if (mf_size_same(low, high))
        return low;
    mf_range range = {mf_size_range(low).low, mf_size_range(high).high};
    mf_size symbol = new_symbol(env, (mf_symbol){.name = name, .range = range});
    if (mf_size_is_invalid(symbol))
        return symbol;
    if (low.expr)
        mf_assume(env, MF_FACT_BOUND, mf_le(low, symbol));
    if (high.expr)
        mf_assume(env, MF_FACT_BOUND, mf_le(symbol, high));
    return symbol;
}

void mf_add_fact(mf_shape_env *env, mf_fact_kind kind, mf_condition condition) {
    env->facts = mf_arena_grow(env->arena, env->facts, env->fact_count,
                               &state_of(env)->fact_capacity, sizeof *env->facts);
    env->facts[env->fact_count++] = (mf_fact){kind, condition, env->call};
}

int mf_size_symbol(mf_size size) {
    const mf_atom *atom = mf_size_atom(size);
    return atom ? atom->symbol : -1;
}

int mf_size_serial(mf_size size) {
    return size.expr->serial;
}

mf_size mf_size_with_serial(const mf_shape_env *env, int64_t serial) {
    bool exists = env->state && serial >= 0 && serial < env->state->expr_count;
    return exists ? (mf_size){0, env->state->exprs[serial]} : mf_invalid_size();
}

bool mf_size_has_unbacked(mf_size size) {
    return size.expr && size.expr->has_unbacked;
}

bool mf_size_needs_data(mf_size size) {
    return mf_size_has_unbacked(size) && mf_size_has_unbacked(mf_substitute(size));
}

bool mf_size_mentions(mf_size size, int symbol) {
    const mf_expr *expr = size.expr;
    for (int t = 0; expr && t < expr->count; t++) {
        for (int i = 0; i < expr->terms[t].degree; i++) {
            const mf_atom *atom = &expr->env->state->atoms[expr->terms[t].atoms[i]];
            if (atom->symbol == symbol || mf_size_mentions(atom->left, symbol) ||
                mf_size_mentions(atom->right, symbol))
                return true;
        }
    }
    return false;
}
