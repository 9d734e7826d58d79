// Edits of a case that keep it well formed, whatever its sizes.
#pragma once

#include "harness/generate/families/shapes.h"

// No edit makes a tensor grow past this many elements, unless its maker allows more.
enum { MF_MAX_GROWN_ELEMENTS = 1 << 14 };

mf_shape mf_shape_of(const mf_input *input);
// The product of the sizes that are not 0, capped at INT32_MAX.
int64_t mf_shape_volume(const mf_shape *shape);
bool mf_shape_equal(const mf_shape *a, const mf_shape *b);

// Gives `input` a new shape. It keeps the order of the strides, and repeats the contents as needed.
// Returns false if nothing changed, or if the input would grow too large.
bool mf_edit_shape(const mf_maker *maker, mf_input *input, const mf_shape *shape);
// Converts an input to `dtype`. Returns false if nothing changed, or if a backend does not take
// that dtype.
bool mf_edit_dtype(const mf_maker *maker, mf_case *c, int input, mf_dtype dtype);
// Makes the input dense, with its dims in `order` from the outermost in memory.
void mf_edit_order(mf_input *input, const int *order);
void mf_edit_contiguous(mf_input *input);

typedef enum mf_fill {
    MF_FILL_BETWEEN,  // whole numbers in [low, high]
    MF_FILL_RISING,   // whole numbers that start at `low`, never fall, and end at `high`
    MF_FILL_UNIT,     // strictly between 0 and 1
    MF_FILL_DEFINITE, // positive-definite matrices
} mf_fill;

// Fills an input. It also gets a storage of its own, so that no other input overwrites it.
void mf_edit_contents(const mf_maker *maker, mf_case *c, int input, mf_fill fill, int64_t low,
                      int64_t high);

// Adds an input with a drawn layout. A shape too large to lay out is replaced.
mf_value mf_add_tensor(const mf_maker *maker, mf_case *c, mf_dtype dtype, const mf_shape *shape,
                       bool written);
// Whether `observed`, which may be NULL, is a tensor whose metadata an input can have.
bool mf_can_be_input(const mf_maker *maker, const mf_observed *observed);
// The metadata of the tensor that `ref` names in call `call`; false if `known` does not tell.
bool mf_describe_ref(const mf_maker *maker, const mf_case *c, const mf_answer *known, mf_ref ref,
                     int call, mf_input *tensor);

// Call this before editing a case. It drops the name, the annotations and the symbolic rerun, which
// edits would make wrong.
void mf_begin_edits(mf_case *c);
// Call this after editing. It drops unused inputs, and makes inputs contiguous for the ops that are
// tagged as needing that.
void mf_finish_edits(mf_case *c);
