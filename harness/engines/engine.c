// Keeps one process of an engine running for each job. Under the campaign's folder, ENGINE/corpus
// lasts from run to run; ENGINE/work is scratch, and stays only after a failure.
#include "harness/engines/engine.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/memory.h"
#include "harness/backends/child.h"
#include "harness/engines/command.h"
#include "harness/engines/job.h"
#include "harness/store/files.h"

enum { LONGEST_LOG = 1 << 20, LOG_EXCERPT = 1000, PATIENCE_MS = 5000 };

typedef struct {
    const char *folder, *suspects, *log_path;
    mf_job_state *state;
    int log;
    pid_t process; // 0 when none is running
    int launches;
    int64_t cases_at_launch;
    int64_t cases, calls, valid; // as of the last poll
} job;

struct mf_engine_run {
    const mf_engine *engine;
    mf_engine_settings settings;
    mf_arena arena;
    const char *target, *corpus, *work;
    job *jobs;
    int job_count;
    bool has_failed;
};

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

// Saves what the engine found, also in a run that was killed, and removes the rest.
static bool clear_work(mf_engine_run *run, mf_error *error) {
    enum { OPEN_FOLDERS = 8 };
    if (!mf_is_folder(run->work))
        return true;
    if (run->engine->harvest && !run->engine->harvest(&run->arena, run->work, run->corpus, error))
        return false;
    return nftw(run->work, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0 ||
           mf_fail(error, "cannot remove %s: %s", run->work, strerror(errno));
}

static bool write_seeds(mf_engine_run *run, mf_error *error) {
    // AFL++ needs one input that does not crash. The mutator makes new calls from any input.
    mf_text text = {0};
    mf_text_add(&text, "x: f32[1]\n");
    bool ok = mf_write_file(mf_corpus_path(&run->arena, run->corpus, &text), &text, error);
    for (int i = 0; ok && i < run->settings.seeds.count; i++) {
        mf_text_clear(&text);
        mf_case_print(&text, run->settings.seeds.items[i]);
        if (text.length <= MF_LONGEST_ENGINE_INPUT)
            ok = mf_write_file(mf_corpus_path(&run->arena, run->corpus, &text), &text, error);
    }
    mf_text_free(&text);
    return ok;
}

static void describe_subject(const mf_engine_settings *settings, mf_command *command) {
    mf_text patterns = {0};
    for (int i = 0; i < settings->pattern_count; i++)
        mf_text_printf(&patterns, "%s%s", i ? "," : "", settings->patterns[i]);
    mf_command_set(command, MF_ENV_OPS, mf_text_string(&patterns));
    mf_text_free(&patterns);
    mf_command_set(command, MF_ENV_FAKE, settings->fake);
    mf_command_set(command, MF_ENV_REAL, settings->real);
    mf_command_set(command, MF_ENV_SYMBOLIC, settings->pair->run.symbolic ? "1" : "0");
    mf_command_set(command, MF_ENV_STRICT, settings->pair->strict ? "1" : "0");
    mf_command_set(command, "OPENBLAS_NUM_THREADS", "1");
}

static bool launch(mf_engine_run *run, job *j, mf_error *error) {
    int index = (int)(j - run->jobs);
    mf_rng rng = mf_rng_seeded(run->settings.seed, mf_hash_mix(index, j->launches++));
    mf_launch plan = {.target = run->target,
                      .corpus = run->corpus,
                      .work = run->work,
                      .job = index,
                      .jobs = run->job_count,
                      .timeout_ms = run->settings.pair->run.timeout_ms,
                      .seed = (uint32_t)mf_rng_between(&rng, 1, INT32_MAX)};
    mf_arena arena = {0};
    mf_command command = {.arena = &arena};
    run->engine->compose(&plan, &command);
    describe_subject(&run->settings, &command);
    mf_command_set(&command, MF_ENV_JOB, j->folder);

    j->cases_at_launch = j->state->cases;
    pid_t process = mf_command_start(&command, j->log);
    if (process < 0)
        mf_fail(error, "cannot start %s: %s", run->engine->title, strerror(errno));
    else
        j->process = process;
    mf_arena_free(&arena);
    return process > 0;
}

static bool start_job(mf_engine_run *run, int index, mf_error *error) {
    job *j = &run->jobs[index];
    j->folder = mf_arena_printf(&run->arena, "%s/job%d", run->work, index);
    j->suspects = mf_join_path(&run->arena, j->folder, MF_JOB_SUSPECTS);
    j->log_path = mf_join_path(&run->arena, j->folder, "log");
    if (!mf_make_folder(j->suspects, error))
        return false;
    j->log = open(j->log_path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (j->log < 0)
        return mf_fail(error, "cannot write %s: %s", j->log_path, strerror(errno));
    j->state = mf_job_map(j->folder, error);
    if (!j->state)
        return false;
    int64_t cases = run->settings.cases;
    j->state->quota = cases ? cases / run->job_count + (index < cases % run->job_count) : INT64_MAX;
    return launch(run, j, error);
}

static bool start(mf_engine_run *run, mf_error *error) {
    run->target = mf_engine_locate(&run->arena, run->engine, error);
    const char *folder = mf_join_path(&run->arena, run->settings.out, run->engine->name);
    if (*folder == '-') // it would read as a flag
        folder = mf_join_path(&run->arena, ".", folder);
    run->corpus = mf_join_path(&run->arena, folder, "corpus");
    run->work = mf_join_path(&run->arena, folder, "work");
    bool ok = run->target && mf_make_folder(run->corpus, error) && clear_work(run, error) &&
              write_seeds(run, error);
    for (int i = 0; ok && i < run->job_count; i++)
        ok = start_job(run, i, error);
    return ok;
}

static void end_processes(mf_engine_run *run) {
    for (int i = 0; i < run->job_count; i++) {
        if (run->jobs[i].process)
            kill(run->jobs[i].process, SIGTERM);
    }
    int waited_ms = 0;
    for (int i = 0; i < run->job_count; i++) {
        pid_t process = run->jobs[i].process;
        while (process && waitpid(process, NULL, WNOHANG) == 0) {
            if (++waited_ms > PATIENCE_MS)
                kill(process, SIGKILL);
            usleep(1000);
        }
        run->jobs[i].process = 0;
    }
}

static void free_run(mf_engine_run *run) {
    for (int i = 0; i < run->job_count; i++) {
        if (run->jobs[i].state)
            mf_job_unmap(run->jobs[i].state);
        if (run->jobs[i].log >= 0)
            close(run->jobs[i].log);
    }
    mf_arena_free(&run->arena);
    free(run);
}

mf_engine_run *mf_engine_start(const mf_engine *engine, const mf_engine_settings *settings,
                               mf_error *error) {
    mf_engine_run *run = mf_calloc(1, sizeof *run);
    run->engine = engine;
    run->settings = *settings;
    run->job_count = (int)mf_min(settings->jobs, settings->cases ? settings->cases : INT64_MAX);
    run->jobs = MF_NEW_ARRAY(&run->arena, job, run->job_count);
    for (int i = 0; i < run->job_count; i++)
        run->jobs[i].log = -1;
    if (start(run, error))
        return run;
    end_processes(run);
    free_run(run);
    return NULL;
}

static bool explain_failure(const mf_engine_run *run, const job *j, const char *death,
                            mf_error *error) {
    char excerpt[LOG_EXCERPT + 1] = {0};
    off_t from = mf_max(0, lseek(j->log, 0, SEEK_END) - LOG_EXCERPT);
    if (pread(j->log, excerpt, LOG_EXCERPT, from) < 0)
        excerpt[0] = '\0';
    return mf_fail(error, "%s %s, with no case to blame. %s ends:\n%s", run->engine->title, death,
                   j->log_path, excerpt);
}

static bool keep_running(mf_engine_run *run, job *j, mf_arena *arena, mf_error *error) {
    int status;
    if (!j->process || waitpid(j->process, &status, WNOHANG) <= 0)
        return true;
    j->process = 0;
    if (j->state->finished)
        return true;
    bool has_cause = j->state->is_running || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    if (has_cause && j->state->cases > j->cases_at_launch)
        return launch(run, j, error);
    return explain_failure(run, j, mf_describe_death(arena, status), error);
}

static bool take_suspects(const mf_engine_run *run, const job *j, mf_arena *arena,
                          mf_case_list *suspects, mf_error *error) {
    mf_path_list paths = {0};
    mf_text text = {0};
    mf_parse_options options = {0};
    bool ok = mf_list_folder(arena, j->suspects, &paths, error);
    for (int i = 0; ok && i < paths.count; i++) {
        mf_text_clear(&text);
        ok = mf_read_file(paths.items[i], &text, error) &&
             mf_cases_parse(arena, run->settings.catalogue, mf_text_string(&text), text.length,
                            &options, suspects, error);
        if (ok)
            unlink(paths.items[i]);
    }
    mf_text_free(&text);
    return ok;
}

// How far `count` has gone since `*last`, which catches up.
static int64_t advance(int64_t *last, int64_t count) {
    int64_t step = count - *last;
    *last = count;
    return step;
}

static bool gather(mf_engine_run *run, mf_arena *arena, mf_engine_news *news, mf_error *error) {
    *news = (mf_engine_news){.finished = true};
    for (job *j = run->jobs; j < run->jobs + run->job_count; j++) {
        news->finished &= j->state->finished;
        news->valid += advance(&j->valid, j->state->valid);
        news->calls += advance(&j->calls, j->state->calls);
        news->cases += advance(&j->cases, j->state->cases);
        if (!take_suspects(run, j, arena, &news->suspects, error))
            return false;
    }
    return true;
}

// Only the end of a log is ever of use, and a long run must not fill the disk with the rest.
static bool trim_log(const job *j, mf_error *error) {
    return lseek(j->log, 0, SEEK_END) <= LONGEST_LOG || ftruncate(j->log, 0) == 0 ||
           mf_fail(error, "cannot write %s: %s", j->log_path, strerror(errno));
}

bool mf_engine_poll(mf_engine_run *run, mf_arena *arena, mf_engine_news *news, mf_error *error) {
    bool ok = gather(run, arena, news, error);
    for (job *j = run->jobs; ok && j < run->jobs + run->job_count; j++)
        ok = keep_running(run, j, arena, error) && trim_log(j, error);
    run->has_failed |= !ok;
    return ok;
}

bool mf_engine_stop(mf_engine_run *run, mf_arena *arena, mf_engine_news *news, mf_error *error) {
    end_processes(run);
    bool ok = true;
    for (job *j = run->jobs; ok && j < run->jobs + run->job_count; j++) {
        // Most likely it was only cut short, but it may have been hanging.
        if (j->state->is_running)
            ok = mf_job_save_suspect(j->folder, j->state, error);
    }
    ok = gather(run, arena, news, error) && ok && (run->has_failed || clear_work(run, error));
    free_run(run);
    return ok;
}
