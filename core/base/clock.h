// Time, for limits and progress.
#pragma once

#include <time.h>

// Seconds on a steady clock that all processes of the machine share.
static inline double mf_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
