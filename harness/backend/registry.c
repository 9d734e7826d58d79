// Finds a backend by its name.
#include "core/base/files.h"
#include "core/base/suggest.h"
#include "harness/backend/backend.h"
#include "harness/targets/plugin/plugin.h"
#include "harness/targets/torch/torch.h"

static const mf_kernel_library *const builtin_libraries[] = {&mf_meta_library,
                                                             &mf_reference_library};
static const char *const torch_names[] = {"torch-fake", "torch-meta", "torch-eager"};

bool mf_is_torch_backend(const char *name) {
    for (int i = 0; i < MF_COUNT(torch_names); i++) {
        if (strcmp(name, torch_names[i]) == 0)
            return true;
    }
    return false;
}

mf_backend *mf_backend_open(const char *name, const mf_backend_options *options,
                            mf_catalogue *catalogue, bool *bad_name, mf_error *error) {
    mf_suggestion suggestion = {.typed = name};
    if (mf_is_plugin_path(name)) {
        *bad_name = !mf_file_exists(name);
        return mf_plugin_backend(name, options->prefer_real, catalogue, error);
    }
    *bad_name = false;
    for (int i = 0; i < MF_COUNT(builtin_libraries); i++) {
        if (strcmp(name, builtin_libraries[i]->name) == 0) {
            mf_backend *backend = mf_library_backend(builtin_libraries[i]);
            backend->is_builtin = true;
            return backend;
        }
        mf_suggestion_offer(&suggestion, builtin_libraries[i]->name);
    }
    for (int i = 0; i < MF_COUNT(torch_names); i++) {
        if (strcmp(name, torch_names[i]) == 0) {
            mf_backend *backend = mf_torch_backend(name, options, catalogue, error);
            if (backend)
                backend->is_slow = true;
            return backend;
        }
        mf_suggestion_offer(&suggestion, torch_names[i]);
    }
    *bad_name = true;
    if (suggestion.best)
        mf_fail(error, "there is no backend '%s'. Did you mean '%s'?", name, suggestion.best);
    else
        mf_fail(error,
                "there is no backend '%s'. Choose meta, reference, torch-fake, torch-meta, "
                "torch-eager, or the path of a plugin.",
                name);
    return NULL;
}
