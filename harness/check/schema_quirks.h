// What a schema does not say about its op.
#pragma once

#include "harness/backend/answer.h"

// `aten` ops that depart from their schemas by design, which is no finding.
bool mf_may_alias_undeclared(const mf_op *op);
bool mf_may_write_undeclared(const mf_op *op, const char *argument);
// Whether a declared write that never happens is worth a note. Many `aten` ops write only at times.
bool mf_must_write(const mf_op *op);
// Whether an argument gives the size that would otherwise depend on data.
bool mf_states_its_size(const mf_call *call);
