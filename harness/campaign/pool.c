#include "harness/campaign/pool.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/base/memory.h"
#include "core/base/process.h"
#include "harness/campaign/worker.h"

// With kernels isolated, only an outside signal or a bug in metafuzz itself can kill a worker.
enum { MOST_DEATHS_IN_ISOLATION = 5 };

typedef struct {
    pid_t pid; // 0 when not running
    int socket;
    mf_shared_page *page;
    mf_job *job;             // NULL when idle
    int deaths_in_isolation; // during that job
} slot;

struct mf_pool {
    const mf_campaign *campaign;
    slot slots[MF_JOB_LAG];
    int count;
};

mf_pool *mf_pool_new(const mf_campaign *campaign) {
    mf_pool *pool = mf_calloc(1, sizeof *pool);
    pool->campaign = campaign;
    pool->count = (int)mf_max(1, mf_min(campaign->settings.jobs, MF_JOB_LAG));
    return pool;
}

static int stop_worker(slot *worker) {
    kill(worker->pid, SIGKILL);
    int wait_status = mf_reap(worker->pid);
    close(worker->socket);
    worker->pid = 0;
    return wait_status;
}

void mf_pool_free(mf_pool *pool) {
    for (slot *worker = pool->slots; worker < pool->slots + pool->count; worker++) {
        if (worker->pid)
            stop_worker(worker);
        if (worker->page)
            munmap(worker->page, sizeof *worker->page);
    }
    free(pool);
}

static bool map_page(slot *worker) {
    void *page =
        mmap(NULL, sizeof *worker->page, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    worker->page = page == MAP_FAILED ? NULL : page;
    return worker->page != NULL;
}

static bool start_worker(mf_pool *pool, slot *worker, mf_error *error) {
    int sockets[2];
    if ((!worker->page && !map_page(worker)) ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return mf_fail(error, "cannot start a worker: %s", strerror(errno));
    pid_t pid = mf_fork_child();
    int cause = errno;
    close(sockets[pid == 0 ? 0 : 1]);
    if (pid == 0)
        mf_worker_main(pool->campaign, sockets[1], worker->page);
    if (pid < 0) {
        close(sockets[0]);
        return mf_fail(error, "cannot start a worker: %s", strerror(cause));
    }
    worker->pid = pid;
    worker->socket = sockets[0];
    return true;
}

static const mf_position nowhere = {-1, 0};

// Runs the worker's job from `first_task` on.
static bool send_job(mf_pool *pool, slot *worker, int first_task, mf_position isolate_from,
                     mf_error *error) {
    if (!worker->pid && !start_worker(pool, worker, error))
        return false;
    *worker->page = (mf_shared_page){first_task, isolate_from, {first_task, 0}};
    // If the worker has died, the next wait finds its socket closed.
    (void)mf_message_send(worker->socket, &worker->job->tasks);
    return true;
}

static int idle_slot(const mf_pool *pool) {
    for (int i = 0; i < pool->count; i++) {
        if (!pool->slots[i].job)
            return i;
    }
    return -1;
}

bool mf_pool_has_room(const mf_pool *pool) {
    return idle_slot(pool) >= 0;
}

bool mf_pool_start(mf_pool *pool, mf_job *job, mf_error *error) {
    slot *worker = &pool->slots[idle_slot(pool)];
    job->is_done = false;
    mf_text_clear(&job->events);
    worker->job = job;
    worker->deaths_in_isolation = 0;
    return send_job(pool, worker, 0, nowhere, error);
}

// Runs a dead worker's job again, with the fatal task isolated from the fatal run on. If the worker
// died in a task that was isolated already, all of that task's runs are.
static bool retry(mf_pool *pool, slot *worker, mf_error *error) {
    int wait_status = stop_worker(worker);
    mf_shared_page page = *worker->page;
    mf_position fatal = page.now;
    worker->deaths_in_isolation += fatal.task == page.isolate_from.task;
    if (fatal.task == page.isolate_from.task)
        fatal.run = 0;
    if (worker->deaths_in_isolation < MOST_DEATHS_IN_ISOLATION)
        return send_job(pool, worker, page.first_task, fatal, error);
    mf_arena arena = {0};
    mf_fail(error, "a worker keeps dying outside any kernel: %s",
            mf_describe_death(&arena, wait_status));
    mf_arena_free(&arena);
    return false;
}

static bool receive(mf_pool *pool, slot *worker, mf_error *error) {
    if (!mf_message_receive(worker->socket, &worker->job->events))
        return retry(pool, worker, error);
    int isolated_task = worker->page->isolate_from.task;
    if (isolated_task != nowhere.task)
        return send_job(pool, worker, isolated_task + 1, nowhere, error);
    worker->job->is_done = true;
    worker->job = NULL;
    return true;
}

void mf_pool_cancel_searches(mf_pool *pool) {
    for (slot *worker = pool->slots; worker < pool->slots + pool->count; worker++) {
        if (!worker->job || !worker->job->is_search || worker->page->holds_mismatch)
            continue;
        stop_worker(worker);
        worker->job->is_done = true;
        worker->job = NULL;
    }
}

bool mf_pool_wait(mf_pool *pool, int timeout_ms, mf_error *error) {
    struct pollfd waiting[MF_JOB_LAG];
    for (int i = 0; i < pool->count; i++)
        waiting[i] = (struct pollfd){.fd = pool->slots[i].job ? pool->slots[i].socket : -1,
                                     .events = POLLIN};
    if (poll(waiting, (nfds_t)pool->count, timeout_ms) < 0)
        return errno == EINTR || mf_fail(error, "cannot wait for the workers: %s", strerror(errno));
    for (int i = 0; i < pool->count; i++) {
        if (waiting[i].revents && !receive(pool, &pool->slots[i], error))
            return false;
    }
    return true;
}
