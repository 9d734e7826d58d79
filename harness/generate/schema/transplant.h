// To transplant is to give the operands of one call to an unrelated op. Fake kernels share their
// rules for broadcasting, promotion and strides, so operands that expose a bug in one often expose
// it in others.
#pragma once

#include "harness/generate/generate.h"

// Whether `op` makes a new result from a few tensors, whose shapes are likely to broadcast.
bool mf_takes_transplants(const mf_op *op);
// Hashes the metadata of the operands of a one-call case. Returns 0 unless there are several
// operands and they broadcast.
uint64_t mf_transplant_key(const mf_case *c);
// Turns the case into a new call of `op` on operands like those that it had. With `is_varied`, they
// may come in another order, or in dtypes that suit `op`.
void mf_transplant(const mf_maker *maker, mf_case *c, const mf_op *op, bool is_varied);
// Turns the case into a call of `op` on tensors with sizes of 1 and 2 and random strides. Such a
// tensor fixes the order of only some pairs of dims. So a rule that derives the result's strides
// from all operands, as TensorIterator does, has to resolve ties and conflicts.
void mf_generate_ambiguous_strides(const mf_maker *maker, mf_case *c, const mf_op *op);
