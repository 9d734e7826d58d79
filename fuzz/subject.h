// What a target and its mutator test: two backends and some ops, as the environment names them.
#pragma once

#include "harness/campaign/engines/job.h"
#include "harness/generate/generate.h"

typedef struct mf_subject {
    mf_catalogue *catalogue;
    mf_judge judge;
    mf_op_list ops;               // those to generate; never none
    bool *is_selected;            // by op index
    mf_operand_percents percents; // as in mf_maker
    const char *job_folder;
    mf_job_state *job; // NULL when the engine is run by hand
    mf_arena arena;
} mf_subject;

// Reads the variables of harness/campaign/engines/job.h. Given an `engine`, it loads NAME-ENGINE.so
// in place of a plugin NAME.so if that exists: an instrumented build would load in no other
// program.
void mf_subject_open(mf_subject *subject, const char *engine);
// Whether its calls fit their schemas and end with a selected op.
bool mf_subject_wants(const mf_subject *subject, const mf_case *c);
// The wanted cases in the bytes.
mf_case_list mf_subject_parse(const mf_subject *subject, mf_arena *arena, const uint8_t *data,
                              size_t size);

// The engines' entry points cannot return an error, so this prints it and exits 3.
_Noreturn void mf_target_fail(const mf_error *error);
