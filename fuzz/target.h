// The fuzz target of both engines: an input is a case file, whose cases run on both backends.
#pragma once

#include "core/case/text.h"

// Each engine's file defines these, and calls mf_target_start and mf_target_run from them.
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Table-driven kernels run the same code for many ops, which edge coverage cannot tell apart. So
// the features of harness/campaign/features.h are folded into this many further counters. More
// would swell the corpus, and both engines pay for its size with every input that they add.
enum { MF_FEATURE_COUNTERS = 1 << 12 };

void mf_target_start(const char *engine, void (*set_counter)(uint32_t index));
// `parsed` saves parsing the input, where the caller has its cases already; or it is NULL.
void mf_target_run(const uint8_t *data, size_t size, const mf_case_list *parsed);
