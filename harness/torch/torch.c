#include "harness/torch/torch.h"

mf_backend *mf_torch_backend(const char *name, const mf_backend_options *options,
                             mf_catalogue *catalogue, mf_error *error) {
    (void)options;
    (void)catalogue;
    mf_fail(error, "%s is not in this build.", name);
    return NULL;
}
