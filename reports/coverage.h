// Input coverage: which dtypes, layouts and edges each op was compared on, and which it was not.
#pragma once

#include "core/base/json.h"

// From the "ops" of a campaign's results. docs/reference/coverage.md describes the object.
json_t *mf_coverage_to_json(json_t *ops);
void mf_coverage_print(mf_text *text, json_t *coverage);
