#include "harness/campaign/follow_ups.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "harness/generate/schema/transplant.h"

enum {
    MUTATIONS_PER_FINDING = 3,
    TRANSPLANTS_PER_VISIT = 8,
    // A cause's further operands would only repeat the first ones.
    TRANSPLANTS_PER_CAUSE = 2,
    SPREADS_PER_CAUSE = 3,
};

// The minimal case of a finding, whose operands are worth trying on unrelated ops.
typedef struct {
    uint64_t key;
    const char *case_text;
} transplant;

// The findings of one group, which have one cause if that is known.
typedef struct {
    const char *group;
    const mf_op *first_op;
    int transplants; // that wait for each op's turn
    int spreads;     // transplants that went to every op at once
} known_cause;

struct mf_follow_ups {
    const mf_campaign_settings *settings;
    struct {
        mf_follow_up *items;
        int count, capacity;
    } waiting;
    struct {
        transplant *items;
        int count, capacity;
    } transplants;
    struct {
        known_cause *items;
        int count, capacity;
    } causes;
    int *tried; // by op index: how many of the transplants the op has had
};

mf_follow_ups *mf_follow_ups_new(const mf_campaign_settings *settings) {
    mf_follow_ups *queue = mf_calloc(1, sizeof *queue);
    queue->settings = settings;
    queue->tried = mf_calloc((size_t)settings->catalogue->count, sizeof *queue->tried);
    return queue;
}

void mf_follow_ups_free(mf_follow_ups *queue) {
    free(queue->waiting.items);
    free(queue->transplants.items);
    free(queue->causes.items);
    free(queue->tried);
    free(queue);
}

static known_cause *find_cause(const mf_follow_ups *queue, const mf_finding *finding) {
    for (int i = 0; i < queue->causes.count; i++) {
        if (strcmp(queue->causes.items[i].group, finding->group) == 0)
            return &queue->causes.items[i];
    }
    return NULL;
}

bool mf_follow_ups_count_cause(mf_follow_ups *queue, const mf_op *op, const mf_finding *finding) {
    if (find_cause(queue, finding))
        return false;
    *MF_PUSH(&queue->causes) = (known_cause){finding->group, op};
    return true;
}

// Returns 0 if the case's operands do not suit a transplant.
static uint64_t transplant_key(const mf_follow_ups *queue, const char *case_text) {
    mf_arena arena = {0};
    const mf_case *c =
        mf_case_parse(&arena, queue->settings->catalogue, case_text, strlen(case_text));
    uint64_t key = c ? mf_transplant_key(c) : 0;
    mf_arena_free(&arena);
    return key;
}

static bool was_offered(const mf_follow_ups *queue, uint64_t key) {
    for (int i = 0; i < queue->transplants.count; i++) {
        if (queue->transplants.items[i].key == key)
            return true;
    }
    return false;
}

// If unrelated ops share a cause, it lies in a helper that many more may call, so its operands go
// to every op at once. Other operands are tried on an op when it is next scheduled.
void mf_follow_ups_offer_operands(mf_follow_ups *queue, const mf_op *op,
                                  const mf_finding *finding) {
    known_cause *cause = find_cause(queue, finding);
    uint64_t key = mf_takes_transplants(op) ? transplant_key(queue, finding->case_text) : 0;
    if (!key)
        return;
    bool is_shared = strcmp(cause->first_op->stems.group, op->stems.group) != 0;
    if (is_shared && cause->spreads < SPREADS_PER_CAUSE) {
        cause->spreads++;
        const mf_op_list *ops = &queue->settings->ops;
        for (int i = 0; i < ops->count; i++) {
            if (mf_takes_transplants(ops->items[i]))
                *MF_PUSH(&queue->waiting) =
                    (mf_follow_up){MF_TASK_TRANSPLANT, ops->items[i], finding->case_text};
        }
    } else if (cause->transplants < TRANSPLANTS_PER_CAUSE && !was_offered(queue, key)) {
        cause->transplants++;
        *MF_PUSH(&queue->transplants) = (transplant){key, finding->case_text};
    }
}

void mf_follow_ups_add_transplants(mf_follow_ups *queue, const mf_op *op) {
    int *tried = &queue->tried[op->index];
    int end = (int)mf_min(queue->transplants.count, *tried + TRANSPLANTS_PER_VISIT);
    if (*tried == end || !mf_takes_transplants(op))
        return;
    while (*tried < end)
        *MF_PUSH(&queue->waiting) =
            (mf_follow_up){MF_TASK_TRANSPLANT, op, queue->transplants.items[(*tried)++].case_text};
}

static void add(mf_follow_ups *queue, mf_task_kind kind, const mf_op *op,
                const mf_finding *finding) {
    *MF_PUSH(&queue->waiting) = (mf_follow_up){kind, op, finding->case_text,
                                               finding->mismatch.kind == MF_KIND_REJECTS_VALID};
}

void mf_follow_ups_add_relatives(mf_follow_ups *queue, mf_op_list relatives,
                                 const mf_finding *finding) {
    bool needs_out = mf_has_trait(finding->trigger, MF_TRAIT_RESIZED_OUT);
    for (int i = 0; i < relatives.count; i++) {
        if (!needs_out || relatives.items[i]->form == MF_FORM_OUT)
            add(queue, MF_TASK_RETARGET, relatives.items[i], finding);
    }
}

void mf_follow_ups_add_mutations(mf_follow_ups *queue, const mf_op *op, const mf_finding *finding) {
    for (int i = 0; i < MUTATIONS_PER_FINDING; i++)
        add(queue, MF_TASK_MUTATE, op, finding);
}

bool mf_follow_ups_take(mf_follow_ups *queue, mf_follow_up *next) {
    if (queue->waiting.count == 0)
        return false;
    *next = queue->waiting.items[--queue->waiting.count];
    return true;
}
