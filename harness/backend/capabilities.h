// What a backend can do. Generic code asks these questions, and never which backend it has. A
// zeroed struct describes a quick backend of which nothing else is known.
#pragma once

#include "core/base/base.h"

struct mf_difference; // harness/check/difference.h

// How a side under test may differ from the real one.
typedef struct mf_conventions {
    uint32_t ignored_kinds; // a bit per mf_kind
    double tolerance;       // scales the tolerance for values; 0 stands for 1
} mf_conventions;

typedef struct mf_capabilities {
    // The rough cost of a small call. Generating one takes about a microsecond.
    int microseconds_per_call;
    // The time that a case may take on top of --timeout, such as that of compiling it.
    int extra_timeout_ms;
    mf_conventions conventions;

    // It refuses exactly the invalid calls, and says when the contents make a call invalid. A fake
    // side also adds a runtime assertion for each check that it cannot decide, and answers
    // MF_DATA_DEPENDENT only where the result does depend on data.
    bool refuses_exactly;
    // It gives the same results when a call's implicit casts are written out.
    bool promotes_by_casting;
    // It has kernels of its own for Python's arithmetic on sizes, such as `operator.mul`.
    bool has_size_arithmetic;
    // Its formulas have 64-bit coefficients, so it pins the sizes of one that would overflow, and
    // a size that it must compute with in floating point.
    bool has_bounded_formulas;
    // Its kernels can corrupt memory, so whether a case crashes or hangs may depend on the heap.
    bool has_erratic_deaths;
    // Its worker has data, and can only run a whole program and describe the state at the end. The
    // client still answers call by call: see harness/backend/worker/whole_program.h.
    bool runs_whole_programs;
    // It computes a call by other means than a kernel written for that op. So it may round
    // differently, and it need not check its arguments.
    bool rewrites_calls;
    // It compiles programs: many at once if they are generated, and with dynamic shapes in a
    // symbolic run.
    bool compiles;
    // It takes `requires_grad`, `grad` and `autocast`.
    bool has_autograd;
    // It can check the calls of a custom op with no other side: see harness/check/audits.h.
    bool audits;
    // It takes --device, and it takes --python.
    bool takes_device, runs_python;

    bool takes_any_sparse; // any op may be tried on sparse tensors
    // It models one CPU build of PyTorch, whatever device a case names.
    bool models_one_build;
    // Whether other builds of this backend would answer as such a model does. May be NULL.
    bool (*varies_by_build)(const struct mf_difference *difference);

    // The stage of a compiler that it runs up to, or NULL.
    const char *stage;

    // Names the few ops that it has kernels for, or is NULL if it should have them all. A missing
    // kernel is a finding only against a backend with the same set.
    const char *op_set;
    // The namespace to fuzz when the user selects no ops, or NULL for all of them.
    const char *default_namespace;
    // Part of the error that it raises when a kernel returns an undeclared alias, or NULL.
    const char *alias_refusal;
} mf_capabilities;
