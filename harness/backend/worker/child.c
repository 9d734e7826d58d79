#include "harness/backend/worker/child.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/clock.h"

enum {
    READ_SIZE = 1 << 16,
    LONGEST_REPLY = 256 << 20,
    TICK_MS = 100,
    START_SECONDS = 600, // loading may compile an extension
};

static int map_progress(mf_remote_child *child) {
    int page = memfd_create("metafuzz.progress", MFD_CLOEXEC);
    if (page < 0)
        return -1;
    void *memory = MAP_FAILED;
    if (ftruncate(page, sizeof *child->progress) == 0)
        memory = mmap(NULL, sizeof *child->progress, PROT_READ | PROT_WRITE, MAP_SHARED, page, 0);
    if (memory == MAP_FAILED) {
        close(page);
        return -1;
    }
    child->progress = memory;
    child->progress->wait_status = MF_REMOTE_UNSET;
    return page;
}

bool mf_remote_child_start(mf_remote_child *child, mf_remote_server *server, const char *role,
                           mf_error *error) {
    if (child->client == getpid())
        return true;
    mf_remote_child_stop(child);
    const char *runtime = server->command.runtime;
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return mf_fail(error, "Cannot make a socket for %s: %s.", runtime, strerror(errno));
    *child = (mf_remote_child){.client = getpid(), .channel = ends[0]};
    int page = map_progress(child);
    bool started =
        page >= 0 ? mf_remote_server_fork(server, role, ends[1], page, error)
                  : mf_fail(error, "Cannot share memory with %s: %s.", runtime, strerror(errno));
    close(ends[1]);
    if (page >= 0)
        close(page);
    if (!started)
        mf_remote_child_stop(child);
    return started;
}

void mf_remote_child_stop(mf_remote_child *child) {
    if (!child->client)
        return;
    // The server ends a child whose socket is shut down. A child that this process inherited
    // through a fork still serves its parent.
    if (child->client == getpid())
        shutdown(child->channel, SHUT_RDWR);
    close(child->channel);
    if (child->progress)
        munmap((void *)child->progress, sizeof *child->progress);
    *child = (mf_remote_child){0};
}

static double start_seconds(void) {
    const char *given = getenv("METAFUZZ_START_TIMEOUT");
    double seconds = given ? strtod(given, NULL) : 0;
    return seconds > 0 ? seconds : START_SECONDS;
}

// How long a child has been on one case, or on none.
typedef struct {
    const mf_remote_child *child;
    int64_t timeout_ms;
    int32_t case_index, heartbeat;
    double waited_ms;
} case_timer;

static bool has_expired(const case_timer *timer) {
    if (timer->case_index == MF_REMOTE_UNSET)
        return timer->waited_ms >= 1e3 * start_seconds();
    return timer->timeout_ms && timer->waited_ms >= (double)timer->timeout_ms;
}

// Waits for `event` on the channel, or for the timeout. Each poll counts as at most one tick, so
// the time for which metafuzz is suspended does not count.
static bool await(case_timer *timer, short event) {
    while (!has_expired(timer)) {
        double start = mf_now();
        int ready =
            poll(&(struct pollfd){.fd = timer->child->channel, .events = event}, 1, TICK_MS);
        timer->waited_ms += fmin(1e3 * (mf_now() - start), TICK_MS);
        mf_remote_progress now = *timer->child->progress;
        if (now.case_index > timer->case_index || now.heartbeat != timer->heartbeat)
            *timer = (case_timer){timer->child, timer->timeout_ms, now.case_index, now.heartbeat};
        if (ready > 0)
            return true;
        if (timer->child->on_wait)
            timer->child->on_wait(timer->child->context, timer->child->role);
    }
    return false;
}

static mf_remote_outcome timeout_outcome(const case_timer *timer) {
    return timer->case_index == MF_REMOTE_UNSET ? MF_REMOTE_STALLED : MF_REMOTE_TIMED_OUT;
}

