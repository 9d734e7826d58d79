// What a run of `fuzz` or `repro` came to, as JSON and for a terminal.
#pragma once

#include "harness/campaign/campaign.h"

typedef struct mf_summary {
    const mf_origin *origin;
    const char *program; // how to call metafuzz, for the commands that replay findings
    mf_counts counts;
    double seconds;
    bool is_inconclusive;            // nothing was compared
    const mf_finding_list *findings; // sorted
    const mf_campaign *campaign;     // NULL for `repro`
    const char *folder;              // where the findings are saved, or NULL
} mf_summary;

bool mf_has_new_error(const mf_finding_list *findings);
json_t *mf_summary_to_json(const mf_summary *summary);
// A campaign's fits on two screens; `repro` shows every finding.
void mf_summary_print(mf_text *text, const mf_summary *summary, bool colour);
// 1,234,567
void mf_add_grouped_digits(mf_text *text, int64_t number);
