// Binds the mutator to AFL++, which loads this as AFL_CUSTOM_MUTATOR_LIBRARY.
#include "fuzz/mutator.h"

enum { MOST_MUTANTS_PER_INPUT = 256 };

#pragma GCC visibility push(default)
void *afl_custom_init(void *afl, unsigned seed);
unsigned afl_custom_fuzz_count(void *state, const uint8_t *data, size_t size);
size_t afl_custom_fuzz(void *state, uint8_t *data, size_t size, uint8_t **out, uint8_t *other,
                       size_t other_size, size_t max_size);
void afl_custom_deinit(void *state);
#pragma GCC visibility pop

void *afl_custom_init(void *afl, unsigned seed) {
    (void)afl;
    static mf_mutator mutator;
    mf_mutator_open(&mutator, seed);
    // The mutator runs its inputs, and a kernel that crashed here would take afl-fuzz with it.
    mutator.subject.judge.pair.real = mf_isolate(mutator.subject.judge.pair.real);
    return &mutator;
}

// By default AFL++ keeps mutating an input for as long as that finds coverage. Newly generated
// cases find some from any input, so it would never leave the first. Changing inputs costs more as
// the queue grows, so each input gets more mutants than the last.
unsigned afl_custom_fuzz_count(void *state, const uint8_t *data, size_t size) {
    (void)state, (void)data, (void)size;
    static unsigned count;
    count = (unsigned)mf_min(count + 8, MOST_MUTANTS_PER_INPUT);
    return count;
}

size_t afl_custom_fuzz(void *state, uint8_t *data, size_t size, uint8_t **out, uint8_t *other,
                       size_t other_size, size_t max_size) {
    (void)other, (void)other_size;
    const mf_text *mutant = mf_mutate_text(state, data, size, max_size);
    *out = (uint8_t *)mutant->data;
    return mutant->length;
}

void afl_custom_deinit(void *state) {
    mf_backend *real = ((mf_mutator *)state)->subject.judge.pair.real;
    real->close(real);
}
