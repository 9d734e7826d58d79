#include "cli/replay.h"

#include "cli/impact.h"
#include "cli/sources.h"
#include "core/base/memory.h"
#include "core/base/printable.h"
#include "harness/campaign/impacts.h"
#include "harness/campaign/replay.h"
#include "harness/triage/examine.h"
#include "harness/triage/graph.h"
#include "harness/triage/unsupported.h"
#include "reports/progress.h"

enum { BATCH = 128 };

typedef struct {
    mf_invocation *cli;
    mf_sources sources;
    mf_judging judging;
    mf_progress progress;
    uint32_t kinds; // a bit for each kind that --kind selects
    mf_counts counts;
    int64_t compared;
    int64_t passed_over; // for --ops or --kind
    json_t *undecided;   // stored findings that neither show nor are fixed
    json_t *told;        // the ops of graphs that have been named as not compared
    mf_finding_list findings;
} replay;

static bool is_selected(replay *r, const char *op_name, mf_kind kind) {
    const mf_words *patterns = &r->cli->options.ops;
    const mf_op *op = mf_catalogue_find(r->cli->catalogue, op_name);
    bool is_wanted = (!r->kinds || r->kinds >> kind & 1U) &&
                     (patterns->count == 0 || (op && mf_is_selected(patterns, op)));
    r->passed_over += !is_wanted;
    return is_wanted;
}

static void keep_selected_findings(replay *r) {
    int kept = 0;
    for (int i = 0; i < r->findings.count; i++) {
        mf_finding *finding = r->findings.items[i];
        if (is_selected(r, finding->op, finding->mismatch.kind))
            r->findings.items[kept++] = finding;
        else
            mf_finding_free(finding);
    }
    r->findings.count = kept;
}

// A case that passes only because it stopped early should not look as if it had all been checked.
static void tell_if_cut_short(replay *r, const mf_verdict *verdict) {
    const mf_case *c = verdict->c;
    if (verdict->mismatch_count > 0 || (!verdict->skip && verdict->calls >= c->call_count))
        return;
    int call = verdict->calls - 1;
    const char *why = verdict->skip ? verdict->skip_message : verdict->real->steps[call].message;
    mf_progress_clear(&r->progress);
    mf_print_line(stderr, "%s:%d: compared no further: %s%s", c->file, c->calls[call].line,
                  verdict->skip == MF_SKIP_OWN_FAILURE ? "metafuzz itself failed: " : "",
                  why ? why : "later calls depend on what neither side is bound to reproduce");
}

static void tell_unconfirmed(void *context, const char *file, int line) {
    mf_progress_clear(&((replay *)context)->progress);
    mf_print_line(stderr, "%s:%d: a mismatch did not show again in a fresh process", file, line);
}

// Judges a batch at once, and examines one by one only the cases that need it.
static bool replay_batch(replay *r, const mf_case *const *cases, int count, mf_activity activity) {
    mf_arena arena = {0};
    mf_verdict verdicts[BATCH];
    mf_judge judge = r->judging.judge;
    mf_take_as_given(&judge.policy);
    bool ok = mf_judge_cases(&judge, &arena, cases, count, verdicts, &r->cli->error);
    for (int i = 0; ok && i < count; i++) {
        mf_counts_add_verdict(&r->counts, &verdicts[i]);
        r->compared += verdicts[i].compared;
        tell_if_cut_short(r, &verdicts[i]);
    }
    for (int i = 0; ok && i < count; i++, activity.done++) {
        int before = r->findings.count;
        mf_progress_show_activity(&r->progress, &activity);
        if (verdicts[i].mismatch_count == 0)
            continue;
        ok = mf_examine_case(&judge, cases[i], false, &r->findings, &r->cli->error);
        if (ok && r->findings.count == before)
            tell_unconfirmed(r, cases[i]->file, cases[i]->line);
    }
    for (int i = 0; ok && i < count; i++)
        ok = mf_examine_unsupported(&r->judging.judge, cases[i], verdicts[i].calls, &r->findings,
                                    &r->cli->error);
    mf_arena_free(&arena);
    return ok;
}

static void see_segment(void *context, const mf_verdict *verdict) {
    replay *r = context;
    mf_counts_add_verdict(&r->counts, verdict);
    r->compared += verdict->compared;
    const mf_case *c = verdict->c;
    const mf_call *last = &c->calls[c->call_count - 1];
    const char *op = mf_call_op_name(last);
    if (!verdict->skip || verdict->mismatch_count > 0 || json_object_get(r->told, op))
        return;
    json_object_set_new(r->told, op, json_true());
    mf_progress_clear(&r->progress);
    mf_print_line(stderr, "%s:%d: %s was not compared: %s%s", c->file, last->line, op,
                  verdict->skip == MF_SKIP_OWN_FAILURE ? "metafuzz itself failed: " : "",
                  verdict->skip_message);
}

