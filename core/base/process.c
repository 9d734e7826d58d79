#include "core/base/process.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WALL_CLOCK_FACTOR = 10 };

static void do_nothing(int signal_number) {
    (void)signal_number;
}

// These signals are for the parent to act on. If one killed the child, it would look like a crash
// of the kernel. Unlike SIG_IGN, a handler is not passed on to a program that the child starts.
static void survive_group_signals(void) {
    static const int signals[] = {SIGTERM, SIGHUP, SIGPIPE};
    for (int i = 0; i < MF_COUNT(signals); i++) {
        struct sigaction earlier;
        sigaction(signals[i], NULL, &earlier);
        if (earlier.sa_handler != SIG_IGN || signals[i] == SIGTERM)
            sigaction(signals[i],
                      &(struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_RESTART}, NULL);
    }
    signal(SIGINT, SIG_IGN);
}

pid_t mf_fork_child(void) {
    pid_t parent = getpid();
    fflush(NULL);
    pid_t child = fork();
    if (child != 0)
        return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(STDERR_FILENO, STDOUT_FILENO);
    survive_group_signals();
    // A test runner or a fuzzing engine may have installed handlers, which would keep these signals
    // from ending the child.
    static const int fatal[] = {SIGPROF, SIGALRM, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (int i = 0; i < MF_COUNT(fatal); i++)
        signal(fatal[i], SIG_DFL);
    return 0;
}

static void set_timer(int which, int64_t ms) {
    struct itimerval timer = {.it_value = {.tv_sec = ms / 1000, .tv_usec = ms % 1000 * 1000}};
    setitimer(which, &timer, NULL);
}

void mf_set_deadline(int timeout_ms, bool wall_clock) {
    set_timer(ITIMER_PROF, timeout_ms);
    if (wall_clock)
        set_timer(ITIMER_REAL, (int64_t)timeout_ms * WALL_CLOCK_FACTOR);
}

int mf_reap(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

bool mf_died_of_deadline(int wait_status) {
    return WIFSIGNALED(wait_status) &&
           (WTERMSIG(wait_status) == SIGPROF || WTERMSIG(wait_status) == SIGALRM);
}

const char *mf_describe_death(mf_arena *arena, int wait_status) {
    if (mf_died_of_deadline(wait_status))
        return "passed its time limit";
    if (WIFSIGNALED(wait_status))
        return mf_arena_printf(arena, "killed by signal %d (%s)", WTERMSIG(wait_status),
                               strsignal(WTERMSIG(wait_status)));
    return mf_arena_printf(arena, "exited with status %d", WEXITSTATUS(wait_status));
}
