#include "harness/campaign/counts.h"

#include <math.h>

#include "core/base/memory.h"
#include "harness/campaign/features.h"

// An operand is checked for aliasing and broadcasting against only this many earlier ones, so that
// long lists stay cheap.
enum { NEIGHBOURS = 8 };

const char *const mf_layout_seen_names[MF_SEEN_LAYOUTS] = {
    "contiguous", "permuted", "channels-last", "gaps", "overlap", "offset"};
const char *const mf_edge_seen_names[MF_SEEN_EDGES] = {"empty", "0-dim", "broadcast", "aliased"};

static void add_each(int64_t *totals, const int64_t *more, int count) {
    for (int i = 0; i < count; i++)
        totals[i] += more[i];
}

void mf_counts_add(mf_counts *total, const mf_counts *more) {
    total->cases += more->cases;
    total->calls += more->calls;
    total->valid += more->valid;
    total->repeated += more->repeated;
    total->guard_hits += more->guard_hits;
    total->guard_misses += more->guard_misses;
    add_each(total->skipped, more->skipped, MF_SKIP_COUNT);
}

void mf_counts_add_verdict(mf_counts *total, const mf_verdict *verdict) {
    total->cases += !verdict->continues_case;
    total->calls += verdict->calls;
    total->valid += verdict->valid;
    total->repeated += verdict->repeated;
    total->guard_hits += verdict->guard_hits;
    total->guard_misses += verdict->guard_misses;
    total->skipped[verdict->skip] += verdict->skip != MF_SKIP_NONE;
    total->skipped[MF_SKIP_NOT_REACHED] += mf_as_judged(verdict)->c->call_count - verdict->calls;
}

void mf_op_counts_add(mf_op_counts *total, const mf_op_counts *more) {
    total->calls += more->calls;
    total->accepted += more->accepted;
    total->valid += more->valid;
    total->repeated += more->repeated;
    total->deaths += more->deaths;
    total->work += more->work;
    total->written |= more->written;
    add_each(total->dtypes, more->dtypes, MF_DTYPE_COUNT);
    add_each(total->layouts, more->layouts, MF_SEEN_LAYOUTS);
    add_each(total->edges, more->edges, MF_SEEN_EDGES);
}

// The tensor must be dense and not contiguous.
static bool is_channels_last(const mf_observed *tensor) {
    int64_t stride = tensor->rank == 4 || tensor->rank == 5 ? tensor->sizes[1].value : 0;
    for (int d = tensor->rank - 1; stride > 0 && d >= 2; stride *= tensor->sizes[d--].value) {
        if (tensor->sizes[d].value > 1 && tensor->strides[d].value != stride)
            return false;
    }
    return stride > 0 && tensor->strides[1].value == 1;
}

static void count_bits(int64_t *counts, uint32_t bits) {
    for (; bits; bits &= bits - 1)
        counts[__builtin_ctz(bits)]++;
}

static void add_coverage(mf_op_counts *counts, const mf_op *op, const mf_step *step) {
    static const uint32_t layout_bits[] = {[MF_LAYOUT_CONTIGUOUS] = 1U << MF_SEEN_CONTIGUOUS,
                                           [MF_LAYOUT_PERMUTED] = 1U << MF_SEEN_PERMUTED,
                                           [MF_LAYOUT_GAPS] = 1U << MF_SEEN_GAPS,
                                           [MF_LAYOUT_OVERLAP] = 1U << MF_SEEN_OVERLAP};
    uint32_t dtypes = 0, layouts = 0, edges = 0;
    for (int k = 0; k < step->operand_count; k++) {
        const mf_observed *tensor = step->operands[k].before;
        if (tensor->kind != MF_OBSERVED_TENSOR)
            continue;
        bool is_out = op->schema.arguments[step->operands[k].argument].is_out;
        mf_layout_class layout = mf_layout_class_of(tensor);
        dtypes |= MF_DTYPE_BIT(tensor->dtype);
        layouts |= layout == MF_LAYOUT_PERMUTED && is_channels_last(tensor)
                       ? 1U << MF_SEEN_CHANNELS_LAST
                       : layout_bits[layout];
        layouts |= (uint32_t)(tensor->offset.value != 0) << MF_SEEN_OFFSET;
        edges |= (uint32_t)(!is_out && layout == MF_LAYOUT_EMPTY) << MF_SEEN_EMPTY;
        edges |= (uint32_t)(layout == MF_LAYOUT_ZERO_DIM) << MF_SEEN_ZERO_DIM;
        for (int j = (int)mf_max(0, k - NEIGHBOURS); j < k; j++) {
            const mf_observed *other = step->operands[j].before;
            edges |= (uint32_t)(other->storage == tensor->storage) << MF_SEEN_ALIASED;
            edges |= (uint32_t)(!is_out && mf_observed_broadcast(other, tensor))
                     << MF_SEEN_BROADCAST;
        }
    }
    // A factory op has no operand, so the dtype of its output counts instead.
    if (dtypes == 0 && step->output_count > 0 && step->outputs[0].kind == MF_OBSERVED_TENSOR)
        dtypes = MF_DTYPE_BIT(step->outputs[0].dtype);
    count_bits(counts->dtypes, dtypes);
    count_bits(counts->layouts, layouts);
    count_bits(counts->edges, edges);
}

void mf_op_counts_add_verdict(mf_op_counts *by_op, const mf_verdict *verdict, mf_op_list *counted) {
    bool died = verdict->mismatch_count > 0 && mf_kind_is_death(verdict->mismatches[0].kind);
    int fatal_call = died ? verdict->mismatches[0].call : MF_NONE;
    verdict = mf_as_judged(verdict);
    for (int i = 0; i < verdict->calls; i++) {
        const mf_op *op = verdict->c->calls[i].op;
        if (!op)
            continue;
        mf_op_counts *counts = &by_op[op->index];
        if (counts->calls++ == 0 && counted)
            *MF_PUSH(counted) = op;
        counts->accepted +=
            i < verdict->real->step_count && verdict->real->steps[i].status == MF_OK;
        counts->valid += i < verdict->valid;
        counts->repeated += i < verdict->repeated;
        counts->deaths += i == fatal_call;
        if (verdict->fake && i == mf_subject_of(verdict->c, verdict->c->call_count - 1))
            counts->work += verdict->fake->work;
        if (i < verdict->repeated || i >= verdict->valid)
            continue;
        const mf_step *step = &verdict->real->steps[i];
        add_coverage(counts, op, step);
        for (int k = 0; k < step->operand_count; k++)
            counts->written |= (uint64_t)mf_operand_changed(&step->operands[k])
                               << step->operands[k].argument;
    }
}

json_t *mf_counts_to_json(const mf_counts *counts, double seconds) {
    json_t *skipped = json_object();
    for (int reason = 0; reason < MF_SKIP_COUNT; reason++) {
        if (counts->skipped[reason] > 0)
            json_object_set_new(skipped, mf_skips[reason].name,
                                json_integer(counts->skipped[reason]));
    }
    return json_pack("{sI sI sI sI sf sI sI so}", "cases", (json_int_t)counts->cases, "calls",
                     (json_int_t)counts->calls, "valid", (json_int_t)counts->valid, "repeated",
                     (json_int_t)counts->repeated, "seconds", round(seconds * 1000) / 1000,
                     "guard_hits", (json_int_t)counts->guard_hits, "guard_misses",
                     (json_int_t)counts->guard_misses, "not_compared", skipped);
}
