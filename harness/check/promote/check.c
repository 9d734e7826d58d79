// Runs a case and its promoted form on the real side, and compares them call by call.
#include "harness/check/promote/check.h"

#include "harness/check/compare/comparison.h"

// Whether this case is one of those to check. That depends on the case alone, so that a seed fixes
// a run.
static bool is_sampled(const mf_judge *judge, const mf_case *c) {
    uint64_t hash = 0;
    for (int i = 0; judge->policy.promotes_one_in > 1 && i < c->input_count; i++) {
        const mf_input *input = &c->inputs[i];
        hash = hash * 31 +
               (uint64_t)(input->rank > 0 ? input->sizes[0] ^ input->strides[0] : 0) * 32 +
               input->dtype;
    }
    hash = mf_hash_mix(hash, (uint64_t)c->calls[c->call_count - 1].op->index);
    return judge->policy.promotes_one_in <= 1 ||
           hash % (uint64_t)judge->policy.promotes_one_in == 0;
}

static bool same_list(const mf_size *a, const mf_size *b, int count) {
    for (int i = 0; i < count; i++) {
        if (a[i].value != b[i].value)
            return false;
    }
    return true;
}

// Reports a difference between the two results. Returns whether they are identical, so that later
// calls must agree too.
static bool compare_results(mf_comparison *cmp, mf_place place, const mf_observed *original,
                            const mf_observed *promoted) {
    if (original->kind != MF_OBSERVED_TENSOR || promoted->kind != MF_OBSERVED_TENSOR)
        return true;
    if (original->dtype != promoted->dtype) {
        mf_report(cmp, MF_KIND_DTYPE, place, "%s, but %s once its casts are explicit",
                  mf_dtypes[original->dtype].name, mf_dtypes[promoted->dtype].name);
        return false;
    }
    if (original->rank != promoted->rank ||
        !same_list(original->sizes, promoted->sizes, original->rank)) {
        mf_report(cmp, MF_KIND_SHAPE, place, "sizes %s, but %s once its casts are explicit",
                  mf_sizes_string(cmp->arena, original->sizes, original->rank),
                  mf_sizes_string(cmp->arena, promoted->sizes, promoted->rank));
        return false;
    }
    mf_compare_values(cmp, place, promoted, original);
    // The strides may differ, since the promoted form makes a resized `out` contiguous. Contents
    // that are arbitrary or only close are tainted by now.
    return same_list(original->strides, promoted->strides, original->rank) &&
           !mf_is_tainted(cmp, original);
}

static bool compare_step(mf_comparison *cmp, int promoted_call) {
    const mf_step *original = mf_step_of(cmp, MF_SIDE_REAL);
    if (original->status != MF_OK)
        return false;
    const mf_step *other = &cmp->fake->steps[mf_min(promoted_call, cmp->fake->step_count - 1)];
    // Other statuses are no fault of promotion: a cast to a wider dtype may make a tensor too
    // large.
    if (other->status == MF_CRASH || other->status == MF_HANG || other->status == MF_INVALID) {
        mf_report(cmp,
                  other->status == MF_INVALID ? MF_KIND_REJECTS_VALID
                  : other->status == MF_CRASH ? MF_KIND_CRASH
                                              : MF_KIND_HANG,
                  mf_whole_call(MF_SIDE_REAL), "fails once its casts are explicit: %s",
                  other->message);
    }
    if (other->status != MF_OK)
        return false;
    mf_spread_taint(cmp);
    bool alike = original->output_count == other->output_count;
    for (int i = 0; alike && i < original->output_count; i++)
        alike = compare_results(cmp, mf_at_output(i, MF_SIDE_REAL), &original->outputs[i],
                                &other->outputs[i]);
    // A list op that works in place returns nothing; its first operands are the results.
    for (int k = 0; alike && original->output_count == 0 && k < original->operand_count &&
                    original->operands[k].after;
         k++)
        alike = compare_results(cmp, mf_at_operand(k, MF_SIDE_REAL), original->operands[k].after,
                                mf_operand_now(&other->operands[k]));
    return alike;
}

bool mf_check_promotion(const mf_judge *judge, mf_arena *arena, mf_verdict *verdict,
                        mf_error *error) {
    const mf_case *c = verdict->c;
    // This tests our own kernels, and on a model it would cost several times what the replay does.
    if (!judge->policy.promoter || c->is_graph || verdict->mismatch_count > 0 ||
        verdict->valid == 0 || !c->calls[c->call_count - 1].op || !is_sampled(judge, c))
        return true;
    mf_promoted promoted = mf_promote(judge->policy.promoter, arena, c, verdict->real);
    if (!promoted.changed)
        return true;
    mf_answer answers[2];
    mf_run_options options = judge->policy.run;
    options.symbolic = false;
    options.values = options.keeps_answers = true;
    if (!judge->pair.real->run(judge->pair.real, (const mf_case *[]){c, promoted.c}, 2, &options,
                               answers, error))
        return false;
    // The promoted form takes the fake side's role in the comparison.
    mf_pair forms = {.fake = &(mf_backend){.name = "its promoted form"}, .real = judge->pair.real};
    mf_comparison cmp = {.pair = &forms,
                         .arena = arena,
                         .c = c,
                         .real = &answers[0],
                         .fake = &answers[1],
                         .verdict = verdict};
    while (cmp.call < verdict->valid && compare_step(&cmp, promoted.calls[cmp.call]))
        cmp.call++;
    return true;
}
