#include "harness/campaign/watch.h"

#include "core/base/memory.h"
#include "core/base/process.h"

typedef struct {
    mf_backend backend;
    mf_watch *watch;
    mf_backend *inner, *isolated;
} watched_backend;

static bool run_cases(mf_backend *backend, const mf_case *const *cases, int count,
                      const mf_run_options *options, mf_answer *answers, mf_error *error) {
    watched_backend *self = (watched_backend *)backend;
    mf_watch *watch = self->watch;
    bool isolates = ++watch->board->now.run >= watch->isolate_from;
    if (isolates || watch->times_each_run)
        mf_set_deadline(isolates ? 0 : options->timeout_ms, watch->uses_wall_clock);
    mf_backend *runner = isolates ? self->isolated : self->inner;
    return runner->run(runner, cases, count, options, answers, error);
}

static bool supports(mf_backend *backend, const mf_op *op) {
    mf_backend *inner = ((watched_backend *)backend)->inner;
    return inner->supports(inner, op);
}

mf_backend *mf_watched(mf_watch *watch, mf_backend *inner) {
    if (!inner->in_process)
        return inner;
    watched_backend *self = mf_calloc(1, sizeof *self);
    *self = (watched_backend){*inner, watch, inner, mf_isolate(inner)};
    self->backend.supports = supports;
    self->backend.run = run_cases;
    self->backend.close = NULL;
    return &self->backend;
}
