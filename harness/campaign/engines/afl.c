// How to run AFL++ without changing the machine's settings.
#include <errno.h>
#include <stdio.h>

#include "core/base/files.h"
#include "harness/campaign/engines/command.h"
#include "harness/campaign/engines/job.h"

enum { SHORTEST_TIMEOUT_MS = 5 };

static void build_command(const mf_launch *launch, mf_command *command) {
    static const char *const switches[] = {
        "AFL_CUSTOM_MUTATOR_ONLY",
        "AFL_DISABLE_TRIM", // cutting bytes out of a case breaks it
        "AFL_FAST_CAL",
        "AFL_NO_UI",
        // These three stop AFL++ from demanding changes to the system's settings. Core dumps are
        // off, so no crash is missed.
        "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES",
        "AFL_NO_AFFINITY",
        "AFL_SKIP_CPUFREQ",
    };
    for (int i = 0; i < MF_COUNT(switches); i++)
        mf_command_set(command, switches[i], "1");
    mf_command_set(command, "AFL_CUSTOM_MUTATOR_LIBRARY",
                   mf_arena_printf(command->arena, "%s-mutator.so", launch->target));
    mf_command_add(command, "afl-fuzz");
    mf_command_add(command, "-i%s", launch->corpus);
    mf_command_add(command, "-o%s/afl", launch->work);
    mf_command_add(command, "-Sjob%d", launch->job);
    mf_command_add(command, "-s%u", launch->seed);
    mf_command_add(command, "-t%d", (int)mf_max(launch->timeout_ms, SHORTEST_TIMEOUT_MS));
    mf_command_add(command, "-G%d", MF_LONGEST_ENGINE_INPUT);
    mf_command_add(command, "--");
    mf_command_add(command, "%s", launch->target);
}

static bool export_queue(mf_arena *arena, const char *queue, const char *corpus, mf_error *error) {
    mf_path_list entries = {0};
    mf_text text = {0};
    bool ok = !mf_is_folder(queue) || mf_list_folder(arena, queue, &entries, error);
    for (int i = 0; ok && i < entries.count; i++) {
        const char *entry = entries.items[i];
        if (strstr(strrchr(entry, '/'), ",orig:"))
            continue; // it came from the corpus
        mf_text_clear(&text);
        ok = mf_read_file(entry, &text, error);
        if (ok && rename(entry, mf_corpus_path(arena, corpus, &text)) != 0)
            ok = mf_fail(error, "cannot move %s to %s: %s", entry, corpus, strerror(errno));
    }
    mf_text_free(&text);
    return ok;
}

static bool export_corpus(mf_arena *arena, const char *work, const char *corpus, mf_error *error) {
    const char *output = mf_join_path(arena, work, "afl");
    mf_path_list jobs = {0};
    bool ok = !mf_is_folder(output) || mf_list_folder(arena, output, &jobs, error);
    for (int i = 0; ok && i < jobs.count; i++)
        ok = export_queue(arena, mf_join_path(arena, jobs.items[i], "queue"), corpus, error);
    return ok;
}

const mf_engine mf_afl_engine = {
    .name = "afl",
    .title = "AFL++",
    .packages = "afl++",
    .program = "afl-fuzz",
    .build_command = build_command,
    .export_corpus = export_corpus,
};
