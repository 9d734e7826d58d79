// Runs libFuzzer or AFL++ on the targets of fuzz/, and collects the cases that deserve a look.
#pragma once

#include "core/case_text.h"
#include "harness/compare/judge.h"

typedef struct mf_engine mf_engine;
typedef struct mf_engine_run mf_engine_run;

// "libfuzzer" or "afl"; NULL for any other name.
const mf_engine *mf_engine_named(const char *name);

// What it points to must last as long as the run.
typedef struct mf_engine_settings {
    const mf_catalogue *catalogue;
    const mf_pair *pair;         // for its options; each target opens the backends itself
    const char *fake, *real;     // by these names, which must be of in-process backends
    const char *const *patterns; // of --ops
    int pattern_count;
    mf_case_list seeds;
    const char *out; // the campaign's folder
    uint64_t seed;
    int64_t cases; // 0 for no limit
    int jobs;
} mf_engine_settings;

// What has happened since the last poll.
typedef struct mf_engine_news {
    int64_t cases, calls, valid;
    mf_case_list suspects; // each showed a mismatch, or was running when its process ended
    bool finished;         // all of `cases` have run
} mf_engine_news;

// NULL on failure; if the engine is missing, the error says how to install it.
mf_engine_run *mf_engine_start(const mf_engine *engine, const mf_engine_settings *settings,
                               mf_error *error);
// Does not wait. Restarts the processes that a case has ended. Suspects go into `arena`.
bool mf_engine_poll(mf_engine_run *run, mf_arena *arena, mf_engine_news *news, mf_error *error);
// Ends every process, saves the corpus, gives the last news and frees `run`, even if it fails.
bool mf_engine_stop(mf_engine_run *run, mf_arena *arena, mf_engine_news *news, mf_error *error);
