// Gives the operands of one call to an unrelated op. Fake kernels share their rules for
// broadcasting, promotion and strides, so operands that trip one of them up often trip up others.
#pragma once

#include "harness/generate/generate.h"

// Whether `op` makes a new result from a few tensors, whose shapes are likely to broadcast.
bool mf_takes_transplants(const mf_op *op);
// Hashes the metadata of a single call's operands; 0 unless there are several, and they broadcast.
uint64_t mf_transplant_key(const mf_case *c);
// Turns the case into a fresh call of `op` on operands like its own. A varied one takes them in
// another order, or in dtypes that suit `op`.
void mf_transplant(const mf_maker *maker, mf_case *c, const mf_op *op, bool is_varied);
// Turns the case into a call of `op` on tensors of sizes 1 and 2 with any strides. Each orders only
// some pairs of dims, so a rule that merges their orders has ties and conflicts to settle.
void mf_generate_tangled_call(const mf_maker *maker, mf_case *c, const mf_op *op);
