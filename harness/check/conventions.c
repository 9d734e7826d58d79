#include "harness/check/conventions.h"

#include <math.h>

#include "harness/check/mismatch.h"

void mf_apply_conventions(const mf_pair *pair, mf_conventions given) {
    mf_conventions of_fake = pair->fake->stated, of_real = pair->real->stated;
    uint32_t ignored = given.ignored_kinds | of_fake.ignored_kinds | of_real.ignored_kinds;
    double tolerance =
        given.tolerance > 0 ? given.tolerance : fmax(of_fake.tolerance, of_real.tolerance);
    // A wrong stride that addresses no element is a lesser case of a wrong stride.
    if (ignored & 1U << MF_KIND_STRIDE)
        ignored |= 1U << MF_KIND_STRIDE_EXACT;
    for (mf_backend *stage = pair->fake; stage; stage = stage->previous_stage) {
        mf_conventions *own = &stage->can.conventions;
        own->ignored_kinds |= ignored;
        own->tolerance = tolerance > 0 ? tolerance : own->tolerance;
    }
}
