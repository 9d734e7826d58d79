// Runs an in-process backend in a child. The child writes its answers into memory that it shares
// with the parent at the same address, so nothing has to be serialised.
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/memory.h"
#include "harness/backends/child.h"
#include "harness/backends/interpreter.h"

// Address space only: pages are committed as they are written.
#define LARGEST_REGION ((size_t)4 << 30)
#define SMALLEST_REGION ((size_t)32 << 20)

typedef struct {
    mf_arena arena;
    int finished; // cases
} shared_state;

typedef struct {
    mf_backend backend;
    mf_backend *inner;
    unsigned char *region;
    size_t region_size;
    pid_t region_owner; // a forked copy of this backend must not write to its parent's region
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

static bool run_cases(mf_backend *backend, const mf_case *const *cases, int count,
                      const mf_run_options *options, mf_answer *answers, mf_error *error) {
    isolated_backend *self = (isolated_backend *)backend;
    if (!map_region(self, error))
        return false;
    shared_state *shared = (shared_state *)self->region;
    if (!options->keeps_answers || !shared->arena.fixed) {
        mf_arena arena = mf_arena_in(self->region, self->region_size);
        shared = MF_NEW(&arena, shared_state);
        shared->arena = arena;
    }
    shared->finished = 0;
    mf_answer *results = MF_NEW_ARRAY(&shared->arena, mf_answer, count);
    while (shared->finished < count) {
        pid_t child = mf_fork_child();
        if (child < 0)
            return mf_fail(error, "cannot start a process for %s: %s", backend->name,
                           strerror(errno));
        if (child == 0) {
            for (; shared->finished < count; shared->finished++) {
                mf_set_deadline(options->timeout_ms, true);
                mf_interpret(self->inner, cases[shared->finished], options, &shared->arena,
                             &results[shared->finished]);
            }
            _exit(0);
        }
        int wait_status = mf_reap(child);
        if (shared->finished < count)
            record_death(&shared->arena, &results[shared->finished++], wait_status);
    }
    memcpy(answers, results, sizeof *answers * (size_t)count);
    return true;
}

static bool supports(mf_backend *backend, const mf_op *op) {
    mf_backend *inner = ((isolated_backend *)backend)->inner;
    return inner->supports(inner, op);
}

static void close_backend(mf_backend *backend) {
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
    self->backend.close = close_backend;
    return &self->backend;
}
