// Findings as JSON: on standard output, on disk, and between processes.
#pragma once

#include "harness/triage/finding.h"

json_t *mf_finding_to_json(const mf_finding *finding);
// NULL, with the cause in `error`, if a member is missing or of the wrong type.
mf_finding *mf_finding_from_json(json_t *object, mf_error *error);
json_t *mf_cause_to_json(const mf_cause *cause); // null if it is not known
// These two write and read the members that a measurement of impact changes.
void mf_add_impact_to_json(json_t *object, const mf_finding *finding);
void mf_read_impact(const json_t *object, mf_finding *finding);
