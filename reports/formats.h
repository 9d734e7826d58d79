// A campaign's summary in the formats that CI systems and browsers read.
#pragma once

#include "reports/summary.h"

// A test case per op, and one per finding.
void mf_write_junit(mf_text *out, const mf_summary *summary);
// SARIF 2.1.0.
void mf_write_sarif(mf_text *out, const mf_summary *summary);
// A job summary, well below GitHub's limit of 1 MiB.
void mf_write_markdown(mf_text *out, const mf_summary *summary);
// One page that needs no network.
void mf_write_html(mf_text *out, const mf_summary *summary);
