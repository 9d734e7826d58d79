#include "harness/campaign/worker.h"

#include <unistd.h>

#include "core/memory.h"
#include "harness/backends/child.h"
#include "harness/shrink/examine.h"

// Examining runs thousands of cases, and a user's case may be a whole model.
enum { LONG_TASK_TIMEOUT_MS = 20000 };

static void send_findings(mf_worker *worker, const mf_task *task, mf_finding_list *findings) {
    mf_event event = {.kind = MF_EVENT_FINDING, .op = task->op, .source = {*task, findings->count}};
    for (int i = 0; i < findings->count; i++) {
        json_t *object = mf_finding_to_json(findings->items[i]);
        mf_text_clear(&worker->printed);
        mf_json_dump(&worker->printed, object, false);
        mf_send_event(worker, &event, mf_text_string(&worker->printed));
        json_decref(object);
    }
    event.kind = MF_EVENT_FINISHED;
    mf_send_event(worker, &event, NULL);
    mf_finding_list_free(findings);
}

static bool examine_given(mf_worker *worker, const mf_task *task) {
    mf_finding_list findings = {0};
    bool ok = mf_examine_case(&worker->pair, task->given, task->kind == MF_TASK_REPLAY, &findings,
                              &worker->error);
    send_findings(worker, task, &findings);
    return ok;
}

static bool examine_suspect(mf_worker *worker, const mf_task *task, const mf_case *c) {
    mf_finding_list findings = {0};
    mf_finding *finding;
    bool ok = mf_examine(&worker->pair, &(mf_suspect){c, task->key, task->mismatch_kind, false},
                         &finding, &worker->error);
    if (finding)
        *MF_PUSH(&findings) = finding;
    send_findings(worker, task, &findings);
    return ok;
}

static bool judge_one(mf_worker *worker, const mf_case *c, mf_verdict *verdict) {
    worker->pair.samples_refusals = false;
    mf_arena_reset(&worker->verdict_arena);
    return mf_judge(&worker->pair, &worker->verdict_arena, &c, 1, verdict, &worker->error);
}

static bool run_seed(mf_worker *worker, const mf_task *task) {
    mf_verdict verdict;
    if (!judge_one(worker, task->given, &verdict))
        return false;
    mf_count_verdict(worker, &verdict);
    for (int call = 0; call < mf_min(verdict.real->step_count, verdict.c->call_count); call++)
        mf_send_novelty(worker, &verdict, call, true);
    return verdict.mismatch_count == 0 || examine_given(worker, task);
}

static bool run_task(mf_worker *worker, const mf_task *task, const char *text) {
    mf_arena_reset(&worker->task_arena);
    if (task->given)
        return task->kind == MF_TASK_SEED ? run_seed(worker, task) : examine_given(worker, task);
    if (task->kind == MF_TASK_GENERATE)
        return mf_explore(worker, task, NULL);
    const mf_case *c =
        mf_case_parse(&worker->task_arena, worker->settings->catalogue, text, strlen(text));
    if (!c)
        return mf_fail(&worker->error,
                       "internal error: a case does not read back as it was printed:\n%s", text);
    if (task->kind == MF_TASK_EXAMINE)
        return examine_suspect(worker, task, c);
    if (task->kind != MF_TASK_JUDGE)
        return mf_explore(worker, task, c);
    mf_verdict verdict;
    if (!judge_one(worker, c, &verdict))
        return false;
    mf_send_suspects(worker, &verdict);
    return true;
}

// Kernels in this process cannot be stopped, so a task that takes too long kills the worker, and
// runs again with them isolated.
static void set_up_task(mf_worker *worker, const mf_task *task, const mf_pair *pair) {
    worker->pair = *pair;
    if (task->given) {
        worker->pair.run.small = false;
        worker->pair.run.timeout_ms =
            (int)mf_max(pair->run.timeout_ms, worker->settings->given_timeout_ms);
    }
    bool is_long = task->given || task->kind == MF_TASK_EXAMINE;
    int timeout_ms = (int)mf_max(pair->run.timeout_ms, is_long ? LONG_TASK_TIMEOUT_MS : 0);
    mf_set_deadline(pair->fake->in_process || pair->real->in_process ? timeout_ms : 0,
                    !mf_pair_is_slow(pair));
}

static void run_job(mf_worker *worker, const mf_text *job, const mf_pair *isolated,
                    mf_worker_board *board) {
    mf_task task;
    const char *text;
    size_t position = 0;
    mf_text_clear(&worker->events);
    for (int index = 0; mf_record_next(job, &position, &task, sizeof task, &text); index++) {
        bool will_die = task.kind == MF_TASK_EXAMINE && mf_kind_is_death(task.mismatch_kind);
        board->task = index;
        set_up_task(worker, &task,
                    will_die || ((board->isolated_tasks >> index) & 1U) ? isolated
                                                                        : &worker->settings->pair);
        if (!run_task(worker, &task, text)) {
            mf_send_event(worker, &(mf_event){.kind = MF_EVENT_FAILURE}, worker->error.message);
            break;
        }
    }
    mf_set_deadline(0, true);
    mf_send_counts(worker);
}

_Noreturn void mf_worker_main(const mf_campaign_settings *settings, int socket,
                              mf_worker_board *board) {
    mf_worker worker = {.settings = settings,
                        .op_counts =
                            mf_calloc((size_t)settings->catalogue->count, sizeof(mf_op_counts))};
    mf_pair isolated = settings->pair;
    if (isolated.fake->in_process)
        isolated.fake = mf_isolate(isolated.fake);
    if (isolated.real->in_process)
        isolated.real = mf_isolate(isolated.real);
    mf_text job = {0};
    do {
        if (!mf_message_receive(socket, &job))
            break;
        run_job(&worker, &job, &isolated, board);
    } while (mf_message_send(socket, &worker.events));
    _exit(0);
}
