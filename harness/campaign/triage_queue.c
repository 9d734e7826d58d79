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

struct mf_ledger {
    mf_campaign *campaign;
    account *buckets[BUCKETS];
    queue errors, notes;
};

mf_ledger *mf_ledger_new(mf_campaign *campaign) {
    mf_ledger *ledger = mf_calloc(1, sizeof *ledger);
    ledger->campaign = campaign;
    return ledger;
}

static void free_queue(queue *waiting) {
    for (int i = waiting->first; i < waiting->count; i++)
        free(waiting->items[i].case_text);
    free(waiting->items);
}

void mf_ledger_free(mf_ledger *ledger) {
    for (int i = 0; i < BUCKETS; i++) {
        for (account *a = ledger->buckets[i], *next; a; a = next) {
            next = a->next;
            free(a->findings.items);
            free(a);
        }
    }
    free_queue(&ledger->errors);
    free_queue(&ledger->notes);
    free(ledger);
}

static account *account_for(mf_ledger *ledger, uint64_t key) {
    account **link = &ledger->buckets[key % BUCKETS];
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

void mf_ledger_add_suspect(mf_ledger *ledger, const mf_event *event, const char *case_text) {
    account *a = account_for(ledger, event->suspect.key);
    mf_finding *known = explanation(a, event->suspect.traits);
    if (known)
        known->hits++;
    if (known || a->is_waiting || a->pause-- > 0)
        return;
    a->is_waiting = true;
    a->findings_before = a->findings.count;
    bool is_note = mf_kind_is_note(event->suspect.kind) && !ledger->campaign->settings.pair.strict;
    queue *waiting = is_note ? &ledger->notes : &ledger->errors;
    mf_task task = {.kind = MF_TASK_EXAMINE,
                    .op = event->op,
                    .key = a->key,
                    .mismatch_kind = event->suspect.kind};
    *MF_PUSH(waiting) = (suspect){task, mf_strdup(case_text)};
}

bool mf_ledger_plan(mf_ledger *ledger, bool notes_too, mf_text *job) {
    queue *waiting = ledger->errors.first < ledger->errors.count || !notes_too ? &ledger->errors
                                                                               : &ledger->notes;
    if (waiting->first == waiting->count)
        return false;
    suspect *next = &waiting->items[waiting->first++];
    mf_record_add(job, &next->task, sizeof next->task, next->case_text);
    free(next->case_text);
    return true;
}

mf_finding *mf_ledger_add_finding(mf_ledger *ledger, mf_finding *finding) {
    account *a = account_for(ledger, finding->key);
    for (int i = 0; i < a->findings.count; i++) {
        mf_finding *earlier = a->findings.items[i];
        if (strcmp(earlier->id, finding->id) == 0) {
            earlier->hits += finding->hits;
            mf_finding_free(finding);
            return NULL;
        }
    }
    *MF_PUSH(&a->findings) = finding;
    *MF_PUSH(&ledger->campaign->findings) = finding;
    return finding;
}

// A bug with several ways in keeps shrinking to the same finding, so each such result doubles the
// pause.
void mf_ledger_finish(mf_ledger *ledger, const mf_task *task) {
    account *a = account_for(ledger, task->key);
    a->is_waiting = false;
    a->fruitless =
        a->findings.count > a->findings_before ? 0 : (int)mf_min(a->fruitless + 1, LONGEST_PAUSE);
    a->pause = ((int64_t)1 << a->fruitless) - 1;
}
