// Turns verdicts into the events that a worker sends.
#include "harness/campaign/passed.h"
#include "harness/campaign/worker.h"
#include "harness/triage/detach.h"

void mf_send_event(mf_worker *worker, const mf_event *event, const char *text) {
    mf_record_add(&worker->events, event, sizeof *event, text);
}

static void send_case(mf_worker *worker, const mf_event *event, const mf_case *c) {
    mf_text_clear(&worker->printed);
    mf_case_print(&worker->printed, c);
    mf_send_event(worker, event, mf_text_string(&worker->printed));
}

static void send_refusal(mf_worker *worker, const mf_verdict *verdict) {
    const mf_op *op = verdict->c->call_count == 1 ? verdict->c->calls[0].op : NULL;
    if (!op || verdict->real->step_count == 0 || worker->was_compared[op->index])
        return;
    worker->was_compared[op->index] = verdict->valid > 0;
    const mf_step *real = &verdict->real->steps[0];
    const mf_step *refusal =
        real->status == MF_OK && verdict->fake ? &verdict->fake->steps[0] : real;
    if (verdict->valid == 0 && refusal->message)
        mf_send_event(
            worker,
            &(mf_event){.kind = MF_EVENT_REFUSAL, .op = op, .is_fake_refusal = refusal != real},
            refusal->message);
}

// No input can be jagged or sparse, so a call on such a tensor keeps the calls before it.
static void send_valid_calls(mf_worker *worker, const mf_verdict *verdict) {
    mf_case prefix = *verdict->c;
    prefix.name = NULL;
    prefix.last_pick = NULL;
    prefix.rerun_inputs = NULL;
    for (int call = verdict->repeated; call < verdict->valid; call++) {
        prefix.call_count = call + 1;
        const mf_case *saved =
            mf_takes_components(&verdict->real->steps[call])
                ? &prefix
                : mf_extract_call(&worker->verdict_arena, verdict->c, verdict->real, call);
        if (saved)
            send_case(worker, &(mf_event){.kind = MF_EVENT_CALL}, saved);
    }
}

void mf_count_verdict(mf_worker *worker, const mf_verdict *verdict) {
    mf_counts_add_verdict(&worker->counts, verdict);
    mf_op_counts_add_verdict(worker->op_counts, verdict, &worker->counted);
    verdict = mf_as_judged(verdict);
    send_refusal(worker, verdict);
    if (verdict->skip == MF_SKIP_OWN_FAILURE)
        mf_send_event(worker,
                      &(mf_event){.kind = MF_EVENT_OWN_FAILURE,
                                  .op = verdict->c->calls[verdict->calls - 1].op},
                      verdict->skip_message);
    if (worker->settings->call_log)
        send_valid_calls(worker, verdict);
}

void mf_send_counts(mf_worker *worker) {
    for (int i = 0; i < worker->counted.count; i++) {
        const mf_op *op = worker->counted.items[i];
        mf_send_event(
            worker,
            &(mf_event){.kind = MF_EVENT_OP, .op = op, .op_counts = worker->op_counts[op->index]},
            NULL);
        worker->op_counts[op->index] = (mf_op_counts){0};
    }
    mf_send_event(worker,
                  &(mf_event){.kind = MF_EVENT_TOTALS,
                              .totals = {worker->counts, worker->skipped, worker->seeds,
                                         worker->passed_again}},
                  NULL);
    worker->counted.count = 0;
    worker->counts = (mf_counts){0};
    worker->skipped = worker->seeds = worker->passed_again = 0;
}

