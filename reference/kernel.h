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

// A real kernel. Before it runs, library.c has refused numbers passed for tensors and tensors with
// too many elements (unless the flags below allow them), and the layouts and devices that are not
// modelled.
typedef mf_status mf_real_kernel(mf_frame *frame);

enum {
    MF_REAL_METADATA_ONLY = 1 << 0, // reads no element, so its arguments may be of any size
    MF_REAL_TAKES_NUMBERS = 1 << 1, // as in torch::should_allow_numbers_as_tensors
    MF_REAL_TAKES_LAYOUTS = 1 << 2, // checks its own `layout` argument
};

// One row of a table of kernels. A table ends with a row that has no name.
typedef struct mf_real_row {
    const char *name; // a base name such as "view", or one overload such as "view.dtype"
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
