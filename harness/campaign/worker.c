#include "harness/campaign/worker.h"

#include <unistd.h>

#include "core/base/memory.h"
#include "core/base/process.h"
#include "harness/campaign/line_feedback.h"
#include "harness/campaign/passed.h"
#include "harness/campaign/replay.h"
#include "harness/campaign/shortlist.h"
#include "harness/triage/diagnose.h"
#include "harness/triage/examine.h"
#include "harness/triage/graph.h"
#include "harness/triage/impact.h"

static void send_findings(mf_worker *worker, const mf_task *task, mf_replay *result) {
    mf_finding_list *findings = &result->findings;
    mf_event event = {
        .kind = MF_EVENT_FINDING,
        .op = task->op,
        .source = {*task, findings->count, result->is_fixed, result->shows_other_errors}};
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
    send_findings(worker, task, &replay);
    return ok;
}

// Whether the task's case was there before the run, and so may be far larger than a generated one.
static bool has_given_case(const mf_task *task) {
    return task->kind == MF_TASK_SEED || task->kind == MF_TASK_REPLAY ||
           task->kind == MF_TASK_RECHECK || task->kind == MF_TASK_MEASURE ||
           (task->conditions & MF_PASSED_GIVEN);
}

static bool examine_suspect(mf_worker *worker, const mf_task *task, const mf_case *c) {
    mf_replay result = {0};
    mf_finding *finding = NULL;
    const mf_judge *judge = &worker->judge;
    bool is_wanted = !task->needs_realism ||
                     mf_realism_of(judge->pair.real, &judge->policy.run, c, c->call_count - 1,
                                   mf_kind_is_death(task->mismatch_kind)) == MF_REALISTIC;
    bool ok = !is_wanted ||
              mf_examine(judge, &(mf_suspect){c, task->key, task->mismatch_kind, task->history},
                         &finding, &worker->error);
    if (finding)
        *MF_PUSH(&result.findings) = finding;
    send_findings(worker, task, &result);
    return ok;
}

static bool measure_impact(mf_worker *worker, const mf_task *task) {
    mf_finding result = {0}, *compiled;
    if (!mf_measure_impact(&worker->judge, worker->settings->catalogue, task->measured,
                           &result.impact, &compiled, &worker->error))
        return false;
    json_t *object = json_object();
    result.compiled = compiled ? mf_finding_to_json(compiled) : NULL;
    mf_add_impact_to_json(object, &result);
    mf_text_clear(&worker->printed);
    mf_json_dump(&worker->printed, object, false);
    mf_send_event(worker, &(mf_event){.kind = MF_EVENT_IMPACT, .source = {*task}},
                  mf_text_string(&worker->printed));
    json_decref(object);
    json_decref(result.compiled);
    mf_finding_free(compiled);
    return true;
}

static bool judge_passed_cases(mf_worker *worker, const mf_task *task) {
    mf_arena *arena = &worker->task_arena;
    const mf_case **cases = MF_NEW_ARRAY(arena, const mf_case *, task->cases);
    mf_passed_case **records = MF_NEW_ARRAY(arena, mf_passed_case *, task->cases);
    mf_verdict *verdicts = MF_NEW_ARRAY(arena, mf_verdict, task->cases);
    int count = 0;
    for (int i = 0; i < task->cases; i++) {
        records[count] = task->passed[i];
        const char *text = task->passed[i]->text;
        cases[count] = mf_case_parse(arena, worker->settings->catalogue, text, strlen(text));
        if (cases[count])
            count++;
        else
            mf_counts_add(&worker->counts,
                          &(mf_counts){.cases = 1, .skipped[MF_SKIP_OWN_FAILURE] = 1});
    }
    if (count > 0 &&
        !mf_judge_watching_lines(worker, &worker->judge, arena, cases, count, verdicts, false))
        return false;
    for (int i = 0; i < count; i++) {
        bool has_error = false;
        for (int k = 0; k < verdicts[i].mismatch_count; k++)
            has_error |= mf_is_error(&worker->judge.policy, verdicts[i].mismatches[k].kind,
                                     verdicts[i].mismatches[k].history);
        mf_counts_add_verdict(&worker->counts, &verdicts[i]);
        worker->passed_again += !has_error && verdicts[i].valid == cases[i]->call_count;
        mf_send_suspects(worker, &verdicts[i], records[i]);
    }
    return true;
}

static bool judge_one(mf_worker *worker, const mf_case *c, mf_verdict *verdict) {
    worker->judge.policy.samples_refusals = false;
    mf_arena_reset(&worker->verdict_arena);
    return mf_judge_watching_lines(worker, &worker->judge, &worker->verdict_arena, &c, 1, verdict,
                                   false);
}

static void take_seed_verdict(void *context, const mf_verdict *verdict) {
    mf_worker *worker = context;
    mf_count_verdict(worker, verdict);
    for (int call = 0; call < mf_min(verdict->real->step_count, verdict->c->call_count); call++)
        mf_send_novelty(worker, verdict, call, true);
    mf_send_if_passed(worker, verdict, true);
    worker->watchdog.page->holds_mismatch |= verdict->mismatch_count > 0;
}

static bool run_graph_seed(mf_worker *worker, const mf_task *task) {
    mf_replay replay = {0};
    mf_arena_reset(&worker->verdict_arena);
    bool ok = mf_examine_graph(&worker->judge, task->given,
                               (mf_segment_watcher){take_seed_verdict, worker}, &replay.findings,
                               &worker->error);
    worker->seeds++;
    send_findings(worker, task, &replay);
    return ok;
}

