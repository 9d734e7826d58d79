// Answers as JSON: what `eval` prints, and what a finding keeps of each side.
#pragma once

#include "core/base/json.h"
#include "harness/backend/answer.h"

// {"case", "status", "outputs" or "message", "symbols"} for the case's last statement, or for the
// call that ended the case early.
json_t *mf_answer_to_json(const mf_case *c, const mf_answer *answer, bool values);
// One call in the same form, without "case". "arguments" holds, by name, the state of each operand
// that the call wrote or changed.
json_t *mf_step_to_json(const mf_case *c, const mf_answer *answer, int call, bool values);
// Adds what a symbolic run depends on: "inputs" by name, the "traced" value of each backed symbol,
// and "guards".
void mf_add_guard_to_json(json_t *object, const mf_case *c, const mf_answer *answer);
