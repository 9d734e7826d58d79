// A finding as Markdown, fit to paste into an issue tracker.
#pragma once

#include "harness/store/origin.h"
#include "harness/triage/finding.h"

// "wrong strides".
const char *mf_kind_headline(mf_kind kind);
// Appends a script that shows the finding, if its backends can write one.
bool mf_write_reproducer(mf_text *out, const mf_catalogue *catalogue, const mf_finding *finding,
                         const mf_origin *origin);
// Includes the reproducer, where there is one.
void mf_write_bug_report(mf_text *out, const mf_catalogue *catalogue, const mf_finding *finding,
                         const mf_origin *origin);
