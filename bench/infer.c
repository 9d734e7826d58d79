// Times libmetafuzz-infer on a file of single calls, and prints calls a CPU-second.
//
// The ops are looked up and the inputs made before the clock starts, as they are for FakeTensor.
#include <stdio.h>
#include <time.h>

#include "tests/infer/through_infer.h"

enum { BATCH = 500, ROUNDS = 50 };

typedef struct {
    const metafuzz_infer_op *op;
    const metafuzz_value *args;
} prepared_call;

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double time_batch(metafuzz_infer *infer, mf_case *const *cases, int count,
                         int64_t *answered) {
    static mf_arena arena;
    prepared_call calls[BATCH];
    mf_arena_reset(&arena);
    for (int i = 0; i < count; i++) {
        infer_run run = start_run(infer, &arena, cases[i]);
        calls[i] = (prepared_call){metafuzz_infer_find(infer, cases[i]->calls[0].op->name),
                                   arguments_of(&run, 0)};
    }
    double start = cpu_seconds();
    metafuzz_value result;
    for (const prepared_call *call = calls; call < calls + count; call++)
        *answered += metafuzz_infer_call(infer, call->op, call->args, call->op->argument_count,
                                         &result) == METAFUZZ_OK;
    metafuzz_infer_reset(infer);
    return cpu_seconds() - start;
}

int main(int argc, char **argv) {
    static mf_arena arena;
    mf_case_list cases = read_case_file(&arena, argc > 1 ? argv[1] : "-");
    metafuzz_infer *infer = metafuzz_infer_new();
    double seconds = 0;
    int64_t answered = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int first = 0; first < cases.count; first += BATCH)
            seconds += time_batch(infer, cases.items + first,
                                  (int)mf_min(BATCH, cases.count - first), &answered);
    }
    metafuzz_infer_free(infer);
    printf("%f\n", (double)answered / seconds);
    return 0;
}
