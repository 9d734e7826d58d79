// Binds the target to AFL++, whose driver calls libFuzzer's entry points in a persistent loop.
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>

#include "fuzz/target.h"

// AFL++ gives every guard in this section its own place in the coverage map.
__attribute__((section("__sancov_guards"),
               used)) static volatile uint32_t guards[MF_FEATURE_COUNTERS];
extern uint8_t *__afl_area_ptr;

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
