// A backend runs whole cases and says what happened: in this process, in a child, or in a worker
// process.
#pragma once

#include "harness/backend/answer.h"
#include "harness/backend/capabilities.h"
#include "harness/backend/inquiry.h"

// Receives line coverage: the source lines of kernels that a case ran, and that no earlier case in
// the same process did.
typedef struct mf_line_sink {
    // `lines` has an array of numbers for each path.
    void (*add)(struct mf_line_sink *sink, const mf_case *c, json_t *lines);
    bool is_for_custom_ops; // leave out the kernels of the backend's built-in ops
} mf_line_sink;

typedef struct mf_run_options {
    bool values;   // capture the elements of outputs and written operands
    bool symbolic; // a fake backend traces with symbolic input sizes
    // Refuse large tensors early, as MF_TOO_LARGE. In generated cases they only cost time.
    bool small;
    bool keeps_answers; // the answers of earlier runs stay valid, until a run without this
    // A library in this process may continue a program that has grown, and skip the calls that
    // it has run. `may_grow` leaves room among the storage labels, so both sides must get it.
    bool may_grow;
    bool has_grown;     // since its last run, the case has only had inputs and calls appended
    bool expects_death; // the cases are known to crash or hang, so one death needs no second trial
    bool runs_each_alone; // a compiler must not put generated cases in one graph
    // A compiler compiles each case for its inputs, and answers for its `rerun_inputs`.
    bool reruns;
    // If not 0, a real backend fills new memory with this byte and seeds its generator with it.
    // Only those in worker processes do.
    unsigned char salt;
    // A real backend with erratic deaths runs each case this many more times in the same process.
    int repeats;
    // The audits to make of each call of a custom op, as a comma-separated list of kinds; or NULL.
    // A backend without audits ignores it. `tolerance` is as in mf_conventions.
    const char *audits;
    double tolerance;
    mf_line_sink *lines; // or NULL; only a backend with `list_statements` has any to give
    int timeout_ms;      // per case; only a backend that runs cases in another process enforces it
} mf_run_options;

typedef struct mf_backend mf_backend;

struct mf_backend {
    const char *name;     // as the user selects it
    const char *version;  // "2.14.1" for PyTorch, metafuzz's own for the built-in sides
    const char *location; // the folder that a worker loaded the system under test from; or NULL
    bool is_real;         // it has data
    bool in_process;      // a crash in a kernel kills the caller: see mf_isolate
    mf_dtype_set dtypes;
    mf_capabilities can;
    mf_conventions stated; // by the user's own backend; they hold whichever side it is on
    // The backend for the stage of the compiler before its own, or NULL. It closes with this one.
    mf_backend *previous_stage;
    // A quick backend that tends to be wrong where this one is, or NULL. It only guides a search,
    // and closes with this one.
    mf_backend *screen;

    // Whether a campaign should spend time on `op`. Any op may still be run.
    bool (*supports)(mf_backend *backend, const mf_op *op);
    // Fills one answer per case. The answers last until the backend's next run. Crashes and hangs
    // of kernels are answers; false means that the backend itself broke down. A forked child may go
    // on using a backend that its parent opened.
    bool (*run)(mf_backend *backend, const mf_case *const *cases, int count,
                const mf_run_options *options, mf_answer *answers, mf_error *error);
    // Makes the next run take place in a process that has no part in the search; if `must_be_new`,
    // in one that has run nothing yet. NULL where runs cannot affect each other.
    void (*refresh)(mf_backend *backend, bool must_be_new);
    // A hash of each op's code by its index, or 0 where it is not known. Two builds with different
    // hashes have different code. NULL where a backend cannot tell, and so is the result then.
    const uint64_t *(*fingerprints)(mf_backend *backend, mf_arena *arena);
    // Returns a new JSON object, or NULL if it cannot tell. The answers of its last run stay valid.
    // NULL where a backend has nothing to add to its answers.
    json_t *(*diagnose)(mf_backend *backend, const mf_case *c, const mf_inquiry *inquiry,
                        const mf_run_options *options);
    // Turns the lines that an mf_line_sink received into a new array of the records that
    // docs/reference/coverage.md describes, or gives NULL if it fails. NULL where a backend has no
    // line coverage.
    json_t *(*list_statements)(mf_backend *backend, json_t *lines);
    void (*close)(mf_backend *backend);
};

static inline bool mf_takes_symbolic_sizes(const mf_backend *backend) {
    return !backend->is_real || backend->can.compiles;
}

// Runs a library's kernels in this process.
mf_backend *mf_library_backend(const mf_kernel_library *library);
// Runs an in-process backend's cases in a child process, so that crashes and hangs become answers.
// Closing the result leaves `inner` open.
mf_backend *mf_isolate(mf_backend *inner);
// Likewise, for a caller that is about to use much memory, which would make each fork slow.
// Children are forked by a launcher process that starts now, so every op must have been declared.
mf_backend *mf_isolate_while_small(mf_backend *inner);