static bool replay_graph(replay *r, const mf_case *graph, mf_activity activity) {
    mf_judge judge = r->judging.judge;
    mf_take_as_given(&judge.policy);
    mf_progress_show_activity(&r->progress, &activity);
    return mf_examine_graph(&judge, graph, (mf_segment_watcher){see_segment, r, tell_unconfirmed},
                            &r->findings, &r->cli->error);
}

static bool is_walked(const mf_case *c) {
    return c->is_graph && c->call_count > 0;
}

static mf_exit replay_cases(replay *r) {
    mf_case_list cases = {0};
    MF_OR_EXIT(mf_read_cases(r->cli, &r->sources.case_paths, &cases));
    r->passed_over += cases.count;
    mf_select_seeds(&cases, r->cli->options.ops.items, r->cli->options.ops.count);
    r->passed_over -= cases.count;
    mf_tell_if_moved(&cases);
    for (int first = 0, count; first < cases.count; first += (int)mf_max(1, count)) {
        const mf_case *const *rest = (const mf_case *const *)cases.items + first;
        mf_activity activity = {"Replaying the cases", first, cases.count};
        for (count = 0; count < mf_min(BATCH, cases.count - first) && !is_walked(rest[count]);)
            count++;
        if (!(count > 0 ? replay_batch(r, rest, count, activity)
                        : replay_graph(r, rest[0], activity)))
            return MF_EXIT_FAILED;
    }
    return MF_EXIT_OK;
}

static void tell_undecided(replay *r, const char *id, const char *op, const char *reason) {
    mf_progress_clear(&r->progress);
    mf_print_line(stderr, "%s in %s did not show, but is not called fixed: %s", id, op, reason);
    json_array_append_new(r->undecided, json_pack("{ss so so}", "id", id, "op", mf_json_string(op),
                                                  "reason", mf_json_string(reason)));
}

static mf_exit replay_stored(replay *r) {
    const mf_finding_list *list = &r->sources.stored;
    for (int i = 0; i < list->count; i++) {
        const mf_finding *stored = list->items[i];
        mf_replay outcome = {0};
        mf_progress_show_activity(&r->progress,
                                  &(mf_activity){"Replaying the stored findings", i, list->count});
        if (!is_selected(r, stored->op, stored->mismatch.kind))
            continue;
        if (!mf_recheck(&r->judging.judge, r->cli->catalogue, stored, &outcome, &r->cli->error))
            return MF_EXIT_FAILED;
        mf_counts_add(&r->counts, &outcome.counts);
        if (outcome.findings.count > 0)
            *MF_PUSH(&r->findings) = outcome.findings.items[--outcome.findings.count];
        else if (outcome.is_fixed)
            *MF_PUSH(&r->findings) = mf_finding_as_fixed(stored);
        else
            tell_undecided(r, stored->id, stored->op, outcome.doubt.message);
        mf_finding_list_free(&outcome.findings);
    }
    return MF_EXIT_OK;
}

// Moves the findings that the entry stands for to `claimed`.
static bool replay_entry(replay *r, mf_baseline *baseline, int entry, mf_replay *outcome,
                         mf_finding_list *claimed) {
    mf_finding_list *shown = &outcome->findings;
    mf_progress_show_activity(&r->progress,
                              &(mf_activity){"Replaying the baseline", entry, baseline->count});
    bool ok = mf_replay_entry(&r->judging.judge, &baseline->items[entry], outcome, &r->cli->error);
    for (int i = 0; i < shown->count; i++) {
        mf_baseline_claim(baseline, entry, shown->items[i]);
        *MF_PUSH(claimed) = shown->items[i];
    }
    shown->count = 0;
    mf_finding_list_free(shown);
    return ok;
}

// Adds the errors of entries' cases that no entry lists.
static bool add_unlisted_errors(replay *r, const mf_baseline *baseline, const bool *has_others) {
    mf_finding_list others = {0};
    bool ok = true;
    for (int i = 0; ok && i < baseline->count; i++)
        ok = !has_others[i] || mf_examine_case(&r->judging.judge, baseline->items[i].c, false,
                                               &others, &r->cli->error);
    for (int i = 0; i < others.count; i++) {
        mf_baseline_classify(baseline, others.items[i]);
        if (others.items[i]->is_error && others.items[i]->status == MF_FINDING_NEW) {
            *MF_PUSH(&r->findings) = others.items[i];
            others.items[i] = NULL;
        }
    }
    mf_finding_list_free(&others);
    return ok;
}

