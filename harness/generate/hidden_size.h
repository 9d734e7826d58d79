// Gives any op operands whose sizes only data can tell.
#pragma once

#include "harness/generate/generate.h"

// Narrows the operands of the last call, along the dims of one size, to a length that is read from
// a tensor. Or reads one of its Scalars from a tensor. The call gets the same shapes and numbers.
// Both backends must have `item`, `narrow`, `clone` and `sym_constrain_range`.
void mf_hide_size(const mf_maker *maker, mf_case *c);
// Reads an integer of the last call from the shape of a new input, with `sym_size`.
void mf_measure_integer(const mf_maker *maker, mf_case *c);
