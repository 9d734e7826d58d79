// The backends that users can name. To add one, describe it and register it: see harness/targets/.
#pragma once

#include "harness/backend/backend.h"

typedef struct mf_backend_options {
    const char *python; // NULL: $METAFUZZ_PYTHON, then the active environment
    const char *const *imports;
    int import_count;
    bool prefer_real; // of a plugin's two sides
    mf_device device; // where the cases that are written for the CPU run
    // Called several times a second while a backend warms up, and with NULL once it has. May be
    // NULL.
    void (*on_warm_up)(void *context, const char *backend);
    void *context;
} mf_backend_options;

typedef struct mf_backend_type {
    // What users type; or with `has_name`, how to describe that, as in "the path of a plugin".
    const char *name;
    bool (*has_name)(const char *name); // for a backend with many names; or NULL
    bool is_named_by_path;
    // It may declare ops in `catalogue`. The registry fills in the result's capabilities.
    mf_backend *(*open)(const char *name, const mf_backend_options *options,
                        mf_catalogue *catalogue, mf_error *error);
    mf_capabilities can;
    const char *previous_stage; // the backend that opens with it as such, or NULL
    const char *compiler;       // the backend that its users compile with, for --impact; or NULL
    // The flag that chooses it for each side without naming it: "" for the default, NULL for none.
    const char *fake_flag, *real_flag;
    const struct mf_report_hooks *reports; // see reports/hooks.h; may be NULL
} mf_backend_type;

// `type` must last as long as the process. Registering it again does nothing.
void mf_register_backend(const mf_backend_type *type);
// In the order of registration. It is NULL past the last.
const mf_backend_type *mf_registered_backend(int index);
// Never NULL: a stored campaign may name a backend that this build lacks, and that gets a blank
// type.
const mf_backend_type *mf_backend_type_of(const char *name);

// On failure, `*bad_name` tells a mistyped name from a backend that would not start.
mf_backend *mf_backend_open(const char *name, const mf_backend_options *options,
                            mf_catalogue *catalogue, bool *bad_name, mf_error *error);
