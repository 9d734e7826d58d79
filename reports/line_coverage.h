// Line coverage of kernels: what was never reached, and the lcov file.
#pragma once

#include "core/base/json.h"

// From the files of mf_lines_load. docs/reference/coverage.md describes the object.
json_t *mf_line_coverage_to_json(json_t *files);
// These two take that object.
void mf_line_coverage_print(mf_text *text, const json_t *coverage, bool lists_holes);
void mf_line_coverage_markdown(mf_text *text, const json_t *coverage);

void mf_write_lcov(mf_text *text, json_t *files);
