// The JSON object that `fuzz`, `repro` and `merge` print.
#include "reports/groups.h"

bool mf_has_failed(const mf_summary *summary) {
    for (int i = 0; i < summary->findings->count; i++) {
        if (mf_fails_run(summary->origin, summary->findings->items[i]))
            return true;
    }
    return false;
}

bool mf_is_barely_tested(const json_t *counts) {
    int64_t calls = mf_count_of(counts, "valid") - mf_count_of(counts, "repeated");
    int64_t empty = mf_count_of(json_object_get(counts, "edges"), "empty");
    return calls > 0 && (double)empty >= 0.9 * (double)calls;
}

// An op may have had calls but no error, as when they all came late in longer programs.
const char *mf_why_untested(const json_t *counts) {
    return mf_json_text(counts, "error",
                        mf_count_of(counts, "calls") > 0
                            ? "no call could be compared"
                            : "the run ended before it called this op");
}

static void copy_members(json_t *to, const json_t *from, const char *const *names, int count) {
    for (int i = 0; i < count; i++) {
        if (json_object_get(from, names[i]))
            json_object_set(to, names[i], json_object_get(from, names[i]));
    }
}

static json_t *ops_to_json(json_t *detailed) {
    // "error" is last, since it is left out for an op that had a valid call.
    static const char *const members[] = {"calls", "valid", "error"};
    const char *name;
    json_t *counts, *ops = json_object();
    json_object_foreach(detailed, name, counts) {
        json_t *brief = json_object();
        copy_members(brief, counts, members,
                     MF_COUNT(members) - (mf_count_of(counts, "valid") > 0));
        if (mf_is_barely_tested(counts))
            json_object_set_new(brief, "barely_tested", json_true());
        json_object_set_new(ops, name, brief);
    }
    return ops;
}

json_t *mf_summary_counts_to_json(const mf_summary *summary) {
    static const char *const members[] = {
        "cases",       "calls",         "valid",       "repeated", "seconds",
        "guard_hits",  "guard_misses",  "unconfirmed", "seed",     "not_compared",
        "own_failure", "seeds_not_run", "since",       "left_out", "undecided"};
    json_t *object = mf_counts_to_json(&(mf_counts){0}, 0),
           *ops = json_object_get(summary->results, "ops");
    copy_members(object, summary->results, members, MF_COUNT(members));
    json_object_set_new(object, "origin", mf_origin_to_json(summary->origin));
    if (ops)
        json_object_set_new(object, "ops", ops_to_json(ops));
    return object;
}

static json_t *finding_at(const void *findings, int index) {
    return mf_finding_to_json(((const mf_finding_list *)findings)->items[index]);
}

void mf_summary_print_json(mf_text *text, const mf_summary *summary) {
    mf_ranking ranking = mf_rank(summary);
    json_t *object = mf_summary_counts_to_json(summary), *causes = json_array();
    for (int s = 0; s < MF_SECTION_COUNT; s++) {
        for (int i = 0; i < ranking.sections[s].count; i++)
            json_array_append_new(causes,
                                  mf_group_to_json(&ranking.sections[s].items[i], (mf_section)s));
    }
    json_object_set_new(object, "causes", causes);
    json_object_set_new(object, "findings", json_array());
    mf_json_dump_filled(text, object, ranking.findings.count, finding_at, &ranking.findings);
    mf_text_add_char(text, '\n');
    json_decref(object);
    mf_ranking_free(&ranking);
}
