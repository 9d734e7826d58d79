#include "harness/campaign/unwritten.h"

#include "core/memory.h"
#include "harness/campaign/archive.h"
#include "harness/compare/schema_quirks.h"
#include "harness/shrink/examine.h"

enum { FEWEST_CALLS = 30 };

// Takes the arguments that it finds idle in `c` out of `wanted`, a bit per argument.
static bool examine_call(const mf_pair *pair, const mf_case *c, uint64_t *wanted,
                         mf_finding_list *findings, mf_error *error) {
    mf_arena arena = {0};
    mf_verdict verdict = {0};
    bool ok = mf_judge(pair, &arena, &c, 1, &verdict, error);
    for (int i = 0; ok && i < verdict.mismatch_count; i++) {
        const mf_mismatch *mismatch = &verdict.mismatches[i];
        if (mismatch->kind != MF_KIND_UNWRITTEN || !(*wanted >> mismatch->slot & 1))
            continue;
        *wanted &= ~((uint64_t)1 << mismatch->slot);
        mf_finding *finding;
        mf_suspect suspect = {c, mf_mismatch_key(c, mismatch), mismatch->kind};
        ok = mf_examine(pair, &suspect, &finding, error);
        if (finding)
            *MF_PUSH(findings) = finding;
    }
    mf_arena_free(&arena);
    return ok;
}

static bool examine_op(const mf_campaign *campaign, const mf_pair *pair, const mf_op *op,
                       mf_finding_list *findings, mf_error *error) {
    uint64_t wanted = 0;
    for (int i = 0; i < op->schema.argument_count; i++)
        wanted |= (uint64_t)op->schema.arguments[i].is_written << i;
    wanted &= ~campaign->op_counts[op->index].written;
    mf_arena arena = {0};
    bool ok = true;
    for (int i = 0; ok && wanted && i < campaign->archive->count; i++) {
        const mf_archived *call = &campaign->archive->items[i];
        if (call->op != op || !call->is_accepted)
            continue;
        const mf_case *c =
            mf_case_parse(&arena, campaign->settings.catalogue, call->text, strlen(call->text));
        ok = !c || examine_call(pair, c, &wanted, findings, error);
    }
    mf_arena_free(&arena);
    return ok;
}

bool mf_find_unwritten(const mf_campaign *campaign, mf_finding_list *findings, mf_error *error) {
    mf_pair pair = campaign->settings.pair;
    mf_backend **sides[] = {&pair.fake, &pair.real}, *isolated[MF_COUNT(sides)] = {0};
    for (int i = 0; i < MF_COUNT(sides); i++)
        if ((*sides[i])->in_process)
            *sides[i] = isolated[i] = mf_isolate(*sides[i]);
    bool ok = true;
    for (int i = 0; ok && i < campaign->settings.ops.count; i++) {
        const mf_op *op = campaign->settings.ops.items[i];
        if (mf_must_write(op) && campaign->op_counts[op->index].valid >= FEWEST_CALLS)
            ok = examine_op(campaign, &pair, op, findings, error);
    }
    for (int i = 0; i < MF_COUNT(sides); i++)
        if (isolated[i])
            isolated[i]->close(isolated[i]);
    return ok;
}
