#include "cli/replay.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "harness/campaign/replay.h"
#include "harness/triage/examine.h"
#include "harness/triage/unsupported.h"

enum { BATCH = 128 };

typedef struct {
    mf_invocation *cli;
    mf_judging judging;
    mf_words case_paths, baseline_paths;
    struct {
        mf_folder *items;
        int count, capacity;
    } campaigns;
    mf_finding_list stored;
    mf_origin recorded; // by the first path that records its backends
    const char *recorded_by;
    mf_counts counts;
    int64_t compared;
    mf_finding_list findings;
} replay;

static mf_exit note_origin(replay *r, const char *path, const mf_origin *origin) {
    const mf_options *options = &r->cli->options;
    if (origin->fake && !r->recorded_by) {
        json_t *copy = mf_origin_to_json(origin);
        (void)mf_origin_from_json(&r->cli->arena, copy, &r->recorded, &r->cli->error);
        json_decref(copy);
        r->recorded_by = path;
    }
    if (!origin->fake || options->torch || (options->fake && options->real) ||
        mf_same_backends(origin, &r->recorded))
        return MF_EXIT_OK;
    return mf_give_up(
        r->cli, MF_EXIT_USAGE,
        "%s and %s record different backends. Replay them apart, or give --fake and --real.",
        r->recorded_by, path);
}

static mf_exit add_finding(replay *r, const char *file) {
    mf_origin origin;
    mf_finding *finding = mf_finding_load(&r->cli->arena, file, &origin, &r->cli->error);
    if (!finding)
        return MF_EXIT_USAGE;
    *MF_PUSH(&r->stored) = finding;
    return note_origin(r, file, &origin);
}

// Its findings are read again later, so that the backends start while this process is small.
static mf_exit add_campaign(replay *r, const char *path) {
    mf_folder *folder = MF_PUSH(&r->campaigns);
    MF_OR_EXIT(mf_read_folder(r->cli, path, folder));
    mf_finding_list_free(&folder->findings);
    return note_origin(r, path, &folder->origin);
}

static mf_exit read_campaigns(replay *r) {
    for (int i = 0; i < r->campaigns.count; i++) {
        mf_folder *folder = &r->campaigns.items[i];
        if (!mf_folder_load(folder, &r->cli->error))
            return MF_EXIT_USAGE;
        while (folder->findings.count > 0)
            *MF_PUSH(&r->stored) = folder->findings.items[--folder->findings.count];
    }
    return MF_EXIT_OK;
}

// It is read again once the backends have declared their ops.
static mf_exit add_baseline(replay *r, const char *path) {
    mf_baseline baseline = {0};
    mf_words_add(&r->cli->arena, &r->baseline_paths, path);
    mf_exit code = mf_baseline_load(&baseline, r->cli->catalogue, path, &r->cli->error)
                       ? note_origin(r, path, &baseline.origin)
                       : MF_EXIT_USAGE;
    mf_baseline_free(&baseline);
    return code;
}

static mf_exit add_path(replay *r, const char *path) {
    const char *inner = mf_join_path(&r->cli->arena, path, mf_finding_file);
    if (mf_file_exists(inner) || mf_ends_with(path, mf_finding_file))
        return add_finding(r, mf_file_exists(inner) ? inner : path);
    if (mf_is_campaign_folder(path))
        return add_campaign(r, path);
    bool is_baseline;
    if (!mf_detect_baseline(path, &is_baseline, &r->cli->error))
        return MF_EXIT_USAGE;
    if (is_baseline)
        return add_baseline(r, path);
    mf_words_add(&r->cli->arena, &r->case_paths, path);
    return MF_EXIT_OK;
}

// What the user did not choose is taken from the record.
static void adopt_origin(mf_invocation *cli, const mf_origin *recorded) {
    mf_options *options = &cli->options;
    if (!options->device && !options->fake && !options->real)
        options->device = recorded->device;
    if (!options->torch) {
        options->fake = options->fake ? options->fake : recorded->fake;
        options->real = options->real ? options->real : recorded->real;
    }
    if (!options->python && !getenv("METAFUZZ_PYTHON") && recorded->python &&
        mf_file_exists(recorded->python))
        options->python = recorded->python;
    for (int i = 0; !mf_option_given(options, "--import") && i < recorded->import_count; i++)
        mf_words_add(&cli->arena, &options->imports, recorded->imports[i]);
    if (options->timeout == 0)
        options->timeout = recorded->timeout_ms / 1000.0;
    options->strict |= recorded->strict;
}

