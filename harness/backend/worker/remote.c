#include "harness/backend/worker/remote.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "core/case/device.h"
#include "core/case/on_cpu.h"
#include "core/case/storages.h"
#include "core/tensor/jagged.h"
#include "harness/backend/worker/batch.h"
#include "harness/backend/worker/whole_program.h"

static int bound_call_count(const mf_case *c) {
    int count = 0;
    while (count < c->call_count && !c->calls[count].misfit)
        count++;
    return count;
}

static mf_remote_job make_job(mf_remote_client *self, const mf_case *c, mf_answer *answer) {
    if (self->options->reruns && c->rerun_inputs) {
        mf_case *both = MF_NEW_ARRAY(&self->arena, mf_case, 2);
        both[0] = both[1] = *c;
        both[0].rerun_inputs = both[1].rerun_inputs = NULL;
        both[1].inputs = c->rerun_inputs;
        mf_remote_job traced = make_job(self, &both[0], NULL),
                      job = make_job(self, &both[1], answer);
        job.traced = mf_arena_copy(&self->arena, &traced, sizeof traced);
        return job;
    }
    const mf_case *given = c;
    if (self->installation->device.type != MF_CPU) {
        mf_case *moved = mf_case_clone(&self->arena, c);
        mf_case_move_to(moved, self->installation->device);
        c = moved;
    } else if (self->base.is_real) {
        c = mf_case_on_cpu(&self->arena, c);
    }
    return (mf_remote_job){c, bound_call_count(c), mf_storage_sizes(&self->arena, c), answer,
                           given};
}

typedef struct {
    mf_remote_client *client;
    mf_remote_job job;
    const mf_remote_job *prefixes; // those that have been run
    int prefix_count;
} whole_job;

static bool run_prefix(void *context, int length, mf_answer *answer) {
    const whole_job *whole = context;
    for (int i = 0; i < whole->prefix_count; i++) {
        if (whole->prefixes[i].call_count == length) {
            *answer = *whole->prefixes[i].answer;
            return true;
        }
    }
    mf_remote_job job = whole->job;
    job.call_count = length;
    job.answer = answer;
    return mf_remote_run_jobs(whole->client, &job, 1);
}

// Runs in one batch every prefix that is needed if nothing fails.
static bool run_usual_prefixes(mf_remote_client *self, whole_job *wholes, int count) {
    int most = 0, total = 0;
    for (int i = 0; i < count; i++)
        most += wholes[i].job.call_count + 1;
    mf_remote_job *prefixes = MF_NEW_ARRAY(&self->arena, mf_remote_job, most);
    for (whole_job *whole = wholes; whole < wholes + count; whole++) {
        whole->prefixes = prefixes + total;
        for (mf_remote_job job = whole->job; job.call_count >= 0; job.call_count--) {
            if (!mf_is_usual_prefix(job.c, whole->job.call_count, job.call_count))
                continue;
            job.answer = MF_NEW(&self->arena, mf_answer);
            prefixes[total++] = job;
            whole->prefix_count++;
        }
    }
    self->may_join = self->base.can.compiles && self->options->small &&
                     !self->options->runs_each_alone && count > 1;
    bool ran = mf_remote_run_jobs(self, prefixes, total);
    self->may_join = false;
    return ran;
}

static bool run_whole_programs(mf_remote_client *self, const mf_remote_job *jobs, int count) {
    // Only the elements show what a program has written.
    const mf_run_options *asked = self->options;
    mf_run_options with_values = *asked;
    with_values.values = true;
    self->options = &with_values;
    whole_job *wholes = MF_NEW_ARRAY(&self->arena, whole_job, count);
    for (int i = 0; i < count; i++)
        wholes[i] = (whole_job){self, jobs[i]};
    bool ran = run_usual_prefixes(self, wholes, count);
    for (int i = 0; ran && i < count; i++)
        ran = mf_answer_from_prefixes(&self->arena, jobs[i].c, jobs[i].call_count, run_prefix,
                                      &wholes[i], jobs[i].answer);
    self->options = asked;
    return ran;
}

