#include "core/case/short_names.h"

#include "core/case/autograd.h"
#include "core/tensor/jagged.h"
#include "core/tensor/sparse.h"

static const struct {
    const char *written, *full;
} names[] = {{"jagged", MF_JAGGED_OP},
             {"sparse_coo", MF_SPARSE_COO_OP},
             {"sparse_csr", MF_SPARSE_CSR_OP},
             {"grad", MF_GRAD_OP}};

const char *mf_full_op_name(const char *written) {
    for (int i = 0; i < MF_COUNT(names); i++) {
        if (strcmp(written, names[i].written) == 0)
            return names[i].full;
    }
    return written;
}

const char *mf_short_op_name(const char *full_name) {
    for (int i = 0; i < MF_COUNT(names); i++) {
        if (strcmp(full_name, names[i].full) == 0)
            return names[i].written;
    }
    return full_name;
}
