// Findings as JSON: on standard output, on disk, and between processes.
#pragma once

#include "harness/triage/finding.h"

json_t *mf_finding_to_json(const mf_finding *finding);
// NULL, with the cause in `error`, if a member is missing or of the wrong type.
mf_finding *mf_finding_from_json(json_t *object, mf_error *error);
