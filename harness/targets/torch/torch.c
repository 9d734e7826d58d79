// Sends cases to a Python child in batches, and finds out which one is to blame when it dies.
#include "harness/targets/torch/torch.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "core/base/process.h"
#include "core/case/device.h"
#include "core/case/on_cpu.h"
#include "core/case/storages.h"
#include "core/tensor/jagged.h"
#include "harness/backend/worker/child.h"
#include "harness/backend/worker/reply.h"
#include "harness/targets/torch/installation.h"

enum {
    MAX_BATCH = 256,
    MAX_ATTEMPTS = 5, // at a case or a batch whose child is killed from outside
    // A case that sleeps uses no CPU time. It has this many times its limit by the wall clock.
    WALL_CLOCK_FACTOR = 10,
    WALL_CLOCK_GRACE_MS = 2000,
    // Eager takes microseconds on a generated case, so this part of the limit tells a suspect.
    HASTE = 10,
};

static const mf_torch_limits small_limits = {.max_elements = 1 << 16, .memory = 64 << 20};
// The worker keeps copies of operands, to see what a call writes.
static const mf_torch_limits full_limits = {.max_elements = MF_MAX_ELEMENTS,
                                            .memory = 3 * MF_HEAP_BUDGET};

// An op that has ended a child in this way when it ran alone.
typedef struct {
    const mf_op *op;
    mf_torch_outcome outcome;
} conviction;

typedef struct torch_backend {
    mf_backend base;
    mf_torch_installation *installation;
    // The usual child gets faster as it runs, and is kept while the fresh one confirms findings.
    mf_torch_child usual, fresh, *child;
    struct {
        conviction *items;
        int count, capacity;
    } convictions;
    mf_arena arena; // the answers of the last run
    mf_text request, reply;
    const mf_run_options *options; // of the current run
    mf_error *error;
} torch_backend;

// Runs jobs in the current child, and fills their answers if it replies.
static bool attempt(torch_backend *self, const mf_torch_job *jobs, int count,
                    mf_torch_limits limits, mf_torch_exchange *exchange) {
    mf_torch_server *server = &self->installation->server;
    mf_torch_write_request(&self->request, jobs, count, self->options, limits, self->base.is_real);
    int64_t patience = limits.cpu_ms ? WALL_CLOCK_FACTOR * limits.cpu_ms + WALL_CLOCK_GRACE_MS : 0;
    for (int tries = 1;; tries++) {
        if (!mf_torch_child_start(self->child, server, self->base.name, self->error))
            return false;
        *exchange = mf_torch_child_ask(self->child, &self->request, &self->reply, patience);
        bool from_outside =
            exchange->outcome == MF_TORCH_VANISHED || exchange->outcome == MF_TORCH_KILLED;
        if (!from_outside || tries == MAX_ATTEMPTS)
            break;
    }
    if (exchange->outcome == MF_TORCH_VANISHED || exchange->outcome == MF_TORCH_STALLED)
        return mf_torch_child_explain(server, exchange->outcome, self->error);
    if (exchange->outcome == MF_TORCH_REPLIED &&
        !mf_torch_read_reply(&self->arena, &self->reply, jobs, count, self->base.is_real)) {
        // A kernel may have overwritten the worker's memory.
        exchange->outcome = MF_TORCH_FAILED;
        exchange->last = (mf_torch_progress){count / 2, 0, MF_TORCH_UNSET};
        mf_torch_child_stop(self->child);
    }
    return true;
}

// Ends an answer whose calls were all accepted with a step for the next call.
static void append_step(mf_torch_job job, mf_status status, const char *message) {
    for (mf_answer *answer = job.answer; answer; answer = (mf_answer *)answer->cached) {
        int count = answer->step_count;
        if (count < job.c->call_count && (count == 0 || answer->steps[count - 1].status == MF_OK))
            answer->steps[answer->step_count++] = (mf_step){.status = status, .message = message};
    }
}

static void end_at_first_call(torch_backend *self, mf_torch_job job, mf_status status,
                              const char *message) {
    *job.answer = (mf_answer){.steps = MF_NEW(&self->arena, mf_step), .step_count = 1};
    job.answer->steps[0] = (mf_step){.status = status, .message = message};
}

