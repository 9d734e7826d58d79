#include "harness/campaign/worker.h"

#include <unistd.h>

#include "core/base/memory.h"
#include "core/base/process.h"
#include "harness/campaign/replay.h"
#include "harness/triage/examine.h"

static void send_findings(mf_worker *worker, const mf_task *task, mf_finding_list *findings,
                          bool is_conclusive) {
    mf_event event = {.kind = MF_EVENT_FINDING,
                      .op = task->op,
                      .source = {*task, findings->count, is_conclusive}};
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
    const mf_campaign_settings *settings = worker->settings;
    mf_replay replay = {0};
    bool ok;
    if (task->kind == MF_TASK_SEED)
        ok = mf_examine_case(&worker->judge, task->given, false, &replay.findings, &worker->error);
    else if (task->kind == MF_TASK_REPLAY)
        ok = mf_replay_entry(&worker->judge, &settings->baseline->items[task->entry], &replay,
                             &worker->error);
    else
        ok = mf_recheck(&worker->judge, settings->catalogue, task->stored, &replay, &worker->error);
    send_findings(worker, task, &replay.findings, replay.is_conclusive);
    return ok;
}

// Whether the task's case was there before the run, and so may be far larger than a generated one.
static bool has_given_case(const mf_task *task) {
    return task->kind == MF_TASK_SEED || task->kind == MF_TASK_REPLAY ||
           task->kind == MF_TASK_RECHECK;
}

static bool examine_suspect(mf_worker *worker, const mf_task *task, const mf_case *c) {
    mf_finding_list findings = {0};
    mf_finding *finding;
    bool ok = mf_examine(&worker->judge, &(mf_suspect){c, task->key, task->mismatch_kind, false},
                         &finding, &worker->error);
    if (finding)
        *MF_PUSH(&findings) = finding;
    send_findings(worker, task, &findings, true);
    return ok;
}

static bool judge_one(mf_worker *worker, const mf_case *c, mf_verdict *verdict) {
    worker->judge.policy.samples_refusals = false;
    mf_arena_reset(&worker->verdict_arena);
    return mf_judge_cases(&worker->judge, &worker->verdict_arena, &c, 1, verdict, &worker->error);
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
    if (has_given_case(task))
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

static void set_up_task(mf_worker *worker, const mf_task *task, int index, const mf_judge *judge) {
    mf_watchdog *watchdog = &worker->watchdog;
    mf_position fatal = watchdog->page->isolate_from;
    bool will_die = task->kind == MF_TASK_EXAMINE && mf_kind_is_death(task->mismatch_kind);
    watchdog->page->now = (mf_position){index, 0};
    watchdog->isolate_from = will_die ? 0 : index == fatal.task ? fatal.run : INT64_MAX;
    watchdog->times_each_run = has_given_case(task) || task->kind == MF_TASK_EXAMINE;
    worker->judge = *judge;
    if (has_given_case(task)) {
        worker->judge.policy.run.small = false;
        worker->judge.policy.run.timeout_ms =
            (int)mf_max(judge->policy.run.timeout_ms, worker->settings->given_timeout_ms);
    }
    if (judge->pair.fake->in_process || judge->pair.real->in_process)
        mf_set_deadline(worker->judge.policy.run.timeout_ms, watchdog->uses_wall_clock);
}

static void run_job(mf_worker *worker, const mf_text *job, const mf_judge *judge) {
    const mf_shared_page *page = worker->watchdog.page;
    mf_task task;
    const char *text;
    size_t position = 0;
    mf_text_clear(&worker->events);
    for (int index = 0; mf_record_next(job, &position, &task, sizeof task, &text); index++) {
        if (index < page->first_task)
            continue;
        set_up_task(worker, &task, index, judge);
        bool ok = run_task(worker, &task, text);
        if (!ok)
            mf_send_event(worker, &(mf_event){.kind = MF_EVENT_FAILURE}, worker->error.message);
        if (!ok || index == page->isolate_from.task)
            break;
    }
    mf_set_deadline(0, true);
    mf_send_counts(worker);
}

_Noreturn void mf_worker_main(const mf_campaign_settings *settings, int socket,
                              mf_shared_page *page) {
    mf_judge judge = settings->judge;
    mf_worker worker = {
        .settings = settings,
        .watchdog = {.page = page, .uses_wall_clock = mf_pair_is_in_process(&judge.pair)},
        .op_counts = mf_calloc((size_t)settings->catalogue->count, sizeof(mf_op_counts))};
    worker.was_compared = mf_calloc((size_t)settings->catalogue->count, sizeof(bool));
    judge.pair.fake = mf_watched(&worker.watchdog, judge.pair.fake);
    judge.pair.real = mf_watched(&worker.watchdog, judge.pair.real);
    mf_text job = {0};
    for (; mf_message_receive(socket, &job); mf_text_clear(&job)) {
        run_job(&worker, &job, &judge);
        if (!mf_message_send(socket, &worker.events))
            break;
    }
    _exit(0);
}
