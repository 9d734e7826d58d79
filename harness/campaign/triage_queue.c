#include "harness/campaign/triage_queue.h"

#include <stdlib.h>

#include "core/base/memory.h"

enum { BUCKETS = 4096, LONGEST_PAUSE = 20 };

// What is known about one mf_mismatch_key.
typedef struct account {
    uint64_t key;
    mf_finding_list findings; // borrowed from the campaign
    bool is_waiting;          // a suspect is queued, or is being examined
    int findings_before;      // that suspect
    int fruitless;            // examinations in a row that gave nothing new
    int64_t pause;            // suspects to pass over before the next examination
    struct account *next;
} account;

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
    account *buckets[BUCKETS];
    queue errors, notes;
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
    for (int i = 0; i < BUCKETS; i++) {
        for (account *a = triage->buckets[i], *next; a; a = next) {
            next = a->next;
            free(a->findings.items);
            free(a);
        }
    }
    free_queue(&triage->errors);
    free_queue(&triage->notes);
    free(triage);
}

static account *account_for(mf_triage_queue *triage, uint64_t key) {
    account **link = &triage->buckets[key % BUCKETS];
    while (*link && (*link)->key != key)
        link = &(*link)->next;
    if (!*link) {
        *link = mf_calloc(1, sizeof **link);
        (*link)->key = key;
    }
    return *link;
}

// One note per key is enough, whatever its trigger.
static mf_finding *explanation(const account *a, mf_trigger traits) {
    for (int i = 0; i < a->findings.count; i++) {
        mf_finding *finding = a->findings.items[i];
        if (!finding->is_error || mf_trigger_covers(traits, finding->trigger))
            return finding;
    }
    return NULL;
}

void mf_triage_queue_add_suspect(mf_triage_queue *triage, const mf_event *event,
                                 const char *case_text) {
    account *a = account_for(triage, event->suspect.key);
    mf_finding *known = explanation(a, event->suspect.traits);
    if (known)
        known->hits++;
    if (known || a->is_waiting || a->pause-- > 0)
        return;
    a->is_waiting = true;
    a->findings_before = a->findings.count;
    bool is_note = mf_kind_is_note(event->suspect.kind) && !triage->campaign->settings.pair.strict;
    queue *waiting = is_note ? &triage->notes : &triage->errors;
    mf_task task = {.kind = MF_TASK_EXAMINE,
                    .op = event->op,
                    .key = a->key,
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
    account *a = account_for(triage, finding->key);
    for (int i = 0; i < a->findings.count; i++) {
        mf_finding *earlier = a->findings.items[i];
        if (strcmp(earlier->id, finding->id) == 0) {
            earlier->hits += finding->hits;
            mf_finding_free(finding);
            return NULL;
        }
    }
    *MF_PUSH(&a->findings) = finding;
    *MF_PUSH(&triage->campaign->findings) = finding;
    return finding;
}

// A bug with several ways in keeps shrinking to the same finding, so each such result doubles the
// pause.
void mf_triage_queue_finish(mf_triage_queue *triage, const mf_task *task) {
    account *a = account_for(triage, task->key);
    a->is_waiting = false;
    a->fruitless =
        a->findings.count > a->findings_before ? 0 : (int)mf_min(a->fruitless + 1, LONGEST_PAUSE);
    a->pause = ((int64_t)1 << a->fruitless) - 1;
}
