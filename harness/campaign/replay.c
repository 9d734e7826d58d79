#include "harness/campaign/replay.h"

#include "core/base/memory.h"
#include "harness/check/history.h"
#include "harness/triage/confirm.h"
#include "harness/triage/diagnose.h"

// A mismatch is called fixed once it has stayed away in this many runs, each in new processes.
enum { QUIET_RUNS = 2, QUIET_RUNS_FOR_DEATH = 8 };

static const char too_short[] = "its case did not run far enough, since %s stopped it: %s";

// The mismatch that a stored case should show.
typedef struct {
    const mf_case *c;
    const char *op;
    mf_kind kind;
    uint64_t key;              // 0 if only the op and the kind are known
    const mf_listing *listing; // the answers to expect, or NULL
    const char *real_version;  // of the real side that showed it, or NULL
} expectation;

static mf_judge replaying_judge(const mf_judge *given, mf_kind kind, bool is_symbolic) {
    mf_judge judge = *given;
    judge.policy.samples_refusals = false;
    judge.policy.run.symbolic = is_symbolic && mf_takes_symbolic_sizes(judge.pair.fake);
    judge.policy.run.expects_death = mf_kind_is_death(kind);
    judge.policy.redraws = mf_redraws_for(kind);
    mf_focus_on(&judge.policy, kind);
    return judge;
}

static bool is_expected(const expectation *x, const mf_verdict *verdict, const mf_mismatch *m) {
    if (x->key)
        return mf_mismatch_key(verdict->c, m) == x->key;
    return m->kind == x->kind && strcmp(mf_call_op_name(mf_blamed_call(verdict->c, m)), x->op) == 0;
}

static mf_mismatch *find_expected(const expectation *x, const mf_verdict *verdict) {
    for (int i = 0; i < verdict->mismatch_count; i++) {
        if (is_expected(x, verdict, &verdict->mismatches[i]))
            return &verdict->mismatches[i];
    }
    return NULL;
}

static bool has_expected_answers(const mf_judge *judge, const expectation *x,
                                 const mf_verdict *verdict, const mf_mismatch *mismatch) {
    if (!x->listing)
        return true;
    mf_finding *finding = mf_finding_new(judge, verdict, mismatch, (mf_trigger){0});
    mf_listing now = mf_listing_of(&finding->arena, finding);
    bool is_same = mf_same_answers(x->listing, &now);
    mf_finding_free(finding);
    return is_same;
}

static const mf_step *last_step(const mf_answer *answer) {
    static const mf_step none = {MF_OK};
    return answer->step_count > 0 ? &answer->steps[answer->step_count - 1] : &none;
}

// Whether a run without the stored crash or hang proves nothing, since a kernel that goes out of
// bounds need not die. Only another version that refuses the call shows a fix; the same version may
// corrupt memory before it refuses. A regression is exempt: it was shown not to be erratic, and its
// fix is to accept the call again.
static bool may_die_unseen(const mf_judge *judge, const expectation *x, const mf_verdict *verdict) {
    int last = x->c->call_count - 1;
    if (!mf_kind_is_death(x->kind) || last < 0 || judge->policy.record)
        return false;
    mf_mismatch of_fake_side = {x->kind, .side = MF_SIDE_FAKE, .call = last, .operand = MF_NONE,
                                .slot = MF_NONE};
    bool is_same_version =
        x->real_version && strcmp(x->real_version, judge->pair.real->version) == 0;
    return x->key != mf_mismatch_key(x->c, &of_fake_side) &&
           mf_may_die_unseen(judge->pair.real, mf_last_subject(x->c)->op) &&
           (is_same_version || last_step(verdict->real)->status == MF_OK);
}

