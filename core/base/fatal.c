#include "core/base/fatal.h"

#include <stdio.h>
#include <stdlib.h>

static volatile bool *ran_out;

void mf_flag_out_of_memory(volatile bool *flag) {
    ran_out = flag;
}

_Noreturn void mf_out_of_memory(void) {
    if (ran_out)
        *ran_out = true;
    fputs("metafuzz: out of memory\n", stderr);
    _Exit(3);
}

_Noreturn void mf_broken_build(const char *message) {
    fprintf(stderr, "%s\n", message);
    abort();
}
