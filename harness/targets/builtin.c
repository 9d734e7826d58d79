// The two built-in sides as backends.
#include "harness/targets/targets.h"
#include "kernels/library.h"
#include "reference/library.h"

static mf_backend *open_side(const char *name, const mf_backend_options *options,
                             mf_catalogue *catalogue, mf_error *error) {
    (void)options, (void)catalogue, (void)error;
    return mf_library_backend(strcmp(name, mf_meta_library.name) == 0 ? &mf_meta_library
                                                                      : &mf_reference_library);
}

const mf_backend_type mf_meta_type = {
    .name = "meta",
    .open = open_side,
    .can = {.microseconds_per_call = 1,
            .refuses_exactly = true,
            .has_size_arithmetic = true,
            .has_bounded_formulas = true,
            .models_one_build = true,
            .op_set = "built-in"},
    .fake_flag = "",
};

const mf_backend_type mf_reference_type = {
    .name = "reference",
    .open = open_side,
    .can = {.microseconds_per_call = 2,
            .refuses_exactly = true,
            .promotes_by_casting = true,
            .has_size_arithmetic = true,
            .models_one_build = true,
            .op_set = "built-in"},
    .real_flag = "",
};
