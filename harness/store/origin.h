// The run in which findings were made: what it takes to replay them.
#pragma once

#include "core/base/arena.h"
#include "core/base/json.h"

typedef struct mf_origin {
    const char *fake, *real; // backend names
    const char *fake_version, *real_version;
    const char *python; // as the user gave it, or NULL
    const char *device; // likewise
    const char *const *imports;
    int import_count;
    bool symbolic, strict;
    int timeout_ms;
} mf_origin;

bool mf_same_backends(const mf_origin *a, const mf_origin *b); // in any versions
json_t *mf_origin_to_json(const mf_origin *origin);
bool mf_origin_from_json(mf_arena *arena, json_t *object, mf_origin *origin, mf_error *error);
