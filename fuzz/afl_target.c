// Binds the target to AFL++, whose driver calls libFuzzer's entry points in a persistent loop.
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>

#include "fuzz/target.h"

// AFL++ gives every guard in this section its own place in the coverage map.
__attribute__((section("__sancov_guards"),
               used)) static volatile uint32_t guards[MF_FEATURE_COUNTERS];
extern uint8_t *__afl_area_ptr;
extern uint32_t __afl_map_size;

static void set_counter(uint32_t index) {
    __afl_area_ptr[guards[index]] = 1;
}

// The fork server has a session of its own, so it would outlive an afl-fuzz that is killed.
static void die_with_parent(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    die_with_parent();
    pthread_atfork(NULL, NULL, die_with_parent);
    mf_target_start("afl", set_counter);
    return 0;
}

// Sets every non-zero hit count to 1, eight at a time. Hit counts reflect tensor sizes, not new
// kernel behaviour, and AFL++ has no switch to ignore them. It would keep another input for each
// new count, and run that several times.
static void forget_counts(void) {
    const uint64_t high_bits = 0x8080808080808080U;
    for (uint32_t at = 0; at + sizeof(uint64_t) <= __afl_map_size; at += sizeof(uint64_t)) {
        uint64_t counts;
        memcpy(&counts, __afl_area_ptr + at, sizeof counts);
        counts = ((((counts & ~high_bits) + ~high_bits) | counts) & high_bits) >> 7;
        memcpy(__afl_area_ptr + at, &counts, sizeof counts);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    mf_target_run(data, size, NULL);
    forget_counts();
    return 0;
}
