// The fuzz target of both engines: an input is the text of a case, which runs on both backends.
#pragma once

#include "fuzz/features.h"
#include "fuzz/subject.h"

// Each engine's file defines the first, and calls mf_target_start from it.
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

const mf_subject *mf_target_start(mf_feature_sink *sink);
