// Binds the mutator to AFL++, which loads this as AFL_CUSTOM_MUTATOR_LIBRARY.
#include "fuzz/mutator.h"

#pragma GCC visibility push(default)
void *afl_custom_init(void *afl, unsigned seed);
size_t afl_custom_fuzz(void *state, uint8_t *data, size_t size, uint8_t **out, uint8_t *other,
                       size_t other_size, size_t max_size);
void afl_custom_deinit(void *state);
#pragma GCC visibility pop

void *afl_custom_init(void *afl, unsigned seed) {
    (void)afl;
    static mf_subject subject;
    static mf_mutator mutator;
    mf_subject_open(&subject);
    // The mutator runs its inputs, and a kernel that crashed here would take afl-fuzz with it.
    subject.pair.real = mf_isolate(subject.pair.real);
    mutator = (mf_mutator){.subject = &subject, .rng = mf_rng_seeded(seed, 0)};
    return &mutator;
}

size_t afl_custom_fuzz(void *state, uint8_t *data, size_t size, uint8_t **out, uint8_t *other,
                       size_t other_size, size_t max_size) {
    (void)other, (void)other_size;
    const mf_text *mutant = mf_mutate_text(state, data, size, max_size);
    *out = (uint8_t *)mutant->data;
    return mutant->length;
}

void afl_custom_deinit(void *state) {
    mf_backend *real = ((mf_mutator *)state)->subject->pair.real;
    real->close(real);
}
