// How the driver (`metafuzz fuzz`) and an engine's fuzz target communicate. The driver sets these
// environment variables. A user may set all but the last when running a target by hand.
#pragma once

#include "harness/campaign/campaign.h"

#define MF_ENV_FAKE "METAFUZZ_FAKE"
#define MF_ENV_REAL "METAFUZZ_REAL"
#define MF_ENV_OPS "METAFUZZ_OPS"
#define MF_ENV_SYMBOLIC "METAFUZZ_SYMBOLIC"
#define MF_ENV_STRICT "METAFUZZ_STRICT"
#define MF_ENV_JOB "METAFUZZ_JOB" // a folder that holds the two below

#define MF_JOB_STATE "state"       // a file: one mf_job_state
#define MF_JOB_SUSPECTS "suspects" // a folder of cases, which the driver reads and deletes

enum { MF_LONGEST_ENGINE_INPUT = 16384, MF_FAULT_COUNT_SLOTS = 1 << 16 };

// A job's state is in shared memory, so it survives when a case kills the target.
typedef struct mf_job_state {
    int64_t quota;   // how many cases the job may run
    double deadline; // on mf_now's clock
    _Atomic bool is_finished;
    int process_group; // of the target

    // The latest input. If a new process finds `is_running` set, this input killed the previous
    // one.
    _Atomic bool is_running;
    int op; // the index of the last op of the case that ran last
    uint32_t length;
    char text[MF_LONGEST_ENGINE_INPUT];

    int64_t starts, deaths, suspects; // how many inputs ran, killed the target, were saved
    uint8_t fault_counts[MF_FAULT_COUNT_SLOTS]; // by the hash of a mismatch's key or a fatal op
    mf_counts counts;
    mf_op_counts op_counts[]; // by op index
} mf_job_state;

// Maps the state in a job's folder. A new one is all zeros.
mf_job_state *mf_job_map(const char *folder, const mf_catalogue *catalogue, mf_error *error);
void mf_job_unmap(mf_job_state *state, const mf_catalogue *catalogue);
// Hands the latest input to the driver.
bool mf_job_save_suspect(const char *folder, mf_job_state *state, mf_error *error);