static const char *describe_death(torch_backend *self, mf_torch_exchange exchange) {
    if (exchange.outcome == MF_TORCH_TIMED_OUT)
        return mf_arena_printf(&self->arena, "no answer within %d ms", self->options->timeout_ms);
    return mf_describe_death(&self->arena, exchange.last.wait_status);
}

static mf_torch_limits usual_limits(const torch_backend *self) {
    mf_torch_limits limits = self->options->small ? small_limits : full_limits;
    limits.cpu_ms = mf_max(0, self->options->timeout_ms);
    if (self->options->small && self->base.is_real)
        limits.cpu_ms = (limits.cpu_ms + HASTE - 1) / HASTE;
    // A device's driver maps far more than any case needs.
    if (self->installation->device.type != MF_CPU)
        limits.memory = 0;
    // Probing takes a fork, which only the confirmation of a finding is worth.
    limits.may_probe = self->child == &self->fresh;
    return limits;
}

// A worker that fails on an empty case would get every op blamed.
static bool check_worker(torch_backend *self, mf_torch_limits limits) {
    enum { SHORTEST_LIMIT_MS = 1000 };
    mf_torch_exchange exchange;
    mf_torch_job job = {&(mf_case){0}, .answer = &(mf_answer){0}};
    limits.cpu_ms = mf_max(limits.cpu_ms, SHORTEST_LIMIT_MS);
    return attempt(self, &job, 1, limits, &exchange) &&
           (exchange.outcome == MF_TORCH_REPLIED ||
            mf_torch_child_explain(&self->installation->server, exchange.outcome, self->error));
}

static mf_status status_of_death(mf_torch_exchange exchange) {
    return exchange.outcome == MF_TORCH_TIMED_OUT ? MF_HANG : MF_CRASH;
}

static bool is_convicted(const torch_backend *self, const mf_op *op, mf_torch_outcome outcome) {
    for (int i = 0; i < self->convictions.count; i++) {
        if (self->convictions.items[i].op == op && self->convictions.items[i].outcome == outcome)
            return true;
    }
    return false;
}

// Runs a case that a child died in, in the next child and with more memory and time: the cause may
// have been an earlier case, a limit, or a slow import on first use.
static bool run_suspect(torch_backend *self, mf_torch_job job) {
    mf_torch_limits limits = usual_limits(self);
    limits.memory = limits.memory ? mf_max(limits.memory, MF_HEAP_BUDGET) : 0;
    limits.cpu_ms = mf_max(2 * limits.cpu_ms, self->options->timeout_ms);
    mf_torch_exchange exchange;
    if (!attempt(self, &job, 1, limits, &exchange))
        return false;
    if (exchange.outcome == MF_TORCH_REPLIED)
        return true;
    if (!check_worker(self, limits))
        return false;
    // No script could show this to be a fault of the op, so the case counts as beyond our limits.
    if (exchange.outcome == MF_TORCH_FAILED) {
        end_at_first_call(self, job, MF_TOO_LARGE, "the PyTorch worker sent no readable reply");
        return true;
    }

    const mf_op *op = job.call_count == 1 ? job.c->calls[0].op : NULL;
    if (op && !is_convicted(self, op, exchange.outcome))
        *MF_PUSH(&self->convictions) = (conviction){op, exchange.outcome};
    mf_status status = status_of_death(exchange);
    job.call_count = (int)mf_min(exchange.last.call, job.call_count - 1);
    if (job.call_count <= 0) {
        end_at_first_call(self, job, status, describe_death(self, exchange));
        return true;
    }
    // The answers to the calls before the fatal one died with the child.
    if (!run_suspect(self, job))
        return false;
    append_step(job, status, describe_death(self, exchange));
    return true;
}

// A search meets the same death again and again, and a second trial costs a fork each time. Only
// what is confirmed becomes a finding, and that always has one.
static bool settle_death(torch_backend *self, mf_torch_job job, mf_torch_exchange exchange) {
    bool is_search = self->options->small && self->child == &self->usual;
    if (!is_search || job.call_count != 1 ||
        !is_convicted(self, job.c->calls[0].op, exchange.outcome))
        return run_suspect(self, job);
    end_at_first_call(self, job, status_of_death(exchange), describe_death(self, exchange));
    return true;
}

