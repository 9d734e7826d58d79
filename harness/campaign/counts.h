// What a campaign has run, in all and by op.
#pragma once

#include "core/base/json.h"
#include "harness/check/judge.h"

typedef struct mf_op_list {
    const mf_op **items;
    int count, capacity;
} mf_op_list;

typedef struct mf_counts {
    int64_t cases, calls;
    int64_t valid;    // calls that the real side accepted and that were compared
    int64_t repeated; // of those, the ones already run in a shorter form of the same program
    int64_t guard_hits, guard_misses;
    int64_t skipped[MF_SKIP_COUNT]; // the calls that were not compared, by reason
} mf_counts;

// What the operands of a call were like. A call may have several of each.
typedef enum mf_layout_seen {
    MF_SEEN_CONTIGUOUS,
    MF_SEEN_PERMUTED,
    MF_SEEN_CHANNELS_LAST,
    MF_SEEN_GAPS,
    MF_SEEN_OVERLAP,
    MF_SEEN_OFFSET,
    MF_SEEN_LAYOUTS
} mf_layout_seen;
typedef enum mf_edge_seen {
    MF_SEEN_EMPTY,
    MF_SEEN_ZERO_DIM,
    MF_SEEN_BROADCAST,
    MF_SEEN_ALIASED,
    MF_SEEN_EDGES
} mf_edge_seen;

extern const char *const mf_layout_seen_names[MF_SEEN_LAYOUTS];
extern const char *const mf_edge_seen_names[MF_SEEN_EDGES];

typedef struct mf_op_counts {
    int64_t calls;
    int64_t accepted; // by the real side
    int64_t valid, repeated;
    int64_t deaths;   // crashes and hangs
    int64_t work;     // of the fake side, as in mf_answer
    uint64_t written; // a bit per argument that the real side has changed
    // Input coverage: the valid calls with an operand of each sort.
    int64_t dtypes[MF_DTYPE_COUNT], layouts[MF_SEEN_LAYOUTS], edges[MF_SEEN_EDGES];
} mf_op_counts;

void mf_counts_add(mf_counts *total, const mf_counts *more);
void mf_counts_add_verdict(mf_counts *total, const mf_verdict *verdict);
json_t *mf_counts_to_json(const mf_counts *counts, double seconds);
void mf_op_counts_add(mf_op_counts *total, const mf_op_counts *more);
// Appends to `counted`, unless that is NULL, each op whose count of calls was 0.
void mf_op_counts_add_verdict(mf_op_counts *by_op, const mf_verdict *verdict, mf_op_list *counted);
