#include "harness/campaign/triage_queue.h"

#include <stdlib.h>

#include "core/base/hash_table.h"
#include "core/base/memory.h"
#include "harness/campaign/passed.h"

// Several suspects of one regression may wait, in case the first does not show it again.
enum { MOST_DOUBLINGS = 20, MOST_WAITING_REGRESSIONS = 3 };

typedef struct {
    mf_task task;
    mf_trigger traits;
    char *case_text;
} suspect;

typedef struct {
    suspect *items;
    int first, count, capacity;
} queue;

// How far the examination of some suspects has got.
typedef struct {
    int waiting;        // suspects that are queued, or being examined
    bool is_running;    // one is being examined
    queue parked;       // those that wait for its result
    int repeats;        // examinations in a row that gave nothing new
    int64_t skips_left; // suspects to pass over before the next examination
} effort;

// What is known about one mf_mismatch_key.
typedef struct {
    uint64_t key;
    mf_finding_list findings; // borrowed from the campaign
    effort on_regressions, on_others, on_realism;
} key_state;

struct mf_triage_queue {
    mf_campaign *campaign;
    struct {
        key_state **items;
        int count, capacity;
    } states;
    mf_hash_table by_key; // of `states`
    queue regressions, errors, notes;
    mf_finding_list replaced; // the scheduler may still hold their cases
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
    for (int i = 0; i < triage->states.count; i++) {
        free(triage->states.items[i]->findings.items);
        free_queue(&triage->states.items[i]->on_regressions.parked);
    }
    free(triage->states.items);
    free_queue(&triage->regressions);
    free_queue(&triage->errors);
    free_queue(&triage->notes);
    mf_finding_list_free(&triage->replaced);
    mf_arena_free(&triage->arena);
    free(triage);
}

static key_state *state_of(mf_triage_queue *triage, uint64_t key) {
    int index = mf_hash_table_find(&triage->by_key, &key, sizeof key);
    if (index >= 0)
        return triage->states.items[index];
    key_state *state = MF_NEW(&triage->arena, key_state);
    state->key = key;
    mf_hash_table_set(&triage->arena, &triage->by_key, &state->key, sizeof key,
                      triage->states.count);
    return *MF_PUSH(&triage->states) = state;
}

// Whether a suspect with this history and these traits counts as a hit of the finding. Usually it
// needs all of the finding's trigger. The key alone is enough for a regression, a note, a bug that
// cannot fail the run, and a new finding that was shrunk too briefly to have a reliable trigger.
static bool covers(const mf_triage_queue *triage, const mf_finding *finding, mf_history history,
                   mf_trigger traits) {
    if (mf_is_regression(history))
        return mf_finding_is_regression(finding) ||
               (finding->was_accepted && history == MF_HISTORY_RECORDED);
    bool is_old = history == MF_HISTORY_FAILED &&
                  triage->campaign->settings.judge.policy.shrinks_only_new_bugs;
    bool is_rough = triage->campaign->settings.judge.policy.shrinks_briefly &&
                    finding->status == MF_FINDING_NEW;
    return !mf_finding_is_regression(finding) && (is_old || is_rough || !finding->is_error ||
                                                  mf_trigger_covers(traits, finding->trigger));
}

mf_finding *mf_triage_queue_covering(mf_triage_queue *triage, uint64_t key, mf_history history,
                                     mf_trigger traits) {
    const key_state *state = state_of(triage, key);
    for (int i = 0; i < state->findings.count; i++) {
        if (covers(triage, state->findings.items[i], history, traits))
            return state->findings.items[i];
    }
    return NULL;
}

static effort *effort_on(mf_triage_queue *triage, const mf_task *task) {
    key_state *state = state_of(triage, task->key);
    return mf_is_regression(task->history) ? &state->on_regressions
           : task->needs_realism           ? &state->on_realism
                                           : &state->on_others;
}

// A regression keeps its case, which is its evidence. So does a known finding, whose case the
// baseline lists.
static bool could_take_realistic_case(const mf_finding *finding) {
    return finding->realism == MF_UNREALISTIC_CALL && finding->is_error && finding->is_shrunk &&
           finding->status == MF_FINDING_NEW && !mf_finding_is_regression(finding);
}

// Counts the suspect as a hit if a finding covers it, and returns whether it needs no examination.
// It still needs one if it could replace that finding's unrealistic case.
static bool count_as_hit(mf_triage_queue *triage, mf_task *task, mf_trigger traits) {
    mf_finding *known = mf_triage_queue_covering(triage, task->key, task->history, traits);
    if (!known)
        return false;
    known->hits += !task->needs_realism;
    task->needs_realism = could_take_realistic_case(known);
    return !task->needs_realism;
}

