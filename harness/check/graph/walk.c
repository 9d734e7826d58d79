#include "harness/check/graph/walk.h"

#include "harness/check/graph/contents.h"
#include "harness/check/graph/segment.h"
#include "harness/check/stated_sizes.h"

enum { FEWEST_CALLS = 4, MOST_CALLS = 256 };

void mf_graph_walk_start(mf_graph_walk *walk, const mf_case *graph) {
    *walk = (mf_graph_walk){.most_calls = MOST_CALLS};
    walk->known = mf_known_values_new(&walk->arena, graph);
}

void mf_graph_walk_free(mf_graph_walk *walk) {
    mf_arena_free(&walk->arena);
    mf_arena_free(&walk->segment_arena);
}

static mf_status last_real_status(const mf_verdict *verdict) {
    return verdict->real->steps[verdict->calls - 1].status;
}

// An op that does not check its indices crashes where another would refuse them.
static bool may_need_other_contents(const mf_verdict *verdict) {
    mf_status status = last_real_status(verdict);
    return status == MF_INVALID || status == MF_INVALID_CONTENTS || status == MF_CRASH;
}

// Whether the last call may have failed because of the segment's other calls: for the contents that
// they computed, or the memory that they used.
static bool deserves_own_run(const mf_verdict *verdict) {
    return may_need_other_contents(verdict) || !verdict->real->inputs ||
           verdict->skip == MF_SKIP_TOO_LARGE || verdict->skip == MF_SKIP_DATA_DEPENDENT ||
           verdict->skip == MF_SKIP_ARBITRARY || verdict->skip == MF_SKIP_NO_REAL_KERNEL;
}

static bool judge_segment(mf_graph_walk *walk, const mf_judge *judge, mf_segment *segment,
                          mf_verdict *verdict, mf_error *error) {
    mf_arena *arena = &walk->segment_arena;
    const mf_case *c = &segment->c;
    if (!mf_judge_cases(judge, arena, &c, 1, verdict, error))
        return false;
    const mf_input *given = c->inputs;
    for (int choice = 0; choice < MF_CONTENTS_CHOICES && c->call_count == 1 &&
                         may_need_other_contents(mf_as_judged(verdict));
         choice++) {
        mf_case other = *c;
        other.inputs = mf_arena_copy(arena, given, sizeof *given * (size_t)c->input_count);
        if (!mf_choose_contents(arena, &other, choice))
            continue;
        segment->c = other;
        if (!mf_judge_cases(judge, arena, &c, 1, verdict, error))
            return false;
    }
    return true;
}

// The calls of the segment for which the verdict stands.
static int settled_calls(const mf_segment *segment, const mf_verdict *verdict) {
    const mf_verdict *judged = mf_as_judged(verdict);
    int calls = judged->calls - (segment->c.call_count > 1 && deserves_own_run(judged));
    // An audit or a check on other inputs may fail a call that later ones were compared after.
    bool ends_earlier = !verdict->original && verdict->mismatch_count > 0;
    return (int)mf_min(calls, ends_earlier ? verdict->mismatches[0].call + 1 : calls);
}

static void cut_verdict(mf_verdict *verdict, int calls) {
    if (calls == verdict->calls)
        return;
    verdict->calls = calls;
    verdict->valid = (int)mf_min(verdict->valid, calls);
    verdict->compared = (int)mf_min(verdict->compared, calls);
    verdict->skip = MF_SKIP_NONE;
    if (verdict->mismatch_count > 0 && verdict->mismatches[0].call >= calls)
        verdict->mismatch_count = 0;
}

// A tracer names a node after its op, and a pass over the graph adds the overload: `mm_default_1`.
static bool is_from_a_pass(const char *name) {
    const char *end = name ? strstr(name, "_default") : NULL;
    return end && end[strlen("_default") + strspn(end + strlen("_default"), "_0123456789")] == '\0';
}

typedef struct {
    const mf_case *graph;
    bool found;
} rewrite_search;

static void find_rewritten_operand(mf_value *value, int argument, void *context) {
    (void)argument;
    rewrite_search *search = context;
    const mf_case *graph = search->graph;
    search->found |= is_from_a_pass(value->ref.is_input ? graph->inputs[value->ref.index].name
                                                        : graph->calls[value->ref.index].name);
}

