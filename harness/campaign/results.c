// Applies the events of a finished job to the campaign.
#include "core/base/memory.h"
#include "harness/campaign/corpus_file.h"
#include "harness/campaign/line_feedback.h"
#include "harness/campaign/passed.h"
#include "harness/campaign/phase.h"
#include "harness/campaign/refusals.h"
#include "harness/campaign/scheduler.h"
#include "harness/campaign/triage_queue.h"

bool mf_add_finding(mf_campaign *campaign, mf_finding *finding, bool *is_new, mf_error *error) {
    const mf_campaign_settings *settings = &campaign->settings;
    const mf_finding *kept = mf_triage_queue_add_finding(campaign->triage, finding);
    if (is_new)
        *is_new = kept == finding;
    return !kept || !settings->on_finding || settings->on_finding(settings->context, kept, error);
}

// In a search for regressions, a bug that the earlier build has too gets no follow-ups, since they
// would take effort from that search.
static bool guides_search(const mf_campaign *campaign, const mf_finding *finding) {
    return finding->mismatch.history != MF_HISTORY_FAILED ||
           mf_kind_is_death(finding->mismatch.kind) ||
           !campaign->settings.judge.policy.shrinks_only_new_bugs;
}

static bool apply_finding(mf_phase *p, const mf_task *task, const char *json, mf_error *error) {
    mf_campaign *campaign = p->campaign;
    json_t *object = json_loads(json, 0, NULL);
    mf_finding *finding = mf_finding_from_json(object, error);
    json_decref(object);
    if (!finding)
        return false;
    if (task->kind == MF_TASK_SEED && finding->mismatch.kind == MF_KIND_UNWRITTEN) {
        // One call that writes nothing proves nothing: see unwritten.h.
        mf_finding_free(finding);
        return true;
    }
    mf_baseline *baseline = campaign->settings.baseline;
    finding->has_stored_id = task->kind == MF_TASK_REPLAY || task->kind == MF_TASK_RECHECK;
    finding->is_standing = task->kind == MF_TASK_RECHECK && mf_finding_is_regression(task->stored);
    if (task->kind == MF_TASK_REPLAY)
        mf_baseline_claim(baseline, task->entry, finding);
    else if (baseline)
        mf_baseline_classify(baseline, finding);
    if (!mf_add_finding(campaign, finding, &p->found_new, error))
        return false;
    if (p->found_new && task->op && guides_search(campaign, finding))
        mf_scheduler_add_finding(campaign->scheduler, task->op, finding);
    return true;
}

static void finish_replay(mf_phase *p, const mf_event *event) {
    mf_campaign *campaign = p->campaign;
    const mf_baseline *baseline = campaign->settings.baseline;
    const mf_baseline_entry *entry = &baseline->items[event->source.task.entry];
    if (event->source.is_fixed && !baseline->is_foreign)
        *MF_PUSH(&campaign->fixed) = mf_finding_fixed(entry->id, entry->op, entry->kind, entry->c);
    // Whether another entry hides those errors is known only once all have been replayed.
    mf_case_list *cases = &p->cases_to_judge;
    if (event->source.shows_other_errors) {
        cases->items = mf_arena_grow(&campaign->arena, cases->items, cases->count, &cases->capacity,
                                     sizeof(mf_case *));
        cases->items[cases->count++] = (mf_case *)entry->c;
    }
}

// A regression stays one until it is fixed or accepted, even if its case cannot show it now.
static bool keep_regression(mf_campaign *campaign, const mf_finding *stored, mf_error *error) {
    mf_finding *finding = mf_finding_clone(stored);
    finding->mismatch.history = MF_HISTORY_RECORDED;
    finding->hits = 0;
    finding->is_standing = true;
    if (campaign->settings.baseline)
        mf_baseline_classify(campaign->settings.baseline, finding);
    return mf_add_finding(campaign, finding, NULL, error);
}

static bool apply_finished(mf_phase *p, const mf_event *event, mf_error *error) {
    mf_campaign *campaign = p->campaign;
    const mf_task *task = &event->source.task;
    if (task->kind == MF_TASK_EXAMINE) {
        mf_triage_queue_finish(campaign->triage, task, p->found_new);
        campaign->unconfirmed += event->source.finding_count == 0 && !task->needs_realism;
    } else if (task->kind == MF_TASK_REPLAY) {
        finish_replay(p, event);
    } else if (task->kind == MF_TASK_RECHECK && event->source.is_fixed) {
        *MF_PUSH(&campaign->fixed) = mf_finding_as_fixed(task->stored);
    } else if (task->kind == MF_TASK_RECHECK && event->source.finding_count == 0 &&
               mf_finding_is_regression(task->stored)) {
        return keep_regression(campaign, task->stored, error);
    }
    p->found_new = false;
    return true;
}

