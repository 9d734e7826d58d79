#include "harness/campaign/selection.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "harness/generate/generate.h"

bool mf_patterns_select(const char *const *patterns, int pattern_count, const mf_op *op) {
    for (int i = 0; i < pattern_count; i++) {
        if (mf_op_matches(op, patterns[i]))
            return true;
    }
    return pattern_count == 0;
}

static bool *seeded_ops(mf_arena *arena, const mf_catalogue *catalogue, const mf_case_list *seeds) {
    bool *seeded = MF_NEW_ARRAY(arena, bool, catalogue->count);
    for (int i = 0; seeds && i < seeds->count; i++) {
        for (int k = 0; k < seeds->items[i]->call_count; k++) {
            const mf_op *op = seeds->items[i]->calls[k].op;
            if (op)
                seeded[op->index] = true;
        }
    }
    return seeded;
}

// Why the pair cannot be compared on `op`, or NULL. A missing fake kernel is worth a finding,
// unless the fake side has a small set of ops of its own.
static const char *obstacle(const mf_pair *pair, const mf_op *op) {
    const mf_capabilities *fake = &pair->fake->can, *real = &pair->real->can;
    bool has_own_set = fake->op_set && !(real->op_set && strcmp(fake->op_set, real->op_set) == 0);
    if (!pair->real->supports(pair->real, op))
        return "the real side has no kernel for it, or it is unsafe to call";
    if (has_own_set && !pair->fake->supports(pair->fake, op))
        return "the fake side has no kernel for it";
    return mf_can_generate(op) ? NULL : "it has an argument that a case cannot express";
}

static bool is_wanted(const mf_pair *pair, const mf_op *op, const char *const *patterns,
                      int pattern_count, const bool *seeded) {
    const mf_capabilities *fake = &pair->fake->can, *real = &pair->real->can;
    const char *space = real->default_namespace ? real->default_namespace : fake->default_namespace;
    if (strcmp(op->family, "operator") == 0 &&
        !(fake->has_size_arithmetic && real->has_size_arithmetic))
        return false;
    if (pattern_count > 0)
        return mf_patterns_select(patterns, pattern_count, op);
    return !space || seeded[op->index] || strcmp(op->schema.space, space) == 0;
}

mf_op_list mf_select_ops(mf_arena *arena, const mf_catalogue *catalogue, const mf_pair *pair,
                         const char *const *patterns, int pattern_count,
                         const mf_case_list *seeds) {
    mf_op_list ops = {.items = MF_NEW_ARRAY(arena, const mf_op *, catalogue->count),
                      .capacity = catalogue->count};
    const bool *seeded = seeded_ops(arena, catalogue, seeds);
    for (int i = 0; i < catalogue->count; i++) {
        const mf_op *op = catalogue->items[i];
        if (is_wanted(pair, op, patterns, pattern_count, seeded) && !obstacle(pair, op))
            ops.items[ops.count++] = op;
    }
    return ops;
}

// Whether the user would expect the op to be tested without --ops. If a side has a set of ops of
// its own, only the ops in that set are.
static bool is_implied(const mf_pair *pair, const mf_op *op) {
    bool has_set = pair->fake->can.op_set || pair->real->can.op_set;
    return !has_set || (pair->fake->can.op_set && pair->fake->supports(pair->fake, op)) ||
           (pair->real->can.op_set && pair->real->supports(pair->real, op));
}

json_t *mf_left_out_ops(mf_arena *arena, const mf_catalogue *catalogue, const mf_pair *pair,
                        const char *const *patterns, int pattern_count, const mf_case_list *seeds) {
    json_t *reasons = json_object();
    const bool *seeded = seeded_ops(arena, catalogue, seeds);
    for (int i = 0; i < catalogue->count; i++) {
        const mf_op *op = catalogue->items[i];
        const char *reason =
            is_wanted(pair, op, patterns, pattern_count, seeded) ? obstacle(pair, op) : NULL;
        if (reason && (pattern_count > 0 || is_implied(pair, op)))
            json_object_set_new(reasons, op->name, json_string(reason));
    }
    return reasons;
}

mf_op_list mf_changed_ops(mf_arena *arena, const mf_judge *judge, const mf_op_list *ops) {
    mf_op_list changed = {MF_NEW_ARRAY(arena, const mf_op *, ops->count), .capacity = ops->count};
    mf_backend *now = judge->pair.fake, *then = judge->earlier.fake;
    if (!then || !then->fingerprints || !now->fingerprints)
        return changed;
    const uint64_t *hashes_then = then->fingerprints(then, arena),
                   *hashes_now = now->fingerprints(now, arena);
    for (int i = 0; hashes_then && hashes_now && i < ops->count; i++) {
        int index = ops->items[i]->index;
        if (hashes_then[index] && hashes_then[index] != hashes_now[index])
            changed.items[changed.count++] = ops->items[i];
    }
    return changed;
}

void mf_select_seeds(mf_case_list *seeds, const char *const *patterns, int pattern_count) {
    int kept = 0;
    for (int i = 0; i < seeds->count; i++) {
        const mf_case *c = seeds->items[i];
        bool is_selected = pattern_count == 0;
        for (int k = 0; !is_selected && k < c->call_count; k++)
            is_selected =
                c->calls[k].op && mf_patterns_select(patterns, pattern_count, c->calls[k].op);
        if (is_selected)
            seeds->items[kept++] = seeds->items[i];
    }
    seeds->count = kept;
}

static int compare_keys(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

void mf_shard_ops(mf_op_list *ops, mf_shard shard) {
    uint64_t *keys = mf_calloc((size_t)ops->count, sizeof *keys);
    for (int i = 0; i < ops->count; i++)
        keys[i] = mf_donor_key(ops->items[i]);
    qsort(keys, (size_t)ops->count, sizeof *keys, compare_keys);
    int distinct = 0, kept = 0;
    for (int i = 0; i < ops->count; i++) {
        if (distinct == 0 || keys[i] != keys[distinct - 1])
            keys[distinct++] = keys[i];
    }
    for (int i = 0; i < ops->count; i++) {
        uint64_t key = mf_donor_key(ops->items[i]);
        const uint64_t *place = bsearch(&key, keys, (size_t)distinct, sizeof key, compare_keys);
        if (distinct < shard.count || (place - keys) % shard.count == shard.index)
            ops->items[kept++] = ops->items[i];
    }
    ops->count = kept;
    free(keys);
}