// Whether a run without the mismatch could have shown it. If not, says why in `doubt`.
static bool is_conclusive(const mf_judge *judge, const expectation *x, const mf_verdict *verdict,
                          mf_error *doubt) {
    const mf_step *real = last_step(verdict->real), *fake = last_step(verdict->fake);
    const char *name = judge->pair.fake->name;
    bool is_death = mf_kind_is_death(x->kind);
    if (judge->pair.fake->can.conventions.ignored_kinds >> x->kind & 1U)
        return mf_fail(doubt, "its kind is ignored");
    if (real->status > MF_INVALID_CONTENTS)
        return mf_fail(doubt, too_short, judge->pair.real->name,
                       real->message ? real->message : mf_status_name(real->status));
    if (may_die_unseen(judge, x, verdict))
        return mf_fail(doubt, "%s %s, and an access out of bounds need not crash in every run",
                       judge->pair.real->name,
                       real->status == MF_OK ? "still accepts the call" : "has the same version");
    bool has_no_answer = fake->status == MF_UNSUPPORTED || fake->status == MF_TOO_LARGE ||
                         fake->status >= MF_NO_DECOMPOSITION;
    bool is_newly_refused = real->status == MF_OK &&
                            (fake->status == MF_INVALID || fake->status == MF_INVALID_CONTENTS) &&
                            x->kind != MF_KIND_UNSUPPORTED;
    if (fake->status >= MF_OWN_FAILURE || (!is_death && (has_no_answer || is_newly_refused)))
        return mf_fail(doubt, too_short, name,
                       fake->message ? fake->message : mf_status_name(fake->status));
    for (int i = 0; !is_death && i < verdict->mismatch_count; i++) {
        const mf_mismatch *other = &verdict->mismatches[i];
        if (other->stage && other->kind == x->kind)
            return mf_fail(doubt, "it now first shows at the stage %s", other->stage);
        if (x->kind == MF_KIND_OUTSIDE_CONTRACT && !mf_kind_is_note(other->kind))
            return mf_fail(
                doubt,
                "it is now an error, since no seed puts its call outside the op's contract: %s",
                other->detail);
        bool is_earlier = other->call < x->c->call_count - 1;
        if (!other->cached &&
            (is_earlier || (mf_kind_is_wrong_metadata(x->kind) && mf_could_hide(other, x->kind))))
            return mf_fail(doubt, "another mismatch hides it: %s", other->detail);
    }
    return true;
}

// A kernel that writes past an input shows its mismatch only in the runs that it survives. With a
// salt, the real side leaves room after each input. Returns whether it set one, so that the case is
// worth another run.
static bool pad_inputs_after_crash(mf_judge *judge, const mf_verdict *verdict) {
    enum { FILLS_WITH_ZEROS = 0xff };
    if (judge->policy.run.salt || last_step(verdict->real)->status != MF_CRASH ||
        !mf_may_die_unseen(judge->pair.real, mf_last_subject(verdict->c)->op))
        return false;
    judge->policy.run.salt = FILLS_WITH_ZEROS;
    return true;
}

// Judges the case until it shows the mismatch as expected, or has had enough runs. Run 0 uses the
// current processes, which earlier cases may have damaged, and later runs use new ones. A crash or
// a hang starts at run 1.
static bool look_for(const mf_judge *given, const expectation *x, mf_arena *arena,
                     mf_verdict *verdict, mf_replay *replay, mf_error *error) {
    mf_judge own = *given, *judge = &own;
    bool is_death = mf_kind_is_death(x->kind), is_over = false, was_quiet = false;
    int last_run = is_death ? QUIET_RUNS_FOR_DEATH : QUIET_RUNS;
    for (int run = is_death; !is_over; run++) {
        if (run > 0)
            mf_use_new_processes(judge);
        if (!mf_judge_cases(judge, arena, &x->c, 1, verdict, error))
            return false;
        mf_mismatch *mismatch = find_expected(x, verdict);
        if (!mismatch && !is_death && pad_inputs_after_crash(judge, verdict)) {
            run = (int)mf_min(run, last_run - 1);
            continue;
        }
        was_quiet |= !mismatch && run > 0;
        if (!mismatch) {
            bool is_doubtful = run > 0 && !is_conclusive(judge, x, verdict, &replay->doubt);
            is_over = run == last_run || (is_doubtful && !may_die_unseen(judge, x, verdict));
            continue;
        }
        mf_fail(&replay->doubt, "it shows in some runs and not in others");
        // To become a regression, it must show in every run, as it would have to in a search.
        if (was_quiet && mismatch->history == MF_HISTORY_PASSED)
            mismatch->history = judge->policy.record ? MF_HISTORY_RECORDED : MF_HISTORY_UNKNOWN;
        is_over = run >= QUIET_RUNS || (mismatch->history != MF_HISTORY_PASSED &&
                                        has_expected_answers(judge, x, verdict, mismatch));
    }
    mf_counts_add_verdict(&replay->counts, verdict);
    replay->is_fixed = !*replay->doubt.message;
    return true;
}

