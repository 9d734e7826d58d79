#include "harness/campaign/triage_queue.h"

#include <stdlib.h>

#include "core/base/hash_table.h"
#include "core/base/memory.h"

enum { MOST_DOUBLINGS = 20 };

// What is known about one mf_mismatch_key.
typedef struct {
    uint64_t key;
    mf_finding_list findings; // borrowed from the campaign
    bool is_waiting;          // a suspect is queued, or is being examined
    int findings_before;      // how many there were when that suspect was queued
    int repeats;              // examinations in a row that gave nothing new
    int64_t skips_left;       // suspects to pass over before the next examination
} key_state;

typedef struct {
    mf_task task;
    char *case_text;
} suspect;

typedef struct {
    suspect *items;
    int first, count, capacity;
} queue;

struct mf_triage_queue {
    mf_campaign *campaign;
    struct {
        key_state **items;
        int count, capacity;
    } states;
    mf_hash_table by_key; // of `states`
    queue errors, notes;
    mf_arena arena;
};

mf_triage_queue *mf_triage_queue_new(mf_campaign *campaign) {
    mf_triage_queue *triage = mf_calloc(1, sizeof *triage);
    triage->campaign = campaign;
    return triage;
}

static void free_queue(queue *waiting) {
    for (int i = waiting->first; i < waiting->count; i++)
        free(waiting->items[i].case_text);
    free(waiting->items);
}

void mf_triage_queue_free(mf_triage_queue *triage) {
    for (int i = 0; i < triage->states.count; i++)
        free(triage->states.items[i]->findings.items);
    free(triage->states.items);
    free_queue(&triage->errors);
    free_queue(&triage->notes);
    mf_arena_free(&triage->arena);
    free(triage);
}

static key_state *state_of(mf_triage_queue *triage, uint64_t key) {
    int index = mf_hash_table_find(&triage->by_key, (const char *)&key, sizeof key);
    if (index >= 0)
        return triage->states.items[index];
    key_state *state = MF_NEW(&triage->arena, key_state);
    state->key = key;
    mf_hash_table_set(&triage->arena, &triage->by_key, (const char *)&state->key, sizeof key,
                      triage->states.count);
    return *MF_PUSH(&triage->states) = state;
}

// One note per key is enough, whatever its trigger.
static mf_finding *covering_finding(const key_state *state, mf_trigger traits) {
    for (int i = 0; i < state->findings.count; i++) {
        mf_finding *finding = state->findings.items[i];
        if (!finding->is_error || mf_trigger_covers(traits, finding->trigger))
            return finding;
    }
    return NULL;
}

void mf_triage_queue_add_suspect(mf_triage_queue *triage, const mf_event *event,
                                 const char *case_text) {
    key_state *state = state_of(triage, event->suspect.key);
    mf_finding *known = covering_finding(state, event->suspect.traits);
    if (known)
        known->hits++;
    if (known || state->is_waiting || state->skips_left-- > 0)
        return;
    state->is_waiting = true;
    state->findings_before = state->findings.count;
    bool is_note = !mf_is_error(&triage->campaign->settings.judge.policy, event->suspect.kind);
    queue *waiting = is_note ? &triage->notes : &triage->errors;
    mf_task task = {.kind = MF_TASK_EXAMINE,
                    .op = event->op,
                    .key = state->key,
                    .mismatch_kind = event->suspect.kind};
    *MF_PUSH(waiting) = (suspect){task, mf_strdup(case_text)};
}

bool mf_triage_queue_plan(mf_triage_queue *triage, bool notes_too, mf_text *job) {
    queue *waiting = triage->errors.first < triage->errors.count || !notes_too ? &triage->errors
                                                                               : &triage->notes;
    if (waiting->first == waiting->count)
        return false;
    suspect *next = &waiting->items[waiting->first++];
    mf_record_add(job, &next->task, sizeof next->task, next->case_text);
    free(next->case_text);
    return true;
}

mf_finding *mf_triage_queue_add_finding(mf_triage_queue *triage, mf_finding *finding) {
    key_state *state = state_of(triage, finding->key);
    for (int i = 0; i < state->findings.count; i++) {
        mf_finding *earlier = state->findings.items[i];
        if (strcmp(earlier->id, finding->id) == 0) {
            earlier->hits += finding->hits;
            mf_finding_free(finding);
            return NULL;
        }
    }
    *MF_PUSH(&state->findings) = finding;
    *MF_PUSH(&triage->campaign->findings) = finding;
    return finding;
}

// A bug with several triggers keeps shrinking to the same finding, so each such result doubles the
// number of suspects that are skipped.
void mf_triage_queue_finish(mf_triage_queue *triage, const mf_task *task) {
    key_state *state = state_of(triage, task->key);
    state->is_waiting = false;
    state->repeats = state->findings.count > state->findings_before
                         ? 0
                         : (int)mf_min(state->repeats + 1, MOST_DOUBLINGS);
    state->skips_left = ((int64_t)1 << state->repeats) - 1;
}
