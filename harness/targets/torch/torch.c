#include "harness/targets/torch/torch.h"

#include <stdlib.h>

#include "harness/backend/worker/remote.h"
#include "harness/targets/torch/launch.h"

static const mf_remote_variable environment[] = {
    {"OMP_NUM_THREADS", "1"},
    {"MKL_NUM_THREADS", "1"},
    {"OPENBLAS_NUM_THREADS", "1"},
    {"PYTHONHASHSEED", "0"},
    // Sizes seldom recur, so oneDNN's caches of compiled kernels would only grow.
    {"ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16"},
    {"LRU_CACHE_CAPACITY", "16"},
    {NULL},
};

static void exec_worker(const mf_remote_command *command, int control) {
    mf_exec_python(command->program, "worker", control, command->arguments,
                   command->argument_count);
}

static mf_backend *open_side(const char *name, bool has_data, const mf_backend_options *options,
                             mf_catalogue *catalogue, mf_error *error) {
    mf_arena arena = {0};
    // `metafuzz.check` lends a fork of its own process, because that has the caller's ops.
    const char *lent = getenv("METAFUZZ_WORKER_FD");
    mf_remote_description description = {
        .server = {.title = "PyTorch worker",
                   .runtime = "Python",
                   .program = mf_choose_python(&arena, options->python),
                   .arguments = options->imports,
                   .argument_count = options->import_count,
                   .environment = environment,
                   .exec = exec_worker,
                   .is_lent = lent && *lent,
                   .lent_control = lent ? (int)strtol(lent, NULL, 10) : 0},
        .role = name,
        .device = options->device,
        .has_data = has_data,
        .has_fingerprints = true,
        .has_jagged_tensors = true,
    };
    mf_backend *backend = mf_remote_open(name, &description, catalogue, error);
    mf_arena_free(&arena);
    return backend;
}

mf_backend *mf_torch_open_with_data(const char *name, const mf_backend_options *options,
                                    mf_catalogue *catalogue, mf_error *error) {
    return open_side(name, true, options, catalogue, error);
}

mf_backend *mf_torch_open_without_data(const char *name, const mf_backend_options *options,
                                       mf_catalogue *catalogue, mf_error *error) {
    return open_side(name, false, options, catalogue, error);
}
