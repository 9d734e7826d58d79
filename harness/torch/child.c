#include "harness/torch/child.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 16, TICK_MS = 100 };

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

static bool send_all(int channel, const mf_text *request) {
    for (size_t sent = 0; sent < request->length;) {
        ssize_t count = TEMP_FAILURE_RETRY(
            send(channel, request->data + sent, request->length - sent, MSG_NOSIGNAL));
        if (count < 0)
            return false;
        sent += (size_t)count;
    }
    return true;
}

// Counts ticks rather than reading a clock, so that suspending metafuzz times nothing out.
static bool await_bytes(const mf_torch_child *child, int64_t patience_ms) {
    int32_t watched = MF_TORCH_UNSET;
    for (int64_t waited = 0; !patience_ms || waited < patience_ms;) {
        int ready = poll(&(struct pollfd){.fd = child->channel, .events = POLLIN}, 1, TICK_MS);
        if (ready > 0)
            return true;
        int32_t current = child->progress->case_index;
        if (current != watched || current == MF_TORCH_UNSET)
            waited = 0;
        else if (ready == 0)
            waited += TICK_MS;
        watched = current;
    }
    return false;
}

static mf_torch_outcome receive_line(const mf_torch_child *child, mf_text *reply,
                                     int64_t patience_ms) {
    mf_text_clear(reply);
    while (!reply->length || reply->data[reply->length - 1] != '\n') {
        if (!await_bytes(child, patience_ms))
            return MF_TORCH_TIMED_OUT;
        char *end = mf_text_reserve(reply, READ_SIZE);
        ssize_t count = TEMP_FAILURE_RETRY(read(child->channel, end, READ_SIZE));
        if (count <= 0)
            return MF_TORCH_VANISHED;
        mf_text_set_length(reply, reply->length + (size_t)count);
    }
    return MF_TORCH_REPLIED;
}

static mf_torch_outcome cause_of_death(mf_torch_progress last) {
    if (last.case_index == MF_TORCH_UNSET || last.wait_status == MF_TORCH_UNSET)
        return MF_TORCH_VANISHED;
    int signal = WIFSIGNALED(last.wait_status) ? WTERMSIG(last.wait_status) : 0;
    if (signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP)
        return MF_TORCH_KILLED;
    return signal == SIGPROF ? MF_TORCH_TIMED_OUT : MF_TORCH_CRASHED;
}

mf_torch_exchange mf_torch_child_ask(mf_torch_child *child, const mf_text *request, mf_text *reply,
                                     int64_t patience_ms) {
    child->progress->case_index = MF_TORCH_UNSET;
    mf_torch_exchange exchange = {MF_TORCH_VANISHED};
    if (send_all(child->channel, request))
        exchange.outcome = receive_line(child, reply, patience_ms);
    if (exchange.outcome == MF_TORCH_REPLIED)
        return exchange;
    exchange.last = *child->progress;
    if (exchange.outcome == MF_TORCH_VANISHED)
        exchange.outcome = cause_of_death(exchange.last);
    mf_torch_child_stop(child);
    return exchange;
}
