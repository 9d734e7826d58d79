#include "harness/check/audits.h"

static const char in_audit[] = ", when an audit ran the call or its backward in another way";

static void ask_for_audits(const mf_judge *judge, mf_arena *arena, mf_run_options *options) {
    if (!judge->pair.real->can.audits || judge->pair.fake->is_real)
        return;
    mf_conventions conventions = judge->pair.fake->can.conventions;
    uint32_t wanted = ~(conventions.ignored_kinds | judge->policy.skipped_audits);
    options->tolerance = conventions.tolerance;
    for (int kind = 0; kind < MF_KIND_COUNT; kind++) {
        if (mf_kind_is_audit((mf_kind)kind) && wanted >> kind & 1U)
            options->audits =
                mf_arena_printf(arena, "%s%s%s", options->audits ? options->audits : "",
                                options->audits ? "," : "", mf_kind_name((mf_kind)kind));
    }
}

static mf_step *fatal_step(const mf_answer *answer) {
    mf_step *last = answer->step_count > 0 ? &answer->steps[answer->step_count - 1] : NULL;
    return last && last->status >= MF_CRASH ? last : NULL;
}

static bool run_unaudited(mf_backend *backend, const mf_case *c, mf_run_options options,
                          mf_answer *answer, mf_error *error) {
    options.audits = NULL;
    options.keeps_answers = true;
    return backend->run(backend, &c, 1, &options, answer, error);
}

// Finds out whether the real side died in the call itself or in an audit, which runs the fake
// kernel too. If either side dies on the plain call, the answer without audits is taken.
static bool locate_death(const mf_judge *judge, mf_arena *arena, const mf_case *c,
                         mf_run_options options, mf_answer *real, mf_error *error) {
    mf_step *fatal = fatal_step(real);
    const mf_op *op = fatal && c->call_count > 0 ? c->calls[fatal - real->steps].op : NULL;
    if (!op || !mf_op_is_custom(op))
        return true;
    mf_answer plain, fake = {0};
    if (!run_unaudited(judge->pair.real, c, options, &plain, error) ||
        (!fatal_step(&plain) && !run_unaudited(judge->pair.fake, c, options, &fake, error)))
        return false;
    if (fatal_step(&plain) || fatal_step(&fake))
        *real = plain;
    else
        fatal->message = mf_arena_printf(arena, "%s%s", fatal->message, in_audit);
    return true;
}

bool mf_run_with_audits(const mf_judge *judge, mf_arena *arena, const mf_case *const *cases,
                        int count, mf_run_options options, mf_answer *real, mf_error *error) {
    mf_backend *backend = judge->pair.real;
    ask_for_audits(judge, arena, &options);
    // The plain call goes first here, so that a known hang costs one timeout.
    if (options.audits && options.expects_death && count == 1) {
        mf_run_options plain = options;
        plain.audits = NULL;
        if (!backend->run(backend, cases, 1, &plain, real, error))
            return false;
        if (fatal_step(real))
            return true;
    }
    bool ok = backend->run(backend, cases, count, &options, real, error);
    for (int i = 0; ok && options.audits && i < count; i++)
        ok = locate_death(judge, arena, cases[i], options, &real[i], error);
    return ok;
}

bool mf_is_death_in_audit(const mf_mismatch *mismatch) {
    return mf_kind_is_death(mismatch->kind) && mismatch->detail &&
           mf_ends_with(mismatch->detail, in_audit);
}

// Many ops are for inference alone, so only a seed shows that an op is meant to have a backward.
static bool is_expected_of(const mf_judge_policy *policy, const mf_op *op, mf_kind kind) {
    return kind != MF_KIND_GRADIENT || !policy->is_generated || op->usage.differentiated;
}

static void add_fault(mf_arena *arena, mf_verdict *verdict, int call, mf_kind kind,
                      const char *detail) {
    bool is_same_call = verdict->mismatch_count > 0 && verdict->mismatches[0].call == call;
    int count = is_same_call ? verdict->mismatch_count : 0;
    mf_mismatch *all = MF_NEW_ARRAY(arena, mf_mismatch, count + 1);
    for (int i = 0; i < count; i++)
        all[i] = verdict->mismatches[i];
    all[count] = (mf_mismatch){kind,
                               .side = MF_SIDE_REAL,
                               .call = call,
                               .output = MF_NONE,
                               .operand = MF_NONE,
                               .slot = MF_NONE,
                               .detail = detail};
    verdict->mismatches = all;
    verdict->mismatch_count = count + 1;
}

void mf_add_audit_faults(const mf_judge *judge, mf_arena *arena, mf_verdict *verdict) {
    for (int call = 0; verdict->fake && call < verdict->calls; call++) {
        if (verdict->mismatch_count > 0 && verdict->mismatches[0].call < call)
            return;
        const mf_step *step = &verdict->real->steps[call];
        for (int i = 0; i < step->fault_count; i++) {
            mf_kind kind;
            if (mf_kind_from_name(step->faults[i].kind, &kind) && mf_kind_is_audit(kind) &&
                is_expected_of(&judge->policy, verdict->c->calls[call].op, kind))
                add_fault(arena, verdict, call, kind, step->faults[i].detail);
        }
    }
}
