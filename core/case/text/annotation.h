// Reads what follows a name and a colon: `f32[3, 4][1, 3]+2`, `"f32[s0]cpu"` or `"Sym(2*s0)"`.
#pragma once

#include "core/case/text/scanner.h"

typedef struct mf_annotation {
    const mf_excerpt *excerpt;
    const char *where;     // in the excerpt
    const char *formula;   // the inside of `Sym(...)`; NULL for a tensor
    bool has_formulas;     // among the tensor's numbers
    mf_expectation tensor; // without name, line or item
} mf_annotation;

bool mf_scan_annotation(mf_scanner *s, mf_annotation *annotation);
// Reads a list or a tuple of sizes or strides into `items`, which belongs to `annotation`.
bool mf_scan_sizes(mf_scanner *s, mf_annotation *annotation, mf_stated *items, int *count);
// Reads one size, stride or offset likewise.
bool mf_scan_size(mf_scanner *s, mf_annotation *annotation, mf_stated *stated);
// Whether a tensor or `Sym(...)` comes next, rather than another Python type.
bool mf_scan_at_annotation(const mf_scanner *s);
// Returns the input that an annotation without formulas declares.
mf_input mf_annotated_input(const mf_expectation *tensor);
// Returns the annotation that states all of an input's layout.
mf_expectation mf_input_annotation(const mf_input *input);
// Whether a number comes next, with no arithmetic after it.
bool mf_at_plain_number(mf_scanner *s);
// Reads the word `requires_grad`, if it comes next.
bool mf_scan_accept_requires_grad(mf_scanner *s);