void mf_send_suspects(mf_worker *worker, const mf_verdict *verdict, mf_passed_case *record) {
    for (int i = 0; i < verdict->mismatch_count; i++) {
        const mf_mismatch *mismatch = &verdict->mismatches[i];
        const mf_op *op = mf_blamed_call(verdict->c, mismatch)->op;
        mf_event event = {.kind = MF_EVENT_SUSPECT,
                          .op = op,
                          .suspect = {mf_mismatch_key(verdict->c, mismatch), mismatch->kind,
                                      mf_traits_of(verdict->c, verdict->real, mismatch->call),
                                      mismatch->history, worker->large_elements, record}};
        // One call that writes nothing proves nothing: see unwritten.h.
        if (op && mismatch->kind != MF_KIND_UNWRITTEN)
            send_case(worker, &event, verdict->c);
    }
}

void mf_send_if_passed(mf_worker *worker, const mf_verdict *verdict, bool is_given) {
    const mf_case *c = verdict->c;
    // A large generated case is not recorded, since a replay's limits on size would refuse it.
    if (c->call_count == 0 || verdict->valid < c->call_count || verdict->original ||
        worker->large_elements)
        return;
    for (int i = 0; i < verdict->mismatch_count; i++) {
        if (!mf_kind_is_note(verdict->mismatches[i].kind))
            return;
    }
    uint16_t flags = (worker->judge.policy.run.symbolic ? MF_PASSED_SYMBOLIC : 0) |
                     (is_given ? MF_PASSED_GIVEN : 0) |
                     (verdict->mismatch_count > 0 ? MF_PASSED_WITH_NOTES : 0);
    // Seeds get the most slots, since they are few and the user chose each of them.
    uint16_t slot =
        mf_passed_slot(verdict, mf_passed_slot_count(&worker->judge.pair,
                                                     is_given ? 1 : worker->settings->ops.count));
    const mf_op *op = mf_last_subject(c)->op;
    if (!mf_feature_set_add(&worker->passed_slots, mf_passed_feature(op->name_hash, slot, flags)))
        return;
    mf_case unnamed = *c;
    unnamed.name = NULL;
    send_case(worker, &(mf_event){.kind = MF_EVENT_PASSED, .op = op, .passed = {slot, flags}},
              &unnamed);
}

static bool has_empty_operand(const mf_step *step) {
    for (int k = 0; k < step->operand_count; k++) {
        if (mf_observed_numel(step->operands[k].before) == 0)
            return true;
    }
    return false;
}

static int64_t largest_operand(const mf_step *step) {
    int64_t elements = 0;
    for (int k = 0; k < step->operand_count; k++)
        elements = mf_max(elements, mf_observed_numel(step->operands[k].before));
    return elements;
}

void mf_send_novelty(mf_worker *worker, const mf_verdict *verdict, int call, bool is_seed) {
    const mf_call *made = &verdict->c->calls[call];
    const mf_step *step = &verdict->real->steps[call];
    mf_status status = step->status;
    if (made->misfit || mf_is_grad(made) ||
        (status > MF_INVALID_CONTENTS && !(is_seed && status == MF_TOO_LARGE)))
        return;
    uint32_t features[MF_MAX_FEATURES];
    int count = mf_call_features(verdict->c, verdict->real, call, features), fresh = 0;
    for (int i = 0; i < count; i++) {
        if (mf_feature_set_add(&worker->seen, features[i]))
            fresh++;
    }
    const mf_case *alone = fresh > 0 || is_seed ? mf_extract_call(&worker->verdict_arena,
                                                                  verdict->c, verdict->real, call)
                                                : NULL;
    if (fresh == 0 && !alone)
        return;
    // An empty tensor gets past most of a custom op's checks. Such a call does not count as
    // accepted, so that the search keeps looking for one with elements.
    bool is_accepted =
        status == MF_OK && (is_seed || !mf_op_is_custom(made->op) || !has_empty_operand(step));
    mf_event event = {
        .kind = MF_EVENT_NOVELTY,
        .op = made->op,
        .novelty = {is_accepted, is_seed, is_seed ? largest_operand(step) : 0, count}};
    memcpy(event.novelty.features, features, sizeof *features * (size_t)count);
    if (alone)
        send_case(worker, &event, alone);
    else
        mf_send_event(worker, &event, NULL);
}
