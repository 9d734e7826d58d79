#include "harness/targets/plugin/aborts.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>

#include "core/base/fatal.h"

static _Thread_local sigjmp_buf *escape;
static const mf_plugin_frame *running;
static struct sigaction usual_action;
// A kernel would print for each of millions of refusals, so its stderr goes here while it runs.
static char written[4096];
static FILE *capture;

// Whether abort() was called from inside the C library, as malloc does on a damaged heap.
static bool is_aborted_by_libc(void) {
    void *frames[16];
    int count = backtrace(frames, MF_COUNT(frames));
    Dl_info callee, caller;
    for (int i = 0; i + 1 < count; i++) {
        if (dladdr(frames[i], &callee) && callee.dli_sname &&
            strcmp(callee.dli_sname, "abort") == 0)
            return dladdr(frames[i + 1], &caller) && caller.dli_fbase == callee.dli_fbase;
    }
    return false;
}

// A failed assert aborts from the C library too, but it writes through stderr first.
// NOLINTBEGIN(bugprone-signal-handler): abort() raises this signal at a known point of one thread.
static void on_abort(int number) {
    if (escape && (running->refusal != METAFUZZ_OK || ftell(capture) > 0 || !is_aborted_by_libc()))
        siglongjmp(*escape, 1);
    sigaction(number, &usual_action, NULL);
    raise(number);
}
// NOLINTEND(bugprone-signal-handler)

static bool run_until_abort(mf_plugin_frame *self, metafuzz_status *status) {
    sigjmp_buf here;
    if (sigsetjmp(here, 0)) {
        escape = NULL;
        return false;
    }
    escape = &here;
    running = self;
    *status = self->op->kernel(&self->call);
    escape = NULL;
    return true;
}

static void open_capture(void) {
    capture = fmemopen(written, sizeof written - 1, "w");
    if (!capture)
        mf_out_of_memory();
    setvbuf(capture, NULL, _IONBF, 0);
    // Its first call loads a library, which a handler must not do on a damaged heap.
    backtrace(&(void *){NULL}, 1);
}

bool mf_run_catching_aborts(mf_plugin_frame *self, metafuzz_status *status, const char **message) {
    if (!capture)
        open_capture();
    rewind(capture);
    FILE *usual_stderr = stderr;
    stderr = capture;
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_abort, .sa_flags = SA_NODEFER},
              &usual_action);
    bool has_returned = run_until_abort(self, status);
    sigaction(SIGABRT, &usual_action, NULL);
    stderr = usual_stderr;
    size_t length = (size_t)mf_max(0, ftell(capture));
    if (has_returned && length > 0)
        fwrite(written, 1, length, stderr);
    while (length > 0 && written[length - 1] == '\n')
        length--;
    written[length] = '\0';
    *message = written;
    return has_returned;
}
