// Linked in place of mf_backend_open in the test copies of the programs, where the backend
// "planted-KIND" is the fake side with the fault of that kind.
#include "harness/backend/backend.h"
#include "tests/support/planted.h"

// The linker's --wrap option gives these names.
__typeof__(mf_backend_open) __wrap_mf_backend_open, __real_mf_backend_open;

mf_backend *__wrap_mf_backend_open(const char *name, const mf_backend_options *options,
                                   mf_catalogue *catalogue, bool *bad_name, mf_error *error) {
    static const char prefix[] = "planted-";
    const mf_kernel_library *library =
        mf_starts_with(name, prefix) ? test_planted_library(name + strlen(prefix)) : NULL;
    if (!library)
        return __real_mf_backend_open(name, options, catalogue, bad_name, error);
    mf_backend *backend = mf_library_backend(library);
    backend->name = name;
    backend->is_builtin = true;
    return backend;
}
