// A finding or a cause as Markdown, fit to paste into an issue tracker.
#pragma once

#include "reports/groups.h"

// Appends a script that shows the finding, if its backends can write one.
bool mf_write_reproducer(mf_text *out, const mf_catalogue *catalogue, const mf_finding *finding,
                         const mf_origin *origin);
// Likewise, for a script that shows its impact on a compiled program.
bool mf_write_impact_script(mf_text *out, const mf_catalogue *catalogue, const mf_finding *finding,
                            const mf_origin *origin);
// Includes the reproducer, where there is one.
void mf_write_bug_report(mf_text *out, const mf_catalogue *catalogue, const mf_finding *finding,
                         const mf_origin *origin);
// The report of the group's first finding, with its impact and the others.
void mf_write_cause_report(mf_text *out, const mf_catalogue *catalogue, const mf_group *g,
                           const mf_origin *origin);
