#include "harness/campaign/watchdog.h"

#include "core/base/memory.h"
#include "core/base/process.h"

typedef struct {
    mf_backend backend;
    mf_watchdog *watchdog;
    mf_backend *inner, *isolated;
} watched_backend;

static bool run_cases(mf_backend *backend, const mf_case *const *cases, int count,
                      const mf_run_options *options, mf_answer *answers, mf_error *error) {
    watched_backend *self = (watched_backend *)backend;
    mf_watchdog *watchdog = self->watchdog;
    bool isolates = ++watchdog->page->now.run >= watchdog->isolate_from;
    if (isolates || watchdog->times_each_run)
        mf_set_deadline(isolates ? 0 : options->timeout_ms, watchdog->uses_wall_clock);
    mf_backend *runner = isolates ? self->isolated : self->inner;
    return runner->run(runner, cases, count, options, answers, error);
}

static bool supports(mf_backend *backend, const mf_op *op) {
    mf_backend *inner = ((watched_backend *)backend)->inner;
    return inner->supports(inner, op);
}

static json_t *diagnose(mf_backend *backend, const mf_case *c, const mf_inquiry *inquiry,
                        const mf_run_options *options) {
    watched_backend *self = (watched_backend *)backend;
    if (inquiry->dies)
        mf_set_deadline(0, self->watchdog->uses_wall_clock);
    return self->isolated->diagnose(self->isolated, c, inquiry, options);
}

mf_backend *mf_watched(mf_watchdog *watchdog, mf_backend *inner) {
    if (!inner->in_process)
        return inner;
    watched_backend *self = mf_calloc(1, sizeof *self);
    *self = (watched_backend){*inner, watchdog, inner, mf_isolate(inner)};
    self->backend.supports = supports;
    self->backend.run = run_cases;
    self->backend.diagnose = diagnose;
    self->backend.close = NULL;
    return &self->backend;
}
