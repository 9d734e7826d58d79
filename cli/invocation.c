#include "cli/invocation.h"

#include <sched.h>
#include <time.h>
#include <unistd.h>

#include "core/base/files.h"
#include "core/base/printable.h"
#include "core/base/suggest.h"
#include "core/case/on_cpu.h"
#include "core/case/text/printable.h"
#include "harness/campaign/selection.h"
#include "harness/store/case_files.h"

enum { GENERATED_TIMEOUT_MS = 2000, OWN_TIMEOUT_MS = 20000 };

mf_exit mf_give_up(mf_invocation *cli, mf_exit code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    mf_fail(&cli->error, "%s", mf_arena_vprintf(&cli->arena, format, arguments));
    va_end(arguments);
    return code;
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
