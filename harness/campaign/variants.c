#include "harness/campaign/variants.h"

#include "harness/generate/gradients.h"
#include "harness/generate/sparse_operands.h"
#include "harness/generate/views_and_writes.h"

enum { AUTOCAST_GRADIENT_PERCENT = 5 };

static bool is_plain_call(const mf_case *c) {
    return c->call_count == 1 && !c->calls[0].misfit && !mf_uses_autograd_or_autocast(c);
}

bool mf_make_variants(mf_worker *worker, mf_variant variant, mf_rng *rng, mf_case **cases,
                      int count) {
    mf_maker makers[MF_MAX_BATCH];
    mf_case *plain[MF_MAX_BATCH];
    int plain_count = 0;
    for (int slot = 0; variant != MF_VARIANT_NONE && slot < count; slot++) {
        mf_maker maker = {&worker->slot_arenas[slot], rng, mf_pair_dtypes(&worker->judge.pair)};
        if (!is_plain_call(cases[slot]))
            continue;
        if (variant == MF_VARIANT_GRADIENT)
            mf_require_grad(&maker, cases[slot]);
        if (variant == MF_VARIANT_SPARSE) {
            mf_make_operands_sparse(&maker, cases[slot]);
            continue;
        }
        int percent = mf_last_subject(cases[slot])->op->usage.under_autocast
                          ? 100
                          : AUTOCAST_GRADIENT_PERCENT;
        if (variant == MF_VARIANT_AUTOCAST ||
            (variant == MF_VARIANT_GRADIENT && mf_rng_percent(rng, percent)))
            mf_draw_autocast(&maker, cases[slot]);
        makers[plain_count] = maker;
        plain[plain_count++] = cases[slot];
    }
    if (plain_count == 0 || variant == MF_VARIANT_AUTOCAST)
        return true;
    mf_backend *real = worker->judge.pair.real;
    mf_answer answers[MF_MAX_BATCH];
    mf_run_options options = worker->judge.policy.run;
    options.symbolic = false;
    if (!real->run(real, (const mf_case *const *)plain, plain_count, &options, answers,
                   &worker->error))
        return false;
    for (int i = 0; i < plain_count; i++) {
        if (mf_answer_is_ok(&answers[i], plain[i]))
            (variant == MF_VARIANT_GRADIENT ? mf_append_grad : mf_append_views_and_writes)(
                &makers[i], plain[i], &answers[i]);
    }
    return true;
}
