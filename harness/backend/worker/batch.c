#include "harness/backend/worker/batch.h"

#include "core/base/memory.h"
#include "core/base/process.h"
#include "core/case/on_cpu.h"
#include "harness/backend/worker/reply.h"

enum {
    MAX_BATCH = 256,
    MAX_ATTEMPTS = 5, // at a case or a batch whose child is killed from outside
    // A case that sleeps uses no CPU time. It has this many times its limit by the wall clock.
    WALL_CLOCK_FACTOR = 10,
    WALL_CLOCK_GRACE_MS = 2000,
    // Real kernels take microseconds on a generated case, so its first run gets only this fraction
    // of the time limit. One that needs more is run again with all of it. A compiler gets all of it
    // from the start.
    FIRST_TIMEOUT_DIVISOR = 10,
    CALLS_PER_EXTRA_TIMEOUT = 20, // a long program takes long to compile
    // Extra time for an accelerator's driver and libraries, which load each kernel on first use.
    ACCELERATOR_TIMEOUT_MS = 10000,
};

static const mf_remote_limits small_limits = {.max_elements = 1 << 16, .memory = 64 << 20};
// A worker needs room for copies of the operands, to see what a call writes.
static const mf_remote_limits full_limits = {.max_elements = MF_MAX_ELEMENTS,
                                             .memory = 3 * MF_HEAP_BUDGET};

static int64_t extra_timeout_ms(const mf_remote_client *self, const mf_remote_job *jobs,
                                int count) {
    int64_t longest = 0;
    for (int i = 0; i < count; i++)
        longest = mf_max(longest, jobs[i].call_count);
    return self->base.can.extra_timeout_ms * (1 + longest / CALLS_PER_EXTRA_TIMEOUT) +
           (mf_is_accelerator(self->installation->device) ? ACCELERATOR_TIMEOUT_MS : 0);
}

// Runs jobs in the current child, and fills their answers if it replies.
static bool attempt(mf_remote_client *self, const mf_remote_job *jobs, int count,
                    mf_remote_limits limits, mf_remote_exchange *exchange) {
    mf_remote_server *server = &self->installation->server;
    mf_remote_child *child = self->is_confirming ? &self->confirming : &self->searching;
    if (limits.cpu_ms)
        limits.cpu_ms += extra_timeout_ms(self, jobs, count);
    limits.may_join = self->may_join;
    mf_remote_write_request(&self->request, jobs, count, self->options, limits, self->base.is_real);
    int64_t timeout_ms =
        limits.cpu_ms ? WALL_CLOCK_FACTOR * limits.cpu_ms + WALL_CLOCK_GRACE_MS : 0;
    for (int tries = 1;; tries++) {
        if (!mf_remote_child_start(child, server, self->role, self->error))
            return false;
        *exchange = mf_remote_child_ask(child, &self->request, &self->reply, timeout_ms);
        bool from_outside =
            exchange->outcome == MF_REMOTE_VANISHED || exchange->outcome == MF_REMOTE_KILLED;
        if (!from_outside || tries == MAX_ATTEMPTS)
            break;
    }
    if (exchange->outcome == MF_REMOTE_VANISHED || exchange->outcome == MF_REMOTE_STALLED)
        return mf_remote_child_explain(server, exchange->outcome, self->error);
    if (exchange->outcome == MF_REMOTE_REPLIED &&
        !mf_remote_read_reply(&self->arena, &self->reply, jobs, count, self->base.is_real,
                              self->options->lines)) {
        // A kernel may have overwritten the worker's memory. Suspecting the middle case bisects.
        exchange->outcome = MF_REMOTE_FAILED;
        exchange->last = (mf_remote_progress){count / 2, 0, MF_REMOTE_UNSET};
        mf_remote_child_stop(child);
    }
    return true;
}

void mf_remote_append_failure(mf_remote_job job, mf_status status, const char *message) {
    for (mf_answer *answer = job.answer; answer; answer = (mf_answer *)answer->cached) {
        int count = answer->step_count;
        if (count < job.c->call_count && (count == 0 || answer->steps[count - 1].status == MF_OK))
            answer->steps[answer->step_count++] = (mf_step){.status = status, .message = message};
    }
}

void mf_remote_fail_job(mf_remote_client *self, mf_remote_job job, mf_status status,
                        const char *message) {
    *job.answer = (mf_answer){.steps = MF_NEW(&self->arena, mf_step), .step_count = 1};
    job.answer->steps[0] = (mf_step){.status = status, .message = message};
}

static const char *describe_death(mf_remote_client *self, mf_remote_exchange exchange) {
    if (exchange.outcome == MF_REMOTE_TIMED_OUT)
        return mf_arena_printf(&self->arena, "no answer within %d ms",
                               self->options->timeout_ms + self->base.can.extra_timeout_ms);
    return mf_describe_death(&self->arena, exchange.last.wait_status);
}

static mf_remote_limits first_limits(const mf_remote_client *self) {
    mf_remote_limits limits = self->options->small ? small_limits : full_limits;
    limits.cpu_ms = mf_max(0, self->options->timeout_ms);
    if (self->options->small && self->base.is_real && !self->base.can.rewrites_calls &&
        !self->base.can.runs_whole_programs && !self->options->expects_death)
        limits.cpu_ms = (limits.cpu_ms + FIRST_TIMEOUT_DIVISOR - 1) / FIRST_TIMEOUT_DIVISOR;
    // A compiler's own needs count too, and the programs that it starts inherit the limit.
    if (self->base.can.runs_whole_programs)
        limits.memory = full_limits.memory;
    // A device's driver maps far more memory than any case needs.
    if (self->installation->device.type != MF_CPU)
        limits.memory = 0;
    limits.device = self->installation->device;
    // Probing costs a fork, which is too slow for the search. No fork can use an accelerator.
    limits.may_probe = self->is_confirming && !mf_is_accelerator(limits.device);
    return limits;
}

