#include "harness/backend/worker/child.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    READ_SIZE = 1 << 16,
    LONGEST_REPLY = 256 << 20,
    TICK_MS = 100,
    START_SECONDS = 600, // an import may compile an extension
};

static int map_progress(mf_torch_child *child) {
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
    child->progress->wait_status = MF_TORCH_UNSET;
    return page;
}

bool mf_torch_child_start(mf_torch_child *child, mf_torch_server *server, const char *role,
                          mf_error *error) {
    if (child->client == getpid())
        return true;
    mf_torch_child_stop(child);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return mf_fail(error, "Cannot make a socket for Python: %s.", strerror(errno));
    *child = (mf_torch_child){.client = getpid(), .channel = ends[0]};
    int page = map_progress(child);
    bool started = page >= 0
                       ? mf_torch_server_fork(server, role, ends[1], page, error)
                       : mf_fail(error, "Cannot share memory with Python: %s.", strerror(errno));
    close(ends[1]);
    if (page >= 0)
        close(page);
    if (!started)
        mf_torch_child_stop(child);
    return started;
}

void mf_torch_child_stop(mf_torch_child *child) {
    if (!child->client)
        return;
    // The server ends a child whose socket is shut down. One that was inherited is still in use.
    if (child->client == getpid())
        shutdown(child->channel, SHUT_RDWR);
    close(child->channel);
    if (child->progress)
        munmap((void *)child->progress, sizeof *child->progress);
    *child = (mf_torch_child){0};
}

static double start_seconds(void) {
    const char *given = getenv("METAFUZZ_START_TIMEOUT");
    double seconds = given ? strtod(given, NULL) : 0;
    return seconds > 0 ? seconds : START_SECONDS;
}

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

// How long a child has been on one case, or on none.
typedef struct {
    const mf_torch_child *child;
    int64_t patience_ms;
    int32_t case_index;
    double waited_ms;
} vigil;

static bool is_overdue(const vigil *v) {
    if (v->case_index == MF_TORCH_UNSET)
        return v->waited_ms >= 1e3 * start_seconds();
    return v->patience_ms && v->waited_ms >= (double)v->patience_ms;
}

// No wait counts for more than a tick, so that suspending metafuzz times nothing out.
static bool await(vigil *v, short event) {
    while (!is_overdue(v)) {
        double start = now_ms();
        int ready = poll(&(struct pollfd){.fd = v->child->channel, .events = event}, 1, TICK_MS);
        v->waited_ms += fmin(now_ms() - start, TICK_MS);
        int32_t current = v->child->progress->case_index;
        if (current > v->case_index)
            *v = (vigil){v->child, v->patience_ms, current};
        if (ready > 0)
            return true;
    }
    return false;
}

static mf_torch_outcome overdue(const vigil *v) {
    return v->case_index == MF_TORCH_UNSET ? MF_TORCH_STALLED : MF_TORCH_TIMED_OUT;
}

// What comes before a request answers no case of it.
static bool has_spoken(const mf_torch_child *child) {
    return poll(&(struct pollfd){.fd = child->channel, .events = POLLIN}, 1, 0) > 0;
}

static mf_torch_outcome receive_line(vigil *v, mf_text *reply) {
    mf_text_clear(reply);
    while (!reply->length || reply->data[reply->length - 1] != '\n') {
        if (reply->length > LONGEST_REPLY)
            return MF_TORCH_FAILED;
        if (!await(v, POLLIN))
            return reply->length ? MF_TORCH_FAILED : overdue(v);
        char *end = mf_text_reserve(reply, READ_SIZE);
        ssize_t count = TEMP_FAILURE_RETRY(read(v->child->channel, end, READ_SIZE));
        if (count <= 0)
            return reply->length ? MF_TORCH_FAILED : MF_TORCH_VANISHED;
        mf_text_set_length(reply, reply->length + (size_t)count);
    }
    return MF_TORCH_REPLIED;
}

static mf_torch_outcome converse(vigil *v, const mf_text *request, mf_text *reply) {
    if (request->length > 0 && has_spoken(v->child))
        return MF_TORCH_VANISHED;
    for (size_t sent = 0; sent < request->length;) {
        ssize_t count = send(v->child->channel, request->data + sent, request->length - sent,
                             MSG_NOSIGNAL | MSG_DONTWAIT);
        if (count >= 0)
            sent += (size_t)count;
        else if (errno != EAGAIN)
            return MF_TORCH_VANISHED;
        else if (!await(v, POLLOUT))
            return overdue(v);
    }
    return receive_line(v, reply);
}

static mf_torch_outcome cause_of_death(mf_torch_progress last) {
    if (last.case_index == MF_TORCH_UNSET || last.wait_status == MF_TORCH_UNSET)
        return MF_TORCH_VANISHED;
    if (last.call == MF_TORCH_UNSET)
        return MF_TORCH_FAILED;
    int signal = WIFSIGNALED(last.wait_status) ? WTERMSIG(last.wait_status) : 0;
    if (signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP)
        return MF_TORCH_KILLED;
    return signal == SIGPROF ? MF_TORCH_TIMED_OUT : MF_TORCH_CRASHED;
}

mf_torch_exchange mf_torch_child_ask(mf_torch_child *child, const mf_text *request, mf_text *reply,
                                     int64_t patience_ms) {
    child->progress->case_index = MF_TORCH_UNSET;
    mf_torch_exchange exchange = {
        converse(&(vigil){child, patience_ms, MF_TORCH_UNSET}, request, reply)};
    if (exchange.outcome == MF_TORCH_REPLIED)
        return exchange;
    exchange.last = *child->progress;
    if (exchange.outcome == MF_TORCH_VANISHED)
        exchange.outcome = cause_of_death(exchange.last);
    mf_torch_child_stop(child);
    return exchange;
}

bool mf_torch_child_explain(const mf_torch_server *server, mf_torch_outcome outcome,
                            mf_error *error) {
    if (outcome == MF_TORCH_VANISHED)
        return mf_torch_server_explain(server, error);
    if (outcome == MF_TORCH_STALLED)
        return mf_fail(error,
                       "The PyTorch worker in %s was not ready within %g s. If an import takes "
                       "longer, set $METAFUZZ_START_TIMEOUT to more seconds.",
                       server->python, start_seconds());
    return mf_fail(error, "The PyTorch worker in %s %s even when it is given no call to make.",
                   server->python,
                   outcome == MF_TORCH_FAILED      ? "sends no readable reply"
                   : outcome == MF_TORCH_TIMED_OUT ? "hangs"
                                                   : "dies");
}