// A case that passes only because it stopped early should not look as if it had all been checked.
static void tell_if_cut_short(const mf_verdict *verdict) {
    const mf_case *c = verdict->c;
    if (verdict->mismatch_count > 0 || verdict->compared >= c->call_count)
        return;
    int call = (int)mf_max(0, mf_min(verdict->calls, c->call_count) - 1);
    const mf_step *real = &verdict->real->steps[mf_min(call, verdict->real->step_count - 1)];
    const mf_step *stopped =
        real->status != MF_OK || !verdict->fake ? real : &verdict->fake->steps[call];
    fprintf(stderr, "%s:%d: compared no further: %s\n", c->file, c->calls[call].line,
            stopped->message
                ? stopped->message
                : "later calls depend on contents that neither side is bound to reproduce");
}

// Judges a batch at once, and examines one by one only the cases that need it.
static bool replay_batch(replay *r, const mf_case *const *cases, int count) {
    mf_arena arena = {0};
    mf_verdict verdicts[BATCH];
    bool ok = mf_judge_cases(&r->judging.judge, &arena, cases, count, verdicts, &r->cli->error);
    for (int i = 0; ok && i < count; i++) {
        mf_counts_add_verdict(&r->counts, &verdicts[i]);
        r->compared += verdicts[i].compared;
        tell_if_cut_short(&verdicts[i]);
    }
    for (int i = 0; ok && i < count; i++) {
        int before = r->findings.count;
        if (verdicts[i].mismatch_count == 0)
            continue;
        ok = mf_examine_case(&r->judging.judge, cases[i], false, &r->findings, &r->cli->error);
        if (ok && r->findings.count == before)
            fprintf(stderr, "%s:%d: a mismatch did not show again in a fresh process\n",
                    cases[i]->file, cases[i]->line);
    }
    for (int i = 0; ok && i < count; i++)
        ok = mf_examine_unsupported(&r->judging.judge, cases[i], verdicts[i].calls, &r->findings,
                                    &r->cli->error);
    mf_arena_free(&arena);
    return ok;
}

static mf_exit replay_cases(replay *r) {
    mf_case_list cases = {0};
    MF_OR_EXIT(mf_read_cases(r->cli, &r->case_paths, &cases));
    mf_tell_if_moved(&cases);
    for (int first = 0; first < cases.count; first += BATCH) {
        if (!replay_batch(r, (const mf_case *const *)cases.items + first,
                          (int)mf_min(BATCH, cases.count - first)))
            return MF_EXIT_FAILED;
    }
    return MF_EXIT_OK;
}

static void tell_inconclusive(const char *id, const char *op) {
    fprintf(stderr, "%s in %s did not show, but its case did not run far enough to call it fixed\n",
            id, op);
}

static mf_exit replay_stored(replay *r) {
    for (int i = 0; i < r->stored.count; i++) {
        const mf_finding *stored = r->stored.items[i];
        mf_replay outcome = {0};
        if (!mf_recheck(&r->judging.judge, r->cli->catalogue, stored, &outcome, &r->cli->error))
            return MF_EXIT_FAILED;
        mf_counts_add(&r->counts, &outcome.counts);
        if (outcome.findings.count > 0)
            *MF_PUSH(&r->findings) = outcome.findings.items[--outcome.findings.count];
        else if (outcome.is_conclusive)
            *MF_PUSH(&r->findings) = mf_finding_as_fixed(stored);
        else
            tell_inconclusive(stored->id, stored->op);
        mf_finding_list_free(&outcome.findings);
    }
    return MF_EXIT_OK;
}

