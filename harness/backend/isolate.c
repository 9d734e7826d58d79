// Runs an in-process backend in a child. The child writes its answers into memory that it shares
// with the parent at the same address, so nothing has to be serialised.
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/launcher.h"
#include "core/base/memory.h"
#include "core/base/process.h"
#include "harness/backend/crash_site.h"
#include "harness/backend/interpreter.h"

// Address space only: pages are committed as they are written.
#define LARGEST_REGION ((size_t)4 << 30)
#define SMALLEST_REGION ((size_t)32 << 20)

typedef struct {
    mf_arena arena;
    const mf_case *const *cases;
    mf_run_options options;
    mf_answer *answers;
    int count, finished; // cases
    volatile bool ran_out_of_memory;
} shared_state;

typedef struct {
    mf_backend backend;
    mf_backend *inner;
    unsigned char *region;
    size_t region_size;
    pid_t region_owner; // a forked copy of this backend must not write to its parent's region
    mf_launcher launcher;
} isolated_backend;

static void unmap_region(isolated_backend *self) {
    if (self->region)
        munmap(self->region, self->region_size);
    self->region = NULL;
}

static bool map_region(isolated_backend *self, mf_error *error) {
    if (self->region && self->region_owner == getpid())
        return true;
    unmap_region(self);
    for (size_t size = LARGEST_REGION; size >= SMALLEST_REGION; size /= 4) {
        void *region = mmap(NULL, size, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (region != MAP_FAILED) {
            self->region = region;
            self->region_size = size;
            self->region_owner = getpid();
            return true;
        }
    }
    return mf_fail(error, "cannot map memory for %s: %s", self->backend.name, strerror(errno));
}

// Completes the answer that the child was working on when it died.
static void record_death(mf_arena *arena, mf_answer *answer, int wait_status) {
    if (answer->step_count == 0) {
        answer->steps = MF_NEW(arena, mf_step);
        answer->step_count = 1;
    }
    answer->steps[answer->step_count - 1] = (mf_step){
        .status = mf_died_of_deadline(wait_status) ? MF_HANG : MF_CRASH,
        .message = mf_describe_death(arena, wait_status),
    };
}

static _Noreturn void answer_cases(mf_backend *inner, shared_state *shared) {
    mf_flag_out_of_memory(&shared->ran_out_of_memory);
    for (; shared->finished < shared->count; shared->finished++) {
        mf_set_deadline(shared->options.timeout_ms, true);
        mf_interpret(inner, shared->cases[shared->finished], &shared->options, &shared->arena,
                     &shared->answers[shared->finished]);
    }
    _exit(0);
}

// Returns the child's wait status, or minus the errno value of its fork.
static int launch(void *context) {
    isolated_backend *self = context;
    pid_t child = mf_fork_child();
    if (child == 0)
        answer_cases(self->inner, (shared_state *)self->region);
    return child < 0 ? -errno : mf_reap(child);
}

static const mf_case *const *clone_cases(mf_arena *arena, const mf_case *const *cases, int count) {
    const mf_case **clones = MF_NEW_ARRAY(arena, const mf_case *, count);
    for (int i = 0; i < count; i++)
        clones[i] = mf_case_clone(arena, cases[i]);
    return clones;
}

// Runs the unfinished cases until one of them kills the child.
static bool run_child(isolated_backend *self, shared_state *shared, mf_error *error) {
    const char *name = self->backend.name;
    int wait_status;
    if (!mf_launcher_is_running(&self->launcher))
        wait_status = launch(self);
    else if (!mf_launcher_call(&self->launcher, &wait_status))
        return mf_fail(error, "the process that starts %s was killed", name);
    if (wait_status < 0)
        return mf_fail(error, "cannot start a process for %s: %s", name, strerror(-wait_status));
    if (shared->ran_out_of_memory)
        return mf_fail(error, "out of memory while running a case on %s", name);
    if (shared->finished < shared->count)
        record_death(&shared->arena, &shared->answers[shared->finished++], wait_status);
    return true;
}

static bool run_cases(mf_backend *backend, const mf_case *const *cases, int count,
                      const mf_run_options *options, mf_answer *answers, mf_error *error) {
    isolated_backend *self = (isolated_backend *)backend;
    if (!map_region(self, error))
        return false;
    shared_state *shared = (shared_state *)self->region;
    mf_arena arena = shared->arena;
    if (!options->keeps_answers || !arena.fixed) {
        arena = mf_arena_in(self->region, self->region_size);
        mf_arena_alloc(&arena, sizeof *shared);
    }
    if (mf_launcher_is_running(&self->launcher))
        cases = clone_cases(&arena, cases, count);
    mf_answer *results = MF_NEW_ARRAY(&arena, mf_answer, count);
    *shared = (shared_state){arena, cases, *options, results, count};
    while (shared->finished < count) {
        if (!run_child(self, shared, error))
            return false;
    }
    memcpy(answers, results, sizeof *answers * (size_t)count);
    return true;
}

static bool supports(mf_backend *backend, const mf_op *op) {
    mf_backend *inner = ((isolated_backend *)backend)->inner;
    return inner->supports(inner, op);
}

static json_t *diagnose(mf_backend *backend, const mf_case *c, const mf_inquiry *inquiry,
                        const mf_run_options *options) {
    bool is_crash = inquiry->topic == MF_TOPIC_CAUSE && strcmp(inquiry->kind, "crash") == 0;
    return is_crash ? mf_find_crash_site(((isolated_backend *)backend)->inner, c, options) : NULL;
}

static void close_backend(mf_backend *backend) {
    mf_launcher_stop(&((isolated_backend *)backend)->launcher);
    unmap_region((isolated_backend *)backend);
    free(backend);
}

mf_backend *mf_isolate(mf_backend *inner) {
    isolated_backend *self = mf_calloc(1, sizeof *self);
    self->inner = inner;
    self->backend = *inner;
    self->backend.in_process = false;
    self->backend.supports = supports;
    self->backend.run = run_cases;
    self->backend.diagnose = diagnose;
    self->backend.close = close_backend;
    return &self->backend;
}

// A failure to start the launcher is ignored. The backend then forks each child from this process,
// which is slower but gives the same answers.
mf_backend *mf_isolate_while_small(mf_backend *inner) {
    isolated_backend *self = (isolated_backend *)mf_isolate(inner);
    mf_error ignored;
    if (map_region(self, &ignored))
        mf_launcher_start(&self->launcher, launch, self);
    return &self->backend;
}
