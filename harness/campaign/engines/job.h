// How the driver and a target talk. The driver sets these variables, and a user may set all but the
// last when running a target by hand.
#pragma once

#include "harness/campaign/campaign.h"

#define MF_ENV_FAKE "METAFUZZ_FAKE"
#define MF_ENV_REAL "METAFUZZ_REAL"
#define MF_ENV_OPS "METAFUZZ_OPS"
#define MF_ENV_SYMBOLIC "METAFUZZ_SYMBOLIC"
#define MF_ENV_STRICT "METAFUZZ_STRICT"
#define MF_ENV_JOB "METAFUZZ_JOB" // a folder that holds the two below

#define MF_JOB_STATE "state"       // a file: one mf_job_state
#define MF_JOB_SUSPECTS "suspects" // a folder of cases, which the driver takes away

enum { MF_LONGEST_ENGINE_INPUT = 16384, MF_SIGHTING_SLOTS = 1 << 16 };

// Shared memory, so it outlasts a target that a case kills.
typedef struct mf_job_state {
    int64_t quota;   // of cases
    double deadline; // on mf_now's clock
    _Atomic bool is_finished;
    int process_group; // of the target

    // The latest input. A process that finds it still running knows what killed the one before.
    _Atomic bool is_running;
    int op; // the index of the last op of the case that ran last
    uint32_t length;
    char text[MF_LONGEST_ENGINE_INPUT];

    int64_t starts, deaths, suspects;     // of inputs
    uint8_t sightings[MF_SIGHTING_SLOTS]; // by the hash of a fault
    mf_counts counts;
    mf_op_counts op_counts[]; // by op index
} mf_job_state;

// Maps the state in a job's folder. A new one is all zeros.
mf_job_state *mf_job_map(const char *folder, const mf_catalogue *catalogue, mf_error *error);
void mf_job_unmap(mf_job_state *state, const mf_catalogue *catalogue);
// Hands the latest input to the driver.
bool mf_job_save_suspect(const char *folder, mf_job_state *state, mf_error *error);
