// Gives the test copies of the programs the backends "planted-KIND": each is the built-in fake side
// with the fault of that kind.
#include "harness/targets/targets.h"
#include "tests/support/planted.h"

static const mf_kernel_library *library_named(const char *name) {
    static const char prefix[] = "planted-";
    return mf_starts_with(name, prefix) ? test_planted_library(name + strlen(prefix)) : NULL;
}

static bool has_name(const char *name) {
    return library_named(name) != NULL;
}

static mf_backend *open_planted(const char *name, const mf_backend_options *options,
                                mf_catalogue *catalogue, mf_error *error) {
    (void)options, (void)catalogue, (void)error;
    mf_backend *backend = mf_library_backend(library_named(name));
    backend->name = name;
    return backend;
}

__attribute__((constructor)) static void register_planted(void) {
    static mf_backend_type type = {
        .name = "planted-KIND", .has_name = has_name, .open = open_planted};
    type.can = mf_meta_type.can;
    mf_register_backend(&type);
}
