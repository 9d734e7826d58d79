#include "cli/backends.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "harness/backend/registry.h"
#include "reports/progress.h"

// What names one build: the current one, or the earlier one.
typedef struct {
    const char *fake, *real, *python;
    const mf_words *imports;
} build;

static build current_build(const mf_options *o) {
    return (build){o->fake      ? o->fake
                   : o->compile ? "torch-inductor"
                   : o->torch   ? "torch-fake"
                                : "meta",
                   o->real                  ? o->real
                   : mf_names_torch_pair(o) ? "torch-eager"
                                            : "reference",
                   o->python, &o->imports};
}

static void show_warm_up(void *progress, const char *backend) {
    if (backend)
        mf_progress_show_warm_up(progress, backend);
    else
        mf_progress_clear(progress);
}

static mf_exit open_backend(mf_invocation *cli, const build *b, const char *name, bool prefer_real,
                            mf_backend **backend) {
    mf_progress progress = mf_progress_new();
    mf_backend_options options = {.python = b->python,
                                  .imports = b->imports->items,
                                  .import_count = b->imports->count,
                                  .prefer_real = prefer_real,
                                  .on_warm_up = show_warm_up,
                                  .context = &progress};
    const char *device = cli->options.device;
    if (device && !mf_device_parse(device, &options.device))
        return mf_give_up(cli, MF_EXIT_USAGE, "--device needs a device such as cuda, not '%s'",
                          device);
    if (options.device.type != MF_CPU && !mf_backend_type_of(name)->can.takes_device)
        return mf_give_up(cli, MF_EXIT_USAGE, "%s runs only on the CPU; --device %s is for --torch",
                          name, device);
    bool bad_name;
    *backend = mf_backend_open(name, &options, cli->catalogue, &bad_name, &cli->error);
    if (!*backend)
        return bad_name ? MF_EXIT_USAGE : MF_EXIT_FAILED;
    *MF_PUSH(&cli->backends) = *backend;
    return MF_EXIT_OK;
}

mf_exit mf_open_backend(mf_invocation *cli, const char *name, mf_backend **backend) {
    build current = current_build(&cli->options);
    return open_backend(cli, &current, name, cli->options.values, backend);
}

static mf_exit open_build(mf_invocation *cli, build b, const char *real_flag, mf_backend **fake,
                          mf_backend **real) {
    MF_OR_EXIT(open_backend(cli, &b, b.fake, false, fake));
    MF_OR_EXIT(open_backend(cli, &b, b.real, true, real));
    if (!(*real)->is_real)
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "%s needs a backend that computes, such as reference or torch-eager; "
                          "%s is a fake one",
                          real_flag, (*real)->name);
    return MF_EXIT_OK;
}

mf_exit mf_open_sides(mf_invocation *cli, mf_backend **fake, mf_backend **real) {
    return open_build(cli, current_build(&cli->options), "--real", fake, real);
}

mf_exit mf_open_earlier_build(mf_invocation *cli, mf_pair *earlier) {
    const mf_options *o = &cli->options;
    bool names_python = o->before.python || o->before.imports.count > 0;
    *earlier = (mf_pair){0};
    if (!names_python && !o->before.fake && !o->before.real)
        return MF_EXIT_OK;
    build b = current_build(o);
    b.fake = o->before.fake ? o->before.fake : b.fake;
    b.real = o->before.real ? o->before.real : b.real;
    b.python = o->before.python ? o->before.python : b.python;
    b.imports = o->before.imports.count > 0 ? &o->before.imports : b.imports;
    const mf_backend_type *fake = mf_backend_type_of(b.fake), *real = mf_backend_type_of(b.real);
    if (names_python && fake->open && real->open && !fake->can.runs_python &&
        !real->can.runs_python)
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "--before-python and --before-import are for backends that run Python, "
                          "such as those of --torch; %s and %s do not",
                          b.fake, b.real);
    mf_exit code = open_build(cli, b, "--before-real", &earlier->fake, &earlier->real);
    return code == MF_EXIT_OK
               ? code
               : mf_give_up(cli, code, "in the earlier build: %s", cli->error.message);
}

mf_backend *mf_guarded(mf_invocation *cli, mf_backend *backend) {
    if (!backend->in_process)
        return backend;
    mf_backend *isolated = mf_isolate_while_small(backend);
    *MF_PUSH(&cli->backends) = isolated;
    return isolated;
}

void mf_close_backends(mf_invocation *cli) {
    while (cli->backends.count > 0) {
        mf_backend *backend = cli->backends.items[--cli->backends.count];
        backend->close(backend);
    }
    free(cli->backends.items);
}
