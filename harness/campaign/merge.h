// Joins campaign folders. The result depends neither on their order nor on how often each is given.
#pragma once

#include "harness/store/folder.h"

// Fails unless the two ran the same backends, in the same versions.
bool mf_check_same_backends(const mf_folder *a, const mf_folder *b, mf_error *error);
// Adds the sources' findings, runs and corpora to `target`, which is locked and loaded.
bool mf_merge(mf_folder *target, mf_folder *sources, int count, const mf_catalogue *catalogue,
              mf_error *error);
