// The two backends whose answers are compared.
#pragma once

#include "harness/backend/backend.h"

typedef struct mf_pair {
    mf_backend *fake; // the side under test. It may have data too, and then values are compared
    mf_backend *real; // the side that is taken as right
} mf_pair;

// Whether running a call costs far more than generating one. It then pays to generate several, and
// to run only the most promising.
static inline bool mf_is_costly(const mf_backend *backend) {
    enum { COSTLY_MICROSECONDS = 10 };
    return backend->can.microseconds_per_call >= COSTLY_MICROSECONDS;
}

static inline bool mf_pair_is_costly(const mf_pair *pair) {
    return mf_is_costly(pair->fake) || mf_is_costly(pair->real);
}

// Whether a call costs far more than on the real side, as with a compiler. It then pays to run only
// the calls that the real side accepts.
static inline bool mf_is_slow(const mf_backend *backend) {
    enum { SLOW_MICROSECONDS = 10000 };
    return backend->can.microseconds_per_call >= SLOW_MICROSECONDS;
}

static inline bool mf_pair_has_autograd(const mf_pair *pair) {
    return pair->fake->can.has_autograd && pair->real->can.has_autograd;
}

static inline bool mf_pair_refuses_exactly(const mf_pair *pair) {
    return pair->fake->can.refuses_exactly && pair->real->can.refuses_exactly;
}

static inline bool mf_pair_is_in_process(const mf_pair *pair) {
    return pair->fake->in_process && pair->real->in_process;
}

// Whether both sides support `op`, which may be NULL.
static inline bool mf_pair_supports(const mf_pair *pair, const mf_op *op) {
    return op && pair->fake->supports(pair->fake, op) && pair->real->supports(pair->real, op);
}

// The dtypes that both sides take.
static inline mf_dtype_set mf_pair_dtypes(const mf_pair *pair) {
    return pair->fake->dtypes & pair->real->dtypes;
}

// A backend's own kernels may read or write out of bounds. Whether one then dies depends on the
// heap, so a run that survives is no evidence about it.
static inline bool mf_may_die_unseen(const mf_backend *backend, const mf_op *op) {
    const char *own = backend->can.default_namespace;
    return backend->can.has_erratic_deaths && op && own && strcmp(op->schema.space, own) == 0;
}
