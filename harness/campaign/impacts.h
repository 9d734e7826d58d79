// Measures the impact of many findings, in worker processes.
#pragma once

#include "harness/campaign/campaign.h"

// How many findings of each cause a campaign measures.
enum { MF_MEASURED_PER_CAUSE = 3 };

// Chooses up to `per_cause` new errors of each group, and measures those that have no impact yet.
// Earlier measurements do not change the choice. With 0 it takes every finding. Of `settings` it
// uses the judge, whose fake side compiles, the catalogue, the jobs, the interrupt and the
// callbacks. `on_finding` gets each finding once it is measured.
bool mf_measure_impacts(const mf_campaign_settings *settings, const mf_finding_list *findings,
                        int per_cause, mf_error *error);