static bool has_error(const mf_judge *judge, const mf_verdict *verdict) {
    for (const mf_mismatch *m = verdict->mismatches;
         m < verdict->mismatches + verdict->mismatch_count; m++) {
        if (m->kind != MF_KIND_UNSUPPORTED && mf_is_error(&judge->policy, m->kind, m->history))
            return true;
    }
    return false;
}

// For a case that an earlier release shrank. That release shrank scalars to floats, so a float
// scalar in the case is no part of its trigger.
static bool work_out_trigger(const mf_judge *judge, const mf_verdict *verdict,
                             const mf_mismatch *mismatch, mf_trigger *trigger, mf_error *error) {
    bool ok = mf_trigger_of_minimal(judge, verdict, mismatch, trigger, error);
    trigger->traits &= ~(1U << MF_TRAIT_FLOAT_SCALAR);
    return ok;
}

// A case with a name of the user's own was never shrunk, and stands for all of its mismatches.
static bool replay_named_case(const mf_judge *given, const mf_case *c, mf_replay *replay,
                              mf_error *error) {
    mf_judge judge = *given;
    judge.policy.samples_refusals = false;
    mf_take_as_given(&judge.policy);
    mf_arena arena = {0};
    mf_verdict verdict;
    bool ok = mf_judge_cases(&judge, &arena, &c, 1, &verdict, error);
    if (ok)
        mf_counts_add_verdict(&replay->counts, &verdict);
    ok = ok && mf_examine_verdict(&judge, c, &verdict, true, &replay->findings, error);
    mf_arena_free(&arena);
    return ok;
}

// Whether metafuzz shrank the case of an entry that has no listing. If so, its id hashes the case's
// traits, of which the releases without listings knew only layouts and dtypes.
static bool was_shrunk(const mf_baseline_entry *entry, const expectation *x,
                       const mf_verdict *verdict) {
    for (const mf_mismatch *m = verdict->mismatches;
         m < verdict->mismatches + verdict->mismatch_count; m++) {
        mf_trigger traits = mf_traits_of(verdict->c, verdict->real, m->call);
        traits.traits &= MF_LAYOUT_TRAITS | MF_DTYPE_TRAITS;
        if (is_expected(x, verdict, m) && mf_id_fits(entry->id, mf_mismatch_key(verdict->c, m),
                                                     mf_blamed_call(verdict->c, m)->op, traits))
            return true;
    }
    return false;
}

// Shrinks a case that the user wrote, since it may have many traits that its bug does not need.
static bool examine_entry(const mf_judge *judge, const expectation *x, mf_verdict verdict,
                          mf_replay *replay, mf_error *error) {
    int kept = 0;
    for (int i = 0; i < verdict.mismatch_count; i++) {
        if (is_expected(x, &verdict, &verdict.mismatches[i]))
            verdict.mismatches[kept++] = verdict.mismatches[i];
    }
    verdict.mismatch_count = kept;
    return mf_examine_verdict(judge, x->c, &verdict, true, &replay->findings, error);
}

