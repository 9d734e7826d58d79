// What every real kernel includes: the tables that list kernels, and the machinery that they share.
#pragma once

#include "reference/common/arguments.h"
#include "reference/common/copy.h"
#include "reference/common/elementwise.h"
#include "reference/common/iterator.h"
#include "reference/common/layout.h"
#include "reference/common/number.h"
#include "reference/common/promote.h"
#include "reference/common/tensor.h"
#include "reference/common/views.h"

// Before a kernel runs, library.c has refused numbers that stand for tensors, tensors with too many
// elements, and layouts and devices that the real side does not model.
typedef mf_status mf_real_kernel(mf_frame *frame);

enum {
    MF_REAL_METADATA_ONLY = 1 << 0, // reads no element, so its arguments may be of any size
    MF_REAL_TAKES_NUMBERS = 1 << 1, // a number may stand for a tensor
};

// A table of rows ends with one that has no name.
typedef struct mf_real_row {
    const char *name; // a base name, "view", or one overload that differs from it, "view.dtype"
    mf_real_kernel *kernel;
    unsigned flags;
} mf_real_row;

static inline const mf_real_row *mf_real_find_row(const mf_real_row *const *tables, int count,
                                                  const char *name) {
    for (int i = 0; i < count; i++) {
        for (const mf_real_row *row = tables[i]; row->name; row++) {
            if (strcmp(row->name, name) == 0)
                return row;
        }
    }
    return NULL;
}
