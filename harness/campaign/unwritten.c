#include "harness/campaign/unwritten.h"

#include <math.h>

#include "core/base/memory.h"
#include "harness/campaign/corpus_file.h"
#include "harness/check/schema_quirks.h"
#include "harness/triage/examine.h"

enum { FEWEST_CALLS = 30, MOST_CALLS_TRIED = 16, MOST_VARIED = 1 << 12 };

// Many ops change only some values, as clamp_ does. So the inputs get large, zero, negative and NaN
// elements before a write is called missing.
static mf_case *with_varied_contents(mf_arena *arena, const mf_case *c) {
    static const double values[] = {-100, 100, 0, -0.5, NAN};
    mf_case *varied = mf_case_clone(arena, c);
    for (mf_input *input = varied->inputs; input < varied->inputs + c->input_count; input++) {
        int64_t numel = mf_input_numel(input);
        if (mf_dtypes[input->dtype].category < MF_FLOATING || numel < 0 || numel > MOST_VARIED)
            continue;
        mf_scalar *contents = MF_NEW_ARRAY(arena, mf_scalar, numel);
        for (int64_t i = 0; i < numel; i++)
            contents[i] = mf_convert(input->dtype, mf_scalar_real(values[i % MF_COUNT(values)]));
        input->contents = contents;
    }
    return varied;
}

// Takes the arguments that `c` writes out of `wanted`, a bit per argument.
static bool drop_written(const mf_judge *judge, const mf_case *c, uint64_t *wanted,
                         mf_error *error) {
    mf_answer answer;
    if (!judge->pair.real->run(judge->pair.real, &c, 1, &judge->policy.run, &answer, error))
        return false;
    for (int i = 0; i < answer.steps[0].operand_count; i++) {
        const mf_operand *operand = &answer.steps[0].operands[i];
        *wanted &= ~((uint64_t)mf_operand_changed(operand) << operand->argument);
    }
    return true;
}

// Makes a note for each argument in `wanted` that `c` leaves unwritten, and takes it out.
static bool examine_call(const mf_judge *judge, const mf_case *c, uint64_t *wanted,
                         mf_finding_list *findings, mf_error *error) {
    mf_arena arena = {0};
    mf_verdict verdict = {0};
    bool ok = mf_judge_cases(judge, &arena, &c, 1, &verdict, error);
    for (int i = 0; ok && i < verdict.mismatch_count; i++) {
        const mf_mismatch *mismatch = &verdict.mismatches[i];
        if (mismatch->kind != MF_KIND_UNWRITTEN || !(*wanted >> mismatch->slot & 1))
            continue;
        *wanted &= ~((uint64_t)1 << mismatch->slot);
        mf_finding *finding;
        mf_suspect suspect = {c, mf_mismatch_key(c, mismatch), mismatch->kind};
        ok = mf_examine(judge, &suspect, &finding, error);
        if (finding)
            *MF_PUSH(findings) = finding;
    }
    mf_arena_free(&arena);
    return ok;
}

static bool examine_op(const mf_campaign *campaign, const mf_judge *judge, const mf_op *op,
                       mf_finding_list *findings, mf_error *error) {
    uint64_t wanted = 0;
    for (int i = 0; i < op->schema.argument_count; i++)
        wanted |= (uint64_t)op->schema.arguments[i].is_written << i;
    wanted &= ~campaign->op_counts[op->index].written;
    mf_arena arena = {0};
    const mf_case *calls[MOST_CALLS_TRIED];
    int count = 0;
    for (int i = 0; wanted && count < MF_COUNT(calls) && i < campaign->corpus_file->count; i++) {
        const mf_corpus_entry *call = &campaign->corpus_file->items[i];
        if (call->op != op || !call->is_accepted)
            continue;
        calls[count] =
            mf_case_parse(&arena, campaign->settings.catalogue, call->text, strlen(call->text));
        count += calls[count] != NULL;
    }
    bool ok = true;
    for (int i = 0; ok && wanted && i < count; i++)
        ok = drop_written(judge, with_varied_contents(&arena, calls[i]), &wanted, error);
    for (int i = 0; ok && wanted && i < count; i++)
        ok = examine_call(judge, calls[i], &wanted, findings, error);
    mf_arena_free(&arena);
    return ok;
}

bool mf_find_unwritten(const mf_campaign *campaign, mf_finding_list *findings, mf_error *error) {
    mf_judge judge = {campaign->settings.judge.pair, campaign->settings.judge.policy};
    mf_backend **sides[] = {&judge.pair.fake, &judge.pair.real}, *isolated[MF_COUNT(sides)] = {0};
    for (int i = 0; i < MF_COUNT(sides); i++)
        if ((*sides[i])->in_process)
            *sides[i] = isolated[i] = mf_isolate(*sides[i]);
    bool ok = true;
    for (int i = 0; ok && i < campaign->settings.ops.count; i++) {
        const mf_op *op = campaign->settings.ops.items[i];
        if (mf_must_write(op) && campaign->op_counts[op->index].valid >= FEWEST_CALLS)
            ok = examine_op(campaign, &judge, op, findings, error);
    }
    for (int i = 0; i < MF_COUNT(sides); i++)
        if (isolated[i])
            isolated[i]->close(isolated[i]);
    return ok;
}