// Checks that the worker can answer an empty case. If it cannot, every op would get the blame.
static bool check_worker(mf_remote_client *self, mf_remote_limits limits) {
    enum { SHORTEST_LIMIT_MS = 1000 };
    mf_remote_exchange exchange;
    mf_remote_job job = {&(mf_case){0}, .answer = &(mf_answer){0}};
    limits.cpu_ms = mf_max(limits.cpu_ms, SHORTEST_LIMIT_MS);
    return attempt(self, &job, 1, limits, &exchange) &&
           (exchange.outcome == MF_REMOTE_REPLIED ||
            mf_remote_child_explain(&self->installation->server, exchange.outcome, self->error));
}

static mf_status status_of_death(mf_remote_exchange exchange) {
    return exchange.outcome == MF_REMOTE_TIMED_OUT ? MF_HANG : MF_CRASH;
}

static bool is_known_death(const mf_remote_client *self, const mf_op *op,
                           mf_remote_outcome outcome) {
    for (int i = 0; i < self->known_deaths.count; i++) {
        const mf_remote_death *death = &self->known_deaths.items[i];
        if (death->op == op && death->outcome == outcome)
            return true;
    }
    return false;
}

// Runs a case that a child died in, in a new child and with more memory and time: the cause may
// have been an earlier case, a limit, or slow loading on first use.
static bool rerun_alone(mf_remote_client *self, mf_remote_job job) {
    mf_remote_limits limits = first_limits(self);
    limits.memory = limits.memory ? mf_max(limits.memory, MF_HEAP_BUDGET) : 0;
    limits.cpu_ms = mf_max(2 * limits.cpu_ms, self->options->timeout_ms);
    mf_remote_exchange exchange;
    if (!attempt(self, &job, 1, limits, &exchange))
        return false;
    if (exchange.outcome == MF_REMOTE_REPLIED)
        return true;
    if (!check_worker(self, limits))
        return false;
    // No reproducer could show this to be a fault of the op, so the failure counts as our own.
    if (exchange.outcome == MF_REMOTE_FAILED) {
        mf_remote_fail_job(self, job, MF_OWN_FAILURE,
                           mf_arena_printf(&self->arena, "the %s sent no readable reply",
                                           self->installation->server.command.title));
        return true;
    }

    const mf_op *op = job.call_count == 1 ? job.c->calls[0].op : NULL;
    if (op && !is_known_death(self, op, exchange.outcome))
        *MF_PUSH(&self->known_deaths) = (mf_remote_death){op, exchange.outcome};
    mf_status status = status_of_death(exchange);
    job.call_count = (int)mf_min(exchange.last.call, job.call_count - 1);
    if (job.call_count <= 0) {
        mf_remote_fail_job(self, job, status, describe_death(self, exchange));
        return true;
    }
    // The answers to the calls before the fatal one were lost with the child.
    if (!rerun_alone(self, job))
        return false;
    mf_remote_append_failure(job, status, describe_death(self, exchange));
    return true;
}

// A search meets the same death many times, and each rerun costs a fork, so it skips the rerun of
// a known one. That makes no false finding, because confirming a finding never skips it.
// A replay skips it too, for a death that was confirmed when it was stored.
static bool answer_fatal_job(mf_remote_client *self, mf_remote_job job,
                             mf_remote_exchange exchange) {
    bool is_search = self->options->small && !self->is_confirming && !self->may_join;
    bool is_death = exchange.outcome != MF_REMOTE_FAILED;
    if (job.call_count != 1 || !is_death ||
        !(self->options->expects_death ||
          (is_search && is_known_death(self, job.c->calls[0].op, exchange.outcome))))
        return rerun_alone(self, job);
    mf_remote_fail_job(self, job, status_of_death(exchange), describe_death(self, exchange));
    return true;
}

bool mf_remote_run_jobs(mf_remote_client *self, const mf_remote_job *jobs, int count) {
    while (count > 0) {
        mf_remote_exchange exchange;
        int done = (int)mf_min(count, MAX_BATCH);
        if (!attempt(self, jobs, done, first_limits(self), &exchange))
            return false;
        if (exchange.outcome != MF_REMOTE_REPLIED) {
            int suspect = (int)mf_max(0, mf_min(exchange.last.case_index, done - 1));
            if (!answer_fatal_job(self, jobs[suspect], exchange) ||
                !mf_remote_run_jobs(self, jobs, suspect))
                return false;
            done = suspect + 1;
        }
        jobs += done;
        count -= done;
    }
    return true;
}

bool mf_remote_inputs_fit_in(mf_remote_job job, int64_t bytes) {
    for (int i = 0; bytes >= 0 && i < job.c->input_count; i++)
        bytes -= job.storage_sizes[i];
    return bytes >= 0;
}

bool mf_remote_inputs_fit(const mf_remote_client *self, mf_remote_job job) {
    return !self->base.is_real ||
           mf_remote_inputs_fit_in(job,
                                   self->options->small ? small_limits.memory / 4 : MF_HEAP_BUDGET);
}
