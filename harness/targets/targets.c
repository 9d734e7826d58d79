#include "harness/targets/targets.h"

void mf_register_targets(void) {
    static const mf_backend_type *const types[] = {
        &mf_meta_type,        &mf_reference_type,    &mf_torch_fake_type, &mf_torch_meta_type,
        &mf_torch_eager_type, &mf_torch_decomp_type, &mf_torch_aot_type,  &mf_torch_inductor_type,
        &mf_torch_file_type,  &mf_plugin_type,
    };
    for (int i = 0; i < MF_COUNT(types); i++)
        mf_register_backend(types[i]);
}