// An entry without a listing stands for each mismatch of its op and kind.
static bool add_entry_findings(const mf_judge *judge, const mf_baseline_entry *entry,
                               const expectation *x, const mf_verdict *verdict, mf_replay *replay,
                               mf_error *error) {
    if (!x->listing && !was_shrunk(entry, x, verdict))
        return examine_entry(judge, x, *verdict, replay, error);
    const mf_mismatch *first = find_expected(x, verdict);
    const mf_op *op = mf_blamed_call(verdict->c, first)->op;
    for (const mf_mismatch *m = first; m < verdict->mismatches + verdict->mismatch_count; m++) {
        if (is_expected(x, verdict, m))
            *MF_PUSH(&replay->findings) = mf_finding_new(judge, verdict, m, (mf_trigger){0});
    }
    mf_trigger trigger, traits = mf_traits_of(verdict->c, verdict->real, first->call);
    traits.traits &= MF_LAYOUT_TRAITS | MF_DTYPE_TRAITS;
    bool is_listed = x->listing && mf_trigger_parse(x->listing->trigger, op, &trigger);
    if (!is_listed && !work_out_trigger(judge, verdict, first, &trigger, error))
        return false;
    for (int i = 0; i < replay->findings.count; i++) {
        mf_finding *finding = replay->findings.items[i];
        mf_finding_set_trigger(finding, op, trigger);
        if (op)
            mf_diagnose(judge, op->catalogue, finding);
        mf_finding_set_source(finding, entry->c->name, entry->c->file,
                              entry->c->calls[finding->mismatch.call].line);
        if (x->listing || mf_id_fits(entry->id, finding->key, op, traits))
            finding->id = mf_arena_strdup(&finding->arena, entry->id);
    }
    return true;
}

bool mf_replay_entry(const mf_judge *given, const mf_baseline_entry *entry, mf_replay *replay,
                     mf_error *error) {
    if (!entry->id)
        return replay_named_case(given, entry->c, replay, error);
    mf_judge judge = replaying_judge(given, entry->kind, entry->is_symbolic);
    const mf_listing *listing = mf_listing_is_whole(&entry->listing) ? &entry->listing : NULL;
    expectation x = {entry->c, entry->op,          entry->kind, listing ? listing->key : 0,
                     listing,  entry->real_version};
    mf_arena arena = {0};
    mf_verdict verdict;
    bool ok = look_for(&judge, &x, &arena, &verdict, replay, error);
    if (ok && find_expected(&x, &verdict))
        ok = add_entry_findings(&judge, entry, &x, &verdict, replay, error);
    else
        replay->shows_other_errors = ok && has_error(&judge, &verdict);
    mf_arena_free(&arena);
    return ok;
}

// Compiling is slow, so a measured impact is kept while the version and the cause stay the same.
static void keep_impact(const mf_judge *judge, const mf_finding *stored, mf_finding *finding) {
    if (!stored->real_version || strcmp(stored->real_version, judge->pair.real->version) != 0 ||
        strcmp(stored->group, finding->group) != 0)
        return;
    finding->impact = stored->impact;
    finding->compiled = json_incref(stored->compiled);
}

bool mf_recheck(const mf_judge *given, const mf_catalogue *catalogue, const mf_finding *stored,
                mf_replay *replay, mf_error *error) {
    mf_judge judge = replaying_judge(given, stored->mismatch.kind, stored->is_symbolic);
    // The finding is the record that its case once passed.
    if (mf_finding_is_regression(stored))
        judge.policy.record = MF_RECORD_PASSED;
    mf_arena arena = {0};
    expectation x = {mf_case_parse(&arena, catalogue, stored->case_text, strlen(stored->case_text)),
                     stored->op, stored->mismatch.kind, stored->key,
                     .real_version = stored->real_version};
    mf_verdict verdict = {0};
    bool ok = !x.c || look_for(&judge, &x, &arena, &verdict, replay, error);
    if (!x.c)
        mf_fail(&replay->doubt, "its stored case is damaged");
    mf_finding *finding =
        ok ? mf_finding_in(&judge, &verdict, stored->key, &stored->trigger) : NULL;
    if (finding && stored->has_coarse_trigger) {
        mf_trigger trigger;
        ok = work_out_trigger(&judge, &verdict, find_expected(&x, &verdict), &trigger, error);
        mf_finding_set_trigger(finding, mf_blamed_call(x.c, &finding->mismatch)->op, trigger);
    }
    if (finding) {
        finding->id = mf_arena_strdup(&finding->arena, stored->id);
        finding->is_shrunk = stored->is_shrunk;
        mf_finding_set_source(finding, stored->name, stored->file, stored->line);
        mf_diagnose(&judge, catalogue, finding);
        keep_impact(&judge, stored, finding);
        *MF_PUSH(&replay->findings) = finding;
    }
    mf_arena_free(&arena);
    return ok;
}
