// How the driver and a target talk. The driver sets these variables, and a user may set all but the
// last when running a target by hand.
#pragma once

#include "core/error.h"

#define MF_ENV_FAKE "METAFUZZ_FAKE"
#define MF_ENV_REAL "METAFUZZ_REAL"
#define MF_ENV_OPS "METAFUZZ_OPS"
#define MF_ENV_SYMBOLIC "METAFUZZ_SYMBOLIC"
#define MF_ENV_STRICT "METAFUZZ_STRICT"
#define MF_ENV_JOB "METAFUZZ_JOB" // a folder that holds the two below

#define MF_JOB_STATE "state"       // a file: one mf_job_state
#define MF_JOB_SUSPECTS "suspects" // a folder of cases, which the driver takes away

enum { MF_LONGEST_ENGINE_INPUT = 16384, MF_JOB_SLOTS = 1 << 16 };

// Shared memory, so it outlasts a target that a case kills.
typedef struct mf_job_state {
    int64_t quota; // of cases
    _Atomic int64_t cases, calls, valid;
    _Atomic bool finished;

    // The latest case. A process that finds it still running knows what killed the one before.
    _Atomic bool is_running;
    uint16_t op; // the index of its last call's op
    uint32_t length;
    char text[MF_LONGEST_ENGINE_INPUT];

    int64_t suspect_count, death_count;
    uint8_t deaths[MF_JOB_SLOTS];    // by `op`
    uint8_t sightings[MF_JOB_SLOTS]; // by the hash of a mismatch
} mf_job_state;

// Maps the state in a job's folder. A new one is all zeros.
mf_job_state *mf_job_map(const char *folder, mf_error *error);
void mf_job_unmap(mf_job_state *state);
// Hands the latest case to the driver.
bool mf_job_save_suspect(const char *folder, mf_job_state *state, mf_error *error);
