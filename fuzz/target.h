// The fuzz target of both engines: an input is the text of a case, which runs on both backends.
#pragma once

#include "core/base.h"

// Each engine's file defines the first, and calls mf_target_start from it.
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Table-driven kernels run the same code for many ops, which edge coverage cannot tell apart. So
// the features of harness/campaign/features.h are folded into this many further counters. More
// would swell the corpus, and both engines pay for its size with every input that they add.
enum { MF_FEATURE_COUNTERS = 1 << 12 };

void mf_target_start(const char *engine, void (*set_counter)(uint32_t index));
