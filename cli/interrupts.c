#include "cli/interrupts.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "core/base/memory.h"

static const int caught[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
static struct sigaction earlier[MF_COUNT(caught)];
static bool is_catching;
static volatile sig_atomic_t interrupted;

// SIGPIPE is caught rather than ignored, because programs that we start would ignore it too.
static void note_signal(int signal_number) {
    if (signal_number != SIGPIPE)
        interrupted = 1;
}

// Otherwise the next file or socket to be opened would get the progress lines.
static void fill_closed_stderr(void) {
    int null = fcntl(STDERR_FILENO, F_GETFD) < 0 ? open("/dev/null", O_WRONLY) : -1;
    if (null < 0 || null == STDERR_FILENO)
        return;
    dup2(null, STDERR_FILENO);
    close(null);
}

volatile sig_atomic_t *mf_catch_interrupts(void) {
    if (is_catching)
        return &interrupted;
    fill_closed_stderr();
    interrupted = 0;
    is_catching = true;
    for (int i = 0; i < MF_COUNT(caught); i++) {
        sigaction(caught[i], NULL, &earlier[i]);
        if (caught[i] == SIGHUP && earlier[i].sa_handler == SIG_IGN)
            continue; // as under nohup
        // A batch system or `timeout` sends SIGTERM twice, to the process and to its group.
        struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
        if (caught[i] == SIGINT)
            action.sa_flags |= (int)SA_RESETHAND;
        sigaction(caught[i], &action, NULL);
    }
    return &interrupted;
}

// A terminal that has hung up also reports POLLHUP. Whether that ends the run is up to SIGHUP.
void mf_check_output_pipe(void) {
    struct pollfd output = {.fd = STDOUT_FILENO};
    if (poll(&output, 1, 0) > 0 && output.revents == POLLERR)
        interrupted = 1;
}

void mf_release_interrupts(void) {
    for (int i = 0; is_catching && i < MF_COUNT(caught); i++)
        sigaction(caught[i], &earlier[i], NULL);
    is_catching = false;
}
