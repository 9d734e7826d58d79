#include "reports/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "harness/campaign/corpus_file.h"
#include "reports/answer_text.h"

enum { SECONDS_PER_LOG_LINE = 60, MOST_ANNOUNCED = 5 };

bool mf_is_terminal(int fd) {
    const char *type = getenv("TERM");
    return isatty(fd) && !(type && strcmp(type, "dumb") == 0);
}

static void print_and_free(mf_text *line) {
    fputs(mf_text_string(line), stderr);
    mf_text_free(line);
}

static void add_backend(mf_text *line, const char *name, const char *version) {
    mf_add_printable(line, name);
    if (*version && strcmp(version, MF_VERSION) != 0)
        mf_text_printf(line, " %s", version);
}

mf_progress mf_progress_start(const mf_origin *origin, const mf_campaign *campaign,
                              const char *engine, uint64_t seed, int earlier_runs) {
    const mf_campaign_settings *settings = &campaign->settings;
    mf_text line = {0};
    mf_text_add(&line, "Fuzzing ");
    add_backend(&line, origin->fake, origin->fake_version);
    mf_text_add(&line, " against ");
    add_backend(&line, origin->real, origin->real_version);
    mf_text_printf(&line, ": %d overload%s, %d job%s, %s engine, --seed %llu\n",
                   settings->ops.count, settings->ops.count == 1 ? "" : "s", settings->jobs,
                   settings->jobs == 1 ? "" : "s", engine, (unsigned long long)seed);
    if (earlier_runs > 0)
        mf_text_printf(&line,
                       "Resuming after %d run%s, with %d calls in the corpus and %d finding%s to "
                       "check again.\n",
                       earlier_runs, earlier_runs == 1 ? "" : "s", campaign->corpus_file->count,
                       settings->stored.count, settings->stored.count == 1 ? "" : "s");
    print_and_free(&line);
    return (mf_progress){.is_terminal = mf_is_terminal(STDERR_FILENO)};
}

static void erase_live_line(mf_progress *progress) {
    if (progress->has_live_line)
        fputs("\r\033[K", stderr);
    progress->has_live_line = false;
}

static void add_status(mf_text *line, const mf_campaign *campaign, double seconds) {
    const mf_counts *counts = &campaign->counts;
    const mf_op_list *ops = &campaign->settings.ops;
    int tested = 0, errors = 0;
    for (int i = 0; i < ops->count; i++)
        tested += campaign->op_counts[ops->items[i]->index].valid > 0;
    for (int i = 0; i < campaign->findings.count; i++)
        errors += campaign->findings.items[i]->is_error &&
                  campaign->findings.items[i]->status == MF_FINDING_NEW;
    mf_text_printf(line, "%d:%02d  ", (int)seconds / 60, (int)seconds % 60);
    mf_add_grouped_digits(line, counts->calls);
    mf_text_add(line, " calls (");
    mf_add_grouped_digits(line, seconds > 0 ? (int64_t)((double)counts->calls / seconds) : 0);
    mf_text_printf(line, "/s)  %d%% valid  %d/%d ops  %d error%s",
                   counts->calls > 0 ? (int)(100 * counts->valid / counts->calls) : 0, tested,
                   ops->count, errors, errors == 1 ? "" : "s");
}

void mf_progress_update(mf_progress *progress, const mf_campaign *campaign) {
    double seconds = mf_campaign_seconds(campaign);
    if (!progress->is_terminal && seconds < progress->last_line + SECONDS_PER_LOG_LINE)
        return;
    progress->last_line = seconds;
    mf_text line = {0};
    add_status(&line, campaign, seconds);
    if (progress->is_terminal) {
        struct winsize window; // a line that wraps could not be redrawn
        bool has_width = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
        fprintf(stderr, "\r%.*s\033[K", has_width ? window.ws_col - 1 : (int)line.length,
                mf_text_string(&line));
        progress->has_live_line = true;
    } else {
        fprintf(stderr, "%s\n", mf_text_string(&line));
    }
    mf_text_free(&line);
}

void mf_progress_announce(mf_progress *progress, const mf_finding *finding) {
    if (!finding->is_error || finding->status != MF_FINDING_NEW ||
        progress->announced >= MOST_ANNOUNCED)
        return;
    progress->announced++;
    erase_live_line(progress);
    mf_text line = {0};
    mf_text_printf(&line, "found %s: %s in ", finding->id, mf_kind_name(finding->mismatch.kind));
    mf_add_printable(&line, finding->op);
    mf_text_add_char(&line, '\n');
    print_and_free(&line);
}

void mf_progress_end(mf_progress *progress) {
    erase_live_line(progress);
    if (progress->announced > 0)
        fputc('\n', stderr);
}