static bool run_seed(mf_worker *worker, const mf_task *task) {
    mf_verdict verdict;
    if (task->given->is_graph && task->given->call_count > 0)
        return run_graph_seed(worker, task);
    if (!judge_one(worker, task->given, &verdict))
        return false;
    take_seed_verdict(worker, &verdict);
    worker->seeds++;
    return verdict.mismatch_count == 0 || examine_given(worker, task);
}

static bool run_task(mf_worker *worker, const mf_task *task, const char *text) {
    mf_arena_reset(&worker->task_arena);
    if (task->kind <= MF_TASK_SEED && mf_is_out_of_time(worker)) {
        worker->skipped += task->cases;
        return true;
    }
    if (task->kind == MF_TASK_SEED)
        return run_seed(worker, task);
    if (task->kind == MF_TASK_REPLAY || task->kind == MF_TASK_RECHECK)
        return examine_given(worker, task);
    if (task->kind == MF_TASK_MEASURE)
        return measure_impact(worker, task);
    if (task->kind == MF_TASK_PASSED)
        return judge_passed_cases(worker, task);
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
    mf_send_suspects(worker, &verdict, NULL);
    return true;
}

// A case that passed is judged as it was then.
static void apply_record(mf_judge_policy *policy, const mf_task *task) {
    policy->samples_refusals = false;
    policy->record =
        task->conditions & MF_PASSED_WITH_NOTES ? MF_RECORD_PASSED_WITH_NOTES : MF_RECORD_PASSED;
    policy->run.symbolic = task->conditions & MF_PASSED_SYMBOLIC;
    policy->promotes_one_in = task->conditions & MF_PASSED_GIVEN ? 0 : MF_PROMOTES_ONE_IN;
}

static void set_up_task(mf_worker *worker, const mf_task *task, int index, const mf_judge *judge) {
    mf_watchdog *watchdog = &worker->watchdog;
    mf_position fatal = watchdog->page->isolate_from;
    watchdog->page->now = (mf_position){index, 0};
    watchdog->isolate_from = mf_kind_is_death(task->mismatch_kind) ? 0
                             : index == fatal.task                 ? fatal.run
                                                                   : INT64_MAX;
    watchdog->times_each_run = task->kind >= MF_TASK_SEED && task->kind != MF_TASK_JUDGE;
    worker->judge = *judge;
    mf_judge_policy *policy = &worker->judge.policy;
    if (task->passed || task->history == MF_HISTORY_RECORDED)
        apply_record(policy, task);
    if (task->kind == MF_TASK_SEED || (task->conditions & MF_PASSED_GIVEN))
        mf_take_as_given(policy);
    worker->large_elements = task->large_elements;
    bool may_be_large = has_given_case(task) || task->large_elements;
    policy->run.small &= !may_be_large;
    // Large cases get a longer timeout. The replay of a known hang does not, since it would only
    // wait longer for the same result.
    if (may_be_large && (task->mismatch_kind != MF_KIND_HANG || task->kind == MF_TASK_EXAMINE))
        policy->run.timeout_ms =
            (int)mf_max(policy->run.timeout_ms, worker->settings->given_timeout_ms);
    bool is_slow_shrinking =
        task->kind == MF_TASK_EXAMINE && (mf_is_slow(judge->pair.fake) || task->large_elements);
    if ((task->kind == MF_TASK_SEED || is_slow_shrinking) && worker->deadline > 0)
        policy->deadline = worker->deadline + MF_GRACE_SECONDS;
    if (judge->pair.fake->in_process || judge->pair.real->in_process)
        mf_set_deadline(policy->run.timeout_ms, watchdog->uses_wall_clock);
}

static void run_job(mf_worker *worker, const mf_text *job, const mf_judge *judge) {
    const mf_shared_page *page = worker->watchdog.page;
    mf_task task;
    const char *text;
    size_t position = 0;
    mf_text_clear(&worker->events);
    bool ok = true;
    for (int index = 0; ok && mf_record_next(job, &position, &task, sizeof task, &text); index++) {
        if (index < page->first_task)
            continue;
        set_up_task(worker, &task, index, judge);
        ok = run_task(worker, &task, text);
        if (index == page->isolate_from.task)
            break;
    }
    if (!ok || !mf_judge_shortlisted(worker))
        mf_send_event(worker, &(mf_event){.kind = MF_EVENT_FAILURE}, worker->error.message);
    mf_set_deadline(0, true);
    mf_send_counts(worker);
}

_Noreturn void mf_worker_main(const mf_campaign *campaign, int socket, mf_shared_page *page) {
    const mf_campaign_settings *settings = &campaign->settings;
    mf_judge judge = settings->judge;
    mf_worker worker = {
        .settings = settings,
        .deadline = campaign->deadline,
        .watchdog = {.page = page,
                     .uses_wall_clock =
                         mf_pair_is_in_process(&judge.pair) &&
                         (!judge.earlier.fake || mf_pair_is_in_process(&judge.earlier))},
        .op_counts = mf_calloc((size_t)settings->catalogue->count, sizeof(mf_op_counts))};
    worker.was_compared = mf_calloc((size_t)settings->catalogue->count, sizeof(bool));
    mf_backend **backends[] = {&judge.pair.fake, &judge.pair.real, &judge.earlier.fake,
                               &judge.earlier.real};
    for (int i = 0; i < MF_COUNT(backends) && *backends[i]; i++)
        *backends[i] = mf_watched(&worker.watchdog, *backends[i]);
    mf_text job = {0};
    for (; mf_message_receive(socket, &job); mf_text_clear(&job)) {
        run_job(&worker, &job, &judge);
        if (!mf_message_send(socket, &worker.events))
            break;
    }
    _exit(0);
}
