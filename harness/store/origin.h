// The run in which findings were made: what it takes to replay them.
#pragma once

#include "harness/triage/finding.h"

typedef struct mf_origin {
    const char *fake, *real; // backend names
    const char *fake_version, *real_version;
    const char *python;   // as the user gave it, or NULL
    const char *device;   // likewise
    const char *location; // where the real side was loaded from, if it says; or NULL
    const char *earlier;  // describes the earlier build that it ran beside, or is NULL
    const char *ignore;   // the kinds of --ignore, in their own order and joined by commas; or NULL
    double tolerance;     // that of --tolerance, or 0
    const char *const *imports;
    int import_count;
    bool symbolic, strict;
    bool fails_on_regression; // rather than on any new error
    int timeout_ms;
} mf_origin;

// Whether the finding makes the run exit 1.
static inline bool mf_fails_run(const mf_origin *origin, const mf_finding *finding) {
    return finding->is_error && finding->status == MF_FINDING_NEW &&
           (!origin->fails_on_regression || mf_finding_is_regression(finding));
}

bool mf_same_backends(const mf_origin *a, const mf_origin *b); // in any versions
// Whether the two had the same --ignore and --tolerance. A case that passed under some need not
// pass under others.
bool mf_same_conventions(const mf_origin *a, const mf_origin *b);
json_t *mf_origin_to_json(const mf_origin *origin);
bool mf_origin_from_json(mf_arena *arena, json_t *object, mf_origin *origin, mf_error *error);
