#include "cli/command.h"

#include <sched.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "core/base/files.h"
#include "core/base/memory.h"
#include "core/base/printable.h"
#include "core/base/suggest.h"
#include "core/case/on_cpu.h"
#include "core/case/text/printable.h"
#include "harness/backend/registry.h"
#include "harness/campaign/selection.h"
#include "harness/store/case_files.h"
#include "reports/progress.h"

enum { GENERATED_TIMEOUT_MS = 2000, OWN_TIMEOUT_MS = 20000 };

mf_exit mf_give_up(mf_invocation *cli, mf_exit code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    mf_fail(&cli->error, "%s", mf_arena_vprintf(&cli->arena, format, arguments));
    va_end(arguments);
    return code;
}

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

mf_exit mf_read_cases(mf_invocation *cli, const mf_words *paths, mf_case_list *cases) {
    for (int i = 0; i < paths->count; i++) {
        if (!mf_load_cases(&cli->arena, cli->catalogue, paths->items[i], cases, &cli->error))
            return MF_EXIT_USAGE;
    }
    return MF_EXIT_OK;
}

bool mf_tell_if_moved(const mf_case_list *cases) {
    for (int i = 0; i < cases->count; i++) {
        mf_device device;
        if (!mf_case_accelerator(cases->items[i], &device))
            continue;
        mf_print_line(stderr,
                      "%s: the real side runs on the CPU in place of %s, so strides may differ",
                      cases->items[i]->file, mf_device_type_names[device.type]);
        return true;
    }
    return false;
}

mf_exit mf_read_folder(mf_invocation *cli, const char *path, mf_folder *folder) {
    *folder = (mf_folder){.path = path};
    if (!mf_is_campaign_folder(path))
        return mf_give_up(cli, MF_EXIT_USAGE, "%s is not a campaign folder: %s", path,
                          mf_file_exists(path) ? "it has no campaign.json" : "it does not exist");
    if (!mf_folder_load(folder, &cli->error))
        return MF_EXIT_USAGE;
    return folder->origin.fake
               ? MF_EXIT_OK
               : mf_give_up(cli, MF_EXIT_USAGE, "nothing in %s says which backends it ran", path);
}

mf_exit mf_check_patterns(mf_invocation *cli, const mf_words *patterns) {
    for (int p = 0; p < patterns->count; p++) {
        const char *pattern = patterns->items[p];
        bool matched = false;
        for (int i = 0; !matched && i < cli->catalogue->count; i++)
            matched = mf_op_matches(cli->catalogue->items[i], pattern);
        if (matched)
            continue;
        if (mf_starts_with(pattern, "seeds:"))
            return mf_give_up(cli, MF_EXIT_USAGE,
                              "no op matches '%s', which selects among the ops that --seeds call.",
                              pattern);
        const char *meant = mf_catalogue_suggest(cli->catalogue, pattern);
        if (meant)
            return mf_give_up(cli, MF_EXIT_USAGE, "no op matches '%s'. Did you mean '%s'?", pattern,
                              meant);
        return mf_give_up(cli, MF_EXIT_USAGE, "no op matches '%s'. 'metafuzz ops' lists them.",
                          pattern);
    }
    return MF_EXIT_OK;
}

mf_exit mf_read_kinds(mf_invocation *cli, const mf_words *names, uint32_t *kinds) {
    *kinds = 0;
    for (int i = 0; i < names->count; i++) {
        mf_kind kind;
        if (mf_kind_from_name(names->items[i], &kind)) {
            *kinds |= 1U << kind;
            continue;
        }
        mf_suggestion suggestion = {.typed = names->items[i]};
        for (int k = 0; k < MF_KIND_COUNT; k++)
            mf_suggestion_offer(&suggestion, mf_kind_name((mf_kind)k));
        if (suggestion.best)
            return mf_give_up(cli, MF_EXIT_USAGE, "there is no kind '%s'. Did you mean '%s'?",
                              suggestion.typed, suggestion.best);
        return mf_give_up(cli, MF_EXIT_USAGE,
                          "there is no kind '%s'. Kinds are words such as shape, stride and crash.",
                          suggestion.typed);
    }
    return MF_EXIT_OK;
}

bool mf_is_selected(const mf_words *patterns, const mf_op *op) {
    return mf_patterns_select(patterns->items, patterns->count, op);
}

int mf_timeout_ms(const mf_options *options, bool generated) {
    if (options->timeout > 0)
        return (int)mf_max(1, mf_min((int64_t)(options->timeout * 1000), INT32_MAX / 100));
    return generated ? GENERATED_TIMEOUT_MS : OWN_TIMEOUT_MS;
}

int mf_jobs(const mf_options *options) {
    cpu_set_t cores;
    int usable = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return (int)mf_min(options->jobs > 0 ? options->jobs : usable, MF_JOB_LAG);
}

uint64_t mf_seed(const mf_options *options) {
    if (mf_option_given(options, "--seed"))
        return options->seed;
    return mf_hash_mix((uint64_t)time(NULL), (uint64_t)getpid()) % 1000000000;
}

mf_exit mf_write_output(mf_invocation *cli, const mf_text *text) {
    const char *path = cli->options.output;
    mf_text printable = {0};
    mf_add_printable_cases(&printable, mf_text_string(text));
    bool is_written = true;
    if (path && strcmp(path, "-") != 0)
        is_written = mf_write_file(path, &printable, &cli->error);
    else
        fputs(mf_text_string(&printable), stdout);
    mf_text_free(&printable);
    return is_written ? MF_EXIT_OK : MF_EXIT_FAILED;
}
