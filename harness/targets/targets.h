// The concrete backends.
#pragma once

#include "harness/backend/registry.h"

extern const mf_backend_type mf_meta_type, mf_reference_type, mf_plugin_type;
extern const mf_backend_type mf_torch_fake_type, mf_torch_meta_type, mf_torch_eager_type;
extern const mf_backend_type mf_torch_decomp_type, mf_torch_aot_type, mf_torch_inductor_type,
    mf_torch_file_type;

void mf_register_targets(void);