// Moves to `known` the findings that the entry stands for, and frees the others.
static bool replay_entry(replay *r, mf_baseline *baseline, int entry, mf_replay *outcome,
                         mf_finding_list *known) {
    mf_finding_list *shown = &outcome->findings;
    bool ok = mf_replay_entry(&r->judging.judge, &baseline->items[entry], outcome, &r->cli->error);
    for (int i = 0; i < shown->count; i++) {
        if (mf_baseline_claim(baseline, entry, shown->items[i])) {
            *MF_PUSH(known) = shown->items[i];
            shown->items[i] = NULL;
        }
    }
    mf_finding_list_free(shown);
    return ok;
}

static mf_exit replay_baseline(replay *r, const char *path) {
    mf_baseline baseline = {0};
    bool ok = mf_baseline_load(&baseline, r->cli->catalogue, path, &r->cli->error);
    for (int i = 0; ok && i < baseline.count; i++) {
        const mf_baseline_entry *entry = &baseline.items[i];
        mf_replay outcome = {0};
        ok = replay_entry(r, &baseline, i, &outcome, &r->findings);
        mf_counts_add(&r->counts, &outcome.counts);
        r->compared += outcome.is_conclusive;
        if (outcome.is_conclusive)
            mf_baseline_replayed(&baseline, i, &r->findings);
        else if (ok && entry->id && entry->claimed == 0)
            tell_inconclusive(entry->id, entry->op);
    }
    mf_baseline_free(&baseline);
    return ok ? MF_EXIT_OK : MF_EXIT_FAILED;
}

// Replays only the entries of --baseline that could cover one of the findings.
static mf_exit mark_known(replay *r, mf_baseline *baseline) {
    json_t *ops = json_object();
    for (int i = 0; i < r->findings.count; i++)
        json_object_set_new(ops, r->findings.items[i]->op, json_true());
    mf_finding_list known = {0};
    bool ok = true;
    for (int entry = 0; ok && r->findings.count > 0 && entry < baseline->count; entry++) {
        if (!baseline->items[entry].op || json_object_get(ops, baseline->items[entry].op))
            ok = replay_entry(r, baseline, entry, &(mf_replay){0}, &known);
    }
    for (int i = 0; i < r->findings.count; i++) {
        if (r->findings.items[i]->status == MF_FINDING_NEW)
            mf_baseline_classify(baseline, r->findings.items[i]);
    }
    mf_finding_list_free(&known);
    json_decref(ops);
    return ok ? MF_EXIT_OK : MF_EXIT_FAILED;
}

static mf_exit replay_all(replay *r, mf_replay_reporter *report) {
    mf_invocation *cli = r->cli;
    for (int i = 0; i < cli->options.paths.count; i++)
        MF_OR_EXIT(add_path(r, cli->options.paths.items[i]));
    if (r->recorded_by)
        adopt_origin(cli, &r->recorded);
    MF_OR_EXIT(mf_start_judging(cli, false, &r->judging));
    MF_OR_EXIT(read_campaigns(r));
    double started = mf_now();
    MF_OR_EXIT(replay_cases(r));
    MF_OR_EXIT(replay_stored(r));
    for (int i = 0; i < r->baseline_paths.count; i++)
        MF_OR_EXIT(replay_baseline(r, r->baseline_paths.items[i]));
    if (r->judging.baseline)
        MF_OR_EXIT(mark_known(r, r->judging.baseline));
    mf_finding_list_sort(&r->findings);
    mf_summary summary = {.origin = &r->judging.origin,
                          .results = mf_counts_to_json(&r->counts, mf_now() - started),
                          .findings = &r->findings,
                          .is_inconclusive =
                              r->counts.cases > 0 && r->compared == 0 && r->findings.count == 0};
    mf_exit code = report(cli, &summary);
    json_decref(summary.results);
    return code;
}

mf_exit mf_replay_paths(mf_invocation *cli, mf_replay_reporter *report) {
    replay r = {.cli = cli};
    mf_exit code = replay_all(&r, report);
    for (int i = 0; i < r.campaigns.count; i++)
        mf_folder_close(&r.campaigns.items[i]);
    free(r.campaigns.items);
    mf_finding_list_free(&r.stored);
    mf_finding_list_free(&r.findings);
    return code;
}
