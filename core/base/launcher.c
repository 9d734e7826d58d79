#include "core/base/launcher.h"

#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/base/process.h"

static bool send_number(int socket, int number) {
    return TEMP_FAILURE_RETRY(send(socket, &number, sizeof number, MSG_NOSIGNAL)) == sizeof number;
}

static bool receive_number(int socket, int *number) {
    return TEMP_FAILURE_RETRY(recv(socket, number, sizeof *number, 0)) == sizeof *number;
}

void mf_launcher_start(mf_launcher *launcher, int (*launch)(void *context), void *context) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    malloc_trim(0);
    pid_t pid = mf_fork_child();
    close(ends[pid == 0 ? 0 : 1]);
    if (pid == 0) {
        for (int request; receive_number(ends[1], &request);)
            send_number(ends[1], launch(context));
        _exit(0);
    }
    if (pid < 0)
        close(ends[0]);
    else
        *launcher = (mf_launcher){pid, getpid(), ends[0]};
}

bool mf_launcher_is_running(const mf_launcher *launcher) {
    return launcher->pid && launcher->client == getpid();
}

bool mf_launcher_call(const mf_launcher *launcher, int *result) {
    return send_number(launcher->socket, 0) && receive_number(launcher->socket, result);
}

void mf_launcher_stop(mf_launcher *launcher) {
    if (mf_launcher_is_running(launcher)) {
        kill(launcher->pid, SIGKILL);
        mf_reap(launcher->pid);
    }
    if (launcher->pid)
        close(launcher->socket);
    *launcher = (mf_launcher){0};
}