static bool apply_impact(mf_phase *p, mf_finding *finding, const char *json, mf_error *error) {
    const mf_campaign_settings *settings = &p->campaign->settings;
    json_t *object = json_loads(json, 0, NULL);
    mf_read_impact(object, finding);
    json_decref(object);
    return !settings->on_finding || settings->on_finding(settings->context, finding, error);
}

static void apply_suspect(mf_phase *p, const mf_event *event, const char *case_text) {
    mf_campaign *campaign = p->campaign;
    if (mf_kind_is_death(event->suspect.kind) && event->suspect.history == MF_HISTORY_FAILED)
        campaign->has_died_before[event->op->index] = true;
    if (event->suspect.record && mf_is_regression(event->suspect.history)) {
        if (mf_kind_is_death(event->suspect.kind)) {
            mf_recorded_deaths *replayed = &campaign->recorded_deaths[event->op->index];
            replayed->deaths++;
            replayed->has_seed |= (event->suspect.record->flags & MF_PASSED_GIVEN) != 0;
        }
        p->failed_records.items =
            mf_arena_grow(&campaign->arena, p->failed_records.items, p->failed_records.count,
                          &p->failed_records.capacity, sizeof(mf_failed_record));
        p->failed_records.items[p->failed_records.count++] =
            (mf_failed_record){event->suspect.record, event->suspect.key};
    }
    mf_triage_queue_add_suspect(campaign->triage, event, case_text);
}

static void apply_novelty(mf_campaign *campaign, const mf_event *event, const char *call) {
    if (*call)
        mf_corpus_file_offer(campaign->corpus_file,
                             &(mf_corpus_entry){event->op, call, event->novelty.is_accepted,
                                                event->novelty.feature_count,
                                                event->novelty.features});
    mf_scheduler_add_novelty(campaign->scheduler, event, call);
}

static void apply_lines(mf_campaign *campaign, const mf_event *event, const char *text) {
    mf_event novelty;
    const char *call = mf_apply_lines(campaign, event, text, &novelty);
    if (call && !campaign->settings.ignores_lines)
        apply_novelty(campaign, &novelty, call);
}

static bool apply_event(mf_phase *p, const mf_event *event, const char *text, mf_error *error) {
    mf_campaign *campaign = p->campaign;
    switch (event->kind) {
    case MF_EVENT_TOTALS:
        mf_counts_add(p->counts ? p->counts : &campaign->counts, &event->totals.counts);
        p->planned_cases -= event->totals.skipped;
        campaign->seeds_run += event->totals.seeds;
        campaign->passed_again += event->totals.passed_again;
        break;
    case MF_EVENT_OP:
        mf_op_counts_add(&campaign->op_counts[event->op->index], &event->op_counts);
        break;
    case MF_EVENT_NOVELTY:
        apply_novelty(campaign, event, text);
        break;
    case MF_EVENT_LINES:
        apply_lines(campaign, event, text);
        break;
    case MF_EVENT_PASSED:
        mf_passed_offer(campaign->passed, event->op, text, event->passed.slot, event->passed.flags);
        break;
    case MF_EVENT_OWN_FAILURE:
        if (!campaign->own_failure)
            campaign->own_failure = mf_arena_printf(&campaign->arena, "%s: %s",
                                                    event->op ? event->op->name : "a case", text);
        break;
    case MF_EVENT_CALL:
        return mf_call_log_add(&campaign->call_log, text, error);
    case MF_EVENT_REFUSAL:
        mf_refusals_add(campaign->refusals, event->op, text, event->is_fake_refusal);
        break;
    case MF_EVENT_SUSPECT:
        apply_suspect(p, event, text);
        break;
    case MF_EVENT_FINDING:
        return apply_finding(p, &event->source.task, text, error);
    case MF_EVENT_FINISHED:
        return apply_finished(p, event, error);
    case MF_EVENT_IMPACT:
        return apply_impact(p, event->source.task.measured, text, error);
    case MF_EVENT_FAILURE:
        return mf_fail(error, "%s", text);
    }
    return true;
}

bool mf_apply_job(mf_phase *p, const mf_job *job, mf_error *error) {
    mf_event event;
    const char *text;
    for (size_t position = 0;
         mf_record_next(&job->events, &position, &event, sizeof event, &text);) {
        if (!apply_event(p, &event, text, error))
            return false;
    }
    return true;
}
