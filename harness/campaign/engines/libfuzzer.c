// How to run libFuzzer.
#include "harness/campaign/engines/command.h"
#include "harness/campaign/engines/job.h"

enum { SYNC_SECONDS = 10 };

static void build_command(const mf_launch *launch, mf_command *command) {
    static const char *const flags[] = {
        "-entropic=0",      // with a large corpus, its bookkeeping costs ten times the run itself
        "-mutate_depth=1",  // our mutator runs its input, so give it only tested corpus entries
        "-use_counters=0",  // edge hit counts reflect tensor sizes, not new kernel behaviour
        "-reduce_inputs=0", // replacing an input costs as much as adding one
        "-len_control=0",   "-detect_leaks=0", "-verbosity=0", "-print_funcs=0",
    };
    mf_command_add(command, "%s", launch->target);
    for (int i = 0; i < MF_COUNT(flags); i++)
        mf_command_add(command, "%s", flags[i]);
    mf_command_add(command, "-seed=%u", launch->seed);
    mf_command_add(command, "-max_len=%d", MF_LONGEST_ENGINE_INPUT);
    mf_command_add(command, "-timeout=%d", (launch->timeout_ms + 999) / 1000);
    mf_command_add(command, "-reload=%d", launch->jobs > 1 ? SYNC_SECONDS : 0);
    mf_command_add(command, "-exact_artifact_path=%s/artifact", launch->work);
    mf_command_add(command, "%s", launch->corpus);
    // Symbolizing each crash's stack trace would start a slow process.
    mf_command_set(command, "UBSAN_OPTIONS", "symbolize=0");
}

const mf_engine mf_libfuzzer_engine = {
    .name = "libfuzzer",
    .title = "libFuzzer",
    .packages = "clang libclang-rt-dev",
    .build_command = build_command,
};