// When Inductor replaces a pattern, the lines that use its result keep the strides that they had.
static bool has_stale_strides(const mf_case *graph, const mf_call *call) {
    rewrite_search search = {graph};
    mf_call_visit_refs(call, find_rewritten_operand, &search);
    return search.found && !is_from_a_pass(call->name);
}

// Whether the mismatch is against an annotation that does not apply here. An annotation holds only
// for the data, the storages and the operands that it was traced with. A graph does not state how
// large a storage is, so a call with a `storage_offset` may reach past ours.
static bool is_inapplicable(const mf_graph_walk *walk, const mf_mismatch *mismatch, int call) {
    const mf_call *made = &walk->known.graph->calls[call];
    if (!mismatch->expectation)
        return false;
    if (mismatch->kind == MF_KIND_REJECTS_VALID)
        return mf_call_depends_on_data(&walk->known, call) ||
               mf_schema_find(&made->op->schema, "storage_offset") >= 0;
    if (mismatch->kind == MF_KIND_STRIDE || mismatch->kind == MF_KIND_STRIDE_EXACT)
        return has_stale_strides(walk->known.graph, made);
    return mismatch->kind == MF_KIND_SHAPE && !mf_states_a_formula(made) &&
           mf_call_depends_on_data(&walk->known, call);
}

// Drops the last call's mismatches against annotations that do not apply. If the real side refused
// that call, it counts as not compared.
static void settle_last_call(const mf_graph_walk *walk, mf_verdict *verdict) {
    int kept = 0;
    for (int i = 0; i < verdict->mismatch_count; i++) {
        if (!is_inapplicable(walk, &verdict->mismatches[i], walk->next - 1))
            verdict->mismatches[kept++] = verdict->mismatches[i];
    }
    verdict->mismatch_count = kept;
    mf_status status = last_real_status(verdict);
    if (status == MF_OK || verdict->skip)
        return;
    verdict->compared = verdict->valid;
    verdict->skip = status == MF_INVALID_CONTENTS ? MF_SKIP_CONTENTS : MF_SKIP_REFUSED;
    verdict->skip_message = verdict->real->steps[verdict->calls - 1].message;
}

static void pass_over_call(mf_graph_walk *walk, mf_segment *segment, mf_verdict *verdict) {
    static const mf_answer no_answer;
    segment->c.calls = &walk->known.graph->calls[walk->next];
    segment->c.call_count = 1;
    *verdict = (mf_verdict){&segment->c, .real = &no_answer, .continues_case = walk->next > 0};
    mf_learn_results(&walk->known, walk->next++, NULL, NULL);
}

bool mf_graph_walk_step(mf_graph_walk *walk, const mf_judge *judge, mf_verdict *verdict,
                        mf_error *error) {
    mf_arena *arena = &walk->segment_arena;
    mf_segment *segment;
    int calls = 0;
    while (calls == 0) {
        mf_arena_reset(arena);
        segment = MF_NEW(arena, mf_segment);
        *segment = mf_cut_segment(arena, &walk->known, &judge->pair, walk->next, walk->most_calls);
        if (segment->c.call_count == 0) {
            pass_over_call(walk, segment, verdict);
            return true;
        }
        if (!judge_segment(walk, judge, segment, verdict, error))
            return false;
        calls = settled_calls(segment, verdict);
        // A segment at most doubles, so the calls that run after a stop and are wasted stay few.
        bool is_cut = calls < mf_as_judged(verdict)->calls;
        int next_length = calls == segment->c.call_count ? 2 * walk->most_calls : 2 * calls;
        walk->most_calls = is_cut ? 1 : (int)mf_max(FEWEST_CALLS, mf_min(next_length, MOST_CALLS));
    }
    if (calls < mf_as_judged(verdict)->calls)
        *verdict = *mf_as_judged(verdict);
    mf_learn_from_segment(&walk->known, arena, segment, mf_as_judged(verdict), calls);
    verdict->continues_case = walk->next > 0;
    walk->next += calls;
    segment->c.call_count = calls;
    if (!verdict->original) {
        cut_verdict(verdict, calls);
        settle_last_call(walk, verdict);
    }
    return true;
}
