// Binds the target and the mutator to libFuzzer.
#include "fuzz/mutator.h"
#include "fuzz/target.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

// libFuzzer reads and clears this section along with its edge counters.
__attribute__((section("__libfuzzer_extra_counters"), aligned(64),
               used)) static uint8_t counters[MF_FEATURE_COUNTERS];

static mf_mutator mutator;

static void set_counter(uint32_t index) {
    counters[index] = 1;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    mf_target_start("libfuzzer", set_counter);
    mf_mutator_open(&mutator, 0);
    return 0;
}

// Nearly every input is the one that the mutator has just printed.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bool is_mutant =
        size > 0 && size == mutator.mutant.length && memcmp(data, mutator.mutant.data, size) == 0;
    mf_target_run(data, size, is_mutant ? &mutator.cases : NULL);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    mutator.rng = mf_rng_seeded(seed, 0);
    const mf_text *mutant = mf_mutate_text(&mutator, data, size, max_size);
    memcpy(data, mutant->data, mutant->length);
    return mutant->length;
}