static bool has_unread_output(const mf_remote_child *child) {
    return poll(&(struct pollfd){.fd = child->channel, .events = POLLIN}, 1, 0) > 0;
}

static mf_remote_outcome receive_line(case_timer *timer, mf_text *reply) {
    mf_text_clear(reply);
    while (!reply->length || reply->data[reply->length - 1] != '\n') {
        if (reply->length > LONGEST_REPLY)
            return MF_REMOTE_FAILED;
        if (!await(timer, POLLIN))
            return reply->length ? MF_REMOTE_FAILED : timeout_outcome(timer);
        char *end = mf_text_reserve(reply, READ_SIZE);
        ssize_t count = TEMP_FAILURE_RETRY(read(timer->child->channel, end, READ_SIZE));
        if (count <= 0)
            return reply->length ? MF_REMOTE_FAILED : MF_REMOTE_VANISHED;
        mf_text_set_length(reply, reply->length + (size_t)count);
    }
    return MF_REMOTE_REPLIED;
}

static mf_remote_outcome send_and_receive(case_timer *timer, const mf_text *request,
                                          mf_text *reply) {
    // Output that comes before a request must not be taken for its reply.
    if (request->length > 0 && has_unread_output(timer->child))
        return MF_REMOTE_VANISHED;
    for (size_t sent = 0; sent < request->length;) {
        ssize_t count = send(timer->child->channel, request->data + sent, request->length - sent,
                             MSG_NOSIGNAL | MSG_DONTWAIT);
        if (count >= 0)
            sent += (size_t)count;
        else if (errno != EAGAIN)
            return MF_REMOTE_VANISHED;
        else if (!await(timer, POLLOUT))
            return timeout_outcome(timer);
    }
    return receive_line(timer, reply);
}

static mf_remote_outcome cause_of_death(mf_remote_progress last) {
    if (last.case_index == MF_REMOTE_UNSET || last.wait_status == MF_REMOTE_UNSET)
        return MF_REMOTE_VANISHED;
    if (last.call == MF_REMOTE_UNSET)
        return MF_REMOTE_FAILED;
    int signal = WIFSIGNALED(last.wait_status) ? WTERMSIG(last.wait_status) : 0;
    if (signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP)
        return MF_REMOTE_KILLED;
    return signal == SIGPROF ? MF_REMOTE_TIMED_OUT : MF_REMOTE_CRASHED;
}

mf_remote_exchange mf_remote_child_ask(mf_remote_child *child, const mf_text *request,
                                       mf_text *reply, int64_t timeout_ms) {
    child->progress->case_index = MF_REMOTE_UNSET;
    mf_remote_exchange exchange = {
        send_and_receive(&(case_timer){child, timeout_ms, MF_REMOTE_UNSET}, request, reply)};
    if (exchange.outcome == MF_REMOTE_REPLIED)
        return exchange;
    exchange.last = *child->progress;
    if (exchange.outcome == MF_REMOTE_VANISHED)
        exchange.outcome = cause_of_death(exchange.last);
    mf_remote_child_stop(child);
    return exchange;
}

bool mf_remote_child_explain(const mf_remote_server *server, mf_remote_outcome outcome,
                             mf_error *error) {
    if (outcome == MF_REMOTE_VANISHED)
        return mf_remote_server_explain(server, error);
    if (outcome == MF_REMOTE_STALLED)
        return mf_fail(error,
                       "The %s in %s was not ready within %g s. If an import takes "
                       "longer, set $METAFUZZ_START_TIMEOUT to more seconds.",
                       server->command.title, server->command.program, start_seconds());
    return mf_fail(error, "The %s in %s %s even when it is given no call to make.",
                   server->command.title, server->command.program,
                   outcome == MF_REMOTE_FAILED      ? "sends no readable reply"
                   : outcome == MF_REMOTE_TIMED_OUT ? "hangs"
                                                    : "dies");
}
