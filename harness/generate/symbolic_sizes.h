// Rewrites the last call of a case so that the fake side sees a symbol where it had a plain number.
#pragma once

#include "harness/generate/generate.h"

// Makes one size of the operands an unbacked SymInt, by narrowing them to a length that `item`
// reads from a tensor. Sometimes it reads a Scalar argument, a stride or a storage offset from a
// tensor instead. Both backends must have `item`, `narrow`, `as_strided`, `clone` and
// `sym_constrain_range`.
void mf_make_size_unbacked(const mf_maker *maker, mf_case *c);
// Makes an integer argument a backed SymInt under `--symbolic`, by reading it from the shape of a
// new input with `sym_size`.
void mf_make_integer_backed(const mf_maker *maker, mf_case *c);