static mf_exit replay_baseline(replay *r, mf_baseline *baseline) {
    bool *has_others = MF_NEW_ARRAY(&r->cli->arena, bool, baseline->count);
    for (int i = 0; i < baseline->count; i++) {
        const mf_baseline_entry *entry = &baseline->items[i];
        mf_replay outcome = {0};
        int before = r->findings.count;
        if (entry->id && !is_selected(r, entry->op, entry->kind))
            continue;
        if (!replay_entry(r, baseline, i, &outcome, &r->findings))
            return MF_EXIT_FAILED;
        mf_counts_add(&r->counts, &outcome.counts);
        r->compared += outcome.is_fixed || (!entry->id && outcome.counts.valid > 0);
        has_others[i] = outcome.shows_other_errors;
        if (outcome.is_fixed && !baseline->is_foreign)
            *MF_PUSH(&r->findings) = mf_finding_fixed(entry->id, entry->op, entry->kind, entry->c);
        else if (entry->id && r->findings.count == before)
            tell_undecided(r, entry->id, entry->op,
                           outcome.is_fixed ? "the baseline is of other backends"
                                            : outcome.doubt.message);
    }
    return add_unlisted_errors(r, baseline, has_others) ? MF_EXIT_OK : MF_EXIT_FAILED;
}

static mf_exit replay_baselines(replay *r) {
    const mf_words *paths = &r->sources.baseline_paths;
    mf_exit code = MF_EXIT_OK;
    for (int i = 0; code == MF_EXIT_OK && i < paths->count; i++) {
        mf_baseline baseline = {0};
        mf_progress_clear(&r->progress);
        code = mf_load_baseline(r->cli, paths->items[i], &r->judging.origin, &baseline);
        if (code == MF_EXIT_OK)
            code = replay_baseline(r, &baseline);
        mf_baseline_free(&baseline);
    }
    return code;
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

// Two installations of one version are easily taken for each other.
static void tell_if_relocated(const replay *r) {
    const char *then = r->sources.recorded.location, *now = r->judging.origin.location;
    if (then && now && strcmp(then, now) != 0)
        mf_print_line(stderr, "%s was found with %s, and is replayed with %s.",
                      r->sources.recorded_by, then, now);
}

// A note that neither side has an op shows nothing about the case.
static bool is_inconclusive(const replay *r) {
    bool shows_nothing = r->counts.cases > 0 && r->compared == 0;
    for (int i = 0; shows_nothing && i < r->findings.count; i++) {
        const mf_finding *finding = r->findings.items[i];
        shows_nothing = finding->mismatch.kind == MF_KIND_UNSUPPORTED && !finding->is_error &&
                        r->counts.skipped[MF_SKIP_NO_REAL_KERNEL] > 0;
    }
    return shows_nothing;
}

static mf_exit replay_all(replay *r, mf_replay_reporter *report) {
    mf_invocation *cli = r->cli;
    MF_OR_EXIT(mf_read_kinds(cli, &cli->options.kinds, &r->kinds));
    MF_OR_EXIT(mf_read_sources(&r->sources));
    MF_OR_EXIT(mf_start_judging(cli, false, &r->judging));
    MF_OR_EXIT(mf_check_impact_flag(cli, &r->judging.origin));
    MF_OR_EXIT(mf_check_patterns(cli, &cli->options.ops));
    MF_OR_EXIT(mf_read_campaigns(&r->sources));
    tell_if_relocated(r);
    double started = mf_now();
    MF_OR_EXIT(replay_cases(r));
    MF_OR_EXIT(replay_stored(r));
    MF_OR_EXIT(replay_baselines(r));
    keep_selected_findings(r);
    if (r->counts.cases == 0 && r->passed_over > 0)
        return mf_give_up(cli, MF_EXIT_USAGE, "--ops and --kind select nothing of what was given");
    if (r->judging.baseline)
        MF_OR_EXIT(mark_known(r, r->judging.baseline));
    mf_progress_clear(&r->progress);
    MF_OR_EXIT(mf_add_impact(cli, &r->judging.origin, &r->findings,
                             r->sources.campaigns.count > 0 ? MF_MEASURED_PER_CAUSE : 0, NULL));
    mf_finding_list_sort(&r->findings);
    mf_summary summary = {.origin = &r->judging.origin,
                          .results = mf_counts_to_json(&r->counts, mf_now() - started),
                          .findings = &r->findings,
                          .is_inconclusive = is_inconclusive(r)};
    if (json_array_size(r->undecided) > 0)
        json_object_set(summary.results, "undecided", r->undecided);
    mf_exit code = report(cli, &summary);
    json_decref(summary.results);
    if (code == MF_EXIT_OK && r->counts.skipped[MF_SKIP_OWN_FAILURE] > 0)
        return mf_give_up(cli, MF_EXIT_FAILED,
                          "a failure in metafuzz itself kept a case from being compared");
    return code;
}

mf_exit mf_replay_paths(mf_invocation *cli, mf_replay_reporter *report) {
    replay r = {cli,
                {cli},
                .progress = mf_progress_new(),
                .undecided = json_array(),
                .told = json_object()};
    mf_exit code = replay_all(&r, report);
    mf_progress_clear(&r.progress);
    mf_sources_free(&r.sources);
    mf_finding_list_free(&r.findings);
    json_decref(r.undecided);
    json_decref(r.told);
    return code;
}
