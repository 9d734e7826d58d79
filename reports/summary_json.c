// The JSON object that `fuzz` and `repro` print.
#include <math.h>

#include "reports/summary.h"

bool mf_has_new_error(const mf_finding_list *findings) {
    for (int i = 0; i < findings->count; i++) {
        if (findings->items[i]->is_error && findings->items[i]->status == MF_FINDING_NEW)
            return true;
    }
    return false;
}

static json_t *ops_to_json(const mf_campaign *campaign) {
    json_t *ops = json_object();
    for (int i = 0; i < campaign->settings.ops.count; i++) {
        const mf_op *op = campaign->settings.ops.items[i];
        const mf_op_counts *counts = &campaign->op_counts[op->index];
        json_object_set_new(ops, op->name,
                            json_pack("{sI sI}", "calls", (json_int_t)counts->calls, "valid",
                                      (json_int_t)counts->valid));
    }
    return ops;
}

json_t *mf_summary_to_json(const mf_summary *summary) {
    const mf_counts *counts = &summary->counts;
    json_t *findings = json_array();
    for (int i = 0; i < summary->findings->count; i++)
        json_array_append_new(findings, mf_finding_to_json(summary->findings->items[i]));
    json_t *object = json_pack("{sI sI sI sf so so}", "cases", (json_int_t)counts->cases, "calls",
                               (json_int_t)counts->calls, "valid", (json_int_t)counts->valid,
                               "seconds", round(summary->seconds * 1000) / 1000, "findings",
                               findings, "origin", mf_origin_to_json(summary->origin));
    if (summary->origin->symbolic) {
        json_object_set_new(object, "guard_hits", json_integer(counts->guard_hits));
        json_object_set_new(object, "guard_misses", json_integer(counts->guard_misses));
    }
    if (summary->campaign) {
        json_object_set_new(object, "seed",
                            json_integer((json_int_t)summary->campaign->settings.seed));
        json_object_set_new(object, "unconfirmed", json_integer(summary->campaign->unconfirmed));
        json_object_set_new(object, "ops", ops_to_json(summary->campaign));
    }
    return object;
}
