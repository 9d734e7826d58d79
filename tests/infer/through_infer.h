// Runs a case through the public functions of libmetafuzz-infer.
#pragma once

#include "core/case/text.h"
#include "include/metafuzz/infer.h"

typedef struct {
    metafuzz_infer *infer;
    mf_arena *arena;
    const mf_case *c;
    metafuzz_value *inputs, *results;
} infer_run;

// Reads a file of cases, or exits.
mf_case_list read_case_file(mf_arena *arena, const char *path);

// Makes the case's inputs. One that the library refuses is a NULL tensor, and is the last.
infer_run start_run(metafuzz_infer *infer, mf_arena *arena, const mf_case *c);
// The value that a ref names, or NULL.
const metafuzz_value *value_named(const infer_run *run, mf_ref ref);
metafuzz_value *arguments_of(const infer_run *run, int call);
metafuzz_status run_call(infer_run *run, int call);
