// Which ops a campaign generates calls of.
#pragma once

#include "harness/campaign/campaign.h"

// Whether any of the patterns of `--ops` selects `op`. With no patterns, every op is selected.
bool mf_patterns_select(const char *const *patterns, int pattern_count, const mf_op *op);

// The ops that the patterns select and that the pair can be compared on, in the catalogue's order.
// With no patterns, ops outside a backend's default namespace are left out, unless `seeds`, which
// may be NULL, call them.
mf_op_list mf_select_ops(mf_arena *arena, const mf_catalogue *catalogue, const mf_pair *pair,
                         const char *const *patterns, int pattern_count, const mf_case_list *seeds);

// The other ops that the same arguments select: an object that gives the reason by name.
json_t *mf_left_out_ops(mf_arena *arena, const mf_catalogue *catalogue, const mf_pair *pair,
                        const char *const *patterns, int pattern_count, const mf_case_list *seeds);

// Those of `ops` whose code is known to differ from that of the judge's earlier build.
mf_op_list mf_changed_ops(mf_arena *arena, const mf_judge *judge, const mf_op_list *ops);

// Keeps the seeds that call a selected op.
void mf_select_seeds(mf_case_list *seeds, const char *const *patterns, int pattern_count);

// Shard `index` of `count`.
typedef struct mf_shard {
    int index, count;
} mf_shard;

// Keeps the shard's share of the ops. Related ops stay together, since they learn from each other.
// If there are too few to go round, every shard keeps them all, and shards differ only in the cases
// that they draw.
void mf_shard_ops(mf_op_list *ops, mf_shard shard);
