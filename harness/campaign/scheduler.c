#include "harness/campaign/scheduler.h"

#include <stdlib.h>

#include "core/memory.h"
#include "harness/campaign/features.h"
#include "harness/generate/generate.h"
#include "harness/shrink/examine.h"

enum { SHELF_SIZE = 32, DEATH_COST = 200, SEEDED_PERCENT = 50 };

// Case texts.
typedef struct {
    char *items[SHELF_SIZE];
    int count;
} shelf;

typedef struct {
    shelf accepted, refused;
    int64_t planned;         // cases
    int64_t planned_at_news; // when the op last showed something new
    bool is_selected, is_seeded;
} op_state;

struct mf_scheduler {
    const mf_campaign *campaign;
    mf_rng rng;
    uint64_t streams; // tasks so far
    op_state *ops;    // by op index
    mf_op_list unvisited, seeded;
    mf_feature_set features;
};

mf_scheduler *mf_scheduler_new(const mf_campaign *campaign) {
    const mf_campaign_settings *settings = &campaign->settings;
    mf_scheduler *s = mf_calloc(1, sizeof *s);
    s->campaign = campaign;
    s->rng = mf_rng_seeded(settings->seed, 0);
    s->ops = mf_calloc((size_t)settings->catalogue->count, sizeof *s->ops);
    for (int i = 0; i < settings->ops.count; i++) {
        *MF_PUSH(&s->unvisited) = settings->ops.items[i];
        s->ops[settings->ops.items[i]->index].is_selected = true;
    }
    return s;
}

static void empty_shelf(shelf *texts) {
    while (texts->count > 0)
        free(texts->items[--texts->count]);
}

void mf_scheduler_free(mf_scheduler *s) {
    for (int i = 0; i < s->campaign->settings.catalogue->count; i++) {
        empty_shelf(&s->ops[i].accepted);
        empty_shelf(&s->ops[i].refused);
    }
    free(s->ops);
    free(s->unvisited.items);
    free(s->seeded.items);
    mf_feature_set_free(&s->features);
    free(s);
}

static void shelve(mf_scheduler *s, shelf *texts, const char *text) {
    int place = texts->count < SHELF_SIZE ? texts->count++ : mf_rng_below(&s->rng, SHELF_SIZE);
    free(texts->items[place]);
    texts->items[place] = mf_strdup(text);
}

void mf_scheduler_add_novelty(mf_scheduler *s, const mf_event *event, const char *case_text) {
    op_state *op = &s->ops[event->op->index];
    bool is_new = event->novelty.is_seed;
    for (int i = 0; i < event->novelty.feature_count; i++)
        is_new |= mf_feature_set_add(&s->features, event->novelty.features[i]);
    if (!is_new || !op->is_selected || !*case_text)
        return;
    if (event->novelty.is_seed && !op->is_seeded) {
        op->is_seeded = true;
        *MF_PUSH(&s->seeded) = event->op;
    }
    op->planned_at_news = op->planned;
    shelve(s, event->novelty.is_accepted ? &op->accepted : &op->refused, case_text);
}

void mf_scheduler_add_finding(mf_scheduler *s, const mf_op *op, const mf_finding *finding) {
    if (mf_kind_is_wrong_metadata(finding->mismatch.kind))
        s->ops[op->index].planned_at_news = s->ops[op->index].planned;
}

// Low for an op that is unexplored or still yielding.
static int64_t staleness(const mf_scheduler *s, const mf_op *op) {
    const op_state *state = &s->ops[op->index];
    return 2 * state->planned - state->planned_at_news +
           DEATH_COST * s->campaign->op_counts[op->index].deaths;
}

static const mf_op *choose_op(mf_scheduler *s) {
    bool from_seeds = s->seeded.count > 0 && mf_rng_percent(&s->rng, SEEDED_PERCENT);
    if (!from_seeds && s->unvisited.count > 0) {
        int place = mf_rng_below(&s->rng, s->unvisited.count);
        const mf_op *op = s->unvisited.items[place];
        s->unvisited.items[place] = s->unvisited.items[--s->unvisited.count];
        return op;
    }
    const mf_op_list *ops = from_seeds ? &s->seeded : &s->campaign->settings.ops;
    const mf_op *best = ops->items[mf_rng_below(&s->rng, ops->count)];
    for (int rivals = 0; rivals < 2; rivals++) {
        const mf_op *rival = ops->items[mf_rng_below(&s->rng, ops->count)];
        best = staleness(s, rival) < staleness(s, best) ? rival : best;
    }
    return best;
}

// Returns the case to mutate, or NULL to generate afresh.
static const char *choose_source(mf_scheduler *s, const mf_op *op) {
    const op_state *state = &s->ops[op->index];
    const shelf *texts = state->accepted.count > 0 ? &state->accepted : &state->refused;
    int percent = mf_has_family_generator(op) && !state->is_seeded ? 20 : 70;
    return texts->count > 0 && mf_rng_percent(&s->rng, percent)
               ? texts->items[mf_rng_below(&s->rng, texts->count)]
               : NULL;
}

int64_t mf_scheduler_plan(mf_scheduler *s, int64_t most_cases, mf_text *job) {
    bool is_slow = mf_pair_is_slow(&s->campaign->settings.pair);
    int64_t planned = 0;
    for (int tasks = 0; tasks < (is_slow ? 8 : MF_MAX_TASKS) && planned < most_cases; tasks++) {
        const mf_op *op = choose_op(s);
        const char *source = choose_source(s, op);
        op_state *state = &s->ops[op->index];
        mf_task task = {
            .kind = source ? MF_TASK_MUTATE : MF_TASK_GENERATE, .op = op, .stream = ++s->streams};
        task.cases = (int)mf_min(state->planned == 0 ? 4 : is_slow ? 12 : 24, most_cases - planned);
        mf_record_add(job, &task, sizeof task, source);
        state->planned += task.cases;
        planned += task.cases;
    }
    return planned;
}
