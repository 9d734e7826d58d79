// Answers for people to read, made from their JSON form (harness/backend/answer_json.h).
#pragma once

#include "core/base/json.h"

// A number, a formula or a list of them: "[3, u0]".
void mf_field_print(mf_text *text, const json_t *value);
// One output, as a case would declare it: "f32[3, 4][1, 3]+2 @x".
void mf_output_print(mf_text *text, const json_t *output);
// Whole lines: the inputs, backed symbols and conditions of a symbolic run.
void mf_guard_print(mf_text *text, const char *indent, const json_t *answer);
// Whole lines: the case's name, then its outputs and symbols, or why there are none.
void mf_answer_print(mf_text *text, const json_t *answer);
