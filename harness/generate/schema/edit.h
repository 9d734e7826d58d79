// Edits of a case that keep it well formed, whatever its sizes.
#pragma once

#include "harness/generate/families/shapes.h"

// No edit makes a tensor grow past this many elements.
enum { MF_MAX_GROWN_ELEMENTS = 1 << 14 };

mf_shape mf_shape_of(const mf_input *input);
// The product of the sizes that are not 0, sticking at INT32_MAX.
int64_t mf_shape_volume(const mf_shape *shape);
bool mf_shape_equal(const mf_shape *a, const mf_shape *b);

// Keeps the order of the strides and repeats the contents. False if nothing changed, or if the
// input would grow too large.
bool mf_edit_shape(const mf_maker *maker, mf_input *input, const mf_shape *shape);
// False if nothing changed, or if a backend does not take `dtype`.
bool mf_edit_dtype(const mf_maker *maker, mf_case *c, int input, mf_dtype dtype);
// Packs the input with its dims in `order`, outermost first.
void mf_edit_order(mf_input *input, const int *order);
void mf_edit_contiguous(mf_input *input);

typedef enum mf_fill {
    MF_FILL_BETWEEN,  // whole numbers in [low, high]
    MF_FILL_RISING,   // whole numbers that start at `low`, never fall, and end at `high`
    MF_FILL_UNIT,     // strictly between 0 and 1
    MF_FILL_DEFINITE, // positive-definite matrices
} mf_fill;

// Also gives the input a storage of its own, so that the contents stay as stated.
void mf_edit_contents(const mf_maker *maker, mf_case *c, int input, mf_fill fill, int64_t low,
                      int64_t high);

// Adds an input with a drawn layout. A shape too large to lay out is replaced.
mf_value mf_add_tensor(const mf_maker *maker, mf_case *c, mf_dtype dtype, const mf_shape *shape,
                       bool written);
// Whether a new input can stand for `observed`, which may be NULL.
bool mf_can_imitate(const mf_maker *maker, const mf_observed *observed);
// The metadata of the tensor that `ref` names in call `call`; false if `known` does not tell.
bool mf_describe_ref(const mf_maker *maker, const mf_case *c, const mf_answer *known, mf_ref ref,
                     int call, mf_input *tensor);

// Before a case changes: drops its name, its annotations and its symbolic rerun.
void mf_begin_edits(mf_case *c);
// After it changed: drops unused inputs, and packs those of ops that ask for contiguous ones.
void mf_finish_edits(mf_case *c);
