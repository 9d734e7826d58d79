// The backend that runs a library's kernels in this process.
#include <stdlib.h>

#include "core/base/memory.h"
#include "core/case/on_cpu.h"
#include "core/case/storages.h"
#include "harness/backend/interpreter.h"

enum { SMALL_BUDGET = 1 << 20, SMALL_ELEMENTS = 1 << 14, MOST_GROWN_INPUTS = 32 };

typedef struct {
    mf_backend backend;
    mf_dispatcher dispatcher;
    mf_arena answers, scratch;
    unsigned char *region; // as in mf_heap
    mf_interpreter run;    // of the last case
    mf_answer last_answer; // the answer to that case, if it ran with `may_grow`
} library_backend;

// Builds the inputs and runs the calls that `answer` does not cover yet.
static void resume(library_backend *self, mf_answer *answer) {
    mf_interpreter *run = &self->run;
    const mf_case *c = run->c;
    int first_input = run->input_count, first_call = answer->step_count;
    run->results =
        mf_arena_extend(run->scratch, run->results, first_call, c->call_count, sizeof(mf_value));
    answer->steps = mf_arena_extend(run->answers, answer->steps, first_call,
                                    (int)mf_max(1, c->call_count), sizeof(mf_step));
    const char *message = NULL;
    mf_status built = mf_build_inputs(run, &message);
    if (built != MF_OK) {
        *answer = (mf_answer){.steps = answer->steps, .step_count = 1, .shapes = run->shapes};
        answer->steps[0] = (mf_step){.status = built, .message = message};
        return;
    }
    mf_observed *inputs =
        mf_arena_extend(run->answers, answer->inputs, first_input, c->input_count, sizeof *inputs);
    for (int i = first_input; i < c->input_count; i++)
        mf_observe(run, &run->inputs[i], &inputs[i]);
    bool shows_input = c->last_pick && c->last_pick->is_input;
    if (shows_input && run->options->values && run->library->is_real)
        mf_capture_elements(run, run->inputs[c->last_pick->index].tensor,
                            &inputs[c->last_pick->index]);
    answer->inputs = inputs;
    while (answer->step_count < c->call_count && mf_run_step(run, answer)) {
    }
}

void mf_interpret(mf_backend *backend, const mf_case *c, const mf_run_options *options,
                  mf_arena *answers, mf_answer *answer) {
    library_backend *self = (library_backend *)backend;
    mf_arena_reset(&self->scratch);
    self->run = (mf_interpreter){
        .library = self->dispatcher.library,
        .dispatcher = &self->dispatcher,
        .options = options,
        .c = backend->is_real ? mf_case_on_cpu(&self->scratch, c) : c,
        .answers = answers,
        .scratch = &self->scratch,
        .storage_count = (int)mf_max(c->input_count, options->may_grow ? MOST_GROWN_INPUTS : 0),
        .shapes = backend->is_real ? NULL : mf_shape_env_new(answers),
        .heap = {.arena = &self->scratch,
                 .region = self->region,
                 .budget = options->small ? SMALL_BUDGET : MF_HEAP_BUDGET,
                 .max_elements = options->small ? SMALL_ELEMENTS : MF_MAX_ELEMENTS},
    };
    *answer = (mf_answer){.shapes = self->run.shapes};
    resume(self, answer);
}

// Whether the last run can continue with the calls that were appended to its case. A fresh run
// builds all inputs before the first call, so a new input must not share a storage that an earlier
// call may have written.
static bool can_resume(const library_backend *self, const mf_case *c) {
    const mf_answer *last = &self->last_answer;
    if (c != self->run.c || c->input_count > MOST_GROWN_INPUTS || last->step_count == 0 ||
        last->step_count >= c->call_count || last->steps[last->step_count - 1].status != MF_OK)
        return false;
    for (int i = self->run.input_count; i < c->input_count; i++) {
        if (mf_storage_owner(c, i) < self->run.input_count)
            return false;
    }
    mf_device device;
    return !self->backend.is_real || !mf_case_accelerator(c, &device);
}

static bool run_cases(mf_backend *backend, const mf_case *const *cases, int count,
                      const mf_run_options *options, mf_answer *answers, mf_error *error) {
    (void)error;
    library_backend *self = (library_backend *)backend;
    if (options->has_grown && count == 1 && can_resume(self, cases[0])) {
        self->run.options = options;
        resume(self, &self->last_answer);
        answers[0] = self->last_answer;
        return true;
    }
    if (!options->keeps_answers)
        mf_arena_reset(&self->answers);
    for (int i = 0; i < count; i++)
        mf_interpret(backend, cases[i], options, &self->answers, &answers[i]);
    self->last_answer = options->may_grow && count == 1 ? answers[0] : (mf_answer){0};
    return true;
}

static bool supports(mf_backend *backend, const mf_op *op) {
    return mf_has_kernel(&((library_backend *)backend)->dispatcher, op);
}

static void close_backend(mf_backend *backend) {
    library_backend *self = (library_backend *)backend;
    const mf_kernel_library *library = self->dispatcher.library;
    if (library->release)
        library->release(library);
    mf_dispatcher_free(&self->dispatcher);
    mf_arena_free(&self->answers);
    mf_arena_free(&self->scratch);
    mf_heap_unmap_region(self->region);
    free(self);
}

mf_backend *mf_library_backend(const mf_kernel_library *library) {
    library_backend *self = mf_calloc(1, sizeof *self);
    self->dispatcher.library = library;
    self->region = library->is_real && library->may_overrun ? mf_heap_map_region() : NULL;
    self->backend = (mf_backend){.name = library->name,
                                 .version = MF_VERSION,
                                 .is_real = library->is_real,
                                 .in_process = true,
                                 .dtypes = library->dtypes,
                                 .supports = supports,
                                 .run = run_cases,
                                 .close = close_backend};
    return &self->backend;
}