void mf_triage_queue_add_suspect(mf_triage_queue *triage, const mf_event *event,
                                 const char *case_text) {
    const mf_passed_case *record = event->suspect.record;
    mf_task task = {.kind = MF_TASK_EXAMINE,
                    .op = event->op,
                    .conditions = record ? record->flags & MF_PASSED_CONDITIONS : 0,
                    .large_elements = event->suspect.large_elements,
                    .key = event->suspect.key,
                    .mismatch_kind = event->suspect.kind,
                    .history = event->suspect.history};
    bool is_regression = mf_is_regression(task.history);
    if (count_as_hit(triage, &task, event->suspect.traits))
        return;
    effort *spent = effort_on(triage, &task);
    if (spent->waiting >= (is_regression ? MOST_WAITING_REGRESSIONS : 1) || spent->skips_left-- > 0)
        return;
    spent->waiting++;
    bool is_error =
        mf_is_error(&triage->campaign->settings.judge.policy, task.mismatch_kind, task.history);
    queue *waiting = !is_error       ? &triage->notes
                     : is_regression ? &triage->regressions
                                     : &triage->errors;
    *MF_PUSH(waiting) = (suspect){task, event->suspect.traits, mf_strdup(case_text)};
}

// The suspects of one regression take turns, so that the first to succeed spares the others.
static bool plan_from(mf_triage_queue *triage, queue *waiting, mf_text *job) {
    while (waiting->first < waiting->count) {
        suspect next = waiting->items[waiting->first++];
        effort *spent = effort_on(triage, &next.task);
        if (spent->is_running) {
            *MF_PUSH(&spent->parked) = next;
            continue;
        }
        // count_as_hit gets a copy, since effort_on must find the same effort when the task ends.
        mf_task copy = next.task;
        spent->is_running = !count_as_hit(triage, &copy, next.traits) &&
                            copy.needs_realism == next.task.needs_realism;
        spent->waiting -= !spent->is_running;
        if (spent->is_running)
            mf_record_add(job, &next.task, sizeof next.task, next.case_text);
        free(next.case_text);
        if (spent->is_running)
            return true;
    }
    return false;
}

bool mf_triage_queue_plan(mf_triage_queue *triage, bool notes_too, mf_text *job) {
    return plan_from(triage, &triage->regressions, job) ||
           plan_from(triage, &triage->errors, job) ||
           (notes_too && plan_from(triage, &triage->notes, job));
}

static mf_finding *with_id(const key_state *state, const char *id) {
    for (int i = 0; i < state->findings.count; i++) {
        if (strcmp(state->findings.items[i]->id, id) == 0)
            return state->findings.items[i];
    }
    return NULL;
}

// If an unrealistic finding covers this realistic one, it takes this one's case and keeps its own
// id and trigger.
static mf_finding *replace_unrealistic(mf_triage_queue *triage, mf_finding *finding) {
    mf_finding *old =
        finding->realism == MF_REALISTIC && finding->status == MF_FINDING_NEW &&
                !finding->has_stored_id && !mf_finding_is_regression(finding)
            ? mf_triage_queue_covering(triage, finding->key, MF_HISTORY_UNKNOWN, finding->trigger)
            : NULL;
    if (!old || !could_take_realistic_case(old))
        return NULL;
    finding->id = mf_arena_strdup(&finding->arena, old->id);
    finding->trigger = old->trigger;
    finding->trigger_text = mf_arena_strdup(&finding->arena, old->trigger_text);
    finding->hits = old->hits;
    finding->has_new_case = true;
    mf_finding swapped = *old;
    *old = *finding;
    *finding = swapped;
    *MF_PUSH(&triage->replaced) = finding;
    return old;
}

mf_finding *mf_triage_queue_add_finding(mf_triage_queue *triage, mf_finding *finding) {
    mf_finding *improved = replace_unrealistic(triage, finding);
    if (improved)
        return improved;
    key_state *state = state_of(triage, finding->key);
    mf_finding *earlier = with_id(state, finding->id);
    // An id from an earlier release may stand for a wider trigger than its finding has now.
    if (earlier && !finding->has_stored_id &&
        !mf_trigger_covers(finding->trigger, earlier->trigger) &&
        !mf_finding_is_regression(finding)) {
        mf_finding_take_other_id(finding);
        earlier = with_id(state, finding->id);
    }
    if (earlier) {
        earlier->hits += finding->hits;
        earlier->was_accepted |= finding->was_accepted;
        mf_finding_free(finding);
        return NULL;
    }
    *MF_PUSH(&state->findings) = finding;
    *MF_PUSH(&triage->campaign->findings) = finding;
    return finding;
}

// A bug with several triggers keeps shrinking to the same finding, so each such result doubles the
// number of suspects that are skipped.
void mf_triage_queue_finish(mf_triage_queue *triage, const mf_task *task, bool is_new) {
    effort *spent = effort_on(triage, task);
    spent->waiting--;
    spent->is_running = false;
    while (spent->parked.first < spent->parked.count)
        *MF_PUSH(&triage->regressions) = spent->parked.items[spent->parked.first++];
    spent->repeats = is_new ? 0 : (int)mf_min(spent->repeats + 1, MOST_DOUBLINGS);
    // Asking whether a case is realistic costs little, so that is given up more slowly.
    int doublings = task->needs_realism ? spent->repeats / 3 : spent->repeats;
    spent->skips_left = ((int64_t)1 << doublings) - 1;
}
