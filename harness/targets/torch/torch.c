#include "harness/targets/torch/torch.h"

#include <stdlib.h>

#include "harness/backend/worker/remote.h"
#include "harness/targets/torch/launch.h"

static const mf_remote_variable environment[] = {
    {"OMP_NUM_THREADS", "1"},
    {"MKL_NUM_THREADS", "1"},
    {"OPENBLAS_NUM_THREADS", "1"},
    {"PYTHONHASHSEED", "0"},
    // Otherwise `torch.cuda.is_available()` starts the driver, and no child could use it.
    {"PYTORCH_NVML_BASED_CUDA_CHECK", "1"},
    // Sizes seldom recur, so oneDNN's caches of compiled kernels would only grow.
    {"ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16"},
    {"LRU_CACHE_CAPACITY", "16"},
    {NULL},
};

static void exec_worker(const mf_remote_command *command, int control) {
    mf_exec_python(command->program, "server", control, command->arguments,
                   command->argument_count);
}

typedef struct {
    const char *role;
    bool has_data, needs_warm_up;
    const char *file; // of a backend that the user wrote, or NULL
} side;

// A user's backend gets a server of its own, so that it cannot disturb eager.
static const char *const *server_words(mf_arena *arena, side s, const mf_backend_options *options,
                                       int *count) {
    const char **words = MF_NEW_ARRAY(arena, const char *, options->import_count + 2);
    *count = 0;
    if (s.file) {
        words[(*count)++] = "--backend";
        words[(*count)++] = s.file;
    }
    for (int i = 0; i < options->import_count; i++)
        words[(*count)++] = options->imports[i];
    return words;
}

static mf_backend *open_side(const char *name, side s, const mf_backend_options *options,
                             mf_catalogue *catalogue, mf_error *error) {
    mf_arena arena = {0};
    // `metafuzz.check` lends a fork of its own process, because that has the caller's ops.
    const char *lent = s.file ? NULL : getenv("METAFUZZ_WORKER_FD");
    mf_remote_description description = {
        .server = {.title = "PyTorch worker",
                   .runtime = "Python",
                   .program = mf_choose_python(&arena, options->python),
                   .environment = environment,
                   .exec = exec_worker,
                   .is_lent = lent && *lent,
                   .lent_control = lent ? (int)strtol(lent, NULL, 10) : 0},
        .role = s.role,
        .device = options->device,
        .has_data = s.has_data,
        .has_fingerprints = true,
        .watches_lines = true,
        .diagnoses = true,
        .takes_jagged_and_sparse = true,
        .needs_warm_up = s.needs_warm_up,
        .on_warm_up = options->on_warm_up,
        .context = options->context,
    };
    description.server.arguments =
        server_words(&arena, s, options, &description.server.argument_count);
    mf_backend *backend = mf_remote_open(name, &description, catalogue, error);
    mf_arena_free(&arena);
    return backend;
}

mf_backend *mf_torch_open_with_data(const char *name, const mf_backend_options *options,
                                    mf_catalogue *catalogue, mf_error *error) {
    return open_side(name, (side){name, .has_data = true}, options, catalogue, error);
}

mf_backend *mf_torch_open_without_data(const char *name, const mf_backend_options *options,
                                       mf_catalogue *catalogue, mf_error *error) {
    return open_side(name, (side){name}, options, catalogue, error);
}

mf_backend *mf_torch_open_and_warm_up(const char *name, const mf_backend_options *options,
                                      mf_catalogue *catalogue, mf_error *error) {
    return open_side(name, (side){name, .has_data = true, .needs_warm_up = true}, options,
                     catalogue, error);
}

mf_backend *mf_torch_open_compiler(const char *name, const mf_backend_options *options,
                                   mf_catalogue *catalogue, mf_error *error) {
    mf_backend *compiler = mf_torch_open_and_warm_up(name, options, catalogue, error);
    if (compiler &&
        (compiler->screen = mf_torch_open_with_data("screen", options, catalogue, error)))
        compiler->screen->can = (mf_capabilities){.rewrites_calls = true, .has_autograd = true};
    return compiler;
}

mf_backend *mf_torch_open_file(const char *name, const mf_backend_options *options,
                               mf_catalogue *catalogue, mf_error *error) {
    return open_side(name, (side){"file", .has_data = true, .file = name}, options, catalogue,
                     error);
}
