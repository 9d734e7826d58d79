// What a backend adds to reports. A finding on a backend that has hooks gets a bug report.
#pragma once

#include "harness/store/origin.h"
#include "harness/triage/finding.h"

typedef struct mf_report_hooks {
    // Asked of the real side: appends a standalone Python script that shows the finding, or adds
    // nothing and returns false. May be NULL.
    bool (*write_reproducer)(mf_text *out, const mf_catalogue *catalogue, const mf_finding *finding,
                             const mf_origin *origin);
    // Likewise, for a file of tests that fail while these findings of one cause exist.
    bool (*write_test)(mf_text *out, const mf_catalogue *catalogue, const mf_finding_list *findings,
                       const mf_origin *origin);
    // Asked of the fake side: appends Markdown list items that say how it ran. May be NULL.
    void (*add_conditions)(mf_text *out, const mf_finding *finding);
} mf_report_hooks;
