#include "harness/backend/worker/server.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/process.h"

enum { EXIT_TIMEOUT_MS = 2000, LOG_TAIL = 1500 };

void mf_remote_server_init(mf_remote_server *server, const mf_remote_command *command) {
    *server = (mf_remote_server){.command = *command, .control = -1, .log = -1};
    const char **arguments = MF_NEW_ARRAY(&server->arena, const char *, command->argument_count);
    for (int i = 0; i < command->argument_count; i++)
        arguments[i] = mf_arena_strdup(&server->arena, command->arguments[i]);
    server->command.arguments = arguments;
    server->command.program = mf_arena_strdup(&server->arena, command->program);
    if (command->is_lent)
        server->control = fcntl(command->lent_control, F_DUPFD_CLOEXEC, 0);
}

// The server has a session of its own, so that Ctrl-C reaches only metafuzz. It dies with metafuzz.
static _Noreturn void become_server(const mf_remote_server *server, int control) {
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (const mf_remote_variable *each = server->command.environment; each && each->name; each++)
        setenv(each->name, each->value, 1);

    dup2(server->log, STDOUT_FILENO);
    dup2(server->log, STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    if (getppid() != server->starter)
        _exit(EXIT_FAILURE);
    server->command.exec(&server->command, control);
    _exit(EXIT_FAILURE);
}

static void stop(mf_remote_server *server) {
    if (server->pid > 0 && server->starter == getpid()) {
        // The server reaps its children and exits. The signal ends whatever else it has started.
        shutdown(server->control, SHUT_WR);
        poll(&(struct pollfd){.fd = server->control, .events = POLLIN}, 1, EXIT_TIMEOUT_MS);
        kill(-server->pid, SIGKILL);
        mf_reap(server->pid);
    }
    if (server->control >= 0)
        close(server->control);
    if (server->log >= 0)
        close(server->log);
    server->pid = 0;
    server->control = server->log = -1;
}

static bool start(mf_remote_server *server, mf_error *error) {
    int ends[2];
    server->log = memfd_create("metafuzz.log", MFD_CLOEXEC);
    if (server->log < 0 || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return mf_fail(error, "Cannot start %s: %s.", server->command.runtime, strerror(errno));
    server->control = ends[0];
    server->starter = getpid();
    pid_t pid = fork();
    if (pid == 0)
        become_server(server, ends[1]);
    int cause = errno;
    close(ends[1]);
    if (pid < 0)
        return mf_fail(error, "Cannot start %s: %s.", server->command.runtime, strerror(cause));
    server->pid = pid;
    return true;
}

static bool send_request(const mf_remote_server *server, const char *role, int channel, int page) {
    const int descriptors[] = {channel, page};
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof descriptors)] = {0};
    struct msghdr message = {
        .msg_iov = &(struct iovec){(char *)role, strlen(role)},
        .msg_iovlen = 1,
        .msg_control = control,
        .msg_controllen = sizeof control,
    };
    struct cmsghdr *header = CMSG_FIRSTHDR(&message);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    header->cmsg_len = CMSG_LEN(sizeof descriptors);
    memcpy(CMSG_DATA(header), descriptors, sizeof descriptors);
    return TEMP_FAILURE_RETRY(sendmsg(server->control, &message, MSG_NOSIGNAL)) >= 0;
}

bool mf_remote_server_fork(mf_remote_server *server, const char *role, int channel, int page,
                           mf_error *error) {
    if (server->control >= 0 && send_request(server, role, channel, page))
        return true;
    if (server->command.is_lent)
        return mf_remote_server_explain(server, error);
    stop(server);
    return start(server, error) &&
           (send_request(server, role, channel, page) || mf_remote_server_explain(server, error));
}

bool mf_remote_server_explain(const mf_remote_server *server, mf_error *error) {
    const mf_remote_command *command = &server->command;
    if (command->is_lent)
        return mf_fail(error, "The copy of the calling %s process does not answer.",
                       command->runtime);
    // A server may close its sockets before it prints why it exits.
    siginfo_t end = {0};
    for (int waited = 0; waited < EXIT_TIMEOUT_MS && !end.si_pid; waited += 10) {
        if (waitid(P_PID, (id_t)server->pid, &end, WEXITED | WNOHANG | WNOWAIT) != 0)
            break;
        poll(NULL, 0, 10);
    }
    char tail[LOG_TAIL];
    off_t from = mf_max(0, lseek(server->log, 0, SEEK_END) - LOG_TAIL);
    ssize_t length = pread(server->log, tail, sizeof tail, from);
    while (length > 0 && tail[length - 1] == '\n')
        length--;
    for (ssize_t i = 0; i < length; i++)
        tail[i] = (char)(tail[i] ? tail[i] : '?');
    if (end.si_pid && end.si_code != CLD_EXITED)
        return mf_fail(error, "%s died of signal %d (%s).\n%.*s", command->program, end.si_status,
                       strsignal(end.si_status), (int)mf_max(0, length), tail);
    if (length <= 0)
        return mf_fail(error, "The %s in %s does not answer.", command->title, command->program);
    return mf_fail(error, "%.*s", (int)length, tail);
}

void mf_remote_server_free(mf_remote_server *server) {
    stop(server);
    mf_arena_free(&server->arena);
}
