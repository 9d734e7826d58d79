#include "reports/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/base/printable.h"
#include "harness/campaign/corpus_file.h"
#include "reports/counts_text.h"

enum { SECONDS_PER_LOG_LINE = 60, SECONDS_BEFORE_ACTIVITY = 2, MOST_ANNOUNCED = 5 };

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
    if (*version && strcmp(version, MF_VERSION) != 0) {
        mf_text_add_char(line, ' ');
        mf_add_printable(line, version);
    }
}

mf_progress mf_progress_new(void) {
    return (mf_progress){.is_terminal = mf_is_terminal(STDERR_FILENO), .last_line = mf_now()};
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
    if (origin->earlier) {
        mf_text_add(&line, "The earlier build is ");
        mf_add_printable(&line, origin->earlier);
        if (origin->location) {
            mf_text_add(&line, ". The current one is from ");
            mf_add_printable(&line, origin->location);
        }
        mf_text_add(&line, ".\n");
    }
    if (settings->changed.count > 0)
        mf_text_printf(&line, "The code of %d overload%s has changed, so %s more cases.\n",
                       settings->changed.count, settings->changed.count == 1 ? "" : "s",
                       settings->changed.count == 1 ? "it gets" : "they get");
    if (earlier_runs > 0)
        mf_text_printf(&line,
                       "Resuming after %d run%s, with %d call%s in the corpus and %d finding%s to "
                       "check again.\n",
                       earlier_runs, earlier_runs == 1 ? "" : "s", campaign->corpus_file->count,
                       campaign->corpus_file->count == 1 ? "" : "s", settings->stored.count,
                       settings->stored.count == 1 ? "" : "s");
    print_and_free(&line);
    mf_progress progress = mf_progress_new();
    progress.origin = origin;
    return progress;
}

void mf_progress_clear(mf_progress *progress) {
    if (progress->has_live_line)
        fputs("\r\033[K", stderr);
    progress->has_live_line = false;
}

static void add_status(mf_text *line, const mf_origin *origin, const mf_campaign *campaign) {
    double seconds = mf_campaign_seconds(campaign);
    const mf_counts *counts = &campaign->counts;
    const mf_op_list *ops = &campaign->settings.ops;
    int tested = 0, errors = 0;
    for (int i = 0; i < ops->count; i++)
        tested += campaign->op_counts[ops->items[i]->index].valid > 0;
    for (int i = 0; i < campaign->findings.count; i++)
        errors += mf_fails_run(origin, campaign->findings.items[i]);
    mf_text_printf(line, "%d:%02d  ", (int)seconds / 60, (int)seconds % 60);
    mf_add_grouped_digits(line, counts->calls);
    mf_text_add(line, " calls (");
    mf_add_grouped_digits(line, seconds > 0 ? (int64_t)((double)counts->calls / seconds) : 0);
    mf_text_printf(line, "/s)  %d%% valid  %d/%d ops  %d %s%s",
                   counts->calls > 0 ? (int)(100 * counts->valid / counts->calls) : 0, tested,
                   ops->count, errors, origin->fails_on_regression ? "regression" : "error",
                   errors == 1 ? "" : "s");
    if (mf_campaign_must_stop(campaign))
        mf_text_add(line, "  shrinking the last mismatches");
}

static bool is_due(const mf_progress *progress) {
    return mf_now() >= progress->last_line + (progress->is_terminal ? 0.05 : SECONDS_PER_LOG_LINE);
}

static void show(mf_progress *progress, mf_text *line) {
    progress->last_line = mf_now();
    if (progress->is_terminal) {
        struct winsize window; // a line that wraps could not be redrawn
        bool has_width = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
        fprintf(stderr, "\r%.*s\033[K", has_width ? window.ws_col - 1 : (int)line->length,
                mf_text_string(line));
        progress->has_live_line = true;
    } else {
        fprintf(stderr, "%s\n", mf_text_string(line));
    }
    mf_text_free(line);
}

static bool is_activity_due(mf_progress *progress, const char *title) {
    if (title != progress->activity) {
        progress->activity = title;
        progress->activity_started = mf_now();
        progress->has_shown_activity = false;
    }
    if (progress->has_shown_activity
            ? !is_due(progress)
            : mf_now() < progress->activity_started + SECONDS_BEFORE_ACTIVITY)
        return false;
    progress->has_shown_activity = true;
    return true;
}

void mf_progress_show_warm_up(mf_progress *progress, const char *backend) {
    if (!is_activity_due(progress, backend))
        return;
    mf_text line = {0};
    mf_text_printf(&line, "Warming up %s: %d s. The first time on a machine can take minutes.",
                   backend, (int)(mf_now() - progress->activity_started));
    show(progress, &line);
}

void mf_progress_show_activity(mf_progress *progress, const mf_activity *activity) {
    if (!is_activity_due(progress, activity->title))
        return;
    mf_text line = {0};
    mf_text_printf(&line, "%s: ", activity->title);
    mf_add_grouped_digits(&line, activity->done);
    mf_text_add(&line, " of ");
    mf_add_grouped_digits(&line, activity->total);
    show(progress, &line);
}

void mf_progress_update(mf_progress *progress, const mf_campaign *campaign) {
    if (campaign->activity.title) {
        mf_progress_show_activity(progress, &campaign->activity);
    } else if (is_due(progress) || progress->has_shown_activity) {
        mf_text line = {0};
        progress->has_shown_activity = false;
        add_status(&line, progress->origin, campaign);
        show(progress, &line);
    }
}

void mf_progress_announce(mf_progress *progress, const mf_finding *finding) {
    if (!mf_fails_run(progress->origin, finding) || finding->has_new_case ||
        progress->announced >= MOST_ANNOUNCED)
        return;
    progress->announced++;
    mf_progress_clear(progress);
    mf_text line = {0};
    mf_text_printf(&line, "found %s: %s%s in ", finding->id,
                   mf_finding_is_regression(finding) ? "a regression, " : "",
                   mf_kind_name(finding->mismatch.kind));
    mf_add_printable(&line, finding->op);
    mf_text_add_char(&line, '\n');
    print_and_free(&line);
}

void mf_progress_end(mf_progress *progress) {
    mf_progress_clear(progress);
    if (progress->announced > 0)
        fputc('\n', stderr);
}
