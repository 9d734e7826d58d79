// Keeps one process of an engine running for each job. Under the campaign's folder, ENGINE/corpus
// lasts from run to run; ENGINE/work is scratch, and stays only after a failure.
#include "harness/campaign/engines/processes.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/files.h"
#include "core/base/memory.h"
#include "core/base/process.h"
#include "core/fx/read.h"
#include "harness/campaign/engines/command.h"
#include "harness/campaign/engines/job.h"

enum { LONGEST_LOG = 1 << 20, LOG_EXCERPT = 1000, KILL_AFTER_MS = 5000 };

typedef struct {
    const char *folder, *suspects, *log_path;
    mf_job_state *state;
    int log;
    pid_t process; // 0 when none is running
    int launches;
    int64_t starts_at_launch;
} job;

struct mf_processes {
    mf_campaign *campaign;
    mf_engine_settings settings;
    mf_arena arena;
    const char *target, *corpus, *work;
    job *jobs;
    int job_count;
    mf_counts earlier_counts; // the campaign's, before the engine started
    mf_op_counts *earlier_op_counts;
};

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

bool mf_processes_clean_up(mf_processes *processes, mf_error *error) {
    enum { OPEN_FOLDERS = 8 };
    if (!mf_is_folder(processes->work))
        return true;
    if (processes->settings.engine->export_corpus &&
        !processes->settings.engine->export_corpus(&processes->arena, processes->work,
                                                   processes->corpus, error))
        return false;
    return nftw(processes->work, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0 ||
           mf_fail(error, "cannot remove %s: %s", processes->work, strerror(errno));
}

static bool write_seeds(mf_processes *processes, mf_error *error) {
    // AFL++ needs one input that does not crash. The mutator makes new calls from any input.
    mf_text text = {0};
    mf_text_add(&text, "x: f32[1]\n");
    bool ok =
        mf_write_file(mf_corpus_path(&processes->arena, processes->corpus, &text), &text, error);
    for (int i = 0; ok && i < processes->campaign->settings.seeds.count; i++) {
        mf_text_clear(&text);
        mf_case_print(&text, processes->campaign->settings.seeds.items[i]);
        if (text.length <= MF_LONGEST_ENGINE_INPUT)
            ok = mf_write_file(mf_corpus_path(&processes->arena, processes->corpus, &text), &text,
                               error);
    }
    mf_text_free(&text);
    return ok;
}

static void set_target_environment(const mf_processes *processes, mf_command *command) {
    const mf_engine_settings *settings = &processes->settings;
    const mf_judge *judge = &processes->campaign->settings.judge;
    mf_text patterns = {0};
    for (int i = 0; i < settings->pattern_count; i++)
        mf_text_printf(&patterns, "%s%s", i ? "," : "", settings->patterns[i]);
    mf_command_set(command, MF_ENV_OPS, mf_text_string(&patterns));
    mf_text_free(&patterns);
    mf_command_set(command, MF_ENV_FAKE, judge->pair.fake->name);
    mf_command_set(command, MF_ENV_REAL, judge->pair.real->name);
    mf_command_set(command, MF_ENV_SYMBOLIC, judge->policy.run.symbolic ? "1" : "0");
    mf_command_set(command, MF_ENV_STRICT, judge->policy.strict ? "1" : "0");
    mf_command_set(command, "OPENBLAS_NUM_THREADS", "1");
}

static bool launch(mf_processes *processes, job *j, mf_error *error) {
    int index = (int)(j - processes->jobs);
    mf_rng rng =
        mf_rng_seeded(processes->campaign->settings.seed, mf_hash_mix(index, j->launches++));
    mf_launch plan = {.target = processes->target,
                      .corpus = processes->corpus,
                      .work = processes->work,
                      .job = index,
                      .jobs = processes->job_count,
                      .timeout_ms = processes->campaign->settings.judge.policy.run.timeout_ms,
                      .seed = (uint32_t)mf_rng_between(&rng, 1, INT32_MAX)};
    mf_arena arena = {0};
    mf_command command = {.arena = &arena};
    processes->settings.engine->build_command(&plan, &command);
    set_target_environment(processes, &command);
    mf_command_set(&command, MF_ENV_JOB, j->folder);

    j->starts_at_launch = j->state->starts;
    pid_t process = mf_command_start(&command, j->log);
    if (process < 0)
        mf_fail(error, "cannot start %s: %s", processes->settings.engine->title, strerror(errno));
    else
        j->process = process;
    mf_arena_free(&arena);
    return process > 0;
}

static int64_t cases_left(const mf_campaign *campaign) {
    int64_t limit = campaign->settings.cases;
    return limit > 0 ? limit - campaign->counts.cases : INT64_MAX;
}

static bool start_job(mf_processes *processes, int index, mf_error *error) {
    job *j = &processes->jobs[index];
    j->folder = mf_arena_printf(&processes->arena, "%s/job%d", processes->work, index);
    j->suspects = mf_join_path(&processes->arena, j->folder, MF_JOB_SUSPECTS);
    j->log_path = mf_join_path(&processes->arena, j->folder, "log");
    if (!mf_make_folder(j->suspects, error))
        return false;
    j->log = open(j->log_path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (j->log < 0)
        return mf_fail(error, "cannot write %s: %s", j->log_path, strerror(errno));
    const mf_campaign_settings *limits = &processes->campaign->settings;
    j->state = mf_job_map(j->folder, limits->catalogue, error);
    if (!j->state)
        return false;
    int64_t cases = cases_left(processes->campaign);
    j->state->quota = cases / processes->job_count + (index < cases % processes->job_count);
    j->state->deadline =
        limits->seconds > 0 ? processes->campaign->started + limits->seconds : INFINITY;
    return launch(processes, j, error);
}

static bool start(mf_processes *processes, mf_error *error) {
    const char *folder = mf_join_path(&processes->arena, processes->settings.folder,
                                      processes->settings.engine->name);
    if (*folder == '-') // the engine would parse the path as a flag
        folder = mf_join_path(&processes->arena, ".", folder);
    processes->corpus = mf_join_path(&processes->arena, folder, "corpus");
    processes->work = mf_join_path(&processes->arena, folder, "work");
    // Cleaning up first moves into the corpus what an earlier, killed run had found.
    bool ok = mf_make_folder(processes->corpus, error) && mf_processes_clean_up(processes, error) &&
              write_seeds(processes, error);
    for (int i = 0; ok && i < processes->job_count; i++)
        ok = start_job(processes, i, error);
    return ok;
}

static void await_end(job *j) {
    for (int waited_ms = 0; waitpid(j->process, NULL, WNOHANG) == 0; waited_ms++) {
        if (waited_ms > KILL_AFTER_MS)
            kill(j->process, SIGKILL);
        usleep(1000);
    }
    j->process = 0;
    pid_t group = j->state->process_group;
    while (group > 1 && waitpid(-group, NULL, 0) > 0) {
    }
}

static void end_processes(mf_processes *processes) {
    // AFL++ kills its target without reaping it, and a container may have no init process to do
    // that. As a subreaper, this process can.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    for (job *j = processes->jobs; j < processes->jobs + processes->job_count; j++) {
        if (j->process)
            kill(j->process, SIGTERM);
    }
    for (job *j = processes->jobs; j < processes->jobs + processes->job_count; j++) {
        if (j->process)
            await_end(j);
    }
    prctl(PR_SET_CHILD_SUBREAPER, 0);
}

void mf_processes_free(mf_processes *processes) {
    end_processes(processes);
    for (job *j = processes->jobs; j < processes->jobs + processes->job_count; j++) {
        if (j->state)
            mf_job_unmap(j->state, processes->campaign->settings.catalogue);
        if (j->log >= 0)
            close(j->log);
    }
    mf_arena_free(&processes->arena);
    free(processes);
}

static size_t op_counts_size(const mf_campaign *campaign) {
    return sizeof(mf_op_counts) * (size_t)campaign->settings.catalogue->count;
}

mf_processes *mf_processes_start(mf_campaign *campaign, const mf_engine_settings *settings,
                                 const char *target, mf_error *error) {
    mf_processes *processes = mf_calloc(1, sizeof *processes);
    *processes =
        (mf_processes){.campaign = campaign,
                       .settings = *settings,
                       .target = target,
                       .job_count = (int)mf_min(campaign->settings.jobs, cases_left(campaign)),
                       .earlier_counts = campaign->counts};
    processes->earlier_op_counts =
        mf_arena_copy(&processes->arena, campaign->op_counts, op_counts_size(campaign));
    processes->jobs = MF_NEW_ARRAY(&processes->arena, job, processes->job_count);
    for (int i = 0; i < processes->job_count; i++)
        processes->jobs[i].log = -1;
    if (start(processes, error))
        return processes;
    mf_processes_free(processes);
    return NULL;
}

static bool explain_failure(mf_processes *processes, const job *j, int status, mf_error *error) {
    char excerpt[LOG_EXCERPT + 1] = {0};
    off_t from = mf_max(0, lseek(j->log, 0, SEEK_END) - LOG_EXCERPT);
    if (pread(j->log, excerpt, LOG_EXCERPT, from) < 0)
        excerpt[0] = '\0';
    return mf_fail(error, "%s stopped, and no case caused that: %s. Its log, %s, ends with:\n%s",
                   processes->settings.engine->title, mf_describe_death(&processes->arena, status),
                   j->log_path, excerpt);
}

static bool restart_if_dead(mf_processes *processes, job *j, mf_error *error) {
    int status;
    if (!j->process || waitpid(j->process, &status, WNOHANG) <= 0)
        return true;
    j->process = 0;
    if (j->state->is_finished)
        return true;
    // A process is restarted only if a case or SIGKILL ended it. One that died before it ran any
    // case would just die again.
    bool is_explained =
        j->state->is_running || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    if (is_explained && j->state->starts > j->starts_at_launch)
        return launch(processes, j, error);
    return explain_failure(processes, j, status, error);
}

// Only the end of a log is ever of use, and a long run must not fill the disk with the rest.
static bool trim_log(const job *j, mf_error *error) {
    return lseek(j->log, 0, SEEK_END) <= LONGEST_LOG || ftruncate(j->log, 0) == 0 ||
           mf_fail(error, "cannot write %s: %s", j->log_path, strerror(errno));
}

bool mf_processes_poll(mf_processes *processes, mf_error *error) {
    for (job *j = processes->jobs; j < processes->jobs + processes->job_count; j++) {
        if (!restart_if_dead(processes, j, error) || !trim_log(j, error))
            return false;
    }
    return true;
}

static bool take_suspects(const mf_processes *processes, const job *j, mf_arena *arena,
                          mf_case_list *suspects, mf_error *error) {
    mf_path_list paths = {0};
    mf_text text = {0};
    mf_parse_options options = {0};
    bool ok = mf_list_folder(arena, j->suspects, &paths, error);
    for (int i = 0; ok && i < paths.count; i++) {
        mf_text_clear(&text);
        ok = mf_read_file(paths.items[i], &text, error) &&
             mf_cases_parse(arena, processes->campaign->settings.catalogue, mf_text_string(&text),
                            text.length, &options, suspects, error);
        if (ok)
            unlink(paths.items[i]);
    }
    mf_text_free(&text);
    return ok;
}

bool mf_processes_collect(mf_processes *processes, mf_arena *arena, mf_case_list *suspects,
                          mf_error *error) {
    mf_campaign *campaign = processes->campaign;
    campaign->counts = processes->earlier_counts;
    memcpy(campaign->op_counts, processes->earlier_op_counts, op_counts_size(campaign));
    for (const job *j = processes->jobs; j < processes->jobs + processes->job_count; j++) {
        mf_counts_add(&campaign->counts, &j->state->counts);
        for (int op = 0; op < campaign->settings.catalogue->count; op++) {
            if (j->state->op_counts[op].calls > 0 || j->state->op_counts[op].deaths > 0)
                mf_op_counts_add(&campaign->op_counts[op], &j->state->op_counts[op]);
        }
        if (!take_suspects(processes, j, arena, suspects, error))
            return false;
    }
    return true;
}

bool mf_processes_are_finished(const mf_processes *processes) {
    for (int i = 0; i < processes->job_count; i++) {
        if (!processes->jobs[i].state->is_finished)
            return false;
    }
    return true;
}

bool mf_processes_stop(mf_processes *processes, mf_error *error) {
    end_processes(processes);
    for (job *j = processes->jobs; j < processes->jobs + processes->job_count; j++) {
        // The running case was probably just interrupted, but it may have been hanging.
        if (j->state->is_running && !mf_job_save_suspect(j->folder, j->state, error))
            return false;
    }
    return true;
}
