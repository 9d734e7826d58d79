// Writes the parts of a case as Python. Inputs are called x0, x1... and results y0, y1..., whatever
// the case calls them, since its names may be keywords.
#pragma once

#include "core/case/case.h"

// A literal, whatever the string holds.
void mf_python_string(mf_text *text, const char *string);
// With `on_meta`, the variable `device` stands for the CPU.
void mf_python_value(mf_text *text, const mf_value *value, bool on_meta);
// The statement `y0 = torch.ops.aten.add.Tensor(x0, x1)`, as a line of a function.
void mf_python_call(mf_text *text, const mf_case *c, int index, bool on_meta);
// The same with `call(op, ...)` in place of `op(...)`, so that the function can also build a graph.
void mf_python_indirect_call(mf_text *text, const mf_case *c, int index);
// "x0, x1".
void mf_python_input_names(mf_text *text, const mf_case *c);
// Lines of a function that build the inputs.
void mf_python_inputs(mf_text *text, const mf_case *c);
