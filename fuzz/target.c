// Run by hand, a target aborts on the first mismatch, as fuzz targets do. As a job of `metafuzz
// fuzz` it hands mismatches to the driver and goes on.
#include "fuzz/target.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "fuzz/subject.h"
#include "harness/campaign/features.h"

enum { SAMPLES_OF_A_FAULT = 4, LONGEST_BACK_OFF = 6 };

static mf_subject subject;
static void (*set_engine_counter)(uint32_t index);
static mf_arena arena;
static mf_job_state *job; // NULL when run by hand

void mf_target_start(const char *engine, void (*set_counter)(uint32_t index)) {
    set_engine_counter = set_counter;
    mf_subject_open(&subject, engine);
    job = subject.job;
    if (job)
        job->process_group = getpgrp();
}

static mf_verdict judge(const mf_case *c) {
    mf_verdict verdict;
    mf_error error;
    if (!mf_judge_cases(&subject.judge, &arena, &c, 1, &verdict, &error))
        mf_target_fail(&error);
    for (int call = 0; call < verdict.real->step_count; call++) {
        uint32_t features[MF_MAX_FEATURES];
        int count = mf_call_features(c, verdict.real, call, features);
        for (int i = 0; i < count; i++)
            set_engine_counter(features[i] % MF_FEATURE_COUNTERS);
    }
    return verdict;
}

static void run_by_hand(const mf_case *c) {
    mf_verdict verdict = judge(c);
    for (int i = 0; i < verdict.mismatch_count; i++) {
        const mf_mismatch *mismatch = &verdict.mismatches[i];
        if (!mf_is_error(&subject.judge.policy, mismatch->kind, mismatch->history))
            continue;
        mf_text text = {0};
        mf_case_print(&text, c);
        fprintf(stderr, "metafuzz: %s in %s: %s\n%s", mf_kind_name(mismatch->kind),
                c->calls[mismatch->call].op->name, mismatch->detail, text.data);
        abort();
    }
}

// Counts one more occurrence of a fault, and says whether the driver should see this one. It gets
// the first few and then ever fewer, since another trigger may hide behind the same fault.
static bool should_report(uint64_t fault) {
    uint8_t *seen = &job->fault_counts[fault % MF_FAULT_COUNT_SLOTS];
    if (*seen == UINT8_MAX)
        return false;
    int count = ++*seen;
    return count <= SAMPLES_OF_A_FAULT || (count & (count - 1)) == 0;
}

static void save_suspect(void) {
    mf_error error;
    if (!mf_job_save_suspect(subject.job_folder, job, &error))
        mf_target_fail(&error);
}

static void record_last_death(void) {
    job->counts.cases++;
    job->op_counts[job->op].deaths++;
    if (should_report(mf_hash_mix(0, job->op)))
        save_suspect();
    job->is_running = false;
    job->length = 0;
    job->deaths++;
}

static int last_op(const mf_case *c) {
    return c->calls[c->call_count - 1].op->index;
}

// Whether to skip the input. A restart costs as much as thousands of cases, so an op that keeps
// killing the target gets ever fewer inputs. Each death changes which ones, and so also gets a run
// past a fatal corpus entry. An input is skipped whole, or the engine would keep it as one that is
// safe to run.
static bool backs_off(const mf_case_list *cases, const uint8_t *data, size_t size) {
    int64_t deaths = 0;
    for (int i = 0; job->deaths > 0 && i < cases->count; i++)
        deaths = mf_max(deaths, job->op_counts[last_op(cases->items[i])].deaths);
    if (deaths == 0)
        return false;
    uint64_t hash = (uint64_t)job->deaths;
    for (size_t i = 0; i < size; i++)
        hash = mf_hash_mix(hash, data[i]);
    return hash % (1U << mf_min(deaths / 2, LONGEST_BACK_OFF)) != 0;
}

// Returns whether the driver should see the case.
static bool count_verdict(mf_verdict *verdict) {
    // The mutator mostly keeps all but the last call of its input.
    verdict->repeated = (int)mf_min(verdict->c->call_count - 1, verdict->valid);
    mf_counts_add_verdict(&job->counts, verdict);
    mf_op_counts_add_verdict(job->op_counts, verdict, NULL);
    bool is_suspect = false;
    for (int i = 0; i < verdict->mismatch_count; i++)
        is_suspect |= should_report(mf_mismatch_key(verdict->c, &verdict->mismatches[i]));
    return is_suspect;
}

static void run_in_job(const mf_case_list *cases, const uint8_t *data, size_t size) {
    if (cases->count == 0 || backs_off(cases, data, size))
        return;
    // AFL++ repeats an input to see whether its coverage is stable. Its cases count once.
    bool is_repeat = size == job->length && memcmp(data, job->text, size) == 0;
    job->length = (uint32_t)size;
    memcpy(job->text, data, size);
    job->starts++;
    for (int i = 0; i < cases->count && job->counts.cases < job->quota; i++) {
        job->op = last_op(cases->items[i]);
        job->is_running = true;
        mf_verdict verdict = judge(cases->items[i]);
        job->is_running = false;
        if (!is_repeat && count_verdict(&verdict))
            save_suspect();
    }
    job->is_finished = job->counts.cases >= job->quota;
}

void mf_target_run(const uint8_t *data, size_t size, const mf_case_list *parsed) {
    set_engine_counter(0); // the engines give up on a corpus that reaches nothing
    if (job && job->is_running)
        record_last_death();
    if (job && (job->counts.cases >= job->quota || mf_now() >= job->deadline)) {
        job->is_finished = true;
        return;
    }
    mf_arena_reset(&arena);
    mf_case_list cases = parsed ? *parsed : mf_subject_parse(&subject, &arena, data, size);
    if (job)
        run_in_job(&cases, data, size);
    for (int i = 0; !job && i < cases.count; i++)
        run_by_hand(cases.items[i]);
}