static bool run(mf_backend *backend, const mf_case *const *cases, int count,
                const mf_run_options *options, mf_answer *answers, mf_error *error) {
    mf_remote_client *self = (mf_remote_client *)backend;
    self->options = options;
    self->error = error;
    if (!options->keeps_answers)
        mf_arena_reset(&self->arena);
    mf_remote_job *jobs = MF_NEW_ARRAY(&self->arena, mf_remote_job, count);
    int job_count = 0;
    for (int i = 0; i < count; i++) {
        mf_remote_job job = make_job(self, cases[i], &answers[i]);
        if (mf_remote_inputs_fit(self, job))
            jobs[job_count++] = job;
        else
            mf_remote_fail_job(self, job, MF_TOO_LARGE, "the inputs are too large to allocate");
    }
    bool ran = backend->can.runs_whole_programs ? run_whole_programs(self, jobs, job_count)
                                                : mf_remote_run_jobs(self, jobs, job_count);
    self->is_confirming = false;
    if (!ran)
        return false;
    for (const mf_remote_job *job = jobs; job < jobs + job_count; job++) {
        if (job->call_count < job->c->call_count) {
            const mf_call *call = &job->c->calls[job->call_count];
            mf_remote_append_failure(*job, call->op ? MF_INVALID : MF_UNSUPPORTED, call->misfit);
        }
    }
    return true;
}

static bool supports_listed(mf_backend *backend, const mf_op *op) {
    const mf_remote_op_list *ops = &((mf_remote_client *)backend)->installation->ops;
    return op->index < ops->usable_count && ops->usable[op->index];
}

static bool supports_listed_jagged_or_sparse(mf_backend *backend, const mf_op *op) {
    return mf_op_needs_jagged(op) || mf_op_needs_sparse(op) || supports_listed(backend, op);
}

static void refresh(mf_backend *backend, bool must_be_new) {
    mf_remote_client *self = (mf_remote_client *)backend;
    if (must_be_new)
        mf_remote_child_stop(&self->confirming);
    self->is_confirming = true;
}

static const uint64_t *fingerprints(mf_backend *backend, mf_arena *arena) {
    return mf_remote_fingerprints(((mf_remote_client *)backend)->installation, arena);
}

static json_t *list_statements(mf_backend *backend, json_t *lines) {
    return mf_remote_ask_once(((mf_remote_client *)backend)->installation, "statements", lines);
}

static json_t *diagnose(mf_backend *backend, const mf_case *c, const mf_inquiry *inquiry,
                        const mf_run_options *options) {
    mf_remote_client *self = (mf_remote_client *)backend;
    self->options = options;
    // An inquiry runs real kernels, whichever side it is about.
    if (self->installation->device.type == MF_CPU)
        c = mf_case_on_cpu(&self->arena, c);
    mf_remote_job job = make_job(self, c, NULL);
    if (inquiry->call >= job.call_count || !mf_remote_inputs_fit_in(job, MF_HEAP_BUDGET))
        return NULL;
    job.call_count = inquiry->call + 1;
    return mf_remote_inquire(self, job, inquiry, options);
}

static void close_backend(mf_backend *backend) {
    mf_remote_client *self = (mf_remote_client *)backend;
    if (backend->screen)
        backend->screen->close(backend->screen);
    if (backend->previous_stage)
        backend->previous_stage->close(backend->previous_stage);
    mf_remote_child_stop(&self->searching);
    mf_remote_child_stop(&self->confirming);
    mf_remote_child_stop(&self->diagnosing);
    mf_remote_release(self->installation);
    free(self->known_deaths.items);
    mf_text_free(&self->request);
    mf_text_free(&self->reply);
    mf_arena_free(&self->arena);
    free(self);
}

mf_backend *mf_remote_open(const char *name, const mf_remote_description *description,
                           mf_catalogue *catalogue, mf_error *error) {
    mf_remote_installation *installation =
        mf_remote_acquire(&description->server, description->device, catalogue, error);
    if (!installation)
        return NULL;
    if (description->needs_warm_up &&
        !mf_remote_warm_up(installation, description->role, description->on_warm_up,
                           description->context, error)) {
        mf_remote_release(installation);
        return NULL;
    }
    mf_remote_client *self = mf_calloc(1, sizeof *self);
    self->installation = installation;
    self->role = mf_arena_strdup(&installation->server.arena, description->role);
    self->base = (mf_backend){
        .name = mf_arena_strdup(&installation->server.arena, name),
        .version = installation->ops.version,
        .location = installation->ops.location,
        .is_real = description->has_data,
        .dtypes = MF_DTYPE_BIT(MF_DTYPE_COUNT) - 1,
        .supports = description->takes_jagged_and_sparse ? supports_listed_jagged_or_sparse
                                                         : supports_listed,
        .run = run,
        .refresh = refresh,
        .fingerprints = description->has_fingerprints ? fingerprints : NULL,
        .diagnose = description->diagnoses ? diagnose : NULL,
        .list_statements = description->watches_lines ? list_statements : NULL,
        .close = close_backend,
    };
    return &self->base;
}
