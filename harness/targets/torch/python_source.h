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
// The same with `function(op, ...)` in place of `op(...)`.
void mf_python_call_through(mf_text *text, const mf_case *c, int index, const char *function);
// "x0, x1".
void mf_python_input_names(mf_text *text, const mf_case *c);
// Lines of a function that build the inputs.
void mf_python_inputs(mf_text *text, const mf_case *c);
