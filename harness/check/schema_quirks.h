// The ways in which an op may depart from its schema, or says more than its schema shows.
#pragma once

#include "harness/backend/answer.h"

// Some ops alias or write by design what their schemas do not declare. That is not a finding.
bool mf_may_alias_undeclared(const mf_op *op);
bool mf_may_write_undeclared(const mf_op *op, const char *argument);
// Whether a declared write that never happens is worth a note. It is not for `aten`, where many ops
// write only for some arguments.
bool mf_must_write(const mf_op *op);
// Whether the call passes a plain integer for its output's size, which then cannot depend on data.
bool mf_states_its_size(const mf_call *call);