static bool run_jobs(torch_backend *self, const mf_torch_job *jobs, int count) {
    while (count > 0) {
        mf_torch_exchange exchange;
        int done = (int)mf_min(count, MAX_BATCH);
        if (!attempt(self, jobs, done, usual_limits(self), &exchange))
            return false;
        if (exchange.outcome != MF_TORCH_REPLIED) {
            int suspect = (int)mf_max(0, mf_min(exchange.last.case_index, done - 1));
            if (!settle_death(self, jobs[suspect], exchange) || !run_jobs(self, jobs, suspect))
                return false;
            done = suspect + 1;
        }
        jobs += done;
        count -= done;
    }
    return true;
}

static bool inputs_fit(const torch_backend *self, mf_torch_job job) {
    int64_t left = self->options->small ? small_limits.memory / 4 : MF_HEAP_BUDGET;
    for (int i = 0; self->base.is_real && left >= 0 && i < job.c->input_count; i++)
        left -= job.storage_sizes[i];
    return left >= 0;
}

static int bound_call_count(const mf_case *c) {
    int count = 0;
    while (count < c->call_count && !c->calls[count].misfit)
        count++;
    return count;
}

static mf_torch_job make_job(torch_backend *self, const mf_case *c, mf_answer *answer) {
    if (self->installation->device.type != MF_CPU) {
        mf_case *moved = mf_case_clone(&self->arena, c);
        mf_case_move_to(moved, self->installation->device);
        c = moved;
    } else if (self->base.is_real) {
        c = mf_case_on_cpu(&self->arena, c);
    }
    return (mf_torch_job){c, bound_call_count(c), mf_storage_sizes(&self->arena, c), answer};
}

static bool run(mf_backend *backend, const mf_case *const *cases, int count,
                const mf_run_options *options, mf_answer *answers, mf_error *error) {
    torch_backend *self = (torch_backend *)backend;
    self->options = options;
    self->error = error;
    if (!options->keeps_answers)
        mf_arena_reset(&self->arena);
    mf_torch_job *jobs = MF_NEW_ARRAY(&self->arena, mf_torch_job, count);
    int job_count = 0;
    for (int i = 0; i < count; i++) {
        mf_torch_job job = make_job(self, cases[i], &answers[i]);
        if (inputs_fit(self, job))
            jobs[job_count++] = job;
        else
            end_at_first_call(self, job, MF_TOO_LARGE, "the inputs are too large to allocate");
    }
    bool ran = run_jobs(self, jobs, job_count);
    self->child = &self->usual;
    if (!ran)
        return false;
    for (const mf_torch_job *job = jobs; job < jobs + job_count; job++) {
        if (job->call_count < job->c->call_count) {
            const mf_call *call = &job->c->calls[job->call_count];
            append_step(*job, call->op ? MF_INVALID : MF_UNSUPPORTED, call->misfit);
        }
    }
    return true;
}

static bool supports(mf_backend *backend, const mf_op *op) {
    const mf_torch_installation *installation = ((torch_backend *)backend)->installation;
    return mf_op_needs_jagged(op) ||
           (op->index < installation->ops.usable_count && installation->ops.usable[op->index]);
}

static void refresh(mf_backend *backend, bool must_be_new) {
    torch_backend *self = (torch_backend *)backend;
    if (must_be_new)
        mf_torch_child_stop(&self->fresh);
    self->child = &self->fresh;
}

static void close_backend(mf_backend *backend) {
    torch_backend *self = (torch_backend *)backend;
    mf_torch_child_stop(&self->usual);
    mf_torch_child_stop(&self->fresh);
    mf_torch_release(self->installation);
    free(self->convictions.items);
    mf_text_free(&self->request);
    mf_text_free(&self->reply);
    mf_arena_free(&self->arena);
    free(self);
}

mf_backend *mf_torch_backend(const char *name, const mf_backend_options *options,
                             mf_catalogue *catalogue, mf_error *error) {
    mf_torch_installation *installation = mf_torch_acquire(options, catalogue, error);
    if (!installation)
        return NULL;
    torch_backend *self = mf_calloc(1, sizeof *self);
    self->installation = installation;
    self->child = &self->usual;
    self->base = (mf_backend){
        .name = mf_arena_strdup(&installation->server.arena, name),
        .version = installation->ops.version,
        .is_real = strcmp(name, "torch-eager") == 0,
        .dtypes = MF_DTYPE_BIT(MF_DTYPE_COUNT) - 1,
        .supports = supports,
        .run = run,
        .refresh = refresh,
        .close = close_backend,
    };
    return &self->base;
}
