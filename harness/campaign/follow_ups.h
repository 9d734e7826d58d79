// The tasks that findings give rise to. A finding's minimal case is tried on its op's relatives,
// mutated in search of other triggers, or has its operands transplanted into unrelated ops.
#pragma once

#include "harness/campaign/messages.h"

typedef struct mf_follow_up {
    mf_task_kind kind;
    const mf_op *op;
    const char *case_text; // a finding's
    bool is_refusal;       // the finding is a valid call that the fake side refuses
} mf_follow_up;

// It borrows from the findings that it is given, which must outlive it.
typedef struct mf_follow_ups mf_follow_ups;

mf_follow_ups *mf_follow_ups_new(const mf_campaign_settings *settings);
void mf_follow_ups_free(mf_follow_ups *queue);

// Counts a finding towards its cause, and returns whether it is the first with that cause.
bool mf_follow_ups_count_cause(mf_follow_ups *queue, const mf_op *op, const mf_finding *finding);
// Offers the operands of a finding for trying on unrelated ops. Call mf_follow_ups_count_cause
// first.
void mf_follow_ups_offer_operands(mf_follow_ups *queue, const mf_op *op, const mf_finding *finding);
// Queues some of the offered operands that have not been tried on `op`.
void mf_follow_ups_add_transplants(mf_follow_ups *queue, const mf_op *op);
void mf_follow_ups_add_relatives(mf_follow_ups *queue, mf_op_list relatives,
                                 const mf_finding *finding);
void mf_follow_ups_add_mutations(mf_follow_ups *queue, const mf_op *op, const mf_finding *finding);

// Takes the one that was added last. False if there is none.
bool mf_follow_ups_take(mf_follow_ups *queue, mf_follow_up *next);
