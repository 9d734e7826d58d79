#include "harness/backend/crash_site.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/process.h"
#include "harness/backend/interpreter.h"

enum { MOST_FRAMES = 64, LONGEST_OUTPUT = 1500 };

typedef struct {
    void *frames[MOST_FRAMES];
    int count;
} stack_trace;

static stack_trace *shared_trace; // a handler takes no argument

static void record_stack(int signal_number) {
    // This process is dying, and `backtrace` has been called once, so it allocates nothing.
    shared_trace->count = backtrace(shared_trace->frames, MOST_FRAMES);
    raise(signal_number);
}

static _Noreturn void run_watched(mf_backend *backend, const mf_case *c,
                                  const mf_run_options *options, int output) {
    static const int signals[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV};
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    setvbuf(stdout, NULL, _IONBF, 0);
    backtrace(shared_trace->frames, 1);
    for (int i = 0; i < MF_COUNT(signals); i++)
        sigaction(signals[i],
                  &(struct sigaction){.sa_handler = record_stack, .sa_flags = SA_RESETHAND}, NULL);
    mf_set_deadline(options->timeout_ms, true);
    mf_interpret(backend, c, options, &(mf_arena){0}, &(mf_answer){0});
    shared_trace->count = -1;
    _exit(0);
}

// Returns the innermost library on the stack that is not a language runtime, whose faults are its
// caller's. The frames before the first one in the C library are the signal handler's. The child
// was a fork, so its addresses are valid in this process too.
static const char *library_at_fault(const stack_trace *trace) {
    static const char *const runtimes[] = {"libc.",  "libc-",     "libm.",
                                           "libgcc", "libstdc++", "libc++"};
    bool is_past_handler = false;
    for (int i = 0; i < trace->count; i++) {
        Dl_info info;
        const char *name = dladdr(trace->frames[i], &info) ? basename(info.dli_fname) : "";
        bool is_runtime = false;
        for (int k = 0; k < MF_COUNT(runtimes); k++)
            is_runtime |= mf_starts_with(name, runtimes[k]);
        if (is_past_handler && !is_runtime && *name)
            return name;
        is_past_handler |= is_runtime;
    }
    return NULL;
}

static json_t *last_output(int output) {
    char tail[LONGEST_OUTPUT + 1] = "";
    off_t from = mf_max(0, lseek(output, 0, SEEK_END) - LONGEST_OUTPUT);
    return mf_json_string(pread(output, tail, LONGEST_OUTPUT, from) > 0 ? tail : "");
}

json_t *mf_find_crash_site(mf_backend *backend, const mf_case *c, const mf_run_options *options) {
    stack_trace *trace =
        mmap(NULL, sizeof *trace, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (trace == MAP_FAILED)
        return NULL;
    int output = memfd_create("metafuzz.output", MFD_CLOEXEC);
    pid_t child = output < 0 ? -1 : mf_fork_child();
    if (child == 0) {
        shared_trace = trace;
        run_watched(backend, c, options, output);
    }
    json_t *reply = NULL;
    if (child > 0 && !mf_died_of_deadline(mf_reap(child)) && trace->count >= 0)
        reply = json_pack("{so so}", "library", mf_json_string(library_at_fault(trace)), "output",
                          last_output(output));
    if (output >= 0)
        close(output);
    munmap(trace, sizeof *trace);
    return reply;
}
