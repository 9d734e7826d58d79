// What a run of `fuzz`, `repro` or `merge` came to, as JSON and for a terminal.
#pragma once

#include "harness/campaign/campaign.h"

typedef struct mf_summary {
    const mf_origin *origin;
    const char *program; // how to call metafuzz, for the commands that replay findings
    json_t *results;     // mf_counts_to_json; for a campaign, a run's results or their sum
    json_t *runs;        // of a folder, by id; or NULL
    const mf_finding_list *findings; // sorted
    const char *folder;              // where the findings are saved; NULL for `repro`
    json_t *lines;        // mf_line_coverage_to_json, in a folder's report files; or NULL
    bool is_inconclusive; // nothing was compared
} mf_summary;

static inline int64_t mf_count_of(const json_t *object, const char *name) {
    return json_integer_value(json_object_get(object, name));
}

// Whether any finding makes the run exit 1.
bool mf_has_failed(const mf_summary *summary);
// Whether nearly all of an op's valid calls were on empty tensors. `counts` are those of one op.
bool mf_is_barely_tested(const json_t *counts);
// Why an op had no valid call. The string lasts as long as its `counts`.
const char *mf_why_untested(const json_t *counts);
// The summary as one line of JSON.
void mf_summary_print_json(mf_text *text, const mf_summary *summary);
// The same object, less its findings.
json_t *mf_summary_counts_to_json(const mf_summary *summary);
// For a terminal. A campaign's summary fits on two screens, while that of `repro` shows every
// finding.
void mf_summary_print(mf_text *text, const mf_summary *summary, bool colour);
